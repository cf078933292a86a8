"""Replays, folders and archives brought together, each match once, to audit or to export."""

import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from luckstats.errors import ReadError
from luckstats.league import tallies
from luckstats.league.archive import database
from luckstats.league.archive.database import open_archive
from luckstats.league.archive.register import FileRead
from luckstats.league.archive.rows import match_of
from luckstats.league.archive.schedules import Scheduled
from luckstats.league.archive.store import ALWAYS_CHECKED, Archive
from luckstats.league.grouping import Filing
from luckstats.league.intake import sources
from luckstats.league.intake.placement import Override, likeness
from luckstats.league.intake.reading import Intake, Prepared, Summary, add
from luckstats.league.intake.sources import Given
from luckstats.league.listener import Listener
from luckstats.league.settings import Settings
from luckstats.league.settings.entries import ResultEntry
from luckstats.model.identity import Likeness
from luckstats.workers import Workers


class Collection(NamedTuple):
    archive: Archive
    settings: Settings
    """The settings, with the merged names, results and fixtures of every archive given."""
    schedule: list[Scheduled]
    summary: Summary
    unread: list[str]


@contextmanager
def collect(
    paths: Sequence[Path | Given],
    workers: Workers,
    listener: Listener,
    game: str | None = None,
    settings: Settings | None = None,
) -> Iterator[Collection]:
    """The order of the paths makes no difference. `settings` are for files that no archive holds.

    A lone archive is read where it is. Anything else goes through a scratch archive, which counts
    a match once and sorts by date.
    """
    paths = sorted(paths, key=lambda each: sources.path_of(each).absolute())
    stored = list(dict.fromkeys(filter(None, (archive_at(sources.path_of(p)) for p in paths))))
    loose = [path for path in paths if path not in stored]  # a site's folder can hold replays
    if len(stored) == 1 and all(each.incidental for each in sources.sources(sources.files(loose))):
        with open_archive(stored[0]) as archive:
            with archive.transaction("DEFERRED"):
                archive.check(ALWAYS_CHECKED)
                own, schedule = archive.settings(), archive.schedule()
                unread = archive.register.unread()
            yield Collection(archive, own, schedule, Summary(), unread)
        return
    settings = settings or Settings()
    of_archives: list[Settings] = []
    schedule = []
    unopened = []
    with (
        tempfile.TemporaryDirectory(prefix="luckstats-") as scratch,
        open_archive(Path(scratch, database.FILE_NAME), write=True) as gathered,
    ):
        tallies.expire(gathered)
        for path in stored:
            try:
                with open_archive(path) as archive, archive.transaction("DEFERRED"):
                    of_archives.append(archive.settings())
                    schedule += archive.schedule()
                    _copy(archive, gathered, listener)
            except ReadError as error:
                listener.warn(str(error))
                unopened.append(path.name)
        summary = Intake(gathered, workers, listener, game, settings.layout).run(loose)
        summary.counts["failed"] += len(unopened)
        combined, unread = _combined(settings, of_archives), [*unopened, *summary.unread]
        yield Collection(gathered, combined, list(dict.fromkeys(schedule)), summary, unread)


def _combined(settings: Settings, of_archives: Sequence[Settings]) -> Settings:
    """The first archive's names win. A site and its own uploads give each result once."""
    names, team_names = dict(settings.names), dict(settings.team_names)
    fixtures = [each for own in (settings, *of_archives) for each in own.fixtures]
    results = Counter(_results_of(settings))
    for own in reversed(of_archives):
        names |= own.names
        team_names |= own.team_names
        results |= Counter(_results_of(own))
    return replace(
        settings,
        names=names,
        team_names=team_names,
        results=tuple(results.elements()),
        fixtures=tuple(dict.fromkeys(fixtures)),
    )


def _results_of(settings: Settings) -> Iterator[ResultEntry]:
    """The settings' results, with [merge] applied to their divisions and rounds."""
    for entry in settings.results:
        filing = settings.merged(Filing(*entry.pairing[:3]))
        pairing = entry.pairing._replace(division=filing.division, round=filing.round)
        yield entry._replace(pairing=pairing)


def archive_at(path: Path) -> Path | None:
    """The archive that this path is, or that it holds as a site's folder."""
    file = path / database.FILE_NAME if path.is_dir() else path
    try:
        if file.is_file():
            with file.open("rb") as opened:
                return file if opened.read(len(database.SIGNATURE)) == database.SIGNATURE else None
    except OSError:
        pass  # reading it as a replay will name the cause
    return None


def _copy(archive: Archive, gathered: Archive, listener: Listener) -> None:
    """Copy an archive's matches. They stay distinct however alike, as its admin has said so."""
    archive.check_none_is_missing()
    cached, settings = tallies.are_complete(archive), archive.settings()
    own: set[str] = set()
    with gathered.transaction():
        for match_id in archive.ids():
            reading, rows = _reading(archive, match_id), archive.rows(match_id)
            tallied = archive.cache.tallied(match_id) if cached else tallies.of_rows(rows)
            match = Prepared(reading.identity, rows, tallied)
            elsewhere = _similar_ids(reading, gathered, Likeness.OVERLAPPING) - own
            override: Override | None = None if elsewhere else "separate"
            placed = add(gathered, reading.file, match, override, known_as=[match_id])
            if placed.status in ("new", "updated", "duplicate"):
                filing = settings.filing(match_of(rows, "", rolls=()), archive.filing(match_id))
                gathered.set_filing(
                    placed.match_id, gathered.filing(placed.match_id).filled_from(filing)
                )
            own.add(placed.match_id)
            if placed.reason:
                why = placed.reason.format(f"match {gathered.describe(placed.match_id)}")
                listener.warn(f"match {archive.describe(match_id)}: set aside: {why}")
        _keep_out_the_removed(archive, gathered, own)


def _keep_out_the_removed(archive: Archive, gathered: Archive, own: set[str]) -> None:
    """What the admin of any archive removed stays out, unless they kept a copy of it."""
    for match_id in archive.register.removed():
        removed = _reading(archive, match_id)
        copies = gathered.register.with_opening(removed.identity.opening)
        if copies & own:
            continue
        if not gathered.register.knows(match_id):
            gathered.register.enter(match_id, removed.file, removed.identity)
            gathered.register.set_fingerprints(match_id, archive.register.fingerprints(match_id))
            for file in archive.register.files_of(match_id):
                gathered.register.note_file(match_id, file)
            copies.add(match_id)
        gathered.remove(sorted(copies))


def _reading(archive: Archive, match_id: str) -> FileRead:
    return FileRead(archive.register.source(match_id), archive.register.identity(match_id), "")


def _similar_ids(reading: FileRead, gathered: Archive, at_least: Likeness) -> set[str]:
    return {
        stored.id
        for stored in gathered.register.candidates(reading)
        if likeness(reading.identity, stored) >= at_least
    }
