"""The chance that one roll of a replay does not end the turn."""

from luckstats.games.blood_bowl import plays, rerolls
from luckstats.luck.match.plays import parts_of, step_of
from luckstats.model import Kind, Roll

SURE_TURNOVERS = frozenset({Kind.DODGE, Kind.RUSH, Kind.LEAP, Kind.PICKUP, Kind.BLOCK})
"""The kinds whose failure ends the turn whatever follows. A stray ball may yet be caught."""


def chance_of_one_throw(roll: Roll) -> float:
    return plays.step_chance(step_of(roll))


def chance_with_rerolls(roll: Roll) -> float:
    """With the best of those that were open as it was thrown, in a match that has its moves."""
    position = roll.position
    if not (position and position.piece(roll.player)):
        return 1.0
    in_hand = min(rerolls.team_rerolls(position, roll.side), 1)
    return plays.chance(tuple(parts_of([roll], skills={})), in_hand, position.edition)
