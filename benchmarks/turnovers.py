"""How often the rules agree with the games on whether an activation was a turnover.

Blood Bowl 3 and 2 say when a turn ends in one. FUMBBL doesn't, but shows when play went on.
Folders as arguments take the place of the real replays.
"""

import sys
from collections import Counter
from itertools import pairwise
from pathlib import Path

import luckstats
from benchmarks.shared import Report
from luckstats.games.blood_bowl import turnovers
from luckstats.model import Activation, Kickoff, Touchdown, Turn, Turnover
from tests.support.helpers import REAL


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


def main(folders):
    counts = {name: Counter() for name in ("bb3", "bb2", "fumbbl")}
    for path in sorted(path for folder in folders for path in folder.iterdir()):
        match = luckstats.read(path)
        count = counts[match.format]
        for activation, by_the_rules, recorded, played_on in activations(match):
            if match.format == "fumbbl" and not played_on:
                continue
            agrees = by_the_rules == bool(recorded)
            count.update(all=1, agree=agrees, stated=bool(recorded))
            count.update(
                found=bool(recorded) and agrees, tied=bool(recorded) and recorded.roll is not None
            )
            if not agrees:
                said = "a turnover" if by_the_rules else "no turnover"
                where = f"turn {activation.turn}, roll {activation.after}"
                print(f"{path.name}, {where}: the rules say {said}", file=sys.stderr)
    with Report() as report:
        for name, count in counts.items():
            if count["all"]:
                share = 100 * count["agree"] / count["all"]
                report.row(
                    f"{name}: agreed, of {count['all']} activations", share, least=99, unit="%"
                )
                report.row(f"{name}: disagreed", count["all"] - count["agree"])
            if count["stated"]:
                for what, key in (("found by the rules", "found"), ("tied to a roll", "tied")):
                    report.row(f"{name}: {what}, of {count['stated']} turnovers", count[key])


if __name__ == "__main__":
    main([*map(Path, sys.argv[1:])] or [REAL / name for name in ("bb3", "bb2", "fumbbl", "season")])
