"""The commands, on jobs with hooks, rounds and several inputs; and where results may be saved."""

import os
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from mapreduce_sim import MapReduceError
from mapreduce_sim.cli import mrsim as commands

SUM = "def reducer(key, values):\n    return (key, sum(values))\n"
PLAIN = "def mapper(line):\n    return [(line, 1)]\n" + SUM
FILES = {
    "books/a.txt": "the cat\nthe end\n",
    "books/b.txt": "a cat\nthe dog\n",
    "graph.txt": "a b\nb c\nc d\nd e\nx a\n",
    "points.txt": "0,0\n0,1\n5,5\n9,9\n",
    "people.csv": "id,name\n1,Ada\n2,Bolt\n",
    "orders.csv": "item,id\ntea,1\n",
}


@pytest.fixture
def command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    os.mkdir("books")
    for name, text in FILES.items():
        Path(name).write_text(text, encoding="utf-8")

    def call(line, job=""):
        Path("job.py").write_text(job, encoding="utf-8")
        done = CliRunner().invoke(commands, line.split(), catch_exceptions=False)
        assert done.exit_code == 0, done.output
        return done.stdout

    return call


def test_top(command):
    assert command("run word_count books --top 3") == "the\t3\ncat\t2\na\t1\n"
    with pytest.raises(MapReduceError, match="--top needs every result to be a number"):
        command("run inverted_index books --top 3")


def test_one_part_file_for_each_reducer(command):
    job = PLAIN + "def partitioner(key, reducers):\n    return 2 if 'cat' in key else 0\n"
    command("run job.py books --reducers 3 --parts out --kill 1@reduce", job)
    assert {path.name: path.read_text("utf-8") for path in Path("out").iterdir()} == {
        "part-00000": "the dog\t1\nthe end\t1\n",
        "part-00001": "",
        "part-00002": "a cat\t1\nthe cat\t1\n",
        "_SUCCESS": "",
    }
    with pytest.raises(MapReduceError, match="out already exists"):
        command("run word_count books --parts out")


def test_each_input_has_its_own_format_and_mapper(command):
    job = "FORMAT = {'*.csv': 'csv', '*.txt': 'lines'}\nreducer = None\n"
    job += "mapper = {'people*': lambda row: [(row['name'], 1)], 'a.txt': lambda t: [(t, 2)]}\n"
    said = command("run job.py people.csv books/a.txt --delimiter ,", job)
    assert said == "Ada\t1\nBolt\t1\nthe cat\t2\nthe end\t2\n"
    with pytest.raises(MapReduceError, match="'a.txt', but no input uses it"):
        command("run job.py people.csv", job)


@pytest.mark.parametrize(
    "line",
    [
        "run word_count books -o books/out.csv",
        "run word_count . --report books/out.html",
        "run word_count *.csv -o out.csv",
        "run word_count **/b* -o books/new.csv",
        "run word_count books --parts books/out",
        "step word_count books -o books/out.csv",
        "streaming -input books -output books/out -mapper cat",
    ],
)
def test_an_output_may_not_become_input(command, line):
    with pytest.raises(MapReduceError, match="would become part of the input"):
        command(line)


@pytest.mark.parametrize("where", ["books/*.txt -o books/out.csv", "books -o books/_out.csv"])
def test_an_output_that_the_input_would_not_take_is_saved(command, where):
    command(f"run word_count {where}")
    assert "cat,2" in Path(where.split()[-1]).read_text("utf-8")


@pytest.mark.parametrize(
    ("code", "options"),
    [
        ("side()", "-o side.csv"),
        ("def mapper_init():\n    side()", "-o side.csv"),
        ("def reducer_final():\n    side()", "-o ./side.csv --workers 2"),
        ("def another_round(rows):\n    return side() or False", "-o side.csv"),
        ("def mapper_init():\n    side()\n    1 / 0", "--report side.html"),
    ],
)
def test_a_file_that_the_job_opens_is_never_replaced(command, code, options):
    path = Path(options.split()[1])
    path.write_text("keep me", encoding="utf-8")
    job = f"{PLAIN}def side():\n    open({path.name!r}, 'rb').close()\n{code}\n"
    with pytest.raises(MapReduceError, match="would destroy a file"):
        command(f"run job.py books {options}", job)
    assert path.read_text("utf-8") == "keep me"


def test_a_database_that_the_job_opens_is_never_changed(command):
    command("run word_count books -o side.db --table names")
    before = Path("side.db").read_bytes()
    job = f"{PLAIN}import sqlite3\nsqlite3.connect('side.db').close()\n"
    with pytest.raises(MapReduceError, match="would destroy a file"):
        command("run job.py books -o side.db --table names", job)
    assert Path("side.db").read_bytes() == before


@pytest.mark.parametrize(
    "job",
    [
        "inverted_index books",
        "tf_idf books",
        "grep books --param pattern=cat",
        "join people.csv orders.csv",
        "kmeans points.txt",
        "pagerank graph.txt --param tolerance=0.1",
        "shortest_paths graph.txt --param start=a",
    ],
)
def test_the_stepper_and_the_report_take_every_textbook_job(command, job):
    assert "ode 2" in command(f"step {job} --text --kill 2@shuffle --report replay.html")
    assert Path("replay.html").stat().st_size


@pytest.mark.parametrize("options", ["", "--workers 2", "--dask"])
def test_why_crosses_rounds(command, options, request):
    if options == "--dask":
        options += f" {request.getfixturevalue('dask_address')}"
    said = command(f"why e shortest_paths graph.txt --param start=c {options}")
    assert said.startswith("e has the result 2,")
    assert "Round 2, step 2, map: 2 rows of round 1" in said
    assert "graph.txt:3  c d" in said and "x a" not in said and "verify" not in said


def test_why_takes_calls_in_proportion_to_the_rounds(command):
    job = "REPEAT_STEPS = [2]\n" + PLAIN + "reducer2 = None\n"
    job += "def another_round(rows):\n    return rows[0][1] < 30\n"
    job += "def mapper2(row):\n    with open('calls', 'ab') as file:\n        file.write(b'x')\n"
    job += "    return [(row[0], row[1] + 1)]\n"
    Path("one.txt").write_text("a\n", encoding="utf-8")
    assert "Rounds 2 to 28 are not listed" in command("why a job.py one.txt", job)
    assert Path("calls").stat().st_size == 3 * 29


def test_why_shows_state_and_hooks(command):
    said = command("why 0.0,0.5 kmeans points.txt")
    assert "2 records of the input" in said and "'centres'" in said
    said = command("why dog,books/b.txt tf_idf books".replace("/", os.sep))
    assert "mapper_final() for books" in said and "b.txt:2" in said and "a.txt:" not in said


@pytest.mark.parametrize(
    ("code", "feature"),
    [
        ("def another_round(rows): pass", "another_round"),
        ("mapper2, reducer2 = mapper, reducer\ndef mapper2_final(): pass", "mapper2_final"),
    ],
)
def test_export_names_what_it_cannot_keep(command, code, feature):
    with pytest.raises(MapReduceError, match=feature):
        command("export job.py out", PLAIN + code)
    assert not os.path.exists("out")
