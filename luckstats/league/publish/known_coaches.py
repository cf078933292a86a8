"""Checking the names in the settings' entries against the coaches that the league has."""

from collections.abc import Sequence

from luckstats.league.archive.schedules import Scheduled
from luckstats.league.publish.locating import Locator, scope_of
from luckstats.league.settings import Settings
from luckstats.league.settings.entries import Pairing
from luckstats.luck.season.standings import Result
from luckstats.wording import is_slip, name_key, suggestion

_SHORTEST_MISTYPED = 3  # shorter names are often a letter apart


class KnownCoaches:
    """The coaches who have a match, or whom a schedule or the settings list."""

    def __init__(
        self,
        stored: Sequence[Result],
        settings: Settings,
        schedule: Sequence[Scheduled],
        locator: Locator,
    ) -> None:
        self._settings, self._locator = settings, locator
        sides = sorted({(s.coach, s.team) for r in stored if not r.test_game for s in r.sides})
        self._any_has_played = bool(sides)
        self._coach_of_team = {name_key(team): coach for coach, team in reversed(sides)}
        certain = [
            *(settings.rename(s.coach or s.team) for each in schedule for s in each.sides),
            *settings.names.values(),
            *(coach for coach, _ in sides),
        ]
        members = (name for own in settings.divisions.values() for name in own)
        listed = [
            *(settings.rename(name) for name in members if not self._whose_team(name)),
            *(coach for pairing, _ in settings.fixtures for coach in (pairing.home, pairing.away)),
        ]
        self._names = {name_key(name): name for name in (*listed, *certain)}
        self._needs_no_warning = set(map(name_key, certain))

    def should_point_out(self, coach: str) -> bool:
        """True once for a coach with no match. Before the first file, nobody has one."""
        is_new = name_key(coach) not in self._needs_no_warning
        self._needs_no_warning.add(name_key(coach))
        return is_new and self._any_has_played

    def nobody_called(self, coach: str) -> str:
        hint = self._whose_team(coach) or self._similar_coach(coach, but_not=coach)
        return f'no match has a coach called "{coach}"{hint}'

    def taken_as_new(self, coach: str) -> str:
        return f"it counts, although {_with_full_stop(self.nobody_called(coach))} {_if_new(coach)}"

    def misspelling(self, pairing: Pairing) -> str:
        """Why a result is unused: it seems to misname a known coach. Empty if it counts.

        A name that is like nobody's is a new coach, such as one who forfeits their first match.
        """
        for coach, opponent in ((pairing.home, pairing.away), (pairing.away, pairing.home)):
            if name_key(coach) not in self._names and (
                hint := self._whose_team(coach)
                or self._similar_coach(coach, but_not=opponent)
                or self._match_in_that_round(opponent, pairing)
            ):
                why = _with_full_stop(f'no match has a coach called "{coach}"{hint}')
                return f"it is unused, as {why} {_if_new(coach)}"
        return ""

    def _whose_team(self, name: str) -> str:
        coach = self._coach_of_team.get(name_key(self._settings.rename_team(name)))
        return f'; that is the team of "{coach}"' if coach else ""

    def _similar_coach(self, typed: str, *, but_not: str) -> str:
        others = {key: name for key, name in self._names.items() if key != name_key(but_not)}
        slips = [name for key, name in others.items() if is_slip(name_key(typed), key)]
        if slips and len(typed) >= _SHORTEST_MISTYPED:
            return f'; did you mean "{slips[0]}"?'
        return suggestion(typed, others.values())

    def _match_in_that_round(self, coach: str, pairing: Pairing) -> str:
        scope, round, *_ = self._locator.locate(pairing)
        for match in self._locator.results_of(coach):
            if round and match.has_file and (scope_of(match), match.round) == (scope, round):
                return f"; {round} has {' v '.join(side.coach for side in match.sides)}"
        return ""


def _with_full_stop(sentence: str) -> str:
    return sentence if sentence.endswith("?") else f"{sentence}."


def _if_new(coach: str) -> str:
    return f'For a new coach, add "{coach}" = [] under [coaches]'
