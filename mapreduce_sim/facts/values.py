"""Serialises a fact's value so that it is read back with the same type.

The form is JSON. A type that JSON lacks is wrapped in a tag: `{"$tuple": [1, 2]}`. Nothing is
pickled, so opening somebody else's store cannot run their code.
"""

import json
import math
import re
from collections.abc import Callable
from typing import Any

from mapreduce_sim.common.display import show
from mapreduce_sim.common.json_types import CODECS, READERS
from mapreduce_sim.facts.errors import FactError, damaged
from mapreduce_sim.facts.times import LARGEST

MAX_DEPTH = 50
MAX_DIGITS = 4000  # Python itself refuses to print a whole number of more than 4,300
MAX_LENGTH = 1_000_000  # so that any fact fits in one line of an export

Stored = str | int | float | bytes

_TOO_BIG = 10**MAX_DIGITS
_TOO_DEEP = f"A value may be nested at most {MAX_DEPTH} deep, and cannot contain itself."
_SURROGATE = re.compile("[\ud800-\udfff]")
_READERS: dict[str, Callable[[Any], object]] = {
    "$tuple": tuple,
    "$set": set,
    "$frozenset": frozenset,
    "$dict": dict,
    "$float": float,
    **{f"${tag}": read for tag, read in READERS.items()},
}


def to_data(value: Any, depth: int = 0) -> Any:
    """A value as plain JSON data. A subclass is refused, since it would come back changed."""
    kind = type(value)
    if depth > MAX_DEPTH:
        raise FactError(_TOO_DEEP)
    if kind is int and abs(value) >= _TOO_BIG:
        raise FactError(f"A whole number may have at most {MAX_DIGITS:,} digits.")
    if kind is str:
        return check_text(value)
    if value is None or kind in (bool, int) or (kind is float and math.isfinite(value)):
        return value
    if kind in (list, tuple, set, frozenset):
        items = [to_data(item, depth + 1) for item in value]
        if kind in (set, frozenset):
            items.sort(key=repr)  # so that two exports of one store are the same
        return items if kind is list else {f"${kind.__name__}": items}
    if kind is dict:
        pairs = [[to_data(key, depth + 1), to_data(item, depth + 1)] for key, item in value.items()]
        plain = all(type(key) is str and not key.startswith("$") for key in value)
        return dict(pairs) if plain else {"$dict": pairs}
    if kind is float:
        return {"$float": str(value)}
    if codec := CODECS.get(kind):
        return {f"${codec.tag}": codec.write(value)}
    raise FactError(
        f"A fact cannot hold {show(value)}, whose type is {kind.__name__}. Use text, a number, "
        "True, False, None, a date or a time, or a plain list, tuple, set or dict of those."
    )


def from_data(data: Any, depth: int = 0) -> Any:
    """The opposite of `to_data`."""
    if depth > 2 * MAX_DEPTH + 2:  # a tagged dict takes two levels for each of the value's
        raise FactError(_TOO_DEEP)
    if isinstance(data, list):
        return [from_data(item, depth + 1) for item in data]
    if not isinstance(data, dict):
        return data
    if len(data) == 1 and (tag := next(iter(data))) in _READERS:
        inner = from_data(data[tag], depth + (not isinstance(data[tag], list)))
        try:
            return _READERS[tag](inner)
        except (TypeError, ValueError, ArithmeticError):
            raise FactError(f"{show(data[tag])} is not a {tag[1:]}.") from None
    return {key: from_data(item, depth + 1) for key, item in data.items()}


def to_json(value: object) -> str:
    return json.dumps(to_data(value), ensure_ascii=False)


def pack(value: Any) -> Stored:
    """A value as SQLite holds it: as itself where SQLite has the type, or else as JSON bytes."""
    kind = type(value)
    if kind is str:  # the test spares most values a call
        return value if value.isascii() and len(value) <= MAX_LENGTH else check_text(value)
    if (kind is int and abs(value) <= LARGEST) or (kind is float and math.isfinite(value)):
        return value  # type: ignore[no-any-return]
    return check_text(to_json(value)).encode()


def unpack(stored: Stored) -> Any:
    """A new copy of a stored value, so that nothing a caller does to it can reach the store."""
    try:
        return from_data(json.loads(stored)) if isinstance(stored, bytes) else stored
    except (ValueError, RecursionError):
        raise damaged("The fact store", f"it holds the value {show(stored, 40)}") from None


def check_text(text: str) -> str:
    """Refuse text that could not be exported and read back."""
    if len(text) > MAX_LENGTH:
        raise FactError(
            f"{show(text, 40)} is longer than {MAX_LENGTH:,} characters. A fact holds one piece "
            "of information, so split it up."
        )
    if not text.isascii() and _SURROGATE.search(text):
        raise FactError(f"{show(text)} holds a broken character. Check the text's encoding.")
    return text
