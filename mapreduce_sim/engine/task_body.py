"""The real work of a map task and of a reduce task. Every executor runs this same code."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, redirect_stdout
from functools import partial
from itertools import compress, count, islice
from types import GeneratorType
from typing import Any

from mapreduce_sim.common.errors import InputError, MapReduceError
from mapreduce_sim.common.garbage import collecting_garbage_rarely
from mapreduce_sim.common.source_lines import describe
from mapreduce_sim.engine.merge import sorted_groups
from mapreduce_sim.engine.partition import hash_slots
from mapreduce_sim.engine.rows import RowSplit, SortRow, put_rows
from mapreduce_sim.engine.splits import BadRecord, Batch, ListSplit
from mapreduce_sim.engine.storage import Groups, LocalStore, Store, put_buckets
from mapreduce_sim.engine.tasks import EXAMPLES, MapTask, Partition, ReduceTask, Task, TaskOutcome
from mapreduce_sim.engine.trace import Recorder
from mapreduce_sim.usercode import calls
from mapreduce_sim.usercode.copies import IMMUTABLE, copied
from mapreduce_sim.usercode.counters import counting
from mapreduce_sim.usercode.explain import WrongShape, explain
from mapreduce_sim.usercode.imports import restore_job_module
from mapreduce_sim.usercode.inputs import UnknownInput, reading
from mapreduce_sim.usercode.job import Job, Pair, Reducer, Step
from mapreduce_sim.usercode.opened_files import noting_opened_files

SPILL_PAIRS = 1_000_000
SPILL_KEYS = 500  # for each bucket
SPILL_ROWS = 50_000
SKIP_ADVICE = "To leave out records like this one and count them, add --skip-bad-records."

# Questions about the input, and faults in the job or its computer, which skipping would only hide.
NEVER_SKIPPED = (
    InputError,
    WrongShape,
    UnknownInput,
    NameError,
    ImportError,
    OSError,
    MemoryError,
    SystemExit,
)


class InProcess:
    """Runs each task in this process, at the moment when the scheduler needs its outcome."""

    def __init__(self, job: Job, store: Store) -> None:
        self.job, self.store = job, store

    def submit(self, task: Task) -> Callable[[], TaskOutcome]:
        return partial(perform, self.job, task, self.store)


@contextmanager
def in_process(job: Job) -> Iterator[InProcess]:
    with closing(LocalStore()) as store:
        yield InProcess(job, store)


def perform(job: Job, task: Task, store: Store) -> TaskOutcome:
    """Do one task. A mistake in the job or the input comes back as data, in `error`."""
    step = job.steps[task.step - 1]
    restore_job_module(step.mapper)
    recorder = task.trace.recorder() if task.trace else None
    outcome = TaskOutcome(detail=recorder.detail if recorder else None)
    outcome.hooks = recorder.hooks if recorder else []
    with (
        collecting_garbage_rarely(),
        counting() as outcome.counters,
        noting_opened_files() as outcome.opened,
        reading(getattr(task.split, "input_name", None) if isinstance(task, MapTask) else None),
        redirect_stdout(sys.stderr),
    ):
        try:
            with _own_state(job, task):
                if isinstance(task, MapTask):
                    MapTaskBody(step, task, store, outcome, recorder).run()
                else:
                    reduce_task_body(step, task, store, outcome, recorder)
        except MapReduceError as error:
            outcome.error = error.with_traceback(None)
    return outcome


def _own_state(job: Job, task: Task) -> ExitStack:
    """Give the task the round's STATE. If it may keep state of its own, undo that when it ends."""
    step, stack = job.steps[task.step - 1], ExitStack()
    if step.mapper_keeps_state if isinstance(task, MapTask) else step.reducer_keeps_state:
        from mapreduce_sim.usercode.variables import SavedVariables  # most jobs start without it

        saved = SavedVariables(step.functions.values())
        stack.callback(saved.restore)
        saved.lend_copies()
    if job.rounds:
        from mapreduce_sim.usercode.rounds import reading_state

        stack.enter_context(reading_state(job.rounds, task.state or {}))
    return stack


def _hook_pairs(step: Step, role: str, place: str, recorder: Recorder | None) -> list[Pair]:
    if not (hook := getattr(step, role)):
        return []
    pairs = calls.call_hook(role, hook, place)
    if recorder:
        recorder.on_hook(role, place, pairs)
    return pairs


class MapTaskBody:
    """Maps one split, grouping the pairs as they come, and spills them by partition."""

    def __init__(
        self,
        step: Step,
        task: MapTask,
        store: Store,
        outcome: TaskOutcome,
        recorder: Recorder | None,
    ) -> None:
        self.step, self.task, self.store = step, task, store
        self.outcome, self.recorder = outcome, recorder
        self.groups: Groups = {}
        self.rows: list[SortRow] = []  # in a map-only step
        self.only_ints = not (step.combiner or step.has_hooks)  # among the values so far
        outcome.partitions = [Partition()] * task.reducers

    def run(self) -> None:
        split, spilled = self.task.split, 0
        self.run_hook("mapper_init")
        for batch in split.read_from(self.store) if isinstance(split, RowSplit) else split.read():
            if isinstance(batch, BadRecord):
                self.unreadable(batch)
            else:
                self.map(batch)
                self.note_left_out(batch)
            if self.outcome.pairs - spilled >= SPILL_PAIRS:
                self.spill()
                spilled = self.outcome.pairs
        self.run_hook("mapper_final")
        self.spill()

    def run_hook(self, role: str) -> None:
        for key, value in _hook_pairs(self.step, role, self.task.split.name, self.recorder):
            self.outcome.pairs += 1
            if self.task.reducers:
                self.groups.setdefault(key, []).append(value)
            else:
                self.rows.append((key, value, self.task.number))

    def map(self, batch: Batch) -> None:
        """The engine's hot loop, so the usual case is checked without calling anything."""
        mapper = (
            self.recorder.mapper(self.step.mapper, batch) if self.recorder else self.step.mapper
        )
        groups, find, emitted = self.groups, self.groups.get, 0
        map_only, may_skip = not self.task.reducers, self.task.skip_bad_records
        yielded = count(1)  # `compress` moves it on once for each pair, at little cost
        usual = object()  # the last whole number to be given: often every value is the same 1
        for position, record in enumerate(batch.records):
            try:
                pairs = mapper(record)
                if map_only:
                    emitted += self.add_rows(calls.mapper_pairs(pairs))
                    continue
                if type(pairs) is list:
                    emitted += len(pairs)
                elif type(pairs) is GeneratorType and not may_skip:
                    pairs = compress(calls.yielded(pairs), yielded)
                else:  # take every pair first, since a record that is skipped must leave none
                    pairs = calls.mapper_pairs(pairs)
                    emitted += len(pairs)
                for pair in pairs:
                    try:
                        key, value = pair
                        values = find(key)
                    except (ValueError, TypeError):
                        calls.checked_pair(pair, pairs)  # says what is wrong with it
                        raise
                    if value is not usual:
                        if type(pair) is not tuple:
                            calls.checked_pair(pair, pairs)
                        if type(value) is int:
                            usual = value
                        else:
                            self.only_ints = False
                            if type(value) not in IMMUTABLE:
                                value = copied(value)
                    if values is not None:
                        values.append(value)
                    else:
                        if type(key) is not str or type(pair) is not tuple:
                            calls.checked_pair(pair, pairs)
                        groups[key] = [value]
            except calls.FAILURES as error:
                self.mapper_failed(batch, position, error)
        self.outcome.records += len(batch.records)
        self.outcome.pairs += emitted + next(yielded) - 1

    def add_rows(self, pairs: list[Any]) -> int:
        self.rows += [(*calls.checked_pair(pair, pairs), self.task.number) for pair in pairs]
        return len(pairs)

    def note_left_out(self, batch: Batch) -> None:
        self.outcome.left_out += len(batch.left_out)
        self.outcome.left_out_rows += batch.left_out[: EXAMPLES - len(self.outcome.left_out_rows)]

    def unreadable(self, bad: BadRecord) -> None:
        if not self.task.skip_bad_records:
            raise InputError(f"{bad}\n\n{SKIP_ADVICE}")
        self.skip(lambda: bad)

    def mapper_failed(self, batch: Batch, position: int, error: BaseException) -> None:
        record, advice = batch.records[position], ""
        if not isinstance(error, NEVER_SKIPPED):
            if self.task.skip_bad_records:
                self.outcome.records -= 1
                return self.skip(lambda: BadRecord(batch.locate(position), record, describe(error)))
            advice = self.advice(record)
        place = batch.locate(position)
        raise explain("mapper", self.step.mapper, (record,), error, place, advice) from None

    def advice(self, record: Any) -> str:
        split = self.task.split
        if isinstance(split, RowSplit):
            return "After the first step, each record is a (key, result) row of the step before."
        if isinstance(split, ListSplit):
            if isinstance(record, list) and not split.home:
                return "If each inner list is one server's records, pass Servers(your_list)."
            return "Fix the mapper or the record, or run with skip_bad_records=True."
        if isinstance(record, str) and not record.strip():
            return f"That line is blank. A mapper can ignore it with: return []\n{SKIP_ADVICE}"
        return f"Fix the mapper or the record.\n{SKIP_ADVICE}"

    def skip(self, describe_it: Callable[[], BadRecord]) -> None:
        self.outcome.skipped += 1
        if self.outcome.skipped <= EXAMPLES:  # finding a line's number is slow
            self.outcome.bad_records.append(describe_it())

    def spill(self) -> None:
        """Move what has been mapped out of memory and into the store."""
        _spill_rows(self.rows, self.store, self.outcome)
        keys, lists = iter(self.groups), iter(self.groups.values())
        # A few keys at a time stay in the processor's cache from hashing to pickling.
        few = SPILL_KEYS * self.task.reducers * self.task.buckets
        while some_keys := list(islice(keys, few)):
            self.spill_groups(some_keys, list(islice(lists, few)))
        self.groups = {}

    def spill_groups(self, keys: list[Any], lists: list[list[Any]]) -> None:
        """File each key's values under their reducer and their bucket, and store those."""
        if self.step.combiner:
            keys, lists = self.combined(self.step.combiner, keys, lists)
        reducers, slots = self.task.reducers, self.slots(keys)
        table: list[Groups] = [{} for _ in range(reducers * self.task.buckets)]
        for key, values, slot in zip(keys, lists, slots, strict=True):
            table[slot][key] = values
        if self.recorder:
            for key, values, slot in zip(keys, lists, slots, strict=True):
                self.recorder.sending(key, values, slot % reducers)
        for reducer in range(reducers):
            buckets = table[reducer::reducers]
            if pairs := sum(sum(map(len, bucket.values())) for bucket in buckets):
                handles, before = self.outcome.partitions[reducer]
                handles += (put_buckets(self.store, buckets, self.only_ints),)
                self.outcome.partitions[reducer] = Partition(handles, before + pairs)

    def combined(
        self, combiner: Reducer, keys: list[Any], lists: list[list[Any]]
    ) -> tuple[list[Any], list[list[Any]]]:
        """A key for which the combiner gives nothing is left out."""
        call = self.recorder.reduce if self.recorder else calls.call_reducer
        lists = [
            [value for _, value in call(combiner, key, values, "combiner")]
            for key, values in zip(keys, lists, strict=True)
        ]
        return list(compress(keys, lists)), list(filter(None, lists))

    def slots(self, keys: list[Any]) -> list[int]:
        """For each key, `bucket * reducers + reducer`."""
        reducers, partitioner = self.task.reducers, self.step.partitioner
        slots = hash_slots(keys, reducers * self.task.buckets)
        if not partitioner:
            return slots
        return [
            slot - slot % reducers + calls.call_partitioner(partitioner, key, reducers)
            for key, slot in zip(keys, slots, strict=True)
        ]


def reduce_task_body(
    step: Step, task: ReduceTask, store: Store, outcome: TaskOutcome, recorder: Recorder | None
) -> None:
    """Merge one partition from every map task, and reduce each key, in order."""
    assert step.reducer
    call = recorder.reduce if recorder else calls.call_reducer
    reducer, sort_key, place = step.reducer, step.sort_key, f"reducer {task.number}"
    key = None
    rows: list[SortRow] = [(*p, key) for p in _hook_pairs(step, "reducer_init", place, recorder)]
    for key, values in sorted_groups(task, store):
        outcome.keys += 1
        outcome.pairs += len(values)
        if len(values) > outcome.largest[1]:
            outcome.largest = (key, len(values))
        if sort_key:
            values = calls.sort_values(sort_key, values)
        for row_key, result in call(reducer, key, values, "reducer"):
            rows.append((row_key, result, key))
        if len(rows) >= SPILL_ROWS:
            _spill_rows(rows, store, outcome)
    rows += [(*pair, key) for pair in _hook_pairs(step, "reducer_final", place, recorder)]
    _spill_rows(rows, store, outcome)


def _spill_rows(rows: list[SortRow], store: Store, outcome: TaskOutcome) -> None:
    outcome.rows += len(rows)
    outcome.blocks += put_rows(store, rows)
    rows.clear()
