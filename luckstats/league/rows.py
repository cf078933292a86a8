"""A match as the rows of the archive's tables, and back.

Plain tuples also cross between processes many times faster than the model's objects.
"""

import json
from dataclasses import astuple
from datetime import datetime
from functools import lru_cache
from typing import Any, NamedTuple

from luckstats.model import Match, NotCounted, Odds, Outcome, Player, Roll, Side, Touchdown

Row = tuple[Any, ...]


class Rows(NamedTuple):
    """In the columns' order, without the match's id and each row's position."""

    match: Row
    sides: list[Row]
    players: list[Row]
    rolls: list[Row]
    """Each starts with its odds' definition, where the table has their id."""


def to_rows(match: Match) -> Rows:
    head = (
        match.format,
        match.game,
        match.edition,
        match.competition,
        match.date and match.date.isoformat(),
        match.test_game,
        json.dumps([astuple(touchdown) for touchdown in match.touchdowns]),
        json.dumps([astuple(entry) for entry in match.not_counted]),
    )
    return Rows(
        head,
        [(side.coach, side.team, side.race, side.score, side.computer) for side in match.sides],
        [(p.id, p.side, p.name, p.number, _joined(p.skills)) for p in match.players],
        [_roll_row(roll) for roll in match.rolls],
    )


def from_rows(rows: Rows) -> Match:
    format, game, edition, competition, date, test_game, touchdowns, not_counted = rows.match
    return Match(
        format=format,
        game=game,
        edition=edition,
        competition=competition,
        date=date and datetime.fromisoformat(date),
        test_game=bool(test_game),
        touchdowns=tuple(Touchdown(*entry) for entry in json.loads(touchdowns)),
        not_counted=tuple(NotCounted(*entry) for entry in json.loads(not_counted)),
        sides=tuple(
            Side(coach=coach, team=team, race=race, score=score, computer=bool(computer))
            for coach, team, race, score, computer in rows.sides
        ),
        players=tuple(
            Player(id=id, side=side, name=name, number=number, skills=_skills(skills))
            for id, side, name, number, skills in rows.players
        ),
        rolls=tuple(_roll(*row) for row in rows.rolls),
    )


def _roll_row(roll: Roll) -> Row:
    return (
        roll.odds and _definition(roll.odds),
        roll.side,
        roll.kind,
        " ".join(map(str, roll.dice)),
        " ".join(roll.faces),
        " ".join(map(str, roll.opposing_dice)),
        roll.outcome,
        roll.result,
        roll.reroll,
        roll.turnover,
        roll.half,
        roll.turn,
        roll.player,
        roll.opponent,
        roll.target,
        roll.modifier,
        _joined(roll.skills),
        _joined(roll.opponent_skills),
        roll.defender_chooses,
        roll.cause,
        json.dumps(dict(roll.parameters)) if roll.parameters else "",
    )


def _roll(odds: str | None, side: int, kind: str, dice: str, faces: str, *rest: Any) -> Roll:
    opposing_dice, outcome, result, reroll, turnover, half, turn, player, opponent = rest[:9]
    target, modifier, skills, opponent_skills, defender_chooses, cause, parameters = rest[9:]
    return Roll(
        odds=_odds(odds) if odds else None,
        side=side,
        kind=kind,
        dice=_dice(dice),
        faces=tuple(faces.split()),
        opposing_dice=_dice(opposing_dice),
        outcome=outcome,
        result=result,
        reroll=bool(reroll),
        turnover=bool(turnover),
        half=half,
        turn=turn,
        player=player,
        opponent=opponent,
        target=target,
        modifier=modifier,
        skills=_skills(skills),
        opponent_skills=_skills(opponent_skills),
        defender_chooses=bool(defender_chooses),
        cause=cause,
        parameters=tuple(json.loads(parameters).items()) if parameters else (),
    )


@lru_cache(maxsize=4096)
def _definition(odds: Odds) -> str:
    return json.dumps({"label": odds.label, "outcomes": [astuple(o) for o in odds.outcomes]})


@lru_cache(maxsize=4096)
def _odds(definition: str) -> Odds:
    fields = json.loads(definition)
    return Odds(fields["label"], tuple(Outcome(*outcome) for outcome in fields["outcomes"]))


@lru_cache(maxsize=4096)
def _dice(text: str) -> tuple[int, ...]:
    return tuple(map(int, text.split()))


@lru_cache(maxsize=4096)
def _skills(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _joined(skills: frozenset[str]) -> str:
    return " ".join(sorted(skills))
