"""What a cell looks like. This is evidence about a table's layout, and never changes the cell."""

import re
from functools import lru_cache

from mapreduce_sim.common.dates import duration_seconds, time_kind
from mapreduce_sim.formats.money import find_number

Cells = list[str]

BLANK, WORD, NUMBER, TIME = "blank", "word", "number", "time"

YEAR = re.compile(r"(19|20)\d\d")
SUM_FORMULA = re.compile(r"=(SUM|SUBTOTAL)\(.*", re.IGNORECASE)
_DIGITS = re.compile(r"\+?[\d., ]*\d")  # also a phone number, a version or an address
# What programs and people write where there is no value.
_NO_VALUE = re.compile(
    r"[-\u2013?xu]?|nan?|n/a|null|\\n|-?inf|#[a-z/0]+[!?]?|abs|absent( .*)?|away|ill|sick|late"
    r"|excused|exempt|none|nil|never|unknown|missing|pending|tb[acd]|dn[fs]|not? [a-z]+",
    re.IGNORECASE,
)


@lru_cache(maxsize=4096)
def kind(cell: str) -> str:
    if _NO_VALUE.fullmatch(cell):
        return BLANK
    if not cell.isdigit() and (time_kind(cell) or duration_seconds(cell) is not None):
        return TIME
    is_number = any(find_number(cell, mark) is not None for mark in ".,")
    return NUMBER if is_number or _DIGITS.fullmatch(cell) or SUM_FORMULA.match(cell) else WORD


def is_value(cell: str) -> bool:
    """Whether the cell is a number, a date or a time."""
    return kind(cell) in (NUMBER, TIME)


def extent(cells: Cells) -> int:
    """How many cells there are, leaving out blank ones at the end."""
    return max((position for position, cell in enumerate(cells, 1) if cell), default=0)


def filled(cells: Cells) -> tuple[int, ...]:
    """The positions of the cells that are not empty."""
    return tuple(position for position, cell in enumerate(cells) if cell)
