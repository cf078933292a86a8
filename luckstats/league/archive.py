"""The league archive: one SQLite file, changed only in whole transactions."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Literal, NamedTuple

from luckstats.errors import ReadError, WriteError
from luckstats.league.identity import Identity
from luckstats.league.rows import Row, Rows

FILE_NAME = "luckstats.db"
VERSION = 1
SIGNATURE = b"SQLite format 3\0"

Status = Literal["new", "updated", "unchanged", "duplicate", "removed", "failed"]

_APPLICATION_ID = 0x4C55434B  # "LUCK"
_TYPED_FORMATS = ("roll-log", "drive-log")


class Upload(NamedTuple):
    sha256: str
    name: str
    reader: str
    """The readers' version, and the hash of any pack given, when the file was read."""


@contextmanager
def open_archive(path: Path, *, create: bool = False) -> Iterator["Archive"]:
    """One that is damaged, foreign or from a newer release is refused untouched."""
    if not create and not path.is_file():
        raise ReadError(f"{path}: there is no archive here")
    try:
        with closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as db:
            _prepare(db, path, create)
            yield Archive(db)
    except sqlite3.OperationalError as error:  # locked, full, read-only
        raise (WriteError if create else ReadError)(f"{path}: {error}") from None
    except sqlite3.DatabaseError as error:
        raise ReadError(f"{path}: the archive is damaged: {error}") from None


def _prepare(db: sqlite3.Connection, path: Path, create: bool) -> None:
    (application,), (version,), (tables,) = (
        db.execute(query).fetchone()
        for query in (
            "PRAGMA application_id",
            "PRAGMA user_version",
            "SELECT count(*) FROM sqlite_master",
        )
    )
    if create and not tables and not version:
        schema = Path(__file__).with_name("schema.sql").read_text("utf-8")
        marks = f"PRAGMA application_id = {_APPLICATION_ID}; PRAGMA user_version = {VERSION};"
        db.executescript(f"BEGIN; {schema} {marks} COMMIT;")
    elif application != _APPLICATION_ID:
        raise ReadError(f"{path}: it is a database, but not a luckstats archive")
    elif version != VERSION:
        raise ReadError(
            f"{path}: the archive is format version {version}, from a newer release; "
            f"this one reads version {VERSION}, and has left it untouched"
        )
    db.execute("PRAGMA foreign_keys = ON")


class Archive:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    @contextmanager
    def transaction(self, mode: str = "IMMEDIATE") -> Iterator[None]:
        self._db.execute(f"BEGIN {mode}")
        with self._db:
            yield

    def recognise(self, upload: Upload) -> Status | None:
        """What these bytes are to the archive, or None if they must be read."""
        known = self._db.execute(
            "SELECT name, match_id, removed FROM files JOIN identities ON id = match_id"
            " WHERE sha256 = ? AND files.reader = ?",
            (upload.sha256, upload.reader),
        ).fetchall()
        if not known:
            return None
        _, match_id, removed = known[0]
        if all(name != upload.name for name, _, _ in known):
            self._note_file(upload, match_id)
            return "removed" if removed else "duplicate"
        return "removed" if removed else "unchanged"

    def add(self, upload: Upload, identity: Identity, rows: Rows) -> Status:
        """Call inside a transaction."""
        status, match_id = self._place(upload, identity, typed=rows.match[0] in _TYPED_FORMATS)
        if status in ("new", "updated"):
            self._db.execute(
                "INSERT INTO identities (id, opening, played, reader) VALUES (?, ?, ?, ?)"
                " ON CONFLICT (id) DO UPDATE SET page_version = NULL, (opening, played, reader)"
                " = (excluded.opening, excluded.played, excluded.reader)",
                (match_id, *identity, upload.reader),
            )
            self._store(match_id, rows)
            self.set("site", "")
        self._note_file(upload, match_id)
        return status

    def ids(self) -> list[str]:
        """In order of date. Undated matches come last, in the order they were added."""
        query = (
            "SELECT id FROM matches JOIN identities USING (id)"
            " ORDER BY date IS NULL, date, identities.rowid"
        )
        return [match_id for (match_id,) in self._db.execute(query)]

    def rows(self, match_id: str) -> Rows:
        def select(table: str) -> list[Row]:
            query = f"SELECT * FROM {table} WHERE match_id = ? ORDER BY 2"
            return [row[2:] for row in self._db.execute(query, (match_id,))]

        head = self._db.execute("SELECT * FROM matches WHERE id = ?", (match_id,)).fetchone()
        rolls = self._db.execute(
            "SELECT definition, rolls.* FROM rolls LEFT JOIN odds ON odds.id = odds_id"
            " WHERE match_id = ? ORDER BY position",
            (match_id,),
        )
        return Rows(head[1:], select("sides"), select("players"), [r[:1] + r[4:] for r in rolls])

    def find(self, name: str, sha256: str | None) -> list[str]:
        """The matches with this id, from a file with these bytes, or else from one of this name."""
        for query, value in (
            ("SELECT id FROM identities WHERE id = ?", name.removesuffix(".html")),
            ("SELECT DISTINCT match_id FROM files WHERE sha256 = ?", sha256),
            ("SELECT DISTINCT match_id FROM files WHERE name = ?", name),
        ):
            if found := [match_id for (match_id,) in self._db.execute(query, (value,))]:
                return found
        return []

    def remove(self, match_id: str) -> None:
        self._db.execute("DELETE FROM matches WHERE id = ?", (match_id,))
        self._db.execute("UPDATE identities SET removed = 1 WHERE id = ?", (match_id,))
        self.set("site", "")

    def allow_again(self, match_id: str) -> None:
        self._db.execute("DELETE FROM identities WHERE id = ? AND removed", (match_id,))

    def page_versions(self) -> dict[str, str | None]:
        return dict(self._db.execute("SELECT id, page_version FROM identities WHERE NOT removed"))

    def note_page(self, match_id: str, version: str) -> None:
        self._db.execute("UPDATE identities SET page_version = ? WHERE id = ?", (version, match_id))

    def get(self, name: str) -> str:
        row = self._db.execute("SELECT value FROM settings WHERE name = ?", (name,)).fetchone()
        return row[0] if row else ""

    def set(self, name: str, value: str) -> None:
        self._db.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", (name, value))

    def _place(self, upload: Upload, identity: Identity, *, typed: bool) -> tuple[Status, str]:
        columns = "SELECT id, opening, played, i.reader, removed FROM identities i"
        by_file = f"{columns} JOIN files ON match_id = id WHERE"
        # These very bytes, as an older reader saw them.
        for match_id, _, _, reader, removed in self._db.execute(
            f"{by_file} sha256 = ?", (upload.sha256,)
        ):
            if removed or reader != upload.reader:
                return "removed" if removed else "updated", match_id
        if typed:
            query = f"{by_file} name = ? AND id IN (SELECT id FROM matches WHERE format IN (?, ?))"
            for match_id, opening, played, _, _ in self._db.execute(
                query, (upload.name, *_TYPED_FORMATS)
            ):
                if identity.corrects(Identity(opening, played)):
                    return "updated", match_id
        for match_id, opening, played, _, removed in self._db.execute(
            f"{columns} WHERE opening = ?", identity[:1]
        ):
            if identity.same_match(Identity(opening, played)):
                longer = len(identity.played) > len(played)
                return "removed" if removed else "updated" if longer else "duplicate", match_id
        return "new", identity.new_id()

    def _store(self, match_id: str, rows: Rows) -> None:
        self._db.execute("DELETE FROM matches WHERE id = ?", (match_id,))
        odds = {text: self._odds_id(text) for text in {row[0] for row in rows.rolls} if text}
        self._insert("matches", [(match_id, *rows.match)])
        self._insert("sides", [(match_id, at, *row) for at, row in enumerate(rows.sides)])
        self._insert("players", [(match_id, at, *row) for at, row in enumerate(rows.players)])
        self._insert(
            "rolls", [(match_id, at, odds.get(r[0]), *r[1:]) for at, r in enumerate(rows.rolls)]
        )

    def _odds_id(self, definition: str) -> int:
        self._db.execute("INSERT OR IGNORE INTO odds (definition) VALUES (?)", (definition,))
        return int(
            self._db.execute("SELECT id FROM odds WHERE definition = ?", (definition,)).fetchone()[
                0
            ]
        )

    def _insert(self, table: str, rows: list[Row]) -> None:
        if rows:
            self._db.executemany(
                f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", rows
            )

    def _note_file(self, upload: Upload, match_id: str) -> None:
        self._db.execute("INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?)", (*upload, match_id))
