"""A sample of each column of a CDR table, and how to ask the user about its columns."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NoReturn

from mapreduce_sim.common.dates import DAY_ZERO, MIDNIGHT, number_time, time_kind
from mapreduce_sim.common.display import show
from mapreduce_sim.common.errors import InputError
from mapreduce_sim.common.text import listed
from mapreduce_sim.formats.cell_kinds import BLANK, Cells, kind
from mapreduce_sim.formats.row import plain_name, words_in
from mapreduce_sim.formats.table import Table

SAMPLE_CELLS = 40


def sample_columns(batches: Iterable[Sequence[Cells]], width: int) -> list[Cells]:
    """Each column's first few cells that say something, however far down they are."""
    found: list[Cells] = [[] for _ in range(width)]
    for rows in batches:
        for column, cells in enumerate(found):
            if not cells:
                different = dict.fromkeys([row[column] for row in rows])
                cells += [c for c in list(different)[:SAMPLE_CELLS] if kind(c) != BLANK]
        if all(found):
            break
    return found


class ColumnSample:
    """`cells` has a few from each column."""

    def __init__(self, table: Table, cells: list[Cells], ignored: Iterable[str | int]) -> None:
        self.table, self.cells = table, cells
        self.names = [words_in(name) for name in table.columns]
        self.named = not all(name.isdigit() for name in table.columns)
        skipped = {self.chosen(name, "--ignore-columns") for name in ignored}
        self.free = [i for i in range(len(cells)) if i not in skipped]  # those with no role yet
        self.times = list(map(_time_kind, cells))
        has_clock = self.called("hour|hh(mm)?(ss)?", self.free)
        if has_clock or self.times.count("moment") + self.times.count("clock") > 1:
            for i, each in enumerate(cells):
                if self.times[i] == "moment" and all(map(MIDNIGHT.search, each)):
                    self.times[i] = "date"

    def chosen(self, given: str | int, option: str) -> int:
        text = str(given).strip()
        for same in (plain_name, words_in):
            found = [i for i, name in enumerate(self.table.columns) if same(name) == same(text)]
            if len(found) == 1:
                return found[0]
        if text.isdecimal() and len(text) < 9 and 1 <= int(text) <= len(self.names):
            return int(text) - 1
        self.ask(f"There is no one column called {show(text, 40)}", option)

    def called(self, pattern: str, among: Iterable[int]) -> list[int]:
        return [i for i in among if re.fullmatch(pattern, self.names[i])]

    def either(self, columns: list[int]) -> str:
        return listed([show(self.table.columns[i], 40) for i in columns], "or")

    def ask(self, problem: str, option: str, what: str = "a column's name or number") -> NoReturn:
        names = [show(name, 40) if self.named else "" for name in self.table.columns[:60]]
        width = max(map(len, names))
        lines = [
            f"  {number:>2}  {name:<{width}}  such as {show(cells[0] if cells else '', 40)}"
            for number, (name, cells) in enumerate(zip(names, self.cells, strict=False), 1)
        ]
        raise InputError(
            f"{self.table.place}: {problem}. The columns are:\n\n"
            + "\n".join(lines)
            + f"\n\nChoose with {option} and {what}."
        )


def _time_kind(cells: Cells) -> str | None:
    kinds = Counter(filter(None, (time_kind(DAY_ZERO.sub("", cell)) for cell in cells)))
    if 2 * kinds.total() >= max(1, len(cells)):
        return "moment" if kinds["moment"] else kinds.most_common(1)[0][0]
    if 2 * sum(number_time(cell) is not None for cell in cells) > len(cells):
        return "day number" if all(len(cell) == 5 for cell in cells) else "number"
    return None
