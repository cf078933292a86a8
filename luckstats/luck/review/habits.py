"""How often each side did each thing, of the times that it could have."""

from collections import Counter
from collections.abc import Iterable, Sequence

from luckstats.luck.review import assists, last_turn, routes
from luckstats.luck.review.point import Habit, Point, PointKind
from luckstats.luck.review.rerolls import Offer, last_turns
from luckstats.model import AWAY, HOME, Match, Roll

Habits = dict[PointKind, Habit]


def habits(
    match: Match, risks: Sequence[Roll], offers: Sequence[Offer], found: Sequence[Point]
) -> tuple[Habits, Habits]:
    """Of every point that was found, listed or not."""
    chances = {
        PointKind.EARLY_RISK: _by_side(roll.side for roll in risks),
        PointKind.SAFER_ROUTE: routes.chances(match),
        PointKind.FREE_ASSIST: assists.chances(match),
        PointKind.REROLL_KEPT: _by_side(offer.roll.side for offer in offers if offer.ends_turn),
        PointKind.REROLL_SPENT: _by_side(offer.roll.side for offer in offers if offer.spent),
        PointKind.REROLLS_UNUSED: _by_side(turn.side for turn in last_turns(match)),
        PointKind.RUN_NOT_TRIED: last_turn.chances(match),
    }
    cases = Counter((point.side, point.kind) for point in found)
    home, away = (
        {kind: Habit(cases[side, kind], counts[side]) for kind, counts in chances.items()}
        for side in (HOME, AWAY)
    )
    return home, away


def _by_side(sides: Iterable[int]) -> tuple[int, int]:
    counts = Counter(sides)
    return counts[HOME], counts[AWAY]
