"""The chance that one roll of a replay does not end the turn."""

from functools import cache

from luckstats.games.blood_bowl import falls, plays, rerolls, routes, turnovers
from luckstats.games.blood_bowl.blocks import FACES
from luckstats.games.blood_bowl.plays import Part, Step
from luckstats.model import Action, BlockDice, Kind, Position, Roll

SURE_TURNOVERS = frozenset({Kind.DODGE, Kind.RUSH, Kind.LEAP, Kind.PICKUP, Kind.BLOCK})
"""The kinds whose failure ends the turn whatever follows. A stray ball may yet be caught."""


def chance_of_one_throw(roll: Roll) -> float:
    assert roll.position is not None
    return plays.step_chance(_step(roll, roll.position))


def chance_with_rerolls(roll: Roll) -> float:
    """With the best of those that were open as it was thrown."""
    position = roll.position
    piece = position and position.piece(roll.player)
    if not (position and piece):
        return 1.0
    skills = routes.unspent_skills(position, piece)
    if position.action == Action.SECURE_THE_BALL:
        skills -= {"sure_hands"}
    part = Part((_step(roll, position),), skills, rerolls.loner_target(piece))
    return plays.chance(
        (part,), min(rerolls.team_rerolls(position, roll.side), 1), position.edition
    )


def _step(roll: Roll, position: Position) -> Step:
    block = roll.detail
    if not isinstance(block, BlockDice):
        tackled = roll.kind == Kind.DODGE and rerolls.tackled(
            position, roll.side, position.came_from
        )
        return Step(roll.kind, roll.target or 0, tackled=tackled)
    safe = _safe_faces(block.skills, block.defender_skills, position.carrier == roll.player)
    dice = len(block.faces) * (-1 if block.defender_chooses else 1)
    return Step(Kind.BLOCK, dice=dice, faces=safe, blitz=position.action == Action.BLITZ)


@cache
def _safe_faces(
    attacker: frozenset[str], defender: frozenset[str], has_ball: bool
) -> frozenset[str]:
    return frozenset(
        face
        for face in FACES
        if not turnovers.fall_ends_turn(
            falls.after_face(face, attacker, defender).attacker, has_ball=has_ball
        )
    )
