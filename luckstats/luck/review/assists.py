"""One-die and uphill blocks to which a team-mate could have given better dice, at no risk."""

from collections.abc import Iterator
from typing import NamedTuple

from luckstats.games.blood_bowl import blocks, routes
from luckstats.games.blood_bowl.board import Block, Board
from luckstats.luck.review.activations import (
    MUST_ROLL_TO_ACT,
    NEIGHBOURS,
    PlayedActivation,
    activations_of,
    players_by_side,
)
from luckstats.luck.review.point import Point, PointKind, hung_on
from luckstats.luck.stakes import Stakes
from luckstats.model import (
    Action,
    BlockDice,
    BlockOutcome,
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

_DICE_NOT_KNOWN = frozenset({"ball_and_chain", "multiple_block"})
_NEEDS_COMPANY = frozenset({"really_stupid", "timmm_ber", "animal_savagery"})
"""A team-mate who stands beside such a player is there for a reason."""


class _Assist(NamedTuple):
    dice: int
    mate: Piece
    path: tuple[Square, ...]


def chances(match: Match) -> tuple[int, int]:
    """Each side's activations that opened with a one-die or an uphill block."""
    return players_by_side(_weak_blocks(match))


def find(match: Match, stakes: Stakes) -> list[Point]:
    weak = _weak_blocks(match)
    return [
        point
        for played in activations_of(match, {(roll.turn, roll.player) for roll in weak})
        for roll in weak
        if played.rolls and played.rolls[0].index <= roll.index <= played.rolls[-1].index
        if (point := _point(played, roll, stakes))
    ]


def _weak_blocks(match: Match) -> list[Roll]:
    """Nobody can move between one player's blocks, so only the first counts."""
    firsts: dict[tuple[int, str | None], Roll] = {}
    for roll in match.rolls:
        if roll.kind == Kind.BLOCK and roll.position and roll.position.active == roll.side:
            firsts.setdefault((roll.turn, roll.player), roll)
    return [roll for roll in firsts.values() if not roll.reroll and _recorded_dice(roll) < 2]


def _recorded_dice(roll: Roll) -> int:
    uphill = isinstance(roll.detail, BlockDice) and roll.detail.defender_chooses
    return -len(roll.faces) if uphill else len(roll.faces)


def _dice(block: Block) -> int:
    return -block.dice if block.defender_chooses else block.dice


def _point(played: PlayedActivation, roll: Roll, stakes: Stakes) -> Point | None:
    start, position, detail = played.activation.position, roll.position, roll.detail
    if position is None or not isinstance(detail, BlockDice) or not detail.faces:
        return None
    attacker, defender = position.piece(roll.player), position.piece(roll.opponent)
    if not attacker or not defender or not _odds_are_known(position, attacker, defender, detail):
        return None
    path, dice = _path_to_block(played, roll), _recorded_dice(roll)
    board, blitz = Board(position), position.action == Action.BLITZ
    if not path or _dice(board.block(attacker, defender, blitz=blitz)) != dice:
        return None
    assists = list(_free_assists(start, board, attacker, defender, path, dice))
    if not assists:
        return None
    best = min(assists, key=lambda each: (-each.dice, _guards(start, each.mate), len(each.path)))
    (safe, knockdown), (safer, likelier) = _odds(dice, detail), _odds(best.dice, detail)
    stake = stakes.rolls.get(roll.index)
    return Point(
        side=roll.side,
        turn=roll.turn,
        kind=PointKind.FREE_ASSIST,
        position=start,
        at_stake=(safer - safe) * hung_on(stake) if stake else 0.0,
        rolls=(roll.index,),
        activation=played.place,
        player=attacker.player,
        path=path,
        better_path=best.path,
        chance=safe,
        better_chance=safer,
        others=(best.mate.player,),
        rerolls=max(start.rerolls[roll.side], 0),
        dice=(dice, best.dice),
        knockdown=(knockdown, likelier),
    )


def _odds_are_known(position: Position, attacker: Piece, defender: Piece, block: BlockDice) -> bool:
    if not attacker.strength or attacker.side == defender.side or attacker.skills & _DICE_NOT_KNOWN:
        return False
    if "dauntless" in attacker.skills and attacker.strength < defender.strength:
        return False
    # A block's odds take Wrestle for no turnover, which is not so for the ball carrier.
    wrestled = "wrestle" in block.skills | block.defender_skills
    return not (wrestled and position.carrier == attacker.player)


def _odds(dice: int, block: BlockDice) -> tuple[float, float]:
    """The chances of no turnover and of a knockdown, at the block's first throw."""
    odds = blocks.block_odds(abs(dice), block.skills, block.defender_skills, dice < 0)
    return 1 - sum(map(odds.chance, blocks.ATTACKER_FALLS)), odds.chance(BlockOutcome.KNOCKDOWN)


def _path_to_block(played: PlayedActivation, block: Roll) -> tuple[Square, ...]:
    """The attacker's squares up to the block. Empty if anyone else moved or fell meanwhile."""
    assert block.position is not None
    before, now = (
        {(each.player, each.state, each.square) for each in at.pieces if each.square}
        for at in (played.activation.position, block.position)
    )
    attacker = played.activation.position.piece(block.player)
    if not attacker or not attacker.square or any(p != block.player for p, _, _ in before ^ now):
        return ()
    entered = (
        move.to
        for move in played.moves
        if isinstance(move, Move) and move.player == block.player and move.after <= block.index
        if move.to and move.how in (MoveType.STEP, MoveType.LEAP)
    )
    return (attacker.square, *entered)


def _guards(position: Position, mate: Piece) -> bool:
    """Whether the team-mate is beside their own ball carrier, so that another had better go."""
    ball = position.ball if position.possession == mate.side else None
    return bool(ball and mate.square and mate.square.steps_to(ball) == 1)


def _free_assists(
    start: Position,
    at_block: Board,
    attacker: Piece,
    defender: Piece,
    way_in: tuple[Square, ...],
    dice: int,
) -> Iterator[_Assist]:
    """Each possible assist. The team-mate moves first, and keeps out of the attacker's way."""
    mates = [each for each in start.pieces if _is_free(start, each, attacker, way_in[0])]
    if not mates:
        return
    # An assist counts beside the defender, and cancels one beside an opponent who gives it.
    useful = _around([defender, *at_block.assists(defender, attacker)]) - set(way_in)
    marked = _around([p for p in start.pieces if p.side != attacker.side and p.has_tackle_zone])
    closed = {each.square for each in start.pieces} | {start.ball}
    blitz = at_block.position.action == Action.BLITZ
    for mate in mates:
        for path in _safe_paths(start, mate, useful, marked, closed):
            board = at_block.after_move(mate, path[-1])
            better = _dice(board.block(attacker, defender, blitz=blitz))
            if better > dice:
                yield _Assist(better, mate, path)
                break


def _is_free(position: Position, mate: Piece, attacker: Piece, attacker_at: Square) -> bool:
    if mate.side != attacker.side or not mate.can_act or not mate.square:
        return False
    if mate.player in (attacker.player, position.carrier) or mate.skills & MUST_ROLL_TO_ACT:
        return False
    if attacker.skills & _NEEDS_COMPANY and mate.square.steps_to(attacker_at) == 1:
        return False
    if mate.state == PlayerState.PRONE:
        return not (mate.rooted or mate.distracted or routes.standing_up(mate)[1])
    return mate.has_tackle_zone and not mate.rooted


def _around(pieces: list[Piece]) -> set[Square]:
    return {square for each in pieces if each.square for square in NEIGHBOURS.get(each.square, ())}


def _safe_paths(
    position: Position,
    mate: Piece,
    goals: set[Square],
    marked: set[Square],
    closed: set[Square | None],
) -> Iterator[tuple[Square, ...]]:
    """A path to each goal that can be reached with no dodge and no rush, the nearest first."""
    assert mate.square is not None
    left = mate.movement - position.squares_moved(mate.player)
    if mate.state == PlayerState.PRONE:
        left -= routes.standing_up(mate)[0]
        if left >= 0 and mate.square in goals:
            yield (mate.square,)
    goals = goals - closed
    if mate.square in marked or all(mate.square.steps_to(goal) > left for goal in goals):
        return
    seen = closed.copy()
    paths: list[tuple[Square, ...]] = [(mate.square,)]
    for path in paths:
        if len(path) > left:
            return
        for square in NEIGHBOURS.get(path[-1], ()):
            if square not in seen:
                seen.add(square)
                if square in goals:
                    yield (*path, square)
                if square not in marked:
                    paths.append((*path, square))
