"""What a roll could have come to: the one idea that every "1 in X" rests on."""

from dataclasses import dataclass
from functools import cached_property


@dataclass(frozen=True, slots=True)
class Outcome:
    """One thing that a roll can lead to."""

    name: str
    score: int
    """How good the outcome is for the side that the dice belong to."""
    ways: int
    """How many of the equally likely throws give it."""


@dataclass(frozen=True)
class Odds:
    """What a roll could have come to, as it stood before the throw."""

    label: str
    """What sets these odds apart from others of the same kind of roll, such as "3+"."""
    outcomes: tuple[Outcome, ...]
    """From worst to best, impossible ones included."""

    def __hash__(self) -> int:
        return self._hash

    def __getitem__(self, name: str) -> Outcome:
        return self._by_name[name]

    def chance(self, name: str) -> float:
        return self[name].ways / self.throws

    def rank(self, name: str) -> int:
        """An outcome's place, from 0 for the worst."""
        return self.names.index(name)

    def success(self, name: str) -> float:
        """An outcome's score on a scale from 0 for the worst to 1 for the best."""
        worst, best = self.outcomes[0].score, self.outcomes[-1].score
        return (self[name].score - worst) / (best - worst)

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(outcome.name for outcome in self.outcomes)

    @cached_property
    def ways(self) -> tuple[int, ...]:
        return tuple(outcome.ways for outcome in self.outcomes)

    @cached_property
    def throws(self) -> int:
        return sum(outcome.ways for outcome in self.outcomes)

    @cached_property
    def expected_success(self) -> float:
        return sum(self.chance(name) * self.success(name) for name in self._by_name)

    @cached_property
    def _by_name(self) -> dict[str, Outcome]:
        return {outcome.name: outcome for outcome in self.outcomes}

    @cached_property
    def _hash(self) -> int:
        # Whole numbers only: the cached value is pickled, and text hashes differ by process.
        return hash(tuple((outcome.score, outcome.ways) for outcome in self.outcomes))
