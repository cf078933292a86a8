"""What the dice were worth: how much win chance each roll gave or took.

Before a roll is thrown, each of its outcomes gets a stake: the win chance that it would leave.
The roll's swing is the stake that came up, less the stakes' average. Stakes use nothing from the
throw or after it, so under fair dice swings average zero however poor the model is.
"""

import math
import tomllib
from bisect import bisect_right
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from luckstats.luck.figure import Figure, figure
from luckstats.luck.stakes.branches import ALLOWS_A_REROLL, Branches, branches
from luckstats.luck.stakes.chance import Weights, win_chance
from luckstats.luck.stakes.situation import Viewpoint, at_the_kick, situations
from luckstats.model import HOME, Damage, Kickoff, Kind, Match, Position, Roll, Turn
from luckstats.stats import exact

WEIGHTS_FILE = Path(__file__).with_name("weights.toml")

_STEPS = 500
"""Stakes are rounded to one part in this many, so that the exact convolution can add them up."""


class Outlook(NamedTuple):
    """Home's chances of each result."""

    win: float
    draw: float

    @classmethod
    def of(cls, win_chance: float, draw: float) -> Self:
        draw = max(min(draw, 2 * win_chance, 2 * (1 - win_chance)), 0.0)
        return cls(win_chance - draw / 2, draw)

    @property
    def loss(self) -> float:
        return 1 - self.win - self.draw

    @property
    def win_chance(self) -> float:
        return self.win + self.draw / 2


class Stake(NamedTuple):
    """What hung on one throw. Every chance is home's, and a draw counts as half a win."""

    kind: str
    """A roll's kind, or "kickoff", "bounce", "throw_in" or "coin_toss"."""
    what: str
    """Where `kind` does not say it, what was thrown for."""
    side: int
    roll: Roll | None
    """None for dice that are not among the match's rolls."""
    turn: int
    """The place in `match.turns` of the last turn to have started, or 0 before the first."""
    place: int
    """How many of the match's rolls came before it."""
    outcome: str
    odds: Mapping[str, float]
    chances: Mapping[str, float]
    """The win chance that each outcome would leave. They were fixed before the throw."""
    before: float
    """Their average at the odds."""
    draw_before: float
    draw_after: float

    @property
    def after(self) -> float:
        return self.chances[self.outcome]

    @property
    def swing(self) -> float:
        return self.after - self.before

    @property
    def outlook_before(self) -> Outlook:
        return Outlook.of(self.before, self.draw_before)

    @property
    def outlook_after(self) -> Outlook:
        return Outlook.of(self.after, self.draw_after)


@dataclass(frozen=True, slots=True)
class RollChain:
    """A throw with all that came of it: its reroll, and the armour, injury and Regeneration."""

    stakes: tuple[Stake, ...]

    @property
    def swing(self) -> float:
        return sum(stake.swing for stake in self.stakes)


@dataclass(frozen=True, kw_only=True, repr=False)
class Stakes:
    start: float
    """Home's win chance before the first kickoff."""
    swing: float
    """The sum of the rolls' swings: how much of a win the dice gave home, or took."""
    luck: Figure | None
    spread: float
    """The standard deviation of the swing, had fair dice been thrown for the same stakes."""
    throws: tuple[Stake, ...]
    """In order of play."""
    outlooks: tuple[Outlook, ...]
    """As each of `match.turns` starts."""

    @cached_property
    def rolls(self) -> Mapping[int, Stake]:
        """The throws that are among the match's rolls, by index."""
        return {stake.roll.index: stake for stake in self.throws if stake.roll}

    @cached_property
    def turns(self) -> tuple[float, ...]:
        """Home's win chance as each of `match.turns` starts."""
        return tuple(outlook.win_chance for outlook in self.outlooks)

    @cached_property
    def turn_swings(self) -> tuple[float, ...]:
        """Of all dice from each turn's start to the next one's. The first has the opening kick."""
        swings = [0.0] * len(self.outlooks)
        for stake in self.throws:
            swings[stake.turn] += stake.swing
        return tuple(swings)

    @cached_property
    def by_kind(self) -> Mapping[str, float]:
        swings: dict[str, float] = {}
        for stake in self.throws:
            swings[stake.kind] = swings.get(stake.kind, 0.0) + stake.swing
        return swings

    @cached_property
    def plays(self) -> tuple[RollChain, ...]:
        """The largest swing first, whichever way it went."""
        plays: list[list[Stake]] = []
        play_of: dict[int | None, list[Stake]] = {}
        for index, stake in self.rolls.items():
            assert stake.roll
            play = play_of.get(_previous_in_play(stake.roll, self.rolls))
            if play is None:
                play = []
                plays.append(play)
            play.append(stake)
            play_of[index] = play
        # Equal swings stay in order of play, whatever the last bits of this machine's floats.
        whole = (RollChain(tuple(play)) for play in plays)
        return tuple(sorted(whole, key=lambda play: -round(abs(play.swing), 12)))

    def __repr__(self) -> str:
        return f"<Stakes: a swing of {self.swing:+.2f} for home, {self.luck}>"


def weigh(match: Match, weights: Weights | None = None) -> Stakes | None:
    """None for a match without positions."""
    if not match.turns:
        return None
    weights = weights or fitted_weights()
    views = [
        Viewpoint(_opening(match), HOME),
        *(Viewpoint(turn.position, HOME) for turn in match.turns),
    ]
    start, *turns = win_chance(situations(views), weights).tolist()
    found = branches([match])
    rolls, events, total = _rounded_stakes(match, found, weights) if found else ({}, Counter(), 0)
    swing = sum((stake.swing for stake in rolls.values()), 0.0)
    luck = figure(events, total)
    return Stakes(
        start=start,
        swing=swing,
        luck=luck and replace(luck, observed=swing, expected=0.0),
        spread=math.sqrt(exact.variance(events)) / _STEPS,
        throws=tuple(rolls.values()),
        outlooks=tuple(Outlook.of(chance, 0.25) for chance in turns),
    )


@cache
def fitted_weights() -> Weights:
    return tomllib.loads(WEIGHTS_FILE.read_text("utf-8"))


def _previous_in_play(roll: Roll, stakes: Mapping[int, Stake]) -> int | None:
    if roll.replaces is not None:
        return roll.replaces
    if isinstance(roll.detail, Damage):
        return roll.source if roll.detail.armour is None else roll.detail.armour
    if roll.kind in ALLOWS_A_REROLL:
        return roll.index - 1
    if roll.kind == Kind.REGENERATION:  # only the casualty's own dice come between
        for index in range(roll.index - 1, roll.index - 4, -1):
            if (each := stakes.get(index)) and each.roll and each.roll.opponent == roll.player:
                return index
    return None


def _opening(match: Match) -> Position:
    first = next(event for event in match.events if isinstance(event, Kickoff | Turn))
    return (isinstance(first, Kickoff) and at_the_kick(match, first)) or match.turns[0].position


def _rounded_stakes(
    match: Match, found: Branches, weights: Weights
) -> tuple[dict[int, Stake], exact.Events, int]:
    """Each stake as a whole number of steps above its roll's worst, which makes it a score."""
    values = found.stakes(weights)
    steps = np.rint((values - values[:, :1]) * _STEPS).astype(int)
    worst = np.minimum(values[:, 0], 1 - steps[:, -1] / _STEPS)
    chances = worst[:, None] + steps / _STEPS
    away = np.array([roll.side != HOME for roll in found.rolls])
    chances[away], steps[away] = 1 - chances[away], -steps[away]
    averages = chances[:, 0] + ((steps * found.odds).sum(axis=1)) / _STEPS

    stakes, starts = {}, [turn.after for turn in match.turns]
    events: Counter[exact.Distribution] = Counter()
    for roll, scores, by_outcome, before in zip(
        found.rolls, steps.tolist(), chances.tolist(), averages.tolist(), strict=True
    ):
        assert roll.odds is not None
        stakes[roll.index] = Stake(
            str(roll.kind),
            "",
            roll.side,
            roll,
            max(bisect_right(starts, roll.index) - 1, 0),
            roll.index,
            roll.outcome,
            {name: roll.odds.chance(name) for name in roll.odds.names},
            dict(zip(roll.odds.names, by_outcome, strict=False)),
            before,
            0.25,
            0.25,
        )
        events[tuple(zip(scores, roll.odds.ways, strict=False))] += 1
    return stakes, events, int(steps[np.arange(len(steps)), found.came_up].sum())
