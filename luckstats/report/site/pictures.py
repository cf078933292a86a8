"""Where things go in a site's pictures, in per cent from the left and from the bottom."""

import math
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from luckstats.luck.season.standings import Standing
from luckstats.report.addresses import coach_path
from luckstats.report.site.shared import clipped, signed

_MOST_SPOTS = 150
_MOST_NAMES = 12
_MOST_STEPS = 300
_REACH = 40  # how far from the middle the furthest spot lies
_NAME_WIDTH, _NAME_HEIGHT = 24, 6  # on a phone


class Spot(NamedTuple):
    x: float
    y: float
    coach: str
    path: str
    text: str
    named: bool


class Scatter(NamedTuple):
    spots: list[Spot]
    of: int
    """How many coaches there are, with or without a spot."""
    in_wins: bool
    """Whether luck is the swings, or else successes less expectation."""
    across: list[tuple[float, str]]
    up: list[tuple[float, str]]
    """Each axis's ticks."""


class Running(NamedTuple):
    points: str
    """For an SVG 100 units square, whose y runs down."""
    up: list[tuple[float, str]]


def scatter(game: str, table: Sequence[Standing]) -> Scatter:
    """Luck against results. In a large table, the coaches who have played most."""
    in_wins = 2 * sum(row.weighed for row in table) >= sum(row.played for row in table)
    rows = sorted(table, key=lambda row: -row.played)[:_MOST_SPOTS]
    lucks = [row.dice_wins if in_wins else row.surplus for row in rows]
    records = [row.won - row.lost for row in rows]
    wide, high = max([0.5, *map(abs, lucks)]), max([1, *map(abs, records)])
    places = [(_at(x, wide), _at(y, high)) for x, y in zip(lucks, records, strict=True)]
    named = _with_room_for_a_name(places)
    unit = "wins from the dice" if in_wins else "net successes"
    spots = [
        Spot(
            *places[at],
            clipped(row.coach, 18),
            coach_path(game, row.coach),
            f"{clipped(row.coach)}: won {row.won}, lost {row.lost}; {signed(lucks[at])} {unit}",
            at in named,
        )
        for at, row in enumerate(rows)
    ]
    return Scatter(spots, len(table), in_wins, _ticks(wide), _ticks(high, whole=True))


def running(surpluses: Sequence[float]) -> Running:
    totals = [0.0, *accumulate(surpluses)]
    high, last = max(1.0, *map(abs, totals)), len(surpluses)
    steps = [*range(0, last, last // _MOST_STEPS + 1), last]
    points = (f"{100 * at / last:.1f},{100 - _at(totals[at], high):.1f}" for at in steps)
    return Running(" ".join(points), _ticks(high))


def _at(value: float, furthest: float) -> float:
    return round(50 + _REACH * value / furthest, 1)


def _ticks(furthest: float, *, whole: bool = False) -> list[tuple[float, str]]:
    """Zero, and a round number on either side."""
    power = 10 ** math.floor(math.log10(furthest))
    step = math.floor(furthest / power) * power
    digits = 0 if whole or step >= 1 else 1
    return [(_at(value, furthest), signed(value, digits)) for value in (-step, 0, step)]


def _with_room_for_a_name(places: Sequence[tuple[float, float]]) -> list[int]:
    """The furthest out first, so long as their names don't run into each other."""
    named: list[int] = []
    for at in sorted(range(len(places)), key=lambda at: -math.dist(places[at], (50, 50))):
        x, y = places[at]
        apart = all(
            abs(x - places[other][0]) > _NAME_WIDTH or abs(y - places[other][1]) > _NAME_HEIGHT
            for other in named
        )
        if apart and len(named) < _MOST_NAMES:
            named.append(at)
    return named
