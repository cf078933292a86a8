"""All of a match that the documented tables leave out, as compressed JSON.

That is each roll's links and position, and the events. Fields are stored by name, so one that the
model gains later takes its default in older matches. A match has hundreds of positions that differ
by a player or two, so each lists only the pieces that changed.
"""

import json
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import fields
from functools import cache, cached_property
from operator import attrgetter
from typing import Any

from luckstats import model
from luckstats.model import Detail, Disagreement, Event, IfFailed, Match, Piece, Position, Square

DetailColumns = Callable[[int, type], dict[str, Any]]
"""Given a roll's index and its detail's type, the fields that its row of `rolls` has."""

_TYPES: dict[str, Any] = {
    "check": model.Check,
    "block": model.BlockDice,
    "damage": model.Damage,
    "chart": model.ChartThrow,
    "handful": model.Handful,
    "kickoff": model.Kickoff,
    "turn": model.Turn,
    "activation": model.Activation,
    "move": model.Move,
    "ball_move": model.BallMove,
    "choice": model.Choice,
    "kickoff_result": model.KickoffResult,
    "fans": model.Fans,
    "roll_off": model.RollOff,
    "coin_toss": model.CoinToss,
    "concession": model.Concession,
    "touchdown": model.Touchdown,
    "turnover": model.Turnover,
    "departure": model.Departure,
    "recovery": model.Recovery,
}
_TYPE_NAMES = {cls: name for name, cls in _TYPES.items()}

# What JSON can't give back by itself. Any other list was a tuple.
_DECODERS: dict[tuple[type, str], Callable[[Any], Any]] = {
    (model.BlockDice, "faces"): lambda faces: tuple(map(model.Face, faces)),
    (model.BlockDice, "skills"): frozenset,
    (model.BlockDice, "defender_skills"): frozenset,
    (model.Damage, "cause"): model.Cause,
    (model.Damage, "victim_skills"): frozenset,
    (model.Turnover, "cause"): model.TurnoverCause,
    (model.Departure, "to"): model.PlayerState,
    (model.Recovery, "by"): model.Remedy,
    (model.Activation, "action"): model.Action,
    (model.Move, "how"): model.MoveType,
    (model.Move, "start"): Square._make,
    (model.Move, "to"): Square._make,
    (model.BallMove, "how"): model.Flight,
    (model.BallMove, "start"): Square._make,
    (model.BallMove, "to"): Square._make,
    (model.BallMove, "drift"): model.Drift,
    (model.Choice, "what"): model.ChoiceType,
    (model.KickoffResult, "result"): model.KickoffEvent,
    (Piece, "skills"): frozenset,
    (Piece, "state"): model.PlayerState,
    (Piece, "square"): Square._make,
    (Position, "ball"): Square._make,
    (Position, "weather"): model.Weather,
    (Position, "action"): model.Action,
    (Position, "actions_used"): lambda actions: frozenset(map(model.Action, actions)),
    (Position, "skills_used"): lambda pairs: frozenset(map(tuple, pairs)),
    (Position, "came_from"): Square._make,
    (Position, "aim"): Square._make,
    (Position, "flight"): model.Flight,
}


def pack(match: Match, columns: DetailColumns) -> bytes:
    positions = _Positions()
    rolls = [
        (
            roll.detail and _encode(roll.detail, columns(roll.index, type(roll.detail))),
            roll.replaces,
            roll.if_failed,
        )
        for roll in match.rolls
    ]
    at_rolls = [positions.number(roll.position) for roll in match.rolls]
    event_columns = _event_columns(match.events)
    for of_one_type in event_columns.values():
        if "position" in of_one_type:
            of_one_type["position"] = list(map(positions.number, of_one_type["position"]))
    play = {
        "title": match.system.title,
        "notices": match.notices,
        "disagreements": [(each.kind, each.why, each.count) for each in match.disagreements],
        "casualties": [side.casualties for side in match.sides],
        "rolls": rolls,
        "event_types": [_TYPE_NAMES[type(event)] for event in match.events],
        "event_columns": event_columns,
        "at_rolls": at_rolls,
        # As text, so that a reader who wants no positions need not parse them.
        "positions": _json(positions.columns()),
    }
    if match.system.dice[0] != model.D6 or match.system.dice[-1].name not in ("d6", "block"):
        play["dice"] = [die.name for die in match.system.dice]
    if match.system.words.point != model.Words.point:
        play["point"] = match.system.words.point
    if any(roll.die != model.D6.name for roll in match.rolls):
        play["die_of_rolls"] = [roll.die for roll in match.rolls]
    return zlib.compress(_json(play).encode())


class Unpacked:
    """What `pack` wrote. Without `positions` it opens several times faster, and has no events."""

    def __init__(self, packed: bytes, *, positions: bool = True) -> None:
        self._play = json.loads(zlib.decompress(packed))
        self._with_positions = positions
        self.title: str = self._play["title"]
        self.dice: list[str] = self._play.get("dice", [])
        """The names of the game's dice. Empty if it has only the d6, or is Blood Bowl."""
        self.point: str = self._play.get("point", model.Words.point)
        self.notices: tuple[str, ...] = tuple(self._play["notices"])
        self.disagreements = tuple(Disagreement(*each) for each in self._play["disagreements"])
        self.casualties: list[int | None] = self._play.get("casualties", [])
        """The game's own count for each side. Empty for a match that an earlier release stored."""

    def rolls(self, columns: DetailColumns) -> Iterator[dict[str, Any]]:
        """For each roll, its fields that the `rolls` table lacks."""
        dice = self._play.get("die_of_rolls")
        for index, (detail, replaces, if_failed) in enumerate(self._play["rolls"]):
            if detail:
                name, stored = detail
                detail = _decode(_TYPES[name], stored, columns(index, _TYPES[name]))
            at = self._play["at_rolls"][index] if self._with_positions else None
            yield {
                "die": dice[index] if dice else model.D6.name,
                "detail": detail,
                "replaces": replaces,
                "if_failed": IfFailed(if_failed),
                "position": None if at is None else self._positions[at],
            }

    def events(self) -> Iterator[Event]:
        for name, stored in self._event_rows() if self._with_positions else ():
            fields = dict(stored)
            at = fields.pop("position", None)
            position = {} if at is None else {"position": self._positions[at]}
            yield _decode(_TYPES[name], fields, position)

    def _event_rows(self) -> Iterable[tuple[str, dict[str, Any]]]:
        if "events" in self._play:  # version 2 had few events, and stored them as rows
            return map(tuple, self._play["events"])
        rows = {name: _by_row(columns) for name, columns in self._play["event_columns"].items()}
        return ((name, next(rows[name])) for name in self._play["event_types"])

    @cached_property
    def _positions(self) -> list[Position]:
        stored = json.loads(self._play["positions"])
        pieces = [_decode(Piece, row, {}) for row in _by_row(stored["pieces"])]
        board: dict[int, Piece] = {}
        positions = []
        for row in _by_row(stored["positions"]):
            count, *changes = row.pop("pieces")
            board.update((slot, pieces[number]) for slot, number in changes)
            standing = tuple(map(board.get, range(count)))
            positions.append(_decode(Position, row, {"pieces": standing}))
        return positions


class _Positions:
    """Numbers the distinct positions and pieces as they are met."""

    def __init__(self) -> None:
        self._numbers: dict[Position, int] = {}

    def number(self, position: Position | None) -> int | None:
        return position and self._numbers.setdefault(position, len(self._numbers))

    def columns(self) -> dict[str, dict[str, Any]]:
        """The positions and pieces by field, since columns compress better than rows do."""
        pieces: dict[Piece, int] = {}
        board: dict[int, Piece] = {}
        changes = []
        for position in self._numbers:
            moved = {
                at: piece
                for at, piece in enumerate(position.pieces)
                if (old := board.get(at)) is not piece and old != piece  # most are shared
            }
            board |= moved
            numbered = [(at, pieces.setdefault(p, len(pieces))) for at, p in moved.items()]
            changes.append([len(position.pieces), *numbered])
        by_field = dict(zip(Position._fields, zip(*self._numbers, strict=True), strict=False))
        return {
            "positions": by_field | {"pieces": changes},
            "pieces": dict(zip(Piece._fields, zip(*pieces, strict=True), strict=False)),
        }


def _event_columns(events: Iterable[Event]) -> dict[str, dict[str, list[Any]]]:
    """For each type of event, each field's values. They take half the room that rows do."""
    by_type: dict[str, list[Event]] = {}
    for event in events:
        by_type.setdefault(_TYPE_NAMES[type(event)], []).append(event)
    return {
        name: {field: list(map(attrgetter(field), own)) for field in _defaults(name)}
        for name, own in by_type.items()
    }


def _encode(value: Detail, known: dict[str, Any]) -> tuple[str, dict[str, Any]]:
    """The type's name, and the fields that are neither `known` nor at their defaults."""
    name = _TYPE_NAMES[type(value)]
    implied = _defaults(name) | known
    return name, {key: own for key in implied if (own := getattr(value, key)) != implied[key]}


@cache
def _defaults(name: str) -> dict[str, Any]:
    return {field.name: field.default for field in fields(_TYPES[name])}


def _decode(cls: Any, stored: dict[str, Any], known: dict[str, Any]) -> Any:
    values, decoders = known | stored, _decoders(cls)
    for name, value in stored.items():
        if name in decoders and value is not None:
            values[name] = decoders[name](value)
        elif isinstance(value, list):
            values[name] = _tuples(value)
    return cls(**values)


@cache
def _decoders(cls: type) -> dict[str, Callable[[Any], Any]]:
    return {name: decoder for (owner, name), decoder in _DECODERS.items() if owner is cls}


def _tuples(value: Any) -> Any:
    return tuple(map(_tuples, value)) if isinstance(value, list) else value


def _by_row(columns: dict[str, list[Any]]) -> Iterator[dict[str, Any]]:
    return (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))


def _json(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), default=sorted)
