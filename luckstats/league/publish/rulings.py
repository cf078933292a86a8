"""Applying the settings' entries and FUMBBL's schedules to the matches as they were played."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date, timedelta

from luckstats.league.archive.checksums import checksum
from luckstats.league.archive.schedules import Scheduled
from luckstats.league.grouping import Filing, round_key
from luckstats.league.publish.known_coaches import KnownCoaches
from luckstats.league.publish.locating import Location, Locator, Scope, scope_of
from luckstats.league.settings import Settings
from luckstats.league.settings.entries import Pairing, ResultEntry, label
from luckstats.luck.season.fixtures import Fixture, pair_of
from luckstats.luck.season.scoring import Deduction
from luckstats.luck.season.standings import Result, Ruling, SideResult
from luckstats.wording import name_key, printable

_MOST_NAMED = 5


class Rulings:
    """The settings' own entries win over a schedule's."""

    def __init__(
        self, stored: Sequence[Result], settings: Settings, schedule: Sequence[Scheduled]
    ) -> None:
        self.on_stored: dict[str, Ruling] = {}
        """The rulings on matches that have a file, by match id."""
        self.without_file: dict[str, Result] = {}
        self.deductions: defaultdict[Scope, list[Deduction]] = defaultdict(list)
        self.fixtures: defaultdict[Scope, list[Fixture]] = defaultdict(list)
        self.knockouts: set[Scope] = set()
        """The divisions that a FUMBBL schedule says are knockouts."""
        self.warnings: list[str] = []
        if not (schedule or settings.results or settings.deductions or settings.fixtures):
            return
        self._settings, self._stored = settings, stored
        self._locator = Locator(stored, settings)
        self._entry_for: dict[str, str] = {}
        self._unmatched: list[tuple[str, str]] = []
        """Each entry that fits no match, and is no forfeit: its name, and its result's id."""
        self._coaches = KnownCoaches(stored, settings, schedule, self._locator)
        self._take_schedule(schedule)
        for number, entry in enumerate(settings.results, 1):
            self._take_result(entry, label("results", number, *entry.pairing[3:]))
        for number, (pairing, due) in enumerate(settings.fixtures, 1):
            name = label("fixtures", number, pairing.home, pairing.away)
            self._check_coaches(name, pairing)
            location = self._locate(name, pairing)
            problem = self._why_misplaced(pairing, location, is_fixture=True)
            if problem and not location.matches:
                self._warn(name, problem)
            self._add_fixture(location, pairing, due, replacing=True)
        for name, result_id in self._unmatched:
            self._check_round(name, self.without_file[result_id])
        for number, deduction in enumerate(settings.deductions, 1):
            self._take_deduction(deduction, label("deductions", number, deduction.coach))

    def _take_schedule(self, schedule: Sequence[Scheduled]) -> None:
        """A fixture goes where its tournament's matches went, which the settings may have moved."""
        by_id = {result.id: result for result in self._stored} if schedule else {}
        beside: dict[tuple[str, ...], Scope] = {}
        for each in schedule:
            if match := by_id.get(each.match_id):
                beside[each[:2]] = beside[each[:3]] = scope_of(match)
        for each in schedule:
            home, away = (self._settings.rename(s.coach or s.team) for s in each.sides)
            pairing = Pairing(each.season, each.division, each.round, home, away)
            if match := by_id.get(each.match_id):
                location = Location(scope_of(match), match.round)
            else:
                location = self._locator.locate(pairing)
                scope = beside.get(each[:3]) or beside.get(each[:2]) or location.scope
                location = location._replace(scope=scope)
                there = (m for m in location.matches if m.has_file and scope_of(m) == scope)
                match = next(there, None)
            if each.knockout:
                self.knockouts.add(location.scope)
            self._add_fixture(location, pairing, None)
            if each.score is None:
                continue
            reason = "" if each.forfeit else "FUMBBL's result"
            entry = ResultEntry(pairing, each.score, each.forfeit, reason, winner=each.winner)
            if not match:
                teams = [self._settings.rename_team(side.team) for side in each.sides]
                self._add_without_file(entry, location, teams)
            elif pair_of(match) == pairing.keys and _overrules(each, match.as_played()):
                self.on_stored[match.id] = _ruling_on(match, entry)

    def _take_result(self, entry: ResultEntry, name: str) -> None:
        pairing = entry.pairing
        if misspelling := self._coaches.misspelling(pairing):
            self._warn(name, misspelling)
            return
        self._check_coaches(name, pairing)
        if entry.match:
            own = self._locator.results_of(pairing.home)
            fits = [r for r in own if r.id == entry.match and pair_of(r) == pairing.keys]
            if not fits:
                self._warn(name, f'they have no match with the id "{entry.match}", so it is unused')
                return
        else:
            location = self._locate(name, pairing)
            # Without rounds, two entries for one pair are two matches.
            taken = set() if pairing.round else self._made_by_entries()
            fits = [r for r in location.matches if r.id not in taken]
            if not fits:
                if problem := self._why_misplaced(pairing, location):
                    self._warn(name, problem)
                result_id = self._add_without_file(entry, location, ("", ""))
                self._entry_for[result_id] = name
                if not (problem or entry.forfeit):
                    self._unmatched.append((name, result_id))
                return
        if len(fits) > 1:
            self._warn(name, _ambiguity_warning(fits))
            return
        match = fits[0]
        if earlier := self._entry_for.get(match.id):
            self._warn(name, f"{earlier} is for the same match, and only this later one counts")
        if entry.forfeit and match.has_file and not entry.match:
            self._warn(
                name,
                "the forfeit stands, though their match has a file. Delete the entry to count it "
                f'as played, or add match = "{match.id}" to confirm the forfeit',
            )
        self._entry_for[match.id] = name
        ruling = _ruling_on(match, entry)
        if match.has_file:
            self.on_stored[match.id] = ruling
        else:
            self.without_file[match.id] = _hashed(match.ruled(ruling))

    def _check_round(self, name: str, result: Result) -> None:
        """Warn if the entry may mean the pair's match in another round. Call after fixtures."""
        scope, pair = scope_of(result), pair_of(result)
        own = self._locator.results_of(result.sides[0].coach)
        met = [r for r in own if scope_of(r) == scope and pair_of(r) == pair]
        unruled = [r for r in met if r.has_file and r.id not in self.on_stored]
        planned = [each.round for each in self.fixtures.get(scope, ()) if each.pair == pair]
        if unruled and result.round not in planned and len(planned) < len(met):
            self._warn(
                name,
                f"it counts as another match, in {result.round}, though these two played in "
                f"{unruled[-1].round}. To rule on that match, correct the `round`. "
                "If they did meet again, list that under [[fixtures]]",
            )

    def _made_by_entries(self) -> set[str]:
        """The ids of the results with no file that earlier entries gave."""
        return self._entry_for.keys() & self.without_file.keys()

    def _add_without_file(
        self, entry: ResultEntry, location: Location, teams: Iterable[str]
    ) -> str:
        """Returns the new result's id, which stays the same when its score is changed."""
        scope, coaches = location.scope, (entry.pairing.home, entry.pairing.away)
        result_id = f"result-{checksum((scope, location.round, sorted(entry.pairing.keys)))[:12]}"
        while result_id in self.without_file:
            result_id = f"result-{checksum(result_id)[:12]}"
        result = Result(
            id=result_id,
            input_hash="",
            game=scope.game,
            season=scope.season,
            division=scope.division,
            round=location.round,
            test_game=False,
            sides=tuple(self._side(*each, scope) for each in zip(coaches, teams, strict=True)),
            swing=None,
            spread=0.0,
            swing_log10_p=0.0,
            verdict_log10_p=0.0,
            filed_as=(scope.season, scope.division, location.round),
            has_file=False,
        )
        self.without_file[result_id] = _hashed(result.ruled(_ruling_on(result, entry)))
        self._locator.add(result)
        return result_id

    def _side(self, coach: str, team: str, scope: Scope) -> SideResult:
        key, name = name_key(coach), self._spelled(coach)
        own = self._locator.results_of(coach)
        teams = (s.team for r in own if scope_of(r) == scope for s in r.sides if s.key == key)
        return SideResult(key, name, name, None, 0, 0, 0.0, team or next(teams, ""))

    def _spelled(self, coach: str) -> str:
        """The coach's name as their first match spells it."""
        sides = (side for result in self._locator.results_of(coach) for side in result.sides)
        return next((side.coach for side in sides if side.key == name_key(coach)), coach)

    def _add_fixture(
        self, location: Location, pairing: Pairing, due: date | None, *, replacing: bool = False
    ) -> None:
        due = due or _last_day(location.round, self._settings)
        home, away = self._spelled(pairing.home), self._spelled(pairing.away)
        fixture, own = Fixture(location.round, home, away, due), self.fixtures[location.scope]
        if replacing and fixture.round:
            own[:] = [f for f in own if f.round != fixture.round or f.pair != fixture.pair]
        own.append(fixture)
        self._locator.note(location)

    def _take_deduction(self, deduction: Deduction, name: str) -> None:
        """Dock the points in one table only: the first of the coach's that fits."""
        division = self._settings.merged(Filing(division=deduction.division)).division
        own = [
            result
            for result in self._locator.results_of(deduction.coach)
            if not result.has_file or result.id in self.on_stored or result.as_played().counts
        ]
        tables = [
            scope
            for scope in dict.fromkeys(map(scope_of, own))
            if scope.fits(deduction.season, division) and not self._is_knockout(scope)
        ]
        if not self._locator.results_of(deduction.coach):
            self._warn(
                name, f"nothing is docked, as {self._coaches.nobody_called(deduction.coach)}"
            )
        elif not tables:
            where = Filing(deduction.season, division).where or "any league division"
            self._warn(name, f"nothing is docked, as this coach has no row in the table of {where}")
        else:
            self.deductions[tables[0]].append(deduction)
        if len(tables) > 1:
            first, second = (Filing(*scope[1:]).where or "the main table" for scope in tables[:2])
            self._warn(
                name,
                f"it fits several tables, and counts in {first}, not in {second}; "
                "give its `season` and `division`",
            )

    def _locate(self, name: str, pairing: Pairing) -> Location:
        location = self._locator.locate(pairing)
        if location.other_seasons:
            here, there = location.scope.season, location.other_seasons[0]
            self._warn(
                name,
                f"it fits several seasons, and counts in {here or 'the unnamed one'}, "
                f"not in {there or 'the unnamed one'}; give its `season`",
            )
        return location

    def _check_coaches(self, name: str, pairing: Pairing) -> None:
        for coach in (pairing.home, pairing.away):
            if self._coaches.should_point_out(coach):
                self._warn(name, self._coaches.taken_as_new(coach))

    def _why_misplaced(
        self, pairing: Pairing, location: Location, *, is_fixture: bool = False
    ) -> str:
        """Why an entry that fits no match may have the wrong round or division. Empty if not."""
        scope, round = location.scope, location.round
        own = {
            coach: [r for r in self._locator.results_of(coach) if scope_of(r)[:2] == scope[:2]]
            for coach in (pairing.home, pairing.away)
        }
        met = [r for r in own[pairing.home] if r.has_file and pair_of(r) == pairing.keys]
        for coach, results in own.items():
            in_round = [r for r in results if r.division == scope.division and r.round == round]
            divisions = {r.division for r in results if r.has_file}
            elsewhere = sorted(d for d in divisions if not self._is_knockout(scope, d))
            if round and len(in_round) == 1:
                return f'"{coach}" has another match in {round}{_met_hint(met, is_fixture)}'
            if elsewhere and scope.division not in divisions and not self._is_knockout(scope):
                there = elsewhere[0] or "no division"
                here = scope.division or "no division"
                return (
                    f'it is in {here}, but "{coach}" plays in {there}{_met_hint(met, is_fixture)}'
                )
        alike = [r for r in met if r.division == scope.division and _same_number(r.round, round)]
        if alike:
            return f"it fits no match in {round}{_met_hint(alike, is_fixture)}"
        roundless = [] if is_fixture else [match for match in met if not match.round]
        return f"it counts as a match of its own{_met_hint(roundless, False)}" if roundless else ""

    def _is_knockout(self, scope: Scope, division: str | None = None) -> bool:
        scope = scope if division is None else scope._replace(division=division)
        return scope in self.knockouts or self._settings.is_knockout(scope.division)

    def _warn(self, name: str, problem: str) -> None:
        self.warnings.append(printable(f"league settings: {name}: {problem}"))


def _same_number(round: str, other: str) -> bool:
    """Whether two rounds' names have the same numbers, as "Week 2" and "Round 2" do."""
    own, theirs = (re.findall(r"\d+", round_key(name)) for name in (round, other))
    return bool(own) and own == theirs


def _met_hint(met: Sequence[Result], is_fixture: bool) -> str:
    if not met:
        return ""
    where = Filing("", met[-1].division, met[-1].round or "no round").where
    mend = "" if is_fixture else f', and to rule on that match, add match = "{met[-1].id}"'
    return f"; these two met in {where}{mend}"


def _overrules(fixture: Scheduled, played: Result) -> bool:
    """Whether the schedule's result overrides the replay's: a forfeit, or a settled tie."""
    settles_a_tie = fixture.knockout and fixture.winner is not None and played.winner is None
    return fixture.forfeit or settles_a_tie


def _ruling_on(match: Result, entry: ResultEntry) -> Ruling:
    """The entry may have home and away the other way round."""
    is_swapped = match.sides[0].key != name_key(entry.pairing.home)
    step = -1 if is_swapped else 1
    sides = match.as_played().sides if match.has_file else ()
    played = tuple(side.casualties for side in sides)
    otherwise = played if played and not entry.forfeit else (0, 0)
    return Ruling(
        score=entry.score[::step],
        casualties=entry.casualties[::step] if entry.casualties else otherwise,
        forfeit=entry.forfeit,
        reason=entry.reason,
        winner=None if entry.winner is None else entry.winner ^ is_swapped,
        played_score=tuple(side.score for side in sides),
        played_casualties=played,
    )


def _hashed(result: Result) -> Result:
    return result._replace(input_hash=checksum(result._replace(input_hash="")))


def _ambiguity_warning(matches: Sequence[Result]) -> str:
    def described(match: Result) -> str:
        score = "-".join(str(side.score) for side in match.as_played().sides)
        facts = (match.division, match.round, match.date[:10], score if match.counts else "")
        return f"{match.id} ({', '.join(filter(None, facts))})"

    listed = ", ".join(map(described, matches[:_MOST_NAMED]))
    example = f'match = "{matches[0].id}"'
    return f"it fits several matches, so it is unused: {listed}. Say which, such as {example}"


def _last_day(round: str, settings: Settings) -> date | None:
    """The day before the next round in [rounds] begins."""
    days = [
        (round_key(settings.merged(Filing(round=name)).round), day)
        for name, day in settings.rounds.items()
    ]
    own = max((day for key, day in days if key == round_key(round)), default=date.max)
    following = min((day for _, day in days if day > own), default=None)
    return following and following - timedelta(days=1)
