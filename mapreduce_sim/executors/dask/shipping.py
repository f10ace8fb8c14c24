"""Gets a job, the modules beside it and its input to a worker on another computer."""

import io
import os
import pickle
from collections.abc import Callable
from functools import lru_cache, partial
from pathlib import Path
from typing import Any
from zlib import crc32

from mapreduce_sim.common.errors import InputError
from mapreduce_sim.common.text import plural
from mapreduce_sim.engine.tasks import Task
from mapreduce_sim.executors.shipping import Dumps, pack_job
from mapreduce_sim.formats.textfile import TextFile
from mapreduce_sim.usercode.import_scan import local_imports
from mapreduce_sim.usercode.job import Job

CHUNK = 2 * 2**20
SAMPLES, SAMPLE_SIZE = 16, 4096
TASK_FOLDER = "task-files"  # beside the modules, so it has a name that none can have


class NeedsCopy(Exception):
    """This worker has not been sent an input that exists only on the driver."""


def pack_run(job: Job) -> tuple[bytes, Dumps]:
    """As `pack_job`, together with the modules beside a job file, and an MRJob's files."""
    packed, dumps = pack_job(job)
    files = {}
    if job.file:
        # A package goes whole, in case it imports its own parts by name.
        for path in local_imports(job.file, whole_packages=True).values():
            files[path.relative_to(job.file.folder).as_posix()] = path.read_bytes()
    if job.file and job.file.task_folder:
        for path in filter(Path.is_file, Path(job.file.task_folder).iterdir()):
            files[f"{TASK_FOLDER}/{path.name}"] = path.read_bytes()
    return pickle.dumps((packed, files)), dumps


def pack_task(task: Task, dumps: Dumps, files: dict[TextFile, int]) -> bytes:
    """Pickle a task, noting its input files, however deep in its split they are, in `files`."""
    import cloudpickle

    base: Any = pickle.Pickler if dumps is pickle.dumps else cloudpickle.Pickler

    class Packer(base):  # type: ignore[misc]
        def persistent_id(self, value: object) -> object:
            if not isinstance(value, TextFile):
                return None
            if value not in files:
                files[value] = _fingerprint(value)
            return (*value, files[value])

    Packer(buffer := io.BytesIO()).dump(task)
    return buffer.getvalue()


def unpack_task(message: bytes, run: str, worker: Any) -> Task:
    """The task, with each input file as this worker can read it."""

    class Unpacker(pickle.Unpickler):
        def persistent_load(self, saved: Any) -> TextFile:
            return _local_file(TextFile(*saved[:-1]), saved[-1], run, worker)

    task: Task = Unpacker(io.BytesIO(message)).load()
    return task


@lru_cache(maxsize=256)
def _local_file(file: TextFile, fingerprint: int, run: str, worker: Any) -> TextFile:
    if is_copy(file):
        if found := _readable_path(run, file, worker):
            return file._replace(path=found)
        raise NeedsCopy(file.name)
    advice = (
        "Each worker reads its own share of the input, so all of them need the same file at the\n"
        "same path. Put it on a shared drive, or copy it to each computer."
    )
    try:
        with open(file.path, "rb") as opened:
            size = os.fstat(opened.fileno()).st_size
    except OSError as error:
        raise InputError(
            f"The Dask worker at {worker.address} cannot read {file.path}: {error.strerror}."
            f"\n\n{advice}"
        ) from None
    if size < file.size or _fingerprint(file) != fingerprint:  # a log may have grown since
        raise InputError(
            f"The Dask worker at {worker.address} has a different {file.path} from this "
            f"computer's ({plural(size, 'byte')} there, {file.size:,} here).\n\n{advice}"
        )
    return file


def _fingerprint(file: TextFile) -> int:
    """A checksum of pieces from all through the file, its two ends included."""
    total = 0
    with file.open() as opened:
        for number in range(SAMPLES + 1):
            opened.seek(max(0, file.size - SAMPLE_SIZE) * number // SAMPLES)
            total = crc32(opened.read(min(SAMPLE_SIZE, file.size)), total)
    return total


def is_copy(file: TextFile) -> bool:
    """Packed, piped or re-encoded input is read from a temporary copy on the driver."""
    return file.path != file.origin


def send_copy(client: Any, call: Callable[..., Any], run: str, file: TextFile) -> None:
    """Send the file, a piece at a time, to each worker that cannot read the driver's copy."""
    has_copy = call(client.run, partial(_has_copy, run, file), on_error="ignore")
    workers = [worker for worker, found in has_copy.items() if not found]
    with file.open() as opened:
        for offset in range(0, file.size or 1, CHUNK):
            if not workers:
                return
            piece = (partial(_write_piece, run, file), offset, opened.read(CHUNK))
            try:
                call(client.run, *piece, workers=workers)
            except OSError:  # a worker has died, and the others must still get this piece
                workers = list(call(client.nthreads, workers))
                call(client.run, *piece, workers=workers)


def run_folder(run: str, worker: Any) -> Path:
    """Where a worker keeps what it has been sent for one run."""
    return Path(worker.local_directory, f"mrsim-{run}")


def _copy_path(run: str, file: TextFile, worker: Any) -> Path:
    from hashlib import sha256

    return run_folder(run, worker) / sha256(os.fsencode(file.path)).hexdigest()[:32]


def _readable_path(run: str, file: TextFile, worker: Any) -> str | None:
    for path in (file.path, str(_copy_path(run, file, worker))):
        # With --last-line, only the start of the file is read.
        if os.access(path, os.R_OK) and os.path.getsize(path) >= file.size:
            return path
    return None


# Dask passes the worker to a function that has a parameter called dask_worker.
def _has_copy(run: str, file: TextFile, dask_worker: Any) -> bool:
    return _readable_path(run, file, dask_worker) is not None


def _write_piece(run: str, file: TextFile, offset: int, data: bytes, *, dask_worker: Any) -> None:
    path = _copy_path(run, file, dask_worker)
    try:
        path.parent.mkdir(exist_ok=True)
        with open(path, "r+b" if offset else "wb") as copy:
            copy.seek(offset)
            copy.write(data)
    except OSError as error:
        raise InputError(
            f"The Dask worker at {dask_worker.address} cannot keep a copy of {file.name} in "
            f"{path.parent}: {error.strerror}."
        ) from None
