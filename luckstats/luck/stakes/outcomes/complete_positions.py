"""Making a match's positions alike, whatever its format and however little of it was stored."""

from bisect import bisect_right
from functools import lru_cache
from typing import Any

from luckstats.games.blood_bowl import after
from luckstats.games.blood_bowl.abilities import (
    FALLBACK_AGILITY,
    FALLBACK_EDITION,
    FALLBACK_STRENGTH,
)
from luckstats.luck.stakes.outcomes.landing import middle_of_the_half
from luckstats.model import (
    Action,
    Cause,
    Flight,
    Kind,
    Match,
    Piece,
    PlayerState,
    Position,
    Roll,
)

_USUAL_PLAYER: dict[str, Any] = {
    "strength": FALLBACK_STRENGTH,
    "agility": FALLBACK_AGILITY,
    "passing": 4,
    "armour": 9,
}


class PositionCompleter:
    """Fills in what a match's positions lack, such as a player's strength or their moves."""

    def __init__(self, match: Match) -> None:
        self._match = match
        self._skills = {player.id: player.skills for player in match.players}
        self._starts = [turn.after for turn in match.turns]
        self._stunned = [_stunned(turn.position) for turn in match.turns]

    def turn_of(self, rolls_before: int) -> int:
        """The place in `match.turns` of the last turn to have started, or 0 before the first."""
        return max(bisect_right(self._starts, rolls_before) - 1, 0)

    def turn_starts(self) -> list[Position]:
        return [self._completed(turn.position, at) for at, turn in enumerate(self._match.turns)]

    def complete(self, position: Position, rolls_before: int) -> Position:
        turn, turns = self.turn_of(rolls_before), self._match.turns
        # What follows a turn's last roll has as many rolls before it as the next turn has.
        while (
            turn
            and turns[turn].after == rolls_before
            and _clock(turns[turn].position) > _clock(position)
        ):
            turn -= 1
        return self._completed(position, turn)

    def _completed(self, position: Position, turn: int) -> Position:
        if not position.edition or (position.pieces and not position.pieces[0].strength):
            position = self._with_usual_players(position)
        if position.active is None:
            return _in_a_blitz(position)
        # Blood Bowl 2 and 3 turn stunned players over as their turn ends, and FUMBBL as it starts.
        if self._stunned and (stunned := self._stunned[turn]):
            pieces = [_turned_over(p) if p.player in stunned else p for p in position.pieces]
            return after.with_pieces(position, tuple(pieces))
        return position

    def before(self, roll: Roll) -> Position:
        assert roll.position is not None
        turn = self.turn_of(roll.index)
        position = self._completed(roll.position, turn)
        if self._match.activations or position.acting is None:
            return position
        start = self._match.turns[turn].position if self._match.turns else position
        # A follow-up looks like a move, so only the block's own position tells of a blitz.
        if roll.source is not None and (source := self._match.rolls[roll.source]).position:
            then = self.before(source)
            return position._replace(
                moved=then.moved, action=then.action, actions_used=then.actions_used
            )
        return _with_least_moves(position, start, roll)

    def _with_usual_players(self, position: Position) -> Position:
        pieces = [
            piece if piece.strength else _usual(piece, self._skills.get(piece.player, frozenset()))
            for piece in position.pieces
        ]
        edition = position.edition or self._match.edition or FALLBACK_EDITION
        return position._replace(pieces=tuple(pieces), edition=edition)


def _clock(position: Position) -> tuple[int, int]:
    return position.half, sum(position.turns)


def _stunned(start: Position) -> set[str]:
    return {
        piece.player
        for piece in start.pieces
        if piece.state == PlayerState.STUNNED and piece.side == start.active
    }


@lru_cache(maxsize=256)
def _turned_over(piece: Piece) -> Piece:
    if piece.state != PlayerState.STUNNED:
        return piece
    return piece.placed(PlayerState.PRONE, piece.square, can_act=False)


@lru_cache(maxsize=1024)
def _usual(piece: Piece, skills: frozenset[str]) -> Piece:
    return piece._replace(skills=skills, **_USUAL_PLAYER)


def _in_a_blitz(position: Position) -> Position:
    """A player who acts during a kickoff is in a Blitz: a turn of the kickers' that is free."""
    acting = position.piece(position.acting)
    if acting is None or position.receiving != 1 - acting.side or not any(position.on_pitch):
        return position
    ball = position.ball or middle_of_the_half(position.receiving)
    return position._replace(active=acting.side, ball=ball, flight=Flight.KICK)


def _with_least_moves(position: Position, start: Position, roll: Roll) -> Position:
    """Guesses the moves of a match stored without them: a straight line, or enough to rush."""
    then, now = start.piece(position.acting), position.piece(position.acting)
    if now is None:
        return position
    squares = then.square.steps_to(now.square) if then and then.square and now.square else 0
    if roll.kind == Kind.RUSH:
        squares = max(squares, now.movement + 1)
    action = Action.MOVE
    if roll.kind == Kind.BLOCK:
        action = Action.BLITZ if squares else Action.BLOCK
    elif roll.cause == Cause.FOUL:
        action = Action.FOUL
    return position._replace(
        moved=((now.player, squares),), action=action, actions_used=frozenset({action})
    )
