"""What the archive keeps only to save work, and the one rule for what is out of date.

Each thing is kept with a hash of its inputs, and is made again when that hash differs.

    Thing                  Its inputs
    the tallies            the source of luckstats
    the lines of lists     the league's settings
    a file of the site     the matches that it shows
    the audit's sums       the matches that they add up

Clearing one also clears what was made from it. A match that is stored again loses its own rows.
"""

import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from typing import NamedTuple


class DamagedCacheError(Exception):
    """A cached value has changed. Nothing is lost: `clear` the cache, and work it out again."""


class Tallied(NamedTuple):
    """What is worked out from one match's rolls, so that they need not be read again."""

    tally: bytes
    evidence: bytes


class Page(NamedTuple):
    """A file of the site, as it was written."""

    path: str
    owner: str
    """The main page of the files that are made together, such as a match's page and its card."""
    input_hash: str
    checksum: str
    size_and_time: str


class Cache:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def clear(self) -> None:
        self._db.execute("DELETE FROM tallies")
        self._db.execute("DELETE FROM cached_values")
        self._db.execute("DELETE FROM lines")
        self._db.execute("UPDATE pages SET input_hash = ''")

    def clear_lines(self) -> None:
        """Also expires every page but the matches', as each is made from lines or with them."""
        self._db.execute("DELETE FROM lines")
        self._db.execute("UPDATE pages SET input_hash = '' WHERE path NOT LIKE 'matches/%'")

    def input_hash(self, name: str) -> str:
        """The hash stored for "tallies", "lines" or a cached value. Empty if there is none."""
        query = "SELECT input_hash FROM cached_values WHERE name = ?"
        row = self._db.execute(query, (name,)).fetchone()
        return str(row[0]) if row else ""

    def value(self, name: str) -> bytes:
        """The value cached under this name. Empty if there is none."""
        row = self._db.execute("SELECT value FROM cached_values WHERE name = ?", (name,)).fetchone()
        return _decompress(row) if row else b""

    def set(self, name: str, input_hash: str, value: bytes = b"") -> None:
        row = (name, input_hash, zlib.compress(value, 1))
        self._db.execute("INSERT OR REPLACE INTO cached_values VALUES (?, ?, ?)", row)

    def without_tally(self) -> list[str]:
        query = "SELECT id FROM matches WHERE id NOT IN (SELECT match_id FROM tallies)"
        return [match_id for (match_id,) in self._db.execute(query)]

    def without_lines(self) -> list[str]:
        """The ids of the matches that have a tally but no lines."""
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
        return _decompress(self._db.execute(query, (match_id,)).fetchone())

    def evidence(self, ids: Iterable[str]) -> Iterator[bytes]:
        query = "SELECT evidence FROM tallies WHERE match_id = ?"
        return (_decompress(self._db.execute(query, (match_id,)).fetchone()) for match_id in ids)

    def set_lines(self, owner: str, lines: Iterable[tuple[str, float, str, bytes]]) -> None:
        """Replace all of a match's or a coach's lines. Each is (list, rank, tiebreak, text)."""
        self._db.execute("DELETE FROM lines WHERE owner = ?", (owner,))
        # Level 0 only adds zlib's checksum: every run reads every line, so it must be quick.
        rows = [(name, owner, rank, tie, zlib.compress(line, 0)) for name, rank, tie, line in lines]
        self._db.executemany("INSERT INTO lines VALUES (?, ?, ?, ?, ?)", rows)

    def lines(self, name: str) -> Iterator[bytes]:
        """The lines of this list, sorted by rank and then by tiebreak."""
        query = "SELECT line FROM lines WHERE list = ? ORDER BY rank, tie"
        return map(_decompress, self._db.execute(query, (name,)))

    def coaches_with_lines(self) -> list[str]:
        """The page paths of the coaches who have lines."""
        query = "SELECT DISTINCT owner FROM lines WHERE owner GLOB 'coaches/*'"
        return [path for (path,) in self._db.execute(query)]

    def pages(self) -> list[Page]:
        return list(map(Page._make, self._db.execute("SELECT * FROM pages")))

    def note_page(self, page: Page) -> None:
        self._db.execute("INSERT OR REPLACE INTO pages VALUES (?, ?, ?, ?, ?)", page)

    def note_old_page(self, path: str) -> None:
        """Record a page that an earlier release wrote: it is ours, and out of date."""
        self.note_page(Page(path, path, "", "", ""))

    def expire_page(self, path: str) -> None:
        """Mark the page as out of date, and delete the lines that were made with it."""
        self.set_lines(path, [])
        self._db.execute("UPDATE pages SET input_hash = '' WHERE path = ?", (path,))

    def forget_pages(self, paths: Iterable[str]) -> None:
        self._db.executemany("DELETE FROM pages WHERE path = ?", [(path,) for path in paths])


def _decompress(row: tuple[bytes] | None) -> bytes:
    """zlib notices damage, by a checksum of its own."""
    try:
        return zlib.decompress(row[0] if row else b"")
    except (zlib.error, TypeError):
        raise DamagedCacheError from None
