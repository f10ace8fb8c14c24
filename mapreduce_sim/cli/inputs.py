"""How to read a job's input: options of every command that runs a job."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple

import click

from mapreduce_sim.cli.bundle import bundle
from mapreduce_sim.common.text import one_line
from mapreduce_sim.engine.splits import Source
from mapreduce_sim.formats.files import Files
from mapreduce_sim.usercode.job import Job

MOST_DECISIONS = 6


class Reading(NamedTuple):
    encoding: str = "utf-8"
    skip_bad_records: bool = False
    format: str | None = None
    options: Mapping[str, Any] = MappingProxyType({})  # for `read`: only those that were given

    def open(self, inputs: Sequence[str], job: Job) -> Source:
        """The INPUT arguments as a source, which any number of runs can read."""
        source: Source = self.read(inputs, job.format or "lines")
        return source

    def format_for(self, usual: str) -> str:
        """The format to read in, for a job whose own is `usual`."""
        if usual == "cdr" and self.format in ("csv", "fixed"):
            return usual  # CDRs are such a table, and the job needs their times and amounts
        return self.format or usual

    def for_format(self, format: str, formats: Iterable[str]) -> "Reading":
        """For one of a job's several formats: without the options that only the others take.

        An option that none of them takes is kept, so that it is refused.
        """
        from mapreduce_sim.formats.reading import FORMATS

        others = {name for other in formats for name in FORMATS.get(other, ())}
        others -= set(FORMATS.get(format, ()))
        return self._replace(options={k: v for k, v in self.options.items() if k not in others})

    def read(self, inputs: Sequence[str], usual: str) -> Any:
        """As `open`, in the format `usual` unless --format says otherwise."""
        format = self.format_for(usual)
        if format == "lines" and not self.options:
            return Files(*inputs, encoding=self.encoding)
        from mapreduce_sim.formats.reading import read

        source = read(*inputs, format=format, encoding=self.encoding, **self.options)
        print_decisions(source.decisions)
        return source


def print_decisions(decisions: Sequence[str]) -> None:
    """Say how the input was understood. The last decisions are about all of its files."""
    if len(decisions) > MOST_DECISIONS:
        half = MOST_DECISIONS // 2
        decisions = [*decisions[:half], f"({len(decisions) - 2 * half:,} more)", *decisions[-half:]]
    for decision in decisions:
        print(one_line(decision), file=sys.stderr)


def _reading(encoding: str, skip_bad_records: bool, format: str | None, **options: Any) -> Reading:
    given = {name: value for name, value in options.items() if value is not None}
    return Reading(encoding, skip_bad_records, format, given)


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",")]


def _year(text: str) -> int | str:
    return int(text) if text.isdecimal() else text


def _widths(text: str) -> list[int]:
    try:
        return [int(width) for width in text.split(",")]
    except ValueError:
        raise ValueError("give whole numbers with commas between, such as 10,16,8.") from None


# The command gets `reading: Reading`.
input_options = bundle(
    "reading",
    _reading,
    click.option(
        "--format",
        type=click.Choice(["lines", "csv", "jsonl", "fixed", "sip", "cdr"], case_sensitive=False),
        metavar="NAME",
        help="lines, csv, jsonl, fixed, sip or cdr. [the job's FORMAT, or lines]",
    ),
    click.option("--encoding", default="utf-8", metavar="NAME", help="Such as cp1252. [utf-8]"),
    click.option("--sheet", metavar="NAME", help="Which sheet of an .xlsx workbook."),
    click.option("--delimiter", metavar="CHAR", help='Between cells: ";", tab... [worked out]'),
    click.option("--header/--no-header", default=None, help="Is there a header? [worked out]"),
    click.option("--skip-lines", type=int, metavar="N", help="Lines above a table. [worked out]"),
    click.option("--last-line", type=int, metavar="N", help="Where a table ends. [the last line]"),
    click.option("--header-rows", type=int, metavar="N", help="2, if units are under the names."),
    click.option("--totals", metavar="keep|drop", help="For rows that may be totals."),
    click.option("--columns", type=_names, metavar="A,B,...", help="Names for a table's columns."),
    click.option("--widths", type=_widths, metavar="N,N,...", help="Widths of fixed columns."),
    click.option(
        "--year", type=_year, metavar="YEAR", help="When a SIP log begins: 2013 or 2013-07."
    ),
    click.option("--date-order", metavar="dmy|mdy", help="For dates such as 2/7/2010."),
    click.option("--time-zone", metavar="ZONE", help="Such as Europe/London, or as-written. [UTC]"),
    click.option("--time-column", metavar="COLUMN", help="In CDRs: a name, or a number from 1."),
    click.option("--amount-column", metavar="COLUMN", help="In CDRs: a name, or a number from 1."),
    click.option(
        "--ignore-columns", type=_names, metavar="A,B,...", help="In CDRs: do not use these."
    ),
    click.option("--decimal-mark", metavar=".|,", help="For amounts such as 1,234."),
    click.option("--currency", metavar="CODE", help="In CDRs: leave out other currencies."),
    click.option("--refunds", metavar="subtract|keep", help="In CDRs: for refunds with no minus."),
    click.option(
        "--skip-bad-records", is_flag=True, help="Count and report bad records, and carry on."
    ),
)
