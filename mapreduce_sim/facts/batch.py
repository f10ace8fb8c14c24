"""Checks new entries before any of them is written, so that a bad one leaves no trace."""

from typing import Any

from mapreduce_sim.common.display import show
from mapreduce_sim.facts.errors import FactError
from mapreduce_sim.facts.times import TimeKey, check_kind, time_key
from mapreduce_sim.facts.values import Stored, check_text, pack

# A fact's time, entity, attribute and value. For a retraction, all four are None.
StoredEntry = tuple[TimeKey | None, str | None, str | None, Stored | None]
RETRACTION: StoredEntry = (None, None, None, None)


class EntryBatch:
    """Entries to be added to a store together: all of them, or none."""

    def __init__(self, example: TimeKey | None = None) -> None:
        self.example = example  # a timestamp of the kind that every fact must have
        self.rows: list[StoredEntry] = []
        self.retracts: dict[int, int] = {}  # a row's index -> the index of the row it retracts
        self._names: dict[str, str] = {}  # each name is checked once, and held in memory once

    def fact(self, time: object, entity: Any, attribute: Any, value: object) -> None:
        key = time_key(time)
        if self.example is None:
            self.example = key
        elif type(key) is not int or type(self.example) is not int:
            check_kind(key, self.example)
        try:
            entity, attribute = self._names[entity], self._names[attribute]
        except (KeyError, TypeError):
            entity, attribute = check_name(entity, "entity"), check_name(attribute, "attribute")
            self._names |= {entity: entity, attribute: attribute}
        self.rows.append((key, entity, attribute, pack(value)))

    def retraction(self) -> None:
        self.rows.append(RETRACTION)


def check_name(name: object, what: str) -> str:
    """Return the name as a plain str, or refuse it if it is blank or is not text."""
    if not isinstance(name, str):
        raise FactError(f"The {what} must be text, in quotes, but it is {show(name)}.")
    if not name.strip():
        raise FactError(f"The {what} is blank. It needs a name.")
    return check_text(str.__str__(name))
