"""How long the routes take: `python -m benchmarks.routes REPLAY...`."""

import sys
import time

import luckstats
from luckstats.games.blood_bowl import routes
from luckstats.model import Position


def main(paths: list[str]) -> None:
    matches: list[list[Position]] = []
    for path in paths:
        match = luckstats.read(path)
        matches.append([roll.position for roll in match.rolls if roll.position])
    count = sum(map(len, matches))
    print(f"{count:,} positions before rolls, asked a match at a time")
    for ask in (routes.best_runs, routes.best_pickups, routes.best_blitzes):
        start = time.process_time()
        open_ = sum(best.chance > 0 for positions in matches for best in ask(positions))
        each = (time.process_time() - start) / count
        print(f"{ask.__name__}: {each * 1e6:.0f} ms a thousand; {open_ / count:.0%} have a chance")


if __name__ == "__main__":
    main(sys.argv[1:])
