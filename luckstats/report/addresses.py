"""Where a league site keeps each page. All but the index and the audit are one folder down."""

from __future__ import annotations

import hashlib
import re
import unicodedata
from typing import TYPE_CHECKING

from luckstats.games import plain
from luckstats.wording import isolated, name_key

if TYPE_CHECKING:  # a report outside a league starts sooner without it
    from luckstats.luck.season.standings import Result

FOLDERS = ("", "tables/", "matches/", "coaches/", "divisions/", "lists/")

PAGE_NAME = re.compile(r"(?:.*-)?[0-9a-f]{12}\.html")
"""Fits the file name of any match's, coach's or division's page."""


def match_path(match_id: str) -> str:
    return f"matches/{match_id}.html"


def card_path(match_id: str) -> str:
    return f"matches/{match_id}.png"


def coach_path(game: str, coach: str) -> str:
    return f"coaches/{_slug(coach) or 'coach'}-{_digest(game, name_key(coach))}.html"


def coach_paths(result: Result) -> list[str]:
    """The path of each side's coach page. In a test game each is ""."""
    return ["" if result.test_game else coach_path(result.game, s.coach) for s in result.sides]


def division_of(result: Result) -> tuple[str, str]:
    """The title and the page of a match's division. Plain dice have only the front page."""
    if result.game == plain.NAME:
        return "All sessions", "index.html"
    title = " \u00b7 ".join(isolated(part) for part in (result.season, result.division) if part)
    return title, division_path(result.game, *result.filed_as[:2])


def division_path(game: str, season: str, division: str) -> str:
    slug = _slug(f"{season} {division}") or "standings"
    return f"divisions/{slug}-{_digest(game, season, division)}.html"


def list_path(game: str, name: str) -> str:
    return f"lists/{name}-{_digest(game)}.html"


def search_path(number: int) -> str:
    return f"lists/search-{number}.js"


def habits_path(coach_page: str) -> str:
    """The script with other coaches' habits for this page. Coaches are split among 16 scripts."""
    return f"lists/habits-{coach_page.removesuffix('.html')[-1]}.js"


def places_path(coach_page: str) -> str:
    """The script with this coach's places in large divisions. It is one of 16, as for habits."""
    return habits_path(coach_page).replace("habits", "places")


def part_path(whole: str, name: str, number: int) -> str:
    """One of the numbered pages that hold what a page has no room for."""
    start, _, digest = whole.rpartition("-")
    return f"{start}-{name}-{number}-{digest}"


def _slug(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return "-".join(re.findall(r"[a-z0-9]+", letters.lower()))[:40]


def _digest(*parts: str) -> str:
    """A short hash, so that no two names share a page or spell a Windows device's name."""
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:12]
