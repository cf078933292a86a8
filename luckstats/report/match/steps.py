"""The step-through: a match cut into steps, and the addresses that open it at a place."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import auto

from luckstats.model import Activation, Event, Kickoff, Match, Position, Roll, Turn
from luckstats.model.names import Name

Happening = Event | Roll


class StepKind(Name):
    KICKOFF = auto()
    TURN = auto()
    ACTIVATION = auto()
    ROLL = auto()
    """In a match stored without its moves: a roll, with its rerolls and damage."""
    INTERVAL = auto()
    """Dice thrown in nobody's turn. Those that lead up to a kickoff join its step."""


_OPENED_BY: dict[type, StepKind] = {
    Kickoff: StepKind.KICKOFF,
    Turn: StepKind.TURN,
    Activation: StepKind.ACTIVATION,
}


@dataclass
class ReplayStep:
    kind: StepKind
    opener: Happening
    number: int
    """The opener's place among the match's kickoffs, turns, activations or rolls."""
    happenings: list[Happening] = field(default_factory=list)
    """The step's events and rolls in order of play, including the opener."""

    @property
    def place(self) -> str:
        """The step's name in the page's address, such as "turn-3"."""
        return f"{'roll' if isinstance(self.opener, Roll) else self.kind}-{self.number}"


def address(
    match: Match, *, roll: int | None = None, turn: int | None = None, activation: int | None = None
) -> str | None:
    """A link to the step-through at a roll, activation or turn, by its index in the match.

    The most precise index given is used. None for a match without positions.
    """
    if not match.turns:
        return None
    places = {"roll": roll, "activation": activation, "turn": turn}
    kind, number = next(((k, n) for k, n in places.items() if n is not None), ("turn", 0))
    return f"#review?at={kind}-{number}"


def steps_of(match: Match) -> list[ReplayStep]:
    """The match's steps, in order. Every roll is in exactly one step."""
    steps: list[ReplayStep] = []
    opened: Counter[StepKind] = Counter()
    for happening in _in_order(match):
        last = steps[-1] if steps else None
        if isinstance(happening, Roll):
            if kind := _opened_by_roll(match, happening, last):
                steps.append(ReplayStep(kind, happening, happening.index))
        elif kind := _OPENED_BY.get(type(happening)):
            joins = kind == StepKind.KICKOFF and last and last.kind == StepKind.INTERVAL
            earlier = steps.pop().happenings if joins else []
            steps.append(ReplayStep(kind, happening, opened[kind], earlier))
            opened[kind] += 1
        if steps:
            steps[-1].happenings.append(happening)
    return steps


def position_of(happening: Happening) -> Position | None:
    return getattr(happening, "position", None)


def _in_order(match: Match) -> Iterator[Happening]:
    thrown = 0
    for event in match.events:
        if event.after > thrown:
            yield from match.rolls[thrown : event.after]
            thrown = event.after
        yield event
    yield from match.rolls[thrown:]


def _opened_by_roll(match: Match, roll: Roll, last: ReplayStep | None) -> StepKind | None:
    if last is None:
        return StepKind.INTERVAL
    if roll.position is None:
        return None
    if roll.position.active is None:
        if last.kind in (StepKind.KICKOFF, StepKind.INTERVAL):
            return None
        # A player who acts during a kickoff does so in nobody's turn.
        before = position_of(last.opener)
        in_kickoff = before and before.active is None and roll.position.acting
        return None if in_kickoff else StepKind.INTERVAL
    follows_on = last.kind == StepKind.ROLL and (roll.reroll or roll.cause or not roll.odds)
    return None if match.activations or follows_on else StepKind.ROLL
