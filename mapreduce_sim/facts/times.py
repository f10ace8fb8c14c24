"""Timestamps: whole numbers, times of day or datetimes.

As text, "10:30" sorts before "9:00". So every timestamp is first turned into a *key*, which
does sort in time order: a number stays a number, and the others are spelt out in full.
"""

import re
from datetime import date, datetime, time, timezone

from mapreduce_sim.common.dates import parse_time, split_time, time_kind
from mapreduce_sim.common.display import show
from mapreduce_sim.common.time_zones import read_zone
from mapreduce_sim.facts.errors import FactError, damaged

Time = int | time | datetime
TimeLike = Time | date | str
TimeKey = int | str

LARGEST = 2**63 - 1  # SQLite's largest whole number

_WHOLE = re.compile(r"([+-]?[0-9]{1,30})(?:\.0)?")
_TOO_FINE = re.compile(r":[0-9]{2}[.,][0-9]{6}0*[1-9]")
_EXAMPLES = (
    "Use a whole number (7), a time of day (9:00) or a date and time with the year first "
    "(2025-03-01 09:00)."
)


def time_key(when: object) -> TimeKey:
    """The form of a timestamp that is stored, and that sorts in time order."""
    if type(when) is int and -LARGEST <= when <= LARGEST:
        return when  # the usual case, at three times the speed
    try:
        moment = _parse(when.strip()) if isinstance(when, str) else when
        if isinstance(moment, int) and not isinstance(moment, bool):
            if abs(moment) > LARGEST:
                raise ValueError("it is too large")
            return int(moment)
        if isinstance(moment, datetime):
            zoned = moment.utcoffset() is not None
            return (moment.astimezone(timezone.utc) if zoned else moment).isoformat(" ")
        if isinstance(moment, date):
            return f"{moment.isoformat()} 00:00:00"
        if isinstance(moment, time):
            if moment.tzinfo is not None:
                raise ValueError("a time zone needs a date")
            return moment.isoformat()
    except (ValueError, OverflowError) as error:
        raise FactError(f"{show(when)} is not a timestamp: {error}. {_EXAMPLES}") from None
    raise FactError(f"{show(when)} is not a timestamp. {_EXAMPLES}")


def from_key(key: TimeKey) -> Time:
    """The timestamp that a key stands for."""
    if isinstance(key, int):
        return key
    try:
        moment = time.fromisoformat(key) if key[2] == ":" else datetime.fromisoformat(key)
        if str(moment) == key:
            return moment
    except (ValueError, TypeError, IndexError):
        pass
    raise damaged("The fact store", f"it holds the timestamp {show(key, 40)}")


def last_key(example: TimeKey | None) -> TimeKey:
    """A key that no timestamp of the example's kind comes after."""
    return "~" if isinstance(example, str) else LARGEST


def time_text(when: Time) -> str:
    """A timestamp as people write it: `7`, `09:00`, `2025-03-01 09:00:30`."""
    if isinstance(when, int):
        return str(when)
    detail = "auto" if when.second or when.microsecond else "minutes"
    return when.isoformat(detail) if isinstance(when, time) else when.isoformat(" ", detail)


def kind(key: TimeKey) -> str:
    """Timestamps of different kinds cannot be put in order."""
    if isinstance(key, int):
        return "a whole number"
    if key[2] == ":":
        return "a time of day"
    return "a datetime with a time zone" if key[-6] == "+" else "a datetime with no time zone"


def check_kind(key: TimeKey, example: TimeKey) -> None:
    """Refuse a timestamp that cannot be compared with `example`, which a fact has."""
    if kind(key) != kind(example):
        raise FactError(
            f"The timestamp {time_text(from_key(key))} is {kind(key)}, but there is a fact at "
            f"{time_text(from_key(example))}, which is {kind(example)}. There is no telling which "
            "comes first, so one store keeps to one kind of timestamp."
        )


def _parse(text: str) -> Time | None:
    if found := _WHOLE.fullmatch(text):
        return int(found[1])
    if _TOO_FINE.search(text):
        raise ValueError("it is finer than a microsecond")
    try:
        day, clock, zone = split_time(text)
        if clock is not None and not day:
            return clock.replace(tzinfo=read_zone(zone) if zone else None)
        return parse_time(text) if time_kind(text) else None
    except ValueError as error:  # its advice is about options, which only an import has
        raise ValueError("it " + str(error).partition(".\n")[0]) from None
