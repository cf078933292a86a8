"""The rarest of several figures, allowing for how many were looked at.

Look at twenty fair throwers and one will be "1 in 20". So the figure that is quoted is the chance
that any of the looks would be as rare as the rarest was. That is exact for separate throwers. Looks
at the same dice tend to agree, which makes it a little cautious.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal, NamedTuple

from luckstats.luck.figure import (
    FEW_ROLLS,
    ChiSquare,
    Direction,
    Figure,
    Rarity,
    count_rolls,
    score_events,
)
from luckstats.luck.match.fairness import Fairness
from luckstats.luck.match.overall import Pool, all_face_events, face_events
from luckstats.luck.match.sides import SideLuck
from luckstats.luck.match.tallies import in_verdict
from luckstats.stats import exact, sparse
from luckstats.stats.significance import log10_any_of

About = Literal["verdict", "targets", "high_or_low", "mix"]

_FAR = -5  # below this log10 p, every look is taken to be able to reach it


@dataclass(frozen=True, kw_only=True)
class Standout(Rarity):
    """How often anyone at a fair table of this size is as far from average, up or down."""

    side: int
    own: Figure
    """That thrower's luck, judged alone."""
    throwers: int
    by_targets: bool
    """Whether luck is that of the judged rolls, as when most dice had a target, or of the faces."""


@dataclass(frozen=True, kw_only=True)
class Finding(Rarity):
    """The one figure for a headline: how often a fair log shows anything as rare as `own`."""

    about: About
    own: Figure | ChiSquare
    side: int | None
    """None for the verdict, and for all the throwers' dice together."""
    die: str | None
    looks: int

    @property
    def too_few(self) -> bool:
        return self.rolls <= FEW_ROLLS


class _Look(NamedTuple):
    about: About
    own: Figure | ChiSquare
    chance_of_p: Callable[[float], float]
    """How often fair dice give this look a p so small. A few dice can't give every p."""
    side: int | None = None
    die: str | None = None


def judged_by_targets(with_target: int, without_target: int) -> bool:
    """Whether a table is ranked by its successes, and not by how high its dice fell."""
    return with_target >= without_target


def standout_among(
    lucks: Mapping[int, Figure], direction: Direction, *, by_targets: bool
) -> Standout | None:
    """The luckiest or the unluckiest. None for one thrower, and if nobody's dice went that way.

    `lucks` are by the thrower's place. Each is taken to have dice enough to reach any p.
    """
    that_way = [side for side, own in lucks.items() if own.direction == direction]
    if len(lucks) < 2 or not that_way:
        return None
    side = min(that_way, key=lambda side: lucks[side].log10_p)
    return Standout(
        log10_p=log10_any_of(lucks[side].log10_p, len(lucks)),
        rolls=lucks[side].rolls,
        side=side,
        own=lucks[side],
        throwers=len(lucks),
        by_targets=by_targets,
    )


def standout(sides: Sequence[SideLuck], direction: Direction) -> Standout | None:
    """The luckiest or unluckiest of one log, where a thrower's few dice may not reach every p."""
    rolls = [roll for side in sides for roll in side.rolls]
    without_target = sum(len(roll.dice) for roll in rolls if roll.odds is None)
    by_targets = judged_by_targets(count_rolls(rolls).total(), without_target)
    looks = list(_targets(sides) if by_targets else _all_faces(sides))
    lucks = {
        look.side: look.own
        for look in looks
        if look.side is not None and isinstance(look.own, Figure)
    }
    found = standout_among(lucks, direction, by_targets=by_targets)
    if found is None:
        return None
    rarest = next(look for look in looks if look.side == found.side)
    return replace(found, log10_p=_log10_any(rarest, looks))


def finding(
    sides: Sequence[SideLuck], verdict: Figure | None, fairness: Mapping[str, Fairness]
) -> Finding | None:
    looks = list(_verdict(sides, verdict) if verdict else _targets(sides))
    # Where every die had a target, the successes already tell whether the dice ran high.
    without_target = {r.die for side in sides for r in side.rolls if r.dice and r.odds is None}
    for name, together in fairness.items():
        pools: dict[int | None, Pool] = {
            side.side: pool for side in sides if (pool := side.overall.pools[name]).luck
        }
        if len(pools) > 1:
            pools[None] = together.pool
        for side, pool in pools.items():
            looks += _faces(pool, side, high_or_low=name in without_target)
    looks = [look for look in looks if look.own.rolls > FEW_ROLLS] or looks
    if not looks:
        return None
    rarest = min(looks, key=lambda look: look.own.log10_p)
    return Finding(
        log10_p=_log10_any(rarest, looks),
        rolls=rarest.own.rolls,
        about=rarest.about,
        own=rarest.own,
        side=rarest.side,
        die=rarest.die,
        looks=len(looks),
    )


def _log10_any(rarest: _Look, looks: Sequence[_Look]) -> float:
    own = rarest.own
    if len(looks) == 1:
        return own.log10_p
    if own.log10_p < _FAR:
        return log10_any_of(own.log10_p, len(looks))
    none_other = math.prod(1 - look.chance_of_p(own.p) for look in looks if look is not rarest)
    return math.log10(1 - (1 - own.p) * none_other)


def _verdict(sides: Sequence[SideLuck], verdict: Figure) -> Iterator[_Look]:
    events, _ = score_events(*(count_rolls(filter(in_verdict, side.rolls)) for side in sides))
    yield _Look("verdict", verdict, partial(exact.chance_of_p, events))


def _targets(sides: Iterable[SideLuck]) -> Iterator[_Look]:
    for side in sides:
        if side.luck:
            events, _ = score_events(count_rolls(filter(in_verdict, side.rolls)))
            yield _Look("targets", side.luck, partial(exact.chance_of_p, events), side.side)


def _all_faces(sides: Iterable[SideLuck]) -> Iterator[_Look]:
    """Each thrower's dice of every sort, as one score."""
    for side in sides:
        if luck := side.overall.luck:
            events, _, _ = all_face_events(side.overall)
            yield _Look("high_or_low", luck, partial(exact.chance_of_p, events), side.side)


def _faces(pool: Pool, side: int | None, *, high_or_low: bool) -> Iterator[_Look]:
    die, is_coin = pool.die, len(pool.counts) == 2
    # A coin's mix is the same test as its luck.
    if pool.luck and (high_or_low or is_coin):
        events, _ = face_events(die, pool.counts)
        yield _Look("high_or_low", pool.luck, partial(exact.chance_of_p, events), side, die.name)
    if pool.mix and not is_coin:
        ranked = partial(sparse.chance_of_p, die.ways, pool.mix.rolls)
        yield _Look("mix", pool.mix, ranked if pool.mix.rough else lambda p: p, side, die.name)
