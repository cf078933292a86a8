"""Rolls that pass or fail: one die against a target, and armour."""

from functools import cache

from luckstats.model import ArmourOutcome, CheckOutcome, Odds, Outcome

TWO_DICE_WAYS = {total: 6 - abs(total - 7) for total in range(2, 13)}


def face_needed(target: int) -> int:
    """The target held between 2 and 6: a 1 always fails and a 6 always passes."""
    return min(max(target, 2), 6)


def pass_chance(target: int) -> float:
    """The chance that one d6 reaches the target."""
    return (7 - face_needed(target)) / 6


def total_needed(target: int) -> int:
    """A 2d6 target held between 2, which always passes, and 13, which never does."""
    return min(max(target, 2), 13)


def check_outcome(die: int, target: int) -> CheckOutcome:
    return CheckOutcome.PASSED if die >= face_needed(target) else CheckOutcome.FAILED


def armour_outcome(total: int, target: int) -> ArmourOutcome:
    return ArmourOutcome.BROKEN if total >= target else ArmourOutcome.HELD


@cache
def check_odds(face: int) -> Odds:
    return Odds(
        f"{face}+",
        (Outcome(CheckOutcome.FAILED, 0, face - 1), Outcome(CheckOutcome.PASSED, 2, 7 - face)),
    )


@cache
def armour_odds(target: int) -> Odds:
    breaks = sum(ways for total, ways in TWO_DICE_WAYS.items() if total >= target)
    return Odds(
        f"{target}+",
        (Outcome(ArmourOutcome.HELD, 0, 36 - breaks), Outcome(ArmourOutcome.BROKEN, 2, breaks)),
    )
