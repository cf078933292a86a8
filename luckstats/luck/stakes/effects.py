"""What each outcome of a roll does by the rules. Nothing here is fitted, or looks at the dice."""

from functools import cache
from typing import Any, NamedTuple

from luckstats.games.blood_bowl import ball, falls, kinds
from luckstats.games.blood_bowl.ball import BallFate
from luckstats.games.blood_bowl.falls import Fall
from luckstats.model import WIDTH, Cause, IfFailed, Kind, Piece, Position, Roll

Amount = Any
"""A number, or an array of them when many rolls are played forward at once."""

_USUAL_ARMOUR_BREAKS = 1 / 3
_INJURIES = 21 / 36, 9 / 36, 6 / 36
_REGENERATES = 1 / 2
_APOTHECARY_SAVES = 1 / 4
"""It works about half the time on a casualty, and is often kept for a better player."""
_CATCHES = 3 / 4
_USUAL_PASS = 5

LOSES_THE_ACTION = frozenset(
    {
        Kind.BONE_HEAD,
        Kind.REALLY_STUPID,
        Kind.WILD_ANIMAL,
        Kind.UNCHANNELLED_FURY,
        Kind.TAKE_ROOT,
        Kind.STAND_UP,
        Kind.JUMP_UP,
        Kind.ANIMOSITY,
    }
)
_DECIDES_A_RETURN = frozenset({Kind.REGENERATION, Kind.BRIBE, Kind.ARGUE_THE_CALL})


class StateChances(NamedTuple):
    """The chances of a player ending up in each state. What is left is that nothing changes."""

    idle: Amount = 0
    """Standing, but of no more use in this turn."""
    prone: Amount = 0
    stunned: Amount = 0
    reserves: Amount = 0
    knocked_out: Amount = 0
    gone: Amount = 0


class Effect(NamedTuple):
    """As the side that threw the dice sees it."""

    player: StateChances = StateChances()
    opponent: StateChances = StateChances()
    ends_our_turn: Amount = 0
    ends_their_turn: Amount = 0
    drops_ball: Amount = 0
    """Whoever holds it, in addition to a carrier who goes down."""
    takes_ball: Amount = 0
    """The player does."""
    gains: Amount = 0
    """Squares that the ball travels."""
    favour: Amount = 0
    spends_reroll: Amount = 0


NOTHING = Effect()


def effects(
    roll: Roll,
    player: Piece | None,
    opponent: Piece | None,
    heals: tuple[float, float],
    source: Roll | None = None,
) -> tuple[Effect, ...]:
    """One for each outcome, from worst to best. `heals` is `chance_to_heal` for the two players.

    `source` is the roll that damage follows from.
    """
    position, kind = roll.position, roll.kind
    assert position is not None
    ends = float(roll.if_failed != IfFailed.PLAY_ON)
    if kind == Kind.BLOCK:
        return _block(heals, ends, _crowd_behind(player, opponent))
    if kind in kinds.DAMAGE:
        fell = roll.cause in (Cause.FALL, Cause.FAILED_BLOCK)
        harmless = source is not None and source.if_failed == IfFailed.PLAY_ON
        return _damage(kind, roll.cause, heals[1], float(fell and not harmless))
    if kind == Kind.STEADY_FOOTING:  # it is thrown to escape a turnover
        ends = float(roll.side == position.active)
    if falls.after_roll(kind, passed=False) == Fall.KNOCKED_DOWN:
        return Effect(player=_knocked_down(heals[0]), ends_our_turn=ends), NOTHING
    if kind in (Kind.PICKUP, Kind.CATCH, Kind.PASS, Kind.INTERCEPTION):
        return _ball(kind, player, position, ends)
    if kind in kinds.HURTS_ITS_SUBJECT:
        return NOTHING, Effect(opponent=_knocked_down(heals[1]))
    if kind in LOSES_THE_ACTION:
        return Effect(player=StateChances(idle=1)), NOTHING
    if kind in _DECIDES_A_RETURN:
        return Effect(player=StateChances(gone=1)), Effect(player=StateChances(reserves=1))
    if kind in (Kind.KO_RECOVERY, Kind.HEAT):
        return Effect(player=StateChances(knocked_out=1)), Effect(player=StateChances(reserves=1))
    return Effect(ends_our_turn=ends), Effect(favour=1)


def chance_to_heal(piece: Piece | None, skills: frozenset[str], position: Position) -> float:
    """That a casualty would be back in the reserves."""
    stays_out = 1.0
    if "regeneration" in skills:
        stays_out *= 1 - _REGENERATES
    if piece and position.apothecaries[piece.side]:
        stays_out *= 1 - _APOTHECARY_SAVES
    return 1 - stays_out


@cache
def _block(heals: tuple[float, float], ends: float, into_the_crowd: bool) -> tuple[Effect, ...]:
    falls, fells = _knocked_down(heals[0]), _knocked_down(heals[1])
    turnover = Effect(player=falls, ends_our_turn=ends)
    both_down = turnover._replace(opponent=fells)
    if into_the_crowd:
        hurt = _injured(heals[1])
        surfed = Effect(opponent=hurt._replace(stunned=0, reserves=hurt.reserves + hurt.stunned))
        return turnover, both_down, surfed, surfed
    return turnover, both_down, NOTHING, Effect(opponent=fells)


def _crowd_behind(attacker: Piece | None, defender: Piece | None) -> bool:
    """Whether the block is straight at a sideline, so that a push has nowhere else to go."""
    if not (attacker and attacker.square and defender and defender.square):
        return False
    return defender.square.y in (0, WIDTH - 1) and attacker.square.x == defender.square.x


@cache
def _damage(kind: str, cause: Cause, heals: float, ends: float) -> tuple[Effect, ...]:
    if kind == Kind.ARMOUR:
        # A stab or a chainsaw that does not break armour leaves its victim standing.
        states = [
            StateChances() if cause == Cause.WEAPON else StateChances(prone=1),
            _injured(heals),
        ]
    else:
        in_crowd = cause in (Cause.CROWD, Cause.OFF_THE_PITCH)
        states = [
            StateChances(reserves=1) if in_crowd else StateChances(stunned=1),
            StateChances(knocked_out=1),
            StateChances(reserves=heals, gone=1 - heals),
        ]
    return tuple(Effect(opponent=state, ends_their_turn=ends) for state in states)


def _ball(kind: str, player: Piece | None, position: Position, ends: float) -> tuple[Effect, ...]:
    failure = Effect(ends_our_turn=ends)
    if kind == Kind.INTERCEPTION:
        return NOTHING, Effect(takes_ball=1, ends_their_turn=1)
    if (
        player is None
        or player.square is None
        or position.ball is None
        or player.square != position.ball
    ):
        return failure, NOTHING  # a bomb
    if ball.after_roll(kind, passed=True) == BallFate.FLIES:
        return failure._replace(drops_ball=1), Effect(drops_ball=1 - _CATCHES, gains=_USUAL_PASS)
    return failure._replace(drops_ball=1), Effect(takes_ball=1)


@cache
def _knocked_down(heals: float) -> StateChances:
    hurt = StateChances(*(_USUAL_ARMOUR_BREAKS * chance for chance in _injured(heals)))
    return hurt._replace(prone=1 - _USUAL_ARMOUR_BREAKS)


@cache
def _injured(heals: float) -> StateChances:
    stunned, knocked_out, casualty = _INJURIES
    return StateChances(
        stunned=stunned,
        knocked_out=knocked_out,
        reserves=casualty * heals,
        gone=casualty * (1 - heals),
    )
