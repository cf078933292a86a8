"""Playing an outcome forward, from the situation before a roll to the one that it would leave."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from luckstats.luck.stakes.effects import Effect, StateChances
from luckstats.luck.stakes.situation import (
    USUAL_MOVEMENT,
    Situations,
    Viewpoint,
    situations,
    squares_left,
)
from luckstats.luck.stakes.squads import Numbers, PlayerArrays, Squad
from luckstats.model import Piece

_US, _THEM = 0, 1


class PendingRoll(NamedTuple):
    """A roll about to be thrown, as its own side sees it."""

    view: Viewpoint
    player: Piece | None
    opponent: Piece | None
    effects: tuple[Effect, ...]
    can_reroll: float
    """The chance that a coach who wants a reroll gets one."""


class _Participant(NamedTuple):
    """What one of a roll's two players adds to their squad."""

    share: Squad
    value: Numbers
    movement: Numbers
    squares_left: Numbers
    carries: Numbers
    is_known: Numbers


def played_forward(pending: Sequence[PendingRoll]) -> Situations:
    """A column for each effect of each roll, in order."""
    roll_of = np.repeat(np.arange(len(pending)), [len(each.effects) for each in pending])
    before = situations([each.view for each in pending]).columns(roll_of)
    effect = _as_arrays([effect for each in pending for effect in each.effects])
    squad, holds, run = before.squad.copy(), before.holds.copy(), before.run.copy()

    players = _participants([(each.player, each.view) for each in pending], roll_of)
    opponents = _participants([(each.opponent, each.view) for each in pending], roll_of)
    for side, part, state in ((_US, players, effect.player), (_THEM, opponents, effect.opponent)):
        changes = sum(state)
        squad[:, side] += part.is_known * np.array(_share_after(state, part)) - changes * np.array(
            part.share
        )
        holds[side] *= 1 - part.carries * (changes - state.idle)
        run[side] *= 1 - part.carries * changes

    holds *= 1 - np.maximum(effect.drops_ball, effect.takes_ball)
    holds[_US] += effect.takes_ball
    holds *= 1 - before.receives.sum(axis=0)  # catching a kickoff is left to chance, as is the kick
    pace = before.pace.copy()
    pace[_US] = np.where(effect.takes_ball, players.movement, pace[_US])
    run[_US] = np.where(effect.takes_ball, players.squares_left, run[_US])
    run[_US] = np.where(effect.gains, USUAL_MOVEMENT, run[_US])
    gained = np.clip(before.distance[_US] - 1, 0, effect.gains)

    goes_on = 1 - np.array([effect.ends_our_turn, effect.ends_their_turn])
    after = Squad(*np.maximum(squad, 0))
    after = after._replace(to_act=after.to_act * goes_on, ready=after.ready * goes_on)
    nothing = np.zeros_like(gained)
    return replace(
        before,
        squad=np.array(after),
        holds=holds,
        pace=pace,
        run=run * goes_on,
        distance=before.distance + np.array([-gained, gained]),
        rerolls=np.maximum(before.rerolls - np.array([effect.spends_reroll, nothing]), 0),
        favour=np.array([effect.favour, nothing]),
    )


def _as_arrays(effects: list[Effect]) -> Effect:
    """One effect whose every number is an array, with an entry for each of these."""
    places: dict[Effect, int] = {}
    chosen = [places.setdefault(effect, len(places)) for effect in effects]
    players, opponents, *rest = (
        np.array(field).T[..., chosen] for field in zip(*places, strict=True)
    )
    return Effect(StateChances(*players), StateChances(*opponents), *rest)


def _participants(
    pieces: list[tuple[Piece | None, Viewpoint]], roll_of: NDArray[np.intp]
) -> _Participant:
    alone = PlayerArrays(
        [view.position for _, view in pieces], [[piece] if piece else [] for piece, _ in pieces]
    )
    facts = np.array([_facts(piece, view) for piece, view in pieces]).T
    return _Participant(Squad(*alone.squads().sum(axis=1)[:, roll_of]), *facts[:, roll_of])


def _facts(piece: Piece | None, view: Viewpoint) -> tuple[float, ...]:
    if piece is None:
        return 0, USUAL_MOVEMENT, 0, False, False
    carries = piece.player == view.position.carrier
    return piece.value / 100, piece.movement, squares_left(piece, view), carries, True


def _share_after(state: StateChances, part: _Participant) -> Squad:
    """The player's share of their squad in each state that they may end up in, added up."""
    always = np.ones_like(part.value)
    on_pitch = always * (state.idle + state.prone + state.stunned)
    fit = on_pitch + state.reserves
    return Squad(
        on_pitch=on_pitch,
        pitch_value=on_pitch * part.value,
        prone=always * state.prone,
        stunned=always * state.stunned,
        fit=fit,
        fit_value=fit * part.value,
        knocked_out=always * state.knocked_out,
        knocked_out_value=state.knocked_out * part.value,
        marking=0 * always,
        in_range=0 * always,
        close=0 * always,
        in_reach=part.share.in_reach * state.idle + part.share.in_reach_if_prone * state.prone,
        in_reach_if_prone=0 * always,
        to_act=0 * always,
        ready=0 * always,
    )
