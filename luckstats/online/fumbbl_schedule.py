"""What the fixtures in a FUMBBL tournament's schedule mean. docs/links.md says what is assumed."""

from typing import Any, NamedTuple

from luckstats.league.archive.schedules import Scheduled, ScheduledSide
from luckstats.online.fumbbl_api import name_of, number_of, rows_of

_FORFEIT_SCORES = {0: (2, 0), 1: (0, 2), None: (0, 0)}
"""A forfeit's score by the winning side, for when FUMBBL's score shows no such win."""


class Tournament(NamedTuple):
    name: str
    """Empty if the name could not be fetched."""
    knockout: bool | None
    """None if the tournament's type could not be fetched."""
    fixtures: list[Scheduled]
    """The fixtures, with no division and no coaches yet."""


def is_knockout(tournament_type: str) -> bool:
    """FUMBBL's forms number the tournament types, and a knockout is type 1."""
    return tournament_type.casefold() in ("knockout", "1")


def round_of(row: dict[str, Any]) -> str:
    number = number_of(row.get("round"))
    return "" if number is None else f"Round {number}"


def result_of(row: dict[str, Any]) -> dict[str, Any]:
    """Empty while the fixture is still to be played."""
    result = row.get("result")
    return result if isinstance(result, dict) else {}


def fixture_of(row: dict[str, Any]) -> Scheduled | None:
    """None for a bye, or a knockout tie that is still waiting for a team."""
    sides = tuple(
        ScheduledSide("", name_of(team) or f"Team {number}", number)
        for team in rows_of(row.get("teams"))
        if (number := number_of(team.get("id")))
    )
    ids = [side.team_id for side in sides]
    if len(ids) != 2 or ids[0] == ids[1]:
        return None
    fixture = Scheduled("", "", round_of(row), number_of(row.get("position")) or 0, sides)
    result = result_of(row)
    if not result.keys() & {"id", "replayId", "winner"}:
        return fixture

    named = result.get("winner")
    winner_id = number_of(named.get("id") if isinstance(named, dict) else named) or 0
    winner = ids.index(winner_id) if winner_id in ids else None
    scores = {
        number_of(t.get("id")): number_of(t.get("score")) for t in rows_of(result.get("teams"))
    }
    home, away = map(scores.get, ids)
    score = None if home is None or away is None else (home, away)
    match, replay = number_of(result.get("id")) or None, number_of(result.get("replayId")) or None
    if match or replay:
        return fixture._replace(
            score=score, winner=winner, fumbbl_match=match, fumbbl_replay=replay
        )
    if winner is None or not score or score[winner] <= score[1 - winner]:
        score = _FORFEIT_SCORES[winner]
    return fixture._replace(score=score, winner=winner, forfeit=True)
