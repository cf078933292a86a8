"""What a coach's page opens with: their place and record in each division.

One result can move everyone's place. In a division of ordinary size the place is in the page, which
is written again when it changes. In a larger one, a script that every run writes fills it in.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from luckstats.luck.season.bracket import Bracket, Entrant
from luckstats.luck.season.standings import Result, Standing
from luckstats.report import rulings
from luckstats.report.addresses import coach_path, match_path, places_path
from luckstats.report.site.division import Division
from luckstats.report.site.shared import clipped, points_held
from luckstats.wording import name_key, ordinal

MOST_WITH_PLACES = 64
"""The most coaches in a division whose pages hold their places."""


class Ruled(NamedTuple):
    """A forfeit, or a score that the league gave."""

    match: str
    path: str
    """The match's page. Empty for a result without a file."""
    text: str


class DivisionRecord(NamedTuple):
    """A coach's record in one season of a division."""

    title: str
    path: str
    standing: str
    """The coach's place, or how far they got. Empty in a large division: a script gives it."""
    results: str
    ruled: list[Ruled]


class Records(NamedTuple):
    """All that a coach's page takes from the divisions, so it is rewritten when this changes."""

    name: str
    game: str
    divisions: list[DivisionRecord]
    """The coach's record in each division, the latest first."""
    teams: list[str]
    """The coach's teams in results that have no file."""


def by_coach(divisions: Iterable[Division]) -> dict[str, Records]:
    """The records of every coach in a table, a bracket or a fixture, keyed by their page's path."""
    found: dict[tuple[str, str], Records] = {}
    for division in _latest_first(list(divisions)):
        ruled = defaultdict(list)
        for result in division.results:
            for side, own in enumerate(result.sides if result.ruling else ()):
                ruled[own.key].append((result, side))
        title, path = division.title or "Standings", division.path
        for coach, standing, results in _entrants(division):
            key = name_key(coach)
            records = found.setdefault((division.game, key), Records(coach, division.game, [], []))
            notes = [_ruled(result, side) for result, side in ruled[key]]
            records.divisions.append(DivisionRecord(title, path, standing, results, notes))
            records.teams.extend(r.sides[side].team for r, side in ruled[key] if not r.has_file)
    return {coach_path(own.game, own.name): own for own in found.values()}


def files(divisions: Iterable[Division]) -> Iterator[tuple[str, bytes]]:
    """The places in large divisions. Scripts, since a page opened from disk can't fetch."""
    by_file = defaultdict(list)
    for division in filter(_is_large, divisions):
        division_page = division.path
        for row, place in _places(division):
            page = coach_path(division.game, row.coach)
            by_file[places_path(page)].append([page, division_page, place])
    for path, rows in by_file.items():
        yield path, b"luckstatsPlaces(%s)" % json.dumps(rows, separators=(",", ":")).encode()


def ending(margin: int) -> str:
    return "Won" if margin > 0 else "Lost" if margin < 0 else "Drew"


def _is_large(division: Division) -> bool:
    return len(division.table) > MOST_WITH_PLACES


def _latest_first(divisions: list[Division]) -> list[Division]:
    """The divisions, given in order of season, latest first. A knockout is later than tables."""
    seasons = {season: at for at, season in enumerate(dict.fromkeys(d.season for d in divisions))}

    def order(division: Division) -> tuple[int, bool, str]:
        latest = max((result.date for result in division.results), default="")
        return seasons[division.season], division.knockout, latest

    return sorted(divisions, key=order, reverse=True)


def _entrants(division: Division) -> Iterator[tuple[str, str, str]]:
    """Each coach, their standing and their results."""
    if bracket := division.bracket:
        yield from _in_a_knockout(bracket)
        return
    for row, place in _places(division):
        results = f"{points_held(row)}. {_record(row.won, row.drawn, row.lost)}."
        yield row.coach, "" if _is_large(division) else place, results
    seen = {name_key(row.coach) for row in division.table} if division.fixtures else set()
    for fixture in division.fixtures:
        for coach in (fixture.home, fixture.away):
            if name_key(coach) not in seen:
                seen.add(name_key(coach))
                yield coach, "Yet to play", ""


def _places(division: Division) -> Iterator[tuple[Standing, str]]:
    table = division.table
    for at, row in enumerate(table):
        shared = sum(other.place == row.place for other in table[max(at - 1, 0) : at + 2]) > 1
        yield row, f"{'Joint ' if shared else ''}{ordinal(row.place)} of {len(table):,}"


def _in_a_knockout(bracket: Bracket) -> Iterator[tuple[str, str, str]]:
    reached: dict[Entrant, str] = {}
    margins: defaultdict[Entrant, list[int]] = defaultdict(list)
    for name, ties in (*bracket.rounds.items(), ("", bracket.placings)):
        for tie in ties:
            for at, side in enumerate(tie.sides):
                margins[side] += [m.margin(tie.first_side_in(m) ^ at) for m in tie.matches]
                if not name:
                    reached.setdefault(side, "Played for a placing")
                elif side == bracket.champion:
                    reached[side] = "Champion"
                elif side == tie.loser:
                    is_final = bracket.champion and ties is next(reversed(bracket.rounds.values()))
                    reached[side] = "Runner-up" if is_final else f"Knocked out: {clipped(name)}"
                else:
                    reached[side] = f"{'Won' if tie.winner else 'Still in'}: {clipped(name)}"
    for side, standing in reached.items():
        own = margins[side]
        record = _record(sum(m > 0 for m in own), own.count(0), sum(m < 0 for m in own))
        yield side.coach, standing, f"{record}." if own else ""


def _record(won: int, drawn: int, lost: int) -> str:
    return f"Played {won + drawn + lost:,}: won {won:,}, drew {drawn:,}, lost {lost:,}"


def _ruled(result: Result, side: int) -> Ruled:
    """A ruled result, for this side's page. The coaches are in the order of the note's scores."""
    coaches = " v ".join(clipped(each.coach) for each in result.sides)
    return Ruled(
        f"{clipped(result.round)}, {coaches}" if result.round else coaches,
        match_path(result.id) if result.has_file else "",
        f"{ending(result.margin(side)).lower()}. {rulings.note(result)}",
    )
