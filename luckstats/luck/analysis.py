"""A match's headline figures."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from itertools import chain

from luckstats.luck.actions import Actions, actions, is_action
from luckstats.luck.blocking import Blocking, blocking, is_first_roll
from luckstats.luck.figure import Figure, luck
from luckstats.luck.overall import BLOCK_DIE, D6, Overall, pool
from luckstats.model import AWAY, BLOOD_BOWL, HOME, Match, Roll


@dataclass(frozen=True, kw_only=True)
class Verdict(Figure):
    """Home's Actions and Blocking score less away's. The direction is home's."""

    @property
    def favoured(self) -> int | None:
        """The side that the dice favoured: 0 home, 1 away."""
        return {"lucky": HOME, "unlucky": AWAY}.get(self.direction)

    def __str__(self) -> str:
        if self.favoured is None:
            return f"{super().__str__()}, in favour of neither side"
        side = "home" if self.favoured == HOME else "away"
        if self.words:
            return f"too few rolls to tell, in favour of the {side} side"
        return f"{super().__str__()}, in favour of the {side} side"


@dataclass(frozen=True, kw_only=True)
class SideLuck:
    overall: Overall
    actions: Actions
    blocking: Blocking | None
    """None in a game that has no block dice."""


@dataclass(frozen=True, kw_only=True)
class Analysis:
    match: Match
    verdict: Verdict | None
    """None for a solo game, and when no roll was judged."""
    sides: tuple[SideLuck, ...]
    """In the order of `match.sides`."""


def analyse(match: Match) -> Analysis:
    sides = range(len(match.sides))
    own = [[roll for roll in match.rolls if roll.side == side] for side in sides]
    return Analysis(
        match=match,
        verdict=verdict(*own) if len(own) == 2 else None,
        sides=tuple(side_luck(own[side], d6_of(match, side), match.game) for side in sides),
    )


def verdict(home: Iterable[Roll], away: Iterable[Roll]) -> Verdict | None:
    figure = luck(filter(in_verdict, home), against=filter(in_verdict, away))
    return Verdict(**asdict(figure)) if figure else None


def in_verdict(roll: Roll) -> bool:
    return is_action(roll) or is_first_roll(roll)


def d6_of(match: Match, side: int) -> Iterable[int]:
    return chain.from_iterable(
        roll.dice if roll.side == side else roll.opposing_dice for roll in match.rolls
    )


def side_luck(rolls: Sequence[Roll], d6: Iterable[int], game: str) -> SideLuck:
    has_blocks = game == BLOOD_BOWL
    faces = chain.from_iterable(roll.faces for roll in rolls)
    return SideLuck(
        overall=Overall(d6=pool(D6, d6), block=pool(BLOCK_DIE, faces) if has_blocks else None),
        actions=actions(rolls),
        blocking=blocking(rolls) if has_blocks else None,
    )
