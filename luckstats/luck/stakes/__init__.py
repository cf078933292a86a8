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
from itertools import islice
from pathlib import Path
from typing import NamedTuple, Self

from luckstats.games.blood_bowl import after
from luckstats.luck.figure import Figure, figure
from luckstats.luck.stakes import outcomes
from luckstats.luck.stakes.forest import Forest
from luckstats.luck.stakes.outcomes.complete_positions import PositionCompleter
from luckstats.luck.stakes.tree import Leaf, Throw
from luckstats.luck.stakes.value import formula
from luckstats.luck.stakes.value.features import features
from luckstats.luck.stakes.value.later_drives import Weights
from luckstats.memory import collector_paused
from luckstats.model import Match, Position, Roll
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
    """The average of `chances`, weighted by `odds`."""
    draw_before: float
    draw_after: float

    @property
    def after(self) -> float:
        return self.chances[self.outcome]

    @property
    def swing(self) -> float:
        return self.after - self.before

    @property
    def outlook_after(self) -> Outlook:
        return Outlook.of(self.after, self.draw_after)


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
    """Home's outlook as each of `match.turns` starts."""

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
        """The dice's swing from each turn's start to the next. The first has the opening kick."""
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

    def __repr__(self) -> str:
        return f"<Stakes: a swing of {self.swing:+.2f} for home, {self.luck}>"


@collector_paused()
def weigh(match: Match, weights: Weights | None = None) -> Stakes | None:
    """The stakes of every throw in the match. None for a match without positions."""
    if not match.turns:
        return None
    completer = PositionCompleter(match)
    starts, throws = completer.turn_starts(), outcomes.throws(match, completer)
    starts = [_before_the_kick(starts[0]), *starts]
    forest = Forest([*map(Leaf, starts), *(b.leads_to for each in throws for b in each.branches)])
    of_leaves = formula.outlooks(features(forest.leaves), weights or fitted_weights())
    values = iter(forest.values(of_leaves).clip(0, 1).T.tolist())
    start, *turns = (Outlook.of(*each) for each in islice(values, len(starts)))

    stakes, total = [], 0
    events: Counter[exact.Distribution] = Counter()
    for throw in throws:
        stake, scores = _stake(throw, list(islice(values, len(throw.branches))))
        stakes.append(stake)
        least = min(scores.values())  # so that throws with the same gaps are one event
        events[tuple((scores[each.outcome] - least, each.ways) for each in throw.branches)] += 1
        total += scores[throw.came_up] - least
    swing = sum((stake.swing for stake in stakes), 0.0)
    luck = figure(events, total)
    return Stakes(
        start=start.win_chance,
        swing=swing,
        luck=luck and replace(luck, observed=swing, expected=0.0),
        spread=math.sqrt(exact.variance(events)) / _STEPS,
        throws=tuple(stakes),
        outlooks=tuple(turns),
    )


@cache
def fitted_weights() -> Weights:
    return tomllib.loads(WEIGHTS_FILE.read_text("utf-8"))


def _before_the_kick(first_turn: Position) -> Position:
    return after.drive_ended(first_turn, first_turn.receiving)._replace(turns=(0, 0))


def _stake(throw: Throw, values: list[list[float]]) -> tuple[Stake, dict[str, int]]:
    """The throw's stake, and a score for each outcome: its win chance in whole steps."""
    all_ways = sum([branch.ways for branch in throw.branches])
    odds, scores, chances = {}, {}, {}
    before = draw_before = draw_after = 0.0
    for (outcome, ways, _), (chance, draw) in zip(throw.branches, values, strict=True):
        odds[outcome] = ways / all_ways
        scores[outcome] = round(chance * _STEPS)
        chances[outcome] = scores[outcome] / _STEPS
        before += odds[outcome] * chances[outcome]
        draw_before += odds[outcome] * draw
        if outcome == throw.came_up:
            draw_after = draw
    stake = Stake(
        kind=str(throw.kind),
        what=throw.what,
        side=throw.side,
        roll=throw.roll,
        turn=throw.turn,
        place=throw.after,
        outcome=throw.came_up,
        odds=odds,
        chances=chances,
        before=before,
        draw_before=draw_before,
        draw_after=draw_after,
    )
    return stake, scores
