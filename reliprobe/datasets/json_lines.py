"""JSONL, and the two things that people save in its place: one JSON array, or indented objects."""

import json
import re
from typing import Any

from reliprobe.core.errors import UsageError
from reliprobe.datasets.cells import parse_json
from reliprobe.datasets.records import MAX_RECORD_CHARACTERS, Faults, Place, Record, RecordError


def json_records(text: str, source: str, faults: Faults) -> list[Record]:
    records = []
    if whole := _as_one_array(text, source):
        for row, item in enumerate(whole, 1):
            with faults.at(place := Place(source, row)):
                records.append(_record(place, item))
        return records
    for row, line in _object_texts(text):
        with faults.at(place := Place(source, row)):
            if len(line) > MAX_RECORD_CHARACTERS:
                raise RecordError(f"is longer than {MAX_RECORD_CHARACTERS:,} characters. Shorten it.")
            try:
                records.append(_record(place, parse_json(line)))
            except json.JSONDecodeError as error:
                raise RecordError(
                    f"is not valid JSON ({error.msg} at character {error.pos + 1}). Write one JSON object on each line."
                ) from None
    return records


def _as_one_array(text: str, source: str) -> list[Any] | None:
    if not re.match(r"\s*\[\s*\{", text):
        return None
    try:
        items: list[Any] = parse_json(text)
    except json.JSONDecodeError as error:
        raise UsageError(f"{source}, line {error.lineno}: is not valid JSON ({error.msg}). Mend it.") from error
    except RecordError as error:
        raise UsageError(f"{source}: {error}") from error
    return items


def _object_texts(text: str) -> list[tuple[int, str]]:
    """Each object's first line number and text."""
    is_indented = re.match(r"\s*\{[ \t]*\n", text) is not None
    pieces = re.split(r"\n(?=\{)", text) if is_indented else text.split("\n")
    found, row = [], 1
    for piece in pieces:
        # Files joined with `cat` keep their byte-order marks.
        if body := piece.lstrip("\ufeff").strip().removesuffix(","):
            found.append((row, body))
        row += piece.count("\n") + 1
    return found


def _record(place: Place, item: Any) -> Record:
    if not isinstance(item, dict):
        raise RecordError('is not an object. Write it as {"question": ..., "options": [...]}.')
    return Record(place, item)
