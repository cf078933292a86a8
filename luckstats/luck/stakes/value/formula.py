"""The chance of each result from a position, in two steps that a coach could follow.

First, who scores in this drive, if anyone, and when? Then `later_drives` says how the match goes
on from that score. Each side gets the same formula, so the two mirror each other.
"""

from collections.abc import Iterable

import numpy as np

from luckstats.games.blood_bowl.board_arrays import Numbers, Whole
from luckstats.luck.stakes.value import later_drives
from luckstats.luck.stakes.value.features import FAVOURS, Edges, Features, Prospects
from luckstats.luck.stakes.value.later_drives import MOST_LEAD, STRENGTHS, Period, Weights
from luckstats.luck.stakes.value.squads import Traits
from luckstats.model import AWAY, HOME, TURNS_A_HALF

_TEAM = 11
_CERTAIN = 50.0
"""Log-odds that stand for certainty."""


def outlooks(now: Features, w: Weights) -> Numbers:
    """Two rows: home's win chance, in which a draw counts half, and the chance of a draw."""
    needed = _turns_needed(now, w)
    at_once = _scores_in_this_turn(now, w)
    odds = now.can_score_later * np.exp(_log_odds_of_scoring_later(now, needed, w))
    later = (1 - at_once.sum(axis=0)) * odds / (1 + odds.sum(axis=0))

    kickoff = _Kickoffs(now, w)
    all_turns = now.turns_left.sum(axis=0)
    in_play = (1 - (at_once + later).sum(axis=0)) * kickoff(0, HOME, 0)
    for side, other, gain in ((HOME, AWAY, 1), (AWAY, HOME, -1)):
        # Whoever concedes receives, and has what is left of the half to reply in.
        waiting = 1 - now.active[side]
        in_play += at_once[side] * kickoff(all_turns - waiting, other, gain)
        hurries = np.where(gain * now.lead < 0, w["spare_when_behind"], w["spare_turns"])
        most = np.maximum(now.turns_left[side] - 1, 0)
        spare = hurries * np.clip(now.turns[side] - needed[side] - w["slack"], 0, most)
        moves_last = np.clip(now.turns_left[other] - now.turns_left[side] + waiting, 0, 1)
        turns, share = 2 * spare.astype(int) + moves_last, spare % 1
        sooner, slower = kickoff(turns + 2, other, gain), kickoff(turns, other, gain)
        in_play += later[side] * (share * sooner + (1 - share) * slower)

    home_receives = np.where(now.receives.any(axis=0), now.receives[HOME], 0.5)
    between_drives = home_receives * kickoff(all_turns, HOME, 0)
    between_drives += (1 - home_receives) * kickoff(all_turns, AWAY, 0)
    return np.where(now.in_play, in_play, between_drives)


class _Kickoffs:
    """Looks up how the match goes on from a kickoff, between the squads that each leaf has."""

    def __init__(self, now: Features, w: Weights) -> None:
        codes = np.ravel_multi_index(tuple(now.period), now.period.max(axis=1) + 1)
        _, firsts, self._period = np.unique(codes, return_index=True, return_inverse=True)
        periods = [Period(*each) for each in now.period[:, firsts].T.tolist()]
        tables = np.stack([later_drives.outlooks(period, w) for period in periods], axis=1)
        self._shape, self._table, self._lead = tables.shape[1:], tables.reshape(2, -1), now.lead
        strength = _lasting_strength(now, w)
        place = np.interp(strength[HOME] - strength[AWAY], STRENGTHS, range(len(STRENGTHS)))
        self._weaker = np.minimum(place.astype(int), len(STRENGTHS) - 2)
        self._share = place - self._weaker

    def __call__(self, team_turns: Whole | int, receiver: int, gain: int) -> Numbers:
        """The outlook with so many team turns left in the half, and `gain` added to home's lead."""
        index = self._period, team_turns, receiver, self._lead + gain + MOST_LEAD, self._weaker
        at = np.ravel_multi_index(index, self._shape, mode="clip")
        weaker, stronger = self._table.take(at, axis=1), self._table.take(at + 1, axis=1)
        outlook: Numbers = weaker + self._share * (stronger - weaker)
        return outlook


def _scores_in_this_turn(now: Features, w: Weights) -> Numbers:
    """In a half's last turn the best way is tried. Before that, a coach can wait for a better."""
    best = now.run_now + w["other_ways"] * (now.score_now - now.run_now)
    best = best ** (1 / (1 + w["helpers"] * now.helpers))
    chance = np.where(now.turns_left > 0, w["scores_early"] * best**2, best)
    return np.where(now.has_scored.any(axis=0), now.has_scored, chance)


def _turns_needed(now: Features, w: Weights) -> Numbers:
    chases = now.holds[::-1]
    loose = 1 - now.holds - chases
    run = now.turns_to_run * (1 - w["receivers"] * now.receivers)
    return run + loose * w["to_pick_up"] + chases * w["to_win_the_ball"]


def _log_odds_of_scoring_later(now: Features, needed: Numbers, w: Weights) -> Numbers:
    """Each side's log-odds of scoring, against nobody scoring before the half ends."""
    edge = _weighted((*Edges._fields, *FAVOURS), now.edges, w)
    players = w["player"] * now.on_pitch[0] + w["quality"] * _quality(now.on_pitch, w)
    time_to_tell = np.minimum(now.turns + 2, TURNS_A_HALF) / TURNS_A_HALF
    log_odds = (
        _weighted(Prospects._fields, now.prospects, w)
        + np.array([edge, -edge])
        + (players - players[::-1]) * time_to_tell
        - np.logaddexp(0, w["hurry"] * (w["margin"] + needed - now.turns))
    )
    clipped: Numbers = np.clip(log_odds, -_CERTAIN, _CERTAIN)
    return clipped


def _lasting_strength(now: Features, w: Weights) -> Numbers:
    """Each side's strength in later drives, from its fieldable players and this half's rerolls."""
    players = now.fit[0] + w["wakes_up"] * now.knocked_out[0]
    quality = _quality(now.fit, w) + w["wakes_up"] * _quality(now.knocked_out, w)
    unused = (1 - w["bench"]) * np.maximum(players - _TEAM, 0)
    this_half = now.turns_left / np.where(now.period[0] == 1, 2 * TURNS_A_HALF, TURNS_A_HALF)
    strength: Numbers = (
        w["later_player"] * (players - unused)
        + w["later_quality"] * quality * (1 - unused / (2 * _TEAM))  # the worst sit out
        + w["later_rerolls"] * np.sqrt(now.rerolls + 1) * this_half
    )
    return strength


def _quality(group: Numbers, w: Weights) -> Numbers:
    """The total quality of a group of players, in 100,000s of value."""
    value, others = group[1], group[2:]
    quality: Numbers = value + _weighted(Traits._fields[1:], others, w)
    return quality


def _weighted(names: Iterable[str], rows: Numbers, w: Weights) -> Numbers:
    total: Numbers = np.einsum("i,i...->...", [w[name] for name in names], rows)
    return total
