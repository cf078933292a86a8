"""A round of a league site, and what its digest says. The archive is only read."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from luckstats.errors import ReadError
from luckstats.games import plain
from luckstats.league.archive.database import FILE_NAME, open_archive
from luckstats.league.grouping import round_key, spelling_key
from luckstats.league.listener import command
from luckstats.league.publish import results
from luckstats.league.publish.results import League
from luckstats.league.publish.round_order import by_round
from luckstats.luck.analysis import Analysis
from luckstats.luck.season import fixtures
from luckstats.luck.season.standings import Result
from luckstats.model import Match
from luckstats.report.digest import rulings_and_fixtures, text
from luckstats.report.digest.text import Digest, DivisionSummary, Names
from luckstats.report.site.division import Division
from luckstats.report.site.shared import clipped
from luckstats.wording import printable

_WEEK = timedelta(days=7)
_MOST_NAMED = 20
_LONGEST_TITLE = 70


class DivisionRound(NamedTuple):
    season: str
    division: str
    """Empty in a league without divisions."""
    round: str
    """Empty in a division without rounds, which gets its last seven days of play."""
    results: Sequence[Result]
    """The round's results, in order of date."""
    so_far: Sequence[Result]
    """What the standings count: this round, the earlier ones, and matches in no round."""
    whole: Division
    begun: bool = True
    """False for a round after the division's latest, which may have forfeits awarded ahead."""
    docked: bool = True
    """False for a round before the latest: a deduction has no date, so it counts from now."""


class Round(NamedTuple):
    """What one digest tells of: a round from each of one season's divisions."""

    archive: Path
    league: League
    divisions: Sequence[DivisionRound]
    history: Sequence[Sequence[DivisionRound]]
    """All the rounds of each division in each season, in order."""

    @property
    def season(self) -> str:
        return self.divisions[0].season

    @property
    def has_divisions(self) -> bool:
        return any(own[0].division for own in self.history if own[0].season == self.season)

    def matches(self) -> Iterator[tuple[Result, Match]]:
        """Each match that stands as played, loaded in full and with the merged names."""
        with open_archive(self.archive) as archive:
            for result in (result for each in self.divisions for result in each.results):
                if result.has_file and result.stands_as_played:
                    yield result, results.with_merged_names(archive.match(result.id), result)


def read_round(
    folder: Path, name: str | None = None, division: str | None = None, season: str | None = None
) -> Round:
    """Each division's latest round, or the one of this name in the latest season that has it."""
    with open_archive(folder / FILE_NAME) as archive, archive.transaction("DEFERRED"):
        if (league := results.read_league(archive, archive.settings())) is None:
            raise ReadError(
                f"{folder}: the site is out of date; run {command('batch', '-o', folder)}"
            )
    divisions = [each for each in map(_without_test_games, league.divisions) if _has_any(each)]
    if not any(each.results for each in divisions):
        raise ReadError(f"{folder}: the site has no matches yet")
    if season is not None:
        divisions = _of_season(divisions, season, folder)
    searched = "the site" if season is None else divisions[0].season or "the site"
    if division is not None:
        divisions = _of_division(divisions, division, folder, searched)
    game = _main_game(league.stored, divisions)
    history = [list(_rounds_of(each)) for each in divisions if each.game == game]
    every = [each for own in history for each in own]
    if name is None:
        latest = [[each for each in own if each.begun][-1] for own in history]
        last = ([each for each in latest if each.so_far] or latest)[-1].season
        shown = [each for each in latest if each.season == last]
    elif not (shown := _named(every, name)):
        raise ReadError(
            printable(f'{folder}: there is no round "{name}"{_choices(every, searched)}')
        )
    shown.sort(key=lambda each: not each.division)
    return Round(folder / FILE_NAME, league, shown, history)


def _main_game(stored: Sequence[Result], divisions: Sequence[Division]) -> str:
    """The latest match's game. Logs of plain dice count only if they are the majority."""
    ids = {result.id for each in divisions for result in each.results}
    games = [result.game for result in stored if result.id in ids]
    if 2 * games.count(plain.NAME) <= len(games):
        games = [game for game in games if game != plain.NAME]
    return games[-1] if games else divisions[-1].game


def _without_test_games(division: Division) -> Division:
    return division._replace(rounds=by_round([r for r in division.results if not r.test_game]))


def _has_any(division: Division) -> bool:
    return bool(division.rounds or division.fixtures)


def _of_season(divisions: Sequence[Division], name: str, folder: Path) -> list[Division]:
    if own := [each for each in divisions if spelling_key(each.season) == spelling_key(name)]:
        return own
    names = ", ".join([*dict.fromkeys(d.season for d in divisions if d.season)][-_MOST_NAMED:])
    raise ReadError(
        printable(f'{folder}: there is no season "{name}"; the site has {names or "none"}')
    )


def _of_division(
    divisions: Sequence[Division], name: str, folder: Path, searched: str
) -> list[Division]:
    if own := [each for each in divisions if spelling_key(each.name) == spelling_key(name)]:
        return own
    if any(spelling_key(each.season) == spelling_key(name) for each in divisions):
        raise ReadError(printable(f'{folder}: "{name}" is a season, so give it with --season'))
    names = ", ".join(sorted({each.name for each in divisions} - {""})[:_MOST_NAMED])
    raise ReadError(
        printable(f'{folder}: there is no division "{name}"; {searched} has {names or "none"}')
    )


def _rounds_of(division: Division) -> Iterator[DivisionRound]:
    """The division's rounds in order. A match in no round joins the standings by its date."""
    roundless = division.rounds.get("", ())
    names = _round_order(division)
    place = division.season, division.name
    if not names or (roundless and not any(division.rounds)):
        yield DivisionRound(*place, "", _last_week(roundless), roundless, division)
        return
    begun = names[: _latest(division, names) + 1]
    so_far: list[Result] = []
    for at, name in enumerate(names):
        own = division.rounds.get(name, ())
        so_far += own
        following = (r for later in names[at + 1 : at + 2] for r in division.rounds.get(later, ()))
        next_began = min((result.date for result in following if result.date), default="")
        by_then = [result for result in roundless if not next_began or result.date <= next_began]
        docked = name not in begun[:-1]
        yield DivisionRound(*place, name, own, so_far + by_then, division, name in begun, docked)


def _round_order(division: Division) -> list[str]:
    """The rounds' names in order. A knockout follows its bracket, so the final is always last."""
    names = fixtures.round_order(division.fixtures, division.rounds)
    if not (bracket := division.bracket):
        return names
    stage: dict[str, float] = {}
    for at, ties in enumerate(bracket.rounds.values()):
        for tie in ties:
            stage |= {match.round: at for match in tie.matches}
            stage |= {fixture.round: at for fixture in tie.to_play}
    return sorted(names, key=lambda name: stage.get(name, len(bracket.rounds) - 1.5))


def _latest(division: Division, names: Sequence[str]) -> int:
    """The index of the last round with a played match, or of a later one that rulings filled.

    One forfeit does not begin a round: a coach who drops out forfeits all that are left.
    """
    waiting = {each.round for each in fixtures.unplayed(division.fixtures, division.rounds)}
    scheduled = {each.round for each in division.fixtures}
    coaches = {side.key for result in division.results for side in result.sides}
    coaches |= {key for each in division.fixtures for key in each.pair}

    def has_begun(name: str) -> bool:
        own = division.rounds.get(name, ())
        if any(result.has_file for result in own):
            return True
        if name in scheduled:
            return name not in waiting
        return division.knockout or len(own) >= len(coaches) // 2

    return max((at for at, name in enumerate(names) if has_begun(name)), default=0)


def _named(every: Sequence[DivisionRound], wanted: str) -> list[DivisionRound]:
    """The round of this name, in the latest season that has it. "3" also finds "Week 03"."""
    for season in dict.fromkeys(each.season for each in reversed(every)):
        own = [each for each in every if each.season == season and each.round]
        names = _round_names(own)
        same = [name for name in names if round_key(name) == round_key(wanted)]
        numbered = [n for n in names if re.findall(r"\d+", round_key(n)) == [spelling_key(wanted)]]
        if found := same or numbered:
            return [each for each in own if each.round == found[0]]
    return []


def _last_week(played: Sequence[Result]) -> Sequence[Result]:
    """The last seven days' results, and undated forfeits. All results, if none has a date."""
    days = {
        result.id: datetime.fromisoformat(result.date).date() for result in played if result.date
    }
    if not days:
        return played
    last = max(days.values())
    return [r for r in played if last - days.get(r.id, date.min if r.has_file else last) < _WEEK]


def _round_names(parts: Sequence[DivisionRound]) -> list[str]:
    """The rounds' names in order of play, and then the rounds that have only fixtures."""
    played = by_round([result for each in parts for result in each.results])
    return [name for name in dict.fromkeys((*played, *(each.round for each in parts))) if name]


def _choices(every: Sequence[DivisionRound], searched: str) -> str:
    if names := _round_names(every)[-_MOST_NAMED:]:
        return f"; {searched} has {', '.join(names)}"
    return f"; {searched} has no rounds, which `layout` in the settings would give it"


def digest_of(round: Round, today: date | None = None) -> Digest:
    """Each match is scored again, to find the moment of the round."""
    played, moments = {}, []
    for result, match in round.matches():
        sides = (replace(s, coach=clipped(s.coach), team=clipped(s.team)) for s in match.sides)
        analysis = Analysis(replace(match, sides=tuple(sides)))
        played[result.id] = text.match_summary(analysis)
        moments.append(text.moment(analysis))
    divisions = [
        DivisionSummary(
            _heading(each, round),
            [
                rulings_and_fixtures.ruled_summary(r, r.ruling, played.get(r.id))
                if r.ruling
                else played[r.id]
                for r in each.results
            ],
            [
                replace(row, coach=clipped(row.coach))
                for row in round.league.table(each.whole, each.so_far, docked=each.docked)
            ],
            _ties(each),
            _to_play(each, today or date.today()),
            is_plain=each.whole.game == plain.NAME,
        )
        for each in round.divisions
    ]
    return Digest(
        league=_joined(
            results.title_of(round.league.settings, {round.divisions[0].whole.game}), round.season
        ),
        round=_joined(round_title(round)),
        divisions=divisions,
        moment=max(filter(None, moments), default=None),
        address=round.league.settings.address,
    )


def _ties(part: DivisionRound) -> Sequence[Names]:
    bracket = part.whole.bracket
    return rulings_and_fixtures.ties(bracket, part.results) if bracket else ()


def _to_play(part: DivisionRound, today: date) -> Sequence[Names]:
    """The unplayed fixtures of this round and earlier ones, and any later one that is overdue."""
    planned, played = part.whole.fixtures, part.whole.rounds
    order = _round_order(part.whole)
    later = order[order.index(part.round) + 1 :] if part.round else ()
    waiting = [each for each in fixtures.unplayed(planned, played) if each.round not in later]
    return rulings_and_fixtures.to_play(waiting, fixtures.late(planned, played, today), part.round)


def round_title(round: Round) -> str:
    names = set(map(_round_name, round.divisions))
    return names.pop() if len(names) == 1 else "Latest rounds"


def _round_name(part: DivisionRound) -> str:
    latest = "Latest sessions" if part.whole.game == plain.NAME else "Latest matches"
    return rulings_and_fixtures.round_name(part.round) or latest


def _heading(part: DivisionRound, round: Round) -> str:
    """The division, with its round where the divisions are in different ones."""
    name = part.division or ("Other matches" if round.has_divisions else "")
    if len({each.round for each in round.divisions}) == 1 or not (part.round or part.division):
        return _joined(name)
    return _joined(name, _round_name(part) if part.round else "latest matches")


def _joined(*names: str) -> str:
    """The names joined by commas, each clipped so that a long one can't push out the next."""
    return ", ".join(clipped(name, _LONGEST_TITLE) for name in names if name)
