"""A league table, beside the table that average dice might have given."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from luckstats.luck.season.scoring import (
    DEFAULT_TIEBREAKS,
    NO_BONUSES,
    BonusRules,
    Deduction,
    Points,
    Tiebreak,
)
from luckstats.wording import name_key

_DIGITS = 6  # points are rounded, so that three bonuses of 0.1 are level with one of 0.3


class Ruling(NamedTuple):
    """A result that the league gave. Each pair is in the order of the match's own sides."""

    score: tuple[int, ...]
    casualties: tuple[int, ...]
    forfeit: bool = False
    reason: str = ""
    winner: int | None = None
    """The side that takes a level tie."""
    played_score: tuple[int | None, ...] = ()
    """Empty for a match with no file, like `played_casualties`."""
    played_casualties: tuple[int, ...] = ()


class SideResult(NamedTuple):
    key: str
    """The same for every spelling of the coach's name."""
    coach: str
    """The coach's name, after merging."""
    written: str
    """The coach's name as the match's file has it."""
    score: int | None
    casualties: int
    rolls: int
    """How many rolls the side threw in Actions and Blocking."""
    surplus: float
    """Successes less expectation, this side's less the other's."""
    team: str = ""
    written_team: str = ""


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
    """What the dice were worth to home, in wins. None for a match without positions."""
    spread: float
    swing_log10_p: float
    verdict_log10_p: float
    date: str = ""
    """The date and time, as ISO 8601. Empty if it is not known."""
    filed_as: tuple[str, ...] = ("", "", "")
    """The season, division and round as this match's own folders or source spell them."""
    conceded: int | None = None
    ruling: Ruling | None = None
    """If there is a ruling, the sides have the ruled score and casualties."""
    has_file: bool = True
    """A match with no file has a ruling, and no page and no dice."""

    @property
    def counts(self) -> bool:
        """Whether it has a place in the standings."""
        if self.test_game or len(self.sides) != 2:
            return False
        return self.sides[0].score is not None and self.sides[1].score is not None

    def margin(self, side: int) -> int:
        """Above 0 for a win. A side that concedes has lost, whatever the score was."""
        margin = (self.sides[side].score or 0) - (self.sides[1 - side].score or 0)
        if self.ruling and self.ruling.forfeit:  # level and with no winner, both forfeited
            return margin or (1 if side == self.ruling.winner else -1)
        if self.conceded is None or self.ruling:
            return margin
        return min(margin, -1) if side == self.conceded else max(margin, 1)

    @property
    def winner(self) -> int | None:
        """The side that goes through, were it a knockout tie."""
        for side in (0, 1):
            if self.margin(side) > 0:
                return side
        return self.ruling.winner if self.ruling else None

    @property
    def stands_as_played(self) -> bool:
        """Whether the dice had a say in its points. A ruling may add only a winner or a note."""
        if not (ruling := self.ruling):
            return True
        return ruling.score == ruling.played_score and not ruling.forfeit and self.conceded is None

    def ruled(self, ruling: Ruling) -> "Result":
        return self._with(ruling.score, ruling.casualties)._replace(ruling=ruling)

    def as_played(self) -> "Result":
        if not self.ruling or not self.has_file:
            return self
        played = self._with(self.ruling.played_score, self.ruling.played_casualties)
        return played._replace(ruling=None)

    def _with(self, score: Sequence[int | None], casualties: Sequence[int]) -> "Result":
        sides = zip(self.sides, score, casualties, strict=True)
        return self._replace(sides=tuple(s._replace(score=n, casualties=c) for s, n, c in sides))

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
    """How many of the matches have a swing, and stand as played."""
    dice_wins: float = 0.0
    variance: float = 0.0
    surplus: float = 0.0
    points: float = 0
    """The points in the table: with `bonus`, and less `docked`."""
    place: int = 0
    points_without_dice: float = 0.0
    place_without_dice: int = 0
    best_place: int = 0
    worst_place: int = 0
    """These two bound `place_without_dice`, were `dice_wins` out by `spread` either way."""
    bonus: float = 0
    docked: float = 0
    deductions: tuple[Deduction, ...] = ()
    ruled: int = 0
    """How many of the results were the league's, which no dice could have changed."""
    ruled_points: float = 0

    @property
    def played(self) -> int:
        return self.won + self.drawn + self.lost

    @property
    def spread(self) -> float:
        """How many wins fair dice would typically give or take over these matches."""
        return math.sqrt(self.variance)

    @property
    def share(self) -> float:
        """The share of the matches that were won, with a draw as half."""
        return (self.won + self.drawn / 2) / self.played


def has_larger_games(results: Iterable[Result]) -> bool:
    """Whether any had more than two players. A table of only the others would mislead."""
    return any(len(result.sides) > 2 and not result.test_game for result in results)


def standings(
    results: Sequence[Result],
    points: Points,
    names: Mapping[str, str],
    *,
    bonus: BonusRules = NO_BONUSES,
    tiebreaks: Sequence[Tiebreak] = DEFAULT_TIEBREAKS,
    deductions: Iterable[Deduction] = (),
) -> list[Standing]:
    """The table, by points and then by each tiebreak in turn. `names` spells each key."""
    if has_larger_games(results):
        return []
    counted = [result for result in results if result.counts]
    rows: dict[str, Standing] = {}
    has_bonus = bonus != NO_BONUSES
    for result in counted:
        for side, own in enumerate(result.sides):
            if own.key not in rows:
                rows[own.key] = Standing(names[own.key])
            _add(rows[own.key], result, side)
            if result.ruling and not result.stands_as_played:
                rows[own.key].ruled += 1
                rows[own.key].ruled_points += _points_for_margin(result.margin(side), points)
            if has_bonus:
                rows[own.key].bonus += _bonus(result, side, bonus)
    for deduction in deductions:
        if docked := rows.get(name_key(deduction.coach)):
            docked.docked += deduction.points
            docked.deductions += (deduction,)
    for row in rows.values():
        row.bonus, row.docked = round(row.bonus, _DIGITS), round(row.docked, _DIGITS)
        row.points = round(_points_for_results(row, points) + row.bonus - row.docked, _DIGITS)
    levels = _split([list(rows)], {key: row.points for key, row in rows.items()})
    for tiebreak in tiebreaks:
        if tiebreak == Tiebreak.HEAD_TO_HEAD:
            levels = _split(levels, _head_to_head(levels, counted, points))
        else:
            levels = _split(
                levels, {key: _tiebreak_value(row, tiebreak) for key, row in rows.items()}
            )
    table: list[Standing] = []
    for level in levels:
        for key in level:
            rows[key].place = len(table) + 1
        table += sorted((rows[key] for key in level), key=lambda row: row.coach)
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
    if result.swing is not None and result.stands_as_played:
        row.weighed += 1
        row.dice_wins += result.swing_for(side)
        row.variance += result.spread**2


def _points_for_results(row: Standing, points: Points) -> float:
    return row.won * points.win + row.drawn * points.draw + row.lost * points.loss


def _points_for_margin(margin: int, points: Points) -> float:
    return points.win if margin > 0 else points.loss if margin < 0 else points.draw


def _bonus(result: Result, side: int, bonus: BonusRules) -> float:
    """A forfeit earns none, since nobody scored its touchdowns. Nor does conceding at 0-0."""
    if result.ruling and result.ruling.forfeit:
        return 0
    own, other = result.sides[side], result.sides[1 - side]
    return (
        bonus.touchdowns.earned(own.score or 0)
        + bonus.casualties.earned(own.casualties)
        + bonus.clean_sheet.earned(other.score == 0 and result.margin(side) >= 0)
    )


def _split(levels: Iterable[list[str]], merit: Mapping[str, float]) -> list[list[str]]:
    """Each group of level coaches, cut into those that are still level. The best come first."""
    finer = []
    for level in levels:
        ranked = sorted(level, key=merit.__getitem__, reverse=True)
        finer += [list(keys) for _, keys in groupby(ranked, merit.__getitem__)]
    return finer


def _tiebreak_value(row: Standing, tiebreak: Tiebreak) -> int:
    match tiebreak:
        case Tiebreak.TOUCHDOWN_DIFFERENCE:
            return row.td_for - row.td_against
        case Tiebreak.CASUALTY_DIFFERENCE:
            return row.casualties_for - row.casualties_against
        case Tiebreak.TOUCHDOWNS:
            return row.td_for
        case Tiebreak.CASUALTIES:
            return row.casualties_for
        case _:
            return row.won


def _head_to_head(
    levels: Sequence[list[str]], results: Iterable[Result], points: Points
) -> dict[str, float]:
    """Each coach's points, without bonuses, from the matches among those level with them."""
    level_of = {key: number for number, level in enumerate(levels) for key in level}
    rows = {key: Standing(key) for key in level_of}
    for result in results:
        home, away = result.sides
        if level_of[home.key] == level_of[away.key]:
            _add(rows[home.key], result, 0)
            _add(rows[away.key], result, 1)
    return {key: round(_points_for_results(row, points), _DIGITS) for key, row in rows.items()}


def _take_away_the_dice(table: list[Standing], points: Points) -> None:
    def without(row: Standing, wins: float) -> float:
        """A win given is a loss turned into a win. Nobody does better than to win them all."""
        fixed = row.ruled_points + row.bonus - row.docked
        left = row.points - wins * (points.win - points.loss)
        played = row.played - row.ruled
        return min(max(left, fixed + played * points.loss), fixed + played * points.win)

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
