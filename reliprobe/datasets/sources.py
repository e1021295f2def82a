"""Files, folders, DataFrames and lists of dicts as sheets of records."""

import re
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Any

from reliprobe.core.errors import UsageError
from reliprobe.core.text import counted, listed, quoted
from reliprobe.datasets.cells import plain
from reliprobe.datasets.decoding import read_text
from reliprobe.datasets.headerless import first_question_index, headerless_records
from reliprobe.datasets.json_lines import json_records
from reliprobe.datasets.records import Faults, Place, Record, RecordError, Sheet
from reliprobe.datasets.stray_quotes import stray_quote_notes
from reliprobe.datasets.tables import headed_records, header_index, table_rows

_TASK_SUFFIXES = (".csv", ".tsv", ".jsonl", ".ndjson")
_OTHER_DATA_SUFFIXES = (".json", ".xlsx", ".parquet", ".gz")


def task_files(path: Path, label_file: Path | None) -> tuple[list[Path], list[str]]:
    """The file itself or the task files under a folder, and a note on any data that is passed over."""
    if not path.exists():
        raise UsageError(f"{path}: no such file or folder. Give a CSV or JSONL file, a folder or suite:starter.")
    if not path.is_dir():
        return [path], []
    files = [
        file
        for file in sorted(path.rglob("*"))
        if file.is_file()
        and not any(part.startswith((".", "~$", "__MACOSX")) for part in file.relative_to(path).parts)
        and not (label_file and file.samefile(label_file))
    ]
    found = [file for file in files if file.suffix.lower() in _TASK_SUFFIXES]
    if not found:
        raise UsageError(f"{path}: holds no .csv, .tsv or .jsonl file. Name the task files themselves.")
    passed = [
        file.name
        for file in files
        if file.suffix.lower() in _OTHER_DATA_SUFFIXES and not file.with_name("run.sqlite").exists()
    ]
    note = f"{path}: only its CSV, TSV and JSONL files were read, not {listed(passed, 3)}."
    return found, [note] if passed else []


def file_sheet(path: Path, known_columns: Collection[str], faults: Faults) -> Sheet:
    text, notes = read_text(path)
    sheet = Sheet(str(path), path.stem, notes=notes)
    if not text.strip():
        raise UsageError(f"{path}: is empty. Add a task on each row, with `question` and `options`.")
    suffix = path.suffix.lower()
    if suffix in (".json", ".jsonl", ".ndjson") or re.match(r'\s*\[?\s*\{\s*"', text):
        sheet.records = json_records(text, sheet.name, faults)
        return sheet

    rows = table_rows(text, sheet.name, known_columns)
    if not rows:
        raise UsageError(f"{path}: has only empty cells. Add a task on each row, with `question` and `options`.")
    sheet.notes += stray_quote_notes(rows, sheet.name)
    start = header_index(rows, known_columns)
    first_question = first_question_index(rows)
    if first_question is not None and not _is_header(rows[start].cells, known_columns, start, first_question):
        start = first_question
        sheet.records = headerless_records(rows[start:], sheet.name, sheet.stem, faults)
    else:
        sheet.records = headed_records(rows[start], rows[start + 1 :], sheet.name, faults)
        sheet.is_text = True
        if start == len(rows) - 1:
            raise UsageError(f"{path}: has a header and no tasks. Add a task on each row below it.")
    if start:
        sheet.notes.append(f"{path}: skipped {counted(start, 'title row')} above the table.")
    return sheet


def _is_header(cells: list[str], known_columns: Collection[str], index: int, first_question: int) -> bool:
    return index < first_question and len([c for c in cells if c.casefold() in known_columns]) > 1


def frame_rows(frame: Any) -> list[dict[str, Any]]:
    """A pandas DataFrame's rows, with None for every kind of missing value."""
    if not frame.columns.is_unique:
        raise UsageError("The DataFrame has two columns of one name. Rename or remove one.")
    rows: list[dict[str, Any]] = frame.astype(object).where(frame.notna(), None).to_dict("records")
    return rows


def memory_sheet(rows: Iterable[object], name: str, faults: Faults) -> Sheet:
    sheet = Sheet(name, name)
    for number, row in enumerate(rows, 1):
        with faults.at(place := Place(name, number)):
            if not isinstance(row, Mapping):
                raise RecordError(f"is {quoted(row)}. Make it a dict with `question` and `options`.")
            sheet.records.append(Record(place, plain(row)))
    return sheet
