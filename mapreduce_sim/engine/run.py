"""Runs a whole job, step after step: `simulate` gives its events, and `run` just its result."""

from collections import deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from typing import Any

from mapreduce_sim.common.errors import InputError, MapReduceError
from mapreduce_sim.common.garbage import collecting_garbage_rarely
from mapreduce_sim.engine import events as ev
from mapreduce_sim.engine.cluster import Cluster
from mapreduce_sim.engine.kills import KillPlan, check_kills
from mapreduce_sim.engine.result import Result
from mapreduce_sim.engine.rows import SortRow, load_rows, merged_rows, row_splits
from mapreduce_sim.engine.run_spec import RunSpec
from mapreduce_sim.engine.scheduler import Stage, StepScheduler, plan_tasks
from mapreduce_sim.engine.simulation import Simulation, TaskFailure
from mapreduce_sim.engine.splits import Source
from mapreduce_sim.engine.summary import Summary
from mapreduce_sim.engine.task_body import in_process
from mapreduce_sim.engine.tasks import Backend, Executor, TaskOutcome
from mapreduce_sim.engine.trace import Trace
from mapreduce_sim.usercode.job import Job, Rounds
from mapreduce_sim.usercode.opened_files import noting_opened_files


def run(
    job: Job,
    records: Source | Iterable[Any],
    cluster: Cluster | None = None,
    *,
    skip_bad_records: bool = False,
    backend: Backend = in_process,
) -> Result:
    """Run a job on a simulated cluster. It gives the whole answer, or raises MapReduceError."""
    spec = RunSpec.from_arguments(job, records, cluster, backend, skip_bad_records)
    result = result_of(events_of(spec))
    if not job.is_mrjob:
        return result
    from mapreduce_sim.usercode.mrjob_adapter.rows import in_given_order, plain_rows

    return replace(result, rows=plain_rows(in_given_order(result.parts)))


def simulate(
    job: Job,
    records: Source | Iterable[Any],
    cluster: Cluster | None = None,
    *,
    skip_bad_records: bool = False,
    backend: Backend = in_process,
    trace: Trace | None = None,
) -> Generator[ev.Event, None, None]:
    """As `run`, but give the job's events. The last one is JobFinished or JobFailed."""
    spec = RunSpec.from_arguments(job, records, cluster, backend, skip_bad_records)
    return for_python_caller(events_of(spec, trace))


def for_python_caller(events: Generator[ev.Event, None, None]) -> Generator[ev.Event, None, None]:
    """The same events, with an error that names Python's arguments in place of flags."""
    with closing(events):
        for event in events:
            if isinstance(event, ev.JobFailed):
                event.error.handed_to_python = True
            yield event


def result_of(events: Iterable[ev.Event]) -> Result:
    """Drain a job's events, and return its result or raise its error."""
    (last,) = deque(events, maxlen=1)
    if isinstance(last, ev.JobFailed):
        raise last.error
    assert isinstance(last, ev.JobFinished)
    return last.result


def events_of(spec: RunSpec, trace: Trace | None = None) -> Generator[ev.Event, None, None]:
    """Do the run, and yield each event as it happens. A failure is an event too."""
    simulation = Simulation(spec.cluster)
    last: ev.Event
    try:
        check_kills(spec.cluster.kills, spec.job)
        with spec.backend(spec.job) as executor:
            result = yield from JobRun(spec, simulation, executor, trace).events()
        last = ev.JobFinished(simulation.now, result)
    except TaskFailure as failure:
        outcome = failure.outcome
        assert outcome.error
        opened = frozenset(outcome.opened)
        last = ev.JobFailed(simulation.now, outcome.error, failure.attempt, outcome.detail, opened)
    except MapReduceError as error:
        last = ev.JobFailed(simulation.now, error.with_traceback(None))
    yield from simulation.take_events()
    yield last


class JobRun:
    """Owns the order of a job's steps and rounds, and what passes from each to the next."""

    def __init__(
        self, spec: RunSpec, simulation: Simulation, executor: Executor, trace: Trace | None = None
    ) -> None:
        self.spec, self.simulation, self.executor, self.trace = spec, simulation, executor, trace
        self.summary, self.kills = Summary(), KillPlan(spec.cluster.kills)
        self.stages: list[Stage] = []  # so far
        self.state = dict(spec.job.rounds.state) if spec.job.rounds else None
        self._input = spec.source.splits(spec.cluster.split_bytes)
        self._writers: list[TaskOutcome] = []  # the tasks that wrote the latest rows

    def events(self) -> Generator[ev.Event, None, Result]:
        rounds = self.spec.job.rounds
        for step in range(1, len(self.spec.job.steps) + 1):
            if not rounds or step not in rounds.steps:
                yield from self._run_step(step, 0)
            elif step == rounds.steps[0]:
                yield from self._run_rounds(rounds)
        self.summary.missed_kills = list(map(str, self.kills.later))
        with collecting_garbage_rarely():
            parts = self._latest_rows()
            return Result(merged_rows(parts), self.summary, self.state, parts)

    def _run_rounds(self, rounds: Rounds) -> Iterator[ev.Event]:
        from mapreduce_sim.usercode.rounds import (  # most jobs start without these
            check_state_names,
            end_round,
        )

        check_state_names(self.spec.job, rounds.state)
        round, again = 0, True
        while again:
            round += 1
            for step in rounds.steps:
                yield from self._run_step(step, round)
            with collecting_garbage_rarely():
                rows = merged_rows(self._latest_rows())
                with noting_opened_files() as opened:
                    again, self.state = end_round(rounds, round, rows, self.state or {})
                del rows  # or every search for garbage in the next round would visit them
            self.summary.opened |= opened

    def _run_step(self, step: int, round: int) -> Iterator[ev.Event]:
        self.stages.append(stage := self._next_stage(step, round))
        plan = plan_tasks(self.spec, stage, self.trace)
        scheduler = StepScheduler(self.simulation, self.kills, self.executor, plan)
        for event in scheduler.run():
            _count(event, self.summary)
            yield event
        maps, reducers = scheduler.outcomes()
        _refuse_if_all_bad(maps)
        self.summary.add_step(step, round, maps, reducers)
        self._writers = reducers or maps

    def _next_stage(self, step: int, round: int) -> Stage:
        number = len(self.stages) + 1
        if step == 1:
            return Stage(number, step, round, self._input, "the input", self.state)
        before = self.stages[-1]
        ends_round = before.round and before.round != round
        name = f"the rows of round {before.round}" if ends_round else f"the rows of step {step - 1}"
        blocks = [block for task in self._writers for block in task.blocks]
        splits = row_splits(blocks, self.spec.cluster.split_bytes, name)
        return Stage(number, step, round, splits, name, self.state)

    def _latest_rows(self) -> list[list[SortRow]]:
        return [load_rows(self.executor.store, task.blocks) for task in self._writers]


def _count(event: ev.Event, summary: Summary) -> None:
    summary.seconds = event.tick / 1000
    if isinstance(event, ev.MapStarted):
        summary.local_reads += event.locality == "local"
        summary.remote_reads += event.locality != "local"
        summary.maps_redone += event.reason == "redo"
        summary.backups += event.reason == "backup"
    elif isinstance(event, ev.ReducerStarted):
        summary.reducers_redone += event.reason == "redo"
        summary.backups += event.reason == "backup"
    elif isinstance(event, ev.NodeDied):
        summary.dead_nodes.append(event.node)
    elif isinstance(event, ev.ReplicaCopied):
        summary.replicas_copied += 1


def _refuse_if_all_bad(maps: Sequence[TaskOutcome]) -> None:
    bad = [record for task in maps for record in task.bad_records]
    if bad and not any(task.records for task in maps):
        raise InputError(
            "Every record was bad, so the fault is probably in the job or the --format.\n"
            f"The first was {bad[0]}"
        )
