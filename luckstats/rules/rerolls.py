"""Who can throw a failed roll again."""

from luckstats.model import IfFailed

GETS_A_REROLL = {IfFailed.SKILL_REROLL: 1.0, IfFailed.TEAM_REROLL: 1.0, IfFailed.LONER_REROLL: 0.5}
"""The chance that a coach who wants one gets it. Loner is taken at its usual 4+."""
