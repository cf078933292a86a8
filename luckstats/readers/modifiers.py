"""What Blood Bowl 2 and 3 share: both write a skill's bonus down only once it has helped."""

from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from luckstats.games.blood_bowl.targets import check_outcome
from luckstats.model import Cause, CheckOutcome
from luckstats.readers.xml import number

DIVING_TACKLE = "Diving Tackle was used after the throw"


@dataclass
class Hit:
    """What is being done to one victim, from the armour roll to the injury roll."""

    victim: str | None = None
    cause: Cause = Cause.UNKNOWN
    hitter: str | None = None
    bonus: int = 0
    """The bonus from Mighty Blow, Dirty Player or a spell."""
    claws: bool = False


def split_modifiers(
    modifiers: Iterable[Element], written_afterwards: Container[int]
) -> tuple[int, set[int]]:
    """The sum of the modifiers known before the throw, and the skills written in afterwards."""
    settled, afterwards = 0, set()
    for modifier in modifiers:
        if (skill := number(modifier, "Skill")) in written_afterwards:
            afterwards.add(skill)
        else:
            settled += number(modifier, "Value")
    return settled, afterwards


def unexpected_bonus(afterwards: set[int], hit: Hit, skills: Mapping[int, str]) -> str:
    """The name of a skill that was written in afterwards, where we expected no bonus."""
    if hit.bonus or not afterwards:
        return ""
    return skills[min(afterwards)].replace("_", " ").title()


def was_overturned(die: int, target: int, *, passed: bool) -> bool:
    """Whether the game failed a die that reached its target."""
    return not passed and check_outcome(die, target) == CheckOutcome.PASSED
