"""Count the calls in a SIP log by month, day, weekday, hour or minute.

A call is counted once, at the time of its first INVITE, however many legs it has. Its messages may
be on several nodes, so step 1 brings each call's INVITEs together, and step 2 counts the calls.
"""

from mapreduce_sim import InputError, SettingsError

FORMAT = "sip"

# Choose on the command line:  mrsim run calls_per sip.log --param by=hour
# Which calls to count: received, sent, all or, in a packet capture, those to one address.
# With "ask", the job stops if that matters.
PARAMS = {"by": "day", "calls": "ask"}

KEYS = {
    "month": lambda time: f"{time:%Y-%m}",
    "day": lambda time: f"{time:%Y-%m-%d}",
    "weekday": lambda time: f"0{time:%w%a}".lower(),
    "hour": lambda time: f"{time:%H}",
    "minute": lambda time: f"{time:%Y-%m-%d %H:%M}",
}
if PARAMS["by"] not in KEYS:
    raise SettingsError(f"The parameter by must be one of: {', '.join(KEYS)}.")
if PARAMS["calls"].isalpha() and PARAMS["calls"] not in ("ask", "received", "sent", "all"):
    raise SettingsError("The parameter calls must be received, sent, all or an address.")


def mapper(message):
    # An INVITE with a To tag changes a call that has already begun.
    if message.method != "INVITE" or message.to_tag is not None:
        return []
    direction = message.direction or message.destination or "unknown"
    return [(message.call, (message.time, direction))]


def reducer(call, invites):
    wanted = PARAMS["calls"]
    began, direction = min(invites)
    if wanted in ("ask", "all"):
        # A call that was received and then passed on is a received call.
        for _, other in invites:
            if other == "received":
                direction = other
        return (call, (began, direction))
    # A packet capture has addresses in place of the words received and sent.
    if direction == "unknown" or direction.isalpha() != wanted.isalpha():
        raise InputError(
            f"The log does not say which way call {call} went, as calls={wanted} needs.\n"
            "Use --param calls=all, or leave it out to be asked only if the choice matters."
        )
    times = [time for time, other in invites if other == wanted]
    return (call, (min(times), wanted)) if times else []


def mapper2(row):
    call, (time, direction) = row
    return [(KEYS[PARAMS["by"]](time), 1), ("directions", direction)]


def combiner2(key, values):
    if key == "directions":
        return [(key, direction) for direction in sorted(set(values))]
    return (key, sum(values))


def reducer2(key, values):
    if key != "directions":
        return (key, sum(values))
    # A sent call may be a call of its own, or the second leg of one that is counted already.
    directions = sorted(set(values))
    if PARAMS["calls"] == "ask" and len(directions) > 1:
        choices = " or ".join([f"calls={each}" for each in directions if each != "unknown"][:5])
        raise InputError(
            "This log has INVITEs that go different ways, and nothing links them.\n\n"
            f"If some are a server's second legs, choose the others: add --param {choices}.\n"
            "If each is a call of its own, as in a phone's log, add --param calls=all."
        )
    return []
