"""Stops a command from writing where it reads.

A command learns these things in any order, and some only as its job runs. So each is noted when
it becomes known, and checked against the others.
"""

import os
from collections.abc import Iterable

import click


def will_write(path: str) -> None:
    _noted("targets").add(path)
    _check(_noted("inputs"), _noted("opened"))


def will_read(inputs: Iterable[str]) -> None:
    """The INPUT arguments, as they were typed."""
    _noted("inputs").update(inputs)
    _check(_noted("inputs"), ())


def job_opened(paths: Iterable[str]) -> None:
    if new := set(paths) - _noted("opened"):
        _noted("opened").update(new)
        _check((), new)


def _noted(kind: str) -> set[str]:
    context = click.get_current_context(silent=True)
    paths: set[str] = context.meta.setdefault(f"{__name__}.{kind}", set()) if context else set()
    return paths


def _check(inputs: Iterable[str], opened: Iterable[str]) -> None:
    for target in _noted("targets"):
        from mapreduce_sim.formats.writers import check_not_read, check_outside_inputs

        check_outside_inputs(target, inputs)
        check_not_read(target, filter(os.path.isfile, opened))
