"""Telling matches apart by what was played, since neither bytes nor a game's match id can.

Sides are left out of every comparison: in a typed log, home is only whoever was named first.
"""

import hashlib
import string
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from enum import IntEnum, auto
from itertools import count
from typing import NamedTuple

from luckstats.model import plain_identity
from luckstats.model.match import Match, Side
from luckstats.model.rolls import Handful, Roll
from luckstats.wording import name_key

_IDENTIFYING_THROWS = 20  # fewer could fall alike by chance
_FEWEST_SAME = 3
_FEWEST_ALIKE = 10
_MOST_COMPARED = 600
_RUN = 4
_FINGERPRINT_THROWS = 12
_FINGERPRINTS_KEPT = 16
_ID_LENGTH = 12
_PLAIN_DICE = "dice"
PACK_NAMED_DICE = "dice.pack"
"""The game of a pack that calls itself "dice", as plain dice are called. No pack can take it."""
_SIDE_DIGITS = string.digits + string.ascii_lowercase  # one character for each side


class Likeness(IntEnum):
    NONE = auto()
    OVERLAPPING = auto()
    """The two matches share a run of throws that is too long for chance."""
    ALIKE = auto()
    """Four fifths of the shorter match's throws are in the other, in order."""
    SAME = auto()
    """The throws are the same, or one stops early, as after a lost connection."""


class Identity(NamedTuple):
    opening: str
    """A hash of the first throws."""
    fixture: str
    """A hash of the game, the coaches, the teams and the day."""
    played: str
    """Every throw in order: its side's digit, its kind and dice, and a semicolon."""
    mirrored: str = ""
    """What `fixture` would be with the sides swapped. It is not stored."""

    @property
    def throws(self) -> int:
        return self.played.count(";")

    @property
    def has_no_dice_to_tell(self) -> bool:
        """Whether two meetings of the same coaches could well give this very log."""
        return self.throws < _FEWEST_SAME

    def likeness(self, stored: "Identity", *, same_path: bool = False) -> Likeness:
        """A few equal throws only mean the same match if names and day agree, or the path."""
        ours, theirs = sorted((self._throws(), stored._throws()), key=len)
        if plain_identity.are_plain(ours) or plain_identity.are_plain(theirs):
            same_fixture = stored.fixture in (self.fixture, self.mirrored)
            return _plain_likeness(ours, theirs, same_fixture=same_fixture, same_path=same_path)
        if len(ours) < _IDENTIFYING_THROWS and not same_path:
            if stored.fixture not in (self.fixture, self.mirrored):
                return Likeness.NONE
            if len(ours) < _FEWEST_SAME:
                return Likeness.SAME if ours == theirs else Likeness.NONE
        if theirs[: len(ours)] == ours:
            return Likeness.SAME
        if len(ours) < (_FEWEST_SAME if same_path else _FEWEST_ALIKE):
            return Likeness.NONE
        return _partial_likeness(ours[:_MOST_COMPARED], theirs[:_MOST_COMPARED])

    def fingerprints_to_keep(self) -> set[int]:
        return self._fingerprints(
            range(0, _FINGERPRINTS_KEPT * _FINGERPRINT_THROWS, _FINGERPRINT_THROWS)
        )

    def fingerprints_to_seek(self) -> set[int]:
        """Fingerprints that start at every early throw, so that added or cut rows hide no match."""
        return self._fingerprints(range(2 * _FINGERPRINTS_KEPT * _FINGERPRINT_THROWS))

    def ids(self) -> Iterator[str]:
        """Match ids to try in turn, as a log that was since corrected may hold the first."""
        return (_hash([self.opening, self.played, attempt])[:_ID_LENGTH] for attempt in count())

    def _throws(self) -> list[str]:
        return [throw[1:] for throw in self.played.split(";")[:-1]]

    def _fingerprints(self, starts: range) -> set[int]:
        throws = self._throws()
        runs = (throws[at : at + _FINGERPRINT_THROWS] for at in starts if at < len(throws))
        texts = (";".join(run).encode() for run in runs if _is_a_fingerprint(run))
        hashes = (hashlib.blake2b(text, digest_size=6) for text in texts)
        return {int.from_bytes(each.digest()) for each in hashes}


def identify(match: Match) -> Identity:
    if match.game == _PLAIN_DICE:
        return _identify_plain(match)
    throws = [f"{_SIDE_DIGITS[roll.side]}{roll.kind}:{_dice(roll)};" for roll in match.rolls]
    fixture = _fixture(match, match.sides)
    identifying = len(throws) >= _IDENTIFYING_THROWS
    opening = _hash([_game(match) if identifying else fixture, throws[:_IDENTIFYING_THROWS]])
    return Identity(opening, fixture, "".join(throws), _fixture(match, match.sides[::-1]))


def _identify_plain(match: Match) -> Identity:
    in_order = match.order_is_known
    throws = [plain_identity.throw_text(roll, order_is_known=in_order) for roll in match.rolls]
    sides = (_SIDE_DIGITS[roll.side] for roll in match.rolls)
    played = "".join(f"{side}{throw};" for side, throw in zip(sides, throws, strict=True))
    fixture = _fixture(match, match.sides)
    opening = _hash([*plain_identity.opening(throws)] or [fixture, played])
    return Identity(opening, fixture, played, _fixture(match, match.sides[::-1]))


def _plain_likeness(
    shorter: list[str], longer: list[str], *, same_fixture: bool, same_path: bool
) -> Likeness:
    if not shorter:
        return Likeness.NONE
    if plain_identity.is_tally(shorter) or plain_identity.is_tally(longer):
        # Counts have no order to know them by: only a file that is kept up in place grows.
        grown = same_path and plain_identity.has_grown(shorter, longer)
        return Likeness.SAME if grown or (same_fixture and shorter == longer) else Likeness.NONE
    hinted = same_fixture or same_path
    needed = plain_identity.CONFIRMING_BITS if hinted else plain_identity.IDENTIFYING_BITS
    if longer[: len(shorter)] == shorter:
        is_same = same_path or plain_identity.bits(shorter) >= needed
        return Likeness.SAME if is_same else Likeness.NONE
    needed = plain_identity.CONFIRMING_BITS if same_path else plain_identity.IDENTIFYING_BITS
    if plain_identity.bits(plain_identity.agreeing(shorter, longer)) >= needed:
        return Likeness.ALIKE
    if plain_identity.overlap(shorter[:_MOST_COMPARED], longer[:_MOST_COMPARED]):
        return Likeness.OVERLAPPING
    return Likeness.NONE


def _partial_likeness(shorter: list[str], longer: list[str]) -> Likeness:
    spare = max(len(shorter) // 5, 1)
    # Comparing in full is slow, and either likeness needs this many short runs in common.
    needed = min(len(shorter) - _RUN * spare, _IDENTIFYING_THROWS) - (_RUN - 1)
    in_longer = set(_runs(longer))
    if sum(run in in_longer for run in _runs(shorter)) < needed:
        return Likeness.NONE
    # Among many more throws, a few would be found in order by chance.
    start = longer[: len(shorter) + spare]
    shared = SequenceMatcher(None, shorter, start, autojunk=False).get_matching_blocks()
    if len(shorter) - sum(run.size for run in shared) <= spare:
        return Likeness.ALIKE
    identifying = set(_runs(longer, _IDENTIFYING_THROWS)) & set(_runs(shorter, _IDENTIFYING_THROWS))
    if any(len(set(run)) > _RUN for run in identifying):  # twenty sixes are loaded dice, not a copy
        return Likeness.OVERLAPPING
    return Likeness.NONE


def _runs(throws: Sequence[str], length: int = _RUN) -> Iterator[tuple[str, ...]]:
    return zip(*(throws[start:] for start in range(length)), strict=False)


def _is_a_fingerprint(run: list[str]) -> bool:
    if plain_identity.are_plain(run) and not plain_identity.opening(run):
        return False
    return len(run) == _FINGERPRINT_THROWS


def _dice(roll: Roll) -> str:
    if isinstance(roll.detail, Handful) and not roll.dice:
        return f"{roll.detail.successes}/{roll.detail.count}"
    if roll.total:
        return f"={roll.total}"
    return ",".join(map(str, roll.dice + roll.opposing_dice + roll.faces))


def _fixture(match: Match, sides: Sequence[Side]) -> str:
    people = [(name_key(side.coach), name_key(side.team)) for side in sides]
    return _hash([_game(match), people, match.date and match.date.date().isoformat()])


def _game(match: Match) -> str:
    """The game's name to hash: the pack's own, since archives already hold hashes of that."""
    return _PLAIN_DICE if match.game == PACK_NAMED_DICE else match.game


def _hash(parts: list[object]) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()
