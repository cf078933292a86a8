"""One side's part of the Overall and Actions tabs, as plain values for the templates."""

from typing import Any

from luckstats.luck.match.actions import Tally, grouped, is_action, success
from luckstats.luck.match.overall import Overall, Pool
from luckstats.luck.match.sides import SideLuck
from luckstats.model import Roll, Words
from luckstats.report import tooltips
from luckstats.report.sentences import PLAIN, amount, odds_name
from luckstats.wording import label, plural

View = dict[str, Any]

_MOST_DOTS = 150


def pool_panels(overall: Overall) -> list[View]:
    return [
        {"probe": tooltips.of_pool(pool), "odds": pool.odds, "bars": bars(pool)}
        for pool in overall.pools.values()
    ]


def bars(pool: Pool) -> list[View]:
    die, counts, tests = pool.die, pool.counts, pool.face_tests
    tallest = max(1, *counts, *(test.expected for test in tests if test))
    drawn = []
    for face, count, test in zip(die.faces, counts, tests, strict=True):
        name = f"{face}s" if isinstance(face, int) else label(str(face))
        expected = test.expected if test else 0
        drawn.append(
            {
                "face": face,
                "name": name,
                "count": count,
                "expected": expected,
                "height": round(100 * count / tallest, 1),
                "mark": round(100 * expected / tallest, 1),
                "probe": tooltips.of_count(name, test, "die", "dice"),
            }
        )
    return drawn


def actions_panel(luck: SideLuck) -> View:
    words = luck.match.system.words
    by_kind = grouped(filter(is_action, luck.rolls), lambda roll: roll.kind)
    return {
        "probe": tooltips.of_tally("All actions", luck.actions.total, words),
        "kinds": [
            _kind(kind, tally, by_kind[kind], words) for kind, tally in luck.actions.kinds.items()
        ],
    }


def _kind(kind: str, whole: Tally, rolls: list[Roll], words: Words) -> View:
    """A kind that was only ever thrown at its plain odds has its dots in the heading."""
    heading: View = _row(label(kind), whole, words) | {
        "kind": kind,
        "name": label(kind),
        "rows": [],
    }
    groups = grouped(rolls, lambda roll: roll.odds)
    if [odds.label for odds in whole.by_odds] == [PLAIN]:
        return heading | _dots(rolls)
    for odds, tally in whole.by_odds.items():
        name = odds_name(odds)
        row = _row(f"{label(kind)}, {name}", tally, words) | {"name": name}
        heading["rows"].append(row | _dots(groups[odds]))
    return heading


def _row(title: str, tally: Tally, words: Words) -> View:
    """A roll that passes or fails is summed up as "3 of 4". Others name their outcomes."""
    row: View = {"probe": tooltips.of_tally(title, tally, words), "dots": [], "more": 0}
    best = list(tally.outcomes)[-1]
    if best in words.successes:
        count = tally.outcomes[best]
        fair = f"fair: {amount(count.expected)}"
        return row | {"sum": f"{count.count} of {tally.rolls}", "fair": fair, "outcomes": ""}
    came_up = tooltips.outcomes_text(tally, words, with_fair=False)
    return row | {"sum": plural(tally.rolls, "roll"), "fair": "", "outcomes": came_up}


def _dots(rolls: list[Roll]) -> View:
    return {
        "dots": [round(100 * success(roll)) for roll in rolls[:_MOST_DOTS]],
        "more": max(len(rolls) - _MOST_DOTS, 0),
    }
