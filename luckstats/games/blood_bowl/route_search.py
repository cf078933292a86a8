"""The backward pass behind `routes`: many players' runs at once, over the squares within reach.

A prize is a square where a run may end, with the rolls that are still needed there.
A square's value is the best chance of a prize from there, with so many squares of movement left.
Its array has an axis for each thing that can be spent, and then one for the squares of all runs.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from luckstats.games.blood_bowl import plays, rerolls
from luckstats.games.blood_bowl.board import Board
from luckstats.games.blood_bowl.board_arrays import Flags, Numbers, Whole, pass_chances
from luckstats.games.blood_bowl.plays import Part, Step
from luckstats.model import END_ZONES, LENGTH, WIDTH, Kind, Piece, Square

Steps = tuple[Step, ...]

_TEAM, _DODGE, _SURE_FEET, _PRO, _BREAK_TACKLE = range(5)
_AXIS_SKILLS = ("dodge", "sure_feet", "pro")
_DIRECTIONS = np.array([(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (1, -1), (-1, 1), (-1, -1)])
_TIE = 1e-12
"""Of two routes whose chances are this close, the shorter is shown."""


class Route(NamedTuple):
    chance: float = 0.0
    player: str | None = None
    """None if the chance is 0."""
    path: tuple[Square, ...] = ()
    """The squares entered while no reroll is needed. After one, another way may be better."""


class Run(NamedTuple):
    """One player, and what they are to reach."""

    board: Board
    piece: Piece
    start: Square
    reach: int
    """The squares that they can still move, rushes included."""
    rushes: int
    stand_up: Steps
    """The roll to stand up, if they need one."""
    skills: frozenset[str]
    """The player's skills, less the once-a-turn ones that they have used."""
    team_rerolls: int
    prizes: Mapping[Square, Steps]
    """Where the run may end, each with the rolls that are still needed there."""
    blitz: bool
    """Whether the prize takes a square of movement."""

    def part(self, steps: Steps) -> Part:
        part = Part(steps, self.skills, rerolls.loner_target(self.piece) or rerolls.USUAL_LONER)
        return part._replace(skills=plays.skills_that_count(part))

    def rush(self) -> Step:
        return Step(Kind.RUSH, self.board.rush(self.piece).target)


def search(runs: Sequence[Run]) -> list[Route]:
    """Each run's best route. Runs that have the same skills to spend share their arrays."""
    alike: defaultdict[tuple[int, ...], list[int]] = defaultdict(list)
    for place, run in enumerate(runs):
        has = [skill in run.skills for skill in _AXIS_SKILLS]
        has.append(run.board.break_tackle(run.piece) > 0)
        alike[tuple(1 + each for each in has)].append(place)
    found: dict[int, Route] = {}
    for skill_axes, places in alike.items():
        group = [runs[place] for place in places]
        shape = (1 + max(run.team_rerolls for run in group), *skill_axes)
        found.update(zip(places, _Search(group, shape).routes(), strict=True))
    return [found[place] for place in range(len(runs))]


class _Search:
    """The squares are numbered through all the runs. The number -1 is any that can't be entered."""

    def __init__(self, runs: list[Run], shape: tuple[int, ...]) -> None:
        self.runs, self.shape = runs, shape
        grids = [run.board.grids(run.piece) for run in runs]
        starts = np.array([run.start for run in runs])
        reach = np.array([run.reach for run in runs])
        corners = [list(zip(*run.prizes, strict=True)) for run in runs]
        from_start = _distances(starts, starts)
        to_prize = _distances(
            np.array([(min(xs), min(ys)) for xs, ys in corners]),
            np.array([(max(xs), max(ys)) for xs, ys in corners]),
        )
        useful = from_start + to_prize <= reach[:, None, None]
        useful &= ~np.array([each.taken for each in grids]) | (from_start == 0)
        self.run, self.x, self.y = at = np.nonzero(useful)

        numbers = np.full((len(runs), LENGTH + 2, WIDTH + 2), -1)  # with a border
        numbers[self.run, self.x + 1, self.y + 1] = np.arange(len(self.run))
        self.number = numbers[:, 1:-1, 1:-1]
        self.starts = self.number[np.arange(len(runs)), starts[:, 0], starts[:, 1]]
        self.neighbours = numbers[
            self.run, self.x + 1 + _DIRECTIONS[:, :1], self.y + 1 + _DIRECTIONS[:, 1:]
        ]
        self.neighbours[:, _dead_ends(runs)[at] & (from_start[at] > 0)] = -1
        self.least_left, self.most_left = to_prize[at], reach[self.run] - from_start[at]

        self.marked = np.array([each.marked for each in grids])[at]
        self.no_tackle = ~np.array([each.tackle for each in grids])[at]
        self.entering = np.array([each.entering for each in grids])[at]
        self.leaving = np.array([each.leaving for each in grids])[at]

        # These are by run.
        self.break_tackle = np.array([each.break_tackle for each in grids])
        self.rush = pass_chances(np.array([each.rush for each in grids]))
        self.rushes = np.array([run.rushes for run in runs])
        self.team = np.array([run.team_rerolls for run in runs])
        loner = np.array([rerolls.loner_target(run.piece) for run in runs])
        self.loner = np.where(loner > 0, pass_chances(loner), 1.0)
        self.pro = pass_chances(np.array([run.board.edition.pro_target for run in runs]))

    def routes(self) -> list[Route]:
        squares = len(self.run)
        values = np.zeros((*self.shape, squares + 1))
        steps_to_go = np.zeros(squares + 1)
        prizes, worth, worth_after_a_rush = self._prizes()
        is_blitz = np.array([run.blitz for run in self.runs])[self.run[prizes]]
        next_squares = []
        for left in range(max(run.reach for run in self.runs) + 1):
            next_square = np.full(squares, -1)
            if left:
                here = np.flatnonzero((self.least_left <= left) & (left <= self.most_left))
                ways = self._step(values, here, left)
                to = self.neighbours[:, here]
                way = (self._unspent(ways, here) - _TIE * steps_to_go[to]).argmax(axis=0)
                next_square[here] = to[way, np.arange(len(here))]
                steps_to_go[here] = steps_to_go[next_square[here]] + 1
                values[..., here] = ways.max(axis=-2)

            prize = np.where(left <= self.rushes[self.run[prizes]], worth_after_a_rush, worth)
            prize *= (left >= is_blitz) & (left <= self.most_left[prizes])
            going_on = values[..., prizes]
            stops = prizes[self._unspent(prize - going_on, prizes) > -_TIE]
            next_square[stops], steps_to_go[stops] = -1, 0
            values[..., prizes] = np.maximum(prize, going_on)
            next_squares.append(next_square)

        chances = self._unspent(self._stand_up(values[..., self.starts]), self.starts).tolist()
        return [
            Route(chance, run.piece.player, self._path(start, next_squares[run.reach :: -1]))
            if chance
            else Route()
            for run, start, chance in zip(self.runs, self.starts, chances, strict=True)
        ]

    def _prizes(self) -> tuple[NDArray[np.intp], Numbers, Numbers]:
        """The prizes' squares, their values, and their values to a player with only rushes left."""
        squares, plain, rushed = [], [], []
        for numbers, run in zip(self.number, self.runs, strict=True):
            edition = run.board.position.edition
            rush = (run.rush(),) if run.blitz else ()
            worth = {
                steps: [_worth(run.part(one), self.shape, edition) for one in (steps, rush + steps)]
                for steps in set(run.prizes.values())
            }
            for square, steps in run.prizes.items():
                if numbers[square] >= 0:
                    squares.append(numbers[square])
                    plain.append(worth[steps][0])
                    rushed.append(worth[steps][1])
        return np.array(squares), np.stack(plain, axis=-1), np.stack(rushed, axis=-1)

    def _step(self, values: Numbers, here: NDArray[np.intp], left: int) -> Numbers:
        """The worth of a step in each direction. Its rush comes before its dodge."""
        ways = values[..., self.neighbours[:, here]]
        dodges = np.flatnonzero(self.marked[here])
        if dodges.size:
            start = here[dodges]
            run = self.run[start]
            target = self.entering[self.neighbours[:, start]] + self.leaving[start]
            ways[..., dodges] = self._throw(
                ways[..., dodges],
                run,
                pass_chances(target),
                skill=(_DODGE, self.no_tackle[start]),
                with_break_tackle=pass_chances(target - self.break_tackle[run]),
            )
        rushes = np.flatnonzero(left <= self.rushes[self.run[here]])
        if rushes.size:
            run = self.run[here[rushes]]
            ways[..., rushes] = self._throw(
                ways[..., rushes], run, self.rush[run], skill=(_SURE_FEET, True)
            )
        return ways

    def _stand_up(self, standing: Numbers) -> Numbers:
        passes = [plays.bare_chance((Part(run.stand_up),)) for run in self.runs]
        return self._throw(standing, np.arange(len(self.runs)), np.array(passes))

    def _throw(
        self,
        after: Numbers,
        run: NDArray[np.intp],
        passes: Numbers,
        skill: tuple[int, Flags | bool] | None = None,
        with_break_tackle: Numbers | None = None,
    ) -> Numbers:
        """The worth before a die. `skill` is the axis that rerolls it, and where that works."""
        passed = again = passes * after
        if self.shape[_BREAK_TACKLE] == 1:
            with_break_tackle = None
        if with_break_tackle is not None:  # it is chosen once the die has been seen
            close, broke = with_break_tackle - passes, _spending(after, _BREAK_TACKLE)
            again = passed + close * broke
        reroll = _spending(again, _TEAM) * self.loner[run]
        for axis, works in ((_PRO, self.pro[run]), *([skill] if skill else [])):
            if self.shape[axis] > 1:
                np.maximum(reroll, _spending(again, axis) * works, out=reroll)
        before: Numbers = passed + (1 - passes) * reroll
        if with_break_tackle is not None:
            before += close * np.maximum(broke - reroll, 0)
        return before

    def _unspent(self, values: Numbers, squares: NDArray[np.intp]) -> Numbers:
        """The values for a player who has spent no reroll or skill on the way."""
        by_team_rerolls = values[:, -1, -1, -1, -1]
        return by_team_rerolls[self.team[self.run[squares]], ..., np.arange(len(squares))].T

    def _path(self, square: int, next_squares: list[Whole]) -> tuple[Square, ...]:
        path = []
        for next_square in next_squares:
            square = next_square[square]
            if square < 0:
                break
            path.append(Square(int(self.x[square]), int(self.y[square])))
        return tuple(path)


def _distances(low: Whole, high: Whole) -> Whole:
    """For each of these rectangles, the steps to it from every square."""
    x, y = (
        np.maximum(low[:, axis, None] - line, line - high[:, axis, None]).clip(0)
        for axis, line in enumerate((np.arange(LENGTH), np.arange(WIDTH)))
    )
    steps: Whole = np.maximum(x[:, :, None], y[:, None, :])
    return steps


def _dead_ends(runs: list[Run]) -> Flags:
    """A loose ball would have to be picked up, and a carrier in the end zone has scored."""
    ends = np.zeros((len(runs), LENGTH, WIDTH), dtype=np.bool_)
    for place, run in enumerate(runs):
        position = run.board.position
        if position.carrier == run.piece.player:
            ends[place, END_ZONES[run.piece.side]] = True
        elif ball := position.ball:
            ends[place, ball.x : ball.x + 1, ball.y : ball.y + 1] = True
    return ends


def _spending(values: Numbers, axis: int) -> Numbers:
    """The worth with one fewer along this axis, and 0 where there is none to spend."""
    spent = np.zeros_like(values)
    spent.swapaxes(0, axis)[1:] = values.swapaxes(0, axis)[:-1]
    return spent


@lru_cache(maxsize=4096)
def _worth(part: Part, shape: tuple[int, ...], edition: str) -> Numbers:
    """The chance of a prize's rolls, for whatever the player arrives with."""
    worth = np.empty(shape)
    for team, *left in product(*map(range, shape[:_BREAK_TACKLE])):
        spent = {skill for skill, has in zip(_AXIS_SKILLS, left, strict=True) if not has}
        play = (part._replace(skills=part.skills - spent),)
        worth[(team, *left)] = plays.chance(play, team, edition)
    return worth
