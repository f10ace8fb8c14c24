"""SIP logs: one record for each message. A split has the messages whose first lines it holds."""

from collections import Counter
from collections.abc import Iterator
from datetime import date, datetime
from functools import partial
from itertools import chain, islice, pairwise
from typing import NamedTuple

from mapreduce_sim.common.dates import ORDERS, OrderError, day_order, parse_date
from mapreduce_sim.common.display import show
from mapreduce_sim.common.errors import InputError
from mapreduce_sim.common.time_zones import AS_WRITTEN, MIXED_CLOCKS_ADVICE, on_one_clock, read_zone
from mapreduce_sim.engine.splits import BadRecord, Batch, Place
from mapreduce_sim.formats.date_order import (
    Settled,
    order_decision,
    order_problem,
    orders_for_files,
)
from mapreduce_sim.formats.files import Lines, Opened, Reader
from mapreduce_sim.formats.sip_calendar import (
    Days,
    Months,
    find_days,
    follow_months,
    month_name,
    years_later,
)
from mapreduce_sim.formats.sip_lines import BLOCK, messages_in
from mapreduce_sim.formats.sip_message import REACH, Envelope, SipMessage
from mapreduce_sim.formats.sip_stamps import Stamp, read_heading, stamps_in, whole_heading
from mapreduce_sim.formats.textfile import TextFile

NO_SIP = (
    "there are no SIP messages in this file.\n"
    "I looked for lines such as INVITE sip:911@example.net SIP/2.0, with headers under them."
    "\nWith ngrep, capture with -t -W byline."
)


class SipLog(NamedTuple):
    file: TextFile
    time_zone: str | None = None
    order: Settled = Settled()
    clock: Settled = Settled()  # whether the input's first stamp has a zone: "stated" or "none"
    months: Months = Months()
    days: Days = Days()

    def ranges(self, size: int) -> list[tuple[int, int]]:
        return self.file.ranges(size)

    def read(self, start: int, end: int) -> Iterator[Batch]:
        for messages in filter(None, messages_in(self.file, start, end, self.envelope_of)):
            yield Batch(messages, partial(self._place, messages))

    def _place(self, messages: list[SipMessage], i: int) -> Place:
        return self.file.place(messages[i].offset)

    def messages(self, start: int = 0, end: int = 0, size: int = REACH) -> Iterator[SipMessage]:
        start, end = start or self.file.start, end or self.file.size
        return chain.from_iterable(messages_in(self.file, start, end, self.envelope_of, size))

    def envelope_of(self, message: SipMessage) -> Envelope:
        stamp, direction, destination = whole_heading(message.line_above()) or read_heading(
            message.lines_above(), message.context.prefix is not None
        )
        try:
            return self._time_of(stamp, message.offset), direction, destination
        except (ValueError, InputError) as error:
            return error.with_traceback(None), direction, destination

    def _time_of(self, stamp: Stamp | None, offset: int) -> datetime:
        if not stamp:
            raise ValueError("the log has no time stamp that I can read above this message.")
        try:
            day, zone = (self.date_of(stamp, offset), "") if stamp.day else self.days.at(offset)
        except ValueError as error:
            raise ValueError(f"this message's time stamp {show(stamp.day)} {error}.") from None
        time, zone = datetime.combine(day, stamp.clock), stamp.zone or zone
        if zone and self.time_zone != AS_WRITTEN:
            time = self._converted(time, zone, offset)
        if self.clock.choice != ("stated" if zone else "none") and not self.time_zone:
            raise InputError(
                f"{self.file.place(offset)} may not be on the same clock as {self.clock.place},\n"
                f"because only one of their time stamps has a zone.\n\n{MIXED_CLOCKS_ADVICE}"
            )
        return time

    def _converted(self, time: datetime, zone: str, offset: int) -> datetime:
        try:
            moment = time.replace(tzinfo=read_zone(zone, self.time_zone))
            return on_one_clock(moment, self.time_zone)
        except ValueError as error:
            raise InputError(f"{self.file.place(offset)}: '{time} {zone}' {error}.") from None

    def date_of(self, stamp: Stamp, offset: int) -> date:
        if stamp.month is None:
            try:
                return parse_date(stamp.day, self.order.choice)
            except OrderError as error:
                problem = order_problem(self.order, stamp.day, error)
                raise InputError(f"{self.file.place(offset)}: {problem}") from None
        try:
            return self.months.date_of(stamp.day, stamp.month, offset)
        except ValueError as error:
            raise InputError(f"{self.file.place(offset)}: {error}") from None


class NotSip(Lines):
    """A file with no SIP among others that have some: one bad record, which can be skipped."""

    def ranges(self, size: int) -> list[tuple[int, int]]:
        return [(self.file.start, self.file.size)]

    def read(self, start: int, end: int) -> Iterator[BadRecord]:
        data = next(self.file.raw_blocks(start, end, 80))[1]
        yield BadRecord(Place(self.file.name), data[:80].decode("utf-8", "replace"), NO_SIP)


def open_logs(
    files: list[TextFile],
    year: int | str | None = None,
    date_order: str | None = None,
    time_zone: str | None = None,
) -> Opened:
    filled = [file for file in files if not _is_blank(file)]
    found = [SipLog(file, time_zone) for file in filled]
    firsts = {log.file: first for log in found if (first := _first_stamp(log))}
    logs = [log for log in found if log.file in firsts]
    if not logs:
        if filled:
            raise InputError(f"{filled[0].name}: {NO_SIP}")
        return [], []
    orders = orders_for_files(list(map(_order_of, logs)), date_order)
    logs = [log._replace(order=order) for log, order in zip(logs, orders, strict=True)]
    logs = _with_months(logs, firsts, year)
    logs = [log if firsts[log.file][1].day else _with_days(log) for log in logs]
    offset, stamp = firsts[logs[0].file]
    zone = stamp.zone or "".join(logs[0].days.zones[:1])
    clock = Settled("stated" if zone else "none", zone, logs[0].file.place(offset))
    by_file = {log.file: log._replace(clock=clock) for log in logs}
    readers: list[Reader] = [by_file.get(file) or NotSip(file) for file in filled]
    return readers, _decisions(list(by_file.values()))


def _decisions(logs: list[SipLog]) -> list[str]:
    said = []
    months = [month for log in logs for month in log.months.months]
    if len({month // 12 for month in months}) > 1:
        first, last = (f"{month_name(m)} {m // 12}" for m in (min(months), max(months)))
        said.append(f"The dates have no year, and are read as {first} to {last}.")
    if logs[0].clock.choice == "stated" and not logs[0].time_zone:
        said.append("Times are given in UTC. --time-zone chooses another zone.")
    for order, files in Counter(log.order for log in logs).items():
        said += order_decision(order, files)
    return said


def _is_blank(file: TextFile) -> bool:
    return not any(data.strip() for _, data in file.raw_blocks(file.start, file.size))


def _own_stamps(messages: Iterator[SipMessage]) -> Iterator[tuple[SipMessage, Stamp | None, int]]:
    """Each message, any stamp since the message before, and where that message is."""
    before = -1
    for message in messages:
        yield message, read_heading(message.lines_above(before))[0], before
        before = message.offset


def _stamps(messages: Iterator[SipMessage]) -> Iterator[tuple[int, Stamp]]:
    """Each message's stamp. If it has no date, the nearest on each side that have one come too."""
    for message, own, before in _own_stamps(messages):
        if own and own.day:
            yield message.offset, own
        elif own:
            yield from _dated(message.offset - 1, message.lines_above(before))
            yield message.offset, own
            yield from _dated(message.offset + 1, message.lines_below())


def _dated(offset: int, lines: Iterator[bytes]) -> list[tuple[int, Stamp]]:
    """The first stamp that has a date, if any."""
    return [(offset, stamp) for stamp in islice((s for s in stamps_in(lines) if s.day), 1)]


def _first_stamp(log: SipLog) -> tuple[int, Stamp] | None:
    """The stamp of the first message that has one. None if the file has no messages."""
    message = None
    for message, stamp, _ in _own_stamps(log.messages()):
        if stamp:
            return message.offset, stamp
    if message:
        raise InputError(
            f"{log.file.name} has SIP messages, but no time stamps that I can read.\n\n"
            "Each needs a date and a time, such as 2024-03-19 09:59:59, on a line above it."
        )
    return None


def _order_of(log: SipLog) -> Settled:
    """The date order, from the first stamp in the file that proves it."""
    for offset, stamp in _stamps(log.messages()):
        if stamp.day[:4].isdigit() or stamp.day.islower():
            break  # a log that puts the year first, or names the month, never needs an order
        if (order := day_order(stamp.day)) in ORDERS:
            return Settled(order, stamp.day, log.file.place(offset))
    return Settled()


def _with_months(
    logs: list[SipLog], firsts: dict[TextFile, tuple[int, Stamp]], year: int | str | None
) -> list[SipLog]:
    if isinstance(year, str):  # with its month, as in 2013-07
        months = Months([12 * int(year[:4]) + int(year[5:]) - 1])
        return [log._replace(months=months) for log in logs]
    found = {}
    for log in logs:
        offset, stamp = firsts[log.file]
        if stamp.day and (year is None or stamp.month is None):
            _stated_date(log, stamp, offset)  # if it needs an order or a year, say so now
        elif year:
            stamps = _sampled(log, log.file.start, log.file.size, BLOCK)
            months = follow_months(log.file, stamps if stamp.day else _stamps(log.messages()), year)
            if months.months:
                found[log.file.name] = months
    later = years_later({name: each.months for name, each in found.items()}, year or 0)
    for name, each in found.items():
        found[name] = each._replace(months=[month + 12 * later[name] for month in each.months])
    return [log._replace(months=found.get(log.file.name, Months())) for log in logs]


def _sampled(log: SipLog, start: int, end: int, size: int) -> Iterator[tuple[int, Stamp]]:
    """One stamp from each block, and more only where the month changes."""
    if size < REACH:
        yield from _stamps(log.messages(start, end))
        return
    blocks = list(pairwise([*range(start, end, size), end]))
    firsts = [next(_stamps(log.messages(*block, 2**10)), None) for block in blocks]
    for block, first, following in zip(blocks, firsts, [*firsts[1:], None], strict=True):
        if first and following and first[1].month == following[1].month:
            yield first
        elif first:
            yield from _sampled(log, *block, size // 8)


def _with_days(log: SipLog) -> SipLog:
    dated = (
        (offset, stamp, _stated_date(log, stamp, offset) if stamp.day else None)
        for offset, stamp in _stamps(log.messages(size=BLOCK))
    )
    return log._replace(days=find_days(log.file, dated))


def _stated_date(log: SipLog, stamp: Stamp, offset: int) -> date:
    try:
        return log.date_of(stamp, offset)
    except ValueError as error:
        raise InputError(f"{log.file.place(offset)}: the date {show(stamp.day)} {error}.") from None
