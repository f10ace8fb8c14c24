"""The one rule that finds the messages in every SIP log.

A message begins at a request line or a status line that has a header under it, and is not in the
body of another message. So does an INVITE on a line of its own, so that no call is lost unseen.
All else in the log is ignored.
"""

import json
import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import dropwhile, takewhile

from mapreduce_sim.formats.sip_message import (
    FIRST_LINE,
    HEADER,
    REACH,
    Context,
    Envelope,
    SipMessage,
)
from mapreduce_sim.formats.sip_stamps import CLOCK, MESSAGE_LINE, stamps_in
from mapreduce_sim.formats.textfile import TextFile

BLOCK = 2**20
NEARBY = 2**12  # how much other programs may log between a first line and its first header

_USUAL = "INVITE ACK BYE CANCEL OPTIONS REGISTER PRACK UPDATE SUBSCRIBE NOTIFY INFO REFER MESSAGE"
_METHODS = {name.encode(): name for name in _USUAL.split()}
_REQUEST = re.compile(
    rb"((?i:%s)|(?<![A-Z])[A-Z]{3,20}) +[A-Za-z][\w+.-]*:\S+ +\Z" % b"|".join(_METHODS)
)
_USUAL_HEADER = re.compile(rb"[ \t]*(?:via|from|to|call-id|cseq|[vfti])[ \t]*:", re.IGNORECASE)
_HEADER_OR_FOLD = re.compile(HEADER + rb"|[ \t]+(?!--)[^\s.]")
# The Content-Type of a body that could hold a message: message/, multipart/, text/ and so on.
_CARRIER = re.compile(rb"/(?<=[ETNetn]/)(?<=(?i:sage|part|text|tion)/)(?!(?i:sdp))")
_DOCKER_LINE = re.compile(rb'\n(\{"log": ?".*)')


def messages_in(
    file: TextFile,
    start: int,
    end: int,
    read_envelope: Callable[[SipMessage], Envelope],
    size: int = BLOCK,
) -> Iterator[list[SipMessage]]:
    """The messages that begin between two offsets, about `size` bytes of them at a time."""
    with file.open() as handle:
        for low in range(start, end, size):
            high, base = min(end, low + size), max(file.start, low - REACH - 1)
            handle.seek(base)
            data = handle.read(high + REACH - base)
            if b"\n" not in data:
                data = data.replace(b"\r", b"\n")
            if base == file.start:  # so that the first line, too, has a line end before it
                data, base = b"\n" + data, base - 1
            if _DOCKER_LINE.search(data, 0, REACH):
                data = _DOCKER_LINE.sub(_unwrapped, data)
            context = Context(read_envelope, data, base)
            if _CARRIER.search(data, 0, high - base):
                outer = _outside_bodies(_find(context, 0, high - base))
                yield [message for message in outer if message.offset >= low]
            else:
                yield _find(context, low - base, high - base)


def _unwrapped(line: re.Match[bytes]) -> bytes:
    """A line of Docker's json-file log as `docker logs -t` gives it, padded to keep its offsets."""
    try:
        entry = json.loads(line[1])
        return f"\n{entry['time']} {entry['log']}".encode().rstrip().ljust(len(line[0]))
    except (ValueError, KeyError, RecursionError):
        return line[0]


def _find(context: Context, low: int, high: int) -> list[SipMessage]:
    """The reader's hot loop, so a plain first line is recognised without calling anything."""
    data, found = context.data, []
    for match in FIRST_LINE.finditer(data, low):
        at, kind = match.start(), match.lastindex
        if at >= high:
            break
        if kind == 1 and data[at - 4] == 10:
            found.append(SipMessage(context, None, match))
            continue
        words = data[data.rfind(b"\n", 0, at) : at].split()
        if not kind and len(words) == 3 and words[0] in _METHODS:
            found.append(SipMessage(context, _METHODS[words[0]], match))
        elif message := _unusual(context, match):
            found.append(message)
    return found


def _unusual(context: Context, match: re.Match[bytes]) -> SipMessage | None:
    """A first line may follow anything (spaces, a prefix, a packet's bytes) but a header's name."""
    data, at = context.data, match.start() - 3
    before = data[data.rfind(b"\n", 0, at) + 1 : at][-4096:]
    method, first = None, data[at : match.end()]
    if not match[1]:
        if not (request := _REQUEST.search(before)):
            return None
        word = request[1].decode().upper()
        method = next(filter(word.endswith, _METHODS.values()), word)
        before, first = before[: request.start()], request[0] + first
    if b"#012" in first:  # rsyslog writes a whole message on one line
        parts = [first.replace(b"#012", b"\n"), data[match.end() : match.end() + 1]]
        return _copied(context._replace(at=match.start()), method, parts)
    if match.lastindex == 2 or (before.strip() and data.startswith(before, match.end() + 1)):
        for prefix in _prefixes(before, data[match.end() : match.end() + NEARBY]):
            below = (line for _, line in _lines_below(data, match.end(), prefix))
            headers = list(takewhile(_HEADER_OR_FOLD.match, below))
            if any(map(_USUAL_HEADER.match, headers)):
                context = context._replace(at=match.start(), prefix=prefix)
                return _copied(context, method, [first, b"\n", *headers])
            if not headers and _USUAL_HEADER.match(next(below, b"")):
                before = b""  # it is on a line of its own, and a stray line has cut it off
    if method == "INVITE" and not before.strip():  # with no headers, a job will refuse it by name
        return SipMessage(context, method, match)
    if match.lastindex == 2 or (MESSAGE_LINE.match(before) and not CLOCK.search(before)):
        return None
    return SipMessage(context, method, match)


def _copied(context: Context, method: str | None, parts: list[bytes]) -> SipMessage | None:
    match = FIRST_LINE.search(b"".join([b"\n", *parts]).replace(b"#015", b""))
    is_message = match and (match.lastindex != 2 or method == "INVITE")
    return SipMessage(context, method, match) if match and is_message else None


def _prefixes(before: bytes, below: bytes) -> Iterator[re.Pattern[bytes]]:
    """What the lines below begin with: the text before the first line, or the start of that."""
    clock = CLOCK.search(before)
    head, rest = (before[: clock.start()], before[clock.end() :]) if clock else (None, before)
    cuts = [word.end() for word in re.finditer(rb"\S+", rest)][:12]
    if clock:
        cuts.insert(0, 0)
    for cut in reversed(cuts):
        if rest[:cut] in below:
            name = None if head is None else b"".join(head.rpartition(b"|")[:2])
            if (prefix := _prefix(name, rest[:cut])).search(below):
                yield prefix


@lru_cache(maxsize=1024)
def _prefix(before_stamp: bytes | None, rest: bytes) -> re.Pattern[bytes]:
    """The stamp may change within a message. The rest tells one program from another."""
    pattern = re.escape(rest)
    if before_stamp is not None:
        stamp = rb"[^\n|]{0,60}?\d:\d\d:\d\d\S*(?: [AP]M| [+-]\d{4}| [A-Z]{3,4})??"
        pattern = re.escape(before_stamp) + stamp + pattern
    return re.compile(rb"\n%s(?:[ \t]|(?![^\r\n]))(.*)" % pattern)


def _lines_below(
    data: bytes, at: int, prefix: re.Pattern[bytes] | None
) -> Iterator[tuple[int, bytes]]:
    """Where each line starts, and its text and line end. Other programs' lines are passed over."""
    for found in (prefix or re.compile(rb"\n(.*)")).finditer(data, at, at + REACH):
        yield found.start(), found[1].removesuffix(b"#015") + data[found.end() : found.end() + 1]


def _outside_bodies(messages: list[SipMessage]) -> Iterator[SipMessage]:
    body_end = 0
    for number, message in enumerate(messages, 1):
        if message.offset >= body_end:
            yield message
            _, data, base, _, _ = message.context
            following = messages[number].offset if number < len(messages) else base
            if _CARRIER.search(data, message.offset - base, following - base):
                body_end = base + _body_end(message)


def _body_end(message: SipMessage) -> int:
    """Logs change a body's line ends, or cut it short, so Content-Length is only an upper limit.

    The log's next stamp ends the body too, unless the body is text of exactly the stated length.
    """
    _, data, base, at, prefix = message.context
    kind, stated = message.header("content-type"), message.header("content-length") or ""
    if not kind or (at and not prefix):
        return 0
    length = int(stated) if stated.isdecimal() and len(stated) < 10 else REACH
    lines = _lines_below(data, message.offset - base, prefix)
    body = dropwhile(lambda each: _HEADER_OR_FOLD.match(each[1]), lines)
    with_lf = with_crlf = stamp_at = end = 0
    for number, (start, line) in enumerate(body):
        text = line.strip()
        if number == 0 and text in (b"", b"."):
            continue
        if not stamp_at and any(stamps_in([line])):
            stamp_at = start
        with_lf, with_crlf = with_lf + len(text) + 1, with_crlf + len(text) + 2
        if with_lf > length + 1 or (stamp_at and not kind.lower().startswith("text/")):
            break
        end = data.find(b"\n", start + 1)
        if length in (with_lf, with_lf - 1, with_crlf, with_crlf - 2):
            return end
    return stamp_at or end
