"""What a log says about the whole match, in lines above its header or on its first row."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import product

from luckstats.errors import ReadError
from luckstats.games import packs
from luckstats.games.blood_bowl.editions import EDITIONS, Edition
from luckstats.games.catalogue import BLOOD_BOWL
from luckstats.games.packs import GameChoice
from luckstats.model import NotCounted
from luckstats.readers.fields import clean_name, iso_date
from luckstats.readers.logs.roll_log import specification as spec
from luckstats.readers.logs.roll_log.cells import CellError, Row
from luckstats.wording import key, suggestion

_SETTING = re.compile(r"#?\s*(\w+)\s*[:=,]\s*(\S[^,]*?)[\s,]*")
_DAYS = (
    *("%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%m-%d-%Y", "%Y/%m/%d", "%d.%m.%Y"),
    *("%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%b %d, %Y", "%B %d, %Y"),
    *("%d/%m/%y", "%m/%d/%y", "%d.%m.%y", "%d-%b-%y"),
)
_TIMES = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")
_SERIAL = re.compile(r"[3-6]\d{4}(?:[.,]\d+)?", re.ASCII)
"""A spreadsheet's count of days, from 1982 to 2091. The fraction is the time."""
_SERIAL_ZERO = datetime(1899, 12, 30)


@dataclass(frozen=True, kw_only=True)
class Facts:
    pack: packs.Pack | None
    edition: Edition
    competition: str
    date: datetime | None
    test_game: bool
    not_counted: tuple[NotCounted, ...]
    notices: tuple[str, ...]


def read_facts(titles: list[list[str]], first: Row, game: GameChoice | None) -> Facts:
    settings = title_settings(titles) | {
        column: first[column] for column in spec.TITLE_SETTINGS.values() if first[column]
    }
    version = settings.get("log_version", str(spec.VERSION))
    if version.removesuffix(".0") != str(spec.VERSION):
        raise ReadError(
            f"it is a version {version[:20]} roll log; this release reads version {spec.VERSION}"
        )
    rules = key(settings.get("rules", "2020")).removeprefix("bb")
    if rules not in EDITIONS:
        raise CellError("rules", f"the rules must be one of {', '.join(EDITIONS)}")
    return Facts(
        pack=_pack(settings.get("game_system"), game),
        edition=EDITIONS[rules],
        competition=first.name("competition"),
        date=_date(first),
        test_game=first.flag("test_game"),
        not_counted=_not_counted(first),
        notices=_notices(first),
    )


def title_settings(titles: list[list[str]]) -> dict[str, str]:
    settings = {}
    for cells in titles:
        found = _SETTING.fullmatch(",".join(filter(None, cells))[:200].replace(":,", ":"))
        if found and (column := spec.TITLE_SETTINGS.get(found[1].lower())):
            # "Game: the final" and "Game: 3" are titles.
            is_name = re.fullmatch(r"[a-z][a-z0-9_.-]*", found[2]) or suggestion(
                found[2], packs.game_names(), 0.8
            )
            if column != "game_system" or is_name:
                settings[column] = found[2]
    return settings


def _pack(named: str | None, chosen: GameChoice | None) -> packs.Pack | None:
    if chosen is not None:
        pack = packs.find(chosen)
        if named and key(named) != key(name := pack.name if pack else BLOOD_BOWL.name):
            raise ReadError(f'the log says that its game is "{named[:60]}", not {name}')
        return pack
    if named is None:
        return None
    # Only bundled packs: a log must never make us open a file.
    if key(named) not in map(key, packs.game_names()):
        advice = "; choose its pack, a .toml file, as the game"
        hint = suggestion(named, packs.game_names()) or advice
        raise ReadError(f'the log names the game "{named[:60]}", which is not bundled{hint}')
    return packs.find(named)


def date_readings(cell: str) -> set[datetime]:
    """Each date that the cell could be. 1/2/2026 has two."""
    cell = cell.lstrip("'")
    if _SERIAL.fullmatch(cell):
        seconds = round(float(cell.replace(",", ".")) * 24 * 60 * 60)
        return {_SERIAL_ZERO + timedelta(seconds=seconds)}
    if date := iso_date(cell):
        return {date.replace(tzinfo=None, microsecond=0)}
    readings = set()
    for day, time in product(_DAYS, _TIMES):
        with suppress(ValueError):
            readings.add(datetime.strptime(cell, day + time))
    return readings


def _date(row: Row) -> datetime | None:
    if not row["match_date"].lstrip("'"):
        return None
    readings = date_readings(row["match_date"])
    if len(readings) != 1:
        cause = "could have the day or the month first" if readings else "is not a date"
        raise row.error("match_date", f"{cause}; write it like 2026-03-31")
    return readings.pop()


def _not_counted(row: Row) -> tuple[NotCounted, ...]:
    listed = _json(row.whole("not_counted") or "{}")
    if not isinstance(listed, dict) or not all(
        type(count) is int and 0 < count < 2**32 for count in listed.values()
    ):
        raise row.error("not_counted", 'is not like {"what": 2}')
    return tuple(NotCounted(clean_name(what), count) for what, count in listed.items())


def _notices(row: Row) -> tuple[str, ...]:
    listed = _json(row.whole("game_notices") or "[]")
    if not isinstance(listed, list) or not all(isinstance(notice, str) for notice in listed):
        raise row.error("game_notices", 'is not like ["A sentence."]')
    return tuple(map(clean_name, listed))


def _json(cell: str) -> object:
    try:
        return json.loads(cell)
    except (ValueError, RecursionError):
        return None
