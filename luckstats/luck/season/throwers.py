"""Many logs of plain dice, pooled by thrower and by die."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from luckstats.games import plain
from luckstats.luck.figure import Direction, Figure, figure
from luckstats.luck.match.fairness import Fairness, fairness_of
from luckstats.luck.match.finding import Standout
from luckstats.luck.match.overall import Overall, all_face_events
from luckstats.luck.season.pooled import MatchTally, SeasonLuck, in_a_league_of, summed_pools
from luckstats.wording import name_key


@dataclass(frozen=True)
class Throwers:
    each: Sequence[SeasonLuck]
    """In order of their first log."""

    @cached_property
    def fairness(self) -> dict[str, Fairness]:
        """By name, each die that was thrown, over all its throwers."""
        pools = summed_pools(thrower.own.pools for thrower in self.each)
        dice = (die for die in plain.dice_named(pools) if any(pools.get(die.name, ())))
        return {die.name: fairness_of(die, pools[die.name]) for die in dice}

    def standout(self, direction: Direction) -> Standout | None:
        """The luckiest or unluckiest, allowing for how many there are. Its side is their place."""
        without_target = sum(thrower.own.without_target for thrower in self.each)
        by_targets = sum(thrower.own.judged.total() for thrower in self.each) >= without_target
        figures = [t.own_dice if by_targets else _all_faces(t.luck.overall) for t in self.each]
        judged = {place: own for place, own in enumerate(figures) if own}
        that_way = [place for place, own in judged.items() if own.direction == direction]
        if len(judged) < 2 or not that_way:
            return None
        place = min(that_way, key=lambda place: judged[place].log10_p)
        return Standout(
            log10_p=in_a_league_of(len(judged), judged[place]).log10_p,
            rolls=judged[place].rolls,
            side=place,
            own=judged[place],
            throwers=len(judged),
            by_targets=by_targets,
        )


def _all_faces(overall: Overall) -> Figure | None:
    events, total, unit = all_face_events(overall)
    return figure(events, total, unit=unit)


def pooled_throwers(logs: Sequence[tuple[MatchTally, Sequence[str]]]) -> Throwers:
    """From each log's tally, and the names that its sides go by."""
    found: dict[str, SeasonLuck] = {}
    for tally, names in logs:
        for side, name in enumerate(names):
            thrower = found.setdefault(name_key(name), SeasonLuck(tally.match.system, name))
            thrower.played.append((tally, side))
    return Throwers(list(found.values()))
