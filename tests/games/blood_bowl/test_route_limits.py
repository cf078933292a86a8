"""A damaged file's numbers must not make the search for a route endless."""

import pytest

from luckstats.games.blood_bowl import routes
from tests.support.boards import board, piece


@pytest.mark.parametrize(
    ("movement", "rerolls", "chance"), [(6, 10**8, 8 / 9), (10**8, 0, 2 / 3), (10**8, 10**8, 8 / 9)]
)
def test_a_run_with_one_dodge_and_absurd_numbers(movement, rerolls, chance):
    runner = piece(0, 21, 7, movement=movement)
    fields = {"ball": runner.square, "carrier": runner.player, "rerolls": (rerolls, 0)}
    position = board("2020", runner, piece(1, 20, 7), **fields).position
    assert routes.scoring_runs([position]) == [pytest.approx(chance)]
