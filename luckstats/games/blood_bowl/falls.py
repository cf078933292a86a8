"""Who goes down, after each face of a block die and after each other roll."""

from enum import auto
from functools import lru_cache
from typing import NamedTuple

from luckstats.games.blood_bowl import kinds
from luckstats.model import Action, Face, Kind, Piece, Position
from luckstats.model.names import Name

JUGGERNAUT_BLITZ = "juggernaut_blitz"
"""Juggernaut does nothing on a plain block, so a roll lists it by this name when it is in play."""

_FACES = tuple(Face)
_KEEPS_THE_BALL = frozenset({"sure_hands", "monstrous_mouth"})
_FELLS_ON_A_FAILURE = kinds.MOVES | {Kind.STEADY_FOOTING}
_FELLS_ON_A_PASS = frozenset({Kind.BOMB_HIT, Kind.FIREBALL, Kind.LIGHTNING, Kind.STALLING})


class Fall(Name):
    NONE = auto()
    PLACED_PRONE = auto()
    """As by Wrestle: no armour roll follows."""
    KNOCKED_DOWN = auto()


class BlockEffect(NamedTuple):
    attacker: Fall = Fall.NONE
    defender: Fall = Fall.NONE
    pushed: bool = False
    stripped: bool = False
    """Whether a defender who stays up would lose the ball all the same."""

    @property
    def defender_drops_ball(self) -> bool:
        return self.stripped or self.defender != Fall.NONE


def after_face(face: str, attacker: frozenset[str], defender: frozenset[str]) -> BlockEffect:
    """A face's effect if both players use their skills. Stand Firm is left to `after_block`."""
    if face == Face.SKULL:
        return BlockEffect(attacker=Fall.KNOCKED_DOWN)
    if face == Face.BOTH_DOWN:
        return _both_down(attacker, defender)
    dodged = face == Face.STUMBLE and "dodge" in defender and "tackle" not in attacker
    if face == Face.PUSH or dodged:
        return _push(attacker, defender)
    return BlockEffect(defender=Fall.KNOCKED_DOWN, pushed=True)


def after_block(position: Position, face: str, attacker: Piece, defender: Piece) -> BlockEffect:
    """`after_face` in a position, allowing for a blitz and a defender who can't or won't move."""
    return after_each_face(position, attacker, defender)[_FACES.index(Face(face))]


def after_each_face(
    position: Position, attacker: Piece, defender: Piece
) -> tuple[BlockEffect, ...]:
    """`after_block` for each face, from the skull to the pow."""
    is_2016 = position.edition == "2016"
    ours, theirs = usable_skills(
        attacker.skills,
        defender.skills,
        blitz=position.action == Action.BLITZ,
        distracted=defender.distracted and not is_2016,
    )
    return _after_each_face(ours, theirs, defender.rooted, is_2016)


@lru_cache(maxsize=1024)
def _after_each_face(
    ours: frozenset[str], theirs: frozenset[str], rooted: bool, is_2016: bool
) -> tuple[BlockEffect, ...]:
    effects = tuple(after_face(face, ours, theirs) for face in _FACES)
    if not (rooted or ("stand_firm" in theirs and JUGGERNAUT_BLITZ not in ours)):
        return effects
    # Only the 2016 rules strip the ball from a player who is not moved.
    return tuple(
        each._replace(pushed=False, stripped=each.stripped and is_2016) for each in effects
    )


def usable_skills(
    attacker: frozenset[str], defender: frozenset[str], *, blitz: bool, distracted: bool
) -> tuple[frozenset[str], frozenset[str]]:
    """Each player's usable skills. A `distracted` defender, one with no tackle zone, has none."""
    if blitz and "juggernaut" in attacker:
        attacker |= {JUGGERNAUT_BLITZ}
    return attacker, frozenset() if distracted else defender


def after_roll(kind: str, *, passed: bool) -> Fall:
    """Whether a d6 knocks down the player it is thrown for. A kickback is left to the armour."""
    fells = kind in (_FELLS_ON_A_PASS if passed else _FELLS_ON_A_FAILURE)
    return Fall.KNOCKED_DOWN if fells else Fall.NONE


def _push(attacker: frozenset[str], defender: frozenset[str]) -> BlockEffect:
    stripped = "strip_ball" in attacker and not defender & _KEEPS_THE_BALL
    return BlockEffect(pushed=True, stripped=stripped)


def _both_down(attacker: frozenset[str], defender: frozenset[str]) -> BlockEffect:
    plain = BlockEffect(
        attacker=Fall.NONE if "block" in attacker else Fall.KNOCKED_DOWN,
        defender=Fall.NONE if "block" in defender else Fall.KNOCKED_DOWN,
    )
    if JUGGERNAUT_BLITZ in attacker:  # it shuts out Wrestle, and may turn the face into a push
        wins = plain == BlockEffect(defender=Fall.KNOCKED_DOWN)
        return plain if wins else _push(attacker, defender)
    if "wrestle" in attacker | defender:
        return BlockEffect(Fall.PLACED_PRONE, Fall.PLACED_PRONE)
    return plain
