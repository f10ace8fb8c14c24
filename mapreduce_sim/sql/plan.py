"""Chains the steps that a query's clauses need: joins, GROUP BY, DISTINCT, then ORDER BY."""

from typing import Any, NamedTuple

from mapreduce_sim.common.text import listed
from mapreduce_sim.sql.clauses import Clauses
from mapreduce_sim.sql.comparing import check_spellings, sort_key
from mapreduce_sim.sql.expressions import Compiler
from mapreduce_sim.sql.grouping import GroupCompiler, group_steps
from mapreduce_sim.sql.joins import JoinPlanner
from mapreduce_sim.sql.pairing import pairing_first
from mapreduce_sim.sql.parsing import Node, sql
from mapreduce_sim.sql.steps import (
    PlannedStep,
    Projection,
    SortColumn,
    distinct_step,
    output_of_step,
    select_step,
    sort_step,
)
from mapreduce_sim.sql.tables import quoted
from mapreduce_sim.sql.terms import Term
from mapreduce_sim.sql.values import DATE, MOMENT, TEXT, TIME, SqlError, Type

ResultRow = tuple[Any, ...]


class Plan(NamedTuple):
    steps: list[PlannedStep]
    rows_if_empty: list[ResultRow | None]  # if no row reaches a reducer, COUNT(*) must still say 0
    types: list[Type]  # of the result's columns


def plan_steps(clauses: Clauses, rows: Compiler) -> Plan:
    joins = JoinPlanner(rows, clauses.joins, clauses.where)
    steps, _, _ = plan = _chain(clauses, rows, joins)
    if 0 < (after := len(joins.joins)) < len(steps):
        steps[after] = steps[after]._replace(
            step=pairing_first(steps[after].step, joins.pairings())
        )
    return plan


def _chain(clauses: Clauses, rows: Compiler, joins: JoinPlanner) -> Plan:
    groups = GroupCompiler(rows, clauses.keys) if clauses.grouped else None
    terms = [(groups or rows).term(column.node) for column in clauses.columns]
    types = [term.type for term in terms]
    projection, order = _compile_select(clauses, groups or rows, terms)
    sorts = bool(order or clauses.offset) or clauses.limit is not None

    # Every expression is now compiled, so it is known which columns must be read.
    steps = joins.steps(None if groups or clauses.distinct or sorts else projection)
    source = output_of_step(len(steps)) if steps else joins.table_input(list(rows.scope.tables)[0])
    if groups and not groups.keys:
        # One group gives at most one row, so DISTINCT, ORDER BY and LIMIT need no steps.
        if clauses.offset or clauses.limit == 0:
            projection = projection._replace(apply=lambda _: None)
        steps += group_steps(source, groups, projection, len(steps) + 1)
        return Plan(steps, [projection.apply(groups.empty_group())], types)
    if groups:
        steps += group_steps(source, groups, projection, len(steps) + 1)
        source = output_of_step(len(steps))
    else:
        source = source.projected(projection)
    if clauses.distinct:
        steps.append(distinct_step(source, [quoted(column.name) for column in clauses.columns]))
        source = output_of_step(len(steps))
    if sorts:
        steps.append(sort_step(source, order, clauses.limit, clauses.offset))
    return Plan(steps or [select_step(source)], [], types)


def _compile_select(
    clauses: Clauses, compiler: Compiler, terms: list[Term]
) -> tuple[Projection, list[SortColumn]]:
    """Compile SELECT, ORDER BY and HAVING. A value used only for sorting is added to the row."""
    if clauses.distinct:
        for term in terms:
            check_spellings([term])
    labels = [
        f"{term.text} as {quoted(column.name)}" if column.aliased else term.text
        for term, column in zip(terms, clauses.columns, strict=True)
    ]
    in_row, order = [compiler.identity(column.node) for column in clauses.columns], []
    for node, item in clauses.order:
        if (identity := compiler.identity(node)) not in in_row:
            if clauses.distinct:
                raise SqlError(
                    f"With DISTINCT, {sql(node)} must be selected to be used in ORDER BY."
                )
            in_row.append(identity)
            terms.append(compiler.term(node))
            labels.append(f"{terms[-1].text} (for sorting)")
        position = in_row.index(identity)
        name = quoted(clauses.columns[position].name) if item.this.is_int else sql(item.this)
        order.append(_sort_column(item, name, position, terms[position]))
    return _projection(clauses, compiler, terms, f"Give {listed(labels)}."), order


def _projection(clauses: Clauses, compiler: Compiler, terms: list[Term], text: str) -> Projection:
    getters = [term.get for term in terms]
    if clauses.having is None:
        return Projection(lambda row: tuple([get(row) for get in getters]), text)
    passes = compiler.condition([clauses.having])
    return Projection(
        lambda row: tuple([get(row) for get in getters]) if passes(row) else None,
        f"Keep the group only if {sql(clauses.select.args['having'].this)}.\n{text}",
    )


def _sort_column(item: Node, name: str, position: int, term: Term) -> SortColumn:
    descending, nulls_first = bool(item.args.get("desc")), bool(item.args.get("nulls_first"))
    if term.kind in (DATE, MOMENT, TIME):
        direction = "latest first" if descending else "earliest first"
    elif term.kind == TEXT:
        direction = "from Z to A" if descending else "from A to Z"
    else:
        direction = "largest first" if descending else "smallest first"
    if nulls_first == descending:  # not the default, in which NULL is the smallest value
        direction += f", with NULL {'first' if nulls_first else 'last'}"
    key = sort_key(term, descending)
    return SortColumn(position, key, descending, nulls_first, f"{name}, {direction}")
