"""GROUP BY and the aggregates, as one step, or as two where DISTINCT must remove repeats first."""

from collections.abc import Hashable, Sequence
from operator import itemgetter
from typing import Any

from sqlglot import exp

from mapreduce_sim.common.text import listed
from mapreduce_sim.sql.aggregates import Aggregate, Merge, aggregate, count_rows, first_spelling
from mapreduce_sim.sql.comparing import check_spellings
from mapreduce_sim.sql.expressions import Compiler, is_aggregate
from mapreduce_sim.sql.parsing import Node, sql
from mapreduce_sim.sql.steps import (
    ALL,
    PlannedStep,
    Projection,
    StepInput,
    describe_key,
    pack,
    packer,
    unpack,
)
from mapreduce_sim.sql.terms import Getter, Term
from mapreduce_sim.sql.values import SqlError
from mapreduce_sim.usercode.job import Reducer, Step


class GroupCompiler(Compiler):
    """Compiles expressions over a group, whose row is its key's parts and then each aggregate."""

    def __init__(self, rows: Compiler, keys: Sequence[Node]) -> None:
        super().__init__(rows.scope, rows.date_order)
        self.rows = rows
        self.keys = [rows.term(key) for key in keys]
        for key in self.keys:
            check_spellings([key])
        self.key_positions = {self.identity(key): position for position, key in enumerate(keys)}
        self.aggregates: dict[Hashable, Aggregate] = {}

    def term(self, node: Node) -> Term:
        node = node.unnest()
        identity = self.identity(node)
        if identity in self.key_positions:
            return self._key_term(identity, sql(node))
        if is_aggregate(node):
            return self._add_aggregate(identity, self._aggregate(node))
        if isinstance(node, exp.Column):
            raise SqlError(
                f"{sql(node)} can differ between the rows of a group, so I cannot tell which to "
                f"give.\n\nAdd it to GROUP BY, or choose one with MIN({sql(node)}) or "
                f"MAX({sql(node)})."
            )
        return super().term(node)

    def empty_group(self) -> tuple[Any, ...]:
        return tuple(each.finish(None) for each in self.aggregates.values())

    def _key_term(self, identity: Hashable, text: str) -> Term:
        position = self.key_positions[identity]
        key = self.keys[position]

        def written() -> Term:
            assert key.written
            cells = key.written()._replace(text=key.text)
            return self._add_aggregate(("as written", identity), first_spelling(cells))

        return Term(itemgetter(position), key.type, text, written=written if key.written else None)

    def _add_aggregate(self, identity: Hashable, new: Aggregate) -> Term:
        self.aggregates.setdefault(identity, new)
        position = len(self.keys) + list(self.aggregates).index(identity)
        return Term(itemgetter(position), new.type, new.text)

    def _aggregate(self, node: Node) -> Aggregate:
        name, arguments = node.name.upper(), node.expressions
        distinct = len(arguments) == 1 and isinstance(arguments[0], exp.Distinct)
        if distinct:
            arguments = arguments[0].expressions
        takes_star = name == "COUNT" and not distinct
        if len(arguments) != 1 or (isinstance(arguments[0], exp.Star) and not takes_star):
            takes = "one value, or *" if takes_star else "one value"
            raise SqlError(f"{sql(node)} is not supported: {name} takes {takes}.")
        if isinstance(arguments[0], exp.Star):
            return count_rows(sql(node))
        self.check_not_quoted_name(arguments[0])
        return aggregate(name, self.rows.term(arguments[0]), sql(node), distinct)


def group_steps(
    source: StepInput, groups: GroupCompiler, projection: Projection, number: int
) -> list[PlannedStep]:
    """The one or two steps, of which the first is step `number` of the job."""
    aggregates, key_texts = list(groups.aggregates.values()), [key.text for key in groups.keys]
    key_of = packer([key.get for key in groups.keys])
    parts_of = packer([each.part for each in aggregates]) if aggregates else lambda _: None
    combiner = _combiner([each.merge for each in aggregates])
    finishes = [each.finish for each in aggregates]

    def mapper(record: Any) -> list[Any]:
        return [(key_of(row), parts_of(row)) for row in source.rows(record)]

    def regroup(record: Any) -> list[Any]:
        (group, *_), parts = record
        return [(group, parts)]

    def reducer(key: Any, values: list[Any]) -> list[Any]:
        parts = unpack(combiner(key, values)[1], len(finishes))
        results = (finish(part) for finish, part in zip(finishes, parts, strict=True))
        row = projection.apply((*unpack(key, len(key_texts)), *results))
        # With no GROUP BY a rejected row is given too, since no rows would mean an empty input.
        return [(key, row)] if row is not None or not key_texts else []

    title = f"GROUP BY {', '.join(key_texts)}"
    if not key_texts:
        title = listed(each.text for each in aggregates) or "One group"
    description = _describe(source, key_texts, aggregates, projection)
    if not any(each.distinct for each in aggregates):
        return [PlannedStep(title, Step(mapper, reducer, combiner), description)]
    description["Map"] = f"Read each pair from step {number}, and keep only the group in its key."
    description["Value"] = "The same value. What DISTINCT counts is now there only once."
    return [
        _remove_repeats_step(source, key_of, key_texts, aggregates),
        PlannedStep(title, Step(regroup, reducer, combiner), description),
    ]


def _combiner(merges: Sequence[Merge]) -> Reducer:
    """Merges values that each hold a partial result for every aggregate."""

    def merged(merge: Merge, parts: Sequence[Any]) -> Any:
        present = [part for part in parts if part is not None]
        return merge(present) if present else None

    def combiner(key: Any, values: list[Any]) -> Any:
        if len(values) == 1 or not merges:
            return key, values[0]
        columns = [values] if len(merges) == 1 else zip(*values, strict=True)
        return key, pack(list(map(merged, merges, columns)))

    return combiner


def _remove_repeats_step(
    source: StepInput, key_of: Getter, key_texts: list[str], aggregates: list[Aggregate]
) -> PlannedStep:
    """The shuffle removes the repeats, so that no reducer has to hold a set of every value."""
    distinct = [(each, each.distinct) for each in aggregates if each.distinct]
    several = len(distinct) > 1
    # A row gives one pair for each DISTINCT. Only the first carries the other aggregates' parts.
    pairs, others = [], [each for each in aggregates if not each.distinct]
    for index, (owner, term) in enumerate(distinct):
        carried = [owner] if index else [owner, *others]
        parts = [each.part if each in carried else lambda _: None for each in aggregates]
        pairs.append(((owner.text,) if several else (), term.get, packer(parts)))

    def mapper(record: Any) -> list[Any]:
        return [
            ((key_of(row), *label, value_of(row)), parts_of(row))
            for row in source.rows(record)
            for label, value_of, parts_of in pairs
        ]

    merge = _combiner([itemgetter(0) if each.distinct else each.merge for each in aggregates])
    group = describe_key(key_texts) if key_texts else repr(ALL)
    names = [term.text for _, term in distinct]
    key = f"({group}, the aggregate, its value)" if several else f"({group}, {names[0]})"
    description = {
        "Map": source.description + (" Give a pair for each DISTINCT." if several else ""),
        "Key": f"{key}, so that repeats within a group meet.",
        "Value": _describe_parts(aggregates),
        "Combine": "Within each map task, do as the reducer does.",
        "Reduce": f"Give one pair for each key, however many times it came.{_list_merges(others)}",
    }
    title = f"remove repeats of {listed(dict.fromkeys(names))}"
    return PlannedStep(title, Step(mapper, merge, merge), description)


def _describe(
    source: StepInput, key_texts: list[str], aggregates: list[Aggregate], projection: Projection
) -> dict[str, str]:
    if len(aggregates) > 1:
        merging = f"merge the values.{_list_merges(aggregates)}"
    else:
        merging = f"{aggregates[0].merge_text}." if aggregates else "send each key once."
    reducing = [
        "Do the same with what every map task sent." if aggregates else "Take each key once.",
        *(each.finish_text for each in aggregates if each.finish_text),
        projection.description,
    ]
    return {
        "Map": source.description,
        "Key": describe_key(key_texts),
        "Value": _describe_parts(aggregates),
        "Combine": f"Within each map task, {merging}",
        "Reduce": "\n".join(dict.fromkeys(reducing)),
    }


def _describe_parts(aggregates: Sequence[Aggregate]) -> str:
    return "\n".join(f"For {each.text}: {each.part_text}" for each in aggregates) or "Nothing."


def _list_merges(aggregates: Sequence[Aggregate]) -> str:
    return "".join(f"\nFor {each.text}: {each.merge_text}" for each in aggregates)
