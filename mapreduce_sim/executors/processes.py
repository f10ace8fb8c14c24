"""Runs tasks in worker processes on this computer, to use more than one core.

The workers are started as plain programs. multiprocessing would run a student's unguarded
script again in each one, and its pool cannot carry on when a worker dies.
"""

import pickle
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from concurrent.futures import TimeoutError as FutureTimeout
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from queue import SimpleQueue
from tempfile import TemporaryDirectory

from mapreduce_sim.common.child_process import Child, ChildDied, python_command
from mapreduce_sim.common.errors import JobError, SettingsError
from mapreduce_sim.engine.tasks import Backend, MapTask, Task, TaskOutcome
from mapreduce_sim.executors.process_worker import JOB_FILE, FolderStore
from mapreduce_sim.executors.shipping import pack_job
from mapreduce_sim.usercode.job import Job

MAX_WORKERS = 64
TRIES = 3
SERVE = "mapreduce_sim.executors.process_worker.serve"


def workers(count: int) -> Backend:
    """For `run(..., backend=workers(2))`."""
    if not isinstance(count, int) or not 1 <= count <= MAX_WORKERS:
        raise SettingsError(f"The number of workers must be from 1 to {MAX_WORKERS}, not {count}.")
    return partial(_pool, count)


class WorkerPool:
    """Each worker is given one task at a time, by a thread that waits for its reply."""

    def __init__(self, count: int, job: Job, folder: str) -> None:
        packed, self.dumps = pack_job(job)
        Path(folder, JOB_FILE).write_bytes(packed)
        self.store = FolderStore(folder)
        self.closing = False
        self.started: list[Child] = []
        self.idle: SimpleQueue[Child] = SimpleQueue()
        self.threads = ThreadPoolExecutor(count)

    def start_worker(self) -> Child:
        # With one seed, a partitioner that uses hash() sends a key the same way from every worker.
        seed = {"PYTHONHASHSEED": "0"}
        worker = Child(python_command(SERVE, self.store.folder, path=sys.path), env=seed)
        self.started.append(worker)
        if self.closing:  # close() may already have gone through the list
            worker.kill()
        return worker

    def submit(self, task: Task) -> Callable[[], TaskOutcome]:
        future = self.threads.submit(self._perform, task)

        def wait() -> TaskOutcome:
            while True:  # in short waits, because Windows cannot interrupt a long one
                with suppress(FutureTimeout):
                    return future.result(timeout=0.25)

        return wait

    def _perform(self, task: Task) -> TaskOutcome:
        try:
            message = self.dumps(task)
        except Exception as error:
            return TaskOutcome(error=JobError(f"The records cannot be sent to a worker: {error}"))
        worker = self.idle.get()
        try:
            for _ in range(TRIES):
                with suppress(ChildDied):
                    outcome: TaskOutcome = pickle.loads(worker.ask(message))
                    return outcome
                if self.closing:
                    break
                worker.close()
                worker = self.start_worker()
        finally:
            self.idle.put(worker)
        what = task.split.name if isinstance(task, MapTask) else f"reducer {task.number}'s keys"
        return TaskOutcome(
            error=JobError(
                f"A worker process died {TRIES} times while it was working on {what}.\n\n"
                "The job may be running out of memory, or calling something that ends the\n"
                "process, such as os._exit(). Try a smaller input, without --workers."
            )
        )

    def close(self) -> None:
        self.closing = True
        self.threads.shutdown(wait=False, cancel_futures=True)
        for worker in self.started:
            worker.kill()
        self.threads.shutdown()
        for worker in self.started:
            worker.close()


@contextmanager
def _pool(count: int, job: Job) -> Iterator[WorkerPool]:
    with (
        # Windows may hold a killed worker's file for a moment. That must not cost the answer.
        TemporaryDirectory(prefix="mrsim-", ignore_cleanup_errors=True) as folder,
        closing(WorkerPool(count, job, folder)) as pool,
    ):
        for _ in range(count):
            pool.idle.put(pool.start_worker())
        yield pool
