"""Many positions as arrays, with a row for each position and a column for each of its players."""

from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from itertools import chain, count
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from luckstats.games.blood_bowl.targets import pass_chance
from luckstats.model import LENGTH, Piece, PlayerState, Position

Numbers = NDArray[np.float64]
Flags = NDArray[np.bool_]
Whole = NDArray[np.int64]

T = TypeVar("T")

NOBODY = -1
"""The side that is active between drives, and that of a column with no player."""
NOWHERE = -LENGTH
"""Both coordinates of a player or a ball that is off the pitch."""

_PASS_CHANCES = np.array([pass_chance(target) for target in range(7)])
_STATES = {state: code for code, state in enumerate(PlayerState)}
_ALL = slice(None)
_BLANK = Piece("", NOBODY, PlayerState.CASUALTY, None, can_act=False, value=0, movement=0)


class BoardArrays:
    def __init__(self, positions: Sequence[Position]) -> None:
        self.positions = positions
        # Neighbouring positions share their line-ups or most pieces, so each is unpacked once.
        line_ups, line_up = _each_once([position.pieces for position in positions])
        columns = max(map(len, line_ups)) or 1
        everyone: list[Piece] = []
        for each in line_ups:
            everyone += each + (_BLANK,) * (columns - len(each))
        pieces, piece = _each_once(everyone)
        players, sides, states, squares, able, *_ = zip(*pieces, strict=True)
        self._ids = {player: number for number, player in enumerate(dict.fromkeys(players))}
        examples, profiles = numbered([each[5:] for each in pieces])
        self.profiles = [_with_possible_movement(pieces[each]) for each in examples.tolist()]
        unpacked = (
            [self._ids[each] for each in players],
            profiles,
            sides,
            [_STATES[each] for each in states],
            *zip(*[each or (NOWHERE, NOWHERE) for each in squares], strict=True),
            able,
        )
        table = np.array(unpacked, np.int32).take(piece.reshape(-1, columns)[line_up], axis=1)
        self._player, self.profile, self.side, self._state, self.x, self.y, can_act = table
        self.can_act: Flags = can_act > 0
        self.on_pitch: Flags = self.x >= 0
        self.acting = self.player([each.acting for each in positions])
        self.carrier = self.player([each.carrier for each in positions])
        distracted = self.each(lambda piece: piece.distracted) > 0
        self.has_tackle_zone: Flags = self.on_pitch & self.are(PlayerState.STANDING) & ~distracted

        # These are by position.
        self.active = np.array([NOBODY if p.active is None else p.active for p in positions])
        self.ball_x, self.ball_y = by_pair([p.ball or (NOWHERE, NOWHERE) for p in positions])

    def player(self, ids: Sequence[str | None], rows: Whole | slice = _ALL) -> Flags:
        """Given an id for each position, or for each of these rows, marks that player."""
        wanted = np.array([self._ids.get(each, -1) for each in ids])
        found: Flags = self._player[rows] == wanted[:, None]
        return found

    def are(self, state: PlayerState) -> Flags:
        found: Flags = self._state == _STATES[state]
        return found

    def each(self, trait: Callable[[Piece], float | Sequence[float]]) -> Numbers:
        """`trait` for every player. It may read only a `Piece`'s `value` and later fields."""
        traits = np.array(list(map(trait, self.profiles)), np.float64)
        found: Numbers = traits.take(self.profile, axis=0)
        return found

    def having(self, skill: str) -> Flags:
        found: Flags = np.take([skill in each.skills for each in self.profiles], self.profile)
        return found

    @cached_property
    def moved(self) -> Whole:
        """The squares that each player has moved in this turn, if they could still move on."""
        squares = [each.squares_moved(each.acting) if each.acting else 0 for each in self.positions]
        moved: Whole = self.acting * np.array(squares)[:, None]
        return moved

    def has_used(self, skill: str) -> Flags:
        """Marks the players who have used this skill in this turn."""
        sets, which = self._skills_used
        used = np.zeros((len(sets), len(self._ids)), np.bool_)
        for number, skills_used in enumerate(sets):
            for player, each in skills_used:
                if each == skill and player in self._ids:
                    used[number, self._ids[player]] = True
        found: Flags = used.take(which[:, None] * len(self._ids) + self._player)
        return found

    @cached_property
    def _skills_used(self) -> tuple[list[frozenset[tuple[str, str]]], Whole]:
        one, which = numbered([position.skills_used for position in self.positions])
        return [self.positions[row].skills_used for row in one.tolist()], which


def pass_chances(targets: Whole) -> Numbers:
    return _PASS_CHANCES.take(targets, mode="clip")


def by_pair(pairs: Sequence[tuple[int, int]]) -> Whole:
    """Two rows: the first of each pair, and the second."""
    return np.fromiter(chain.from_iterable(pairs), np.int64).reshape(-1, 2).T


def _with_possible_movement(piece: Piece) -> Piece:
    """The piece with its movement clamped, since a damaged replay can give any number."""
    if 0 <= piece.movement <= LENGTH:
        return piece
    return piece._replace(movement=min(max(piece.movement, 0), LENGTH))


def _each_once(things: Sequence[T]) -> tuple[list[T], Whole]:
    """The distinct objects, and each thing's place among them."""
    one, which = distinct(np.fromiter(map(id, things), np.int64, len(things)))
    return [things[each] for each in one.tolist()], which


def numbered(keys: Sequence[Hashable]) -> tuple[Whole, Whole]:
    """Groups equal keys. Returns the index of each group's first key, and each key's group."""
    firsts: dict[Hashable, int] = {}
    first = np.fromiter(map(firsts.setdefault, keys, count()), np.int64, len(keys))
    one = np.fromiter(firsts.values(), np.int64, len(firsts))
    return one, one.searchsorted(first)


def distinct(codes: NDArray[Any]) -> tuple[Whole, Whole]:
    """Like `numbered`, for an array. Any member of a group may stand for it."""
    values, which = np.unique(codes, return_inverse=True)  # its own index takes a slower sort
    one = np.empty(len(values), np.int64)
    one[which] = np.arange(len(codes))
    return one, which


def distinct_small(codes: Whole) -> tuple[Whole, Whole]:
    """`distinct` with no sort, for codes from 0 to some thousands."""
    place = np.full(codes.max(initial=0) + 1, -1)
    place[codes] = np.arange(len(codes))
    return place[place >= 0], ((place >= 0).cumsum() - 1).take(codes)


def distinct_rows(*tables: NDArray[Any]) -> tuple[Whole, Whole]:
    """`distinct` for the rows of these tables of small numbers, laid side by side."""
    rows = np.concatenate(tables, axis=1, dtype=np.int16, casting="unsafe")
    keys = np.ascontiguousarray(rows).view(f"V{rows.shape[1] * rows.itemsize}").ravel()
    return numbered(keys.tolist())
