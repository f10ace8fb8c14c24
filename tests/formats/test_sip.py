import json
import pickle
from collections import Counter
from datetime import datetime

import pytest

from mapreduce_sim import InputError, JobError, MapReduceError
from mapreduce_sim.datasets import sip_log


def message(call, first="INVITE sip:911@example.net SIP/2.0", tag="", compact=False):
    to, call_id = ("t", "i") if compact else ("To", "Call-ID")
    return [
        first,
        "Via: SIP/2.0/UDP 192.0.2.1",
        f"{to}: <sip:911@example.net;tag=not-this>{tag}",
        "Date: Sat, 13 Nov 2010 23:29:00 GMT",
        f"{call_id}: {call}",
        "",
        "v=0",
        "a=fingerprint:sha-1 4A:12:34:56:B9",
    ]


# Made up: a call sent again across the hour, one that must log in first, and an older one.
TRAFFIC = [
    ("09:59:59", message("a")),
    ("10:00:00", message("a")),
    ("10:00:01", message("a", "SIP/2.0 200 OK", ";tag=1")),
    ("10:15:00", message("b", compact=True)),
    ("10:15:01", message("b", "SIP/2.0 407 Proxy Authentication Required", " ; TAG = 2")),
    ("10:15:02", message("b", compact=True)),
    ("11:05:00", message("old", tag=";tag=3")),
    ("11:06:00", message("c", "SUBSCRIBE sip:example.net SIP/2.0")),
]

# How each program introduces a message, and writes each of its lines.
SHAPES = {
    "sippy": ("19 Mar {}.000/GLOBAL/b2bua: RECEIVED message from udp:192.0.2.1:5060:\n", "{}\r\n"),
    "asterisk": ("[2024-03-19 {}] VERBOSE[1] x.c: <--- Received SIP request --->\n", "{}\r\n"),
    "old asterisk": ("[Mar 19 {}] VERBOSE[1] x.c:\n<--- SIP read from UDP:x --->\n", "{}\n"),
    "freeswitch": ("recv 1 bytes from udp/[192.0.2.1]:5060 at {}.000000:\n   ---\n", "   {}\n"),
    "sipp": ("------ 2024-03-19 {}.000000\nUDP message received [1] bytes :\n\n", "{}\r\n"),
    "ngrep": ("U 2024/03/19 {}.000000 192.0.2.1:5060 -> 192.0.2.2:5060 #1\n", "{}.\n"),
    "syslog": ("Mar 19 {} host proxy[7]: ", "{}\n"),
    "ctime": ("Tue Mar 19 {} 2024\r", "{}\r"),
    "day first": ("INFO: 19/03/2024 {} received\n", "{}\n"),
    "tcpdump": ("2024-03-19 {}.000000 IP 192.0.2.1.5060 > 192.0.2.2.5060\nE..@.@.X", "{}\n"),
    "ipv6": ("2024-03-19 {}\nfrom [2001:db8:0:1:10:20:30:40]\n", "{}\n"),
    "iso": ("2024-03-19T{}+00:00\n", "{}\n"),
    "syslog on every line": ("", "Mar 19 TIME pbx asterisk[21]: {}#015\n"),
    "compose": ("pbx-1  | [2024-03-19 {}] rx\n", "pbx-1  | {}\r\n"),
    "docker -t": ("", "2024-03-19TTIME.000000000Z {}\n"),
    "compose -t": ("", "pbx-1  | 2024-03-19TTIME.000000000Z {}\n"),
    "kubernetes": ("", "2024-03-19TTIME.0Z stdout F {}\n"),
    "two programs": ("", "Mar 19 TIME h sip[1]: {}\nMar 19 TIME h sip[2]: i: other\n"),
    "a note": ("[2024-03-19 {}] rx\n  call lasted 00:03:12\n00:00:07 idle\n", "{}\n"),
}


def log(shape):
    above, line = SHAPES[shape]
    parts = [
        above.format(time) + "".join(map(line.replace("TIME", time).format, lines))
        for time, lines in TRAFFIC
    ]
    if shape == "freeswitch":
        parts.insert(2, "2024-03-19 10:00:00.5 [DEBUG] sofia.c:1 only this line has a date\n")
    return "".join(parts)


def calls(*stamps):
    return "".join(
        f"{stamp}\n" + "\n".join(message(stamp.replace(" ", ""))) + "\n" for stamp in stamps
    )


@pytest.mark.parametrize("shape", SHAPES)
def test_one_rule_reads_every_shape(source, placed, answer, shape):
    records = source("sip", log(shape), "", year=2024, packed=shape == "sippy")
    found = placed(records, [1, 333])
    lines = log(shape).splitlines()
    assert [line for line, _ in found] == [
        n for n, line in enumerate(lines, 1) if "SIP/2.0" in line and "Via" not in line
    ]
    assert [(m.method or m.status, m.call_id, m.to_tag) for _, m in found] == [
        ("INVITE", "a", None),
        ("INVITE", "a", None),
        (200, "a", "1"),
        ("INVITE", "b", None),
        (407, "b", "2"),
        ("INVITE", "b", None),
        ("INVITE", "old", "3"),
        ("SUBSCRIBE", "c", None),
    ]
    assert [str(m.time) for _, m in found] == [f"2024-03-19 {time}" for time, _ in TRAFFIC]
    assert found[0][1].text == "\n".join(message("a")[:5])
    assert answer("calls_per_hour", records, split_size=300) == {"09": "1", "10": "1"}


def test_the_other_jobs(source, answer):
    records = source("sip", log("sippy"), calls("24 Mar 08:00:00 rx"), year=2024)
    assert answer("calls_per_day", records) == {"2024-03-19": "2", "2024-03-24": "1"}
    assert answer("calls_per_weekday", records) == {"00sun": "1", "02tue": "2"}
    assert answer("calls_per", records, {"by": "weekday"}) == {"00sun": "1", "02tue": "2"}


def test_headers_and_travel(source):
    text = (
        b"2024-03-19 09:00:00.25\nINVITE tel:911 SIP/2.0\nv: one\nVIA : two\n"
        b"User-Agent: \xe9 SIP/2.0\n"
        b"To: sip:911@example.net\n ;tag=7\ncall-id:cafe.\n\n\xff\x00SIP/2.0 200 OK\n"
    )
    (found,) = source("sip", text)
    for each in (found, pickle.loads(pickle.dumps(found))):
        assert (each.header("Via"), each.header("v"), each.header("x-no")) == (
            *["one, two"] * 2,
            None,
        )
        assert (each.to_tag, each.call_id, each.status) == ("7", "cafe.", None)
        assert each.header("user-agent") == "\\xe9 SIP/2.0"
        assert list(each.headers) == ["via", "user-agent", "to", "call-id"]
        assert each.time == datetime(2024, 3, 19, 9, 0, 0, 250_000)
        assert repr(each) == "SipMessage(INVITE, 2024-03-19 09:00:00, 'cafe.')"


def test_headers_never_come_from_the_next_message(source):
    lines = (["Mar 19 09:00:00", *message(n, compact=not n)[:5]] for n in range(2))
    records = source("sip", "".join("\n".join(each) + "\n" for each in lines), year=2024)
    assert [each.call_id for each in records] == ["0", "1"]


def test_a_time_inside_a_message_is_not_the_logs(source):
    text = calls("2024-03-19 09:00:00") + "\n".join(message("in-the-same-packet"))
    assert [str(each.time) for each in source("sip", text)] == ["2024-03-19 09:00:00"] * 2


@pytest.mark.parametrize(
    ("files", "years"),
    [
        ([["31 Dec 23:59:59", "01 Jan 00:00:00", "31 Dec 23:59:59", "01 Jan 00:00:01"]], "3434"),
        ([[f"15 {month} 09:00:00" for month in ("Jan", "May", "Oct", "Feb")]], "3334"),
        ([["02 Jan 09:00:00"], ["30 Dec 09:00:00"]], "43"),
        ([["02 Feb 09:00:00"], ["30 Dec 09:00:00", "01 Jan 09:00:00"]], "434"),
        ([["01 Sep 09:00:00", "31 Dec 09:00:00"], ["02 Sep 09:00:00"]], "333"),
        ([[f"15 {month} 09:00:00"] for month in ("Jul", "Oct", "Jan", "Apr", "Jun")], "33444"),
        ([["01 Jan 09:00:00", "01 Apr 09:00:00", "01 Aug 09:00:00"]] * 2, "333333"),
    ],
)
def test_december_rolls_over_into_january(source, placed, files, years):
    records = source("sip", *(calls(*stamps) for stamps in files), year=2013)
    assert "".join(str(each.time.year - 2010) for _, each in placed(records, [99])) == years


def test_a_big_log_rolls_over_and_loses_nothing_between_blocks(source, answer):
    messages = [each.replace(" Dec ", " Jan ").replace(" Nov ", " Dec ") for each in sip_log(1500)]
    months = {each.split("Call-ID: ")[1].split("@")[0]: each[3:6] for each in reversed(messages)}
    counts = Counter(months.values())
    names = {"2013-09": "Sep", "2013-10": "Oct", "2013-12": "Dec", "2014-01": "Jan"}
    records = source("sip", "\n".join(messages), year=2013)
    assert sum(1 for _ in records) == len(messages)
    rows = answer("calls_per", records, {"by": "month"}, split_size=1_500_000)
    assert rows == {key: str(counts[name]) for key, name in names.items()}


def test_a_log_with_times_alone_passes_midnight(source, placed):
    text = calls("at 23:00:00", "at 00:30:00") + "2024-01-01 01:00:00 note\n"
    text += calls("at 23:59:59", "at 00:00:01")
    days = [f"{each.time:%d}" for _, each in placed(source("sip", text))]
    assert days == ["31", "01", "01", "02"]


def test_days_that_a_log_with_times_alone_leaves_out_are_in_its_silence(source, placed):
    text = "2024-03-15 15:59:00 note\n" + calls("at 16:00:00", "at 09:00:00")
    text += "2024-03-18 09:00:01 note\n" + calls("at 09:00:02")
    assert [each.time.day for _, each in placed(source("sip", text))] == [15, 18, 18]
    with pytest.raises(InputError, match="(?s)line 12: .*any of several days"):
        source("sip", text.replace("18 09:00:01", "18 14:00:00"))


@pytest.mark.parametrize(("day", "clock"), [(18, "09:10:00"), (16, "17:40:00")])
def test_a_time_alone_takes_the_date_of_the_line_just_below(source, placed, day, clock):
    text = calls("at 17:10:00") + "2024-03-15 17:10:00 note\n" + calls(f"at {clock}")
    text += f"2024-03-{day} {clock} note\n2024-03-25 03:00:00 note\n"
    assert [each.time.day for _, each in placed(source("sip", text))] == [15, day]


def test_logs_with_times_alone_and_no_year_pass_new_year(source):
    texts = [f"{day} 09:00:00 note\n" + calls("at 09:30:00") for day in ("Jan 2", "Dec 30")]
    days = [f"{each.time:%Y-%m-%d}" for each in source("sip", *texts, year=2013)]
    assert days == ["2014-01-02", "2013-12-30"]


def test_a_later_date_settles_the_order(source):
    records = source("sip", calls("3/3/2024 09:00:00", "3/4/2024 09:00:00", "3/14/2024 09:00:00"))
    assert [each.time.day for each in records] == [3, 4, 14]


@pytest.mark.parametrize(
    ("texts", "options", "said"),
    [
        ([log("sippy")], {}, r"(?s)line 2: .* 19 Mar, with no year.*--year 2013"),
        (["Ada,bump\n"], {}, "a.txt: there are no SIP messages in this file"),
        ([log("ngrep"), "Ada,bump\n"], {}, "b.txt: there are no SIP messages in this file"),
        ([log("ngrep").encode("utf-16")], {}, "--encoding utf-16"),
        (["\n".join(message("a"))], {}, "no time stamps"),
        ([calls("at 09:00:00")], {}, "I found no date"),
        ([calls("02 Jan 09:00:00", "30 Dec 09:00:00")], {"year": 2013}, "from 02 Jan to 30 Dec"),
        ([2 * calls("2024-03-19 09:00:00\n00:05:12")], {}, "line 3: .* does not fit"),
        ([calls("2024-03-19 09:00:00Z", "2024-03-19 10:00:00")], {}, "line 11 may not be on the"),
        ([calls("2024-03-19 09:00:00 CST")], {}, "--time-zone America/Chicago"),
        ([calls("Tue Mar 19 09:00:00 BRT 2024")], {}, "a time zone that I do not know"),
        ([calls("2024-03-19 09:00:00 rx", "2024-03-19 10:00 rx")], {}, "no time stamp that I can"),
        ([calls("2024-03-19 09:00:00 rx", "<--- SIP read --->")], {}, "no time stamp that I can"),
        ([calls("2024-02-30 09:00:00")], {}, "is not a date"),
        ([log("sipp").encode().replace(b"ID: a", b"ID: \xfe")], {}, "Call-ID, .xfe, is not UTF-8"),
        ([calls("15 Oct 09:00:00"), calls("15 Jul 09:00:00")], {"year": 2013}, "ends in October"),
        ([calls("3/4/2024 09:00:00")], {}, "--date-order"),
        ([calls("29 Feb 09:00:00")], {"year": 2013}, "not a day in 2013"),
        ([log("sipp").replace("2.0\r\nVia", "2.0\r\n== other\r\nVia", 1)], {}, "no To header"),
        ([log("ngrep").partition("Call-ID")[0]], {}, "no Call-ID header"),
        ([log("sipp").partition("ID: a")[0] + "ID: a" + log("sipp")], {}, "Call-ID has a space"),
    ],
)
def test_messages(source, answer, texts, options, said):
    with pytest.raises((InputError, JobError), match=said):
        answer("calls_per_day", source("sip", *texts, **options), split_size=999)


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (calls("15 Oct 09:00:00", "15 May 09:00:00"), 11),
        ("".join(f"{d} 09:00:00 note\n" + calls("at 09:30:00") for d in ("Oct 15", "May 15")), 3),
    ],
)
def test_a_long_silence_that_may_cross_new_year_is_refused(source, text, line):
    with pytest.raises(InputError, match=rf"(?s)line {line}: .* Oct.* to .*May.*--year 2013-07"):
        source("sip", text, year=2013)


def test_a_first_month_places_dates_in_any_order(source):
    text = calls("01 Aug 00:00:00", "31 Jan 23:59:59", "01 Jul 00:00:00", "30 Jun 23:59:59")
    years = [each.time.year for each in source("sip", text, year="2013-07")]
    assert years == [2013, 2014, 2013, 2014]


@pytest.mark.parametrize(
    ("stamp", "zone", "time"),
    [
        ("2024-03-19T23:30:00-05:00: rx", None, "2024-03-20 04:30:00"),
        ("[19/Mar/2024:23:30:00 +0530]", None, "2024-03-19 18:00:00"),
        ("2024-03-19 11:30:00 PM EST", "Europe/Paris", "2024-03-20 05:30:00"),
        ("Tue Mar 19 23:30:00 CET 2024", None, "2024-03-19 22:30:00"),
        ("Tue Mar 19 23:30:00 2024 +0100", None, "2024-03-19 22:30:00"),
        ("2024-03-19 23:30:00 CST", "America/Chicago", "2024-03-20 00:30:00"),
        ("2024-03-19 23:30:00+01:00", "as-written", "2024-03-19 23:30:00"),
        ("2024-03-19 23:30:00 west proxy[1]:", None, "2024-03-19 23:30:00"),
        ("2024-03-19 23:30:00 wib rx", None, "2024-03-19 16:30:00"),
        ("2024-03-19 23:30:00 rx\nlast seen 2024-03-18 22:00:00", None, "2024-03-19 23:30:00"),
        ("2024-03-19 23:30:00 cet rx", None, "2024-03-19 22:30:00"),
        ("2024-03-19 23:30:00.5 Est: rx", None, "2024-03-20 04:30:00.500000"),
        ("2024-03-19 23:30:00 EST proxy[1]:", None, "2024-03-20 04:30:00"),
        ("2024-03-19 23:30:00 Canada/Eastern", None, "2024-03-20 03:30:00"),
        ("2024-03-19 23:30:00\teurope/paris\trx", None, "2024-03-19 22:30:00"),
        ("2024-03-19 23:30:00 +5:30", None, "2024-03-19 18:00:00"),
        ("2024-03-19 23:30:00 INFO got it", None, "2024-03-19 23:30:00"),
        ("2024-03-19 23:30:00 PBX asterisk[2]:", None, "2024-03-19 23:30:00"),
        ("[2024-03-19 09:30:00:000] [EST]", None, "2024-03-19 14:30:00"),
        ("2024-03-19 9:30:00 a.m. EST", None, "2024-03-19 14:30:00"),
        ("Mar 19, 2024 9:30:00\u202fPM", None, "2024-03-19 21:30:00"),
        ("19/03/2024 9:30:00\xa0p. m.", None, "2024-03-19 21:30:00"),
        ("2024-03-19 09:30:00|EST|rx", None, "2024-03-19 14:30:00"),
        ("2024-03-19 09:30:00 pkt from x", None, "2024-03-19 09:30:00"),
        ("19 March 2024, 9:30:00 p.m.", None, "2024-03-19 21:30:00"),
        ("2024-03-19 23:00:00+01:00 note\nrecv at 23:30:00", None, "2024-03-19 22:30:00"),
    ],
)
def test_a_zone_is_never_ignored(source, stamp, zone, time):
    (found,) = source("sip", "\n".join([stamp, *message("a")]), time_zone=zone)
    assert str(found.time) == time


@pytest.mark.parametrize(
    "zone",
    [
        "BRT",
        "ET",
        "MT call",
        "brt rx",
        "(BRT)",
        "[XYZ]",
        "Pacific Standard Time",
        "Mars/Olympus",
        "west proxy:",
    ],
)
def test_what_may_be_a_zone_is_a_question(source, answer, zone):
    text = "\n".join([f"2024-03-19 23:30:00 {zone}", *message("a")])
    with pytest.raises(JobError, match=r"(?s)^\S+, line 2: .*do not know.*--time-zone as-written"):
        answer("calls_per_hour", source("sip", text), skip_bad_records=True)
    assert answer("calls_per_hour", source("sip", text, time_zone="as-written")) == {"23": "1"}


@pytest.mark.parametrize(
    "shape", ["sippy", "ngrep", "freeswitch", "ctime", "docker -t", "syslog on every line"]
)
def test_a_file_cut_short_gives_no_part_of_a_header(source, shape):
    text = log(shape)
    text = text[: text.index("Call-ID: old") + len("Call-ID: ol")]
    *_, last = source("sip", text, year=2024)
    for each in (last, pickle.loads(pickle.dumps(last))):
        assert each.to_tag == "3" and "call-id" not in each.headers
        with pytest.raises(ValueError, match="ends in this message's Call-ID header"):
            each.call_id  # noqa: B018
    *_, last = source("sip", text[: text.rindex(";tag=3")], year=2024)
    with pytest.raises(ValueError, match="ends in this message's t header"):
        last.header("t")


def test_dockers_json_file(source, placed, answer):
    text = "".join(
        json.dumps({"log": f"{line}\r\n", "stream": "stdout", "time": f"2024-03-19T{time}.0Z"})
        + "\n"
        for time, lines in TRAFFIC
        for line in ["<--- Received SIP request --->", *lines]
    ).replace("<", "\\u003c")
    line, first = placed(source("sip", text), [333])[0]
    assert (line, first.direction, first.text) == (2, "received", "\n".join(message("a")[:5]))
    assert answer("calls_per_hour", source("sip", text), split_size=999) == {"09": "1", "10": "1"}


def legs(*parts):
    return "".join(
        f"2024-03-19 {9 + n:02}:00:00 {way}\n" + "\n".join(message(call)) + "\n"
        for n, (way, call) in enumerate(part.rsplit(" ", 1) for part in parts)
    )


@pytest.mark.parametrize(
    "job", ["calls_per", "calls_per_day", "calls_per_hour", "calls_per_weekday"]
)
def test_linked_legs_are_one_call_and_others_are_a_question(source, answer, job):
    def total(text, **params):
        return sum(map(int, answer(job, source("sip", text), params, 999).values()))

    linked = legs("RECEIVED a", "SENDING a-b2b_1", "SENDING a-b2b_2", "recv b", "send b")
    assert total(linked) == total(linked, calls="sent") == total(linked, calls="all") == 2
    assert total(legs("Transmitting a", "Transmitting b")) == 2
    pbx = legs("Received a", "Transmitting x", "Transmitting y")
    assert [total(pbx, calls=which) for which in ("received", "sent", "all")] == [1, 2, 3]
    with pytest.raises(MapReduceError, match=r"(?s)^This log .*calls=received.*calls=all.$"):
        total(pbx)
    with pytest.raises(MapReduceError, match="does not say which way"):
        total(legs("note a"), calls="received")
    with pytest.raises(MapReduceError, match="calls=all"):
        total(legs("Received a", "Passed on x"))


@pytest.mark.parametrize("prefix", ["", "pbx-1 | ", "2024-03-19T09:00:00Z pbx asterisk[2]: "])
@pytest.mark.parametrize(
    "ways",
    [
        ("<--- Received SIP request --->", "<--- Transmitting SIP request --->"),
        ("\nUDP message received [1] bytes :\n", "\nUDP message sent (1 bytes):\n"),
        ("core.c .RX 1 bytes", "core.c ...TX 1 bytes"),
        ("IN", "OUT"),
        ("Inbound", "Outbound"),
        ("\x1b[36mrecv 9 bytes", "\x1b[36msend 9 bytes"),
        ("<<<", ">>>"),
        (">>> received", "<<< sent"),
    ],
)
def test_direction(source, prefix, ways):
    text = "".join(prefix + line for line in legs(*(f"{way} a" for way in ways)).splitlines(True))
    found = pickle.loads(pickle.dumps(list(source("sip", text))))
    assert [each.direction for each in found] == ["received", "sent"]


@pytest.mark.parametrize(
    ("phone", "server", "callee", "address"),
    [
        ("192.0.2.1:5060", "192.0.2.2:5060", "192.0.2.3:5060", "192.0.2.2"),
        ("phone.lan.sip", "10.0.0.1.sip", "trunk.lan.sip", "10.0.0.1"),
        ("127.0.0.1.5061", "127.0.0.1.5060", "127.0.0.1.5062", "127.0.0.1:5060"),
    ],
)
def test_a_capture_has_addresses_and_no_direction(source, answer, phone, server, callee, address):
    def total(text, **params):
        return sum(map(int, answer("calls_per_day", source("sip", text), params, 999).values()))

    text = legs(f"{phone} -> {server} a", f"{server} -> {callee} x")
    first, _ = source("sip", text)
    assert (first.direction, first.destination) == (None, address)
    assert total(text.replace("ID: x", "ID: a")) == total(text, calls=address) == 1
    assert total(text, calls="all") == 2
    with pytest.raises(JobError, match=f"calls={address} or calls="):
        total(text)
    with pytest.raises(JobError, match="does not say which way"):
        total(text, calls="received")


def test_two_programs_on_one_host_are_two_addresses(source):
    text = legs("192.0.2.1:5060 -> 127.0.0.1:5060 a", "192.0.2.1:5060 -> 127.0.0.1:5080 x")
    assert [each.destination for each in source("sip", text)] == ["127.0.0.1", "127.0.0.1:5080"]


def test_a_hosts_name_is_not_a_direction(source):
    text = legs("outbound pbx[7]: Received a", "outbound pbx[7]: Transmitting x")
    assert [each.direction for each in source("sip", text)] == ["received", "sent"]


def test_a_stray_line_under_a_prefixed_invite_does_not_hide_its_call(source, answer):
    def count(stray):
        first, *rest = message("a")
        text = "".join(f"2024-03-19T09:00:00Z {line}\n" for line in [first, stray, *rest])
        return answer("calls_per_day", source("sip", text))

    assert count("  == Using SIP RTP CoS mark 5") == {"2024-03-19": "1"}
    for stray in "", "Reloading":
        with pytest.raises(JobError, match="(?s)no To header.*line 1"):
            count(stray)


def test_sipdump(source):
    text = "".join(
        f"====\ntag: {tag}\npid: 9\ntime: {time}.5\ndate: Tue Mar  5 11:00:00 2024\n"
        "srcip: 192.0.2.1\n~~~~\n" + "\r\n".join(message("a")) + "\r\n||||\n"
        for tag, time in (("rcv", 1709632800), ("snd", 1709636400))
    )
    assert [(each.direction, str(each.time)) for each in source("sip", text)] == [
        ("received", "2024-03-05 10:00:00.500000"),
        ("sent", "2024-03-05 11:00:00.500000"),
    ]


@pytest.mark.parametrize("line_end", ["\n", "#015#012"])
def test_lower_case_and_unusual_header_names(source, line_end):
    lines = ["Invite sip:a@b sip/2.0", "3GPP-Info: x", "X~Y: z", "to: <sip:a@b>", "call-id: c"]
    (found,) = source("sip", "2024-03-19 09:00:00 host sip[1]: " + line_end.join(lines) + "\n")
    assert (found.method, found.call_id, found.text) == ("INVITE", "c", "\n".join(lines))


@pytest.mark.parametrize("prefix", ["", "   ", "pbx-1 | "])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("kind", "above", "logged"),
    [
        ("message/sipfrag", [], True),
        ("multipart/mixed;boundary=b", ["--b", "Content-Type: message/sip", ""], True),
        ("text/plain", ["Look:", "2024-03-19 08:00:00 rx"], True),
        ("message/sip", [], False),
    ],
)
def test_a_body_holds_no_messages(source, placed, prefix, line_end, kind, above, logged):
    body = "".join(line + "\r\n" for line in [*above, *message("inner")[:5]])
    outer = message("outer", "NOTIFY sip:a@b SIP/2.0")[:5]
    outer += [f"c: {kind}", f"l: {len(body)}", "", *(body.splitlines() if logged else [])]
    lines = ["2024-03-19 09:00:00 rx", *outer, "2024-03-19 10:00:00 rx", *message("next")]
    found = placed(source("sip", "".join(prefix + line + line_end for line in lines)), [99])
    assert [(each.call_id, each.time.hour) for _, each in found] == [("outer", 9), ("next", 10)]


def test_a_note_that_quotes_a_first_line_is_not_a_message(source):
    notes = "Mar 19 09:00:00 sip[1]: saw INVITE sip:a@b SIP/2.0\nMar 19 09:00:00 kernel: ok\n"
    found = source("sip", notes + calls("Mar 19 10:00:00"), year=2024)
    assert [each.time.hour for each in found] == [10]
