"""The players who could take part in a threat: once for the turn under way, once for their next."""

from collections.abc import Sequence
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from luckstats.games.blood_bowl import rerolls, routes
from luckstats.games.blood_bowl.abilities import FALLBACK_EDITION, Abilities, abilities, in_the_open
from luckstats.games.blood_bowl.board_arrays import (
    NOBODY,
    NOWHERE,
    BoardArrays,
    Flags,
    Numbers,
    Whole,
    by_pair,
    distinct,
    distinct_rows,
    distinct_small,
    numbered,
    pass_chances,
)
from luckstats.games.blood_bowl.dodge_paths import AROUND_X, AROUND_Y, MOST_STEPS, Paths, Walkers
from luckstats.luck.stakes.threats import chances
from luckstats.model import (
    END_ZONES,
    LENGTH,
    WIDTH,
    Action,
    Flight,
    PlayerState,
    Position,
    Weather,
)

NOW, NEXT = 0, 1
FLIGHTS = {flight: code for code, flight in enumerate([None, *Flight])}
_ACTIONS = {action: code for code, action in enumerate([None, *Action])}
_CIRCUMSTANCES = attrgetter(
    "edition", "weather", "flight", "action", "actions_used", "aim", "reroll_spent"
)

T = TypeVar("T", bound=np.generic)


class Tries(NamedTuple):
    """Things that movers could do. A mover may have several."""

    who: Whole
    chances: Numbers
    steps: Whole
    """How many squares each try takes."""

    def only(self, which: Flags | Whole) -> "Tries":
        index = np.flatnonzero(which) if which.dtype == np.bool_ else which
        return Tries(self.who[index], self.chances.take(index, axis=1), self.steps[index])


def joined(*tries: Tries) -> Tries:
    return Tries(*(np.concatenate(each, axis=-1) for each in zip(*tries, strict=True)))


class Movers:
    """The arrays are by mover, unless they say otherwise."""

    def __init__(self, boards: BoardArrays) -> None:
        self.boards = boards
        self._read_positions(boards.positions)
        self._list_movers()

    def _read_positions(self, positions: Sequence[Position]) -> None:
        """These arrays are by position."""
        boards = self.boards
        ball = np.array([boards.ball_x, boards.ball_y], np.int32)
        for row, position in enumerate(positions):
            if position.aim and _is_on_its_way(position):
                ball[:, row] = position.aim
        self.ball_x, self.ball_y = np.where(_on_pitch(*ball), ball, NOWHERE)
        self.holder = np.where(boards.carrier & boards.on_pitch, boards.side, NOBODY).max(axis=1)
        self.loose = (self.ball_x >= 0) & ~boards.carrier.any(axis=1)
        # Few positions differ in these, so one answers for each set.
        one, which = numbered(list(map(_CIRCUMSTANCES, positions)))
        self._conditions: dict[tuple[str, Weather], int] = {}
        answers = [
            (
                self._conditions.setdefault((each.edition, each.weather), len(self._conditions)),
                FLIGHTS[each.flight],
                _ACTIONS[each.action],
                sum(1 << _ACTIONS[action] for action in each.actions_used),
                routes.acting_may_move(each),
                rerolls.one_team_reroll_a_turn(each.edition or FALLBACK_EDITION),
                each.reroll_spent,
            )
            for each in (positions[row] for row in one.tolist())
        ]
        table = np.array(answers).T.take(which, axis=1)
        self.conditions, self.flight, self._action, self._used, self._moves_on = table[:5]
        one_a_turn, spent = table[5:]
        left = by_pair([position.rerolls for position in positions])
        a_turn = np.minimum(left, np.where(one_a_turn, 1, chances.MOST_REROLLS))
        self._team_rerolls = np.array([a_turn * (1 - spent), a_turn])
        """The team rerolls that can be used, by `when`, side and position."""

    def _list_movers(self) -> None:
        boards, positions = self.boards, self.boards.positions
        # These are by position and player.
        active = boards.side == boards.active[:, None]
        standing, stunned = boards.are(PlayerState.STANDING), boards.are(PlayerState.STUNNED)
        movement, to_stand, rushes = np.array(
            [
                (each.movement, routes.standing_up(each)[0], routes.most_rushes(each))
                for each in boards.profiles
            ],
            np.int32,
        ).T
        free = movement.take(boards.profile) - to_stand.take(boards.profile) * ~standing
        to_ball = np.maximum(
            abs(boards.x - self.ball_x[:, None]), abs(boards.y - self.ball_y[:, None])
        )
        to_score = abs(boards.x - np.array(END_ZONES, np.int32).take(boards.side))
        reach = free + rushes.take(boards.profile)
        wants_the_ball = (boards.side != self.holder[:, None]) & (to_ball <= reach)
        throws = boards.having("throw_team_mate") | boards.having("right_stuff")
        near = wants_the_ball | (to_score <= reach) | throws | boards.carrier | (to_ball == 0)
        near &= boards.on_pitch & (self.ball_x >= 0)[:, None]
        self._list_kinds(near)
        kind, can = self.kinds, self.can
        # The active side's stunned players turn over as this turn ends. The other's miss a turn.
        up_next = near & (active | ~stunned)
        team_rerolls = self._team_rerolls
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
        """The mover's index in a flat array by `when`, side and position."""
        now = self.when == NOW
        self.acting = now & self.of(boards.acting)
        self.fresh = ~now | self.of(boards.can_act & ~boards.acting)
        self.may_move = self.fresh | (self.acting & (self._moves_on[self.row] > 0))
        moved = now * self.of(boards.moved)
        self.free = self.of(free) - moved
        """The squares left before a rush. Under 0 for one who has rushed."""
        mobile = self.may_move & (can.rooted[self.kind] == 0)
        self.reach = (self.of(reach) - moved).clip(0, MOST_STEPS) * mobile
        self.rerolls = team_rerolls.take(self.turn)
        self.loner = np.where(can.loner > 0, pass_chances(can.loner), 1.0)[self.kind]
        has_pro = (can.pro[self.kind] > 0) & ~(now & self.of(boards.has_used("pro")))
        self._pro = pass_chances(can.pro)[self.kind] * has_pro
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
        one, kinds = distinct_small(codes.ravel())
        self.kinds = kinds.reshape(codes.shape)
        """The kind of each player who is near enough to be a mover, by position and player."""
        self.examples = [
            (in_the_open(boards.profiles[code % profiles]), *conditions[code // profiles])
            for code in codes.take(one).tolist()
        ]
        """For each kind: a player in the open, the edition and the weather."""
        self.can: Abilities[Whole] = Abilities(
            *np.array([abilities(*each) for each in self.examples]).T.copy()
        )
        """The abilities of each kind."""

    def of(self, table: NDArray[T]) -> NDArray[T]:
        """Each mover's entry in an array by position and player."""
        return table.take(self.cell)

    def may(self, action: Action, who: Whole) -> Flags:
        """Whether each mover is in the middle of this once-a-turn action, or could start it."""
        undeclared = self.acting[who] & (self._action[self.row[who]] == _ACTIONS[None])
        may_start = (self.fresh[who] | undeclared) & ~self.spent(action, who)
        allowed: Flags = self.doing(action, who) | may_start
        return allowed

    def doing(self, action: Action, who: Whole) -> Flags:
        found: Flags = self.acting[who] & (self._action[self.row[who]] == _ACTIONS[action])
        return found

    def spent(self, action: Action, who: Whole) -> Flags:
        """Whether anyone on each mover's side has used this action in the turn."""
        used = self._used[self.row[who]] >> _ACTIONS[action] & 1
        found: Flags = (self.when[who] == NOW) & (used > 0)
        return found

    def walkers(self, who: Whole, reach: Whole) -> Walkers:
        return Walkers(self.row[who], self.side[who], self.x[who], self.y[who], reach)

    def at_rest(self, who: Whole) -> Tries:
        """A try for each mover that leaves them on their feet, and yet to move."""
        ready = chances.certain(len(who))
        slow = np.flatnonzero(~self.standing[who] & (self.can.rolls_to_stand[self.kind[who]] > 0))
        stands = pass_chances(np.full(len(slow), routes.STAND_UP_TARGET))
        ready[:, slow] = chances.then_roll(ready[:, slow], stands, self.loner[who[slow]], False)
        return Tries(who, ready, np.zeros_like(who))

    def then_roll(self, tries: Tries, target: Whole, skill: Whole | None = None) -> Tries:
        """The tries with one more roll. `skill` says which kinds have a skill that rerolls it."""
        has = False if skill is None else skill[self.kind[tries.who]] > 0
        loner = self.loner[tries.who]
        after = chances.then_roll(tries.chances, pass_chances(target), loner, has)
        return tries._replace(chances=after)

    def then_walk(self, tries: Tries, ways: Paths) -> Tries:
        """The tries with a walk added: one for each way, whose `walker` indexes `tries`."""
        who, before, spent = tries.only(ways.walker)
        free = self.free[who] - spent
        rushes = np.maximum(ways.steps - np.maximum(free, 0), 0)
        skills = (has[who] for has in self._unspent.values())
        rolls = np.array([self.kind[who], rushes, ways.dodges, ways.zones, ways.tackled, *skills])
        first, which = distinct(
            np.ravel_multi_index(tuple(rolls), rolls.max(axis=1, initial=0) + 1)
        )
        walks = self._walk_chances(rolls[:, first], self.loner[who[first]])
        return Tries(who, chances.then(before, walks.take(which, axis=1)), spent + ways.steps)

    def _walk_chances(self, rolls: Whole, loner: Numbers) -> Numbers:
        kind, rushes, dodges, zones, tackled, has_dodge, sure_feet, break_tackle = rolls
        can = self.can

        def dodge(number: int) -> tuple[Numbers, Flags]:
            # The tackle zones are shared out evenly, and Break Tackle helps with the hardest.
            share = (zones + dodges - 1 - number) // np.maximum(dodges, 1)
            target = can.dodge[kind] + can.dodge_zone[kind] * share
            if number == 0:
                target -= can.break_tackle[kind] * break_tackle
            chance = np.where(number < dodges, pass_chances(target), 1.0)
            return chance, (has_dodge > 0) & (number >= tackled)

        def rush(number: int) -> tuple[Numbers, Flags]:
            return np.where(number < rushes, pass_chances(can.rush[kind]), 1.0), sure_feet > 0

        return chances.then(
            chances.in_a_row(map(dodge, range(dodges.max(initial=0))), loner),
            chances.in_a_row(map(rush, range(rushes.max(initial=0))), loner),
        )

    def settled(self, tries: Tries) -> Numbers:
        return chances.settled(tries.chances, self.rerolls[tries.who], self._pro[tries.who])

    def best(self, tries: Tries) -> Numbers:
        """The chance of the best try, by `when`, side and position."""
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
        return tries.only(winners[distinct_small(groups[winners])[0]])

    def zones_on(self, who: Whole, x: Whole, y: Whole) -> Whole:
        """The tackle zones against these movers on these squares, not counting a carrier's."""
        here = _place(self.row[who], 1 - self.side[who], x, y)
        around = (AROUND_X * (WIDTH + 2) + AROUND_Y)[:, None]
        zones: Whole = self._markers.take(here + around).sum(axis=0, dtype=np.int8).astype(np.int64)
        return zones

    @cached_property
    def _markers(self) -> NDArray[np.int8]:
        """1 at the `_place` of each player who has a tackle zone, but for a carrier."""
        boards = self.boards
        rows = np.arange(len(boards.x))[:, None]
        marks = boards.has_tackle_zone & ~boards.carrier & _on_pitch(boards.x, boards.y)
        markers = np.zeros(len(rows) * 2 * (LENGTH + 2) * (WIDTH + 2), np.int8)
        markers[_place(rows, boards.side, boards.x, boards.y)[marks]] = 1
        return markers


def _on_pitch(x: Whole, y: Whole) -> Flags:
    return (x >= 0) & (x < LENGTH) & (y >= 0) & (y < WIDTH)


def _place(row: Whole, side: Whole, x: Whole, y: Whole) -> Whole:
    """A square's index in a flat array of bordered pitches, one for each position and side."""
    return ((row * 2 + side) * (LENGTH + 2) + x + 1) * (WIDTH + 2) + y + 1


def _is_on_its_way(position: Position) -> bool:
    """Whether an accurate pass is in the air. It counts as being where it will come down."""
    thrown = position.carrier is None and position.flight == Flight.PASS
    return thrown and position.action != Action.THROW_BOMB
