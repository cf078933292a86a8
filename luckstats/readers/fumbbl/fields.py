"""A replay's JSON objects, with each field checked as it is read.

An empty value may be null, an empty list or a missing key, so each reader has a default.
"""

from typing import Any

from luckstats.errors import ReadError

_LARGEST_NUMBER = 10**9


class Fields:
    __slots__ = ("raw",)

    def __init__(self, raw: Any, what: str) -> None:
        if type(raw) is not dict:
            raise damaged(what, "an object")
        self.raw: dict[str, Any] = raw

    def has(self, name: str) -> bool:
        return self.raw.get(name) is not None

    def flag(self, name: str) -> bool:
        return bool(self.raw.get(name))

    def text(self, name: str) -> str:
        return text(self.raw.get(name), name)

    def id(self, name: str) -> str | None:
        """A player's or a team's id, if there is one."""
        return text(self.raw.get(name), name) or None

    def number(self, name: str) -> int:
        return number(self.raw.get(name), name)

    def items(self, name: str) -> list[Any]:
        return items(self.raw.get(name), name)

    def texts(self, name: str) -> list[str]:
        return [text(item, name) for item in self.items(name)]

    def numbers(self, name: str) -> list[int]:
        """A list of numbers, or a single one."""
        value = self.raw.get(name)
        return [number(item, name) for item in (value if type(value) is list else [value])]

    def dice(self, name: str) -> list[int]:
        """The dice in a field, without the zeros that stand for none."""
        return [die for die in self.numbers(name) if die]

    def part(self, name: str) -> "Fields":
        return Fields(self.raw.get(name) or {}, name)

    def parts(self, name: str) -> list["Fields"]:
        return [Fields(item, name) for item in self.items(name)]


def text(value: Any, name: str) -> str:
    if type(value) is str:
        return value
    if value:
        raise damaged(name, "text")
    return ""


def number(value: Any, name: str) -> int:
    if type(value) is int and abs(value) < _LARGEST_NUMBER:
        return value
    if value:
        raise damaged(name, "a whole number of a size that a game holds")
    return 0


def items(value: Any, name: str) -> list[Any]:
    if type(value) is list:
        return value
    if value:
        raise damaged(name, "a list")
    return []


def as_written(value: Any) -> str:
    """For a setting that may be text, a number or a flag. Anything else is no setting."""
    return str(value) if type(value) in (str, int, bool) else ""


def damaged(name: str, expected: str) -> ReadError:
    return ReadError(f"the replay is damaged: `{name}` should hold {expected}")
