"""How the board gives a recorded roll's target, or its block dice."""

from collections.abc import Iterator

from luckstats.games.blood_bowl.board import DIVING_TACKLE, Block, Board, Need, counted
from luckstats.games.blood_bowl.damage import armour_target
from luckstats.games.blood_bowl.targets import total_needed
from luckstats.model import (
    Action,
    BlockDice,
    Cause,
    CheckOutcome,
    Flight,
    Kind,
    Match,
    Piece,
    Position,
    Roll,
)

EXPLAINED = (
    Kind.DODGE,
    Kind.RUSH,
    Kind.PICKUP,
    Kind.BLOCK,
    Kind.LEAP,
    Kind.PASS,
    Kind.CATCH,
    Kind.ARMOUR,
)
"""The kinds whose target or dice follow from the board."""
CHAINSAW = 3


def explain(match: Match, roll: Roll) -> str | None:
    """Such as "agility 3, one tackle zone". None where the board doesn't give what was recorded."""
    if roll.kind == Kind.BLOCK:  # Brawler and Pro throw only one of its dice again
        roll = _first_throw(match, roll)
    for answer in possible_needs(match, roll):
        if isinstance(answer, Need):
            target = total_needed(answer.total) if roll.kind == Kind.ARMOUR else answer.target
            if target == roll.target:
                return answer.why
        elif isinstance(roll.detail, BlockDice):
            recorded = len(roll.faces), roll.detail.defender_chooses
            if (answer.dice, answer.defender_chooses) == recorded:
                return answer.why
    return None


def possible_needs(match: Match, roll: Roll) -> Iterator[Need | Block]:
    """The targets or block dice that the board gives: several where a skill is optional."""
    position = roll.position
    if position is None or roll.kind not in EXPLAINED:
        return
    piece = position.piece(roll.opponent if roll.kind == Kind.ARMOUR else roll.player)
    if piece is None or not piece.strength:  # stored without its moves
        return
    if roll.kind == Kind.BLOCK:
        yield from _blocks(match, roll, position)
    elif roll.kind == Kind.ARMOUR:
        yield from _armour(roll, position, piece)
    else:
        yield from _checks(match, roll, Board(position), piece)


def _armour(roll: Roll, position: Position, victim: Piece) -> Iterator[Need]:
    """The possible armour targets, with and without the hitter's skills: readers decide that."""
    board, hitter = Board(position), position.piece(roll.player)
    if hitter is None and roll.cause == Cause.WEAPON:
        hitter = position.piece(position.acting)
    margin = board.edition.armour_margin
    bare = Need(victim.armour, (f"armour {victim.armour - margin}{'' if margin else '+'}",))
    foul = roll.cause == Cause.FOUL
    if hitter and foul:
        helping, against = board.foul_assists(hitter, victim)
        bare = bare.plus(-helping, counted(helping, "assist"))
        bare = bare.plus(against, counted(against, "defensive assist"))
    needs = list(_with_the_hit(roll, bare, hitter))
    if "chainsaw" in victim.skills:
        yield from (need.plus(-CHAINSAW, "their own chainsaw") for need in needs)
    yield from needs
    if roll.cause == Cause.FALL and _left_opponent_with("arm_bar", board, victim):
        yield bare.plus(-1, "Arm Bar")


def _left_opponent_with(skill: str, board: Board, piece: Piece) -> bool:
    """Whether an opponent with this skill marks the square just left, or has dived into it."""
    start = board.position.came_from
    if start is None:
        return False
    near = (*board.markers(start, piece.side), board.at(start))
    return any(each and each.side != piece.side and skill in each.skills for each in near)


def _with_the_hit(roll: Roll, bare: Need, hitter: Piece | None) -> Iterator[Need]:
    cause, skills = roll.cause, hitter.skills if hitter else frozenset()
    if hitter and cause in (Cause.BLOCK, Cause.FAILED_BLOCK, Cause.FOUL):
        skill = "dirty_player" if cause == Cause.FOUL else "mighty_blow"
        bonus = hitter.skill_value(skill, 1) if skill in skills else 0
        words = skill.replace("_", " ").title()
        if "claws" in skills and cause != Cause.FOUL:
            clawed = bare.plus(armour_target(bare.total, 0, claws=True) - bare.total, "Claws")
            yield from (clawed.plus(-bonus, words), clawed)
        yield bare.plus(-bonus, words)
    yield bare
    if "chainsaw" in skills:
        yield bare.plus(-CHAINSAW, "Chainsaw")
    if cause == Cause.SPELL:
        yield bare.plus(-1, "a spell")
    elif cause == Cause.WEAPON and roll.position and roll.position.action == Action.THROW_BOMB:
        yield bare.plus(-1, "a bomb")


def _checks(match: Match, roll: Roll, board: Board, piece: Piece) -> Iterator[Need]:
    position, square = board.position, piece.square
    start = position.came_from
    if roll.kind == Kind.RUSH:
        yield board.rush(piece)
    elif square is None:
        return
    elif roll.kind == Kind.DODGE and start:
        dodges = [board.dodge(piece, start, square, break_tackle=used) for used in (True, False)]
        yield from dodges
        if _left_opponent_with("diving_tackle", board, piece):
            yield from (need.plus(DIVING_TACKLE, "Diving Tackle") for need in dodges)
    elif roll.kind == Kind.LEAP and start:
        yield (leap := board.leap(piece, start, square))
        if board.edition.leaps_are_marked and _left_opponent_with("diving_tackle", board, piece):
            yield leap.plus(DIVING_TACKLE, "Diving Tackle")
    elif roll.kind == Kind.PICKUP:
        yield board.pickup(piece, square, secure=position.action == Action.SECURE_THE_BALL)
    elif roll.kind == Kind.PASS and position.aim:
        passes = board.pass_(piece, square, position.aim), board.hail_mary(piece, square)
        yield from filter(None, passes)
    elif roll.kind == Kind.CATCH and (position.flight or position.active is None):
        flight = position.flight or Flight.KICK  # it stays in the air through a kickoff's moves
        yield board.catch(piece, square, flight, deflected=_deflected(match, roll))


def _deflected(match: Match, catch: Roll) -> bool:
    first = _first_throw(match, catch)
    before = match.rolls[max(first.index - 1, 0)]
    return (before.kind, before.player) == (Kind.INTERCEPTION, catch.player) and _passed(before)


def _blocks(match: Match, roll: Roll, position: Position) -> Iterator[Block]:
    attacker, defender = position.piece(roll.player), position.piece(roll.opponent)
    if attacker is None or defender is None:
        return
    board, blitz = Board(position), position.action == Action.BLITZ
    dauntless = "dauntless" in attacker.skills and _was_dauntless(match, roll)
    others = _other_targets(match, roll) if "multiple_block" in attacker.skills else []
    if not others or "ball_and_chain" in attacker.skills:
        yield board.block(attacker, defender, blitz=blitz, dauntless=dauntless)
    if "multiple_block" in attacker.skills and not blitz:  # the second may never have been thrown
        other = others[0] if others else None
        yield board.block(
            attacker, defender, dauntless=dauntless, multiple=True, other_target=other
        )


def _own_rolls(match: Match, roll: Roll, step: int) -> Iterator[Roll]:
    """The player's other rolls in this activation, going back or on from this one."""
    index = roll.index + step
    while 0 <= index < len(match.rolls):
        other = match.rolls[index]
        if other.turn != roll.turn or not other.position or other.position.acting != roll.player:
            return
        if other.player == roll.player:
            yield other
        index += step


def _was_dauntless(match: Match, block: Roll) -> bool:
    for before in _own_rolls(match, block, -1):
        if before.kind == Kind.DAUNTLESS:
            return _passed(before)
    return False


def _other_targets(match: Match, block: Roll) -> list[str | None]:
    return [
        other.opponent
        for step in (-1, 1)
        for other in _own_rolls(match, block, step)
        if other.kind == Kind.BLOCK and other.opponent != block.opponent
    ]


def _first_throw(match: Match, roll: Roll) -> Roll:
    return roll if roll.replaces is None else match.rolls[roll.replaces]


def _passed(roll: Roll) -> bool:
    return (roll.result or roll.outcome) == CheckOutcome.PASSED
