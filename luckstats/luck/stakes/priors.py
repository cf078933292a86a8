"""Each fitted weight: what it means, our guess before any data, and its sensible range."""

from math import inf
from typing import NamedTuple


class Prior(NamedTuple):
    meaning: str
    value: float
    standard_deviation: float
    least: float = 0
    most: float = inf


PRIORS = {
    "A carrier who is one move from the end zone": {
        "clear_run": Prior("the chance of running it in this turn, if unmarked", 0.7, 0.3, most=1),
        "markers": Prior("how fast that falls with each marker", 0.4, 0.3),
        "next_run": Prior("the chance next turn, if nobody is in reach", 0.6, 0.3, most=1),
        "tacklers": Prior("how fast that falls with each opponent in reach", 0.4, 0.3),
    },
    "Otherwise, the log-odds of scoring in this drive: the ball": {
        "holding": Prior("holding it", 1.0, 1, least=-inf),
        "loose": Prior("nobody holds it", 0.0, 1, least=-inf),
        "chasing": Prior("they hold it", -1.0, 1, least=-inf),
        "receiving": Prior("about to receive", 1.5, 1, least=-inf),
        "kicking": Prior("about to kick", -1.0, 1, least=-inf),
        "distance": Prior("off, for ten squares to go", 0.6, 0.5),
        "holding_distance": Prior("off again, when holding it", 0.3, 0.5),
        "holding_ready": Prior(
            "players who can still get to it in this turn, when holding it", 0.3, 0.5
        ),
        "loose_ready": Prior("the same, when it is loose", 0.5, 0.5),
        "chasing_ready": Prior("the same, when they hold it", 0.5, 0.5),
        "marked": Prior("off, for markers on the carrier", 0.2, 0.3),
        "in_range": Prior("others within one move of the end zone", 0.2, 0.3),
    },
    "The same: ours less theirs": {
        "close": Prior("players beside the ball", 0.3, 0.3),
        "loose_close": Prior("more, when it is loose", 0.2, 0.3),
        "in_reach": Prior("players one move from the ball", 0.3, 0.3),
        "loose_in_reach": Prior("more, when it is loose", 0.2, 0.3),
        "prone": Prior("off, for each prone player", 0.05, 0.1),
        "stunned": Prior("off, for each stunned one", 0.1, 0.1),
        "to_act": Prior("players yet to act", 0.05, 0.1),
        "favour": Prior("a minor skill roll that came off", 0.05, 0.1),
        "player": Prior("each player on the pitch, with a whole half to go", 0.15, 0.2),
        "player_value": Prior("each 100,000 of their value", 0.15, 0.2),
        "reroll": Prior("team rerolls", 0.2, 0.2),
        "at_once": Prior("how many turns' worth of those three counts at once", 2, 2, most=8),
    },
    "The same: the clock": {
        "time": Prior("turns left", 0.7, 0.5, least=0.3),
        "hurry": Prior("off, for each turn short of those needed", 2, 1),
        "margin": Prior("turns needed beyond the run itself", 0, 0.5, least=-inf),
        "to_pick_up": Prior("more turns, for a loose ball", 0.3, 0.5),
        "to_win_the_ball": Prior("more turns, for one that they hold", 0.7, 0.5),
        "outlet": Prior("the share of the run that a receiver can save", 0.3, 0.3, most=0.9),
    },
    "After this drive, in touchdowns": {
        "next_half": Prior("receiving in the second half", 0.35, 0.2),
        "reply": Prior("receiving after conceding, with plenty of time", 0.5, 0.2),
        "spare_turns": Prior("the share of spare turns that a scorer leaves", 0.6, 0.2, most=1),
        "later_player": Prior("each player, for a half", 0.06, 0.1),
        "later_value": Prior("each 100,000 of value, for a half", 0.06, 0.1),
        "bench": Prior("a twelfth player, as a share of one", 0.3, 0.2, most=1),
        "wakes_up": Prior(
            "a knocked-out player, as a share of one", 0.55, 0.1, least=0.3, most=0.8
        ),
        "spread": Prior("the scale of a half's uncertainty", 0.45, 0.2, least=0.1),
        "spread_growth": Prior(
            "the power of time by which it grows", 0.5, 0.2, least=0.2, most=1.5
        ),
    },
    "Stakes": {
        "rerolls_taken": Prior("the share of a reroll's worth that coaches get", 0.7, 0.2, most=1),
        "shrinkage": Prior("the share taken off a stake while turns remain", 0, 0.1, most=0.5),
    },
}
"""Under the headings that `weights.toml` has."""
