"""Cutting out, before any parsing, the nineteen twentieths of a replay that hold no dice.

`prune` is purely a shortcut: reading its output gives the same match as reading its input.
Whatever is not laid out as it expects, it leaves as it is.
"""

import re

from luckstats.readers import xml
from luckstats.readers.bb3.messages import PEEK, first_tag, unpack
from luckstats.readers.bb3.specification import ACTIVATION, CLOCK_EVENTS, NO_NEW_DICE

_OPEN, _CLOSE = b"<BoardState>", b"</BoardState"
_PLAYER_DATA = b"Characteristics"
_CLOCK_EVENT = re.compile(b"|".join(CLOCK_EVENTS))
# The look-ahead only saves time: it rejects most tags on their first two letters.
_CLOCK_FIELD = re.compile(
    rb"<(?=Ac|Pe|Ga|Li|Te|/Li|/Te)(?:/?(?:ListTeams|TeamState)(?:\s[^<>]*)?/?>"
    rb"|(ActiveTeam|Period|GameTurn)(?:\s[^<>]*)?>[^<>]*</\1\s*>)"
)
_ACTIVATION = (
    b"<StepResult><Results><StringMessage><%b/></StringMessage></Results></StepResult>"
    % (ACTIVATION.encode())
)


def prune(data: bytes) -> bytes:
    if b"!" in data and b"<!" in data:  # a comment or CDATA could hold what looks like a tag
        return data
    xml.limit_tags(data)
    return _without_idle_steps(_without_boards(data))


def _without_boards(data: bytes) -> bytes:
    """A board is needed only if it brings in a hired player, or for the clock after a turn."""
    kept = bytearray()
    position = 0
    while (start := data.find(_OPEN, position)) >= 0 and (end := data.find(_CLOSE, start)) >= 0:
        after = data.find(b">", end) + 1
        if not after:
            break
        kept += data[position:start]
        if data.find(_PLAYER_DATA, start, end) >= 0:
            kept += data[start:after]
        elif _CLOCK_EVENT.search(data, position, start):
            kept += _OPEN
            for field in _CLOCK_FIELD.finditer(data, start, end):
                kept += field[0]
            kept += data[end:after]
        position = after
    return bytes(kept) + data[position:]


def _without_idle_steps(data: bytes) -> bytes:
    """Steps with no dice go. The others' messages are decoded in place, for one parser to read."""
    opening, closing = b"<StepResult>", b"</StepResult>"
    kept = bytearray()
    position, idle = 0, b""
    while (start := data.find(opening, position)) >= 0 and (end := data.find(closing, start)) >= 0:
        kept += data[position:start]
        position = end + len(closing)
        step = data[start:position]
        messages = _messages(step)
        names = [first_tag(message[:PEEK]) for message in messages]
        if not names or not all(names):
            kept += idle + step
        elif NO_NEW_DICE.issuperset(names[1:]):
            kept += _ACTIVATION * (ACTIVATION in names)
            idle = step
            continue
        else:
            # The step before a foul's damage is the one that names the fouler.
            kept += (idle if names[0] == "DamageStep" else b"") + _decoded(messages, names)
        idle = b""
    return bytes(kept) + data[position:]


def _messages(step: bytes) -> list[bytes]:
    """The step's own message, then its results; nothing if it is laid out in another way."""
    first, *rest = step.split(b"<MessageData>")
    plain = step.count(b"MessageData") == 2 * len(rest) and b"<Step>" in first
    return [part[: part.find(b"<")] for part in rest] if plain and b"<Results" not in first else []


def _decoded(messages: list[bytes], names: list[str]) -> bytes:
    results = b"".join(
        b"<StringMessage>%b</StringMessage>"
        % (b"<%b/>" % name.encode() if name in NO_NEW_DICE else unpack(message))
        for message, name in zip(messages[1:], names[1:], strict=True)
    )
    return b"<StepResult><Step>%b</Step><Results>%b</Results></StepResult>" % (
        unpack(messages[0]),
        results,
    )
