"""The paths with the least dodging to the ball or the end zone, for very many players at once.

`routes` finds one player's exact best. This is far quicker, as one backward pass serves a whole
side: it picks a typical player's path, and the caller works out each player's chance on it.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from luckstats.games.blood_bowl.ball import DIRECTIONS
from luckstats.games.blood_bowl.board_arrays import (
    BoardArrays,
    Flags,
    Whole,
    distinct_rows,
    distinct_small,
)
from luckstats.model import END_ZONES, LENGTH, WIDTH

MOST_STEPS = 14
AROUND_X, AROUND_Y = np.array(DIRECTIONS).T

# A path's cost is one 16-bit number, so that a minimum carries its details along. From the top bit:
# its pips (one for each dodge, and one for each tackle zone dodged into), its dodges, those of them
# that are away from Tackle, and which square around the ball it ends on.
_PIP, _DODGE, _TACKLED = 1 << 10, 1 << 6, 1 << 3
_NO_PATH = 48 * _PIP
_PIPS_AN_ASSIST = 2

_RING, _DETOUR = 6, 2
"""Paths to the ball are searched within `_RING` squares of it, for `_RING + _DETOUR` steps."""

# What a player adds to the squares around them. Each has four bits, so eight can't overflow.
_ZONE, _TACKLE, _TAIL, _KINDS = 1, 1 << 4, 1 << 8, 1 << 4

Grid = NDArray[np.uint16]
"""Indexed by x, y and board."""


class Walkers(NamedTuple):
    row: Whole
    """The row of the walker's position."""
    side: Whole
    x: Whole
    y: Whole
    reach: Whole


class Paths(NamedTuple):
    """The paths within each walker's reach: the shortest, and each longer one that is easier."""

    walker: Whole
    steps: Whole
    dodges: Whole
    zones: Whole
    """The tackle zones on all the squares dodged into. A Prehensile Tail counts as one."""
    tackled: Whole
    end: Whole
    """An index into `AROUND_X` and `AROUND_Y`, for a path to a carrier."""


def to_the_end_zone(boards: BoardArrays, walkers: Walkers) -> Paths:
    """Paths to score. The walker will have the ball, so its present carrier marks nobody."""
    one, pair = distinct_small(walkers.row * 2 + walkers.side)
    rows, sides = walkers.row[one], walkers.side[one]
    steps = min(walkers.reach.max(initial=0), MOST_STEPS)
    line = np.array(END_ZONES)
    # Both sides run towards x = 1. The grid has a border.
    x = abs(boards.x[rows] - line[sides, None]) + 1
    marks = _marks(boards, rows, sides) * ~boards.carrier[rows]
    shape = (steps + 3, WIDTH + 2)
    step_costs = _StepCosts(shape, x, boards.y[rows] + 1, marks)
    step_costs.wall[0] = step_costs.wall[:, 0] = step_costs.wall[:, -1] = _NO_PATH
    costs = np.full_like(step_costs.wall, _NO_PATH)
    costs[1] = 0
    start = (abs(walkers.x - line[walkers.side]) + 1, walkers.y + 1, step_costs.board[pair])
    return _paths(step_costs.walk(costs, (1, 1), (1, WIDTH), start, steps), walkers.reach)


def to_the_ball(
    boards: BoardArrays, walkers: Walkers, ball: tuple[Whole, Whole], assists: Whole, marked: Flags
) -> Paths:
    """Paths onto a loose ball, or to a square beside its carrier.

    `assists` counts the carrier's assists, by position and by square around the carrier.
    A walker from afar goes straight to the ring, with one dodge if they are `marked`.
    """
    one, pair = distinct_small(walkers.row * 2 + walkers.side)
    rows, sides = walkers.row[one], walkers.side[one]
    middle = _RING + 1  # The ball is in the middle of every grid.
    left, bottom = ball[0] - middle, ball[1] - middle
    held = boards.carrier[rows].sum(axis=1) > 0
    pips = _PIPS_AN_ASSIST * assists[rows]
    x, y = boards.x[rows] - left[rows, None], boards.y[rows] - bottom[rows, None]
    inside = boards.on_pitch[rows] & (np.maximum(abs(x - middle), abs(y - middle)) <= _RING)
    step_costs = _StepCosts(
        (2 * middle + 1, 2 * middle + 1),
        x,
        np.where(inside, y, -1),
        _marks(boards, rows, sides),
        np.column_stack([left[rows], bottom[rows], held, pips]),
    )
    one, line = step_costs.example, np.arange(2 * middle + 1)[:, None]
    x, y = line + left[rows[one]], line + bottom[rows[one]]
    step_costs.wall |= _wall((x < 0) | (x >= LENGTH))[:, None]
    step_costs.wall |= _wall((y < 0) | (y >= WIDTH))
    step_costs.wall[middle, middle] = _wall(held[one])
    costs = np.full_like(step_costs.wall, _NO_PATH)
    costs[middle, middle] = _wall(held[one])
    beside = pips[one].T * _PIP + np.arange(len(AROUND_X))[:, None]
    costs[middle + AROUND_X, middle + AROUND_Y] = np.where(held[one], beside, _NO_PATH)
    step_costs.marked[[1, -2]] = step_costs.marked[:, [1, -2]] = 0
    offsets = np.array([walkers.x - ball[0][walkers.row], walkers.y - ball[1][walkers.row]])
    away = abs(offsets).max(axis=0)
    approach = np.maximum(away - _RING, 0)
    from_x, from_y = np.rint(offsets * (_RING / (_RING + approach))).astype(np.intp) + middle
    goals = (middle - 1, middle + 1)
    found = step_costs.walk(
        costs, goals, goals, (from_x, from_y, step_costs.board[pair]), _RING + _DETOUR
    )
    found += (marked & (away >= _RING)) * np.uint16(_PIP + _DODGE)
    paths = _paths(found, walkers.reach - approach)
    paths = paths._replace(steps=paths.steps + approach[paths.walker])
    return paths._replace(zones=paths.zones - pips[pair[paths.walker], paths.end])


def beside(grid: Grid) -> Grid:
    """For each square, the sum of the eight around it."""
    across = grid.copy()
    across[1:] += grid[:-1]
    across[:-1] += grid[1:]
    total = across - grid
    total[:, 1:] += across[:, :-1]
    total[:, :-1] += across[:, 1:]
    return total


def _marks(boards: BoardArrays, rows: Whole, sides: Whole) -> Whole:
    marks = boards.each(
        lambda piece: (
            _ZONE
            + _TACKLE * ("tackle" in piece.skills)
            + _TAIL * ("prehensile_tail" in piece.skills)
        )
    ).astype(np.int16)
    against: Whole = (marks * boards.has_tackle_zone)[rows] * (boards.side[rows] != sides[:, None])
    return against


def _wall(where: Flags) -> Grid:
    wall = where.astype(np.uint16)
    wall *= _NO_PATH
    return wall


class _StepCosts:
    """What each step costs. Rows that are alike within the grid share one board."""

    def __init__(
        self, shape: tuple[int, int], x: Whole, y: Whole, marks: Whole, more: Whole | None = None
    ) -> None:
        inside = (x >= 0) & (x < shape[0]) & (y >= 0) & (y < shape[1])
        squares, marks = np.where(inside, x * shape[1] + y, -1), marks * inside
        self.example, self.board = distinct_rows(squares, marks, *([] if more is None else [more]))
        count = len(self.example)
        inside = inside[self.example]
        at = (squares[self.example] * count + np.arange(count)[:, None])[inside]
        self.wall, around = np.zeros((2, *shape, count), np.uint16)
        self.wall.ravel()[at] = _NO_PATH
        around.ravel()[at] = marks[self.example][inside]
        around = beside(around)
        zones = around & (_KINDS - 1)
        self.marked = _wall(zones > 0)
        self.entering = zones * np.uint16(_PIP)
        self.entering += _PIP + _DODGE
        self.leaving = (around & _TACKLE * (_KINDS - 1) > 0) * np.uint16(_TACKLED)
        if marks.max(initial=0) >= _TAIL:
            self.leaving += (around >= _TAIL) * np.uint16(_PIP)

    def walk(
        self,
        costs: Grid,
        goal_xs: tuple[int, int],
        goal_ys: tuple[int, int],
        start: tuple[Whole, Whole, Whole],
        steps: int,
    ) -> Grid:
        """The cost from each start, for each number of steps. `costs` begins with the goals'."""
        length, width, _ = costs.shape
        starts = np.ravel_multi_index(start, costs.shape, mode="clip")
        found = [costs.take(starts)]
        for step in range(1, steps + 1):
            # Only the squares so near to a goal can change.
            x, end_x = max(goal_xs[0] - step, 1), min(goal_xs[1] + step + 1, length - 1)
            y, end_y = max(goal_ys[0] - step, 1), min(goal_ys[1] + step + 1, width - 1)
            here, near = np.s_[x:end_x, y:end_y], np.s_[x - 1 : end_x + 1, y - 1 : end_y + 1]
            onward = np.maximum(costs[near], self.wall[near])
            walking = _least_nearby(onward)
            np.maximum(walking, self.marked[here], out=walking)
            onward += self.entering[near]
            dodging = _least_nearby(onward)
            dodging += self.leaving[here]
            np.minimum(walking, dodging, out=walking)
            np.minimum(costs[here], walking, out=costs[here])
            found.append(costs.take(starts))
        return np.array(found)


def _least_nearby(grid: Grid) -> Grid:
    """The minimum of each 3 by 3 block, in a grid that is one square smaller all round."""
    across = np.minimum(grid[:-2], grid[2:])
    np.minimum(across, grid[1:-1], out=across)
    least: Grid = np.minimum(across[:, :-2], across[:, 2:])
    np.minimum(least, across[:, 1:-1], out=least)
    return least


def _paths(costs: Grid, reach: Whole) -> Paths:
    better = (costs < _NO_PATH) & (np.arange(len(costs))[:, None] <= reach)
    better[1:] &= costs[1:] // _TACKLED < costs[:-1] // _TACKLED
    found = np.flatnonzero(better)
    steps, walker = np.divmod(found, max(len(reach), 1))
    cost = costs.take(found).astype(np.intp)
    dodges = cost % _PIP // _DODGE
    tackled, end = cost % _DODGE // _TACKLED, cost % _TACKLED
    return Paths(walker, steps, dodges, cost // _PIP - dodges, tackled, end)
