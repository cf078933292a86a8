"""One row of a log, read as people type it."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache

from luckstats import limits
from luckstats.games.blood_bowl.blocks import FACES_BY_NUMBER, JUGGERNAUT_BLITZ
from luckstats.games.blood_bowl.damage import KICKED
from luckstats.readers.fields import clean_name
from luckstats.readers.logs.roll_log import specification as spec
from luckstats.wording import from_cell, key, suggestion

_MONTH = r"(?:jan|feb|m[aä]r|apr|avr|ma[iy]|jun|jui|jul|aug|sep|o[ck]t|nov|de[cz])[a-zé]*\.?"
_DATE = re.compile(
    rf"\d\d?[-./ ]+{_MONTH}.*|{_MONTH}[-./ ]+\d.*|\d{{4}}-\d\d-\d\d.*"
    r"|\d\d?[-./]\d\d?[-./](?:\d\d){1,2}(?:\s.*)?|0\d[-./]\d\d?|\d\d?:\d\d.*|4\d{4}",
    re.IGNORECASE,
)
_FACE_NAMES = "|".join(word.replace(" ", r"[\s_-]*") for word in sorted(spec.FACES, key=len)[::-1])
_FACE = re.compile(
    rf"(?:(double|triple|both(?= (?:skulls|pushes|pows))|[23] ?x?) ?)?({_FACE_NAMES})\b!?"
)
_SEATS = spec.SIDES | {seat: index for index, seat in enumerate(spec.SEATS)}
_PLURALS = ("skulls", "pushes", "pows")
_SKILLS = ("block", "dodge", "tackle", "wrestle", "stunty", "thick_skull", "ball_and_chain")
BONUS_SKILLS = frozenset({"mighty_blow", "dirty_player", "claws"})
_SKILL_WORDS = re.compile(
    r"\b(?:(?:diving|break|multiple|pass)[ _]*(?:tackle|block)|(blodge|block|dodge|tackle|wrestle"
    r"|stunty|thick[ _]*skull|ball[ _]*(?:and|&)[ _]*chain|mighty[ _]*blow"
    r"|juggernaut[ _]*blitz|dirty[ _]*player|sneaky[ _]*git|claws?|kicked))\b"
)


class CellError(ValueError):
    """A cell is ambiguous or impossible."""

    def __init__(self, column: str, cause: str) -> None:
        super().__init__(cause)
        self.column = column


class Row:
    def __init__(self, columns: Mapping[str, int], cells: list[str], line: int = 0) -> None:
        self._columns, self.cells = columns, cells
        self.line = line
        """The row's number, as a spreadsheet shows it."""

    def __getitem__(self, column: str) -> str:
        cell = self.whole(column)
        if len(cell) > limits.CELL_LENGTH:
            raise limits.past(limits.CELL_LENGTH, f"characters in a cell, in column {column}")
        return cell

    def whole(self, column: str) -> str:
        """The cell, with no limit on its length."""
        index = self._columns.get(column)
        return self.cells[index] if index is not None and index < len(self.cells) else ""

    def has(self, column: str) -> bool:
        return column in self._columns

    def is_apart(self, column: str, other: str) -> bool:
        """Whether these are separate columns. Alone, a column headed `die` holds the dice."""
        return self._columns.get(column) != self._columns.get(other)

    def value(self, column: str) -> str:
        """The cell, taking a lone dash for an empty one."""
        return "" if self[column].lower() in ("-", "\u2013", "\u2014", "n/a") else self[column]

    def name(self, column: str) -> str:
        """The cell as a name. The `rolls` command escapes characters, so the cell may be long."""
        cell = self.whole(column)
        return cell and clean_name(from_cell(cell))

    def sides(self, column: str, seats: int = len(spec.SEATS)) -> list[int]:
        words = self[column].lower().split()
        if len(words) > 20 or not all(_SEATS.get(word, seats) < seats for word in words):
            raise self.error(column, "is neither home nor away")
        return [_SEATS[word] for word in words]

    def flag(self, column: str) -> bool:
        word = key(self[column]) or self.value(column).rstrip("\ufe0f")  # a tick has no letters
        if word not in spec.YES and word not in spec.NO:
            raise self.error(column, "is neither yes nor no")
        return word in spec.YES

    def number(self, column: str, lowest: int, highest: int) -> int | None:
        if not (cell := self.value(column)):
            return None
        found = re.fullmatch(
            r"'?[thq]?\s*([+-]?\s*\d{1,9})(?:[.,]0+)?\s*(?:\+|st|nd|rd|th)?",
            " ".join(cell.lower().replace("\u2212", "-").split()),
        )
        if not found:
            raise self.error(column, "is not a whole number")
        value = int("".join(found[1].split()))
        if not lowest <= value <= highest:
            raise self.error(column, f"is outside {lowest} to {highest}")
        return value

    def modifier(self) -> int:
        return self.number("modifier", -20, 20) or 0

    def half_and_turn(self) -> tuple[int, int]:
        return self.number("half", 0, 99) or 0, self.number("turn", 0, 9999) or 0

    def target(self, kind: str, highest: int, default: int | None = None) -> int:
        """What the bare dice must reach."""
        target = self.number("target", 1, highest) or default
        if target is None:
            name = kind.replace("_", " ")
            raise CellError("target", f"this {name} roll needs a target, such as 4+")
        return target - self.modifier()

    def choice(self, column: str, choices: tuple[str, ...]) -> str:
        word = key(self[column])
        for choice in ("", *choices):
            if key(choice) == word:
                return choice
        raise self.error(column, f"is not one of {', '.join(choices)}")

    def reroll(self) -> bool:
        word = key(self["reroll"])
        if word in spec.REROLLS or word.removesuffix("reroll") in spec.REROLLS:
            return True
        try:
            return self.flag("reroll")
        except CellError:
            raise self.error("reroll", "is neither yes, no nor a skill that rerolls") from None

    def kind(self) -> str:
        """The kind of roll, as a key. With no kind column, it is "block" or "other"."""
        if self.has("kind"):
            return key(self["kind"])
        return "block" if _FACE.search(self["dice"].lower()) else "other"

    def faces(self) -> tuple[str, ...]:
        return _faces(self["dice"])

    def skills(self, column: str) -> frozenset[str]:
        return _skills(column, self[column])

    def refuse(self, column: str, cause: str) -> None:
        """Raise `CellError` if the cell holds a value, which would otherwise be ignored."""
        if self.value(column) not in ("", "0"):
            raise self.error(column, cause)

    def error(self, column: str, cause: str) -> CellError:
        return CellError(column, f'"{self.whole(column)[:40]}" {cause}')


Rows = Callable[[], Iterable[Row]]
"""Gives all of a log's rows, as often as it is called."""


def refuse_date(column: str, cell: str) -> None:
    if _DATE.fullmatch(cell):
        raise CellError(
            column,
            f'"{cell[:40]}" looks like a value that a spreadsheet turned into a date; '
            "format the column as text and type it again",
        )


@lru_cache(maxsize=4096)
def _faces(cell: str) -> tuple[str, ...]:
    text = " ".join(cell.lower().split())
    if re.fullmatch(r"[1-6](?:(?:[ +,;/&.-]| and )*[1-6]){0,2}", text):
        refuse_date("dice", cell)
        return tuple(FACES_BY_NUMBER[int(number)] for number in re.findall(r"\d", text))
    faces = []
    for times, word in _FACE.findall(text):
        if not times and word in _PLURALS:
            raise CellError(
                "dice", f'"{word}" does not say how many; write each die, as in "skull skull"'
            )
        faces += [spec.FACE_KEYS[key(word)]] * {"": 1, "d": 2, "2": 2, "b": 2}.get(times[:1], 3)
    for word in re.findall(r"\w+", _FACE.sub(" ", text)):
        if word != "and":
            known = ("skull", "both down", "push", "stumble", "pow")
            hint = suggestion(word, known) or f"; the faces are {', '.join(known)}"
            raise CellError("dice", f'"{word[:40]}" is not a block face{hint}')
    if not 1 <= len(faces) <= 3:
        raise CellError("dice", f"a block takes one to three dice, not {len(faces)}")
    return tuple(faces)


@lru_cache(maxsize=4096)
def _skills(column: str, cell: str) -> frozenset[str]:
    """The cell's skills that affect odds. Others are ignored, unless they look misspelled."""
    text = cell.lower()
    known = (*_SKILLS, *BONUS_SKILLS, JUGGERNAUT_BLITZ, KICKED, "sneaky_git")
    by_key = {key(skill): {skill} for skill in known}
    by_key |= {"blodge": {"block", "dodge"}, "claw": {"claws"}, "ballchain": {"ball_and_chain"}}
    for rest in re.split(r"[,;/+]", _SKILL_WORDS.sub(",", text)):
        if hint := suggestion(rest, _SKILLS, cutoff=0.8):
            raise CellError(column, f'"{rest.strip()[:40]}" is not a skill{hint}')
    return frozenset().union(*(by_key[key(word)] for word in _SKILL_WORDS.findall(text) if word))
