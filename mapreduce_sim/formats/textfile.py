"""One UTF-8 file, read in byte ranges that always hold whole lines. LF, CRLF and CR end a line."""

import os
import re
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE, BOM_UTF32_LE
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import BinaryIO, NamedTuple

from mapreduce_sim.common.errors import InputError
from mapreduce_sim.common.text import size_text
from mapreduce_sim.engine.splits import Place, check_split_count

MAX_LINE = 16 * 2**20
BLOCK = 64 * 2**10
LINE_END = re.compile(rb"\r\n?|\n")


class TextFile(NamedTuple):
    name: str  # as the user wrote it
    origin: str | None  # the user's file, or None for standard input
    path: str  # what is read: the origin, or a copy that has been unpacked or turned into UTF-8
    size: int
    start: int  # where the text begins, after any byte-order mark
    modified: int
    sheet: str | None = None  # set if the copy is a workbook's sheet as CSV, a row to a line

    @classmethod
    def at(cls, path: str, name: str, origin: str | None) -> "TextFile":
        with open(path, "rb") as file:
            head, status = file.read(4096), os.fstat(file.fileno())
        _refuse_utf16(name, head)
        start = len(BOM_UTF8) if head.startswith(BOM_UTF8) else 0
        return cls(name, origin, os.path.abspath(path), status.st_size, start, status.st_mtime_ns)

    @contextmanager
    def open(self) -> Iterator[BinaryIO]:
        try:
            with open(self.path, "rb") as file:
                yield file
        except OSError as error:
            raise InputError(f"I cannot read {self.name}: {error.strerror}.") from None

    def ranges(self, size: int, start: int | None = None) -> list[tuple[int, int]]:
        """Cut the file every `size` bytes, moving each cut on to the end of its line.

        As in Hadoop, a line that begins exactly on a cut belongs to the range before it.
        """
        ranges = []
        start = self.start if start is None else start
        with self.open() as file:
            while start < self.size:
                end = self.line_end(file, max(1, -(-start // size)) * size)
                ranges.append((start, end))
                check_split_count(len(ranges), size)
                start = end
        return ranges

    def first_lines(self, count: int) -> "TextFile":
        """The file as if it ended there."""
        for offset, data in self.raw_blocks(self.start, self.size):
            lines = data.splitlines(keepends=True)
            if len(lines) >= count:
                return self._replace(size=offset + sum(map(len, lines[:count])))
            count -= len(lines)
        return self

    def line_end(self, file: BinaryIO, offset: int) -> int:
        """The offset just after the line that holds the byte at `offset`."""
        position, step = offset, 512
        while position < self.size:
            if position - offset > MAX_LINE:
                raise self._too_long(offset)
            file.seek(position)
            match = LINE_END.search(file.read(step + 1))  # one more, to see both halves of CRLF
            if match and match.start() < step:
                return min(position + match.end(), self.size)
            position, step = position + step, min(step * 4, 2**20)
        return self.size

    def raw_blocks(self, start: int, end: int, size: int = BLOCK) -> Iterator[tuple[int, bytes]]:
        """(offset, bytes) for runs of whole lines, about `size` bytes at a time."""
        with self.open() as file:
            while start < end:
                stop = end if end - start <= size else min(end, self.line_end(file, start + size))
                file.seek(start)
                data = file.read(stop - start)
                if len(data) < stop - start:
                    raise InputError(f"{self.name} became shorter while the job was reading it.")
                yield start, data
                start = stop

    def blocks(self, start: int, end: int, size: int = BLOCK) -> Iterator[tuple[int, str]]:
        """(offset, text) for runs of whole lines, in which every line ends with "\\n"."""
        for offset, data in self.raw_blocks(start, end, size):
            text = self.decode(data, offset)
            if "\r" in text:
                text = text.replace("\r\n", "\n").replace("\r", "\n")
            yield offset, text if text.endswith("\n") else text + "\n"

    def decode(self, data: bytes, offset: int) -> str:
        """The text of whole lines that were read from `offset`."""
        if len(data) > MAX_LINE:
            position = offset
            for line in data.splitlines(keepends=True):
                if len(line.rstrip(b"\r\n")) > MAX_LINE:
                    raise self._too_long(position)
                position += len(line)
        try:
            text = data.decode("utf-8")
        except UnicodeDecodeError as error:
            raise not_text(self.place(offset + error.start), "UTF-8", error) from None
        # Joining files leaves their byte-order marks at the starts of lines.
        return re.sub("(?<![^\r\n])\ufeff+", "", text) if "\ufeff" in text else text

    def place(self, offset: int, lines_on: int = 0) -> Place:
        """The line that holds the byte at `offset`, or the one `lines_on` after it."""
        return Place(self.name, _line_at(self, offset) + lines_on, "row" if self.sheet else "line")

    def _too_long(self, offset: int) -> InputError:
        return InputError(
            f"{self.place(offset)} is longer than {size_text(MAX_LINE)}, the limit for one line."
            "\n\nIs this a text file with one record on each line?"
        )


def _refuse_utf16(name: str, head: bytes) -> None:
    """With no byte-order mark, UTF-16 can pass for UTF-8 with a control code by each letter."""
    has_mark = head.startswith((BOM_UTF16_LE, BOM_UTF16_BE)) and not head.startswith(BOM_UTF32_LE)
    encoding = "utf-16" if has_mark else None
    if codes := len(re.findall(rb"[\0\2-\x08\x0e]", head)):
        most = 0.4 * len(head)
        enough = min(0.9 * codes, most) if codes > max(1, len(head) // 40) else most
        for wide, each in (("utf-32-le", 3), ("utf-32-be", 3), ("utf-16-le", 1), ("utf-16-be", 1)):
            letters = re.findall("[\t-\u09ff\u0e00-\u0eff]", head.decode(wide, "ignore"))
            if each * len(letters) > max(1, enough):
                encoding = encoding or wide
    if encoding:
        problem = f"{name}, line 1 is {encoding[:6].upper()} text, not UTF-8."
        raise InputError(f"{problem}\n\nAdd --encoding {encoding}")


def not_text(place: Place, encoding: str, error: UnicodeDecodeError) -> InputError:
    before = error.object[max(0, error.start - 30) : error.start].rpartition(b"\n")[2]
    return InputError(
        f"{place} is not {encoding} text: it has the byte 0x{error.object[error.start]:02X}"
        + (f" after {before.decode('ascii', 'ignore')!r}." if before else ".")
        + "\n\nSay how the file was saved, with --encoding cp1252 (usual for Excel and older\n"
        "Windows programs) or --encoding utf-16 (Notepad's \"Unicode\", and PowerShell's >).\n"
        "Save an .xls or .ods spreadsheet as .xlsx or CSV first, and unzip a zip."
    )


@lru_cache(maxsize=1024)
def _line_at(file: TextFile, offset: int) -> int:
    """Lines are counted only when a message needs one, and each block is counted once."""
    totals = _totals(file)
    with file.open() as handle:
        while len(totals) <= offset // BLOCK:
            block = len(totals) - 1
            totals[block + 1] = totals[block] + _line_ends(handle, block * BLOCK, BLOCK)
        whole, rest = divmod(offset, BLOCK)
        return 1 + totals[whole] + _line_ends(handle, whole * BLOCK, rest)


@lru_cache(maxsize=64)
def _totals(file: TextFile) -> dict[int, int]:
    """How many lines end before each block, as far as they have been counted."""
    return {0: 0}


def _line_ends(file: BinaryIO, start: int, size: int) -> int:
    file.seek(start)
    data = file.read(size + 1)
    return data.count(b"\n", 0, size) + data.count(b"\r", 0, size) - data.count(b"\r\n")
