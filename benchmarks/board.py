"""How often the board gives the recorded target or block dice, on first rolls, and what it misses.

It reads the real replays, or the folders that are given as arguments.
"""

import sys
from collections import Counter
from pathlib import Path

import luckstats
from benchmarks.shared import Report
from luckstats.games.blood_bowl.board import Need
from luckstats.games.blood_bowl.explanations import explain, possible_needs
from tests.support.helpers import REAL
from tests.support.recorded import bar, first_rolls

FOLDERS = ("fumbbl", "season", "training", "bb2", "bb3")


def cause(match, roll):
    """As much as the position can tell of why it was missed."""
    answer = next(possible_needs(match, roll), None)
    if answer is None:
        return "no answer: a square or the ball's flight is unknown, or it is out of range"
    piece = roll.position.piece(roll.player)
    if piece and "ball_and_chain" in piece.skills:
        return "Ball & Chain"
    if isinstance(answer, Need):
        easier = roll.target < answer.total
    else:
        recorded = -len(roll.faces) if roll.detail.defender_chooses else len(roll.faces)
        easier = recorded > (-answer.dice if answer.defender_chooses else answer.dice)
    effect = "bonus" if easier else "penalty"
    if roll.cause == "foul":
        return f"a {effect} to a foul that the position doesn't hold"
    return f"a {effect} that the position doesn't hold"


def main(folders):
    rolls, misses, causes = Counter(), Counter(), Counter()
    for folder in map(Path, folders or [REAL / name for name in FOLDERS]):
        for path in sorted(folder.iterdir()):
            match = luckstats.read(path)
            for roll in first_rolls(match):
                rolls[match.format, roll.kind] += 1
                if explain(match, roll) is None:
                    misses[match.format, roll.kind] += 1
                    causes[match.format, match.edition, roll.kind, cause(match, roll)] += 1
    with Report() as report:
        for (format, kind), count in sorted(rolls.items()):
            missed, least = misses[format, kind], bar(format, kind)
            name = f"{format}, {kind}: {count - missed:,} of {count:,} given. Missed"
            report.row(name, 100 * missed / count, most=least and 100 - least, unit="%")
        print("\n| Missed | Cause | Rolls |\n|---|---|---|")
        for (format, edition, kind, reason), count in sorted(causes.items()):
            print(f"| {format} {edition}, {kind} | {reason} | {count} |")


if __name__ == "__main__":
    main(sys.argv[1:])
