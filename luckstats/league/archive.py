"""The league archive: one SQLite file, changed only in whole transactions."""

import sqlite3
from collections.abc import Container, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from luckstats.errors import ReadError, WriteError
from luckstats.league.identity import Identity
from luckstats.league.placement import Placement, Reader, Status, Stored, Upload, place
from luckstats.league.rows import Row, Rows

FILE_NAME = "luckstats.db"
VERSION = 1
SIGNATURE = b"SQLite format 3\0"

_APPLICATION_ID = 0x4C55434B  # "LUCK"
_SOURCE = "sha256, name, reader, pack, typed"
# The limit keeps a thousand undated logs of "Home" and "Away" from being compared pair by pair.
_CANDIDATES = f"""
    WITH by_bytes AS (SELECT match_id FROM files WHERE sha256 = :sha256),
        by_name AS (SELECT match_id FROM files WHERE name = :name AND :typed)
    SELECT id, opening, fixture, played, removed, id IN by_bytes, id IN by_name, {_SOURCE}
    FROM identities
    WHERE id IN (
        SELECT * FROM by_bytes
        UNION SELECT * FROM by_name
        UNION SELECT id FROM identities WHERE opening = :opening
        UNION SELECT * FROM (
            SELECT id FROM identities WHERE fixture = :fixture ORDER BY rowid DESC LIMIT 50
        )
    )
    ORDER BY rowid
"""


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
        query = (
            "SELECT files.reader, files.pack, files.name = ?, id, removed, typed FROM files"
            " JOIN identities ON id = match_id WHERE files.sha256 = ? ORDER BY 3 DESC"
        )
        for version, pack, same_name, match_id, removed, typed in self._db.execute(
            query, (upload.name, upload.sha256)
        ).fetchall():
            reader = Reader(version, pack)
            # Under another name, a known log may be the correction of a second one.
            if upload.reader.reads_as(reader) and (same_name or not typed):
                if not same_name:
                    self._note_file(upload._replace(reader=reader), match_id)
                return "removed" if removed else "unchanged" if same_name else "duplicate"
        return None

    def knows_name(self, name: str) -> bool:
        return bool(self._db.execute("SELECT 1 FROM files WHERE name = ?", (name,)).fetchone())

    def add(
        self, upload: Upload, identity: Identity, rows: Rows, present: Container[str]
    ) -> Placement:
        """Call inside a transaction. `present` is as for `place`."""
        placement = place(upload, identity, self._candidates(upload, identity), present)
        status, match_id, twins = placement
        if status == "new":
            taken = "SELECT 1 FROM identities WHERE id = ?"
            match_id = next(
                i for i in identity.ids() if not self._db.execute(taken, (i,)).fetchone()
            )
        for twin in twins:
            self._db.execute("UPDATE files SET match_id = ? WHERE match_id = ?", (match_id, twin))
            self.remove(twin)
            self.allow_again(twin)
        if status in ("new", "updated"):
            self._store_identity(match_id, identity, upload)
            self._store(match_id, rows)
            self.set("site", "")
        if upload.typed and (status == "updated" or twins):  # so that an edit can be taken back
            self._db.execute(
                "DELETE FROM files WHERE name = ? AND match_id = ?", (upload.name, match_id)
            )
        self._note_file(upload, match_id)
        return placement

    def copy_to(self, other: "Archive") -> None:
        self._db.backup(other._db)

    def source(self, match_id: str) -> Upload:
        query = f"SELECT {_SOURCE} FROM identities WHERE id = ?"
        return _upload(*self._db.execute(query, (match_id,)).fetchone())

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

    def _candidates(self, upload: Upload, identity: Identity) -> list[Stored]:
        found = self._db.execute(_CANDIDATES, upload._asdict() | identity._asdict())
        return [Stored(row[0], Identity(*row[1:4]), _upload(*row[7:]), *row[4:7]) for row in found]

    def _store_identity(self, match_id: str, identity: Identity, upload: Upload) -> None:
        columns, marks = f"opening, fixture, played, {_SOURCE}", ", ".join("?" * 8)
        values = (*identity, upload.sha256, upload.name, *upload.reader, upload.typed)
        self._db.execute(
            f"INSERT INTO identities (id, {columns}) VALUES (?, {marks})"
            f" ON CONFLICT (id) DO UPDATE SET page_version = NULL, ({columns}) = ({marks})",
            (match_id, *values, *values),
        )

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
        query = "SELECT id FROM odds WHERE definition = ?"
        return int(self._db.execute(query, (definition,)).fetchone()[0])

    def _insert(self, table: str, rows: list[Row]) -> None:
        if rows:
            self._db.executemany(
                f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", rows
            )

    def _note_file(self, upload: Upload, match_id: str) -> None:
        row = (upload.sha256, upload.name, *upload.reader, match_id)
        self._db.execute("INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?)", row)


def _upload(sha256: str, name: str, version: int, pack: str, typed: int) -> Upload:
    return Upload(sha256, name, Reader(version, pack), bool(typed))
