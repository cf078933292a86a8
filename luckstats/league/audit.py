"""Gathering replays, folders and archives for an audit."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from luckstats.errors import LuckstatsError, ReadError
from luckstats.league import settings as league_settings
from luckstats.league import tallies
from luckstats.league.archive import database
from luckstats.league.archive.cache import DamagedCacheError
from luckstats.league.archive.database import open_archive
from luckstats.league.archive.register import Reading
from luckstats.league.archive.store import ALWAYS_CHECKED, Archive
from luckstats.league.intake import sources
from luckstats.league.intake.placement import likeness
from luckstats.league.intake.reading import Intake, Prepared, Summary, add
from luckstats.league.intake.sources import Given
from luckstats.league.listener import Listener
from luckstats.luck.audit import Audit, audit
from luckstats.luck.audit.evidence import Evidence
from luckstats.luck.audit.ledger import Ledger
from luckstats.model.identity import Likeness
from luckstats.wording import name_key
from luckstats.workers import Failure, Workers


def audit_paths(
    paths: Sequence[Path | Given],
    workers: Workers,
    listener: Listener,
    *,
    game: str | None = None,
    unfetched: Sequence[str] = (),
) -> tuple[Audit, Summary]:
    """The order of the paths makes no difference.

    A lone archive is read where it is. Anything else goes through a scratch archive, which counts
    a match once and sorts by date.
    """
    paths = sorted(paths, key=lambda each: sources.path_of(each).absolute())
    stored = list(dict.fromkeys(filter(None, (archive_at(sources.path_of(p)) for p in paths))))
    loose = [path for path in paths if path not in stored]  # a site's folder can hold replays
    if len(stored) == 1 and all(each.incidental for each in sources.sources(sources.files(loose))):
        with open_archive(stored[0]) as archive, archive.transaction("DEFERRED"):
            archive.check(ALWAYS_CHECKED)
            unread = archive.register.unread()
            ledger = _ledger(archive, _merged_names(archive), workers)
            return audit(ledger, [*unfetched, *unread]), Summary()
    names: dict[str, str] = {}
    unopened = []
    with (
        tempfile.TemporaryDirectory(prefix="luckstats-") as scratch,
        open_archive(Path(scratch, database.FILE_NAME), write=True) as gathered,
    ):
        tallies.expire(gathered)
        for path in stored:
            try:
                with open_archive(path) as archive, archive.transaction("DEFERRED"):
                    names = _merged_names(archive) | names
                    _copy(archive, gathered, listener)
            except ReadError as error:
                listener.warn(str(error))
                unopened.append(path.name)
        summary = Intake(gathered, workers, listener, game).run(loose)
        summary.counts["failed"] += len(unopened)
        unread = [*unfetched, *unopened, *summary.unread]
        return audit(_ledger(gathered, names, workers), unread), summary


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


def _merged_names(archive: Archive) -> dict[str, str]:
    return league_settings.parse(archive.get("league")).names


def _ledger(archive: Archive, names: dict[str, str], workers: Workers) -> Ledger:
    def filled(evidence: Iterator[bytes]) -> Ledger:
        ledger = Ledger(lambda coach: names.get(name_key(coach), coach))
        ledger.add(map(Evidence.from_bytes, evidence))
        return ledger

    ids = archive.ids()
    if tallies.are_complete(archive):
        with suppress(DamagedCacheError):
            return filled(archive.cache.evidence(ids))
    return filled(_from_the_rolls(archive, ids, workers))


def _from_the_rolls(archive: Archive, ids: Sequence[str], workers: Workers) -> Iterator[bytes]:
    made = workers.map(tallies.of_rows, map(archive.rows, ids))
    for match_id, tallied in zip(ids, made, strict=True):
        if isinstance(tallied, Failure):
            raise LuckstatsError(f"match {archive.describe(match_id)}: {tallied.cause}")
        yield tallied.evidence


def _copy(archive: Archive, gathered: Archive, listener: Listener) -> None:
    """An archive's own matches are distinct, however alike: its admin has said so."""
    archive.check_none_is_missing()
    cached = tallies.are_complete(archive)
    own: set[str] = set()
    with gathered.transaction():
        for match_id in archive.ids():
            reading, rows = _reading(archive, match_id), archive.rows(match_id)
            tallied = archive.cache.tallied(match_id) if cached else tallies.of_rows(rows)
            match = Prepared(reading.identity, rows, tallied)
            elsewhere = _like(reading, gathered, Likeness.OVERLAPPING) - own
            placed = add(gathered, reading.file, match, ruling=None if elsewhere else "separate")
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


def _reading(archive: Archive, match_id: str) -> Reading:
    return Reading(archive.register.source(match_id), archive.register.identity(match_id), "")


def _like(reading: Reading, gathered: Archive, at_least: Likeness) -> set[str]:
    return {
        stored.id
        for stored in gathered.register.candidates(reading)
        if likeness(reading.identity, stored) >= at_least
    }
