"""One side's Blocking or Charts tab: a Sankey diagram, and a test for each node and band."""

from collections import Counter
from collections.abc import Callable, Mapping

from luckstats.luck.figure import Figure
from luckstats.luck.match.flow import Flow, Stage
from luckstats.luck.match.sides import SideLuck
from luckstats.report import plots, tooltips
from luckstats.report.match import panels
from luckstats.report.match.panels import View
from luckstats.report.sentences import amount, block_result
from luckstats.report.tooltips import Probe
from luckstats.wording import label, plural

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
        "probe": whole,
        "bars": luck.first_roll_faces and panels.bars(luck.first_roll_faces),
        "turnovers": luck.turns_ended_by_blocks,
    }


def charts_panel(luck: SideLuck) -> View:
    words = luck.match.system.words
    charts = {
        kind: tooltips.of_tally(label(kind), tally, words)
        for kind, tally in luck.actions.kinds.items()
    }
    return _diagram(luck, _chart_stage_names(luck.flow), lambda _: "roll", charts) | {
        "probe": tooltips.of_tally("All charts", luck.actions.total, words)
    }


def _diagram(
    luck: SideLuck,
    names: Mapping[Stage, str],
    noun_of: Callable[[str], str],
    starts: Mapping[str, Probe],
) -> View:
    """`noun_of` a kind is what its tests count. `starts` are the first column's probes, by kind."""
    flow = luck.flow
    nodes = []
    for node in flow.nodes:
        stage, name = node.stage, names[node.stage]
        if stage.column:
            probe = _probe(name, node.count, node.test, noun_of(stage.kind))
        else:
            probe = starts[stage.kind]
        nodes.append({"node": node, "name": name, "probe": probe})
    bands = []
    for at, ((source, target), count) in enumerate(flow.links.items()):
        if source.column:  # a band from the first column is the whole of its target node
            name = f"{names[source]} \u2192 {names[target]}"
            probe = _probe(name, count, flow.link_tests[source, target], noun_of(target.kind))
            place = list(names).index(source), list(names).index(target)
            bands.append({"link": at, "place": place, "name": name, "count": count, "probe": probe})
    return {
        "nodes": nodes,
        "bands": sorted(bands, key=lambda band: band["place"]),
        "sankey": plots.sankey(flow, list(names.values()), luck.side) if flow.links else None,
    }


def _probe(name: str, count: int, test: Figure | None, noun: str) -> Probe:
    if test is None:
        detail = f"{plural(count, 'time')}. No roll decided this, so it has no test."
        return Probe(name, "No test", "", detail, None)
    probe = tooltips.of_count(name, test, noun)
    if test.observed != count:
        return probe._replace(detail=f"{probe.detail} After rerolls: {amount(count)}.")
    return probe


def _block_stage_name(stage: Stage) -> str:
    if not stage.outcome:
        return "Blocks"
    return _ARMOUR_NAMES.get(stage.outcome) or block_result(stage.outcome)


def _chart_stage_names(flow: Flow) -> dict[Stage, str]:
    """An outcome goes by its own name, and by its chart's too wherever that would be unclear."""
    stages = [node.stage for node in flow.nodes]
    short = Counter(label(stage.outcome or stage.kind) for stage in stages if stage.column < 2)
    names: dict[Stage, str] = {}
    for stage in stages:
        name = label(stage.outcome or stage.kind)
        if stage.column == 2 or (stage.outcome and short[name] > 1):
            name = f"{label(stage.kind)}: {name.lower()}"
        names[stage] = f"{name} (follow-up)" if name in names.values() else name
    return names
