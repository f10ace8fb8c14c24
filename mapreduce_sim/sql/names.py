"""Finds the table or column that each name in a query means, and reads the columns it uses."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from operator import itemgetter
from typing import Any, NamedTuple

from sqlglot import exp

from mapreduce_sim.common.dates import parse_date, split_time
from mapreduce_sim.common.text import listed, suggestion
from mapreduce_sim.sql.parsing import Node, sql
from mapreduce_sim.sql.survey import cell_form
from mapreduce_sim.sql.tables import QueryTable, find_table, matches, quoted
from mapreduce_sim.sql.terms import Getter, Term
from mapreduce_sim.sql.values import (
    DATE,
    MOMENT,
    NO_VALUE,
    NULL,
    NUMBER,
    TEXT,
    CellCache,
    SqlError,
    Type,
)
from mapreduce_sim.usercode.inputs import input_name


class Field(NamedTuple):
    alias: str  # what the query calls the table
    position: int


def table_names(select: Node, known: list[str]) -> dict[str, str]:
    """The name of each table after FROM or JOIN, by its alias."""
    names: dict[str, str] = {}
    for part in (select.find(exp.From), *(select.args.get("joins") or ())):
        if not isinstance(part.this, exp.Table) or not isinstance(part.this.this, exp.Identifier):
            raise SqlError(f"{sql(part.this)} is not supported as a table. Name one of the files.")
        name = find_table(part.this.name, known)
        alias = part.this.alias or name
        if alias.casefold() in map(str.casefold, names):
            raise SqlError(
                f"The query has two tables called {alias}. Give each a name of its own:\n\n"
                f"  FROM {quoted(name)} AS a JOIN {quoted(name)} AS b"
            )
        names[alias] = name
    return names


class Scope:
    """The tables of one query. It notes each column that is used, so that only those are read."""

    def __init__(self, tables: Mapping[str, QueryTable], time_zone: str | None = None) -> None:
        self.time_zone = time_zone
        self.tables = tables  # by alias, in the query's order
        self.merged: set[Field] = set()  # the second of each pair of columns in a USING
        self.named: set[str] = set()  # the tables that the query names a column of
        self.used: dict[str, set[int]] = {}  # the positions of the columns, by table name
        # For each alias, the functions that read those columns, by their label in a row.
        self.readers: dict[str, dict[str, Getter]] = {alias: {} for alias in tables}

    def candidates(self, name: str, aliases: list[str]) -> list[Field]:
        fields = self.fields(aliases)
        found = [fields[i] for i in matches(name, [self.name(field) for field in fields])]
        # Robot in one table and robot in another are ambiguous, even if one is an exact match.
        same = [f for f in fields if found and self.name(f).casefold() == name.casefold()]
        return same if len({field.alias for field in same}) > 1 else found

    def fields(self, aliases: list[str]) -> list[Field]:
        """These tables' columns. Among several tables, a column in USING appears only once."""
        fields = [Field(a, i) for a in aliases for i in range(len(self.tables[a].columns))]
        return fields if len(aliases) == 1 else [f for f in fields if f not in self.merged]

    def name(self, field: Field) -> str:
        return self.tables[field.alias].columns[field.position]

    def is_column(self, name: str) -> bool:
        return bool(self.candidates(name, list(self.tables)))

    def alias(self, name: str) -> str:
        aliases = list(self.tables)
        if found := matches(name, aliases):
            return aliases[found[0]]
        raise SqlError(
            f"The query has no table called {quoted(name)}. "
            f"After FROM, it has {listed(map(quoted, aliases))}."
        )

    def find(self, node: Node, aliases: list[str] | None = None) -> Field:
        if "field" in node.meta:
            field: Field = node.meta["field"]
            return field
        if node.is_star:
            raise SqlError(f"{sql(node)} can only be used by itself, straight after SELECT.")
        aliases = [self.alias(node.table)] if node.table else aliases or list(self.tables)
        found = self.candidates(node.name, aliases)
        if len(found) == 1:
            self.named.add(self.tables[found[0].alias].name)
            return found[0]
        if len({field.alias for field in found}) > 1:
            options = listed([sql(self.node(field)) for field in found], "or")
            raise SqlError(f"More than one table has a column {sql(node)}. Write {options}.")
        if found:
            raise SqlError(
                f"{found[0].alias} has more than one column called {sql(node)}. "
                "Rename one in the file, or\ngive them all new names with --columns."
            )
        raise SqlError(self._no_such_column(node, aliases))

    def _no_such_column(self, node: Node, aliases: list[str]) -> str:
        names = [name for alias in aliases for name in self.tables[alias].columns]
        longer = [name for name in names if name.lower().startswith(f"{node.name.lower()} ")]
        hint = suggestion(node.name, map(quoted, names))
        if longer:
            hint = f" A name with a space goes in brackets: {listed(map(quoted, longer), 'or')}."
        elif not hint and isinstance(node.parent, exp.Predicate):
            hint = f" If it is text, put it in single quotes: '{node.name}'."
        lines = [f"There is no column called {sql(node)}.{hint}", ""]
        for alias in aliases:
            table = self.tables[alias]
            columns = listed(map(quoted, table.columns[:60])) or "no columns"
            lines.append(f"{table.name} has {columns}.")
            if table.columns[:1] == ["1"]:
                lines.append("I found no header in it. Name its columns with --columns a,b,c.")
        return "\n".join(lines)

    def node(self, field: Field) -> Node:
        """A column node that `find` resolves to this field, even if its name is ambiguous."""
        node = exp.column(self.name(field), field.alias if len(self.tables) > 1 else None)
        node.meta["field"] = field
        return node

    def aliases_in(self, *nodes: Node) -> set[str]:
        return {self.find(column).alias for node in nodes for column in node.find_all(exp.Column)}

    def term(self, field: Field, written: bool = False) -> Term:
        """The column's typed values or, if `written`, its cells as the file spells them."""
        table, label = self.tables[field.alias], self.name(field)
        type = Type(TEXT) if written else table.types[field.position]
        if table.columns.count(label) > 1:
            label += f" (column {field.position + 1})"
        if len(self.tables) > 1:
            label = f"{field.alias}.{label}"
        if written:
            label += " as written"
        self.used.setdefault(table.name, set()).add(field.position)
        self.readers[field.alias][label] = _typed(table.cell(field.position), type)
        return Term(itemgetter(label), type, written=lambda: self.term(field, True))

    def row_reader(self, alias: str) -> Callable[[Any], dict[str, Any]]:
        """Call this last, when every column that is used has been noted."""
        cells = list(self.readers[alias].items())
        return lambda record: {label: cell(record) for label, cell in cells}

    def describe_types(self) -> list[str]:
        """A sentence for each table, giving the types of the columns that are used."""
        tables = {table.name: table for table in self.tables.values()}
        return [
            f"In {name}, {listed(map(tables[name].describe_column, sorted(positions)))}."
            for name, positions in self.used.items()
        ]


def _typed(cell: Getter, type: Type) -> Getter:
    if type.marks or type.orders:
        cell = _respelt(cell, type.marks, type.orders)
    if type.kind == TEXT and (type.duration or type.short_times):
        return partial(_unless_no_value, cell)
    if type.kind in (TEXT, NULL):
        return cell
    cells = CellCache(type)
    return lambda record: cells[cell(record)]


def _unless_no_value(cell: Getter, record: Any) -> Any:
    text = cell(record)
    return None if text is None or text.lower() in NO_VALUE else text


def _respelt(
    cell: Getter, marks: Mapping[str, str | None], orders: Mapping[str, str | None]
) -> Getter:
    """Gives cells with a decimal point and the year first, as later steps cannot tell the file."""

    def respelt(record: Any) -> Any:
        text, file = cell(record), input_name()
        kind = cell_form(text or "").kind
        if kind == NUMBER and marks.get(file) == ",":
            return re.sub(r"[.,](?=\d)", lambda found: "," if found[0] == "." else ".", text)
        if kind in (DATE, MOMENT) and file in orders:
            day, clock, zone = split_time(text)
            return f"{parse_date(day, orders[file])} {clock or ''} {zone}".strip()
        return text

    return respelt
