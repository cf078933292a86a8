"""Opening the archive's SQLite file, and bringing an older one up to date."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from luckstats.errors import ReadError, WriteError
from luckstats.league.archive.cache import DamagedCacheError
from luckstats.league.archive.checksums import DamagedError
from luckstats.league.archive.store import SETTINGS, Archive
from luckstats.model import Match
from luckstats.wording import printable

FILE_NAME = "luckstats.db"
VERSION = 3
SIGNATURE = b"SQLite format 3\0"

_APPLICATION_ID = 0x4C55434B  # "LUCK"


_IF_UNREADABLE = (
    "If it was being copied, copy it again, or put back a backup. "
    "With neither, run `batch` on the replays with a new folder after -o"
)


@contextmanager
def open_archive(path: Path, *, write: bool = False, mending: bool = False) -> Iterator[Archive]:
    """An archive that is damaged, foreign or from a newer release is refused untouched.

    With `write`, a missing archive is made and an older one migrated. Without, nothing changes.
    An older one with a damaged match is migrated only for a run that is `mending` it.
    """
    if not write and not path.is_file():
        raise ReadError(f"{path}: there is no archive here")
    try:
        with ExitStack() as stack:
            db = stack.enter_context(_connect(path))
            version = _version(db, path)
            if not version and not write:
                raise ReadError(f"{path}: the archive is empty. {_IF_UNREADABLE}")
            if version < VERSION:
                copy = stack.enter_context(_connect(""))  # a temporary file
                _fill(copy, path, version)
                if write:
                    if not mending:
                        Archive(copy).check()
                    copy.backup(db)  # in one transaction, so whole or not at all
                else:
                    db = copy
            if write:
                db.executescript(_script("schedules.sql"))
            db.execute("PRAGMA foreign_keys = ON" if write else "PRAGMA query_only = ON")
            yield Archive(db)
    except DamagedCacheError:
        raise ReadError(
            f"{path}: a cached value is damaged; `batch` with no PATH mends it"
        ) from None
    except DamagedError as error:
        raise ReadError(printable(f"{path}: the archive is damaged: {error}")) from None
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
        cause = printable(str(error))
        if _is_about_access(error):
            raise (WriteError if write else ReadError)(f"{path}: {cause}") from None
        raise ReadError(f"{path}: the archive is damaged: {cause}. {_IF_UNREADABLE}") from None


def _connect(path: Path | str) -> closing[sqlite3.Connection]:
    db = sqlite3.connect(path, timeout=60, isolation_level=None)
    db.execute("PRAGMA secure_delete = ON")  # the archive may be published
    return closing(db)


def _is_about_access(error: Exception) -> bool:
    """Whether the file is locked, full or read-only, rather than damaged."""
    code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR)
    return isinstance(error, sqlite3.OperationalError) and code != sqlite3.SQLITE_ERROR


def _version(db: sqlite3.Connection, path: Path) -> int:
    """The archive's format version, or 0 for an empty file."""
    (application,) = db.execute("PRAGMA application_id").fetchone()
    (version,) = db.execute("PRAGMA user_version").fetchone()
    if not version and not db.execute("SELECT 1 FROM sqlite_master").fetchone():
        return 0
    if application != _APPLICATION_ID or version < 1:
        raise ReadError(f"{path}: it is a database, but not a luckstats archive")
    if version > VERSION:
        raise ReadError(
            f"{path}: the archive is format version {version}, from a newer release; "
            f"this one reads up to version {VERSION}, and has left it untouched"
        )
    return int(version)


def _script(name: str) -> str:
    return Path(__file__).with_name(name).read_text("utf-8")


def _fill(new: sqlite3.Connection, path: Path, version: int) -> None:
    """Create this version's tables in `new`, and copy in any older archive at `path`."""
    for name in ("schema.sql", "schedules.sql", "cache.sql"):
        new.executescript(_script(name))
    new.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
    new.execute(f"PRAGMA user_version = {VERSION}")
    for name in SETTINGS:
        Archive(new).set(name, "")
    if version:
        from luckstats.league.archive.migration import migrate

        new.execute("ATTACH ? AS old", (str(path),))
        migrate(new, version)
        new.execute("DETACH old")
        new.execute("VACUUM")


def read_archive(path: str | os.PathLike[str]) -> Iterator[Match]:
    """A league site's matches in order of date, one at a time, with the names in their files.

    `path` is the site's folder or its `luckstats.db`, which is only read. Raises `ReadError`.
    """
    file = Path(path, FILE_NAME) if os.path.isdir(path) else Path(path)
    with open_archive(file) as archive:
        archive.check_none_is_missing()
        return _matches(file, archive.ids())


def _matches(file: Path, ids: list[str]) -> Iterator[Match]:
    with open_archive(file) as archive:
        for match_id in ids:
            # Between matches the archive is free, so a slow reader never holds up `batch`.
            with archive.transaction("DEFERRED"):
                match = archive.match(match_id) if archive.holds(match_id) else None
            if match:
                yield match
