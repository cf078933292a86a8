"""Whether the turn ends.

The first functions look ahead, and say what a mishap would cost the side whose turn it is.
`judge` looks back over an activation's rolls, by the same rules.
"""

from collections.abc import Container, Sequence
from enum import auto
from typing import NamedTuple

from luckstats.games.blood_bowl import falls, kinds
from luckstats.games.blood_bowl.blocks import ATTACKER_FALLS
from luckstats.games.blood_bowl.falls import Fall
from luckstats.model import (
    Action,
    ArmourOutcome,
    Cause,
    Check,
    CheckOutcome,
    Damage,
    Kind,
    Roll,
    TurnoverCause,
)
from luckstats.model.names import Name

CAN_END_THE_TURN = kinds.ENDS_THE_TURN | {Kind.CHAINSAW}

_BALL_IN_THE_AIR = (Kind.PASS, Kind.CATCH)
_THROWS = frozenset({Kind.THROW_TEAM_MATE, Kind.KICK_TEAM_MATE})
_CAN_TAKE_THE_BLAME = frozenset(
    {
        *CAN_END_THE_TURN,
        *_THROWS,
        *(Kind.BLOOD_LUST, Kind.ANIMAL_SAVAGERY, Kind.ALWAYS_HUNGRY, Kind.ESCAPE_BEING_EATEN),
        *(Kind.PROJECTILE_VOMIT, Kind.BREATHE_FIRE, Kind.THROW_KEG, Kind.BLASTIN, Kind.ANIMOSITY),
    }
)


class Kickback(Name):
    """When a chainsaw's kickback is a turnover."""

    ALWAYS = auto()
    IF_ARMOUR_BREAKS = auto()
    NEVER = auto()


class TurnoverRules(NamedTuple):
    """Where editions differ, or a league may choose."""

    kickback: Kickback
    crowd: bool
    """Whether the side's own player in the crowd is a turnover, even without the ball."""
    bombed: Fall = Fall.KNOCKED_DOWN
    """What a bomb does to a player whom it hits."""
    bomber: bool = True
    """Whether it is a turnover when a bomb hits its own thrower."""
    thrown_at_opponent: bool = False
    """Whether it is a turnover when a thrown player lands on an opponent."""


RULES = {
    "2016": TurnoverRules(Kickback.IF_ARMOUR_BREAKS, crowd=False),
    "2020": TurnoverRules(Kickback.ALWAYS, crowd=False, bombed=Fall.PLACED_PRONE),
    "2025": TurnoverRules(Kickback.ALWAYS, crowd=True),
}


class Ending(NamedTuple):
    cause: TurnoverCause
    roll: int | None = None
    """The side's own roll that led to it, if any."""


def fall_ends_turn(fall: Fall, *, has_ball: bool) -> bool:
    return fall == Fall.KNOCKED_DOWN or (fall == Fall.PLACED_PRONE and has_ball)


def failure_ends_turn(kind: str, rules: TurnoverRules, *, has_ball: bool) -> bool:
    """Whether a failure with no reroll left is a turnover, unless a team-mate catches the ball."""
    if kind == Kind.LANDING:
        return has_ball
    if kind == Kind.CHAINSAW:
        return rules.kickback == Kickback.ALWAYS
    fall = falls.after_roll(kind, passed=False)
    return kind in CAN_END_THE_TURN or fall_ends_turn(fall, has_ball=has_ball)


def ball_ends_turn(
    side: int, holder: int | None, *, given_up: bool = False, went_out: bool = False
) -> bool:
    """Whether it is a turnover when `side`'s ball comes to rest, with the side `holder` or nobody.

    `side` held the ball in this activation. It is `given_up` by a punt, or by a skill that lets a
    player put it down.
    """
    if holder == side:
        return False
    return not given_up or went_out or holder is not None


def is_a_fouls_double(roll: Roll) -> bool:
    return roll.cause == Cause.FOUL and len(roll.dice) == 2 and roll.dice[0] == roll.dice[1]


def is_sneaky(roll: Roll) -> bool:
    """Whether this is the armour roll of a foul by a Sneaky Git."""
    return isinstance(roll.detail, Damage) and roll.detail.sneaky_git


def is_spotted(roll: Roll) -> bool:
    """Whether the referee sees this roll. Only the 2020 rules hide a double that breaks armour."""
    if not is_a_fouls_double(roll):
        return False
    if roll.position and is_sneaky(roll):
        return roll.position.edition != "2020" and roll.outcome == ArmourOutcome.BROKEN
    return True


def is_bribed(roll: Roll) -> bool:
    """Whether this undoes a foul's turnover. A won argument keeps the player, but not the turn."""
    return roll.kind == Kind.BRIBE and not has_failed(roll)


def has_failed(roll: Roll) -> bool:
    """Whether the roll failed. For a block, give its first throw, which records how it ended."""
    if isinstance(roll.detail, Check) and roll.detail.overturned:
        return True
    return (roll.result or roll.outcome) in (CheckOutcome.FAILED, *ATTACKER_FALLS)


def standing_failures(rolls: Sequence[Roll], side: int) -> list[Roll]:
    """The side's failures that no reroll or Steady Footing undid. For a block, its last throw."""
    standing: dict[int, Roll] = {}
    last_block: dict[str | None, int] = {}
    for roll in rolls:
        if roll.side != side:
            continue
        if roll.kind == Kind.BLOCK and roll.reroll:
            if (first := last_block.get(roll.opponent)) in standing:
                standing[first] = roll
            continue
        if roll.kind == Kind.BLOCK:
            last_block[roll.opponent] = roll.index
        if roll.replaces is not None:
            standing.pop(roll.replaces, None)
        if roll.kind == Kind.STEADY_FOOTING:
            if not has_failed(roll) and (fall := _last_fall(standing, roll.player)) is not None:
                del standing[fall]
        elif has_failed(roll):
            standing[roll.index] = roll
    return list(standing.values())


def judge(
    rolls: Sequence[Roll],
    side: int,
    rules: TurnoverRules,
    *,
    lost_ball: bool | None = None,
    fumbled: bool = False,
    excused: Container[int] = (),
) -> Ending | None:
    """The turnover that one of `side`'s activations comes to, a sending-off aside.

    `lost_ball` is `ball_ends_turn`, or None to tell that from the catches. A fumble ends the turn
    even if a team-mate catches it. `excused` are the failed rolls that a skill made good.
    """
    last = {roll.kind: roll for roll in rolls if roll.side == side}
    failures = [
        roll
        for roll in standing_failures(rolls, side)
        if roll.index not in excused and (roll.kind == Kind.BLOCK or last[roll.kind] is roll)
    ]
    if lost_ball is None:
        # A ball that a block has knocked loose can be dropped without a turnover.
        decider = None if Kind.BLOCK in last else last.get(Kind.CATCH, last.get(Kind.PASS))
        lost_ball = decider in failures and not _is_of_a_bomb(decider)
    for roll in failures:
        if roll.kind in _BALL_IN_THE_AIR:
            ends = lost_ball or (fumbled and roll.kind == Kind.PASS)
        else:
            carries = roll.position is not None and roll.position.carrier == roll.player
            ends = failure_ends_turn(roll.kind, rules, has_ball=carries)
        if ends:
            return Ending(TurnoverCause.FAILED_ROLL, roll.index)
    if lost_ball or fumbled or any(_damage_ends_turn(roll, rolls, side, rules) for roll in rolls):
        return blame(rolls, side)
    return None


def blame(rolls: Sequence[Roll], side: int) -> Ending:
    """What brought about a turnover that is known to have happened in this activation."""
    if any(roll.kind == Kind.INTERCEPTION and not has_failed(roll) for roll in rolls):
        return Ending(TurnoverCause.OTHER)
    failed = [roll for roll in standing_failures(rolls, side) if roll.kind in _CAN_TAKE_THE_BLAME]
    if failed:
        return Ending(TurnoverCause.FAILED_ROLL, failed[-1].index)
    # A throw or a block can succeed and still end the turn, as when it fells a team-mate.
    for roll in reversed(rolls):
        if roll.side != side and roll.cause in (Cause.SPELL, Cause.FANS):
            break
        if roll.side == side and roll.kind in (*_THROWS, Kind.PASS, Kind.BLOCK):
            return Ending(TurnoverCause.OTHER, roll.index)
    return Ending(TurnoverCause.OTHER)


def _damage_ends_turn(roll: Roll, rolls: Sequence[Roll], side: int, rules: TurnoverRules) -> bool:
    """Whether an armour or injury roll means a turnover. Its side is the victim's opponent."""
    if not isinstance(roll.detail, Damage):
        return False
    if roll.cause == Cause.THROWN_PLAYER:
        return roll.side != side or rules.thrown_at_opponent
    if roll.side == side:
        return False
    if roll.cause in (Cause.CROWD, Cause.OFF_THE_PITCH):
        return rules.crowd
    if roll.cause == Cause.TEAM_MATE and roll.source is not None:  # a Ball & Chain's block
        surfed = roll.kind == Kind.INJURY and roll.detail.armour is None
        return rules.crowd if surfed else True
    if roll.cause != Cause.WEAPON:
        return False
    if roll.position and _is_of_a_bomb(roll):
        if roll.opponent == roll.position.acting:
            return rules.bomber
        return fall_ends_turn(rules.bombed, has_ball=roll.opponent == roll.position.carrier)
    thrown = {each.kind for each in rolls}
    if Kind.CHAINSAW in thrown:
        return rules.kickback != Kickback.NEVER and roll.outcome == ArmourOutcome.BROKEN
    if thrown & {Kind.PROJECTILE_VOMIT, Kind.SABOTEUR}:  # these cost a turn only with the ball
        return False
    # So does Quick Bite, on a catcher. A keg and the rest knock down whoever they hit.
    return not any(each.kind == Kind.CATCH and each.player == roll.opponent for each in rolls)


def _is_of_a_bomb(roll: Roll | None) -> bool:
    return bool(roll and roll.position and roll.position.action == Action.THROW_BOMB)


def _last_fall(failures: dict[int, Roll], player: str | None) -> int | None:
    for key, roll in reversed(failures.items()):
        if roll.player == player and roll.kind in (*kinds.MOVES, Kind.BLOCK, Kind.CHAINSAW):
            return key
    return None
