"""Matches that were stored in format version 1, which held no links, events or positions.

The links are made again from the order of the rolls, as they are for a roll log.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from luckstats.model import (
    BlockDice,
    Cause,
    ChartThrow,
    Check,
    Damage,
    Detail,
    Event,
    Face,
    IfFailed,
    Kind,
    Roll,
    Touchdown,
    Turnover,
    TurnoverCause,
)
from luckstats.readers.action import Action
from luckstats.rules import kinds

if TYPE_CHECKING:
    from luckstats.league.rows import RollRow


def linked(bare: Sequence[Roll], rows: Sequence["RollRow"], *, charted: bool) -> tuple[Roll, ...]:
    """The rolls, each with the detail that its row of the `rolls` table gives."""
    rolls: list[Roll] = []
    action = Action(rolls)
    by_outcome: dict[str, int] = {}
    for roll, row in zip(bare, rows, strict=True):
        detail = _chart(row, by_outcome) if charted else _blood_bowl(row, action)
        subject = roll.opponent if isinstance(detail, Damage) else roll.player
        risky = roll.odds and not charted and roll.kind in kinds.ENDS_THE_TURN
        rolls.append(
            replace(
                roll,
                detail=detail,
                replaces=action.latest(roll.kind, roll.side, subject) if roll.reroll else None,
                if_failed=IfFailed.TURNOVER if risky else IfFailed.PLAY_ON,
            )
        )
        action.add(rolls[-1])
        by_outcome[f"{roll.kind}:{roll.outcome}"] = roll.index
    return tuple(rolls)


def events(rolls: Sequence[Roll], touchdowns: str) -> tuple[Event, ...]:
    scored = (Touchdown(side=side, after=after) for side, after in json.loads(touchdowns))
    return tuple(sorted((*_turnovers(rolls), *scored), key=lambda event: event.after))


def _turnovers(rolls: Sequence[Roll]) -> Iterator[Event]:
    for roll in rolls:
        if roll.turnover:
            yield Turnover(
                side=roll.side,
                after=roll.index + 1,
                half=roll.half,
                turn=roll.turn,
                cause=TurnoverCause.FAILED_ROLL,
                roll=roll.index,
            )


def _chart(row: "RollRow", by_outcome: dict[str, int]) -> ChartThrow:
    return ChartThrow(
        opposing_dice=tuple(map(int, row.opposing_dice.split())),
        modifier=row.modifier,
        parameters=tuple(json.loads(row.parameters or "{}").items()),
        source=by_outcome.get(row.cause),
    )


def _blood_bowl(row: "RollRow", action: Action) -> Detail | None:
    if row.faces:
        return BlockDice(
            faces=tuple(map(Face, row.faces.split())),
            skills=frozenset(row.skills.split()),
            defender_skills=frozenset(row.opponent_skills.split()),
            defender_chooses=bool(row.defender_chooses),
        )
    if row.kind in kinds.DAMAGE:
        cause, source = action.origin(row.side, row.opponent, Cause(row.cause))
        armour = action.broken_armour(row.side, row.opponent) if row.kind == Kind.INJURY else None
        if armour and not row.cause:
            cause, source = armour.cause, armour.source
        return Damage(
            cause=cause,
            source=source,
            armour=armour.index if armour else None,
            target=row.target,
            modifier=row.modifier,
            victim_skills=frozenset(row.opponent_skills.split()),
        )
    return Check(row.target) if row.target else None
