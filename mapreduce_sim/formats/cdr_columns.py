"""Proposes a CDR table's columns from a sample. The reader then holds every row to them."""

import re
from typing import NamedTuple

from mapreduce_sim.common.time_zones import is_clearly_zone, zone_in
from mapreduce_sim.formats.cdr_money_columns import (
    amount_column,
    amount_unit,
    currency_column,
    is_amount_name,
    refund_marks,
)
from mapreduce_sim.formats.cdr_sample import ColumnSample
from mapreduce_sim.formats.cdr_time_columns import is_time_name, time_columns
from mapreduce_sim.formats.cell_kinds import Cells
from mapreduce_sim.formats.money import Unit


class CdrColumns(NamedTuple):
    time: tuple[int, ...]  # joined in this order: a date, a time of day, AM or PM, a zone
    time_is_number: bool  # a spreadsheet's day number, or Unix time
    zone: str  # named in the time's heading, or in a title
    amount: int
    unit: Unit  # named in the amount's heading
    currency: int | None
    refund_marks: dict[int, re.Pattern[str]]  # for each column that could mark a refund


def names_time_and_amount(row: Cells) -> bool:
    return any(map(is_amount_name, row)) and any(map(is_time_name, row))


def find_columns(
    sample: ColumnSample, time: str | int | None, amount: str | int | None
) -> CdrColumns:
    """`time` and `amount` are the user's choices, if any."""
    when = time_columns(sample, time)
    sample.free = [i for i in sample.free if i not in when]
    cost = amount_column(sample) if amount is None else sample.chosen(amount, "--amount-column")
    if cost in when:
        sample.ask("The time and the amount cannot be in one column", "--amount-column")
    sample.free = [i for i in sample.free if i != cost]
    titles = (" ".join(row.text) for row in sample.table.above)
    zone_titles = [title for title in titles if _is_about_zone(title)]
    return CdrColumns(
        tuple(when),
        time_is_number=sample.times[when[0]] in ("number", "day number"),
        zone=zone_in(" ".join([*map(sample.table.heading, when), *zone_titles])),
        amount=cost,
        unit=amount_unit(sample, cost),
        currency=currency_column(sample),
        refund_marks=refund_marks(sample),
    )


def _is_about_zone(title: str) -> bool:
    """`Time zone: Eastern` or `All times are CET`, and not `Call times for the West office`."""
    is_about_times = re.search(r"(?i)\btimes\b", title) and is_clearly_zone(zone_in(title))
    return bool(is_about_times or re.match("(?i)time ?zone", title))
