"""Many positions as arrays, with a row for each position and a column for each of its players."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from luckstats.model import LENGTH, Piece, PlayerState, Position

Numbers = NDArray[np.float64]
Flags = NDArray[np.bool_]
Whole = NDArray[np.int64]

NOBODY = -1
"""The side that is active between drives, and that of a column with no player."""
NOWHERE = -LENGTH
"""Both coordinates of a player or a ball that is off the pitch."""

_STATES = {state: code for code, state in enumerate(PlayerState)}
_BLANK = Piece("", NOBODY, PlayerState.CASUALTY, None, can_act=False, value=0, movement=0)


class Boards:
    def __init__(self, positions: Sequence[Position]) -> None:
        self.positions = positions
        columns = max(len(position.pieces) for position in positions) or 1
        everyone = list(
            chain.from_iterable(
                each.pieces + (_BLANK,) * (columns - len(each.pieces)) for each in positions
            )
        )
        # Neighbouring positions share most of their pieces, so each is unpacked once.
        firsts, which = distinct(np.fromiter(map(id, everyone), np.int64))
        self._ids: dict[str | None, int] = {}
        self.profiles: list[Piece] = []
        numbers: dict[tuple[object, ...], int] = {}
        unpacked = []
        for piece in (everyone[first] for first in firsts.tolist()):
            profile = numbers.setdefault(piece[5:], len(numbers))
            if profile == len(self.profiles):
                self.profiles.append(piece)
            unpacked.append(
                (
                    self._ids.setdefault(piece.player, len(self._ids)),
                    profile,
                    piece.side,
                    _STATES[piece.state],
                    *(piece.square or (NOWHERE, NOWHERE)),
                    piece.can_act,
                )
            )
        table = np.array(unpacked, dtype=np.int32).T.take(which.reshape(-1, columns), axis=1)
        self._player, self.profile, self.side, self._state, self.x, self.y, can_act = table
        self.can_act: Flags = can_act > 0
        self.on_pitch: Flags = self.x >= 0
        self.acting = self.player([each.acting for each in positions])
        self.carrier = self.player([each.carrier for each in positions])
        distracted = self.each(lambda piece: piece.distracted) > 0
        self.has_tackle_zone: Flags = self.on_pitch & self.are(PlayerState.STANDING) & ~distracted

        # These are by position.
        self.active = np.array([NOBODY if p.active is None else p.active for p in positions])
        self.ball_x, self.ball_y = np.array([p.ball or (NOWHERE, NOWHERE) for p in positions]).T

    def player(self, ids: Sequence[str | None]) -> Flags:
        """Given an id for each position, marks that player."""
        found: Flags = self._player == np.array([self._ids.get(each, -1) for each in ids])[:, None]
        return found

    def are(self, state: PlayerState) -> Flags:
        found: Flags = self._state == _STATES[state]
        return found

    def each(self, trait: Callable[[Piece], float]) -> Numbers:
        """Of each player, something that goes by `value` and the fields after it alone."""
        traits: Numbers = np.array(list(map(trait, self.profiles)), np.float64)[self.profile]
        return traits

    def having(self, skill: str) -> Flags:
        found: Flags = np.array([skill in each.skills for each in self.profiles])[self.profile]
        return found

    def moved(self) -> Whole:
        """The squares that each player has moved in this turn, if they could still move on."""
        squares = [each.squares_moved(each.acting) if each.acting else 0 for each in self.positions]
        moved: Whole = self.acting * np.array(squares)[:, None]
        return moved

    def has_used(self, skill: str) -> Flags:
        """In this turn."""
        used = np.zeros_like(self.can_act)
        for skills_used, rows in self._by_skills_used.items():
            for player, each in skills_used:
                if each == skill:
                    used[rows] |= self._player[rows] == self._ids.get(player, -1)
        return used

    @cached_property
    def _by_skills_used(self) -> dict[frozenset[tuple[str, str]], list[int]]:
        rows = defaultdict(list)
        for row, position in enumerate(self.positions):
            rows[position.skills_used].append(row)
        return rows


def distinct(codes: NDArray[Any]) -> tuple[Whole, Whole]:
    """The place of one of each set of equal codes, and each code's set."""
    values, which = np.unique(codes, return_inverse=True)  # its own index takes a slower sort
    one = np.empty(len(values), np.int64)
    one[which] = np.arange(len(codes))
    return one, which


def distinct_rows(*tables: NDArray[Any]) -> tuple[Whole, Whole]:
    """The same for the rows of these tables of small numbers, laid side by side."""
    rows = np.concatenate(tables, axis=1, dtype=np.int16, casting="unsafe")
    keys = np.ascontiguousarray(rows).view(f"V{rows.shape[1] * rows.itemsize}").ravel()
    numbers: dict[bytes, int] = {}
    return distinct(np.array([numbers.setdefault(key, len(numbers)) for key in keys.tolist()], int))
