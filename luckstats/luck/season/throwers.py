"""Many logs of plain dice, pooled by thrower and by die."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from luckstats.games import plain
from luckstats.luck.figure import Direction
from luckstats.luck.match.fairness import Fairness, fairness_of
from luckstats.luck.match.finding import Standout, judged_by_targets, standout_among
from luckstats.luck.season.pooled import MatchTally, SeasonLuck, summed_pools
from luckstats.wording import name_key


@dataclass(frozen=True)
class Throwers:
    each: Sequence[SeasonLuck]
    """The throwers, in order of their first log."""

    @cached_property
    def fairness(self) -> dict[str, Fairness]:
        """By name, each die that was thrown, over all its throwers."""
        pools = summed_pools(thrower.own.pools for thrower in self.each)
        dice = (die for die in plain.dice_named(pools) if any(pools.get(die.name, ())))
        return {die.name: fairness_of(die, pools[die.name]) for die in dice}

    def standout(self, direction: Direction) -> Standout | None:
        """The luckiest or unluckiest, allowing for how many there are. Its side is their place."""
        by_targets = judged_by_targets(
            sum(thrower.own.judged.total() for thrower in self.each),
            sum(thrower.own.without_target for thrower in self.each),
        )
        figures = (t.own_dice if by_targets else t.luck.overall.luck for t in self.each)
        lucks = {place: own for place, own in enumerate(figures) if own}
        return standout_among(lucks, direction, by_targets=by_targets)


def pooled_throwers(logs: Sequence[tuple[MatchTally, Sequence[str]]]) -> Throwers:
    """Pools the throwers, from each log's tally and the names that its sides go by."""
    found: dict[str, SeasonLuck] = {}
    for tally, names in logs:
        for side, name in enumerate(names):
            thrower = found.setdefault(name_key(name), SeasonLuck(tally.match.system, name))
            thrower.played.append((tally, side))
    return Throwers(list(found.values()))
