"""A roll that could end the turn, thrown while team-mates could still move with no dice."""

from bisect import bisect_right
from collections.abc import Iterator

from luckstats.games.blood_bowl import plays, rerolls, routes
from luckstats.games.blood_bowl.board import Board
from luckstats.games.blood_bowl.pushes import free_beside
from luckstats.luck.match.plays import parts_of, step_of
from luckstats.luck.review.activations import MUST_ROLL_TO_ACT
from luckstats.luck.review.point import Point, PointKind, hung_on
from luckstats.luck.stakes import Stakes
from luckstats.model import (
    RUSHES,
    TURNS_A_HALF,
    Action,
    IfFailed,
    Kind,
    Match,
    Move,
    MoveType,
    Piece,
    PlayerState,
    Position,
    Roll,
    Square,
)

SURE_TURNOVERS = frozenset({Kind.DODGE, Kind.RUSH, Kind.LEAP, Kind.PICKUP, Kind.BLOCK})
"""The kinds whose failure ends the turn whatever follows. A stray ball may yet be caught."""


LEAST_RISK = 0.1
"""The least chance of a turnover, rerolls counted, that is a real risk.

A 3+ with a reroll is over it, and two dice with Block are under.
"""
MANY_WAITING = 4
SEVERAL_DOWN = 2


def chance_of_one_throw(roll: Roll) -> float:
    return plays.step_chance(step_of(roll))


def chance_with_rerolls(roll: Roll) -> float:
    """The roll's chance with the best reroll that was open, in a match that has its moves."""
    position = roll.position
    if not (position and position.piece(roll.player)):
        return 1.0
    in_hand = min(rerolls.team_rerolls(position, roll.side), 1)
    return plays.chance(tuple(parts_of([roll], skills={})), in_hand, position.edition)


def first_risks(match: Match, stakes: Stakes) -> list[Roll]:
    """Each turn's first real risk. A later one is thrown only if this one comes off."""
    found: dict[int, Roll] = {}
    for stake in stakes.throws:
        roll = stake.roll
        if roll and stake.turn not in found and _is_a_real_risk(match, roll):
            found[stake.turn] = roll
    return list(found.values())


def find(match: Match, stakes: Stakes, risks: list[Roll]) -> Iterator[Point]:
    """A point for each of `risks` that was taken too early. They come from `first_risks`."""
    starts = [activation.after for activation in match.activations]
    for roll in risks:
        place = bisect_right(starts, roll.index) - 1
        if place < 0 or match.activations[place].player != roll.player:
            continue
        position = match.activations[place].position
        waiting = safe_movers(position, roll)
        if not _is_early(position, waiting) or _goes_for_the_carrier(position, roll):
            continue
        # A turnover loses the whole team's moves, and only these could have been made first.
        share = len(waiting) / position.on_pitch[roll.side]
        yield Point(
            side=roll.side,
            turn=roll.turn,
            kind=PointKind.EARLY_RISK,
            position=position,
            at_stake=(1 - chance_of_one_throw(roll)) * hung_on(stakes.rolls[roll.index]) * share,
            rolls=(roll.index,),
            activation=place,
            player=roll.player,
            path=path_to(match, place, roll),
            chance=chance_with_rerolls(roll),
            others=tuple(piece.player for piece in waiting),
            rerolls=position.rerolls[roll.side],
        )


def safe_movers(position: Position, roll: Roll) -> list[Piece]:
    """The team-mates who could stand up or move with no dice, but for those who guard the ball."""
    board = Board(position)
    ball = None if position.possession == 1 - roll.side else position.ball
    found = []
    for piece in position.pieces:
        if piece.side != roll.side or piece.player == roll.player or piece.square is None:
            continue
        if not piece.can_act or not piece.skills.isdisjoint(MUST_ROLL_TO_ACT):
            continue
        if piece.state == PlayerState.PRONE:
            if not routes.standing_up(piece)[1]:
                found.append(piece)
        elif (
            piece.state == PlayerState.STANDING
            and not piece.rooted
            and not (ball and ball.steps_to(piece.square) <= 1)
            and not board.markers(piece.square, piece.side)
            and free_beside(position, piece.square)
        ):
            found.append(piece)
    return found


def path_to(match: Match, activation: int, roll: Roll) -> tuple[Square, ...]:
    """The squares that the player had taken as the roll was thrown. Empty if they had not moved."""
    start = match.activations[activation]
    moves = match.events_of(Move)
    last = bisect_right(moves, roll.index, key=lambda move: move.after)
    first = bisect_right(moves, start.after - 1, key=lambda move: move.after)
    piece = start.position.piece(roll.player)
    path: list[Square] = []
    for move in reversed(moves[first:last]):
        if move.player != roll.player or move.how not in (MoveType.STEP, MoveType.LEAP):
            continue
        if move.to is None or (move.half, move.turn) != (roll.half, roll.turn):
            break
        path = [move.start, *(path or [move.to])]
    return tuple(path) if piece and path and path[0] == piece.square else ()


def _is_a_real_risk(match: Match, roll: Roll) -> bool:
    position = roll.position
    if roll.kind not in SURE_TURNOVERS or roll.reroll or roll.if_failed == IfFailed.PLAY_ON:
        return False
    # After a half's last turn, it hardly matters where anyone stands.
    if position is None or position.turns[roll.side] >= TURNS_A_HALF:
        return False
    if _is_plainly_safe(roll):
        return False
    return 1 - chance_with_rerolls(roll) >= LEAST_RISK and not _came_of_earlier_dice(match, roll)


def _is_plainly_safe(roll: Roll) -> bool:
    """Most rolls are plainly safe, and that is far quicker to tell than their exact chance."""
    if roll.odds is None:
        return True
    fails = sum(each.ways for each in roll.odds.outcomes if not each.score) / roll.odds.throws
    is_covered = roll.if_failed in (IfFailed.SKILL_REROLL, IfFailed.TEAM_REROLL)
    return (fails**2 if is_covered else fails) < LEAST_RISK


def _came_of_earlier_dice(match: Match, roll: Roll) -> bool:
    """Whether the player's own dice made it a risk, once it was too late to move the others.

    They may have used a reroll up, failed Dauntless, or called for Frenzy's second block.
    """
    settle_a_block = (Kind.BLOCK, Kind.DAUNTLESS) if roll.kind == Kind.BLOCK else ()
    for earlier in reversed(match.rolls[: roll.index]):
        if (earlier.half, earlier.turn) != (roll.half, roll.turn):
            break
        if earlier.player == roll.player and (earlier.reroll or earlier.kind in settle_a_block):
            return True
    return False


def _is_early(position: Position, waiting: list[Piece]) -> bool:
    """Late in a turn, those who have not moved are likely to be where their coach wants them."""
    able = [
        piece
        for piece in position.pieces
        if piece.side == position.active
        and piece.state in (PlayerState.STANDING, PlayerState.PRONE)
    ]
    if 2 * sum(piece.can_act for piece in able) <= len(able):
        return False
    down = sum(piece.state == PlayerState.PRONE for piece in waiting)
    return len(waiting) >= MANY_WAITING or down >= SEVERAL_DOWN


def _goes_for_the_carrier(position: Position, roll: Roll) -> bool:
    """Going for the carrier may have to come first, to leave a team-mate to pick the ball up."""
    piece, carrier = position.piece(roll.player), position.piece(position.carrier)
    if not (piece and piece.square and carrier and carrier.square) or carrier.side == roll.side:
        return False
    if roll.kind == Kind.BLOCK:
        return roll.opponent == carrier.player
    now = roll.position and roll.position.piece(roll.player)
    if now and now.square and now.square.steps_to(carrier.square) == 1:  # as for an assist
        return True
    in_reach = piece.square.steps_to(carrier.square) <= piece.movement + RUSHES
    return in_reach and roll.position is not None and roll.position.action == Action.BLITZ
