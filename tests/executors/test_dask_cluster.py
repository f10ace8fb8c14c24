"""Jobs on a real scheduler and real workers, which share no folder or module with the driver."""

import asyncio
import gzip
import os
import socket
import ssl
import subprocess
import sys
import tempfile
from contextlib import closing, nullcontext
from http.client import HTTPConnection

import psutil
import pytest

from mapreduce_sim import (
    Cluster,
    Files,
    InputError,
    Job,
    JobError,
    MapReduceError,
    load_job,
    read,
    run,
    simulate,
)
from mapreduce_sim.common.parent_process import READY
from mapreduce_sim.engine.events import TaskFinished
from mapreduce_sim.executors.dask import connection as dask_connection
from mapreduce_sim.executors.dask import worker as dask_worker
from mapreduce_sim.executors.dask.executor import dask_cluster

WORDS = Job(lambda line: [(word, 1) for word in line.split()], lambda k, v: (k, sum(v)))
TEXT = "".join(f"w{n % 7} w{n * n % 11} café\n" for n in range(400))
REDUCER = "\ndef reducer(key, values):\n    return (key, sum(values))\n"
SMALL = Cluster(nodes=2, split_size="1KB")

# In each process this names a different folder, as one path does on different computers.
HERE = "/proc/self/cwd"
needs_private_folders = pytest.mark.skipif(not os.path.isdir(HERE), reason="needs Linux's /proc")


@pytest.fixture
def job_from(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path[:])
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def load(text):
        (tmp_path / "job.py").write_text(text + REDUCER, encoding="utf-8")
        return load_job(tmp_path / "job.py")

    yield load
    for name in [name for name in sys.modules if name.startswith("beside_")]:
        del sys.modules[name]


def with_a_death(real, job, source, then=lambda: None):
    """Kill a worker that holds map output, as soon as the first map task has finished."""
    killed = False
    for event in simulate(job, source, SMALL, backend=dask_cluster(real.address, patience=60)):
        if isinstance(event, TaskFinished) and not killed:
            held = real.client.has_what()
            holder = max(held, key=lambda worker: sum("map1" in key[0] for key in held[worker]))
            assert held[holder]
            pid = real.client.run(os.getpid, workers=[holder])[holder]
            family = {
                p: [p.pid, *(c.pid for c in psutil.Process(p.pid).children())] for p in real.workers
            }
            real.kill(next(process for process, pids in family.items() if pid in pids))
            killed = True
            then()
    assert killed and not hasattr(event, "error"), event
    return event


def test_one_of_two_workers_is_killed_and_the_rows_are_the_same(real, tmp_path):
    (tmp_path / "words.txt").write_text(TEXT, encoding="utf-8")
    job = WORDS.then(Job(lambda row: [(row[1], row[0])], lambda key, words: (key, words)))
    last = with_a_death(real, job, Files(tmp_path / "words.txt"))
    assert len(real.client.nthreads()) == 1
    assert last.result.rows == run(job, TEXT.splitlines()).rows


@needs_private_folders
def test_packed_input_reaches_workers_that_cannot_see_the_drivers_copy(real, tmp_path, monkeypatch):
    (tmp_path / "words.gz").write_bytes(gzip.compress(TEXT.encode()))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tempfile, "tempdir", HERE)
    source, expected = Files("words.gz"), run(WORDS, TEXT.splitlines()).rows
    assert source.files[0].path.startswith(HERE)

    def replace_every_worker():
        real.kill(*real.workers)
        real.hire(2)

    assert with_a_death(real, WORDS, source, replace_every_worker).result.rows == expected
    assert not [left for worker in real.workers for left in worker.home.rglob("mrsim-*")]


def test_the_first_lines_of_a_packed_table_reach_the_workers(real, tmp_path):
    (tmp_path / "t.gz").write_bytes(gzip.compress(b"robot,n\nAda,1\nBo,5\nPage 1 of 1,\n"))
    job = Job(lambda row: [(row["robot"], row["n"])], None)
    records = read(tmp_path / "t.gz", format="csv", last_line=3)
    rows = run(job, records, backend=dask_cluster(real.address)).rows
    assert rows == [("Ada", "1"), ("Bo", "5")]


@needs_private_folders
def test_a_path_that_is_missing_or_different_on_a_worker(real, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "log.txt").write_bytes(b"a b\n")
    source, backend = Files(f"{HERE}/log.txt"), dask_cluster(real.address)
    with pytest.raises(
        InputError, match=r"worker at tcp://\S+ cannot read /proc/.*log.txt: No such"
    ):
        run(WORDS, source, backend=backend)
    for worker in real.workers:
        (worker.home / "log.txt").write_bytes(b"a c\n")
    with pytest.raises(InputError, match="has a different /proc/self/cwd/log.txt"):
        run(WORDS, source, backend=backend)
    for worker in real.workers:
        (worker.home / "log.txt").write_bytes(b"a b\n")
    assert run(WORDS, source, backend=backend).rows == [("a", 1), ("b", 1)]


def test_modules_beside_the_job_are_sent_afresh_each_time(real, job_from, tmp_path):
    (tmp_path / "beside_kit").mkdir()
    (tmp_path / "beside_kit" / "__init__.py").write_bytes(b"from .scale import TIMES")
    (tmp_path / "beside_job.py").write_bytes(b"from beside_kit import TIMES")
    job = job_from(
        "def mapper(word):\n    import beside_job\n"
        "    return [(word, beside_job.TIMES), (beside_job.__file__, 0)]"
    )
    for times in (2, 3):
        (tmp_path / "beside_kit" / "scale.py").write_text(f"TIMES = {times}", encoding="utf-8")
        rows = dict(run(job, ["a"], backend=dask_cluster(real.address)).rows)
        assert rows.pop("a") == times
        assert [path.startswith(str(real.folder)) for path in rows] == [True]


@pytest.mark.parametrize(
    "text",
    [
        "import beside_us_only\ndef mapper(word): return []",
        "def mapper(word):\n    import beside_us_only",
    ],
)
def test_a_package_that_only_the_driver_has(real, job_from, tmp_path, text):
    (tmp_path / "installed").mkdir()
    (tmp_path / "installed" / "beside_us_only.py").touch()
    sys.path.append(str(tmp_path / "installed"))
    with pytest.raises(
        JobError, match=r"worker at \S+ does not have beside_us_only, which the job"
    ):
        run(job_from(text), ["a"], backend=dask_cluster(real.address))


@pytest.mark.parametrize(
    "text", ["open('stop').close()\nmapper = lambda word: []", "mapper = lambda word: open('stop')"]
)
def test_a_file_that_only_the_driver_has(real, job_from, tmp_path, monkeypatch, text):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "stop").touch()
    with pytest.raises(JobError, match=r"(?s)cannot open stop on the Dask worker at .*not sent"):
        run(job_from(text), ["a"], backend=dask_cluster(real.address))


def test_a_cluster_with_another_build_or_none(real, monkeypatch):
    monkeypatch.setattr(dask_worker, "RELEASE", "a later build")
    with pytest.raises(MapReduceError, match=r"(?s)scheduler has Python 3.*need a later build"):
        run(WORDS, ["a"], backend=dask_cluster(real.address))
    monkeypatch.setattr(dask_worker, "__name__", "not_installed_there")
    with pytest.raises(MapReduceError, match="does not have the package mapreduce-sim"):
        run(WORDS, ["a"], backend=dask_cluster(real.address))


def test_what_a_job_prints_comes_back_on_standard_error(real, capsys):
    job = Job(lambda n: print("x" * n) or [(n, 1)], None)
    rows = run(job, [3, 10**6], Cluster(split_size=1), backend=dask_cluster(real.address)).rows
    out, err = capsys.readouterr()
    assert (rows, out) == ([(3, 1), (10**6, 1)], "")
    assert "xxx" in err.splitlines() and "is left out" in err and len(err) < 200_000


def test_a_large_job_and_the_cluster_is_left_empty(real):
    table = {n: str(n) for n in range(30_000)}
    job = Job(lambda n: [(table[n], 1)], WORDS.steps[0].reducer)
    assert run(job, [7, 7], backend=dask_cluster(real.address)).rows == [("7", 2)]
    real.wait_until(lambda: not any(real.client.has_what().values()))


@pytest.mark.parametrize("fate", ["kill", "suspend"])
def test_no_workers_and_then_no_scheduler(bare, fate, monkeypatch):
    with pytest.raises(MapReduceError, match=f"(?s)has no workers.*dask worker {bare.address}"):
        run(WORDS, ["a"], backend=dask_cluster(bare.address, patience=1))
    bare.hire(1)
    bare.client.close()
    scheduler = psutil.Process(bare.scheduler.pid)
    monkeypatch.setattr("mapreduce_sim.executors.dask.executor.MID_JOB", 0.5)
    for event in simulate(WORDS, ["a"] * 8, backend=dask_cluster(bare.address, patience=5)):
        if isinstance(event, TaskFinished):
            getattr(scheduler, fate)()
    assert "Dask scheduler" in str(event.error) and len(str(event.error)) < 300


def test_a_frozen_worker_stops_the_copying_and_the_first_check(real, tmp_path, monkeypatch):
    (tmp_path / "words.gz").write_bytes(gzip.compress(b"a b"))
    monkeypatch.setattr("mapreduce_sim.executors.dask.executor.MID_JOB", 0.005)
    worker = psutil.Process(next(iter(real.client.run(os.getpid).values())))
    frozen = "or one of its workers, did not answer within"
    try:
        with dask_cluster(real.address, patience=60)(WORDS) as executor:
            worker.suspend()
            with pytest.raises(MapReduceError, match=f"{frozen} 0.3 seconds"):
                run(WORDS, Files(tmp_path / "words.gz"), backend=lambda job: nullcontext(executor))
            with pytest.raises(MapReduceError, match=f"{frozen} 2 seconds"):
                run(WORDS, ["a"], backend=dask_cluster(real.address, patience=2))
            worker.resume()
    finally:
        worker.resume()


def test_a_local_cluster_that_never_starts(monkeypatch):
    silent = [sys.executable, "-c", f"import os, sys; os.write(1, {READY!r}); [*sys.stdin]"]
    monkeypatch.setattr(dask_connection, "python_command", lambda *args, **options: silent)
    monkeypatch.setattr(dask_connection, "LOCAL_START", 0.1)
    with pytest.raises(MapReduceError, match="Dask could not start on this computer"):
        run(WORDS, ["a"], backend=dask_cluster("local"))


@pytest.mark.parametrize("listening", [True, False])
def test_a_scheduler_that_does_not_answer(listening):
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        if listening:
            ours.listen()
        address = f"127.0.0.1:{ours.getsockname()[1]}"
        with pytest.raises(MapReduceError, match=f"No Dask scheduler answered at {address} within"):
            run(WORDS, ["a"], backend=dask_cluster(address, patience=0.3))


def test_an_address_that_is_not_one(mrsim, tmp_path):
    (tmp_path / "a.txt").write_bytes(b"a\n")
    done = mrsim("run", "word_count", "a.txt", "--dask", "8786", status=2)
    assert "needs a scheduler's address, such as" in done.stderr


def test_local_listens_on_loopback_only_keeps_the_result_clean_and_goes_away(tmp_path):
    (tmp_path / "job.py").write_text(
        "import os, time\n"
        "def mapper(line):\n"
        "    os.write(1, b'noise\\n')\n"
        "    print('more noise')\n"
        "    open('started', 'wb').close()\n"
        "    while not os.path.exists('go'):\n"
        "        time.sleep(0.02)\n"
        "    return [(line, 1)]" + REDUCER,
        encoding="utf-8",
    )
    (tmp_path / "a.txt").write_bytes(b"a\n")
    command = [sys.executable, "-m", "mapreduce_sim", "run", "job.py", "a.txt", "--dask", "local"]
    pipe = subprocess.PIPE
    with psutil.Popen(command, cwd=tmp_path, stdout=pipe, stderr=pipe, text=True) as driver:
        try:
            while not (tmp_path / "started").exists():
                assert psutil.wait_procs([driver], timeout=0.05)[1], driver.stderr.read()
            family = [driver, *driver.children(recursive=True)]
            sockets = [each for process in family for each in process.net_connections()]
        finally:
            (tmp_path / "go").touch()
        out, err = driver.communicate(timeout=120)
    listening = [each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN]
    assert len(listening) >= 5 and {each.laddr.ip for each in sockets} == {"127.0.0.1"}
    assert out == "a\t1\n"
    assert "more noise" in err and "Traceback" not in err and "Warning" not in err
    _, alive = psutil.wait_procs(family[1:], timeout=0.5)
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in alive)


def test_local_refuses_a_client_without_its_key_and_serves_no_pages():
    from distributed import Client, Security
    from distributed.core import rpc

    def identity(address, context):
        async def ask():
            async with rpc(address, connection_args={"ssl_context": context}, timeout=1) as server:
                return await server.identity()

        return asyncio.run(ask())

    def status(port, page):
        with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
            connection.request("GET", page)
            return connection.getresponse().status

    # These two accept any server, so a refusal can only be the server's.
    no_key = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    other_key = Security.temporary().get_connection_args("client")["ssl_context"]
    for context in no_key, other_key:
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE

    with dask_connection.local_cluster() as started:
        access = started()
        assert "PRIVATE KEY" in access.key and "PRIVATE KEY" not in repr(access)
        with Client(access.address, security=access.security(), timeout=60) as client:
            assert client.submit(abs, -3).result() == 3
            scheduler = client.scheduler_info()
        worker_address, worker = next(iter(scheduler["workers"].items()))
        for address in access.address, worker_address, worker["nanny"]:
            assert address.startswith("tls://127.0.0.1:")
            for context in no_key, other_key:
                with pytest.raises(OSError):
                    identity(address, context)
        with pytest.raises(OSError):
            identity(access.address.replace("tls:", "tcp:"), None)
        for server in scheduler, worker:
            for page in "/health", "/metrics", "/info/main/logs.html", "/json/identity.json":
                assert status(server["services"]["dashboard"], page) == 404
