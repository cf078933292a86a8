"""A league table, beside the table that average dice might have given."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple


class Points(NamedTuple):
    win: float = 3
    draw: float = 1
    loss: float = 0


class SideResult(NamedTuple):
    key: str
    """The same for every spelling of the coach's name."""
    coach: str
    """After merging."""
    written: str
    """As in the match's file."""
    score: int | None
    casualties: int
    rolls: int
    """In Actions and Blocking."""
    surplus: float
    """Successes less expectation, this side's less the other's."""
    team: str = ""


class Result(NamedTuple):
    """One match, as little of it as a whole league's tables need."""

    id: str
    input_hash: str
    """Changes whenever the match, its names or its filing do."""
    game: str
    season: str
    division: str
    round: str
    test_game: bool
    sides: tuple[SideResult, ...]
    swing: float | None
    """Home's, in wins. None for a match without positions."""
    spread: float
    swing_log10_p: float
    verdict_log10_p: float
    date: str = ""
    """With its time, as ISO 8601. Empty if it is not known."""
    filed_as: tuple[str, ...] = ("", "", "")
    """The season, division and round as this match's own folders or source spell them."""
    conceded: int | None = None

    @property
    def counts(self) -> bool:
        """Whether it has a place in the standings."""
        if self.test_game or len(self.sides) != 2:
            return False
        return self.sides[0].score is not None and self.sides[1].score is not None

    def margin(self, side: int) -> int:
        """Above 0 for a win. A side that concedes has lost, whatever the score was."""
        margin = (self.sides[side].score or 0) - (self.sides[1 - side].score or 0)
        if self.conceded is None:
            return margin
        return min(margin, -1) if side == self.conceded else max(margin, 1)

    def swing_for(self, side: int) -> float:
        swing = self.swing or 0.0
        return -swing if side else swing


@dataclass(slots=True)
class Standing:
    coach: str
    won: int = 0
    drawn: int = 0
    lost: int = 0
    td_for: int = 0
    td_against: int = 0
    casualties_for: int = 0
    casualties_against: int = 0
    weighed: int = 0
    """How many of the matches have a swing."""
    dice_wins: float = 0.0
    variance: float = 0.0
    surplus: float = 0.0
    points: float = 0
    place: int = 0
    points_without_dice: float = 0.0
    place_without_dice: int = 0
    best_place: int = 0
    worst_place: int = 0
    """These two bound `place_without_dice`, were `dice_wins` out by `spread` either way."""

    @property
    def played(self) -> int:
        return self.won + self.drawn + self.lost

    @property
    def spread(self) -> float:
        """How many wins fair dice would typically give or take over these matches."""
        return math.sqrt(self.variance)

    @property
    def share(self) -> float:
        """Of the matches won, with a draw as half."""
        return (self.won + self.drawn / 2) / self.played


def standings(
    results: Iterable[Result], points: Points, names: Mapping[str, str]
) -> list[Standing]:
    """By points, then by difference in touchdowns and in casualties. `names` spells each key."""
    by_key: dict[str, Standing] = {}
    for result in results:
        for side, own in enumerate(result.sides if result.counts else ()):
            if own.key not in by_key:
                by_key[own.key] = Standing(names[own.key])
            _add(by_key[own.key], result, side)
    table = list(by_key.values())
    for row in table:
        row.points = row.won * points.win + row.drawn * points.draw + row.lost * points.loss
    table.sort(key=lambda row: (_merit(row), row.coach))
    for at, row in enumerate(table):
        level = at and _merit(table[at - 1]) == _merit(row)
        row.place = table[at - 1].place if level else at + 1
    _take_away_the_dice(table, points)
    return table


def _add(row: Standing, result: Result, side: int) -> None:
    own, other = result.sides[side], result.sides[1 - side]
    if (margin := result.margin(side)) > 0:
        row.won += 1
    elif margin < 0:
        row.lost += 1
    else:
        row.drawn += 1
    row.td_for += own.score or 0
    row.td_against += other.score or 0
    row.casualties_for += own.casualties
    row.casualties_against += other.casualties
    row.surplus += own.surplus
    if result.swing is not None:
        row.weighed += 1
        row.dice_wins += result.swing_for(side)
        row.variance += result.spread**2


def _merit(row: Standing) -> tuple[float, int, int]:
    """Less is better."""
    return -row.points, row.td_against - row.td_for, row.casualties_against - row.casualties_for


def _take_away_the_dice(table: list[Standing], points: Points) -> None:
    def without(row: Standing, wins: float) -> float:
        """A win given is a loss turned into a win. Nobody does better than to win them all."""
        left = row.points - wins * (points.win - points.loss)
        return min(max(left, row.played * points.loss), row.played * points.win)

    for row in table:
        row.points_without_dice = without(row, row.dice_wins)
    fair = sorted(table, key=lambda row: -row.points_without_dice)
    ladder = [-row.points_without_dice for row in fair]
    for place, row in enumerate(fair, 1):
        row.place_without_dice = row.best_place = row.worst_place = place
        if row.spread:
            best = bisect_left(ladder, -without(row, row.dice_wins - row.spread)) + 1
            worst = bisect_right(ladder, -without(row, row.dice_wins + row.spread))
            row.best_place, row.worst_place = min(best, place), max(worst, place)
