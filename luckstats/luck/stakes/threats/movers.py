"""The players who could take part in a threat: once for the turn under way, once for their next."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from luckstats.games.blood_bowl import rerolls, routes
from luckstats.games.blood_bowl.abilities import USUAL_EDITION, Abilities, abilities, in_the_open
from luckstats.games.blood_bowl.boards import (
    NOBODY,
    NOWHERE,
    Boards,
    Flags,
    Numbers,
    Whole,
    distinct,
    distinct_rows,
)
from luckstats.games.blood_bowl.ways import MOST_STEPS, Walkers, Ways
from luckstats.luck.stakes.threats import chances
from luckstats.model import (
    END_ZONES,
    LENGTH,
    WIDTH,
    Action,
    Flight,
    PlayerState,
    Position,
    Square,
    Weather,
)

NOW, NEXT = 0, 1
FLIGHTS = {flight: code for code, flight in enumerate([None, *Flight])}
_ACTIONS = {action: code for code, action in enumerate([None, *Action])}

T = TypeVar("T", bound=np.generic)


class Tries(NamedTuple):
    """Things that movers could do. A mover may have several."""

    who: Whole
    chances: Numbers
    steps: Whole
    """The squares that it takes."""

    def only(self, which: Flags | Whole) -> "Tries":
        index = np.flatnonzero(which) if which.dtype == np.bool_ else which
        return Tries(self.who[index], self.chances.take(index, axis=1), self.steps[index])


def joined(*tries: Tries) -> Tries:
    return Tries(*(np.concatenate(each, axis=-1) for each in zip(*tries, strict=True)))


class Movers:
    """The arrays are by mover, unless they say otherwise."""

    def __init__(self, boards: Boards) -> None:
        self.boards = boards
        self._read_positions(boards.positions)
        self._list_movers()

    def _read_positions(self, positions: Sequence[Position]) -> None:
        """These arrays are by position."""
        boards = self.boards
        balls = [_ball(position) or (NOWHERE, NOWHERE) for position in positions]
        self.ball_x, self.ball_y = np.array(balls, np.int32).T
        self.holder = np.where(boards.carrier & boards.on_pitch, boards.side, NOBODY).max(axis=1)
        self.loose = (self.ball_x >= 0) & ~boards.carrier.any(axis=1)
        self._conditions: dict[tuple[str, Weather], int] = {}
        self.conditions = np.array(
            [
                self._conditions.setdefault((p.edition, p.weather), len(self._conditions))
                for p in positions
            ]
        )
        self.flight = np.array([FLIGHTS[position.flight] for position in positions])
        self._action = np.array([_ACTIONS[position.action] for position in positions])
        self._used = np.array([_bits(position.actions_used) for position in positions])

    def _list_movers(self) -> None:
        boards, positions = self.boards, self.boards.positions
        # These are by position and player.
        active = boards.side == boards.active[:, None]
        standing, stunned = boards.are(PlayerState.STANDING), boards.are(PlayerState.STUNNED)
        movement, to_stand, rushes = np.array(
            [
                (min(each.movement, LENGTH), routes.standing_up(each)[0], routes.most_rushes(each))
                for each in boards.profiles
            ],
            np.int32,
        ).T
        free = movement[boards.profile] - to_stand[boards.profile] * ~standing
        to_ball = np.maximum(
            abs(boards.x - self.ball_x[:, None]), abs(boards.y - self.ball_y[:, None])
        )
        to_score = abs(boards.x - np.array(END_ZONES, np.int32)[boards.side])
        reach = free + rushes[boards.profile]
        wants_the_ball = (boards.side != self.holder[:, None]) & (to_ball <= reach)
        throws = boards.having("throw_team_mate") | boards.having("right_stuff")
        near = wants_the_ball | (to_score <= reach) | throws | boards.carrier | (to_ball == 0)
        near &= boards.on_pitch & (self.ball_x >= 0)[:, None]
        self._list_kinds(near)
        kind, can = self.kinds, self.can
        # The active side's stunned players turn over as this turn ends. The other's miss a turn.
        up_next = near & (active | ~stunned)
        team_rerolls = _team_rerolls(boards)
        # Many positions differ only in the turn under way, or in the dugout.
        one, which = distinct_rows(
            (boards.x * WIDTH + boards.y) * 4 + standing + 2 * up_next,
            boards.profile * boards.on_pitch,
            boards.carrier + 2 * (boards.acting & (to_ball == 0) & self.loose[:, None]),
            boards.side,
            np.column_stack(
                [self.ball_x, self.ball_y, self.flight, self.conditions, *team_rerolls[NEXT]]
            ),
        )
        self._next_like = one[which]
        stands_for_them = self._next_like == np.arange(len(positions))
        present = np.array([near & active & ~stunned, up_next & stands_for_them[:, None]])

        self.when, self.cell = np.divmod(np.flatnonzero(present), near.size)
        self.row = self.cell // near.shape[1]
        self.kind, self.side = self.of(kind), self.of(boards.side)
        self.x, self.y = self.of(boards.x), self.of(boards.y)
        self.to_ball, self.to_score = self.of(to_ball), self.of(to_score)
        self.standing, self.carries = self.of(standing), self.of(boards.carrier)
        self.turn = (self.when * 2 + self.side) * len(positions) + self.row
        """Its place in an array by `when`, side and position."""
        now = self.when == NOW
        self.acting = now & self.of(boards.acting)
        self.fresh = ~now | self.of(boards.can_act & ~boards.acting)
        moves_on = np.array([routes.acting_may_move(position) for position in positions])
        self.may_move = self.fresh | (self.acting & moves_on[self.row])
        moved = now * self.of(boards.moved())
        self.free = self.of(free) - moved
        """The squares left before a rush. Under 0 for one who has rushed."""
        mobile = self.may_move & (can.rooted[self.kind] == 0)
        self.reach = (self.of(reach) - moved).clip(0, MOST_STEPS) * mobile
        self.rerolls = team_rerolls.take(self.turn)
        self.loner = np.where(can.loner > 0, chances.passes(can.loner), 1.0)[self.kind]
        has_pro = (can.pro[self.kind] > 0) & ~(now & self.of(boards.has_used("pro")))
        self._pro = chances.passes(can.pro)[self.kind] * has_pro
        self._unspent = {
            skill: (has[self.kind] > 0) & ~(now & self.of(boards.has_used(skill)))
            for skill, has in (
                ("dodge", can.rerolls_dodge),
                ("sure_feet", can.rerolls_rush),
                ("break_tackle", can.break_tackle),
            )
        }

    def _list_kinds(self, near: Flags) -> None:
        """A kind is a player's profile, under one edition and weather."""
        boards, profiles = self.boards, len(self.boards.profiles)
        conditions = list(self._conditions)
        codes = (self.conditions[:, None] * profiles + boards.profile) * near
        used = np.bincount(codes.ravel()) > 0
        self.kinds: Whole = (used.cumsum() - 1)[codes]
        """By position and player, for those who are near enough to be movers."""
        self.examples = [
            (in_the_open(boards.profiles[code % profiles]), *conditions[code // profiles])
            for code in np.flatnonzero(used).tolist()
        ]
        """By kind."""
        self.can: Abilities[Whole] = Abilities(
            *np.array([abilities(*each) for each in self.examples]).T.copy()
        )
        """By kind."""

    def of(self, table: NDArray[T]) -> NDArray[T]:
        """From an array by position and player."""
        return table.take(self.cell)

    def may(self, action: Action, who: Whole) -> Flags:
        """Whether they are in the middle of this once-a-turn action, or could start it."""
        undeclared = self.acting[who] & (self._action[self.row[who]] == _ACTIONS[None])
        may_start = (self.fresh[who] | undeclared) & ~self.spent(action, who)
        allowed: Flags = self.doing(action, who) | may_start
        return allowed

    def doing(self, action: Action, who: Whole) -> Flags:
        found: Flags = self.acting[who] & (self._action[self.row[who]] == _ACTIONS[action])
        return found

    def spent(self, action: Action, who: Whole) -> Flags:
        """By anyone on their side."""
        used = self._used[self.row[who]] >> _ACTIONS[action] & 1
        found: Flags = (self.when[who] == NOW) & (used > 0)
        return found

    def walkers(self, who: Whole, reach: Whole) -> Walkers:
        return Walkers(self.row[who], self.side[who], self.x[who], self.y[who], reach)

    def at_rest(self, who: Whole) -> Tries:
        """On their feet, and yet to move."""
        ready = chances.certain(len(who))
        slow = np.flatnonzero(~self.standing[who] & (self.can.rolls_to_stand[self.kind[who]] > 0))
        stands = chances.passes(np.full(len(slow), routes.STAND_UP_TARGET))
        ready[:, slow] = chances.then_roll(ready[:, slow], stands, self.loner[who[slow]], False)
        return Tries(who, ready, np.zeros_like(who))

    def then_roll(self, tries: Tries, target: Whole, skill: Whole | None = None) -> Tries:
        """`skill` is by kind: who has one that rerolls it."""
        has = False if skill is None else skill[self.kind[tries.who]] > 0
        loner = self.loner[tries.who]
        after = chances.then_roll(tries.chances, chances.passes(target), loner, has)
        return tries._replace(chances=after)

    def then_walk(self, tries: Tries, ways: Ways) -> Tries:
        """One try for each way. Its `walker` is an index into `tries`."""
        who, before, spent = tries.only(ways.walker)
        free = self.free[who] - spent
        rushes = np.maximum(ways.steps - np.maximum(free, 0), 0)
        skills = (has[who] for has in self._unspent.values())
        rolls = np.array([self.kind[who], rushes, ways.dodges, ways.zones, ways.tackled, *skills])
        first, which = distinct(
            np.ravel_multi_index(tuple(rolls), rolls.max(axis=1, initial=0) + 1)
        )
        walks = self._price(rolls[:, first], self.loner[who[first]])
        return Tries(who, chances.then(before, walks.take(which, axis=1)), spent + ways.steps)

    def _price(self, rolls: Whole, loner: Numbers) -> Numbers:
        kind, rushes, dodges, zones, tackled, has_dodge, sure_feet, break_tackle = rolls
        can = self.can

        def dodge(number: int) -> tuple[Numbers, Flags]:
            # The tackle zones are shared out evenly, and Break Tackle helps with the hardest.
            share = (zones + dodges - 1 - number) // np.maximum(dodges, 1)
            target = can.dodge[kind] + can.dodge_zone[kind] * share
            if number == 0:
                target -= can.break_tackle[kind] * break_tackle
            chance = np.where(number < dodges, chances.passes(target), 1.0)
            return chance, (has_dodge > 0) & (number >= tackled)

        def rush(number: int) -> tuple[Numbers, Flags]:
            return np.where(number < rushes, chances.passes(can.rush[kind]), 1.0), sure_feet > 0

        return chances.then(
            chances.in_a_row(map(dodge, range(dodges.max(initial=0))), loner),
            chances.in_a_row(map(rush, range(rushes.max(initial=0))), loner),
        )

    def settled(self, tries: Tries) -> Numbers:
        return chances.settled(tries.chances, self.rerolls[tries.who], self._pro[tries.who])

    def best(self, tries: Tries) -> Numbers:
        """By `when`, side and position."""
        best: Numbers = np.zeros(4 * len(self.loose))
        np.maximum.at(best, self.turn[tries.who], self.settled(tries))
        best = best.reshape(2, 2, -1)
        best[NEXT] = best[NEXT][:, self._next_like]
        return best

    def best_of_each(self, tries: Tries, groups: Whole, worth: Numbers | None = None) -> Tries:
        """The likeliest try of each group, in the groups' order."""
        worth = self.settled(tries) if worth is None else worth
        best = np.zeros(groups.max(initial=0) + 1)
        np.maximum.at(best, groups, worth)
        winners = np.flatnonzero((worth == best[groups]) & (worth > 0))
        return tries.only(winners[distinct(groups[winners])[0]])

    def zones_on(self, who: Whole, x: Whole, y: Whole) -> Whole:
        """The tackle zones against them on these squares, but for a carrier's."""
        boards, row = self.boards, self.row[who]
        code = ((row * 2 + self.side[who]) * LENGTH + x) * WIDTH + y
        first, which = distinct(code)
        row, side, x, y = row[first], self.side[who[first]], x[first], y[first]
        away = np.maximum(abs(boards.x[row] - x[:, None]), abs(boards.y[row] - y[:, None]))
        marks = (boards.has_tackle_zone & ~boards.carrier)[row] & (
            boards.side[row] != side[:, None]
        )
        zones: Whole = (marks & (away == 1)).sum(axis=1)[which]
        return zones


@lru_cache(maxsize=1024)
def _bits(actions: frozenset[Action]) -> int:
    return sum(1 << _ACTIONS[action] for action in actions)


def _ball(position: Position) -> Square | None:
    """Where it is, or where an accurate pass will come down."""
    ball = position.ball
    if position.aim and position.carrier is None and position.flight == Flight.PASS:
        ball = ball if position.action == Action.THROW_BOMB else position.aim
    return ball if ball and 0 <= ball.x < LENGTH and 0 <= ball.y < WIDTH else None


def _team_rerolls(boards: Boards) -> Whole:
    """By `when`, side and position."""
    positions = boards.positions
    left = np.array([position.rerolls for position in positions]).T
    one_a_turn = [rerolls.one_team_reroll_a_turn(p.edition or USUAL_EDITION) for p in positions]
    a_turn = np.minimum(left, np.where(one_a_turn, 1, chances.MOST_REROLLS))
    return np.array([a_turn * [not position.reroll_spent for position in positions], a_turn])
