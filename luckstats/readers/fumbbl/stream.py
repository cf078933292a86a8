"""A replay's commands: the reports that tell of dice, and the changes that those dice made."""

from collections.abc import Callable, Container, Iterator, Sequence
from typing import Any

from luckstats.errors import ReadError
from luckstats.readers.fumbbl.fields import Fields, items

Change = dict[str, Any]
"""There are tens of thousands, so they stay as they were parsed until they are applied."""

Handlers = dict[str, Callable[[str, Any], None]]
"""What to do with each sort of change, given its key and its value."""

PLAYER_ADDED = "<player added>"
"""Such a command is passed on as if it were a report."""

_LONGEST_SEQUENCE = 60


class Report(Fields):
    __slots__ = ("changes", "command", "index", "name")

    def __init__(self, raw: Any, index: int, command: dict[str, Any], changes: list[Change]):
        super().__init__(raw, "reports")
        self.name = self.text("reportId")
        self.index, self.command, self.changes = index, command, changes

    def take_changes(self, names: Container[str]) -> list[Change]:
        """Some of its command's changes, which then won't be applied after the command's dice."""
        taken = [change for change in self.changes if change["modelChangeId"] in names]
        if taken:
            self.changes[:] = [c for c in self.changes if c["modelChangeId"] not in names]
        return taken


class Stream:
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

    def beside(self, report: Report) -> list[Report]:
        return self.reports[max(report.index - 1, 0) : report.index + 2]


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
