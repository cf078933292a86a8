"""Copying an archive of format version 1 or 2 into a new one. Nothing else reads their tables.

A value that was damaged stays damaged, so that it is found and mended in the usual way.
"""

import json
import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from luckstats.errors import ReadError
from luckstats.games import plain
from luckstats.games.blood_bowl import kinds
from luckstats.games.catalogue import BLOOD_BOWL, chart_game
from luckstats.league import settings
from luckstats.league.archive.checksums import DamagedError
from luckstats.league.archive.register import ReaderVersion, Upload, hash_of_name
from luckstats.league.archive.rows import RollRow, detail_columns, match_of, roll_of, to_rows
from luckstats.league.archive.store import BAD_VALUE, Archive
from luckstats.league.grouping import Filing
from luckstats.model import (
    BlockDice,
    Cause,
    ChartThrow,
    Check,
    Damage,
    Detail,
    Event,
    IfFailed,
    Kind,
    Roll,
    Touchdown,
    Turnover,
    TurnoverCause,
)
from luckstats.model.identity import PACK_NAMED_DICE, Identity
from luckstats.readers.activation import ActivationRolls


def migrate(db: sqlite3.Connection, version: int) -> None:
    """`db` is a new archive, to which the older one is attached as `old`."""
    archive = Archive(db)
    with archive.transaction("DEFERRED"):
        for table in ("matches", "sides", "players", "odds", "rolls"):
            db.execute(f"INSERT INTO main.{table} SELECT * FROM old.{table}")
        _copy_plays(db, archive, version)
        _correct_races(db, archive)
        _rename_pack_named_dice(db, archive)
        _copy_register(db, archive, version)
        _copy_settings(db, archive, version)
        if version == 1:
            pages = "SELECT 'matches/' || id || '.html' FROM old.matches"
        else:
            pages = "SELECT path FROM old.pages"
            _copy_filings(db, archive)
            _copy_unread(db, archive)
            _note_layout(db, archive)
        for (path,) in db.execute(pages).fetchall():
            archive.cache.note_old_page(path)


def _copy_plays(db: sqlite3.Connection, archive: Archive, version: int) -> None:
    for (match_id,) in db.execute("SELECT id FROM main.matches").fetchall():
        checksum, play = None, None
        if version == 2:
            query = "SELECT checksum, play FROM old.plays WHERE match_id = ?"
            checksum, play = db.execute(query, (match_id,)).fetchone() or ("", b"")
        if play is None:
            checksum, play = _play_of_version_1(archive, match_id, checksum)
        archive.store_play(match_id, checksum or "", play)


def _correct_races(db: sqlite3.Connection, archive: Archive) -> None:
    """Both versions gave two of Blood Bowl 3's races the wrong names."""
    query = (
        "SELECT DISTINCT id FROM main.matches JOIN main.sides ON match_id = id"
        " WHERE format = 'bb3' AND race IN ('Norse', 'High Elf')"
    )
    right = {"Norse": "Amazon", "High Elf": "Norse"}
    for (match_id,) in db.execute(query).fetchall():
        with suppress(DamagedError):
            rows = archive.rows(match_id)
            sides = [(*side[:2], right.get(side[2], side[2]), *side[3:]) for side in rows.sides]
            for side, row in enumerate(sides):
                update = "UPDATE main.sides SET race = ? WHERE match_id = ? AND side = ?"
                db.execute(update, (row[2], match_id, side))
            update = "UPDATE main.plays SET checksum = ? WHERE match_id = ?"
            db.execute(update, (rows._replace(sides=sides).checksum(), match_id))


def _rename_pack_named_dice(db: sqlite3.Connection, archive: Archive) -> None:
    """Neither version had plain dice, so a game of that name is a pack's."""
    query = "SELECT id FROM main.matches WHERE game = ?"
    for (match_id,) in db.execute(query, (plain.NAME,)).fetchall():
        with suppress(DamagedError):
            play = archive.rows(match_id).play
            db.execute("UPDATE main.matches SET game = ? WHERE id = ?", (PACK_NAMED_DICE, match_id))
            update = "UPDATE main.plays SET checksum = ? WHERE match_id = ?"
            db.execute(update, (archive.unchecked_rows(match_id, play).checksum(), match_id))


def _copy_register(db: sqlite3.Connection, archive: Archive, version: int) -> None:
    query = (
        "SELECT id, opening, fixture, played, sha256, name, reader, pack, typed, removed,"
        f" {'checksum' if version == 2 else 'NULL'} FROM old.identities ORDER BY rowid"
    )
    identities = db.execute(query).fetchall()
    for match_id, *identity, sha256, name, reader, pack, typed, _, crc in identities:
        file = Upload(sha256, name, ReaderVersion(str(reader), pack), bool(typed))
        archive.register.enter(match_id, file, Identity(*map(str, identity)))
        if _has_changed(tuple(identity), crc):
            db.execute("UPDATE main.identities SET checksum = '' WHERE id = ?", (match_id,))
    path = "place" if version == 2 else "''"
    db.execute(
        f"INSERT INTO main.files SELECT sha256, name, {path}, '', reader, pack, match_id"
        " FROM old.files"
    )
    archive.remove([match_id for match_id, *_, removed, _ in identities if removed])


def _copy_settings(db: sqlite3.Connection, archive: Archive, version: int) -> None:
    for name, value, *crc in db.execute(
        "SELECT * FROM old.settings WHERE name != 'site'"
    ).fetchall():
        if version == 2 and _has_changed(value, crc[0]):
            db.execute("UPDATE main.settings SET checksum = '' WHERE name = ?", (name,))
        else:
            archive.set(name, settings.for_archive(value) if name == "league" else value)


def _copy_filings(db: sqlite3.Connection, archive: Archive) -> None:
    for match_id, *fields, crc in db.execute("SELECT * FROM old.filings").fetchall():
        if _has_changed(tuple(fields), crc):
            db.execute("UPDATE main.plays SET filing_checksum = '' WHERE match_id = ?", (match_id,))
        elif archive.holds(match_id):
            archive.set_filing(match_id, Filing(*fields))


def _note_layout(db: sqlite3.Connection, archive: Archive) -> None:
    """Record the layout that filed the matches, so that the next run doesn't take it for new."""
    with suppress(DamagedError, ReadError):
        layout = archive.settings().layout
        if layout and db.execute("SELECT 1 FROM main.filings WHERE link = ''").fetchone():
            archive.set("layout", layout.text)


def _copy_unread(db: sqlite3.Connection, archive: Archive) -> None:
    """Version 2 kept each file's name, and not the cause."""
    for path, root, name in db.execute("SELECT * FROM old.unread").fetchall():
        archive.register.note_unread(path, root, hash_of_name(name), "it could not be read")


def _has_changed(value: object, crc: int | None) -> bool:
    return crc is not None and zlib.crc32(ascii(value).encode()) != crc


def _play_of_version_1(archive: Archive, match_id: str, checksum: str | None) -> tuple[str, bytes]:
    """Version 1 held no links or events. They follow from the rolls' order, as for a roll log."""
    try:
        rows = archive.unchecked_rows(match_id, play=b"")
        game, touchdowns = rows.match[1], rows.match[6]
        rolls = _linked(list(map(RollRow._make, rows.rolls)), charted=game != BLOOD_BOWL.name)
        match = match_of(rows, game, rolls=rolls, events=_events(rolls, touchdowns))
        if game == plain.NAME:
            match = replace(match, system=chart_game(PACK_NAMED_DICE, game))
        if checksum in (None, rows.checksum()) and all(
            _is_sound(r, len(rows.sides)) for r in rolls
        ):
            play = to_rows(match).play
            return rows._replace(play=play).checksum(), play
    except BAD_VALUE:
        pass
    return "", b""


def _is_sound(roll: Roll, sides: int) -> bool:
    """Version 1 kept no checksums, so only a value that makes no sense shows damage."""
    return (
        0 <= roll.side < sides
        and all(1 <= die <= 6 for die in roll.dice + roll.opposing_dice)
        and (roll.odds is None or 0 <= roll.odds.success(roll.outcome) <= 1)
    )


def _linked(rows: Sequence[RollRow], *, charted: bool) -> tuple[Roll, ...]:
    """The rolls, each with the detail that its row of the `rolls` table gives."""
    rolls: list[Roll] = []
    action = ActivationRolls(rolls)
    by_outcome: dict[str, int] = {}
    for index, row in enumerate(rows):
        roll = roll_of(index, row)
        detail = _chart(row, by_outcome) if charted else _blood_bowl(row, action)
        subject = roll.opponent if isinstance(detail, Damage) else roll.player
        risky = roll.odds and not charted and roll.kind in kinds.ENDS_THE_TURN
        rolls.append(
            replace(
                roll,
                detail=detail,
                replaces=action.latest(roll.kind, roll.side, subject) if roll.reroll else None,
                if_failed=IfFailed.TURNOVER if risky else IfFailed.PLAY_ON,
            )
        )
        action.add(rolls[-1])
        by_outcome[f"{roll.kind}:{roll.outcome}"] = roll.index
    return tuple(rolls)


def _events(rolls: Sequence[Roll], touchdowns: str) -> tuple[Event, ...]:
    scored = (Touchdown(side=side, after=after) for side, after in json.loads(touchdowns))
    return tuple(sorted((*_turnovers(rolls), *scored), key=lambda event: event.after))


def _turnovers(rolls: Sequence[Roll]) -> Iterator[Event]:
    for roll in rolls:
        if roll.turnover:
            yield Turnover(
                side=roll.side,
                after=roll.index + 1,
                half=roll.half,
                turn=roll.turn,
                cause=TurnoverCause.FAILED_ROLL,
                roll=roll.index,
            )


def _chart(row: RollRow, by_outcome: dict[str, int]) -> ChartThrow:
    return ChartThrow(**detail_columns(row, ChartThrow), source=by_outcome.get(row.cause))


def _blood_bowl(row: RollRow, action: ActivationRolls) -> Detail | None:
    if row.faces:
        return BlockDice(**detail_columns(row, BlockDice))
    if row.kind in kinds.DAMAGE:
        cause, source = action.origin(row.side, row.opponent, Cause(row.cause))
        armour = action.broken_armour(row.side, row.opponent) if row.kind == Kind.INJURY else None
        if armour and not row.cause:
            cause, source = armour.cause, armour.source
        damage = Damage(**detail_columns(row, Damage))
        return replace(damage, cause=cause, source=source, armour=armour.index if armour else None)
    return Check(row.target) if row.target else None
