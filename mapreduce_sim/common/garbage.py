"""Spares work that builds millions of objects most of Python's searches for garbage."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collecting_garbage_rarely() -> Iterator[None]:
    """Nearly every list and tuple that is made here is kept, so most searches find nothing."""
    usual = gc.get_threshold()
    gc.set_threshold(100_000, *usual[1:])
    try:
        yield
    finally:
        gc.set_threshold(*usual)
