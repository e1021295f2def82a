"""Two stray quotes make valid CSV of the rows between them: one cell, which silently swallows those rows."""

from collections.abc import Iterator, Sequence

from reliprobe.datasets.records import Place
from reliprobe.datasets.tables import DELIMITERS, TableRow


def stray_quote_notes(rows: Sequence[TableRow], source: str) -> list[str]:
    suspects = [row for row in rows if any("\n" in cell for cell in row.cells)]
    seen = {pair for row in rows for pair in enumerate(row.cells) if pair[1]} if suspects else set()
    for row in suspects:
        # Text with a comma on every line is common. Lines that also repeat another row's label are not.
        if any(pair in seen for delimiter in DELIMITERS for pair in _swallowed_cells(row, delimiter)):
            return [
                f"{Place(source, row.number)}: a quoted cell spans lines that look like rows, and was read as one "
                'cell. If they are rows, put quotes around the cell, and write its own quote as "".'
            ]
    return []


def _swallowed_cells(row: TableRow, delimiter: str) -> Iterator[tuple[int, str]]:
    """The column and text of each cell that the row's lines would add, if every line is as wide as a row."""
    lines = [line.split(delimiter) for line in delimiter.join(row.cells).split("\n") if line]
    if all(len(line) == len(row.cells) for line in lines):
        pairs = [(column, cell.strip()) for line in lines for column, cell in enumerate(line)]
        for column, cell in enumerate(row.cells):
            if "\n" not in cell and (column, cell) in pairs:
                pairs.remove((column, cell))
        yield from pairs
