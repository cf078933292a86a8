"""Finding the table, and any match, that an entry in the settings or a schedule speaks of."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from luckstats.games.catalogue import BLOOD_BOWL
from luckstats.league.grouping import Filing, round_key, spelling_key
from luckstats.league.settings import Settings
from luckstats.league.settings.entries import Pairing
from luckstats.luck.season.fixtures import pair_of
from luckstats.luck.season.standings import Result
from luckstats.wording import name_key


class Scope(NamedTuple):
    """One division in one season."""

    game: str
    season: str
    division: str

    def fits(self, season: str, division: str) -> bool:
        """A name that is left out fits any."""
        pairs = ((season, self.season), (division, self.division))
        return all(not typed or spelling_key(typed) == spelling_key(own) for typed, own in pairs)


class Location(NamedTuple):
    scope: Scope
    round: str
    matches: Sequence[Result] = ()
    """The two coaches' matches against each other there."""
    other_seasons: Sequence[str] = ()
    """The other seasons that the entry also fits."""


class Locator:
    def __init__(self, results: Iterable[Result], settings: Settings) -> None:
        self._settings = settings
        self._scopes: dict[Scope, None] = {}
        self._by_coach: defaultdict[str, list[Result]] = defaultdict(list)
        self._rounds: dict[str, str] = {}
        self._seen: set[tuple[str, ...]] = set()
        for result in results:
            self.add(result)

    def add(self, result: Result) -> None:
        if result.test_game:
            return
        for side in result.sides:
            self._by_coach[side.key].append(result)
        if (where := (result.game, result.season, result.division, result.round)) not in self._seen:
            self._seen.add(where)
            self.note(Location(scope_of(result), result.round))

    def note(self, location: Location) -> None:
        """Remember this scope and round, so that later entries are spelled the same way."""
        self._scopes.setdefault(location.scope)
        self._rounds.setdefault(round_key(location.round), location.round)

    def results_of(self, coach: str) -> Sequence[Result]:
        return self._by_coach.get(name_key(coach), ())

    def locate(self, pairing: Pairing) -> Location:
        """With no season named, the earliest that fits wins, so a new season takes no entry."""
        season, division, round = self._settings.merged(Filing(*pairing[:3]))[:3]
        round = self._spelled_round(round)
        scopes = [scope for scope in self._scopes if scope.fits(season, division)]
        coaches = [self.results_of(pairing.home), self.results_of(pairing.away)]
        present = [set(map(scope_of, own)) for own in coaches]
        in_round = [r for own in coaches for r in own if not round or r.round == round]
        busy = set(map(scope_of, in_round)) if round else set()
        met = {r.id: r for r in in_round if len(r.sides) == 2 and pair_of(r) == pairing.keys}
        met_in = set(map(scope_of, met.values()))

        def coaches_in(scope: Scope) -> int:
            return sum(scope in own for own in present)

        known = [scope for scope in scopes if coaches_in(scope)]
        possible = [scope for scope in known if scope in met_in or scope not in busy] or known
        if not possible:
            return Location(self._new_scope(pairing, season, division), round)
        best = max(possible, key=coaches_in)
        own = [scope for scope in possible if scope.season == best.season]
        matches = [result for result in met.values() if scope_of(result) in own]
        others = dict.fromkeys(scope.season for scope in possible if scope not in own)
        return Location(scope_of(matches[0]) if matches else best, round, matches, list(others))

    def _new_scope(self, pairing: Pairing, season: str, division: str) -> Scope:
        """The scope of a division where neither coach has played, by default in their season."""
        played = [*self.results_of(pairing.home)[-1:], *self.results_of(pairing.away)[-1:]]
        seasons, divisions = self._settings.seasons, self._settings.divisions
        unplayed = Scope(BLOOD_BOWL.name, min(seasons, key=seasons.__getitem__, default=""), "")
        latest = scope_of(played[0]) if played else next(reversed(self._scopes), unplayed)
        division = division or self._settings.division_of([(pairing.home, ""), (pairing.away, "")])
        division = self._settings.merged(Filing(division=division)).division
        return Scope(
            latest.game,
            _spelled(season or latest.season, [*(s.season for s in self._scopes), *seasons]),
            _spelled(division, [*(s.division for s in self._scopes), *divisions]),
        )

    def _spelled_round(self, name: str) -> str:
        listed = (each for each in self._settings.rounds if round_key(each) == round_key(name))
        new = next(listed, f"Round {name}" if name.isdigit() else name)
        return self._rounds.get(round_key(name), new)


def scope_of(result: Result) -> Scope:
    return Scope(result.game, result.season, result.division)


def _spelled(name: str, known: Iterable[str]) -> str:
    return next((each for each in known if spelling_key(each) == spelling_key(name)), name)
