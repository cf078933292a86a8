"""Puts a match that was played with no board on to a pitch.

The events decide who does what, so players go wherever their next event needs them, and a ball may
change hands with no roll. Squares come from a random stream of their own, and nothing looks past
the event in hand or at its dice before they are thrown. So no position foretells a roll.
"""

import pickle
import random
from functools import lru_cache
from typing import NamedTuple

from tests.support.simulator.events import (
    Activation,
    Block,
    Check,
    Damage,
    DriveEnd,
    Kickoff,
    Turn,
    TurnEnd,
)
from tests.support.simulator.pitch import END_ZONES, FORWARDS, WIDTH, Board, Spot, changed, steps

# Squares back from the line of scrimmage, and across. The slowest players take the first.
_DEFENCE = (0, 7), (0, 6), (0, 8), (2, 5), (2, 9), (2, 2), (2, 12), (3, 4), (3, 10), (3, 1), (3, 13)
_ATTACK = (0, 7), (0, 6), (0, 8), (0, 5), (0, 9), (1, 2), (1, 12), (2, 4), (2, 10), (4, 6), (6, 8)
_STALLING_DISTANCE = _LONGEST_PASS = 3


class Scene(NamedTuple):
    """The boards are None in a game that has no pitch."""

    event: object
    before: Board | None = None
    """Once everyone has moved into place for the event."""
    thrown: tuple = ()
    """The board before each of the event's throws."""
    after: Board | None = None
    approach: tuple = ()
    """The moves, with no dice, that lead to `before`. They belong to the activation under way, so
    in an activation's own scene to the one before it."""
    moves: tuple = ()
    """From `before` on. An activation has standing up and a walk; a dodge, rush or pickup has its
    one step; a block has a blitz's square before its dice, and a push and a follow-up after."""


def scenes(game):
    if game.pitch_seed is None:
        return list(map(Scene, game.events))
    staged = _staged(pickle.dumps((game.players, game.events, game.pitch_seed)))
    return [scene._replace(event=event) for scene, event in zip(staged, game.events, strict=True)]


@lru_cache(maxsize=8)
def _staged(pickled):
    """Many tests write the same match. A game can be changed, so its pickle is the key."""
    players, events, seed = pickle.loads(pickled)
    stage = _Stage(players, random.Random(f"pitch {seed}"))
    return list(map(stage.scene, events))


def activations(scenes):
    """Each activation, with all the moves that were made in it."""
    found = []
    for scene in scenes:
        if scene.approach:
            found[-1][1].extend(scene.approach)
        if isinstance(scene.event, Activation):
            found.append((scene.event, []))
        if scene.moves:
            found[-1][1].extend(scene.moves)
    return found


class _Stage:
    def __init__(self, players, rng):
        self.rng, self.board = rng, Board(dict.fromkeys(players, Spot()))
        self.before, self.thrown, self.approach = None, [], ()
        self.action = self.followed_from = None
        self.stage = {
            Kickoff: self.kickoff,
            Turn: self.turn,
            Activation: self.activation,
            Check: self.check,
            Block: self.block,
            Damage: self.damage,
            DriveEnd: self.drive_end,
            TurnEnd: self.turn_end,
        }

    def scene(self, event):
        self.thrown = []
        self.step_back()
        self.stage[type(event)](event)
        after, moves = self.board.copy(), self.board.take_moves()
        return Scene(event, self.before, tuple(self.thrown), after, self.approach, moves)

    def ready(self):
        self.before, self.approach = self.board.copy(), self.board.take_moves()

    def throw(self, count=1):
        self.thrown += [self.board.copy()] * count

    def reroll(self, event, *, team):
        if team:
            board, side = self.board, self.board.active
            board.rerolls = changed(board.rerolls, side, board.rerolls[side] - 1)
            board.rerolled_this_turn = True
        self.throw(len(event.throws()) - 1)

    # The clock

    def kickoff(self, kickoff):
        board, kicking = self.board, kickoff.kicker.side
        board.receiving = 1 - kicking
        if board.half == 1 and board.receives_next_half is None:
            board.receives_next_half = kicking
        for side, formation in ((kicking, _DEFENCE), (1 - kicking, _ATTACK)):
            fit = [
                p for p, spot in board.spots.items() if (p.side, spot.state) == (side, "reserves")
            ]
            fit.sort(key=lambda player: player.movement)
            places = [*formation[: len(fit) - 1], formation[-1]]
            for player, (back, y) in zip(fit, places, strict=False):
                board.stand(player, (13 + back if side else 12 - back, y))
        self.ready()
        self.throw(2)
        if receivers := board.standing(1 - kicking):
            deepest = max(receivers, key=lambda player: abs(board.square(player)[0] - 12.5))
            board.give_ball(deepest)

    def turn(self, turn):
        board = self.board
        self.ready()
        board.active, board.rerolled_this_turn = turn.side, False
        board.turns = changed(board.turns, turn.side, (turn.number - 1) % 8 + 1)
        for player, spot in board.spots.items():
            fresh = player.side == turn.side and spot.state in ("standing", "prone")
            board.spots[player] = spot._replace(can_act=fresh)

    def drive_end(self, drive_end):
        board, side = self.board, self.board.active
        if scorer := drive_end.end.scorer:
            self.gather()
            if board.carrier is None or board.carrier.side != side:
                near = sorted(
                    board.standing(side), key=lambda p: steps(board.square(p), board.ball)
                )
                board.stand(thief := near[0] if near else scorer)
                board.give_ball(thief)
            board.stand(board.carrier, (END_ZONES[side], board.ball[1]))
        self.ready()
        if scorer:
            board.score, board.receiving = (
                changed(board.score, side, board.score[side] + 1),
                1 - side,
            )
        for player, spot in board.spots.items():
            if spot.square:
                board.spots[player] = Spot()
        board.active = board.acting = board.ball = board.carrier = None

    def turn_end(self, end):
        board = self.board
        if not end.turnover:
            self.gather()
        self.ready()
        for player, spot in board.spots.items():
            if (player.side, spot.state) == (board.active, "stunned"):
                board.lay_down(player)
        board.acting = None
        if end.ends_half and board.half == 1:
            board.half, board.turns, board.rerolls = 2, (0, 0), Board.rerolls
            board.receives_next_half = None

    # Moving

    def activation(self, activation):
        board, player = self.board, activation.player
        self.gather()
        self.ready()
        board.acting, self.action = player, activation.action
        board.spots[player] = board.spots[player]._replace(can_act=False)
        board.stand(player)
        (x, y), (to_x, to_y), reach = board.square(player), self.goal(player), player.movement - 1
        goal = x + min(max(to_x - x, -reach), reach), y + min(max(to_y - y, -reach), reach)
        if goal != (x, y):
            board.stand(player, board.free_near(goal))

    def goal(self, player):
        """The carrier advances, team-mates escort, and opponents get in the way."""
        board, between = self.board, self.rng.randint
        x, y = board.ball or board.square(player)
        if board.carrier is None:
            return x + between(-1, 1), y + between(-1, 1)
        side, forwards = board.carrier.side, FORWARDS[board.carrier.side]
        if player == board.carrier:
            room = abs(END_ZONES[side] - x) - _STALLING_DISTANCE
            return x + forwards * min(between(3, 6), max(room, 0)), (y + between(3, 11)) // 2
        if player.side == side:
            return x + forwards * between(-1, 4), y + between(-3, 3)
        return x + forwards * between(2, 6), y + between(-5, 5)

    def step_back(self):
        """A blitzer who has followed up goes back to their place."""
        if self.followed_from:
            self.board.stand(self.board.acting, self.followed_from)
            self.followed_from = None

    def gather(self):
        """A player who ends their action beside a loose ball has it."""
        board, player = self.board, self.board.acting
        upright = player and board.spots[player].state == "standing"
        if (
            upright
            and board.ball
            and not board.carrier
            and steps(board.square(player), board.ball) < 3
        ):
            board.stand(player, board.ball)
            board.give_ball(player)

    def bounce(self):
        board, between = self.board, self.rng.randint
        (x, y), board.carrier = board.ball, None
        board.ball = board.free_near((x + between(-1, 1), y + between(-1, 1)))

    def bounce_if_dropped(self):
        board = self.board
        if (
            board.ball
            and not board.carrier
            and any(s.square == board.ball for s in board.spots.values())
        ):
            self.bounce()

    def meet(self, player, opponent):
        """The two end up side by side, and a carrier holds their ground."""
        mover, still = (opponent, player) if player == self.board.carrier else (player, opponent)
        state = self.board.spots[mover].state
        self.board.approach(mover, self.board.square(still))
        self.board.put(mover, state, self.board.square(mover))

    # Dice

    def check(self, check):
        board, player, kind = self.board, check.player, check.kind
        if kind == "ko_recovery":
            self.ready()
            self.throw()
            if check.passed:
                board.put(player, "reserves")
            return
        self.line_up(check)
        self.ready()
        x, y = board.square(player)
        if kind in ("dodge", "rush"):
            board.stand(player, board.free_beside((x, y), towards=(x + FORWARDS[player.side], y)))
        elif kind == "pickup":
            board.stand(player, board.ball)
        elif kind == "catch":
            board.ball, board.carrier = (x, y), None
        self.throw()
        self.reroll(check, team=check.asked and bool(check.second or check.loner))
        if check.passed and kind in ("pickup", "catch"):
            board.give_ball(player)
        elif not check.passed and kind in ("pickup", "catch", "pass"):
            self.bounce()

    def line_up(self, check):
        """What must be so for the roll to be called for at all."""
        board, player = self.board, check.player
        board.stand(player)
        if check.kind == "dodge" and (markers := board.standing(1 - player.side)):
            self.meet(
                player, min(markers, key=lambda p: steps(board.square(p), board.square(player)))
            )
        elif check.kind == "pickup":
            if board.carrier:
                self.bounce()
            board.approach(player, board.ball)
        elif check.kind == "pass" and board.carrier != player:
            board.approach(player, board.ball)
            board.give_ball(player)
        elif check.kind == "catch" and steps(board.square(player), board.ball) > _LONGEST_PASS:
            x, y = board.ball
            board.stand(player, board.free_near((x + FORWARDS[player.side], y + _LONGEST_PASS)))
        if check.kind in ("dodge", "rush"):  # there must be room to step into
            board.free_beside(board.square(player), towards=board.square(player))

    def block(self, block):
        board, attacker, defender = self.board, block.attacker, block.defender
        board.stand(defender)
        self.meet(attacker, defender)
        self.ready()
        blitzing = self.action == "blitz" and attacker == board.acting
        if blitzing:
            board.move(attacker, "blitz_block", board.square(attacker))
        self.throw()
        self.reroll(block, team=bool(block.second or block.loner))
        if block.chosen > 2:
            (x, y), (from_x, from_y) = board.square(defender), board.square(attacker)
            behind = board.free_beside((x, y), towards=(2 * x - from_x, 2 * y - from_y))
            board.move(defender, "push", behind)
            if blitzing and block.result == "push":
                board.move(attacker, "follow_up", (x, y))
                self.followed_from = from_x, from_y
        if block.result in ("knockdown", "both_down"):
            board.lay_down(defender)
        if block.result in ("turnover", "both_down"):
            board.lay_down(attacker)

    def damage(self, hit):
        board, victim = self.board, hit.victim
        if hit.source == "crowd":
            x, y = board.square(victim)
            edge = (
                (x + dx, 0 if y < WIDTH / 2 else WIDTH - 1) for dx in sorted(range(-9, 10), key=abs)
            )
            board.stand(victim, next(board.free_squares(edge)))
        board.lay_down(victim)
        if hit.source == "foul":
            self.bounce_if_dropped()
            board.approach(hit.hitter, board.square(victim))
        self.ready()
        self.throw(len(hit.throws()))
        if hit.injury in ("ko", "casualty"):
            board.put(victim, hit.injury)
        elif hit.source == "crowd":
            board.put(victim, "reserves")
        elif hit.injury:
            board.lay_down(victim, "stunned")
        self.bounce_if_dropped()
