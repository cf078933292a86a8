"""A league's results as its cache holds them, and their grouping into divisions."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from luckstats.games import plain
from luckstats.league import tallies
from luckstats.league.archive.checksums import checksum
from luckstats.league.archive.store import Archive
from luckstats.league.grouping import Filing, natural_order, spelling_key, with_usual_spellings
from luckstats.league.publish.locating import Scope
from luckstats.league.publish.round_order import by_round, fixtures_in_order
from luckstats.league.publish.rulings import Rulings
from luckstats.league.settings import Settings
from luckstats.luck.season.pooled import MatchTally
from luckstats.luck.season.standings import Result, Ruling, SideResult, Standing, standings
from luckstats.model import Match, Side
from luckstats.report.site import matches, tables
from luckstats.report.site.division import Division
from luckstats.report.site.shared import ListLine, ListName, ReadLines, Site
from luckstats.wording import name_key

_NUMBER = re.compile(r"\d{1,9}")


class League(NamedTuple):
    settings: Settings
    stored: Sequence[Result]
    """The matches with a file, in order of date, and with their rulings."""
    rulings: Rulings

    @property
    def results(self) -> list[Result]:
        """All the results: the stored matches, and then the results with no file."""
        return [*self.stored, *self.rulings.without_file.values()]

    @property
    def divisions(self) -> list[Division]:
        """Game by game. Seasons are in the order of their first matches, and the rest by name."""
        grouped: defaultdict[tuple[str, ...], list[Result]] = defaultdict(list)
        by_game = defaultdict(list)
        for result in self.results:
            grouped[result.game, result.season, result.division].append(result)
            by_game[result.game].append(result)
        scopes = list(map(Scope._make, dict.fromkeys((*grouped, *self.rulings.fixtures))))
        games = list(dict.fromkeys(scope.game for scope in scopes))
        order = {game: self._seasons(game, by_game[game]) for game in games}
        scopes.sort(
            key=lambda s: (games.index(s.game), order[s.game][s.season], natural_order(s.division))
        )
        names = {game: coach_names(by_game[game]) for game in games}
        return [self._division(scope, grouped[scope], names[scope.game]) for scope in scopes]

    def table(
        self, division: Division, results: Sequence[Result], *, docked: bool
    ) -> list[Standing]:
        """The division's standings, had only these of its results come in."""
        if not division.table:
            return []
        names = {name_key(row.coach): row.coach for row in division.table}
        return self._table(Scope(*division[:3]), results, names, docked=docked)

    def _seasons(self, game: str, results: Sequence[Result]) -> dict[str, int]:
        """Each season's index. One that only a stray entry names goes first, never last."""
        coaches: defaultdict[str, set[str]] = defaultdict(set)
        for result in results:
            coaches[result.season].update(side.key for side in result.sides)
        for scope, fixtures in self.rulings.fixtures.items():
            if scope.game == game:
                coaches[scope.season].update(key for each in fixtures for key in each.pair)
        seasons = sorted(coaches, key=bool)
        uploaded = {result.season for result in results if result.has_file}
        if played := [season for season in seasons if season in uploaded]:
            sure = uploaded | set(self.settings.seasons)
            seasons.sort(key=lambda s: s in sure or _may_follow(s, played[-1], coaches))
        return {season: at for at, season in enumerate(seasons)}

    def _division(self, scope: Scope, own: Sequence[Result], names: Mapping[str, str]) -> Division:
        knockout = scope in self.rulings.knockouts or self.settings.is_knockout(scope.division)
        table = [] if knockout else self._table(scope, own, names, docked=True)
        fixtures = fixtures_in_order(self.rulings.fixtures.get(scope, ()))
        return Division(*scope, by_round(own), table, knockout, fixtures)

    def _table(
        self, scope: Scope, results: Sequence[Result], names: Mapping[str, str], *, docked: bool
    ) -> list[Standing]:
        return standings(
            results,
            self.settings.points,
            names,
            bonus=self.settings.bonus,
            tiebreaks=self.settings.tiebreaks,
            deductions=self.rulings.deductions.get(scope, ()) if docked else (),
        )


def _may_follow(season: str, last: str, coaches: Mapping[str, set[str]]) -> bool:
    """Whether `season` has the next number, or has most of the coaches and no earlier number."""
    own, theirs = (list(map(int, _NUMBER.findall(name))) for name in (season, last))
    words = {spelling_key(_NUMBER.sub("", name)) for name in (season, last)}
    if own and len(words) == 1 and len(own) == len(theirs):
        steps = {new - old for new, old in zip(own, theirs, strict=True)}
        if steps <= {0, 1}:
            return True
        if max(steps) <= 0:
            return False
    return len(coaches[season]) > max(2, len(coaches[last]) // 2)


def site_of(settings: Settings) -> Site:
    rules = (settings.points, settings.bonus, settings.tiebreaks)
    return Site(settings.title, settings.match_pages, *rules)


def title_of(settings: Settings, games: set[str]) -> str:
    """The site's title. Logs of plain dice are no league, so they have another default."""
    is_default = settings.title == Settings.title
    return "Our dice" if is_default and games == {plain.NAME} else settings.title


def expire_lines(archive: Archive, settings: Settings, *, always: bool = False) -> None:
    """Delete the lines that were made with other settings."""
    if always or archive.cache.input_hash("lines") != _lines_hash(settings):
        with archive.transaction():
            archive.cache.clear_lines()
            archive.cache.set("lines", _lines_hash(settings))


def _lines_hash(settings: Settings) -> str:
    return checksum(settings.text_without_entries)


def lines_of(
    archive: Archive,
    settings: Settings,
    match_id: str,
    spelled: tuple[str, ...] = (),
    ruling: Ruling | None = None,
) -> list[ListLine]:
    """All that a match has in the site's lists. `spelled` is its season, division and round."""
    tally, order = tallies.unpack(archive.cache.tally(match_id)), archive.sort_key(match_id)
    filing = settings.unmerged_filing(tally.match, archive.filing(match_id))
    spelled = spelled or settings.merged(filing)[:3]
    result = _with_dice(result_without_dice(match_id, tally.match, spelled, settings), tally)
    names = [(side.coach, side.team) for side in result.sides]
    inputs = (match_id, archive.checksum(match_id), filing, spelled, names, ruling)
    result = result._replace(input_hash=checksum(inputs), filed_as=filing[:3])
    if ruling:
        result = result.ruled(ruling)
    named = tally._replace(match=with_merged_names(tally.match, result))
    return [
        ListLine(ListName.RESULTS, *order, json.dumps(result).encode()),
        *matches.lines(site_of(settings), result, named, filing.link, order),
    ]


def read_league(archive: Archive, settings: Settings) -> League | None:
    """None if the cache is out of date, so that the site must be published."""
    if (
        not tallies.are_complete(archive)
        or archive.cache.input_hash("lines") != _lines_hash(settings)
        or archive.cache.without_lines()
    ):
        return None
    found = _cached(archive)
    rulings = Rulings(found, settings, archive.schedule())
    if _to_respell(found, settings) or _with_stale_ruling(found, rulings):
        return None
    return League(settings, found, rulings)


def update_and_read(archive: Archive, settings: Settings) -> League:
    """The league, once its cached lines have the current rulings and the usual spellings."""
    found = _cached(archive)
    if usual := _to_respell(found, settings):
        found = _relisted(archive, settings, found, {i: (s, None) for i, s in usual.items()})
    rulings = Rulings(found, settings, archive.schedule())
    changed = {
        each.id: ((each.season, each.division, each.round), rulings.on_stored.get(each.id))
        for each in _with_stale_ruling(found, rulings)
    }
    return League(settings, _relisted(archive, settings, found, changed), rulings)


def _relisted(
    archive: Archive,
    settings: Settings,
    found: list[Result],
    changed: Mapping[str, tuple[tuple[str, ...], Ruling | None]],
) -> list[Result]:
    if not changed:
        return found
    with archive.transaction():
        for match_id, (spelled, ruling) in changed.items():
            lines = lines_of(archive, settings, match_id, spelled, ruling)
            archive.cache.set_lines(match_id, lines)
    return _cached(archive)


def _with_stale_ruling(found: Sequence[Result], rulings: Rulings) -> list[Result]:
    return [result for result in found if result.ruling != rulings.on_stored.get(result.id)]


def _cached(archive: Archive) -> list[Result]:
    found = []
    sides_at, filed_at, ruling_at = map(Result._fields.index, ("sides", "filed_as", "ruling"))
    for fields in json.loads(b"[%s]" % b",".join(archive.cache.lines(ListName.RESULTS))):
        fields[sides_at] = tuple(map(SideResult._make, fields[sides_at]))
        fields[filed_at] = tuple(fields[filed_at])
        if ruling := fields[ruling_at]:
            fields[ruling_at] = Ruling._make(tuple(f) if type(f) is list else f for f in ruling)
        found.append(Result._make(fields))
    return found


def _to_respell(results: Sequence[Result], settings: Settings) -> dict[str, tuple[str, ...]]:
    """By id: the usual spellings of its season, division and round, where it has others."""
    merged = {
        names: settings.merged(Filing(names[0], names[1], names[2]))
        for names in {result.filed_as for result in results}
    }
    filings = {result.id: merged[result.filed_as] for result in results}
    respelled = with_usual_spellings(filings)
    found: dict[str, tuple[str, ...]] = {}
    for result in results:
        usual = respelled[result.id][:3]
        if usual != (result.season, result.division, result.round):
            found[result.id] = usual
    return found


def with_merged_names(match: Match, result: Result) -> Match:
    """The match with the result's coach and team names. Its score stays as it was played."""
    sides = (
        replace(side, coach=side.coach and own.coach, team=own.team)
        for side, own in zip(match.sides, result.sides, strict=True)
    )
    return replace(match, sides=tuple(sides))


def coach_names(results: Sequence[Result]) -> dict[str, str]:
    """Each coach's name as their first pooled match has it. The results are of one game."""
    return {s.key: s.coach for r in reversed(results) if not r.test_game for s in r.sides[::-1]}


def result_without_dice(
    match_id: str, match: Match, filed_in: Sequence[str], settings: Settings
) -> Result:
    """Who played whom, where, and the score: all that a ruling is matched against."""
    season, division, round = filed_in
    return Result(
        id=match_id,
        input_hash="",
        game=match.game,
        season=season,
        division=division,
        round=round,
        test_game=match.test_game,
        sides=tuple(_side(side, settings) for side in match.sides),
        swing=None,
        spread=0.0,
        swing_log10_p=0.0,
        verdict_log10_p=0.0,
        date=match.date.isoformat() if match.date else "",
        conceded=match.conceded,
    )


def _side(side: Side, settings: Settings) -> SideResult:
    written = side.coach or side.team or "Unnamed"
    coach = settings.rename(written)
    if not side.coach:  # the team stands for its coach
        coach = settings.rename(settings.rename_team(coach))
    return SideResult(
        key=name_key(coach),
        coach=coach,
        written=written,
        score=side.score,
        casualties=0,
        rolls=0,
        surplus=0.0,
        team=settings.rename_team(side.team),
        written_team=side.team,
    )


def _with_dice(result: Result, tally: MatchTally) -> Result:
    def with_dice(side: int) -> SideResult:
        own = tally.sides[side]
        theirs = tally.sides[1 - side].surplus if len(tally.sides) == 2 else 0.0
        return result.sides[side]._replace(
            casualties=own.casualties, rolls=own.judged.total(), surplus=own.surplus - theirs
        )

    worth = tally.worth
    return result._replace(
        sides=tuple(map(with_dice, range(len(tally.sides)))),
        swing=worth.swing if worth else None,
        spread=worth.spread if worth else 0.0,
        swing_log10_p=worth.log10_p if worth else 0.0,
        verdict_log10_p=tally.verdict.log10_p if tally.verdict else 0.0,
    )


def with_results_without_file(
    cached: ReadLines, stored: Sequence[Result], without_file: Sequence[Result]
) -> ReadLines:
    """The cached lists, with these results too.

    Such a result has no date, so it follows the last match of its round, division, season or game.
    """
    if not without_file:
        return cached
    last: dict[tuple[str, ...], int] = {}
    counts: defaultdict[str, int] = defaultdict(int)
    for result in stored:
        counts[result.game] += 1
        last |= dict.fromkeys(_groups(result), counts[result.game])
    added: defaultdict[str, defaultdict[int, list[bytes]]] = defaultdict(lambda: defaultdict(list))
    for result in without_file:
        after = next((last[group] for group in _groups(result) if group in last), 0)
        lines = (*matches.lines_without_file(result, (0, "")), *tables.lines_without_file(result))
        for line in lines:
            is_search = line.list == ListName.SEARCH.of(ListName.MATCHES)  # it has every game's
            added[line.list][len(stored) if is_search else after].append(line.text)

    def read(name: str) -> Iterator[bytes]:
        own: dict[int, list[bytes]] = added.get(name, {})
        yield from own.get(0, ())
        for number, line in enumerate(cached(name), 1):
            yield line
            yield from own.get(number, ())

    return read


def _groups(result: Result) -> list[tuple[str, ...]]:
    whole = (result.game, result.season, result.division, result.round)
    return [whole, whole[:3], whole[:2], whole[:1]]
