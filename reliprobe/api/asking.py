"""Plans a run's calls in its store, and has the runner make those that lack an answer."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from reliprobe.api.lineup import Contender
from reliprobe.api.method import hazard_detector
from reliprobe.api.sample import Sample
from reliprobe.core.answer import Reply
from reliprobe.core.model import RemoteModel
from reliprobe.core.recipe import READOUTS, Recipe
from reliprobe.core.run import Method, ModelEntry
from reliprobe.core.text import counted
from reliprobe.report.progress import Progress, duration
from reliprobe.runner.calls import Call, Limits, Source, Stop
from reliprobe.runner.running import Job, run_jobs
from reliprobe.runner.store import PlannedTask, RunStore
from reliprobe.variants.planning import Planner
from reliprobe.variants.rendering import as_given, render

DEFAULT_CONCURRENCY = 8


def write_plan(store: RunStore, method: Method, sample: Sample, contenders: Sequence[Contender]) -> None:
    entries = [contender.entry for contender in contenders]
    everyone = {entry.name: entry for entry in (*store.models(), *entries)}.values()
    readouts = [readout for readout in READOUTS if any(readout in entry.readouts for entry in everyone)]
    planner = Planner(method, readouts, sample.population.null_domains, hazard_detector())
    store.write_plan(method, sample.population, entries, _planned(sample, planner, method.recipe))


def _planned(sample: Sample, planner: Planner, recipe: Recipe) -> Iterator[PlannedTask]:
    for task in sample.tasks:
        plan, variants = planner.plan(task), []
        for variant in plan.variants:
            alone = together = render(task, variant, recipe, with_siblings=False).fingerprint()
            if len(task.questions) > 1:
                together = render(task, variant, recipe, with_siblings=True).fingerprint()
            variants.append((variant, alone, together))
        yield PlannedTask(task, variants, plan.exclusions)


def warn_of_limits(sample: Sample, method: Method, contenders: Sequence[Contender], progress: Progress) -> None:
    """Before any call, since a model that can take none of the questions is not worth waiting for."""
    questions = [as_given(question, method.recipe) for task in sample.tasks for question in task.questions]
    for contender in contenders:
        if objections := list(filter(None, map(contender.loaded.model.capabilities.objection, questions))):
            progress.say(
                f"Warning: {contender.entry.name} cannot take {counted(len(objections), 'question')}: {objections[0]}."
            )


def ask(
    store: RunStore, contenders: Sequence[Contender], concurrency: int | None, max_attempts: int, progress: Progress
) -> dict[str, Stop]:
    """Returns why the runner gave up, for each model on which it did."""
    present = {contender.entry.name for contender in contenders}
    for entry in store.models():
        if entry.name not in present and store.backlog(entry).to_ask:
            store.note_stop(entry, f"it is in this run, but was not named this time. Add -m {entry.name}.")

    jobs = []
    for contender in contenders:
        entry, model = contender.entry, contender.loaded.model
        sink = _Sink(store, store.model_number(entry), progress, _announce(store, entry, progress))
        if isinstance(model, RemoteModel):
            at_once = concurrency or DEFAULT_CONCURRENCY
        else:
            at_once = (concurrency or 1) if contender.loaded.thread_safe_if_asked else 1
        jobs.append(Job(model, _source(store, entry), sink, Limits(at_once, max_attempts)))
    with progress:
        outcomes = run_jobs(jobs)

    stops = {}
    for contender, stop in zip(contenders, outcomes, strict=True):
        if stop and store.backlog(contender.entry).to_ask:
            store.note_stop(contender.entry, stop.reason)
            stops[contender.entry.name] = stop
    return stops


def _announce(store: RunStore, entry: ModelEntry, progress: Progress) -> int:
    backlog = store.backlog(entry)
    reuse = ""
    if backlog.oldest is not None:
        reuse = f"; reusing {counted(backlog.reused, 'answer')}, up to {duration(time.time() - backlog.oldest)} old"
    progress.say(f"{entry.name}: {counted(backlog.to_ask, 'call')} to make{reuse}.")
    if backlog.unused:
        progress.say(
            f"Warning: {counted(backlog.unused, 'saved answer')} of {entry.name} cannot be reused, since the tasks "
            "differ from the run's. If they should not, stop and give the same files and flags as before."
        )
    return progress.add_bar(entry.name, backlog.to_ask)


def _source(store: RunStore, entry: ModelEntry) -> Source:
    recipe, waiting = store.method().recipe, store.unanswered(entry)

    async def batches() -> Source:
        for task, variants in waiting:
            yield [
                Call(key, render(task, variant, recipe, with_siblings=entry.several_questions))
                for variant, key in variants
            ]

    return batches()


@dataclass(frozen=True, slots=True)
class _Sink:
    store: RunStore
    model_number: int
    progress: Progress
    bar: int

    def add(self, call: Call, reply: Reply, attempts: int) -> None:
        self.store.add_reply(self.model_number, call, reply, attempts)
        self.progress.advance(self.bar)

    def commit(self) -> None:
        self.store.commit()

    def retrying(self, cause: str, seconds: float) -> None:
        self.progress.waiting(self.bar, cause, seconds)
