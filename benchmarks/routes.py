"""How long the routes and the threats take: `python -m benchmarks.routes REPLAY...`."""

import sys
import time

import luckstats
from luckstats.games.blood_bowl.boards import Boards
from luckstats.games.blood_bowl.routes import best_runs
from luckstats.luck.stakes.threats import threats
from luckstats.model import Position


def main(paths: list[str]) -> None:
    matches: list[list[Position]] = []
    for path in paths:
        match = luckstats.read(path)
        matches.append([roll.position for roll in match.rolls if roll.position])
    count = sum(map(len, matches))
    print(f"{count:,} positions before rolls, asked a match at a time")
    for name, ask in (
        ("exact runs", best_runs),
        ("as arrays", Boards),
        ("as arrays, and all their threats", lambda positions: threats(Boards(positions))),
    ):
        start = time.process_time()
        for positions in filter(None, matches):
            ask(positions)
        print(f"{name}: {(time.process_time() - start) / count * 1e6:.0f} ms a thousand")


if __name__ == "__main__":
    main(sys.argv[1:])
