"""What must be true of the positions in any match, whatever format it was read from.

Each check gives a `Tally`. Tallies add up, so `sum(map(check, matches), Tally())` is a rate.
"""

from dataclasses import dataclass

from luckstats.model import END_ZONES, InjuryOutcome, Kind, PlayerState, Recovery


@dataclass(frozen=True)
class Tally:
    total: int = 0
    offenders: tuple = ()
    """The rolls or events whose position is wrong."""

    @property
    def agreeing(self):
        return self.total - len(self.offenders)

    def __add__(self, other):
        return Tally(self.total + other.total, self.offenders + other.offenders)

    def __str__(self):
        return f"{self.agreeing:,} of {self.total:,}"


def _tally(cases, agrees):
    cases = list(cases)
    return Tally(len(cases), tuple(case for case in cases if not agrees(case)))


def _square(position, player):
    piece = position and position.piece(player)
    return piece and piece.square


def scorers_hold_the_ball(match):
    """At each touchdown, the scorer holds the ball in the end zone that their side attacks."""

    def agrees(touchdown):
        position = touchdown.position
        square = _square(position, touchdown.player)
        return (
            square is not None
            and square.x == END_ZONES[touchdown.side]
            and position.carrier == touchdown.player
            and position.ball == square
        )

    return _tally(match.touchdowns, agrees)


def casualties_leave_the_pitch(match):
    """At the next turn, each casualty is in the casualty box, unless a `Recovery` brought them
    back. One in the last turn of the match has no next turn, and is not counted."""
    replaced = {roll.replaces for roll in match.rolls}
    turns, recoveries = match.turns, match.events_of(Recovery)

    def next_turn(injury):
        return next((turn for turn in turns if turn.after > injury.index), None)

    def agrees(injury):
        turn = next_turn(injury)
        if any(
            recovery.player == injury.opponent and injury.index < recovery.after <= turn.after
            for recovery in recoveries
        ):
            return True
        piece = turn.position.piece(injury.opponent)
        return piece is not None and (piece.state, piece.square) == (PlayerState.CASUALTY, None)

    casualties = [
        roll
        for roll in match.rolls
        if roll.kind == Kind.INJURY
        and roll.outcome == InjuryOutcome.CASUALTY
        and roll.index not in replaced
        and next_turn(roll)
    ]
    return _tally(casualties, agrees)


def blockers_are_adjacent(match):
    """A block's two players stand next to each other."""

    def agrees(block):
        attacker = _square(block.position, block.player)
        defender = _square(block.position, block.opponent)
        return None not in (attacker, defender) and attacker.steps_to(defender) == 1

    return _tally((roll for roll in match.rolls if roll.kind == Kind.BLOCK), agrees)


def pickups_are_on_the_ball(match):
    """A pickup is rolled on the ball's square, while nobody holds the ball."""

    def agrees(pickup):
        position = pickup.position
        square = _square(position, pickup.player)
        return square is not None and square == position.ball and position.carrier is None

    return _tally((roll for roll in match.rolls if roll.kind == Kind.PICKUP), agrees)


CHECKS = (
    scorers_hold_the_ball,
    casualties_leave_the_pitch,
    blockers_are_adjacent,
    pickups_are_on_the_ball,
)


def cutting_changes_nothing(whole, cut):
    """Each roll, turn and touchdown of a replay cut short has the position that it has in the
    whole. If not, a position holds something that came after it."""
    pairs = [
        *zip(cut.rolls, whole.rolls[: len(cut.rolls)], strict=True),
        *zip(cut.turns, whole.turns[: len(cut.turns)], strict=True),
        *zip(cut.touchdowns, whole.touchdowns[: len(cut.touchdowns)], strict=True),
    ]
    return _tally(pairs, lambda pair: pair[0].position == pair[1].position)
