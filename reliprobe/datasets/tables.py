"""Delimited text as rows of text cells. Only an empty cell is absent: "None" and "NA" are options."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import islice

from reliprobe.core.errors import UsageError
from reliprobe.core.text import fold, quoted
from reliprobe.datasets.records import MAX_RECORD_CHARACTERS, Faults, Place, Record

DELIMITERS = ",;\t|"
_ROWS_INSPECTED = 30


@dataclass(frozen=True, slots=True)
class TableRow:
    number: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


def table_rows(text: str, source: str, known_columns: Collection[str]) -> list[TableRow]:
    """The rows that are not empty, with their cells trimmed."""
    if hint := re.match(r'"?sep=(.)"?[,;]*\n', text, re.IGNORECASE):
        delimiter, text = hint[1], text[hint.end() - 1 :]
    else:
        delimiter = max(DELIMITERS, key=lambda candidate: _fit(text, candidate, known_columns))
    rows: list[TableRow] = []
    for attempt in _as_written_then_mended(text, delimiter):
        rows.clear()
        try:
            rows.extend(_parse(attempt, delimiter, strict=True))
        except csv.Error as error:
            fault = error
        else:
            return [row for row in rows if row.filled]
    place = Place(source, len(rows) + 1)
    if "field limit" in str(fault):
        raise UsageError(f"{place}: a cell is longer than {MAX_RECORD_CHARACTERS:,} characters. Shorten it.")
    raise UsageError(
        f"{place}: a quoted cell does not end where it should ({fault}). "
        'Close its quote, and write a quote inside a cell as "".'
    )


def _as_written_then_mended(text: str, delimiter: str) -> Iterator[str]:
    yield text
    # Spaces after a closing quote are the one slip that cannot change a cell.
    yield re.sub(rf'" +(?={re.escape(delimiter)}|\n|$)', '"', text)


def _parse(text: str, delimiter: str, *, strict: bool) -> Iterator[TableRow]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD_CHARACTERS))
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=strict)
    for number, cells in enumerate(reader, 1):
        yield TableRow(number, [cell.strip() for cell in cells])


def _fit(text: str, delimiter: str, known_columns: Collection[str]) -> tuple[int, float, int]:
    """How well a delimiter explains the first rows: known names in a row, then an even width."""
    rows = list(islice((r for r in _parse(text[:200_000], delimiter, strict=False) if r.filled), _ROWS_INSPECTED))
    widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
    width, count = widths.most_common(1)[0] if widths else (1, 0)
    names = max((_known_names(row, known_columns) for row in rows), default=0)
    return names, count / max(len(rows), 1), width


def _known_names(row: TableRow, known_columns: Collection[str]) -> int:
    return len({name for name in map(fold, row.cells) if name in known_columns})


def header_index(rows: list[TableRow], known_columns: Collection[str]) -> int:
    """Where the header stands, below any title rows."""
    head = rows[:_ROWS_INSPECTED]
    first_wide = next((index for index, row in enumerate(head) if len(row.filled) > 1), 0)
    for index, row in enumerate(head):
        # Below the first wide row, one known name may be mere data, such as the label "question".
        if _known_names(row, known_columns) >= (1 if index <= first_wide else 2):
            return index
    return first_wide


def headed_records(header: TableRow, rows: list[TableRow], source: str, faults: Faults) -> list[Record]:
    columns = [name or f"column {position}" for position, name in enumerate(header.cells, 1)]
    if repeated := [name for name, count in Counter(columns).items() if count > 1]:
        place = Place(source, header.number)
        raise UsageError(f"{place}: two columns are named {quoted(repeated[0])}. Rename or remove one.")
    # Some exporters end every row with a delimiter; in a single row, an extra cell means a stray one.
    all_trail = all(len(row.cells) > len(columns) for row in rows)
    records = []
    for row in rows:
        place = Place(source, row.number)
        extra = row.cells[len(columns) :]
        if [cell.lstrip("\ufeff") for cell in row.cells] == header.cells:
            continue  # Files joined with `cat` repeat their header.
        if any(extra) or (extra and not all_trail):
            faults.add(
                place,
                f"has {len(row.cells)} cells, but the header has {len(columns)}. "
                "Put quotes around any cell that holds the delimiter.",
            )
            continue
        cells = dict(zip(columns, [*row.cells, *[""] * len(columns)], strict=False))
        records.append(Record(place, cells))
    return records
