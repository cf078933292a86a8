"""From a FUMBBL link to its matches, and from a match to its replay in the cache."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from luckstats import links, readers
from luckstats.errors import ReadError, WriteError
from luckstats.files import read_file, write_file
from luckstats.folders import cache_folder
from luckstats.links import Link, LinkSubject
from luckstats.online.fumbbl_api import Api, name_of, number_of, rows_of
from luckstats.online.fumbbl_schedule import (
    Tournament,
    fixture_of,
    is_knockout,
    result_of,
    round_of,
)

_PAGE_LENGTH = 25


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
    """The tournament's name, if it could be fetched."""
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
        self.tournaments: dict[int, Tournament] = {}
        """The tournaments whose schedules `matches` has fetched, by id."""

    def close(self) -> None:
        self._api.close()

    def matches(
        self, link: Link, failed: Callable[[Link, ReadError], None]
    ) -> Iterator[RemoteMatch]:
        """The link's played matches. A list that fails goes to `failed`; the others go on."""
        try:
            match link.subject:
                case LinkSubject.MATCH | LinkSubject.REPLAY:
                    yield self.one_match(link)
                case LinkSubject.TOURNAMENT:
                    yield from self._tournament(link)
                case LinkSubject.TEAM:
                    yield from self._team(link)
                case LinkSubject.GROUP | LinkSubject.COACH:
                    for part in self._parts(link):
                        yield from self.matches(part, failed)
        except ReadError as error:
            failed(link, error)

    def one_match(self, link: Link) -> RemoteMatch:
        """The match that a match's or a replay's link names. Makes no request."""
        if link.subject is LinkSubject.REPLAY:
            return RemoteMatch(str(link), replay_id=int(link.id))
        return RemoteMatch(
            str(link), int(link.id), number_of(self._cached_text(f"matches/{link.id}"))
        )

    def is_cached(self, remote: RemoteMatch) -> bool:
        """Whether the cache has the replay. Earlier releases also cached other files."""
        try:
            self._check_replay(remote, read_file(self._replay_path(remote)))
        except ReadError:
            return False
        return True

    def named_matches(self, typed: Iterable[str]) -> set[RemoteMatch]:
        """The matches that were asked for by their own links."""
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
            remote = remote._replace(replay_id=number_of(found.get("replayId")))
        if not remote.replay_id:
            raise NoReplayError("FUMBBL has no replay of this match")
        if remote.match_id:
            self._cache_text(f"matches/{remote.match_id}", str(remote.replay_id))
        if not self.is_cached(remote):
            with self._api.throttle.lock():
                if not self.is_cached(remote):  # another run may have fetched it meanwhile
                    data = self._api.replay(remote.replay_id)
                    self._check_replay(remote, data)
                    write_file(self._replay_path(remote), data)
        return remote, self._replay_path(remote)

    def coach_of(self, team_id: int) -> str:
        """The team's coach, fetched only once. Empty for a team that has none, or is gone."""
        entry = f"team-coaches/{team_id}"
        if not self._cached_text(entry):
            team = self._api.json(f"team/get/{team_id}", dict)
            self._cache_text(entry, f"{name_of(team.get('coach'))}\n")
        return self._cached_text(entry).strip()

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
        if link.subject is LinkSubject.GROUP:
            rows = rows_of(self._api.json(f"group/tournaments/{link.id}", list))
            for row in rows:
                if (number := number_of(row.get("id"))) and (name := name_of(row)):
                    self._cache_text(f"tournaments/{number}", name)
                if number and row.get("type"):
                    self._cache_text(f"tournament-types/{number}", str(row["type"]))
            subject = LinkSubject.TOURNAMENT
        else:
            coach = self._api.json(f"coach/teams/{quote(link.id, '', errors='replace')}", dict)
            if not isinstance(coach.get("teams"), list):
                raise ReadError("FUMBBL lists no teams under that name")
            rows, subject = rows_of(coach["teams"]), LinkSubject.TEAM
        numbers = dict.fromkeys(number_of(row.get("id")) for row in rows)
        return [Link(subject, str(number)) for number in numbers if number]

    def _tournament(self, link: Link) -> Iterator[RemoteMatch]:
        rows = rows_of(self._api.json(f"tournament/schedule/{link.id}", list))
        name, knockout = self._name_and_knockout(link) if rows else ("", None)
        fixtures = [fixture for row in rows if (fixture := fixture_of(row))]
        self.tournaments[int(link.id)] = Tournament(name, knockout, fixtures)
        for row in rows:
            match_id = number_of(result_of(row).get("id")) or None
            replay_id = number_of(result_of(row).get("replayId")) or 0
            if match_id or replay_id:
                teams = " v ".join(map(name_of, rows_of(row.get("teams"))))
                details = ", ".join(filter(None, (round_of(row).lower(), teams)))
                label = str(Link(LinkSubject.MATCH, str(match_id)) if match_id else link)
                label = f"{label} ({details})" if details else label
                yield RemoteMatch(label, match_id, replay_id, name, round_of(row), int(link.id))

    def _name_and_knockout(self, link: Link) -> tuple[str, bool | None]:
        name_entry, type_entry = f"tournaments/{link.id}", f"tournament-types/{link.id}"
        name = self._cached_text(name_entry)
        if not name or not self._cached_text(type_entry):
            try:
                found = self._api.json(f"tournament/get/{link.id}", dict)
            except ReadError as error:  # the matches are worth having without them
                what = "type" if name else "name"
                self._say(f"{link}: its {what} was not fetched ({error}); the next run asks again")
            else:
                self._cache_text(name_entry, name := name or name_of(found))
                self._cache_text(type_entry, str(found.get("type") or "unknown"))
        tournament_type = self._cached_text(type_entry)
        return name, is_knockout(tournament_type) if tournament_type else None

    def _team(self, link: Link) -> Iterator[RemoteMatch]:
        """The team's matches, page by page. Each page repeats the last match of the one before."""
        seen: set[int] = set()
        path = f"team/matches/{link.id}"
        while True:
            page, last = self._api.json(path, list), None
            for row in rows_of(page):
                if (match_id := number_of(row.get("id"))) and match_id not in seen:
                    seen.add(match_id)
                    last = match_id
                    remote = self.one_match(Link(LinkSubject.MATCH, str(match_id)))
                    if "replayId" in row:
                        remote = remote._replace(replay_id=number_of(row["replayId"]) or 0)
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
