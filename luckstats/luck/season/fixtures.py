"""A division's fixtures: which are still to be played, and which of those are late."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import date
from typing import NamedTuple

from luckstats.luck.season.standings import Result
from luckstats.wording import name_key

Rounds = Mapping[str, Sequence[Result]]
"""Each round's matches, with the rounds in order. Matches without a round are under ""."""


class Fixture(NamedTuple):
    round: str
    """Spelled as the division's results spell it."""
    home: str
    away: str
    """The two coaches, after merging."""
    due: date | None = None
    """The last day on which it may be played."""

    @property
    def pair(self) -> frozenset[str]:
        return frozenset((name_key(self.home), name_key(self.away)))


def pair_of(result: Result) -> frozenset[str]:
    return frozenset(side.key for side in result.sides)


def round_order(fixtures: Sequence[Fixture], rounds: Rounds) -> list[str]:
    """Every named round, played or not. One with no match yet keeps its place in the fixtures."""
    order = [name for name in rounds if name]
    listed = list(dict.fromkeys(fixture.round for fixture in fixtures if fixture.round))
    at = len(order)
    for name in reversed(listed):
        if name in order:
            at = order.index(name)
        else:
            order.insert(at, name)
    return order


def unplayed(fixtures: Sequence[Fixture], rounds: Rounds) -> list[Fixture]:
    """The fixtures with no result, whoever was at home. A result settles one fixture at most.

    A match that is filed in a round where its coaches have no fixture, or in none, settles their
    first open one: a postponed match is filed by the day that it was played.
    """
    if not fixtures:
        return []
    spare = Counter(
        (name, pair_of(result)) for name, own in rounds.items() for result in own if result.counts
    )
    scheduled = {(fixture.round, fixture.pair) for fixture in fixtures}
    elsewhere = Counter(pair for name, pair in spare.elements() if (name, pair) not in scheduled)
    left = []
    for fixture in fixtures:
        if spare[fixture.round, fixture.pair]:
            spare[fixture.round, fixture.pair] -= 1
        elif elsewhere[fixture.pair]:
            elsewhere[fixture.pair] -= 1
        else:
            left.append(fixture)
    return left


def late(fixtures: Sequence[Fixture], rounds: Rounds, today: date | None = None) -> list[Fixture]:
    """Unplayed fixtures that are past `due` or, with no `due`, in a round before the latest begun.

    Without `today`, it is the day of the division's latest match, so that the answer depends on
    the archive alone. If no match has a date either, the rounds decide.
    """
    if today is None:
        days = [result.date[:10] for own in rounds.values() for result in own if result.date]
        today = date.fromisoformat(max(days)) if days else None
    order = round_order(fixtures, rounds)
    # A forfeit can be awarded far ahead, such as when a coach drops out.
    begun = [
        at
        for at, name in enumerate(order)
        if any(result.counts and result.has_file for result in rounds.get(name, ()))
    ]
    earlier = order[: max(begun, default=0)]
    return [
        fixture
        for fixture in unplayed(fixtures, rounds)
        if (fixture.due < today if fixture.due and today else fixture.round in earlier)
    ]
