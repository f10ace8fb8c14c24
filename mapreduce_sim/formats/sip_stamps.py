"""What a log writes above a SIP message: when it passed, and which way it went.

This only finds a date and a time among a line's other words. `common.dates` reads them.
"""

import re
from collections.abc import Iterable, Iterator
from datetime import time
from functools import lru_cache
from itertools import chain, islice, takewhile
from typing import NamedTuple

from mapreduce_sim.common.dates import number_time, split_time, time_kind, yearless_month
from mapreduce_sim.common.time_zones import ZONE

# A header such as Date, SDP or XML. What these say comes from a message, not from the log.
MESSAGE_LINE = re.compile(
    rb"[ \t]*(?:[a-z]=|<[a-z]|(?!(?:info|debug|notice|warn(?:ing)?|error|trace|time|timestamp|"
    rb"verbose|critical|tag|sent|received|recv|send)\b)\d?[a-z][\w.-]*[ \t]*:[ \t])",
    re.IGNORECASE,
)
CLOCK = re.compile(
    rb"""
    (\d\d?): (?: (?<=\b\d:)(?<![.:]\d:) | (?<=\d\d:)(?<![\d.]\d\d:)(?<!::\d\d:)
                 (?<!:[0-9A-Fa-f]:\d\d:)(?<!\b[0-9A-Fa-f]{2}:\d\d:) )   # not within an address
    ([0-5]\d):([0-5]\d) (?: (?:[.,]|:(?=\d{3}\b(?!:))) (\d{1,6}) )? (?!:[0-9A-Fa-f]{2}:) \d*
    """,
    re.VERBOSE,
)
# `zone` is whatever is in a zone's place. `_zone` decides whether it could be one.
_AFTER_CLOCK = re.compile(
    rb"""
    (?=[]A-Za-z\s,|(\[+\xc2\xe2-])
    (?: (?:\ |\xc2\xa0|\xe2\x80\xaf)? (?P<half> [AaPp](?:\.\ ?)?[Mm]\b\.? ) )?   # no-break spaces
    (?P<year> \ (?:19|20)\d\d\b )?  [],]?[ \t|]*[(\[]?
    (?: (?P<zone> (?: (?i:UTC|GMT)\ ?[+-] | \+ | (?:-|\xe2\x88\x92)(?=\d[\d:]) )   # or U+2212
                  \d\d?(?::?\d\d)?(?!\d)
                | (?:[A-Z][a-z.]+\ ){1,4}Time\b
                | [A-Za-z]+(?:/[A-Za-z][\w/+-]+)?(?![\w[=-]|\.\w) )
        (?: (?P<later_year> \ (?:19|20)\d\d\b ) | (?P<tag> \ [\w./-]+(?:\[|:) ) )? )?
    """,
    re.VERBOSE,
)
_LIKE_A_ZONE = re.compile(
    r"[A-Z]{3,4}T?|[A-Z]T|[A-Za-z]{2,3}t|Eastern|Central|Mountain|Pacific"
    r"|[A-Z][a-z]+/[A-Z].*|[^/]*[^A-Za-z/][^/]*"  # a place, or an offset or a name in full
)
_LOG_WORDS = re.compile(
    r"inf|info|dbg|warn|wrn|err|crit|alert|note|log|sip|udp|tcp|tls|wss|ack|bye|recv|rcv|rcvd|read"
    r"|send|sent|snd|from|out|at|got|get|set|net|init|host|port|root|test|fine|dbug|vrb|msg",
    re.IGNORECASE,
)
_WEEKDAY_FIRST = re.compile(rb"(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun) [A-Z][a-z]{2} +\d\d? $")
_UNIX_TIME = re.compile(rb"time: (1\d{9})(?:\.(\d{1,6}))?")  # Kamailio's sipdump
_DATE_SHAPE = re.compile(r"(?<![\d.])\d{1,4}([-/.])\d\d?\1\d{2,4}$")
_DURATION = re.compile(r"(?:=|\b(?!(?:at|time|info|debug)\b)[A-Z]?[a-z]+:? +)$")
_PACKET = re.compile(rb"(?<!\S)(\S{3,80})[.:]\w+ -?> (\S{3,80})[.:](\w+)")
# A colour, or syslog's host and program: a host may be called `outbound`.
_NOT_PROSE = re.compile(rb"\x1b\[[\d;]*[A-Za-z]|(?<!\S)[\w.-]+ [\w./-]+\[\d+\]:")
_DIRECTIONS = {
    **dict.fromkeys(
        b"received receiving recv rcv rcvd rx read incoming inbound".split(), "received"
    ),
    **dict.fromkeys(b"sent sending send snd tx transmitting retransmitting".split(), "sent"),
    **dict.fromkeys(b"outgoing outbound forwarding write".split(), "sent"),
}
# These count only in a line with none of those words, and only as they are written here.
_MARKS = {
    **dict.fromkeys([b"IN", b"<<<", b"<--", b"dir=in"], "received"),
    **dict.fromkeys([b"OUT", b">>>", b"-->", b"dir=out"], "sent"),
}
_NOTE_START = re.compile(rb"[ \t]|[A-Za-z][a-z]+ [a-z]+\b")
_WITHOUT_NUMBERS = bytes.maketrans(b"123456789", b"000000000")  # most lines differ only in these
_AS_WORDS = bytes.maketrans(b"[]():,|", b"       ")


class Stamp(NamedTuple):
    day: str  # for `parse_date`; "" if the line has only a time of day
    month: int | None  # from 0, and only if the day has no year
    zone: str  # for `read_zone`
    clock: time


# What the lines above a message say: its stamp, its direction and, in a capture, its destination.
Heading = tuple[Stamp | None, str | None, str | None]


def read_heading(lines: Iterator[bytes], prefixed: bool = False) -> Heading:
    """From the lines above a message, nearest first, back to its stamp."""
    if prefixed and (stamp := stamp_in(prefix := next(lines))):
        # Every line is stamped, so the direction may be above the message's own stamp.
        return stamp, *read_heading(chain([CLOCK.sub(b"", prefix)], islice(lines, 4)))[1:]
    direction = destination = None
    for line in lines:
        is_note, word, is_packet = _classify(line[:500].translate(_WITHOUT_NUMBERS))
        if not is_note and direction:
            break  # it is announced with no stamp, and an earlier message's would be the wrong time
        if not is_note:
            continue
        direction = direction or word
        if is_packet:
            destination = destination or _destination(line)
        if stamp := stamp_in(line):
            if not direction and line.startswith(b"time: "):  # sipdump gives the direction first
                direction = read_heading(islice(lines, 3))[1]
            elif not word and (not stamp.day or _NOTE_START.match(line)):
                # A time in a note does not replace that of the line which announced the message.
                other, way, address = read_heading(takewhile(_is_note, islice(lines, 2)))
                if other and other.day and way:
                    return other, way, address
            return stamp, direction, destination
        if word and line.lstrip(b"[")[:1].isdigit():
            break  # its stamp cannot be read, and an earlier message's would be the wrong time
    return None, direction, destination


def whole_heading(line: bytes) -> Heading | None:
    """A short cut for most logs, in which one line gives a message's stamp and direction."""
    _, direction, is_packet = _classify(line[:500].translate(_WITHOUT_NUMBERS))
    stamp = stamp_in(line) if direction and not is_packet else None
    return (stamp, direction, None) if stamp else None


def stamps_in(lines: Iterable[bytes]) -> Iterator[Stamp]:
    return filter(None, map(stamp_in, filter(_is_note, lines)))


def _is_note(line: bytes) -> bool:
    """Whether the log wrote this line itself."""
    return not MESSAGE_LINE.match(line)


@lru_cache(maxsize=1024)
def _classify(line: bytes) -> tuple[bool, str | None, bool]:
    """Whether it is a note, the direction that it names, and whether it announces a packet."""
    if not _is_note(line):
        return False, None, False
    text = _NOT_PROSE.sub(b" ", line).translate(_AS_WORDS)
    words = [word.lstrip(b".") for word in text.split()]  # PJSIP indents with dots
    ways = chain((_DIRECTIONS.get(word.lower()) for word in words), map(_MARKS.get, words))
    return True, next(filter(None, ways), None), b"> " in line


def _destination(line: bytes) -> str | None:
    """In a line from ngrep or tcpdump. A port tells programs apart, unless it is SIP's own."""
    if not (found := _PACKET.search(line)):
        return None
    source, address, port = map(bytes.decode, found.groups())
    is_usual = source != address and port in ("5060", "5061", "sip")
    return address if is_usual else f"{address}:{port}"


def stamp_in(line: bytes) -> Stamp | None:
    if not (found := CLOCK.search(line)):
        return _unix_stamp(line)
    hour, minute, second, fraction = found.groups(b"")
    start, end = found.span()
    after = _AFTER_CLOCK.match(line, end)
    if not (known := _read_hour(line[:start][-60:], hour, after.groups(b"") if after else ())):
        return None
    day, month, zone, hours = known
    clock = time(hours, int(minute), int(second), int(fraction.ljust(6, b"0")))
    return Stamp(day, month, zone, clock)


def _unix_stamp(line: bytes) -> Stamp | None:
    if not ((found := _UNIX_TIME.match(line)) and (moment := number_time(found[1].decode()))):
        return None
    clock = moment.time().replace(microsecond=int((found[2] or b"").ljust(6, b"0")))
    return Stamp(str(moment.date()), None, "UTC", clock)


@lru_cache(maxsize=2**14)
def _read_hour(
    before: bytes, hour: bytes, after: tuple[bytes, ...]
) -> tuple[str, int | None, str, int] | None:
    """What the stamps of one hour share: the day, its month if it has no year, the zone, the hour.

    None for an hour that does not exist, or a duration such as `lasted 00:03:12`.
    """
    half, year, zone, later_year, tag = map(bytes.decode, after or [b""] * 5)
    try:
        clock = split_time(f"{hour.decode()}:00{half}").clock
    except ValueError:
        return None
    if clock is None or (day := _day_in(before)) is None:
        return None
    if _WEEKDAY_FIRST.search(before):  # as in Tue Mar 19 09:00:00 CET 2024
        day += year or later_year
    return day, yearless_month(day), _zone(zone, tag), clock.hour


@lru_cache(maxsize=4096)
def _day_in(before: bytes) -> str | None:
    """The most words just before a time that make a date, or "". None before a duration."""
    text = before.decode("latin-1")
    trimmed = re.sub(r"(?<=\d)t$", "", text.lower().rstrip(" \t,:_@[]-"))
    words = re.split(r"[^a-z\d\s,./-]", trimmed)[-1].split()
    for count in (3, 2, 1):
        day = " ".join(words[-count:])
        if time_kind(day) == "date" or yearless_month(day) is not None:
            return split_time(day).day
    if written := _DATE_SHAPE.search(trimmed):  # such as 2024-02-30, which is an error when read
        return written[0]
    return None if _DURATION.search(text) else ""


def _zone(word: str, tag: str) -> str:
    """The word after a time, if it could be a zone. One that cannot be read is then a question.

    `tag` is the next word, if it ends as a program's name does in syslog's `host program[7]:`.
    """
    if word == "pkt":  # a packet, and not Pakistan
        return ""
    is_known = bool(re.fullmatch(ZONE, word, re.IGNORECASE))
    if not is_known and (not _LIKE_A_ZONE.fullmatch(word) or _LOG_WORDS.fullmatch(word)):
        return ""
    if not tag or not word.isalpha() or (is_known and word.isupper()):
        return word
    return "" if tag.endswith("[") else word + tag  # a host's name, or else it could be either
