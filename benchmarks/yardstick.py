"""How good a model of the stakes is, from plain numbers: quick enough to call while fitting."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from luckstats.model import HOME, Touchdown, Turn

LARGE_MOVE, NOTICED_FALL = 0.25, 0.05


class Course(NamedTuple):
    """How one match went, as home sees it. Each sequence has an item for each turn."""

    result: float
    chances: Sequence[float]
    turn_swings: Sequence[float]
    scorers: Sequence[int | None]
    swing: float


class Measures(NamedTuple):
    r_squared: float
    """Of the result on the swing."""
    slope: float
    squared_error: float
    """Of the win chance at turn starts."""
    zigzag: float
    """The correlation of one turn's unexplained move with the next's."""
    large_moves: float
    """The share of matches with an unexplained move of over 25 points."""
    costly_touchdowns: float
    """The share of turns with a touchdown in which the scorer's chance falls by over 5 points."""


def scorers(match):
    """The side that scored in each turn, or None."""
    found = []
    for event in match.events:
        if isinstance(event, Turn):
            found.append(None)
        elif isinstance(event, Touchdown) and found:
            found[-1] = event.side
    return found


def measures(courses):
    results = np.array([course.result for course in courses])
    swings = np.array([course.swing for course in courses])
    lengths = np.array([len(course.chances) for course in courses])
    match_of = np.repeat(np.arange(len(courses)), lengths)
    chances = np.concatenate([course.chances for course in courses])
    # The last turn moves to the result.
    moves = np.concatenate([(*course.chances[1:], course.result) for course in courses]) - chances
    unexplained = moves - np.concatenate([course.turn_swings for course in courses])
    has_next = match_of[:-1] == match_of[1:]
    sides = [side for course in courses for side in course.scorers]
    gains = [
        move if side == HOME else -move
        for move, side in zip(moves.tolist(), sides, strict=True)
        if side is not None
    ]
    return Measures(
        r_squared=r_squared(swings, results),
        slope=np.polyfit(swings, results, 1)[0],
        squared_error=np.mean((chances - results[match_of]) ** 2),
        zigzag=np.corrcoef(unexplained[:-1][has_next], unexplained[1:][has_next])[0, 1],
        large_moves=len(np.unique(match_of[abs(unexplained) > LARGE_MOVE])) / len(courses),
        costly_touchdowns=np.mean(np.array(gains) < -NOTICED_FALL),
    )


def r_squared(x, y):
    return np.corrcoef(x, y)[0, 1] ** 2


def slopes(results, swings):
    """The result's slope on each column of swings, all fitted at once, and its standard error."""
    columns = np.column_stack([swings, np.ones(len(results))])
    fitted, *_ = np.linalg.lstsq(columns, results)
    variance = np.var(results - columns @ fitted, ddof=columns.shape[1])
    errors = np.sqrt(variance * np.diag(np.linalg.pinv(columns.T @ columns)))
    return fitted[:-1], errors[:-1]
