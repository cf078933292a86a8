"""What a coach might have done differently, judged by the odds and never by how it came out."""

from luckstats.luck.review.point import Habit, Point, PointKind, Praise, PraiseKind, Review
from luckstats.luck.stakes import Stakes
from luckstats.model import Match

__all__ = ["Habit", "Point", "PointKind", "Praise", "PraiseKind", "Review", "review"]


def review(match: Match, stakes: Stakes | None) -> Review:
    """Empty for a match without positions."""
    return Review()
