"""`mrsim sql`"""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

from mapreduce_sim.cli.extras import require
from mapreduce_sim.cli.file_use import will_read
from mapreduce_sim.cli.inputs import print_decisions
from mapreduce_sim.cli.options import RunOptions, run_options
from mapreduce_sim.cli.output import Output, output_options
from mapreduce_sim.cli.running import check_report, print_summary, report_option, run_job
from mapreduce_sim.common.errors import SettingsError
from mapreduce_sim.common.text import printable

if TYPE_CHECKING:
    from mapreduce_sim.sql.query import QueryPlan

# How each kind of file spells NULL. JSON and SQLite have their own, and elsewhere it is NULL.
NULLS = {".csv": "", ".tsv": "", ".jsonl": None, ".db": None, ".sqlite": None, ".sqlite3": None}
NOT_FOR_TABLES = ("year", "time_column", "amount_column", "ignore_columns", "currency", "refunds")


@click.command("sql")
@click.argument("query")
@click.argument("inputs", metavar="FILE...", nargs=-1, required=True)
@click.option("--explain", is_flag=True, help="Describe each step, and do not run them.")
@click.option("--step", is_flag=True, help="Open the steps in the stepper.")
@run_options
@output_options
@report_option
def sql_command(
    query: str,
    inputs: tuple[str, ...],
    explain: bool,
    step: bool,
    options: RunOptions,
    output: Output,
    report: str | None,
) -> None:
    """Run a SQL query as MapReduce steps.

    Each FILE, in CSV, .xlsx or JSON Lines, is a table named after it: calls.csv is the table calls.
    A folder is one table. NAME=FILE chooses the name. A column's name with a space in it goes
    in square brackets.

    \b
      mrsim sql "SELECT robot, COUNT(*) FROM events GROUP BY robot" events.csv
      mrsim sql "SELECT DISTINCT [Call Type] FROM calls" calls=2020.csv --explain
    """
    require("sql", "mrsim sql")
    from mapreduce_sim.sql.options import QueryOptions
    from mapreduce_sim.sql.query import plan_query
    from mapreduce_sim.sql.tables import name_files, split_name

    if (explain or step) and (output != Output() or report):
        raise SettingsError(
            f"{'--explain' if explain else '--step'} saves and draws nothing. "
            "Leave it out, or leave out --output, --chart and --report."
        )
    if len(query.split()) == 1:  # its other words would be reported as missing files
        raise SettingsError(
            "The query comes first, all in one pair of double quotes:\n\n"
            '  mrsim sql "SELECT robot FROM events" events.csv'
        )
    files = name_files(inputs)
    paths = [path for each in files.values() for path in each]
    will_read(split_name(argument)[1] for argument in inputs)
    output.check(paths)
    check_report(report, paths)

    reading, title = options.reading, " ".join(query.split())
    chosen = {"format": reading.format, "encoding": reading.encoding, **reading.options}
    settings = QueryOptions(options.cluster, options.backend, reading.skip_bad_records, chosen)
    plan = plan_query(query, files, settings)
    print_decisions(plan.decisions)
    if explain:
        print(printable(plan.explain()))
    if step:
        from mapreduce_sim.cli.step import step_through

        step_through(plan.spec, title)
    elif not explain:
        _run(plan, title, output, report)


def _run(plan: "QueryPlan", title: str, output: Output, report: str | None) -> None:
    extension = os.path.splitext(output.path or "")[1].lower()
    if (output.chart or extension == ".svg") and len(plan.columns) != 2:
        raise SettingsError(
            "A chart needs two columns, a label and a number, "
            f"but the query selects {len(plan.columns)}."
        )
    result = run_job(
        plan.spec, title, report, lambda done: (_fill_nulls(plan.rows(done)), plan.columns)
    )
    output.deliver(_fill_nulls(plan.rows(result), extension), columns=plan.columns)
    print_summary(result.summary)


def _fill_nulls(rows: Sequence[tuple[Any, ...]], extension: str = "") -> list[tuple[Any, ...]]:
    null = NULLS.get(extension, "NULL")
    return [tuple(null if v is None else v for v in row) if None in row else row for row in rows]


for _option in sql_command.params:  # these belong to formats that are not tables
    if isinstance(_option, click.Option):
        _option.hidden = _option.name in NOT_FOR_TABLES
