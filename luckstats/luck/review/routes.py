"""Moves for which there was a safer route to the very same square.

A failed move stops at the failure, so every move is compared at each square that took a die, and
only the first such finding is kept. The other route may not be longer, so it leaves the movement
for whatever the player meant to do next.

`routes.route` gives the chance of a player who may change course after a reroll. A review draws
one path, so it searches for the best fixed one, which is also far quicker for so short a move.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from luckstats.games.blood_bowl import plays, routes
from luckstats.games.blood_bowl.board import Board
from luckstats.games.blood_bowl.plays import Step
from luckstats.games.blood_bowl.route_search import Run, Steps
from luckstats.luck.review.activations import (
    HINDER_LEAVING,
    NEIGHBOURS,
    PlayedActivation,
    activations_of,
    players_by_side,
)
from luckstats.luck.review.point import Point, PointKind, hung_on
from luckstats.luck.stakes import Stakes
from luckstats.luck.stakes.outcomes.rerolling import GRANT_A_REROLL
from luckstats.model import END_ZONES, Kind, Match, Move, MoveType, Roll, Square

LEAST_GAIN = 0.02
"""A smaller gain in the chance of arriving is not worth a coach's time."""

_MOVING = (Kind.DODGE, Kind.RUSH)
_IN_A_MOVE = GRANT_A_REROLL.union(_MOVING)
_ODDS_NOT_KNOWN = frozenset({"ball_and_chain", "break_tackle", "steady_footing"})
"""`plays.chance` does not allow for these."""


class _Route(NamedTuple):
    path: tuple[Square, ...]
    dice: Steps


class _Mover:
    """One player as their activation starts, and what each step would take."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.without_rushing = run.reach - run.rushes
        self.rush = run.rush()
        self.markers: dict[Square, tuple[int, ...]] = {}
        """For each marked square, the places among the pieces of those who mark it."""
        self.hindered: set[Square] = set()
        self.tackled: set[Square] = set()
        for place, other in enumerate(run.board.position.pieces):
            if other.side != run.piece.side and other.square and other.has_tackle_zone:
                zone = NEIGHBOURS.get(other.square, ())
                for square in zone:
                    self.markers[square] = (*self.markers.get(square, ()), place)
                if other.skills & HINDER_LEAVING:
                    self.hindered.update(zone)
                if "tackle" in other.skills:
                    self.tackled.update(zone)
        self._targets: dict[tuple[int, ...], int] = {}
        self._chances: dict[Steps, float] = {}

    @cached_property
    def taken(self) -> set[Square | None]:
        return {piece.square for piece in self.run.board.position.pieces}

    def may_leave(self, square: Square) -> bool:
        """Whether the square has no pickup or touchdown, and no opponent's skill in the way."""
        run, position = self.run, self.run.board.position
        if position.carrier == run.piece.player:
            stops = square.x == END_ZONES[run.piece.side]
        else:
            stops = square == position.ball
        return not stops and square not in self.hindered

    def dice(self, start: Square, to: Square, length: int) -> Steps:
        """The rolls for the step that makes the move this long, from a square that may be left."""
        dice: Steps = (self.rush,) if length > self.without_rushing else ()
        if start not in self.markers:
            return dice
        markers = self.markers.get(to, ())
        if markers not in self._targets:
            self._targets[markers] = self.run.board.dodge(self.run.piece, start, to).target
        return (*dice, Step(Kind.DODGE, self._targets[markers], tackled=start in self.tackled))

    def chance(self, dice: Steps) -> float:
        if dice not in self._chances:
            run = self.run
            play = (run.part(run.stand_up + dice),)
            self._chances[dice] = plays.chance(play, run.team_rerolls, run.board.position.edition)
        return self._chances[dice]

    def safer_than(self, taken: _Route) -> _Route | None:
        """The safest way to the same square that is no longer. Of equals, the shortest."""
        start, goal, longest = taken.path[0], taken.path[-1], len(taken.path) - 1
        to_beat, best = self.chance(taken.dice) + LEAST_GAIN, None
        if longest < 2:
            return None
        ways, seen = [_Route((start,), ())], set()
        for path, so_far in ways:
            here, length = path[-1], len(path)
            shortest = length - 1 + here.steps_to(goal)
            rushes_to_come = (self.rush,) * (shortest - max(self.without_rushing, length - 1))
            if not self.may_leave(here) or self.chance(so_far + rushes_to_come) <= to_beat:
                continue
            spare = longest - length
            xs, ys = (range(at - spare, at + spare + 1) for at in goal)
            dodges = here in self.markers
            dice = so_far if dodges else so_far + self.dice(here, goal, length)
            for to in NEIGHBOURS.get(here, ()):
                if to.x not in xs or to.y not in ys or to in self.taken:
                    continue
                if dodges:  # only then do the dice depend on the square entered
                    dice = so_far + self.dice(here, to, length)
                if (to, dice) in seen:
                    continue
                seen.add((to, dice))
                if to != goal:
                    ways.append(_Route((*path, to), dice))
                elif self.chance(dice) > to_beat:
                    to_beat, best = self.chance(dice), _Route((*path, to), dice)
        return best


def chances(match: Match) -> tuple[int, int]:
    """Each side's moves with a dodge or a rush."""
    return players_by_side(_dodges_and_rushes(match))


def find(match: Match, stakes: Stakes) -> list[Point]:
    movers = {(roll.turn, roll.player) for roll in _dodges_and_rushes(match)}
    return [point for played in activations_of(match, movers) if (point := _point(played, stakes))]


def _dodges_and_rushes(match: Match) -> list[Roll]:
    return [
        roll
        for roll in match.rolls
        if roll.kind in _MOVING and roll.position and roll.position.active == roll.side
    ]


def _point(played: PlayedActivation, stakes: Stakes) -> Point | None:
    activation, position = played.activation, played.activation.position
    piece = position.piece(activation.player)
    if not piece or not piece.square or piece.skills & _ODDS_NOT_KNOWN or _had_no_choice(played):
        return None
    run = routes.setting_out(Board(position), piece, piece.square)
    if run is None:
        return None
    mover = _Mover(run)
    for taken, rolls in _stretches(played, mover):
        if better := mover.safer_than(taken):
            chance, better_chance = mover.chance(taken.dice), mover.chance(better.dice)
            # A stake is a first throw's, with the reroll that may follow already in it.
            bare, better_bare = (plays.bare_chance((run.part(w.dice),)) for w in (taken, better))
            gain, stake = (
                max(better_bare - bare, better_chance - chance),
                stakes.rolls.get(rolls[0]),
            )
            return Point(
                side=activation.side,
                turn=activation.turn,
                kind=PointKind.SAFER_ROUTE,
                position=position,
                at_stake=gain * hung_on(stake) if stake else 0.0,
                rolls=rolls,
                activation=played.place,
                player=piece.player,
                path=taken.path,
                better_path=better.path,
                needs=run.stand_up + taken.dice,
                better_needs=run.stand_up + better.dice,
                chance=chance,
                better_chance=better_chance,
                rerolls=max(position.rerolls[piece.side], 0),
            )
    return None


def _had_no_choice(played: PlayedActivation) -> bool:
    """Spares the search: all dice were at the first step, or were rushes on a shortest way."""
    moves = (move for move in played.moves if move.how != MoveType.STAND_UP)
    steps = list(takewhile(lambda move: move.how == MoveType.STEP, moves))
    dice = [roll for roll in played.rolls if roll.kind in _MOVING]
    if len(steps) < 2 or not dice or dice[-1].index < steps[1].after:
        return True
    start, left_last, end = steps[0].start, steps[-1].start, steps[-1].to
    if not (start and left_last and end) or any(roll.kind == Kind.DODGE for roll in dice):
        return False
    # A failed rush leaves its square's dodge unthrown.
    board, side = Board(played.activation.position), played.activation.side
    return start.steps_to(end) == len(steps) and not board.markers(left_last, side)


def _stretches(played: PlayedActivation, mover: _Mover) -> Iterator[tuple[_Route, tuple[int, ...]]]:
    """The move up to each square that took a die, with its first throws.

    They stop once the player does anything but move, or the game's targets are not ours.
    """
    run = mover.run
    path: tuple[Square, ...] = (run.start,)
    dice: Steps = ()
    firsts: tuple[int, ...] = ()
    ends = [*(move.after for move in played.moves[1:]), played.activation.after + len(played.rolls)]
    for move, end in zip(played.moves, ends, strict=True):
        if not isinstance(move, Move) or move.player != run.piece.player:
            return
        if move.how == MoveType.STAND_UP:
            continue
        if move.how != MoveType.STEP or move.start != path[-1] or not move.to:
            return
        if len(path) > run.reach or not mover.may_leave(move.start):
            return
        needed = mover.dice(move.start, move.to, len(path))
        path += (move.to,)
        if not needed and move.after == end:
            continue
        thrown = [roll for roll in played.rolls if move.after <= roll.index < end]
        recorded = [roll for roll in thrown if roll.kind in _MOVING and not roll.reroll]
        if not _agree(needed, recorded):
            return
        dice += needed
        firsts += tuple(roll.index for roll in recorded)
        yield _Route(path, dice), firsts
        if len(recorded) < len(needed) or any(roll.kind not in _IN_A_MOVE for roll in thrown):
            return


def _agree(needed: Steps, recorded: Sequence[Roll]) -> bool:
    """A fall at a square's first die leaves its second unthrown."""
    ours = {(step.kind, step.target) for step in needed}
    return bool(recorded) and all((roll.kind, roll.target) in ours for roll in recorded)
