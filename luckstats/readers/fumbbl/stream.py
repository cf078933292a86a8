"""A replay's commands joined into one stream of reports, each with the clock at its time."""

from collections.abc import Iterator
from typing import Any, NamedTuple

Json = dict[str, Any]

SCORED, TRAINED = "<touchdown>", "<skill gained>"
"""Two model changes that matter in order, passed on as if they were reports."""

_LONGEST_SEQUENCE = 60


class Clock(NamedTuple):
    half: int
    turn: int
    active: int


class Report(NamedTuple):
    name: str
    fields: Json
    clock: Clock


def reports_of(commands: list[Json]) -> list[Report]:
    reports = []
    half, turns, active, conceded = 1, [0, 0], 0, False
    scores = [0, 0]
    clock = Clock(1, 0, 0)
    for command in commands:
        before, afterwards = clock, []
        for change in (command.get("modelChangeList") or {}).get("modelChangeArray") or ():
            name = change.get("modelChangeId")
            if name not in _CHANGES:
                continue
            key, value = change.get("modelChangeKey"), change.get("modelChangeValue")
            side = int(key == "away")
            if name == "gameSetHomePlaying":
                active = int(not value)
            elif name == "turnDataSetTurnNr":
                turns[side] = whole(value)
            elif name == "gameSetHalf":
                half = whole(value)
            elif name == "teamResultSetConceded":
                conceded = conceded or bool(value)
            elif name == "fieldModelAddIntensiveTraining":
                afterwards.append(Report(TRAINED, {"playerId": key, "skill": value}, before))
            elif whole(value) == scores[side] + 1 and not conceded:
                scores[side] += 1
                afterwards.append(Report(SCORED, {"side": side}, before))
            clock = Clock(half, turns[active] and 8 * (half - 1) + turns[active], active)
        # A command's changes are the result of its dice, so those were thrown on the old clock.
        for fields in (command.get("reportList") or {}).get("reports") or ():
            name = str(fields.get("reportId"))
            if name == "turnEnd":
                reports += afterwards
                afterwards = []
            elif name == "startHalf":
                half = whole(fields.get("half"))
                clock = clock._replace(half=half)
            reports.append(Report(name, fields, clock if name == "kickoffResult" else before))
        reports += afterwards
    return reports


def following(reports: list[Report], index: int, until: frozenset[str]) -> Iterator[Report]:
    """The reports after one, up to the first with any of these names."""
    for report in reports[index + 1 : index + _LONGEST_SEQUENCE]:
        if report.name in until:
            return
        yield report


def whole(value: Any) -> int:
    """A whole number of the size that a game holds; an empty value is 0."""
    number = int(value or 0)
    if abs(number) > 1000:
        raise ValueError(number)
    return number


def dice(value: Any) -> list[int]:
    """The dice in a field, without the zeros that stand for none."""
    return [die for die in (value if isinstance(value, list) else [value]) if die]


_CHANGES = frozenset(
    {
        "gameSetHomePlaying",
        "turnDataSetTurnNr",
        "gameSetHalf",
        "teamResultSetConceded",
        "teamResultSetScore",
        "fieldModelAddIntensiveTraining",
    }
)
