"""COUNT, SUM, MIN, MAX and AVG, each as partial results that can be merged in any grouping.

That is what lets a combiner run. An average of averages would be wrong, so AVG's partial result
is a total and a count. A partial result of None stands for no values at all.
"""

from collections.abc import Callable
from functools import partial
from operator import itemgetter
from typing import Any, NamedTuple

from mapreduce_sim.sql.comparing import check_spellings, sort_key
from mapreduce_sim.sql.terms import Getter, Term, apply, as_kind
from mapreduce_sim.sql.values import NUMBER, Type, divide, total

NAMES = ("COUNT", "SUM", "MIN", "MAX", "AVG")

Merge = Callable[[list[Any]], Any]


class Aggregate(NamedTuple):
    text: str
    part: Getter  # one row's partial result
    part_text: str
    merge: Merge  # takes one or more partial results, none of them None
    merge_text: str
    finish: Callable[[Any], Any] = lambda part: part
    finish_text: str = ""
    type: Type = Type(NUMBER)
    distinct: Term | None = None  # each different value of this counts once


def count_rows(text: str) -> Aggregate:
    return Aggregate(text, lambda _: 1, "1", sum, "add up the counts", lambda count: count or 0)


def aggregate(name: str, term: Term, text: str, distinct: bool) -> Aggregate:
    """The aggregate `name(term)`, which the query spells as `text`."""
    argument = term.text
    if name in ("MIN", "MAX"):  # DISTINCT makes no difference to these
        best, word = (min, "smallest") if name == "MIN" else (max, "largest")
        merge = partial(best, key=sort_key(term, name == "MAX"))
        return Aggregate(text, term.get, argument, merge, f"keep the {word}", type=term.type)
    if name == "COUNT" and distinct:
        check_spellings([term])
    if name != "COUNT":
        term = as_kind(term, NUMBER)
    if name == "COUNT":
        one = apply(lambda _: 1, NUMBER, term).get
        result = count_rows(text)._replace(part=one, part_text=f"1, unless {argument} is NULL")
    elif name == "SUM":
        result = Aggregate(text, term.get, argument, total, "add up the amounts")
    else:
        result = Aggregate(
            text,
            apply(lambda number: (number, 1), NUMBER, term).get,
            f"({argument}, 1), a total and a count",
            lambda parts: tuple(map(total, zip(*parts, strict=True))),
            "add up the totals and the counts",
            lambda part: part and divide(*part),
            "Only now divide total by count: an average of averages would be wrong.",
        )
    return result._replace(distinct=term._replace(text=argument)) if distinct else result


def first_spelling(term: Term) -> Aggregate:
    """Keeps a group's key as the file spelt it, for a text function to use."""
    text = f"{term.text} as it was written"
    return Aggregate(text, term.get, term.text, itemgetter(0), "keep the first", type=term.type)
