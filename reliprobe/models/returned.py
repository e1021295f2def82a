"""Reads what a user's function returned. Only the form: the runner checks the numbers, as for every model."""

import reprlib
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from reliprobe.core.answer import Answer
from reliprobe.core.request import ShownQuestion
from reliprobe.core.text import quoted

_CHOOSE_FROM_OPTIONS = "Choose from `options`, which differs from call to call and may lack the right one."
_SLOT_OR_TEXT = "Return text to name an option, or reliprobe.Answer(slot=...) to name a slot."


def read_return(returned: Any, question: ShownQuestion, *, saw_keys: bool) -> Answer:
    value = _as_plain(returned)
    if isinstance(value, Answer):
        return value
    if isinstance(value, bool | float) and question.type == "yes_no":
        return Answer(slot=int(value)) if isinstance(value, bool) else Answer([1 - value, value])
    if isinstance(value, int) and not isinstance(value, bool):
        return _read_slot(value, question)
    if isinstance(value, str):
        if (slot := _slot_named(value, question, saw_keys)) is not None:
            return Answer(slot=slot)
        return _unreadable(f"returned {quoted(value)}, which does not name one option shown. {_CHOOSE_FROM_OPTIONS}")
    if isinstance(value, list | tuple):
        return Answer(value)
    if isinstance(value, Mapping):
        return _read_mapping(value, question, saw_keys)
    return _unreadable(f"returned {reprlib.repr(value)}. Return probabilities, a slot, or an option's key or text.")


def _as_plain(returned: Any) -> Any:
    # A pandas Series with an index of its own is in that index's order, which need not be the options'.
    if hasattr(returned, "to_dict") and hasattr(index := getattr(returned, "index", None), "tolist"):
        is_unnamed = type(index).__name__ == "RangeIndex" and list(index) == list(range(len(index)))  # type: ignore[arg-type]
        if not is_unnamed:
            return returned.to_dict()
    return returned.tolist() if hasattr(returned, "tolist") else returned


def _read_slot(slot: int, question: ShownQuestion) -> Answer:
    options = question.options
    if str(slot) not in options or options.index(str(slot)) == slot:
        return Answer(slot=slot)
    doubt = f"An int was read as a slot, though it was also another option's text. {_SLOT_OR_TEXT}"
    return Answer(slot=slot, detail=doubt) if 0 <= slot < len(options) else _unreadable(doubt)


def _read_mapping(value: Mapping[Any, Any], question: ShownQuestion, saw_keys: bool) -> Answer:
    if hasattr(value.get("probabilities"), "__len__"):
        answer = read_return(value["probabilities"], question, saw_keys=saw_keys)
        return replace(answer, p_null=value.get("p_null"))
    by_slot = {}
    for name, share in value.items():
        slot = _slot_named(str(name), question, saw_keys)
        if slot is None or slot in by_slot:
            return _unreadable(
                f"gave a probability to {quoted(name)}, which does not name one option shown. {_CHOOSE_FROM_OPTIONS}"
            )
        by_slot[slot] = share
    return Answer([by_slot.get(slot, 0.0) for slot in range(len(question.options))])


def _unreadable(detail: str) -> Answer:
    return Answer(status="unreadable", detail=detail)


def _slot_named(name: str, question: ShownQuestion, saw_keys: bool) -> int | None:
    for spell in (str.strip, lambda text: text.strip().casefold()):
        by_text, by_key = (
            {slot for slot, other in enumerate(names) if spell(other) == spell(name)}
            for names in (question.options, question.keys)
        )
        # Where the options are themselves letters, "B" is a text only to a function that saw no keys.
        slots = by_text | by_key if saw_keys else by_text or by_key
        if slots:
            return slots.pop() if len(slots) == 1 else None
    return None
