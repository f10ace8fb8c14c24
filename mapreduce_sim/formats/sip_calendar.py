"""Supplies what a SIP log's time stamps leave out: the year, or the whole date.

That depends on what came earlier, which a split cannot see. So the places at which the month or
the day changes are found first, and each split is given the list. Months are counted from January
of the year 0, so that `divmod(month, 12)` gives the year.
"""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime, time, timedelta
from itertools import pairwise
from typing import NamedTuple

from mapreduce_sim.common.dates import LEAP_YEAR, parse_date
from mapreduce_sim.common.errors import InputError
from mapreduce_sim.formats.sip_stamps import Stamp
from mapreduce_sim.formats.textfile import TextFile

HALF_YEAR = 6  # months. After a longer step, going back would have been the shorter way.
DAY = timedelta(1)
# A log's times can run backwards: a little, between threads, and an hour when the clocks change.
JITTER, SLIP = timedelta(minutes=1), timedelta(minutes=61)


class Months(NamedTuple):
    """The log is in months[i] from offsets[i] on. With no offsets, it lasts a year at most."""

    months: Sequence[int] = ()
    offsets: Sequence[int] = ()

    def date_of(self, day: str, month: int, offset: int) -> date:
        """Place a day that has no year. `month` is its own, from 0 to 11."""
        if not self.months:
            raise ValueError(
                f"this message was logged on {day.title()}, with no year.\n\n"
                "Add the year in which the log begins, such as --year 2013."
            )
        known = self.months[bisect_right(self.offsets, offset, 1) - 1]
        found = _next(month, known - 1 if self.offsets else known)
        if self.offsets and found > known + 1:
            problem = f"{day.title()} is out of order, with no year"
            raise ValueError(_unknown_year(problem, self.months[0] // 12))
        try:
            return parse_date(day, None, found // 12)
        except ValueError:
            raise ValueError(
                f"{day.title()} is not a day in {found // 12}. Check --year."
            ) from None


class Days(NamedTuple):
    """A stamp with no date is on days[i], and in zones[i], from offsets[i] on."""

    offsets: Sequence[int] = ()
    days: Sequence[date] = ()
    zones: Sequence[str] = ()

    def at(self, offset: int) -> tuple[date, str]:
        if not self.days:
            raise ValueError("has no date")
        index = bisect_right(self.offsets, offset, 1) - 1
        return self.days[index], self.zones[index]


def _next(month: int, start: int) -> int:
    """The first month of that name from `start` on."""
    return start + (month - start) % 12


def month_name(month: int) -> str:
    return f"{date(LEAP_YEAR, month % 12 + 1, 1):%B}"


def _unknown_year(problem: str, year: int) -> str:
    return (
        f"{problem}, so I cannot tell where New Year comes.\n\nAdd the month in which the input "
        f"begins, such as --year {year}-07 for July. Every date is then\nput in the twelve months "
        "from there. If it covers more, run the job on each year by itself."
    )


def follow_months(file: TextFile, stamps: Iterable[tuple[int, Stamp]], year: int) -> Months:
    """Time runs forwards, by under half a year at a step. Any other step is a question."""
    months: list[int] = []
    offsets: list[int] = []
    last = ""
    for offset, stamp in stamps:
        if stamp.month is None:
            continue
        month = _next(stamp.month, months[-1] if months else 12 * year)
        if months and month - months[-1] >= HALF_YEAR:
            # Two threads may log in the wrong order, on either side of midnight.
            step = parse_date(last, "dmy", LEAP_YEAR) - parse_date(stamp.day, "dmy", LEAP_YEAR)
            if step.days % 366 > 2:
                jump = f"from {last.title()} to {stamp.day.title()}"
                problem = f"{file.place(offset)}: the log goes {jump} with no year"
                raise InputError(_unknown_year(problem, year))
            month -= 12
        if month not in months[-1:]:
            months.append(month)
            offsets.append(offset)
        last = stamp.day
    return Months(months, offsets)


def years_later(files: Mapping[str, Sequence[int]], year: int) -> dict[str, int]:
    """How many years to add to each file's months, which were counted as if it came first.

    Files may be in any order if they cover one unbroken run of months, short of a whole year.
    Otherwise they must follow on in the order given, as the lines of one file do.
    """
    if len(files) < 2:
        return dict.fromkeys(files, 0)
    spans = {name: range(min(months), max(months) + 1) for name, months in files.items()}
    covered = {month % 12 for span in spans.values() for month in span}
    starts = [month for month in covered if (month - 1) % 12 not in covered]
    first = _next(starts[0] if len(starts) == 1 else next(iter(spans.values()))[0], 12 * year)
    begins = {name: _next(span[0], first) for name, span in spans.items()}
    if len(starts) != 1:
        for one, other in pairwise(spans):
            step = begins[other] - (begins[one] + len(spans[one]) - 1)
            if not 0 <= step < HALF_YEAR:
                problem = (
                    f"{one} ends in {month_name(spans[one][-1])} and {other} begins in "
                    f"{month_name(begins[other])}.\nThey have no year"
                )
                raise InputError(_unknown_year(problem, year))
    return {name: (begins[name] - span[0]) // 12 for name, span in spans.items()}


def find_days(file: TextFile, stamps: Iterable[tuple[int, Stamp, date | None]]) -> Days:
    """For a log that stamps messages with a time alone, and other lines with a date too.

    The clock is followed from one dated line to the next. If that is days later than the clock
    says, the days went by in the long silence between them. Two long silences are a question.
    """
    offsets: list[int] = []
    days: list[date] = []
    zones: list[str] = []
    silences: list[tuple[timedelta, int]] = []  # since the last dated line, with their positions
    now, dated, zone = None, False, ""
    for offset, stamp, day in stamps:
        moment = _next_moment(now, stamp.clock)
        silence = moment - (now or moment)
        if is_after_silence := silence > JITTER:
            silences.append((silence, len(days)))
        if day:
            missed, zone = day - moment.date(), stamp.zone
            moment += missed
            if not dated:  # the messages so far were counted from a made-up day
                days, zones, dated = [each + missed for each in days], [zone] * len(days), True
            elif missed and silences and silences[0][1] < len(days):
                longest, at = max(silences)
                if missed < timedelta() or sum(10 * gap > longest for gap, _ in silences) > 1:
                    raise _does_not_fit(file, offsets[silences[0][1]])
                days[at:] = [each + missed for each in days[at:]]
            silences = []
        if is_after_silence or not days or (days[-1], zones[-1]) != (moment.date(), zone):
            offsets.append(offset)
            days.append(moment.date())
            zones.append(zone)
        now = moment
    if not dated:
        raise InputError(
            f"{file.name} gives each message a time of day, but I found no date to go with it.\n\n"
            "If it has none, put a line such as 2024-03-19 00:00:00 at the start of each day."
        )
    return Days(offsets, days, zones)


def _next_moment(now: datetime | None, clock: time) -> datetime:
    moment = datetime.combine(now or date(LEAP_YEAR, 1, 1), clock)
    if now and moment < now - SLIP:
        return moment + DAY
    return moment - DAY if now and moment > now + DAY - JITTER else moment


def _does_not_fit(file: TextFile, offset: int) -> InputError:
    return InputError(
        f"{file.place(offset)}: the nearest time above this message does not fit the log's dated\n"
        "lines. It may be a duration, or in another time zone, or on any of several days.\n\n"
        "Put a line with the date and time, such as 2024-03-19 09:00:00, just above it."
    )
