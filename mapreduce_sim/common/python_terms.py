"""Rewords a message for a Python caller: `--skip-lines 2` becomes `skip_lines=2`.

Every message is written once, with the command's flags. A new flag needs only an entry here.
"""

import re

_REPLACEMENTS = {
    "--skip-bad-records": "skip_bad_records=True",
    "--header": "header=True",
    "--no-header": "header=False",
    "--replication": "Cluster(replication=...)",
    "--reducers": "Cluster(reducers=...)",
    "--split-size": "Cluster(split_size=...)",
    "--workers": "backend=workers(...)",
    "--dask": "dask_cluster",
    "--dask local": 'dask_cluster("local")',
    "--param": "load_job(..., params=...)",
    "--records": "`sample`",
    "--all": "limit=None",
    "`mrsim verify`": "verify_job",
}
# Flags whose argument has the same name, by the kind of value that it takes.
_NUMBERS = ("year", "skip-lines", "last-line", "header-rows", "limit")
_LISTS = ("columns", "widths", "ignore-columns")
_TEXTS = (
    *("format", "encoding", "sheet", "delimiter", "totals", "time-column", "amount-column"),
    *("date-order", "time-zone", "decimal-mark", "currency", "refunds"),
)

# What follows a flag is its value only if it could not be the next word of the sentence.
_VALUE = r"""
    "[^"\n]*" | \w+(?:,\w+)+ | [\w-]*[\dA-Z/](?:[\w/+-]*\w)? | [^\w\s.,:;()'"-]
    | (?:dmy|mdy|ymd|keep|drop|subtract|as-written|lines|csv|jsonl|fixed|sip|cdr)\b
"""
# The ways in which messages quote users: a repr (which may be cut short), code and an exception.
_USERS_TEXT = r"""
    (?<!\w)[bB]?(?P<quote>['"]) (?:\\.|(?!(?P=quote)).)* (?:(?P=quote)|$)
    | ,\ line\ \d+:\ {3}.* | (?:\bfailed|\bloaded|Error|Exception):\ .*
"""
_PATTERN = re.compile(
    rf"""{_USERS_TEXT} | (?<![^\s(]) (?:
        --param\ (?P<param>[\w-]+)=[A-Z]*
        | (?P<fixed>{"|".join(map(re.escape, sorted(_REPLACEMENTS, reverse=True)))}) (?![\w-])
        | --(?P<name>{"|".join(_NUMBERS + _LISTS + _TEXTS)}) (?![\w-]) (?:\ (?P<value>{_VALUE}))?
    )""",
    re.VERBOSE | re.MULTILINE,
)


def in_python_terms(message: str) -> str:
    """The message with arguments in place of flags. What it quotes from the user is unchanged."""
    return _PATTERN.sub(_reworded, message)


def _reworded(match: re.Match[str]) -> str:
    if match["param"]:
        return f'load_job(..., params={{"{match["param"]}": ...}})'
    if match["fixed"]:
        return _REPLACEMENTS[match["fixed"]]
    if not match["name"]:
        return match[0]
    argument, value = match["name"].replace("-", "_"), match["value"]
    if not value:
        return f"`{argument}`"
    if match["name"] in _LISTS:
        items = [item if item.isdigit() else _quoted(item) for item in value.split(",")]
        return f"{argument}=[{', '.join(items)}]"
    return f"{argument}={value if match['name'] in _NUMBERS else _quoted(value)}"


def _quoted(value: str) -> str:
    return value if value.startswith('"') else f'"{value}"'
