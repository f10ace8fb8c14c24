"""Whatever is done to a store, it gives the same answers as a list that is scanned."""

import tempfile
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from mapreduce_sim import FactStore
from mapreduce_sim.facts.errors import FactError

times = st.integers(0, 4)
facts = st.tuples(times, st.sampled_from("AB"), st.sampled_from("xy"), st.integers(0, 99))


def believed(log):
    """The log holds (fact or None, the id that it retracts or None)."""
    wrong = {retracts for _, retracts in log}
    return [fact for id, (fact, _) in enumerate(log, 1) if fact and id not in wrong]


def model(log, t):
    state = {}
    for time, entity, attribute, value in sorted(believed(log), key=lambda fact: fact[0]):
        if time <= t:
            state.setdefault(entity, {})[attribute] = value
    return state


class Machine(RuleBasedStateMachine):
    def __init__(self, on_disk):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.path = Path(self.folder.name, "facts.db") if on_disk else None
        self.store, self.log = FactStore(self.path), []

    def teardown(self):
        self.store.close()
        self.folder.cleanup()

    @rule(fact=facts)
    def add(self, fact):
        self.log.append((fact, None))
        assert self.store.add(*fact).id == len(self.log)

    @rule(batch=st.lists(facts, max_size=4))
    def add_many(self, batch):
        self.store.add_many(batch)
        self.log += [(fact, None) for fact in batch]

    @precondition(lambda self: self.log)
    @rule(pick=st.integers(0, 99), right=st.none() | facts)
    def retract_or_correct(self, pick, right):
        id = pick % len(self.log) + 1
        allowed = bool(self.log[id - 1][0]) and all(id != retracts for _, retracts in self.log)
        try:
            if right:
                self.store.correct(id, right[3], time=right[0], entity=right[1], attribute=right[2])
            else:
                self.store.retract(id)
        except FactError:
            assert not allowed
        else:
            assert allowed
            self.log.append((right, id))

    @precondition(lambda self: self.path)
    @rule()
    def reopen(self):
        self.store.close()
        self.store = FactStore(self.path)

    @invariant()
    def agrees_now_and_at_every_earlier_belief(self):
        assert self.store.state() == model(self.log, 99)
        assert self.store.latest_time() == max((f[0] for f in believed(self.log)), default=None)
        for known in [None, *range(len(self.log) + 1)]:
            log, t = self.log[:known], (len(self.log) + (known or 0)) % 5
            state = model(log, t)
            assert self.store.state_at(t, known) == state
            assert self.store.value_at("A", "x", t, known) == state.get("A", {}).get("x")
            assert self.store.state(known) == model(log, 99)
            assert [tuple(fact) for fact in self.store.facts(known)] == believed(log)
            log_order = enumerate(log, 1)
            assert self.store.retractions(known) == {w: id for id, (_, w) in log_order if w}
            history = sorted((f for f in believed(log) if f[1] == "A"), key=lambda f: f[0])
            assert [tuple(fact) for fact in self.store.history("A", known_at=known)] == history


@pytest.mark.parametrize("on_disk", [False, True])
def test_the_store_agrees_with_the_model(on_disk):
    quick = settings(max_examples=20, stateful_step_count=20)
    run_state_machine_as_test(lambda: Machine(on_disk), settings=quick)
