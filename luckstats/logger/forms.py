"""What the logger needs to know of a game: its kinds of roll, and what follows each."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from luckstats.logger.saved_game import Cells
from luckstats.logger.throws import Throw

Values = dict[str, str]
"""A roll before its dice: `kind`, `side`, `reroll`, and a value for each field."""

Choices = dict[str, str]
"""The label of each value."""

D6: Choices = {str(face): str(face) for face in range(1, 7)}


class Field(NamedTuple):
    name: str
    label: str
    choices: Choices
    default: str = ""
    remembered: bool = True
    example: str = ""
    """Given for a field whose value may also be typed."""


class Form(NamedTuple):
    title: str
    fields: Sequence[Field] = ()
    dice: int = 1
    faces: Choices = D6
    opposed: bool = False
    """Whether the second half of the dice are the other side's."""


class Offer(NamedTuple):
    label: str
    values: Values


class Ahead(NamedTuple):
    """What is likely to come after the rows so far."""

    side: int
    """Who throws the next roll that follows from no other."""
    opened: Values | None = None
    """The roll to have ready for its dice."""
    offers: Sequence[Offer] = ()
    note: str = ""


class Guide(Protocol):
    periods: Choices

    def read(self, cells: Cells) -> Throw: ...

    def read_all(self, rows: Sequence[Cells]) -> list[Throw]:
        """Each row as it stands among the others."""

    def may_reroll(self, above: Sequence[Throw], values: Values) -> bool:
        """Whether such a roll can be a reroll below those rows."""

    def kinds(self) -> Choices:
        """Every kind of roll."""

    def shortcuts(self, throws: Sequence[Throw]) -> list[Choices]:
        """The kinds that are one tap away, in groups."""

    def form(self, values: Values) -> Form: ...

    def values(self, throw: Throw) -> Values:
        """What would be chosen to enter this row."""

    def cells(self, values: Values) -> Cells:
        """The row, but for its dice."""

    def hurts(self, kind: str) -> bool:
        """Whether it is thrown against a player, so that the dice are the other side's."""

    def family(self, kind: str) -> str:
        """Kinds of one family remember each other's choices."""

    def ahead(self, throws: Sequence[Throw]) -> Ahead: ...

    def turnovers(self, throws: Sequence[Throw]) -> list[int]:
        """The rows to mark as having ended a turn."""

    def result(self, throw: Throw) -> str: ...

    def details(self, throw: Throw) -> str:
        """What the roll was for, in a few words."""


def modifiers(lowest: int, highest: int) -> Choices:
    return {
        str(n or ""): f"{n:+}".replace("-", "\u2212") if n else "0"
        for n in range(lowest, highest + 1)
    }


def targets(lowest: int, highest: int) -> Choices:
    return {f"{target}+": f"{target}+" for target in range(lowest, highest + 1)}
