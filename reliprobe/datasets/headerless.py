"""MMLU's layout: no header, and in each row a question, its options and the answer's letter."""

import re

from reliprobe.core.keys import letters
from reliprobe.core.text import quoted
from reliprobe.datasets.records import Faults, Place, Record
from reliprobe.datasets.tables import TableRow


def first_question_index(rows: list[TableRow]) -> int | None:
    """Where the questions start, below any title; None if the table has another layout."""
    start = next((index for index, row in enumerate(rows) if len(row.filled) >= 4), None)
    if start is None or not _ends_in_letter(rows[start]):
        return None
    return start if 2 * sum(map(_ends_in_letter, rows[start:])) >= len(rows) - start else None


def _ends_in_letter(row: TableRow) -> bool:
    return len(row.filled) >= 4 and row.filled[-1].upper() in letters(len(row.filled) - 2)


def headerless_records(rows: list[TableRow], source: str, stem: str, faults: Faults) -> list[Record]:
    """Rows in our own schema. The file's name gives the domain: anatomy_test.csv is `anatomy`."""
    domain = re.sub(r"_(test|dev|val)$", "", stem)
    widths = [_width(row) for row in rows]
    usual = max(set(widths), key=lambda width: (widths.count(width), -width))
    records = []
    for row, width in zip(rows, widths, strict=True):
        place = Place(source, row.number)
        if width != usual:
            faults.add(
                place,
                f"has {width} cells where the other rows have {usual}: a question, its options and a letter. "
                "Fill the gap, or put quotes around any cell that holds the delimiter.",
            )
            continue
        question, *options, answer = row.cells[:width]
        keys = letters(len(options))
        if answer.upper() not in keys:
            faults.add(place, f"the answer {quoted(answer)} matches no option. Give a letter, A to {keys[-1]}.")
            continue
        correct = [keys.index(answer.upper())]
        records.append(
            Record(place, {"question": question, "options": options, "correct_indices": correct, "domain": domain})
        )
    return records


def _width(row: TableRow) -> int:
    return max(position for position, cell in enumerate(row.cells, 1) if cell)
