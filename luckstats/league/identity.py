"""Telling matches apart by what was played, since neither bytes nor a game's match id can."""

import hashlib
from difflib import SequenceMatcher
from typing import NamedTuple

from luckstats.model import Match
from luckstats.wording import name_key

_OPENING_ROLLS = 20
_ID_LENGTH = 12
_CORRECTION_LIKENESS = 0.8
_MOST_COMPARED = 2000


class Identity(NamedTuple):
    opening: str
    """A hash of the first rolls, which finds the few matches worth comparing in full."""
    played: str
    """Every throw in order, each ending in a semicolon."""

    def same_match(self, other: "Identity") -> bool:
        """One coach's copy can stop early, as after a lost connection."""
        shorter, longer = sorted((self.played, other.played), key=len)
        return self.opening == other.opening and longer.startswith(shorter)

    def corrects(self, other: "Identity") -> bool:
        """Whether this is the same typed log with a few rows changed."""
        ours, theirs = (identity.played.split(";")[:_MOST_COMPARED] for identity in (self, other))
        return SequenceMatcher(None, ours, theirs, autojunk=False).ratio() >= _CORRECTION_LIKENESS

    def new_id(self) -> str:
        return _hash(self.opening + self.played)[:_ID_LENGTH]


def identify(match: Match) -> Identity:
    throws = [
        f"{roll.side}{roll.kind}:{','.join(map(str, roll.dice + roll.opposing_dice + roll.faces))};"
        for roll in match.rolls
    ]
    opening: list[object] = [match.game, throws[:_OPENING_ROLLS]]
    if len(throws) < _OPENING_ROLLS:  # so few dice could fall alike by chance
        people = [(name_key(side.coach), name_key(side.team)) for side in match.sides]
        opening += [people, match.date and match.date.date().isoformat()]
    return Identity(_hash(ascii(opening)), "".join(throws))


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
