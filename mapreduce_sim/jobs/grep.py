"""Find the lines that match a regular expression, and the file that each is in."""

import re

from mapreduce_sim import SettingsError, input_name

# For example:  mrsim run grep logs --param "pattern=error|warning"
PARAMS = {"pattern": ""}

try:
    PATTERN = re.compile(PARAMS["pattern"])
except re.error as error:
    raise SettingsError(
        f"The pattern is not a regular expression: {error}. To find a sign such as ( or *, put \\ "
        "before it."
    ) from None


def mapper(line):
    if PATTERN.search(line):
        yield (input_name(), line)


# Nothing has to be gathered, so there is no shuffle.
reducer = None
