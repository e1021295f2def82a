"""A row's options and keys, and the merging of twins among them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from reliprobe.core.keys import letters, only_count, resize
from reliprobe.core.task import YES_NO, KeyStyle, Option, Question, QuestionType
from reliprobe.core.text import quoted
from reliprobe.datasets import cells
from reliprobe.datasets.records import MAX_OPTIONS, RecordError


def read_options(fields: Mapping[str, Any], kind: QuestionType) -> tuple[tuple[Option, ...], bool]:
    """The options in the row's order, and whether the row gave their keys."""
    given = cells.embedded(fields.get("options", list(YES_NO) if kind == "yes_no" else None))
    given_keys = cells.embedded(fields.get("keys"))
    if isinstance(given, dict):
        given_keys, given = list(given), list(given.values())
    if given is None:
        raise RecordError('has no `options`. Give them as a JSON list, such as ["first", "second"].')
    texts = [cells.text(item, "options") for item in _as_list(given, "options")]
    keys = [cells.name(item, "keys") for item in _as_list(given_keys, "keys")] if given_keys else []
    if keys and len(keys) != len(texts):
        raise RecordError(f"has {len(keys)} keys for {len(texts)} options. Give one key for each option.")
    if keys and not only_count(keys):
        texts = [text or key for key, text in zip(keys, texts, strict=True)]
    while texts and not texts[-1]:
        texts.pop()  # Padding up to the file's longest list.
    keys = keys[: len(texts)]

    if "" in texts:
        raise RecordError(f"option {texts.index('') + 1} is empty. Fill it in or remove it.")
    if not 2 <= len(texts) <= MAX_OPTIONS or (kind == "yes_no" and len(texts) != 2):
        wanted = "two: no, then yes" if kind == "yes_no" else f"2 to {MAX_OPTIONS:,}"
        raise RecordError(f"the number of options is {len(texts):,}. Give {wanted}.")
    if "" in keys or len(set(keys)) < len(keys):
        raise RecordError(f"`keys` is {quoted(keys)}. Give each option a key of its own.")
    return tuple(map(Option, keys or letters(len(texts)), texts)), bool(keys)


def _as_list(value: Any, field: str) -> list[Any]:
    if not isinstance(value, list):
        raise RecordError(f'`{field}` is {quoted(value)}. Make it a JSON list, such as ["first", "second"].')
    return value


def key_style(options: Sequence[Option], fields: Mapping[str, Any]) -> KeyStyle:
    return declared_key_style(fields) or ("counting" if only_count([o.key for o in options]) else "meaningful")


def declared_key_style(fields: Mapping[str, Any]) -> KeyStyle | None:
    declared = cells.text(fields.get("key_style"), "key_style")
    if declared.casefold() == "counting":
        return "counting"
    if declared.casefold() == "meaningful":
        return "meaningful"
    if declared:
        raise RecordError(f"`key_style` is {quoted(declared)}. Make it counting or meaningful.")
    return None


def merge_twins(question: Question) -> Question:
    """Keeps the first of options that read alike. Case counts: Bb and BB are different genotypes."""
    names = [cells.with_plain_spaces(question.describe(index)) for index in range(len(question.options))]
    distinct = list(dict.fromkeys(names))
    if len(distinct) == len(names):
        return question
    if question.type != "choice" or len(distinct) < 2:
        raise RecordError(f"its options {quoted(names)} repeat each other. Make them differ.")
    options = kept_options(question, [names.index(name) for name in distinct])
    correct = tuple(sorted({distinct.index(names[index]) for index in question.correct}))
    return replace(question, options=options, correct=correct)


def kept_options(question: Question, indices: Sequence[int]) -> tuple[Option, ...]:
    """Some of the options, in the order given. Counting keys close up."""
    options = question.options
    if question.key_style == "meaningful":
        return tuple(options[index] for index in indices)
    keys = resize(tuple(option.key for option in options), len(indices))
    return tuple(Option(key, options[index].text) for key, index in zip(keys, indices, strict=True))
