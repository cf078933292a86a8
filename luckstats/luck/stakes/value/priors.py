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
    "Scoring in this turn, from the best chance that the routes give": {
        "other_ways": Prior("how far a way with more than a run counts", 0.9, 0.02, most=1),
        "helpers": Prior("how much team-mates can clear the way", 0.5, 0.3),
        "scores_early": Prior("how often a sure run is made with turns to spare", 0.4, 0.2, most=1),
    },
    "Otherwise, the log-odds of scoring in this drive: ours less theirs": {
        "holding": Prior("holding the ball", 0.8, 0.5),
        "to_move": Prior("having a whole turn to play", 0.1, 0.2),
        "loose_to_move": Prior("more, when the ball is loose", 0.1, 0.2),
        "can_run": Prior("a carrier who has yet to move", 0.1, 0.2),
        "sack_now": Prior("the best blitz on the carrier in this turn", 0.6, 0.4),
        "sack_next": Prior("the same next turn, if nobody moved", 0.2, 0.3),
        "pickup_now": Prior("the best pickup in this turn", 0.2, 0.05),
        "pickup_next": Prior("the same next turn, unless they get there first", 0.3, 0.3),
        "near": Prior("players within five squares of the ball", 0.15, 0.2),
        "loose_near": Prior("more, when it is loose", 0.1, 0.2),
        "beside": Prior("tackle zones on it and round it, once the turn is played", 0.1, 0.2),
        "in_reach": Prior("players one move from it", 0.15, 0.2),
        "loose_goal_side": Prior("players between a loose ball and their own end", 0.05, 0.2),
        "sideline": Prior("off, for a carrier at the sideline", 0.05, 0.1),
        "prone": Prior("off, for each prone player", 0.03, 0.05),
        "stunned": Prior("off, for each stunned one", 0.06, 0.02),
        "many_stunned": Prior("off again, for a tenth of their number squared", 0.2, 0.02),
        "rerolls": Prior("team rerolls that there is time to use", 0.25, 0.025),
        "player": Prior("each player on the pitch, with most of a half to go", 0.15, 0.1),
        "quality": Prior("each 100,000 of their quality", 0.15, 0.15),
    },
    "The same: gains that a position doesn't show": {
        "minor": Prior("a minor skill roll that came off", 0.03, 0.03),
        "blitz": Prior("a Blitz, beyond the turn that it gives", 0.1, 0.2),
        "quick_snap": Prior("a Quick Snap", 0.05, 0.03),
        "perfect_defence": Prior("a Perfect or Solid Defence", 0.1, 0.05),
        "high_kick": Prior("a High Kick", 0.05, 0.03),
        "bribe": Prior("a bribe", 0.03, 0.03),
    },
    "The same: each side's own, against the half running out": {
        "usual": Prior("to start from", 0, 1, least=-inf),
        "own_ball": Prior("holding the ball", 0.2, 0.5, least=-inf),
        "loose_ball": Prior("nobody holds it", 0, 0.5, least=-inf),
        "distance": Prior("off, for ten squares to go", 0.2, 0.1),
        "carrier_distance": Prior("off again, when holding it", 0.3, 0.5),
        "carrier_speed": Prior("each square of the carrier's movement", 0.05, 0.1),
        "in_range": Prior("others within one move of the end zone", 0.3, 0.3),
        "score_next": Prior("the best way to score next turn, if nobody moved", 0.3, 0.5),
        "run_next": Prior("the carrier's run next turn, unless they are sacked", 0.5, 0.5),
        "last_chance": Prior("that best way again, when only one turn is left", 0.5, 0.3),
        "time": Prior("turns left", 0.5, 0.5, least=0.2),
        "behind": Prior("being behind in the second half", 0, 0.3, least=-inf),
        "hurry": Prior("off, for each turn short of those needed", 1.2, 0.5),
        "margin": Prior("turns needed beyond the run itself", 0.5, 0.5, least=-inf),
        "to_pick_up": Prior("more turns, for a loose ball", 0.5, 0.5),
        "to_win_the_ball": Prior("more turns, for one that they hold", 1, 0.5),
        "receivers": Prior("the share of the run that a pass can save", 0.3, 0.2, most=0.9),
    },
    "When that touchdown comes": {
        "slack": Prior("turns later than it could", 0.5, 0.5),
        "spare_turns": Prior("the share of spare turns that a scorer leaves", 0.6, 0.2, most=1),
        "spare_when_behind": Prior("the same, when behind", 0.7, 0.2, most=1),
    },
    "A player's quality, in 100,000s on top of their value": {
        "strength": Prior("each point of strength", 0.2, 0.15),
        "armour": Prior("each point of armour", 0.1, 0.03),
        "movement": Prior("each point of movement", 0.03, 0.07),
        "block": Prior("Block or Wrestle", 0.25, 0.15),
        "dodge": Prior("Dodge, without Stunty", 0.25, 0.2),
        "not_stunty": Prior("off, for Stunty", 0.15, 0.05),
    },
    # The first five are counted from these matches' turns: results alone say little about them.
    "Later drives: the log-odds of scoring in each turn": {
        "receiver_scores": Prior("for the side that received", -2.1, 0.08, least=-inf),
        "receiver_starts": Prior("off, in its first turn, and fading", 3, 0.15),
        "kicker_scores": Prior("for the side that kicked", -2.7, 0.08, least=-inf),
        "kicker_starts": Prior("off, in its first turn, and fading", 3.2, 0.15),
        "last_turn": Prior("in a side's last turn of the half", 2, 0.1),
        "leading": Prior("being ahead", 0, 0.2, least=-inf),
        "later_player": Prior("each player more", 0.1, 0.1),
        "later_quality": Prior("each 100,000 of quality more", 0.08, 0.1),
        "later_rerolls": Prior("this half's team rerolls", 0.1, 0.1),
        "bench": Prior("a twelfth player, as a share of one", 0.3, 0.2, most=1),
        "wakes_up": Prior(
            "a knocked-out player, as a share of one", 0.55, 0.1, least=0.3, most=0.8
        ),
    },
}
"""Each weight's prior, under the headings that `weights.toml` has."""
