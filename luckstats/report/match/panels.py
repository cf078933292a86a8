"""One side's part of the Overall, Actions, Blocking and Charts tabs, as values for templates."""

from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any

from luckstats.games.plain import target_odds
from luckstats.luck.figure import Figure
from luckstats.luck.match.flow import Flow, Stage
from luckstats.luck.match.overall import Overall, Pool
from luckstats.luck.match.sides import SideLuck
from luckstats.luck.match.tallies import Tally, grouped, is_action, success
from luckstats.model import Handful, Odds, Roll, Words
from luckstats.report import plots, tooltips
from luckstats.report.sentences import PLAIN, amount, block_result, is_plain, odds_name
from luckstats.report.tooltips import Tooltip
from luckstats.wording import label, plural

View = dict[str, Any]

_MOST_DOTS = 150
_PICTURED = ("d6", "block")
"""The dice whose faces the page has drawings of."""


def pool_panels(overall: Overall, *, plain: bool = False) -> list[View]:
    """A panel for each die. A thrower of `plain` dice gets none for a die they never threw."""
    return [
        {
            "tooltip": tooltips.of_pool(pool),
            "odds": pool.mix if plain else pool.odds,
            "bars": bars(pool),
        }
        for pool in overall.pools.values()
        if pool.odds or not plain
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
                "pictured": die.name in _PICTURED,
                "name": name,
                "count": count,
                "expected": expected,
                "height": round(100 * count / tallest, 1),
                "mark": round(100 * expected / tallest, 1),
                "tooltip": tooltips.of_count(name, test, *tooltips.nouns(die)),
            }
        )
    return drawn


def actions_panel(luck: SideLuck) -> View:
    words = luck.match.system.words
    whole = "All targets" if is_plain(luck.match) else "All actions"
    by_kind = grouped(filter(is_action, luck.rolls), lambda roll: roll.kind)
    return {
        "tooltip": tooltips.of_tally(whole, luck.actions.total, words),
        "kinds": [
            _kind(kind, tally, by_kind[kind], words) for kind, tally in luck.actions.kinds.items()
        ],
    }


def _kind(kind: str, whole: Tally, rolls: list[Roll], words: Words) -> View:
    """One kind's heading and rows. If only thrown at plain odds, its dots go in the heading."""
    heading: View = _row(label(kind), whole, words) | {
        "kind": kind,
        "name": label(kind),
        "rows": [],
    }
    groups = grouped(rolls, _odds_of_one_die)
    if [odds.label for odds in whole.by_odds] == [PLAIN]:
        return heading | _dots(rolls)
    for odds, tally in whole.by_odds.items():
        name = odds_name(odds)
        row = _row(f"{label(kind)}, {name}", tally, words) | {"name": name}
        heading["rows"].append(row | _dots(groups[odds]))
    return heading


def _odds_of_one_die(roll: Roll) -> Odds | None:
    """The odds under which a tally files this roll. A tally counts a handful die by die."""
    if isinstance(roll.detail, Handful):
        return target_odds(roll.die, roll.detail.target)
    return roll.odds


def _row(title: str, tally: Tally, words: Words) -> View:
    """A roll that passes or fails is summed up as "3 of 4". Others name their outcomes."""
    row: View = {"tooltip": tooltips.of_tally(title, tally, words), "dots": [], "more": 0}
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


_ARMOUR_NAMES = {
    "broken": "Armour broken",
    "held": "Armour held",
    "crowd": "Into the crowd",
    "no_roll": "No armour roll",
}
_BLOCK_ROLLS = {"block": "first roll", "armour": "armour roll", "injury": "injury roll"}


def blocking_panel(luck: SideLuck) -> View:
    assert luck.blocking is not None
    names = {node.stage: _block_stage_name(node.stage) for node in luck.flow.nodes}
    whole = tooltips.of_tally("Block luck", luck.blocking.first_rolls, luck.match.system.words)
    return _diagram(luck, names, _BLOCK_ROLLS.__getitem__, {"block": whole}) | {
        "tooltip": whole,
        "bars": luck.first_roll_faces and bars(luck.first_roll_faces),
        "turnovers": luck.turns_ended_by_blocks,
    }


def charts_panel(luck: SideLuck) -> View:
    words = luck.match.system.words
    charts = {
        kind: tooltips.of_tally(label(kind), tally, words)
        for kind, tally in luck.actions.kinds.items()
    }
    return _diagram(luck, _chart_stage_names(luck.flow), lambda _: "roll", charts) | {
        "tooltip": tooltips.of_tally("All charts", luck.actions.total, words)
    }


def _diagram(
    luck: SideLuck,
    names: Mapping[Stage, str],
    noun_of: Callable[[str], str],
    starts: Mapping[str, Tooltip],
) -> View:
    """A flow diagram. `noun_of` names a kind's rolls; `starts` are the first column's tooltips."""
    flow = luck.flow
    nodes = []
    for node in flow.nodes:
        stage, name = node.stage, names[node.stage]
        if stage.column:
            tooltip = _stage_tooltip(name, node.count, node.test, noun_of(stage.kind))
        else:
            tooltip = starts[stage.kind]
        nodes.append({"node": node, "name": name, "tooltip": tooltip})
    bands = []
    for at, ((source, target), count) in enumerate(flow.links.items()):
        if source.column:  # a band from the first column is the whole of its target node
            name = f"{names[source]} \u2192 {names[target]}"
            tooltip = _stage_tooltip(
                name, count, flow.link_tests[source, target], noun_of(target.kind)
            )
            place = list(names).index(source), list(names).index(target)
            bands.append(
                {"link": at, "place": place, "name": name, "count": count, "tooltip": tooltip}
            )
    return {
        "nodes": nodes,
        "bands": sorted(bands, key=lambda band: band["place"]),
        "sankey": plots.sankey(flow, list(names.values()), luck.side) if flow.links else None,
    }


def _stage_tooltip(name: str, count: int, test: Figure | None, noun: str) -> Tooltip:
    if test is None:
        detail = f"{plural(count, 'time')}. No roll decided this, so it has no test."
        return Tooltip(name, "No test", "", detail, None)
    tooltip = tooltips.of_count(name, test, noun)
    if test.observed != count:
        return tooltip._replace(detail=f"{tooltip.detail} After rerolls: {amount(count)}.")
    return tooltip


def _block_stage_name(stage: Stage) -> str:
    if not stage.outcome:
        return "Blocks"
    return _ARMOUR_NAMES.get(stage.outcome) or block_result(stage.outcome)


def _chart_stage_names(flow: Flow) -> dict[Stage, str]:
    """Each stage's name: its outcome's, with its chart's added where that alone is unclear."""
    stages = [node.stage for node in flow.nodes]
    short = Counter(label(stage.outcome or stage.kind) for stage in stages if stage.column < 2)
    names: dict[Stage, str] = {}
    for stage in stages:
        name = label(stage.outcome or stage.kind)
        if stage.column == 2 or (stage.outcome and short[name] > 1):
            name = f"{label(stage.kind)}: {name.lower()}"
        names[stage] = f"{name} (follow-up)" if name in names.values() else name
    return names
