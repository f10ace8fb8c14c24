"""Hooks, sorting, named inputs, rounds, and pairs that are reused."""

import tracemalloc
from decimal import Decimal
from textwrap import dedent

import pytest

from mapreduce_sim import (
    Cluster,
    Inputs,
    Job,
    JobError,
    SettingsError,
    Step,
    input_name,
    load_job,
    map_phase,
    reduce_phase,
    run,
    shuffle,
    simulate,
)
from mapreduce_sim.engine import events, merge, scheduler
from mapreduce_sim.marker.probe.jobs import ProbedJobRun
from mapreduce_sim.usercode.load import job_from_namespace
from mapreduce_sim.usercode.perturb import MARKER_DISTURBANCES

LINES = ["a b a", "b c", "a", "c c d"] * 3
COUNTS = [("a", 9), ("b", 6), ("c", 9), ("d", 3)]
FAILING = Cluster(kill=["1@shuffle", "2@reduce"], slow=[3])
SUM = "def reducer(key, values):\n    return (key, sum(values))\n"
PLAIN = "def mapper(line):\n    return [(line, 1)]\n" + SUM


def total(key, values):
    return (key, sum(values))


def job_of(code):
    """As the marker builds a job: from a namespace, with no file."""
    names = {"__name__": "submission"}
    exec(dedent(code), names)
    return job_from_namespace(names, "job.py")


# None of these resets its state, so only the engine can keep the tasks apart.
STATES = {
    "a Counter": ("c = Counter()", "c.update(line.split())", "c.items()"),
    "a rebound name": ("c = ()", "global c; c += tuple(line.split())", "Counter(c).items()"),
    "nested": (
        "c = {'all': [deque()]}",
        "c['all'][0].extend(line.split())",
        "Counter(c['all'][0]).items()",
    ),
    "a class": ("class C:\n    s = ''", "C.s += ' ' + line", "Counter(C.s.split()).items()"),
    "slots": (
        "class C:\n    __slots__ = ['s']\nc = C()\nc.s = ''",
        "c.s += ' ' + line",
        "Counter(c.s.split()).items()",
    ),
    "a default": (
        "def kept(c=[]):\n    return c",
        "kept().extend(line.split())",
        "Counter(kept()).items()",
    ),
    "an array": (
        "c = array('B')",
        "c.extend(map(ord, line.split()))",
        "Counter(map(chr, c)).items()",
    ),
    "an array in a class": (
        "class C:\n    c = array('B')",
        "C.c.extend(map(ord, line.split()))",
        "Counter(map(chr, C.c)).items()",
    ),
    "a priority queue": (
        "from queue import PriorityQueue\nc = PriorityQueue()",
        "list(map(c.put, line.split()))",
        "Counter(c.queue).items()",
    ),
    "a graph": (
        "from networkx import MultiDiGraph\nc = MultiDiGraph()",
        "c.add_edges_from((word, 0) for word in line.split())",
        "Counter(word for word, _ in c.edges()).items()",
    ),
    "a global that is never named": (
        "",
        "globals().setdefault('c', []).extend(line.split())",
        "Counter(globals().get('c', [])).items()",
    ),
    "a cache": (
        "from functools import cache\n@cache\ndef kept():\n    return []",
        "kept().extend(line.split())",
        "Counter(kept()).items()",
    ),
}


def combining_in_mapper(kind):
    top, add, pairs = STATES[kind]
    return (
        f"from array import array\nfrom collections import Counter, deque\n{top}\n"
        f"def mapper(line):\n    {add}\n    return []\n"
        f"def mapper_final():\n    return {pairs}\n{SUM}"
    )


@pytest.mark.parametrize("kind", STATES)
def test_state_belongs_to_one_task_wherever_it_is_kept(kind):
    job = job_of(combining_in_mapper(kind))
    assert run(job, LINES, FAILING).rows == run(job, LINES).rows == COUNTS


def test_state_belongs_to_one_task_on_every_executor(tmp_path, backend):
    (tmp_path / "tally.py").write_text("words = []\n", encoding="utf-8")
    code = "import tally\ndef mapper(line):\n    tally.words += line.split()\n    return []\n"
    code += f"def mapper_final():\n    return [(word, 1) for word in tally.words]\n{SUM}"
    (tmp_path / "job.py").write_text(code, encoding="utf-8")
    assert run(load_job(tmp_path / "job.py"), LINES, FAILING, backend=backend).rows == COUNTS


@pytest.mark.parametrize("statement", ["import late_tally as tally", "from late import tally"])
def test_state_in_a_module_that_a_function_imports(tmp_path, statement):
    (tmp_path / "late").mkdir()
    for name in ["late_tally.py", "late/tally.py"]:
        (tmp_path / name).write_text("words = []\n", encoding="utf-8")
    code = f"def mapper(line):\n    {statement}\n    tally.words += line.split()\n    return []\n"
    code += f"def mapper_final():\n    {statement}\n    return [(w, 1) for w in tally.words]\n{SUM}"
    (tmp_path / "job.py").write_text(code, encoding="utf-8")
    assert run(load_job(tmp_path / "job.py"), LINES, FAILING).rows == COUNTS


def test_tasks_may_write_to_one_open_file_but_not_read_it(tmp_path):
    names = {}
    exec("def log():\n    print('began', file=f)\ndef read():\n    f.read()", names)
    with open(tmp_path / "log", "w+", encoding="utf-8") as names["f"]:
        result = run(Job(lambda line: [], total, mapper_init=names["log"]), LINES)
        with pytest.raises(JobError, match=r"cannot share f, .* in mapper_init"):
            run(Job(lambda line: [], total, mapper_init=names["read"]), LINES)
    assert (tmp_path / "log").read_text(encoding="utf-8") == "began\n" * result.summary.splits


def test_hooks_run_when_there_is_no_input():
    job = Job(
        lambda line: [], total, mapper_final=lambda: [("m", 0)], reducer_final=lambda: ("r", 0)
    )
    cluster, rows = Cluster(reducers=2, kill=["1@shuffle"]), [("m", 0), ("r", 0), ("r", 0)]
    assert run(job, [], cluster).rows == rows
    assert run(Job(lambda line: [], total).then(job), LINES, cluster).rows == rows


def test_a_step_can_be_built_from_an_object(backend):
    class Tally:
        def __init__(self):
            self.words = []

        def mapper(self, line):
            self.words += line.split()
            return []

        def final(self):
            return [(word, 1) for word in self.words]

    tally = Tally()
    job = Job.from_steps([Step(tally.mapper, total, mapper_final=tally.final)])
    assert run(job, LINES, FAILING, backend=backend).rows == COUNTS
    assert tally.words == []


def test_each_hook_runs_once_in_each_task_and_may_give_pairs():
    job = Job(
        lambda line: [],
        total,
        mapper_init=lambda: [("began", 1)],
        mapper_final=lambda: [("ended", 1)],
        reducer_init=lambda: ("opened", 1),
        reducer_final=lambda: None,
    )
    result = run(job, LINES, Cluster(reducers=2, kill=["1@shuffle"]))
    tasks = result.summary.splits
    assert result.rows == [("began", tasks), ("ended", tasks), ("opened", 1), ("opened", 1)]


def test_sort_key_orders_each_keys_values():
    job = Job(lambda n: [(n % 2, n)], lambda k, v: (k, v), sort_key=lambda n: -n)
    assert run(job, range(6), FAILING).rows == [(0, [4, 2, 0]), (1, [5, 3, 1])]
    with pytest.raises(JobError, match="cannot be put in order"):
        run(Job(lambda n: [(0, n)], total, sort_key=lambda n: n or None), range(3))


@pytest.fixture
def many_buckets(monkeypatch):
    monkeypatch.setattr(scheduler, "BUCKET_INPUT", 2_000)
    monkeypatch.setattr(merge, "FITS_IN_MEMORY", 0)
    monkeypatch.setattr(merge, "PAGE", 20)


def test_money_keeps_its_order_and_its_places_across_buckets(many_buckets):
    def mapper(n):
        money = Decimal(n).scaleb(-2)
        return [(n % 7, money), ("mixed", n if n % 900 == 450 else money)]

    def reducer(key, values):
        return (key, repr(values))

    rows = run(Job(mapper, reducer), range(3000), Cluster(reducers=1)).rows
    assert rows == reduce_phase(reducer, shuffle(map_phase(mapper, range(3000))))


@pytest.mark.parametrize("on_disk", [False, True])
@pytest.mark.parametrize("odd", [0, 254, 255, 256, -1, True, 1.0, "1", Decimal("1")], ids=repr)
def test_counts_keep_their_order_and_their_type_beside_any_other_value(monkeypatch, odd, on_disk):
    if on_disk:
        monkeypatch.setattr(scheduler, "BUCKET_INPUT", 10_000)
        monkeypatch.setattr(merge, "FITS_IN_MEMORY", 0)

    def mapper(n):
        return [(n % 1000, odd if n in (7, 4321) else n % 3)]

    def reducer(key, values):
        return (key, repr(values))

    rows = run(Job(mapper, reducer), range(8000), Cluster(reducers=1)).rows
    assert rows == reduce_phase(reducer, shuffle(map_phase(mapper, range(8000))))


def test_a_reducer_meets_its_keys_in_order_across_buckets(many_buckets):
    met = []

    def reducer(key, values):
        met.append(key)
        return (key, values)

    def mapper(n):
        return [(n * 37 % 500, n), (f"k{n % 7}", n), ((n % 3, None), n)]

    rows = run(Job(mapper, reducer), range(3000), Cluster(reducers=1)).rows
    assert met == [key for key, _ in rows]
    assert rows == reduce_phase(reducer, shuffle(map_phase(mapper, range(3000))))


def test_a_reducer_does_not_hold_its_whole_partition(many_buckets):
    def reducer(key, values):
        return (key, tracemalloc.get_traced_memory()[0])

    job = Job(lambda n: [(n % 100, f"{n:1000}")], reducer, reducer_init=tracemalloc.start)
    try:
        held = dict(run(job, range(8000), Cluster(reducers=1)).rows).values()
    finally:
        tracemalloc.stop()
    assert 0 < max(held) < 8000 * 1000 / 4


def test_what_is_given_is_copied_at_once():
    kept = []

    def yielding(line):
        pair = [None, kept]
        for word in line.split():
            pair[0], kept[:] = word, [word]
            yield pair

    def returning(line):
        kept[:] = [line]
        return [(line, ({"kept": kept},))]

    def reusing(key, values):
        kept[:] = values
        return (key, kept)

    def unpacking(key, values):
        row = [key, None]
        for row[1] in values:
            yield row

    by_word = [("a", ["a"]), ("b", ["b"])]
    assert map_phase(yielding, ["a b"]) == run(Job(yielding, None), ["a b"]).rows == by_word
    assert run(Job(yielding, unpacking, unpacking), ["a b"]).rows == by_word
    assert run(Job(lambda _: [], None, mapper_final=lambda: yielding("a b")), [0]).rows == by_word
    whole = Cluster(reducers=1, split_size="1MB")
    assert run(Job(returning, reusing), ["a", "b"], whole).rows == [
        (word, [({"kept": [word]},)]) for word in "ab"
    ]
    assert run(Job(lambda n: [(0, n)], unpacking, unpacking), [1, 2], whole).rows == [
        (0, 1),
        (0, 2),
    ]


def test_inputs_have_names_and_their_own_mappers():
    mappers = {"LEFT*": lambda n: [(input_name(), n)], "*": lambda n: [(input_name(), -n)]}
    inputs = Inputs({"data/left.txt": [1, 2], "leftovers/right.txt": [3]})
    assert run(Job(mappers, total), inputs).rows == [
        ("data/left.txt", 3),
        ("leftovers/right.txt", -3),
    ]
    with pytest.raises(JobError, match="nothing for leftovers/right.txt"):
        run(Job({"left*": mappers["*"]}, total), inputs, skip_bad_records=True)
    with pytest.raises(JobError, match="only in the first step's mapper"):
        run(Job(lambda n: [(n, n)], lambda k, v: (k, input_name())), inputs)


HALVING = """
REPEAT_STEPS = [2, 3]
STATE = {"rounds": 0}
def mapper(n):
    return [(n, n)]
reducer = None
def mapper2(row):
    return [(row[0], row[1] // 2)]
def reducer2(key, values):
    return (key, values[0])
def mapper3(row):
    return [row]
reducer3 = None
def another_round(rows):
    STATE["rounds"] += 1
    return any(n > 1 for _, n in rows)
def mapper4(row):
    return [(row[0], STATE["rounds"])]
reducer4 = None
"""


def test_rounds_repeat_some_steps_and_start_afresh_each_run():
    job = job_of(HALVING)
    for _ in range(2):
        history = list(simulate(job, [3, 9], Cluster(kill=["2@round2:step3", "3@round9"])))
        result = history[-1].result
        assert (result.rows, result.state) == ([(3, 3), (9, 3)], {"rounds": 3})
    seen = [
        (e.round, e.step) if isinstance(e, events.StepStarted) else "died"
        for e in history
        if isinstance(e, (events.StepStarted, events.NodeDied))
    ]
    assert seen == [(0, 1), (1, 2), (1, 3), (2, 2), (2, 3), "died", (3, 2), (3, 3), (0, 4)]
    assert "3@round9:start: the job finished first" in str(result.summary)


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("def mapper3(row):\n    STATE['rounds'] = 99\n    return [row]", "A task changed STATE"),
        ("STATE['seen'] = []\ndef mapper3_final(): STATE['seen'].append(1)", "A task changed"),
        ("ALL = STATE['all'] = [1]\nmapper3 = lambda row: [row] * len(ALL)", r"Write STATE\['all"),
    ],
)
def test_state_that_would_not_reach_the_next_round_is_an_error(code, message):
    with pytest.raises(JobError, match=message):
        run(job_of(HALVING + code), [9])


def test_the_limit_on_rounds():
    assert run(job_of(HALVING + "MAX_ROUNDS = 3"), [9]).summary.rounds == 3
    with pytest.raises(JobError, match="not finished after 2 rounds"):
        run(job_of(HALVING + "MAX_ROUNDS = 2"), [9])


@pytest.mark.parametrize(
    ("kill", "reason"),
    [("1@step5", "has 4 steps"), ("1@round101", "at most 100"), ("1@round1:step4", "not part of")],
)
def test_a_kill_that_could_never_happen(kill, reason):
    with pytest.raises(SettingsError, match=reason):
        run(job_of(HALVING), [9], Cluster(kill=kill))


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("def mapper_finish(): pass", "Call it mapper_final"),
        ("def maper_init(): pass", "Call it mapper_init"),
        ("def reduce_setup(): pass", "Call it reducer_init"),
        ("def mapper_final2(): pass", "Call it mapper2_final"),
        ("def mapper2_final(): pass", "no function called mapper2"),
        ("def combiner_init(): pass", "A combiner has no hooks"),
        ("def cleanup(): pass", "Call it mapper_final or reducer_final"),
        ("def sortKey(value): pass", "Call it sort_key"),
        ("def another_rounds(rows): pass", "Call it another_round"),
        ("MAX_ROUNDS = 5", "Only a job that defines another_round"),
        ("def another_round(rows): pass\nMAX_ROUND = 5", "Call it MAX_ROUNDS"),
        ("def another_round(rows): pass\nREPEAT_STEPS = [2]", "The job's last is 1"),
        ("reducer = None\ndef sort_key(value): pass", "sort_key would never run"),
        ("def mapper_init(line): pass", r"def mapper_init\(\):"),
        ("def mapper_final(): return ('a', 1)", "returned one pair"),
        ("def another_round(rows): pass", "must return True or False"),
        ("n = []\ndef another_round(rows):\n    n.append(1)\n    return False", "changed n,"),
        ("def another_round(rows):\n    global n\n    n = 1\n    return False", "changed n,"),
    ],
)
def test_a_slip_is_an_error_and_not_silence(code, message):
    with pytest.raises(JobError, match=message):
        run(job_of(PLAIN + code), ["a"])


def test_a_helper_with_a_similar_name_is_left_alone():
    code = "MAX_ROUNDS = 2\ndef map_start(line):\n    return [(line, MAX_ROUNDS)]\n"
    assert run(job_of(code + "mapper = map_start\n" + SUM), ["a"]).rows == [("a", 2)]


@pytest.mark.parametrize("how", MARKER_DISTURBANCES)
def test_the_marker_runs_such_jobs(how):
    assert ProbedJobRun().rows(job_of(combining_in_mapper("a Counter")), LINES, how) == COUNTS
    assert ProbedJobRun().rows(job_of(HALVING), [3, 9], how) == [(3, 3), (9, 3)]
    job = Job(lambda n: [(input_name(), n)], lambda k, v: (k, v), sort_key=abs)
    assert ProbedJobRun().rows(job, {"a": [3, 1, 2], "b": [4]}, how) == [
        ("a", [1, 2, 3]),
        ("b", [4]),
    ]


def test_a_failure_is_not_blamed_on_a_reused_pair_that_it_left_half_made():
    pair = []

    def mapper(line):
        pair[:] = ["n"]
        pair.append(int(line))
        return [pair]

    job, lines, whole = Job(mapper, total), ["1", "x", "2"], Cluster(split_size="1MB")
    assert run(job, lines, whole, skip_bad_records=True).rows == [("n", 3)]
    with pytest.raises(JobError, match="mapper failed: ValueError"):
        run(job, lines, whole)
