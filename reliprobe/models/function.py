"""A user's function `(state, question, options)` as a model."""

import asyncio
import copy
import inspect
import reprlib
import threading
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from reliprobe.core.answer import Answer, Reply
from reliprobe.core.errors import UsageError
from reliprobe.core.model import Capabilities, Model
from reliprobe.core.request import Request, ShownQuestion
from reliprobe.core.text import quoted


class FunctionModel(Model):
    def __init__(self, function: Callable[..., object], name: str, *, native_null: bool) -> None:
        self.capabilities = Capabilities(native_null=native_null)
        self.extras = _accepted_extras(function, name)
        self._function = function
        self._thread = threading.local()

    def answer(self, requests: Sequence[Request]) -> Iterator[Reply]:
        for request in requests:
            try:
                returned = self._call(request)
            except (Exception, SystemExit) as error:
                yield Reply([Answer(status="failed", detail=f"{type(error).__name__}: {error}")])
            else:
                answer = read_return(returned, request.questions[0], saw_keys="keys" in self.extras)
                yield Reply([answer], raw=returned if isinstance(returned, str) else repr(returned))

    def _call(self, request: Request) -> object:
        (question,) = request.questions
        extras = {"type": question.type, "keys": list(question.keys)}
        # Copies, so that a function that changes its arguments cannot change later variants.
        returned = self._function(
            copy.deepcopy(request.state),
            question.text,
            list(question.options),
            **{name: extras[name] for name in self.extras},
        )
        return self._wait_for(returned) if inspect.isawaitable(returned) else returned

    def _wait_for(self, pending: Awaitable[object]) -> object:
        # One loop for the thread's life: async clients bind themselves to the first loop that they meet.
        if not hasattr(self._thread, "loop"):
            self._thread.loop = asyncio.new_event_loop()
        return self._thread.loop.run_until_complete(pending)


def _accepted_extras(function: Callable[..., object], name: str) -> tuple[str, ...]:
    try:
        signature = inspect.signature(function)
    except (TypeError, ValueError):
        return ()

    def accepts(bind: Callable[..., object], *extras: str) -> bool:
        try:
            bind("state", "question", "options", **dict.fromkeys(extras))
        except TypeError:
            return False
        return True

    extras = tuple(extra for extra in ("type", "keys") if accepts(signature.bind_partial, extra))
    if not accepts(signature.bind, *extras):
        raise UsageError(
            f"{name} takes {signature}. Make it take (state, question, options), and `type` or `keys` if it needs them."
        )
    return extras


def read_return(returned: Any, question: ShownQuestion, *, saw_keys: bool) -> Answer:
    """Only the form is read here. The runner checks the numbers, as it does for every model."""
    value = returned.tolist() if hasattr(returned, "tolist") else returned
    if isinstance(value, Answer):
        return value
    if isinstance(value, bool | float) and question.type == "yes_no":
        return Answer(slot=int(value)) if isinstance(value, bool) else Answer([1 - value, value])
    if isinstance(value, int) and not isinstance(value, bool):
        return Answer(slot=value)
    if isinstance(value, str) and (slot := _slot_named(value, question, saw_keys)) is not None:
        return Answer(slot=slot)
    if isinstance(value, list | tuple):
        return Answer(value)
    if isinstance(value, Mapping):
        return _read_mapping(value, question, saw_keys)
    shown = quoted(value) if isinstance(value, str) else reprlib.repr(value)
    return Answer(status="unreadable", detail=f"returned {shown}, which does not name one option")


def _read_mapping(value: Mapping[Any, Any], question: ShownQuestion, saw_keys: bool) -> Answer:
    if hasattr(value.get("probabilities"), "__len__"):
        answer = read_return(value["probabilities"], question, saw_keys=saw_keys)
        return replace(answer, p_null=value.get("p_null"))
    by_slot = {_slot_named(str(name), question, saw_keys): share for name, share in value.items()}
    if None in by_slot or len(by_slot) < len(value):
        return Answer(status="unreadable", detail=f"returned {reprlib.repr(value)}, whose names are not the options")
    return Answer([by_slot.get(slot, 0.0) for slot in range(len(question.options))])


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
