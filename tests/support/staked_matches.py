"""Matches for the tests of the stakes: a made-up scene, and real ones of every format."""

from functools import cache
from itertools import product

import pytest

from luckstats.games.blood_bowl.editions import EDITIONS
from luckstats.luck.stakes import weigh
from luckstats.model import Piece, Player, PlayerState, Side, Square
from luckstats.readers.recorder import Recorder
from luckstats.readers.timeline import PitchState
from tests.support.helpers import (
    needs_shared,
    real,
    real_names,
    sample_analysis,
    sample_match,
)

VARIED = [
    "sample",
    *(
        pytest.param(name, marks=[needs_shared, pytest.mark.slow])
        for name in real_names("bb3", "bb2", "fumbbl")
    ),
]


def match_of(name):
    return sample_match() if name == "sample" else real(name)


@cache
def stakes_of(name):
    return sample_analysis().stakes if name == "sample" else weigh(real(name))


def scene(*, turn=4, carrier_at=12, rerolls=0, apothecaries=0, lead=0, skills=()):
    """Eleven a side in home's turn. h0 has the ball, and a0 stands next to h1."""
    made = Recorder(EDITIONS["2020"])
    board = made.timeline.board = PitchState(rerolls=[rerolls, 0], apothecaries=[0, apothecaries])
    lineman = {"value": 70, "movement": 6, "strength": 3, "agility": 3, "passing": 4, "armour": 9}
    for side, number in product((0, 1), range(11)):
        name = f"{'ha'[side]}{number}"
        made.add_player(Player(id=name, side=side, name=name, skills=frozenset(skills)))
        square = Square(10 - side, 1 + number) if name != "h0" else Square(carrier_at, 13)
        board.pieces[name] = Piece(
            name, side, PlayerState.STANDING, square, True, **lineman, skills=frozenset(skills)
        )
    board.ball, board.carrier = board.pieces["h0"].square, "h0"
    half = 1 if turn <= 8 else 2
    made.timeline.score = (lead, 0)
    made.timeline.start_turn(half, turn, 1)
    made.timeline.start_turn(half, turn, 0)
    return made


def weigh_scene(made):
    return weigh(made.match("fumbbl", [Side(coach="A"), Side(coach="B")]))
