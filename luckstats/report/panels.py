"""One side's part of each tab, as plain values for the templates."""

from collections.abc import Sequence
from typing import Any

from luckstats.luck import overall
from luckstats.luck.actions import Tally, grouped, is_action, success
from luckstats.luck.flow import Node, Stage
from luckstats.luck.sides import SideLuck
from luckstats.model import Roll
from luckstats.report import probes
from luckstats.report.sentences import amount
from luckstats.wording import label, plural

View = dict[str, Any]

_MOST_DOTS = 150
_ARMOUR_NAMES = {
    "broken": "Armour broken",
    "held": "Armour held",
    "crowd": "Into the crowd",
    "no_roll": "No armour roll",
}
_BLOCK_STAGES = {"block": "first roll", "armour": "armour roll", "injury": "injury roll"}


def pool_panels(pools: overall.Overall) -> list[View]:
    return [_pool_panel(pool) for pool in (pools.d6, pools.block) if pool]


def _pool_panel(pool: overall.Pool) -> View:
    return {
        "probe": probes.of_score(pool.die.title, pool.luck, "die", "dice"),
        "odds": pool.odds,
        "bars": _bars(pool),
    }


def actions_panel(rolls: Sequence[Roll], luck: SideLuck) -> View:
    judged = [roll for roll in rolls if is_action(roll)]
    by_kind = grouped(judged, lambda roll: roll.kind)
    kinds = [
        {
            "name": kind,
            "tally": total,
            "probe": probes.of_tally(label(kind), total),
            "rows": _rows(kind, total, by_kind[kind]),
        }
        for kind, total in luck.actions.kinds.items()
    ]
    if luck.blocking is None:  # charts weigh differently, so only their scores add up
        return {"probe": probes.of_score("All actions", luck.actions.luck, "roll"), "kinds": kinds}
    return {"probe": probes.of_tally("All actions", luck.actions.total), "kinds": kinds}


def flow_panel(luck: SideLuck) -> View:
    blocks = luck.blocking is not None
    flow = luck.flow
    panel: View = {
        "flow": flow,
        "nodes": [_node(node, blocks) for node in flow.nodes],
        "bars": None,
    }
    if luck.blocking is None:
        return panel | {"probe": probes.of_score("All charts", luck.actions.luck, "roll")}
    return panel | {
        "probe": probes.of_score("Block luck", luck.blocking.luck, "first roll"),
        "bars": luck.first_roll_faces and _bars(luck.first_roll_faces),
    }


def rerolls_panel(luck: SideLuck) -> list[View]:
    return [{"name": label(name), "luck": figure} for name, figure in luck.rerolls.items()]


def _bars(pool: overall.Pool) -> list[View]:
    die, counts, tests = pool.die, pool.counts, pool.face_tests
    tallest = max(1, *counts, *(test.expected for test in tests if test))
    bars = []
    for face, count, test in zip(die.faces, counts, tests, strict=True):
        name = f"{face}s" if isinstance(face, int) else label(str(face))
        expected = test.expected if test else 0
        bars.append(
            {
                "face": face,
                "name": name,
                "count": count,
                "expected": expected,
                "height": round(100 * count / tallest, 1),
                "mark": round(100 * expected / tallest, 1),
                "probe": probes.of_count(name, test, "die", "dice"),
            }
        )
    return bars


def _rows(kind: str, whole: Tally, rolls: list[Roll]) -> list[View]:
    rows = []
    groups = grouped(rolls, lambda roll: roll.odds)
    for odds, total in whole.by_odds.items():
        name = odds.label
        rows.append(
            {
                "name": name,
                "tally": total,
                "probe": probes.of_tally(f"{label(kind)}, {name}", total),
                "dots": [round(100 * success(roll)) for roll in groups[odds][:_MOST_DOTS]],
                "more": max(total.rolls - _MOST_DOTS, 0),
            }
        )
    return rows


def _node(node: Node, blocks: bool) -> View:
    name, test = _stage_name(node.stage, blocks), node.test
    if test:
        probe = probes.of_count(name, test, _BLOCK_STAGES[node.stage.kind] if blocks else "roll")
        if test.observed != node.count:
            probe = probe._replace(detail=f"{probe.detail} After rerolls: {amount(node.count)}.")
    elif node.stage.column == 0:
        probe = None
    else:
        detail = f"{plural(node.count, 'time')}. No roll decided this, so it has no test."
        probe = probes.Probe(name, "No test", "", detail, None)
    return {"node": node, "name": name, "probe": probe}


def _stage_name(stage: Stage, blocks: bool) -> str:
    if not stage.outcome:
        return "Blocks" if blocks else label(stage.kind)
    if blocks:
        return _ARMOUR_NAMES.get(stage.outcome) or label(stage.outcome)
    outcome = label(stage.outcome)
    return outcome if stage.column == 1 else f"{label(stage.kind)}: {outcome.lower()}"
