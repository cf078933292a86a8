"""The ways with the least dodging to the ball or the end zone, for very many players at once.

`routes` finds one player's exact best. This is far quicker, as one backward pass serves a whole
side: it picks the way that a usual player would, and leaves the caller to price it for each.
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

# A way's cost is one 16-bit number, so that a minimum carries its description along. From the top:
# its pips (one for each dodge, and one for each tackle zone dodged into), its dodges, those of them
# that are away from Tackle, and which square around the ball it ends on.
_PIP, _DODGE, _TACKLED = 1 << 10, 1 << 6, 1 << 3
_NO_WAY = 48 * _PIP
_PIPS_AN_ASSIST = 2

_RING, _DETOUR = 6, 2
"""Ways to the ball are searched within so many squares of it, and for so many steps more."""

# What a player does to the squares around them. Eight of one kind don't carry into the next.
_ZONE, _TACKLE, _TAIL, _KINDS = 1, 1 << 4, 1 << 8, 1 << 4

Grid = NDArray[np.uint16]
"""Indexed by x, y and board."""


class Walkers(NamedTuple):
    row: Whole
    """Their position's."""
    side: Whole
    x: Whole
    y: Whole
    reach: Whole


class Paths(NamedTuple):
    """A walker has one for each number of steps that saves some dodging, and none out of range."""

    walker: Whole
    steps: Whole
    dodges: Whole
    zones: Whole
    """In all, on the squares that they dodge into. A Prehensile Tail counts as one."""
    tackled: Whole
    end: Whole
    """An index into `AROUND_X` and `AROUND_Y`, for a way to a carrier."""


def to_the_end_zone(boards: BoardArrays, walkers: Walkers) -> Paths:
    """With the ball, so an opponent who holds it now has been brought down."""
    one, pair = distinct_small(walkers.row * 2 + walkers.side)
    rows, sides = walkers.row[one], walkers.side[one]
    steps = min(walkers.reach.max(initial=0), MOST_STEPS)
    line = np.array(END_ZONES)
    # Both sides run towards x = 1. The grid has a border.
    x = abs(boards.x[rows] - line[sides, None]) + 1
    marks = _marks(boards, rows, sides) * ~boards.carrier[rows]
    shape = (steps + 3, WIDTH + 2)
    ground = _Ground(shape, x, boards.y[rows] + 1, marks)
    ground.wall[0] = ground.wall[:, 0] = ground.wall[:, -1] = _NO_WAY
    costs = np.full_like(ground.wall, _NO_WAY)
    costs[1] = 0
    start = (abs(walkers.x - line[walkers.side]) + 1, walkers.y + 1, ground.board[pair])
    return _ways(ground.walk(costs, (1, 1), (1, WIDTH), start, steps), walkers.reach)


def to_the_ball(
    boards: BoardArrays, walkers: Walkers, ball: tuple[Whole, Whole], assists: Whole, marked: Flags
) -> Paths:
    """Onto a loose ball, or to a square beside its carrier.

    `assists` are those that the carrier would get, by position and by square around them.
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
    ground = _Ground(
        (2 * middle + 1, 2 * middle + 1),
        x,
        np.where(inside, y, -1),
        _marks(boards, rows, sides),
        np.column_stack([left[rows], bottom[rows], held, pips]),
    )
    one, line = ground.example, np.arange(2 * middle + 1)[:, None]
    x, y = line + left[rows[one]], line + bottom[rows[one]]
    ground.wall |= _wall((x < 0) | (x >= LENGTH))[:, None]
    ground.wall |= _wall((y < 0) | (y >= WIDTH))
    ground.wall[middle, middle] = _wall(held[one])
    costs = np.full_like(ground.wall, _NO_WAY)
    costs[middle, middle] = _wall(held[one])
    beside = pips[one].T * _PIP + np.arange(len(AROUND_X))[:, None]
    costs[middle + AROUND_X, middle + AROUND_Y] = np.where(held[one], beside, _NO_WAY)
    ground.marked[[1, -2]] = ground.marked[:, [1, -2]] = 0
    offsets = np.array([walkers.x - ball[0][walkers.row], walkers.y - ball[1][walkers.row]])
    away = abs(offsets).max(axis=0)
    approach = np.maximum(away - _RING, 0)
    from_x, from_y = np.rint(offsets * (_RING / (_RING + approach))).astype(np.intp) + middle
    goals = (middle - 1, middle + 1)
    found = ground.walk(costs, goals, goals, (from_x, from_y, ground.board[pair]), _RING + _DETOUR)
    found += (marked & (away >= _RING)) * np.uint16(_PIP + _DODGE)
    ways = _ways(found, walkers.reach - approach)
    ways = ways._replace(steps=ways.steps + approach[ways.walker])
    return ways._replace(zones=ways.zones - pips[pair[ways.walker], ways.end])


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
    wall *= _NO_WAY
    return wall


class _Ground:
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
        self.wall.ravel()[at] = _NO_WAY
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
    """The least of each three by three, so one square smaller all round."""
    across = np.minimum(grid[:-2], grid[2:])
    np.minimum(across, grid[1:-1], out=across)
    least: Grid = np.minimum(across[:, :-2], across[:, 2:])
    np.minimum(least, across[:, 1:-1], out=least)
    return least


def _ways(costs: Grid, reach: Whole) -> Paths:
    better = (costs < _NO_WAY) & (np.arange(len(costs))[:, None] <= reach)
    better[1:] &= costs[1:] // _TACKLED < costs[:-1] // _TACKLED
    found = np.flatnonzero(better)
    steps, walker = np.divmod(found, max(len(reach), 1))
    cost = costs.take(found).astype(np.intp)
    dodges = cost % _PIP // _DODGE
    tackled, end = cost % _DODGE // _TACKLED, cost % _TACKLED
    return Paths(walker, steps, dodges, cost // _PIP - dodges, tackled, end)
