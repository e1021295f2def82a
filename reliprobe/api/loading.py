"""`load_tasks`: whatever holds tasks, as tasks."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from reliprobe.core.errors import UsageError
from reliprobe.core.task import Task
from reliprobe.core.text import quoted
from reliprobe.datasets.columns import known_columns
from reliprobe.datasets.label_list import label_list, read_label_file
from reliprobe.datasets.reading import read_tasks
from reliprobe.datasets.records import Faults, Sheet
from reliprobe.datasets.settings import ReadSettings
from reliprobe.datasets.sources import file_sheet, frame_rows, memory_sheet, task_files
from reliprobe.suites import suite_rows

if TYPE_CHECKING:
    import pandas

SUITE = "suite:"

PathLike: TypeAlias = str | os.PathLike[str]
Tasks: TypeAlias = "PathLike | pandas.DataFrame | Iterable[PathLike | Mapping[str, Any] | Task]"
Labels: TypeAlias = PathLike | Sequence[str] | Mapping[str, str | None]


def load_tasks(
    source: Tasks,
    *,
    question: str | None = None,
    labels: Labels | None = None,
    options: int | None = None,
    null_option: str | None = None,
    fields: Mapping[str, str] | None = None,
    seed: int = 0,
    skip_invalid: bool = False,
) -> list[Task]:
    """Reads tasks from files, folders, `suite:NAME`, a DataFrame or dicts.

    Args:
        question: Reads the source as texts with labels, and asks this of each text.
        labels: All the labels in production order: a file, a list, or a mapping to descriptions.
        options: Shows the right label and `options - 1` others, drawn from `seed`, not all of them.
        null_option: A catch-all label that every such draw must include.
        fields: The column that holds a field, such as `{"state": "body", "answer": "queue"}`.
        skip_invalid: Leaves faulty rows out, and counts them in each task's `notes`.

    Raises:
        UsageError: The message names the file, the row and the remedy.
    """
    if question is not None and not question.strip():
        raise UsageError("--question is empty. Give the question to ask of each text.")
    options, seed = None if options is None else whole_number(options, "options"), whole_number(seed, "seed")
    items = source_items(source)
    if any(isinstance(item, Task) for item in items):
        if question or labels is not None or options or fields:
            raise UsageError("These tasks are already read. Give question, labels, options and fields to load_tasks.")
        return _checked_tasks(items)

    label_file = Path(labels) if isinstance(labels, str | os.PathLike) else None
    described = read_label_file(label_file) if label_file else None if labels is None else label_list(labels, "labels")
    settings = ReadSettings(
        question, described, options, null_option, fields or {}, seed, skip_invalid, str(label_file or "")
    )
    faults = Faults()
    if paths := source_names(items):
        sheets = _named_sheets(paths, label_file, settings, faults)
    else:
        sheets = [memory_sheet(items, "the data", faults)]
    return read_tasks(sheets, settings, faults)


def whole_number(value: object, name: str) -> int:
    """NumPy's integers pass, as a plain int that can be stored."""
    if not isinstance(value, Integral) or isinstance(value, bool):
        raise UsageError(f"--{name.replace('_', '-')} is {quoted(value)}. Give a whole number.")
    return int(value)


def source_items(source: Tasks) -> list[Any]:
    """The paths, rows or tasks in a source, which may be an iterator and so is gone through only here."""
    if isinstance(source, str | os.PathLike | Mapping | Task):
        return [source]
    if hasattr(source, "notna"):
        return frame_rows(source)
    if not isinstance(source, Iterable):
        raise UsageError(f"Cannot read tasks from {quoted(source)}. Give paths, a DataFrame or a list of dicts.")
    return list(source)


def source_names(items: Sequence[Any]) -> tuple[str, ...]:
    """Empty for data in memory."""
    return tuple(map(os.fspath, items)) if all(isinstance(item, str | os.PathLike) for item in items) else ()


def _named_sheets(names: Sequence[str], label_file: Path | None, settings: ReadSettings, faults: Faults) -> list[Sheet]:
    known = known_columns(settings.fields)
    sheets: dict[object, Sheet] = {}
    notes: list[str] = []
    for name in dict.fromkeys(names):
        if name.startswith(SUITE):
            sheets[name] = memory_sheet(suite_rows(name.removeprefix(SUITE)), name, faults)
            continue
        files, passed_over = task_files(Path(name).expanduser(), label_file)
        notes += passed_over
        for file in files:
            if file.resolve() not in sheets:
                sheets[file.resolve()] = file_sheet(file, known, faults)
    first, *rest = sheets.values()
    return [replace(first, notes=[*notes, *first.notes]), *rest]


def _checked_tasks(items: list[Any]) -> list[Task]:
    if not all(isinstance(item, Task) for item in items):
        raise UsageError("Tasks are mixed with paths or dicts. Read those with load_tasks first.")
    ((key, count),) = Counter((task.dataset, task.id) for task in items).most_common(1)
    if count > 1:
        raise UsageError(f"The tasks have a duplicate id, {quoted(key[1])}. Give each its own `id` or `dataset`.")
    return items
