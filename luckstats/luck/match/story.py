"""How a match with positions unfolded: turn by turn, drive by drive, and where its swing lay."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from luckstats.luck.match.tallies import in_verdict
from luckstats.luck.stakes import Stake, Stakes
from luckstats.model import (
    AWAY,
    HOME,
    TURNS_A_HALF,
    Drive,
    Event,
    Match,
    Roll,
    Turn,
)

NEXT_TO_NOTHING = 0.05
"""A swing smaller than this is put down to neither side."""

_ALL_BUT_DECIDED = 0.85


@dataclass(frozen=True, kw_only=True)
class TeamTurn:
    """One side's turn, with whatever came before the next. Chances and swings are home's."""

    turn: Turn
    events: tuple[Event, ...]
    chance: float
    chance_after: float
    """As the next turn starts. After the last turn of a finished match, the result."""
    swing: float
    swing_so_far: float


class DriveSwing(NamedTuple):
    drive: Drive
    swing: float


class Gain(NamedTuple):
    """What one side's rolls of one kind were worth."""

    thrower: int
    kind: str
    swing: float


class Mismatch(Enum):
    """Why the side that the verdict names has nothing to show for it in win chance."""

    CAME_LATE = auto()
    """Most of its lead over fair dice came when the match was all but decided."""
    BLOCK_REROLLS = auto()
    """They are in the swing but not in the verdict, and they turned it."""
    SMALL_STAKES = auto()


@dataclass(frozen=True, repr=False)
class Story:
    match: Match
    stakes: Stakes

    @property
    def gainer(self) -> int | None:
        """The side that the dice were worth something to."""
        if abs(self.stakes.swing) < NEXT_TO_NOTHING:
            return None
        return side_of(self.stakes.swing)

    @cached_property
    def result(self) -> float | None:
        """Home's: 1, a half or 0. None if the replay stops before the end."""
        last = self.match.turns[-1].position
        home, away = (side.score for side in self.match.sides)
        played_out = last.half > 2 or (last.half == 2 and min(last.turns) >= TURNS_A_HALF)
        if not played_out or home is None or away is None:
            return None
        return 0.5 if home == away else float(home > away)

    @cached_property
    def turns(self) -> tuple[TeamTurn, ...]:
        turns, chances = self.match.turns, self.stakes.turns
        events: list[list[Event]] = []
        for event in self.match.events:
            if isinstance(event, Turn):
                events.append([])
            elif events:
                events[-1].append(event)
        swings = self._swings_from([turn.after for turn in turns])
        afterwards = (*chances[1:], chances[-1] if self.result is None else self.result)
        return tuple(
            TeamTurn(
                turn=turns[at],
                events=tuple(events[at]),
                chance=chances[at],
                chance_after=afterwards[at],
                swing=swings[at],
                swing_so_far=so_far,
            )
            for at, so_far in enumerate(accumulate(swings))
        )

    @cached_property
    def drives(self) -> tuple[DriveSwing, ...]:
        """Those in which a turn was played."""
        drives = [drive for drive in self.match.drives if drive.turns]
        swings = self._swings_from([drive.kickoff.after for drive in drives])
        return tuple(map(DriveSwing, drives, swings))

    def lowest_chance(self, side: int) -> tuple[Turn, float]:
        """The turn that started with this side's win chance at its lowest, and that chance."""
        turn = min(self.turns, key=lambda turn: for_side(side, turn.chance))
        return turn.turn, turn.chance if side == HOME else 1 - turn.chance

    def turn_of(self, roll: Roll) -> int:
        """The place in `turns` of the one that holds this roll."""
        return _span_of(roll, [turn.after for turn in self.match.turns])

    def best_gain(self, side: int) -> Gain:
        """The kind of roll, its own or its opponent's, that gave this side most."""
        swings: defaultdict[tuple[int, str], float] = defaultdict(float)
        for stake in self.stakes.rolls.values():
            swings[stake.roll.side, stake.roll.kind] += for_side(side, stake.swing)
        thrower, kind = max(swings, key=lambda source: round(swings[source], 12))
        return Gain(thrower, kind, swings[thrower, kind])

    def mismatch(self, luckier: int) -> Mismatch:
        judged = [stake for stake in self.stakes.rolls.values() if in_verdict(stake.roll)]
        late = [s for s in judged if max(s.before, 1 - s.before) >= _ALL_BUT_DECIDED]
        if _lead(luckier, late) > _lead(luckier, judged) / 2:
            return Mismatch.CAME_LATE
        if for_side(luckier, sum(stake.swing for stake in judged)) >= 2 * NEXT_TO_NOTHING:
            return Mismatch.BLOCK_REROLLS
        return Mismatch.SMALL_STAKES

    def _swings_from(self, starts: list[int]) -> list[float]:
        """The swing of each span of rolls, given the index at which each span starts."""
        swings = [0.0] * len(starts)
        if starts:
            for stake in self.stakes.rolls.values():
                swings[_span_of(stake.roll, starts)] += stake.swing
        return swings


def side_of(swing: float) -> int:
    """Who gained by one of home's swings."""
    return HOME if swing > 0 else AWAY


def for_side(side: int, swing: float) -> float:
    """One of home's swings, as this side sees it."""
    return swing if side == HOME else -swing


def _span_of(roll: Roll, starts: list[int]) -> int:
    """A roll before the first span goes with it."""
    return max(bisect_right(starts, roll.index) - 1, 0)


def _lead(side: int, stakes: Iterable[Stake]) -> float:
    """This side's share of the verdict in these rolls: scores less their averages."""
    lead = 0.0
    for roll in (stake.roll for stake in stakes):
        assert roll.odds is not None
        average = sum(o.score * o.ways for o in roll.odds.outcomes) / roll.odds.throws
        surplus = roll.odds[roll.outcome].score - average
        lead += surplus if roll.side == side else -surplus
    return lead
