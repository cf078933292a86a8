"""Telling matches apart by what was played, since neither bytes nor a game's match id can."""

import hashlib
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import count
from typing import NamedTuple

from luckstats.model import Match, Roll
from luckstats.wording import name_key

_TELLING_THROWS = 20  # fewer could fall alike by chance
_FEWEST_THROWS = 3
_MOST_COMPARED = 100
_ID_LENGTH = 12


class Identity(NamedTuple):
    opening: str
    """A hash of the first throws, which finds the few matches worth comparing in full."""
    fixture: str
    """A hash of the game, the coaches, the teams and the day."""
    played: str
    """Every throw in order, each ending in a semicolon."""

    @property
    def throws(self) -> int:
        return self.played.count(";")

    def same_match(self, other: "Identity") -> bool:
        """One coach's copy can stop early, as after a lost connection."""
        shorter, longer = sorted((self, other), key=lambda identity: len(identity.played))
        return longer.played.startswith(shorter.played) and (
            self.opening == other.opening
            or (self.fixture == other.fixture and shorter.throws >= _FEWEST_THROWS)
        )

    def resembles(self, other: "Identity") -> bool:
        """Whether the two start alike but for one throw in five."""
        length = min(self.throws, other.throws, _MOST_COMPARED)
        if length < (_FEWEST_THROWS if self.fixture == other.fixture else _TELLING_THROWS):
            return False
        ours, theirs = (each.played.split(";", length)[:length] for each in (self, other))
        runs = SequenceMatcher(None, ours, theirs, autojunk=False).get_matching_blocks()
        return length - sum(run.size for run in runs) <= max(length // 5, 1)

    def ids(self) -> Iterator[str]:
        """Ids to try in turn: a log that was corrected still holds the first."""
        return (_hash([self.opening, self.played, attempt])[:_ID_LENGTH] for attempt in count())


def identify(match: Match) -> Identity:
    throws = [f"{roll.side}{roll.kind}:{_thrown(roll)};" for roll in match.rolls]
    people = [(name_key(side.coach), name_key(side.team)) for side in match.sides]
    fixture = _hash([match.game, people, match.date and match.date.date().isoformat()])
    telling = len(throws) >= _TELLING_THROWS
    opening = _hash([match.game if telling else fixture, throws[:_TELLING_THROWS]])
    return Identity(opening, fixture, "".join(throws))


def _thrown(roll: Roll) -> str:
    if roll.total:
        return f"={roll.total}"
    return ",".join(map(str, roll.dice + roll.opposing_dice + roll.faces))


def _hash(parts: list[object]) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()
