"""A store's tables: the log, and the precomputed views that spare a query from reading all of it.

    entries          the log, to which rows are only ever added
    view_pairs       each (entity, attribute), with an id that stands for it
    view_timelines   each pair's facts in time order, with the entry that retracted them, or 0
    view_totals      how many entries, pairs and retractions there are, and the latest time

The views hold nothing that the log does not, and change in the same transaction as it does.
Their names differ from format 1's, so that an older program fails if it still has the file open.
"""

from sqlite3 import Connection

from mapreduce_sim.facts.checked import Chain, insert

APPLICATION_ID = int.from_bytes(b"MRfs", "big")  # in the file's header: "this is a fact store"
FORMAT_VERSION = 2

# Columns have no declared type, so SQLite converts nothing.
TABLES = [
    # A fact fills time, entity, attribute and value, and its retracts_id is 0. A retraction fills
    # only retracts_id. A correction fills them all.
    """CREATE TABLE entries (
        id INTEGER PRIMARY KEY, time, entity, attribute, value, retracts_id, checksum)""",
    "CREATE INDEX retractions ON entries (retracts_id) WHERE retracts_id > 0",
    """CREATE TABLE view_pairs (
        entity, attribute, id, next_entity, next_attribute, checksum,
        PRIMARY KEY (entity, attribute)) WITHOUT ROWID""",
    """CREATE TABLE view_timelines (
        pair, time, fact, retracted_by, value, next_pair, next_time, next_fact, checksum,
        PRIMARY KEY (pair, time, fact)) WITHOUT ROWID""",
    "CREATE TABLE view_totals (entries, pairs, retractions, latest_time, checksum)",
]
PAIRS = Chain("view_pairs", ("entity", "attribute"), head=("", ""))
TIMELINES = Chain("view_timelines", ("pair", "time", "fact"), head=(0, 0, 0))

_REFUSE = "BEGIN SELECT RAISE(ABORT, 'facts are immutable: add a retraction instead'); END"
NO_UPDATE = f"CREATE TRIGGER no_update BEFORE UPDATE ON entries {_REFUSE}"
NO_DELETE = f"CREATE TRIGGER no_delete BEFORE DELETE ON entries {_REFUSE}"
# INSERT OR REPLACE deletes a row without firing the trigger above.
NO_REPLACE = f"""CREATE TRIGGER IF NOT EXISTS no_replace BEFORE INSERT ON entries
    WHEN EXISTS (SELECT 1 FROM entries WHERE id = NEW.id) {_REFUSE}"""


def create(db: Connection) -> None:
    for statement in *TABLES, NO_UPDATE, NO_DELETE, NO_REPLACE:
        db.execute(statement)
    insert(db, "view_pairs", [(*PAIRS.head, 0, *PAIRS.head)])
    insert(db, "view_timelines", [(*TIMELINES.head, 0, 0, *TIMELINES.head)])
    insert(db, "view_totals", [(0, 0, 0, None)])
    db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
