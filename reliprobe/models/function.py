"""A user's function `(state, question, options)` as a model."""

import asyncio
import copy
import inspect
import threading
from collections.abc import Awaitable, Callable, Iterator, Sequence

from reliprobe.core.answer import Answer, Reply
from reliprobe.core.errors import UsageError, describe
from reliprobe.core.model import Capabilities, Model
from reliprobe.core.request import Request
from reliprobe.models.returned import read_return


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
                yield Reply([Answer(status="failed", detail=describe(error))])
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
