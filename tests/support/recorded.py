"""What real replays recorded, to set beside what the rules give."""

from itertools import pairwise

from luckstats.games.blood_bowl import turnovers
from luckstats.games.blood_bowl.explanations import EXPLAINED
from luckstats.model import Activation, Kickoff, Touchdown, Turn, Turnover

WITH_A_BAR = ("dodge", "rush", "pickup", "block")


def bar(format, kind):
    """In percent."""
    if kind in WITH_A_BAR:
        return 99 if format == "fumbbl" else 98
    return None


def first_rolls(match):
    return [
        roll
        for roll in match.rolls
        if roll.kind in EXPLAINED and not roll.reroll and (roll.target or roll.faces)
    ]


def activations(match):
    """Each one, whether the rules make it a turnover, and the turnover on record, if any."""
    events = match.events
    marks = [at for at, each in enumerate(events) if isinstance(each, Activation | Turn | Kickoff)]
    for start, stop in pairwise(marks):
        first, then, between = events[start], events[stop], events[start:stop]
        if not isinstance(first, Activation) or first.side != first.position.active:
            continue
        recorded = next((each for each in between if isinstance(each, Turnover)), None)
        scored = any(isinstance(each, Touchdown) for each in between)
        rolls = match.rolls[first.after : (recorded or then).after]
        rolls = [roll for roll in rolls if roll.position.active is not None]
        lost_ball = False if scored else _lost_ball(first, rolls, then)
        by_the_rules = _sent_off(rolls) or turnovers.judge(
            rolls, first.side, turnovers.RULES[match.edition], lost_ball=lost_ball
        )
        yield first, bool(by_the_rules), recorded, isinstance(then, Activation)


def _lost_ball(activation, rolls, then):
    if isinstance(then, Kickoff):  # the half is over, and the ball is gone
        return None
    side, before = activation.side, [activation.position, *(roll.position for roll in rolls)]
    had_it = any(position.possession == side for position in before)
    return had_it and turnovers.ball_ends_turn(side, then.position.possession)


def _sent_off(rolls):
    return any(map(turnovers.is_spotted, rolls)) and not any(map(turnovers.is_bribed, rolls))
