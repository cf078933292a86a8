"""The matches in a league's archive, each under an id that never changes."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from luckstats.league import settings as league_settings
from luckstats.league.archive.cache import Cache
from luckstats.league.archive.checksums import DamagedError, checksum
from luckstats.league.archive.register import Register
from luckstats.league.archive.rows import Row, Rows, from_rows
from luckstats.league.archive.schedules import Scheduled, Schedules
from luckstats.league.grouping import Filing
from luckstats.model import Match
from luckstats.wording import isolated, printable

ALWAYS_CHECKED = 200
"""Every run checks this many of the newest matches for damage, and any other that it loads."""
SETTINGS = ("league", "league_origin")
"""The settings that every archive has, so that a missing one shows damage."""
BAD_VALUE = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)
"""What rebuilding a match raises when a stored value is not one that we wrote."""

_INCOMPLETE = """
    SELECT id FROM identities WHERE id NOT IN (SELECT id FROM matches) AND NOT removed
    UNION ALL SELECT id FROM matches
    WHERE id NOT IN (SELECT id FROM identities) OR id NOT IN (SELECT match_id FROM plays)
"""


class Archive:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self.register = Register(db)
        self.cache = Cache(db)
        self.schedules = Schedules(db)

    @contextmanager
    def transaction(self, mode: str = "IMMEDIATE") -> Iterator[None]:
        self._db.execute(f"BEGIN {mode}")
        with self._db:
            yield

    def ids(self) -> list[str]:
        """The matches' ids, by date and then id. Undated ones come last, in the order added."""
        query = (
            "SELECT id FROM matches JOIN identities USING (id) ORDER BY date IS NULL, date,"
            " CASE WHEN date IS NULL THEN number ELSE id END"
        )
        return [match_id for (match_id,) in self._db.execute(query)]

    def sort_key(self, match_id: str) -> tuple[int, str]:
        """A key that sorts matches in the order of `ids`."""
        query = "SELECT date, number FROM matches JOIN identities USING (id) WHERE id = ?"
        when, arrival = self._db.execute(query, (match_id,)).fetchone()
        return (0, f"{when} {match_id}") if when else (arrival, "")

    def checksum(self, match_id: str) -> str:
        query = "SELECT checksum FROM plays WHERE match_id = ?"
        return str(self._db.execute(query, (match_id,)).fetchone()[0])

    def holds(self, match_id: str) -> bool:
        return bool(self._db.execute("SELECT 1 FROM matches WHERE id = ?", (match_id,)).fetchone())

    def match(self, match_id: str) -> Match:
        return from_rows(self.rows(match_id))

    def rows(self, match_id: str) -> Rows:
        """The match's rows, checked against its checksum. Raises `DamagedError`."""
        with suppress(*BAD_VALUE):
            query = "SELECT checksum, play FROM plays WHERE match_id = ?"
            stored, play = self._db.execute(query, (match_id,)).fetchone()
            if (rows := self.unchecked_rows(match_id, play)).checksum() == stored:
                return rows
        raise self._changed(match_id)

    def unchecked_rows(self, match_id: str, play: bytes) -> Rows:
        def select(table: str) -> list[Row]:
            query = f"SELECT * FROM {table} WHERE match_id = ? ORDER BY 2"
            return [row[2:] for row in self._db.execute(query, (match_id,))]

        head = self._db.execute("SELECT * FROM matches WHERE id = ?", (match_id,)).fetchone()
        found = self._db.execute(
            "SELECT definition, rolls.* FROM rolls LEFT JOIN odds ON odds.id = odds_id"
            " WHERE match_id = ? ORDER BY position",
            (match_id,),
        )
        rolls = [row[:1] + row[4:] for row in found]
        return Rows(head[1:], select("sides"), select("players"), rolls, play)

    def check(self, latest: int | None = None) -> None:
        """Look for damage in every match, or only in the `latest` that were stored."""
        self.check_none_is_missing()
        query = "SELECT id FROM matches ORDER BY rowid DESC LIMIT ?"
        for (match_id,) in self._db.execute(query, (latest or -1,)).fetchall():
            self.rows(match_id)
            self.filing(match_id)
            if not self.register.is_sound(match_id):
                raise self._changed(match_id)

    def check_none_is_missing(self) -> None:
        if row := self._db.execute(_INCOMPLETE).fetchone():
            raise self._changed(row[0])

    def describe(self, match_id: str) -> str:
        """Such as "3fa9c2d1e07b (Home Coach v Away Coach, 2026-01-01, from final.bbr)"."""
        query = (
            "SELECT coach, team, substr(date, 1, 10) FROM sides JOIN matches ON id = match_id"
            " WHERE id = ? ORDER BY side"
        )
        sides = self._db.execute(query, (match_id,)).fetchall()
        coaches = " v ".join(isolated(str(coach or team)) for coach, team, _ in sides)
        day = sides[0][2] if sides else None
        file = self.register.source(match_id).name
        facts = ", ".join(filter(None, (coaches, day, file and f"from {file}")))
        return printable(f"{match_id} ({facts})" if facts else match_id)

    def store(self, match_id: str, rows: Rows) -> None:
        """Call inside a transaction. A match that is replaced keeps its filing."""
        filing = Filing()
        with suppress(DamagedError):  # storing it again is how a match is mended
            filing = self.filing(match_id)
        self.drop(match_id)
        odds = {text: self._odds_id(text) for text in {row[0] for row in rows.rolls} if text}
        self._insert("matches", [(match_id, *rows.match)])
        self._insert("sides", [(match_id, at, *row) for at, row in enumerate(rows.sides)])
        self._insert("players", [(match_id, at, *row) for at, row in enumerate(rows.players)])
        self._insert(
            "rolls", [(match_id, at, odds.get(r[0]), *r[1:]) for at, r in enumerate(rows.rolls)]
        )
        self.store_play(match_id, rows.checksum(), rows.play)
        self.set_filing(match_id, filing)

    def store_play(self, match_id: str, rows_checksum: str, play: bytes) -> None:
        self._insert("plays", [(match_id, rows_checksum, checksum(Filing()), play)])

    def drop(self, match_id: str) -> None:
        # If someone has deleted its row of `matches`, the other tables still need the cascade.
        blank = "INSERT OR IGNORE INTO matches VALUES (?, '', '', '', '', NULL, 0, '', '')"
        self._db.execute(blank, (match_id,))
        self._db.execute("DELETE FROM matches WHERE id = ?", (match_id,))
        self.cache.set_lines(match_id, [])

    def remove(self, ids: Sequence[str]) -> None:
        """Keep only the hashes that recognise these matches. Call inside a transaction."""
        self.schedules.remove(ids)
        for match_id in ids:
            self.drop(match_id)
            self.register.mark_removed(match_id)
        if ids:
            used = "SELECT DISTINCT odds_id FROM rolls WHERE odds_id IS NOT NULL"
            self._db.execute(f"DELETE FROM odds WHERE id NOT IN ({used})")

    def erase_deleted(self) -> None:
        """Write the file anew, so that no trace of a deleted row is left in it."""
        self._db.execute("VACUUM")

    def filing(self, match_id: str) -> Filing:
        row = self._db.execute("SELECT * FROM filings WHERE match_id = ?", (match_id,)).fetchone()
        filing = Filing(*row[1:]) if row else Filing()
        query = "SELECT filing_checksum FROM plays WHERE match_id = ?"
        if self._db.execute(query, (match_id,)).fetchone() != (checksum(filing),):
            raise self._changed(match_id)
        return filing

    def filings(self) -> dict[str, Filing]:
        """The filing of each match that has one, by match id."""
        ids = self._db.execute("SELECT match_id FROM filings").fetchall()
        return {match_id: self.filing(match_id) for (match_id,) in ids}

    def set_filing(self, match_id: str, filing: Filing) -> None:
        """Call inside a transaction."""
        if filing != self.filing(match_id):
            self._db.execute("DELETE FROM filings WHERE match_id = ?", (match_id,))
            self._insert("filings", [(match_id, *filing)])
            query = "UPDATE plays SET filing_checksum = ? WHERE match_id = ?"
            self._db.execute(query, (checksum(filing), match_id))
            self.cache.set_lines(match_id, [])

    def schedule(self) -> list[Scheduled]:
        """Every fixture of the FUMBBL tournaments that `batch` was given, but for removed ones."""
        listed = (each for own in self.schedules.fixtures().values() for each in own)
        # One that was played, with neither a replay nor a score, is no result and no fixture.
        return [each for each in listed if each.match_id or each.score or not each.was_played]

    def settings(self) -> league_settings.Settings:
        """The league settings that `batch` last used."""
        return league_settings.parse(self.get("league"))

    def get(self, name: str) -> str:
        query = "SELECT value, checksum FROM settings WHERE name = ?"
        row = self._db.execute(query, (name,)).fetchone()
        if not row or row[1] != checksum(row[0]):
            raise DamagedError("its copy of the settings has changed; give `batch` --config again")
        return str(row[0])

    def set(self, name: str, value: str) -> None:
        """A setting that is the same is not written, which spares a wait for the disk."""
        query = "INSERT OR REPLACE INTO settings SELECT ?, ?, ? EXCEPT SELECT * FROM settings"
        self._db.execute(query, (name, value, checksum(value)))

    def _changed(self, match_id: str) -> DamagedError:
        name = self.register.source(match_id).name
        return DamagedError(
            f"match {match_id} has changed since it was stored; `batch --replace` with its file"
            f"{f', {name},' if name else ''} mends it, or `remove {match_id}` drops it"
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
