"""Positions boiled down to the few numbers that decide a win chance. Nothing here is fitted."""

from collections.abc import Sequence

import numpy as np

from luckstats.games.blood_bowl.boards import Boards
from luckstats.luck.stakes.threats import threats
from luckstats.luck.stakes.tree import Leaf
from luckstats.luck.stakes.value.squads import squads
from luckstats.model import *

FAVOURS = ("minor", "blitz", "quick_snap", "perfect_defence", "high_kick", "bribe")
_SIDES = np.array([HOME, AWAY])[:, None]


def features(leaves: Sequence[Leaf]):
    distinct = {id(leaf.position): leaf.position for leaf in leaves}
    row_of = {key: row for row, key in enumerate(distinct)}
    rows = np.array([row_of[id(leaf.position)] for leaf in leaves])
    boards = Boards(list(distinct.values()))
    found = _board(boards) | threats(boards)._asdict()
    found = {name: np.asarray(each, np.float64)[..., rows] for name, each in found.items()}
    favours = np.zeros((len(FAVOURS), 2, len(leaves)))
    for at, leaf in enumerate(leaves):
        if leaf.favour:
            favours[FAVOURS.index(leaf.favour.name), leaf.favour.side, at] = 1
    return found | squads(boards, leaves, rows)._asdict() | {"favours": favours}


def _board(b):
    P = b.positions
    mine = np.array([b.side == HOME, b.side == AWAY])

    def total(share):
        return (mine * share).sum(axis=2)

    standing = b.on_pitch & b.are(PlayerState.STANDING)
    prone = b.on_pitch & b.are(PlayerState.PRONE)
    zone = standing & (b.each(lambda p: p.distracted) == 0)
    ma = b.each(lambda p: p.movement)
    steps = np.maximum(abs(b.x - b.ball_x[:, None]), abs(b.y - b.ball_y[:, None]))
    to_go = np.where(b.side == HOME, END_ZONES[HOME] - b.x, b.x)
    move = ma - SQUARES_TO_STAND_UP * prone
    up = standing | prone
    others = ~b.carrier
    in_reach = up & others & (steps <= move + 1)
    active = b.active == _SIDES
    to_act = up & (b.side == b.active[:, None]) & (b.can_act | b.acting)
    moved = np.array([p.squares_moved(p.acting) for p in P])
    blocking = np.array([p.action == Action.BLOCK for p in P])
    left = np.maximum(move + RUSHES - b.acting * moved[:, None], 0) * ~(
        b.acting & blocking[:, None]
    )
    carrier = b.carrier & standing
    distance = abs(np.array(END_ZONES)[:, None] - b.ball_x)
    goal_side = np.where(b.side == HOME, b.x < b.ball_x[:, None], b.x > b.ball_x[:, None])
    x, y = b.x.astype(np.int8), b.y.astype(np.int8)
    adj = (abs(x[:, :, None] - x[:, None]) <= 1) & (abs(y[:, :, None] - y[:, None]) <= 1)
    marked = (adj & (b.side[:, :, None] != b.side[:, None]) & zone[:, None]).any(axis=2)
    return dict(
        score=np.array([p.score for p in P]).T,
        turns_left=np.maximum(TURNS_A_HALF - np.array([p.turns for p in P]).T, 0),
        rerolls=np.array([p.rerolls for p in P]).T,
        reroll_spent=active * np.array([p.reroll_spent for p in P]),
        receives=np.array([-1 if p.receiving is None else p.receiving for p in P]) == _SIDES,
        period=np.array(
            [
                (
                    min(p.half, 3),
                    p.receives_next_half or 0,
                    p.overtime_if_drawn,
                    p.edition == "2016",
                )
                for p in P
            ]
        ).T,
        in_play=(b.active >= 0) & (b.ball_x >= 0),
        active=active,
        holds=total(carrier),
        distance=distance,
        pace=total(carrier * ma),
        run=total(carrier * to_act * left),
        wide=abs(b.ball_y - 7),
        blitz_left=active * np.array([Action.BLITZ not in p.actions_used for p in P]),
        prone=total(prone),
        marking=total(zone & others & (steps == 1)),
        close=total(zone * others * np.clip((3 - steps) / 2, 0, 1)),
        near=total(up * others * np.clip((6 - steps) / 5, 0, 1)),
        in_reach=total(in_reach),
        free_in_reach=total(in_reach & ~marked),
        goal_side=total(up & goal_side),
        in_range=total(up & others & (to_go <= move + RUSHES)),
        in_two=total(up & others & (to_go <= move + ma + 2 * RUSHES)),
        any_range=total(up & (to_go <= move + RUSHES + 1)),
        to_act=total(to_act),
        can_block=total(to_act & standing & marked),
        marked=total(standing & marked),
        ready=total(to_act & in_reach),
    )
