"""Fitting the weights. Scoring needs none of this, nor scipy.

A few hundred results are too few to fit on alone. So each checkpoint's outlook, plus the swings
that follow, is made to agree with the outlooks after it, and through them with the result
(temporal differences). The dice are a randomised experiment, so the swings' part of this finds what
an outcome causes, and not merely what goes with it. A turn's unexplained move is kept small too:
most of it is the formula's own noise.
"""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import optimize, sparse

from luckstats.errors import LuckstatsError
from luckstats.games.blood_bowl import after
from luckstats.games.blood_bowl.board_arrays import Numbers
from luckstats.luck.stakes import outcomes
from luckstats.luck.stakes.forest import Forest
from luckstats.luck.stakes.outcomes.complete_positions import PositionCompleter
from luckstats.luck.stakes.tree import Leaf, Throw
from luckstats.luck.stakes.value import formula
from luckstats.luck.stakes.value.features import features, joined
from luckstats.luck.stakes.value.later_drives import Weights
from luckstats.luck.stakes.value.priors import PRIORS
from luckstats.model import AWAY, HOME, TURNS_A_HALF, Activation, Kickoff, Match, Position, Turn

_TRACE_DECAY = 0.7
"""How much of a team turn's target comes from the turns beyond the next."""
_STEADINESS = 6.0
"""How much a turn's unexplained move matters, beside the error of a checkpoint's outlook."""
_DRAW_WEIGHT = 0.5
"""How much the chance of a draw matters, beside the win chance."""
_MID_TURN_WEIGHT = 0.3
_PRIOR_WEIGHT = 0.04
_MID_TURN = (3, 6, 9)
"""The activations of a turn that are checkpoints."""
_ROUNDS, _STEPS_A_ROUND = 8, 100
_NUDGE = 0.01
_PRIORS = {name: prior for group in PRIORS.values() for name, prior in group.items()}
_GUESS, _DEVIATION, _LEAST, _MOST = np.array([prior[1:] for prior in _PRIORS.values()]).T


def result(match: Match) -> float | None:
    """Home's result: 1, a half or 0. None unless the match has positions and ran two halves."""
    scores = [side.score for side in match.sides if side.score is not None]
    if len(scores) < 2 or not match.turns or match.turns[-1].turn < 2 * TURNS_A_HALF:
        return None
    return (float(np.sign(scores[HOME] - scores[AWAY])) + 1) / 2


def fit(matches: Sequence[Match]) -> dict[str, float]:
    """The fitted weights, by name. Matches that have no `result` must be left out."""
    if not matches:
        raise LuckstatsError("there is no whole match with positions to fit on")
    sample = _Sample([_MatchSample(match) for match in matches])
    values = _GUESS
    for _ in range(_ROUNDS):
        values = _improved(values, sample, _slopes(values, sample))
    return {name: round(value, 3) + 0.0 for name, value in _named(values).items()}


def as_toml(weights: Weights, matches: int) -> str:
    lines = [f"# Fitted on {matches} matches by `python -m luckstats.fit`. See docs/stakes.md."]
    for heading, group in PRIORS.items():
        lines += ["", f"# {heading}"]
        for name, prior in group.items():
            lines.append(f"{name} = {weights[name]:.3f}".ljust(28) + f"# {prior.meaning}")
    return "\n".join(lines) + "\n"


# The matches


class _Checkpoint(NamedTuple):
    """A kickoff, the start of a turn, or an activation."""

    position: Position
    turn: int
    """The place in `match.turns` of the last turn to have started, or -1."""
    after: int
    mid_turn: bool = False


class _MatchSample:
    def __init__(self, match: Match) -> None:
        completer = PositionCompleter(match)
        self.checkpoints, throws = _checkpoints(match, completer), outcomes.throws(match, completer)
        self.result = (result(match), result(match) == 0.5)
        branches = [(throw, branch) for throw in throws for branch in throw.branches]
        roots = [Leaf(each.position) for each in self.checkpoints]
        self.forest = Forest([*roots, *(branch.leads_to for _, branch in branches)])
        self.features = features(self.forest.leaves)
        surprises = [
            (branch.outcome == throw.came_up) - branch.ways / sum(b.ways for b in throw.branches)
            for throw, branch in branches
        ]
        places = [_checkpoint_before(throw, self.checkpoints) for throw, _ in branches]
        self._to_swings = sparse.csr_array(
            (surprises, (places, range(len(branches)))), shape=(len(roots), len(branches))
        )

    def course(self, of_leaves: Numbers) -> Numbers:
        """By checkpoint: the outlook, the swing from there to the next, and what is unexplained."""
        outlooks, stakes = np.split(self.forest.values(of_leaves).T, [len(self.checkpoints)])
        swings = self._to_swings @ stakes
        unexplained = np.diff(outlooks, axis=0, append=np.array([self.result])) - swings
        return np.array([outlooks, swings, unexplained])


class _Sample:
    def __init__(self, matches: Sequence[_MatchSample]) -> None:
        self._matches = matches
        self._features = joined([each.features for each in matches])
        self._starts = np.cumsum([len(each.features.lead) for each in matches])[:-1]
        self.mid_turn = np.array([c.mid_turn for each in matches for c in each.checkpoints])
        count = len(self.mid_turn)
        self.by_turn = sparse.csr_array(
            (np.ones(count), (np.cumsum(~self.mid_turn) - 1, np.arange(count)))
        )
        """Adds up the checkpoints of each turn, or of each kickoff."""
        turns = (np.array([c.turn for c in each.checkpoints]) for each in matches)
        blocks = [np.triu(_TRACE_DECAY ** abs(each - each[:, None])) for each in turns]
        self.from_then_on = sparse.csr_array(sparse.block_diag(list(map(sparse.coo_array, blocks))))
        """Adds up each checkpoint and the rest of its match, discounting later turns."""

    def course(self, values: Numbers) -> Numbers:
        of_leaves = np.split(formula.outlooks(self._features, _named(values)), self._starts, axis=1)
        parts = [each.course(own) for each, own in zip(self._matches, of_leaves, strict=True)]
        return np.concatenate(parts, axis=1)


def _checkpoints(match: Match, completer: PositionCompleter) -> list[_Checkpoint]:
    starts, found, turn, activations = completer.turn_starts(), [], -1, 0
    for event in match.events:
        if isinstance(event, Turn):
            turn, activations = turn + 1, 0
            found.append(_Checkpoint(starts[turn], turn, event.after))
        elif isinstance(event, Kickoff) and event.after < len(match.rolls):
            position = match.rolls[event.after].position
            if position and position.active is None:
                kick = after.drive_ended(completer.complete(position, event.after), 1 - event.side)
                found.append(_Checkpoint(kick, turn, event.after))
        elif isinstance(event, Activation) and event.position.active is not None and found:
            activations += 1
            if activations in _MID_TURN:
                position = completer.complete(event.position, event.after)
                found.append(_Checkpoint(position, turn, event.after, mid_turn=True))
    return found


def _checkpoint_before(throw: Throw, checkpoints: list[_Checkpoint]) -> int:
    """A bounce goes with the roll before it, and a kick with its kickoff."""
    place = throw.after if throw.roll or throw.kind == "kickoff" else throw.after - 1
    last = bisect_right(checkpoints, place, key=lambda each: each.after) - 1
    if throw.kind == "kickoff" and last > 0 and checkpoints[last].after == place:
        last -= throw.roll is None and checkpoints[last].position.active is not None
    return max(last, 0)


# The search


def _named(values: Numbers) -> dict[str, float]:
    return dict(zip(_PRIORS, values.tolist(), strict=True))


def _slopes(values: Numbers, sample: _Sample) -> Numbers:
    """The sample's course, and then its change for a standard deviation more of each weight."""
    course = sample.course(values)
    nudged = (sample.course(values + nudge) for nudge in np.diag(_NUDGE * _DEVIATION))
    return np.stack([course, *((each - course) / _NUDGE for each in nudged)], axis=-1)


def _improved(values: Numbers, sample: _Sample, slopes: Numbers) -> Numbers:
    """The best weights, if the course went on changing with them as it does here."""
    count = len(values)
    curvature = _PRIOR_WEIGHT * np.eye(count)
    # Each row is the pull on one weight: as it is now, and its change with each weight.
    pulls = -_PRIOR_WEIGHT * np.column_stack([(values - _GUESS) / _DEVIATION, np.eye(count)])
    by_checkpoint = np.where(sample.mid_turn, _MID_TURN_WEIGHT, 1)[:, None]
    for row, weight in enumerate((1, _DRAW_WEIGHT)):
        outlooks, swings, unexplained = slopes[:, :, row]
        # Targets stand still here, or a formula that never moves would fit them best.
        predicted = outlooks[:, 1:] + sample.from_then_on @ swings[:, 1:]
        errors, moves = sample.from_then_on @ unexplained, sample.by_turn @ unexplained
        weighted = weight * by_checkpoint * predicted
        steadying = weight * _STEADINESS * moves[:, 1:]
        pulls += weighted.T @ errors - steadying.T @ moves
        curvature += weighted.T @ predicted + steadying.T @ moves[:, 1:]

    root = np.linalg.cholesky(curvature).T
    least, most = (_LEAST - values) / _DEVIATION, (_MOST - values) / _DEVIATION
    change = np.zeros(count)
    for _ in range(_STEPS_A_ROUND):
        pull = pulls[:, 0] + pulls[:, 1:] @ change
        aim = root @ change + np.linalg.solve(root.T, pull)
        change = optimize.lsq_linear(root, aim, (least, most), method="bvls").x
    improved: Numbers = np.clip(values + _DEVIATION * change, _LEAST, _MOST)
    return improved
