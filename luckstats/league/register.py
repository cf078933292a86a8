"""The archive's record of what was played and which files said so, removed matches included."""

import sqlite3
from typing import NamedTuple

from luckstats.league.damage import checksum_of
from luckstats.league.identity import Identity
from luckstats.league.placement import Reader, Reading, Stored, Upload

_SOURCE = "sha256, name, reader, pack, typed"
# The limits keep a thousand undated logs of "Home" and "Away", all called game.csv, from being
# compared pair by pair.
_CANDIDATES = f"""
    WITH by_bytes AS (SELECT match_id FROM files WHERE sha256 = :sha256),
        by_path AS (SELECT match_id FROM files WHERE place = :place AND place != '')
    SELECT id, opening, fixture, played, coalesce(plays.checksum, ''), removed, id IN by_bytes,
        EXISTS (SELECT 1 FROM files INDEXED BY files_by_match WHERE match_id = id AND name = :name),
        EXISTS (
            SELECT 1 FROM files INDEXED BY files_by_match
            WHERE match_id = id AND name = :name AND place IN (:place, '')
        ),
        {_SOURCE}
    FROM identities LEFT JOIN plays ON plays.match_id = id
    WHERE id IN (
        SELECT * FROM by_bytes
        UNION SELECT * FROM by_path
        UNION SELECT * FROM (SELECT match_id FROM files WHERE name = :name AND :typed LIMIT 10)
        UNION SELECT * FROM (SELECT id FROM identities WHERE opening = :opening LIMIT 50)
        UNION SELECT * FROM (SELECT DISTINCT match_id FROM marks WHERE mark IN ({{}}) LIMIT 50)
        UNION SELECT * FROM (
            SELECT id FROM identities WHERE fixture = :fixture ORDER BY rowid DESC LIMIT 20
        )
        UNION SELECT * FROM (
            SELECT id FROM identities WHERE fixture = :mirrored ORDER BY rowid DESC LIMIT 20
        )
    )
    ORDER BY identities.rowid
"""


class Known(NamedTuple):
    """A file whose bytes have been read before."""

    match_id: str
    file: Upload
    removed: bool
    is_source: bool
    """Whether the match's stored rolls came from these bytes."""


class Register:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def is_empty(self) -> bool:
        return not self._db.execute("SELECT 1 FROM identities").fetchone()

    def knows(self, match_id: str) -> bool:
        query = "SELECT 1 FROM identities WHERE id = ?"
        return bool(self._db.execute(query, (match_id,)).fetchone())

    def removed(self) -> list[str]:
        query = "SELECT id FROM identities WHERE id NOT IN (SELECT id FROM matches)"
        return [match_id for (match_id,) in self._db.execute(query)]

    def source(self, match_id: str) -> Upload:
        query = f"SELECT {_SOURCE} FROM identities WHERE id = ?"
        row = self._db.execute(query, (match_id,)).fetchone()
        return _upload(*row) if row else Upload("", "an unknown file", Reader(0))

    def identity(self, match_id: str) -> Identity:
        query = "SELECT opening, fixture, played FROM identities WHERE id = ?"
        return Identity(*map(str, self._db.execute(query, (match_id,)).fetchone()))

    def is_sound(self, match_id: str) -> bool:
        query = "SELECT opening, fixture, played, checksum FROM identities WHERE id = ?"
        row = self._db.execute(query, (match_id,)).fetchone()
        return bool(row) and checksum_of(row[:3]) == row[3]

    def with_bytes(self, sha256: str) -> list[Known]:
        query = (
            "SELECT id, removed, identities.sha256 = files.sha256,"
            " files.sha256, files.name, files.reader, files.pack, typed, place"
            " FROM files JOIN identities ON id = match_id WHERE files.sha256 = ?"
        )
        return [
            Known(match_id, _upload(*file), bool(removed), bool(is_source))
            for match_id, removed, is_source, *file in self._db.execute(query, (sha256,))
        ]

    def named(self, name: str, most: int) -> list[str]:
        query = "SELECT DISTINCT match_id FROM files WHERE name = ? LIMIT ?"
        return [match_id for (match_id,) in self._db.execute(query, (name, most))]

    def candidates(self, new: Reading) -> list[Stored]:
        """The few matches that this one could be."""
        query = _CANDIDATES.format(",".join(map(str, new.identity.marks_to_seek())))
        return [
            Stored(row[0], Reading(_upload(*row[9:]), Identity(*row[1:4]), row[4]), *row[5:9])
            for row in self._db.execute(query, new.file._asdict() | new.identity._asdict())
        ]

    def enter(self, match_id: str, file: Upload, identity: Identity) -> None:
        """This file is the match's source from now on."""
        columns, slots = f"opening, fixture, played, {_SOURCE}", ", ".join("?" * 8)
        values = (*identity[:3], file.sha256, file.name, *file.reader, file.typed)
        self._db.execute(
            f"INSERT INTO identities (id, {columns}) VALUES (?, {slots})"
            f" ON CONFLICT (id) DO UPDATE SET removed = 0, ({columns}) = ({slots})",
            (match_id, *values, *values),
        )
        self._seal(match_id, identity)

    def note_file(self, match_id: str, file: Upload) -> None:
        if file.place:  # a path holds one file at a time
            self._db.execute("UPDATE files SET place = '-' WHERE place = ?", (file.place,))
        row = (file.sha256, file.name, *file.reader, match_id, file.place)
        self._db.execute("INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?)", row)

    def forget_file(self, match_id: str, name: str) -> None:
        query = "DELETE FROM files INDEXED BY files_by_match WHERE match_id = ? AND name = ?"
        self._db.execute(query, (match_id, name))

    def bar(self, match_id: str) -> None:
        self._db.execute("UPDATE identities SET removed = 1 WHERE id = ?", (match_id,))

    def forget(self, match_id: str, *, files_to: str | None = None) -> None:
        if files_to:
            query = "UPDATE files SET match_id = ? WHERE match_id = ?"
            self._db.execute(query, (files_to, match_id))
        self._db.execute("DELETE FROM identities WHERE id = ?", (match_id,))

    def unread(self) -> list[str]:
        return [str(name) for (name,) in self._db.execute("SELECT name FROM unread ORDER BY 1")]

    def note_unread(self, place: str, given: str, name: str) -> None:
        self._db.execute("INSERT OR REPLACE INTO unread VALUES (?, ?, ?)", (place, given, name))

    def forget_unread(self, path: str = "", name: str = "") -> None:
        """Those of this name, or at or under the path with this hash."""
        query = "DELETE FROM unread WHERE ? IN (place, given) OR name = ?"
        self._db.execute(query, (path, name))

    def seal(self) -> None:
        for (match_id,) in self._db.execute("SELECT id FROM identities").fetchall():
            self._seal(match_id, self.identity(match_id))

    def _seal(self, match_id: str, identity: Identity) -> None:
        """Give it its checksum and its marks."""
        query = "UPDATE identities SET checksum = ? WHERE id = ?"
        self._db.execute(query, (checksum_of(identity[:3]), match_id))
        self._db.execute("DELETE FROM marks WHERE match_id = ?", (match_id,))
        marks = [(mark, match_id) for mark in identity.marks_to_keep()]
        self._db.executemany("INSERT INTO marks VALUES (?, ?)", marks)


def _upload(sha256: str, name: str, version: int, pack: str, typed: int, place: str = "") -> Upload:
    return Upload(sha256, name, Reader(version, pack), bool(typed), place)
