"""A league's results as its cache holds them, and their grouping into divisions and rounds."""

import json
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from luckstats.league import tallies
from luckstats.league.archive import Archive
from luckstats.league.filing import natural_order
from luckstats.league.folder import stamp_of
from luckstats.league.settings import Settings
from luckstats.luck.season import MatchTally
from luckstats.luck.standings import Points, Result, SideResult, standings
from luckstats.model import Match
from luckstats.report.site import matches, shared
from luckstats.report.site.division import Division
from luckstats.report.site.shared import Line, List, Site
from luckstats.wording import name_key


def site_of(settings: Settings) -> Site:
    return Site(settings.title, settings.match_pages, settings.points)


def lines_version(settings: Settings) -> bytes:
    """What the cached lines are made by, besides their tallies."""
    return stamp_of(shared.VERSION, settings.text).encode()


def are_current(archive: Archive, settings: Settings) -> bool:
    """Whether `read` gives every match as this release and these settings would."""
    return (
        tallies.are_complete(archive)
        and archive.cache.memo("lines") == lines_version(settings)
        and not archive.cache.unlisted()
    )


def lines_of(archive: Archive, settings: Settings, match_id: str) -> list[Line]:
    """All that a match has in the site's lists."""
    tally, order = tallies.unpack(archive.cache.tally(match_id)), archive.sort_key(match_id)
    match, worth = tally.match, tally.worth
    filing = settings.filing(match, archive.filing(match_id))
    sides = tuple(_side(tally, side, settings) for side in range(len(match.sides)))
    result = Result(
        id=match_id,
        stamp=stamp_of(archive.checksum(match_id), filing, [side.coach for side in sides]),
        game=match.game,
        season=filing.season,
        division=filing.division,
        round=filing.round,
        test_game=match.test_game,
        sides=sides,
        swing=worth.swing if worth else None,
        spread=worth.spread if worth else 0.0,
        swing_log10_p=worth.log10_p if worth else 0.0,
        verdict_log10_p=tally.verdict.log10_p if tally.verdict else 0.0,
    )
    named = tally._replace(match=with_merged_names(match, result))
    return [
        Line(List.RESULTS, *order, json.dumps(result).encode()),
        *matches.lines(site_of(settings), result, named, filing.link, order),
    ]


def read(archive: Archive) -> list[Result]:
    """In order of date."""
    found, sides_at = [], Result._fields.index("sides")
    for fields in json.loads(b"[%s]" % b",".join(archive.cache.lines(List.RESULTS))):
        fields[sides_at] = tuple(map(SideResult._make, fields[sides_at]))
        found.append(Result._make(fields))
    return found


def with_merged_names(match: Match, result: Result) -> Match:
    sides = (
        replace(side, coach=own.coach) if side.coach else side
        for side, own in zip(match.sides, result.sides, strict=True)
    )
    return replace(match, sides=tuple(sides))


def spellings(results: Sequence[Result]) -> dict[str, str]:
    """Each coach's name as their first pooled match has it. The results are of one game."""
    return {s.key: s.coach for r in reversed(results) if not r.test_game for s in r.sides[::-1]}


def divisions(results: Sequence[Result], points: Points) -> list[Division]:
    """Of one game. Seasons are in the order of their first matches, and the rest by name."""
    seasons: defaultdict[str, defaultdict[str, list[Result]]] = defaultdict(
        lambda: defaultdict(list)
    )
    for result in results:
        seasons[result.season][result.division].append(result)
    names = spellings(results)
    return [
        Division(own[0].game, season, name, rounds(own), standings(own, points, names))
        for season in sorted(seasons, key=bool)
        for name, own in sorted(seasons[season].items(), key=lambda e: natural_order(e[0]))
    ]


def rounds(results: Sequence[Result]) -> dict[str, list[Result]]:
    """Numbered rounds by number, then those such as "Final" in the order that they were played.

    Each series of numbers, such as "Round 1" or "Semi-final 1", comes where its first match did.
    """
    found = defaultdict(list)
    for result in results:
        found[result.round].append(result)
    series: defaultdict[str, list[str]] = defaultdict(list)
    for name in found:
        if number := re.search(r"\d", name):
            series[name_key(name[: number.start()])].append(name)
    numbered = [name for names in series.values() for name in sorted(names, key=natural_order)]
    return {name: found[name] for name in (*numbered, *sorted(found, key=lambda name: not name))}


def _side(tally: MatchTally, side: int, settings: Settings) -> SideResult:
    facts, own = tally.match.sides[side], tally.sides[side]
    written = facts.coach or facts.team or "Unnamed"
    coach = settings.rename(written)
    theirs = tally.sides[1 - side].surplus if len(tally.sides) == 2 else 0.0
    return SideResult(
        key=name_key(coach),
        coach=coach,
        written=written,
        score=facts.score,
        casualties=own.casualties,
        rolls=own.judged.total(),
        surplus=own.surplus - theirs,
    )
