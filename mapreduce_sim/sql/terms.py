"""A term is a compiled expression: a function of a row, with its type. Here are its conversions.

A term's `get` is pickled for the workers, so it must refer only to other such functions and to
plain values, never to a table or a compiler.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime, time
from functools import partial
from typing import Any, NamedTuple

from mapreduce_sim.common.dates import duration_seconds
from mapreduce_sim.common.time_zones import MIXED_CLOCKS_ADVICE
from mapreduce_sim.formats.money import find_number
from mapreduce_sim.sql import values
from mapreduce_sim.sql.survey import cell_form
from mapreduce_sim.sql.values import (
    DATE,
    MOMENT,
    NULL,
    NUMBER,
    TEXT,
    TIME,
    TRUTH,
    Decimals,
    SqlError,
    Type,
)

Getter = Callable[[Any], Any]


class Term(NamedTuple):
    get: Getter
    type: Type
    text: str = ""  # as the query spells it
    constant: bool = False
    written: "Callable[[], Term] | None" = None  # gives a column's cells as plain text

    @property
    def kind(self) -> str:
        return self.type.kind


def constant(value: Any, type: Type, text: str = "") -> Term:
    return Term(lambda _: value, type, text, constant=True)


def apply(function: Callable[..., Any], kind: str, *terms: Term) -> Term:
    """`function` of some terms or, by SQL's rule, NULL if any of them is."""
    getters = [term.get for term in terms]
    first, last = getters[0], getters[-1]

    def of_one(row: Any) -> Any:
        return None if (a := first(row)) is None else function(a)

    def of_two(row: Any) -> Any:
        return None if (a := first(row)) is None or (b := last(row)) is None else function(a, b)

    def of_many(row: Any) -> Any:
        given = [get(row) for get in getters]
        return None if None in given else function(*given)

    get = {1: of_one, 2: of_two}.get(len(getters), of_many)
    if not all(term.constant for term in terms):
        return Term(get, Type(kind), terms[0].text)
    try:
        return constant(get(None), Type(kind), terms[0].text)
    except ValueError as error:
        raise SqlError(f"In the query, {error}.") from None


def as_text(term: Term) -> Term:
    if term.kind in (TEXT, NULL):
        return term
    return term.written() if term.written else apply(values.text_of, TEXT, term)


def as_kind(term: Term, kind: str, order: str | None = None) -> Term:
    """The term as that kind, where there is no doubt what that means."""
    if term.kind in (kind, NULL):
        return term
    if kind == TEXT:
        return as_text(term)
    if kind == NUMBER and term.type.duration:
        text = as_text(term)._replace(type=Type(TEXT, duration=True))
        return apply(text_reader(text, kind), kind, text)._replace(text=term.text)
    if term.kind == TEXT and not (kind == NUMBER and term.type.short_times):
        if term.type.why:
            raise SqlError(f"{term.text} is text, but {kind} is needed. {term.type.why(kind)}")
        return apply(text_reader(term, kind, order), kind, term)
    if (term.kind, kind) not in CONVERSIONS:
        hint = " A date goes in quotes: '2010-02-07'." if kind in (DATE, MOMENT) else ""
        if kind == NUMBER and term.kind in (DATE, MOMENT):
            hint = "\nDATEDIFF(end, start) gives days, and UNIX_TIMESTAMP(x) gives seconds."
        if kind == NUMBER and term.kind in (TIME, TEXT):
            hint = f"\n{short_duration_advice(term.text)}"
        raise SqlError(f"{term.text} is {term.kind}, but {kind} is needed there.{hint}")
    return apply(CONVERSIONS[term.kind, kind], kind, term)


def short_duration_advice(name: str) -> str:
    return (
        f"If 8:10 is hours and minutes, TIME_TO_SEC({name}) gives seconds. If it is minutes and\n"
        f"seconds, write TIME_TO_SEC({name}) / 60."
    )


def text_reader(term: Term, kind: str, order: str | None = None) -> Callable[[str], Any]:
    """Reads the term's text as that kind. In a cell 'none' is NULL, but in the query it is not."""
    if doubt := term.type.doubts.get(kind):  # not even TRY_CAST may guess
        raise SqlError(f"{term.text} is text, but {kind} is needed. {doubt(kind)}")
    type = term.type._replace(kind=kind, order=order or term.type.order)
    if term.constant:
        return values.reader(type)
    cells = values.CellCache(type)
    return lambda text: cells[text]


CONVERSIONS: dict[tuple[str, str], Callable[[Any], Any]] = {
    (TRUTH, NUMBER): int,
    (DATE, MOMENT): lambda day: datetime.combine(day, time()),
    (MOMENT, DATE): lambda moment: moment.date(),
    (MOMENT, TIME): lambda moment: moment.time(),
}


def as_condition(term: Term) -> Term:
    if term.kind == NUMBER and not term.constant:
        return apply(bool, TRUTH, term)
    if term.kind not in (TRUTH, NULL):
        raise SqlError(
            f"{term.text} is {term.kind}, but a condition is needed there.\n\n"
            "Each side of AND and OR is a whole comparison: robot = 'Ada' OR robot = 'Bolt'."
        )
    return term


def comparable(terms: Sequence[Term], ordered: bool) -> list[Term]:
    """The terms as one kind, ready for = or, if `ordered`, for <."""
    kinds = {term.kind for term in terms} - {NULL}
    texts = [term for term in terms if term.kind == TEXT]
    if any(term.type.duration for term in terms) and (seconds := _in_seconds(terms)):
        return seconds
    if not ordered and (texts or not any(term.constant for term in terms)):
        check_spellings(terms)
    clocks = {term.type.clock: term.text for term in terms if term.type.clock is not None}
    if len(clocks) > 1:
        said = [
            f"{name} {f'is in {zone}' if zone else 'has no time zone'}"
            for zone, name in clocks.items()
        ]
        raise SqlError(f"{said[0]}, but {said[1]}.\n\n{MIXED_CLOCKS_ADVICE}")
    if any(term.type.short_times for term in terms) and all(map(_could_be_time, terms)):
        kinds = {TIME}
    if kinds == {TEXT}:
        forms = (cell_form(term.get(None) or "") for term in texts if term.constant)
        if ordered or any(
            form.kind not in (TEXT, NULL) and not form.is_code_like_date for form in forms
        ):
            for term in texts:
                _check_comparable(term)
        if not (ordered and all(term.type.all_numbers for term in texts)):
            return list(terms)
        kinds = {NUMBER}
    kind = next((k for k in (MOMENT, DATE, TIME, NUMBER, TRUTH) if k in kinds), NULL)
    if kind == MOMENT and any(
        cell_form(t.get(None) or "").kind == TIME for t in texts if t.constant
    ):
        raise SqlError("A time of day cannot be compared with a date. Use TIME(...) or HOUR(...).")
    if kind == DATE and texts:
        kind = MOMENT  # the text may have a time of day
    order = next((term.type.order for term in terms if term.type.order and not term.constant), None)
    return [
        apply(partial(_number_or_text, term.type.mark), kind, term)
        if kind == NUMBER and not ordered and term.type.why and not term.type.unsure
        else as_kind(term, kind, order)
        for term in terms
    ]


def _could_be_time(term: Term) -> bool:
    is_time = term.constant and term.kind == TEXT and cell_form(term.get(None) or "").kind == TIME
    return is_time or term.type.short_times or term.kind in (TIME, NULL)


def _in_seconds(terms: Sequence[Term]) -> list[Term] | None:
    """Durations as numbers, if each of the other terms is a number or is spelt as a duration."""
    found = []
    for term in terms:
        if (
            term.constant
            and term.kind == TEXT
            and duration_seconds(term.get(None) or "") is not None
        ):
            term = term._replace(type=Type(TEXT, duration=True))
        if not (term.type.duration or term.kind in (NUMBER, NULL)):
            return None
        found.append(term)
    return [as_kind(term, NUMBER) for term in found]


def check_spellings(terms: Sequence[Term]) -> None:
    """Refuse to take 1.1 and 1.10 for one value, since they may be two versions or two ids."""
    columns = [(term, term.type.decimals) for term in terms if term.type.decimals]
    places = {count for _, each in columns for count in each.places}
    if len(places) < 2 or not any(each.padded for _, each in columns):
        return
    seen: dict[str, tuple[str, Decimals]] = {}
    for term, column in columns:
        for cell in column.cells():
            first, home = seen.setdefault(cell.rstrip("0"), (cell, column))
            if first != cell:
                raise SqlError(
                    f"I cannot tell whether these are one number, or two different codes:\n\n"
                    f"  {home.locate(first)}: {first}\n  {column.locate(cell)}: {cell}\n\n"
                    f"For one number, write CAST({term.text} AS REAL). "
                    f"For two codes, write CAST({term.text} AS TEXT)."
                )


def _check_order(term: Term) -> None:
    """Refuse to put 3.10 before 3.9, since they may be versions."""
    column, name = term.type.decimals, term.text
    if not (column and column.padded and column.places >= {1, 2}):
        return
    cells = {cell for cell in column.cells() if cell[-2] == "." or cell.endswith(".10")}
    for cell in sorted(cells):
        if cell[-2] == "." and cell[-1] > "1" and (tenth := f"{cell[:-1]}10") in cells:
            raise SqlError(
                "I cannot tell whether these are numbers or versions, which sort differently:\n\n"
                f"  {column.locate(cell)}: {cell}\n  {column.locate(tenth)}: {tenth}\n\n"
                f"For numbers, write CAST({name} AS REAL). For versions, sort by each part:\n"
                f"FLOOR({name}), CAST(SUBSTR({name}, INSTR({name}, '.') + 1) AS INT)"
            )


def _number_or_text(mark: str, text: str) -> Any:
    """In a column of codes such as E32 and 85, the second equals 85 and the first no number."""
    number = find_number(text, mark)
    return text if number is None else number


def common_type(terms: Sequence[Term]) -> tuple[list[Getter], Type]:
    """The alternatives of a CASE or a COALESCE, as one type."""
    known = sorted((term for term in terms if term.kind != NULL), key=lambda term: term.constant)
    kinds = {term.kind for term in known}
    if len(kinds) <= 1:
        type = known[0].type if known else Type(NULL)
        if kinds == {TEXT} and len(known) > 1:  # the others need not be numbers, as the first is
            type = type._replace(all_numbers=False, duration=False, short_times=False)
        if kinds == {TIME} and not all(term.type.duration for term in known):
            type = type._replace(duration=False)
        return [term.get for term in terms], type
    if all(term.constant for term in known if term.kind == TEXT):
        for kind in (MOMENT, DATE, TIME, NUMBER):
            if kind in kinds and (kind != NUMBER or TEXT not in kinds):
                with suppress(SqlError):
                    return [as_kind(term, kind).get for term in terms], Type(kind)
    texts = [apply(values.text_of, TEXT, term).get for term in terms]
    return texts, Type(TEXT, some_numbers=NUMBER in kinds)


def _check_comparable(term: Term) -> None:
    """Refuse a column that looks like numbers or dates but could not be read as them."""
    if term.type.unsure and term.type.why:
        raise SqlError(f"I cannot tell how to compare or sort {term.text}. {term.type.why(TEXT)}")


def sort_key(term: Term) -> Callable[[Any], Any] | None:
    """How the term's values sort, or None if it is as Python would."""
    _check_comparable(term)
    _check_order(term)
    if term.type.short_times:
        return values.read_time
    if term.type.duration and term.kind == TEXT:
        return lambda text: duration_seconds(text) or 0
    return partial(values.numbers_first, mark=term.type.mark) if term.type.some_numbers else None
