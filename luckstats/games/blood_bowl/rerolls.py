"""Who can throw a failed roll again."""

from luckstats.model import IfFailed, Position

GETS_A_REROLL = {IfFailed.SKILL_REROLL: 1.0, IfFailed.TEAM_REROLL: 1.0, IfFailed.LONER_REROLL: 0.5}
"""The chance that a coach who wants one gets it. Loner is taken at its usual 4+."""


def team_reroll(position: Position, side: int, skills: frozenset[str]) -> IfFailed | None:
    """The team reroll that a player with these skills could call on, if any."""
    if side != position.active or position.reroll_spent or position.rerolls[side] < 1:
        return None
    return IfFailed.LONER_REROLL if "loner" in skills else IfFailed.TEAM_REROLL
