"""What Blood Bowl's kinds of roll have in common, and who can reroll them."""

from luckstats.model import IfFailed, Kind, Position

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
"""A pass is bad for the player rolled for, so the die is the opposing side's."""

MOVES = frozenset({Kind.DODGE, Kind.RUSH, Kind.LEAP, Kind.LANDING})
"""A player who fails one of these falls over."""

ENDS_THE_TURN = MOVES | {Kind.PICKUP, Kind.PASS, Kind.CATCH, Kind.BLOCK}
"""Kinds whose failure can be a turnover."""

REROLL_SKILLS: dict[str, str] = {
    Kind.DODGE: "dodge",
    Kind.RUSH: "sure_feet",
    Kind.PICKUP: "sure_hands",
    Kind.PASS: "pass",
    Kind.CATCH: "catch",
}
"""The skill that rerolls each kind."""

ONCE_A_TURN = frozenset({"dodge", "sure_feet"})
"""Those of them that a player can use only once in a turn."""


GETS_A_REROLL = {IfFailed.SKILL_REROLL: 1.0, IfFailed.TEAM_REROLL: 1.0, IfFailed.LONER_REROLL: 0.5}
"""The chance that a coach who wants one gets it. Loner is taken at its usual 4+."""


def team_reroll(position: Position, side: int, skills: frozenset[str]) -> IfFailed | None:
    """The team reroll that a player with these skills could call on, if any."""
    if side != position.active or position.reroll_spent or position.rerolls[side] < 1:
        return None
    return IfFailed.LONER_REROLL if "loner" in skills else IfFailed.TEAM_REROLL
