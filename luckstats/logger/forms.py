"""The form that a roll is entered in, and the base class by which a game supplies its forms."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from luckstats.logger.parsed_row import TOUCHDOWN, ParsedRow, reader_row
from luckstats.logger.saved_game import Cells
from luckstats.wording import label

Values = dict[str, str]
"""A roll before its dice: `kind`, `side`, `reroll`, and a value for each field."""

Choices = dict[str, str]
"""The label of each value."""


def numbers(faces: Iterable[int]) -> Choices:
    return {str(face): str(face) for face in faces}


D6 = numbers(range(1, 7))


class Field(NamedTuple):
    name: str
    label: str
    choices: Choices
    default: str = ""
    remembered: bool = True
    """Whether the field starts with its value from the side's last such roll."""
    example: str = ""
    """A sample value. Only a field that has one can be typed in."""


class Form(NamedTuple):
    title: str
    fields: Sequence[Field] = ()
    dice: int = 1
    faces: Choices = D6
    opposed: bool = False
    """Whether the second half of the dice are the other side's."""
    problem: str = ""
    """What is wrong with a typed value, if no row can be made of it."""


class Offer(NamedTuple):
    label: str
    values: Values


class Suggestions(NamedTuple):
    """What is likely to come after the rows so far."""

    side: int
    """Whose turn it is."""
    next_roll: Values | None = None
    """The roll to have ready for its dice."""
    offers: Sequence[Offer] = ()
    note: str = ""


class GameForms(ABC):
    """What the logger needs to know of a game. The defaults suit one with no special rules."""

    periods: Choices

    @abstractmethod
    def read(self, cells: Cells) -> ParsedRow: ...

    @abstractmethod
    def kinds(self) -> Choices:
        """Every kind of roll."""

    @abstractmethod
    def shortcuts(self, rows: Sequence[ParsedRow]) -> list[Choices]:
        """The kinds that are one tap away, in groups."""

    @abstractmethod
    def form(self, values: Values) -> Form: ...

    @abstractmethod
    def values(self, row: ParsedRow) -> Values:
        """What would be chosen in the form to enter this row."""

    @abstractmethod
    def cells(self, values: Values) -> Cells:
        """The row that these values make, without its dice."""

    @abstractmethod
    def suggest(self, rows: Sequence[ParsedRow]) -> Suggestions: ...

    @abstractmethod
    def details(self, row: ParsedRow) -> str:
        """What the roll was for, in a few words."""

    def read_all(self, rows: Sequence[Cells]) -> list[ParsedRow]:
        """Override this where a row's meaning depends on the rows above it."""
        return list(map(self.read, rows))

    def may_reroll(self, above: Sequence[ParsedRow], values: Values) -> bool:
        return True

    def presets(self, above: Sequence[ParsedRow], values: Values) -> Values:
        """Values that the rows above call for, in place of the remembered ones."""
        return {}

    def scores(self, rows: Sequence[ParsedRow]) -> Counter[int]:
        """What the rows put on the scoreboard, by side."""
        scorers: Counter[int] = Counter()
        for row in rows:
            if row.kind == TOUCHDOWN and not row.roll:
                scorers[row.side] += 1
            if "touchdown_after" in row.cells:
                scorers.update(reader_row(row.cells).sides("touchdown_after"))
        return scorers

    def is_against_player(self, kind: str) -> bool:
        """Whether this kind is thrown against a player, so that the dice are the other side's."""
        return False

    def kind_group(self, kind: str) -> str:
        """Kinds of one group share their remembered choices."""
        return kind

    def turnovers(self, rows: Sequence[ParsedRow]) -> list[int]:
        """The indexes of the rows that ended a turn."""
        return []

    def result(self, row: ParsedRow) -> str:
        return label(row.outcome)


def modifiers(lowest: int, highest: int) -> Choices:
    return {
        str(n or ""): f"{n:+}".replace("-", "\u2212") if n else "0"
        for n in range(lowest, highest + 1)
    }


def targets(lowest: int, highest: int) -> Choices:
    return {f"{target}+": f"{target}+" for target in range(lowest, highest + 1)}
