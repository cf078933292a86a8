"""Dodges, rushes, leaps, landings and pickups. One step can call for several of them."""

from luckstats.games.blood_bowl import after, ball, turnovers
from luckstats.games.blood_bowl.board import DIVING_TACKLE, Board
from luckstats.luck.stakes.outcomes import blocks, harms, rerolling
from luckstats.luck.stakes.outcomes.nodes import Outcomes, Scene, check, leaf
from luckstats.luck.stakes.tree import Branch, Leaf, Node
from luckstats.model import Action, Flight, Kind, Piece, Position

WITHIN_A_DIVE = "within_a_dive"
"""A dodge that passes, but that a Diving Tackle can undo."""


def move(scene: Scene, kind: str, piece: Piece, target: int) -> Outcomes:
    position = scene.position
    if kind == Kind.LANDING:
        scene = scene.at(position := after.activation_ended(position))
    has_ball = position.carrier == piece.player
    ends = turnovers.failure_ends_turn(kind, scene.rules, has_ball=has_ball)
    fallen = fall(position, piece, ends=ends and piece.side == position.active)
    outcomes = check(piece.side, target, fallen, *_rest_of_the_step(scene, kind, piece))
    if kind != Kind.DODGE or (clear := _clear_of_a_dive(position, piece)) <= target:
        return outcomes
    failed, passed = outcomes.branches
    tackled = Branch(WITHIN_A_DIVE, clear - target, fallen)
    return outcomes._replace(branches=(failed, tackled, passed._replace(ways=7 - clear)))


def fall(position: Position, piece: Piece, *, ends: bool) -> Leaf:
    down = after.knocked_down(position, piece.player)
    return leaf(down, harms.from_a_hit(position, piece), turnover=ends)


def pickup(scene: Scene, piece: Piece, target: int) -> Outcomes:
    position = scene.position
    held = after.ball_held(position, piece.player)
    if position.action == Action.SECURE_THE_BALL:
        held = after.activation_ended(held)
    passed = leaf(held)
    dropped = leaf(after.ball_loose(position, piece.square), turnover=piece.side == position.active)
    return check(piece.side, target, dropped, passed, passed.position)


def _rest_of_the_step(scene: Scene, kind: str, piece: Piece) -> tuple[Node, Position]:
    """What a passed roll leads to, and the position if all of that goes well."""
    position, square, start = scene.position, piece.square, scene.position.came_from
    if square is None:
        return Leaf(position), position
    following = None
    if kind == Kind.RUSH and scene.about_to_block:
        if defender := blocks.likely_target(position, piece):
            return blocks.expected_block(scene, piece, defender), position
    elif kind == Kind.RUSH and start and not _has_left(scene, piece):
        board = Board(position)
        if start.steps_to(square) > 1:
            following = (
                Kind.LEAP,
                move(scene, Kind.LEAP, piece, board.leap(piece, start, square).target),
            )
        elif board.markers(start, piece.side) and "ball_and_chain" not in piece.skills:
            need = board.dodge(piece, start, square, break_tackle=True)
            following = Kind.DODGE, move(scene, Kind.DODGE, piece, need.target)
    if following is None and kind != Kind.LANDING and _is_on_the_ball(position, piece):
        secure = position.action == Action.SECURE_THE_BALL
        need = Board(position).pickup(piece, square, secure=secure)
        following = Kind.PICKUP, pickup(scene, piece, need.target)
    if following is None:
        made = leaf(position)
        return made, made.position
    return rerolling.expected(following[1], position, piece, following[0]), following[1].best


def _clear_of_a_dive(position: Position, piece: Piece) -> int:
    """What the dodge needs if an opponent uses Diving Tackle, and 0 if none can."""
    start, square = position.came_from, piece.square
    if not (start and square and any("diving_tackle" in each.skills for each in position.pieces)):
        return 0
    board = Board(position)
    if not any("diving_tackle" in each.skills for each in board.markers(start, piece.side)):
        return 0
    return board.dodge(piece, start, square, break_tackle=True).plus(DIVING_TACKLE, "").target


def _has_left(scene: Scene, piece: Piece) -> bool:
    """Whether this step's dodge or leap has been thrown already."""
    now = scene.position
    return any(
        roll.kind in (Kind.DODGE, Kind.LEAP)
        and roll.position is not None
        and roll.position.came_from == now.came_from
        and roll.position.squares_moved(piece.player) == now.squares_moved(piece.player)
        for roll in scene.earlier
    )


def _is_on_the_ball(position: Position, piece: Piece) -> bool:
    return (
        position.ball == piece.square
        and position.carrier is None
        and position.flight != Flight.KICK
        and not piece.skills & ball.CANNOT_HOLD_THE_BALL
    )
