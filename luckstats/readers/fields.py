"""Checks on values that come from a file, whatever its format."""

import re
from collections.abc import Iterable
from datetime import datetime

from luckstats import limits
from luckstats.errors import ReadError


def clean_name(name: str) -> str:
    """Text that any output can encode: JSON can hold half of a surrogate pair, UTF-8 cannot."""
    limits.enforce(len(name), limits.NAME_LENGTH, "characters in a name")
    return name.encode("utf-8", "replace").decode("utf-8").replace("\0", "").strip()


def iso_date(written: str) -> datetime | None:
    try:
        return datetime.fromisoformat(written)
    except ValueError:
        return None


def checked_d6(dice: Iterable[int], exactly: int | None = None) -> tuple[int, ...]:
    thrown = tuple(dice)
    for die in thrown:
        if type(die) is not int or not 1 <= die <= 6:
            raise ReadError("the replay is damaged: a six-sided die shows a face outside 1 to 6")
    if len(thrown) > limits.DICE_A_ROLL or exactly not in (None, len(thrown)):
        raise ReadError(f"the replay is damaged: a roll has {len(thrown)} dice")
    return thrown


def version_notices(game: str, written: str, newest: tuple[int, ...], edition: str) -> list[str]:
    """A notice if the version is newer than `newest`, comparing only as many parts as that has."""
    numbers = re.findall(r"[0-9]{1,6}", written.strip()[:40])
    if tuple(map(int, numbers[: len(newest)])) <= newest:
        return []
    return [
        f"This replay is from a newer version of {game} ({'.'.join(numbers)}) than luckstats "
        f"knows. It was read under the {edition} rules. If those have changed, some odds may be "
        "wrong."
    ]
