"""Asks a model in this process, a task at a time, on threads of its own."""

import asyncio
import threading
import time
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import replace

from reliprobe.core.errors import CallFailed, describe
from reliprobe.core.model import Model
from reliprobe.runner.calls import Call, Limits, Sink, Source
from reliprobe.runner.checking import beyond_limits, checked, failed, within_limits

_COMMIT_SECONDS = 0.5


async def ask_local(model: Model, source: Source, sink: Sink, limits: Limits) -> None:
    asking = _Asking(model, source, sink)
    working = {asyncio.wrap_future(asking.start_worker()) for _ in range(limits.concurrency)}
    try:
        while working:
            done, working = await asyncio.wait(working, timeout=_COMMIT_SECONDS)
            for worker in done:
                worker.result()
            sink.commit()
    finally:
        asking.stopped.set()
        for worker in working:
            worker.cancel()


class _Asking:
    def __init__(self, model: Model, source: Source, sink: Sink) -> None:
        self.stopped = threading.Event()
        self._model = model
        self._source = source
        self._sink = sink
        self._loop = asyncio.get_running_loop()
        self._pulling = asyncio.Lock()

    def start_worker(self) -> Future[None]:
        done: Future[None] = Future()
        done.set_running_or_notify_cancel()

        def work() -> None:
            try:
                while (batch := self._next_batch()) is not None:
                    self._ask(self._sendable(batch))
            except BaseException as error:
                done.set_exception(error)
            else:
                done.set_result(None)

        # A daemon, unlike an executor's thread, lets Ctrl-C end a run whose model hangs.
        threading.Thread(target=work, name="reliprobe-model", daemon=True).start()
        return done

    def _next_batch(self) -> Sequence[Call] | None:
        async def pull() -> Sequence[Call] | None:
            async with self._pulling:
                return await anext(self._source, None)

        return None if self.stopped.is_set() else asyncio.run_coroutine_threadsafe(pull(), self._loop).result()

    def _sendable(self, batch: Sequence[Call]) -> list[Call]:
        calls = []
        for call in batch:
            if reply := beyond_limits(call.request, self._model.capabilities):
                self._sink.add(call, reply, attempts=0)
            else:
                calls.append(call)
        return calls

    def _ask(self, calls: Sequence[Call]) -> None:
        if not calls or self.stopped.is_set():
            return
        requests = [within_limits(call.request, self._model.capabilities) for call in calls]
        answered, started = 0, time.perf_counter()
        try:
            for call, reply in zip(calls, self._model.answer(requests), strict=False):
                self._record(call, reply, time.perf_counter() - started)
                answered, started = answered + 1, time.perf_counter()
                if self.stopped.is_set():
                    return
            cause = "the model gave fewer replies than there were requests"
        except (Exception, SystemExit) as error:
            cause = describe(error)
        if len(calls) == 1 and not answered:
            self._sink.add(calls[0], failed(calls[0].request, cause), attempts=1)
            return
        # One bad request must not fail the rest of its batch.
        for call in calls[answered:]:
            self._ask([call])

    def _record(self, call: Call, given: object, seconds: float) -> None:
        try:
            reply = checked(given, call.request, self._model.capabilities)
        except CallFailed as error:
            reply = failed(call.request, str(error))
        self._sink.add(call, replace(reply, latency=seconds) if reply.latency is None else reply, attempts=1)
