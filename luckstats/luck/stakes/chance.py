"""The chance of winning from a situation, in two steps that a coach could follow.

First, who scores in this drive, if anyone? Then, with that score and the players who are left,
how does the rest of the match go? Each side gets the same formula, so the two mirror each other.
"""

from collections.abc import Mapping

import numpy as np

from luckstats.luck.stakes.situation import Situations
from luckstats.luck.stakes.squads import Numbers, Squad
from luckstats.model import RUSHES, TURNS_A_HALF

Weights = Mapping[str, float]
"""The fitted numbers. `weights.toml` says what each means."""

_TEAM = 11
_RESERVE_VALUE = 0.4
"""What a player on the bench is usually worth, in 100,000s."""
_LEAST_SPREAD = 0.02
"""At the final whistle. It is not 0 only so that we can divide by it."""
_RUSH = 0.9
"""Between a 2+ with a reroll and one without."""
_CERTAIN = 50.0
"""Log-odds that stand for certainty."""


def win_chance(now: Situations, weights: Weights) -> Numbers:
    """For the viewpoint's side. A draw counts as half a win."""
    scores = drive_chances(now, weights)
    we_score, they_score = scores
    squad = Squad(*now.squad)
    lead = _ours_minus_theirs(now.score)[0]
    strength = _ours_minus_theirs(_lasting_strength(squad, weights))[0]
    next_half = TURNS_A_HALF * now.half_to_come[0]
    next_kick = weights["next_half"] * _ours_minus_theirs(now.receives_next_half)[0]

    def after(touchdowns: int, turns: Numbers, reply: Numbers) -> Numbers:
        halves = (turns + next_half) / TURNS_A_HALF
        margin = lead + touchdowns + reply + next_kick + strength * halves
        spread = weights["spread"] * halves ** weights["spread_growth"] + _LEAST_SPREAD
        return (_logistic((margin - 0.5) / spread) + _logistic((margin + 0.5) / spread)) / 2

    # Whoever concedes receives, and has what is left of the half to reply in.
    spare = weights["spare_turns"] * np.maximum(now.turns_left[::-1] - _turns_needed(now), 0)
    reply = weights["reply"] * spare / (spare + 2)
    nothing = np.zeros_like(lead)
    chance: Numbers = (
        we_score * after(1, spare[0], -reply[0])
        + they_score * after(-1, spare[1], reply[1])
        + (1 - we_score - they_score) * after(0, nothing, nothing)
    )
    return chance


def turns_to_come(now: Situations) -> Numbers:
    """For each side, after the one that is under way."""
    turns: Numbers = now.turns_left.mean(axis=0) + TURNS_A_HALF * now.half_to_come[0]
    return turns


def drive_chances(now: Situations, weights: Weights) -> Numbers:
    """Each side's chance of scoring in this drive."""
    odds = np.exp(np.clip(_log_odds_of_scoring(now, weights), -_CERTAIN, _CERTAIN))
    at_once = _runs_it_in(now, weights)
    chances: Numbers = at_once + (1 - at_once.sum(axis=0)) * odds / (1 + odds.sum(axis=0))
    return chances


def _runs_it_in(now: Situations, w: Weights) -> Numbers:
    """The chance that a carrier who is one move from the end zone simply gets there."""
    opponents = Squad(*now.squad[:, ::-1])
    rushes = np.clip(now.distance - (now.run - RUSHES), 0, RUSHES)
    this_turn = w["clear_run"] * _RUSH**rushes * np.exp(-w["markers"] * opponents.marking)
    next_turn = w["next_run"] * np.exp(-w["tacklers"] * opponents.in_reach)
    gets_there = np.maximum(
        np.where(now.distance <= now.run, this_turn, 0),
        np.where((now.distance <= now.pace + RUSHES) & (now.turns_left > 0), next_turn, 0),
    )
    chance: Numbers = now.holds * np.where(now.distance == 0, 1, gets_there)
    return chance


def _log_odds_of_scoring(now: Situations, w: Weights) -> Numbers:
    """Against nobody scoring before the half ends."""
    squad = Squad(*now.squad)
    in_play = 1 - now.receives.sum(axis=0)
    holds, chases = now.holds, now.holds[::-1]
    loose = in_play - holds - chases
    # A turn under way is worth as much of a turn as there are players, or squares, left in it.
    may_act = squad.to_act / (squad.to_act + 1)
    turns = now.turns_left + holds * now.run / (now.pace + RUSHES) + (1 - holds) * may_act
    ready = squad.ready / (squad.ready + 1)
    outlet = squad.in_range / (squad.in_range + 1)

    ball = (
        holds * (w["holding"] + w["holding_ready"] * ready)
        + loose * (w["loose"] + w["loose_ready"] * ready - w["loose_ready"] * ready[::-1])
        + chases * (w["chasing"] + w["chasing_ready"] * ready)
        + in_play * w["in_range"] * outlet
        - holds * w["marked"] * np.sqrt(squad.marking[::-1])
        + now.receives * w["receiving"]
        + now.receives[::-1] * w["kicking"]
        - now.distance * (w["distance"] + holds * w["holding_distance"]) / 10
    )
    around_the_ball = (
        (w["close"] + loose * w["loose_close"]) * _ours_minus_theirs(np.sqrt(squad.close + 0.5))
        + (w["in_reach"] + loose * w["loose_in_reach"])
        * _ours_minus_theirs(np.sqrt(squad.in_reach + 0.5))
        - w["prone"] * _ours_minus_theirs(squad.prone)
        - w["stunned"] * _ours_minus_theirs(squad.stunned)
        + w["to_act"] * _ours_minus_theirs(np.sqrt(squad.to_act))
        + w["favour"] * _ours_minus_theirs(now.favour)
    )
    # At a kickoff the best eleven that are fit will take the field.
    on_the_bench = np.maximum(squad.fit - _TEAM, 0)
    players = np.where(in_play, squad.on_pitch, squad.fit - on_the_bench)
    value = np.where(in_play, squad.pitch_value, squad.fit_value - _RESERVE_VALUE * on_the_bench)
    numbers = w["player"] * players + w["player_value"] * value + w["reroll"] * np.sqrt(now.rerolls)
    time_to_tell = np.minimum(turns + w["at_once"], TURNS_A_HALF) / TURNS_A_HALF

    spare = (
        turns
        - _turns_needed(now) * (1 - w["outlet"] * outlet)
        - loose * w["to_pick_up"]
        - chases * w["to_win_the_ball"]
    )
    clock = w["time"] * np.log(turns + 0.01) - np.logaddexp(0, w["hurry"] * (w["margin"] - spare))
    log_odds = ball + in_play * around_the_ball + _ours_minus_theirs(numbers) * time_to_tell + clock
    return np.where(turns > 0, log_odds, -_CERTAIN)


def _turns_needed(now: Situations) -> Numbers:
    return now.distance / (now.pace + RUSHES)


def _lasting_strength(squad: Squad, w: Weights) -> Numbers:
    """In touchdowns a half, from the players who can be fielded in later drives."""
    players = squad.fit + w["wakes_up"] * squad.knocked_out
    value = squad.fit_value + w["wakes_up"] * squad.knocked_out_value
    unused = (1 - w["bench"]) * np.maximum(players - _TEAM, 0)
    strength: Numbers = w["later_player"] * (players - unused) + w["later_value"] * (
        value - _RESERVE_VALUE * unused
    )
    return strength


def _ours_minus_theirs(pair: Numbers) -> Numbers:
    difference: Numbers = pair - pair[::-1]
    return difference


def _logistic(log_odds: Numbers) -> Numbers:
    chance: Numbers = (1 + np.tanh(log_odds / 2)) / 2
    return chance
