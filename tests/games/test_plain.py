"""The rolls of the game `dice`."""

import pytest

from luckstats.games import plain


def test_more_successes_than_dice_are_refused_as_such():
    with pytest.raises(ValueError, match="more successes than dice"):
        plain.roll(plain.die("d6"), target=3, successes=21, count=20, index=0, side=0, kind="hit")
