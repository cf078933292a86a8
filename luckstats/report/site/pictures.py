"""Where things go in a site's pictures, in per cent from the left and from the bottom."""

import math
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from luckstats.luck.season.standings import Standing
from luckstats.report.addresses import coach_path
from luckstats.report.site.shared import clipped, signed
from luckstats.wording import without_isolation

_MOST_SPOTS = 150
_MOST_NAMES = 12
_MOST_STEPS = 300
_REACH = 40  # how far from the middle the furthest spot lies
# The scatter plot's sizes in pixels, as scatter.css has them on a small phone.
_WIDTH, _HEIGHT = 280, 338
_DOT, _GAP, _LINE = 6, 9, 14  # a dot's radius, from its centre to a name, and a name's height


class _Frame(NamedTuple):
    left: float
    right: float
    bottom: float
    top: float

    def overlaps(self, other: "_Frame") -> bool:
        across = self.left < other.right and other.left < self.right
        return across and self.bottom < other.top and other.bottom < self.top

    def is_inside(self, other: "_Frame") -> bool:
        across = other.left <= self.left and self.right <= other.right
        return across and other.bottom <= self.bottom and self.top <= other.top


_LABEL_AREA = _Frame(0, _WIDTH, 21, _HEIGHT - 21)  # clear of the corners' words


class Spot(NamedTuple):
    x: float
    y: float
    coach: str
    path: str
    text: str
    label: str
    """Where the name goes, such as "below left". Empty if there is no room for it."""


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
    """The line's points, for an SVG 100 units square, whose y runs down."""
    up: list[tuple[float, str]]


def scatter(game: str, table: Sequence[Standing]) -> Scatter:
    """Luck against results. In a large table, the coaches who have played most."""
    in_wins = 2 * sum(row.weighed for row in table) >= sum(row.played for row in table)
    rows = sorted(table, key=lambda row: -row.played)[:_MOST_SPOTS]
    lucks = [row.dice_wins if in_wins else row.surplus for row in rows]
    records = [row.won - row.lost for row in rows]
    wide, high = max([0.5, *map(abs, lucks)]), max([1, *map(abs, records)])
    places = [(_at(x, wide), _at(y, high)) for x, y in zip(lucks, records, strict=True)]
    names = [clipped(row.coach, 18) for row in rows]
    labels = _labels(places, names)
    unit = "wins from the dice" if in_wins else "net successes"
    spots = [
        Spot(
            *places[at],
            names[at],
            coach_path(game, row.coach),
            f"{clipped(row.coach)}: won {row.won}, lost {row.lost}; {signed(lucks[at])} {unit}",
            labels.get(at, ""),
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


def _labels(places: Sequence[tuple[float, float]], names: Sequence[str]) -> dict[int, str]:
    """Where to put each name that fits clear of dots and other names. Outlying spots go first."""
    centres = [(x * _WIDTH / 100, y * _HEIGHT / 100) for x, y in places]
    dots = [_Frame(x - _DOT, x + _DOT, y - _DOT, y + _DOT) for x, y in centres]
    labels: dict[int, str] = {}
    taken: list[_Frame] = []
    for at in sorted(range(len(places)), key=lambda at: -math.dist(places[at], (50, 50))):
        others = [*taken, *dots[:at], *dots[at + 1 :]]
        for label, box in _boxes(*centres[at], _width(names[at])):
            if box.is_inside(_LABEL_AREA) and not any(map(box.overlaps, others)):
                labels[at] = label
                taken.append(box)
                break
        if len(labels) == _MOST_NAMES:
            break
    return labels


def _boxes(x: float, y: float, width: float) -> Iterator[tuple[str, _Frame]]:
    """Places for a name, inward first. Each spans its dot's x, so it holds on wider screens too."""
    for side in ("left", "right") if x > _WIDTH / 2 else ("right", "left"):
        for level, rise, behind in (
            ("beside", 0, 0),
            ("below", -_LINE, _DOT),
            ("above", _LINE, _DOT),
        ):
            ahead = width - behind if rise else width + _GAP
            left, right = (x - behind, x + ahead) if side == "right" else (x - ahead, x + behind)
            yield f"{level} {side}", _Frame(left, right, y + rise - _LINE / 2, y + rise + _LINE / 2)


def _width(name: str) -> float:
    """A name's width in pixels, on the generous side, since the font is the reader's."""

    def of(letter: str) -> float:
        if letter in "MWmw@%\u2026" or unicodedata.east_asian_width(letter) in "WF":
            return 13
        return 7.5 if letter.isascii() and not letter.isupper() else 9.5

    return sum(map(of, without_isolation(name)))
