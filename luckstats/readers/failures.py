"""What a roll's failure would bring, as a coach knows it before the throw."""

from luckstats.games.blood_bowl import rerolls, turnovers
from luckstats.games.blood_bowl.turnovers import TurnoverRules
from luckstats.model import Action, Flight, IfFailed, Kind, Piece, PlayerState, Position, Roll

_LOOSE = (Flight.BOUNCE, Flight.THROW_IN)


def if_failed(
    kind: str,
    side: int,
    player: str | None,
    position: Position | None,
    rules: TurnoverRules,
    replaced: Roll | None,
    *,
    ball_is_loose: bool,
) -> IfFailed:
    """What a failure of this roll would bring. A reroll takes it from the roll it `replaced`."""
    if position is None:  # a log doesn't say who has the ball, so it assumes the worst
        ends = turnovers.failure_ends_turn(kind, rules, has_ball=True)
        return IfFailed.TURNOVER if ends else IfFailed.PLAY_ON
    if replaced:
        return replaced.if_failed
    piece = position.piece(player) or Piece("", side, PlayerState.STANDING, None, False, 0, 0)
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
