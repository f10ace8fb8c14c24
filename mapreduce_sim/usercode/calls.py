"""Calls the user's functions, and checks the shape of what they give back."""

from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from operator import index
from types import GeneratorType
from typing import Any

from mapreduce_sim.common.display import show
from mapreduce_sim.common.errors import JobError
from mapreduce_sim.usercode.copies import IMMUTABLE, copied
from mapreduce_sim.usercode.explain import WrongShape, explain
from mapreduce_sim.usercode.job import Hook, Mapper, Pair, Partitioner, Reducer
from mapreduce_sim.usercode.keys import BadKey, order

# What a user's function can raise, short of Ctrl-C.
FAILURES = (Exception, SystemExit)

PAIR_ADVICE = "A pair is a key and a value in round brackets: (key, value)."

# A listener is given a call's arguments before the call, since the function may change them. It
# returns a function to be given the checked result, or None if it has no use for this call.
OnResult = Callable[[Any], None]
Listener = Callable[..., OnResult | None]


def call_mapper(mapper: Mapper, record: Any) -> list[Pair]:
    """The pairs for one record."""
    try:
        return _checked_pairs(mapper(record))
    except FAILURES as error:
        raise explain("mapper", mapper, (record,), error) from None


def expect(value: object, fits: bool, wanted: str) -> None:
    """Refuse an argument of map_phase, shuffle or reduce_phase, unless it `fits`."""
    if not fits:
        raise JobError(f"{wanted}, but it was given {show(value, 60)}.")


def call_reducer(
    reducer: Reducer, key: Any, values: list[Any], role: str = "reducer"
) -> list[Pair]:
    """The rows for one key. A combiner is called in the same way."""
    sample = values[:41]  # taken first, in case the reducer empties the list
    try:
        got = reducer(key, values)
        if type(got) is tuple and len(got) == 2 and got[0] is key:
            return [got if type(got[1]) in IMMUTABLE else (key, copied(got[1]))]
        rows = [checked_pair(copied(row), row) for row in _reducer_rows(got)]
        for row in rows:
            if role == "combiner" and row[0] != key:
                raise WrongShape(
                    f"changed its key from {show(key, 40)} to {show(row[0], 40)}",
                    row,
                    "A combiner may run once, many times or not at all, so it must keep its key.\n"
                    "Change keys in the mapper or the reducer.",
                )
        return rows
    except FAILURES as error:
        raise explain(role, reducer, (key, sample), error) from None


def call_hook(role: str, hook: Hook, place: object = None) -> list[Pair]:
    """The pairs that a hook gives. Unlike a mapper, it need not return anything."""
    try:
        got = hook()
        if got is None:
            return []
        return _checked_pairs([got] if role.startswith("reducer") and type(got) is tuple else got)
    except FAILURES as error:
        raise explain(role, hook, (), error, place) from None


def sort_values(sort_key: Callable[[Any], Any], values: list[Any]) -> list[Any]:
    """The values in the order of their sort keys. Ties keep their order."""
    ranks = []
    for value in values:
        try:
            ranks.append(sort_key(value))
        except FAILURES as error:
            raise explain("sort_key", sort_key, (value,), error) from None
    try:
        return [values[at] for at in sorted(range(len(values)), key=ranks.__getitem__)]
    except FAILURES as error:
        problem = WrongShape(
            f"gave results that cannot be put in order: {error}",
            ranks[0],
            "It must return the same kind of thing for every value: numbers, text or tuples.",
        )
        raise explain("sort_key", sort_key, (values[0],), problem) from None


def call_partitioner(partitioner: Partitioner, key: Any, reducers: int) -> int:
    """The number of the reducer that gets this key."""
    try:
        got = partitioner(key, reducers)
        if not hasattr(got, "__index__") or not 0 <= got < reducers:
            raise WrongShape(
                f"must return a whole number from 0 to {reducers - 1}",
                got,
                "Reducers are numbered from 0. End the calculation with % reducers.",
            )
        return index(got)
    except FAILURES as error:
        raise explain("partitioner", partitioner, (key, reducers), error) from None


def recorded_call(role: str, function: Callable[..., Any], listener: Listener, *args: Any) -> Any:
    """Call one of a step's functions, and tell the listener about it.

    A mapper's exception is left as it is, since its caller may skip the record.
    """
    on_result = listener(*args)
    result: Any
    if role == "partitioner":
        result = call_partitioner(function, *args)
    elif role != "mapper":
        result = call_reducer(function, args[0], args[1], role)
    elif on_result:
        result = _checked_pairs(function(*args))
    else:
        return function(*args)  # the engine has a quicker way to check it
    if on_result:
        on_result(result)
    return result


def _checked_pairs(got: Any) -> list[Pair]:
    pairs = mapper_pairs(got)
    for pair in pairs:
        if type(pair) is not tuple or len(pair) != 2 or type(pair[0]) is not str:
            return [checked_pair(each, pairs) for each in pairs]
    return pairs  # the usual case, which needs no more checking


def mapper_pairs(got: Any) -> list[Any]:
    """Copies of what a mapper returned or yielded. They have still to be checked."""
    return [
        pair if type(pair) is tuple and pair and type(pair[-1]) in IMMUTABLE else copied(pair)
        for pair in (yielded(got) if type(got) is GeneratorType else _returned(got))
    ]


def _returned(got: Any) -> Iterable[Any]:
    if isinstance(got, list):
        return got
    if got is None:
        raise WrongShape(
            "returned None, but it must return a list of pairs",
            got,
            "A function that ends without `return` gives None, and `print` returns nothing.\n"
            "When a record gives no pairs, return an empty list: return []",
        )
    if isinstance(got, tuple) and len(got) == 2:
        raise WrongShape(
            "returned one pair, but it must return a list of pairs",
            got,
            "A mapper may give no pairs, one or many, so even a single pair goes in a list:\n"
            "return [(key, value)]",
        )
    if isinstance(got, (str, bytes, Mapping, set)) or not isinstance(got, Iterable):
        raise WrongShape(
            f"returned {_with_article(got)}, but it must return a list of pairs",
            got,
            "Use list(....items()) to turn a dict into pairs."
            if isinstance(got, dict)
            else PAIR_ADVICE,
        )
    return got


def yielded(generator: Generator[Any, None, Any]) -> Iterator[Any]:
    """What a generator yields. It is an error if it also returns something."""
    if returned := (yield from generator):
        raise WrongShape(
            "uses both `yield` and `return`, so what it returned would be lost",
            returned,
            "Once a function has a `yield` anywhere in it, only what it yields comes out.\n"
            "Use `yield (key, value)` for every pair, and a bare `return` to stop early.",
        )


def _reducer_rows(got: Any) -> Iterable[Any]:
    if isinstance(got, GeneratorType):
        return yielded(got)
    if isinstance(got, tuple):
        return [got]
    if isinstance(got, Iterator) or (
        isinstance(got, list) and all(isinstance(row, tuple) for row in got)
    ):
        return got
    raise WrongShape(
        f"returned {_with_article(got)}, but it must return one (key, result) pair",
        got,
        "A function that ends without `return` gives None, and `print` returns nothing.\n"
        "When a key gives no row, return an empty list: return []"
        if got is None
        else "Give the key back with the result, in round brackets: return (key, result)",
    )


def is_pair(item: Any) -> bool:
    """Accepts [key, value] too, but not a list of two pairs, whose first would become a key."""
    if isinstance(item, tuple):
        return len(item) == 2
    return isinstance(item, list) and len(item) == 2 and not _is_list_of_pairs(item)


def _is_list_of_pairs(item: object) -> bool:
    return isinstance(item, list) and all(type(part) is tuple and len(part) == 2 for part in item)


def checked_pair(pair: Any, got: object) -> Pair:
    """`pair` as a tuple with a usable key. `got` is what the function gave as a whole."""
    if not is_pair(pair):
        advice = PAIR_ADVICE
        if _is_list_of_pairs(pair):
            advice = (
                "That is a list of pairs. Use `yield from` in place of `yield`, or `extend` in\n"
                "place of `append`, to give them one at a time."
            )
        elif isinstance(pair, (tuple, list)) and len(pair) > 2:
            advice = "To send several things, put them in a tuple: (key, (a, b))."
        raise WrongShape(
            f"gave {show(pair, 60)}, which is not a (key, value) pair", _shown(got, pair), advice
        )
    try:
        order(pair[0])
    except BadKey as bad:
        raise WrongShape(f"gave {bad.problem}", _shown(got, pair), bad.advice) from None
    return pair[0], pair[1]


def _shown(got: object, pair: object) -> object:
    """Of pairs that are still being yielded, only the latest can be shown."""
    return [pair] if isinstance(got, Iterator) else got


def _with_article(value: object) -> str:
    name = type(value).__name__
    return "None" if value is None else f"{'an' if name[0] in 'aeiou' else 'a'} {name}"
