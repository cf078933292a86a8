"""Which matches to fetch for the links given to `batch`, `audit` or `export`, and their filing."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from luckstats import links
from luckstats.errors import ReadError
from luckstats.league.archive.database import open_archive
from luckstats.league.archive.schedules import Scheduled
from luckstats.league.grouping import Filing, spelling_key
from luckstats.league.intake.sources import Given
from luckstats.league.listener import Listener
from luckstats.wording import plural

if TYPE_CHECKING:  # a run without links must not wait for httpx to load
    from luckstats.online.fumbbl import Fumbbl, RemoteMatch


class BatchInputs:
    """The inputs of one run. A failure costs only its own match."""

    def __init__(self, listener: Listener) -> None:
        self._listener = listener
        self.paths: list[Path | Given] = []
        self.unread: list[str] = []
        """Each input or match that could not be had, with the cause. It has been reported."""
        self.already_stored = 0
        """How many matches were not fetched because an archive has them."""
        self.refiled: dict[str, Filing] = {}
        """The new filing of each tournament match that is already stored, by its archive id."""
        self.schedules: dict[int, list[Scheduled]] = {}
        """The fixtures of each tournament whose schedule could be had, if they were wanted."""

    def fail(self, message: str) -> None:
        self._listener.warn(message)
        self.unread.append(message)

    def add_links(
        self,
        fumbbl: Fumbbl,
        typed: Sequence[str],
        archives: Sequence[Path],
        *,
        bulk: bool,
        schedules: bool,
    ) -> None:
        """Fetches what neither the cache nor the archives hold."""
        listed = _without_repeats(remote for text in typed for remote in self._listed(fumbbl, text))
        stored, wanted = _stored(archives), []
        earlier = _stored_schedules(archives) if schedules else {}
        divisions = _division_names(
            {number: each.name for number, each in fumbbl.tournaments.items()},
            listed,
            (filing for _, filing in dict.fromkeys(stored.values())),
            earlier,
        )
        for remote in listed:
            found = (stored[each] for each in remote.links if each in stored)
            stored_id, filing = next(found, ("", Filing()))
            remote = remote._replace(
                match_id=remote.match_id or filing.fumbbl_match,
                replay_id=filing.fumbbl_replay or remote.replay_id,
                tournament=divisions.get(remote.tournament_id or 0, ""),
            )
            # One that is cached is given again, since a newer reader may read it better.
            if filing.fumbbl_replay and not fumbbl.is_cached(remote):
                self.already_stored += 1
                if remote.tournament_id:
                    self.refiled[stored_id] = _filing(remote)
            else:
                wanted.append(remote)
        if not bulk:
            fumbbl.refuse_bulk(wanted)
        self._fetch(fumbbl, wanted, named=fumbbl.named_matches(typed))
        if schedules:
            self._add_schedules(fumbbl, divisions, earlier)
            self._add_coaches(fumbbl, earlier, bulk=bulk)

    def _add_schedules(
        self, fumbbl: Fumbbl, divisions: Mapping[int, str], earlier: Mapping[int, list[Scheduled]]
    ) -> None:
        given = (each.filing for each in self.paths if isinstance(each, Given))
        replays = {filing.fumbbl_replay for filing in (*given, *self.refiled.values())} - {None}
        for number, tournament in fumbbl.tournaments.items():
            knockout = tournament.knockout
            if knockout is None:
                knockout = any(each.knockout for each in earlier.get(number, ()))
            self.schedules[number] = [
                each._replace(
                    division=divisions[number],
                    knockout=knockout,
                    has_replay=each.fumbbl_replay in replays,
                )
                for each in tournament.fixtures
            ]

    def _add_coaches(
        self, fumbbl: Fumbbl, earlier: Mapping[int, list[Scheduled]], *, bulk: bool
    ) -> None:
        """FUMBBL is asked only about teams whose coach no replay and no earlier schedule names."""
        stored = (side for own in earlier.values() for each in own for side in each.sides)
        coaches = {side.team_id: side.coach for side in stored if side.coach}
        unknown: dict[int, str] = {}
        for own in self.schedules.values():
            in_replays = {side.team_id for each in own if each.has_replay for side in each.sides}
            unknown |= {
                side.team_id: side.team
                for each in own
                for side in each.sides
                if side.team_id not in in_replays and side.team_id not in coaches
            }
        asked = list(unknown)[: None if bulk else links.MOST_REPLAYS]
        cause = f"without --bulk, a run asks about at most {links.MOST_REPLAYS}"
        with self._listener.progress("Finding coaches", len(asked)) as step:
            for team_id in asked:
                try:
                    coaches[team_id] = fumbbl.coach_of(team_id)
                except ReadError as error:
                    cause = str(error)
                step()
        if missing := [team for team_id, team in unknown.items() if team_id not in coaches]:
            self._listener.warn(
                f"no coach was found for {plural(len(missing), 'team')}, such as {missing[0]} "
                f"({cause}). The team's name stands in, and the next run asks again"
            )
        for own in self.schedules.values():
            own[:] = [each.with_coaches(coaches) for each in own]

    def _listed(self, fumbbl: Fumbbl, text: str) -> list[RemoteMatch]:
        try:
            link = links.parse(text)
        except ReadError as error:
            self.fail(f"{text}: {error}")
            return []
        failures = len(self.unread)
        found = list(fumbbl.matches(link, lambda at, why: self.fail(f"{at}: {why}")))
        if not found and len(self.unread) == failures:
            self._listener.warn(f"{link}: FUMBBL lists no match that has been played")
        return found

    def _fetch(
        self, fumbbl: Fumbbl, wanted: Sequence[RemoteMatch], named: set[RemoteMatch]
    ) -> None:
        from luckstats.online.fumbbl import NoReplayError
        from luckstats.online.fumbbl_api import NotAskedError

        fetched: dict[Path, Given] = {}
        not_asked = []
        with self._listener.progress("Fetching", len(wanted)) as step:
            for remote in wanted:
                try:
                    known, path = fumbbl.fetch(remote)
                except NoReplayError as error:  # it must not fail every week's run
                    say = self.fail if remote in named else self._listener.warn
                    say(f"{remote.label}: {error}")
                except NotAskedError as error:
                    not_asked.append((remote.label, error))
                except ReadError as error:
                    self.fail(f"{remote.label}: {error}")
                else:  # only now may a match's link and its replay's turn out to be one
                    if path not in fetched or remote.match_id:
                        fetched[path] = Given(path, _filing(known), remote.label)
                step()
        self.paths += fetched.values()
        self.unread += [f"{label}: {why}" for label, why in not_asked]
        if not_asked:
            count = plural(len(not_asked), "more match", "more matches")
            self._listener.warn(f"{count}: {not_asked[0][1]}")


def _without_repeats(listed: Iterable[RemoteMatch]) -> list[RemoteMatch]:
    """A tournament's entry for a match is kept rather than a team's, since it says more."""
    seen: set[links.Link] = set()
    kept = []
    for remote in sorted(listed, key=lambda each: (not each.tournament_id, not each.match_id)):
        if seen.isdisjoint(remote.links):
            kept.append(remote)
        seen.update(remote.links)
    return kept


def _stored(archives: Iterable[Path]) -> dict[links.Link, tuple[str, Filing]]:
    """The id and the filing of each match that came from FUMBBL."""
    found = {}
    for path in archives:
        # The command itself will say what is wrong with an archive.
        with suppress(ReadError), open_archive(path) as archive:
            for stored_id, filing in archive.filings().items():
                for link in links.of_ids(filing.fumbbl_match, filing.fumbbl_replay):
                    found[link] = stored_id, filing
    return found


def _stored_schedules(archives: Iterable[Path]) -> dict[int, list[Scheduled]]:
    found: dict[int, list[Scheduled]] = {}
    for path in archives:
        with suppress(ReadError), open_archive(path) as archive:
            found |= archive.schedules.fixtures()
    return found


def _filing(remote: RemoteMatch) -> Filing:
    return Filing(
        division=remote.tournament,
        round=remote.round,
        link=remote.page,
        fumbbl_match=remote.match_id,
        fumbbl_replay=remote.replay_id,
        fumbbl_tournament=remote.tournament_id,
    )


def _division_names(
    tournaments: Mapping[int, str],
    listed: Sequence[RemoteMatch],
    stored: Iterable[Filing],
    schedules: Mapping[int, list[Scheduled]],
) -> dict[int, str]:
    """Each tournament's division, by its id: never unnamed, and never another tournament's.

    Where two have one name, the newer gets its id after it.
    """
    tournament_of = {link: remote.tournament_id for remote in listed for link in remote.links}
    used_by: defaultdict[int | None, Counter[str]] = defaultdict(Counter)
    owners: defaultdict[str, set[int | None]] = defaultdict(set)
    for filing in stored:
        if filing.division and (ids := links.of_ids(filing.fumbbl_match, filing.fumbbl_replay)):
            # Earlier releases stored no tournament. None is one that this run doesn't list.
            tournament = next(filter(None, map(tournament_of.get, ids)), filing.fumbbl_tournament)
            used_by[tournament][filing.division] += 1
            owners[spelling_key(filing.division)].add(tournament)
    for number, fixtures in schedules.items():
        for fixture in fixtures[:1]:
            used_by[number][fixture.division] += 1
            owners[spelling_key(fixture.division)].add(number)

    names = {}
    for number, name in tournaments.items():
        earlier = used_by[number]
        names[number] = name or max(
            earlier, key=earlier.__getitem__, default=f"Tournament {number}"
        )
    uses = Counter(map(spelling_key, names.values()))
    for number, name in names.items():
        is_new_twin = uses[spelling_key(name)] > 1 and name not in used_by[number]
        if is_new_twin or f"{name} ({number})" in used_by[number]:
            name += f" ({number})"
        while owners[spelling_key(name)] - {number}:
            name += f" ({number})"
        owners[spelling_key(name)].add(number)
        names[number] = name
    return names
