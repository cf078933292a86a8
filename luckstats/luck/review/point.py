"""What a review is made of: points worth a second look, a thing done well, and habits."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import auto

from luckstats.games.blood_bowl.plays import Step
from luckstats.luck.stakes import Stake
from luckstats.model import Position, Square
from luckstats.model.names import Name

MOST_POINTS = 3
LEAST_AT_STAKE = 0.002
"""One step of the stakes. Below it a side's game counts as clean."""
REPEAT_COUNTS = 0.5
"""Each time a kind is listed, its other points count for this much less when the next is picked."""


class PointKind(Name):
    EARLY_RISK = auto()
    """`chance` that the roll would not end the turn, rerolls counted. `others` could have stood
    up or moved first with no dice."""
    SAFER_ROUTE = auto()
    """`chance` of `path`, and `better_chance` of `better_path`."""
    FREE_ASSIST = auto()
    """`chance` of no turnover at the block's first throw, and `better_chance` with the
    assist of `others`, who would take `better_path`."""
    REROLL_KEPT = auto()
    """`better_chance` that a team reroll would have saved the turn, Loner counted."""
    REROLL_SPENT = auto()
    """On a roll that could not end the turn. `chance` that the reroll would do better."""
    REROLLS_UNUSED = auto()
    """`rerolls` were left as a half ended. `rolls` has the biggest turnover that one was open for,
    and `better_chance` is as for a kept reroll."""
    RUN_NOT_TRIED = auto()
    """`better_chance` of scoring by `better_path`."""


@dataclass(frozen=True, kw_only=True)
class Point:
    """A choice that is worth a second look. Its kind says what the chances are of."""

    side: int
    turn: int
    """Counted through the match, as on a roll."""
    kind: PointKind
    position: Position = field(repr=False)
    """The position as the choice was made."""
    at_stake: float
    """The win chance that the choice gave up on average, by stakes fixed before the throw.
    It is an estimate, and serves only to rank."""
    rolls: tuple[int, ...] = ()
    activation: int | None = None
    """A place in `match.activations`."""
    player: str | None = None
    path: tuple[Square, ...] = ()
    """The squares really taken, from the one where the player stood."""
    better_path: tuple[Square, ...] = ()
    needs: tuple[Step, ...] = ()
    """The rolls that `path` takes, even those that a fall left unthrown."""
    better_needs: tuple[Step, ...] = ()
    chance: float | None = None
    better_chance: float | None = None
    others: tuple[str, ...] = ()
    """The other players concerned."""
    rerolls: int = 0
    """The team rerolls that the side had."""
    dice: tuple[int, int] | None = None
    """A block's dice, without the assist and with it. Negative when the defender picks."""
    knockdown: tuple[float, float] | None = None
    """The chance that the defender goes down and the attacker stays up, likewise."""


class PraiseKind(Name):
    RISKS_LAST = auto()
    """In each of `count` turns with a real risk, nobody had a safe move left when it came."""
    NO_BARE_BLOCKS = auto()
    """None of `count` blocks was on one die, or uphill, without a team reroll in hand."""
    STRONG_BLOCKS = auto()
    """`count` blocks of `out_of` had two or three dice, and the attacker's pick."""
    REROLLS_ON_BIG_ROLLS = auto()
    """Each of `count` team rerolls was spent on a failure that threatened a turnover."""


@dataclass(frozen=True, kw_only=True)
class Praise:
    side: int
    kind: PraiseKind
    count: int
    out_of: int


@dataclass(frozen=True)
class Habit:
    """How often a side did something, of the times that it could have. These add up."""

    cases: int = 0
    chances: int = 0

    def __add__(self, other: "Habit") -> "Habit":
        return Habit(self.cases + other.cases, self.chances + other.chances)


@dataclass(frozen=True, kw_only=True)
class Review:
    points: tuple[Point, ...] = ()
    """Home's and then away's, at most three each, with the most at stake first."""
    well_done: tuple[Praise | None, Praise | None] = (None, None)
    habits: tuple[Mapping[PointKind, Habit], Mapping[PointKind, Habit]] = ({}, {})
    """Each side's habits. A kind is left out where the match does not show it. The chances are:

    - early_risk: turns, but for a half's last, with a roll that risked a turnover at 10% or more
    - safer_route: activations with a dodge or a rush
    - free_assist: activations whose first block had one die, or was uphill
    - reroll_kept: failures that would end the turn, with a team reroll open
    - reroll_spent: team rerolls used
    - rerolls_unused: halves played to their end
    - run_not_tried: a half's last turns in which a run to score was on
    """

    def of(self, side: int) -> tuple[Point, ...]:
        return tuple(point for point in self.points if point.side == side)


def hung_on(stake: Stake) -> float:
    """The win chance between a throw's worst outcome and the average of the rest, for its side."""
    sign = -1 if stake.side else 1
    worst = min(sign * stake.chances[name] for name, odds in stake.odds.items() if odds)
    rest = [
        (odds, sign * stake.chances[name] - worst)
        for name, odds in stake.odds.items()
        if odds and sign * stake.chances[name] > worst
    ]
    return sum(odds * gap for odds, gap in rest) / sum(odds for odds, _ in rest) if rest else 0.0


def worth_listing(points: Iterable[Point]) -> list[Point]:
    """The points of one side to list: the most at stake first, and no two about one play."""
    left = [point for point in points if point.at_stake >= LEAST_AT_STAKE]
    picked: list[Point] = []
    while left and len(picked) < MOST_POINTS:
        kinds = [point.kind for point in picked]
        top = max(left, key=lambda point: point.at_stake * REPEAT_COUNTS ** kinds.count(point.kind))
        picked.append(top)
        left = [point for point in left if point is not top and not _same_play(point, top)]
    return sorted(picked, key=lambda point: -point.at_stake)


def _same_play(one: Point, other: Point) -> bool:
    if one.activation is not None and one.activation == other.activation:
        return True
    return not set(one.rolls).isdisjoint(other.rolls)
