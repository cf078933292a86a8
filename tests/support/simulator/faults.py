"""Ways to rig a simulated season: at least one for every question that the audit asks."""

from collections.abc import Callable
from operator import eq
from typing import NamedTuple

from luckstats.luck.audit.questions import Question, Topic

CHEAT = "Newcomer"
"""A coach who plays only in a season's last few matches."""


class Throw(NamedTuple):
    """What was known before a throw."""

    kind: str
    target: int | None
    replaced: tuple | None
    coach: str
    home: bool
    leading: bool
    computer: bool
    carrier: bool
    high_stakes: bool
    last_match: bool


class Fault(NamedTuple):
    """A share of throws are thrown again until what is `sought` is true, or false if not `up`."""

    question: Question
    """The one that is meant to catch it."""
    share: float
    sought: Callable
    """Of a throw and its dice; for `each_die`, of the die before and this one."""
    where: Callable = lambda throw: True
    each_die: bool = False
    up: bool = True


def _on_each_die(topic, share, sought, number=0):
    return Fault(Question(topic, number=number), share, sought, each_die=True)


def _on_success(question, share, where, *, up=True):
    def passes(throw, dice):
        return sum(dice) >= throw.target

    return Fault(question, share, passes, lambda throw: throw.target and where(throw), up=up)


def _copies(throw, dice):
    return sorted(dice) == sorted(throw.replaced)


def _is_block(throw):
    return throw.kind == "block"


def _is_check(throw):
    return throw.target and throw.kind != "armour"


FAULTS = {
    "ones": _on_each_die(Topic.ONE_FACE, 0.016, lambda before, die: die == 1, number=1),
    "d6 faces": _on_each_die(Topic.D6_FACES, 0.04, lambda before, die: die in (2, 3, 6)),
    "block faces": Fault(
        Question(Topic.BLOCK_FACES), 0.05, lambda throw, dice: dice[0] == "skull", _is_block
    ),
    "sevens": Fault(
        Question(Topic.TOTALS),
        0.04,
        lambda throw, dice: sum(dice) == 7,
        lambda throw: throw.kind in ("armour", "injury"),
    ),
    "repeats": _on_each_die(Topic.REPEATS, 0.02, eq),
    "rare repeats": Fault(Question(Topic.REPEATS), 0.1, eq, each_die=True, up=False),
    "runs": _on_each_die(Topic.RUNS, 0.05, lambda before, die: (die > 3) == (before > 3)),
    "reroll copies": Fault(
        Question(Topic.REROLL_COPIES), 0.1, _copies, lambda t: t.replaced and _is_check(t)
    ),
    "block reroll copies": Fault(
        Question(Topic.BLOCK_REROLL_COPIES), 0.1, _copies, lambda t: t.replaced and _is_block(t)
    ),
    "reroll success": _on_success(Question(Topic.REROLL_SUCCESS), 0.3, lambda t: t.replaced),
    "actions": _on_success(Question(Topic.ACTIONS), 0.06, lambda throw: True),
    "dodges": _on_success(Question(Topic.KIND, "dodge"), 0.15, lambda t: t.kind == "dodge"),
    "3+": _on_success(Question(Topic.CHECK_TARGET, number=3), 0.18, lambda t: t.target == 3),
    "armour 9+": _on_success(Question(Topic.ARMOUR_TARGET, number=9), 0.1, lambda t: t.target == 9),
    "away": _on_success(Question(Topic.HOME), 0.11, lambda throw: throw.home, up=False),
    "home": _on_success(Question(Topic.HOME), 0.11, lambda throw: throw.home),
    "leader": _on_success(Question(Topic.LEADER), 0.15, lambda throw: throw.leading),
    "computer": _on_success(Question(Topic.COMPUTER), 0.25, lambda throw: throw.computer),
    "high stakes": _on_success(
        Question(Topic.HIGH_STAKES), 0.25, lambda t: t.high_stakes, up=False
    ),
    "carrier": _on_success(Question(Topic.CARRIER), 0.15, lambda t: t.carrier, up=False),
    "coach": _on_success(Question(Topic.COACH, CHEAT), 0.45, lambda t: t.coach == CHEAT),
    "coach's sixes": Fault(
        Question(Topic.COACH_FACES, CHEAT),
        0.25,
        lambda throw, dice: dice == (6,),
        lambda throw: throw.coach == CHEAT and _is_check(throw),
    ),
    "coach's one match": Fault(
        Question(Topic.COACH_FACES, CHEAT),
        1,
        lambda throw, dice: dice == (6,),
        lambda throw: throw.coach == CHEAT and _is_check(throw) and throw.last_match,
    ),
}
