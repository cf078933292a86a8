"""What a roll's failure would bring, as a coach knows it before the throw."""

from luckstats.games.blood_bowl import rerolls, turnovers
from luckstats.games.blood_bowl.turnovers import TurnoverRules
from luckstats.model import Action, Flight, IfFailed, Kind, Piece, Position, Roll

_LOOSE = (Flight.BOUNCE, Flight.THROW_IN)


def of_a_first_throw(
    kind: str, piece: Piece, position: Position, rules: TurnoverRules, *, ball_is_loose: bool
) -> IfFailed:
    has_ball = piece.player == position.carrier
    if kind != Kind.CATCH:
        ends = turnovers.failure_ends_turn(kind, rules, has_ball=has_ball)
    elif position.action == Action.THROW_BOMB:  # a dropped bomb goes off
        ends = turnovers.fall_ends_turn(rules.bombed, has_ball=has_ball)
    else:
        ends = not (ball_is_loose or position.flight in _LOOSE)
    if not ends or piece.side != position.active:
        return IfFailed.PLAY_ON
    return rerolls.open_rerolls(position, piece, kind).if_failed


def skill_spent_on(first: Roll, now: Position) -> str:
    """The skill that has rerolled this throw, or "". Some formats tell only of team rerolls."""
    then = first.position
    if then is None or first.if_failed != IfFailed.SKILL_REROLL:
        return ""
    piece = then.piece(first.player)
    if piece is None or now.rerolls[first.side] < then.rerolls[first.side]:
        return ""
    return rerolls.open_rerolls(then, piece, first.kind).skill
