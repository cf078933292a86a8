"""Plain dice: how often the headline says "1 in 20" of fair and of biased logs, and its speed.

python -m benchmarks.dice [LOGS]
"""

import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np

import luckstats
from luckstats.games import plain
from luckstats.luck.analysis import Analysis
from luckstats.luck.figure import Degree
from luckstats.model import Match, Side
from luckstats.report.data import analysis_json


class Shape(NamedTuple):
    title: str
    dice: tuple[str, ...]
    throws: int
    """Of each die, by each thrower."""
    throwers: int = 1
    target: int | None = None
    weights: tuple[float, ...] = ()
    """A bias: what the chances of the first thrower's highest faces are multiplied by."""


FAIR = (
    Shape("A coin, 100 throws", ("d2",), 100),
    Shape("A d6, 12 throws", ("d6",), 12),
    Shape("A d6, 120 throws", ("d6",), 120),
    Shape("A d20, 500 throws", ("d20",), 500),
    Shape("A d100, 50 throws", ("d100",), 50),
    Shape("2d6, two games of 60", ("2d6",), 60, 2),
    Shape("3d6, 30 throws", ("3d6",), 30),
    Shape("Two sides, 100 d6 at 4+", ("d6",), 100, 2, 4),
    Shape("Four throwers, 20 d20 at 12+", ("d20",), 20, 4, 12),
    Shape("Four throwers, 15 each of d8 and d20", ("d8", "d20"), 15, 4),
    Shape("Twenty throwers, 30 d20", ("d20",), 30, 20),
)
BIASED = (
    Shape("A d6 with half as many sixes again, 1,000 throws", ("d6",), 1000, weights=(1.5,)),
    Shape("A d6 heavy on 3 and 4, 120 throws", ("d6",), 120, weights=(2.5, 2.5, 1, 1)),
    Shape("A d20 with twice the 20s, 1,000 throws", ("d20",), 1000, weights=(2,)),
    Shape("A d100 with 20 times the 100s, 50 throws", ("d100",), 50, weights=(20,)),
    Shape("2d6 with twice the 7s, 300 throws", ("2d6",), 300, weights=(2, 1, 1, 1, 1, 1)),
    Shape("One of six with twice the 11s to 20s, 150 d20", ("d20",), 150, 6, 11, (2,) * 10),
)


def simulate(shape: Shape, random: np.random.Generator) -> Match:
    rolls = []
    for side in range(shape.throwers):
        for die in map(plain.die, shape.dice):
            chances = np.array(die.ways, float)
            if shape.weights and side == 0:
                chances[-len(shape.weights) :] *= shape.weights
            thrown = random.choice(die.numbers, shape.throws, p=chances / chances.sum()).tolist()
            for at in range(0, len(thrown), plain.MOST_IN_A_HANDFUL):
                dice = thrown[at : at + plain.MOST_IN_A_HANDFUL]
                fields = {"index": len(rolls), "side": side, "kind": "throw"}
                rolls.append(plain.roll(die, dice, target=shape.target, **fields))
    sides = tuple(Side(coach=f"Thrower {side + 1}") for side in range(shape.throwers))
    return Match(format="roll-log", system=plain.game(shape.dice), sides=sides, rolls=tuple(rolls))


def claims(shape: Shape, logs: int) -> float:
    random = np.random.default_rng(28)
    findings = (Analysis(simulate(shape, random)).finding for _ in range(logs))
    return sum(found.degree == Degree.FAVOURED for found in findings) / logs


def seconds_to_score(throws: int) -> float:
    numbers = np.random.default_rng(throws).integers(1, 21, throws)
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "d20.csv")
        log.write_text("".join(f"{number}\n" for number in numbers), encoding="utf-8")
        start = time.process_time()
        analysis_json(Analysis(luckstats.read(log, die="d20")))
        return time.process_time() - start


def main() -> None:
    logs = int(sys.argv[1]) if len(sys.argv) > 1 else 2000
    for title, shapes, each in (("Fair", FAIR, logs), ("Biased", BIASED, logs // 10)):
        print(f'{title} logs, {each:,} of each: the share headlined "1 in 20" or rarer')
        for shape in shapes:
            print(f"  {claims(shape, each):6.1%}  {shape.title}")
    seconds_to_score(100)  # imports
    ratio = seconds_to_score(100_000) / np.mean([seconds_to_score(10_000 + n) for n in range(3)])
    print(f"100,000 d20 take {ratio:.1f} times as long as 10,000 (at most 12)")
    sys.exit(int(ratio > 12))


if __name__ == "__main__":
    main()
