"""What an audit asks. Each question has a test for one look, and a bettor for the anytime test."""

from enum import auto
from typing import NamedTuple

from luckstats.games.blood_bowl.targets import TWO_DICE_WAYS
from luckstats.games.catalogue import BLOCK_DIE, D6
from luckstats.model.names import Name
from luckstats.stats.anytime import weight_by_arrival


class Family(Name):
    """A group of topics. Each family has an equal share of the anytime test."""

    FACES = auto()
    STREAKS = auto()
    REROLLS = auto()
    SIDES = auto()
    STAKES = auto()
    KINDS = auto()
    TARGETS = auto()
    COACHES = auto()


class Topic(Name):
    D6_FACES = auto()
    ONE_FACE = auto()
    BLOCK_FACES = auto()
    TOTALS = auto()
    DIE_FACES = auto()
    DIE_AVERAGE = auto()
    """These two are for any die but the d6, as are the two of a thrower."""
    ACTIONS = auto()
    KIND = auto()
    ARMOUR_TARGET = auto()
    CHECK_TARGET = auto()
    REPEATS = auto()
    RUNS = auto()
    """These two compare only neighbours whose order can't change when they are written down."""
    REPEATS_AS_WRITTEN = auto()
    RUNS_AS_WRITTEN = auto()
    """These two compare every die with the one before. They have no bettor."""
    REROLL_COPIES = auto()
    BLOCK_REROLL_COPIES = auto()
    REROLL_SUCCESS = auto()
    HOME = auto()
    LEADER = auto()
    COMPUTER = auto()
    HIGH_STAKES = auto()
    CARRIER = auto()
    COACH = auto()
    COACH_FACES = auto()
    THROWER_FACES = auto()
    THROWER_AVERAGE = auto()


class Question(NamedTuple):
    topic: Topic
    subject: str = ""
    """A kind of roll, or a coach."""
    number: int = 0
    """A face, or a target."""
    pack: str = ""
    """The game of a kind that is a chart."""
    die: str = ""
    """Such as "d20" or "2d6". Empty for the d6, and where any die will do."""


FAMILY_OF = {
    topic: family
    for family, topics in {
        Family.FACES: (
            Topic.D6_FACES,
            Topic.ONE_FACE,
            Topic.BLOCK_FACES,
            Topic.TOTALS,
            Topic.DIE_FACES,
            Topic.DIE_AVERAGE,
        ),
        Family.STREAKS: (Topic.REPEATS, Topic.RUNS),
        Family.REROLLS: (Topic.REROLL_COPIES, Topic.BLOCK_REROLL_COPIES, Topic.REROLL_SUCCESS),
        Family.SIDES: (Topic.HOME, Topic.LEADER, Topic.COMPUTER),
        Family.STAKES: (Topic.HIGH_STAKES, Topic.CARRIER),
        Family.KINDS: (Topic.ACTIONS, Topic.KIND),
        Family.TARGETS: (Topic.ARMOUR_TARGET, Topic.CHECK_TARGET),
        Family.COACHES: (
            Topic.COACH,
            Topic.COACH_FACES,
            Topic.THROWER_FACES,
            Topic.THROWER_AVERAGE,
        ),
    }.items()
    for topic in topics
}

FACE_SETS = {
    Topic.D6_FACES: D6.ways,
    Topic.BLOCK_FACES: BLOCK_DIE.ways,
    Topic.TOTALS: tuple(TWO_DICE_WAYS.values()),
}
"""Questions about a whole set of faces, with how many ways fair dice have to show each."""

_MEMBERS = {
    Family.FACES: 9,
    Family.STREAKS: 2,
    Family.REROLLS: 3,
    Family.SIDES: 3,
    Family.STAKES: 2,
    Family.TARGETS: 17,
}
_EXPECTED_MEMBERS = {Family.KINDS: 6, Family.COACHES: 200}


def betting_family(question: Question) -> Family | None:
    """The family that pays the bettor's stake. Other dice, like kinds, may be any in number."""
    family = FAMILY_OF.get(question.topic)
    return Family.KINDS if question.die and family not in (None, Family.COACHES) else family


def weight(family: Family, earlier: int) -> float:
    """A bettor's share of its family, given how many joined before it.

    Nobody knows how many coaches or kinds are to come. Sharing out evenly among those seen so far
    would change weights after the bets, so each gets its weight as it first appears.
    """
    if family in _EXPECTED_MEMBERS:
        return weight_by_arrival(earlier, _EXPECTED_MEMBERS[family])
    return 1 / _MEMBERS[family]
