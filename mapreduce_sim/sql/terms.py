"""A term is a compiled expression: a function of a row, with its type. Here are its conversions.

A term's `get` is pickled for the workers, so it must refer only to other such functions and to
plain values, never to a table or a compiler.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime, time
from typing import Any, NamedTuple

from mapreduce_sim.sql import values
from mapreduce_sim.sql.values import (
    DATE,
    MOMENT,
    NULL,
    NUMBER,
    TEXT,
    TIME,
    TRUTH,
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
        f"seconds, write TIME_TO_SEC({name}) / IF({name} LIKE '%:%:%', 1, 60)."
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


def common_type(terms: Sequence[Term]) -> tuple[list[Getter], Type]:
    """The alternatives of a CASE or a COALESCE, as one type."""
    known = sorted((term for term in terms if term.kind != NULL), key=lambda term: term.constant)
    kinds = {term.kind for term in known}
    if len(kinds) <= 1:
        type = known[0].type if known else Type(NULL)
        if kinds == {TEXT} and len(known) > 1:  # the others need not be numbers, as the first is
            type = type._replace(all_numbers=False, duration=False, short_times=False)
        if kinds == {TIME}:
            type = type._replace(
                duration=all(term.type.duration for term in known),
                short_times=all(term.type.short_times for term in known),
            )
        return [term.get for term in terms], type
    if all(term.constant for term in known if term.kind == TEXT):
        for kind in (MOMENT, DATE, TIME, NUMBER):
            if kind in kinds and (kind != NUMBER or TEXT not in kinds):
                with suppress(SqlError):
                    return [as_kind(term, kind).get for term in terms], Type(kind)
    texts = [apply(values.text_of, TEXT, term).get for term in terms]
    return texts, Type(TEXT, some_numbers=NUMBER in kinds)
