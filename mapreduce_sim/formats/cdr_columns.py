"""Finds the columns of a table of call detail records that hold the time and the amount."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple, NoReturn

from mapreduce_sim.common.dates import HALVES, number_time, time_kind
from mapreduce_sim.common.display import show
from mapreduce_sim.common.errors import InputError
from mapreduce_sim.common.text import listed
from mapreduce_sim.common.time_zones import ZONE, ZONE_COLUMN, is_clearly_zone, zone_in
from mapreduce_sim.formats.cell_kinds import BLANK, NUMBER, Cells, is_value, kind
from mapreduce_sim.formats.layout import question
from mapreduce_sim.formats.money import Unit, is_money, is_unit, unit_in
from mapreduce_sim.formats.row import plain_name
from mapreduce_sim.formats.table import Table

SAMPLE_CELLS = 40

# Names are matched whole, in lower case with a space between words.
_WHEN = (
    "date|time|stamp|and|when|ts|day|utc|gmt|local|dt|tm|at|of|call|epoch|unix| "
    "|datum|uhrzeit|zeit|heure|fecha|hora|tijd"
)
_START_NAME = rf"({_WHEN})*(start(ed)?|begin|setup|origination|call ?date)({_WHEN})*"
_TIME_NAME = rf"(?!call$)({_WHEN})+"
_MONEY = (
    "amount|amt|costs?|charges?|charged|price|credit|debit|fees?|revenue|spen[dt]|billed|paid"
    "|money|total|gross|net|betrag|kosten|preis|montant|importe|bedrag"
)
_AMOUNT_NAME = rf"(call ?)?({_MONEY})( ?({_MONEY}|used))*"
_BESIDE_AMOUNT = r"in|out|(inc|ex)c?l?|vat|ttc|ht"  # as in `Cost in pence` and `Cost (inc VAT)`
_NOT_AMOUNT = (
    r"\b(per|rate|tariff|units?|id|type|code|cent(re|er)|card|balance|left|remaining|limit|before"
    r"|after|score|duration|s|sec(ond)?s?|min(ute)?s?|bytes|[kmg]b|currency|status|party|number)\b"
)
_CURRENCY_NAME = r".*currency( (iso )?code| id| name)?|curr?|ccy|währung|devise|moneda|valuta"
_PHONE_NUMBER = re.compile(r"[+0]\d{3,}|\d{7,}|\d\.\d+E\+(09|1\d)")

HALF_DAY = re.compile("|".join([r"[ap]\.?m\.?", *HALVES]), re.IGNORECASE)
HALF_DAY_COLUMN = r"am? ?(or )?pm?|meridiem"
# How programs write a date that has no time of day.
MIDNIGHT = re.compile(r"[ T](0?0:00(:00(\.0+)?)?Z?|12:00(:00)? ?AM)(?! ?[AaPp][Mm])(?= |$)")
# How they write a time of day that has no date.
DAY_ZERO = re.compile(r"(1899-12-3[01]|1900-01-01|30/12/1899|12/30/1899)[ T]")
# What marks a refund, in a cell in lower case.
REFUND = (
    r"(?<!no )(?<!not )(?<![a-z])(refund(?!able)|revers(al|ed)|chargeback|rebate|goodwill|credited"
    r"|credit (note|memo|adjust)|gutschrift|(rück)?erstattung|storno|remboursement|reembolso"
    r"|devoluci[oó]n|rimborso|terugbetaling)"
)
# What else marks one, by the column's name. The first name that fits is used.
_REFUND_MARKS = {
    r"(is )?(refund(ed)?|revers(al|ed))( flag)?|is credit": rf"^(y|yes|ja|true|[tx1])$|{REFUND}",
    r"sign": r"^-$",
    r".*(card|method|pay|paid|tender|fund|country).*": REFUND,  # a Credit card, or Costa Rica
    r"((dr|db|debit) ?(or )?(cr|credit)|(cr|credit) ?(or )?(dr|db|debit)|d c|c d|af bij|soll haben"
    r"|s h)\b.*": rf"^(c|cr\.?|crdt|credit|bij|h|haben)$|{REFUND}",
    r".*": rf"^(cr\.?|crdt|credit( for .*)?)$|{REFUND}",
}


class CdrColumns(NamedTuple):
    time: tuple[int, ...]  # joined in this order: a date, a time of day, AM or PM, a zone
    time_is_number: bool  # a spreadsheet's day number, or Unix time
    zone: str  # named in the time's heading
    amount: int
    unit: Unit  # named in the amount's heading
    currency: int | None
    refund_marks: dict[int, re.Pattern[str]]  # for each column that could mark a refund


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


def names_time_and_amount(row: Cells) -> bool:
    times = (re.fullmatch(f"{_START_NAME}|{_TIME_NAME}", words_in(name)) for name in row)
    return any(map(_is_amount_name, row)) and any(times)


def words_in(name: str, brackets: bool = False) -> str:
    """`startTime` and `start_time:string` both become `start time`."""
    name = re.sub(r":\w+$" if brackets else r":\w+$|[(\[].*", "", name)
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))


def _is_amount_name(heading: str) -> bool:
    """A word for money, with nothing beside it but its unit."""
    words = words_in(heading.replace("GBp", ""), brackets=True).split()
    words = [w for w in words if unit_in(w) == Unit() and not re.fullmatch(_BESIDE_AMOUNT, w)]
    return bool(re.fullmatch(_AMOUNT_NAME, " ".join(words)))


def is_currency(cell: str) -> bool:
    """`RON`, `eur`, `€` or `pence`, but not the name `Ron` or the country `FR`."""
    everyday = cell.isalpha() and (len(cell) < 3 or (len(cell) == 3 and cell.istitle()))
    return is_unit(cell) and not everyday


class ColumnFinder:
    """Proposes columns from a sample of each. The reader then holds every row to them."""

    def __init__(self, table: Table, cells: list[Cells], ignored: Iterable[str | int]) -> None:
        self.table, self.cells = table, cells
        self.names = [words_in(name) for name in table.columns]
        self.named = not all(name.isdigit() for name in table.columns)
        skipped = {self._chosen(name, "--ignore-columns") for name in ignored}
        self.free = [i for i in range(len(cells)) if i not in skipped]  # those with no role yet
        self.times = list(map(_time_kind, cells))
        if self.times.count("moment") + self.times.count("clock") > 1:
            for i, each in enumerate(cells):
                if self.times[i] == "moment" and all(map(MIDNIGHT.search, each)):
                    self.times[i] = "date"

    def find(self, time: str | int | None, amount: str | int | None) -> CdrColumns:
        """`time` and `amount` are the user's choices, if any."""
        if isinstance(time, str) and "," in time and time not in self.table.columns:
            when = [self._chosen(name, "--time-column") for name in time.split(",")]
        else:
            when = self._date_and_clock(
                self._time() if time is None else self._chosen(time, "--time-column")
            )
            when += self._half_day(when) + self._zone_column(when)
        self.free = [i for i in self.free if i not in when]
        cost = self._amount() if amount is None else self._chosen(amount, "--amount-column")
        if cost in when:
            self._ask("The time and the amount cannot be in one column", "--amount-column")
        self.free = [i for i in self.free if i != cost]
        return CdrColumns(
            tuple(when),
            time_is_number=self.times[when[0]] in ("number", "day number"),
            zone=zone_in(" ".join(map(self.table.heading, when))),
            amount=cost,
            unit=self._unit(cost),
            currency=self._currency(),
            refund_marks=self._refund_marks(),
        )

    def _chosen(self, given: str | int, option: str) -> int:
        text = str(given).strip()
        for same in (plain_name, words_in):
            found = [i for i, name in enumerate(self.table.columns) if same(name) == same(text)]
            if len(found) == 1:
                return found[0]
        if text.isdecimal() and len(text) < 9 and 1 <= int(text) <= len(self.names):
            return int(text) - 1
        self._ask(f"There is no one column called {show(text, 40)}", option)

    def _called(self, pattern: str, among: Iterable[int]) -> list[int]:
        return [i for i in among if re.fullmatch(pattern, self.names[i])]

    def _time(self) -> int:
        """A start time, or else a plain time, or else the only column of dates."""
        dates = [i for i in self.free if self.times[i] not in (None, "clock")]
        found = self._called(_START_NAME, dates) or self._called(_TIME_NAME, dates)
        if not found and not self._called(_START_NAME, self.free):
            # A number is taken for a time only when its column's name says so.
            found = [i for i in dates if self.times[i] in ("moment", "date")]
        # If one is named well but holds no times, each row will say what is wrong.
        found = found or self._called(f"{_START_NAME}|{_TIME_NAME}", self.free)
        found = [i for i in found if self.times[i] in ("moment", "number")] or found
        if len(found) != 1:
            self._ask("I cannot tell which column holds the time of each call", "--time-column")
        return found[0]

    def _date_and_clock(self, column: int) -> list[int]:
        """A column of dates needs one of times to go with it, and the other way round."""
        ours = self.times[column]
        others = [i for i in self.free if self.times[i] == ("date" if ours == "clock" else "clock")]
        if ours not in ("date", "clock", "day number"):
            return [column]
        if self.named:  # a duration such as 0:15:34 looks like a time of day, so the name counts
            named = self._called(_START_NAME, others) or self._called(_TIME_NAME, others)
            is_short = all(re.match("0?0:", cell) for i in named for cell in self.cells[i])
            others = others if is_short and named and others[1:] else named
        else:
            others = [i for i in others if abs(i - column) == 1]
        if len(others) != 1:
            lacks = "date" if ours == "clock" else "time of day"
            problem = f"Column {column + 1} has no {lacks}, and I cannot tell which column has"
            self._ask(problem, "--time-column", "both columns, as in --time-column 1,2")
        return [others[0], column] if ours == "clock" else [column, others[0]]

    def _half_day(self, when: list[int]) -> list[int]:
        """A column of AM and PM, unless the times have their own or run past 12."""
        times, named = (
            " " + " ".join(self.cells[when[-1]]),
            self._called(HALF_DAY_COLUMN, self.free),
        )
        found = named or [
            i for i in self.free if self.cells[i] and all(map(HALF_DAY.fullmatch, self.cells[i]))
        ]
        if re.search(r"(?i)[ T](1[3-9]|2\d):|[ap]\.?m", times):
            return []
        if not found:
            self._refuse_parts_of_day()
            return []
        if sure := named or [i for i in found if i == when[-1] + 1 and self.names[i] != "shift"]:
            return sure[:1]
        numbers = ",".join(str(i + 1) for i in [*when, found[0]])
        raise InputError(
            f"{self.table.file.name}: column {found[0] + 1} holds AM or PM.\n\n"
            f"If it is part of the time, add --time-column {numbers}\n"
            f"If it is not, add --ignore-columns {found[0] + 1}"
        )

    def _refuse_parts_of_day(self) -> None:
        """Beside 7:30, `evening` may mean 19:30, or be the name of a tariff."""
        for i in self.free:
            words = set(map(str.lower, self.cells[i])) - {"morning"}
            if words == {"a", "p"} or (words and words <= {"afternoon", "evening", "night"}):
                problem = f"Column {i + 1} may say that a time is after noon"
                self._ask(problem, "--ignore-columns", "its number, or else change it to AM or PM")

    def _zone_column(self, when: list[int]) -> list[int]:
        zones = [i for i in self.free if self.cells[i] and all(map(is_clearly_zone, self.cells[i]))]
        found = (
            self._called(f"{ZONE_COLUMN}|offset", [i for i in self.free if self.cells[i]])
            or self._called("zone", zones)
            or [i for i in zones if i == max(when) + 1]
        )
        has_own = self.times[when[0]] == "number" or any(
            re.search(rf"\d:\d\d(:[\d.]+)? ?({ZONE})$", cell, re.I) for cell in self.cells[when[-1]]
        )
        if has_own or not found:
            return []
        if any(re.fullmatch(r"(?![-+]\d\d(\d\d)?$)[-+]?[\d.]+", c) for c in self.cells[found[0]]):
            problem = (
                f"Column {found[0] + 1} may hold time zones, but they are not written like +01:00"
            )
            self._ask(problem, "--ignore-columns", "its number, or else rewrite them")
        return found[:1]

    def _amount(self) -> int:
        """The one column that is named as money or has a currency. No such column beats another:
        beside `Total`, even `Fee` or `Price` may be only a part."""
        headings = {i: self.table.heading(i) for i in self.free}
        possible = [i for i in self.free if not re.search(_NOT_AMOUNT, words_in(headings[i], True))]
        numbers = [i for i in possible if NUMBER in map(kind, self.cells[i])]
        flags = self._called("paid|billed|charged|refund(ed)?", numbers)
        sums = [i for i in numbers if not (i in flags and set(self.cells[i]) <= {"0", "1"})]
        named = [i for i in possible if _is_amount_name(headings[i])]
        signed = [i for i in numbers if any(map(is_money, self.cells[i]))]
        found = sorted({*signed, *(i for i in named if i in sums)}) or named
        if not found and not self.named:  # the only number that is not a phone's, if it has cents
            found = [i for i in numbers if not any(map(_PHONE_NUMBER.fullmatch, self.cells[i]))]
            if found[1:] and found[0] == 0 and all(map(str.isdigit, self.cells[0])):
                del found[0]  # the caller comes first, and may be a short extension
            if not any(re.search(r"[.,]\d\d$", cell) for i in found for cell in self.cells[i]):
                found = []
        rival = rf"\b({_MONEY})\b|^(refund(s|ed)?|subtotal|sum|value|bill)$"
        parts = [i for i in sums if re.search(rival, self.names[i])]
        if found and len(rivals := sorted({*found, *parts})) > 1:
            self._ask(f"The amount could be {self._either(rivals)}", "--amount-column")
        if not found:
            self._ask("I cannot tell which column holds the amount", "--amount-column")
        return found[0]

    def _unit(self, cost: int) -> Unit:
        """From the heading, or a title such as `Currency: EUR`. `All in pence` is less certain."""
        unit = unit_in(self.table.heading(cost))
        if unit != Unit() or self._currency() is not None or any(map(is_money, self.cells[cost])):
            return unit
        for row in self.table.above:
            if (title := " ".join(row.text)).lower().startswith("currency"):
                return unit_in(title)
            if re.search(r"\b(pence|cents|in p)\b", title.lower()):
                names = [*self.table.columns[:cost], "cost_cents", *self.table.columns[cost + 1 :]]
                readings = {
                    "the amounts' unit": f'--columns "{",".join(names)}"',
                    "not": f"--skip-lines {row.place.number}",
                }
                raise question(row.place, row.text, readings)
        return unit

    def _currency(self) -> int | None:
        """The one column that is named as the currency, or that mostly holds currencies."""
        found = self._called(_CURRENCY_NAME, self.free)
        found += [i for i in self._called("units?|uom", self.free) if "p" in self.cells[i]]
        found += [
            i
            for i in self.free
            if i not in found and 2 * sum(map(is_currency, self.cells[i])) > len(self.cells[i])
        ]
        if len(found) > 1:
            problem = f"The amount's currency could be in {self._either(found)}"
            self._ask(problem, "--ignore-columns", "the columns that are not its currency")
        return found[0] if found else None

    def _refund_marks(self) -> dict[int, re.Pattern[str]]:
        marks = {}
        for i in self.free:
            name = next(name for name in _REFUND_MARKS if re.fullmatch(name, self.names[i]))
            holds_numbers = self.cells[i] and all(map(is_value, self.cells[i]))
            if name != ".*" or not holds_numbers:
                marks[i] = re.compile(_REFUND_MARKS[name], re.MULTILINE)
        return marks

    def _either(self, columns: list[int]) -> str:
        return listed([show(self.table.columns[i], 40) for i in columns], "or")

    def _ask(self, problem: str, option: str, what: str = "a column's name or number") -> NoReturn:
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
