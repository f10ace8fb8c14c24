"""Rank the pages of a graph of `from to` lines, as Google first did. The ranks add up to 1."""

import re
from collections import Counter
from math import fsum

from mapreduce_sim import InputError

PARAMS = {"damping": 0.85, "tolerance": 1e-9, "max_rounds": 200, "check_header": True}

REPEAT_STEPS = [2]
MAX_ROUNDS = PARAMS["max_rounds"]

# A page's rank is what it was sent along links, plus an even share of the rank that was not sent.
STATE = {"share": 0.0}

COMMENT = re.compile(r"(^|\s)#.*")
SEPARATOR = re.compile(r":?\s|[,;]")
COLUMN = re.compile(r"from|to|source|src|target|dst|dest|page|link|node|url|start|end", re.I)


def read_link(line):
    """[from, to], or [] for a blank line or a # comment."""
    text = COMMENT.sub("", line).strip()
    parts = text.split("\t") if "\t" in text else SEPARATOR.split(text)
    pages = [name for part in parts if (name := part.strip(' ",;'))]
    if len(pages) not in (0, 2):
        raise ValueError(
            "each line must be two names, such as: home news, with no weight. "
            "If a name has a space or a comma in it, put a tab between the two"
        )
    return pages


def check_header(rows):
    """A header looks like a link. A mapper cannot tell, but the whole graph can."""
    graph = {page: links for page, (received, links, change) in rows}
    words = {page for page in graph if not page.isdigit()}
    linked_to = Counter(target for links in graph.values() for target in links)
    for page in sorted(words):
        # A header's two names are on no other line.
        if len(graph[page]) == 1 and not linked_to[page] and len(graph) > 2:
            (target,) = graph[page]
            is_alone = linked_to[target] == 1 and not graph[target]
            is_named = COLUMN.match(page) and COLUMN.match(target)
            if is_alone and (is_named or words == {page, target}):
                raise InputError(
                    f"The line with {page!r} and {target!r} looks like a header. If it is one, "
                    "put # before it.\nIf it is a link, use --param check_header=no"
                )


# Step 1 gathers each page's links.


def mapper(line):
    if link := read_link(line):
        source, target = link
        yield (source, target)
        yield (target, None)  # it is a page too, even if it has no links


def reducer(page, targets):
    links = tuple(sorted(set(targets) - {None}))
    return (page, (0.0, links, 0.0))


# Step 2 is one round: each page sends its rank along its links.


def mapper2(row):
    page, (received, links, change) = row
    pairs = [(page, (received, links))]  # the next round needs the links too
    if links:
        amount = PARAMS["damping"] * (received + STATE["share"]) / len(links)
        pairs += [(target, amount) for target in links]
    return pairs


def reducer2(page, values):
    amounts = []
    for value in values:
        if isinstance(value, tuple):
            before, links = value
        else:
            amounts.append(value)
    received = fsum(amounts)  # unlike sum, fsum gives the same total in any order
    return (page, (received, links, abs(received - before)))


def another_round(rows):
    if not rows:
        return False
    if PARAMS["check_header"] and STATE["share"] == 0:  # the first round
        check_header(rows)
    share = (1 - fsum(received for page, (received, links, change) in rows)) / len(rows)
    moved = fsum(change for page, (received, links, change) in rows)
    moved += abs(share - STATE["share"]) * len(rows)
    STATE["share"] = share
    return moved > PARAMS["tolerance"]


# Step 3 keeps just the ranks.


def mapper3(row):
    page, (received, links, change) = row
    return [(page, received + STATE["share"])]


reducer3 = None
