"""Moving players and the ball between one board state and the next, for Blood Bowl 2 and 3.

Both games write the board only after a step, and a step can hold a whole move and many rolls.
"""

from typing import Any

from luckstats import limits
from luckstats.model import LENGTH, WIDTH, Piece, PlayerState, Square
from luckstats.readers.timeline import PitchState

_ON_THE_PITCH = {2: PlayerState.STUNNED} | dict.fromkeys((1, 3, 4, 5), PlayerState.PRONE)
"""A player's state by Status. A KO or a casualty lies prone while an apothecary is on offer."""
DUGOUT = {
    2: PlayerState.KO,
    3: PlayerState.CASUALTY,
    4: PlayerState.CASUALTY,
    5: PlayerState.SENT_OFF,
}
"""A player's dugout box by Situation. Any other code is the reserves, but for 0, the pitch."""
_SQUARES = {(x, y): Square(x, y) for x in range(LENGTH) for y in range(WIDTH)}


def square_at(cell: tuple[int, int] | None) -> Square | None:
    return _SQUARES.get(cell) if cell else None


def state_and_square(
    cell: tuple[int, int] | None, status: int, situation: int
) -> tuple[PlayerState, Square | None]:
    """A player's state and square, from the board codes that the two games share."""
    square = None if situation else square_at(cell)
    if square is None:
        return DUGOUT.get(situation, PlayerState.RESERVES), None
    return _ON_THE_PITCH.get(status, PlayerState.STANDING), square


class Pieces:
    """The players and the ball on the board. Each method ignores a player who is not on it."""

    def __init__(self) -> None:
        self.board = PitchState()

    def set_up(self, pieces: dict[str, Piece], ball: Square | None, *, held: bool) -> None:
        limits.enforce(len(pieces), limits.PLAYERS, "players on a board")
        self.board.pieces = pieces
        self.loose_ball(ball)
        if held:
            self.board.carrier = self.player_on(ball)

    def square_of(self, player: str | None) -> Square | None:
        piece = self.board.pieces.get(player or "")
        return piece.square if piece else None

    def player_on(self, square: Square | None) -> str | None:
        if square is not None:
            for piece in self.board.pieces.values():
                if piece.square == square:
                    return piece.player
        return None

    def activate(self, player: str | None) -> None:
        if (piece := self.board.pieces.get(player or "")) and piece.can_act:
            self.board.pieces[piece.player] = piece.placed(piece.state, piece.square, can_act=False)

    def change(self, player: str | None, **fields: Any) -> None:
        if piece := self.board.pieces.get(player or ""):
            self.board.pieces[piece.player] = piece._replace(**fields)

    def walk(self, player: str | None, square: Square | None) -> None:
        self._put(player, PlayerState.STANDING, square)

    def stand_up(self, player: str | None) -> None:
        self.walk(player, self.square_of(player))

    def push(self, player: str | None, square: Square | None) -> None:
        """A player pushed into the crowd stays on their last square until their injury roll."""
        if piece := self.board.pieces.get(player or ""):
            self._put(player, piece.state, square)

    def knock_down(self, player: str | None) -> None:
        piece = self.board.pieces.get(player or "")
        if piece and piece.state == PlayerState.STANDING:
            self._put(player, PlayerState.PRONE, piece.square)

    def stun(self, player: str | None) -> None:
        self._put(player, PlayerState.STUNNED, self.square_of(player))

    def return_to_the_edge(self, player: str | None, cell: tuple[int, int]) -> None:
        """For the crowd's injury roll, where a board has taken the victim off before it."""
        if self.square_of(player) is None:
            x, y = min(max(cell[0], 0), LENGTH - 1), min(max(cell[1], 0), WIDTH - 1)
            self._put(player, PlayerState.PRONE, Square(x, y))

    def remove(self, player: str | None, to: PlayerState) -> None:
        if piece := self.board.pieces.get(player or ""):
            self.board.pieces[piece.player] = piece.placed(to, None, can_act=False)
            if self.board.carrier == player:
                self.board.carrier = None

    def clear(self) -> None:
        """Send everyone on the pitch to the reserves and take the ball off, as between drives."""
        for piece in list(self.board.pieces.values()):
            if piece.square:
                self.remove(piece.player, PlayerState.RESERVES)
        self.loose_ball(None)

    def loose_ball(self, square: Square | None) -> None:
        self.board.ball, self.board.carrier = square, None

    def take_ball(self, player: str | None) -> None:
        """Give the player the ball if it is on their square. What they caught may be a bomb."""
        if self.board.ball is not None and self.board.ball == self.square_of(player):
            self.board.carrier = player

    def spend_reroll(self, side: int) -> None:
        self.board.rerolls[side] = max(self.board.rerolls[side] - 1, 0)

    def _put(self, player: str | None, state: PlayerState, square: Square | None) -> None:
        board = self.board
        piece = board.pieces.get(player or "")
        if piece is None or square is None:
            return
        if state not in (PlayerState.STANDING, PlayerState.PRONE, PlayerState.STUNNED):
            return
        if (piece.state, piece.square) != (state, square):
            felled = piece.state == PlayerState.STANDING and state != PlayerState.STANDING
            can_act = piece.can_act and not felled
            board.pieces[piece.player] = piece.placed(state, square, can_act)
        if board.carrier == player:
            board.ball = square
            if state != PlayerState.STANDING:
                board.carrier = None
