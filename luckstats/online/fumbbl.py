"""From a FUMBBL link to its matches, and from a match to its replay in the cache."""

import hashlib
import re
from collections.abc import Callable, Iterable, Iterator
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


class RemoteMatch(NamedTuple):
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

    def matches(
        self, link: Link, failed: Callable[[Link, ReadError], None]
    ) -> Iterator[RemoteMatch]:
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

    def one_match(self, link: Link) -> RemoteMatch:
        """A match's or a replay's link, without asking anything."""
        if link.subject is Subject.REPLAY:
            return RemoteMatch(str(link), replay_id=int(link.id))
        return RemoteMatch(
            str(link), int(link.id), _number(self._cached_text(f"matches/{link.id}"))
        )

    def is_cached(self, remote: RemoteMatch) -> bool:
        """Not if the file there is no replay, which earlier releases kept too."""
        try:
            self._check_replay(remote, read_file(self._replay_path(remote)))
        except ReadError:
            return False
        return True

    def named_matches(self, typed: Iterable[str]) -> set[RemoteMatch]:
        """Those of the links that are to one match each."""
        found = set()
        for text in typed:
            with suppress(ReadError):  # fetching it will say what is wrong
                if (link := links.parse(text)).is_one_match:
                    found.add(self.one_match(link))
        return found

    def refuse_bulk(self, wanted: Iterable[RemoteMatch]) -> None:
        new = sum(remote.replay_id != 0 and not self.is_cached(remote) for remote in wanted)
        if new > links.MOST_REPLAYS:
            raise ReadError(
                f"that is {new:,} replays to fetch, so none was fetched. FUMBBL is run by "
                f"volunteers: for more than {links.MOST_REPLAYS}, ask the site's owner first, "
                "and then add --bulk"
            )

    def fetch(self, remote: RemoteMatch) -> tuple[RemoteMatch, Path]:
        """The match with its replay's id, and the replay's place in the cache."""
        if remote.replay_id is None:
            found = self._api.json(f"match/get/{remote.match_id}", dict)
            remote = remote._replace(replay_id=_number(found.get("replayId")))
        if not remote.replay_id:
            raise NoReplayError("FUMBBL has no replay of this match; it may have been forfeited")
        if remote.match_id:
            self._cache_text(f"matches/{remote.match_id}", str(remote.replay_id))
        if not self.is_cached(remote):
            with self._api.throttle.lock():
                if not self.is_cached(remote):  # another run may have fetched it meanwhile
                    data = self._api.replay(remote.replay_id)
                    self._check_replay(remote, data)
                    write_file(self._replay_path(remote), data)
        return remote, self._replay_path(remote)

    def _check_replay(self, remote: RemoteMatch, data: bytes) -> None:
        """Raises `ReadError` unless it reads as a FUMBBL replay. Each is read only once."""
        entry, digest = f"checked/{remote.replay_id}", hashlib.sha256(data).hexdigest()
        if self._cached_text(entry) == digest:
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
            self._cache_text(entry, digest)

    def _parts(self, link: Link) -> list[Link]:
        """A group's tournaments, or a coach's teams."""
        if link.subject is Subject.GROUP:
            rows = _rows(self._api.json(f"group/tournaments/{link.id}", list))
            for row in rows:
                if (number := _number(row.get("id"))) and (name := _name(row)):
                    self._cache_text(f"tournaments/{number}", name)
            subject = Subject.TOURNAMENT
        else:
            coach = self._api.json(f"coach/teams/{quote(link.id, '', errors='replace')}", dict)
            if not isinstance(coach.get("teams"), list):
                raise ReadError("FUMBBL lists no teams under that name")
            rows, subject = _rows(coach["teams"]), Subject.TEAM
        numbers = dict.fromkeys(_number(row.get("id")) for row in rows)
        return [Link(subject, str(number)) for number in numbers if number]

    def _tournament(self, link: Link) -> Iterator[RemoteMatch]:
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
            yield RemoteMatch(label, match_id, replay_id, name, round_name, int(link.id))

    def _tournament_name(self, link: Link) -> str:
        entry = f"tournaments/{link.id}"
        if not self._cached_text(entry):
            try:
                self._cache_text(entry, _name(self._api.json(f"tournament/get/{link.id}", dict)))
            except ReadError as error:  # the matches are worth having without it
                self._say(f"{link}: its name was not fetched ({error}); the next run asks again")
        return self._cached_text(entry)

    def _team(self, link: Link) -> Iterator[RemoteMatch]:
        """A page starts with the match that it is asked for by, so that one comes twice."""
        seen: set[int] = set()
        path = f"team/matches/{link.id}"
        while True:
            page, last = self._api.json(path, list), None
            for row in _rows(page):
                if (match_id := _number(row.get("id"))) and match_id not in seen:
                    seen.add(match_id)
                    last = match_id
                    remote = self.one_match(Link(Subject.MATCH, str(match_id)))
                    if "replayId" in row:
                        remote = remote._replace(replay_id=_number(row["replayId"]) or 0)
                    yield remote
            if len(page) < _PAGE_LENGTH or last is None:
                return
            path = f"team/matches/{link.id}/{last}"

    def _replay_path(self, remote: RemoteMatch) -> Path:
        return self._folder / "replays" / f"{remote.replay_id}.gz"

    def _cached_text(self, name: str) -> str:
        try:
            return read_file(self._folder / name).decode(errors="replace")
        except ReadError:
            return ""

    def _cache_text(self, name: str, text: str) -> None:
        if text != self._cached_text(name):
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
