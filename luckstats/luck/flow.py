"""What led to what: the counts and tests behind a Sankey diagram."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from luckstats.luck.actions import grouped
from luckstats.luck.blocking import is_first_roll
from luckstats.luck.figure import Figure, frequency
from luckstats.model import Cause, Roll

_GOOD = frozenset({"knockdown", "broken", "ko", "casualty"})


class Stage(NamedTuple):
    column: int
    kind: str
    """The kind of roll."""
    outcome: str = ""
    """Empty in the first column, which counts the rolls themselves."""


@dataclass(frozen=True)
class Node:
    stage: Stage
    count: int
    """What happened, after rerolls."""
    test: Figure | None = None
    """Out of the rolls that could have led here. None where dice don't decide."""


@dataclass(frozen=True)
class Flow:
    nodes: list[Node]
    links: Counter[tuple[Stage, Stage]]


class Block(NamedTuple):
    """A block followed to its end."""

    first_roll: Roll
    damage: list[Roll]
    """The armour and injury rolls that it led to against its defender."""


def follow_blocks(rolls: Iterable[Roll]) -> list[Block]:
    blocks: dict[int | None, Block] = {}
    for roll in rolls:
        if is_first_roll(roll):
            blocks[roll.index] = Block(roll, [])
        elif roll.cause in (Cause.BLOCK, Cause.CROWD) and roll.source in blocks:
            blocks[roll.source].damage.append(roll)
    return list(blocks.values())


def block_flow(rolls: Iterable[Roll]) -> Flow:
    blocks = follow_blocks(rolls)
    damage = grouped((roll for block in blocks for roll in block.damage), lambda roll: roll.kind)
    reached = {"block": [block.first_roll for block in blocks], **damage}
    paths = [_block_path(block) for block in blocks]
    counts = Counter(stage for path in paths for stage in path)

    def tested(column: int, kind: str, *outcomes: str) -> list[Node]:
        return [
            Node(
                stage := Stage(column, kind, outcome),
                counts[stage],
                frequency(reached.get(kind, ()), outcome, good=outcome in _GOOD),
            )
            for outcome in outcomes
        ]

    undiced = (Stage(2, "armour", "crowd"), Stage(2, "armour", "no_roll"))
    nodes = [
        Node(Stage(0, "block"), len(blocks)),
        *tested(1, "block", "knockdown", "both_down", "push", "turnover"),
        *tested(2, "armour", "broken", "held"),
        *(Node(stage, counts[stage]) for stage in undiced if counts[stage]),
        *tested(3, "injury", "casualty", "ko", "stunned"),
    ]
    return Flow(nodes, Counter(link for path in paths for link in pairwise(path)))


def _block_path(block: Block) -> list[Stage]:
    result = block.first_roll.result
    last = {roll.kind: roll for roll in block.damage}
    path = [Stage(0, "block"), Stage(1, "block", result)]
    if "injury" in last and last["injury"].cause == Cause.CROWD:
        path.append(Stage(2, "armour", "crowd"))
    elif "armour" in last:
        path.append(Stage(2, "armour", "broken" if "injury" in last else last["armour"].outcome))
    elif "injury" in last or result in ("knockdown", "both_down"):
        path.append(Stage(2, "armour", "no_roll"))
    if "injury" in last:
        path.append(Stage(3, "injury", last["injury"].outcome))
    return path


def chart_flow(rolls: Sequence[Roll], side: int) -> Flow:
    """Chart, outcome, and the outcome of its follow-up. A longer chain starts again on the left."""
    links: Counter[tuple[Stage, Stage]] = Counter()
    open_ends: dict[int | None, Stage] = {}
    reached: dict[tuple[int, str], list[Roll]] = {}
    for roll in rolls:
        if roll.odds is None or roll.side != side:
            continue
        source = open_ends.pop(roll.source, None) or Stage(0, roll.kind)
        stage = Stage(source.column + 1, roll.kind, roll.outcome)
        links[source, stage] += 1
        reached.setdefault((stage.column, roll.kind), []).append(roll)
        if stage.column == 1:
            open_ends[roll.index] = stage

    nodes = []
    for (column, kind), group in sorted(reached.items(), key=lambda entry: -len(entry[1])):
        if column == 1:
            nodes += [Node(Stage(0, kind), len(group)), *_outcome_nodes(1, group)]
    # Follow-ups come in the order of what led to them, so that bands seldom cross.
    follow_ups = (to.kind for node in nodes for at, to in links if at == node.stage and at.column)
    for kind in dict.fromkeys(follow_ups):
        nodes += _outcome_nodes(2, reached[2, kind])
    return Flow(nodes, links)


def _outcome_nodes(column: int, rolls: list[Roll]) -> list[Node]:
    odds, seen = rolls[0].odds, Counter(roll.outcome for roll in rolls)
    assert odds is not None
    return [
        Node(
            Stage(column, rolls[0].kind, outcome.name),
            seen[outcome.name],
            frequency(rolls, outcome.name, good=odds.success(outcome.name) > odds.expected_success),
        )
        for outcome in reversed(odds.outcomes)
    ]
