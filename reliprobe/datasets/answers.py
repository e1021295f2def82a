"""Finds the option that a written `answer` means: a text, a key or a letter."""

import re
from collections.abc import Iterable, Sequence

from reliprobe.core.keys import letters
from reliprobe.core.task import Option, QuestionType
from reliprobe.core.text import listed, quoted
from reliprobe.datasets import cells
from reliprobe.datasets.records import RecordError
from reliprobe.datasets.yes_no import lists_yes_first

Readings = dict[str, frozenset[int]]
"""For each convention that fits an answer, the options that it would mean."""


def readings(answer: str, options: Sequence[Option], has_keys: bool, kind: QuestionType) -> Readings:
    texts = [option.text for option in options]
    found = {
        "text": _matches(answer, texts),
        "key": _matches(answer, [option.key for option in options]) if has_keys else frozenset(),
        "letter": _matches(re.sub(r"^\((.+)\)$|^(.+)[.)]$", r"\1\2", answer).upper(), letters(len(options))),
    }
    if kind == "yes_no" and (truth := cells.truth(answer)) is not None:
        backwards = bool(lists_yes_first(options))
        # Beside a list that starts with yes, 1 could be "true" or a position.
        if not found["text"] and not (backwards and cells.number(answer) is not None):
            found["text"] = frozenset([int(truth != backwards)])
    return {convention: indices for convention, indices in found.items() if indices}


def _matches(answer: str, names: Sequence[str]) -> frozenset[int]:
    """Exact matches or, failing that, the one name that differs only in case or in how a number is spelled."""
    answer, names = cells.with_plain_spaces(answer), [cells.with_plain_spaces(name) for name in names]
    if answer in names:
        return frozenset(index for index, name in enumerate(names) if name == answer)
    value = cells.number(answer)
    near = {n for n in names if n.casefold() == answer.casefold() or (value is not None and cells.number(n) == value)}
    return frozenset(index for index, name in enumerate(names) if name in near and len(near) == 1)


def file_conventions(all_readings: Iterable[Readings]) -> set[str]:
    """The conventions that fit every readable answer in a file."""
    return {"text", "key", "letter"}.intersection(*(found for found in all_readings if found))


def resolve(answer: str, found: Readings, conventions: set[str], options: Sequence[Option]) -> frozenset[int]:
    if not found:
        hint = " For a position, use `correct_indices`, from 0." if cells.number(answer) is not None else ""
        raise RecordError(
            f"the answer {quoted(answer)} matches no option ({listed((quoted(o.text) for o in options), 6)}). "
            f"Give an option's text, key or letter.{hint}"
        )
    meanings = set(found.values())
    if len(meanings) > 1:
        meanings = {indices for convention, indices in found.items() if convention in conventions}
    if len(meanings) != 1:
        ways = " but ".join(f"{quoted(options[min(i)].text)} as a {way}" for way, i in found.items())
        raise RecordError(
            f"the answer {quoted(answer)} means {ways}, and the other rows do not settle which. "
            "Give `correct_indices`, from 0, in its place."
        )
    return meanings.pop()
