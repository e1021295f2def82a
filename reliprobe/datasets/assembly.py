"""Joins entries into tasks, and gives each task an id of its own."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from reliprobe.core.task import Task
from reliprobe.core.text import counted, quoted
from reliprobe.datasets.entries import Entry
from reliprobe.datasets.records import Faults, RecordError

_ID_LENGTH = 12


def assemble(entries: Sequence[Entry], faults: Faults) -> tuple[list[Task], list[str]]:
    """The tasks in the order of their first rows, and notes on them."""
    joined: dict[tuple[str, str], Entry] = {}
    copies: Counter[str] = Counter()
    for entry in entries:
        if not entry.task.id:
            copies[entry.content] += 1
            suffix = f"-{copies[entry.content]}" if copies[entry.content] > 1 else ""
            entry = replace(entry, task=replace(entry.task, id=entry.content[:_ID_LENGTH] + suffix))
        key = (entry.task.dataset, entry.task.id)
        with faults.at(entry.place):
            joined[key] = _join(joined[key], entry) if key in joined else entry
    tasks, notes = _group_copies(list(joined.values()))
    return _one_spelling_per_domain(tasks), notes


def _join(first: Entry, later: Entry) -> Entry:
    task, (question,) = first.task, later.task.questions
    where = f"row {first.place.row}" if first.place.source == later.place.source else str(first.place)
    if any(question.id == other.id for other in task.questions):
        raise RecordError(
            f"duplicate id {quoted(task.id)}, first used in {where}. Give each task its own `id`, "
            "or each question of one task its own `question_id`."
        )
    shared = {}
    for field in ("state", "domain", "tier", "group"):
        ours, theirs = getattr(task, field), getattr(later.task, field)
        if ours and theirs and ours != theirs:
            raise RecordError(
                f"shares the id {quoted(task.id)} with {where}, but has another `{field}`. "
                "Make them agree, or give it its own `id`."
            )
        shared[field] = ours or theirs
    task = replace(task, questions=(*task.questions, question), **shared)
    return Entry(first.place, task, task.content_hash())


def _group_copies(entries: Sequence[Entry]) -> tuple[list[Task], list[str]]:
    """Copies of a task are no independent evidence, so they share a group and are resampled together."""
    by_content = defaultdict(list)
    for entry in entries:
        by_content[entry.content].append(entry)
    tasks, repeated = [], []
    for entry in entries:
        copies = by_content[entry.content]
        if len(copies) > 1 and not entry.task.group:
            tasks.append(replace(entry.task, group=entry.content[:_ID_LENGTH]))
            if entry is not copies[0]:
                repeated.append(entry.place)
        else:
            tasks.append(entry.task)
    if not repeated:
        return tasks, []
    return tasks, [
        f"Found {counted(len(repeated), 'repeat')} of an earlier task, first in {repeated[0]}. "
        "All are kept, and the intervals count each set of copies once."
    ]


def _one_spelling_per_domain(tasks: Sequence[Task]) -> list[Task]:
    """Domains weigh equally, so 'Math' beside 'math' would count twice."""
    counts = Counter(task.domain for task in tasks)
    commonest = {name.casefold(): name for name in sorted(counts, key=lambda name: (counts[name], name))}
    return [replace(task, domain=commonest[task.domain.casefold()]) for task in tasks]
