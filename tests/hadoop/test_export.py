"""Exported scripts give the rows of `mrsim run`, or the job is refused by name."""

import io
import json
import os
import runpy
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from mapreduce_sim import JobError, MapReduceError, SettingsError
from mapreduce_sim.hadoop.export import runtime
from mapreduce_sim.jobs import ready_made

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the pipes need bash and sort")

# Two steps, with all that is awkward to send as text. Its rows depend on the order of values.
AWKWARD = (
    r'''
"""Both kinds of quotes are in this file, and so is a backslash: \\"""
from collections import Counter, namedtuple
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from fractions import Fraction

from mapreduce_sim import count

PARAMS = {"scale": 1}
Seen = namedtuple("Seen", "word times")
KEYS = [
    True, 1, 1.0, "1", Decimal("1.00"), None, (1, 2), (1.0, 2), (), "", "a", "A", "a b", "a\tb\n",
    "é", "\U0001f916", 0.5, Fraction(1, 2), Decimal("0.10"), Decimal("0.1"), 0.1, float("inf"),
    date(2013, 11, 17), datetime(2013, 11, 17), b"\xff", timedelta(hours=1), frozenset([1]),
    datetime(2013, 11, 17, 9, tzinfo=timezone.utc),
    datetime(2013, 11, 17, 10, tzinfo=timezone(timedelta(hours=1))),
]


def mapper(line):
    print("debug")
    count("lines, in all")
    number = int(line)
    yield KEYS[number % len(KEYS)], (number / 7 * PARAMS["scale"], Decimal(number) / 100)
    yield "others", [date(2020, 1, 1 + number % 28), {(1, 2): {3}}, Seen("x", Counter(line))]


def partitioner(key, reducers):
    return 0


def reducer(key, values):
    if key == "others":
        yield key, [(day, table, seen.times.most_common()) for day, table, seen in values]
    else:
        yield key, (sum(value[0] for value in values), sum(value[1] for value in values))
        yield "every key", key


def mapper2(row):
    key, result = row
    return [(key, repr(result)), (type(key).__name__, repr(key))]


def combiner2(key, texts):
    return (key, " ".join(texts))


reducer2 = combiner2

if __name__ == "__main__":
    import some_package_that_only_this_block_needs
'''
    + "QUOTES = '''three'''\n"
)
NUMBERS = "".join(f"{n * 37 % 101}\n" for n in range(101))


@pytest.fixture
def on_the_simulator(command, printed):
    """Run the printed `mrsim streaming` lines, and give the sorted rows and the summaries."""

    def run(text, source, *options):
        said = ""
        for line in printed(text, "On the simulated", source):
            said += command(*shlex.split(line)[1:], *options).stderr
        parts = [part.read_text(encoding="utf-8") for part in Path("OUTPUT").glob("part-*")]
        return sorted("".join(parts).splitlines()), said

    return run


def test_one_job_file_gives_the_same_rows_everywhere(
    mrsim, command, here, through_sort, on_the_simulator
):
    pytest.importorskip("distributed", reason="the dask extra is not installed")
    here({"job.py": AWKWARD, "in.txt": NUMBERS})
    job = ["job.py", "in.txt", "--param", "scale=3"]
    rows = command("run", *job).stdout
    assert "\n1.0\t2\t" in rows and "\nTrue\t" in rows and len(rows.splitlines()) > 30
    assert mrsim("run", *job, "--workers", "2").stdout == rows
    assert mrsim("run", *job, "--dask", "local").stdout == rows

    text = command("export", "job.py", "my scripts", "--param", "scale=3").stdout
    assert "partitioner is left out" in text
    os.remove("job.py")
    assert through_sort(text, "in.txt").stdout == rows
    options = ["--reducers", "2", "--kill", "1@shuffle", "-D", "mapreduce.job.maps=2"]
    streamed, said = on_the_simulator(text, "in.txt", *options)
    assert streamed == sorted(rows.splitlines())
    assert "job, lines; in all: 101" in said


def test_any_kind_of_sort_will_do(command, here, through_sort):
    here({"in.txt": "\ufeffa A a\r\nA é\ra"})
    text = command("export", "word_count", "out").stdout
    assert sorted(os.listdir("out")) == ["combiner.py", "mapper.py", "reducer.py"]
    assert through_sort(text, "in.txt", "sort -f").stdout == "A\t2\na\t3\né\t1\n"
    as_hadoop = through_sort(text, "in.txt", env={"mapreduce_task_partition": "0"})
    assert sorted(as_hadoop.stdout.splitlines()) == ["A\t2", "a\t3", "é\t1"]


def test_a_combiner_keeps_values_in_order_however_hadoop_merges_splits(command, here):
    job = "def mapper(line):\n    return [(0, line)]\ndef reducer(key, texts):\n"
    here({"job.py": job + "    return (key, ''.join(texts))\ncombiner = reducer\n"})
    command("export", "job.py", ".")

    def task(script, text, start=0):
        env = {
            **os.environ,
            "mapreduce_task_partition": "0",
            "mapreduce_map_input_file": "file:/in.txt",
            "mapreduce_map_input_start": str(start),
        }
        return subprocess.check_output([sys.executable, script], input=text, env=env)

    first, second, third = (task("mapper.py", b"%d\n-\n" % n, n) for n in (0, 4, 10))
    combined = task("combiner.py", third + first)
    assert combined.count(b"\n") == 2
    assert task("reducer.py", second + combined) == b"0\t0-4-10-\n"


def test_the_hadoop_line(command, printed):
    text = command("export", "word_count", "out").stdout
    (line,) = printed(text, "On Hadoop", "books")
    assert line.startswith("hadoop jar ") and line.endswith(
        ".jar -files out/mapper.py,out/combiner.py,out/reducer.py -input books -output OUTPUT "
        '-mapper "python3 mapper.py" -combiner "python3 combiner.py" -reducer "python3 reducer.py"'
    )


FACTS = [
    {"id": 1, "time": 1, "entity": "Bolt", "attribute": "team", "value": "Owls"},
    {"id": 2, "time": 2, "entity": "Bolt", "attribute": "team", "value": "Hawks"},
]


REPEATING = {"kmeans", "pagerank", "shortest_paths"}


@pytest.mark.parametrize("name", sorted(ready_made().keys() - REPEATING - {"join"}))
def test_every_ready_made_job(command, here, through_sort, name):
    options = {"calls_per": ["--param", "by=minute"], "state_at": ["--param", "at=1"]}.get(name, [])
    if name == "state_at":
        here({"in.txt": "".join(json.dumps(fact) + "\n" for fact in FACTS)})
    else:
        kind = {"cal": "sip", "cre": "cdr"}.get(name[:3], "robots")
        options += ["--year", "2013"] * (kind == "sip")
        command("generate", kind, "--count", 30, "--output", "in.txt")
    rows = command("run", name, "in.txt", *options).stdout
    assert rows
    assert through_sort(command("export", name, "out", *options).stdout, "in.txt").stdout == rows


def test_a_table_is_read_a_whole_file_at_a_time(command, here, through_sort, on_the_simulator):
    here({"in/a.csv": "robot;event\nAda;bump\nBolt;bump\n", "in/b.csv": "event,robot\nbump,Ada\n"})
    text = command("export", "count_bumps", "out", "--format", "csv").stdout
    assert on_the_simulator(text, "in", "--split-size", "5")[0] == ["Ada\t2", "Bolt\t1"]
    split = through_sort(text, "< in/a.csv", env={"mapreduce_map_input_start": "12"}, status=1)
    assert "csv format needs whole files" in split.stderr


def sip_log(day):
    return (
        f"{day} 10:00:00 got\nINVITE sip:911@example.net SIP/2.0\nCall-ID: {day[:2]}\n"
        "To: <sip:911@example.net>\nCSeq: 1 INVITE\n\n"
    )


def cdrs(day, amount):
    return f"time,amount\n{day} 10:00,{amount}\n"


@pytest.fixture
def as_on_hadoop(monkeypatch):
    """Run the scripts in `out`, one mapper for each file. In this process, which is quicker."""

    def task(role, data, file=""):
        script = runpy.run_path(f"out/{role}.py")
        job = runtime.JobFile(script["NAME"], script["JOB"], script["PARAMS"])
        with monkeypatch.context() as patch:
            patch.setenv("mapreduce_task_partition", "0")
            patch.setenv("mapreduce_map_input_file", f"file:/{file}")
            patch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data), "utf-8"))
            patch.setattr(sys, "stdout", out := io.TextIOWrapper(io.BytesIO(), "utf-8"))
            runtime.main(job, role, 1, runtime.Settings(script["READINGS"], script["REDUCERS"]))
        return out.buffer.getvalue()

    def run(*files):
        data = b"".join(task("mapper", Path(file).read_bytes(), file) for file in files)
        for role in ("combiner", "reducer"):
            if os.path.exists(f"out/{role}.py"):
                data = task(role, b"".join(sorted(data.splitlines(keepends=True))))
        return data.decode()

    return run


TIMES = "def mapper(record):\n    return [(record.time, 1)]\n"


def test_logs_rotated_over_new_year_are_refused(command, here, as_on_hadoop):
    here({"job.py": TIMES + "reducer = None", "nov": sip_log("30 Nov"), "dec": sip_log("31 Dec")})
    here({"jan": sip_log("01 Jan"), "joined": sip_log("31 Dec") + sip_log("01 Jan")})
    options = ["--format", "sip", "--year", "2013"]
    assert "-numReduceTasks 0" not in command("export", "job.py", "out", *options).stdout
    assert as_on_hadoop("dec", "nov") == command("run", "job.py", "dec", "nov", *options).stdout
    with pytest.raises(SystemExit, match=r"(?s)New Year: file:/jan\s+begins in 2014.*Join the"):
        as_on_hadoop("jan", "dec")
    assert as_on_hadoop("joined") == command("run", "job.py", "jan", "dec", *options).stdout != ""


def test_cdr_files_must_agree(command, here, as_on_hadoop):
    job = TIMES + "FORMAT = 'cdr'\ncombiner = reducer = lambda key, ones: (key, sum(ones))"
    here({"job.py": job, "a": cdrs("13/1/2020", "€1"), "b": cdrs("14/1/2020", "€2")})
    command("export", "job.py", "out", "--format", "csv")
    assert as_on_hadoop("b", "a") == command("run", "job.py", "a", "b").stdout != ""
    for day, amount, message in [
        ("14/1/2020", "£2", "same currency.*a: EUR.*b: GBP"),
        ("14/1/2020", "2", "same currency.*a: EUR.*b: none"),
        ("2/1/2020", "€2", "--date-order.*to `mrsim export`"),
    ]:
        here({"b": cdrs(day, amount)})
        with pytest.raises(SystemExit, match=f"(?s){message}"):
            as_on_hadoop("b", "a")


@pytest.mark.parametrize("format", ["cdr", "sip"])
def test_each_file_keeps_the_date_order_that_it_proves(command, here, as_on_hadoop, format):
    entry = sip_log if format == "sip" else lambda day: cdrs(day, "1.00")
    here({"a": entry("13/1/2020") + entry("2/1/2020"), "b": entry("1/14/2020") + entry("3/1/2020")})
    here({"job.py": "mapper = lambda record: [(f'{record.time:%d %b}', 1)]\nreducer = None"})
    command("export", "job.py", "out", "--format", format)
    rows = command("run", "job.py", "a", "b", "--format", format).stdout
    assert rows == "01 Mar\t1\n02 Jan\t1\n13 Jan\t1\n14 Jan\t1\n"
    assert sorted(as_on_hadoop("b", "a").splitlines()) == rows.splitlines()


def test_files_with_one_name_in_two_folders_stay_in_order(command, here, as_on_hadoop):
    job = "def mapper(line):\n    return [(0, line)]\nreducer = lambda k, v: (k, ''.join(v))"
    here({"job.py": job, "1/log": "a\nb\n", "2/log": "c\nd\n"})
    command("export", "job.py", "out")
    assert as_on_hadoop("2/log", "1/log") == "0\tabcd\n"


def test_map_only_steps_with_a_helper_and_a_word_list(
    command, here, through_sort, on_the_simulator
):
    here(
        {
            "code/job.py": "from pathlib import Path\nfrom tools import text\n"
            "STOP = (Path(__file__).parent / 'stop.txt').read_text().split()\n"
            "def mapper(line):\n    return [(w, line) for w in line.split() if w not in STOP]\n"
            "def mapper2(row):\n    return [('all', text.shout(row))]\n"
            "reducer = reducer2 = None\n",
            "code/tools/text.py": "from .marks import END\ndef shout(row):\n"
            "    return ':'.join(row).upper() + END\n",
            "code/tools/marks.py": "END = '!'",
            "code/stop.txt": "the",
            "in.txt": "b the\na b\n",
        }
    )
    rows = "all\tA:A B!\nall\tB:B THE!\nall\tB:A B!\n"
    assert command("run", "code/job.py", "in.txt").stdout == rows
    text = command("export", "code/job.py", "out").stdout
    assert through_sort(text, "in.txt").stdout == rows
    assert on_the_simulator(text, "in.txt")[0] == sorted(rows.splitlines())


def test_a_mistake_is_explained_and_no_partial_result_is_given(command, here, through_sort):
    job = "def mapper(line):\n    return [(int(line), 1)]\nreducer = lambda k, v: (k, sum(v))"
    here({"job.py": job, "in.txt": "1\nx\n"})
    done = through_sort(command("export", "job.py", "out").stdout, "in.txt", status=1)
    said = done.stderr
    assert done.stdout == "" and "The script before this one failed" in said
    assert "in.txt, line 2" in said and "job.py, line 2:   return [(int(line)" in said
    assert "mapreduce_sim" not in said


@pytest.mark.parametrize(
    "code, options, kind, message",
    [
        ("import click", [], JobError, "job.py imports click.\n"),
        ("import uses_rich", [], JobError, "imports uses_rich, which needs rich"),
        ("__import__('click')", [], JobError, "No module named 'click'"),
        ("STOP = 'data/stop.txt'", [], JobError, "names the file data/stop.txt"),
        ("", ["--skip-bad-records"], SettingsError, "do not support --skip-bad-records"),
        ("", ["--encoding", "utf-16"], SettingsError, "cannot cut utf-16"),
        ("", ["--year", "2013"], SettingsError, "--year does nothing"),
        ("FORMAT = 'xml'", [], SettingsError, "no input format called 'xml'"),
    ],
)
def test_refusals(command, here, code, options, kind, message):
    job = f"{code}\ndef mapper(line):\n    return []\nreducer = None\n"
    here({"job.py": job, "uses_rich.py": "import rich", "data/stop.txt": ""})
    with pytest.raises(kind) as caught:
        command("export", "job.py", "out", *options)
    assert message in str(caught.value)
    assert not os.path.exists("out")


def test_a_partitioner_that_matters_may_not_use_hash(command, here):
    job = "mapper = lambda line: [(line, 1)]\nreducer = lambda key, ones: (key, sum(ones))\n"
    job += "partitioner = lambda key, n: hash(key) % n\n"
    here({"plain.py": job, "job.py": job + "reducer_final = lambda: []"})
    assert "partitioner is left out" in command("export", "plain.py", "plain").stdout
    with pytest.raises(MapReduceError, match=r"hash\(\) differs"):
        command("export", "job.py", "out")


def test_nothing_is_overwritten(command, here):
    here({"reducer.py": "my own work"})
    with pytest.raises(MapReduceError, match="already has reducer.py"):
        command("export", "word_count", ".")
    assert os.listdir() == ["reducer.py"] and Path("reducer.py").read_bytes() == b"my own work"
