"""What all of a site's pages have in common."""

from collections.abc import Callable, Iterable
from enum import auto
from typing import Any, NamedTuple

from markupsafe import Markup

from luckstats.luck.season.scoring import (
    DEFAULT_TIEBREAKS,
    NO_BONUSES,
    BonusRules,
    Points,
    Tiebreak,
)
from luckstats.luck.season.standings import Standing
from luckstats.model.names import Name
from luckstats.report import html
from luckstats.wording import isolated, without_isolation


class Site(NamedTuple):
    title: str
    match_pages: bool
    points: Points
    bonus: BonusRules = NO_BONUSES
    tiebreaks: tuple[Tiebreak, ...] = DEFAULT_TIEBREAKS

    def page(self, template: str, title: str, *, root: bool = False, **values: Any) -> bytes:
        page = html.render(
            f"league/{template}.html",
            title=title,
            league=None if root else self.title,
            site_root=None if root else "../",
            site=self,
            **values,
        )
        # Links are written for one folder down. Users' text has its quotes escaped.
        return (page.replace('href="../', 'href="') if root else page).encode()


class ListName(Name):
    """The site's long lists, whose lines are rendered once and cached."""

    RESULTS = auto()
    MATCHES = auto()
    COACHES = auto()
    TEAMS = auto()
    SEARCH = auto()
    CLAIMS = auto()
    HABITS = auto()

    def of(self, *scope: str) -> str:
        """The name under which one such list's lines are kept."""
        return "\n".join((self, *scope))


class ListLine(NamedTuple):
    """One rendered line of a long list, which is sorted by `rank` and then by `tie`."""

    list: str
    rank: float
    tie: str
    text: bytes


ReadLines = Callable[[str], Iterable[bytes]]
"""Gives the lines of the list with this name, in order."""


def rendered(template: str, **values: Any) -> bytes:
    return html.render(f"league/{template}.html", **values).encode()


def joined(lines: Iterable[bytes]) -> Markup:
    return Markup(b"\n".join(lines).decode())


def signed(value: float, digits: int = 1) -> str:
    """The value with a plus or a true minus sign, and no sign on zero."""
    if not round(value, digits):
        return f"{0:.{digits}f}"
    return f"{value:+,.{digits}f}".replace("-", "\u2212")


def points_text(points: float) -> str:
    """League points with their decimals, since a quarter of a point can decide a place."""
    return f"{round(points, 3) + 0.0:,.3f}".rstrip("0").removesuffix(".")


def points_held(row: Standing) -> str:
    """Such as "4 points, after 2 docked"."""
    docked = f", after {points_text(row.docked)} docked" if row.docked else ""
    return f"{points_text(row.points)} {'point' if abs(row.points) == 1 else 'points'}{docked}"


def clipped(name: str, most: int = 40) -> str:
    """The name cut short and `isolated`, for a page that repeats it many times."""
    name = without_isolation(name)
    return isolated(name if len(name) <= most else f"{name[: most - 1]}\u2026")
