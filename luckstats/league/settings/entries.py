"""The settings that a commissioner adds during a season: results, deductions and fixtures."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from datetime import date, datetime
from typing import Any, NamedTuple, TypeVar

from luckstats.errors import ReadError
from luckstats.luck.season.scoring import Deduction
from luckstats.wording import name_key, printable, suggestion

Entry = TypeVar("Entry")
Rename = Callable[[str], str]
Fields = dict[str, Any]

MOST_POINTS = 1_000_000

_PAIRING = ("season", "division", "round", "home", "away")
_KEYS = {
    "results": (*_PAIRING, "score", "forfeit", "reason", "casualties", "winner", "match"),
    "deductions": ("coach", "points", "reason", "season", "division"),
    "fixtures": (*_PAIRING, "due"),
}
TABLES = tuple(_KEYS)
_SCORE = re.compile(r"\s*(\d{1,3})\s*[-:\u2010-\u2015\u2212]\s*(\d{1,3})\s*")


class Pairing(NamedTuple):
    """Who meets whom, and where. The coaches' names are merged, and the rest may be empty."""

    season: str
    division: str
    round: str
    home: str
    away: str

    @property
    def keys(self) -> frozenset[str]:
        return frozenset((name_key(self.home), name_key(self.away)))


class ResultEntry(NamedTuple):
    pairing: Pairing
    score: tuple[int, int]
    forfeit: bool = False
    reason: str = ""
    casualties: tuple[int, int] | None = None
    winner: int | None = None
    """The side that takes a level tie."""
    match: str = ""
    """The id of the stored match, where the pairing fits several."""


class FixtureEntry(NamedTuple):
    pairing: Pairing
    due: date | None = None


def label(table: str, number: int, *coaches: str) -> str:
    """Such as `[[results]] 2 (Home v Away)`, to find an entry in the file by."""
    names = " v ".join(filter(None, coaches))
    return printable(f"[[{table}]] {number}" + (f" ({names})" if names else ""))


def results(fields: Fields, rename: Rename, hint: Rename) -> tuple[ResultEntry, ...]:
    return tuple(_each(fields, "results", lambda entry: _result(entry, rename), hint))


def deductions(fields: Fields, rename: Rename, hint: Rename) -> tuple[Deduction, ...]:
    return tuple(_each(fields, "deductions", lambda entry: _deduction(entry, rename), hint))


def fixtures(fields: Fields, rename: Rename, hint: Rename) -> tuple[FixtureEntry, ...]:
    return tuple(_each(fields, "fixtures", lambda entry: _fixture(entry, rename), hint))


def is_points(value: object) -> bool:
    return isinstance(value, int | float) and type(value) is not bool and abs(value) <= MOST_POINTS


def day_of(value: object) -> date:
    """Raises ValueError. The archive's copy has dates as text."""
    return datetime.fromisoformat(str(value)).date()


def _each(
    fields: Fields, table: str, read: Callable[[Fields], Entry], if_misplaced: Rename
) -> Iterator[Entry]:
    for number, entry in enumerate(fields.get(table, ()), 1):
        if not isinstance(entry, dict):
            raise ReadError(f"each of `{table}` must start with a line [[{table}]]")
        try:
            for name in entry:
                if name not in _KEYS[table]:
                    hint = if_misplaced(name) or suggestion(name, _KEYS[table])
                    raise ReadError(f"`{name}` is not known here{hint or _choices(_KEYS[table])}")
            yield read(entry)
        except ReadError as error:
            coaches = (str(entry.get(name, "")) for name in ("home", "away", "coach"))
            raise ReadError(f"{label(table, number, *coaches)}: {error}") from None


def _choices(keys: Sequence[str]) -> str:
    return f"; an entry takes {', '.join(keys)}"


def _result(entry: Fields, rename: Rename) -> ResultEntry:
    pairing = _pairing(entry, rename)
    if "score" not in entry:
        raise ReadError('`score` is missing; give it with home\'s first, such as "2-0"')
    score = _score(entry, "score")
    if not isinstance(forfeit := entry.get("forfeit", False), bool):
        raise ReadError("`forfeit` must be true or false, without quotes")
    return ResultEntry(
        pairing,
        score,
        forfeit,
        reason=_text(entry, "reason"),
        casualties=_score(entry, "casualties") if "casualties" in entry else None,
        winner=_winner(rename(_text(entry, "winner")), pairing, score),
        match=_text(entry, "match"),
    )


def _winner(name: str, pairing: Pairing, score: tuple[int, int]) -> int | None:
    if not name:
        return None
    coaches = (pairing.home, pairing.away)
    names = [*map(name_key, coaches), "home", "away"]
    if name_key(name) not in names:
        raise ReadError(f'the `winner` "{name}" is neither coach{suggestion(name, coaches)}')
    side = names.index(name_key(name)) % 2
    if score[side] < score[1 - side]:
        raise ReadError(f'the `winner` "{name}" loses by this `score`, which has home\'s first')
    return side


def _deduction(entry: Fields, rename: Rename) -> Deduction:
    coach = rename(_required(entry, "coach"))
    if not is_points(points := entry.get("points")):
        raise ReadError("`points` must be the number to take away, without quotes, such as 3")
    # "-3" is how a table shows a deduction, and can mean nothing else here.
    where = (_text(entry, "season"), _text(entry, "division"))
    return Deduction(coach, abs(points or 0), _text(entry, "reason"), *where)


def _fixture(entry: Fields, rename: Rename) -> FixtureEntry:
    try:
        due = day_of(entry["due"]) if "due" in entry else None
    except ValueError:
        raise ReadError("`due` must be a day, such as 2026-01-31") from None
    return FixtureEntry(_pairing(entry, rename), due)


def _pairing(entry: Fields, rename: Rename) -> Pairing:
    home, away = rename(_required(entry, "home")), rename(_required(entry, "away"))
    if name_key(home) == name_key(away):
        raise ReadError("`home` and `away` are the same coach")
    season, division, round = (_text(entry, name) for name in ("season", "division", "round"))
    return Pairing(season, division, round, home, away)


def _score(entry: Fields, name: str) -> tuple[int, int]:
    if not (found := _SCORE.fullmatch(unicodedata.normalize("NFKC", str(entry[name])))):
        raise ReadError(f'`{name}` must be two numbers in quotes, home\'s first, such as "2-0"')
    return int(found[1]), int(found[2])


def _required(entry: Fields, name: str) -> str:
    if not (text := _text(entry, name)):
        raise ReadError(f"`{name}` is missing; give the coach's name")
    return text


def _text(entry: Fields, name: str) -> str:
    """A round or a season is often typed as a number."""
    if type(value := entry.get(name, "")) not in (str, int):
        raise ReadError(f"`{name}` must be text in quotes")
    return printable(" ".join(str(value).split()))
