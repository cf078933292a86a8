"""Everything that luckstats has to say about a match."""

import math
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from functools import cached_property

from luckstats.games.blood_bowl.routes import scoring_runs
from luckstats.luck.figure import Degree, Figure, luck
from luckstats.luck.match.box import TurnEnding, turn_endings
from luckstats.luck.match.fairness import Fairness, fairness
from luckstats.luck.match.finding import Finding, Standout, finding, standout
from luckstats.luck.match.plays import Play, find_plays
from luckstats.luck.match.sides import SideLuck, side_luck
from luckstats.luck.match.story import Story
from luckstats.luck.match.tallies import in_verdict
from luckstats.luck.review import Review, review
from luckstats.luck.stakes import Stakes, weigh
from luckstats.model import AWAY, HOME, ChartThrow, Match, Roll


@dataclass(frozen=True, kw_only=True)
class Verdict(Figure):
    """Home's Actions and Blocking score less away's. The direction is home's."""

    @property
    def favoured(self) -> int | None:
        """The side that the dice favoured: 0 home, 1 away."""
        return {"lucky": HOME, "unlucky": AWAY}.get(self.direction)

    def __str__(self) -> str:
        if self.favoured is None or self.degree == Degree.EVEN:
            return f"{super().__str__()}, in favour of neither side"
        side = "home" if self.favoured == HOME else "away"
        if self.too_few:
            return f"too few rolls to tell, in favour of the {side} side"
        return f"{super().__str__()}, in favour of the {side} side"


@dataclass(frozen=True, repr=False)
class Analysis:
    """Every figure of a match. Each is worked out when it is first asked for, and then kept."""

    match: Match

    def __repr__(self) -> str:
        coaches = " v ".join(repr(side.coach) for side in self.match.sides)
        return f"<Analysis of {coaches}: {self.verdict or 'no verdict'}>"

    @cached_property
    def sides(self) -> tuple[SideLuck, ...]:
        """In the order of `match.sides`."""
        return tuple(side_luck(self.match, side) for side in range(len(self.match.sides)))

    @cached_property
    def verdict(self) -> Verdict | None:
        """Home's luck less away's. None unless there are two sides and a judged roll."""
        if len(self.sides) != 2:
            return None
        return verdict(self.sides[HOME].rolls, self.sides[AWAY].rolls)

    @cached_property
    def fairness(self) -> dict[str, Fairness]:
        """By name, each numbered die or total that was thrown, over all its throwers."""
        return fairness(self.match.system.dice, [side.overall for side in self.sides])

    @cached_property
    def luckiest(self) -> Standout | None:
        """The luckiest thrower. None if there is only one, or if nobody beat the average."""
        return standout(self.sides, "lucky")

    @cached_property
    def unluckiest(self) -> Standout | None:
        return standout(self.sides, "unlucky")

    @cached_property
    def finding(self) -> Finding | None:
        """The rarest thing about the dice, allowing for all that was looked at."""
        return finding(self.sides, self.verdict, self.fairness)

    @property
    def led_by_finding(self) -> bool:
        """Whether the headline quotes `finding`: plain dice, a table, or a log of bare dice."""
        match = self.match
        if not match.system.has_opponents or len(match.sides) > 2:
            return True
        return bool(match.rolls) and not match.turns and not any(r.odds for r in match.rolls)

    @cached_property
    def points_worth(self) -> float | None:
        """What the dice were worth to home on a pack's scoreboard. None if it keeps no score."""
        return points_worth(self.match)

    @cached_property
    def turn_endings(self) -> list[TurnEnding]:
        """One for each of `match.turns`."""
        return turn_endings(self.match)

    @cached_property
    def stakes(self) -> Stakes | None:
        """What the dice were worth. None for a match without positions."""
        return weigh(self.match)

    @cached_property
    def plays(self) -> tuple[Play, ...]:
        """The rolls that belong together, in order of play."""
        return find_plays(self.match, self.stakes)

    @cached_property
    def scoring_runs(self) -> list[float | None]:
        """As each of `match.turns` starts, the best chance that its side runs the ball in."""
        return scoring_runs([turn.position for turn in self.match.turns])

    @cached_property
    def review(self) -> Review:
        """The choices that are worth a second look. Empty for a match without positions."""
        return review(self.match, self.stakes)

    @cached_property
    def story(self) -> Story | None:
        """The stakes by moment, by turn and by drive. None for a match without positions."""
        return Story(self.match, self.stakes, self.plays) if self.stakes else None


def verdict(home: Iterable[Roll], away: Iterable[Roll]) -> Verdict | None:
    figure = luck(filter(in_verdict, home), against=filter(in_verdict, away))
    return Verdict(**asdict(figure)) if figure else None


def points_worth(match: Match) -> float | None:
    """Home's lead less what fair dice give on average. None with no scoreboard, or no one rival."""
    worths = [
        roll.detail.worth if roll.side == HOME else -roll.detail.worth
        for roll in match.rolls
        if isinstance(roll.detail, ChartThrow) and roll.detail.worth is not None
    ]
    return math.fsum(worths) if worths and len(match.sides) <= 2 else None
