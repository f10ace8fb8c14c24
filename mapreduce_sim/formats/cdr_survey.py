"""Opens files of call detail records, and settles what no one split can see for itself.

That is the order of dates, the clock, the currency and each file's decimal mark. Each is settled
by the first row that shows it, and the reader holds every other row to that.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from operator import itemgetter

from mapreduce_sim.common.dates import OrderError, day_order
from mapreduce_sim.common.display import show
from mapreduce_sim.common.errors import InputError
from mapreduce_sim.common.time_zones import AS_WRITTEN, ZoneError
from mapreduce_sim.engine.splits import BadRecord, Batch
from mapreduce_sim.formats.cdr import NO_ZONE, CdrOptions, CdrTable
from mapreduce_sim.formats.cdr_columns import find_columns, names_time_and_amount
from mapreduce_sim.formats.cdr_sample import ColumnSample, sample_columns
from mapreduce_sim.formats.cell_kinds import Cells, extent
from mapreduce_sim.formats.date_order import Settled, order_decision, order_in, orders_for_files
from mapreduce_sim.formats.files import Opened
from mapreduce_sim.formats.layout import TableOptions
from mapreduce_sim.formats.money import distinct_currencies, read_amount, unit_in
from mapreduce_sim.formats.table import Table
from mapreduce_sim.formats.table_opening import by_file, open_tables
from mapreduce_sim.formats.textfile import TextFile


def open_cdrs(files: list[TextFile], layout: TableOptions, options: CdrOptions) -> Opened:
    tables, _ = open_tables(files, layout._replace(is_header=names_time_and_amount))
    found = [cdrs for table in tables if (cdrs := _open(table, options))]
    if options.date_order and len(found) == 1:
        orders = [Settled(options.date_order)]
    else:
        orders = orders_for_files(list(map(_date_order, found)), options.date_order)
    currency = Settled()
    if options.currency:
        named = unit_in(options.currency).currency or options.currency.upper()
        currency = Settled(min(distinct_currencies(named)))
    for i, cdrs in enumerate(found):
        mark, currency = _mark_and_currency(cdrs, currency)
        found[i] = replace(cdrs, order=orders[i], mark=mark)
    clock = next(filter(None, map(_clock, found)), Settled())
    found = [replace(cdrs, currency=currency, clock=clock) for cdrs in found]
    return found, _decisions(found, clock.choice, options.time_zone)


def _decisions(found: list[CdrTable], clock: str | None, time_zone: str | None) -> list[str]:
    decisions = by_file([cdrs.table for cdrs in found], list(map(_describe, found)))
    for order, count in Counter(cdrs.order for cdrs in found).items():
        decisions += order_decision(order, count)
    if clock == "UTC" and time_zone != AS_WRITTEN:
        decisions.append(f"Times are given in {time_zone or 'UTC (see --time-zone)'}.")
    elif clock not in (None, NO_ZONE) and not time_zone:
        decisions.append(f"Times are given in {clock}, as in the header (see --time-zone).")
    return decisions


def _open(table: Table, options: CdrOptions) -> CdrTable | None:
    """None means that the table has a header and nothing else."""
    # With no header, only the time and the amount matter, and rows may differ after those.
    # A row of words needs no check of its own, because it has no time.
    ragged = table.header is None and table.delimiter is not None
    table = replace(table, ragged=ragged, allows_text_rows=True)
    first = next(_batches(table), None)
    if first is None:
        if bad := next((item for item in table.cells() if isinstance(item, BadRecord)), None):
            raise InputError(str(bad))
        if options.amount_column is None and not names_time_and_amount(list(table.columns)):
            names = show(list(table.columns), 100)
            raise InputError(f"{table.file.name} has no calls in it, only {names}.")
        return None
    if table.names.doubt:
        raise InputError(table.names.doubt)
    cells = sample_columns((batch.records for batch in _batches(table)), len(table.columns))
    sample = ColumnSample(table, cells, options.ignore_columns)
    columns = find_columns(sample, options.time_column, options.amount_column)
    chosen = options.amount_column is not None
    safe_width = _safe_width(table, list(first.records[:100]), columns.amount, chosen)
    return CdrTable(table, columns, options, safe_width)


def _batches(table: Table) -> Iterator[Batch]:
    return (item for item in table.cells() if isinstance(item, Batch) and item.records)


def _safe_width(table: Table, rows: list[Cells], cost: int, chosen: bool) -> int | None:
    """A row such as `$1,209.50` with no quotes may have a usual number of cells all the same."""
    if table.delimiter != "," or table.file.sheet or (chosen and not table.ragged):
        return None
    if chosen:
        return min(map(extent, rows))
    whole = [row for row in rows if "." in row[cost]]
    if whole and not any(read_amount("".join(row[cost + 1 : cost + 2])) for row in whole):
        return 0  # no number belongs straight after the amount
    return min(map(extent, whole), default=0) if table.ragged else None


def _date_order(cdrs: CdrTable) -> Settled:
    """Reads on only for as long as the dates are spelt in a way that needs an order."""
    heading = cdrs.table.heading(cdrs.columns.time[0])
    if stated := re.search(r"(?<!yy\W)\b(dd\W+mm|mm\W+dd)\W+yy", heading.lower()):
        return Settled("dmy" if stated[1][0] == "d" else "mdy", heading, cdrs.table.place)
    for batch in _batches(cdrs.table):
        texts = list(map(itemgetter(cdrs.columns.time[0]), batch.records))
        if (order := order_in(batch, texts)).choice:
            return order
        if all(text[:4].isdigit() for text in texts) and not any(map(day_order, texts)):
            break
    return Settled()


def _mark_and_currency(cdrs: CdrTable, currency: Settled) -> tuple[Settled, Settled]:
    """The file's decimal mark and the input's currency, each from the first amount to show it."""
    mark = Settled(cdrs.options.decimal_mark or ("." if cdrs.file.sheet else None))
    cost, unit = cdrs.columns.amount, cdrs.columns.currency
    for batch in _batches(cdrs.table):
        texts = [row[cost] for row in batch.records]
        names = ["" if unit is None else row[unit] for row in batch.records]
        joined = "".join(texts)
        is_marked = cdrs.columns.unit.currency or any(names) or re.search(r"[^-\d.,]", joined)
        # Bare numbers show no currency, and whole ones show no decimal mark.
        if not is_marked and (mark.choice or joined.isdigit()):
            continue
        for i, (text, name) in enumerate(zip(texts, names, strict=True)):
            if not (amount := read_amount(text)):
                continue
            if not mark.choice and amount.mark:
                mark = Settled(amount.mark, text, batch.locate(i))
            if is_marked and not currency.choice and (named := cdrs.currencies(text, name)):
                currency = Settled(min(named), f"{text} {name}".strip(), batch.locate(i))
        if mark.choice and currency.choice:
            break
    return mark, currency


def _clock(cdrs: CdrTable) -> Settled | None:
    """The clock of the file's first time that can be read."""
    for batch in _batches(cdrs.table):
        for i, text in enumerate(map(cdrs.time_text(), batch.records)):
            try:
                return Settled(cdrs.written_time(text)[1], text, batch.locate(i))
            except (OrderError, ZoneError):
                return None  # reading the row will ask about it
            except ValueError:
                continue
    return None


def _describe(cdrs: CdrTable) -> str:
    def name(column: int) -> str:
        named = cdrs.table.columns[column] != str(column + 1)
        return show(cdrs.table.columns[column], 40) if named else f"column {column + 1}"

    columns = cdrs.columns
    parts = [cdrs.table.describe_header(), f"time from {' and '.join(map(name, columns.time))}"]
    parts.append(f"amount from {name(columns.amount)}")
    if columns.unit.hundredths:
        parts[-1] += ", divided by 100"
    if columns.currency is not None:
        parts.append(f"currency from {name(columns.currency)}")
    return "; ".join(parts)
