"""What a log says about the whole match: its game, rules, date and score."""

import json
import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from itertools import pairwise, product

from luckstats.errors import ReadError
from luckstats.games import choice, packs, plain
from luckstats.games.blood_bowl.editions import EDITIONS, Edition
from luckstats.games.catalogue import BLOOD_BOWL
from luckstats.games.packs import GameChoice
from luckstats.model import DATE_NOT_USED, Match, NotCounted
from luckstats.readers.fields import clean_name, iso_date
from luckstats.readers.logs.roll_log import dice, plain_cells
from luckstats.readers.logs.roll_log import specification as spec
from luckstats.readers.logs.roll_log.cells import CellError, Row, Rows
from luckstats.readers.logs.roll_log.people import People
from luckstats.readers.logs.roll_log.sheets import Sheet
from luckstats.wording import key, printable, suggestion

_SETTING = re.compile(r"#?\s*(\w+)\s*[:=,]\s*(\S[^,]*?)[\s,]*")
_DATE_FORMATS = (
    *("%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%m-%d-%Y", "%Y/%m/%d", "%d.%m.%Y"),
    *("%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%b %d, %Y", "%B %d, %Y"),
    *("%d/%m/%y", "%m/%d/%y", "%d.%m.%y", "%d-%b-%y"),
)
_TIME_FORMATS = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")
_SERIAL = re.compile(r"[3-6]\d{4}(?:[.,]\d+)?", re.ASCII)
"""A spreadsheet's count of days, from 1982 to 2091. The fraction is the time."""
_SERIAL_ZERO = datetime(1899, 12, 30)
_BOTH_SCORES = re.compile(r"'?(\d{1,3}) ?(?:[-\u2013:]|to) ?(\d{1,3})", re.ASCII)
_ONE_SCORE = re.compile(r"\d{1,3}", re.ASCII)
_DATE_TITLE = re.compile(r"#? ?date ?[:=,][ ,]*+(.+)", re.IGNORECASE)
_MOST_DATE_CELLS = 5000


@dataclass(frozen=True, kw_only=True)
class Facts:
    pack: packs.Pack | None
    die: str | None
    """For plain dice, the die of the rows that name none, or empty. None in any other game."""
    edition: Edition
    competition: str
    date: datetime | None
    test_game: bool
    not_counted: tuple[NotCounted, ...]
    notices: tuple[str, ...]


def read_facts(titles: list[list[str]], rows: Rows, game: GameChoice | None) -> Facts:
    first = next(iter(rows()))
    settings = _settings(titles, first)
    version = settings.get("log_version", str(spec.VERSION))
    if version.removesuffix(".0") != str(spec.VERSION):
        raise ReadError(
            f"it is a version {version[:20]} roll log; this release reads version {spec.VERSION}"
        )
    rules = key(settings.get("rules", "2020")).removeprefix("bb")
    if rules not in EDITIONS:
        raise CellError("rules", f"the rules must be one of {', '.join(EDITIONS)}")
    is_plain = is_plain_dice(titles, rows, game)
    die, chosen = settings.get("die", ""), choice.die_of(game)
    notices = _notices(first)
    if die and chosen and plain_cells.find_die(die) != plain_cells.find_die(chosen):
        notices += (f"The log names its own die, {die}, so {chosen} is not used.",)
    if is_plain and key(named := settings.get("game_system", plain.NAME)) != plain.NAME:
        raise ReadError(f'the log says that its game is "{named[:60]}", not {plain.NAME}')
    return Facts(
        pack=None if is_plain else _pack(settings.get("game_system"), game),
        die=(die or chosen) if is_plain else None,
        edition=EDITIONS[rules],
        competition=first.name("competition"),
        date=_date(first),
        test_game=first.flag("test_game"),
        not_counted=_not_counted(first),
        notices=notices,
    )


def is_plain_dice(titles: list[list[str]], rows: Rows, game: GameChoice | None) -> bool:
    """Whether the game is `dice`, as it is for a log that names a die and no game."""
    if game is not None:
        return choice.is_dice(game)
    if (first := next(iter(rows()), None)) is None:
        return False
    settings = _settings(titles, first)
    if "game_system" in settings:
        return key(settings["game_system"]) == plain.NAME
    named = {settings.get("die", "")}
    if first.has("die") or plain_cells.die_name(first.whole("dice")):
        column = "die" if first.has("die") else "dice"
        named |= {plain_cells.die_name(row.whole(column)) for row in rows()}
    if named & {"d6", "2d6"} and first.has("kind"):  # a Blood Bowl log may note its dice too
        return sum(1 if row.kind() in spec.KINDS else -1 for row in rows()) < 0
    return any(named)


def _settings(titles: list[list[str]], first: Row) -> dict[str, str]:
    return title_settings(titles) | {
        column: first[column] for column in spec.TITLE_SETTINGS.values() if first[column]
    }


def title_settings(titles: list[list[str]]) -> dict[str, str]:
    settings = {}
    for cells in titles:
        found = _SETTING.fullmatch(",".join(filter(None, cells))[:200].replace(":,", ":"))
        if found and (column := spec.TITLE_SETTINGS.get(found[1].lower())):
            value = found[2].strip("\"'")
            if column != "game_system" or _names_a_game(value):
                settings[column] = value
        is_about_the_die = found and found[1].lower() in ("die", "dice")
        if found and is_about_the_die and (die := plain_cells.die_name(found[2].strip("\"'"))):
            settings["die"] = die
    return settings


def _names_a_game(text: str) -> bool:
    """Whether the text is a pack's name or file. "Game: the final" and "Game: 3" are titles."""
    return bool(
        text.lower().endswith(".toml")
        or key(text) == plain.NAME
        or re.fullmatch(r"[a-z][a-z0-9_.-]*", text)
        or suggestion(text, packs.game_names(), 0.8)
    )


def _pack(named: str | None, chosen: GameChoice | None) -> packs.Pack | None:
    if chosen is not None:
        pack = packs.find(chosen)
        names = (pack.name_in_file, pack.name) if pack else (BLOOD_BOWL.name,)
        if named and key(named) not in map(key, names):
            raise ReadError(f'the log says that its game is "{named[:60]}", not {names[0]}')
        return pack
    if named is None:
        return None
    # Only bundled packs: a log must never make us open a file.
    if key(named) not in map(key, packs.game_names()):
        advice = "; choose its pack, a .toml file, as the game"
        hint = suggestion(named, packs.game_names()) or advice
        raise ReadError(f'the log names the game "{named[:60]}", which is not bundled{hint}')
    return packs.find(named)


def _possible_dates(cell: str) -> set[datetime]:
    """Each date that the cell could be. 1/2/2026 has two."""
    cell = cell.lstrip("'")
    if _SERIAL.fullmatch(cell):
        seconds = round(float(cell.replace(",", ".")) * 24 * 60 * 60)
        return {_SERIAL_ZERO + timedelta(seconds=seconds)}
    if date := iso_date(cell):
        return {date.replace(tzinfo=None, microsecond=0)}
    readings = set()
    for day, time in product(_DATE_FORMATS, _TIME_FORMATS):
        with suppress(ValueError):
            readings.add(datetime.strptime(cell, day + time))
    return readings


def _date(row: Row) -> datetime | None:
    if not row["match_date"].lstrip("'"):
        return None
    readings = _possible_dates(row["match_date"])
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


def with_date(match: Match, sheet: Sheet, rows: Rows, taken: Collection[str]) -> Match:
    """The match with the log's date. A `date` column could hold anything, so is never refused.

    It is used if only one day fits every cell. `taken` headings mean something else.
    """
    if match.date or not (cells := _date_cells(sheet, rows, taken)):
        return match
    days: set[date] = set()
    for cell in cells:
        possible = {reading.date() for reading in _possible_dates(cell)}
        if not possible:
            return _undated(match, f"{_quoted(cell)} is not a date that luckstats can read")
        if days and not days & possible:
            return _undated(match, f"{_quoted(cells[0])} and {_quoted(cell)} are different days")
        days = days & possible or possible
    if len(days) > 1:
        either = " or ".join(f"{day.day} {day:%B %Y}" for day in sorted(days))
        return _undated(match, f"{_quoted(cells[0])} could be {either}")
    return replace(match, date=next(at for at in _possible_dates(cells[0]) if at.date() in days))


def _date_cells(sheet: Sheet, rows: Rows, taken: Collection[str]) -> list[str]:
    """The cells that may hold the date: titles such as "date: 2026-03-31", and date columns."""
    titles = (_DATE_TITLE.fullmatch(", ".join(filter(None, cells))) for cells in sheet.titles)
    cells = [found[1] for found in titles if found]
    for column in ("match_date", *spec.DATE_HEADINGS):
        if column in sheet.columns and column not in taken:
            cells += filter(None, (row.whole(column) for row in rows()))
            if formula := sheet.uncalculated.get(sheet.columns[column]):
                cells.append(formula[1])
    return list(dict.fromkeys(cell[:100] for cell in cells))[:_MOST_DATE_CELLS]


def _quoted(cell: str) -> str:
    return f'"{printable(cell[:40])}"'


def _undated(match: Match, why: str) -> Match:
    notice = f"{DATE_NOT_USED}: {why}. Write the match's day like 2026-03-31."
    return replace(match, notices=(*match.notices, notice))


def with_score(match: Match, rows: Rows, people: People) -> Match:
    """A `score` column is used if written "2-1", home first, or as each coach's own."""
    filled = [row for row in rows() if row.whole("score")]
    if any(side.score is not None for side in match.sides) or not filled:
        return match
    if len(match.sides) == 2 and (scores := _paired_scores(filled) or _own_scores(filled, people)):
        sides = (replace(side, score=n) for side, n in zip(match.sides, scores, strict=True))
        return replace(match, sides=tuple(sides))
    why = "it does not plainly give the match's score, as 2-1 does"
    return replace(match, notices=(*match.notices, f"The score column is not used: {why}."))


def _paired_scores(rows: list[Row]) -> list[int] | None:
    found = [_BOTH_SCORES.fullmatch(row.whole("score")) for row in rows]
    pairs = [(int(score[1]), int(score[2])) for score in found if score]
    if len(pairs) < len(rows):
        return None
    home, away = (list(scores) for scores in zip(*pairs, strict=True))
    return [home[-1], away[-1]] if _never_falls(home) and _never_falls(away) else None


def _own_scores(rows: list[Row], people: People) -> list[int] | None:
    if not all(_ONE_SCORE.fullmatch(row.whole("score")) for row in rows):
        return None
    if all(int(row["score"]) == sum(dice.numbers_if_any(row)) != 0 for row in rows):
        return None  # it is what the dice scored
    by_side: tuple[list[int], list[int]] = [], []
    for row in rows:
        by_side[people.side_of(row)].append(int(row["score"]))
    for scores in by_side:
        final = len(set(scores)) == 1
        running = scores[:1] == [0] and _never_falls(scores)
        if not final and not running:
            return None
    return [scores[-1] for scores in by_side]


def _never_falls(scores: list[int]) -> bool:
    return all(before <= after for before, after in pairwise(scores))
