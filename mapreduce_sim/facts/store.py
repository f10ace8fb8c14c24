"""The fact-based model: a log of timestamped facts that only ever grows.

There are two clocks. A fact's *time* says when it became true. Its *id* says when the store
heard of it. So `state_at(t)` asks what was true then, and `known_at` what was believed then.
"""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from sqlite3 import Connection
from typing import Any

from mapreduce_sim.common.display import show
from mapreduce_sim.common.text import plural
from mapreduce_sim.facts import queries
from mapreduce_sim.facts.append import append
from mapreduce_sim.facts.batch import RETRACTION, EntryBatch, StoredEntry, check_name
from mapreduce_sim.facts.database import Database
from mapreduce_sim.facts.entries import Entry, Fact, Retraction
from mapreduce_sim.facts.errors import FactError
from mapreduce_sim.facts.queries import NO_FACT, PAGE, RETRACTED_BY
from mapreduce_sim.facts.times import (
    LARGEST,
    Time,
    TimeKey,
    TimeLike,
    check_kind,
    from_key,
    last_key,
    time_key,
)
from mapreduce_sim.facts.values import unpack

State = dict[str, dict[str, Any]]
KnownAt = Entry | int | None

_UNCHANGED: Any = object()


class FactStore:
    """Facts in memory, or with a path, in one SQLite file that the first `add` creates.

    Until then it reads as empty, as a new store in memory does.
    """

    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        if not isinstance(path, str | os.PathLike | None):
            raise FactError(
                f"FactStore takes the name of a file, but it got {show(path, 60)}. To put facts "
                "in a store, write store = FactStore() and then store.add_many(facts)."
            )
        self.path = None if path is None else Path(path)
        self._database = Database(self.path)
        self._first_time: TimeKey | None = None
        # A pair never changes or goes, so what has been read of them is kept.
        self._ids: dict[tuple[str, str], int] = {}
        self._pairs: list[tuple[str, str, int]] = []  # each (entity, attribute, id), in order
        try:
            self._first_key()  # reads the file, so that a wrong one is refused straight away
        except FactError:
            self.close()
            raise

    # Adding

    def add(self, time: TimeLike, entity: str, attribute: str, value: object) -> Fact:
        """Record that, from `time` onwards, the entity's attribute had this value."""
        batch = self.batch()
        batch.fact(time, entity, attribute, value)
        return _fact((self.commit(batch)[0], *batch.rows[0], None))

    def add_many(self, facts: Iterable[Iterable[Any]]) -> range:
        """Add `(time, entity, attribute, value)` facts, all or none, and return their ids."""
        batch = self.batch()
        for number, fact in enumerate(facts, 1):
            try:
                if isinstance(fact, str | dict | set):  # these would unpack, but wrongly
                    raise TypeError
                time, entity, attribute, value = fact
            except (TypeError, ValueError):
                raise FactError(
                    f"Fact number {number:,} is {show(fact)}, but a fact has four parts: "
                    "(time, entity, attribute, value). Nothing was added."
                ) from None
            try:
                batch.fact(time, entity, attribute, value)
            except FactError as error:
                raise FactError(f"Fact number {number:,}: {error} Nothing was added.") from None
        return self.commit(batch)

    def retract(self, fact: Fact | int) -> Retraction:
        """Record that a fact was never true. The value beneath it shows again."""
        wrong = self._retractable(fact)
        return Retraction(self._supersede(wrong, RETRACTION), wrong.id)

    def correct(
        self,
        fact: Fact | int,
        value: object = _UNCHANGED,
        *,
        time: TimeLike = _UNCHANGED,
        entity: str = _UNCHANGED,
        attribute: str = _UNCHANGED,
    ) -> Fact:
        """Replace a wrong fact. One entry both retracts it and states the right one."""
        wrong = self._retractable(fact)
        changes = (time, entity, attribute, value)
        if all(change is _UNCHANGED for change in changes):
            raise FactError("Say what to correct: the value, time, entity or attribute.")
        batch = self.batch()
        batch.fact(
            *(old if new is _UNCHANGED else new for old, new in zip(wrong, changes, strict=True))
        )
        return _fact((self._supersede(wrong, batch.rows[0]), *batch.rows[0], wrong.id))

    def batch(self) -> EntryBatch:
        """An empty batch, for `commit`."""
        return EntryBatch(self._first_key())

    def commit(self, batch: EntryBatch) -> range:
        """Append a whole batch in one transaction, and return the new ids."""
        if not batch.rows:
            return range(0)

        def change(db: Connection) -> range:
            self._checked_key(batch.example)  # another process may just have added the first fact
            first = len(self) + 1
            return append(db, batch.rows, {n: first + wrong for n, wrong in batch.retracts.items()})

        return self._database.write(change)

    # Queries

    def state_at(self, time: TimeLike, known_at: KnownAt = None) -> State:
        """`{entity: {attribute: value}}` at a time, in name order."""
        key, known = self._checked_key(time), self._known_id(known_at)
        return {} if self._first_time is None else self._database.read(self._state, key, known)

    def state(self, known_at: KnownAt = None) -> State:
        """The current state: each attribute's latest value."""
        end, known = last_key(self._first_key()), self._known_id(known_at)
        return {} if self._first_time is None else self._database.read(self._state, end, known)

    def value_at(
        self,
        entity: str,
        attribute: str,
        time: TimeLike,
        known_at: KnownAt = None,
        default: Any = None,
    ) -> Any:
        """One attribute's value at a time, or `default` if it had none yet."""
        pair = check_name(entity, "entity"), check_name(attribute, "attribute")
        key, known = self._checked_key(time), self._known_id(known_at)
        if self._first_time is None:
            return default
        stored = self._database.read(self._value, pair, key, known)
        return default if stored == NO_FACT else unpack(stored)

    def history(
        self,
        entity: str,
        attribute: str | None = None,
        known_at: KnownAt = None,
        *,
        retracted: bool = False,
    ) -> list[Fact]:
        """An entity's facts in time order. `retracted=True` keeps the wrong ones in."""
        entity = check_name(entity, "entity")
        attribute = None if attribute is None else check_name(attribute, "attribute")
        end, known = last_key(self._first_key()), self._known_id(known_at)
        if self._first_time is None:
            return []
        rows = self._database.read(queries.history, entity, attribute, end, known, retracted)
        return [_fact(row) for row in rows]

    def facts(self, known_at: KnownAt = None) -> Iterator[Fact]:
        """The facts that have not been retracted, in the order that they were added."""
        last = min(self._known_id(known_at), len(self))
        wrong = self.retractions(last)
        return (e for e in self.entries(last) if isinstance(e, Fact) and e.id not in wrong)

    def entries(self, known_at: KnownAt = None) -> Iterator[Entry]:
        """The whole log: every fact, right or wrong, and every retraction."""
        last = min(self._known_id(known_at), len(self))
        ids = range(1, last + 1)  # read a page at a time, so that a slow reader holds up no writer
        return (
            e for start in range(0, last, PAGE) for e in self._entries(ids[start : start + PAGE])
        )

    def entry(self, id: int) -> Entry:
        """The entry with this id."""
        if type(id) is int and 0 < id <= len(self):
            return self._entries([id])[0]
        raise self._no_entry(id)

    def retractions(self, known_at: KnownAt = None) -> dict[int, int]:
        """For each retracted or corrected fact's id, the id of the entry that did it."""
        known, rows = self._known_id(known_at), self._database.read(queries.retractions)
        return {wrong: id for id, wrong in rows if id <= known}

    def entities(self) -> list[str]:
        """Every entity that a fact has ever named, in order."""
        return sorted({pair[0] for pair in self._database.read(queries.all_pairs)})

    def knows(self, entity: str) -> bool:
        """Whether any fact has ever named this entity."""
        name = check_name(entity, "entity")
        return self._database.read(lambda db: any(queries.pair_ids(db, name)), empty=False)

    def latest_time(self) -> Time | None:
        """The latest timestamp of any fact that has not been retracted."""
        key = self._database.read(queries.latest_time, empty=None)
        return None if key is None else from_key(key)

    def __len__(self) -> int:
        """The number of entries, which is also the last one's id. It never goes down."""
        return self._database.read(lambda db: queries.totals(db).entries, empty=0)

    def __iter__(self) -> Iterator[Entry]:
        return self.entries()

    def __repr__(self) -> str:
        return "FactStore()" if self.path is None else f"FactStore({str(self.path)!r})"

    def close(self) -> None:
        """Close the file. There is nothing to save: each entry was saved as it was added."""
        self._database.close()

    def __enter__(self) -> "FactStore":
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    # Helpers

    def _supersede(self, wrong: Fact, row: StoredEntry) -> int:
        """Append an entry that retracts a fact, and return the entry's id."""

        def change(db: Connection) -> range:
            self._retractable(wrong)  # again, now that no other process can get in first
            return append(db, [row], {0: wrong.id})

        return self._database.write(change)[0]

    def _value(self, db: Connection, pair: tuple[str, str], until: TimeKey, known: int) -> Any:
        id = self._ids.get(pair) or next(queries.pair_ids(db, *pair), None)
        if id is None:
            return NO_FACT
        self._ids[pair] = id
        return queries.latest(db, id, until, known)

    def _state(self, db: Connection, until: TimeKey, known: int) -> State:
        count = queries.totals(db).pairs
        if len(self._pairs) != count:
            self._pairs = queries.all_pairs(db)
        values = queries.latest_of_each(db, count, until, known)
        state: State = {}
        for entity, attribute, id in self._pairs:
            value = values[id]
            if type(value) is bytes:
                if value == NO_FACT:
                    continue
                value = unpack(value)
            if entity not in state:
                state[entity] = {}
            state[entity][attribute] = value
        return state

    def _entries(self, ids: Sequence[int]) -> list[Entry]:
        return [_entry(row) for row in self._database.read(queries.entries, ids)]

    def _first_key(self) -> TimeKey | None:
        """The first fact's timestamp. Every other must be of the same kind."""
        if self._first_time is None and len(self):
            self._first_time = self._database.read(queries.entries, [1])[0][1]
        return self._first_time

    def _checked_key(self, time: object) -> TimeKey:
        key, example = time_key(time), self._first_key()
        if example is not None:
            check_kind(key, example)
        return key

    def _known_id(self, known_at: KnownAt) -> int:
        if known_at is None:
            return LARGEST
        id = known_at.id if isinstance(known_at, Entry) else known_at
        if type(id) is not int or not 0 <= id <= len(self):
            raise FactError(f"known_at takes an entry's id, not a timestamp. {self._no_entry(id)}")
        return id

    def _no_entry(self, id: object) -> FactError:
        held = plural(len(self), "entry", "entries")
        return FactError(f"There is no entry {show(id)}: the store holds {held}, numbered from 1.")

    def _retractable(self, fact: Entry | int) -> Fact:
        found = self.entry(fact.id if isinstance(fact, Entry) else fact)
        if isinstance(fact, Fact) and (
            isinstance(found, Retraction) or [*fact][:3] != [*found][:3]
        ):
            raise FactError(f"{show(fact)} is from another store. Entry {fact.id} here differs.")
        if isinstance(found, Retraction):
            raise FactError(
                f"Entry {found.id} is a retraction, not a fact. If fact {found.retracts} was "
                "right after all, add it again."
            )
        if by := self._database.read(lambda db: queries.place_of(db, found.id))[RETRACTED_BY]:
            done = "corrected" if isinstance(self.entry(by), Fact) else "retracted"
            raise FactError(f"Fact {found.id} has already been {done}, by entry {by}.")
        return found


def _fact(row: tuple[Any, ...]) -> Fact:
    id, key, entity, attribute, value, corrects = row
    return Fact(id, from_key(key), entity, attribute, unpack(value), corrects or None)


def _entry(row: tuple[Any, ...]) -> Entry:
    return Retraction(row[0], row[5]) if row[1] is None else _fact(row)
