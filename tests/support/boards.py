"""Made-up pieces and positions, and small random scenes of them."""

import random

from luckstats.games.blood_bowl.board import Board
from luckstats.model import (
    LENGTH,
    WIDTH,
    Piece,
    PlayerState,
    Position,
    Square,
    Weather,
)


def piece(side, x, y, skills="", **fields):
    plain = Piece(f"{x},{y}", side, PlayerState.STANDING, Square(x, y), True, 50, 6, 3, 3, 4, 9)
    return plain._replace(skills=frozenset(skills.split()), **fields)


def board(edition, *pieces, **fields):
    position = Position(
        1, (1, 0), 0, (0, 0), 0, 1, None, None, None, pieces, (0, 0), False, (0, 0), edition
    )
    return Board(position._replace(**fields))


def position(*pieces, edition="2020", **fields):
    return board(edition, *pieces, **fields).position


def carrying(runner, *others, **fields):
    return position(runner, *others, ball=runner.square, carrier=runner.player, **fields)


def around(square):
    squares = (Square(square.x + x, square.y + y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y)
    return [each for each in squares if 0 <= each.x < LENGTH and 0 <= each.y < WIDTH]


def scene(seed):
    """A runner near a corner, among a few opponents, and a free square."""
    rng = random.Random(seed)
    start, goal, *others = rng.sample([(x, y) for x in range(21, 26) for y in range(4)], 6)
    skills = rng.sample(["dodge", "sure_feet", "sprint", "break_tackle", "loner", "pro", "x"], 3)
    runner = piece(0, *start, " ".join(skills), movement=rng.choice([1, 2]), strength=4)
    opponents = [piece(1, *at, rng.choice(["", "", "tackle", "prehensile_tail"])) for at in others]
    fields = {
        "edition": rng.choice(["2016", "2020", "2025"]),
        "rerolls": (rng.randrange(3), 0),
        "weather": rng.choice([Weather.NICE, Weather.BLIZZARD]),
    }
    return runner, opponents[: rng.choice([1, 4, 4])], Square(*goal), fields


SCENES = [scene(seed) for seed in range(12)]
