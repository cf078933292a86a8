"""Opening the archive's SQLite file, and bringing an older one up to date."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from luckstats.errors import ReadError, WriteError
from luckstats.league.archive import Archive
from luckstats.league.cache import SpoiltCacheError
from luckstats.league.damage import DamagedError
from luckstats.wording import printable

FILE_NAME = "luckstats.db"
VERSION = 2
SIGNATURE = b"SQLite format 3\0"

_APPLICATION_ID = 0x4C55434B  # "LUCK"


@contextmanager
def open_archive(path: Path, *, write: bool = False) -> Iterator[Archive]:
    """One that is damaged, foreign or from a newer release is refused untouched.

    With `write`, a missing archive is made and an older one migrated. Without, nothing changes.
    """
    if not write and not path.is_file():
        raise ReadError(f"{path}: there is no archive here")
    try:
        with closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as db:
            version = _version(db, path)
            if write and version < VERSION:
                _migrate(db, version)
                version = VERSION
            elif not version:
                raise ReadError(f"{path}: the archive is empty")
            db.execute("PRAGMA foreign_keys = ON" if write else "PRAGMA query_only = ON")
            yield Archive(db, version)
    except SpoiltCacheError:
        raise ReadError(
            f"{path}: a cached value is damaged; `batch` with no PATH mends it"
        ) from None
    except (DamagedError, sqlite3.DatabaseError, UnicodeDecodeError) as error:
        cause = printable(str(error))
        if _is_about_access(error):
            raise (WriteError if write else ReadError)(f"{path}: {cause}") from None
        raise ReadError(f"{path}: the archive is damaged: {cause}") from None


def _is_about_access(error: Exception) -> bool:
    """Locked, full or read-only, as against a fault in what is stored."""
    code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR)
    return isinstance(error, sqlite3.OperationalError) and code != sqlite3.SQLITE_ERROR


def _version(db: sqlite3.Connection, path: Path) -> int:
    """0 for a file with nothing in it."""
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


def _migrate(db: sqlite3.Connection, version: int) -> None:
    """In one transaction, so whole or not at all."""
    scripts = ["schema.sql", "schema-2.sql"][version:]
    schema = "".join(Path(__file__).with_name(name).read_text("utf-8") for name in scripts)
    with db:
        db.executescript(f"BEGIN IMMEDIATE; {schema}")
        Archive(db, version=1).seal()
        db.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
        db.execute(f"PRAGMA user_version = {VERSION}")
