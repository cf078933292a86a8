"""What each player on a board is worth to their side's numbers."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from luckstats.model import (
    END_ZONES,
    LENGTH,
    RUSHES,
    SQUARES_TO_STAND_UP,
    Piece,
    PlayerState,
    Position,
)

Numbers = NDArray[np.float64]


_NOWHERE = (-LENGTH, -LENGTH)
_STATES = {state: code for code, state in enumerate(PlayerState)}


class Squad(NamedTuple):
    """A side's players added up, or one player's share of that. Values are in 100,000s."""

    on_pitch: Numbers
    pitch_value: Numbers
    prone: Numbers
    stunned: Numbers
    fit: Numbers
    """On the pitch or in reserve."""
    fit_value: Numbers
    knocked_out: Numbers
    knocked_out_value: Numbers
    marking: Numbers
    """Standing next to the ball."""
    close: Numbers
    """The same, and a half for standing two squares from it."""
    in_reach: Numbers
    """Able to get to the ball in one move."""
    in_reach_if_prone: Numbers
    in_range: Numbers
    """Standing within one move of the end zone."""
    to_act: Numbers
    """Yet to act in a turn that is under way."""
    ready: Numbers
    """Yet to act, and in reach."""


class PlayerArrays:
    """The players of many positions, as arrays with an entry for each player in each position."""

    def __init__(self, positions: Sequence[Position], pieces: Sequence[Sequence[Piece]]) -> None:
        self._positions = positions
        self._place = np.repeat(np.arange(len(positions)), [len(lot) for lot in pieces])
        # Neighbouring positions share most of their pieces, so each is unpacked once.
        everyone = list(chain.from_iterable(pieces))
        _, firsts, which = np.unique(
            np.fromiter(map(id, everyone), np.int64), return_index=True, return_inverse=True
        )
        distinct = [everyone[first] for first in firsts.tolist()]
        ids: dict[str | None, int] = {}
        unpacked = [
            (
                ids.setdefault(player, len(ids)),
                side,
                _STATES[state],
                *(square or _NOWHERE),
                can_act,
                value,
                movement,
            )
            for player, side, state, square, can_act, value, movement, *_ in distinct
        ]
        self._pieces = np.array(unpacked, dtype=np.int64).reshape(-1, 8)[which].T
        settings = [
            (
                *(position.ball or _NOWHERE),
                -1 if position.active is None else position.active,
                ids.get(position.acting, -1),
            )
            for position in positions
        ]
        self._settings = np.array(settings)[self._place].T

    def squads(self) -> Numbers:
        """By the fields of `Squad`, then home and away, then position."""
        count = len(self._positions)
        slot = self._pieces[1] * count + self._place
        totals = [np.bincount(slot, share, 2 * count) for share in self._shares()]
        return np.array(totals, dtype=np.float64).reshape(-1, 2, count)

    def _shares(self) -> Squad:
        player, side, state, x, y, can_act, thousands, movement = self._pieces
        ball_x, ball_y, active, acting = self._settings
        on_pitch = x >= 0
        standing, prone, stunned = (
            on_pitch & (state == _STATES[each])
            for each in (PlayerState.STANDING, PlayerState.PRONE, PlayerState.STUNNED)
        )
        fit = on_pitch | (state == _STATES[PlayerState.RESERVES])
        knocked_out = state == _STATES[PlayerState.KO]
        steps = np.maximum(abs(x - ball_x), abs(y - ball_y))
        in_reach_if_prone = (standing | prone) & (steps + SQUARES_TO_STAND_UP <= movement + 1)
        in_reach = in_reach_if_prone | (standing & (steps <= movement + 1))
        to_act = (standing | prone) & (side == active) & ((can_act > 0) | (player == acting))
        value = thousands / 100
        return Squad(
            on_pitch=on_pitch,
            pitch_value=np.where(on_pitch, value, 0),
            prone=prone,
            stunned=stunned,
            fit=fit,
            fit_value=np.where(fit, value, 0),
            knocked_out=knocked_out,
            knocked_out_value=np.where(knocked_out, value, 0),
            marking=standing & (steps == 1),
            close=np.where(standing, np.clip((3 - steps) / 2, 0, 1), 0),
            in_reach=in_reach,
            in_reach_if_prone=in_reach_if_prone,
            in_range=standing
            & (steps > 0)
            & (abs(np.array(END_ZONES)[side] - x) <= movement + RUSHES),
            to_act=to_act,
            ready=to_act & in_reach,
        )
