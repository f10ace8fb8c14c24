"""Finds what every cell of a query's columns could be, with a MapReduce job of its own.

Hive is told a table's types. A CSV file does not say, and a sample could miss the one phone
number that starts with 0, so that the answer would depend on which rows were sampled.
The grammars are in `common/dates.py` and `formats/money.py`; this only sorts cells by them.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from decimal import Decimal
from functools import lru_cache, partial
from typing import Any, NamedTuple

from mapreduce_sim.common.dates import day_order, duration_seconds, split_time, time_kind
from mapreduce_sim.common.errors import InputError
from mapreduce_sim.engine.run import run
from mapreduce_sim.engine.splits import Batch
from mapreduce_sim.formats.cell_kinds import SHORT_DURATION, is_blank
from mapreduce_sim.formats.money import WHOLE, find_number, read_amount
from mapreduce_sim.sql import values
from mapreduce_sim.sql.options import QueryOptions
from mapreduce_sim.sql.tables import MultiTableSource, QueryTable, bare_name, json_text
from mapreduce_sim.sql.values import DATE, DURATION, MOMENT, NULL, NUMBER, TEXT, TIME, TRUTH
from mapreduce_sim.usercode.inputs import input_name
from mapreduce_sim.usercode.job import Job

MAX_COLUMNS = 10_000
EITHER = "either"
POINTED = re.compile(r"[0-9]+\.([0-9]+)")

# These can be added up, but may be codes: 007, +44, a grade of 2-, 720p, Rm 101, 612 345 678.
_KEEPS_ITS_DIGITS = re.compile(
    r"[+(]?0[0-9].*|\+[0-9]+|[0-9]+-|[0-9.]+p|[A-Za-z]+[ .].*|[0-9]+ [0-9A-Z ]+"
    r"|\([0-9]+\)|[0-9]+(\.[0-9]{3}){2,}"
)
_DECIMAL = re.compile(r"-?[0-9]{1,100}\.(?:[0-9]{1,2}|[0-9]{4,100})")  # 1.234 may be thousands
# These have an order, but it is not that of their letters: 9:58.2, 1h 5m, 900 KB, 11/2023.
_UNITS = r"m?s|sec(ond)?s?|min(ute)?s?|h|hrs?|hours?|days?|[kcm]?m|k?g|[kKMG]B"
_MEASURE = re.compile(rf"\d+:\d\d\.\d+|(\d[\d.]* ?({_UNITS})( |$))+")
_PART_OF_DATE = re.compile(r"[A-Za-z]{3,9}[- ]\d{1,4}|\d\d?([- ][A-Za-z]{3,9}|/(19|20)\d\d)")
# As likely to be a version or a sort code as a date: 1.2.10, 20-11-05, 2024.1.15.
_CODE_LIKE_DATE = re.compile(r"\d\d?[-. ]\d\d?[-. ]\d\d|\d{4}\.(?:\d\.\d\d?|\d\d\.\d)")
_DIGIT = re.compile(r"\d")
_TIME_KINDS = {"date": DATE, "moment": MOMENT, "clock": TIME}


class CellForm(NamedTuple):
    """What one cell could be."""

    kind: str
    proof: str = ""  # the decimal mark or date order that it proves, or EITHER if it needs one
    unit: str = ""  # a currency, %, a time zone, or "seconds" if it can be read as a duration
    code: bool = False  # a number that must stay as written, or a date or time that may not be one
    places: int = 0  # after the point of a plain decimal
    padded: bool = False  # a decimal that ends in 0, or a time in full: 09:05 or 9:05 PM
    sign: str = ""  # of a plain whole number

    @property
    def is_unread(self) -> bool:
        """A date or a measure that cannot be read. A measure's unit is how it is spelt."""
        return self.kind == TEXT and self.code

    @property
    def is_code_like_date(self) -> bool:
        return self.kind == DATE and self.code


class CellGroup(NamedTuple):
    """The cells of one column of one file that have the same form."""

    form: CellForm
    file: str
    cells: int
    first: str


_WHOLE, _WORDS = CellForm(NUMBER), CellForm(TEXT)
EXCUSE = CellForm(TEXT, unit="excuse")  # text in place of a value, such as `absent` or `<5`
_UNREAD = CellForm(TEXT, code=True)


@lru_cache(maxsize=2**14)
def cell_form(text: str) -> CellForm:
    code = bool(_KEEPS_ITS_DIGITS.fullmatch(text))
    if WHOLE.fullmatch(text):
        if text[0] in "+-" and text[1] != "0":
            return CellForm(NUMBER, code=code, sign=text[0])
        if not code:
            return _WHOLE
    if not code and _DECIMAL.fullmatch(text):
        return CellForm(NUMBER, ".", "", False, len(text) - text.index(".") - 1, text[-1] == "0")
    if len(text) > 210 or not _DIGIT.search(text):
        word = text.lower()
        if word in values.NO_VALUE:
            return CellForm(NULL)
        if "-" in text and (zero := _number_form(text, code)):  # as Excel shows it: £ -
            return zero
        return CellForm(TRUTH) if word in values.TRUTHS else EXCUSE if is_blank(word) else _WORDS
    return (":" not in text and _number_form(text, code)) or _time_form(text)


def _number_form(text: str, code: bool) -> CellForm | None:
    readings = {mark: n for mark in ".," if (n := find_number(text, mark)) is not None}
    if not readings:
        return None
    if len(readings) == 1:
        (proof,) = readings
    else:
        proof = "" if readings["."] == readings[","] else EITHER
    amount = None if text[0].isdigit() and text[-1].isdigit() else read_amount(text)
    unit = "%" if "%" in text else amount.currency if amount else ""
    places = len(found[1]) if (found := POINTED.fullmatch(text)) else 0
    return CellForm(NUMBER, proof, unit, code, places, bool(places) and text[-1] == "0")


def _time_form(text: str) -> CellForm:
    kind = time_kind(text)
    if duration_seconds(text) is not None:
        return CellForm(TIME if kind == "clock" and text[0] != "-" else DURATION, unit="seconds")
    if kind is None:
        return CellForm(DURATION) if SHORT_DURATION.fullmatch(text) else _text_form(text)
    if _CODE_LIKE_DATE.fullmatch(text):
        return CellForm(DATE, code=True, proof=day_order(text) or "")
    zone = split_time(text).zone
    if kind == "clock" and zone:
        # A zone means nothing without a date, and 09:00-10:00 is a range.
        return _WORDS if re.fullmatch(r"-\d+:\d\d", zone) else _UNREAD
    if SHORT_DURATION.fullmatch(text):  # 3:45 may be a song's length, or a chapter and verse
        return CellForm(TIME, code=len(text) == 4, padded=len(text) == 5 and text[0] == "0")
    return CellForm(_TIME_KINDS[kind], day_order(text) or "", zone, padded=kind == "clock")


def _text_form(text: str) -> CellForm:
    """Of text that has a digit in it."""
    if text[0] in "<>" or (text[0] == "#" and is_blank(text)):
        return EXCUSE
    if len(text) < 30 and _MEASURE.fullmatch(text):
        return _UNREAD._replace(unit=_DIGIT.sub("0", text))
    is_date = _PART_OF_DATE.fullmatch(text) and any(map(time_kind, [f"1 {text}", f"{text} 2000"]))
    return _UNREAD if is_date else _WORDS


def _json_form(value: Any) -> tuple[CellForm, str]:
    """JSON says what is text. Only a date, which it has no other way to write, is looked for."""
    text = json_text(value) or ""
    form = cell_form(text)
    if form.kind == NUMBER:
        if not isinstance(value, str):
            form = CellForm(NUMBER, "." if isinstance(value, float | Decimal) else "")
        else:
            form = _WORDS if form.proof == "," else form._replace(code=True)
    return (_WORDS if form.kind == TRUTH and isinstance(value, str) else form), text


def survey(
    tables: Sequence[QueryTable], names: Collection[str] | None, options: QueryOptions
) -> dict[tuple[str, int], list[CellGroup]]:
    """The cells of the columns that may be meant by `names`, or of all, by table and position.

    It also fills in the columns of each JSON table, which are known only once it has been read.
    """
    wanted = None if names is None else set(map(bare_name, names))
    getters = {
        table.name: {
            position: table.cell(position)
            for position, name in enumerate(table.columns)
            if wanted is None or bare_name(name) in wanted
        }
        for table in tables
        if not table.is_json
    }
    needed = [table for table in tables if table.is_json or getters[table.name]]
    job = Job(partial(_map, getters, wanted), _reduce, _reduce)
    source = MultiTableSource(needed, _batch_as_record)
    # Not on the query's cluster: its failures are meant for the query's own steps.
    result = run(job, source, backend=options.backend, skip_bad_records=options.skip_bad_records)

    groups: dict[tuple[str, Any], list[CellGroup]] = defaultdict(list)
    keys: dict[str, list[tuple[int, str]]] = defaultdict(list)
    for (name, column, file, form), (count, first) in result.rows:
        if form:
            groups[name, column].append(CellGroup(CellForm(*form), file, count, first))
        else:
            keys[name].append((first, column))
    for table in tables:
        if table.is_json:
            table.columns = [key for _, key in sorted(keys[table.name])]
            if len(table.columns) > MAX_COLUMNS:
                raise InputError(f"{table.name} has more than {MAX_COLUMNS:,} different keys.")
    return {
        (table.name, position): groups[table.name, column if table.is_json else position]
        for table in tables
        for position, column in enumerate(table.columns)
    }


def _batch_as_record(name: str, batch: Batch) -> list[Batch]:
    """A whole batch is one record, so that each different cell in it is looked at only once."""
    return [Batch([(name, batch.records)], batch.locate)] if batch.records else []


def _map(getters: Any, wanted: Collection[str] | None, record: Any) -> Iterator[tuple[Any, Any]]:
    table, rows = record
    if table in getters:
        for position, cell in getters[table].items():
            counts = Counter(filter(None, map(cell, rows)))
            yield from _tally(table, position, ((cell_form(t), t, n) for t, n in counts.items()))
        return
    places: dict[str, int] = {}  # of each JSON key, in the first object that has it
    for keys in dict.fromkeys(map(tuple, rows)):
        places = {key: place for place, key in enumerate(keys)} | places
    for key, place in places.items():
        yield (table, key, None, None), (0, place)
        if wanted is None or bare_name(key) in wanted:
            given = [row[key] for row in rows if row.get(key) is not None]
            yield from _tally(table, key, ((*_json_form(value), 1) for value in given))


def _tally(table: str, column: Any, cells: Iterable[tuple[CellForm, str, int]]) -> list[Any]:
    tally: dict[CellForm, list[Any]] = {}
    for form, text, count in cells:
        tally.setdefault(form, [0, text])[0] += count
    return [((table, column, input_name(), tuple(f)), tuple(seen)) for f, seen in tally.items()]


def _reduce(key: Any, parts: list[Any]) -> tuple[Any, Any]:
    """Add up the counts, and keep the first example."""
    return key, (sum(count for count, _ in parts), parts[0][1])
