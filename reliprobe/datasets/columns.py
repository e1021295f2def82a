"""Which column holds which of our fields."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

from reliprobe.core.errors import UsageError
from reliprobe.core.text import fold, listed, quoted
from reliprobe.datasets.cells import is_blank
from reliprobe.datasets.records import Record, RecordError, Sheet

TASK_FIELDS = ("id", "state", "domain", "tier", "group", "dataset")
ROW_FIELDS = (
    *TASK_FIELDS,
    *("question_id", "question", "type", "options", "keys", "key_style", "correct_indices", "answer"),
    *("reorder", "remove", "label_set", "images", "box", "meta"),
)
STATE_NAMES = (
    *("state", "text", "message", "ticket", "body", "content", "utterance", "sentence"),
    *("query", "prompt", "input", "review", "comment", "description", "context", "passage"),
)
LABEL_NAMES = (
    *("label", "answer", "gold", "target", "category", "intent", "class"),
    *("team", "queue", "department", "desk", "route", "topic", "sentiment"),
)


def known_columns(renamed: Mapping[str, str]) -> set[str]:
    """Folded names by which a header is recognised."""
    return {fold(name) for name in (*ROW_FIELDS, *STATE_NAMES, *LABEL_NAMES, *renamed.values())}


def named(columns: Iterable[str], names: Collection[str]) -> list[str]:
    wanted = {fold(name) for name in names}
    return [column for column in columns if fold(column) in wanted]


def map_columns(sheet: Sheet, fields: Collection[str], renamed: Mapping[str, str]) -> dict[str, str]:
    """The field of each column that has one: as `renamed` says, or else by its own name in any case."""
    columns = sheet.columns()
    mapping = {}
    for field, wanted in renamed.items():
        if field not in fields:
            raise UsageError(f"--field cannot set {quoted(field)} here. Use one of: {', '.join(fields)}.")
        if not (found := named(columns, [wanted])):
            raise UsageError(
                f"{sheet.name}: has no column {quoted(wanted)} for --field {field}. "
                f"Use one of: {listed(map(quoted, columns))}."
            )
        mapping.update(dict.fromkeys(found, field))
    for field in fields:
        if field not in renamed:
            mapping.update({column: field for column in named(columns, [field]) if column not in mapping})
    return mapping


def split_record(record: Record, mapping: Mapping[str, str]) -> tuple[dict[str, Any], dict[str, Any]]:
    """A record's fields, and its other columns. Blank cells are in neither."""
    fields: dict[str, Any] = {}
    others = {}
    for column, value in record.cells.items():
        if is_blank(value):
            continue
        if column not in mapping:
            others[column] = value
        elif fields.setdefault(mapping[column], value) != value:
            raise RecordError(f"two columns give `{mapping[column]}`, and they differ. Keep one.")
    return fields, others
