"""Fitting the weights. Scoring needs none of this, nor scipy.

A few hundred results are too few to fit on alone. So each turn's win chance, plus the swings that
follow, is made to agree with the win chances of the turns after it, and through them with the
result (temporal differences). The dice are a randomised experiment, so the swings' part of this
finds what an outcome causes, and not merely what goes with it.
"""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse

from luckstats.errors import LuckstatsError
from luckstats.luck.stakes.branches import branches
from luckstats.luck.stakes.chance import Weights, drive_chances, win_chance
from luckstats.luck.stakes.priors import PRIORS
from luckstats.luck.stakes.situation import Viewpoint, at_the_kick, situations
from luckstats.luck.stakes.squads import Numbers
from luckstats.model import AWAY, HOME, TURNS_A_HALF, Kickoff, Match, Position, Turn

_TRACE_DECAY = 0.88
"""How much of a team turn's target comes from the turns beyond the next."""
_DRIVE_WEIGHT = 0.2
"""How much it matters to get each drive's scorer right, beside the match's winner."""
_PRIOR_WEIGHT = 0.2
_ROUNDS = 6
_FOLDS = 3
_PRIORS = {name: guess for group in PRIORS.values() for name, guess in group.items()}


def result(match: Match) -> float | None:
    """Home's: 1, a half or 0. None unless the match has positions and ran its two halves."""
    scores = [side.score for side in match.sides if side.score is not None]
    if len(scores) < 2 or not match.turns or match.turns[-1].turn < 2 * TURNS_A_HALF:
        return None
    return (float(np.sign(scores[HOME] - scores[AWAY])) + 1) / 2


def fit(matches: Sequence[Match]) -> dict[str, float]:
    """Matches that have no `result` must be left out."""
    weights = _fit_without_shrinkage(_TrainingSet(matches)) | {"shrinkage": _shrinkage(matches)}
    return {name: round(value, 3) + 0.0 for name, value in weights.items()}


def _fit_without_shrinkage(sample: "_TrainingSet") -> dict[str, float]:
    names = [name for name in _PRIORS if name != "shrinkage"]
    guess, deviation, least, most = np.array([_PRIORS[name][1:] for name in names]).T
    discounted = sample.discounted_sums(_TRACE_DECAY)

    def named(values: Numbers) -> dict[str, float]:
        return dict(zip(names, values.tolist(), strict=True)) | {"shrinkage": 0.0}

    def errors(values: Numbers, targets: Numbers) -> Numbers:
        weights = named(values)
        predicted = win_chance(sample.checkpoints, weights) + discounted @ sample.swings(weights)
        drives = drive_chances(sample.checkpoints, weights) - sample.scorers
        return np.concatenate(
            [
                targets - predicted,
                _DRIVE_WEIGHT * drives.ravel(),
                _PRIOR_WEIGHT * (values - guess) / deviation,
            ]
        )

    values = guess
    for _ in range(_ROUNDS):
        # Targets stand still within a round, or a model that never moves would fit them best.
        chances = win_chance(sample.checkpoints, named(values))
        targets = chances + discounted @ sample.changes(chances)
        values = optimize.least_squares(
            errors, values, bounds=(least, most), x_scale=deviation, max_nfev=2, args=(targets,)
        ).x
    return named(values)


def as_toml(weights: Weights, matches: int) -> str:
    lines = [f"# Fitted on {matches} matches by `python -m luckstats.fit`. See docs/stakes.md."]
    for heading, group in PRIORS.items():
        lines += ["", f"# {heading}"]
        for name, guess in group.items():
            lines.append(f"{name} = {weights[name]:.3f}".ljust(26) + f"# {guess.meaning}")
    return "\n".join(lines) + "\n"


def _shrinkage(matches: Sequence[Match]) -> float:
    """The share of a turn's swing that is gone by the final whistle.

    A fit flatters the matches that it has seen, so each is weighed by a fit on the others.
    """
    if len(matches) < _FOLDS:
        raise LuckstatsError(f"it takes at least {_FOLDS} whole matches with positions to fit on")
    gone = squares = 0.0
    for fold in range(_FOLDS):
        others = [match for at, match in enumerate(matches) if at % _FOLDS != fold]
        weights, unseen = (
            _fit_without_shrinkage(_TrainingSet(others)),
            _TrainingSet(matches[fold::_FOLDS]),
        )
        swings = unseen.swings(weights)
        unexplained = unseen.changes(win_chance(unseen.checkpoints, weights)) - swings
        gone -= np.dot(swings, np.asarray(unseen.discounted_sums(1) @ unexplained))
        squares += np.dot(swings, swings)
    return float(np.clip(gone / squares, _PRIORS["shrinkage"].least, _PRIORS["shrinkage"].most))


class _Checkpoint(NamedTuple):
    """A kickoff or the start of a turn."""

    position: Position
    after: int
    scorer: int | None
    """The side that went on to score in this drive."""


class _TrainingSet:
    """Every checkpoint of some matches, in order, as home sees it."""

    def __init__(self, matches: Sequence[Match]) -> None:
        found = branches(matches)
        if found is None:
            raise LuckstatsError("there is no whole match with positions to fit on")
        self._branches = found
        by_match = [_checkpoints(match) for match in matches]
        checkpoints = list(chain.from_iterable(by_match))
        self._lengths = list(map(len, by_match))
        self._ends = np.cumsum(self._lengths)
        self._results = [result(match) for match in matches]
        self.checkpoints = situations([Viewpoint(each.position, HOME) for each in checkpoints])
        self.scorers = np.array(
            [[each.scorer == side for each in checkpoints] for side in (HOME, AWAY)]
        )
        self._checkpoint_of = np.concatenate(
            [
                end - len(own) + _checkpoints_of_rolls(match, own)
                for match, own, end in zip(matches, by_match, self._ends, strict=True)
            ]
        )
        self._signs = np.array([1 if roll.side == HOME else -1 for roll in found.rolls])

    def swings(self, weights: Weights) -> Numbers:
        stakes = self._branches.stakes(weights)
        came_up = stakes[np.arange(len(stakes)), self._branches.came_up]
        swings = self._signs * (came_up - (stakes * self._branches.odds).sum(axis=1))
        return np.bincount(self._checkpoint_of, swings, self._ends[-1]).astype(np.float64)

    def changes(self, chances: Numbers) -> Numbers:
        """From each checkpoint's win chance to the next one's, or to the result."""
        following = np.roll(chances, -1)
        following[self._ends - 1] = self._results
        return following - chances

    def discounted_sums(self, decay: float) -> "sparse.csr_array[np.float64]":
        """Sums each checkpoint and the rest of its match, discounting later ones."""
        blocks = []
        for length in self._lengths:
            later = np.arange(length) - np.arange(length)[:, None]
            blocks.append(np.triu(float(decay) ** abs(later)))
        return sparse.csr_array(sparse.block_diag([sparse.coo_array(block) for block in blocks]))


def _checkpoints(match: Match) -> list[_Checkpoint]:
    checkpoints = []
    scorers = {drive.kickoff: drive.touchdown.side for drive in match.drives if drive.touchdown}
    scorer = None
    for event in match.events:
        if isinstance(event, Kickoff):
            scorer = scorers.get(event)
            if position := at_the_kick(match, event):
                checkpoints.append(_Checkpoint(position, event.after, scorer))
        elif isinstance(event, Turn):
            checkpoints.append(_Checkpoint(event.position, event.after, scorer))
    return checkpoints


def _checkpoints_of_rolls(match: Match, checkpoints: list[_Checkpoint]) -> NDArray[np.intp]:
    """The checkpoint before each weighed roll."""
    places = [roll.index for roll in match.rolls if roll.odds and roll.position]
    return np.maximum(np.searchsorted([each.after for each in checkpoints], places, "right") - 1, 0)
