"""How a league gives points and breaks ties."""

from enum import auto
from typing import NamedTuple

from luckstats.model.names import Name


class Points(NamedTuple):
    win: float = 3
    draw: float = 1
    loss: float = 0


class BonusRule(NamedTuple):
    points: float = 0
    at_least: int | None = None
    """If set, the points are given once, for reaching this count. If None, for each one."""

    def earned(self, count: int) -> float:
        return self.points * (count if self.at_least is None else count >= self.at_least)


class BonusRules(NamedTuple):
    touchdowns: BonusRule = BonusRule()
    casualties: BonusRule = BonusRule()
    clean_sheet: BonusRule = BonusRule()


class Tiebreak(Name):
    HEAD_TO_HEAD = auto()
    TOUCHDOWN_DIFFERENCE = auto()
    CASUALTY_DIFFERENCE = auto()
    TOUCHDOWNS = auto()
    CASUALTIES = auto()
    WINS = auto()


DEFAULT_TIEBREAKS = (Tiebreak.TOUCHDOWN_DIFFERENCE, Tiebreak.CASUALTY_DIFFERENCE)
NO_BONUSES = BonusRules()


class Deduction(NamedTuple):
    coach: str
    """The coach's name, after merging."""
    points: float
    """The points taken off, so above 0."""
    reason: str = ""
    season: str = ""
    division: str = ""
