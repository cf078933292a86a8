"""What Blood Bowl's kinds of roll have in common."""

from luckstats.model import Kind

DAMAGE = frozenset({Kind.ARMOUR, Kind.INJURY})

POOLED = frozenset(
    {
        Kind.KICKOFF,
        Kind.DEVIATION,
        Kind.THROW_IN,
        Kind.ROLL_OFF,
        Kind.REFEREE,
        Kind.PITCH_INVASION,
        Kind.CASUALTY,
        Kind.BALL_AND_CHAIN,
        Kind.TENTACLES_ESCAPE,
        Kind.SHADOWING_ESCAPE,
        Kind.OLD_PRO,
        Kind.PUNT,
        Kind.SWOOP,
        Kind.KICK_TEAM_MATE,
        Kind.CARD_EFFECT,
        Kind.WEATHER_MAGE,
        Kind.MASTER_CHEF,
        Kind.OTHER,
    }
)
"""Dice with no target, or none that one die decides. They count in the d6 pool alone."""

CHECKS = frozenset(Kind) - POOLED - DAMAGE - {Kind.BLOCK}
"""One d6 against a target."""

TARGET_IS_OPTIONAL = frozenset({Kind.STALLING})
"""Checks that are pooled where they have no target. A rock at a staller may be sure to hit."""

HURTS_ITS_SUBJECT = frozenset(
    {
        Kind.BOMB_HIT,
        Kind.BOMB_EXPLODES,
        Kind.FIREBALL,
        Kind.LIGHTNING,
        Kind.ZAP,
        Kind.STALLING,
        Kind.THROW_A_ROCK,
        Kind.BIASED_REFEREE,
    }
)
"""A success is bad for the player rolled for, so the die is the opposing side's."""

MOVES = frozenset({Kind.DODGE, Kind.RUSH, Kind.LEAP, Kind.LANDING})
"""A player who fails one of these falls over."""

ENDS_THE_TURN = MOVES | {Kind.PICKUP, Kind.PASS, Kind.CATCH, Kind.BLOCK}
"""Kinds whose failure can be a turnover."""
