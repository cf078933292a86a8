"""Playing an outcome forward, from the situation before a roll to the one that it would leave."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from luckstats.luck.stakes.effects import Effect, Fate
from luckstats.luck.stakes.situation import (
    USUAL_MOVEMENT,
    Situations,
    View,
    situations,
    squares_left,
)
from luckstats.luck.stakes.squads import Census, Numbers, Squad
from luckstats.model import Piece

_US, _THEM = 0, 1


class Scene(NamedTuple):
    """A roll about to be thrown, as its own side sees it."""

    view: View
    player: Piece | None
    opponent: Piece | None
    effects: tuple[Effect, ...]
    can_reroll: float
    """The chance that a coach who wants a reroll gets one."""


class _Part(NamedTuple):
    """What one of a scene's two players amounts to."""

    share: Squad
    value: Numbers
    movement: Numbers
    squares_left: Numbers
    carries: Numbers
    is_known: Numbers


def played_forward(scenes: Sequence[Scene]) -> Situations:
    """A column for each effect of each scene, in order."""
    scene_of = np.repeat(np.arange(len(scenes)), [len(scene.effects) for scene in scenes])
    before = situations([scene.view for scene in scenes]).columns(scene_of)
    effect = _as_arrays([effect for scene in scenes for effect in scene.effects])
    squad, holds, run = before.squad.copy(), before.holds.copy(), before.run.copy()

    players = _parts([(scene.player, scene.view) for scene in scenes], scene_of)
    opponents = _parts([(scene.opponent, scene.view) for scene in scenes], scene_of)
    for side, part, fate in ((_US, players, effect.player), (_THEM, opponents, effect.opponent)):
        changes = sum(fate)
        squad[:, side] += part.is_known * np.array(_share_after(fate, part)) - changes * np.array(
            part.share
        )
        holds[side] *= 1 - part.carries * (changes - fate.idle)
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
    return Effect(Fate(*players), Fate(*opponents), *rest)


def _parts(cast: list[tuple[Piece | None, View]], scene_of: NDArray[np.intp]) -> _Part:
    alone = Census(
        [view.position for _, view in cast], [[piece] if piece else [] for piece, _ in cast]
    )
    facts = np.array([_facts(piece, view) for piece, view in cast]).T
    return _Part(Squad(*alone.squads().sum(axis=1)[:, scene_of]), *facts[:, scene_of])


def _facts(piece: Piece | None, view: View) -> tuple[float, ...]:
    if piece is None:
        return 0, USUAL_MOVEMENT, 0, False, False
    carries = piece.player == view.position.carrier
    return piece.value / 100, piece.movement, squares_left(piece, view), carries, True


def _share_after(fate: Fate, part: _Part) -> Squad:
    """The player's share of their squad in each state that they may end up in, added up."""
    always = np.ones_like(part.value)
    on_pitch = always * (fate.idle + fate.prone + fate.stunned)
    fit = on_pitch + fate.reserves
    return Squad(
        on_pitch=on_pitch,
        pitch_value=on_pitch * part.value,
        prone=always * fate.prone,
        stunned=always * fate.stunned,
        fit=fit,
        fit_value=fit * part.value,
        knocked_out=always * fate.knocked_out,
        knocked_out_value=fate.knocked_out * part.value,
        marking=0 * always,
        in_range=0 * always,
        close=0 * always,
        in_reach=part.share.in_reach * fate.idle + part.share.in_reach_if_prone * fate.prone,
        in_reach_if_prone=0 * always,
        to_act=0 * always,
        ready=0 * always,
    )
