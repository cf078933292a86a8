"""Each side's players added up, by where they are and how good they are."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from luckstats.games.blood_bowl.board_arrays import BoardArrays, Numbers, Whole
from luckstats.luck.stakes.tree import Leaf
from luckstats.model import AWAY, HOME, Piece, PlayerState

_WEAPON_PLAYS_ON = 0.4
"""A secret weapon is sent off after a drive, so will play only some of those to come."""


class Traits(NamedTuple):
    """What a player has over a lineman with no skills."""

    value: float
    """In 100,000s."""
    strength: float
    armour: float
    movement: float
    block: float
    dodge: float
    not_stunty: float


class Squads(NamedTuple):
    """Each has a count and then the sum of each of `Traits`, by side and then by leaf."""

    on_pitch: Numbers
    fit: Numbers
    """On the pitch or in reserve."""
    knocked_out: Numbers
    stunned: Numbers
    """Stunned players, and those who have turned over and can't act in this turn."""


def squads(boards: BoardArrays, leaves: Sequence[Leaf], rows: Whole) -> Squads:
    """`rows` has the board of each leaf. A player who may yet be hurt counts in part."""
    their_turn = boards.side == boards.active[:, None]
    turned_over = their_turn & boards.are(PlayerState.PRONE) & ~boards.can_act & ~boards.acting
    plays_on = np.where(boards.having("secret_weapon"), _WEAPON_PLAYS_ON, 1.0)
    groups = np.array(
        Squads(
            on_pitch=np.where(boards.on_pitch, 1.0, 0),
            fit=np.where(boards.on_pitch | boards.are(PlayerState.RESERVES), plays_on, 0),
            knocked_out=np.where(boards.are(PlayerState.KO), plays_on, 0),
            stunned=np.where(boards.are(PlayerState.STUNNED) | turned_over, 1.0, 0),
        )
    ).swapaxes(0, 1)
    traits = np.array([(1, *_traits(each)) for each in boards.profiles], np.float64)[boards.profile]
    by_side = [(groups * (boards.side == side)[:, None]) @ traits for side in (HOME, AWAY)]
    totals = np.stack(by_side, axis=1)[rows]  # by leaf, side, group and trait

    harms = [(place, *harm) for place, leaf in enumerate(leaves) for harm in leaf.harms]
    if harms:
        places, players, *chances = zip(*harms, strict=True)
        # A harm to a player who is not in its position is dropped.
        found, column = boards.player(players, rows.take(places)).nonzero()
        at, (stunned, reserves, out, gone) = np.take(places, found), np.take(chances, found, axis=1)
        row = rows[at]
        later = plays_on[row, column]
        harmed = np.array(Squads(stunned, later * (stunned + reserves), later * out, stunned)).T
        change = harmed - groups[row, :, column] * (stunned + reserves + out + gone)[:, None]
        side = boards.side[row, column]
        np.add.at(totals, (at, side), change[:, :, None] * traits[row, column][:, None])
    return Squads(*totals.transpose(2, 3, 1, 0))


def _traits(piece: Piece) -> Traits:
    stunty = "stunty" in piece.skills
    return Traits(
        value=(piece.value - 50) / 100,
        strength=piece.strength - 3,
        armour=piece.armour - 9,
        movement=piece.movement - 6,
        block="block" in piece.skills or "wrestle" in piece.skills,
        dodge="dodge" in piece.skills and not stunty,
        not_stunty=-stunty,
    )
