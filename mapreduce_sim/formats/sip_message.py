"""One logged SIP message: the record that the sip format gives to a mapper."""

import re
from collections.abc import Callable, Iterator
from datetime import datetime
from typing import Any, NamedTuple

REACH = 64 * 2**10  # how far a message's time stamp may be above it, and its body run below it

# The one-letter forms of headers' names, from IANA's list of SIP parameters.
COMPACT = {
    "a": "accept-contact",
    "b": "referred-by",
    "c": "content-type",
    "d": "request-disposition",
    "e": "content-encoding",
    "f": "from",
    "i": "call-id",
    "j": "reject-contact",
    "k": "supported",
    "l": "content-length",
    "m": "contact",
    "o": "event",
    "r": "refer-to",
    "s": "subject",
    "t": "to",
    "u": "allow-events",
    "v": "via",
    "x": "session-expires",
    "y": "identity",
}

# A name may begin with a digit, as 3GPP-Info does, but 2024-03-19T09: is a time stamp.
HEADER = rb"[ \t]*(?:[A-Za-z]|(?![\d.-]*[T_]?\d+:)[\d_])[\w.!%*+`'~-]*[ \t]*:"
END_OF_HEADERS = re.compile(rb"\n(?!%s|[ \t]+(?!--)[^\s.])" % HEADER)
# Both kinds of first line hold "/2.0", and searching for fixed text is what makes this fast.
# Group 1 is a status. Group 2 is set if no header follows directly. A carriage return may have
# been written as a full stop (ngrep) or as #015 (rsyslog).
FIRST_LINE = re.compile(
    rb"/2\.0(?!/)(?<=[Ss][Ii][Pp]/2\.0)(?: +([1-6]\d\d)\b.*|[ \t.\r]*(?:#01[25].*)?)"
    rb"(?:(?=\nVia:)|(?=\n%s)|(?!.)())" % HEADER
)
_TAG = re.compile(rb";\s*tag\s*=\s*([^\s;,]+)", re.IGNORECASE)
# As Sippy and SEMS name the legs that they add.
_LEG = re.compile(r"(?:-b2b_|_b2b-)\d+(?:(?:-b2b_|_b2b-)\d+)*$")

# The usual case in one step: To and Call-ID, in ASCII, on a line that is not indented or dotted.
_NEXT = rb"(?:\n[A-Za-z-]+:.*)*?\n"
_TO_TAG = re.compile(_NEXT + rb"To: .*>(?:;tag=([\w-]+))?\r?\n(?![ \t])")
_CALL_ID = re.compile(_NEXT + rb"Call-ID: ([!-~]+)(?<!\.)\r?\n(?![ \t])")

# What the log says about a message: its time, direction and destination. An error in place of the
# time is raised only if the job asks for it.
Envelope = tuple[datetime | Exception, str | None, str | None]


class Context(NamedTuple):
    """The part of a log that is around a message."""

    read_envelope: Callable[["SipMessage"], Envelope]
    data: bytes
    base: int = 0  # the file's offset for data[0]
    at: int = 0  # where the message is, if it had to be copied out of `data` to be read
    prefix: re.Pattern[bytes] | None = None  # if each of its lines has one


class SipMessage:
    """A request has a `.method` and a response has a `.status`; the other one is None.

    Most jobs look at few messages closely, so the rest is read only when it is asked for.
    """

    __slots__ = ("_envelope", "_match", "context", "method")

    def __init__(self, context: Context, method: str | None, match: re.Match[bytes]) -> None:
        self.context = context
        self.method = method
        self._match = match
        self._envelope: Envelope | None = None

    @property
    def status(self) -> int | None:
        return None if self.method else int(self._match[1])

    @property
    def time(self) -> datetime:
        """When it was logged. A time with a zone is given in UTC, or in --time-zone."""
        time = (self._envelope or self._read_envelope())[0]
        if isinstance(time, Exception):
            raise time
        return time

    @property
    def direction(self) -> str | None:
        """Either "received" or "sent". None if the log does not say."""
        return (self._envelope or self._read_envelope())[1]

    @property
    def destination(self) -> str | None:
        """The address that it was sent to, in a packet capture. None in any other log."""
        return (self._envelope or self._read_envelope())[2]

    def _read_envelope(self) -> Envelope:
        self._envelope = self.context.read_envelope(self)
        return self._envelope

    @property
    def call_id(self) -> str:
        if usual := _CALL_ID.match(self._match.string, self._match.end()):
            return usual[1].decode()
        value = self._needed("Call-ID")
        if len(value.split()) > 1:  # the log's next line has run into it
            raise ValueError("this message's Call-ID has a space in it. Was the log cut short?")
        return _identifier(value, "Call-ID")

    @property
    def call(self) -> str:
        """The Call-ID of the call's first leg, as far as this message shows it."""
        call_id = self.call_id
        return (_LEG.sub("", call_id) or call_id) if "b2b" in call_id else call_id

    @property
    def to_tag(self) -> str | None:
        """None until the callee has answered, so an INVITE that has one is not a new call."""
        if usual := _TO_TAG.match(self._match.string, self._match.end()):
            return usual[1].decode() if usual[1] else None
        found = _TAG.search(self._needed("To").rpartition(b">")[2])
        return _identifier(found[1], "To tag") if found else None

    def _needed(self, name: str) -> bytes:
        if value := self._raw_header(name):
            return value
        raise ValueError(f"this message has no {name} header. Was the log cut short?")

    def header(self, name: str) -> str | None:
        """A header's value, by its full or its compact name, in any letter case."""
        value = self._raw_header(name)
        return None if value is None else _escaped(value)

    @property
    def headers(self) -> dict[str, str]:
        """By full name, in lower case. A repeated header's values are joined with commas."""
        headers, cut = self._raw_headers()
        return {name: _escaped(value) for name, value in headers.items() if name != cut}

    def _raw_header(self, name: str) -> bytes | None:
        headers, cut = self._raw_headers()
        if _full_name(name) == cut:
            raise ValueError(
                f"the file ends in this message's {name} header, with no line end. Was the log "
                "cut short? If the header is whole, add a line end."
            )
        return headers.get(_full_name(name))

    def _raw_headers(self) -> tuple[dict[str, bytes], str | None]:
        """The headers, and the name of the last if the file ends before its line does."""
        headers: dict[str, bytes] = {}
        name, text = "", self._raw_text()
        for line in text.rstrip().split(b"\n")[1:]:
            if line[:1] in b" \t" and name:  # a long value, folded on to the next line
                headers[name] = (headers[name] + b" " + line.strip()).strip()
                continue
            written, _, value = (part.strip() for part in line.partition(b":"))
            name = _full_name(_escaped(written))
            headers[name] = headers[name] + b", " + value if name in headers else value
        return headers, None if text.endswith(b"\n") else name

    @property
    def text(self) -> str:
        """The first line and the headers, without the log's prefixes or indentation."""
        return _escaped(self._raw_text().rstrip())

    def _raw_text(self) -> bytes:
        """As `text`, with a final line end unless the file was cut short."""
        data, start, end = self._match.string, self._match.start() - 3, self._match.end()
        if self.method:
            line = data.rfind(b"\n", 0, start) + 1
            start = line + data[line:start].upper().rfind(self.method.encode() + b" ")
        limit = end + REACH // 2
        stop = END_OF_HEADERS.search(data, end, limit)
        lines = [
            each.rstrip() for each in data[start : stop.start() if stop else limit].split(b"\n")
        ]
        if all(line.endswith(b".") for line in lines[:2]):
            lines = [line.removesuffix(b".") for line in lines]
        indent = lines[1].removesuffix(lines[1].lstrip()) if lines[1:] else b""
        text = b"\n".join(line.removeprefix(indent) for line in lines)
        return text + b"\n" if stop or data.endswith(b"\r") else text

    @property
    def offset(self) -> int:
        """Where in the file its first line is."""
        return self.context.base + (self.context.at or self._match.start())

    def line_above(self) -> bytes:
        """The first of `lines_above`, at less cost. It is empty unless this is a plain request."""
        data, at = self._match.string, self._match.start()
        end = data.rfind(b"\n", 0, at)
        if self.context.at or not self.method or data.count(b" ", end, at) != 2:
            return b""
        return data[data.rfind(b"\n", 0, end) + 1 : end]

    def lines_above(self, after: int = -1) -> Iterator[bytes]:
        """What the log wrote since the offset `after`, nearest first and without prefixes.

        The start of the message's own line comes first, if there is anything before the message.
        """
        _, data, base, at, prefix = self.context
        at = at or self._match.start()
        end = data.rfind(b"\n", 0, at)
        own = data[end + 1 : at - 3]
        if own and own.partition(b" ")[0].decode("latin-1") != self.method:
            yield own[: own.upper().rfind(self.method.encode() + b" ")] if self.method else own
        limit = max(0, after - base, at - REACH)
        while (start := data.rfind(b"\n", limit, end)) >= 0:
            if not prefix:
                yield data[start + 1 : end]
            elif found := prefix.match(data, start, end):
                yield found[1]
            end = start

    def lines_below(self) -> Iterator[bytes]:
        """What the log has from here to the next message."""
        data, start = self._match.string, self._match.end()
        following = FIRST_LINE.search(data, start, start + REACH)
        end = following.start() if following else start + REACH
        return iter(data[start:end].split(b"\n")[:-1])

    def __repr__(self) -> str:
        time = self._read_envelope()[0]
        when = f"{time:%Y-%m-%d %H:%M:%S}" if isinstance(time, datetime) else "no time"
        return f"SipMessage({self.method or self.status}, {when}, {self.headers.get('call-id')!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, SipMessage) and self.__reduce__() == other.__reduce__()

    def __reduce__(self) -> tuple[Any, ...]:
        """A message that is sent to another node leaves the rest of the log behind."""
        return _rebuilt, (self._raw_text(), self._read_envelope(), self.method)


def _rebuilt(text: bytes, envelope: Envelope, method: str | None) -> SipMessage:
    context = Context(lambda _: envelope, b"\n" + text)
    return SipMessage(context, method, next(FIRST_LINE.finditer(context.data)))


def _full_name(name: str) -> str:
    return COMPACT.get(name.lower(), name.lower())


def _identifier(value: bytes, name: str) -> str:
    try:
        return value.decode("utf-8")
    except UnicodeDecodeError:
        raise ValueError(
            f"this message's {name}, {_escaped(value)}, is not UTF-8 text. If the log is not "
            "damaged, add --encoding latin-1."
        ) from None


def _escaped(value: bytes) -> str:
    """A stray byte in a caller's name need not stop a job, but two names must not become one."""
    return value.decode("utf-8", "backslashreplace")
