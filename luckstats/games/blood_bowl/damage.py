"""What skills do to armour and injury rolls."""

from collections import Counter
from functools import lru_cache

from luckstats.games.blood_bowl.editions import Edition
from luckstats.games.blood_bowl.targets import TWO_DICE_WAYS
from luckstats.model import InjuryOutcome, Odds, Outcome

INJURIES = tuple(InjuryOutcome)
KICKED = "kicked"
"""A pseudo-skill, given to a player who is hurt by a team-mate's kick."""
NEVER_STUNNED = frozenset({"ball_and_chain", KICKED})
INJURY_SKILLS = frozenset({"stunty", "thick_skull"}) | NEVER_STUNNED
CLAWS_TARGET = 8

_TABLE_LABELS = {
    "stunty": "Stunty",
    "thick_skull": "Thick Skull",
    "ball_and_chain": "Ball & Chain",
    KICKED: "Kicked",
}


def armour_target(bare: int, bonus: int, *, claws: bool = False, stacks: bool = False) -> int:
    """The total that breaks armour, given the hitter's bonus, whether or not it will be needed."""
    if not claws:
        return bare - bonus
    return min(bare - bonus, CLAWS_TARGET - bonus if stacks else CLAWS_TARGET)


def injury_outcome(total: int, skills: frozenset[str], edition: Edition) -> InjuryOutcome:
    """The injury for a modified total, on the table of a victim with these skills."""
    stunty, thick_skull = "stunty" in skills, "thick_skull" in skills
    if total >= (9 if stunty else 10):
        return InjuryOutcome.CASUALTY
    if stunty and thick_skull:
        knocked_out = total == edition.stunty_thick_skull_ko
    else:
        knocked_out = total >= (7 if stunty else 9 if thick_skull else 8)
    return InjuryOutcome.KO if knocked_out or skills & NEVER_STUNNED else InjuryOutcome.STUNNED


@lru_cache(maxsize=1024)
def injury_odds(modifier: int, skills: frozenset[str], edition: Edition) -> Odds:
    ways: Counter[str] = Counter()
    for total, count in TWO_DICE_WAYS.items():
        ways[injury_outcome(total + modifier, skills, edition)] += count
    table = ", ".join(label for skill, label in _TABLE_LABELS.items() if skill in skills)
    label = (table or "Normal") + (f" {modifier:+}" if modifier else "")
    outcomes = (Outcome(name, score, ways[name]) for score, name in enumerate(INJURIES))
    return Odds(label, tuple(outcomes))
