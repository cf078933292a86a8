"""The matches in a league's archive, each under an id that never changes."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date

from luckstats.league.cache import Cache
from luckstats.league.damage import DamagedError, checksum_of
from luckstats.league.filing import Filing
from luckstats.league.register import Register
from luckstats.league.rows import Row, Rows, from_rows
from luckstats.model import Match
from luckstats.wording import printable

ALWAYS_CHECKED = 200
"""Every run looks for damage in so many matches, and in any other that it loads."""

# What rebuilding a match raises when a stored value is not one that we wrote.
_BAD_VALUE = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)


class Archive:
    def __init__(self, db: sqlite3.Connection, version: int) -> None:
        self._db = db
        self.version = version
        """An older archive that is open only for reading has no filings, marks or cache."""
        self.register = Register(db)
        self.cache = Cache(db)

    @contextmanager
    def transaction(self, mode: str = "IMMEDIATE") -> Iterator[None]:
        self._db.execute(f"BEGIN {mode}")
        with self._db:
            yield

    def ids(self) -> list[str]:
        """In order of date, and then of id. Undated matches come last, as they were added."""
        query = (
            "SELECT id FROM matches JOIN identities USING (id) ORDER BY date IS NULL, date,"
            " CASE WHEN date IS NULL THEN identities.rowid ELSE id END"
        )
        return [match_id for (match_id,) in self._db.execute(query)]

    def sort_key(self, match_id: str) -> tuple[int, str]:
        """What puts matches in the order of `ids`."""
        query = "SELECT date, identities.rowid FROM matches JOIN identities USING (id) WHERE id = ?"
        when, arrival = self._db.execute(query, (match_id,)).fetchone()
        return (0, f"{when} {match_id}") if when else (arrival, "")

    def day(self, match_id: str) -> date | None:
        query = "SELECT substr(date, 1, 10) FROM matches WHERE id = ?"
        (day,) = self._db.execute(query, (match_id,)).fetchone()
        return date.fromisoformat(day) if day else None

    def checksum(self, match_id: str) -> str:
        query = "SELECT checksum FROM plays WHERE match_id = ?"
        return str(self._db.execute(query, (match_id,)).fetchone()[0])

    def holds(self, match_id: str) -> bool:
        return bool(self._db.execute("SELECT 1 FROM matches WHERE id = ?", (match_id,)).fetchone())

    def match(self, match_id: str) -> Match:
        return from_rows(self.rows(match_id))

    def rows(self, match_id: str) -> Rows:
        """As they were stored: damage is found here, and never further on."""
        try:
            rows, checksum = self._select(match_id)
            if checksum == rows.checksum() or (self.version == 1 and _is_sound(rows)):
                return rows
        except _BAD_VALUE:
            pass
        if self.version == 1:
            raise DamagedError(f"match {match_id} holds a value that luckstats never wrote")
        raise self._changed(match_id)

    def check(self, latest: int | None = None) -> None:
        """Look for damage in every match, or in only so many of those stored last."""
        query = "SELECT id FROM matches ORDER BY rowid DESC LIMIT ?"
        for (match_id,) in self._db.execute(query, (latest or -1,)).fetchall():
            self.rows(match_id)
            if self.version > 1:
                self.filing(match_id)
                if not self.register.is_sound(match_id):
                    raise self._changed(match_id)

    def describe(self, match_id: str) -> str:
        """Such as "3fa9c2d1e07b (Home Coach v Away Coach, 2026-01-01, from final.bbr)"."""
        query = (
            "SELECT coach, team, substr(date, 1, 10) FROM sides JOIN matches ON id = match_id"
            " WHERE id = ? ORDER BY side"
        )
        sides = self._db.execute(query, (match_id,)).fetchall()
        coaches = " v ".join(str(coach or team) for coach, team, _ in sides)
        day = sides[0][2] if sides else None
        facts = (coaches, day, f"from {self.register.source(match_id).name}")
        return printable(f"{match_id} ({', '.join(filter(None, facts))})")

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
        self._insert("plays", [(match_id, rows.checksum(), rows.play)])
        self.file(match_id, filing)

    def drop(self, match_id: str) -> None:
        self._db.execute("DELETE FROM matches WHERE id = ?", (match_id,))
        self.cache.set_lines(match_id, [])

    def filing(self, match_id: str) -> Filing:
        row = self._db.execute("SELECT * FROM filings WHERE match_id = ?", (match_id,)).fetchone()
        return self._filing(row) if row else Filing()

    def filings(self) -> dict[str, Filing]:
        """For the matches that have any."""
        if self.version == 1:
            return {}
        return {row[0]: self._filing(row) for row in self._db.execute("SELECT * FROM filings")}

    def file(self, match_id: str, filing: Filing) -> None:
        """Call inside a transaction."""
        if filing != self.filing(match_id):
            self._db.execute("DELETE FROM filings WHERE match_id = ?", (match_id,))
            self._insert("filings", [(match_id, *filing, checksum_of(tuple(filing)))])
            self.cache.set_lines(match_id, [])

    def get(self, name: str) -> str:
        row = self._db.execute("SELECT * FROM settings WHERE name = ?", (name,)).fetchone()
        if row and self.version > 1 and row[2] != checksum_of(row[1]):
            raise DamagedError("its copy of the settings has changed; give `batch` --config again")
        return str(row[1]) if row else ""

    def set(self, name: str, value: str) -> None:
        row = (name, value, checksum_of(value))
        self._db.execute("INSERT OR REPLACE INTO settings VALUES (?, ?, ?)", row)

    def seal(self) -> None:
        """Give what version 1 stored the checksums and marks of version 2."""
        for match_id in self.ids():
            self._insert("plays", [(match_id, self.rows(match_id).checksum(), None)])
        for name, value in self._db.execute("SELECT name, value FROM settings").fetchall():
            self.set(name, value)
        self.register.seal()

    def _filing(self, row: Row) -> Filing:
        if checksum_of(row[1:-1]) != row[-1]:
            raise self._changed(row[0])
        return Filing(*row[1:-1])

    def _changed(self, match_id: str) -> DamagedError:
        return DamagedError(
            f"match {match_id} has changed since it was stored; `batch --replace` with its file, "
            f"{self.register.source(match_id).name}, mends it, or `remove {match_id}` drops it"
        )

    def _select(self, match_id: str) -> tuple[Rows, str | None]:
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
        checksum = play = None
        if self.version > 1:
            query = "SELECT checksum, play FROM plays WHERE match_id = ?"
            checksum, play = self._db.execute(query, (match_id,)).fetchone()
        return Rows(head[1:], select("sides"), select("players"), rolls, play), checksum

    def _odds_id(self, definition: str) -> int:
        self._db.execute("INSERT OR IGNORE INTO odds (definition) VALUES (?)", (definition,))
        query = "SELECT id FROM odds WHERE definition = ?"
        return int(self._db.execute(query, (definition,)).fetchone()[0])

    def _insert(self, table: str, rows: list[Row]) -> None:
        if rows:
            self._db.executemany(
                f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", rows
            )


def _is_sound(rows: Rows) -> bool:
    """Version 1 kept no checksums, so only a value that makes no sense shows damage."""
    match = from_rows(rows)
    return all(
        0 <= roll.side < len(match.sides)
        and all(1 <= die <= 6 for die in roll.dice + roll.opposing_dice)
        and (roll.odds is None or 0 <= roll.odds.success(roll.outcome) <= 1)
        for roll in match.rolls
    )
