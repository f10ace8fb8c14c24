"""The SQLite file beneath a fact store: its version and its transactions."""

import sqlite3
import threading
import weakref
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any, TypeVar, cast

from mapreduce_sim.common.shell import command_line
from mapreduce_sim.common.text import one_line
from mapreduce_sim.facts import schema
from mapreduce_sim.facts.checked import DamageError
from mapreduce_sim.facts.errors import FactError, damaged
from mapreduce_sim.facts.schema import APPLICATION_ID, FORMAT_VERSION
from mapreduce_sim.facts.upgrade import upgrade

WAIT_SECONDS = 120  # for another process to finish writing
CACHE_KB = 64 * 1024

T = TypeVar("T")

_FAILURES = (sqlite3.Error, UnicodeDecodeError)  # the second, when an error quotes damaged text
_SIGNS_OF_DAMAGE = "malformed", "no such", "decode", "already", "UNIQUE", "immutable"


class Database:
    """A connection that reads a missing file as empty, and creates it only in order to write.

    It keeps SQLite's rollback journal. The faster write-ahead log would spread a store over
    three files, and does not work on a school's network drive.
    """

    def __init__(self, path: Path | None) -> None:
        self.name = "The fact store" if path is None else str(path)
        self._path = path and path.absolute()
        self._connection: Any = None  # until the file exists
        self._ready = False  # it has been checked, and has every table
        self._closed = False
        self._lock = threading.RLock()

    def read(self, query: Callable[..., T], *arguments: object, empty: Any = ()) -> T:
        """Call `query(connection, *arguments)`. A store with no tables yet gives `empty`."""
        with self._lock:
            try:
                if not (self._connect(create=False) and self._is_ready()):
                    return cast(T, empty)
                return self._transaction("BEGIN", query, *arguments)
            except _FAILURES as error:
                raise self._explain(error) from None

    def write(self, change: Callable[[sqlite3.Connection], range]) -> range:
        """Call `change(connection)`. Other writers wait, and it is safely on disk on return."""

        def create_and_change(connection: sqlite3.Connection) -> range:
            if not self._is_ready():
                schema.create(connection)
            return change(connection)

        with self._lock:
            try:
                self._connect(create=True)
                self._is_ready()  # before locking a file that may not be a store
                return self._transaction("BEGIN IMMEDIATE", create_and_change)
            except _FAILURES as error:
                raise self._explain(error) from None

    def close(self) -> None:
        with self._lock:
            self._closed = True
            if self._connection is not None:
                self._connection.close()

    def _transaction(self, begin: str, work: Callable[..., T], *arguments: object) -> T:
        """All of the work or none, unless it is already part of a transaction."""
        if self._connection.in_transaction:
            return work(self._connection, *arguments)
        was_ready = self._ready
        try:
            self._connection.execute(begin)
            result = work(self._connection, *arguments)
            self._connection.execute("COMMIT")
        except BaseException:
            self._connection.rollback()
            self._ready = was_ready
            raise
        return result

    def _connect(self, create: bool) -> bool:
        """Whether there is a file to use."""
        if self._closed:
            raise FactError(f"{self.name} has been closed.")
        if self._connection is None:
            if self._path and not self._path.exists() and not create:
                return False
            if self._path:
                self._check_path(self._path)
            self._open(self._path or ":memory:")
        return True

    def _open(self, target: Path | str) -> None:
        self._connection = sqlite3.connect(
            target, timeout=WAIT_SECONDS, isolation_level=None, check_same_thread=False
        )
        weakref.finalize(self, self._connection.close)
        self._connection.execute(f"PRAGMA cache_size = -{CACHE_KB}")
        # A row's old version has a good checksum, so damage must not be able to bring it back.
        self._connection.execute("PRAGMA secure_delete = TRUE")

    def _check_path(self, path: Path) -> None:
        if path.is_dir():
            raise FactError(f"{self.name} is a folder. A fact store is one file.")
        if not path.parent.is_dir():
            raise FactError(f"{self.name} cannot be made: its folder does not exist.")
        if path.exists() and path.stat().st_size == 1:  # SQLite would overwrite it as if empty
            raise self._not_a_store()

    def _is_ready(self) -> bool:
        """Whether the tables exist yet. Refuses another database, a newer format, or damage."""
        if self._ready:
            return True
        # One statement, so that another process cannot create the store between the parts.
        application, version, changes = self._connection.execute(
            "SELECT * FROM pragma_application_id, pragma_user_version, pragma_schema_version"
        ).fetchone()
        if (application, version, changes) == (0, 0, 0):
            return False
        if application != APPLICATION_ID:
            raise self._not_a_store()
        if version > FORMAT_VERSION:
            raise FactError(
                f"{self.name} was written by a newer mapreduce-sim (it is format {version}, "
                f"and this one reads format {FORMAT_VERSION}). Upgrade to open it."
            )
        if version < FORMAT_VERSION:
            self._upgrade()
        rows = self._connection.execute("SELECT sql FROM sqlite_master").fetchall()
        found = [str(sql).split() for (sql,) in rows]
        if not all(table.split() in found for table in schema.TABLES):
            raise damaged(self.name, "its tables have been changed")
        self._ready = True
        return True

    def _upgrade(self) -> None:
        """If the file is read-only, upgrade and read a temporary copy."""
        try:
            self._transaction("BEGIN IMMEDIATE", upgrade)
        except sqlite3.OperationalError as error:
            if not any(sign in str(error) for sign in ("readonly", "unable to open", "full")):
                raise
            with closing(self._connection) as original:
                self._open("")
                original.backup(self._connection)
            self._transaction("BEGIN IMMEDIATE", upgrade)
            self._connection.execute("PRAGMA query_only = TRUE")

    def _not_a_store(self) -> FactError:
        advice = "Check the name."
        if self._path and self._path.suffix.lower() in (".csv", ".tsv", ".jsonl"):
            command = command_line("mrsim", "facts", "import", "facts.db", self.name)
            advice = f"To make a store from it, run: {command}"
        return FactError(f"{self.name} is not a fact store, so I have left it alone. {advice}")

    def _explain(self, error: Exception) -> FactError:
        # Python 3.10 has no error codes, and gives no reason if the reason quotes damaged text.
        reason = one_line(str(error)) or "malformed text"
        if "user-defined" in reason:  # a cell could not be handed to Python
            reason = "malformed text"
        if "not a database" in reason:
            return self._not_a_store()
        if "locked" in reason:
            return FactError(f"{self.name} is locked by another program. Close it, and try again.")
        if isinstance(error, DamageError) or any(sign in reason for sign in _SIGNS_OF_DAMAGE):
            return damaged(self.name, reason)
        if "readonly" in reason:
            return FactError(f"{self.name} is read-only. Copy it to a folder of your own.")
        return FactError(f"{self.name} cannot be used: {reason}.")
