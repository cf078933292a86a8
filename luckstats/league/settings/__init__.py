"""A league's optional TOML file: its title, its coaches' names, and how its matches are grouped."""

import json
import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date, datetime
from functools import cached_property
from pathlib import Path
from typing import Any

from luckstats import limits
from luckstats.errors import ReadError
from luckstats.files import parse_toml, read_file
from luckstats.league.grouping import Filing, FolderPattern, round_key, spelling_key
from luckstats.league.settings import entries, scoring
from luckstats.league.settings.entries import FixtureEntry, ResultEntry
from luckstats.luck.season.scoring import (
    DEFAULT_TIEBREAKS,
    NO_BONUSES,
    BonusRules,
    Deduction,
    Points,
    Tiebreak,
)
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
    "knockout": list,
    "tiebreaks": list,
    "bonus": dict,
    "teams": dict,
    "merge": dict,
    **dict.fromkeys(entries.TABLES, list),
}
_IN_WORDS = {
    int: "a whole number, without quotes",
    str: "text in quotes",
    bool: "true or false",
    dict: "a table",
    list: 'a list of names, such as ["a name"]',
}
_MERGED = ("divisions", "rounds")


@dataclass(frozen=True)
class Settings:
    title: str = "League luck"
    address: str = ""
    """Where the site is published, ending in a slash."""
    match_pages: bool = True
    layout: FolderPattern | None = None
    competition: FolderPattern | None = None
    points: Points = field(default_factory=Points)
    names: dict[str, str] = field(default_factory=dict)
    seasons: dict[str, date] = field(default_factory=dict)
    """Each season's first day. `rounds` has the same for each round."""
    divisions: dict[str, list[str]] = field(default_factory=dict)
    """Each division's coaches and teams."""
    rounds: dict[str, date] = field(default_factory=dict)
    knockout: tuple[str, ...] = ()
    tiebreaks: tuple[Tiebreak, ...] = DEFAULT_TIEBREAKS
    bonus: BonusRules = NO_BONUSES
    team_names: dict[str, str] = field(default_factory=dict)
    """The team name to use, by the `name_key` of each of its names. `names` is for coaches."""
    division_names: dict[str, str] = field(default_factory=dict)
    """The division name to use, by the `spelling_key` of each of its names."""
    round_names: dict[str, str] = field(default_factory=dict)
    """The round name to use, by the `round_key` of each of its names."""
    results: tuple[ResultEntry, ...] = ()
    deductions: tuple[Deduction, ...] = ()
    fixtures: tuple[FixtureEntry, ...] = ()
    text: str = ""
    """The settings as `for_archive` gives them, kept for runs that don't name the file."""

    def rename(self, coach: str) -> str:
        return self.names.get(name_key(coach), coach)

    def rename_team(self, team: str) -> str:
        return self.team_names.get(name_key(team), team)

    def merged(self, filing: Filing) -> Filing:
        """The filing, with the names that [merge] gives its division and round."""
        return filing._replace(
            division=self.division_names.get(spelling_key(filing.division), filing.division),
            round=self.round_names.get(round_key(filing.round), filing.round),
        )

    def is_knockout(self, division: str) -> bool:
        listed = (self.merged(Filing(division=name)).division for name in self.knockout)
        return spelling_key(division) in map(spelling_key, listed)

    @cached_property
    def text_without_entries(self) -> str:
        """`text` without results, deductions and fixtures, each of which changes few pages."""
        fields = json.loads(self.text or "{}")
        return _as_json({k: v for k, v in fields.items() if k not in entries.TABLES})

    def filing(self, match: Match, stored: Filing) -> Filing:
        return self.merged(self.unmerged_filing(match, stored))

    def unmerged_filing(self, match: Match, stored: Filing) -> Filing:
        """The stored filing, with gaps filled from these settings and then the competition."""
        here = Filing(
            _last_begun(self.seasons, match.date),
            self.division_of((side.coach, side.team) for side in match.sides),
            _last_begun(self.rounds, match.date),
        )
        named = self.competition and self.competition.of_text(match.competition)
        return stored.filled_from(here).filled_from(named or Filing())

    def member_key(self, name: str) -> str:
        """Equal for all the names of one coach or team."""
        return name_key(self.rename_team(self.rename(name)))

    @cached_property
    def _members(self) -> list[tuple[str, set[str]]]:
        """Each division's name keys as listed, and then with those of its other spellings."""
        listed = [
            (division, {self.member_key(name) for name in members if name})
            for division, members in self.divisions.items()
        ]
        merged: defaultdict[str, set[str]] = defaultdict(set)
        for division, members in listed:
            merged[self._division_key(division)] |= members
        return listed + [(name, merged[self._division_key(name)]) for name, _ in listed]

    def _division_key(self, name: str) -> str:
        return spelling_key(self.merged(Filing(division=name)).division)

    def division_of(self, coaches_and_teams: Iterable[tuple[str, str]]) -> str:
        """The first division that lists every side's coach or team. Empty if none does."""
        sides = [
            {self.member_key(coach), name_key(self.rename_team(team))}
            for coach, team in coaches_and_teams
        ]
        fits = (name for name, own in self._members if all(own & side for side in sides))
        return next(fits, "")


def load(path: Path) -> Settings:
    try:
        return _checked(parse_toml(decode_text(read_file(path, limits.PACK_BYTES))))
    except ReadError as error:
        raise ReadError(f"{path}: {error}") from None


def misnamed(folders: Iterable[Path]) -> Iterator[str]:
    """A warning for each league.toml.txt: Notepad adds the .txt, and Windows hides it."""
    for folder in dict.fromkeys(folders):
        if os.path.isfile(file := folder / f"{FILE_NAME}.txt"):
            yield (
                f"{file}: not used, as its name ends in .txt, which Windows may hide. In Notepad, "
                f'choose Save As, and type the name with its quotes: "{FILE_NAME}". '
                "Then delete the old file"
            )


def parse(text: str) -> Settings:
    """The settings from an archive's copy, which `for_archive` made."""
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
        if name in entries.TABLES and not isinstance(value, list):
            raise ReadError(f"each of `{name}` must start with [[{name}]], in double brackets")
        if _TYPES[name] is list and isinstance(value, str):
            continue  # one name, without its brackets
        if not isinstance(value, _TYPES[name]):
            raise ReadError(f"`{name}` must be {_IN_WORDS[_TYPES[name]]}")
    names = _merged_names(fields, "coaches", name_key)
    merge = _merge_tables(fields)

    def rename(coach: str) -> str:
        return names.get(name_key(coach), coach)

    return Settings(
        title=fields.get("title", "").strip() or Settings.title,
        address=_address(fields.get("address", "")),
        match_pages=fields.get("match_pages", True),
        layout=_pattern(fields, "layout"),
        competition=_pattern(fields, "competition"),
        points=scoring.points(fields.get("points", {}), _if_misplaced),
        names=names,
        seasons=_first_days(fields, "seasons"),
        divisions=_lists(fields, "divisions"),
        rounds=_first_days(fields, "rounds"),
        knockout=tuple(_names(fields, "knockout")),
        tiebreaks=scoring.tiebreaks(_names(fields, "tiebreaks"))
        if "tiebreaks" in fields
        else DEFAULT_TIEBREAKS,
        bonus=scoring.bonuses(fields.get("bonus", {}), _if_misplaced),
        team_names=_merged_names(fields, "teams", name_key),
        division_names=_merged_names(merge, "merge.divisions", spelling_key),
        round_names=_merged_names(merge, "merge.rounds", round_key),
        results=entries.results(fields, rename, _if_misplaced),
        deductions=entries.deductions(fields, rename, _if_misplaced),
        fixtures=entries.fixtures(fields, rename, _if_misplaced),
        text=_as_json(fields),
    )


def _lists(fields: dict[str, Any], table: str) -> dict[str, list[str]]:
    for name, names in fields.get(table, {}).items():
        if not isinstance(names, list) or not all(isinstance(each, str) for each in names):
            example = 'must be a list of names, such as ["a name"]'
            raise ReadError(f'{table}: "{name}" {example}{_if_misplaced(name)}')
    return dict(fields.get(table, {}))


def _names(fields: dict[str, Any], setting: str) -> list[str]:
    value = fields.get(setting, [])
    names = [value] if isinstance(value, str) else value
    if not all(isinstance(name, str) for name in names):
        raise ReadError(f"`{setting}` must be {_IN_WORDS[list]}")
    return names


def _merge_tables(fields: dict[str, Any]) -> dict[str, Any]:
    """The tables under [merge], by their whole names, such as "merge.rounds"."""
    for name, table in fields.get("merge", {}).items():
        if name not in _MERGED or not isinstance(table, dict):
            hint = f"; {name} are merged under [{name}]" if name in ("coaches", "teams") else ""
            raise ReadError(
                f'merge: "{name}" must be under [merge.divisions] or [merge.rounds]'
                f"{hint or suggestion(name, set(_MERGED) - {name})}"
            )
    return {f"merge.{name}": table for name, table in fields.get("merge", {}).items()}


def _merged_names(
    fields: dict[str, Any], table: str, key_of: Callable[[str], str]
) -> dict[str, str]:
    """The name to use, by the key of each of its other names."""
    lists = _lists(fields, table)
    names: dict[str, str] = {}
    for name, others in lists.items():
        if table != "coaches" and _if_misplaced(name):  # its list would pass for old names
            raise ReadError(f'{table}: "{name}" is no name to merge{_if_misplaced(name)}')
        for other in (name, *others):
            if names.setdefault(key_of(other), name) != name:
                kind = table.removeprefix("merge.")
                raise ReadError(f'{table}: "{other}" is given to two {kind}')
    return names


def _address(address: str) -> str:
    if address and not re.fullmatch(r"https?://[^\s?#/][^\s?#]*", address):
        raise ReadError('`address` must be the site\'s, such as "https://example.org/league/"')
    return address and address.removesuffix("index.html").rstrip("/") + "/"


def _pattern(fields: dict[str, Any], name: str) -> FolderPattern | None:
    try:
        return FolderPattern(fields[name]) if fields.get(name) else None
    except ReadError as error:
        raise ReadError(f"`{name}`: {error}") from None


def _first_days(fields: dict[str, Any], table: str) -> dict[str, date]:
    days = {}
    for name, day in fields.get(table, {}).items():
        try:
            days[name] = entries.day_of(day)
        except ValueError:
            example = "must be its first day, such as 2026-01-31"
            raise ReadError(f'{table}: "{name}" {example}{_if_misplaced(name)}') from None
    return days


def _if_misplaced(name: str) -> str:
    """A hint if the name is a top-level setting: TOML puts a late line in the last table."""
    return f"; the setting `{name}` belongs above the first [table]" if name in _TYPES else ""


def _last_begun(first_days: dict[str, date], when: datetime | None) -> str:
    begun = [name for name, day in first_days.items() if when and day <= when.date()]
    return max(begun, key=first_days.__getitem__, default="")
