"""Sacking the carrier, and picking up or catching a ball that nobody holds."""

from typing import NamedTuple

import numpy as np

from luckstats.games.blood_bowl import dodge_paths
from luckstats.games.blood_bowl.abilities import DICE, block_dice, sack_chances
from luckstats.games.blood_bowl.ball import CANNOT_HOLD_THE_BALL
from luckstats.games.blood_bowl.board_arrays import Flags, Numbers, Whole, distinct_small
from luckstats.games.blood_bowl.dodge_paths import AROUND_X, AROUND_Y, Grid, beside
from luckstats.luck.stakes.threats import chances
from luckstats.luck.stakes.threats.movers import FLIGHTS, Movers, Tries, joined
from luckstats.model import Action, Flight

_NEAR = 3
"""Nobody further from the carrier bears on a block's assists."""
_MOST_STRENGTH = 31


class Wins(NamedTuple):
    sacks: Tries
    pickups: Tries
    """Pickups, and the catch of a ball that is coming down on a player."""
    pickups_after_a_sack: Tries
    """Only for a side that has somebody in range of the end zone."""


def ways_to_win_the_ball(movers: Movers) -> Wins:
    row, can = movers.row, movers.can
    opposed, loose = movers.holder[row] == 1 - movers.side, movers.loose[row]
    catching = _catching(movers)
    catches = _catches(movers, np.flatnonzero(movers.of(catching)))
    # The side that is about to catch it won't be picking it up, and nor will the other.
    loose &= ~np.take(catching.any(axis=1), row)
    has_hands = can.holds_the_ball[movers.kind] > 0
    wanted = (opposed | (loose & has_hands)) & movers.may_move & (movers.to_ball <= movers.reach)
    who = np.flatnonzero(wanted)
    may_score = np.zeros(4 * len(movers.loose), np.bool_)
    may_score[movers.turn[movers.to_score <= movers.reach]] = True
    who = who[loose[who] | may_score[movers.turn[who]] | movers.may(Action.BLITZ, who)]
    assists = _Assists(movers)
    # A blitz's block takes a square, so it is as far as stepping onto the carrier.
    walkers = movers.walkers(who, movers.reach[who] - opposed[who])
    marked = movers.zones_on(who, walkers.x, walkers.y) > 0
    ball = (movers.ball_x, movers.ball_y)
    found = dodge_paths.to_the_ball(movers.boards, walkers, ball, assists.by_square(), marked)
    mover = who[found.walker]
    at_carrier = opposed[mover]
    found = found._replace(steps=found.steps + at_carrier)
    arrivals = movers.then_walk(movers.at_rest(who), found)

    blitzes = at_carrier & movers.may(Action.BLITZ, mover)
    x, y = AROUND_X[found.end[blitzes]], AROUND_Y[found.end[blitzes]]
    blockers = np.flatnonzero(opposed & movers.fresh & movers.standing & (movers.to_ball == 1))
    sacks = joined(
        _then_block(movers, assists, arrivals.only(blitzes), x, y, blitz=True),
        _then_block(
            movers, assists, movers.at_rest(blockers), *assists.offsets(blockers), blitz=False
        ),
    )

    in_range = may_score[movers.turn[mover]]
    after_a_sack = _then_pick_up(movers, arrivals.only(at_carrier & has_hands[mover] & in_range))
    pickups = joined(_then_pick_up(movers, arrivals.only(~at_carrier)), catches)
    return Wins(sacks, pickups, after_a_sack)


def _then_pick_up(movers: Movers, tries: Tries) -> Tries:
    can, kind, row = movers.can, movers.kind[tries.who], movers.row[tries.who]
    zones = movers.zones_on(tries.who, movers.ball_x[row], movers.ball_y[row])
    target = can.pickup[kind] + can.pickup_zone[kind] * zones
    return movers.then_roll(tries, target, can.rerolls_pickup)


def _catching(movers: Movers) -> Flags:
    """Who must catch the ball, by position and player. An acting player picks it up instead."""
    boards = movers.boards
    under_it = (boards.x == movers.ball_x[:, None]) & (boards.y == movers.ball_y[:, None])
    has_hands = boards.each(lambda piece: piece.skills.isdisjoint(CANNOT_HOLD_THE_BALL)) > 0
    able: Flags = under_it & boards.has_tackle_zone & ~boards.acting & has_hands
    able &= movers.loose[:, None]
    return able


def _catches(movers: Movers, who: Whole) -> Tries:
    can = movers.can
    kind, flights = movers.kind[who], movers.flight[movers.row[who]]
    target = np.select(
        [flights == FLIGHTS[Flight.PASS], flights == FLIGHTS[Flight.HAND_OFF]],
        [can.catch_pass[kind], can.catch_hand_off[kind]],
        can.catch_bounce[kind],
    )
    target += can.catch_zone[kind] * movers.zones_on(who, movers.x[who], movers.y[who])
    return movers.then_roll(movers.at_rest(who), target, can.rerolls_catch)


class _Assists:
    """The assists for a block on the carrier. Squares are counted from the carrier's."""

    def __init__(self, movers: Movers) -> None:
        self.movers, boards = movers, movers.boards
        x, y = boards.x - movers.ball_x[:, None], boards.y - movers.ball_y[:, None]
        near = boards.has_tackle_zone & ~boards.carrier & (np.maximum(abs(x), abs(y)) <= _NEAR)
        near &= (movers.holder >= 0)[:, None]
        defends = boards.side == movers.holder[:, None]

        def grid(who: Flags) -> Grid:
            found = np.zeros((2 * _NEAR + 1, 2 * _NEAR + 1, len(x)), np.uint16)
            at = np.nonzero(near & who)
            found[x[at] + _NEAR, y[at] + _NEAR, at[0]] = 1
            return found

        attackers, defenders = grid(~defends), grid(defends)
        guards, marked = grid(boards.having("guard")) > 0, beside(attackers)
        self._attacking = attackers * (guards | (beside(defenders) == 0))
        self._for = beside(self._attacking)[_NEAR, _NEAR]
        self._against = beside(defenders * (guards | (marked == 0)))
        self._marked_once = defenders * (~guards & (marked == 1))

    def by_square(self) -> Whole:
        against: Whole = self._against[_NEAR + AROUND_X, _NEAR + AROUND_Y].T.astype(np.intp)
        return against

    def offsets(self, who: Whole) -> tuple[Whole, Whole]:
        movers, row = self.movers, self.movers.row[who]
        return movers.x[who] - movers.ball_x[row], movers.y[who] - movers.ball_y[row]

    def count(self, who: Whole, x: Whole, y: Whole) -> tuple[Whole, Whole]:
        """The assists for and against these attackers, on these squares."""
        movers, row = self.movers, self.movers.row[who]
        helping = self._for[row].astype(np.intp)
        against = self._against[x + _NEAR, y + _NEAR, row].astype(np.intp)
        # The attacker was counted where they stood, but can neither assist nor stop an assist.
        has_zone = movers.boards.has_tackle_zone.take(movers.cell[who])
        near = np.flatnonzero((movers.to_ball[who] <= _NEAR) & has_zone)
        from_x, from_y = self.offsets(who[near])
        own = self._attacking[from_x + _NEAR, from_y + _NEAR, row[near]]
        helping[near] -= own * (movers.to_ball[who[near]] == 1)
        x, y = x[near] + AROUND_X[:, None], y[near] + AROUND_Y[:, None]
        was_marked = (abs(x - from_x) <= 1) & (abs(y - from_y) <= 1)
        freed = self._marked_once[x + _NEAR, y + _NEAR, row[near]] * was_marked
        against[near] += freed.sum(axis=0, dtype=np.intp)
        return helping, against


def _then_block(
    movers: Movers, assists: _Assists, tries: Tries, x: Whole, y: Whole, *, blitz: bool
) -> Tries:
    can, who, kinds = movers.can, tries.who, len(movers.examples)
    kind = movers.kind[who]
    carrier = (movers.kinds * movers.boards.carrier).max(axis=1)[movers.row[who]]
    helping, against = assists.count(who, x, y)
    attack = (can.blitz_strength if blitz else can.strength)[kind] + helping
    defence = can.strength[carrier] + against
    size = _MOST_STRENGTH + 1
    codes = attack.clip(0, _MOST_STRENGTH) * size + defence.clip(0, _MOST_STRENGTH)
    one, which = distinct_small(codes)
    strengths = codes[one]
    dice = np.array([block_dice(*divmod(each, size)) for each in strengths.tolist()], int)[which]

    codes = kind * kinds + carrier
    one, which = distinct_small(codes)
    pairs = codes[one]
    table = np.zeros((len(pairs), len(DICE)))
    for place, pair in enumerate(pairs.tolist()):
        (attacker, edition, _), (victim, _, _) = (movers.examples[k] for k in divmod(pair, kinds))
        table[place] = sack_chances(attacker, victim, edition, blitz)
    chance: Numbers = table[which, dice - DICE.start]
    return tries._replace(
        chances=chances.then_roll(tries.chances, chance, movers.loner[who], False)
    )
