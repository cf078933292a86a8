"""The position after something happens. Each new position shares the pieces that didn't change.

A function that moves or changes a player does nothing if that player is not in the position.
"""

from functools import lru_cache
from typing import Any

from luckstats.games.blood_bowl import rerolls
from luckstats.games.blood_bowl.ball import usual_throw_in
from luckstats.model import (
    END_ZONES,
    TURNS_A_HALF,
    Action,
    Piece,
    PlayerState,
    Position,
    Square,
)

_PIECES = Position._fields.index("pieces")
_NOTHING_UNDER_WAY: dict[str, Any] = {
    "acting": None,
    "action": None,
    "actions_used": frozenset(),
    "moved": (),
    "skills_used": frozenset(),
    "came_from": None,
    "aim": None,
    "flight": None,
    "reroll_spent": False,
}


# Turns and drives


def turn_ended(position: Position) -> Position:
    """The start of the next turn, or the end of the half.

    No side is active in a kickoff's Blitz, and the receivers' turn follows it.
    """
    if has_scored(position):
        return touchdown(position)
    side = position.receiving if position.active is None else 1 - position.active
    return position if side is None else turn_started(position, side)


def turn_started(position: Position, side: int) -> Position:
    """The side's stunned players turn over at once, and can't act. With no turn left, half-time."""
    home, away = position.turns
    if position.turns[side] >= TURNS_A_HALF:
        return half_ended(position)
    stunned = PlayerState.STUNNED
    pieces = [
        _at_turn_start(piece, side)
        if piece.square and (piece.state is stunned or not piece.can_act)
        else piece
        for piece in position.pieces
    ]
    turns = (home + 1 - side, away + side)
    return position._replace(active=side, turns=turns, pieces=tuple(pieces), **_NOTHING_UNDER_WAY)


def half_ended(position: Position) -> Position:
    ended = drive_ended(position, position.receives_next_half)
    return ended._replace(turns=(TURNS_A_HALF, TURNS_A_HALF))


def drive_ended(position: Position, receiving: int | None) -> Position:
    return position._replace(
        active=None,
        receiving=receiving,
        ball=None,
        carrier=None,
        pieces=tuple([_in_reserve(piece) if piece.square else piece for piece in position.pieces]),
        **_NOTHING_UNDER_WAY,
    )


def has_scored(position: Position) -> bool:
    """Whether the carrier is in the end zone that they attack."""
    ball = position.ball
    if ball is None or ball.x not in END_ZONES:
        return False
    return position.possession == END_ZONES.index(ball.x)


def touchdown(position: Position, side: int | None = None) -> Position:
    """`side` scores, or else the carrier's side. Scoring in the opponent's turn costs a turn."""
    side = position.possession if side is None else side
    if side is None:
        return position
    score, turns = list(position.score), list(position.turns)
    score[side] += 1
    if position.active == 1 - side:
        turns[side] = min(turns[side] + 1, TURNS_A_HALF)
    scored = position._replace(score=(score[0], score[1]), turns=(turns[0], turns[1]))
    return half_ended(scored) if min(turns) >= TURNS_A_HALF else drive_ended(scored, 1 - side)


def activation_ended(position: Position) -> Position:
    if position.acting is None:
        return position
    pieces = position.pieces
    if (piece := position.piece(position.acting)) and piece.can_act:
        pieces = _with(pieces, piece.placed(piece.state, piece.square, can_act=False))
    return position._replace(pieces=pieces, acting=None, action=None, came_from=None, aim=None)


def blocked(position: Position) -> Position:
    """A block ends the activation, except that a blitzer may move on."""
    if position.action == Action.BLITZ:
        return position._replace(action=Action.MOVE)
    return activation_ended(position) if position.action == Action.BLOCK else position


# Players


def changed(position: Position, piece: Piece) -> Position:
    """The position with this piece in place of the player's old one. A held ball goes with them.

    If they are down or gone, the ball lies on their square, or on the one that they left.
    """
    pieces = _with(position.pieces, piece)
    if position.carrier != piece.player:
        return with_pieces(position, pieces)
    carrier = piece.player if piece.state == PlayerState.STANDING else None
    return position._replace(pieces=pieces, ball=piece.square or position.ball, carrier=carrier)


def with_pieces(position: Position, pieces: tuple[Piece, ...]) -> Position:
    """The position with these pieces. `_replace` is slow for the commonest change of all."""
    fields = list(position)
    fields[_PIECES] = pieces
    return Position._make(fields)


def knocked_down(position: Position, player: str | None) -> Position:
    """The player is knocked down or placed prone: the two differ only in the dice that follow."""
    return put(position, player, PlayerState.PRONE)


def put(position: Position, player: str | None, state: PlayerState) -> Position:
    """The player goes down where they are, or off the pitch: to the reserves, hurt or sent off."""
    piece = position.piece(player)
    if piece is None or piece.state == state:
        return position
    square = piece.square if state in (PlayerState.PRONE, PlayerState.STUNNED) else None
    return changed(position, down(piece, state, square))


def down(piece: Piece, state: PlayerState, square: Square | None) -> Piece:
    if piece.distracted or piece.rooted:
        piece = piece._replace(distracted=False, rooted=False)
    return piece.placed(state, square, can_act=False)


def stood_up(position: Position, player: str | None) -> Position:
    piece = position.piece(player)
    if piece is None or piece.square is None:
        return position
    return changed(position, piece.placed(PlayerState.STANDING, piece.square, piece.can_act))


def in_the_crowd(position: Position, player: str | None) -> Position:
    """The player goes to the reserves, before any injury roll. Their ball is thrown in."""
    piece = position.piece(player)
    edge = piece.square if piece else None
    position = put(position, player, PlayerState.RESERVES)
    if edge is None or position.ball not in (edge, None) or position.carrier is not None:
        return position
    return ball_loose(position, usual_throw_in(position.edition, edge))


def moved(position: Position, player: str | None, to: Square) -> Position:
    """The player is pushed or thrown to a square, which uses no movement."""
    piece = position.piece(player)
    return changed(position, piece.placed(piece.state, to, piece.can_act)) if piece else position


def distracted(position: Position, player: str | None) -> Position:
    piece = position.piece(player)
    return changed(position, piece._replace(distracted=True)) if piece else position


# The ball


def ball_loose(position: Position, square: Square | None) -> Position:
    return position._replace(ball=square, carrier=None)


def ball_held(position: Position, player: str | None) -> Position:
    piece = position.piece(player)
    if piece is None or piece.square is None:
        return position
    return position._replace(ball=piece.square, carrier=player)


# Rerolls and skills


def reroll_spent(position: Position, side: int) -> Position:
    left = list(position.rerolls)
    left[side] = max(left[side] - 1, 0)
    no_more = position.active == side and rerolls.one_team_reroll_a_turn(position.edition)
    return position._replace(
        rerolls=(left[0], left[1]), reroll_spent=position.reroll_spent or no_more
    )


def skill_spent(position: Position, player: str, skill: str) -> Position:
    return position._replace(skills_used=position.skills_used | {(player, skill)})


def _with(pieces: tuple[Piece, ...], piece: Piece) -> tuple[Piece, ...]:
    player = piece.player
    return tuple([piece if each.player == player else each for each in pieces])


@lru_cache(maxsize=1024)
def _at_turn_start(piece: Piece, active: int) -> Piece:
    if piece.state != PlayerState.STUNNED:
        return piece.placed(piece.state, piece.square, can_act=True)
    state = PlayerState.PRONE if piece.side == active else PlayerState.STUNNED
    return piece.placed(state, piece.square, can_act=False)


@lru_cache(maxsize=1024)
def _in_reserve(piece: Piece) -> Piece:
    return down(piece, PlayerState.RESERVES, None)
