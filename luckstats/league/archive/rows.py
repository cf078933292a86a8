"""A match as the rows of the archive's tables, and back.

Plain tuples also cross between processes many times faster than the model's objects.
"""

import json
from collections.abc import Sequence
from dataclasses import astuple
from datetime import datetime
from functools import lru_cache
from itertools import zip_longest
from typing import Any, NamedTuple

from luckstats.games.catalogue import stored_game
from luckstats.league.archive import serialization
from luckstats.league.archive.checksums import checksum
from luckstats.model import (
    D6,
    BlockDice,
    Cause,
    ChartThrow,
    Check,
    Damage,
    Face,
    Handful,
    Match,
    NotCounted,
    Odds,
    Outcome,
    Player,
    Roll,
    Side,
    Words,
)

Row = tuple[Any, ...]

_DOCUMENTED_CAUSES = (Cause.BLOCK, Cause.CROWD, Cause.FOUL)


class RollRow(NamedTuple):
    odds: str | None
    """The odds' definition as JSON. The `rolls` table holds only its id."""
    side: int
    kind: str
    dice: str
    faces: str
    opposing_dice: str
    outcome: str
    result: str
    reroll: int
    turnover: int
    half: int
    turn: int
    player: str | None
    opponent: str | None
    target: int | None
    modifier: int
    skills: str
    opponent_skills: str
    defender_chooses: int
    cause: str
    parameters: str


class Rows(NamedTuple):
    """A match's rows, in the columns' order, without its id and each row's position."""

    match: Row
    sides: list[Row]
    players: list[Row]
    rolls: list[Row]
    play: bytes

    def checksum(self) -> str:
        return checksum(self[:-1], self.play)


def to_rows(match: Match) -> Rows:
    head = (
        match.format,
        match.game,
        match.edition,
        match.competition,
        match.date and match.date.isoformat(),
        int(match.test_game),
        json.dumps([(touchdown.side, touchdown.after) for touchdown in match.touchdowns]),
        json.dumps([astuple(entry) for entry in match.not_counted]),
    )
    table = [_roll_row(roll, match) for roll in match.rolls]
    return Rows(
        head,
        [(s.coach, s.team, s.race, s.score, int(s.computer)) for s in match.sides],
        [(p.id, p.side, p.name, p.number, _joined(p.skills)) for p in match.players],
        list(map(tuple, table)),
        serialization.pack(match, lambda index, cls: detail_columns(table[index], cls)),
    )


def from_rows(rows: Rows, *, positions: bool = True) -> Match:
    """The match. Without `positions` it loads several times faster, and has no events."""
    table = list(map(RollRow._make, rows.rolls))
    play = serialization.Unpacked(rows.play, positions=positions)
    links = play.rolls(lambda index, cls: detail_columns(table[index], cls))
    return match_of(
        rows,
        play.title,
        play.casualties,
        play.dice,
        play.point,
        rolls=tuple(roll_of(index, table[index], **more) for index, more in enumerate(links)),
        events=tuple(play.events()),
        notices=play.notices,
        disagreements=play.disagreements,
    )


def match_of(
    rows: Rows,
    title: str,
    casualties: Sequence[int | None] = (),
    dice: Sequence[str] = (),
    point: str = Words.point,
    **rest: Any,
) -> Match:
    """A match from all its rows but the rolls. `title`, `dice` and `point` are its game's."""
    format, game, edition, competition, date, test_game, _, not_counted = rows.match
    return Match(
        format=format,
        system=stored_game(game, title, dice, point),
        edition=edition,
        competition=competition,
        date=date and datetime.fromisoformat(date),
        test_game=bool(test_game),
        not_counted=tuple(NotCounted(*entry) for entry in json.loads(not_counted)),
        sides=tuple(
            Side(
                coach=coach,
                team=team,
                race=race,
                score=score,
                computer=bool(computer),
                casualties=credited,
            )
            for (coach, team, race, score, computer), credited in zip_longest(
                rows.sides, casualties
            )
        ),
        players=tuple(
            Player(id=id, side=side, name=name, number=number, skills=frozenset(skills.split()))
            for id, side, name, number, skills in rows.players
        ),
        **rest,
    )


def _roll_row(roll: Roll, match: Match) -> RollRow:
    detail = roll.detail
    block = detail if isinstance(detail, BlockDice) else BlockDice(faces=())
    chart = detail if isinstance(detail, ChartThrow) else ChartThrow()
    damage = detail if isinstance(detail, Damage) else Damage()
    cause = str(damage.cause) if damage.cause in _DOCUMENTED_CAUSES else ""
    if chart.source is not None:
        cause = f"{match.rolls[chart.source].kind}:{match.rolls[chart.source].outcome}"
    return RollRow(
        odds=definition_of(roll.odds) if roll.odds else None,
        side=int(roll.side),
        kind=str(roll.kind),
        dice=" ".join(map(str, roll.dice)),
        faces=" ".join(roll.faces),
        opposing_dice=" ".join(map(str, roll.opposing_dice)),
        outcome=str(roll.outcome),
        result=str(roll.result),
        reroll=int(roll.reroll),
        turnover=int(roll.turnover),
        half=roll.half,
        turn=roll.turn,
        player=roll.player,
        opponent=roll.opponent,
        target=roll.target,
        modifier=int(damage.modifier or chart.modifier),
        skills=_joined(block.skills),
        opponent_skills=_joined(block.defender_skills | damage.victim_skills),
        defender_chooses=int(block.defender_chooses),
        cause=cause,
        parameters=_parameters(roll),
    )


def _parameters(roll: Roll) -> str:
    """The `parameters` column: a chart's parameters, or else the die and a handful's counts."""
    found: dict[str, str | int] = {}
    if isinstance(roll.detail, ChartThrow):
        found |= roll.detail.parameters
    elif roll.die != D6.name:
        found["die"] = roll.die
    if isinstance(roll.detail, Handful):
        found |= {"count": roll.detail.count, "successes": roll.detail.successes}
    return json.dumps(found) if found else ""


def detail_columns(row: RollRow, cls: type) -> dict[str, Any]:
    """The fields that a detail of this type has in its roll's row."""
    if cls in (Check, Handful):
        return {"target": row.target}
    if cls is BlockDice:
        return {
            "faces": tuple(map(Face, row.faces.split())),
            "skills": frozenset(row.skills.split()),
            "defender_skills": frozenset(row.opponent_skills.split()),
            "defender_chooses": bool(row.defender_chooses),
        }
    if cls is Damage:
        return {
            "cause": Cause(row.cause),
            "target": row.target,
            "modifier": row.modifier,
            "victim_skills": frozenset(row.opponent_skills.split()),
        }
    return {
        "opposing_dice": _dice(row.opposing_dice),
        "modifier": row.modifier,
        "parameters": tuple(json.loads(row.parameters or "{}").items()),
    }


def roll_of(index: int, row: RollRow, **more: Any) -> Roll:
    return Roll(
        index=index,
        side=row.side,
        kind=row.kind,
        dice=_dice(row.dice),
        odds=odds_of(row.odds) if row.odds else None,
        outcome=row.outcome,
        result=row.result,
        reroll=bool(row.reroll),
        turnover=bool(row.turnover),
        half=row.half,
        turn=row.turn,
        player=row.player,
        opponent=row.opponent,
        **more,
    )


@lru_cache(maxsize=4096)
def definition_of(odds: Odds) -> str:
    return json.dumps({"label": odds.label, "outcomes": [astuple(o) for o in odds.outcomes]})


@lru_cache(maxsize=4096)
def odds_of(definition: str) -> Odds:
    fields = json.loads(definition)
    return Odds(fields["label"], tuple(Outcome(*outcome) for outcome in fields["outcomes"]))


@lru_cache(maxsize=4096)
def _dice(text: str) -> tuple[int, ...]:
    return tuple(map(int, text.split()))


def _joined(skills: frozenset[str]) -> str:
    return " ".join(sorted(skills))
