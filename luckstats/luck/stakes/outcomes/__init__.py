"""Every throw of a match's dice, with each outcome played forward by the rules.

Nothing here is fitted, and only a throw's `came_up` depends on its dice or on anything after them.
"""

from luckstats.luck.stakes.outcomes import kickoffs, loose_ball, rolls
from luckstats.luck.stakes.outcomes.complete_positions import PositionCompleter
from luckstats.luck.stakes.tree import Throw
from luckstats.model import Match


def throws(match: Match, completer: PositionCompleter | None = None) -> list[Throw]:
    """The throws in order of play. A caller who has the match's `completer` may pass it."""
    completer = completer or PositionCompleter(match)
    found = [*kickoffs.throws(match, completer), *loose_ball.throws(match, completer)]
    found += rolls.throws(match, completer, {throw.roll.index for throw in found if throw.roll})
    return sorted(found, key=lambda throw: (throw.after, throw.roll is not None))
