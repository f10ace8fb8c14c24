"""Tables that show when they are damaged. SQLite notices neither a changed row nor a lost one.

Every row ends in a checksum, which shows a change. In a `Chain`, each row also names the next,
which shows a loss.
"""

import marshal
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import islice
from operator import add, itemgetter
from sqlite3 import Connection, DatabaseError
from typing import Any
from zlib import crc32

Row = tuple[Any, ...]

_ROWS_AT_ONCE = 100  # each statement has a cost of its own; an old SQLite takes 999 parameters


class DamageError(DatabaseError):
    """The file does not hold what was written to it."""


def checksum(cells: Row) -> int:
    # Version 2 tells 1 from 1.0 and "1". Later versions vary with reference counts.
    return crc32(marshal.dumps(cells, 2))


def marks(count: int) -> str:
    return f"({', '.join('?' * count)})"


def select(db: Connection, source: str, parameters: Any = ()) -> list[Row]:
    """Whole rows, checked and without their checksums."""
    rows = db.execute(f"SELECT * FROM {source}", parameters).fetchall()
    for index, row in enumerate(rows):
        rows[index] = row[:-1]
        if checksum(rows[index]) != row[-1]:
            raise DamageError("a row does not match its checksum")
    return rows


def insert(db: Connection, table: str, rows: Iterable[Row]) -> None:
    """Add rows, each with its checksum."""
    rows = iter(rows)
    while some := list(islice(rows, _ROWS_AT_ONCE)):
        cells: list[object] = []
        for row in some:
            cells += row
            cells.append(checksum(row))
        values = ", ".join([marks(len(some[0]) + 1)] * len(some))
        # OR FAIL spares SQLite a journal for each statement. The transaction is undone anyway.
        db.execute(f"INSERT OR FAIL INTO {table} VALUES {values}", cells)


@dataclass(frozen=True)
class Chain:
    """A sorted table that is also a circular linked list.

    A row is its key, its data, and the next row's key. So one intact row proves that nothing lies
    between those two keys. The first row is a placeholder, and the last row leads back to it.
    """

    table: str
    key: tuple[str, ...]  # the names of its columns
    head: Row  # the placeholder's key

    def before(self, db: Connection, key: Row) -> Iterator[Row]:
        """The rows that sort before a key, or before the start of one, nearest first."""
        size, limit = len(self.key), 1
        while key != self.head:
            rows = select(db, _search(self.table, self.key, len(key), limit), key)
            if not rows:
                raise DamageError("a row is missing")
            for row in rows:
                if not (row[:size] < key and (row[-size:] == self.head or key <= row[-size:])):
                    raise DamageError("a row is missing")
                yield row
                key = row[:size]
            limit = min(4 * limit, 256)  # most searches want only the first row or two

    def add(self, db: Connection, rows: list[Row]) -> None:
        """Link in sorted rows, each a key and its data. Those for one gap go in together."""
        size, start = len(self.key), 0
        while start < len(rows):
            previous = next(self.before(db, rows[start][:size]))
            following = previous[-size:]
            end = len(rows) if following == self.head else bisect_left(rows, following, start + 1)
            self.replace(db, previous, [previous[:-size], *rows[start:end]])
            start = end

    def replace(self, db: Connection, old: Row, rows: list[Row]) -> None:
        """Put rows in the place of one, whose key the first of them must have."""
        size = len(self.key)
        delete = f"DELETE FROM {self.table} WHERE ({', '.join(self.key)}) = {marks(size)}"
        if db.execute(delete, old[:size]).rowcount != 1:
            raise DamageError("a row is missing")
        next_keys = [*map(itemgetter(slice(size)), rows[1:]), old[-size:]]
        insert(db, self.table, map(add, rows, next_keys))


@cache
def _search(table: str, columns: tuple[str, ...], given: int, limit: int) -> str:
    earlier = f"({', '.join(columns[:given])}) < {marks(given)}"
    return f"{table} WHERE {earlier} ORDER BY {' DESC, '.join(columns)} DESC LIMIT {limit}"
