"""`read`: input files in any of the formats, ready for `run`."""

import os
import re
import sys
from typing import Any

from mapreduce_sim.common.display import show
from mapreduce_sim.common.errors import SettingsError
from mapreduce_sim.common.text import listed, suggestion
from mapreduce_sim.common.time_zones import TIME_ZONE_EXAMPLES, is_time_zone
from mapreduce_sim.formats.files import Files, Opened
from mapreduce_sim.formats.textfile import TextFile

_LAYOUT = ("header", "columns", "skip_lines", "last_line", "header_rows", "totals")
_CDR = (
    *("time_column", "amount_column", "ignore_columns", "date_order", "time_zone"),
    *("decimal_mark", "currency", "refunds"),
)

# Each format, and the options that it takes.
FORMATS = {
    "lines": (),
    "csv": ("delimiter", *_LAYOUT),
    "jsonl": (),
    "fixed": ("widths", *_LAYOUT),
    "sip": ("year", "date_order", "time_zone"),
    "cdr": ("delimiter", "widths", *_LAYOUT, *_CDR),
}


def read(
    *inputs: str | os.PathLike[str],
    format: str = "lines",
    encoding: str = "utf-8",
    sheet: str | None = None,
    **options: Any,
) -> Files:
    """Files, folders, globs or "-" as records: `run(job, read("calls.csv", format="cdr"))`.

    The options are those of `mrsim run`, so --skip-lines 2 is `skip_lines=2`. A `for` loop over
    the result gives the same records, and its `decisions` say how the files were understood.
    """
    options = {name: value for name, value in options.items() if value is not None}
    if options.get("delimiter") in ("tab", "\\t"):
        options["delimiter"] = "\t"
    _check(format, options)
    source = Files(*inputs, encoding=encoding, sheet=sheet)
    if format != "lines":
        source.readers, source.decisions = _open(format, source.files, options)
    if not sys._getframe(1).f_globals.get("__name__", "").startswith("mapreduce_sim."):
        from mapreduce_sim.common.python_terms import in_python_terms

        source.decisions = list(map(in_python_terms, source.decisions))
    return source


def _open(format: str, files: list[TextFile], options: dict[str, Any]) -> Opened:
    """Each reader is imported only when it is needed, to keep small jobs quick."""
    if format == "jsonl":
        from mapreduce_sim.formats.jsonl import JsonLines

        return [JsonLines(file) for file in files], []
    if format == "sip":
        from mapreduce_sim.formats.sip import open_logs

        return open_logs(files, **options)
    from mapreduce_sim.formats.layout import TableOptions
    from mapreduce_sim.formats.table_opening import open_tables

    layout = TableOptions(**{name: options[name] for name in options if name not in _CDR})
    if format != "cdr":
        return open_tables(files, layout)
    from mapreduce_sim.formats.cdr import CdrOptions
    from mapreduce_sim.formats.cdr_survey import open_cdrs

    return open_cdrs(files, layout, CdrOptions(**{n: options[n] for n in options if n in _CDR}))


def _check(format: str, options: dict[str, Any]) -> None:
    if format not in FORMATS:
        raise SettingsError(
            f"There is no input format called {show(format)}.{suggestion(str(format), FORMATS)} "
            f"The formats are {listed(FORMATS)}."
        )
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        if name not in FORMATS[format]:
            users = listed([each for each, taken in FORMATS.items() if name in taken], "or")
            if not users:
                raise TypeError(
                    f"read() has no option {name!r}.{suggestion(name, FORMATS[format])}"
                )
            raise SettingsError(
                f"{flag} does nothing in the {format} format. Leave it out, or use "
                f"--format {users}."
            )
        check_option(name, value)
    if options.get("header") is False and "header_rows" in options:
        raise SettingsError("Give --no-header or --header-rows, but not both.")
    if format == "fixed" and "widths" not in options:
        raise SettingsError(
            "The fixed format needs each column's width in characters, such as --widths 10,16,8."
        )


def check_option(name: str, value: Any) -> None:
    if value is not None and name in _RULES and not _RULES[name][0](value):
        raise SettingsError(
            f"--{name.replace('_', '-')} must be {_RULES[name][1]}, not {show(value)}."
        )


def _list_of(kind: type, value: Any) -> bool:
    return isinstance(value, list | tuple) and {type(item) for item in value} == {kind}


def _is_year(value: Any) -> bool:
    if isinstance(value, str):
        return bool(re.fullmatch(r"(19|2\d)\d\d-(0?[1-9]|1[0-2])", value))
    return value in range(1900, 3000)


_RULES: dict[str, tuple[Any, str]] = {
    "delimiter": (
        lambda value: isinstance(value, str) and len(value) == 1 and value not in '"\r\n\0 ',
        'one character such as ";", or the word tab',
    ),
    "columns": (lambda value: _list_of(str, value) and all(value), "names, such as robot,event"),
    "widths": (
        lambda value: _list_of(int, value) and min(value) > 0,
        "whole numbers above 0, such as 10,16,8",
    ),
    "skip_lines": (lambda value: type(value) is int and value >= 0, "a whole number, 0 or more"),
    "last_line": (lambda value: type(value) is int and value > 0, "a line's number, 1 or more"),
    "header_rows": (lambda value: type(value) is int and 0 < value < 50, "from 1 to 49"),
    "totals": (lambda value: value in ("keep", "drop"), "keep or drop"),
    "refunds": (lambda value: value in ("keep", "subtract"), "keep or subtract"),
    "ignore_columns": (lambda value: isinstance(value, list | tuple), "a list of names or numbers"),
    "currency": (lambda value: isinstance(value, str) and value.strip(), "a code such as EUR"),
    "time_zone": (is_time_zone, TIME_ZONE_EXAMPLES),
    "year": (_is_year, "a year in full, such as 2013, or a year and month, such as 2013-07"),
    "date_order": (lambda value: value in ("dmy", "mdy", "ymd"), "dmy, mdy or ymd"),
    "decimal_mark": (lambda value: value in (".", ","), '"." or ","'),
}
