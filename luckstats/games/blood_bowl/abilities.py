"""What a player needs for each roll on an empty pitch, as numbers that arrays can hold."""

from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar

from luckstats.games.blood_bowl import falls, plays, rerolls, routes
from luckstats.games.blood_bowl.ball import CANNOT_HOLD_THE_BALL, Range, pass_range
from luckstats.games.blood_bowl.board import Board
from luckstats.games.blood_bowl.editions import EDITIONS
from luckstats.games.blood_bowl.plays import Step
from luckstats.model import (
    LENGTH,
    Action,
    Face,
    Flight,
    Kind,
    Piece,
    PlayerState,
    Position,
    Square,
    Weather,
)

T = TypeVar("T")

CANNOT = 99
"""The target of a roll that the player cannot make."""
DICE = range(-3, 4)
"""A block's possible numbers of dice, negative when the defender picks."""
FALLBACK_EDITION, FALLBACK_STRENGTH, FALLBACK_AGILITY = "2020", 3, 3
"""What is assumed for a match that was stored without its moves."""

_HERE, _BESIDE = Square(0, 0), Square(1, 0)
_MARKER = Piece("marker", 1, PlayerState.STANDING, Square(0, 1), False, 0, 0, FALLBACK_STRENGTH)


class Abilities(NamedTuple, Generic[T]):
    """Targets may be under 2 or over 6. A `_zone` field is what each tackle zone adds."""

    rooted: T
    rolls_to_stand: T
    rush: T
    dodge: T
    dodge_zone: T
    break_tackle: T
    holds_the_ball: T
    pickup: T
    pickup_zone: T
    catch_pass: T
    catch_hand_off: T
    catch_bounce: T
    catch_zone: T
    """What each tackle zone adds to a catch, and to a pass that the player throws."""
    quick_pass: T
    short_pass: T
    long_pass: T
    long_bomb: T
    strength: T
    blitz_strength: T
    loner: T
    pro: T
    """The roll that Pro needs. Like `loner`, it is 0 for a player without the skill."""
    rerolls_dodge: T
    rerolls_rush: T
    rerolls_pickup: T
    rerolls_pass: T
    rerolls_catch: T


def in_the_open(piece: Piece) -> Piece:
    """The piece with only what `abilities` needs, so that like players share a cached answer."""
    plain = Piece("", 0, PlayerState.STANDING, _HERE, True, 0, *piece[6:])._replace(armour=0)
    if piece.strength:
        return plain
    return plain._replace(strength=FALLBACK_STRENGTH, agility=FALLBACK_AGILITY)


@lru_cache(maxsize=4096)
def abilities(piece: Piece, edition: str, weather: Weather) -> Abilities[int]:
    """A player's targets and reroll skills. `piece` comes from `in_the_open`."""
    empty, marked = _board(edition, weather), _board(edition, weather, (_MARKER,))
    dodge, pickup = empty.dodge(piece, _BESIDE, _HERE).total, empty.pickup(piece, _HERE).total
    catch = empty.catch(piece, _HERE, Flight.PASS).total
    passes = (empty.pass_(piece, _HERE, Square(longest(band), 0)) for band in Range)
    quick, short, long, bomb = (need.total if need else CANNOT for need in passes)
    return Abilities(
        rooted=piece.rooted,
        rolls_to_stand=routes.standing_up(piece)[1],
        rush=empty.rush(piece).total,
        dodge=dodge,
        dodge_zone=marked.dodge(piece, _BESIDE, _HERE).total - dodge,
        break_tackle=empty.break_tackle(piece),
        holds_the_ball=piece.skills.isdisjoint(CANNOT_HOLD_THE_BALL),
        pickup=pickup,
        pickup_zone=marked.pickup(piece, _HERE).total - pickup,
        catch_pass=catch,
        catch_hand_off=empty.catch(piece, _HERE, Flight.HAND_OFF).total,
        catch_bounce=empty.catch(piece, _HERE, Flight.BOUNCE).total,
        catch_zone=marked.catch(piece, _HERE, Flight.PASS).total - catch,
        quick_pass=quick,
        short_pass=short,
        long_pass=long,
        long_bomb=bomb,
        strength=empty.block(piece, _MARKER).strengths[0],
        blitz_strength=empty.block(piece, _MARKER, blitz=True).strengths[0],
        loner=rerolls.loner_target(piece),
        pro=empty.edition.pro_target * ("pro" in piece.skills),
        rerolls_dodge=bool(rerolls.skill_for(Kind.DODGE, piece.skills)),
        rerolls_rush=bool(rerolls.skill_for(Kind.RUSH, piece.skills)),
        rerolls_pickup=bool(rerolls.skill_for(Kind.PICKUP, piece.skills)),
        rerolls_pass=bool(rerolls.skill_for(Kind.PASS, piece.skills)),
        rerolls_catch=bool(rerolls.skill_for(Kind.CATCH, piece.skills)),
    )


@lru_cache(maxsize=len(Range))
def longest(band: Range) -> int:
    """The longest pass in this range, in squares straight along the pitch."""
    edition = EDITIONS[FALLBACK_EDITION]
    return max(x for x in range(LENGTH) if pass_range(edition, _HERE, Square(x, 0)) == band)


@lru_cache(maxsize=1024)
def block_dice(attack: int, defence: int) -> int:
    """A block's dice, as one of `DICE`, for two strengths that include their assists."""
    attacker = _MARKER._replace(side=0, strength=attack)
    block = _board(FALLBACK_EDITION).block(attacker, _MARKER._replace(strength=defence))
    return -block.dice if block.defender_chooses else block.dice


@lru_cache(maxsize=4096)
def sack_chances(attacker: Piece, carrier: Piece, edition: str, blitz: bool) -> tuple[float, ...]:
    """The chance of freeing the ball at a block's first throw, for each of `DICE`."""
    position = _board(edition, action=Action.BLITZ if blitz else Action.BLOCK).position
    return _by_dice(faces_that_free_the_ball(position, attacker, carrier))


def faces_that_free_the_ball(position: Position, piece: Piece, carrier: Piece) -> frozenset[str]:
    """The faces that make the carrier drop the ball without knocking the attacker down."""
    return frozenset(
        face
        for face, effect in zip(Face, falls.after_each_face(position, piece, carrier), strict=True)
        if effect.defender_drops_ball and effect.attacker != falls.Fall.KNOCKED_DOWN
    )


@lru_cache(maxsize=64)
def _by_dice(faces: frozenset[str]) -> tuple[float, ...]:
    return tuple(plays.step_chance(Step(Kind.BLOCK, dice=dice, faces=faces)) for dice in DICE)


@lru_cache(maxsize=256)
def _board(
    edition: str,
    weather: Weather = Weather.NICE,
    pieces: tuple[Piece, ...] = (),
    action: Action | None = None,
) -> Board:
    none = (0, 0)
    bare = Position(1, none, 0, none, None, None, None, None, None, pieces, none, False, none)
    return Board(bare._replace(edition=edition or FALLBACK_EDITION, weather=weather, action=action))
