"""The numbers and the names of dice in a log of plain dice."""

import re
from functools import lru_cache

from luckstats.errors import ReadError
from luckstats.games import plain
from luckstats.model import Die
from luckstats.wording import printable

NAME_THE_DIE = (
    'name it with --die, as in --die d20, or --die 2d6 for totals, or put "die: d20" at the top'
)
SUCCESSES = re.compile(r"([0-9]{1,9})\s*(?:of|out\sof)\s*([0-9]{1,9})", re.IGNORECASE)

_NUMBER = re.compile(r"'?([0-9]{1,9})(?:[.,]0{1,2}|\.0*)?")
_SCIENTIFIC = re.compile(r"[0-9](?:\.[0-9]+)?[eE]\+0[0-8]")  # as numpy saves numbers
_DIE_NAME = re.compile(r"[0-9]{0,3}d[0-9]{1,4}")
_ZERO_IS_THE_TOP = ("d10", "d100")
"""A d10 is marked 0 to 9, and a d100 00 to 99."""


@lru_cache(maxsize=4096)
def whole_number(cell: str) -> int | None:
    if _SCIENTIFIC.fullmatch(cell):
        return int(float(cell)) if float(cell).is_integer() else None
    found = _NUMBER.fullmatch(cell)
    return int(found[1]) if found else None


@lru_cache(maxsize=4096)
def each_written(cell: str) -> tuple[str, ...]:
    """The numbers of a list such as "3 5 2". Anything else is left whole."""
    parts = tuple(re.split(r"[\s,;]+", cell.strip("()[] ,;")))
    is_list = whole_number(cell) is None and None not in map(whole_number, parts)
    return parts if is_list else (cell,)


def is_sum(cell: str) -> bool:
    """Whether the cell is written as a sum, such as "3+4"."""
    return "+" in cell and whole_number(cell) is None


@lru_cache(maxsize=4096)
def holds_dice(cell: str) -> bool:
    first = each_written(cell)[0] if not is_sum(cell) else cell.partition("+")[0].strip()
    return whole_number(first) is not None or SUCCESSES.fullmatch(cell) is not None


@lru_cache(maxsize=4096)
def die_name(cell: str) -> str:
    """The die that the cell names, such as d20 or 2d6, or "" if it names none."""
    name = cell[:20].lower().replace(" ", "").replace("d%", "d100").replace("d00", "d100")
    return name if _DIE_NAME.fullmatch(name) else ""


def find_die(name: str) -> Die:
    try:
        return plain.die(die_name(name) or name)
    except ValueError as error:
        raise ReadError(printable(f'"{name[:40]}" {error}')) from None


def face(die: Die, written: int) -> int:
    return die.numbers[-1] if written == 0 and die.name in _ZERO_IS_THE_TOP else written


def written_faces(name: str) -> frozenset[int]:
    die = find_die(name)
    return frozenset(n for n in (0, *die.numbers) if face(die, n) >= die.numbers[0])


def dice_in_a_total(name: str) -> int:
    """How many dice are added up: 2 for 2d6, and 1 for a single die or an empty name."""
    return find_die(name).numbers[0] if name else 1


def reword_die_advice(message: str, advice: str) -> str:
    """An error's message with `advice` in place of `NAME_THE_DIE`, for a page or the API."""
    return re.sub(re.escape(NAME_THE_DIE), advice, message, flags=re.IGNORECASE)
