"""Where throws are aimed, and how the ball travels."""

from xml.etree.ElementTree import Element

from luckstats.model import LENGTH, WIDTH, Drift, Flight, Square
from luckstats.readers.bb3 import specification as spec
from luckstats.readers.bb3.messages import StepResult, Subject, cell, dice
from luckstats.readers.pieces import Pieces, square_at
from luckstats.readers.timeline import Timeline
from luckstats.readers.xml import number


class Flights:
    def __init__(self, timeline: Timeline, pieces: Pieces) -> None:
        self._timeline, self._pieces = timeline, pieces
        self.kicking_off = False
        self._accurate = False
        """Whether a throw has passed its roll, and has yet to leave the thrower's hands."""
        self._short_kick: tuple[Square | None, Square | None] | None = None
        """Where a kick was aimed, and where it goes if the kicker uses Kick."""

    def start_step(self, result: StepResult) -> None:
        subject = result.subject
        if subject.step_type in spec.THROWING_STEPS:
            self._timeline.aim = self._aim(result) or self._timeline.aim
        elif subject.step_type == spec.HAND_OFF_STEP and subject.state == spec.SUCCEEDED:
            self._throw(Flight.HAND_OFF, subject)

    def end_step(self, result: StepResult) -> None:
        """An accurate throw stands once no reroll is on offer."""
        subject = result.subject
        if not self._accurate or subject.step_type not in spec.PASSING_STEPS:
            return
        if subject.state != spec.UNFINISHED or result.first("QuestionInterceptors") is not None:
            self._accurate = False
            self._throw(Flight.PASS, subject)

    def before_roll(self, roll_type: int, roll: Element, result: StepResult, *, bomb: bool) -> None:
        """A step's CellTo is already where its dice sent the ball."""
        subject = result.subject
        step = subject.step_type
        if step == spec.KICKOFF_STEP and roll_type == spec.DEVIATION:
            self._kick(roll, result)
        elif step in spec.PASSING_STEPS and roll_type == spec.PASS:
            self._accurate = number(roll, "Outcome") == spec.PASSED
        elif step in spec.PASSING_STEPS and roll_type in (spec.SCATTER, spec.DEVIATION):
            self._accurate = False
            self._throw(Flight.STRAY_PASS, subject, self._drift(roll_type, subject))
        elif step == spec.BALL_STEP and subject.ball == spec.THE_BALL:
            self._move_loose_ball(roll_type, subject)
        elif roll_type == spec.CATCH and not bomb:
            self._pieces.loose_ball(self._pieces.square_of(subject.player))

    def shorten_kick(self) -> None:
        if self._short_kick:
            self._timeline.move_ball(Flight.KICK, *self._short_kick)

    def _aim(self, result: StepResult) -> Square | None:
        """The square aimed at. None for a wild throw at an empty square: its aim is not written."""
        subject = result.subject
        receiver = self._pieces.square_of(subject.target)
        if receiver and subject.step_type in spec.PASSING_STEPS:
            return receiver
        for message in result.messages:
            if message.tag == "ResultRoll":
                roll_type = number(message, "RollType")
                if roll_type == spec.SCATTER:
                    # A scatter stops short of its dice when it leaves the pitch.
                    return _scattered_from(message, square_at(subject.cell_to))
                if roll_type == spec.DEVIATION:
                    return None
        return None if subject.cell_to == subject.cell_from else square_at(subject.cell_to)

    def _kick(self, roll: Element, result: StepResult) -> None:
        written, self._short_kick = result.subject.cell_to, None
        aim, to = _scattered_from(roll, written), square_at(written)
        if (question := result.first("QuestionKickUsage")) is not None:  # it has yet to deviate
            aim, to = to, square_at(cell(question, "NormalCell"))
            self._short_kick = aim, square_at(cell(question, "KickCell"))
        self._pieces.loose_ball(None)
        self._timeline.move_ball(Flight.KICK, aim, to, Drift.DEVIATION)

    def _drift(self, roll_type: int, subject: Subject) -> Drift | None:
        """The aim of a pass at an empty square is known only if the ball stays on the pitch."""
        if roll_type == spec.DEVIATION:
            return Drift.DEVIATION
        return Drift.SCATTER if self._pieces.square_of(subject.target) else None

    def _throw(self, how: Flight, subject: Subject, drift: Drift | None = None) -> None:
        if subject.step_type == spec.BOMB_STEP:
            self._timeline.flight = how  # its catch depends on this, but the ball stays put
        else:
            to = square_at(subject.cell_to)
            self._timeline.move_ball(how, self._pieces.square_of(subject.player), to, drift)
            self._pieces.loose_ball(to)

    def _move_loose_ball(self, roll_type: int, subject: Subject) -> None:
        start, to = square_at(subject.cell_from), square_at(subject.cell_to)
        self._pieces.loose_ball(start)
        if roll_type == spec.THROW_IN:  # the ball is off the pitch until this is rolled
            self._timeline.move_ball(Flight.THROW_IN, _nearest_square(subject.cell_from), to)
            return
        scatter = Flight.KICK if self.kicking_off else Flight.STRAY_PASS
        self._timeline.move_ball(Flight.BOUNCE if roll_type == spec.BOUNCE else scatter, start, to)
        self._pieces.loose_ball(to)


def _scattered_from(roll: Element, end: tuple[int, int] | None) -> Square | None:
    """The square from which a scatter or a deviation led to `end`."""
    if end is None:
        return None
    x, y = end
    distance = sum(dice(roll)) or 1
    for die in dice(roll, spec.D8):
        across, up = spec.DIRECTIONS.get(die, (0, 0))
        x, y = x - across * distance, y - up * distance
    return square_at((x, y))


def _nearest_square(outside: tuple[int, int] | None) -> Square | None:
    if outside is None:
        return None
    return Square(min(max(outside[0], 0), LENGTH - 1), min(max(outside[1], 0), WIDTH - 1))
