"""A coach's habits in words, for their page and for the app's season.

Everyone else's rates change with every match, and a coach's page only with their own. So the page
holds the coach's half of the table, and a small script that every run writes fills in the rest.
"""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from luckstats.luck.review import PointKind
from luckstats.luck.season import habits
from luckstats.luck.season.habits import Difference, HabitSums
from luckstats.report.addresses import habits_path
from luckstats.report.site.shared import ListLine, ListName, ReadLines

NOTE = (
    "These are questions, never marks: a coach may have reasons that a replay doesn't show, and "
    "teams play differently. A difference is named only when there are enough matches to show it."
)

_WORDS = {
    PointKind.EARLY_RISK: ("Took a risk before the safe moves", "turns with a real risk"),
    PointKind.SAFER_ROUTE: ("Had a safer route to the same square", "moves with a dodge or a rush"),
    PointKind.FREE_ASSIST: ("Passed up a free assist", "one-die and uphill blocks"),
    PointKind.REROLL_KEPT: (
        "Kept a reroll when it mattered",
        "failures that would end the turn, with a reroll in hand",
    ),
    PointKind.REROLL_SPENT: ("Spent a reroll when little hung on it", "team rerolls used"),
    PointKind.REROLLS_UNUSED: ("Ended a half with a reroll that might have saved a turn", "halves"),
    PointKind.RUN_NOT_TRIED: (
        "Left a run to score untried",
        "halves with a run on in the last turn",
    ),
}
"""Each habit in words, and the occasions that it is counted out of."""
_DIFFERENCES = {
    Difference.TOO_FEW: "Too few matches to tell",
    Difference.UNCLEAR: "No clear difference",
    Difference.MORE: "More often than the others",
    Difference.LESS: "Less often than the others",
}


class OwnRow(NamedTuple):
    kind: PointKind
    habit: str
    out_of: str
    rate: str
    cases: str


class OthersRow(NamedTuple):
    rate: str
    cases: str
    finding: str
    differs: bool


def own_rows(own: HabitSums) -> list[OwnRow]:
    return [
        OwnRow(kind, _WORDS[kind][0], f"Of {_WORDS[kind][1]}", *_share(sums.hits, sums.tries))
        for kind, sums in own.items()
    ]


def others_rows(own: HabitSums, everyone: HabitSums) -> dict[PointKind, OthersRow]:
    return {
        kind: OthersRow(
            *_share(others.hits, others.tries),
            _DIFFERENCES[difference],
            difference in (Difference.MORE, Difference.LESS),
        )
        for kind, (others, difference) in habits.compared(own, everyone).items()
    }


def line(game: str, path: str, own: HabitSums) -> ListLine:
    """`path` is the coach's page."""
    text = json.dumps([path, habits.as_lists(own)])
    return ListLine(ListName.HABITS.of(game), 0, path, text.encode())


def files(games: Sequence[str], lines: ReadLines) -> Iterator[tuple[str, bytes]]:
    """The other coaches' rates, as scripts, since a page opened from disk can't fetch."""
    by_file: defaultdict[str, list[object]] = defaultdict(list)
    for game in games:
        found = map(json.loads, lines(ListName.HABITS.of(game)))
        coaches = {path: habits.from_lists(lists) for path, lists in found}
        everyone = habits.added(coaches.values())
        for path, own in coaches.items():
            by_file[habits_path(path)].append([path, others_rows(own, everyone)])
    for path, rows in by_file.items():
        yield path, b"luckstatsHabits(%s)" % json.dumps(rows, separators=(",", ":")).encode()


def _share(cases: int, chances: int) -> tuple[str, str]:
    """The share as a rate and as a count. The rate is never rounded to 0% or 100%."""
    if not chances:
        return "\u2013", ""
    rate = f"{100 * cases / chances:.0f}%"
    if 0 < cases < chances:
        rate = {"0%": "under 1%", "100%": "over 99%"}.get(rate, rate)
    return rate, f"{cases:,} of {chances:,}"
