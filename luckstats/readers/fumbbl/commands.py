"""A replay's commands: reports that tell of dice, and the changes that those dice made.

Each field of the JSON is checked as it is read.
"""

from collections.abc import Callable, Container, Iterator, Sequence
from typing import Any

from luckstats.errors import ReadError

Change = dict[str, Any]
"""There are tens of thousands, so they stay as they were parsed until they are applied."""
Handlers = dict[str, Callable[[str, Any], None]]
"""What to do with each sort of change, given its key and its value."""
PLAYER_ADDED = "<player added>"
ZAPPED, UNZAPPED = "serverZapPlayer", "serverUnzapPlayer"
"""Such commands are passed on as if they were reports."""

_LARGEST_NUMBER = 10**9
_LONGEST_SEQUENCE = 60


class Fields:
    """A JSON object. An empty value may be null, an empty list or a missing key."""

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


class Report(Fields):
    __slots__ = ("changes", "command", "index", "name")

    def __init__(self, raw: Any, index: int, command: dict[str, Any], changes: list[Change]):
        super().__init__(raw, "reports")
        self.name = self.text("reportId")
        self.index, self.command, self.changes = index, command, changes

    def written(self, name: str) -> list[Any]:
        """The values that the report's command sets with changes of this name."""
        return [c.get("modelChangeValue") for c in self.changes if c["modelChangeId"] == name]

    def take_changes(self, names: Container[str]) -> list[Change]:
        """Remove and return the command's changes of these names, to apply before its dice."""
        taken = [change for change in self.changes if change["modelChangeId"] in names]
        if taken:
            self.changes[:] = [c for c in self.changes if c["modelChangeId"] not in names]
        return taken


class CommandLog:
    """The commands that hold a report, a new player or one of the `wanted` changes."""

    def __init__(self, log: list[Any], wanted: Container[str]) -> None:
        self.reports: list[Report] = []
        self.commands: list[tuple[Sequence[Report], list[Change]]] = []
        self.latest = Report({}, -1, {}, [])
        """The report that was read last."""
        for command in log:
            written, changes = _unpack(command, wanted)
            if "player" in command:
                written = [{**command, "reportId": PLAYER_ADDED}]
            elif "playerId" in command and command.get("netCommandId") in (ZAPPED, UNZAPPED):
                written = [{**command, "reportId": command["netCommandId"]}]
            if written:
                first = len(self.reports)
                for raw in items(written, "reports"):
                    self.reports.append(Report(raw, len(self.reports), command, changes))
                self.commands.append((self.reports[first:], changes))
            elif changes:
                self.commands.append(((), changes))

    def close(self) -> None:
        """Let the parsed file go now. The readers refer to each other, so it would otherwise wait
        for a search for cycles, which takes as long as the reading."""
        self.reports.clear()
        self.commands.clear()

    def after(self, report: Report, until: Container[str]) -> Iterator[Report]:
        """The reports that follow one, up to the first with any of these names.

        They tell how to count a die. A position must never be taken from them.
        """
        for later in self.reports[report.index + 1 : report.index + _LONGEST_SEQUENCE]:
            if later.name in until:
                return
            yield later

    def neighbours(self, report: Report) -> list[Report]:
        return self.reports[max(report.index - 1, 0) : report.index + 2]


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


def setting_text(value: Any) -> str:
    """A setting as text. Anything but text, a whole number or a flag gives ""."""
    return str(value) if type(value) in (str, int, bool) else ""


def damaged(name: str, expected: str) -> ReadError:
    return ReadError(f"the replay is damaged: `{name}` should hold {expected}")


def added_players(log: list[Any]) -> list[Fields]:
    """The commands that bring in a player who is not on the roster, such as a star."""
    return [Fields(entry, "command") for entry in log if type(entry) is dict and "player" in entry]


def _unpack(command: Any, wanted: Container[str]) -> tuple[Any, list[Change]]:
    # Checking each of these objects before use would cost as much as all the rest of the reading.
    try:
        change_list, report_list = command.get("modelChangeList"), command.get("reportList")
        changes = []
        if change_list:
            for change in change_list.get("modelChangeArray") or ():
                if change["modelChangeId"] in wanted:
                    changes.append(change)
        return report_list and report_list.get("reports"), changes
    except (AttributeError, KeyError, TypeError):
        raise ReadError(
            "the replay is damaged: a command does not hold lists of changes and reports"
        ) from None
