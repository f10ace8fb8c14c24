import pytest

from mapreduce_sim.common.dates import parse_time, time_kind
from mapreduce_sim.common.time_zones import ZoneError, on_one_clock


@pytest.mark.parametrize(
    "text",
    [
        "2024-03-05T09:10:11.000000123Z",
        "20240305T101011+0100",
        "Tue Mar 05 04:10:11 -0500 2024",
        "Tue Mar 05 2024 10:10:11 GMT+0100 (Central European Standard Time)",
        "2024-03-05 04:10:11 -0500 EST",
        "2024-03-05T10:10:11+01:00[Europe/Paris]",
        "5 March 2024 1:10:11 AM (PST)",
        "2024-03-05 06:10:11 UTC\N{MINUS SIGN}3",
        "2024-03-05 05:40:11 -03:30",
        "2024-03-05 18:10:11 Asia/Tokyo",
        "05-MAR-24 06.10.11.000000 PM ASIA/TOKYO",
        "05-MAR-24 10.10.11.000000 AM +01:00",
    ],
)
def test_a_zone_is_never_ignored(text):
    assert str(on_one_clock(parse_time(text))) == "2024-03-05 09:10:11"


@pytest.mark.parametrize("zone", ["XYZ", "Europe/Atlantis", "+25:00", "+01:00 later"])
def test_an_unknown_zone_is_refused(zone):
    with pytest.raises(ValueError, match="I do not know|is not a date"):
        parse_time(f"2024-03-05 09:10 {zone}")


def test_a_shared_name_means_what_the_users_zone_says():
    with pytest.raises(ZoneError, match="America/Chicago"):
        parse_time("2024-01-05 09:10 CST", time_zone="Europe/London")
    assert parse_time("2024-01-05 09:10 CST", time_zone="+08:00").isoformat().endswith("+08:00")


@pytest.mark.parametrize("text", ["Mar  5 09:10:11", "05 Mar 09:10:11.000", "Tue Mar 5 09:10:11"])
def test_a_logs_stamp_needs_a_year(text):
    with pytest.raises(ValueError, match="has no year"):
        parse_time(text)


@pytest.mark.parametrize(
    ("text", "time"),
    [
        ("07/02/2010 09h05", "09:05:00"),
        ("7 Feb 2010 9 h 05", "09:05:00"),
        ("07-FEB-10 02.35.00.000000 PM", "14:35:00"),
        ("07-FEB-10 12.35.59,250000000 AM", "00:35:59.250000"),
        ("07-FEB-10 14.35.07", "14:35:07"),
        ("Feb 7, 2010 14.35.07", "14:35:07"),
        ("2010-02-07-14.35.07.000000", "14:35:07"),
        ("07.02.10 14.35.07", "14:35:07"),
        ("7.2.2010 9.35", "09:35:00"),
        ("7 February 2010 at 2.35pm", "14:35:00"),
        ("2.35 p.m. 7 Feb 2010", "14:35:00"),
    ],
)
def test_other_spellings_of_a_time(text, time):
    assert str(parse_time(text, "dmy")) == f"2010-02-07 {time}"


def test_numbers_with_dots_are_not_taken_for_times():
    assert time_kind("02.03.10") == "date"
    assert not any(map(time_kind, ["14.35", "2010-02-07 0.50", "10.0.12.45", "1h30m", "24h"]))


def test_a_zone_that_is_not_known_can_be_left_as_written():
    with pytest.raises(ValueError, match="(?s)zone that I do not know.*--time-zone as-written"):
        parse_time("2024-03-05 9:10 PM ET")
    time = parse_time("2024-03-05 9:10 PM ET", time_zone="as-written")
    assert str(on_one_clock(time, "as-written")) == "2024-03-05 21:10:00"
    assert str(parse_time("9 March 2024 9:10 SAT")) == "2024-03-09 09:10:00"


def test_an_offset_in_brackets():
    assert on_one_clock(parse_time("2024-07-05 9:10 (UTC-5)")).hour == 14
