"""A league's optional TOML file: its title, its coaches' names, and how its matches are grouped."""

import json
import re
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date, datetime
from functools import cached_property
from pathlib import Path
from typing import Any

from luckstats import limits
from luckstats.errors import ReadError
from luckstats.files import parse_toml, read_file
from luckstats.league.filing import Filing, Pattern, spelling_key
from luckstats.luck.season.standings import Points
from luckstats.model import Match
from luckstats.text import decode_text
from luckstats.wording import name_key, suggestion

FILE_NAME = "league.toml"
VERSION = 1

_TYPES = {
    "version": int,
    "title": str,
    "address": str,
    "match_pages": bool,
    "layout": str,
    "competition": str,
    "points": dict,
    "coaches": dict,
    "seasons": dict,
    "divisions": dict,
    "rounds": dict,
}
_IN_WORDS = {
    int: "a whole number, without quotes",
    str: "text in quotes",
    bool: "true or false",
    dict: "a table",
}
_MOST_POINTS = 1_000_000


@dataclass(frozen=True)
class Settings:
    title: str = "League luck"
    address: str = ""
    """Where the site is published, ending in a slash."""
    match_pages: bool = True
    layout: Pattern | None = None
    competition: Pattern | None = None
    points: Points = field(default_factory=Points)
    names: dict[str, str] = field(default_factory=dict)
    seasons: dict[str, date] = field(default_factory=dict)
    """Each one's first day, as for `rounds`."""
    divisions: dict[str, list[str]] = field(default_factory=dict)
    """Each one's coaches and teams."""
    rounds: dict[str, date] = field(default_factory=dict)
    text: str = ""
    """As `for_archive` gives them. The archive keeps this for runs that don't name the file."""

    def rename(self, coach: str) -> str:
        return self.names.get(name_key(coach), coach)

    def filing(self, match: Match, stored: Filing) -> Filing:
        """Each part from the match's folders or source, else from here, else its competition."""
        here = Filing(
            _last_begun(self.seasons, match.date),
            self._division(match),
            _last_begun(self.rounds, match.date),
        )
        named = self.competition and self.competition.of_text(match.competition)
        return stored.filled_from(here).filled_from(named or Filing())

    def member_key(self, name: str) -> str:
        """Equal for all the names of one coach or team."""
        return name_key(self.rename(name))

    @cached_property
    def _members(self) -> list[tuple[str, set[str]]]:
        """Each division's name keys as listed, and then with those of its other spellings."""
        listed = [
            (division, {self.member_key(name) for name in members if name})
            for division, members in self.divisions.items()
        ]
        merged: defaultdict[str, set[str]] = defaultdict(set)
        for division, members in listed:
            merged[spelling_key(division)] |= members
        return listed + [(division, merged[spelling_key(division)]) for division, _ in listed]

    def _division(self, match: Match) -> str:
        """The first that has every side's coach or team."""
        sides = [{self.member_key(s.coach), name_key(s.team)} for s in match.sides]
        fits = (name for name, own in self._members if all(own & side for side in sides))
        return next(fits, "")


def load(path: Path) -> Settings:
    try:
        return _checked(parse_toml(decode_text(read_file(path, limits.PACK_BYTES))))
    except ReadError as error:
        raise ReadError(f"{path}: {error}") from None


def parse(text: str) -> Settings:
    """An archive's copy, as `for_archive` gives it."""
    return _checked(json.loads(text or "{}"))


def for_archive(toml_text: str) -> str:
    """The values alone, as JSON, since the archive is published. Empty if there are none."""
    return _as_json(parse_toml(toml_text))


def has_comments(path: Path) -> bool:
    """Whether the file has a # that is in none of its names or values."""
    try:
        text = decode_text(read_file(path, limits.PACK_BYTES))
        return text.count("#") > for_archive(text).count("#")
    except ReadError:
        return False


def _as_json(fields: dict[str, Any]) -> str:
    return json.dumps(fields, ensure_ascii=False, default=str) if fields else ""


def _checked(fields: dict[str, Any]) -> Settings:
    if isinstance(version := fields.get("version"), int) and version != VERSION:
        raise ReadError(f"this release reads only version {VERSION} of league settings")
    for name, value in fields.items():
        if name not in _TYPES:
            raise ReadError(f"`{name}` is not a known setting{suggestion(name, _TYPES)}")
        if not isinstance(value, _TYPES[name]):
            raise ReadError(f"`{name}` must be {_IN_WORDS[_TYPES[name]]}")
    return Settings(
        title=fields.get("title", "").strip() or Settings.title,
        address=_address(fields.get("address", "")),
        match_pages=fields.get("match_pages", True),
        layout=_pattern(fields, "layout"),
        competition=_pattern(fields, "competition"),
        points=_points(fields.get("points", {})),
        names=_merged_names(_lists(fields, "coaches")),
        seasons=_first_days(fields, "seasons"),
        divisions=_lists(fields, "divisions"),
        rounds=_first_days(fields, "rounds"),
        text=_as_json(fields),
    )


def _lists(fields: dict[str, Any], table: str) -> dict[str, list[str]]:
    for name, names in fields.get(table, {}).items():
        if not isinstance(names, list) or not all(isinstance(each, str) for each in names):
            example = 'must be a list of names, such as ["a name"]'
            raise ReadError(f'{table}: "{name}" {example}{_if_misplaced(name)}')
    return dict(fields.get(table, {}))


def _merged_names(coaches: dict[str, list[str]]) -> dict[str, str]:
    names: dict[str, str] = {}
    for coach, others in coaches.items():
        for other in (coach, *others):
            if names.setdefault(name_key(other), coach) != coach:
                raise ReadError(f'coaches: "{other}" is given to two coaches')
    return names


def _address(address: str) -> str:
    if address and not re.fullmatch(r"https?://[^\s?#/][^\s?#]*", address):
        raise ReadError('`address` must be the site\'s, such as "https://example.org/league/"')
    return address and address.removesuffix("index.html").rstrip("/") + "/"


def _pattern(fields: dict[str, Any], name: str) -> Pattern | None:
    try:
        return Pattern(fields[name]) if fields.get(name) else None
    except ReadError as error:
        raise ReadError(f"`{name}`: {error}") from None


def _points(table: dict[str, Any]) -> Points:
    for name, value in table.items():
        if name not in Points._fields:
            hint = _if_misplaced(name) or suggestion(name, Points._fields)
            raise ReadError(f"points: `{name}` is none of win, draw and loss{hint}")
        if type(value) not in (int, float) or not abs(value) <= _MOST_POINTS:
            raise ReadError(f"points: `{name}` must be a number, of at most {_MOST_POINTS:,}")
    points = Points(**table)
    if not points.win >= points.draw >= points.loss:
        raise ReadError("points: a win must be worth at least a draw, and a draw a loss")
    return points


def _first_days(fields: dict[str, Any], table: str) -> dict[str, date]:
    days = {}
    for name, day in fields.get(table, {}).items():
        try:
            days[name] = datetime.fromisoformat(str(day)).date()
        except ValueError:
            example = "must be its first day, such as 2026-01-31"
            raise ReadError(f'{table}: "{name}" {example}{_if_misplaced(name)}') from None
    return days


def _if_misplaced(name: str) -> str:
    """In TOML, a line added at the end of the file falls into the last table."""
    return f"; the setting `{name}` belongs above the first [table]" if name in _TYPES else ""


def _last_begun(first_days: dict[str, date], when: datetime | None) -> str:
    begun = [name for name, day in first_days.items() if when and day <= when.date()]
    return max(begun, key=first_days.__getitem__, default="")
