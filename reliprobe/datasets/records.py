"""Records as a source holds them, before their meaning is known, and the faults found in them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from reliprobe.core.errors import UsageError
from reliprobe.core.text import counted, listed

MAX_RECORD_CHARACTERS = 4_000_000
MAX_NESTING = 50
MAX_OPTIONS = 1000


class RecordError(Exception):
    """A fault in one record. The message names the remedy; `Faults` adds the place."""


@dataclass(frozen=True, slots=True)
class Place:
    source: str
    row: int
    """From 1, as a spreadsheet or, for JSONL, an editor counts."""

    def __str__(self) -> str:
        return f"{self.source}, row {self.row}"


@dataclass(frozen=True, slots=True)
class Record:
    place: Place
    cells: dict[str, Any]


@dataclass(slots=True)
class Sheet:
    """The records of one file or DataFrame."""

    name: str
    stem: str
    records: list[Record] = field(default_factory=list)
    is_text: bool = False
    """Whether every cell is text, as in CSV, so that lists and objects are JSON inside a cell."""
    notes: list[str] = field(default_factory=list)

    def columns(self) -> list[str]:
        return list(dict.fromkeys(column for record in self.records for column in record.cells))


class Faults:
    """Gathers faulty records, so that one message can count them all."""

    def __init__(self) -> None:
        self._found: list[tuple[Place, str]] = []

    def add(self, place: Place, message: str) -> None:
        self._found.append((place, message))

    @contextmanager
    def at(self, place: Place) -> Iterator[None]:
        try:
            yield
        except RecordError as error:
            self.add(place, str(error))

    def settle(self, *, skip: bool) -> list[str]:
        """Raises for the first fault or, if they may be skipped, returns a note that counts them."""
        if not self._found:
            return []
        (place, message), *rest = sorted(self._found, key=lambda fault: (fault[0].source, fault[0].row))
        text = f"{place}: {message}"
        if rest:
            places = (f"row {p.row}" if p.source == place.source else f"{p.source} row {p.row}" for p, _ in rest)
            text += f" Also faulty: {listed(places, 5)}."
        if skip:
            return [f"Skipped {counted(len(self._found), 'faulty record')}. {text}"]
        raise UsageError(text + (" --skip-invalid leaves such rows out." if rest else ""))
