"""A match's judged rolls, each as a throw."""

from collections.abc import Callable, Container, Iterator
from typing import NamedTuple

from luckstats.games.blood_bowl import after, kinds
from luckstats.luck.stakes.outcomes import blocks, damage, moves, passes, rerolling, skills
from luckstats.luck.stakes.outcomes.complete_positions import PositionCompleter
from luckstats.luck.stakes.outcomes.nodes import Outcomes, Scene, minor
from luckstats.luck.stakes.tree import Branch, Leaf, Throw
from luckstats.model import (
    Action,
    BlockDice,
    Face,
    Kind,
    Match,
    Move,
    MoveType,
    Piece,
    PlayerState,
    Roll,
)

_NO_ARGUING = "bb2"
"""The format that has no such rule."""


class _Thrown(NamedTuple):
    roll: Roll
    outcomes: Outcomes
    came_up: str
    block: blocks.BlockFaces | None = None


def throws(
    match: Match, completer: PositionCompleter, leave_out: Container[int] = ()
) -> Iterator[Throw]:
    """`leave_out` holds the indexes of rolls that have a throw already."""
    waiting: _Thrown | None = None  # the last throw that a reroll could replace
    last: _Thrown | None = None
    for roll, scene in _scenes(match, completer):
        if roll.index in leave_out:
            continue
        thrown = _thrown(scene, roll, waiting, last)
        if thrown is None:
            continue
        last = thrown
        branches = thrown.outcomes.branches
        if roll.kind not in rerolling.GRANT_A_REROLL:
            waiting = thrown
            piece = None if roll.kind in kinds.DAMAGE else scene.position.piece(roll.player)
            if piece and piece.side == roll.side and not roll.reroll:
                branches = rerolling.with_rerolls(thrown.outcomes, scene.position, piece, roll.kind)
        turn = completer.turn_of(roll.index)
        yield Throw(roll.kind, roll.side, branches, thrown.came_up, turn, roll.index, roll)


def _scenes(match: Match, completer: PositionCompleter) -> Iterator[tuple[Roll, Scene]]:
    starts = {event.after for event in (*match.turns, *match.activations, *match.touchdowns)}
    last_moves = {move.after: move.how for move in match.events_of(Move)}
    can_argue = [match.format != _NO_ARGUING] * 2
    earlier: tuple[Roll, ...] = ()
    acting, how = None, None
    for roll in match.rolls:
        if roll.position is None:
            continue
        if roll.index in starts or roll.position.acting not in (acting, None):
            earlier, how = (), None
        acting, how = roll.position.acting, last_moves.get(roll.index, how)
        if roll.odds or roll.faces:
            position = completer.before(roll)
            argues = position.active is not None and can_argue[position.active]
            yield roll, Scene(position, _before(roll, earlier), argues, how == MoveType.BLITZ_BLOCK)
        earlier += (roll,)
        if roll.kind == Kind.ARGUE_THE_CALL and roll.dice == (1,):  # the coach is sent off too
            can_argue[roll.side] = False


def _before(roll: Roll, earlier: tuple[Roll, ...]) -> tuple[Roll, ...]:
    """The earlier rolls, less the one that this replaces: a reroll has its first throw's scene."""
    if roll.replaces is None:
        return earlier
    return tuple(each for each in earlier if each.index != roll.replaces)


def _thrown(
    scene: Scene, roll: Roll, waiting: _Thrown | None, last: _Thrown | None
) -> _Thrown | None:
    position = scene.position
    if waiting and (waiting.roll.side != roll.side or waiting.roll.index < roll.index - 4):
        waiting = None
    if roll.odds is None:
        return _one_die_again(roll, waiting, last)
    piece, opponent = position.piece(roll.player), position.piece(roll.opponent)
    if isinstance(roll.detail, BlockDice):
        if not (piece and piece.square and opponent and opponent.square):
            return _unknown(scene, roll)
        block = blocks.block(scene, piece, opponent, defender_chooses=roll.detail.defender_chooses)
        return _Thrown(roll, block.thrown(len(roll.faces)), block.picked(roll.faces), block)
    if roll.kind in kinds.DAMAGE:
        if opponent is None or not roll.dice:
            return _unknown(scene, roll)
        hurt = damage.armour if roll.kind == Kind.ARMOUR else damage.injury
        return _Thrown(roll, *hurt(scene, roll, opponent))
    assert roll.target is not None
    if roll.kind in rerolling.GRANT_A_REROLL and waiting:
        if roll.kind == Kind.LONER and last and last.roll.kind == Kind.PRO:
            waiting = last  # it is the Pro die that would be thrown again
        outcomes = rerolling.granting(
            roll.kind, roll.side, roll.target, waiting.outcomes, waiting.came_up, position
        )
        return _Thrown(roll, outcomes, roll.outcome)
    subject = opponent if roll.kind in kinds.HURTS_ITS_SUBJECT else piece
    outcomes = _check(scene, roll.kind, roll.side, subject, roll.target)
    return _Thrown(roll, outcomes, outcomes.of_face(roll.dice[0]))


def _check(scene: Scene, kind: str, side: int, piece: Piece | None, target: int) -> Outcomes:
    if piece is None:
        return skills.skill(scene, kind, side, None, target)
    if kind == Kind.KO_RECOVERY:
        return damage.waking_up(scene, piece, target)
    if kind == Kind.HEAT:
        return damage.for_the_next_drive(scene.position, piece, target, PlayerState.KO)
    if kind in (Kind.BRIBE, Kind.ARGUE_THE_CALL):
        return damage.appeal(scene, kind, piece, target)
    if kind == Kind.REGENERATION:
        return damage.regeneration(scene, piece, target)
    if piece.square is None:
        return skills.skill(scene, kind, side, None, target)
    moves_on = kind in (*kinds.MOVES, Kind.PICKUP) and not scene.about_to_block
    if moves_on and scene.position.action == Action.BLITZ and scene.has_thrown(Kind.BLOCK):
        scene = scene.at(after.blocked(scene.position))
    if kind in kinds.MOVES:
        return moves.move(scene, kind, piece, target)
    if kind in _BALL_ROLLS:
        return _BALL_ROLLS[kind](scene, piece, target)
    return skills.skill(scene, kind, side, piece, target)


def _one_die_again(roll: Roll, waiting: _Thrown | None, last: _Thrown | None) -> _Thrown | None:
    """One block die rerolled by Brawler or Pro. No judged roll: its odds hang on the dice kept."""
    if waiting is None or waiting.block is None or len(roll.faces) != 1:
        return None
    block, faces = waiting.block, waiting.roll.faces
    by_pro = last is not None and last.roll.kind == Kind.PRO
    kept = block.left_after_one(faces, brawler=not by_pro and Face.BOTH_DOWN in faces)
    return _Thrown(roll, block.thrown(1, kept), block.picked(kept + roll.faces))


def _unknown(scene: Scene, roll: Roll) -> _Thrown:
    """For dice whose players are not on the board: the best outcome is a small gain."""
    assert roll.odds is not None
    *others, best = roll.odds.outcomes
    branches = [Branch(each.name, each.ways, Leaf(scene.position)) for each in others]
    branches.append(Branch(best.name, best.ways, minor(scene.position, roll.side)))
    return _Thrown(roll, Outcomes(tuple(branches), scene.position), roll.outcome)


_BALL_ROLLS: dict[str, Callable[[Scene, Piece, int], Outcomes]] = {
    Kind.PICKUP: moves.pickup,
    Kind.PASS: passes.pass_,
    Kind.CATCH: passes.catch,
    Kind.INTERCEPTION: passes.interception,
    Kind.ALWAYS_HUNGRY: passes.always_hungry,
    Kind.SAFE_THROW: passes.safe_throw,
    Kind.THROW_TEAM_MATE: passes.throw_team_mate,
}
