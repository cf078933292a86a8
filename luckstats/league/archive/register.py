"""The archive's record of what was played and which files said so, removed matches included."""

import hashlib
import os
import sqlite3
from pathlib import Path
from typing import NamedTuple

from luckstats.league.archive.checksums import checksum
from luckstats.model.identity import Identity

_SOURCE = "sha256, name, reader, pack, typed"
_FILE = "files.sha256, files.name, files.reader, files.pack, typed, path_hash, root_hash"
# The limits keep a thousand undated logs of "Home" and "Away", all called game.csv, from being
# compared pair by pair.
_CANDIDATES = f"""
    WITH by_bytes AS (SELECT match_id FROM files WHERE sha256 = :sha256),
        by_path AS (
            SELECT match_id, sha256 FROM files WHERE path_hash = :path_hash AND path_hash != ''
        ),
        by_fingerprint AS (
            SELECT DISTINCT match_id FROM fingerprints WHERE fingerprint IN ({{}}) LIMIT 50
        )
    SELECT id, opening, fixture, played, coalesce(plays.checksum, ''), removed, chosen,
        id IN by_bytes,
        EXISTS (SELECT 1 FROM files INDEXED BY files_by_match WHERE match_id = id AND name = :name),
        EXISTS (
            SELECT 1 FROM files INDEXED BY files_by_match WHERE match_id = id
            AND (path_hash = :path_hash AND path_hash != '' OR path_hash = '' AND name = :name)
        ),
        (id, sha256) IN by_path,
        id IN by_fingerprint,
        {_SOURCE}
    FROM identities LEFT JOIN plays ON plays.match_id = id
    WHERE id IN (
        SELECT * FROM by_bytes
        UNION SELECT match_id FROM by_path
        UNION SELECT * FROM by_fingerprint
        UNION SELECT * FROM (SELECT match_id FROM files WHERE name = :name AND :typed LIMIT 10)
        UNION SELECT * FROM (SELECT id FROM identities WHERE opening = :opening LIMIT 50)
        UNION SELECT * FROM (
            SELECT id FROM identities WHERE fixture = :fixture ORDER BY number DESC LIMIT 20
        )
        UNION SELECT * FROM (
            SELECT id FROM identities WHERE fixture = :mirrored ORDER BY number DESC LIMIT 20
        )
    )
    ORDER BY number
"""


def hash_of_path(path: Path | str) -> str:
    """Tells paths apart without keeping them, since the archive may be published."""
    return hash_of_name(os.path.abspath(path))


def hash_of_name(name: str) -> str:
    return hashlib.sha256(os.fsencode(name)).hexdigest()[:16]


class ReaderVersion(NamedTuple):
    version: str
    """A hash of the code that read the file."""
    pack: str = ""
    """"name@hash" of the pack given with --game, if the file used it."""

    def reads_as(self, earlier: "ReaderVersion") -> bool:
        same_name = self.pack.partition("@")[0] == earlier.pack.partition("@")[0]
        return self.version == earlier.version and (self.pack == earlier.pack or not same_name)


class Upload(NamedTuple):
    sha256: str
    name: str
    reader: ReaderVersion
    typed: bool = False
    """Whether it is a log, which people correct by hand."""
    path_hash: str = ""
    root_hash: str = ""
    """The hash of the path of the folder or zip that the file was found under."""


class FileRead(NamedTuple):
    """A file, and what was read from it."""

    file: Upload
    identity: Identity
    checksum: str


class Candidate(NamedTuple):
    """A stored match, and what it has in common with a new file."""

    id: str
    reading: FileRead
    removed: bool
    chosen: bool
    """Whether the admin chose its file, with --replace."""
    had_these_bytes: bool
    had_this_name: bool
    had_this_path: bool
    """Whether any of its files was at the new file's path."""
    came_from_this_path: bool
    """Whether the file that its rolls came from was at the new file's path."""
    shares_a_fingerprint: bool


class KnownFile(NamedTuple):
    """A file that has been read before."""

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
        return [row[0] for row in self._db.execute("SELECT id FROM identities WHERE removed")]

    def source(self, match_id: str) -> Upload:
        query = f"SELECT {_SOURCE} FROM identities WHERE id = ?"
        row = self._db.execute(query, (match_id,)).fetchone()
        return _upload(*row) if row else Upload("", "", ReaderVersion(""))

    def identity(self, match_id: str) -> Identity:
        query = "SELECT opening, fixture, played FROM identities WHERE id = ?"
        return Identity(*map(str, self._db.execute(query, (match_id,)).fetchone()))

    def fingerprints(self, match_id: str) -> set[int]:
        query = "SELECT fingerprint FROM fingerprints WHERE match_id = ?"
        return {row[0] for row in self._db.execute(query, (match_id,))}

    def is_sound(self, match_id: str) -> bool:
        query = "SELECT opening, fixture, played, checksum FROM identities WHERE id = ?"
        row = self._db.execute(query, (match_id,)).fetchone()
        return bool(row) and checksum(row[:3]) == row[3]

    def with_bytes(self, sha256: str) -> list[KnownFile]:
        return self._files("files.sha256", sha256)

    def at_path(self, path_hash: str) -> KnownFile | None:
        """The file that was last read at this path."""
        return next(iter(self._files("path_hash", path_hash)), None)

    def files_of(self, match_id: str) -> list[Upload]:
        return [known.file for known in self._files("match_id", match_id)]

    def root_hashes(self) -> list[str]:
        return [row[0] for row in self._db.execute("SELECT DISTINCT root_hash FROM files")]

    def named(self, name: str, most: int) -> list[str]:
        query = "SELECT DISTINCT match_id FROM files WHERE name = ? LIMIT ?"
        return [match_id for (match_id,) in self._db.execute(query, (name, most))]

    def with_suffix(self, suffixes: tuple[str, ...]) -> list[str]:
        """The ids of the matches whose rolls came only from files with one of these suffixes."""
        rows = self._db.execute("SELECT name, sha256 FROM files").fetchall()
        found = {sha256 for name, sha256 in rows if name.lower().endswith(suffixes)}
        found -= {sha256 for name, sha256 in rows if not name.lower().endswith(suffixes)}
        files = (file for sha256 in found for file in self.with_bytes(sha256))
        return sorted({file.match_id for file in files if file.is_source and not file.removed})

    def with_opening(self, opening: str) -> set[str]:
        query = "SELECT id FROM identities WHERE opening = ?"
        return {match_id for (match_id,) in self._db.execute(query, (opening,))}

    def candidates(self, new: FileRead) -> list[Candidate]:
        """The few stored matches that the new file could be a copy or a version of."""
        query = _CANDIDATES.format(",".join(map(str, new.identity.fingerprints_to_seek())))
        return [
            Candidate(row[0], FileRead(_upload(*row[12:]), Identity(*row[1:4]), row[4]), *row[5:12])
            for row in self._db.execute(query, new.file._asdict() | new.identity._asdict())
        ]

    def enter(self, match_id: str, file: Upload, identity: Identity) -> None:
        """This file is the match's source from now on."""
        columns, slots = f"opening, fixture, played, checksum, {_SOURCE}", ", ".join("?" * 9)
        played = identity[:3]
        values = (*played, checksum(played), file.sha256, file.name, *file.reader, file.typed)
        self._db.execute(
            f"INSERT INTO identities (id, {columns}) VALUES (?, {slots})"
            f" ON CONFLICT (id) DO UPDATE SET removed = 0, ({columns}) = ({slots})",
            (match_id, *values, *values),
        )
        self.set_fingerprints(match_id, identity.fingerprints_to_keep())

    def set_fingerprints(self, match_id: str, fingerprints: set[int]) -> None:
        self._db.execute("DELETE FROM fingerprints WHERE match_id = ?", (match_id,))
        rows = [(fingerprint, match_id) for fingerprint in fingerprints]
        self._db.executemany("INSERT INTO fingerprints VALUES (?, ?)", rows)

    def note_file(self, match_id: str, file: Upload) -> None:
        if self._is_removed(match_id):
            file = file._replace(name="", reader=ReaderVersion(file.reader.version))
        if file.path_hash:  # a path holds one file at a time
            query = "UPDATE OR REPLACE files SET path_hash = '-' WHERE path_hash = ?"
            self._db.execute(query, (file.path_hash,))
        self._db.execute(
            "DELETE FROM files WHERE sha256 = ? AND name = ? AND path_hash IN ('', '-')"
            " AND match_id = ?",
            (file.sha256, file.name, match_id),
        )
        row = (file.sha256, file.name, file.path_hash, file.root_hash, *file.reader, match_id)
        self._db.execute("INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?, ?)", row)

    def note_reader(self, match_id: str, file: Upload) -> None:
        """If this file is the match's source, record that its new reader changed nothing."""
        query = "UPDATE identities SET reader = ?, pack = ? WHERE id = ? AND sha256 = ?"
        self._db.execute(query, (*file.reader, match_id, file.sha256))

    def mark_chosen(self, match_id: str) -> None:
        self._db.execute("UPDATE identities SET chosen = 1 WHERE id = ?", (match_id,))

    def mark_removed(self, match_id: str) -> None:
        """Keep the match out of later runs, and blank all but its hashes."""
        blank = "name = '', pack = ''"
        query = f"UPDATE identities SET removed = 1, played = '', {blank} WHERE id = ?"
        self._db.execute(query, (match_id,))
        self._db.execute(f"UPDATE OR REPLACE files SET {blank} WHERE match_id = ?", (match_id,))

    def forget(self, match_id: str, *, files_to: str | None = None) -> None:
        if files_to:
            query = "UPDATE files SET match_id = ? WHERE match_id = ?"
            self._db.execute(query, (files_to, match_id))
        self._db.execute("DELETE FROM identities WHERE id = ?", (match_id,))

    def unread(self) -> list[str]:
        """For each file that could not be read, the cause."""
        return [str(cause) for (cause,) in self._db.execute("SELECT cause FROM unread ORDER BY 1")]

    def unread_name_hashes(self) -> set[str]:
        return {row[0] for row in self._db.execute("SELECT name_hash FROM unread")}

    def note_unread(self, path_hash: str, root_hash: str, name_hash: str, cause: str) -> None:
        row = (path_hash, root_hash, name_hash, cause)
        self._db.execute("INSERT OR REPLACE INTO unread VALUES (?, ?, ?, ?)", row)

    def forget_unread(self, hash: str) -> None:
        """Forget the unread files whose name, path or root folder has this hash."""
        query = "DELETE FROM unread WHERE ? IN (path_hash, root_hash, name_hash)"
        self._db.execute(query, (hash,))

    def _is_removed(self, match_id: str) -> bool:
        query = "SELECT 1 FROM identities WHERE id = ? AND removed"
        return bool(self._db.execute(query, (match_id,)).fetchone())

    def _files(self, column: str, value: str) -> list[KnownFile]:
        query = (
            f"SELECT id, removed, identities.sha256 = files.sha256, {_FILE}"
            f" FROM files JOIN identities ON id = match_id WHERE {column} = ?"
        )
        return [
            KnownFile(match_id, _upload(*file), bool(removed), bool(is_source))
            for match_id, removed, is_source, *file in self._db.execute(query, (value,))
        ]


def _upload(sha256: str, name: str, version: str, pack: str, typed: int, *hashes: str) -> Upload:
    return Upload(sha256, name, ReaderVersion(version, pack), bool(typed), *hashes)
