"""What must be true of the positions in any match, whatever format it was read from.

Each check gives a `Tally`. Tallies add up, so `sum(map(check, matches), Tally())` is a rate.
"""

from dataclasses import dataclass, replace

from luckstats.model import (
    END_ZONES,
    Activation,
    BallMove,
    Choice,
    InjuryOutcome,
    Kickoff,
    Kind,
    Move,
    PlayerState,
    Recovery,
    Touchdown,
    Turn,
)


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


def moves_give_the_next_position(match):
    """Each activation's moves, made one after another from its own position, leave everyone who
    is still on the pitch where the next activation, turn or touchdown finds them. The last one of
    a half has no next position, and is not counted."""
    cases, activation, moves = [], None, []
    for event in match.events:
        if isinstance(event, Move):
            moves.append(event)
        elif isinstance(event, Activation | Turn | Touchdown | Kickoff):
            if activation and (position := getattr(event, "position", None)):
                cases.append((activation, moves, position))
            activation, moves = event if isinstance(event, Activation) else None, []

    def agrees(activation, moves, position):
        squares = {piece.player: piece.square for piece in activation.position.pieces}
        for move in moves:
            if squares.get(move.player) not in (move.start, None):
                return False
            squares[move.player] = move.to
        return all(
            piece.square is None or squares.get(piece.player) in (piece.square, None)
            for piece in position.pieces
        )

    return Tally(len(cases), tuple(case[0] for case in cases if not agrees(*case)))


def cutting_changes_nothing(whole, cut):
    """Each roll of a replay cut short has the position that it has in the whole, and each event is
    the same. If not, they hold something that came after them."""
    activations = list(cut.activations)
    if activations:  # a format may show an action only as it is carried out, after the cut
        action = whole.activations[len(activations) - 1].action
        activations[-1] = replace(activations[-1], action=action)
    pairs = [
        *_paired([roll.position for roll in cut.rolls], [roll.position for roll in whole.rolls]),
        *_paired(activations, whole.activations),
    ]
    for kind in (Turn, Touchdown, Move, BallMove, Choice):
        pairs += _paired(cut.events_of(kind), whole.events_of(kind))
    return _tally(pairs, lambda pair: pair[0] == pair[1])


def _paired(cut, whole):
    return zip(cut, whole[: len(cut)], strict=True)
