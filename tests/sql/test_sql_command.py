import gzip
import sqlite3
from contextlib import closing

import pytest

EVENTS = "robot,event,cm\nAda,bump,10\nBolt,bump,\nAda,bump,25\nAda,stall,4\n"
AVERAGE = "SELECT robot, AVG(cm) AS mean FROM events WHERE event = 'bump' GROUP BY robot"
EVERYTHING = (
    "SELECT DISTINCT team, COUNT(DISTINCT event), MAX(cm) FROM events "
    "LEFT JOIN robots USING (robot) GROUP BY team ORDER BY 2 DESC LIMIT 5"
)


@pytest.fixture(autouse=True)
def files(tmp_path):
    (tmp_path / "events.csv").write_text(EVENTS, encoding="utf-8")
    (tmp_path / "robots.jsonl.gz").write_bytes(gzip.compress(b'{"robot": "Ada", "team": "007"}'))


@pytest.mark.parametrize(
    "options", [["--kill", "2@map:50%"], ["--workers", "2"], ["--dask", "local"]], ids=str
)
def test_every_kind_of_step_runs_anywhere(mrsim, options):
    if "--dask" in options:
        pytest.importorskip("distributed", reason="the dask extra is not installed")
    done = mrsim(
        "sql",
        EVERYTHING,
        "events.csv",
        "robots.jsonl.gz",
        "--reducers",
        "2",
        "--split-size",
        "1KB",
        *options,
    )
    assert done.stdout == "007\t2\t25\nNULL\t1\tNULL\n"


def test_explain(mrsim):
    assert mrsim("sql", AVERAGE, "events.csv", "--explain").stdout == (
        "In events, robot is text, event is text and cm is a number.\n\n"
        "Step 1 of 1: GROUP BY robot\n"
        "  Map      Read each row of events. Keep it only if event = 'bump'.\n"
        "  Key      robot\n"
        "  Value    For AVG(cm): (cm, 1), a total and a count\n"
        "  Combine  Within each map task, add up the totals and the counts.\n"
        "  Reduce   Do the same with what every map task sent.\n"
        "           Only now divide total by count: an average of averages would be wrong.\n"
        "           Give robot and AVG(cm) as mean.\n"
    )
    text = mrsim("sql", EVERYTHING, "events.csv", "robots.jsonl.gz", "--explain").stdout
    assert [line.partition(": ")[2] for line in text.splitlines() if line.startswith("Step")] == [
        "LEFT JOIN events with robots",
        "remove repeats of event",
        "GROUP BY team",
        "DISTINCT",
        "ORDER BY and LIMIT",
    ]


def test_the_steps_open_in_the_stepper(mrsim):
    assert "(25, 1)" in mrsim("sql", AVERAGE, "events.csv", "--step").stdout


def test_saved_results_keep_names_and_nulls(mrsim, tmp_path):
    mrsim("sql", AVERAGE, "events.csv", "-o", "out.csv", "--report", "out.html")
    assert (tmp_path / "out.csv").read_bytes() == b"robot,mean\r\nAda,17.5\r\nBolt,\r\n"
    assert ">mean<" in (tmp_path / "out.html").read_text(encoding="utf-8")
    mrsim("sql", AVERAGE, "events.csv", "-o", "out.db")
    with closing(sqlite3.connect(tmp_path / "out.db")) as database:
        assert database.execute("SELECT mean FROM results").fetchall() == [(17.5,), (None,)]
    assert (
        "would destroy" in mrsim("sql", AVERAGE, "events.csv", "-o", "events.csv", status=2).stderr
    )


def test_a_chart_needs_two_columns(mrsim):
    assert (
        "selects 3"
        in mrsim("sql", "SELECT * FROM events", "events.csv", "--chart", status=2).stderr
    )


def test_folders_named_tables_and_bad_rows(mrsim, tmp_path):
    (tmp_path / "days").mkdir()
    (tmp_path / "days" / "1.csv").write_bytes(b"robot,cm\nAda,1\nAda,2,too,many\nAda,4\n")
    (tmp_path / "days" / "2.csv").write_bytes(b"CM;Robot\n8;Ada\n")
    query = "SELECT SUM(days.cm) FROM days JOIN picked USING (robot)"
    piped = "robot,n\nAda,1\n"
    assert "1.csv, line 3" in mrsim("sql", query, "days", "picked=-", input=piped, status=1).stderr
    done = mrsim("sql", query, "days", "picked=-", "--skip-bad-records", input=piped)
    assert done.stdout == "13\n" and "1 bad record" in done.stderr


def test_a_query_that_the_shell_has_cut_into_words(mrsim):
    assert "double quotes" in mrsim("sql", "'SELECT", "a", "FROM", "t'", "t.csv", status=2).stderr


def test_it_says_what_it_decided_and_left_out(mrsim, tmp_path):
    (tmp_path / "t.csv").write_text("Trials\nrobot,day,n\nA,Mon,1\nB,Tue,2\nTotal,,3\n", "utf-8")
    done = mrsim("sql", "SELECT SUM(n) FROM t", "t.csv")
    assert done.stdout == "3\n"
    for said in "t.csv: header on line 2; columns robot, day, n.", "t.csv, line 1", "t.csv, line 5":
        assert said in done.stderr


def test_an_output_may_not_become_part_of_a_table(mrsim, tmp_path):
    (tmp_path / "days").mkdir()
    (tmp_path / "days" / "1.csv").write_bytes(b"robot,cm\nAda,1\n")
    for table in ("days", "days=days/*.csv"):
        done = mrsim("sql", "SELECT * FROM days", table, "-o", "days/2.csv", status=2)
        assert "would become part of the input" in done.stderr
