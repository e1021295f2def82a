"""`audit`: perturb, ask, score."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from reliprobe.api import asking
from reliprobe.api.lineup import Contender, Models, line_up
from reliprobe.api.loading import SUITE, Labels, PathLike, Tasks, load_tasks, source_items, source_names, whole_number
from reliprobe.api.method import settle_method
from reliprobe.api.result import Result, score_store
from reliprobe.api.sample import Sample, draw_sample
from reliprobe.core.errors import Interrupted, ModelRejected, UsageError
from reliprobe.core.run import Method, ModelEntry
from reliprobe.core.text import counted
from reliprobe.models.settings import ModelSettings
from reliprobe.report.progress import Progress
from reliprobe.runner import folder as run_folder

DEFAULT_TASKS = "suite:starter"
_MOST_AT_ONCE = 1024


@dataclass(frozen=True, slots=True)
class _EarlierRun:
    method: Method
    models: list[ModelEntry]
    sample: Sample


def audit(
    tasks: "Tasks | None" = None,
    models: Models | None = None,
    *,
    recipe: PathLike | None = None,
    readout: str | None = None,
    null_option: str | None = None,
    seed: int | None = None,
    limit: int | None = None,
    tier_order: Sequence[str | float] | None = None,
    question: str | None = None,
    labels: Labels | None = None,
    options: int | None = None,
    fields: Mapping[str, str] | None = None,
    skip_invalid: bool = False,
    out: PathLike | None = None,
    resume: bool = False,
    overwrite: bool = False,
    base_url: str | None = None,
    api_key_env: str | None = None,
    concurrency: int | None = None,
    max_attempts: int = 6,
    progress: bool = True,
) -> Result:
    """Asks each model the variants of the tasks, saves the answers in a run folder and scores them.

    The arguments are the flags of `reliprobe audit`. It also works inside a running event loop.

    Args:
        tasks: Anything that `load_tasks` reads or returns. By default `suite:starter`.
        models: Names such as "baseline:first", functions `(state, question, options)` or `Model`s.
            By default Flan-T5 small.
        out: The run folder. By default a new one under reliprobe-runs/.
        resume: Reuses the answers in `out`. Tasks, models, recipe, readout and seed default to that run's.
        progress: Whether to show the number of calls, and their progress, on stderr.

    Returns:
        The result, also when calls failed or a server was unreachable: check `Result.complete`.

    Raises:
        UsageError: Bad input or settings, a rejected key or an unknown model.
    """
    _check_counts(limit=limit, concurrency=concurrency, max_attempts=max_attempts)
    if resume and out is None:
        raise UsageError("--resume needs the run's folder. Add -o FOLDER.")
    folder = run_folder.new_folder_name() if out is None else Path(out).expanduser()
    run_folder.check_destination(folder, resume=resume, overwrite=overwrite)
    earlier = _earlier_run(folder) if resume else None
    method = settle_method(recipe, seed, readout, null_option, earlier.method if earlier else None)

    order = _tier_names(tier_order)
    if tasks is None and earlier and labels is None and not any((limit, order, question, options, fields)):
        sample = earlier.sample
    else:
        items = source_items(_default_tasks(earlier) if tasks is None else tasks)
        loaded = load_tasks(
            items,
            question=question,
            labels=labels,
            options=options,
            null_option=method.null_option,
            fields=fields,
            seed=method.seed,
            skip_invalid=skip_invalid,
        )
        sample = draw_sample(loaded, source_names(items), method, limit, order)

    settings = ModelSettings(base_url, api_key_env, method.seed, progress=progress)
    contenders = line_up(models, earlier.models if earlier else [], method, settings)
    shown = Progress(shown=progress)
    shown.say(f"Auditing {counted(len(sample.tasks), 'task')} by the {method.recipe.name} recipe, in {folder}")
    asking.warn_of_limits(sample, method, contenders, shown)
    _warn_of_changes(contenders, earlier.models if earlier else [], shown)
    try:
        with run_folder.writing(folder, overwrite=overwrite) as store:
            asking.write_plan(store, method, sample, contenders)
            stops = asking.ask(store, contenders, concurrency, max_attempts, shown)
            result = score_store(store, folder)
            run_folder.write_result(folder, result.to_json())
    except KeyboardInterrupt:
        raise Interrupted(str(folder)) from None
    for name, stop in stops.items():
        if stop.rejected:
            raise ModelRejected(f"{name}: {stop.reason} Then add -o {folder} --resume to keep any answers so far.")
    return result


def _check_counts(**counts: int | None) -> None:
    for name, count in counts.items():
        if count is not None and whole_number(count, name) < 1:
            raise UsageError(f"--{name.replace('_', '-')} is {count}. Give a whole number from 1.")
    if (counts["concurrency"] or 0) > _MOST_AT_ONCE:
        raise UsageError(f"--concurrency is {counts['concurrency']}. Give at most {_MOST_AT_ONCE}.")


def _tier_names(tier_order: Sequence[object] | None) -> list[str]:
    names = tier_order.split(",") if isinstance(tier_order, str) and tier_order else tier_order
    return [] if names is None else [str(name) for name in names]


def _earlier_run(folder: Path) -> _EarlierRun | None:
    if run_folder.holds_run(folder):
        with suppress(run_folder.EmptyRun), run_folder.reading(folder) as store:
            return _EarlierRun(store.method(), store.models(), Sample(list(store.tasks()), store.population()))
    return None


def _default_tasks(earlier: _EarlierRun | None) -> Sequence[str]:
    if earlier is None:
        return [DEFAULT_TASKS]
    sources = earlier.sample.population.sources
    if not sources or not all(source.startswith(SUITE) for source in sources):
        raise UsageError("A run keeps only its own sample. To change the sample or its reading, name the tasks again.")
    return sources


def _warn_of_changes(contenders: Sequence[Contender], earlier: Sequence[ModelEntry], progress: Progress) -> None:
    before = {entry.name: entry.identity for entry in earlier}
    for entry in (contender.entry for contender in contenders):
        if changed := [part for part, value in before.get(entry.name, {}).items() if entry.identity.get(part) != value]:
            progress.say(f"Warning: the {changed[0]} of {entry.name} has changed, so its last answers are not reused.")
