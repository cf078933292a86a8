"""Keeping a league's folder in step with its archive.

Every file is replaced whole, and the archive notes a page as done only afterwards. So a run that
stops anywhere leaves nothing half written, and the next one finishes the job.
"""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path

import filelock

import luckstats
from luckstats.errors import ReadError, WriteError
from luckstats.files import PARTIAL_SUFFIX, cause, read_file, write_file
from luckstats.league import archive as archives
from luckstats.league import settings as league_settings
from luckstats.league.archive import Archive, open_archive
from luckstats.league.intake import Listener, take_in
from luckstats.league.placement import Status
from luckstats.league.rows import Rows, from_rows
from luckstats.report.addresses import PAGE_NAME, match_path
from luckstats.wording import printable
from luckstats.workers import Workers

_PAGES_PER_COMMIT = 50


def batch(
    paths: Sequence[Path],
    folder: Path,
    workers: Workers,
    listener: Listener,
    *,
    game: str | None = None,
    config: Path | None = None,
) -> Counter[Status]:
    if config is None and (folder / league_settings.FILE_NAME).is_file():
        config = folder / league_settings.FILE_NAME
    settings = config and league_settings.load(config)
    if (folder / "index.html").exists() and not (folder / archives.FILE_NAME).exists():
        _refuse_foreign(folder / "index.html")
    with _own(folder, listener) as archive:
        if settings and settings.text != archive.get("league"):
            with archive.transaction():
                archive.set("league", settings.text)
                archive.set("site", "")
        counts = take_in(archive, paths, workers, listener, game)
        _publish(archive, folder, workers, listener)
    return counts


def remove(
    names: Sequence[Path], folder: Path, workers: Workers, listener: Listener, *, undo: bool = False
) -> list[str]:
    """Take matches out, named by id or by file, and keep them out. All of them, or none."""
    if not (folder / archives.FILE_NAME).is_file():
        raise ReadError(f"{folder}: there is no archive here")
    with _own(folder, listener) as archive:
        ids = [_find(archive, name) for name in names]
        if undo and (still_in := archive.page_versions().keys() & ids):
            raise ReadError(
                f"{min(still_in)}: this match was not removed, so there is nothing to undo"
            )
        described = [_describe(archive, match_id) for match_id in ids]
        with archive.transaction():
            for match_id in ids:
                (archive.allow_again if undo else archive.remove)(match_id)
        _publish(archive, folder, workers, listener)
    return described


def _refuse_foreign(page: Path) -> None:
    if b'<meta name="generator" content="luckstats' not in read_file(page):
        raise WriteError(f"{page}: it is not ours and would be overwritten; give -o a new folder")


def _find(archive: Archive, name: Path) -> str:
    found = archive.find(name.name, sha256(read_file(name)).hexdigest() if name.is_file() else None)
    if not found:
        raise ReadError(f"{name}: the archive has no match with this id, or from this file")
    if len(found) > 1:
        choices = ", ".join(_describe(archive, match_id) for match_id in found)
        raise ReadError(f"{name}: several matches came from this name; give one id: {choices}")
    return found[0]


def _describe(archive: Archive, match_id: str) -> str:
    if match_id not in archive.page_versions():
        return f"{match_id} (taken out earlier)"
    match = from_rows(archive.rows(match_id))
    coaches = " v ".join(side.coach or side.team for side in match.sides)
    return printable(f"{match_id} ({coaches}{f', {match.date:%Y-%m-%d}' if match.date else ''})")


@contextmanager
def _own(folder: Path, listener: Listener) -> Iterator[Archive]:
    """One run at a time. The system lets go of the lock if a run is killed."""
    lock = filelock.FileLock(folder / ".luckstats.lock")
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
        with open_archive(folder / archives.FILE_NAME, create=True) as archive:
            yield archive
    finally:
        lock.release()


def _publish(archive: Archive, folder: Path, workers: Workers, listener: Listener) -> None:
    version = luckstats.__version__
    site = json.loads(archive.get("site") or "{}")
    if site.get("version") == version and all((folder / path).is_file() for path in site["files"]):
        pages = _write_matches(archive, folder, workers, listener)
    else:
        # This process would only wait for the workers, so it works out the season meanwhile.
        with ThreadPoolExecutor(1) as thread:
            season = thread.submit(_season_files, folder / archives.FILE_NAME, listener)
            pages = _write_matches(archive, folder, workers, listener)
        for path, content in season.result().items():
            _write_if_changed(folder / path, content)
        site = {"version": version, "files": list(season.result())}
        archive.set("site", json.dumps(site))
    _sweep(folder, {*pages, *site["files"]})


def _write_matches(
    archive: Archive, folder: Path, workers: Workers, listener: Listener
) -> list[str]:
    """Write the pages that are missing or outdated, and give the paths of all."""
    version, made_by = luckstats.__version__, archive.page_versions()
    paths = {match_id: match_path(match_id) for match_id in made_by}
    stale = [
        id for id, path in paths.items() if made_by[id] != version or not (folder / path).is_file()
    ]
    pages = workers.map(_match_page, map(archive.rows, stale))
    written = []
    with listener.progress("Writing", len(stale)) as step:
        for match_id, page in zip(stale, pages, strict=True):
            write_file(folder / paths[match_id], page)
            written.append(match_id)
            step()
            if len(written) == _PAGES_PER_COMMIT or match_id == stale[-1]:
                with archive.transaction():
                    while written:
                        archive.note_page(written.pop(), version)
    return list(paths.values())


def _match_page(rows: Rows) -> bytes:
    from luckstats.luck.analysis import Analysis
    from luckstats.report.page import match_page

    return match_page(Analysis(from_rows(rows)), site_root="../")


def _season_files(path: Path, listener: Listener) -> dict[str, bytes]:
    # Imported here: a run with nothing new needs none of it.
    from luckstats.luck.audit import audit
    from luckstats.luck.evidence import Evidence
    from luckstats.luck.season import Season
    from luckstats.report.site import season_files

    seasons: dict[str, Season] = {}
    pairings = set()
    with open_archive(path) as archive:
        settings = league_settings.parse(archive.get("league"))
        evidence = Evidence(settings.rename)
        for match_id in archive.ids():
            match = from_rows(archive.rows(match_id))
            evidence.add(match)
            pairings.add(tuple(side.coach or side.team for side in match.sides))
            seasons.setdefault(match.game, Season(match.game, settings.rename)).add(match_id, match)
    for doubt in settings.doubts(pairings):
        listener.warn(doubt)
    return dict(season_files(settings.title, list(seasons.values()), audit(evidence)))


def _write_if_changed(path: Path, content: bytes) -> None:
    """An unchanged file keeps its date, so that it isn't uploaded again."""
    with suppress(ReadError):
        if read_file(path) == content:
            return
    write_file(path, content)


def _sweep(folder: Path, wanted: set[str]) -> None:
    """Delete pages of ours that nothing links to any more, and what a killed run left."""
    for part in ("", "tables", "matches", "coaches"):
        for file in (folder / part).glob("*"):
            page = part in ("matches", "coaches") and PAGE_NAME.fullmatch(file.name)
            if file.name.endswith(PARTIAL_SUFFIX) or (page and f"{part}/{file.name}" not in wanted):
                with suppress(OSError):
                    file.unlink()
