"""What the archive keeps only to save work: tallies, the lines of lists, and what was written."""

import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from typing import NamedTuple


class SpoiltCacheError(Exception):
    """A cached value has changed. Nothing is lost: `clear` the cache, and work it out again."""


class Tallied(NamedTuple):
    """What is worked out from one match's rolls, so that they need not be read again."""

    tally: bytes
    evidence: bytes


class Page(NamedTuple):
    """A file of the site, as it was written."""

    path: str
    owner: str
    stamp: str
    sha256: bytes
    size_and_time: str


class Cache:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def clear(self) -> None:
        self._db.execute("DELETE FROM tallies")
        self._db.execute("DELETE FROM memos")
        self._db.execute("DELETE FROM lines")
        self._db.execute("UPDATE pages SET stamp = ''")

    def memo(self, name: str) -> bytes:
        """Empty if there is none."""
        row = self._db.execute("SELECT memo FROM memos WHERE name = ?", (name,)).fetchone()
        return _inflated(row) if row else b""

    def set_memo(self, name: str, memo: bytes) -> None:
        row = (name, zlib.compress(memo, 1))
        self._db.execute("INSERT OR REPLACE INTO memos VALUES (?, ?)", row)

    def untallied(self) -> list[str]:
        query = "SELECT id FROM matches WHERE id NOT IN (SELECT match_id FROM tallies)"
        return [match_id for (match_id,) in self._db.execute(query)]

    def unlisted(self) -> list[str]:
        """The tallied matches that have no lines."""
        query = (
            "SELECT match_id FROM tallies"
            " WHERE NOT EXISTS (SELECT 1 FROM lines WHERE owner = match_id)"
        )
        return [match_id for (match_id,) in self._db.execute(query)]

    def set_tallied(self, match_id: str, tallied: Tallied) -> None:
        row = (match_id, *map(zlib.compress, tallied))
        self._db.execute("INSERT OR REPLACE INTO tallies VALUES (?, ?, ?)", row)

    def tallied(self, match_id: str) -> Tallied:
        return Tallied(self.tally(match_id), *self.evidence([match_id]))

    def tally(self, match_id: str) -> bytes:
        query = "SELECT tally FROM tallies WHERE match_id = ?"
        return _inflated(self._db.execute(query, (match_id,)).fetchone())

    def evidence(self, ids: Iterable[str]) -> Iterator[bytes]:
        query = "SELECT evidence FROM tallies WHERE match_id = ?"
        return (_inflated(self._db.execute(query, (match_id,)).fetchone()) for match_id in ids)

    def clear_lines(self) -> None:
        """Lines are made together with pages, so those are outdated too, but for the matches'."""
        self._db.execute("DELETE FROM lines")
        self._db.execute("UPDATE pages SET stamp = '' WHERE path NOT LIKE 'matches/%'")

    def set_lines(self, owner: str, lines: Iterable[tuple[str, float, str, bytes]]) -> None:
        """Replace all that a match or a coach has in any list: each line's list, rank and tie."""
        self._db.execute("DELETE FROM lines WHERE owner = ?", (owner,))
        self._db.executemany(
            "INSERT INTO lines VALUES (?, ?, ?, ?, ?, ?)",
            [(name, owner, rank, tie, zlib.crc32(line), line) for name, rank, tie, line in lines],
        )

    def lines(self, name: str) -> Iterator[bytes]:
        """By rank, and then by tie."""
        query = "SELECT checksum, line FROM lines WHERE list = ? ORDER BY rank, tie"
        for checksum, line in self._db.execute(query, (name,)):
            if not isinstance(line, bytes) or zlib.crc32(line) != checksum:
                raise SpoiltCacheError
            yield line

    def listed_coaches(self) -> list[str]:
        """The paths of those who have lines."""
        query = "SELECT DISTINCT owner FROM lines WHERE owner GLOB 'coaches/*'"
        return [path for (path,) in self._db.execute(query)]

    def pages(self) -> list[Page]:
        return list(map(Page._make, self._db.execute("SELECT * FROM pages")))

    def note_page(self, page: Page) -> None:
        self._db.execute("INSERT OR REPLACE INTO pages VALUES (?, ?, ?, ?, ?)", page)

    def note_old_page(self, path: str) -> None:
        """An earlier release wrote it, so it is ours, and out of date."""
        self.note_page(Page(path, path, "", b"", ""))

    def outdate(self, path: str) -> None:
        """A page, and the lines that were made with it."""
        self.set_lines(path, [])
        self._db.execute("UPDATE pages SET stamp = '' WHERE path = ?", (path,))

    def forget_pages(self, paths: Iterable[str]) -> None:
        self._db.executemany("DELETE FROM pages WHERE path = ?", [(path,) for path in paths])


def _inflated(row: tuple[bytes] | None) -> bytes:
    """zlib keeps a checksum of its own."""
    try:
        return zlib.decompress(row[0] if row else b"")
    except (zlib.error, TypeError):
        raise SpoiltCacheError from None
