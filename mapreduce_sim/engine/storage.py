"""Where tasks leave their output, as bytes, for later tasks to fetch."""

import io
import pickle
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from itertools import accumulate
from struct import pack, unpack
from typing import IO, Any, NamedTuple, Protocol

from mapreduce_sim.common.errors import JobError
from mapreduce_sim.common.source_lines import describe

IN_MEMORY = 32 * 2**20
WORTH_PACKING = 100  # keys
GAP = b"\xff"  # between one key's bytes and the next's

Groups = dict[Any, list[Any]]
# Some of a key's values: a list of them, small whole numbers in a bytearray, or Money.
# Two pieces of the same type can be joined with +=.
Piece = Any


class Money(bytearray):
    """Decimals as text, each followed by a space."""


class Handle(NamedTuple):
    """Says where some bytes are. Only the store that made it knows what `where` means."""

    where: Any
    offset: int
    size: int


class Store(Protocol):
    dumps: Callable[[Any], bytes]

    def put(self, data: bytes) -> Handle: ...

    def get(self, handle: Handle) -> bytes:
        """The handle may have been narrowed to a part of what was put."""


class LocalStore:
    """Memory at first, then a temporary file that has no name and so cannot be left behind."""

    def __init__(self, in_memory: int | None = None) -> None:
        self._in_memory = IN_MEMORY if in_memory is None else in_memory
        self.dumps: Callable[[Any], bytes] = pickle.dumps
        self._file: IO[bytes] = io.BytesIO()

    def put(self, data: bytes) -> Handle:
        offset = self._file.seek(0, io.SEEK_END)
        if isinstance(self._file, io.BytesIO) and offset + len(data) > self._in_memory:
            import tempfile  # only now: it is slow to import, and most jobs are small

            held, self._file = self._file, tempfile.TemporaryFile(prefix="mrsim-")  # noqa: SIM115
            self._file.write(held.getbuffer())
        self._file.write(data)
        return Handle(None, offset, len(data))

    def get(self, handle: Handle) -> bytes:
        self._file.seek(handle.offset)
        return self._file.read(handle.size)

    def close(self) -> None:
        self._file.close()


def dump(store: Store, data: Any) -> bytes:
    try:
        return store.dumps(data)
    except Exception as error:
        raise _cannot_travel(error) from None


def load(store: Store, handle: Handle) -> Any:
    data = store.get(handle)
    try:
        return pickle.loads(data)
    except Exception as error:
        raise _cannot_travel(error) from None


def _cannot_travel(error: Exception) -> JobError:
    return JobError(
        f"The job gave a value that cannot be sent to another node.\n\n  {describe(error)}\n\n"
        "Values travel as bytes. Use numbers, text, dates, tuples, lists, sets and dicts,\n"
        "not functions, generators or open files. list(...) turns a generator into a list."
    )


def put_buckets(store: Store, buckets: Sequence[Groups], only_ints: bool = False) -> Handle:
    """Store one partition, behind a table of offsets so that a bucket can be read alone."""
    parts = [dump(store, (list(each), _packed(list(each.values()), only_ints))) for each in buckets]
    offsets = accumulate(map(len, parts), initial=8 * (len(parts) + 1))
    return store.put(b"".join([pack(f"<{len(parts) + 1}Q", *offsets), *parts]))


def get_bucket(store: Store, handle: Handle, bucket: int) -> Iterator[tuple[Any, Piece]]:
    start, end = unpack("<2Q", store.get(Handle(handle.where, handle.offset + 8 * bucket, 16)))
    keys, pieces = load(store, Handle(handle.where, handle.offset + start, end - start))
    if isinstance(pieces, bytes):
        pieces = bytearray(pieces).split(GAP)
    elif pieces and isinstance(pieces[0], str):
        pieces = [Money(f"{each} ", "ascii") if type(each) is str else each for each in pieces]
    return zip(keys, pieces, strict=True)


def _packed(lists: list[list[Any]], only_ints: bool) -> Sequence[list[Any] | str] | bytes:
    """Pickle is slow with the two commonest kinds of value: counts and money."""
    if only_ints and len(lists) >= WORTH_PACKING:
        with suppress(ValueError):  # a number does not fit in a byte
            joined = GAP.join(map(bytearray, lists))
            if joined.count(GAP) == len(lists) - 1:
                return joined
    # Most jobs have no money, so the rest are tried only if the first list is.
    if lists and isinstance(first := _as_text(lists[0]), str):
        return [first, *map(_as_text, lists[1:])]
    return lists


def _as_text(values: list[Any]) -> list[Any] | str:
    if values and type(values[0]) is Decimal and set(map(type, values)) == {Decimal}:
        return " ".join(map(str, values))
    return values


def unpacked(piece: Piece) -> list[Any]:
    if type(piece) is Money:
        return list(map(Decimal, piece.decode().split()))
    return piece if type(piece) is list else list(piece)
