"""Gives a reducer its keys in order, each with its values, without holding them all in memory."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from heapq import merge
from typing import Any

from mapreduce_sim.engine.storage import (
    Handle,
    LocalStore,
    Piece,
    Store,
    dump,
    get_bucket,
    load,
    unpacked,
)
from mapreduce_sim.engine.tasks import ReduceTask
from mapreduce_sim.usercode.keys import order, sorter

Group = tuple[Any, Piece]

FITS_IN_MEMORY = 4 * 2**20  # bytes of pickled pairs
PAGE = 1_000  # values, or bytes of packed ones, read back at a time from each bucket


def sorted_groups(task: ReduceTask, store: Store) -> Iterator[tuple[Any, list[Any]]]:
    if task.buckets == 1 or sum(handle.size for handle in task.inputs) <= FITS_IN_MEMORY:
        groups = _sorted_in_memory(task, store, range(task.buckets))
    else:
        groups = _sorted_on_disk(task, store)
    return ((key, unpacked(values)) for key, values in groups)


def _sorted_in_memory(task: ReduceTask, store: Store, buckets: Iterable[int]) -> Iterator[Group]:
    """Values stay packed where they can, until the reducer needs them."""
    groups: dict[Any, Piece] = {}
    for bucket in buckets:
        for handle in task.inputs:
            for key, piece in get_bucket(store, handle, bucket):
                gathered: Piece = groups.setdefault(key, piece)
                if type(gathered) is not type(piece):
                    groups[key] = gathered = unpacked(gathered)
                    gathered += unpacked(piece)
                elif gathered is not piece:
                    gathered += piece
    keys = list(groups)
    keys.sort(key=sorter(keys))
    return zip(keys, map(groups.pop, keys), strict=True)


def _sorted_on_disk(task: ReduceTask, store: Store) -> Iterator[Group]:
    """Each bucket is sorted into a temporary file, and the buckets are then merged."""
    with closing(LocalStore(in_memory=0)) as disk:
        disk.dumps = store.dumps
        runs = [
            _read_pages(disk, _write_pages(disk, _sorted_in_memory(task, store, [bucket])))
            for bucket in range(task.buckets)
        ]
        for key, values in merge(*runs, key=lambda group: order(group[0])):
            yield key, load(disk, values) if isinstance(values, Handle) else values


def _write_pages(disk: Store, groups: Iterable[Group]) -> list[Handle]:
    """A key's many values are stored apart, so that they are not loaded while it waits its turn."""
    pages: list[Handle] = []
    page: list[Group] = []
    size = 0
    for key, values in groups:
        page.append((key, disk.put(dump(disk, values)) if len(values) > PAGE else values))
        size += len(values)
        if size >= PAGE:
            pages.append(disk.put(dump(disk, page)))
            page, size = [], 0
    return [*pages, disk.put(dump(disk, page))]


def _read_pages(disk: Store, pages: list[Handle]) -> Iterator[Group]:
    for page in pages:
        yield from load(disk, page)
