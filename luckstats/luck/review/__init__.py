"""What a coach might have done differently, judged by the odds and never by how it came out."""

from luckstats.luck.review import assists, early_risks, last_turn, ranking, rerolls, routes
from luckstats.luck.review.habits import habits
from luckstats.luck.review.point import Habit, Point, PointKind, Praise, PraiseKind, Review
from luckstats.luck.review.praise import well_done
from luckstats.luck.stakes import Stakes
from luckstats.model import AWAY, HOME, Match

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
        habits=habits(match, risks, offers, found),
    )


def _listed(found: list[Point]) -> tuple[Point, ...]:
    return tuple(
        point
        for side in (HOME, AWAY)
        for point in ranking.best(each for each in found if each.side == side)
    )
