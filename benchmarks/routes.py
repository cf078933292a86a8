"""How long the routes and the threats take: `python -m benchmarks.routes REPLAY...`."""

import sys
import timeit
from functools import partial
from time import process_time

import luckstats
from luckstats.games.blood_bowl.board_arrays import BoardArrays
from luckstats.games.blood_bowl.routes import best_runs
from luckstats.luck.stakes import outcomes
from luckstats.luck.stakes.forest import Forest
from luckstats.luck.stakes.threats import threats
from luckstats.model import Position


def leaves(path: str) -> list[Position]:
    """The positions that a match's dice could have led to."""
    throws = outcomes.throws(luckstats.read(path))
    forest = Forest([branch.leads_to for throw in throws for branch in throw.branches])
    return list({id(leaf.position): leaf.position for leaf in forest.leaves}.values())


def main(paths: list[str]) -> None:
    matches = list(filter(None, map(leaves, paths)))
    count = sum(map(len, matches))
    print(f"{count:,} positions, asked a match at a time, best of five")
    for name, ask in (
        ("exact runs", best_runs),
        ("as arrays", BoardArrays),
        ("as arrays, and all their threats", lambda positions: threats(BoardArrays(positions))),
    ):
        timers = (timeit.Timer(partial(ask, each), timer=process_time) for each in matches)
        seconds = sum(min(timer.repeat(5, number=1)) for timer in timers)
        print(f"{name}: {seconds / count * 1e6:.0f} ms a thousand")


if __name__ == "__main__":
    main(sys.argv[1:])
