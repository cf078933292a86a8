"""The settings that say how points are given and ties are broken."""

from collections.abc import Callable
from typing import Any

from luckstats.errors import ReadError
from luckstats.league.settings.entries import MOST_POINTS, is_points
from luckstats.luck.season.scoring import BonusRule, BonusRules, Points, Tiebreak
from luckstats.wording import key, suggestion

_A_NUMBER = f"must be a number, of at most {MOST_POINTS:,}"


def points(table: dict[str, Any], if_misplaced: Callable[[str], str]) -> Points:
    for name, value in table.items():
        if name not in Points._fields:
            hint = if_misplaced(name) or suggestion(name, Points._fields)
            if name in BonusRules._fields:
                hint = "; it belongs under [bonus]"
            raise ReadError(f"points: `{name}` is none of win, draw and loss{hint}")
        if not is_points(value):
            raise ReadError(f"points: `{name}` {_A_NUMBER}")
    found = Points(**table)
    if not found.win >= found.draw >= found.loss:
        raise ReadError("points: a win must be worth at least a draw, and a draw a loss")
    return found


def bonuses(table: dict[str, Any], if_misplaced: Callable[[str], str]) -> BonusRules:
    for name in table:
        if name not in BonusRules._fields:
            hint = if_misplaced(name) or suggestion(name, BonusRules._fields)
            known = "touchdowns, casualties and clean_sheet"
            raise ReadError(f"bonus: `{name}` is none of {known}{hint}")
    return BonusRules(**{name: _bonus(name, value) for name, value in table.items()})


def tiebreaks(names: list[str]) -> tuple[Tiebreak, ...]:
    """The named tiebreaks. Capitals don't matter, and spaces or hyphens do for underscores."""
    known = {key(each): each for each in Tiebreak}
    for name in names:
        if key(name) not in known:
            hint = suggestion(name, Tiebreak) or f"; choose from {', '.join(Tiebreak)}"
            raise ReadError(f'tiebreaks: "{name}" is not a known tiebreak{hint}')
    return tuple(known[key(name)] for name in names)


def _bonus(name: str, value: Any) -> BonusRule:
    fields = value if isinstance(value, dict) else {"points": value}
    for field in fields:
        if field not in BonusRule._fields:
            hint = suggestion(field, BonusRule._fields)
            raise ReadError(f"bonus: `{name}` takes points and at_least, not `{field}`{hint}")
    if not is_points(fields.get("points")):
        raise ReadError(f"bonus: the points for `{name}` {_A_NUMBER}")
    if "at_least" in fields and name == "clean_sheet":
        raise ReadError("bonus: `clean_sheet` takes only its points, such as clean_sheet = 1")
    if type(least := fields.get("at_least", 1)) is not int or least < 1:
        raise ReadError(f"bonus: `at_least` for `{name}` must be a whole number, from 1 up")
    return BonusRule(**fields)
