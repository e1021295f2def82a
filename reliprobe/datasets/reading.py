"""From sheets to tasks."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from reliprobe.core.errors import UsageError
from reliprobe.core.task import Task
from reliprobe.core.text import counted, listed
from reliprobe.datasets.assembly import assemble
from reliprobe.datasets.entries import Entry
from reliprobe.datasets.label_only import read_label_only
from reliprobe.datasets.records import Faults, Sheet
from reliprobe.datasets.settings import ReadSettings
from reliprobe.datasets.task_rows import read_task_rows


def read_tasks(sheets: Sequence[Sheet], settings: ReadSettings, faults: Faults) -> list[Task]:
    if settings.question:
        entries = read_label_only(sheets, settings, faults)
    elif settings.labels or settings.options is not None:
        raise UsageError('--labels and --options are for files of texts and labels. Add --question "what to ask".')
    else:
        entries = [entry for sheet in sheets for entry in read_task_rows(sheet, settings.fields, faults)]
    if len(sheets) > 1:
        entries = _with_datasets(entries, sheets)

    tasks, task_notes = assemble(entries, faults)
    skipped = faults.settle(skip=settings.skip_invalid and bool(tasks))
    if not tasks:
        raise UsageError(f"{listed(sheet.name for sheet in sheets)}: holds no tasks. Add a task on each row.")
    if merged := [entry.place for entry in entries if entry.merged_twins]:
        task_notes.append(f"Merged identical options in {counted(len(merged), 'question')}, first in {merged[0]}.")
    notes = (*skipped, *(note for sheet in sheets for note in sheet.notes), *task_notes)
    return [replace(task, notes=notes) for task in tasks]


def _with_datasets(entries: Sequence[Entry], sheets: Sequence[Sheet]) -> list[Entry]:
    """Among several files each is a dataset, unless its rows say otherwise, so their ids need not differ."""
    stems = Counter(sheet.stem for sheet in sheets)
    names = {sheet.name: sheet.stem if stems[sheet.stem] == 1 else sheet.name for sheet in sheets}
    return [
        replace(entry, task=replace(entry.task, dataset=entry.task.dataset or names[entry.place.source]))
        for entry in entries
    ]
