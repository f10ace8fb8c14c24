"""Refuses a hook or a setting that would never take effect, because it is misspelt or alone."""

import re
from collections.abc import Iterator, Mapping
from types import CodeType, FunctionType
from typing import Any

from mapreduce_sim.common.errors import JobError
from mapreduce_sim.usercode.job import HOOKS, function_name

SETTINGS = ("MAX_ROUNDS", "REPEAT_STEPS")
FUNCTIONS = (*HOOKS, "sort_key", "another_round")
# What other frameworks call the two moments.
MOMENTS = {
    "init": "init|initiali[sz]e|setup|start|begin",
    "final": "final|finali[sz]e|cleanup|teardown|finish|end|close",
}
BARE_HOOKS = {"setup": "init", "initialize": "init", "cleanup": "final", "close": "final"}
WORTH_CHECKING = (
    "map",
    "red",
    "comb",
    "init",
    "final",
    "sort",
    "key",
    "round",
    "repeat",
    "another",
)


def check_unused_names(names: Mapping[str, Any], in_effect: set[str], filename: str) -> None:
    """`in_effect` are the names that the job was built from."""
    suspects = [
        name
        for name, value in names.items()
        if name not in in_effect
        and (name in BARE_HOOKS or any(part in name.lower() for part in WORTH_CHECKING))
        and isinstance(value, (FunctionType, int, list, tuple))
    ]
    for name in suspects:
        meant = _meant(name, callable(names[name]))
        if not meant or _is_used(name, names, in_effect):
            continue
        if meant == name in SETTINGS:
            advice = "Only a job that defines another_round(rows) has rounds."
        elif meant.startswith("combiner"):
            advice = "A combiner has no hooks. It runs in the map task, so use the mapper's."
        elif meant in names:
            continue  # an earlier version, kept beside the real one
        else:
            advice = f"Call it {meant}, or remove it."
        raise JobError(f"{filename} defines {name}, which would never take effect. {advice}")


def _meant(name: str, is_function: bool) -> str | None:
    """The name that this one is a slip for."""
    from difflib import get_close_matches

    if is_function and name in BARE_HOOKS:
        return f"mapper_{BARE_HOOKS[name]} or reducer_{BARE_HOOKS[name]}"
    letters = re.sub(r"[\d_]", "", name).lower()
    digits = re.search(r"\d{1,3}", name)
    step = max(1, int(digits[0])) if digits else 1
    if not is_function:
        known = {each.replace("_", "").lower(): each for each in SETTINGS}
    else:
        known = {each.replace("_", ""): each for each in FUNCTIONS}
        for role in ("mapper", "reducer", "combiner"):
            for moment, words in MOMENTS.items():
                task = f"{role[:3]}({role[3:-1]}|{role[3:]})?"
                if re.fullmatch(f"{task}({words})|({words}){task}", letters):
                    return function_name(f"{role}_{moment}", step)
    for close in get_close_matches(letters, known, 1, 0.85):
        return (
            function_name(known[close], step)
            if close == "sortkey" or known[close] in HOOKS
            else known[close]
        )
    return None


def _is_used(name: str, names: Mapping[str, Any], in_effect: set[str]) -> bool:
    """Whether the job uses it under another name, or any of the file's functions mentions it."""
    value = names[name]
    mappers = names["mapper"].values() if isinstance(names["mapper"], dict) else ()
    if callable(value) and any(value is f for f in [*map(names.get, in_effect), *mappers]):
        return True
    return any(name in code.co_names for code in _all_code(names))


def _all_code(names: Mapping[str, Any]) -> Iterator[CodeType]:
    from mapreduce_sim.usercode.variables import SavedVariables

    functions = [value for value in names.values() if callable(value)]
    yield from SavedVariables(functions).code
