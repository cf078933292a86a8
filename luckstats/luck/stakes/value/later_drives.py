"""How the rest of a match goes from a kickoff, worked backwards from the final whistle.

In each turn the side that moves scores with some chance, which goes by who received, how long
ago, and which squad is stronger. A touchdown brings a new kickoff.
"""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from luckstats.games.blood_bowl.board_arrays import Numbers
from luckstats.model import OVERTIME, TURNS_A_HALF

Weights = Mapping[str, float]
"""The fitted numbers. `weights.toml` says what each means."""

MOST_LEAD = 5
STRENGTHS = np.linspace(-3, 3, 25)
"""Home's strength less away's, as log-odds of scoring in a turn."""
_LEADS = np.arange(-MOST_LEAD, MOST_LEAD + 1)
_AGES = 10
"""How many team turns of a drive are told apart. The last two repeat."""
_WEIGHTS = (
    "receiver_scores", "receiver_starts", "kicker_scores", "kicker_starts", "last_turn", "leading"
)  # fmt: skip


class Period(NamedTuple):
    """A half, and what follows it."""

    half: int
    receives_next_half: int
    overtime: bool
    sudden_death: bool


def outlooks(period: Period, weights: Weights) -> Numbers:
    """Home's win chance and the chance of a draw, at a kickoff in this period.

    The other axes are the team turns left, the side that receives, home's lead, and `STRENGTHS`.
    """
    return _outlooks(period, tuple(weights[name] for name in _WEIGHTS))


def _logistic(log_odds: Numbers) -> Numbers:
    chance: Numbers = (1 + np.tanh(log_odds / 2)) / 2
    return chance


@lru_cache(maxsize=32)
def _outlooks(period: Period, weights: tuple[float, ...]) -> Numbers:
    ending = _ending(period, weights)
    # These are by the age of the drive, and then by the side whose turn it is.
    usual, last = _scoring_chances(dict(zip(_WEIGHTS, weights, strict=True)))
    now = np.broadcast_to(ending[:, None, None], (2, *usual.shape))
    older = [*range(1, _AGES), _AGES - 2]
    higher, lower = (np.clip(_LEADS + by, -MOST_LEAD, MOST_LEAD) + MOST_LEAD for by in (1, -1))
    kickoffs = [now[:, 0]]
    for turns_left in range(1, 2 * TURNS_A_HALF + 1):
        scores = last if turns_left <= 2 else usual
        scored = np.stack([now[:, 0, 1][:, higher], now[:, 0, 0][:, lower]], axis=1)
        now = scores * scored[:, None] + (1 - scores) * now[:, older, ::-1]
        if period.half >= OVERTIME and period.sudden_death:
            now[..., _LEADS != 0, :] = ending[:, None, None, _LEADS != 0]
        kickoffs.append(now[:, 0])
    return np.stack(kickoffs, axis=1)


def _ending(period: Period, weights: tuple[float, ...]) -> Numbers:
    """The outlooks when the period has no turn left."""
    if period.half == 1:
        second = _outlooks(period._replace(half=2, receives_next_half=0), weights)
        return second[:, -1, period.receives_next_half]
    result = np.stack([(np.sign(_LEADS) + 1) / 2, _LEADS == 0])[..., None].repeat(len(STRENGTHS), 2)
    if period.half >= OVERTIME:
        result[1] = 0  # penalties, which are a toss of a coin
    elif period.overtime:
        overtime = _outlooks(period._replace(half=OVERTIME), weights)
        result[:, MOST_LEAD] = overtime[:, -1, :, MOST_LEAD].mean(axis=1)
    return result


def _scoring_chances(w: Weights) -> tuple[Numbers, Numbers]:
    """The chances of scoring in an ordinary turn, and in a side's last turn of the half."""
    age = np.arange(_AGES)
    early = 1 / (1 + age // 2) ** 2
    by_age = np.where(
        age % 2,
        w["kicker_scores"] - w["kicker_starts"] * early,
        w["receiver_scores"] - w["receiver_starts"] * early,
    )
    home_edge = STRENGTHS + w["leading"] * np.sign(_LEADS)[:, None]
    log_odds = by_age[:, None, None, None] + np.stack([home_edge, -home_edge])
    return _logistic(log_odds), _logistic(log_odds + w["last_turn"])
