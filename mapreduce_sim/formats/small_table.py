"""Reads a whole small table, such as a roster or a gradebook, from CSV or a workbook."""

import csv
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

from mapreduce_sim.formats.cell_kinds import Cells
from mapreduce_sim.formats.files import Files
from mapreduce_sim.formats.grid import SHEET_LINE_BREAK, nuls_as_spaces
from mapreduce_sim.formats.layout import TOP_ROWS, TableOptions, same_names
from mapreduce_sim.formats.table import Table
from mapreduce_sim.formats.table_opening import open_table


class SmallTable(NamedTuple):
    header: Cells
    rows: dict[int, Cells]  # by a spreadsheet's row number; none is shorter than the header
    delimiter: str


def read_table(path: str, is_header: Callable[[Cells, Cells], bool]) -> SmallTable | None:
    """The table under the first row that `is_header` accepts, given that row and the next.

    Cells keep the spaces round them, so that a copy of the table can be written.
    """
    source = Files(path)
    table = open_table(source.files[0], TableOptions(skip_lines=0, header_rows=1, totals="keep"))
    if table is None:
        return None
    rows = [(at, row) for at, row in enumerate(_rows(table), 1) if any(map(str.strip, row))]
    for start, (_, header) in enumerate(rows[:TOP_ROWS], 1):
        body = [(at, row) for at, row in rows[start:] if not (row[1:] and same_names(row, header))]
        if is_header(header, body[0][1] if body else []):
            padded = {at: row + [""] * (len(header) - len(row)) for at, row in body}
            return SmallTable(header, padded, table.delimiter or ",")
    return None


def _rows(table: Table) -> Iterator[Cells]:
    """The usual rules cut the rows into cells. Then each row gets back what they trimmed."""
    file = table.file
    with file.open() as handle:
        handle.seek(file.start)
        lines = [nuls_as_spaces(file.decode(line, 0)) for line in handle.read().splitlines(True)]
    for numbers, rows in table.body.grid.rows(file, file.start, file.size):
        for number, cells in zip(numbers, rows, strict=True):
            text = (lines[at] for at in range(number, len(lines)))
            written: Cells = []
            with suppress(csv.Error):
                written = next(csv.reader(text, delimiter=table.delimiter or ","))
            # They differ after `Ada, "Lee, A"`, where the usual rules see the quotes.
            is_same = [cell.split() for cell in written] == [cell.split() for cell in cells]
            if file.sheet:
                written = [cell.replace(SHEET_LINE_BREAK, "\n") for cell in written]
            yield written if is_same else cells
