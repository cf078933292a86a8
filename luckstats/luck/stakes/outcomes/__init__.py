"""Every throw of a match's dice, with each outcome played forward by the rules.

Nothing here is fitted, and only a throw's `came_up` depends on its dice or on anything after them.
"""

from luckstats.luck.stakes.outcomes import kickoffs, loose_ball, rolls
from luckstats.luck.stakes.outcomes.filling import Filler
from luckstats.luck.stakes.tree import Throw
from luckstats.model import Match, Position


def throws(match: Match) -> list[Throw]:
    """In order of play."""
    filler = Filler(match)
    found = [*kickoffs.throws(match, filler), *loose_ball.throws(match, filler)]
    found += rolls.throws(match, filler, {throw.roll.index for throw in found if throw.roll})
    return sorted(found, key=lambda throw: (throw.after, throw.roll is not None))


def turn_starts(match: Match) -> list[Position]:
    """The position of each of `match.turns`, filled in as the throws' leaves are."""
    return Filler(match).turn_starts()
