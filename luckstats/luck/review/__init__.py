"""What a coach might have done differently, judged by the odds and never by how it came out."""

from collections import Counter
from collections.abc import Iterable, Sequence

from luckstats.luck.review import assists, early_risks, last_turn, rerolls, routes
from luckstats.luck.review.point import (
    Habit,
    Point,
    PointKind,
    Praise,
    PraiseKind,
    Review,
    worth_listing,
)
from luckstats.luck.review.praise import well_done
from luckstats.luck.stakes import Stakes
from luckstats.model import AWAY, HOME, Match, Roll

__all__ = ["Habit", "Point", "PointKind", "Praise", "PraiseKind", "Review", "review"]


def review(match: Match, stakes: Stakes | None) -> Review:
    """Empty for a match without positions. One without moves has only its points on rerolls."""
    if stakes is None:
        return Review()
    offers = rerolls.offers(match, stakes)
    found = [
        *rerolls.kept(match, offers),
        *rerolls.spent(match, offers),
        *rerolls.unused(match, offers),
    ]
    if not match.activations:
        return Review(points=_listed(found))
    risks = early_risks.first_risks(match, stakes)
    found += early_risks.find(match, stakes, risks)
    for finder in (routes, assists, last_turn):
        found += finder.find(match, stakes)
    listed = _listed(found)
    return Review(
        points=listed,
        well_done=(
            well_done(match, HOME, risks, offers, listed),
            well_done(match, AWAY, risks, offers, listed),
        ),
        habits=_habits(match, risks, offers, found),
    )


def _listed(found: list[Point]) -> tuple[Point, ...]:
    return tuple(
        point
        for side in (HOME, AWAY)
        for point in worth_listing(each for each in found if each.side == side)
    )


def _habits(
    match: Match,
    risks: Sequence[Roll],
    offers: Sequence[rerolls.RerollOffer],
    found: Sequence[Point],
) -> tuple[dict[PointKind, Habit], dict[PointKind, Habit]]:
    """How often each side did each thing. Every point that was found counts, listed or not."""
    chances = {
        PointKind.EARLY_RISK: _by_side(roll.side for roll in risks),
        PointKind.SAFER_ROUTE: routes.chances(match),
        PointKind.FREE_ASSIST: assists.chances(match),
        PointKind.REROLL_KEPT: _by_side(offer.roll.side for offer in offers if offer.ends_turn),
        PointKind.REROLL_SPENT: _by_side(offer.roll.side for offer in offers if offer.spent),
        PointKind.REROLLS_UNUSED: _by_side(turn.side for turn in rerolls.last_turns(match)),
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
