"""Every throw of a match's dice, with each outcome played forward by the rules.

Nothing here is fitted, and only a throw's `came_up` depends on its dice or on anything after them.
"""

from luckstats.luck.stakes.outcomes import rolls
from luckstats.luck.stakes.outcomes.filling import Filler
from luckstats.luck.stakes.tree import Throw
from luckstats.model import Match, Position


def throws(match: Match) -> list[Throw]:
    """In order of play."""
    return list(rolls.throws(match, Filler(match)))


def turn_starts(match: Match) -> list[Position]:
    """The position of each of `match.turns`, filled in as the throws' leaves are."""
    return Filler(match).turn_starts()
