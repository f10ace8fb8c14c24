"""One row of a table: the record that the csv and fixed formats give to a mapper."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence, ValuesView
from typing import Any

from mapreduce_sim.common.display import show
from mapreduce_sim.common.errors import InputError, MapReduceError
from mapreduce_sim.common.text import listed, suggestion


def plain_name(name: str) -> str:
    """`Start Time`, `start_time` and ` STARTTIME ` are one name."""
    return re.sub(r"[\s_]+", "", unicodedata.normalize("NFKC", name).casefold())


def words_in(name: str, brackets: bool = False) -> str:
    """`startTime` and `start_time:string` both become `start time`."""
    name = re.sub(r":\w+$" if brackets else r":\w+$|[(\[].*", "", name)
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))


class ColumnError(KeyError):
    def __str__(self) -> str:
        # A KeyError would put its message in quotes, and would give flags to a Python caller.
        return str(MapReduceError(self.args[0]).with_traceback(self.__traceback__))


class Columns:
    """A table's column names, shared by all of its rows."""

    def __init__(self, names: Sequence[str], has_header: bool, doubt: str = "") -> None:
        self.names = tuple(names)
        self.has_header = has_header
        self.doubt = doubt  # the question to ask, if the header could be data
        self.other_order = ""  # what to say, if another file has these columns in another order
        self.known: dict[str | int, int] = {}

    def find(self, key: str | int) -> int:
        """The position of a column, given its name or its position."""
        found = self._position(key) if isinstance(key, int) else self._named(str(key))
        self.known[key] = found
        return found

    def check_positions(self) -> None:
        """A job that finds its columns by name settles both doubts. Others do not."""
        if self.doubt or self.other_order:
            raise InputError(self.doubt or self.other_order)

    def _position(self, key: int) -> int:
        self.check_positions()
        if not -len(self.names) <= key < len(self.names):
            last = len(self.names) - 1
            raise ColumnError(f"there is no row[{key}]. The columns are row[0] to row[{last}].")
        return key

    def _named(self, key: str) -> int:
        found = [i for i, name in enumerate(self.names) if name == key] or [
            i for i, name in enumerate(self.names) if plain_name(name) == plain_name(key)
        ]
        if len(found) > 1:
            options = listed([f"row[{i}]" for i in found], "or")
            raise ValueError(f"more than one column is called {key!r}. Use {options}.")
        if found:
            return found[0]
        if self.names[0] == "1" and not self.has_header:
            raise ColumnError(
                f"there is no column {key!r}, because I found no header. Use row[0], row[1] and "
                "so on,\nname the columns with --columns, or add --header if there is one."
            )
        advice = "\nIf that row is data, name the columns with --columns." if self.doubt else ""
        raise ColumnError(
            f"there is no column {key!r}.{suggestion(key, self.names)}\n"
            f"The columns are {listed(show(name, 40) for name in self.names[:60])}.{advice}"
        )


class Row(Mapping[Any, str]):
    """Text by column: `row["call type"]` in any letter case, or `row[0]` for the first."""

    __slots__ = ("_columns", "cells")

    def __init__(self, columns: Columns, cells: list[str]) -> None:
        self._columns, self.cells = columns, cells

    @property
    def columns(self) -> tuple[str, ...]:
        return self._columns.names

    def __getitem__(self, key: str | int) -> str:
        try:
            return self.cells[self._columns.known[key]]
        except KeyError:
            pass
        return self.cells[self._columns.find(key)]

    def values(self) -> ValuesView[str]:
        self._columns.check_positions()
        return super().values()

    def __iter__(self) -> Iterator[str]:
        return iter(self.columns)

    def __len__(self) -> int:
        return len(self.cells)

    def __repr__(self) -> str:
        pairs = zip(self.columns, self.cells, strict=False)
        return "{" + ", ".join(f"{name!r}: {cell!r}" for name, cell in pairs) + "}"


class RowsInDoubt(list[Row]):
    """Rows under a header that could be data. A loop over them must use a column's name.

    Otherwise a job that only counts rows might be one short.
    """

    def __iter__(self) -> Iterator[Row]:
        yield from super().__iter__()
        if self and not self[0]._columns.known:
            raise InputError(self[0]._columns.doubt)
