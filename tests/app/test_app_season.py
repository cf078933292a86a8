"""The app's season tells matches apart as a league does."""

import pytest

import luckstats
from luckstats.app.season import Seasons
from tests.support.helpers import log
from tests.support.leagues import typed_rows

ROWS = typed_rows(40, coaches=["Me", "Ann"])
OTHER = typed_rows(10, game=2, coaches=["Me", "Bea"])
COPIES = {
    "exported after a few rolls": ROWS[:8],
    "an early row deleted": ROWS[:3] + ROWS[4:],
    "an early die corrected": [*ROWS[:3], "Ann,pickup,6,4", *ROWS[4:]],
    "a name corrected": [row.replace("Ann", "Anne") for row in ROWS],
}


def season(*logs):
    seasons = Seasons()
    notes = [seasons.add(luckstats.score(luckstats.read(log(*rows).encode()))) for rows in logs]
    (mine,) = seasons.of_most_frequent()
    return mine["title"], mine["figures"][0][1], sum(map(bool, notes))


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("copy", COPIES)
def test_two_exports_of_one_game_count_once(copy, order):
    assert season(*[ROWS, COPIES[copy]][::order], OTHER) == ("Me, over 2 matches", "25", 1)


def test_a_rematch_counts():
    rematch = typed_rows(40, game=3, coaches=["Me", "Ann"])
    assert season(ROWS, rematch, OTHER) == ("Me, over 3 matches", "45", 0)
