"""What the dice were worth: how much win chance each roll gave or took."""

from collections.abc import Mapping
from dataclasses import dataclass

from luckstats.luck.figure import Figure
from luckstats.model import Match, Roll


@dataclass(frozen=True, slots=True)
class Stake:
    """What hung on one roll. Every chance is home's, and a draw counts as half a win."""

    roll: Roll
    chances: Mapping[str, float]
    """The win chance that each outcome would leave. They were fixed before the throw."""
    before: float
    """Their average at the roll's odds."""

    @property
    def after(self) -> float:
        return self.chances[self.roll.outcome]

    @property
    def swing(self) -> float:
        return self.after - self.before


@dataclass(frozen=True, slots=True)
class Play:
    """A throw with all that came of it: its reroll, and the armour, injury and Regeneration."""

    stakes: tuple[Stake, ...]

    @property
    def swing(self) -> float:
        return sum(stake.swing for stake in self.stakes)


@dataclass(frozen=True, kw_only=True, repr=False)
class Stakes:
    start: float
    """Home's win chance before the first kickoff."""
    swing: float
    """The sum of the rolls' swings: how much of a win the dice gave home, or took."""
    luck: Figure | None
    spread: float
    """The standard deviation of the swing, had fair dice been thrown for the same stakes."""
    rolls: Mapping[int, Stake]
    """By the roll's index, in order of play."""
    turns: tuple[float, ...]
    """Home's win chance as each of `match.turns` starts."""
    plays: tuple[Play, ...]
    """The largest swing first, whichever way it went."""

    def __repr__(self) -> str:
        return f"<Stakes: a swing of {self.swing:+.2f} for home, {self.luck}>"


def weigh(match: Match) -> Stakes | None:
    return None
