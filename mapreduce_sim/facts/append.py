"""Adds entries to the log, and brings the precomputed views up to date with them."""

from collections import defaultdict
from itertools import count, repeat
from operator import itemgetter
from sqlite3 import Connection
from typing import Any

from mapreduce_sim.facts import queries
from mapreduce_sim.facts.checked import Row, insert
from mapreduce_sim.facts.schema import NO_REPLACE, PAIRS, TIMELINES

_MANY = 1000


def append(db: Connection, rows: list[Any], retracts: dict[int, int]) -> range:
    """Return the new ids. `retracts` maps a row's index to the id of the fact that it retracts."""
    old = queries.totals(db)
    first = old.entries + 1
    has_facts = any(row[0] is not None for row in rows)
    latest = queries.latest_time(db) if has_facts else old.latest_time
    _add_to_log(db, rows, retracts, first)
    pairs, latest = _add_to_timelines(db, rows, first, old.pairs, latest)
    if latest in {_retract(db, wrong, first + n) for n, wrong in retracts.items()}:
        latest = None  # finding it now would make undoing many facts slow
    db.execute("DELETE FROM view_totals")
    insert(
        db,
        "view_totals",
        [(old.entries + len(rows), pairs, old.retractions + len(retracts), latest)],
    )
    return range(first, first + len(rows))


def _add_to_log(db: Connection, rows: list[Any], retracts: dict[int, int], first: int) -> None:
    if len(rows) > _MANY:
        db.execute("DROP TRIGGER IF EXISTS no_replace")  # it would add half as much time again
    parts = (map(itemgetter(part), rows) for part in range(4))
    wrong = map(retracts.get, count(), repeat(0))
    insert(db, "entries", zip(count(first), *parts, wrong))
    db.execute(NO_REPLACE)


def _add_to_timelines(
    db: Connection, rows: list[Any], first: int, pairs: int, latest: Any
) -> tuple[int, Any]:
    """Takes the number of pairs and the latest time, and returns what they become."""
    by_name: dict[Row, list[Any]] = defaultdict(list)  # flat lists are quicker than many tuples
    for fact, (time, entity, attribute, value) in enumerate(rows, first):
        if time is not None:
            by_name[entity, attribute].extend((time, fact, value))
    by_id, new_pairs = {}, []
    for name in sorted(by_name):
        id = next(queries.pair_ids(db, *name), None)
        if id is None:
            id = pairs = pairs + 1
            new_pairs.append((*name, id))
        by_id[id] = by_name.pop(name)
    PAIRS.add(db, new_pairs)
    places: list[Row] = []
    for id in sorted(by_id):
        flat = by_id.pop(id)
        timeline = zip(repeat(id), flat[::3], flat[1::3], repeat(0), flat[2::3])
        places += sorted(timeline, key=itemgetter(queries.TIME))
        if latest is None or places[-1][queries.TIME] > latest:
            latest = places[-1][queries.TIME]
        if len(places) > _MANY:  # quicker while they are still in the processor's cache
            TIMELINES.add(db, places)
            places = []
    TIMELINES.add(db, places)
    return pairs, latest


def _retract(db: Connection, fact: int, by: int) -> Any:
    """Mark a fact in its timeline, and return its time."""
    row = queries.place_of(db, fact)
    pair, time, _, _, value = row[:5]
    TIMELINES.replace(db, row, [(pair, time, fact, by, value)])
    return time
