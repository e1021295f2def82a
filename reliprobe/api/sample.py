"""Chooses a run's tasks, and notes what must be known of the rest."""

from collections.abc import Sequence
from dataclasses import dataclass

from reliprobe.api.method import check_null_option, hazard_detector
from reliprobe.core.run import Method, Population
from reliprobe.core.task import Task
from reliprobe.core.text import counted, listed
from reliprobe.datasets.sampling import seeded_order
from reliprobe.metrics.label_frequency import frequency_warnings
from reliprobe.metrics.outcomes import group_of
from reliprobe.tiering.order import order_tiers
from reliprobe.variants.planning import null_domains

_NOTES_KEPT = 10
_FEW_GROUPS = 20


@dataclass(frozen=True, slots=True)
class Sample:
    tasks: list[Task]
    population: Population


def draw_sample(
    tasks: Sequence[Task], sources: tuple[str, ...], method: Method, limit: int | None, tier_order: Sequence[str] | None
) -> Sample:
    check_null_option(method.null_option, tasks)
    tiered = order_tiers(tasks, tier_order)
    ordered = seeded_order(tiered.tasks, method.seed)
    chosen = ordered[:limit]

    notes = list(dict.fromkeys(note for notes in dict.fromkeys(task.notes for task in tasks) for note in notes))
    if len(notes) > _NOTES_KEPT:
        notes[_NOTES_KEPT:] = [
            f"There are {counted(len(notes) - _NOTES_KEPT, 'more note')} on how the files were read."
        ]
    population = Population(
        sources=sources,
        size=len(tasks),
        tier_order=tiered.order,
        counted_tiers=tiered.counted_tiers,
        null_domains=null_domains(method.recipe, tasks),
        warnings=(
            *notes,
            *tiered.warnings,
            *_unclear_options(chosen),
            *_few_groups(chosen),
            *frequency_warnings(ordered),
        ),
    )
    return Sample(chosen, population)


def _unclear_options(tasks: Sequence[Task]) -> list[str]:
    ids = [
        task.id
        for task in tasks
        for question in task.questions
        if question.type == "choice"
        and None in (question.reorder, question.remove)
        and "unclear" in hazard_detector().hazards(question).values()
    ]
    warning = (
        f"A bare option such as 'None' or 'Both' was taken as an ordinary one in {counted(len(ids), 'question')} "
        f"({listed(ids, 3)}). Where it speaks of the other options, set the row's `reorder` and `remove` to false."
    )
    return [warning] if ids else []


def _few_groups(tasks: Sequence[Task]) -> list[str]:
    groups = len(set(map(group_of, tasks)))
    warning = (
        f"The {len(tasks):,} tasks form only {counted(groups, 'group')}, and the intervals count each group as one "
        "case, so they are wide. `group` is for tasks that share a passage; a region or topic belongs in `domain`."
    )
    return [warning] if groups < _FEW_GROUPS <= len(tasks) / 2 else []
