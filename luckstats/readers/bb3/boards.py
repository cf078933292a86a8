"""Board states: four fifths of a replay's bytes, and needed only for the clock and for hires.

`prune` is purely a shortcut. Reading its output gives the same match as reading its input.
"""

import re

from luckstats.readers.bb3.specification import CLOCK_EVENTS

_OPEN, _CLOSE = b"<BoardState>", b"</BoardState"
_PLAYER_DATA = b"Characteristics"
_CLOCK_EVENT = re.compile(b"|".join(CLOCK_EVENTS))
_CLOCK_FIELD = re.compile(
    rb"</?(?:ListTeams|TeamState)(?:\s[^<>]*)?/?>"
    rb"|<(ActiveTeam|Period|GameTurn)(?:\s[^<>]*)?>[^<>]*</\1\s*>"
)


def prune(data: bytes) -> bytes:
    """The replay without its board states, but for the parts that `read_replay` looks at."""
    if b"!" in data and b"<!" in data:  # a comment or CDATA could hold what looks like a tag
        return data
    kept = []
    position = 0
    while (start := data.find(_OPEN, position)) >= 0 and (end := data.find(_CLOSE, start)) >= 0:
        after = data.find(b">", end) + 1
        if not after:
            break
        kept.append(data[position:start])
        if data.find(_PLAYER_DATA, start, end) >= 0:
            kept.append(data[start:after])
        elif _CLOCK_EVENT.search(data, position, start):
            fields = (field[0] for field in _CLOCK_FIELD.finditer(data, start, end))
            kept.extend((_OPEN, *fields, data[end:after]))
        position = after
    kept.append(data[position:])
    return b"".join(kept)
