"""Reads a store's tables. Every answer comes from checked rows, and misses none.

`known` is the id of the last entry to take into account.
"""

from collections.abc import Iterator, Sequence
from operator import itemgetter
from sqlite3 import Connection, OperationalError
from typing import Any, NamedTuple

from mapreduce_sim.facts.checked import DamageError, Row, checksum, marks, select
from mapreduce_sim.facts.schema import PAIRS, TIMELINES
from mapreduce_sim.facts.times import LARGEST, TimeKey, last_key

PAGE = 900  # entries read by one statement
PAIR, TIME, FACT, RETRACTED_BY, VALUE = range(5)  # the first columns of the timelines
NO_FACT = b""  # no value is stored as this

# A subquery can return only one column, so each row is handed to a function instead.
_VISIT_EACH_PAIR = """SELECT count((
    SELECT visit(pair, time, fact, retracted_by, value, next_pair, next_time, next_fact, checksum)
    FROM view_timelines WHERE (pair, time) <= (id, ?)
    ORDER BY pair DESC, time DESC, fact DESC LIMIT 1)) FROM view_pairs"""


class Totals(NamedTuple):
    entries: int
    pairs: int
    retractions: int
    latest_time: Any  # None if there is no fact, or if the latest has just been retracted


def totals(db: Connection) -> Totals:
    if rows := select(db, "view_totals"):
        return Totals(*rows[0])
    raise DamageError("its totals are missing")


def entries(db: Connection, ids: Sequence[int]) -> list[Row]:
    found: dict[int, Row] = {}
    for start in range(0, len(ids), PAGE):
        some = ids[start : start + PAGE]
        for row in select(db, f"entries WHERE id IN {marks(len(some))}", some):
            found[row[0]] = row
    if found.keys() != set(ids):
        raise DamageError("an entry is missing")
    return [found[id] for id in ids]


def retractions(db: Connection) -> list[Row]:
    """Each (id of a retraction or correction, id of the wrong fact), in order."""
    found = {(row[0], row[-1]) for row in select(db, "entries WHERE retracts_id > 0")}
    if len(found) != totals(db).retractions:
        raise DamageError("a retraction is missing")
    return sorted(found)


def all_pairs(db: Connection) -> list[Row]:
    """Each (entity, attribute, id), in name order."""
    found = {row[:3] for row in select(db, PAIRS.table) if row[:2] != PAIRS.head}
    if len(found) != totals(db).pairs:
        raise DamageError("a row is missing")
    return sorted(found)


def pair_ids(db: Connection, entity: str, attribute: str | None = None) -> Iterator[int]:
    """The id of each of an entity's pairs, or of just one, if there is any."""
    # Adding "\0" makes the very next text there can be.
    end = (entity + "\0",) if attribute is None else (entity, attribute + "\0")
    for row in PAIRS.before(db, end):
        if row[0] != entity or attribute not in (None, row[1]):
            return
        yield row[2]


def place_of(db: Connection, fact: int) -> Row:
    """A fact's whole row in the timelines."""
    _, time, entity, attribute, *_ = entries(db, [fact])[0]
    return next(TIMELINES.before(db, (next(pair_ids(db, entity, attribute)), time, fact + 1)))


def history(
    db: Connection, entity: str, attribute: str | None, end: TimeKey, known: int, retracted: bool
) -> list[Row]:
    pairs = pair_ids(db, entity, attribute)
    rows = [row for pair in pairs for row in _timeline(db, pair, end, known, retracted)]
    return entries(db, [row[FACT] for row in sorted(rows, key=itemgetter(TIME, FACT))])


def latest(db: Connection, pair: int, until: TimeKey, known: int, column: int = VALUE) -> Any:
    """The value, or another column, of the fact that is in force at a time."""
    row = next(_timeline(db, pair, until, known), None)
    return NO_FACT if row is None else row[column]


def latest_of_each(
    db: Connection, pairs: int, until: Any, known: int, column: int = VALUE
) -> dict[int, Any]:
    """`latest` for each pair's id. For speed, one statement settles all that need only one row."""
    found: dict[int, Any] = {}

    def visit(
        pair: int,
        time: Any,
        fact: int,
        by: int,
        value: Any,
        next_pair: int,
        next_time: Any,
        next_fact: int,
        stored: int,
    ) -> None:
        row = pair, time, fact, by, value, next_pair, next_time, next_fact
        if checksum(row) != stored:
            return
        if next_pair > pair and next_time > until:  # the next timeline has not yet begun
            found[next_pair] = NO_FACT
        believed = 0 < fact <= known and not by
        if believed and time <= until and (next_pair != pair or next_time > until):
            found[pair] = row[column]

    db.create_function("visit", 9, visit)
    try:
        db.execute(_VISIT_EACH_PAIR, [until]).fetchall()
    except OperationalError as error:
        if "user-defined" not in str(error):
            raise
        # sqlite3 hides why a function failed. Damaged text fails again, and Ctrl+C does not.
        db.execute(_VISIT_EACH_PAIR, [until]).fetchall()
        raise KeyboardInterrupt from None
    if len(found) < pairs:
        for pair in range(1, pairs + 1) - found.keys():
            found[pair] = latest(db, pair, until, known, column)
    return found


def latest_time(db: Connection) -> Any:
    _, pairs, _, known = totals(db)
    if known is not None or not pairs:
        return known
    end = last_key(entries(db, [1])[0][1])
    return max(
        set(latest_of_each(db, pairs, end, LARGEST, TIME).values()) - {NO_FACT}, default=None
    )


def _timeline(
    db: Connection, pair: int, until: TimeKey, known: int, retracted: bool = False
) -> Iterator[Row]:
    """A pair's facts up to a time. The latest, and of those the last added, comes first."""
    for row in TIMELINES.before(db, (pair, until, LARGEST)):
        if row[PAIR] != pair:
            return
        if row[FACT] <= known and (retracted or not 0 < row[RETRACTED_BY] <= known):
            yield row
