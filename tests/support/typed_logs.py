"""Reading a few rows as a roll log."""

import pytest

import luckstats
from tests.support.helpers import log

WIDE = "coach,kind,dice,target,player,reroll,turn"


def read(*rows, header=WIDE, game=None):
    return luckstats.read(log(*rows, header=header).encode(), game=game)


def refusal(*rows, **how):
    with pytest.raises(luckstats.ReadError) as error:
        read(*rows, **how)
    return str(error.value)
