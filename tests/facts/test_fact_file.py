import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

from mapreduce_sim import FactStore
from mapreduce_sim.facts.errors import FactError


@pytest.fixture
def path(tmp_path):
    return tmp_path / "robots #1.db"


def sql(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


def start(path, code, *arguments):
    opening = "import sys; from mapreduce_sim import FactStore; store = FactStore(sys.argv[1])\n"
    return subprocess.Popen(
        [sys.executable, "-u", "-c", opening + code, path, *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        encoding="utf-8",
    )


def test_a_store_is_one_file_which_only_a_good_fact_creates(path):
    with FactStore(path) as store:
        assert (store.state(), store.value_at("Ada", "colour", 1), len(store)) == ({}, None, 0)
        for mistake in lambda: store.add("noon", "Ada", "colour", "red"), lambda: store.retract(1):
            with pytest.raises(FactError):
                mistake()
        assert not path.exists()
        store.add(1, "Ada", "colour", "green")
        assert list(path.parent.iterdir()) == [path]
    with pytest.raises(FactError, match="has been closed"):
        store.state()


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE entries SET value = 'blue'",
        "DELETE FROM entries",
        "REPLACE INTO entries VALUES (1, 1, 'Ada', 'colour', 'blue', 0, 0)",
    ],
)
def test_the_file_itself_refuses_changes(path, statement):
    with FactStore(path) as store:
        store.add_many([(1, "Ada", "colour", "green")] * 1001)  # enough to lift a trigger
        with pytest.raises(sqlite3.IntegrityError, match="facts are immutable"):
            sql(path, statement)
        assert store.state() == {"Ada": {"colour": "green"}}


def newer(path):
    with FactStore(path) as store:
        store.add(1, "Ada", "colour", "green")
    sql(path, "PRAGMA user_version = 3")


def cut_short(path):
    with FactStore(path) as store:
        store.add(1, "Ada", "colour", "green")
    path.write_bytes(path.read_bytes()[:5000])


@pytest.mark.parametrize(
    "make, message",
    [
        (lambda path: path.write_bytes(b"My essay.\n" * 100), "not a fact store"),
        (lambda path: path.write_bytes(b"x"), "not a fact store"),
        (lambda path: sql(path, "CREATE TABLE entries (id)"), "not a fact store"),
        (newer, "newer mapreduce-sim .it is format 3"),
        (cut_short, "is damaged"),
    ],
)
def test_the_wrong_file_is_refused_and_left_untouched(path, make, message):
    early = FactStore(path)
    make(path)
    before = path.read_bytes()
    with pytest.raises(FactError, match=message):
        FactStore(path)
    with early, pytest.raises(FactError, match=message):
        early.add(1, "Ada", "colour", "green")
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize(
    "good, bad", [(b"[1, 2]", b"[1, 2,"), (b"TABLE view_p", b"T\xffBLE view_p")]
)
def test_damaged_bytes_get_a_message(path, good, bad):
    with FactStore(path) as store:
        store.add(1, "Ada", "place", [1, 2])
    path.write_bytes(path.read_bytes().replace(good, bad))
    with pytest.raises(FactError, match="is damaged"), FactStore(path) as store:
        store.state()


def test_the_state_takes_in_names_that_another_writer_adds(path):
    with FactStore(path) as one, FactStore(path) as other:
        one.add(1, "Bolt", "team", "Owls")
        assert one.state() == {"Bolt": {"team": "Owls"}}
        other.add_many([(1, "Ada", "team", "Hawks"), (2, "Bolt", "team", "Kites")])
        assert one.state_at(1) == {"Ada": {"team": "Hawks"}, "Bolt": {"team": "Owls"}}


def test_a_folder_or_a_missing_folder_is_named(tmp_path):
    with pytest.raises(FactError, match="is a folder"):
        FactStore(tmp_path)
    with pytest.raises(FactError, match="its folder does not exist"):
        FactStore(tmp_path / "no" / "robots.db").add(1, "Ada", "colour", "green")


@pytest.fixture
def old_store(path):
    """Spelt out in full, so that a change to the format cannot pass unnoticed."""
    for statement in [
        """CREATE TABLE entries (
            id INTEGER PRIMARY KEY, time, entity TEXT, attribute TEXT, value, retracts INTEGER)""",
        """CREATE TABLE pairs (
            id INTEGER PRIMARY KEY, entity TEXT, attribute TEXT, latest_time, latest_value,
            UNIQUE (entity, attribute))""",
        """CREATE TABLE timelines (
            pair INTEGER, time, fact INTEGER, retracted_by INTEGER, value,
            PRIMARY KEY (pair, time, fact)) WITHOUT ROWID""",
        "CREATE INDEX latest_times ON pairs (latest_time)",
        "CREATE INDEX retractions ON entries (retracts) WHERE retracts IS NOT NULL",
        """INSERT INTO entries VALUES
            (1, '09:00:00', 'Ada', 'place', CAST('{"$tuple": [1, 2]}' AS BLOB), NULL),
            (2, '10:30:00', 'Ada', 'place', 'lost', NULL), (3, NULL, NULL, NULL, NULL, 2)""",
        "INSERT INTO pairs SELECT 1, entity, attribute, time, value FROM entries WHERE id = 1",
        "INSERT INTO timelines SELECT 1, time, 1, NULL, value FROM entries WHERE id = 1",
        "INSERT INTO timelines VALUES (1, '10:30:00', 2, 3, 'lost')",
        "PRAGMA application_id = 0x4D526673",
        "PRAGMA user_version = 1",
    ]:
        sql(path, statement)


def test_a_store_in_format_1_still_opens(path, old_store):
    for _ in "upgrading it", "once it is upgraded":
        with FactStore(path) as store:
            assert store.state() == store.state_at("11:00") == {"Ada": {"place": (1, 2)}}
            assert store.state(known_at=2) == {"Ada": {"place": "lost"}}
    assert sql(path, "PRAGMA user_version") == [(2,)]


def test_an_upgrade_keeps_what_the_user_added_to_the_file(path, old_store):
    sql(path, "CREATE TABLE totals AS SELECT 7 AS n")
    sql(path, "ALTER TABLE entries ADD note DEFAULT 'mine'")
    with FactStore(path) as store:
        assert store.state() == {"Ada": {"place": (1, 2)}}
    assert sql(path, "SELECT n FROM totals") == [(7,)]
    assert sql(path, "SELECT note FROM entries_of_format_1") == [("mine",)] * 3


def test_format_2_keeps_its_checksums(path):
    """If a new Python or a change of ours gave other numbers, every store would seem damaged."""
    with FactStore(path) as store:
        store.add_many([(1, "Zoë", "n", value) for value in ("李", 2**40, 0.1, None)])
        store.retract(1)
    assert [n for (n,) in sql(path, "SELECT checksum FROM entries")] == [
        461307041,
        2902114758,
        1098857957,
        4247380090,
        3813327402,
    ]


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE entries SET value = 'last' WHERE id = 2",
        "UPDATE entries SET entity = x'00' WHERE id = 2",
        "UPDATE entries SET retracts = 3 WHERE id = 3",
        "INSERT INTO entries (id) VALUES (4)",
        "DELETE FROM entries WHERE id = 3",
        "DELETE FROM entries WHERE id = 1",
    ],
)
def test_a_damaged_old_store_is_not_upgraded(path, old_store, statement):
    sql(path, statement)
    before = path.read_bytes()
    with pytest.raises(FactError, match="is damaged"):
        FactStore(path)
    assert path.read_bytes() == before


def test_an_upgrade_that_is_killed_leaves_the_old_store(path, old_store):
    code = "import os, sys; from mapreduce_sim.facts import database, store, upgrade\n"
    code += "database.CACHE_KB = 1; upgrade.append = lambda *_: os._exit(9)\n"
    code += "store.FactStore(sys.argv[1])"
    assert subprocess.run([sys.executable, "-c", code, path], check=False).returncode == 9
    assert sql(path, "PRAGMA user_version") == [(1,)]
    with FactStore(path) as store:
        assert (len(store), store.state()) == (3, {"Ada": {"place": (1, 2)}})


def test_an_old_store_that_is_read_only_can_be_read(path, old_store, monkeypatch):
    before, connect = path.read_bytes(), sqlite3.connect

    def read_only(target, **options):  # a file's mode would not stop an administrator
        return connect(target and f"{target.as_uri()}?mode=ro", uri=True, **options)

    monkeypatch.setattr(sqlite3, "connect", read_only)
    with FactStore(path) as store:
        assert store.state() == {"Ada": {"place": (1, 2)}}
        with pytest.raises(FactError, match="is read-only"):
            store.add("11:00", "Ada", "place", "found")
    assert path.read_bytes() == before


def test_every_add_that_returned_survives_a_kill(path):
    code = "for t in range(10**9): print(store.add(t, 'Ada', 'n', t).id)"
    with start(path, code) as writer:
        told = [writer.stdout.readline() for _ in range(30)]
        writer.kill()
        told += writer.stdout.readlines()
    with FactStore(path) as store:
        assert len(store) in (len(told), len(told) + 1)
        assert [fact.value for fact in store] == list(range(len(store)))
        assert store.state() == {"Ada": {"n": len(store) - 1}}
    assert sql(path, "PRAGMA integrity_check") == [("ok",)]


def test_a_kill_in_the_middle_of_a_batch_leaves_none_of_it(path):
    with FactStore(path) as store:
        store.add(0, "Ada", "n", 0)
    journal = path.with_name(path.name + "-journal")
    with start(path, "store.add_many((t, 'Ada', 'n', t) for t in range(150_000))") as writer:
        while not journal.exists() and writer.poll() is None:
            time.sleep(0.002)
        writer.kill()
    with FactStore(path) as store:
        assert (len(store), store.state()["Ada"]["n"]) in [(1, 0), (150_001, 149_999)]
        assert store.add(1, "Bolt", "n", 1).id == len(store)


def test_two_processes_create_and_add_to_one_store_at_once(path):
    code = "print(); input()\nfor t in range(60): print(store.add(t, sys.argv[2], 'n', t).id)"
    with start(path, code, "Ada") as ada, start(path, code, "Bolt") as bolt:
        for writer in ada, bolt:
            writer.stdout.readline()
        for writer in ada, bolt:
            print(file=writer.stdin, flush=True)
        told = {"Ada": ada.stdout.read().split(), "Bolt": bolt.stdout.read().split()}
    with FactStore(path) as store:
        assert len(store) == 120
        assert {name: [str(fact.id) for fact in store.history(name)] for name in told} == told
        assert store.state() == {"Ada": {"n": 59}, "Bolt": {"n": 59}}


def test_a_batch_is_checked_against_a_first_fact_from_another_writer(path):
    with FactStore(path) as mine, FactStore(path) as theirs:

        def overtaken():
            yield "9:00", "Ada", "colour", "green"
            theirs.add(7, "Bolt", "team", "Owls")

        with pytest.raises(FactError, match="one kind of timestamp"):
            mine.add_many(overtaken())
        assert mine.state() == {"Bolt": {"team": "Owls"}}
