"""Asks a server many calls at once, with retries, and gives up on one that is dead."""

import asyncio
import random
import time
from collections import deque
from dataclasses import replace

from tenacity import AsyncRetrying, RetryCallState, retry_if_exception

from reliprobe.core.answer import Reply
from reliprobe.core.errors import CallFailed, ModelRejected
from reliprobe.core.model import RemoteModel
from reliprobe.core.request import Request
from reliprobe.runner.calls import Call, Limits, Sink, Source, Stop
from reliprobe.runner.checking import beyond_limits, checked, failed, within_limits

_FIRST_WAIT_SECONDS = 0.5
_LONGEST_BACKOFF_SECONDS = 20
LONGEST_RETRY_AFTER_SECONDS = 120
# A server that has never answered gets less patience than one that has.
_ATTEMPTS_TO_FIRST_CONNECT = 3
_FAILURES_IN_A_ROW = {False: 32, True: 200}


async def ask_remote(model: RemoteModel, source: Source, sink: Sink, limits: Limits) -> Stop | None:
    asking = _Asking(model, source, sink, limits)
    try:
        async with asyncio.TaskGroup() as workers:
            for _ in range(limits.concurrency):
                workers.create_task(asking.work())
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None
    finally:
        await model.close()
    return asking.stop


class _Asking:
    def __init__(self, model: RemoteModel, source: Source, sink: Sink, limits: Limits) -> None:
        self.stop: Stop | None = None
        self._model = model
        self._source = source
        self._sink = sink
        self._max_attempts = limits.max_attempts
        self._queue: deque[Call] = deque()
        self._pulling = asyncio.Lock()
        self._answered = 0
        self._failures_in_a_row = 0

    async def work(self) -> None:
        # After a stop, calls in flight still finish: they are paid for.
        while self.stop is None and (call := await self._next_call()):
            if reply := beyond_limits(call.request, self._model.capabilities):
                self._sink.add(call, reply, attempts=0)
            else:
                await self._send(call)
            self._sink.commit()

    async def _next_call(self) -> Call | None:
        async with self._pulling:
            while not self._queue:
                batch = await anext(self._source, None)
                if batch is None:
                    return None
                self._queue.extend(batch)
            return self._queue.popleft()

    async def _send(self, call: Call) -> None:
        answered_before = self._answered
        retrying = AsyncRetrying(
            retry=retry_if_exception(lambda error: isinstance(error, CallFailed) and error.retry),
            stop=self._should_give_up,
            wait=_wait,
            before_sleep=lambda state: self._sink.retrying(str(_failure(state)), state.upcoming_sleep),
            reraise=True,
        )
        try:
            reply: Reply = await retrying(self._attempt, call.request)
        except ModelRejected as error:
            self.stop = Stop(str(error), rejected=True)
            return
        except CallFailed as error:
            reply = failed(call.request, str(error))
            self._note_failure(error, others_answered=self._answered > answered_before)
        else:
            self._answered += 1
            self._failures_in_a_row = 0
        self._sink.add(call, reply, retrying.statistics["attempt_number"])

    async def _attempt(self, request: Request) -> Reply:
        capabilities, started = self._model.capabilities, time.perf_counter()
        reply = await self._model.ask(within_limits(request, capabilities))
        return replace(checked(reply, request, capabilities), latency=time.perf_counter() - started)

    def _should_give_up(self, state: RetryCallState) -> bool:
        failure = _failure(state)
        never_reached = failure.unreachable and not self._answered
        return (
            self.stop is not None
            or state.attempt_number >= self._max_attempts
            or (never_reached and state.attempt_number >= _ATTEMPTS_TO_FIRST_CONNECT)
            or failure.retry_after > LONGEST_RETRY_AFTER_SECONDS
        )

    def _note_failure(self, error: CallFailed, *, others_answered: bool) -> None:
        self._failures_in_a_row += 1
        if self.stop is not None:
            return
        if error.unreachable and not others_answered:
            self.stop = Stop(f"{error}. Check that the server is running and that --base-url is right.")
        elif error.retry_after > LONGEST_RETRY_AFTER_SECONDS:
            self.stop = Stop(f"the server asks for a wait of {error.retry_after:.0f} s ({error}). Resume after it.")
        elif self._failures_in_a_row >= _FAILURES_IN_A_ROW[self._answered > 0]:
            self.stop = Stop(f"{self._failures_in_a_row} calls in a row failed ({error}). Check the server.")


def _failure(state: RetryCallState) -> CallFailed:
    error = state.outcome.exception() if state.outcome else None
    assert isinstance(error, CallFailed)
    return error


def _wait(state: RetryCallState) -> float:
    backoff = min(_FIRST_WAIT_SECONDS * 2.0 ** min(state.attempt_number - 1, 10), _LONGEST_BACKOFF_SECONDS)
    return max(_failure(state).retry_after, backoff * random.uniform(0.5, 1))
