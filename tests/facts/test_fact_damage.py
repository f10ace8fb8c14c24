"""A damaged store gives the right answer or a message, through every method and command."""

import random
import sqlite3
from contextlib import closing

import pytest
from click.testing import CliRunner

from mapreduce_sim import FactStore
from mapreduce_sim.cli.facts import facts_command
from mapreduce_sim.facts.errors import FactError

NOON = "2025-03-01 12:00"
METHODS = [
    len,
    list,
    FactStore.state,
    FactStore.retractions,
    FactStore.entities,
    FactStore.latest_time,
    lambda store: store.state(known_at=9),
    lambda store: store.state_at(NOON),
    lambda store: store.value_at("robot1", "a1", NOON),
    lambda store: store.history("robot2", retracted=True),
    lambda store: list(store.facts()),
    lambda store: store.entry(5),
    lambda store: store.knows("robot3"),
    lambda store: store.add(NOON, "robot1", "a1", "new"),
    lambda store: store.add_many([(NOON, "robot9", "a1", 2)]),
    lambda store: store.retract(8),
    lambda store: store.correct(9, "better"),
    FactStore.state,
]
COMMANDS = [
    ["log"],
    ["state"],
    ["state", "robot1", "--at", NOON],
    ["timeline", "robot2"],
    ["graph"],
    ["export", "log.jsonl", "--force"],
    ["add", NOON, "robot1", "a1", "new"],
    ["link", NOON, "robot1", "likes", "robot2"],
    ["retract", "8"],
    ["correct", "9", "--value", "better"],
    ["import", "more.csv"],
]


@pytest.fixture
def whole(tmp_path, monkeypatch):
    """The bytes of a sound store, which is at s.db in the current folder."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "more.csv").write_text(f"time,entity,attribute,value\n{NOON},a,b,c\n", "utf-8")
    values = ["Hawks", 70_000, 2.5, None, (1, "é"), True, 1]
    with FactStore("s.db") as store:
        store.add_many(
            (f"2025-03-01 {n * 7 % 24}:00", f"robot{n % 5}", f"a{n % 3}", values[n % 7])
            for n in range(120)
        )
        store.retract(3)
        store.correct(4, "Owls")
        store.retract(7)
    return (tmp_path / "s.db").read_bytes()


def by_methods(path):
    with FactStore(path) as store:
        for method in METHODS:
            yield repr(method(store))


def by_command(name, *arguments):
    def answers(path):
        command = [name, str(path), *arguments]
        done = CliRunner().invoke(facts_command, command, catch_exceptions=False)
        yield done.output, name == "export" and path.with_name("log.jsonl").read_bytes()

    return answers


def count_refusals(path, whole, copies, use):
    """Fails on any wrong answer, and on any error but ours."""
    path.write_bytes(whole)
    expected, refusals = list(use(path)), 0
    for data in copies:
        path.write_bytes(data)
        try:
            for answer, right in zip(use(path), expected, strict=True):
                assert answer == right
        except FactError as error:
            assert "s.db" in str(error) or "is damaged" in str(error)
            refusals += 1
    return refusals


def flipped(whole, count):
    draw = random.Random(count)
    for at in draw.sample([at for at, byte in enumerate(whole) if byte or at < 100], count):
        yield whole[:at] + bytes([whole[at] ^ 1 << draw.randrange(8)]) + whole[at + 1 :]


def edited(path, whole, script):
    path.write_bytes(whole)
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(f"DROP TRIGGER no_update; DROP TRIGGER no_delete; {script}")
    return path.read_bytes()


@pytest.mark.parametrize(
    "script",
    [
        "DELETE FROM view_timelines WHERE fact = 120",
        "UPDATE view_timelines SET time = '2025-03-01 23:59:00' WHERE fact = 120",
        "UPDATE view_timelines SET retracted_by = NULL WHERE fact = 7",
        "DELETE FROM entries WHERE id = 123",
        "DELETE FROM view_pairs WHERE id = 15",
        "UPDATE entries SET value = 1.0 WHERE value = 1",
    ],
)
def test_each_method_checks_what_it_reads(tmp_path, whole, script):
    """An earlier call's refusal must not be what protects a later one."""
    path = tmp_path / "s.db"
    reads = [*METHODS[:13], lambda store: store.value_at("robot4", "a2", "2025-03-01 17:00")]
    with FactStore(path) as store:
        expected = [repr(read(store)) for read in reads]
    edited(path, whole, script)
    refusals = 0
    for read, right in zip(reads, expected, strict=True):
        try:
            with FactStore(path) as store:
                assert repr(read(store)) == right
        except FactError as error:
            refusals += "is damaged" in str(error)
    assert refusals


def test_a_command_reads_only_what_it_needs(tmp_path, whole):
    edited(tmp_path / "s.db", whole, "UPDATE entries SET value = 'x' WHERE id = 120")
    with FactStore("s.db") as store:
        store.add(NOON, "robot1", "a1", "new")
        assert store.value_at("robot1", "a1", NOON) == "new"
        with pytest.raises(FactError, match="is damaged"):
            list(store)


def test_flipped_bits_zeroed_pages_and_truncation(tmp_path, whole):
    path = tmp_path / "s.db"
    assert count_refusals(path, whole, flipped(whole, 120), by_methods) > 60
    pages = range(4096, len(whole), 4096)
    zeroed = [whole[:at] + bytes(4096) + whole[at + 4096 :] for at in pages]
    assert count_refusals(path, whole, zeroed, by_methods) == len(zeroed)
    lengths = [1, 2, 15, 16, 50, 99, 100, *range(4096, len(whole), 2048), len(whole) - 1]
    cut = [whole[:length] for length in lengths]
    assert count_refusals(path, whole, cut, by_methods) >= len(cut) - 1


@pytest.mark.parametrize("command", COMMANDS, ids=" ".join)
def test_every_command(tmp_path, whole, command):
    path = tmp_path / "s.db"
    by_hand = edited(path, whole, "UPDATE entries SET value = 'Hawkz' WHERE id = 1")
    copies = [by_hand, whole[:-4096], *flipped(whole, 8)]
    assert count_refusals(path, whole, copies, by_command(*command)) > 2


def test_any_cell_or_row_edited_by_hand(tmp_path, whole):
    path = tmp_path / "s.db"
    scripts = ["DROP TABLE view_pairs", "ALTER TABLE entries ADD note", "DELETE FROM entries"]
    scripts.append("INSERT INTO entries (id) VALUES (NULL)")
    for table, row, columns in [
        ("entries", "id = 7", "time entity attribute value retracts_id"),
        ("entries", "id = 123", "time retracts_id"),
        ("view_timelines", "fact = 7", "time retracted_by value next_time"),
        ("view_pairs", "id = 2", "entity attribute id"),
        ("view_totals", "TRUE", "entries latest_time"),
    ]:
        scripts.append(f"DELETE FROM {table} WHERE {row}")
        for column in columns.split():
            for value in "'x'", "3", "1.0", "x'ff'":
                scripts.append(f"UPDATE {table} SET {column} = {value} WHERE {row}")
    copies = [edited(path, whole, script) for script in scripts]
    assert count_refusals(path, whole, copies, by_methods) == len(copies)


def test_text_replaced_throughout_the_file(tmp_path, whole):
    """Every copy changes alike, whether it is of a value, a name or a time."""
    path, draw = tmp_path / "s.db", random.Random(0)
    changes = [(b"Hawks", b"Hawkz"), (b"robot1", b"robot7"), (b"12:00:00", b"12:00:01")]
    for text in b"robot2", b"a1", b"Owls", b"null", b"2025-03-01 11:00", b"2025-03-01 23:00":
        at = draw.randrange(len(text))
        changes.append((text, text[:at] + bytes([text[at] ^ 1]) + text[at + 1 :]))
    copies = [whole.replace(old, new) for old, new in changes]
    assert count_refusals(path, whole, copies, by_methods) == len(copies)


@pytest.mark.parametrize("old, new", [(b"Hawks", b"Hawkz"), (b"Bolt", b"Boot"), (b"10:3", b"12:3")])
def test_a_search_is_not_misled_by_a_replacement(tmp_path, old, new):
    """With its time or name changed, the right fact is one that a search would pass by."""
    with FactStore(path := tmp_path / "s.db") as store:
        store.add("8:00", "Ada", "team", "Kites")
        store.add_many([("9:00", "Bolt", "team", "Owls"), ("10:30", "Bolt", "team", "Hawks")])
    path.write_bytes(path.read_bytes().replace(old, new))
    for ask in lambda s: s.value_at("Bolt", "team", "11:00"), lambda s: s.state_at("11:00"):
        with pytest.raises(FactError, match="is damaged"), FactStore(path) as store:
            ask(store)


def test_ctrl_c_is_not_taken_for_damage(robots, monkeypatch):
    def interrupt(row):
        monkeypatch.undo()
        raise KeyboardInterrupt

    monkeypatch.setattr("mapreduce_sim.facts.queries.checksum", interrupt)
    with pytest.raises(KeyboardInterrupt):
        robots.state()
    assert robots.state()["Ada"] == {"colour": "blue", "team": "Owls"}
