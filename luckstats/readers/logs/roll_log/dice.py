"""The d6 in a row's dice cell: each by itself, run together, or added up."""

import re
from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import NamedTuple

from luckstats import limits
from luckstats.readers.logs.roll_log.cells import CellError, Row, Rows, refuse_date

_TOTAL = re.compile(r"(?:total|sum)[\s:=]*", re.IGNORECASE)
_AMBIGUOUS_TOTALS = (11, 12)
"""Each is a total of two dice, and also two dice run together."""
_HIGHEST_LONE_TOTAL = 18
"""Where nothing says how many dice there are, a number up to this may be a total or a d16."""


class DiceOrTotal(NamedTuple):
    dice: tuple[int, ...]
    total: int | None = None
    """Set in place of the dice, if only their sum is written."""


def numbers(row: Row) -> tuple[int, ...]:
    return _numbers(row["dice"])


def numbers_if_any(row: Row) -> tuple[int, ...]:
    try:
        return numbers(row)
    except CellError:
        return ()


def says_total(row: Row) -> bool:
    return _TOTAL.match(row["dice"]) is not None


def each_die(row: Row, count: int | None = None) -> tuple[int, ...]:
    """The row's d6, one by one. `count` is how many the roll takes, if that is fixed."""
    if says_total(row):
        raise row.error("dice", "is a total, but this roll needs each die")
    thrown = numbers(row)
    if len(thrown) == 1:
        digits = tuple(map(int, str(thrown[0])))
        run_together = thrown[0] > _HIGHEST_LONE_TOTAL and all(1 <= die <= 6 for die in digits)
        if (len(digits) == count and 0 not in digits) or (count is None and run_together):
            thrown = digits
    if count is not None and len(thrown) != count:
        needed = "one die" if count == 1 else f"{count} dice"
        raise CellError("dice", f'this roll takes {needed}, not "{row["dice"][:40]}"')
    if len(thrown) > limits.DICE_A_ROLL:
        raise CellError("dice", f"a row holds at most {limits.DICE_A_ROLL} dice")
    for die in thrown:
        if not 1 <= die <= 6:
            raise CellError("dice", f"a six-sided die cannot show {die}")
    return thrown


class SummedDice:
    """Reads the rolls whose dice are added up, for which a total is enough to judge them."""

    def __init__(self, rows: Rows, adds_two_dice: Callable[[Row], bool]) -> None:
        self._rows, self._adds_two_dice = rows, adds_two_dice

    def read(self, row: Row, count: int) -> DiceOrTotal:
        first, *rest = numbers(row)
        if rest or count == 1 or (len(str(first)) == count and first > 6 * count):
            return DiceOrTotal(each_die(row, count))
        if not count <= first <= 6 * count:
            raise row.error("dice", f"is neither {count} dice nor a total that they can make")
        if count == 2 and first in _AMBIGUOUS_TOTALS and not says_total(row):
            if self._notations == {"run together"}:
                return DiceOrTotal(each_die(row, count))
            if self._notations != {"totals"}:
                advice = f'write "total {first}" or "1 {first - 10}"'
                raise row.error("dice", f"could be a total or two dice; {advice}")
        return DiceOrTotal((), first)

    @cached_property
    def _notations(self) -> set[str]:
        """How the log's other rows write two dice as one number."""
        notations = set()
        for row in filter(self._adds_two_dice, self._rows()):
            written = numbers_if_any(row)
            if len(written) == 1 and written[0] not in _AMBIGUOUS_TOTALS:
                notations.add("totals" if written[0] < min(_AMBIGUOUS_TOTALS) else "run together")
        return notations


@lru_cache(maxsize=4096)
def _numbers(cell: str) -> tuple[int, ...]:
    if not cell:
        raise CellError("dice", "no dice are given")
    refuse_date("dice", cell)
    text = re.sub(r"^(\d+)[.,]0+$", r"\1", _TOTAL.sub("", cell, count=1).strip("'()[] "))
    parts = re.split(r"(?:[\s+,;/&.\u2013-]|and)+", text.lower())
    if not all(part.isascii() and part.isdigit() and len(part) < 9 for part in parts):
        raise CellError("dice", f'"{cell[:40]}" is not a list of dice, such as 4 or 5 4')
    return tuple(map(int, parts))
