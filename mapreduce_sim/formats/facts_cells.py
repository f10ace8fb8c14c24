"""How a fact's parts are spelt in a CSV cell or on the command line.

There is one rule: a cell that reads as JSON is that value, and any other cell is text. So text
that would be taken for something else (a number, or a spreadsheet's formula) is written as JSON
too, in double quotes. Unlike a leading apostrophe, that can be undone exactly.
"""

import re
from decimal import Decimal
from functools import lru_cache
from typing import Any

from mapreduce_sim.facts.errors import FactError
from mapreduce_sim.facts.values import MAX_DEPTH, MAX_DIGITS, from_data, to_json
from mapreduce_sim.formats.jsonl import decode_json

# 007 and 12E3 are more often codes than numbers, so they stay text.
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*)(\.[0-9]+(?:[eE][+-]?[0-9]{1,4})?|[eE][+-][0-9]{1,4})?")
_WORDS = {"true": True, "false": False, "null": None}
_UNSEEN = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufeff]")


def read_value(cell: str) -> Any:
    """The value that a cell stands for. Spaces round it do not count."""
    text = cell.strip()
    if not text:
        raise FactError('The value is blank. Write null for no value, or "" for empty text.')
    if text[0].isalpha():
        return _WORDS.get(text.lower(), text) if text[0] in "tfnTFN" else text
    if text[0] in '"[{':
        try:
            data = decode_json(text)
        except ValueError:
            return text
        except RecursionError:
            raise FactError(f"A value may be nested at most {MAX_DEPTH} deep.") from None
        return from_data(data)
    if (found := _NUMBER.fullmatch(text)) and len(text) <= MAX_DIGITS + 1:
        return _decimal_number(text) if found[1] else int(text)
    return text


def _decimal_number(text: str) -> float | Decimal | str:
    """A float, unless that would change its digits: 1.10 may be a price or a version."""
    number = float(text)
    if "e" not in text.lower():
        return number if repr(number) == text else Decimal(text)
    return number if Decimal(repr(number)) == Decimal(text) else text


@lru_cache(maxsize=4096)
def read_name(cell: str) -> str:
    """An entity or an attribute, which is text even if it looks like a number."""
    text = cell.strip()
    return str(read_value(text)) if text.startswith('"') else text


def write_cell(value: object) -> str:
    """The opposite of `read_value` and `read_name`. The cell is never a live formula."""
    if isinstance(value, str) and _reads_as_itself(value):
        return value
    text = _UNSEEN.sub(lambda found: f"\\u{ord(found[0]):04x}", to_json(value))
    # Where semicolons separate cells, a formula could start after one in the middle of the text.
    return text.replace(";", "\\u003b")


def _reads_as_itself(text: str) -> bool:
    """No formula starts with a letter. Digits are quoted too, or a spreadsheet makes 007 into 7."""
    return (
        text[:1].isalpha() and text.isprintable() and ";" not in text and read_value(text) == text
    )
