"""Runs a job's `another_round`, and lends each task its own copy of the job's STATE."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Any

from mapreduce_sim.common.errors import JobError
from mapreduce_sim.common.text import listed
from mapreduce_sim.usercode.calls import FAILURES
from mapreduce_sim.usercode.copies import copied
from mapreduce_sim.usercode.explain import WrongShape, explain
from mapreduce_sim.usercode.imports import restore_job_module
from mapreduce_sim.usercode.job import Job, Pair, Rounds, State
from mapreduce_sim.usercode.variables import SavedVariables, code_objects


@contextmanager
def using_state(rounds: Rounds, state: State) -> Iterator[None]:
    """Fill the job's STATE with a copy of `state`, and put it back afterwards."""
    before, lent = dict(rounds.state), copied(state)
    rounds.state.clear()
    rounds.state.update(lent)
    try:
        yield
    finally:
        rounds.state.clear()
        rounds.state.update(before)


@contextmanager
def reading_state(rounds: Rounds, state: State) -> Iterator[None]:
    """As `using_state`, for a task. A change would be lost, so it is an error."""
    with using_state(rounds, state):
        saved = SavedVariables([rounds.state])
        yield
        if saved.changed():
            raise JobError(
                "A task changed STATE, but only another_round can do that. Each task has its own "
                "copy,\nas it would on a cluster, so the change would be lost.\n\n"
                "Put what another_round needs to know in the rows, such as (key, (value, changed))."
            )


def check_state_names(job: Job, state: State) -> None:
    """Refuse a second name for an item of STATE, as it would stay as it was in round 1."""
    tasks = [function for step in job.steps for function in step.functions.values()]
    items = {id(item): key for key, item in state.items() if isinstance(item, list | dict | set)}
    saved = SavedVariables(tasks, ignoring=state)
    for function in saved.functions:
        for name in (name for code in code_objects(function.__code__) for name in code.co_names):
            if (item := id(function.__globals__.get(name))) in items:
                key = items[item]
                raise JobError(
                    f"{function.__name__} uses {name}, which is what STATE[{key!r}] was at the "
                    f"start.\nIt will not change from round to round. Write STATE[{key!r}] in its "
                    "place."
                )


def end_round(rounds: Rounds, number: int, rows: list[Pair], state: State) -> tuple[bool, State]:
    """Whether the job wants another round, and its state from now on."""
    restore_job_module(rounds.another_round)
    saved = SavedVariables([rounds.another_round], ignoring=rounds.state)
    with using_state(rounds, state), redirect_stdout(sys.stderr):
        again = _ask(rounds, number, rows)
        state = dict(rounds.state)
    if changed := saved.changed():
        saved.restore()
        raise JobError(
            f"another_round changed {listed(changed)}, which the nodes would never see.\n\n"
            "Only the items of STATE are sent to them. Put STATE = {...} at the top of the job,\n"
            'and change it like this: STATE["centres"] = centres'
        )
    if again and number == rounds.limit:
        raise JobError(
            f"The job has not finished after {number:,} rounds, which is its limit: "
            "another_round still returns True.\n\n"
            "Check that its condition can be met. Floats may never become exactly equal, so stop\n"
            f"when the change is small. If it needs longer, set MAX_ROUNDS = {number * 10}.\n"
            f"For Job.repeat or a ready-made job, that setting is max_rounds={number * 10}.\n"
            'For a fixed number of rounds, count them in STATE and return STATE["round"] < 5.'
        )
    return again, state


def _ask(rounds: Rounds, number: int, rows: list[Pair]) -> bool:
    sample = rows[:41]
    try:
        got: Any = rounds.another_round(rows)
        if not type(got).__name__.startswith("bool"):  # NumPy has a bool of its own
            raise WrongShape(
                "must return True or False",
                got,
                "Return True to run another round, and False when the job has finished.",
            )
    except FAILURES as error:
        place = f"the end of round {number}"
        raise explain("another_round", rounds.another_round, (sample,), error, place) from None
    return bool(got)
