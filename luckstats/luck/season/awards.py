"""Who has a claim to each of a season's awards."""

from collections.abc import Iterator, Sequence
from enum import auto
from typing import NamedTuple

from luckstats.luck.figure import Degree, Figure, Rarity, figure, frequency, yes_or_no
from luckstats.luck.season.pooled import SeasonLuck
from luckstats.luck.season.standings import Result
from luckstats.model import CheckOutcome, Kind
from luckstats.model.names import Name


class Award(Name):
    UNLUCKIEST = auto()
    LUCKIEST = auto()
    DOUBLE_SKULLS = auto()
    WORST_RUSHER = auto()
    WORST_DODGER = auto()
    ROBBED = auto()
    WON_DESPITE_THE_DICE = auto()


_FOR_FAILING: dict[str, Award] = {Kind.RUSH: Award.WORST_RUSHER, Kind.DODGE: Award.WORST_DODGER}


class Claim(NamedTuple):
    award: Award
    rank: float
    """The lowest wins."""
    figure: Figure


class MatchAward(NamedTuple):
    award: Award
    result: Result
    side: int
    rarity: Rarity
    among: int
    """How many matches it was chosen from."""


def claims(coach: SeasonLuck) -> Iterator[Claim]:
    """Nobody wins an award for luck with even dice, or with only a few."""
    if (net := coach.net) and _is_notable(net):
        yield Claim(
            Award.LUCKIEST if net.direction == "lucky" else Award.UNLUCKIEST, net.log10_p, net
        )
    own = coach.own
    throws = {yes_or_no(1, 6**2): own.two_dice, yes_or_no(1, 6**3): own.three_dice}
    if own.all_skulls and (skulls := figure(throws, own.all_skulls, good=False)):
        # Of two coaches with as many, the one who was due fewer wins.
        yield Claim(Award.DOUBLE_SKULLS, -own.all_skulls - 1 / (1 + skulls.expected), skulls)
    for kind in coach.game.awards_for_failing:
        if kind in coach.kinds:
            falls = frequency(coach.kinds[kind].counts, CheckOutcome.FAILED, good=False)
            if falls and falls.direction == "unlucky" and _is_notable(falls):
                yield Claim(_FOR_FAILING[kind], falls.log10_p, falls)


def match_awards(results: Sequence[Result]) -> Iterator[MatchAward]:
    """The worst dice that didn't win and the worst that did: by swing, or else by verdict."""
    decided = [result for result in results if result.counts and result.stands_as_played]
    field = [result for result in decided if result.swing is not None] or decided
    for award, won in ((Award.ROBBED, False), (Award.WON_DESPITE_THE_DICE, True)):
        sides = [(r, side) for r in field for side in (0, 1) if (r.margin(side) > 0) == won]
        worst = min(sides, key=lambda pair: _luck_of_side(*pair), default=None)
        if worst and _luck_of_side(*worst) < 0:
            result, side = worst
            log10_p = result.verdict_log10_p if result.swing is None else result.swing_log10_p
            rarity = Rarity(log10_p=log10_p, rolls=sum(each.rolls for each in result.sides))
            if rarity.degree != Degree.EVEN:
                yield MatchAward(award, result, side, rarity, len(field))


def _luck_of_side(result: Result, side: int) -> float:
    if result.swing is not None:
        return result.swing_for(side)
    return result.verdict_log10_p if result.sides[side].surplus < 0 else 0.0


def _is_notable(luck: Figure) -> bool:
    return not luck.too_few and luck.degree != Degree.EVEN
