"""The ball's moves while nobody holds it, and where a throw is aimed."""

from collections.abc import Callable
from typing import Any

from luckstats.model import Drift, Flight, Square
from luckstats.readers.fumbbl import specification as spec
from luckstats.readers.fumbbl.commands import Fields, Report
from luckstats.readers.fumbbl.context import Context
from luckstats.readers.fumbbl.pitch import square_of
from luckstats.readers.pieces import square_at


class Ball:
    def __init__(self, context: Context) -> None:
        self._pitch, self._timeline = context.pitch, context.recorder.timeline
        self._thrower: str | None = None
        """The thrower of a pass that is not yet in the air, since its die may be rerolled."""
        self._bomb = False
        """Whether the throw is of a bomb, whose scatter is reported as the ball's is."""
        self.watchers: dict[str, Callable[[Report], None]] = {
            "passRoll": self._pass,
            "catchRoll": self._catch,
            "handOver": self._hand_off,
            "scatterBall": self._scatter,
            "passDeviate": self._deviate,
            "throwIn": self._throw_in,
            "puntDistanceRoll": self._punt,
        }
        """Each is called before the report's dice are recorded."""

    def new_action(self) -> None:
        self._thrower, self._bomb = None, False

    def aim(self, _: str, value: Any) -> None:
        if not (self._thrower and value):  # later it follows a pass that has gone astray
            self._timeline.aim = square_of(value)

    def kick(self, report: Report, halved: Report | None, drift: Drift) -> None:
        """Note a kick, and work out its aim from where it went. `halved` is a use of Kick."""
        end = report.numbers("ballCoordinateEnd")
        if len(end) == 2:
            x, y = spec.DIRECTIONS.get(report.text("scatterDirection"), (0, 0))
            distance = report.number("rollScatterDistance")
            aimed = square_at((end[0] - x * distance, end[1] - y * distance))
            self._timeline.move_ball(Flight.KICK, aimed, square_at((end[0], end[1])), drift)
            if halved and drift == Drift.DEVIATION:
                self._timeline.move_ball(Flight.KICK, aimed, _landing_square(halved))

    def _pass(self, report: Report) -> None:
        fumbled = report.flag("fumble") or "FUMBLE" in report.text("passResult")
        self._thrower = None if fumbled else report.id("playerId")
        self._bomb = report.flag("bomb")

    def intercepted(self, report: Report) -> None:
        """Call this after the roll. In 2016 the pass's own die is then never thrown."""
        if report.flag("successful") and not report.flag("bomb"):
            self._thrower = self._thrower or self._timeline.acting
            self._fly(Flight.STRAY_PASS, self._pitch.square(report.id("playerId")))

    def _catch(self, report: Report) -> None:
        if self._thrower:
            to = self._pitch.square(report.id("playerId"))
            self._fly(Flight.PASS if to == self._timeline.aim else Flight.STRAY_PASS, to)

    def _hand_off(self, report: Report) -> None:
        to = self._pitch.square(report.id("catcherId"))
        self._timeline.move_ball(Flight.HAND_OFF, self._pitch.board.ball, to)

    def _scatter(self, report: Report) -> None:
        directions, board = report.texts("directionArray"), self._pitch.board
        if report.flag("gustOfWind"):
            self._timeline.move_ball(Flight.KICK, board.ball, _follow(board.ball, directions))
        elif self._thrower and (len(directions) > 1 or not self._has_landed()):
            self._fly(Flight.STRAY_PASS, _follow(self._timeline.aim, directions), Drift.SCATTER)
        elif directions and not (self._bomb and report.written("fieldModelSetBombCoordinate")):
            if self._thrower:
                self._fly(Flight.PASS, board.ball)
            self._timeline.move_ball(Flight.BOUNCE, board.ball, _follow(board.ball, directions))

    def _has_landed(self) -> bool:
        return not self._bomb and self._pitch.board.ball == self._timeline.aim

    def _deviate(self, report: Report) -> None:
        if self._thrower:
            to = square_of(report.raw.get("ballCoordinateEnd"))
            self._fly(Flight.STRAY_PASS, to, Drift.DEVIATION)

    def _throw_in(self, report: Report) -> None:
        self._timeline.move_ball(Flight.THROW_IN, thrown_in_from(report), _landing_square(report))

    def _punt(self, report: Report) -> None:
        if report.written("fieldModelSetBallCoordinate"):
            start = self._pitch.square(self._timeline.acting)
            self._timeline.move_ball(Flight.STRAY_PASS, start, _landing_square(report))

    def _fly(self, how: Flight, to: Square | None, drift: Drift | None = None) -> None:
        """The game may have moved the ball already, so it is put back in the thrower's hands."""
        thrower, self._thrower = self._thrower, None
        if self._bomb:
            self._timeline.flight = how
            return
        self._pitch.put_ball(thrower, held=True)
        self._timeline.move_ball(how, self._pitch.square(thrower), to, drift)
        self._pitch.update_board()


def thrown_in_from(report: Report) -> Square | None:
    return square_of(Fields(report.command, "command").part("animation").raw.get("startCoordinate"))


def _landing_square(report: Report) -> Square | None:
    written = report.written("fieldModelSetBallCoordinate")
    return square_of(written[-1]) if written else None


def _follow(square: Square | None, directions: list[str]) -> Square | None:
    for direction in directions:
        if square is not None:
            x, y = spec.DIRECTIONS.get(direction, (0, 0))
            square = square_at((square.x + x, square.y + y))
    return square
