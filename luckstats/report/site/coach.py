"""A coach's page, and their lines in the site's lists."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from luckstats.luck.figure import Figure
from luckstats.luck.match.tallies import Tally, grouped, in_verdict, success, tally
from luckstats.luck.season.awards import claims
from luckstats.luck.season.habits import HabitSums, habits_of, latest_example
from luckstats.luck.season.pooled import MatchTally, SeasonLuck
from luckstats.luck.season.standings import Result
from luckstats.model import Game, Match, Roll, Section
from luckstats.report import answers, sentences, tooltips
from luckstats.report.addresses import coach_path, habits_path, match_path, part_path, places_path
from luckstats.report.match import panels
from luckstats.report.site import (
    awards,
    habits,
    matches,
    pictures,
    season_answers,
    tables,
    throwers,
)
from luckstats.report.site.paging import search_line, thinned
from luckstats.report.site.records import Records, ending
from luckstats.report.site.shared import ListLine, ListName, Site, clipped, rendered, signed
from luckstats.wording import isolated, name_key

View = dict[str, Any]
Breakdown = tuple[tuple[str, str], Tally]
"""A row's name and small print, and its rolls."""

MOST_ROLLS = 2200
MOST_MATCHES = 25
"""The most rolls and matches that one page lists roll by roll."""

_MOST_ROWS = 12
_MOST_KINDS = 40
_MOST_SEASONS = 50
_HEADINGS = {
    "overall_d6": "Overall, d6",
    "overall_block": "Overall, block dice",
    "actions": "Actions",
    "blocking": "Blocking",
}


class CoachMatch(NamedTuple):
    result: Result
    side: int
    tally: MatchTally
    """The match's tally, with the league's merged names."""
    whole: Match | None
    """The match with its rolls. None if this page doesn't list them."""


def headings(game: Game) -> list[str]:
    """The headings of the luck table's figures."""
    has_blocks = Section.BLOCKING in game.sections
    detail = list(_HEADINGS.values()) if has_blocks else [f"Overall, {game.dice[0].name}"]
    return ["Net", "For", "Against", *detail]


def earlier_path(path: str, number: int) -> str:
    return part_path(path, "matches", number)


def page_and_lines(
    site: Site,
    name: str,
    played: Sequence[CoachMatch],
    parts: Sequence[int],
    records: Records | None = None,
) -> tuple[bytes, list[ListLine]]:
    """`parts` has the number of matches on each of the numbered pages, if there are any."""
    if not played:
        assert records is not None
        return _without_dice(site, records)
    coach = _entrant(name, played)
    game, path = coach.game, coach_path(coach.game.name, name)
    if not game.has_opponents:
        found = search_line(ListName.COACHES, (0, f"{name}\n{path}"), name, "Thrower", path)
        lines = [found, *tables.entrant_lines(coach, ListName.COACHES, name)]
        return throwers.page(site, coach, [each.result for each in played]), lines
    by_season = _split(played, [each.result.season for each in played])
    seasons = {s: coach if len(by_season) == 1 else _entrant(name, p) for s, p in by_season.items()}
    by_team = _split(played, [name_key(_team(each)) for each in played])
    teams = [_entrant(name, own, _team(own[0])) for key, own in by_team.items() if key]
    listed = [each for each in played if each.whole]
    weighed = [each for each in played if each.result.swing is not None]
    swings = [each.result.swing_for(each.side) for each in weighed if each.result.stands_as_played]
    rolls = _rolls_by_kind(site, listed)
    ends = list(accumulate(parts))
    own_habits = habits_of(coach.played)
    page = site.page(
        "coach",
        isolated(name),
        game=game,
        played=len(played),
        **_opening(path, records, [team.team or "" for team in teams]),
        lead=season_answers.lead(coach),
        worth=season_answers.worth(name, swings, len(played), len(weighed) - len(swings)),
        figures=list(zip(headings(game), _figures(coach), strict=True)),
        running=pictures.running([each.result.sides[each.side].surplus for each in played]),
        seasons=[(s, e) for s, e in seasons.items() if len(seasons) > 1][-_MOST_SEASONS:],
        habits=_habits(site, played, own_habits, path) if own_habits else None,
        pools=panels.pool_panels(coach.luck.overall),
        kinds=[
            _kind(coach, kind, len(teams) > 1) | {"matches": rolls.get(kind, [])}
            for kind in list(coach.kinds)[:_MOST_KINDS]
        ],
        listed=[_match(site, each) for each in reversed(listed)],
        parts=thinned(
            [
                (f"{end - size + 1}\u2013{end}", earlier_path(path, number))
                for number, (size, end) in enumerate(zip(parts, ends, strict=True), 1)
            ]
        ),
    )
    lines = [line for entrant in (coach, *teams) for line in _lines(entrant, path)]
    for season, entrant in seasons.items():
        lines += [awards.line(game.name, season, name, claim) for claim in claims(entrant)]
    if own_habits:
        lines.append(habits.line(game.name, path, own_habits))
    return page, lines


def earlier_page(
    site: Site, name: str, played: Sequence[CoachMatch], number: int, first: int, *, last: bool
) -> bytes:
    """One of the numbered pages. It uses only its own matches, so new matches don't change it."""
    part = _entrant(name, played)
    path, rolls = coach_path(part.game.name, name), _rolls_by_kind(site, played)
    return site.page(
        "coach_part",
        f"{isolated(name)}: matches {first} to {first + len(played) - 1}",
        name=isolated(name),
        path=path,
        previous=number > 1 and earlier_path(path, number - 1),
        next=not last and earlier_path(path, number + 1),
        kinds=[
            {"name": kind, "tally": total, "matches": rolls.get(kind, [])}
            for kind, total in list(part.kinds.items())[:_MOST_KINDS]
        ],
        listed=[_match(site, each) for each in reversed(played)],
    )


def _without_dice(site: Site, records: Records) -> tuple[bytes, list[ListLine]]:
    """The page and search line of a coach who has only forfeits, rulings or fixtures."""
    name, path = records.name, coach_path(records.game, records.name)
    page = site.page("coach_without_dice", isolated(name), **_opening(path, records, []))
    return page, [search_line(ListName.COACHES, (0, f"{name}\n{path}"), name, "Coach", path)]


def _opening(path: str, records: Records | None, teams: Sequence[str]) -> View:
    divisions = records.divisions if records else []
    spelled: dict[str, str] = {}
    for team in filter(None, (*teams, *(records.teams if records else ()))):
        spelled.setdefault(name_key(team), clipped(team))
    return {
        "path": path,
        "teams": list(spelled.values())[:_MOST_ROWS],
        "records": divisions[:_MOST_SEASONS],
        "earlier_records": len(divisions[_MOST_SEASONS:]),
        "places_script": "" if all(each.standing for each in divisions) else places_path(path),
    }


def _entrant(name: str, played: Sequence[CoachMatch], team: str | None = None) -> SeasonLuck:
    return SeasonLuck(played[0].tally.match.system, name, team, [(p.tally, p.side) for p in played])


def _team(played: CoachMatch) -> str:
    return played.tally.match.sides[played.side].team


def _split(played: Sequence[CoachMatch], keys: Sequence[str]) -> dict[str, list[CoachMatch]]:
    groups = defaultdict(list)
    for each, key in zip(played, keys, strict=True):
        groups[key].append(each)
    return groups


def _figures(entrant: SeasonLuck) -> list[Figure | None]:
    """The luck table's figures, in the order of `headings`."""
    detail = list(tables.own_figures(entrant).values())[1:]
    if entrant.luck.blocking is None:  # a chart game's first die need not be the d6
        detail = [entrant.luck.overall.pools[entrant.game.dice[0].name].luck]
    return [entrant.net, entrant.own_dice, entrant.against, *detail]


def _lines(entrant: SeasonLuck, path: str) -> Iterator[ListLine]:
    among = ListName.COACHES if entrant.team is None else ListName.TEAMS
    tie = f"{entrant.coach}\n{entrant.team or ''}"
    row = rendered("luck_row", entrant=entrant, path=path, figures=_figures(entrant))
    yield ListLine(among.of(entrant.game.name), tooltips.rank(entrant.net), tie, row)
    yield from tables.entrant_lines(entrant, among, tie)
    name = entrant.team or entrant.coach
    what = f"Team of {isolated(entrant.coach)}" if entrant.team else f"Coach, {entrant.game.title}"
    yield search_line(among, (0, f"{name}\n{tie}\n{path}"), name, what, path)


def _habits(site: Site, played: Sequence[CoachMatch], own: HabitSums, path: str) -> View:
    places = latest_example((each.tally, each.side) for each in played) if site.match_pages else {}
    examples = {kind: match_path(played[place].result.id) for kind, place in places.items()}
    return {
        "path": path,
        "script": habits_path(path),
        "note": habits.NOTE,
        "matches": sum(bool(each.tally.habits[each.side].counts) for each in played),
        "rows": [(row, examples.get(row.kind)) for row in habits.own_rows(own)],
    }


def _kind(coach: SeasonLuck, kind: str, several_teams: bool) -> View:
    total = coach.kinds[kind]
    # Blocks of as many dice share a label, though skills give them different odds.
    by_label: dict[str, Tally] = {}
    for odds, own in total.by_odds.items():
        by_label[odds.label] = by_label.get(odds.label, tally([])) + own
    targets = [((label, ""), own) for label, own in by_label.items()]
    players = [
        ((clipped(name) or "No named player", clipped(team) if several_teams else ""), own)
        for (team, name), own in coach.players(kind).items()
    ]
    return {
        "name": kind,
        "tally": total,
        "targets": _at_most(targets),
        "players": _at_most(players),
    }


def _at_most(rows: list[Breakdown]) -> list[Breakdown]:
    """At most `_MOST_ROWS` rows: those with the fewest rolls are pooled into one."""
    if len(rows) <= _MOST_ROWS:
        return rows
    by_size = sorted(range(len(rows)), key=lambda at: -rows[at][1].rolls)
    kept, rest = sorted(by_size[: _MOST_ROWS - 1]), by_size[_MOST_ROWS - 1 :]
    pooled = sum((rows[at][1] for at in rest), tally([]))
    return [*(rows[at] for at in kept), ((f"{len(rest)} others", ""), pooled)]


def _match(site: Site, played: CoachMatch) -> View:
    result, side, match = played.result, played.side, played.tally.match
    own = result.sides[side]
    others = [clipped(each.coach) for at, each in enumerate(result.sides) if at != side]
    margin = result.margin(side) if result.counts else 0
    return {
        "path": match_path(result.id) if site.match_pages else "",
        "title": f"v {sentences.listed(others)}" if others else "Solo",
        "day": matches.day(match),
        "round": clipped(result.round),
        "score": f"{ending(margin)} {matches.own_score(result, side)}" if result.counts else "",
        "margin": margin,
        "lead": matches.dice_line(played.tally, result),
        "surplus": own.surplus,
        "surplus_text": signed(own.surplus),
        "swing": result.swing_for(side),
        "swing_text": answers.share_of_a_win(
            None if result.swing is None else result.swing_for(side), signed=True
        ),
    }


def _rolls_by_kind(site: Site, listed: Sequence[CoachMatch]) -> dict[str, list[View]]:
    """For each kind, the matches that have any, the latest first."""
    kinds = defaultdict(list)
    for played in reversed(listed):
        assert played.whole is not None
        match, heading = played.whole, _match(site, played)
        own = [roll for roll in match.rolls if roll.side == played.side and in_verdict(roll)]
        names = {player.id: clipped(player.name, 24) for player in match.players}
        for kind, rolls in grouped(own, lambda roll: roll.kind).items():
            shown = rolls[: max(len(rolls) * MOST_ROLLS // len(own), 1)]
            views = [_roll(roll, match, names.get(roll.player or "", "")) for roll in shown]
            kinds[kind].append(heading | {"tally": tally(rolls), "rolls": views})
    return kinds


def _roll(roll: Roll, match: Match, player: str) -> tuple[bool, str]:
    """Whether the roll failed outright, and the roll in words."""
    who = ", ".join(filter(None, (sentences.when(roll, match.system), player)))
    odds = f"needed {roll.target}+, " if roll.target else ""
    throw = f"{odds}{'rerolled' if roll.reroll else 'rolled'} {sentences.dice_text(roll).lower()}"
    text = ": ".join(filter(None, (who, f"{throw}. {sentences.outcome_text(roll)}")))
    return not success(roll), text
