"""What an admin does to a league's folder: add matches to it, and take them out."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext, suppress
from hashlib import sha256
from pathlib import Path

import filelock

from luckstats import readers
from luckstats.errors import ReadError, WriteError
from luckstats.files import cause, read_file
from luckstats.league import choice_of_settings, tallies
from luckstats.league.archive.checksums import DamagedError
from luckstats.league.archive.database import FILE_NAME, open_archive
from luckstats.league.archive.register import FileRead, ReaderVersion, Upload, hash_of_name
from luckstats.league.archive.schedules import Scheduled
from luckstats.league.archive.store import ALWAYS_CHECKED, Archive
from luckstats.league.grouping import Filing, FolderPattern
from luckstats.league.intake.layout import lies_in
from luckstats.league.intake.placement import Override
from luckstats.league.intake.reading import Intake, Summary
from luckstats.league.intake.sources import Given, first_inside, path_hash
from luckstats.league.intake.uploads import remembered_roots
from luckstats.league.listener import Listener, command
from luckstats.league.publish import ownership
from luckstats.league.publish.publisher import publish
from luckstats.model.identity import Likeness, identify
from luckstats.readers.containers import UNFINISHED_DOWNLOADS
from luckstats.wording import printable
from luckstats.workers import Workers
from luckstats.workers import workers as start_workers

_LOCK = ".luckstats.lock"
_MOST_CHOICES = 5
_FEW_MATCHES = 5
_WOULD_BE_PUBLISHED = (
    "this upload is in the site's folder and would be published with it, "
    "and replays hold the coaches' IP addresses"
)


def batch(
    paths: Sequence[Path | Given],
    folder: Path,
    workers: Workers,
    listener: Listener,
    *,
    game: str | None = None,
    config: Path | None = None,
    override: Override | None = None,
    rebuild: bool = False,
    refiled: Mapping[str, Filing] | None = None,
    schedules: Mapping[int, list[Scheduled]] | None = None,
) -> Summary:
    """`rebuild` checks every stored match, and makes every table and coach's page again.

    `refiled` has what links now say of stored matches, by id. `schedules` has the fixtures of
    the tournaments that were fetched, by their ids.
    """
    plain = [path for path in paths if isinstance(path, Path)]
    _refuse_if_all_missing(paths)
    is_new, had_folder = not os.path.exists(folder / FILE_NAME), os.path.exists(folder)
    if is_new and (upload := first_inside(folder, plain)):
        raise WriteError(f"{upload}: {_WOULD_BE_PUBLISHED}. Give -o a folder of its own")
    if is_new or config:  # bad settings must leave nothing behind
        choice_of_settings.choose(None, folder, plain, config, Listener())
    with _locked_archive(
        folder, listener, mending=bool(override == "replace" or config)
    ) as archive:
        if override != "replace":  # which is how a damaged match is mended
            archive.check(None if rebuild else ALWAYS_CHECKED)
        choice = choice_of_settings.choose(archive, folder, plain, config, listener)
        choice.keep(archive)
        with archive.transaction():
            for match_id, filing in (refiled or {}).items():
                if archive.holds(match_id):
                    archive.set_filing(match_id, filing.filled_from(archive.filing(match_id)))
        layout = choice.settings.layout
        summary = Intake(archive, workers, listener, game, layout, override, folder).run(paths)
        with archive.transaction():
            archive.schedules.replace(schedules or {})
            _file_by_schedule(archive)
        _warn_of_uploads(archive, folder, plain, listener)
        filed_none = not paths and not summary.layout_fits and _has_uploads(archive)
        summary.settings = choice.in_words
        is_empty = archive.register.is_empty() and not archive.schedule()
        nothing_stored = is_new and summary.counts["failed"] and is_empty
        if not nothing_stored:
            published = publish(archive, choice.settings, folder, workers, listener, afresh=rebuild)
            summary.counts["failed"] += published.failed
            summary.in_use = published.in_use
    if nothing_stored:
        with suppress(OSError):
            (folder / FILE_NAME).unlink()
            (folder / _LOCK).unlink(missing_ok=True)
            if not had_folder:
                folder.rmdir()
    elif filed_none:
        raise ReadError(
            "the layout has filed no match, as the folders that they came from were not found or "
            f"don't fit it. Give `batch` the folder that it starts in: "
            f"{command('batch', 'FOLDER', '-o', folder)}"
        )
    return summary


def remove(
    names: Sequence[Path], folder: Path, workers: Workers, listener: Listener, *, undo: bool = False
) -> tuple[list[str], list[Path]]:
    """Take matches out, named by id or by file, and keep them out. All of them, or none.

    Gives a line for each match, and the site's files that were in use and so are out of date.
    """
    if not (folder / FILE_NAME).is_file():
        raise ReadError(f"{folder}: there is no archive here")
    with _locked_archive(folder, listener, mending=True) as archive:
        failed = archive.register.unread_name_hashes()
        unread = [n for n in names if _name_hash(n) in failed and not _matches_in_file(archive, n)]
        found = {
            name: _find(archive, name, folder, undo=undo) for name in names if name not in unread
        }
        ids = list(found.values())
        already_out = set(archive.register.removed())
        if undo and (still_in := sorted(set(ids) - already_out)):
            raise ReadError(
                f"{still_in[0]}: this match was not removed, so there is nothing to undo"
            )
        settings = archive.settings()
        if settings.layout:
            _refuse_stray_copies(archive, settings.layout, found, folder)
        done = "may be added again" if undo else "removed"
        earlier = done if undo else "was removed earlier"
        said = [f"{archive.describe(id)} {earlier if id in already_out else done}" for id in ids]
        said += [f"{name.name} (never read) {done}" for name in unread]
        with archive.transaction():
            for name in unread:
                archive.register.forget_unread(_name_hash(name))
                if name.is_file():
                    listener.warn(f"{name}: delete this file too, or `batch` will fail on it again")
            if undo:
                for match_id in ids:
                    archive.register.forget(match_id)
            else:
                archive.remove(ids)
        archive.check_none_is_missing()
        # A few coaches' pages take less time to make than a worker takes to start.
        is_little_work = len(ids) <= _FEW_MATCHES and tallies.are_complete(archive)
        with start_workers(1) if is_little_work else nullcontext(workers) as pool:
            published = publish(archive, settings, folder, pool, listener)
        archive.erase_deleted()
    return said, published.in_use


def _file_by_schedule(archive: Archive) -> None:
    """A tournament's match that came as a file, or by its own link, takes its fixture's place."""
    for fixture in archive.schedule():
        if fixture.match_id and not (filing := archive.filing(fixture.match_id)).where:
            place = Filing(division=fixture.division, round=fixture.round)
            archive.set_filing(fixture.match_id, filing.filled_from(place))


def _warn_of_uploads(
    archive: Archive, folder: Path, paths: Sequence[Path], listener: Listener
) -> None:
    """Warn of uploads inside the site, and of unfinished downloads, until they are gone."""
    earlier = remembered_roots(archive.register.root_hashes())
    inside = [root for root in earlier if root.is_relative_to(os.path.abspath(folder))]
    if upload := first_inside(folder, [*paths, *inside]):
        listener.warn(f"{upload}: {_WOULD_BE_PUBLISHED}. Move the uploads out of {folder}")
    for match_id in archive.register.with_suffix(UNFINISHED_DOWNLOADS):
        listener.warn(
            f"match {archive.describe(match_id)} came from an unfinished download. Give `batch` "
            f"the finished file, or take the match out: {command('remove', match_id, '-o', folder)}"
        )


def _has_uploads(archive: Archive) -> bool:
    """Whether any match came from a file, and not by a link."""
    linked = [each for each in archive.filings().values() if each.link]
    return len(archive.ids()) > len(linked)


def _name_hash(path: Path) -> str:
    return hash_of_name(printable(path.name))


def _refuse_stray_copies(
    archive: Archive, layout: FolderPattern, found: Mapping[Path, str], folder: Path
) -> None:
    """A file stands for a match that is in a round only if it lies in that round's folder."""
    for path, match_id in found.items():
        filing = Filing()
        with suppress(DamagedError):  # a removed match has none, and a damaged one may go
            filing = archive.filing(match_id)
        names = [name for name in found if found[name] == match_id]
        is_certain = any(
            name.name.removesuffix(".html") == match_id or lies_in(name, filing, layout)
            for name in names
        )
        if filing.where and not is_certain:
            by_id = command("remove", match_id, "-o", folder)
            raise ReadError(
                f"{path}: nothing was removed, as this may be only a stray copy: match "
                f"{archive.describe(match_id)} is in {filing.where}. Delete the copy from the "
                f"disk; or, to take the match itself out: {by_id}"
            )


def _refuse_if_all_missing(paths: Sequence[Path | Given]) -> None:
    if paths and not any(isinstance(path, Given) or os.path.lexists(path) for path in paths):
        raise ReadError(printable(f"{', '.join(map(str, paths))}: no such file or directory"))


def _find(archive: Archive, name: Path, folder: Path, *, undo: bool) -> str:
    """The match that an id or a file stands for. A file's name alone may be another round's."""
    match_id = name.name.removesuffix(".html")
    if archive.register.knows(printable(match_id)) or archive.holds(printable(match_id)):
        return match_id
    found = _matches_in_file(archive, name)
    if len(found) == 1:
        return found[0]
    if found:
        problem = "several matches are like this file"
    elif name.is_file():
        problem = "no match in the archive came from this file"
    else:
        problem = "there is no such file, and no match with this id"
    choices = found or archive.register.named(printable(name.name), _MOST_CHOICES)
    if not choices:
        raise ReadError(f"{name}: {problem}")
    by_id = command("remove", choices[0], "-o", folder, *(["--undo"] if undo else []))
    described = " or ".join(map(archive.describe, choices))
    raise ReadError(f"{name}: {problem}. If you mean {described}, give its id: {by_id}")


def _matches_in_file(archive: Archive, path: Path) -> list[str]:
    """The matches that came from these bytes, or else those with the very same throws."""
    if not path.is_file():
        return []
    try:
        data = read_file(path)
    except ReadError as error:
        raise ReadError(f"{path}: {error}") from None
    file = Upload(sha256(data).hexdigest(), printable(path.name), ReaderVersion(""))
    if known := archive.register.with_bytes(file.sha256):
        own = [each for each in known if each.file.path_hash == path_hash(path)]
        own = own or [each for each in known if each.file.name == file.name]
        return sorted({each.match_id for each in own or known})
    try:
        identity = identify(readers.read_bytes(data))
    except ReadError:
        return []
    return [
        stored.id
        for stored in archive.register.candidates(FileRead(file, identity, ""))
        if (stored.removed and identity.opening == stored.reading.identity.opening)
        or (
            identity.likeness(stored.reading.identity) == Likeness.SAME
            and identity.throws == stored.reading.identity.throws
        )
    ]


@contextmanager
def _locked_archive(folder: Path, listener: Listener, *, mending: bool) -> Iterator[Archive]:
    """One run at a time. The system lets go of the lock if a run is killed."""
    ownership.refuse_to_overwrite(folder)
    lock = filelock.FileLock(folder / _LOCK)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire(blocking=False)
        except filelock.Timeout:
            listener.warn(f"waiting for another run to finish with {folder}")
            lock.acquire()
    except OSError as error:
        raise WriteError(f"{folder}: cannot be written: {cause(error)}") from None
    try:
        with open_archive(folder / FILE_NAME, write=True, mending=mending) as archive:
            if archive.register.is_empty() and not archive.cache.pages():
                ownership.refuse_pages_without_archive(folder)
            yield archive
    finally:
        lock.release()
