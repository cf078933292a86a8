"""The game `dice`: any dice and no rules. A row's dice are each judged against its target."""

import math
import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import Any

from luckstats.model import (
    D6,
    Check,
    CheckOutcome,
    Die,
    Game,
    Handful,
    Odds,
    Outcome,
    Roll,
    Section,
    Words,
)

NAME = "dice"
USUAL_SIDES = (4, 6, 8, 10, 12, 20, 100)
MOST_FACES = 100
MOST_IN_A_HANDFUL = 200
_HIGHEST_TOTAL = 1000
_PASS_SCORE = 2  # the method's, for any roll that passes or fails

_WORDS = Words(
    periods=(),
    intervals=(),
    turn_tells_the_period=False,
    best="reached its target",
    middling="some of a handful did",
    worst="fell short",
    success="A success is a die that reached its target.",
    successes={CheckOutcome.PASSED: "succeeded"},
    counted={},
    players='"No named player" has the rows of the log that name nobody.',
)


@lru_cache(maxsize=256)
def die(name: str) -> Die:
    """The die "d20", or the total "2d6". Its `name` is the usual spelling. Raises ValueError."""
    found = re.fullmatch(r"([0-9]{0,3})d([0-9]{1,4})", "".join(name.lower().split()))
    if not found:
        raise ValueError("is not a die such as d20, or a total such as 2d6")
    count, sides = int(found[1] or 1), int(found[2])
    if not 2 <= sides <= MOST_FACES:
        raise ValueError(f"is not a die from d2 to d{MOST_FACES}")
    if not 1 <= count <= MOST_IN_A_HANDFUL or count * sides > _HIGHEST_TOTAL:
        raise ValueError(
            f"is not a total of 1 to {MOST_IN_A_HANDFUL} dice that stays within {_HIGHEST_TOTAL:,}"
        )
    if (count, sides) == (1, 6):
        return D6
    faces = tuple(range(count, count * sides + 1))
    # A face scores its distance from the average, doubled to make it whole.
    scores = tuple(2 * face - count * (sides + 1) for face in faces)
    name = f"d{sides}" if count == 1 else f"{count}d{sides}"
    title = f"{sides}-sided dice" if count == 1 else f"Totals of {name}"
    return Die(name, title, faces, scores, _ways_to_total(count, sides), unit=2)


def dice_named(names: Iterable[str]) -> tuple[Die, ...]:
    """The named dice, each once, the smallest first. With no names, the d6."""
    dice = {die(name) for name in set(names)} or {D6}
    return tuple(sorted(dice, key=lambda each: (each.numbers[0], each.numbers[-1])))


def game(dice: Iterable[Die | str] = ()) -> Game:
    """The game of a log with these dice, or their names, as in `roll.die for roll in rolls`."""
    return Game(
        name=NAME,
        title="Dice",
        dice=dice_named(each if isinstance(each, str) else each.name for each in dice),
        sections=(Section.OVERALL, Section.ACTIONS, Section.MOMENTS, Section.ROLLS),
        words=_WORDS,
        has_opponents=False,
    )


def roll(
    thrown: Die,
    dice: Sequence[int] = (),
    *,
    target: int | None = None,
    successes: int | None = None,
    count: int | None = None,
    **fields: Any,
) -> Roll:
    """The roll for one row: its `dice`, or else so many `successes` of `count`.

    `fields` are the roll's own, such as `index`, `side` and `kind`. Raises ValueError.
    """
    lowest, highest = thrown.numbers[0], thrown.numbers[-1]
    for number in dice:
        if not lowest <= number <= highest:
            raise ValueError(f"has {number}, but {thrown.name} gives {lowest} to {highest}")
    fields |= {"die": thrown.name, "dice": tuple(dice)}
    if target is None:
        if not dice:
            raise ValueError("is a count of successes, which needs a target")
        return Roll(**fields)
    if dice:
        count, successes = len(dice), sum(number >= target for number in dice)
    if count is None or successes is None or successes < 0:
        raise ValueError("needs dice, or a count of successes such as 11 of 20")
    if successes > count:
        raise ValueError("has more successes than dice")
    if not 1 <= count <= MOST_IN_A_HANDFUL:
        raise ValueError(f"is not a handful of 1 to {MOST_IN_A_HANDFUL} dice")
    if len(dice) == 1:
        outcome = CheckOutcome.PASSED if successes else CheckOutcome.FAILED
        odds = target_odds(thrown.name, target)
        return Roll(detail=Check(target), odds=odds, outcome=outcome, **fields)
    odds = handful_odds(thrown.name, target, count)
    if not odds.outcomes[successes].ways:
        raise ValueError(f"cannot happen with {thrown.name} against {target}+")
    handful = Handful(count=count, target=target, successes=successes)
    return Roll(detail=handful, odds=odds, outcome=odds.names[successes], **fields)


@cache
def target_odds(name: str, target: int) -> Odds:
    """One throw against a target. Unlike Blood Bowl, no face always passes or always fails."""
    thrown = die(name)
    passes = sum(
        ways for face, ways in zip(thrown.numbers, thrown.ways, strict=True) if face >= target
    )
    return Odds(
        f"{target}+" if thrown is D6 else f"{target}+ on {thrown.name}",
        (
            Outcome(CheckOutcome.FAILED, 0, sum(thrown.ways) - passes),
            Outcome(CheckOutcome.PASSED, _PASS_SCORE, passes),
        ),
    )


@lru_cache(maxsize=1024)
def handful_odds(name: str, target: int, count: int) -> Odds:
    """How many of `count` throws reach the target. The outcomes are "0 of 7" to "7 of 7"."""
    each = target_odds(name, target)
    fails, passes = (ways // math.gcd(*each.ways) for ways in each.ways)
    return Odds(
        each.label,
        tuple(
            Outcome(
                f"{hits} of {count}",
                _PASS_SCORE * hits,
                math.comb(count, hits) * passes**hits * fails ** (count - hits),
            )
            for hits in range(count + 1)
        ),
    )


def judged_dice(handful: Handful, name: str) -> dict[tuple[Odds, str], int]:
    """A handful as the single throws that it is made of, counted by their odds and outcome."""
    odds = target_odds(name, handful.target)
    counts = (handful.count - handful.successes, handful.successes)
    return {(odds, outcome): n for outcome, n in zip(odds.names, counts, strict=True) if n}


def _ways_to_total(count: int, sides: int) -> tuple[int, ...]:
    ways = [1]
    for _ in range(count):
        ways = [sum(ways[max(at - sides + 1, 0) : at + 1]) for at in range(len(ways) + sides - 1)]
    return tuple(ways)
