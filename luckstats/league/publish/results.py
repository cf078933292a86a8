"""A league's results as its cache holds them, and their grouping into divisions and rounds."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from luckstats.league import tallies
from luckstats.league.archive.checksums import checksum
from luckstats.league.archive.store import Archive
from luckstats.league.filing import natural_order, round_key, spelling_key, usual_spellings
from luckstats.league.publish.round_order import rounds
from luckstats.league.settings import Settings
from luckstats.luck.season.pooled import MatchTally
from luckstats.luck.season.standings import Points, Result, SideResult, standings
from luckstats.model import Match
from luckstats.report.site import matches
from luckstats.report.site.division import Division
from luckstats.report.site.shared import ListLine, ListName, Site
from luckstats.wording import name_key


def site_of(settings: Settings) -> Site:
    return Site(settings.title, settings.match_pages, settings.points)


def expire_lines(archive: Archive, settings: Settings, *, always: bool = False) -> None:
    """Delete the lines that were made with other settings."""
    if always or archive.cache.input_hash("lines") != checksum(settings.text):
        with archive.transaction():
            archive.cache.clear_lines()
            archive.cache.set("lines", checksum(settings.text))


def lines_of(
    archive: Archive, settings: Settings, match_id: str, spelled: tuple[str, ...] = ()
) -> list[ListLine]:
    """All that a match has in the site's lists. `spelled` is its season, division and round."""
    tally, order = tallies.unpack(archive.cache.tally(match_id)), archive.sort_key(match_id)
    match, worth = tally.match, tally.worth
    filing = settings.filing(match, archive.filing(match_id))
    filed_as = (filing.season, filing.division, filing.round)
    season, division, round = spelled or filed_as
    sides = tuple(_side(tally, side, settings) for side in range(len(match.sides)))
    coaches = [side.coach for side in sides]
    inputs = (match_id, archive.checksum(match_id), filing, spelled or filed_as, coaches)
    result = Result(
        id=match_id,
        stamp=checksum(inputs),
        game=match.game,
        season=season,
        division=division,
        round=round,
        test_game=match.test_game,
        sides=sides,
        swing=worth.swing if worth else None,
        spread=worth.spread if worth else 0.0,
        swing_log10_p=worth.log10_p if worth else 0.0,
        verdict_log10_p=tally.verdict.log10_p if tally.verdict else 0.0,
        date=match.date.isoformat() if match.date else "",
        filed_as=filed_as,
    )
    named = tally._replace(match=with_merged_names(match, result))
    return [
        ListLine(ListName.RESULTS, *order, json.dumps(result).encode()),
        *matches.lines(site_of(settings), result, named, filing.link, order),
    ]


def read(archive: Archive, settings: Settings) -> list[Result] | None:
    """In order of date. None if the cache is out of date, so that the site must be published."""
    if (
        not tallies.are_complete(archive)
        or archive.cache.input_hash("lines") != checksum(settings.text)
        or archive.cache.without_lines()
    ):
        return None
    found = _cached(archive)
    return None if _to_respell(found) else found


def respell_and_read(archive: Archive, settings: Settings) -> list[Result]:
    """In order of date, once each season, division and round has one spelling in all lines."""
    found = _cached(archive)
    if not (usual := _to_respell(found)):
        return found
    with archive.transaction():
        for match_id, spelled in usual.items():
            archive.cache.set_lines(match_id, lines_of(archive, settings, match_id, spelled))
    return _cached(archive)


def _cached(archive: Archive) -> list[Result]:
    found, sides_at, filed_at = [], Result._fields.index("sides"), Result._fields.index("filed_as")
    for fields in json.loads(b"[%s]" % b",".join(archive.cache.lines(ListName.RESULTS))):
        fields[sides_at] = tuple(map(SideResult._make, fields[sides_at]))
        fields[filed_at] = tuple(fields[filed_at])
        found.append(Result._make(fields))
    return found


def _to_respell(results: Sequence[Result]) -> dict[str, tuple[str, ...]]:
    """By id: the usual spellings of its season, division and round, where it has others."""
    seasons, divisions, rounds = (
        usual_spellings((result.filed_as[at] for result in results), key_of)
        for at, key_of in enumerate((spelling_key, spelling_key, round_key))
    )
    found: dict[str, tuple[str, ...]] = {}
    for result in results:
        season, division, round = result.filed_as
        usual = (seasons[season], divisions[division], rounds[round])
        if usual != (result.season, result.division, result.round):
            found[result.id] = usual
    return found


def with_merged_names(match: Match, result: Result) -> Match:
    sides = (
        replace(side, coach=own.coach) if side.coach else side
        for side, own in zip(match.sides, result.sides, strict=True)
    )
    return replace(match, sides=tuple(sides))


def coach_names(results: Sequence[Result]) -> dict[str, str]:
    """Each coach's name as their first pooled match has it. The results are of one game."""
    return {s.key: s.coach for r in reversed(results) if not r.test_game for s in r.sides[::-1]}


def divisions(results: Sequence[Result], points: Points) -> list[Division]:
    """Of one game. Seasons are in the order of their first matches, and the rest by name."""
    seasons: defaultdict[str, defaultdict[str, list[Result]]] = defaultdict(
        lambda: defaultdict(list)
    )
    for result in results:
        seasons[result.season][result.division].append(result)
    names = coach_names(results)
    return [
        Division(own[0].game, season, name, rounds(own), standings(own, points, names))
        for season in sorted(seasons, key=bool)
        for name, own in sorted(seasons[season].items(), key=lambda e: natural_order(e[0]))
    ]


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
        team=facts.team,
    )
