"""Each side's players added up, by where they are and how good they are."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from luckstats.games.blood_bowl.boards import Boards, Numbers
from luckstats.luck.stakes.tree import Leaf
from luckstats.model import AWAY, HOME, Piece, PlayerState

TRAITS = (
    "value",
    "strength",
    "agility",
    "armour",
    "movement",
    "block",
    "dodge",
    "guard",
    "hitter",
    "stunty",
)
"""Each is 0 for a lineman with no skills."""


class Squads(NamedTuple):
    """Each has a count and then the sum of each of `TRAITS`, by side and then by leaf."""

    on_pitch: Numbers
    fit: Numbers
    """On the pitch or in reserve."""
    knocked_out: Numbers
    stunned: Numbers


def squads(boards: Boards, leaves: Sequence[Leaf], rows: NDArray[np.intp]) -> Squads:
    """`rows` has the board of each leaf. A player who may yet be hurt counts in part."""
    groups = np.array(
        [
            boards.on_pitch,
            boards.on_pitch | boards.are(PlayerState.RESERVES),
            boards.are(PlayerState.KO),
            boards.are(PlayerState.STUNNED),
        ],
        dtype=np.float64,
    )
    traits = boards.each((_agility_table(boards) and _traits_2016) or _traits)
    by_side = np.array([groups * (boards.side == side) for side in (HOME, AWAY)])
    # By board, side, group and trait.
    totals = (by_side.transpose(2, 0, 1, 3) @ traits[:, None])[rows]

    harmed = [
        (at, _column(leaf, harm.player), *harm[1:])
        for at, leaf in enumerate(leaves)
        for harm in leaf.harms
    ]
    if harmed := [each for each in harmed if each[1] >= 0]:
        at, column, stunned, reserves, knocked_out, gone = map(np.array, zip(*harmed, strict=True))
        player = rows[at], column
        leaves_as = np.array([stunned, stunned + reserves, knocked_out, stunned])
        change = leaves_as - groups[:, *player] * (stunned + reserves + knocked_out + gone)
        np.add.at(totals, (at, boards.side[player]), change.T[..., None] * traits[player][:, None])
    return Squads(*totals.transpose(2, 3, 1, 0))


def _agility_table(boards):
    return boards.positions[0].edition in ("2016", "")


def _column(leaf: Leaf, player: str) -> int:
    return next((at for at, each in enumerate(leaf.position.pieces) if each.player == player), -1)


def _traits_2016(piece: Piece):
    return _traits(piece._replace(agility=6 - piece.agility))


def _traits(piece: Piece):
    skills = piece.skills
    known = piece.strength > 0
    return (
        1,
        (piece.value - 50) / 100,
        known * (piece.strength - 3),
        known * (3 - piece.agility),
        known * (piece.armour - 9),
        piece.movement - 6,
        "block" in skills or "wrestle" in skills,
        "dodge" in skills,
        "guard" in skills,
        ("mighty_blow" in skills) + ("claws" in skills) + ("piling_on" in skills),
        "stunty" in skills,
    )
