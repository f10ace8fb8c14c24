"""Tells a table's totals rows from its data. No result is worked out with these sums.

The word is not enough: `total,57` may be a word and its count, and Total sells petrol. A totals
row has three signs: it is labelled, it adds up, and it lacks a cell that the other rows have.
With all three it is left out. With two it is a question, as a first or last row is with one.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import zip_longest
from math import inf, isfinite
from typing import NamedTuple

from mapreduce_sim.formats.cell_kinds import WORD, Cells, kind
from mapreduce_sim.formats.grid import Rows
from mapreduce_sim.formats.shape import EMPTY, Shape
from mapreduce_sim.formats.total_signs import Numbers, Signs, has_label_word, number, numbers_in

FEWEST_TERMS = 3  # for a row with no other sign: 1, 2, 3 is more often data than a sum


class _Row(NamedTuple):
    line: int
    signs: Signs
    above: int | None  # the line of the row above it, if that was looked at too


class _Sums:
    """By column: the sum of some rows, and how many of them are not 0."""

    def __init__(self, sums: Numbers | None = None, terms: Counter[int] | None = None) -> None:
        self.sums = defaultdict(float, sums or {})
        self.terms = Counter(terms or list(self.sums))

    def add(self, rows: list[Cells], shape: Shape, mark: str) -> None:
        for column, cells in enumerate(zip_longest(*rows, fillvalue="")):
            if column in shape.values:
                numbers = [found for cell in cells if (found := number(cell, mark))]
                self.sums[column] += sum(numbers)
                self.terms[column] += len(numbers)

    def terms_of(self, numbers: Numbers, without: "_Sums") -> int:
        """If at least half of `numbers` are their columns' sums, how many rows those cover."""
        terms = [
            self.terms[i] - without.terms[i]
            for i, found in numbers.items()
            if _is_sum(found, self.sums[i] - without.sums[i])
        ]
        return max(terms) if terms and 2 * len(terms) >= len(numbers) else 0


def may_start_with_total(rows: Sequence[Cells], shape: Shape, mark: str) -> bool:
    """A quick look at the rows at one end of a table, which spares most files being added up.

    A total is large, unless the numbers have both signs. Subtotals double the others' sum.
    """
    first, *others = [row for row in rows if numbers_in(row, mark)] or [[]]
    end, rest = Signs.of(first, shape, mark), [numbers_in(row, mark) for row in others]
    large = 0
    for column, found in end.numbers.items():
        below = [numbers.get(column, 0) for numbers in rest] or [0]
        large += 3 * abs(found) >= abs(sum(below)) or min(below) < 0 < max(below)
    return end.is_suspect or (2 * large >= len(end.numbers) > 0 and not end.is_like_data)


def find_totals(read: Callable[[], Iterable[Rows]], shape: Shape, mark: str) -> dict[int, bool]:
    """The line of each row that is or may be a total, and whether it certainly is."""
    data = _Sums()
    if not (rows := list(_add_up(read(), data, shape, mark))):
        return {}
    first, last = rows[0], rows[-1]
    doubtful = [*_doubtful_ends(first, last, data, shape), *_subtotals(read, last, data, mark)]
    found = dict.fromkeys(doubtful, False)
    # A subtotal is certain only where the table begins or ends with a total.
    has_ends = bool(found)
    # Excel's `Ada Count` goes with `Grand Count`.
    ending = f" {last.signs.label.rpartition(' ')[2]}" if last.line in found else None
    for line, signs, above in rows:
        is_like_total = above in found or (ending and signs.label.endswith(ending))
        is_chance = not (signs.label or has_ends) and signs.terms < FEWEST_TERMS
        if signs.count >= (1 if is_like_total else 2) and not is_chance:
            found[line] = signs.is_certain and has_ends
    return found


def _add_up(batches: Iterable[Rows], data: _Sums, shape: Shape, mark: str) -> Iterator[_Row]:
    """The odd rows, and each batch's ends. Every row that is not a sum is added to `data`."""
    # A total runs from the top, from the last total, or from the last with the same label.
    starts = {"": _Sums()}
    above, has_totals = None, False
    for lines, rows in batches:
        done = 0
        for at in sorted(shape.odd_rows(rows, has_label_word) | _ends(rows, mark)):
            if not (signs := Signs.of(rows[at], shape, mark)).numbers:
                continue
            data.add(between := rows[done:at], shape, mark)
            if signs.is_suspect:
                since = (_Sums(), starts[""], starts.get(signs.label, starts[""]))
                terms = max(data.terms_of(signs.numbers, start) for start in since)
                # Being equal to the one row above is not enough.
                signs.terms = terms if terms > 1 or has_totals or "tota" in signs.label else 0
            if not signs.terms:
                data.add([signs.cells], shape, mark)
            if signs.terms or signs.label:
                starts[""] = starts[signs.label] = _Sums(data.sums, data.terms)
            yield _Row(lines[at], signs, None if any(map(any, between)) else above)
            done, above, has_totals = at + 1, lines[at], has_totals or signs.terms > 0


def _ends(rows: list[Cells], mark: str) -> set[int]:
    """The positions of the first and the last row that have numbers."""
    orders = (range(len(rows)), reversed(range(len(rows))))
    return {next((i for i in order if numbers_in(rows[i], mark)), 0) for order in orders}


def _doubtful_ends(first: _Row, last: _Row, data: _Sums, shape: Shape) -> Iterator[int]:
    """A first or last row that has a label, or is the sum of the rest.

    A last row with no name need only be near that sum, which may be out of date, or the average.
    """
    is_word_count = all(c.islower() or c.isdigit() for c in first.signs.cells + last.signs.cells)
    for line, signs, _ in (first, last):
        if not (signs.terms or signs.is_like_data):
            terms = data.terms_of(signs.numbers, without=_Sums(signs.numbers))
            signs.terms = terms if terms >= (2 if signs.is_suspect else FEWEST_TERMS) else 0
        if signs.terms or (signs.label and not is_word_count):
            yield line
    if (
        last.signs.has_gap
        and last.signs.cells[0] in EMPTY
        and WORD not in map(kind, last.signs.cells)
    ):
        for column, found in last.signs.numbers.items():
            rest, terms = data.sums[column] - found, data.terms[column] - 1
            if (
                rest
                and terms > 1
                and (0.5 < found / rest < 2 or 0.98 < found * terms / rest < 1.02)
            ):
                yield last.line


def _subtotals(read: Callable[[], Iterable[Rows]], last: _Row, data: _Sums, mark: str) -> list[int]:
    """A last row that is half the sum of the others, and the subtotals that explain it."""
    for column, total in last.signs.numbers.items():
        if not last.signs.is_like_data and _is_sum(2 * total, data.sums[column] - total):
            rows = (pair for batch in read() for pair in zip(*batch, strict=True))
            found = [(line, n) for line, row in rows if (n := numbers_in(row, mark).get(column))]
            lines = _group_sums(found[:-1]) or _group_sums(found[-2::-1])
            # Groups that all have one row may be only numbers that come in pairs.
            if lines and (last.signs.is_suspect or len(found) > 2 * len(lines) + 1):
                return [*lines, last.line]
    return []


def _group_sums(numbers: list[tuple[int, float]]) -> list[int]:
    """If the numbers fall into groups that each begin with their sum, the lines of those sums."""
    lines: list[int] = []
    wanted = group = 0.0
    for line, found in numbers:
        if not lines or _is_sum(wanted, group):
            lines.append(line)
            wanted, group = found, 0
        else:
            group += found
    return lines if _is_sum(wanted, group) else []


def _is_sum(found: float, total: float) -> bool:
    """Not exact, as a total may have been worked out before its parts were rounded."""
    return isfinite(total) and (found == inf or abs(total - found) < abs(found) / 1000)
