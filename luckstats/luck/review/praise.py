"""One thing that a coach did well, by the odds that they chose and not by how the dice fell."""

from collections.abc import Iterator, Sequence

from luckstats.luck.review.early_risks import safe_movers
from luckstats.luck.review.point import Point, PointKind, Praise, PraiseKind
from luckstats.luck.review.rerolls import RerollOffer
from luckstats.model import BlockDice, IfFailed, Match, Roll

ENOUGH_TURNS, ENOUGH_REROLLS, ENOUGH_BLOCKS = 4, 3, 15
"""With fewer, doing it right every time is no feat."""
NEARLY_ALL = 0.9


def well_done(
    match: Match,
    side: int,
    risks: Sequence[Roll],
    offers: Sequence[RerollOffer],
    found: Sequence[Point],
) -> Praise | None:
    """The first praise that is true, and that none of the side's points speaks against."""
    against = {point.kind for point in found if point.side == side}
    for kind, count, out_of in _true_of(match, side, risks, offers):
        if against.isdisjoint(_AT_ODDS_WITH[kind]):
            return Praise(side=side, kind=kind, count=count, out_of=out_of)
    return None


def _true_of(
    match: Match, side: int, risks: Sequence[Roll], offers: Sequence[RerollOffer]
) -> Iterator[tuple[PraiseKind, int, int]]:
    own = [roll for roll in risks if roll.side == side]
    if len(own) >= ENOUGH_TURNS and not any(
        roll.position and safe_movers(roll.position, roll) for roll in own
    ):
        yield PraiseKind.RISKS_LAST, len(own), len(own)

    spent = [offer for offer in offers if offer.spent and offer.roll.side == side]
    if len(spent) >= ENOUGH_REROLLS and all(offer.ends_turn for offer in spent):
        yield PraiseKind.REROLLS_ON_BIG_ROLLS, len(spent), len(spent)

    blocks = [
        (roll, len(roll.faces) > 1 and not roll.detail.defender_chooses)
        for roll in match.rolls
        if roll.side == side and not roll.reroll and isinstance(roll.detail, BlockDice)
    ]
    weak = [roll for roll, is_strong in blocks if not is_strong]
    if len(blocks) >= ENOUGH_BLOCKS:
        if len(blocks) - len(weak) >= NEARLY_ALL * len(blocks):
            yield PraiseKind.STRONG_BLOCKS, len(blocks) - len(weak), len(blocks)
        if all(roll.if_failed == IfFailed.TEAM_REROLL for roll in weak):
            yield PraiseKind.NO_BARE_BLOCKS, len(blocks), len(blocks)


_AT_ODDS_WITH = {
    PraiseKind.RISKS_LAST: {PointKind.EARLY_RISK},
    PraiseKind.STRONG_BLOCKS: {PointKind.FREE_ASSIST},
    PraiseKind.NO_BARE_BLOCKS: {PointKind.FREE_ASSIST},
    PraiseKind.REROLLS_ON_BIG_ROLLS: {PointKind.REROLL_KEPT, PointKind.REROLLS_UNUSED},
}
