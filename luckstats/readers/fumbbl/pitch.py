"""Where the players and the ball are, kept up to date from the game's changes."""

from typing import Any

from luckstats.games.blood_bowl.board import EYE_GOUGED
from luckstats.model import Piece, PlayerState, Square, Weather
from luckstats.readers.fumbbl import specification as spec
from luckstats.readers.fumbbl.commands import Handlers, damaged, number, text
from luckstats.readers.fumbbl.roster import Roster
from luckstats.readers.pieces import square_at
from luckstats.readers.recorder import Recorder
from luckstats.readers.timeline import PitchState

_ON_THE_PITCH = frozenset({PlayerState.STANDING, PlayerState.PRONE, PlayerState.STUNNED})


class Pitch:
    """Most changes have no roll after them, so the board waits for `update_board`."""

    def __init__(self, recorder: Recorder, roster: Roster) -> None:
        self._recorder, self._roster = recorder, roster
        self.board = recorder.timeline.board = PitchState()
        self.in_play = False
        """Whether a player who goes to the reserves has left a drive, and is not being set up."""
        self._states: dict[str, PlayerState] = {}
        self._squares: dict[str, Square | None] = {}
        self._flags: dict[str | None, int] = {}
        self._changed: dict[str, None] = {}
        self.standing_up: str | None = None
        """A prone player who is selected. The game shows them as moving before they stand."""
        self._ball: Square | None = None
        self._ball_is_loose = True
        self.handlers: Handlers = {
            "fieldModelSetBallCoordinate": self._move_ball,
            "fieldModelSetBallMoving": self._set_ball_loose,
            "fieldModelSetWeather": self._set_weather,
        }
        for player in roster.starters:
            self.enter(player)

    def update_board(self) -> None:
        board = self.board
        while self._roster.changed:
            if (player := self._roster.changed.pop()) in self._states:
                self._changed[player] = None
        for player in self._changed:
            board.pieces[player] = self._piece(player)
        self._changed.clear()
        board.ball = ball = self._ball
        if ball is None or self._ball_is_loose:
            board.carrier = None
        elif not (board.carrier and _holds(board.pieces[board.carrier], ball)):
            board.carrier = next((p.player for p in board.pieces.values() if _holds(p, ball)), None)

    def has_lost_tackle_zone(self, player: str | None) -> bool:
        return bool(self._flags.get(player, 0) & spec.NO_TACKLE_ZONE)

    def square(self, player: str | None) -> Square | None:
        return self._squares.get(player or "")

    def is_down(self, player: str | None) -> bool:
        return self._states.get(player or "") in (PlayerState.PRONE, PlayerState.STUNNED)

    def enter(self, player: str) -> None:
        self._states[player], self._squares[player] = PlayerState.RESERVES, None
        self._changed[player] = None

    def put(self, player: str | None, state: PlayerState) -> None:
        """Set a player's state now, where the game writes it only after the next roll."""
        if player in self._states:
            self._states[player], self._changed[player] = state, None
            self.update_board()

    def knock_down(self, player: str | None) -> None:
        if not self.is_down(player):
            self.put(player, PlayerState.PRONE)

    def stand_up(self) -> None:
        if self.standing_up:
            self._changed[self.standing_up] = None
            self.standing_up = None

    def put_ball(self, player: str | None, *, held: bool) -> None:
        """Put the ball on the player's square, until the next `update_board`."""
        if player and (square := self._squares.get(player)):
            self.board.ball, self.board.carrier = square, player if held else None

    def carry_ball(self, player: str, to: Square) -> None:
        """The game moves a thrown player's ball only along with their landing roll."""
        if self.board.carrier == player:
            self._ball = to

    def clear(self) -> None:
        """The drive is over. The game empties the pitch only along with the KO rolls' results."""
        self.in_play, self._ball, self.standing_up = False, None, None
        for player, state in self._states.items():
            if state in _ON_THE_PITCH:
                self.enter(player)
        self.update_board()

    def _piece(self, player: str) -> Piece:
        state, square = self._states[player], self._squares[player]
        if state not in _ON_THE_PITCH:
            square = None
        elif square is None:
            state = PlayerState.RESERVES
        elif player == self.standing_up:
            state = PlayerState.PRONE
        flags = self._flags.get(player, 0)
        can_act = (
            square is not None and state is not PlayerState.STUNNED and bool(flags & spec.MAY_ACT)
        )
        side, profile = self._roster.profiles[player]
        distracted = state is PlayerState.STANDING and bool(flags & spec.NO_TACKLE_ZONE)
        if flags & spec.EYE_GOUGED:
            profile = profile._replace(skills=profile.skills | {EYE_GOUGED})
        rooted = square is not None and bool(flags & spec.ROOTED)
        return Piece(player, side, state, square, can_act, *profile, distracted, rooted)

    def place(self, player: str, square: Square | None) -> None:
        if player in self._states:
            if player == self.standing_up and square != self._squares[player]:
                self.standing_up = None
            self._squares[player], self._changed[player] = square, None

    def set_state(self, player: str, value: Any) -> None:
        before = self._states.get(player)
        if before is None:
            return
        flags = self._flags[player] = number(value, "fieldModelSetPlayerState")
        code = flags & spec.STATE
        # The rest, such as being blocked or picked up, leave a player as they were.
        state = spec.PLAYER_STATES.get(code, before)
        if state is PlayerState.SENT_OFF and before is PlayerState.CASUALTY:
            return  # the game bans even a dead player's secret weapon
        self._states[player], self._changed[player] = state, None
        if code == spec.MOVING and before is PlayerState.PRONE:
            self.standing_up = player
        elif code != spec.MOVING and player == self.standing_up:
            self.standing_up = None
        if state is before or state in _ON_THE_PITCH:
            return
        if state is PlayerState.SENT_OFF:
            self._recorder.sent_off(player)
        elif before in _ON_THE_PITCH and (self.in_play or state is not PlayerState.RESERVES):
            self._recorder.left_the_pitch(player, state)

    def set_acting(self, _: str, value: Any) -> None:
        player = text(value, "actingPlayerSetPlayerId")
        self._recorder.timeline.acting = player if player in self._states else None

    def _set_weather(self, _: str, value: Any) -> None:
        self.set_weather(text(value, "fieldModelSetWeather"))

    def set_weather(self, written: str) -> None:
        self.board.weather = spec.WEATHER.get(written, Weather.OTHER)

    def _move_ball(self, _: str, value: Any) -> None:
        self._ball = square_of(value)

    def _set_ball_loose(self, _: str, value: Any) -> None:
        self._ball_is_loose = bool(value)


def square_of(value: Any) -> Square | None:
    """The square at a coordinate. None for the dugout, the crowd or nowhere."""
    if not value:
        return None
    if type(value) is list and len(value) == 2 and type(value[0]) is type(value[1]) is int:
        return square_at((value[0], value[1]))
    raise damaged("coordinate", "two whole numbers")


def _holds(piece: Piece, ball: Square) -> bool:
    return piece.square is ball and piece.state is PlayerState.STANDING
