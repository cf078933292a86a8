"""The inputs of `batch` and `audit`: paths, and links that may each stand for many matches."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from luckstats import links
from luckstats.cli.inputs import Inputs, as_path, is_link
from luckstats.cli.tournaments import division_names
from luckstats.errors import ReadError
from luckstats.league.archive.database import open_archive
from luckstats.league.filing import Filing
from luckstats.league.intake.reading import Listener
from luckstats.league.intake.sources import Given
from luckstats.wording import plural

if TYPE_CHECKING:
    from luckstats.online.fumbbl import Played


@dataclass
class Gathered:
    paths: list[Path | Given] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)
    """Each input or match that could not be had, with the cause. It has been reported."""
    held: int = 0
    """How many matches were not fetched because an archive has them."""
    refiled: dict[str, Filing] = field(default_factory=dict)
    """Where those of them that are a tournament's belong, by their ids in the archive."""


def gather(
    typed: Sequence[str], archives: Iterable[Path], listener: Listener, *, bulk: bool
) -> Gathered:
    """Fetches what neither the cache nor the archives hold. A failure costs only its own match."""
    gathering = _Gathering(listener)
    for text in typed:
        if not is_link(text):
            gathering.add_path(text)
    if given_links := list(filter(is_link, typed)):
        gathering.add_links(given_links, archives, bulk=bulk)
    return gathering.gathered


class _Gathering:
    def __init__(self, listener: Listener) -> None:
        self.gathered = Gathered()
        self._listener, self._inputs = listener, Inputs()

    def add_path(self, text: str) -> None:
        try:
            self.gathered.paths.append(as_path(text))
        except ReadError as error:
            self._fail(str(error))

    def add_links(self, typed: Sequence[str], archives: Iterable[Path], *, bulk: bool) -> None:
        listed = _each_once(played for text in typed for played in self._listed(text))
        stored, wanted = _stored(archives), []
        divisions = division_names(listed, (filing for _, filing in dict.fromkeys(stored.values())))
        for played in listed:
            found = (stored[each] for each in played.links if each in stored)
            stored_id, filing = next(found, ("", Filing()))
            played = played._replace(
                match_id=played.match_id or filing.fumbbl_match,
                replay_id=filing.fumbbl_replay or played.replay_id,
                tournament=divisions.get(played.tournament_id or 0, ""),
            )
            # One that is cached is given again, since a newer reader may read it better.
            if filing.fumbbl_replay and not self._inputs.fumbbl.is_cached(played):
                self.gathered.held += 1
                if played.tournament_id:
                    self.gathered.refiled[stored_id] = _filing(played)
            else:
                wanted.append(played)
        if not bulk:
            self._inputs.refuse_bulk(wanted)
        self._fetch(wanted, named=self._inputs.single_matches(typed))

    def _listed(self, text: str) -> list[Played]:
        try:
            link = links.parse(text)
        except ReadError as error:
            self._fail(f"{text}: {error}")
            return []
        failures = len(self.gathered.unread)
        found = list(self._inputs.fumbbl.matches(link, lambda at, why: self._fail(f"{at}: {why}")))
        if not found and len(self.gathered.unread) == failures:
            self._listener.warn(f"{link}: FUMBBL lists no match that has been played")
        return found

    def _fetch(self, wanted: Sequence[Played], named: set[Played]) -> None:
        from luckstats.online.fumbbl import NoReplayError
        from luckstats.online.fumbbl_api import NotAskedError

        fetched: dict[Path, Given] = {}
        not_asked = []
        with self._listener.progress("Fetching", len(wanted)) as step:
            for played in wanted:
                try:
                    known, path = self._inputs.fumbbl.fetch(played)
                except NoReplayError as error:  # a forfeit must not fail every week's run
                    say = self._fail if played in named else self._listener.warn
                    say(f"{played.label}: {error}")
                except NotAskedError as error:
                    not_asked.append((played.label, error))
                except ReadError as error:
                    self._fail(f"{played.label}: {error}")
                else:  # only now may a match's link and its replay's turn out to be one
                    if path not in fetched or played.match_id:
                        fetched[path] = Given(path, _filing(known), played.label)
                step()
        self.gathered.paths += fetched.values()
        self.gathered.unread += [f"{label}: {why}" for label, why in not_asked]
        if not_asked:
            count = plural(len(not_asked), "more match", "more matches")
            self._listener.warn(f"{count}: {not_asked[0][1]}")

    def _fail(self, message: str) -> None:
        self._listener.warn(message)
        self.gathered.unread.append(message)


def _each_once(listed: Iterable[Played]) -> list[Played]:
    """A tournament's word on a match is kept before a team's, since it says more."""
    seen: set[links.Link] = set()
    kept = []
    for played in sorted(listed, key=lambda each: (not each.tournament_id, not each.match_id)):
        if seen.isdisjoint(played.links):
            kept.append(played)
        seen.update(played.links)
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


def _filing(played: Played) -> Filing:
    return Filing(
        division=played.tournament,
        round=played.round,
        link=played.page,
        fumbbl_match=played.match_id,
        fumbbl_replay=played.replay_id,
        fumbbl_tournament=played.tournament_id,
    )
