"""Bringing a site up to date with its archive, with work only for what has changed."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple, TypeVar

from luckstats.games import plain
from luckstats.games.catalogue import BLOOD_BOWL
from luckstats.league import tallies
from luckstats.league.archive.cache import DamagedCacheError
from luckstats.league.archive.checksums import checksum
from luckstats.league.archive.store import Archive
from luckstats.league.listener import Listener
from luckstats.league.publish import jobs, results, running_audit, warnings
from luckstats.league.publish.folder import Content, Folder
from luckstats.league.publish.jobs import Appearance, CoachJob, CoachPage, MatchJob
from luckstats.league.publish.results import League
from luckstats.league.settings import Settings
from luckstats.luck.season.standings import Result
from luckstats.luck.season.throwers import pooled_throwers
from luckstats.report import html
from luckstats.report.addresses import coach_path, match_path
from luckstats.report.site import coach, division, habits, index, paging, records, tables, throwers
from luckstats.report.site.division import Division
from luckstats.report.site.shared import ListName
from luckstats.wording import plural
from luckstats.workers import TaskFailure, Workers

Item = TypeVar("Item")

_PER_COMMIT = 50


class Published(NamedTuple):
    failed: int
    """How many matches and pages failed. Each was reported."""
    in_use: list[Path]
    """The files that are out of date as another program has them open. The caller reports them."""


def publish(
    archive: Archive,
    settings: Settings,
    folder: Path,
    workers: Workers,
    listener: Listener,
    *,
    afresh: bool = False,
) -> Published:
    """Write the site's outdated files. A match or page that fails holds up no other."""
    tallies.expire(archive)
    try:
        return _Publisher(archive, settings, folder, workers, listener).run(afresh)
    except DamagedCacheError:
        listener.warn("a cached value in the archive was damaged, so it is worked out again")
        tallies.clear(archive)
        return _Publisher(archive, settings, folder, workers, listener).run(afresh)


class _Publisher:
    def __init__(
        self, archive: Archive, settings: Settings, root: Path, workers: Workers, listener: Listener
    ) -> None:
        self._archive, self._cache, self._settings = archive, archive.cache, settings
        self._root, self._workers, self._listener = root, workers, listener
        self._site = results.site_of(settings)
        self._failed = 0

    def run(self, afresh: bool) -> Published:
        results.expire_lines(self._archive, self._settings, always=afresh)
        self._tally()
        self._list_matches()
        self._folder = Folder(self._root, self._archive, read_all=afresh)
        league = results.update_and_read(self._archive, self._settings)
        played, divisions = league.stored, league.divisions
        title = results.title_of(self._settings, {each.game for each in divisions})
        self._site = self._site._replace(title=title)
        for warning in warnings.of_entries(league.rulings.warnings):
            self._listener.warn(warning)
        by_game: dict[str, list[Result]] = {each.game: [] for each in divisions}
        for result in played:
            by_game[result.game].append(result)
        if self._settings.match_pages:
            self._write_matches(played)
        self._write_coaches(by_game, divisions)
        self._write_the_rest(league, by_game, divisions)
        if unknown := self._folder.delete_unwanted():
            self._listener.warn(
                f"{self._root}: the archive lacks the matches of {plural(len(unknown), 'page')}, "
                f"such as {unknown[0]}; they may be the last copy, and were left as they are"
            )
        return Published(self._failed, self._folder.in_use.paths)

    def _tally(self) -> None:
        ids = self._cache.without_tally()
        made = self._workers.map(tallies.of_rows, map(self._archive.rows, ids))
        for match_id, tallied in self._in_commits("Tallying", ids, made):
            if isinstance(tallied, TaskFailure):
                self._fail(f"match {self._archive.describe(match_id)} is left out", tallied)
            else:
                self._cache.set_tallied(match_id, tallied)

    def _list_matches(self) -> None:
        ids = self._cache.without_lines()
        made = (results.lines_of(self._archive, self._settings, match_id) for match_id in ids)
        for match_id, lines in self._in_commits("Listing", ids, made):
            self._cache.set_lines(match_id, lines)

    def _write_matches(self, played: Sequence[Result]) -> None:
        title, address = self._site.title, self._settings.address
        by_path = {match_path(result.id): result for result in played}
        of_the_site = checksum((title, address))

        def job(path: str) -> MatchJob:
            result = by_path[path]
            link = self._archive.filing(result.id).link
            return MatchJob(title, address, result, self._archive.rows(result.id), link)

        input_hashes = {path: of_the_site + result.input_hash for path, result in by_path.items()}
        self._write("Matches", input_hashes, job)

    def _write_coaches(
        self, by_game: Mapping[str, Sequence[Result]], divisions: Sequence[Division]
    ) -> None:
        pages = dict(chain.from_iterable(map(_coach_pages, by_game.values())))
        for path, own in records.by_coach(divisions).items():
            pages[path] = pages.get(path, CoachPage(own.name, [], []))._replace(records=own)
        gone = [path for path in self._cache.coaches_with_lines() if path not in pages]
        with self._archive.transaction():
            for owner in gone:
                self._cache.expire_page(owner)

        def job(path: str) -> CoachJob:
            page = pages[path]
            ids = [result.id for result, _ in page.appearances]
            listed = ids[-page.listed :] if page.listed else []
            rows = {match_id: self._archive.rows(match_id) for match_id in listed}
            return CoachJob(self._site, path, page, list(map(self._cache.tally, ids)), rows)

        of_the_site = checksum((self._site.title,))
        hashes = {path: of_the_site + _input_hash(page) for path, page in pages.items()}
        self._write("Coaches", hashes, job)

    def _write(
        self, title: str, input_hashes: Mapping[str, str], job: Callable[[str], MatchJob | CoachJob]
    ) -> None:
        stale = self._folder.outdated(input_hashes)
        made = self._workers.map(jobs.run, map(job, stale))
        for owner, result in self._in_commits(title, stale, made):
            if isinstance(result, TaskFailure):
                self._fail(f"{self._root / owner} was not written", result)
                self._cache.expire_page(owner)
            else:
                self._folder.write(owner, input_hashes[owner], result.files.items())
                self._cache.set_lines(owner, result.lines)

    def _write_the_rest(
        self, league: League, by_game: Mapping[str, list[Result]], divisions: Sequence[Division]
    ) -> None:
        """The divisions, tables, habits, audit and index."""
        hashes = {
            each.path: checksum((self._site.title, _division_hash(each))) for each in divisions
        }
        unread, matches = self._archive.register.unread(), [r.input_hash for r in league.stored]
        input_hash = checksum((matches, hashes, self._failed, unread))
        is_current = not self._folder.outdated({"index.html": input_hash})
        grouped = [[each for each in divisions if each.game == game] for game in by_game]
        for own, of_game in zip(grouped, by_game.values(), strict=True):
            if own and own[0].game != plain.NAME:
                self._write_divisions(own, of_game, hashes)
        if is_current:
            return
        for warning in warnings.find(self._archive, self._settings, league.results):
            self._listener.warn(warning)
        with self._archive.transaction():
            files = self._shared_files(league, by_game, grouped)
            self._folder.write("index.html", input_hash, files)

    def _write_divisions(
        self, divisions: Sequence[Division], played: Sequence[Result], hashes: Mapping[str, str]
    ) -> None:
        by_path = {each.path: each for each in divisions}
        input_hashes = {path: hashes[path] for path in by_path}
        if stale := self._folder.outdated(input_hashes):
            lines = self._cache.lines(ListName.MATCHES.of(divisions[0].game))
            rows = dict(zip((result.id for result in played), lines, strict=False))
            with self._archive.transaction():
                for path in stale:
                    pages = division.pages(self._site, by_path[path], rows)
                    self._folder.write(path, input_hashes[path], pages.items())

    def _shared_files(
        self,
        league: League,
        by_game: Mapping[str, Sequence[Result]],
        divisions: Sequence[Sequence[Division]],
    ) -> Iterator[tuple[str, Content]]:
        finding, audit = running_audit.site_files(
            self._cache,
            self._settings.rename,
            [(result.id, result.input_hash) for result in league.stored],
            league=self._site.title,
            unread=self._archive.register.unread(),
            match_pages=self._settings.match_pages,
        )
        yield "plotly.min.js", html.plotly_js()
        yield from audit.items()
        without_file = list(league.rulings.without_file.values())
        lines = results.with_results_without_file(self._cache.lines, league.stored, without_file)
        yield from tables.files(list(by_game), lines)
        every = chain.from_iterable(divisions)
        yield from tables.standings_files((d.game, d.season, d.name, d.table) for d in every)
        yield from habits.files(list(by_game), self._cache.lines)
        yield from records.files(chain.from_iterable(divisions))
        yield from paging.search_files(lines)
        games = [
            tallies.unpack(self._cache.tally(own[0].id)).match.system if own else BLOOD_BOWL
            for own in by_game.values()
        ]
        sections = list(zip(games, divisions, strict=True))
        plain_dice = pooled_throwers(
            [
                (tallies.unpack(self._cache.tally(each.id)), [side.coach for side in each.sides])
                for each in by_game.get(plain.NAME, ())
                if not each.test_game
            ]
        )
        if plain.NAME in by_game:
            yield "tables/pools.csv", throwers.pools_table(plain_dice)
        yield from index.pages(self._site, sections, lines, finding, plain_dice)

    def _in_commits(
        self, title: str, names: Sequence[str], made: Iterator[Item]
    ) -> Iterator[tuple[str, Item]]:
        """What the caller stores is committed every so often, so a stopped run keeps its work."""
        pairs = zip(names, made, strict=True)
        with self._listener.progress(title, len(names)) as step:
            for _ in range(0, len(names), _PER_COMMIT):
                with self._archive.transaction():
                    for pair in islice(pairs, _PER_COMMIT):
                        yield pair
                        step()

    def _fail(self, what: str, failure: TaskFailure) -> None:
        self._failed += 1
        self._listener.warn(f"{what}: {failure.cause}")


def _division_hash(division: Division) -> str:
    """The league's rules are left out, as a change to them expires every page of this kind."""
    rows = [(row.coach, row.deductions) for row in division.table]
    matches = [result.input_hash for result in division.results]
    return checksum((matches, rows, division.knockout, list(map(str, division.fixtures))))


def _coach_pages(played: Sequence[Result]) -> Iterator[tuple[str, CoachPage]]:
    """The path and page of each coach of one game. Test games are left out."""
    names = results.coach_names(played)
    by_key: defaultdict[str, list[Appearance]] = defaultdict(list)
    for result in played:
        for side, own in enumerate(() if result.test_game else result.sides):
            by_key[own.key].append((result, side))
    for key, appearances in by_key.items():
        name, sizes = names[key], jobs.part_sizes(appearances)
        lists_rolls = played[0].game != plain.NAME
        path, parts = coach_path(played[0].game, name), sizes if sizes[1:] and lists_rolls else []
        rest = iter(appearances)
        for number, size in enumerate(parts, 1):
            page = CoachPage(name, list(islice(rest, size)), parts, number)
            yield coach.earlier_path(path, number), page
        yield path, CoachPage(name, appearances, parts)


def _input_hash(page: CoachPage) -> str:
    """A numbered page depends on where it starts and whether another follows, and no more."""
    place = page.number and (sum(page.parts[: page.number - 1]), page.number == len(page.parts))
    matches = [result.input_hash for result, _ in page.appearances]
    return checksum((page.name, place, matches, page.records))
