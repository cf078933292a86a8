"""What the dice were worth: how much win chance each roll gave or took.

Before a roll is thrown, each of its outcomes gets a stake: the win chance that it would leave.
The roll's swing is the stake that came up, less the stakes' average. Stakes use nothing from the
throw or after it, so under fair dice swings average zero however poor the model is.
"""

import math
import tomllib
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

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


@dataclass(frozen=True, slots=True)
class Stake:
    """What hung on one roll. Every chance is home's, and a draw counts as half a win."""

    roll: Roll
    chances: Mapping[str, float]
    """The win chance that each outcome would leave. They were fixed before the throw."""
    before: float
    """Their average at the roll's odds."""

    @property
    def after(self) -> float:
        return self.chances[self.roll.outcome]

    @property
    def swing(self) -> float:
        return self.after - self.before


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
    rolls: Mapping[int, Stake]
    """By the roll's index, in order of play."""
    turns: tuple[float, ...]
    """Home's win chance as each of `match.turns` starts."""

    @cached_property
    def plays(self) -> tuple[RollChain, ...]:
        """The largest swing first, whichever way it went."""
        plays: list[list[Stake]] = []
        play_of: dict[int | None, list[Stake]] = {}
        for stake in self.rolls.values():
            play = play_of.get(_previous_in_play(stake.roll, self.rolls))
            if play is None:
                play = []
                plays.append(play)
            play.append(stake)
            play_of[stake.roll.index] = play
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
    rolls, events, total = _rounded_stakes(found, weights) if found else ({}, Counter(), 0)
    swing = sum((stake.swing for stake in rolls.values()), 0.0)
    luck = figure(events, total)
    return Stakes(
        start=start,
        swing=swing,
        luck=luck and replace(luck, observed=swing, expected=0.0),
        spread=math.sqrt(exact.variance(events)) / _STEPS,
        rolls=rolls,
        turns=tuple(turns),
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
            if index in stakes and stakes[index].roll.opponent == roll.player:
                return index
    return None


def _opening(match: Match) -> Position:
    first = next(event for event in match.events if isinstance(event, Kickoff | Turn))
    return (isinstance(first, Kickoff) and at_the_kick(match, first)) or match.turns[0].position


def _rounded_stakes(
    found: Branches, weights: Weights
) -> tuple[dict[int, Stake], exact.Events, int]:
    """Each stake as a whole number of steps above its roll's worst, which makes it a score."""
    values = found.stakes(weights)
    steps = np.rint((values - values[:, :1]) * _STEPS).astype(int)
    worst = np.minimum(values[:, 0], 1 - steps[:, -1] / _STEPS)
    chances = worst[:, None] + steps / _STEPS
    away = np.array([roll.side != HOME for roll in found.rolls])
    chances[away], steps[away] = 1 - chances[away], -steps[away]
    averages = chances[:, 0] + ((steps * found.odds).sum(axis=1)) / _STEPS

    stakes = {}
    events: Counter[exact.Distribution] = Counter()
    for roll, scores, by_outcome, before in zip(
        found.rolls, steps.tolist(), chances.tolist(), averages.tolist(), strict=True
    ):
        assert roll.odds is not None
        stakes[roll.index] = Stake(
            roll, dict(zip(roll.odds.names, by_outcome, strict=False)), before
        )
        events[tuple(zip(scores, roll.odds.ways, strict=False))] += 1
    return stakes, events, int(steps[np.arange(len(steps)), found.came_up].sum())
