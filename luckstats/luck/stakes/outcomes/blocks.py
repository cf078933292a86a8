"""A block's dice: what each face does on this board, and which of them the picker takes."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

from luckstats.games.blood_bowl import after, falls, pushes, turnovers
from luckstats.games.blood_bowl.blocks import FACES, FACES_BY_NUMBER
from luckstats.games.blood_bowl.board import Board
from luckstats.games.blood_bowl.editions import EDITIONS
from luckstats.games.blood_bowl.falls import BlockEffect, Fall
from luckstats.luck.stakes.outcomes import harms, rerolling
from luckstats.luck.stakes.outcomes.nodes import Outcomes, Scene, at_least, leaf
from luckstats.luck.stakes.tree import Branch, Chance, Decision, Harm, Node
from luckstats.model import (
    RUSHES,
    Action,
    BlockOutcome,
    Face,
    Kind,
    Piece,
    PlayerState,
    Position,
    Square,
)

WRESTLED, STRIPPED, NO_EFFECT = "wrestled", "stripped", "no_effect"
SURFED = "surfed"
"""Pushed into the crowd."""
FELLED = "felled"
"""Knocked down by a Both Down, and so not pushed."""

Ranks = tuple[int, ...]
"""For each of `FACES`, its place from the attacker's worst to best."""


class Pick(NamedTuple):
    rank: int
    or_both_down: bool = False
    """Whether the picker may instead take a Both Down: a costly sack, or a fall with no push."""


class Picker(NamedTuple):
    ranks: Ranks
    defender_chooses: bool
    ambiguous: frozenset[int]
    """The ranks that may be better or worse than a Both Down, as the board has it."""

    def pick(self, faces: Sequence[Face]) -> Pick:
        choose = min if self.defender_chooses else max
        offered = {self.ranks[FACES.index(face)] for face in faces}
        others = offered - {self.ranks[FACES.index(Face.BOTH_DOWN)]}
        if others and others != offered and choose(others) in self.ambiguous:
            return Pick(choose(others), or_both_down=True)
        return Pick(choose(offered))


class BlockFaces(NamedTuple):
    """What each face would lead to."""

    picker: Picker
    names: Mapping[Pick, str]
    nodes: Mapping[Pick, Node]
    best: Position

    def picked(self, faces: Sequence[Face]) -> str:
        return self.names[self.picker.pick(faces)]

    def thrown(self, dice: int, kept: tuple[Face, ...] = ()) -> Outcomes:
        """The outcomes of throwing so many dice. `kept` are faces that are not thrown again."""
        ways = _ways(self.picker, dice, kept)
        branches = [Branch(self.names[pick], count, self.nodes[pick]) for pick, count in ways]

        def one_die_again(picked: str, brawler: bool) -> Node:
            pick = next(pick for pick, name in self.names.items() if name == picked)
            chances = _after_one_die(self.picker, dice, pick, brawler)
            return Chance(tuple((chance, self.nodes[each]) for each, chance in chances))

        return Outcomes(tuple(branches), self.best, one_die_again)

    def left_after_one(self, faces: Sequence[Face], *, brawler: bool) -> tuple[Face, ...]:
        return _left_after_one(self.picker.ranks, faces, brawler)


def block(scene: Scene, attacker: Piece, defender: Piece, *, defender_chooses: bool) -> BlockFaces:
    frenzy = "frenzy" in attacker.skills and not scene.has_thrown(Kind.BLOCK)
    return _block(scene.position, attacker, defender, defender_chooses, frenzy)


@lru_cache(maxsize=4)  # a block is often foreseen by the roll before it, and can share its leaves
def _block(
    position: Position, attacker: Piece, defender: Piece, defender_chooses: bool, frenzy: bool
) -> BlockFaces:
    push = pushes.push(position, attacker, defender)
    carries = position.carrier == defender.player
    ranks, effects = _ranked(
        falls.after_each_face(position, attacker, defender),
        position.carrier == attacker.player,
        carries,
        into_the_crowd=push is None,
        scores=carries and push is not None and pushes.scores(defender, push),
    )
    done = after.blocked(position)
    nodes: list[Node] = []
    for effect in effects:
        played, hurt = _after_effect(done, attacker, defender, effect, push)
        ends = turnovers.fall_ends_turn(
            effect.attacker, has_ball=position.carrier == attacker.player
        )
        last = leaf(played, *hurt, turnover=ends)
        node: Node = _bounced(played) if effect.stripped and not ends else last
        if effect.pushed and not effect.stripped and push != defender.square:
            followed = _followed_up(played, attacker, defender)
            if followed:
                node = Decision(attacker.side, (node, leaf(followed, *hurt)))
        if frenzy and effect.attacker == effect.defender == Fall.NONE and effect.pushed:
            node = _second_block(position, attacker, defender, effect, push) or last
        if nodes:  # all is better than a skull, and the best is better than the next
            node = at_least(attacker.side, node, nodes[-1 if effect is effects[-1] else 0])
        nodes.append(node)
    picker, names = _picks(ranks, effects, carries, push is None, defender_chooses)
    chooser = defender if defender_chooses else attacker
    both_down = nodes[ranks[FACES.index(Face.BOTH_DOWN)]]
    picks = {
        pick: Decision(chooser.side, (nodes[pick.rank], both_down))
        if pick.or_both_down
        else nodes[pick.rank]
        for pick in names
    }
    return BlockFaces(picker, names, picks, last.position)


def expected_block(
    scene: Scene, attacker: Piece, defender: Piece, *, dauntless: bool = False
) -> Node:
    """A block whose dice are still to be thrown."""
    position = scene.position
    blitz = position.action == Action.BLITZ
    dice = Board(position).block(attacker, defender, blitz=blitz, dauntless=dauntless)
    faces = block(scene, attacker, defender, defender_chooses=dice.defender_chooses)
    return rerolling.expected(faces.thrown(dice.dice), position, attacker, Kind.BLOCK)


def likely_target(
    position: Position, piece: Piece, fits: Callable[[Piece], bool] = lambda _: True
) -> Piece | None:
    """The likeliest target among the opponents beside a player: the carrier, or the weakest.

    A replay names the target only once the roll has passed, which is too late to count.
    """
    beside = [
        other
        for other in position.pieces
        if other.side != piece.side
        and other.square
        and piece.square
        and other.square.steps_to(piece.square) == 1
        and (other.state == PlayerState.STANDING) != (position.action == Action.FOUL)
        and fits(other)
    ]
    return min(beside, key=lambda p: (p.player != position.carrier, p.strength), default=None)


def hit_on_attacker(position: Position, defender: Piece | None) -> harms.HitBonus:
    return harms.hit_by(defender if EDITIONS[position.edition].defender_hits_back else None)


def hit_on_defender(
    position: Position, attacker: Piece | None, *, both_fall: bool
) -> harms.HitBonus:
    counts = not both_fall or EDITIONS[position.edition].falling_attacker_hits
    return harms.hit_by(attacker if counts else None)


def _after_effect(
    position: Position, attacker: Piece, defender: Piece, effect: BlockEffect, push: Square | None
) -> tuple[Position, list[Harm]]:
    hurt = []
    if effect.attacker == Fall.KNOCKED_DOWN:
        hurt.append(harms.from_a_hit(position, attacker, hit_on_attacker(position, defender)))
    if effect.defender == Fall.KNOCKED_DOWN:
        hit = hit_on_defender(position, attacker, both_fall=bool(hurt))
        hurt.append(harms.from_a_hit(position, defender, hit))
    if effect.attacker != Fall.NONE:
        position = after.knocked_down(position, attacker.player)
    if effect.pushed and push is None:
        surfed = after.in_the_crowd(position, defender.player)
        return surfed, [harms.from_the_crowd(position, defender)]
    square = push if effect.pushed else defender.square
    if square != defender.square:
        position = _chain_pushed(position, defender, square)
    if effect.defender != Fall.NONE:
        position = after.changed(position, after.down(defender, PlayerState.PRONE, square))
    elif effect.pushed:
        position = after.changed(
            position, defender.placed(defender.state, square, defender.can_act)
        )
    if effect.stripped:
        position = after.ball_loose(position, square)
    return position, hurt


def _chain_pushed(position: Position, defender: Piece, square: Square | None) -> Position:
    """The position with room made on the square that the defender is pushed to."""
    for piece in position.pieces:
        if piece.square == square:
            to = defender.square and pushes.pushed_on(position, defender.square, piece)
            return after.moved(position, piece.player, to) if to else position
    return position


def _followed_up(position: Position, attacker: Piece, defender: Piece) -> Position | None:
    """The position after a follow-up. None unless the attacker has the ball or gets beside it."""
    ball, start, square = position.ball, attacker.square, defender.square
    if not (ball and start and square and pushes.can_follow_up(attacker, defender)):
        return None
    if ball == start or ball.steps_to(square) == 1 < ball.steps_to(start):
        return after.moved(position, attacker.player, square)
    return None


def _bounced(position: Position) -> Node:
    """A stripped ball does not stay at the feet of its carrier, who is still standing."""
    squares = pushes.free_beside(position, position.ball) if position.ball else []
    ends = [leaf(after.ball_loose(position, square)) for square in squares] or [leaf(position)]
    return Chance(tuple((1 / len(ends), end) for end in ends))


def _second_block(
    position: Position, attacker: Piece, defender: Piece, effect: BlockEffect, push: Square | None
) -> Node | None:
    """Frenzy's second block. None if the defender is surfed or unmoved, or no movement is left."""
    spent = position.squares_moved(attacker.player) >= attacker.movement + RUSHES
    if push is None or push == defender.square or defender.square is None or spent:
        return None
    pushed, _ = _after_effect(position, attacker, defender, effect, push)
    # Without the skill, so that no third block follows.
    follower = attacker._replace(square=defender.square, skills=attacker.skills - {"frenzy"})
    followed = after.moved(pushed, attacker.player, defender.square)
    if after.has_scored(followed):
        return leaf(followed)
    return expected_block(Scene(followed), follower, defender._replace(square=push))


@cache
def _ranked(
    effects: tuple[BlockEffect, ...],
    attacker_carries: bool,
    defender_carries: bool,
    *,
    into_the_crowd: bool,
    scores: bool,
) -> tuple[Ranks, tuple[BlockEffect, ...]]:
    """Each face's rank, and the effects that differ, from the attacker's worst to best."""

    def as_it_matters(effect: BlockEffect) -> BlockEffect:
        if effect.pushed and into_the_crowd:
            return BlockEffect(defender=Fall.KNOCKED_DOWN, pushed=True)
        return effect._replace(stripped=effect.stripped and defender_carries)

    def worth(effect: BlockEffect) -> tuple[bool, ...]:
        return (
            not (scores and effect.pushed and not effect.defender_drops_ball),
            not turnovers.fall_ends_turn(effect.attacker, has_ball=attacker_carries),
            defender_carries and effect.defender_drops_ball,
            defender_carries and effect.defender != Fall.NONE,
            effect.defender == Fall.KNOCKED_DOWN,
            effect.attacker == Fall.NONE,
            effect.pushed,
            effect.defender != Fall.NONE,
        )

    plain = [as_it_matters(effect) for effect in effects]
    ordered = sorted(set(plain), key=worth)
    return tuple(map(ordered.index, plain)), tuple(ordered)


@cache
def _picks(
    ranks: Ranks,
    effects: tuple[BlockEffect, ...],
    defender_carries: bool,
    into_the_crowd: bool,
    defender_chooses: bool,
) -> tuple[Picker, Mapping[Pick, str]]:
    """How a die is picked, and the name of each pick."""
    names = {
        Pick(rank): SURFED if each.pushed and into_the_crowd else _name(each)
        for rank, each in enumerate(effects)
    }
    both_down = names[Pick(ranks[FACES.index(Face.BOTH_DOWN)])]
    ambiguous = []
    if both_down == FELLED or (defender_carries and both_down == BlockOutcome.BOTH_DOWN):
        ambiguous = [pick for pick, name in names.items() if name in (BlockOutcome.PUSH, NO_EFFECT)]
    for pick in ambiguous:
        names[pick._replace(or_both_down=True)] = f"{names[pick]}_or_{both_down}"
    return Picker(ranks, defender_chooses, frozenset(pick.rank for pick in ambiguous)), names


def _name(effect: BlockEffect) -> str:
    if effect.attacker == Fall.PLACED_PRONE:
        return WRESTLED
    if effect.attacker == Fall.KNOCKED_DOWN:
        return BlockOutcome.TURNOVER if effect.defender == Fall.NONE else BlockOutcome.BOTH_DOWN
    if effect.defender == Fall.KNOCKED_DOWN:
        return BlockOutcome.KNOCKDOWN if effect.pushed else FELLED
    return STRIPPED if effect.stripped else BlockOutcome.PUSH if effect.pushed else NO_EFFECT


@cache
def _ways(picker: Picker, dice: int, kept: tuple[Face, ...]) -> list[tuple[Pick, int]]:
    """For each pick, in how many of the throws it is made."""
    throws = product(FACES_BY_NUMBER.values(), repeat=dice)
    return sorted(Counter(picker.pick(kept + faces) for faces in throws).items())


def _left_after_one(ranks: Ranks, faces: Sequence[Face], brawler: bool) -> tuple[Face, ...]:
    """Brawler picks up a Both Down, and Pro the worst die."""
    left = sorted(faces, key=lambda face: ranks[FACES.index(face)])
    left.remove(Face.BOTH_DOWN if brawler else left[0])
    return tuple(left)


@cache
def _after_one_die(
    picker: Picker, dice: int, picked: Pick, brawler: bool
) -> list[tuple[Pick, float]]:
    """The chance of each pick once one die is rerolled, given that the pick was `picked`."""
    ways: Counter[Pick] = Counter()
    for faces in product(FACES_BY_NUMBER.values(), repeat=dice):
        if picker.pick(faces) != picked:
            continue
        if brawler and Face.BOTH_DOWN not in faces:
            ways[picked] += 6
        else:
            left = _left_after_one(picker.ranks, faces, brawler)
            ways.update(dict(_ways(picker, 1, left)))
    return [(pick, count / ways.total()) for pick, count in ways.items()]
