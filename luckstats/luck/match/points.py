"""What the dice were worth on the scoreboard of a pack that keeps the score."""

import math

from luckstats.model import HOME, ChartThrow, Match


def points_worth(match: Match) -> float | None:
    """Home's lead less what fair dice give on average. None with no scoreboard, or no one rival."""
    worths = [
        roll.detail.worth if roll.side == HOME else -roll.detail.worth
        for roll in match.rolls
        if isinstance(roll.detail, ChartThrow) and roll.detail.worth is not None
    ]
    return math.fsum(worths) if worths and len(match.sides) <= 2 else None


def point_name(match: Match) -> str:
    """What the scoreboard counts."""
    return "goal" if match.game == "soccer-dice" else "point"
