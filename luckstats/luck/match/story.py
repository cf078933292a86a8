"""How a match with positions unfolded: turn by turn, drive by drive, and where its swing lay."""

from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from luckstats.luck.match.moments import KeyMoment, find_moments
from luckstats.luck.match.plays import Play
from luckstats.luck.stakes import Outlook, Stake, Stakes
from luckstats.model import (
    AWAY,
    HOME,
    OVERTIME,
    TURNS_A_HALF,
    Departure,
    Drive,
    Event,
    Match,
    Recovery,
    Turn,
    Turnover,
)

NEXT_TO_NOTHING = 0.05
"""A swing smaller than this is put down to neither side."""

_WORTH_EXPLAINING = 0.15
"""Nearly every match has some kind of roll that is worth half of a smaller swing."""
_MOST_SHARE = 1.5
"""A part far larger than the whole was mostly cancelled, so it is not what the whole came from."""
_STANDS_OUT = 2
"""How many times the next largest throw a single throw must be worth."""


@dataclass(frozen=True, kw_only=True)
class TeamTurn:
    """One side's turn, with whatever came before the next. Chances and swings are home's."""

    turn: Turn
    events: tuple[Event, ...]
    """The turn's events. The first turn also has any player or turn lost at the opening kickoff."""
    moments: tuple[KeyMoment, ...]
    outlook: Outlook
    """The outlook as the turn starts. For the first turn, that is before the opening kickoff."""
    outlook_after: Outlook
    """The outlook as the next turn starts. After the last turn of a finished match, the result."""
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
        """Home's result: 1, a half or 0. None if play stopped early, as by a concession."""
        last = self.match.turns[-1].position
        home, away = (side.score for side in self.match.sides)
        played_out = last.half >= OVERTIME or (last.half == 2 and min(last.turns) >= TURNS_A_HALF)
        if not played_out or self.match.conceded is not None or home is None or away is None:
            return None
        return 0.5 if home == away else float(home > away)

    @cached_property
    def moments(self) -> tuple[KeyMoment, ...]:
        """The moments with the largest swing first, whichever way it went."""
        # Equal swings stay in order of play, whatever the last bits of this machine's floats.
        return tuple(sorted(self._moments, key=lambda moment: -round(abs(moment.swing), 12)))

    @cached_property
    def turns(self) -> tuple[TeamTurn, ...]:
        stakes = self.stakes
        events: list[list[Event]] = []
        at_the_kickoff: list[Event] = []
        for event in self.match.events:
            if isinstance(event, Turn):
                events.append([])
            elif events:
                events[-1].append(event)
            elif isinstance(event, Departure | Recovery | Turnover):
                at_the_kickoff.append(event)
        events[0][:0] = at_the_kickoff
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
        """The drives in which a turn was played, each with its kickoff and the KO rolls after."""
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

    @cached_property
    def _moments(self) -> tuple[KeyMoment, ...]:
        """In order of play."""
        return find_moments(self.match, self.stakes, self.plays, self._turn_ends)

    @cached_property
    def _turn_ends(self) -> tuple[Outlook | None, ...]:
        """The outlook as each turn ends. The last is None if the replay stops before the end."""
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


class MainCause(NamedTuple):
    kind: str
    """A key of `Stakes.by_kind`."""
    throw: Stake | None = None
    """Where it was a single throw, that throw, or its reroll if it had one."""


def main_cause(stakes: Stakes) -> MainCause | None:
    """One throw, or else one kind of dice, that carries more than half of the swing."""
    if abs(stakes.swing) < _WORTH_EXPLAINING:
        return None
    return _one_throw(stakes) or _one_kind(stakes)


def _one_throw(stakes: Stakes) -> MainCause | None:
    rerolled = {stake.roll.replaces for stake in stakes.throws if stake.roll}
    shares = [
        (_with_earlier_tries(stake, stakes) / stakes.swing, stake)
        for stake in stakes.throws
        if stake.roll is None or stake.roll.index not in rerolled
    ]
    (share, throw), *others = sorted(shares, key=lambda pair: -pair[0])
    if 0.5 < share <= _MOST_SHARE and all(share >= _STANDS_OUT * other for other, _ in others):
        return MainCause(throw.kind, throw)
    return None


def _with_earlier_tries(stake: Stake, stakes: Stakes) -> float:
    replaces = stake.roll.replaces if stake.roll else None
    if replaces is None or replaces not in stakes.rolls:
        return stake.swing
    return stake.swing + _with_earlier_tries(stakes.rolls[replaces], stakes)


def _one_kind(stakes: Stakes) -> MainCause | None:
    """The kind that outweighs all others that went the same way, so there is at most one."""
    shares = {kind: swing / stakes.swing for kind, swing in stakes.by_kind.items()}
    kind = max(shares, key=lambda kind: shares[kind])
    gained = sum(share for share in shares.values() if share > 0)
    return MainCause(kind) if gained / 2 < shares[kind] <= _MOST_SHARE else None
