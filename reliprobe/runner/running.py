"""Runs several models' calls to the end, from ordinary code or from inside an event loop."""

import asyncio
import threading
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass

from reliprobe.core.model import Model, RemoteModel
from reliprobe.runner.calls import Limits, Sink, Source, Stop
from reliprobe.runner.local import ask_local
from reliprobe.runner.remote import ask_remote


@dataclass(frozen=True, slots=True)
class Job:
    model: Model | RemoteModel
    source: Source
    sink: Sink
    limits: Limits


def run_jobs(jobs: Sequence[Job]) -> list[Stop | None]:
    """Blocks until all is asked. The work has its own thread and loop, so the caller may be in a notebook."""
    loop = asyncio.new_event_loop()
    work = loop.create_task(_run_all(jobs))
    outcome: Future[list[Stop | None]] = Future()

    def run() -> None:
        try:
            with asyncio.Runner(loop_factory=lambda: loop):
                stops = loop.run_until_complete(work)
        except BaseException as error:
            outcome.set_exception(error)
        else:
            outcome.set_result(stops)

    threading.Thread(target=run, name="reliprobe-runner", daemon=True).start()
    try:
        _wait_for(outcome)
    except KeyboardInterrupt:
        with suppress(RuntimeError):
            loop.call_soon_threadsafe(work.cancel)
        _wait_for(outcome)
        raise
    return outcome.result()


def _wait_for(outcome: Future[list[Stop | None]]) -> None:
    # In short spells: a wait without a time-out does not hear Ctrl-C on every platform.
    while not outcome.done():
        with suppress(TimeoutError):
            outcome.exception(timeout=0.2)


async def _run_all(jobs: Sequence[Job]) -> list[Stop | None]:
    # Local models take turns, since they would only fight over the same cores.
    processor = asyncio.Lock()

    async def run(job: Job) -> Stop | None:
        try:
            if isinstance(job.model, RemoteModel):
                return await ask_remote(job.model, job.source, job.sink, job.limits)
            async with processor:
                await ask_local(job.model, job.source, job.sink, job.limits)
            return None
        finally:
            job.sink.commit()

    return await asyncio.gather(*map(run, jobs))
