"""Which of a side's points are worth a line."""

from collections.abc import Iterable

from luckstats.luck.review.point import Point

MOST_POINTS = 3
LEAST_AT_STAKE = 0.002
"""One step of the stakes. Below it a side's game counts as clean."""
REPEAT_COUNTS = 0.5
"""Each time a kind is listed, its other points count for this much less when the next is picked."""


def best(points: Iterable[Point]) -> list[Point]:
    """With the most at stake first, and no two about one play."""
    left = [point for point in points if point.at_stake >= LEAST_AT_STAKE]
    picked: list[Point] = []
    while left and len(picked) < MOST_POINTS:
        kinds = [point.kind for point in picked]
        top = max(left, key=lambda point: point.at_stake * REPEAT_COUNTS ** kinds.count(point.kind))
        picked.append(top)
        left = [point for point in left if point is not top and not _same_play(point, top)]
    return sorted(picked, key=lambda point: -point.at_stake)


def _same_play(one: Point, other: Point) -> bool:
    if one.activation is not None and one.activation == other.activation:
        return True
    return not set(one.rolls).isdisjoint(other.rolls)
