"""The casualties that the game credits to a side. A league counts these."""

from collections.abc import Iterable

from luckstats.model import Cause, InjuryOutcome, Kind, Match, Roll

_BLOCKS = frozenset({Cause.BLOCK, Cause.FAILED_BLOCK})


def credited(match: Match, side: int) -> int:
    """The side's casualties: the game's own count if the match has it, or else from the rolls."""
    if (count := match.sides[side].casualties) is not None:
        return count
    # A typed log need not say what caused an injury, and most come from blocks.
    causes = _BLOCKS | {Cause.UNKNOWN} if match.format == "roll-log" else _BLOCKS
    return from_rolls(match.rolls, side, causes)


def from_rolls(rolls: Iterable[Roll], side: int, causes: frozenset[Cause] = _BLOCKS) -> int:
    """Opponents hurt in a block, whichever player threw it. The rule is alike in every edition.

    An apothecary or Regeneration takes none away. Fouls, falls, weapons and the crowd earn none.
    """
    injuries = [roll for roll in rolls if roll.kind == Kind.INJURY and roll.side == side]
    rerolled = {roll.replaces for roll in injuries}
    return sum(
        (roll.result or roll.outcome) == InjuryOutcome.CASUALTY
        for roll in injuries
        if roll.cause in causes and roll.index not in rerolled
    )
