"""The `--labels` file: keys and their descriptions, in production order."""

import json
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from reliprobe import resources
from reliprobe.core.errors import UsageError
from reliprobe.core.text import fold, quoted
from reliprobe.datasets import cells
from reliprobe.datasets.decoding import read_text
from reliprobe.datasets.json_lines import json_records
from reliprobe.datasets.records import Faults, Place, RecordError
from reliprobe.datasets.tables import headed_records, header_index, table_rows

_KEY_NAMES = ("key", "label", "name", "category", "intent", "class", "team", "queue", "id")
_DESCRIPTION_NAMES = ("description", "text", "desc", "definition", "meaning")


def read_label_file(path: Path) -> dict[str, str]:
    source, suffix = str(path), path.suffix.lower()
    if suffix == ".toml":
        return label_list(_unwrapped(resources.read_toml(path)), source)
    text, _ = read_text(path)
    faults = Faults()
    items: list[tuple[int, Any]]
    if suffix == ".jsonl":
        items = [(record.place.row, record.cells) for record in json_records(text, source, faults)]
    elif suffix == ".json" or re.match(r'\s*[\[{]\s*["{]', text):
        try:
            return label_list(_unwrapped(cells.parse_json(text)), source)
        except (json.JSONDecodeError, RecordError) as error:
            raise UsageError(f"{source}: is not a JSON list or object of labels: {error}. Mend it.") from error
    elif suffix in (".csv", ".tsv"):
        items = _table_items(text, source, faults)
    else:
        lines = ((row, line.strip()) for row, line in enumerate(text.split("\n"), 1))
        # Only with a space after it does # open a comment: "#billing" may be a channel.
        items = [
            (row, re.split(r":\s+|:$|\t", line, maxsplit=1)) for row, line in lines if line[:2] not in ("", "#", "# ")
        ]
    faults.settle(skip=False)
    return _collect(items, source)


def label_list(labels: Any, source: str) -> dict[str, str]:
    """From a mapping of keys to descriptions, or a list of keys or of {key, description} objects."""
    if isinstance(labels, str) or not isinstance(labels, Iterable):
        raise UsageError(f"{source}: holds {quoted(labels)}. Give a list of labels, or map each to its description.")
    return _collect(enumerate(labels.items() if isinstance(labels, Mapping) else labels, 1), source)


def _unwrapped(document: Any) -> Any:
    """Looks inside {"labels": ...}."""
    is_wrapped = isinstance(document, dict) and len(document) == 1
    return next(iter(document.values())) if is_wrapped else document


def _table_items(text: str, source: str, faults: Faults) -> list[tuple[int, Any]]:
    known = (*_KEY_NAMES, *_DESCRIPTION_NAMES)
    rows = table_rows(text, source, known)
    if not rows:
        return []
    start = header_index(rows, known)
    header = rows[start]
    names = {fold(cell) for cell in header.filled}
    if names & set(_KEY_NAMES) and (len(names) == 1 or len(names & set(known)) > 1):
        return [(r.place.row, r.cells) for r in headed_records(header, rows[start + 1 :], source, faults)]
    if "description" in names or fold(header.filled[0]) in _KEY_NAMES:
        rows = rows[start + 1 :]
    return [(row.number, row.filled) for row in rows]


def _collect(items: Iterable[tuple[int, Any]], source: str) -> dict[str, str]:
    labels: dict[str, str] = {}
    for row, item in items:
        try:
            key, description = _key_and_description(cells.plain(item))
            if not key or key in labels:
                raise RecordError(f"the label {quoted(key)} is empty or listed twice. List each label once.")
        except RecordError as error:
            raise UsageError(f"{Place(source, row)}: {error}") from error
        labels[key] = description
    if len(labels) < 2:
        raise UsageError(f"{source}: lists fewer than two labels. Put one label on each row.")
    return labels


def _key_and_description(item: Any) -> tuple[str, str]:
    if isinstance(item, dict):
        folded = {fold(name): value for name, value in item.items()}
        item = [
            next((folded[name] for name in names if name in folded), None) for names in (_KEY_NAMES, _DESCRIPTION_NAMES)
        ]
    parts = item if isinstance(item, list) else [item]
    if len(parts) > 2:
        raise RecordError("has more than a key and a description. Put quotes around a description with commas.")
    key, description, *_ = (*parts, None, None)
    return cells.name(key, "key"), cells.text(description, "description")
