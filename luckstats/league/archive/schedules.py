"""The schedules of FUMBBL's tournaments, which hold the results and fixtures that have no file."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from luckstats.league.archive.checksums import DamagedError, checksum
from luckstats.league.grouping import round_key
from luckstats.wording import name_key


class ScheduledSide(NamedTuple):
    coach: str
    """The coach's name before names are merged. Empty if it could not be found."""
    team: str
    team_id: int = 0


class Scheduled(NamedTuple):
    """A fixture between two known teams, whether or not it has been decided."""

    season: str
    division: str
    round: str
    position: int
    """FUMBBL's number for it. In a knockout 1 is the final, and 2n and 2n + 1 lead to n."""
    sides: tuple[ScheduledSide, ...]
    score: tuple[int, int] | None = None
    """None while it is still to be played. A stored match may lack it too."""
    forfeit: bool = False
    """With no `winner`, both sides forfeited."""
    knockout: bool = False
    winner: int | None = None
    """An index into `sides`. A level knockout tie has one too."""
    match_id: str = ""
    """The id of this fixture's stored match, if any. Only that match counts, not both."""
    fumbbl_match: int | None = None
    fumbbl_replay: int | None = None
    has_replay: bool = False
    """Whether the run that fetched the schedule had the match's replay."""

    @property
    def was_played(self) -> bool:
        return bool(self.fumbbl_match or self.fumbbl_replay)

    def with_coaches(self, by_team_id: Mapping[int, str]) -> "Scheduled":
        sides = (side._replace(coach=by_team_id.get(side.team_id, "")) for side in self.sides)
        return self._replace(sides=tuple(sides))


class _StoredMatch(NamedTuple):
    """A stored match, as far as is needed to find its fixture."""

    id: str
    round: str
    fumbbl_match: int | None
    fumbbl_replay: int | None
    sides: list[ScheduledSide]
    scores: list[int | None]


class Schedules:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def tournaments(self) -> list[int]:
        if not self._db.execute("SELECT 1 FROM sqlite_master WHERE name = 'schedules'").fetchone():
            return []
        return [row[0] for row in self._db.execute("SELECT tournament FROM schedules ORDER BY 1")]

    def fixtures(self) -> dict[int, list[Scheduled]]:
        """Each tournament's fixtures, linked to their stored matches, by tournament id."""
        tournaments = self.tournaments()
        played = self._played() if tournaments else _Matches([])
        return {number: played.linked(self._load(number)[0]) for number in tournaments}

    def replace(self, fetched: Mapping[int, list[Scheduled]]) -> None:
        """Call inside a transaction, once the replays that came with them are stored."""
        played = self._played() if fetched else _Matches([])
        for number, fixtures in fetched.items():
            earlier: list[Scheduled] = []
            removed: set[str] = set()
            with suppress(DamagedError):  # fetching it again is how a schedule is mended
                earlier, removed = self._load(number)
            linked = played.linked(fixtures)
            # A replay that was given and is not stored is one that an admin removed.
            removed |= {_hash(each) for each in linked if each.has_replay}
            removed -= {_hash(each) for each in linked if each.match_id}
            self._save(number, played.with_coaches(linked, earlier), removed)

    def remove(self, ids: Collection[str]) -> None:
        """Keep only hashes of these matches' fixtures. Call before the matches are dropped."""
        for number, fixtures in self.fixtures().items():
            if gone := {_hash(each) for each in fixtures if each.match_id in ids}:
                self._save(number, fixtures, self._load(number)[1] | gone)

    def _load(self, number: int) -> tuple[list[Scheduled], set[str]]:
        query = "SELECT fixtures, removed, checksum FROM schedules WHERE tournament = ?"
        row = self._db.execute(query, (number,)).fetchone()
        if not row:
            return [], set()
        if row[2] != checksum((number, *row[:2])):
            raise DamagedError(
                f"a schedule has changed since it was stored; `batch fumbbl:tournament/{number}` "
                "mends it"
            )
        return list(map(_decoded, json.loads(row[0]))), set(row[1].split())

    def _save(self, number: int, fixtures: Sequence[Scheduled], removed: set[str]) -> None:
        kept = [each._replace(match_id="") for each in fixtures if _hash(each) not in removed]
        row = (number, json.dumps([each._asdict() for each in kept]), " ".join(sorted(removed)))
        query = "INSERT OR REPLACE INTO schedules VALUES (?, ?, ?, ?)"
        self._db.execute(query, (*row, checksum(row)))

    def _played(self) -> "_Matches":
        query = (
            "SELECT match_id, coalesce(round, ''), fumbbl_match, fumbbl_replay, coach, team, score"
            " FROM sides LEFT JOIN filings USING (match_id) ORDER BY match_id, side"
        )
        found: dict[str, _StoredMatch] = {}
        for match_id, round, match, replay, coach, team, score in self._db.execute(query):
            played = found.setdefault(
                match_id, _StoredMatch(match_id, round, match, replay, [], [])
            )
            played.sides.append(ScheduledSide(coach, team))
            played.scores.append(score)
        return _Matches(list(found.values()))


class _Matches:
    """The stored matches, ready to be found from their fixtures."""

    def __init__(self, played: Sequence[_StoredMatch]) -> None:
        self._by_id = {each.id: each for each in played}
        self._by_match = {each.fumbbl_match: each.id for each in played if each.fumbbl_match}
        self._by_replay = {each.fumbbl_replay: each.id for each in played if each.fumbbl_replay}
        self._uploaded: defaultdict[frozenset[str], list[_StoredMatch]] = defaultdict(list)
        for each in played:
            if not each.fumbbl_match and not each.fumbbl_replay:
                for names in _names(each.sides):
                    self._uploaded[frozenset(names)].append(each)

    def linked(self, fixtures: Sequence[Scheduled]) -> list[Scheduled]:
        """The fixtures, each with the `match_id` of its stored match filled in."""
        found, taken = [], set[str]()
        for fixture in fixtures:
            match_id = (
                self._by_match.get(fixture.fumbbl_match or 0)
                or self._by_replay.get(fixture.fumbbl_replay or 0)
                or self._upload_of(fixture, taken)
            )
            taken.add(match_id)
            found.append(fixture._replace(match_id=match_id))
        return found

    def _upload_of(self, fixture: Scheduled, taken: set[str]) -> str:
        """The fixture's uploaded match. With no FUMBBL ids, it goes by sides, score and round."""
        if not fixture.score or fixture.forfeit:
            return ""
        for names in _names(fixture.sides):
            for each in self._uploaded.get(frozenset(names), ()):
                scores = dict(zip(names, fixture.score, strict=True))
                same_score = any(
                    dict(zip(own, each.scores, strict=True)) == scores for own in _names(each.sides)
                )
                fits = round_key(each.round) == round_key(fixture.round) or not each.round
                if fits and same_score and each.id not in taken:
                    return each.id
        return ""

    def with_coaches(
        self, fixtures: Sequence[Scheduled], earlier: Sequence[Scheduled]
    ) -> list[Scheduled]:
        """A team's coach is spelled as in its stored matches, so that they share a row."""
        listed = (side for each in (*earlier, *fixtures) for side in each.sides)
        coaches = {side.team_id: side.coach for side in listed if side.coach}
        for fixture in fixtures:
            if match := self._by_id.get(fixture.match_id):
                coaches |= _coaches(fixture.sides, match.sides)
        return [each.with_coaches(coaches) for each in fixtures]


def _coaches(listed: Sequence[ScheduledSide], stored: Sequence[ScheduledSide]) -> dict[int, str]:
    """The stored coaches by team id. One team name in common is enough: teams get renamed."""
    for order in (stored, stored[::-1]):
        pairs = list(zip(listed, order, strict=False))
        if any(name_key(ours.team) == name_key(theirs.team) for ours, theirs in pairs):
            return {ours.team_id: theirs.coach for ours, theirs in pairs if theirs.coach}
    return {}


def _names(sides: Sequence[ScheduledSide]) -> list[list[str]]:
    """The teams' names, and the coaches', where all sides have them."""
    both = ([name_key(s.team) for s in sides], [name_key(s.coach) for s in sides])
    return [names for names in both if all(names)]


def _hash(fixture: Scheduled) -> str:
    """A hash of the fixture's FUMBBL id. Empty for an unplayed one, which is never removed."""
    return checksum(fixture.fumbbl_match or fixture.fumbbl_replay) if fixture.was_played else ""


def _decoded(stored: dict[str, Any]) -> Scheduled:
    sides = tuple(map(ScheduledSide._make, stored["sides"]))
    score = stored["score"] and tuple(stored["score"])
    return Scheduled(**stored)._replace(sides=sides, score=score)
