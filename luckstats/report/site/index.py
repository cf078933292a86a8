"""A site's front page, and the pages that take what it has no room for."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from luckstats.luck.season.throwers import Throwers
from luckstats.model import Game
from luckstats.report.addresses import list_path
from luckstats.report.site import awards, coach, division, throwers
from luckstats.report.site.division import Division
from luckstats.report.site.paging import Listing, ListStart, first_rows
from luckstats.report.site.shared import ListName, ReadLines, Site, clipped, joined, rendered

View = dict[str, Any]

_LIST_BYTES = 70_000
"""The room on the index for each of its five lists. Games share that room."""
_MOST_TABLES = 8
_MOST_STANDINGS = 120
_MOST_SEASONS = 8


class AuditLine(NamedTuple):
    text: str
    match_path: str
    """The page of the match that `text` is about. Empty if there is none."""


def pages(
    site: Site,
    games: Sequence[tuple[Game, Sequence[Division]]],
    lines: ReadLines,
    finding: AuditLine,
    plain_dice: Throwers,
) -> Iterator[tuple[str, bytes]]:
    """Each page's path and bytes. The index comes last, so it never links to a missing page."""
    sections = []
    for game, divisions in games:
        section: View = {
            "game": game,
            "throwers": None if game.has_opponents else throwers.section(plain_dice),
            "columns": coach.headings(game),
            "tables": _latest_tables(site, divisions, _MOST_STANDINGS // len(games)),
            "awards": _awards(site, divisions, lines, max(_MOST_SEASONS // len(games), 1)),
            "has_seasons": len({each.season for each in divisions}) > 1,
            "grouping": _grouping(divisions),
        }
        for listing in _listings(game, divisions, lines):
            newest_first = listing.table in ("matches", "sessions", "divisions")
            opening, more = listing.paged(
                site, _LIST_BYTES // len(games), from_the_end=newest_first
            )
            section[listing.table] = opening
            yield from more.items()
        sections.append(section)
    is_plain = len(games) == 1 and not games[0][0].has_opponents
    index = site.page(
        "index", site.title, root=True, sections=sections, finding=finding, is_plain=is_plain
    )
    yield "index.html", index


def _listings(game: Game, divisions: Sequence[Division], lines: ReadLines) -> Iterator[Listing]:
    home, columns = list_path(game.name, "all"), coach.headings(game)
    if not game.has_opponents:
        yield Listing("sessions", "Sessions", home, list(lines(ListName.MATCHES.of(game.name))))
        return
    for name in (ListName.COACHES, ListName.TEAMS, ListName.MATCHES):
        yield Listing(name, name.title(), home, list(lines(name.of(game.name))), columns)
    # Shown from the end: the latest season first, and its divisions in order.
    by_season = [list(own) for _, own in groupby(divisions, lambda each: each.season)]
    named = [each for own in by_season for each in reversed(own) if len(divisions) > 1]
    grouping = _grouping(divisions)
    rows = [
        rendered("division_row", division=each, grouping=grouping, **division.outcome(each))
        for each in named
    ]
    yield Listing("divisions", f"{grouping.title()}s", home, rows, [grouping.title()])


def _grouping(divisions: Sequence[Division]) -> str:
    """The word for what tells the tables apart: "division" or "season"."""
    return "division" if any(each.name for each in divisions) else "season"


def _latest_tables(site: Site, divisions: Sequence[Division], room: int) -> list[View]:
    """The latest season's knockouts, and then its standings. `room` is in coaches."""
    latest = [
        each
        for each in divisions
        if each.season == divisions[-1].season and (each.table or each.knockout or each.fixtures)
    ]
    shown = sorted(latest, key=lambda each: not each.knockout)[:_MOST_TABLES]
    fits = sum(len(each.table) for each in shown) <= room
    views = []
    for each in shown:
        top = each.table if fits else each.table[: max(room // len(shown), 1)]
        rows = first_rows(division.standing_rows(each, top), _LIST_BYTES)
        view = division.about(site, each)
        view["scatter"] = (
            view["scatter"] if len(rows) == len(each.table) or len(shown) == 1 else None
        )
        views.append(view | {"standings": ListStart(joined(rows), len(rows), len(each.table), [])})
    return views


def _awards(site: Site, divisions: Sequence[Division], lines: ReadLines, most: int) -> list[View]:
    seasons = [(name, list(own)) for name, own in groupby(divisions, lambda each: each.season)]
    return [
        {
            "season": clipped(name),
            "trophies": list(awards.award_cards(site, [r for d in own for r in d.results], lines)),
        }
        for name, own in reversed(seasons[-most:])
    ]
