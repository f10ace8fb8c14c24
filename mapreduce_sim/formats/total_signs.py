"""The signs of a totals row that show in the row itself: a label, and a missing cell."""

import re
from dataclasses import dataclass
from functools import lru_cache
from math import inf

from mapreduce_sim.common.dates import duration_seconds
from mapreduce_sim.formats.cell_kinds import SUM_FORMULA, TIME, WORD, Cells, kind
from mapreduce_sim.formats.money import find_number, is_unit
from mapreduce_sim.formats.shape import EMPTY, Shape

Numbers = dict[int, float]  # by column

_TOTALS = (
    "total|totals|subtotal|subtotals|totale|totaal|eindtotaal|totalt|summe|summa|somme|suma|gesamt"
    "|gesamtsumme|zwischensumme|ergebnis|gesamtergebnis|razem|celkem|összesen|yhteensä|toplam"
    "|ukupno|cyfanswm|jumlah|σύνολο|итог|итого|всего|المجموع|合计|合計|汇总|总计|集計|総計|합계"
)
_SUMMARIES = (
    "sum|all|overall|result|count|average|avg|mean|median|maximum|possible|trailer|moyenne"
    "|promedio|durchschnitt|mittelwert"
)
_TOTAL = re.compile(rf"(.*[ -])?({_TOTALS})([ :(].*)?|sum:?")
_SUMMARY = re.compile(rf"(.* )?({_SUMMARIES}):?|max(imum)? (marks?|points|score)|out of")
_NEVER_A_NAME = re.compile(r"(.*[ -]|.*sub)totals?:?|totals?:|points possible")
_ALSO_NAMES = ("max", "min", "target")  # labels only in a row that lacks a cell
_LABEL_WORDS = set(f"{_TOTALS}|{_SUMMARIES}".encode().split(b"|"))
_ONLY_LETTERS = bytes(code if code > 127 or chr(code).isalpha() else 32 for code in range(256))


def has_label_word(text: str) -> bool:
    """A quick first look at a whole batch, in lower case."""
    return not _LABEL_WORDS.isdisjoint(text.encode().translate(_ONLY_LETTERS).split())


@dataclass
class Signs:
    cells: Cells
    numbers: Numbers
    label: str  # in lower case
    has_gap: bool
    is_like_data: bool  # it has no label, but a date, a row number, or other rows' words
    terms: int = 0  # how many rows it is the sum of, once they have been added up

    @classmethod
    def of(cls, cells: Cells, shape: Shape, mark: str) -> "Signs":
        numbers = numbers_in(cells, mark)
        last = max(numbers, default=-1)
        words = [(i, cell) for i, cell in enumerate(cells) if kind(cell) == WORD]
        names = [cell[:80].lower() for i, cell in words if i < last or i == words[0][0]]
        gaps = shape.usual - {i for i, cell in enumerate(cells) if cell not in EMPTY}
        gaps |= shape.values & {i for i, _ in words if i < last}  # as in `Total` under dates
        for name in names:
            if _TOTAL.fullmatch(name) or _SUMMARY.fullmatch(name) or (gaps and name in _ALSO_NAMES):
                return cls(cells, numbers, name, bool(gaps), is_like_data=False)
        # With no label, a gap counts only in place of what would say whose numbers these are.
        has_date = any(kind(cell) == TIME and duration_seconds(cell) is None for cell in cells)
        has_id = shape.is_numbered and "".join(cells[:1]).isdecimal()
        is_described = has_date or has_id or len(words) > 1
        lacks_name = any(i < last or not (words or has_id) for i in gaps)
        is_familiar = has_id or (bool(words) and shape.repeated.issuperset(words))
        is_like_data = has_date or (is_familiar and not lacks_name)
        return cls(cells, numbers, "", lacks_name and not is_described, is_like_data)

    @property
    def is_suspect(self) -> bool:
        return bool(self.numbers) and (bool(self.label) or self.has_gap)

    @property
    def count(self) -> int:
        """A label such as `Grand total` counts twice."""
        label = 2 if _NEVER_A_NAME.fullmatch(self.label) else bool(self.label)
        return label + self.has_gap + (self.terms > 0)

    @property
    def is_certain(self) -> bool:
        """A date or a remark after the label belongs to a row of data. A currency may not."""
        if not (_TOTAL.fullmatch(self.label) and self.terms and self.has_gap):
            return False
        after = self.cells[[cell[:80].lower() for cell in self.cells].index(self.label) + 1 :]
        return all(c in ("", "-") or number(c, ".") is not None or is_unit(c) for c in after)


def numbers_in(cells: Cells, mark: str) -> Numbers:
    """The numbers that could be sums. Any before the first word or gap are ids or years."""
    numbers = {i: found for i, cell in enumerate(cells) if (found := number(cell, mark))}
    start = next((i for i, cell in enumerate(cells) if number(cell, mark) is None), 0)
    return {i: found for i, found in numbers.items() if i > start} or numbers


@lru_cache(maxsize=2**14)
def number(cell: str, mark: str) -> float | None:
    """`mark` is for numbers such as 1,234. A formula that was never calculated is infinite."""
    if len(cell) < 16 and cell.removeprefix("-").replace(mark, "", 1).isdecimal():
        return float(cell.replace(mark, "."))  # the usual number, at many times the speed
    if SUM_FORMULA.match(cell):
        return inf
    readings = (duration_seconds(cell), *(find_number(cell, each) for each in (mark, ".", ",")))
    return next((float(each) for each in readings if each is not None), None)
