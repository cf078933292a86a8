"""One round of a league site, for a digest. The archive is only read."""

import re
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from pathlib import Path
from typing import NamedTuple

from luckstats.errors import ReadError
from luckstats.league import results
from luckstats.league import settings as league_settings
from luckstats.league.archive import Archive
from luckstats.league.database import FILE_NAME, open_archive
from luckstats.league.intake import command
from luckstats.league.settings import Settings
from luckstats.luck.standings import Result, Standing, standings
from luckstats.model import Match
from luckstats.wording import name_key, printable

_WEEK = timedelta(days=7)
_MOST_NAMED = 20


class DivisionRound(NamedTuple):
    name: str
    """Empty in a league without divisions."""
    results: Sequence[Result]
    """The round's, in order of date."""
    table: Sequence[Standing]
    """As it stood once this round and the earlier ones were played."""


class Round(NamedTuple):
    archive: Path
    settings: Settings
    season: str
    name: str
    """Empty in a league without rounds, which gets its last seven days of play."""
    divisions: Sequence[DivisionRound]

    def matches(self) -> Iterator[tuple[Result, Match]]:
        """Whole, with the merged names, and one at a time."""
        with open_archive(self.archive) as archive:
            for result in (result for each in self.divisions for result in each.results):
                yield result, results.with_merged_names(archive.match(result.id), result)


def read_round(folder: Path, name: str | None = None, division: str | None = None) -> Round:
    """The last round, or the one of this name or number in the latest season that has it."""
    with open_archive(folder / FILE_NAME) as archive, archive.transaction("DEFERRED"):
        settings = league_settings.parse(archive.get("league"))
        if not results.are_current(archive, settings):
            raise ReadError(
                f"{folder}: the site is out of date; run {command('batch', '-o', folder)}"
            )
        played = [result for result in results.read(archive) if not result.test_game]
        if not played:
            raise ReadError(f"{folder}: the site has no matches yet")
        if division is not None:
            played = _of_division(played, division, folder)
        played = [result for result in played if result.game == played[-1].game]
        divisions = results.divisions(played, settings.points)
        seasons = list(dict.fromkeys(each.season for each in reversed(divisions)))
        for season in seasons:
            rounds = results.rounds([result for result in played if result.season == season])
            if (chosen := _chosen(list(rounds), name)) is not None:
                break
        else:
            raise ReadError(printable(f'{folder}: there is no round "{name}"{_choices(played)}'))
        shown = {r.id for r in (rounds[chosen] if chosen else _last_week(archive, rounds[chosen]))}
    so_far, names = list(rounds)[: list(rounds).index(chosen) + 1], results.spellings(played)
    parts = [
        DivisionRound(
            each.name,
            [result for result in each.results if result.id in shown],
            standings((r for r in each.results if r.round in so_far), settings.points, names),
        )
        for each in divisions
        if each.season == season
    ]
    return Round(folder / FILE_NAME, settings, season, chosen, [p for p in parts if p.results])


def _of_division(played: Sequence[Result], name: str, folder: Path) -> list[Result]:
    if own := [result for result in played if name_key(result.division) == name_key(name)]:
        return own
    names = ", ".join(sorted({result.division for result in played} - {""})[:_MOST_NAMED])
    raise ReadError(
        printable(f'{folder}: there is no division "{name}"; the site has {names or "none"}')
    )


def _chosen(names: Sequence[str], wanted: str | None) -> str | None:
    """So that "3" finds "Round 03"."""
    named = [name for name in names if name]
    if wanted is None:
        return named[-1] if named else ""
    same = [name for name in named if name_key(name) == name_key(wanted)]
    numbered = [name for name in named if re.findall(r"0*(\d+)", name) == [wanted.lstrip("0")]]
    return next(iter(same or numbered), None)


def _last_week(archive: Archive, played: Sequence[Result]) -> Sequence[Result]:
    """All of them, if none has a date."""
    days = {result.id: archive.day(result.id) for result in played}
    if not (last := max(filter(None, days.values()), default=None)):
        return played
    return [result for result in played if last - (days[result.id] or date.min) < _WEEK]


def _choices(played: Sequence[Result]) -> str:
    if names := [name for name in results.rounds(played) if name][-_MOST_NAMED:]:
        return f"; the site has {', '.join(names)}"
    return "; the site has no rounds, which `layout` in its settings would give it"
