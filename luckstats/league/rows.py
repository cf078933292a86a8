"""A match as the rows of the archive's tables, and back.

Plain tuples also cross between processes many times faster than the model's objects.
"""

import json
from dataclasses import astuple
from datetime import datetime
from functools import lru_cache
from typing import Any, NamedTuple

from luckstats.model import (
    BlockDice,
    Cause,
    ChartThrow,
    Check,
    Damage,
    Detail,
    Face,
    Match,
    NotCounted,
    Odds,
    Outcome,
    Player,
    Roll,
    Side,
    Touchdown,
)
from luckstats.readers.action import Action
from luckstats.rules import kinds
from luckstats.rules.games import BLOOD_BOWL, stored_game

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
        json.dumps([(touchdown.side, touchdown.after) for touchdown in match.touchdowns]),
        json.dumps([astuple(entry) for entry in match.not_counted]),
    )
    return Rows(
        head,
        [(side.coach, side.team, side.race, side.score, side.computer) for side in match.sides],
        [(p.id, p.side, p.name, p.number, _joined(p.skills)) for p in match.players],
        [_roll_row(roll, match) for roll in match.rolls],
    )


def from_rows(rows: Rows) -> Match:
    format, game, edition, competition, date, test_game, touchdowns, not_counted = rows.match
    return Match(
        format=format,
        system=stored_game(game, game),
        edition=edition,
        competition=competition,
        date=date and datetime.fromisoformat(date),
        test_game=bool(test_game),
        events=tuple(Touchdown(side=side, after=after) for side, after in json.loads(touchdowns)),
        not_counted=tuple(NotCounted(*entry) for entry in json.loads(not_counted)),
        sides=tuple(
            Side(coach=coach, team=team, race=race, score=score, computer=bool(computer))
            for coach, team, race, score, computer in rows.sides
        ),
        players=tuple(
            Player(id=id, side=side, name=name, number=number, skills=_skills(skills))
            for id, side, name, number, skills in rows.players
        ),
        rolls=_linked(rows.rolls, charted=game != BLOOD_BOWL.name),
    )


def _roll_row(roll: Roll, match: Match) -> Row:
    detail = roll.detail
    block = detail if isinstance(detail, BlockDice) else BlockDice(faces=())
    chart = detail if isinstance(detail, ChartThrow) else ChartThrow()
    damage = detail if isinstance(detail, Damage) else Damage()
    cause: str = damage.cause if damage.cause in (Cause.BLOCK, Cause.CROWD, Cause.FOUL) else ""
    if chart.source is not None:
        cause = f"{match.rolls[chart.source].kind}:{match.rolls[chart.source].outcome}"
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
        damage.modifier or chart.modifier,
        _joined(block.skills),
        _joined(block.defender_skills | damage.victim_skills),
        block.defender_chooses,
        cause,
        json.dumps(dict(chart.parameters)) if chart.parameters else "",
    )


def _linked(rows: list[Row], *, charted: bool) -> tuple[Roll, ...]:
    """The table holds no links, so they are made again as they are for a roll log."""
    rolls: list[Roll] = []
    action = Action(rolls)
    by_outcome: dict[str, int] = {}
    for odds, side, kind, dice, faces, *rest in rows:
        opposing_dice, outcome, result, reroll, turnover, half, turn, player, opponent = rest[:9]
        target, modifier, skills, opponent_skills, defender_chooses, cause, parameters = rest[9:]
        detail: Detail | None = None
        if charted:
            detail = ChartThrow(
                opposing_dice=_dice(opposing_dice),
                modifier=modifier,
                parameters=tuple(json.loads(parameters).items()) if parameters else (),
                source=by_outcome.get(cause),
            )
            by_outcome[f"{kind}:{outcome}"] = len(rolls)
        elif faces:
            detail = BlockDice(
                faces=tuple(map(Face, faces.split())),
                skills=_skills(skills),
                defender_skills=_skills(opponent_skills),
                defender_chooses=bool(defender_chooses),
            )
        elif kind in kinds.DAMAGE:
            cause, source = action.origin(side, opponent, Cause(cause))
            detail = Damage(
                cause=cause,
                source=source,
                target=target,
                modifier=modifier,
                victim_skills=_skills(opponent_skills),
            )
        elif target:
            detail = Check(target)
        subject = opponent if isinstance(detail, Damage) else player
        rolls.append(
            Roll(
                index=len(rolls),
                odds=_odds(odds) if odds else None,
                side=side,
                kind=kind,
                dice=_dice(dice),
                detail=detail,
                outcome=outcome,
                result=result,
                reroll=bool(reroll),
                replaces=action.latest(kind, side, subject) if reroll else None,
                turnover=bool(turnover),
                half=half,
                turn=turn,
                player=player,
                opponent=opponent,
            )
        )
        action.add(rolls[-1])
    return tuple(rolls)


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
