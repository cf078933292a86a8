"""All of a match that the documented tables leave out, as compressed JSON.

That is each roll's detail, links and position, and the events. Fields are stored by name, so one
that the model gains later takes its default in older matches. A match has hundreds of positions
that differ by a player or two, so each lists only the pieces that changed.
"""

import json
import zlib
from collections.abc import Callable, Iterator
from dataclasses import MISSING, fields
from functools import cache, cached_property
from typing import Any

from luckstats import model
from luckstats.model import Detail, Disagreement, Event, IfFailed, Match, Piece, Position, Square

_SORTS: dict[str, Any] = {
    "check": model.Check,
    "block": model.BlockDice,
    "damage": model.Damage,
    "chart": model.ChartThrow,
    "kickoff": model.Kickoff,
    "turn": model.Turn,
    "touchdown": model.Touchdown,
    "turnover": model.Turnover,
    "departure": model.Departure,
    "recovery": model.Recovery,
}
_SORT_NAMES = {sort: name for name, sort in _SORTS.items()}

# What JSON can't give back by itself. Any other list was a tuple.
_REVIVERS: dict[tuple[type, str], Callable[[Any], Any]] = {
    (model.BlockDice, "faces"): lambda faces: tuple(map(model.Face, faces)),
    (model.BlockDice, "skills"): frozenset,
    (model.BlockDice, "defender_skills"): frozenset,
    (model.Damage, "cause"): model.Cause,
    (model.Damage, "victim_skills"): frozenset,
    (model.Turnover, "cause"): model.TurnoverCause,
    (model.Departure, "to"): model.PlayerState,
    (model.Recovery, "by"): model.Remedy,
    (Piece, "state"): model.PlayerState,
    (Piece, "square"): Square._make,
    (Position, "ball"): Square._make,
}


def pack(match: Match) -> bytes:
    positions = _Positions()
    rolls = [
        (roll.detail and _stated(roll.detail), roll.replaces, roll.if_failed)
        for roll in match.rolls
    ]
    at_rolls = [positions.number(roll.position) for roll in match.rolls]
    events = [_stated(event) for event in match.events]
    for _, stated in events:
        if "position" in stated:
            stated["position"] = positions.number(stated["position"])
    play = {
        "title": match.system.title,
        "notices": match.notices,
        "disagreements": [(each.kind, each.why, each.count) for each in match.disagreements],
        "rolls": rolls,
        "events": events,
        "at_rolls": at_rolls,
        # As text, so that a reader who wants no positions need not parse them.
        "positions": _json(positions.columns()),
    }
    return zlib.compress(_json(play).encode())


class Play:
    """A packed play. Without `positions` it opens several times faster, and has no events."""

    def __init__(self, packed: bytes, *, positions: bool = True) -> None:
        self._play = json.loads(zlib.decompress(packed))
        self._with_positions = positions
        self.title: str = self._play["title"]
        self.notices: tuple[str, ...] = tuple(self._play["notices"])
        self.disagreements = tuple(Disagreement(*each) for each in self._play["disagreements"])

    def rolls(self) -> Iterator[dict[str, Any]]:
        """For each roll, its fields that the `rolls` table lacks."""
        for (detail, replaces, if_failed), at in zip(
            self._play["rolls"], self._play["at_rolls"], strict=True
        ):
            yield {
                "detail": detail and _made(_SORTS[detail[0]], detail[1]),
                "replaces": replaces,
                "if_failed": IfFailed(if_failed),
                "position": self._positions[at]
                if self._with_positions and at is not None
                else None,
            }

    def events(self) -> Iterator[Event]:
        for name, stated in self._play["events"] if self._with_positions else ():
            if "position" in stated:
                yield _made(_SORTS[name], stated, position=self._positions[stated["position"]])
            else:
                yield _made(_SORTS[name], stated)

    @cached_property
    def _positions(self) -> list[Position]:
        stored = json.loads(self._play["positions"])
        pieces = [_made(Piece, stated) for stated in _by_row(stored["pieces"])]
        board: dict[int, Piece] = {}
        positions = []
        for stated in _by_row(stored["positions"]):
            count, *changes = stated.pop("pieces")
            board.update((slot, pieces[number]) for slot, number in changes)
            positions.append(_made(Position, stated, pieces=tuple(map(board.get, range(count)))))
        return positions


class _Positions:
    """Numbers the distinct positions and pieces as they are met."""

    def __init__(self) -> None:
        self._numbers: dict[Position, int] = {}

    def number(self, position: Position | None) -> int | None:
        return position and self._numbers.setdefault(position, len(self._numbers))

    def columns(self) -> dict[str, dict[str, Any]]:
        """A column of like values compresses better than rows do."""
        pieces: dict[Piece, int] = {}
        board: dict[int, Piece] = {}
        changes = []
        for position in self._numbers:
            moved = {at: p for at, p in enumerate(position.pieces) if board.get(at) != p}
            board |= moved
            numbered = [(at, pieces.setdefault(p, len(pieces))) for at, p in moved.items()]
            changes.append([len(position.pieces), *numbered])
        by_field = dict(zip(Position._fields, zip(*self._numbers, strict=True), strict=False))
        return {
            "positions": by_field | {"pieces": changes},
            "pieces": dict(zip(Piece._fields, zip(*pieces, strict=True), strict=False)),
        }


def _stated(value: Detail | Event) -> tuple[str, dict[str, Any]]:
    """Its sort, and its fields but for those at their defaults."""
    stated = {
        name: getattr(value, name)
        for name, default in _defaults(_SORT_NAMES[type(value)]).items()
        if default is MISSING or getattr(value, name) != default
    }
    return _SORT_NAMES[type(value)], stated


@cache
def _defaults(sort: str) -> dict[str, Any]:
    return {field.name: field.default for field in fields(_SORTS[sort])}


def _made(sort: Any, stated: dict[str, Any], **ready: Any) -> Any:
    values = {
        name: value if value is None else _reviver(sort, name)(value)
        for name, value in stated.items()
    }
    return sort(**values | ready)


@cache
def _reviver(sort: type, name: str) -> Callable[[Any], Any]:
    return _REVIVERS.get((sort, name), _tuples)


def _tuples(value: Any) -> Any:
    return tuple(map(_tuples, value)) if isinstance(value, list) else value


def _by_row(columns: dict[str, list[Any]]) -> Iterator[dict[str, Any]]:
    return (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))


def _json(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), default=sorted)
