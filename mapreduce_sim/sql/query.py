"""Turns a query into one job: parse it, find its columns' types, and plan its steps."""

from collections.abc import Mapping
from textwrap import wrap
from typing import NamedTuple

from sqlglot import exp

from mapreduce_sim.common.errors import InputError
from mapreduce_sim.engine.result import Result
from mapreduce_sim.engine.run_spec import RunSpec
from mapreduce_sim.engine.splits import Source
from mapreduce_sim.sql.clauses import Clauses
from mapreduce_sim.sql.column_types import TableColumn
from mapreduce_sim.sql.expressions import Compiler
from mapreduce_sim.sql.names import Scope, table_names
from mapreduce_sim.sql.options import QueryOptions
from mapreduce_sim.sql.parsing import parse
from mapreduce_sim.sql.plan import ResultRow, plan_steps
from mapreduce_sim.sql.steps import PlannedStep
from mapreduce_sim.sql.survey import survey
from mapreduce_sim.sql.tables import MultiTableSource, open_tables
from mapreduce_sim.sql.values import Type, as_shown
from mapreduce_sim.usercode.job import Job


class QueryPlan(NamedTuple):
    spec: RunSpec
    steps: list[PlannedStep]
    columns: list[str]
    column_types: list[str]  # a sentence for each table
    rows_if_empty: list[ResultRow | None]
    types: list[Type]  # of the result's columns
    decisions: list[str]  # how the files were understood

    def rows(self, result: Result) -> list[ResultRow]:
        """The query's rows, without those that HAVING rejected or the values added for sorting."""
        rows = [row for _, row in result.rows] or self.rows_if_empty
        if any(type.short_times for type in self.types):
            return [tuple(map(as_shown, row, self.types)) for row in rows if row is not None]
        return [row[: len(self.columns)] for row in rows if row is not None]

    def explain(self, width: int = 88) -> str:
        lines = []
        for sentence in self.column_types:
            lines += wrap(sentence, width, subsequent_indent="  ")
        for number, step in enumerate(self.steps, 1):
            lines += ["", f"Step {number} of {len(self.steps)}: {step.title}"]
            for label, text in step.description.items():
                parts = [part for line in text.split("\n") for part in wrap(line, width - 11)]
                lines += [f"  {'' if i else label:<9}{part}" for i, part in enumerate(parts)]
        return "\n".join(lines).lstrip("\n")


def plan_query(query: str, files: Mapping[str, list[str]], options: QueryOptions) -> QueryPlan:
    """`files` has each table's paths, as `name_files` gives them. This reads every row once."""
    options.check(files)
    select = parse(query)
    names = table_names(select, list(files))
    tables = open_tables({name: files[name] for name in names.values()}, options)
    mentioned = [node.name for node in select.find_all(exp.Identifier)]
    selects_all = any(node.is_star for node in select.expressions)
    cells = survey(list(tables.values()), None if selects_all else mentioned, options)
    for (name, position), groups in cells.items():
        tables[name].types[position] = TableColumn(tables[name], position, groups, options).type()

    scope = Scope({alias: tables[name] for alias, name in names.items()}, options.time_zone)
    clauses = Clauses(select, scope)
    steps, rows_if_empty, types = plan_steps(
        clauses, Compiler(scope, options.date_order.everywhere)
    )
    for name, table in tables.items():
        if table.header_doubt and name not in scope.named:
            raise InputError(table.header_doubt)

    job = Job.from_steps(planned.step for planned in steps)
    inputs = list(tables.values())
    source: Source = MultiTableSource(inputs) if clauses.joins else inputs[0]
    spec = RunSpec(job, source, options.cluster, options.backend, options.skip_bad_records)
    columns = [column.name for column in clauses.columns]
    decisions = [decision for table in inputs for decision in table.source.decisions]
    return QueryPlan(spec, steps, columns, scope.describe_types(), rows_if_empty, types, decisions)
