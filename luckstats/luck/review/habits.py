"""How often a side did each thing, of the times that it could have."""

from bisect import bisect_right
from collections.abc import Sequence

from luckstats.luck.review.point import Habit, Point, PointKind
from luckstats.luck.review.rerolls import Offer, last_turns
from luckstats.model import Kind, Match, Roll


def habits(
    match: Match, side: int, risks: Sequence[Roll], offers: Sequence[Offer], found: Sequence[Point]
) -> dict[PointKind, Habit]:
    """Of every point that was found, listed or not."""
    firsts = [roll for roll in match.rolls if roll.side == side and not roll.reroll]
    starts = [activation.after for activation in match.activations]
    moves = {bisect_right(starts, r.index) for r in firsts if r.kind in (Kind.DODGE, Kind.RUSH)}
    own = [offer for offer in offers if offer.roll.side == side]
    chances = {
        PointKind.EARLY_RISK: sum(roll.side == side for roll in risks),
        PointKind.SAFER_ROUTE: len(moves),
        PointKind.FREE_ASSIST: sum(roll.kind == Kind.BLOCK for roll in firsts),
        PointKind.REROLL_KEPT: sum(offer.ends_turn for offer in own),
        PointKind.REROLL_SPENT: sum(offer.spent for offer in own),
        PointKind.REROLLS_UNUSED: sum(turn.side == side for turn in last_turns(match)),
    }
    kinds = [point.kind for point in found if point.side == side]
    return {kind: Habit(kinds.count(kind), count) for kind, count in chances.items()}
