"""From a FUMBBL link to its matches, and from a match to its replay in the cache."""

import hashlib
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from luckstats import links, readers
from luckstats.errors import ReadError, WriteError
from luckstats.files import read_file, write_file
from luckstats.folders import cache_folder
from luckstats.links import Link, Subject
from luckstats.online.fumbbl_api import Api
from luckstats.wording import printable

_PAGE_LENGTH = 25
_LONGEST_NAME = 100


class NoReplayError(ReadError):
    """The match was decided, but FUMBBL keeps no replay of it."""


class Played(NamedTuple):
    """A match on FUMBBL, with as much as is known of it so far."""

    label: str
    """What to call it in a message."""
    match_id: int | None = None
    replay_id: int | None = None
    """0 if it has no replay; None until that is known."""
    tournament: str = ""
    """Its name, if that could be had."""
    round: str = ""
    tournament_id: int | None = None

    @property
    def links(self) -> list[Link]:
        return links.of_ids(self.match_id, self.replay_id)

    @property
    def page(self) -> str:
        if self.match_id:
            return links.match_page(self.match_id)
        return links.replay_page(self.replay_id or 0)


class Fumbbl:
    """Errors are `ReadError`s that give the cause alone."""

    def __init__(self, say: Callable[[str], None]) -> None:
        self._folder = cache_folder() / "fumbbl"
        self._api, self._say = Api(self._folder, say), say

    def close(self) -> None:
        self._api.close()

    def matches(self, link: Link, failed: Callable[[Link, ReadError], None]) -> Iterator[Played]:
        """What was played. A list that can't be had goes to `failed`, and the others go on."""
        try:
            match link.subject:
                case Subject.MATCH | Subject.REPLAY:
                    yield self.one_match(link)
                case Subject.TOURNAMENT:
                    yield from self._tournament(link)
                case Subject.TEAM:
                    yield from self._team(link)
                case Subject.GROUP | Subject.COACH:
                    for part in self._parts(link):
                        yield from self.matches(part, failed)
        except ReadError as error:
            failed(link, error)

    def one_match(self, link: Link) -> Played:
        """A match's or a replay's link, without asking anything."""
        if link.subject is Subject.REPLAY:
            return Played(str(link), replay_id=int(link.id))
        return Played(str(link), int(link.id), _number(self._noted(f"matches/{link.id}")))

    def is_cached(self, played: Played) -> bool:
        """Not if the file there is no replay, which earlier releases kept too."""
        try:
            self._check_replay(played, read_file(self._replay_path(played)))
        except ReadError:
            return False
        return True

    def fetch(self, played: Played) -> tuple[Played, Path]:
        """The match with its replay's id, and the replay's place in the cache."""
        if played.replay_id is None:
            found = self._api.json(f"match/get/{played.match_id}", dict)
            played = played._replace(replay_id=_number(found.get("replayId")))
        if not played.replay_id:
            raise NoReplayError("FUMBBL has no replay of this match; it may have been forfeited")
        if played.match_id:
            self._note(f"matches/{played.match_id}", str(played.replay_id))
        if not self.is_cached(played):
            with self._api.turns.take():
                if not self.is_cached(played):  # another run may have fetched it meanwhile
                    data = self._api.replay(played.replay_id)
                    self._check_replay(played, data)
                    write_file(self._replay_path(played), data)
        return played, self._replay_path(played)

    def _check_replay(self, played: Played, data: bytes) -> None:
        """Raises `ReadError` unless it reads as a FUMBBL replay. Each is read only once."""
        note, digest = f"checked/{played.replay_id}", hashlib.sha256(data).hexdigest()
        if self._noted(note) == digest:
            return
        try:
            format = readers.read_bytes(data).format
        except ReadError as error:
            raise ReadError(f"what FUMBBL sent cannot be read: {error}") from None
        except Exception:  # a bug of ours, which the command will meet and report for this match
            return
        if format != "fumbbl":
            raise ReadError("what FUMBBL sent is not a replay")
        with suppress(WriteError):  # a cache that can only be read still serves
            self._note(note, digest)

    def _parts(self, link: Link) -> list[Link]:
        """A group's tournaments, or a coach's teams."""
        if link.subject is Subject.GROUP:
            rows = _rows(self._api.json(f"group/tournaments/{link.id}", list))
            for row in rows:
                if (number := _number(row.get("id"))) and (name := _name(row)):
                    self._note(f"tournaments/{number}", name)
            subject = Subject.TOURNAMENT
        else:
            coach = self._api.json(f"coach/teams/{quote(link.id, '', errors='replace')}", dict)
            if not isinstance(coach.get("teams"), list):
                raise ReadError("FUMBBL lists no teams under that name")
            rows, subject = _rows(coach["teams"]), Subject.TEAM
        numbers = dict.fromkeys(_number(row.get("id")) for row in rows)
        return [Link(subject, str(number)) for number in numbers if number]

    def _tournament(self, link: Link) -> Iterator[Played]:
        fixtures = _rows(self._api.json(f"tournament/schedule/{link.id}", list))
        decided = [fixture for fixture in fixtures if _is_decided(fixture.get("result"))]
        name = self._tournament_name(link) if decided else ""
        for fixture in decided:
            match_id = _number(fixture["result"].get("id")) or None
            round_number = _number(fixture.get("round"))
            round_name = "" if round_number is None else f"Round {round_number}"
            teams = " v ".join(map(_name, _rows(fixture.get("teams"))))
            details = ", ".join(filter(None, (round_name.lower(), teams)))
            label = str(Link(Subject.MATCH, str(match_id)) if match_id else link)
            replay_id = _number(fixture["result"].get("replayId")) or 0
            label = f"{label} ({details})" if details else label
            yield Played(label, match_id, replay_id, name, round_name, int(link.id))

    def _tournament_name(self, link: Link) -> str:
        note = f"tournaments/{link.id}"
        if not self._noted(note):
            try:
                self._note(note, _name(self._api.json(f"tournament/get/{link.id}", dict)))
            except ReadError as error:  # the matches are worth having without it
                self._say(f"{link}: its name was not fetched ({error}); the next run asks again")
        return self._noted(note)

    def _team(self, link: Link) -> Iterator[Played]:
        """A page starts with the match that it is asked for by, so that one comes twice."""
        seen: set[int] = set()
        path = f"team/matches/{link.id}"
        while True:
            page, last = self._api.json(path, list), None
            for row in _rows(page):
                if (match_id := _number(row.get("id"))) and match_id not in seen:
                    seen.add(match_id)
                    last = match_id
                    played = self.one_match(Link(Subject.MATCH, str(match_id)))
                    if "replayId" in row:
                        played = played._replace(replay_id=_number(row["replayId"]) or 0)
                    yield played
            if len(page) < _PAGE_LENGTH or last is None:
                return
            path = f"team/matches/{link.id}/{last}"

    def _replay_path(self, played: Played) -> Path:
        return self._folder / "replays" / f"{played.replay_id}.gz"

    def _noted(self, name: str) -> str:
        try:
            return read_file(self._folder / name).decode(errors="replace")
        except ReadError:
            return ""

    def _note(self, name: str, text: str) -> None:
        if text != self._noted(name):
            write_file(self._folder / name, text.encode())


def _is_decided(result: object) -> bool:
    fields = ("id", "replayId", "winner")
    return isinstance(result, dict) and any(_number(result.get(field)) for field in fields)


def _rows(value: object) -> list[dict[str, Any]]:
    return [row for row in value if isinstance(row, dict)] if isinstance(value, list) else []


def _number(value: object) -> int | None:
    """FUMBBL's types are loose: a number may come as a string."""
    return int(str(value)) if re.fullmatch("[0-9]{1,12}", str(value)) else None


def _name(row: dict[str, Any]) -> str:
    name = row.get("name")
    return printable(" ".join(name.split())[:_LONGEST_NAME]) if isinstance(name, str) else ""
