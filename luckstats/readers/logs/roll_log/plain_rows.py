"""Rows of the game `dice`, which has no rules: any label, any die, and perhaps a target."""

import math
import re
from collections import defaultdict
from dataclasses import replace
from functools import lru_cache

from luckstats import limits
from luckstats.games import plain
from luckstats.model import Check, Die, Handful, Match, Roll, Side
from luckstats.readers.logs.roll_log import plain_cells
from luckstats.readers.logs.roll_log.cells import CellError, Row, refuse_date
from luckstats.readers.logs.roll_log.people import People
from luckstats.readers.logs.roll_log.wrong_die import OffTheDieError
from luckstats.wording import name_key

_UNLABELLED = "roll"
_HIGHEST_TARGET = 1000
_FEWEST_TENS = 5
"""A true d100 starts with this many multiples of ten in only one log of 100,000."""
_ONLY_TENS = (
    "A d100 that shows only multiples of ten is taken for the tens die alone, and read as a d10: "
    "10 is 1, 20 is 2, and 00 is 10."
)


class PlainRows:
    def __init__(self, people: People, die: str = "") -> None:
        """`die` is for the rows that name none."""
        self._people, self._die = people, plain_cells.find_die(die or "d6")
        self.rolls: list[Roll] = []
        self._dice = 0

    def match(self, sides: tuple[Side, ...]) -> Match:
        tens = _sides_with_a_tens_die(self.rolls)
        rolls = [
            _as_d10(roll) if roll.side in tens and roll.die == "d100" and roll.dice else roll
            for roll in self.rolls
        ]
        return Match(
            format="roll-log",
            system=plain.game({roll.die for roll in rolls} or [self._die]),
            sides=sides,
            rolls=tuple(rolls),
            players=tuple(self._people.players.values()),
            notices=(_ONLY_TENS,) if tens else (),
        )

    def add_events(self, row: Row) -> None:
        """Plain dice have no events."""

    def add(self, row: Row, side: int, count: int = 1) -> None:
        die, target = self._die_of(row), _target(row)
        counted = plain_cells.SUCCESSES.fullmatch(row["dice"])
        half, turn = row.half_and_turn()
        try:
            roll = plain.roll(
                die,
                () if counted else _numbers(row["dice"], die.name),
                target=target,
                successes=int(counted[1]) if counted else None,
                count=int(counted[2]) if counted else None,
                index=len(self.rolls),
                side=side,
                kind=_kind(row.name("kind")),
                reroll=bool(row["reroll"]) and row.flag("reroll"),
                half=half,
                turn=turn,
                player=self._people.player(row.name("player"), side),
            )
        except CellError:
            raise
        except ValueError as error:
            raise row.error("dice", str(error)) from None
        self._dice += count * (int(counted[2]) if counted else len(roll.dice))
        limits.enforce(self._dice, limits.PLAIN_DICE, "dice in a log")
        self.rolls += (replace(roll, index=roll.index + n) if n else roll for n in range(count))

    def _die_of(self, row: Row) -> Die:
        if not row.is_apart("die", "dice") or not (cell := row.value("die")):
            return self._die
        sides = plain_cells.whole_number(cell)
        try:
            return plain.die(f"d{sides}" if sides else plain_cells.die_name(cell))
        except ValueError as error:
            raise row.error("die", str(error)) from None


def _sides_with_a_tens_die(rolls: list[Roll]) -> set[int]:
    """The sides whose d100 is only the tens die, marked 00 to 90."""
    thrown: defaultdict[int, list[int]] = defaultdict(list)
    for roll in rolls:
        if roll.die == "d100":
            thrown[roll.side] += roll.dice
    return {
        side
        for side, numbers in thrown.items()
        if len(numbers) >= _FEWEST_TENS and not any(number % 10 for number in numbers)
    }


def _as_d10(roll: Roll) -> Roll:
    target = roll.detail.target if isinstance(roll.detail, Check | Handful) else None
    return plain.roll(
        plain.die("d10"),
        [number // 10 for number in roll.dice],
        target=math.ceil(target / 10) if target else None,
        index=roll.index,
        side=roll.side,
        kind=roll.kind,
        reroll=roll.reroll,
        half=roll.half,
        turn=roll.turn,
        player=roll.player,
    )


def _target(row: Row) -> int | None:
    """What the bare die must reach."""
    target = row.number("target", 1, _HIGHEST_TARGET)
    if target is None:
        return None
    return max(target - (row.number("modifier", -_HIGHEST_TARGET, _HIGHEST_TARGET) or 0), 1)


@lru_cache(maxsize=4096)
def _kind(label: str) -> str:
    """The label as a kind of roll, in snake case, so that "To hit" and "to hit" are one."""
    return name_key(label).replace(" ", "_") or _UNLABELLED


@lru_cache(maxsize=4096)
def _numbers(cell: str, die_name: str) -> tuple[int, ...]:
    if not cell:
        raise CellError("dice", "no dice are given")
    refuse_date("dice", cell)
    die = plain.die(die_name)
    written = re.sub(r"(?i)^total\s*", "", cell) if die.is_total else cell
    is_sum = plain_cells.is_sum(cell)
    parts = plain_cells.each_written(written.replace("+", " ") if is_sum else written)
    numbers = [n for n in map(plain_cells.whole_number, parts) if n is not None]
    if len(numbers) < len(parts):
        raise CellError("dice", f'"{cell[:40]}" is not a throw, such as 4, 5 4 or 11 of 20')
    lowest, highest = die.numbers[0], die.numbers[-1]
    if die.is_total and is_sum:
        if len(numbers) != lowest or not all(1 <= n <= highest // lowest for n in numbers):
            raise CellError("dice", f'"{cell[:40]}" is not the dice of {die.name}')
        return (sum(numbers),)
    faces = tuple(plain_cells.face(die, number) for number in numbers)
    for number in faces:
        if not lowest <= number <= highest:
            raise OffTheDieError(die, number)
    return faces
