"""How a match with positions unfolded: turn by turn, drive by drive, and where its swing lay."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from luckstats.luck.match.moments import KeyMoment, find_moments
from luckstats.luck.match.plays import Play
from luckstats.luck.match.tallies import in_verdict
from luckstats.luck.stakes import Outlook, Stake, Stakes
from luckstats.model import (
    AWAY,
    HOME,
    TURNS_A_HALF,
    Drive,
    Event,
    Match,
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
    moments: tuple[KeyMoment, ...]
    outlook: Outlook
    """As it starts. The first turn takes in the opening kickoff, so its outlook is before that."""
    outlook_after: Outlook
    """As the next turn starts. After the last turn of a finished match, the result."""
    swing: float
    swing_so_far: float

    @property
    def chance(self) -> float:
        return self.outlook.win_chance

    @property
    def chance_after(self) -> float:
        return self.outlook_after.win_chance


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
    plays: tuple[Play, ...]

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
    def moments(self) -> tuple[KeyMoment, ...]:
        """The largest swing first, whichever way it went."""
        # Equal swings stay in order of play, whatever the last bits of this machine's floats.
        return tuple(sorted(self._moments, key=lambda moment: -round(abs(moment.swing), 12)))

    @cached_property
    def turns(self) -> tuple[TeamTurn, ...]:
        stakes = self.stakes
        events: list[list[Event]] = []
        for event in self.match.events:
            if isinstance(event, Turn):
                events.append([])
            elif events:
                events[-1].append(event)
        opening = Outlook.of(stakes.start, stakes.outlooks[0].draw)
        return tuple(
            TeamTurn(
                turn=self.match.turns[at],
                events=tuple(events[at]),
                moments=tuple(moment for moment in self._moments if moment.turn == at),
                outlook=stakes.outlooks[at] if at else opening,
                outlook_after=self._turn_ends[at] or self._last_known,
                swing=stakes.turn_swings[at],
                swing_so_far=so_far,
            )
            for at, so_far in enumerate(accumulate(stakes.turn_swings))
        )

    @cached_property
    def drives(self) -> tuple[DriveSwing, ...]:
        """Those in which a turn was played, each with its kickoff and the KO rolls after it."""
        drives = [drive for drive in self.match.drives if drive.turns]
        if not drives:
            return ()
        place = {id(turn): at for at, drive in enumerate(drives) for turn in drive.turns}
        swings = [0.0] * len(drives)
        for moment in self._moments:
            led_to = moment.drive.turns if moment.drive else ()
            turn = led_to[0] if led_to else self.match.turns[moment.turn]
            swings[place.get(id(turn), 0)] += moment.swing
        return tuple(map(DriveSwing, drives, swings))

    def lowest_chance(self, side: int) -> tuple[Turn, Outlook]:
        """The turn that started with this side's win chance at its lowest, and home's outlook."""
        starts = zip(self.match.turns, self.stakes.outlooks, strict=True)
        return min(starts, key=lambda start: for_side(side, start[1].win_chance))

    def best_gain(self, side: int) -> Gain:
        """The kind of roll, its own or its opponent's, that gave this side most."""
        swings: defaultdict[tuple[int, str], float] = defaultdict(float)
        for stake in self.stakes.throws:
            swings[stake.side, stake.kind] += for_side(side, stake.swing)
        thrower, kind = max(swings, key=lambda source: round(swings[source], 12))
        return Gain(thrower, kind, swings[thrower, kind])

    def mismatch(self, luckier: int) -> Mismatch:
        judged = [stake for stake in self.stakes.throws if stake.roll and in_verdict(stake.roll)]
        late = [s for s in judged if max(s.before, 1 - s.before) >= _ALL_BUT_DECIDED]
        if _lead(luckier, late) > _lead(luckier, judged) / 2:
            return Mismatch.CAME_LATE
        if for_side(luckier, sum(stake.swing for stake in judged)) >= 2 * NEXT_TO_NOTHING:
            return Mismatch.BLOCK_REROLLS
        return Mismatch.SMALL_STAKES

    @cached_property
    def _moments(self) -> tuple[KeyMoment, ...]:
        """In order of play."""
        return find_moments(self.match, self.stakes, self.plays, self._turn_ends)

    @cached_property
    def _turn_ends(self) -> tuple[Outlook | None, ...]:
        """The last is None if the replay stops before the end."""
        result = self.result
        end = None if result is None else Outlook(float(result == 1), float(result == 0.5))
        return (*self.stakes.outlooks[1:], end)

    @property
    def _last_known(self) -> Outlook:
        """Where a replay that stops before the end leaves off."""
        last_turn = len(self.match.turns) - 1
        ends = [moment.end for moment in self._moments if moment.turn == last_turn]
        return ends[-1] if ends else self.stakes.outlooks[-1]


def side_of(swing: float) -> int:
    """Who gained by one of home's swings."""
    return HOME if swing > 0 else AWAY


def for_side(side: int, swing: float) -> float:
    """One of home's swings, as this side sees it."""
    return swing if side == HOME else -swing


def _lead(side: int, stakes: Iterable[Stake]) -> float:
    """This side's share of the verdict in these rolls: scores less their averages."""
    lead = 0.0
    for roll in (stake.roll for stake in stakes if stake.roll):
        assert roll.odds is not None
        average = sum(o.score * o.ways for o in roll.odds.outcomes) / roll.odds.throws
        surplus = roll.odds[roll.outcome].score - average
        lead += surplus if roll.side == side else -surplus
    return lead
