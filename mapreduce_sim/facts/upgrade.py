"""Rewrites a store from format 1, which had no checksums, by adding its log again."""

from sqlite3 import Connection

from mapreduce_sim.facts import schema
from mapreduce_sim.facts.append import append
from mapreduce_sim.facts.checked import DamageError, checksum

_EVERY_FACT = """SELECT entity, attribute, time, fact, ifnull(retracted_by, 0), value
    FROM {0}timelines JOIN {0}pairs ON pair = id WHERE pair > 0"""
_COLUMNS = 6  # in format 1's log


def upgrade(db: Connection) -> None:
    """Runs in a transaction. Damage is refused, since new checksums would vouch for it."""
    if db.execute("PRAGMA user_version").fetchall() == [(schema.FORMAT_VERSION,)]:
        return  # another process got in first
    if db.execute("PRAGMA integrity_check(1)").fetchall() != [("ok",)]:
        raise DamageError("SQLite finds faults in it")
    old_views = _fingerprint(db, "")
    rows = db.execute("SELECT time, entity, attribute, value FROM entries ORDER BY id").fetchall()
    retracts = dict(db.execute("SELECT id - 1, retracts FROM entries WHERE retracts NOTNULL"))
    if len(db.execute("PRAGMA table_info(entries)").fetchall()) > _COLUMNS:  # the user added one
        db.execute("CREATE TABLE entries_of_format_1 AS SELECT * FROM entries")
    for table in "entries", "pairs", "timelines":
        db.execute(f"DROP TABLE {table}")
    schema.create(db)
    blank = {index for index, row in enumerate(rows) if None in row}
    try:
        append(db, rows, retracts)
        sound = blank <= retracts.keys() and _fingerprint(db, "view_") == old_views
    except (TypeError, StopIteration):  # a cell of the wrong type, or a retraction of no fact
        sound = False
    if not sound:
        raise DamageError("its log and its views disagree")


def _fingerprint(db: Connection, prefix: str) -> int:
    return sum(map(checksum, db.execute(_EVERY_FACT.format(prefix))))
