"""What led to what: the counts and tests behind a Sankey diagram."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, pairwise
from typing import NamedTuple

from luckstats.luck.figure import Figure, count_rolls, frequency
from luckstats.luck.match.tallies import grouped, is_first_roll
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
    """The stage's luck, out of the rolls that could have led here. None where dice don't decide."""


Link = tuple[Stage, Stage]
Reached = Mapping[tuple[Stage, str], Sequence[Roll]]


@dataclass(frozen=True)
class Flow:
    nodes: list[Node]
    links: Counter[Link]
    reached: Reached = field(repr=False)
    """By stage and kind, the rolls that were thrown next."""
    good: frozenset[Stage]
    """The stages that it is lucky to reach."""

    @cached_property
    def link_tests(self) -> Mapping[Link, Figure | None]:
        """Each link's luck, out of the rolls that its source led to. None if dice don't decide."""
        tests: dict[Link, Figure | None] = {}
        tested = {node.stage for node in self.nodes if node.test}
        for source, target in self.links:
            rolls = self.reached.get((source, target.kind), ()) if target in tested else ()
            tests[source, target] = frequency(
                count_rolls(rolls), target.outcome, good=target in self.good
            )
        return tests


class FollowedBlock(NamedTuple):
    """A block followed to its end."""

    first_roll: Roll
    damage: list[Roll]
    """The armour and injury rolls that it led to against its defender."""


def follow_blocks(rolls: Iterable[Roll]) -> list[FollowedBlock]:
    blocks: dict[int | None, FollowedBlock] = {}
    for roll in rolls:
        if is_first_roll(roll):
            blocks[roll.index] = FollowedBlock(roll, [])
        elif roll.cause in (Cause.BLOCK, Cause.CROWD) and roll.source in blocks:
            blocks[roll.source].damage.append(roll)
    return list(blocks.values())


def block_flow(rolls: Iterable[Roll]) -> Flow:
    blocks = follow_blocks(rolls)
    links: Counter[Link] = Counter()
    reached: defaultdict[tuple[Stage, str], list[Roll]] = defaultdict(list)
    counts: Counter[Stage] = Counter()
    for block in blocks:
        path = _block_path(block)
        counts.update(path)
        for source, target in pairwise(path):
            links[source, target] += 1
            thrown = (block.first_roll, *block.damage)
            reached[source, target.kind] += [roll for roll in thrown if roll.kind == target.kind]
    by_kind = grouped(chain.from_iterable(reached.values()), lambda roll: roll.kind)

    def tested(column: int, kind: str, *outcomes: str) -> Iterable[Node]:
        thrown = count_rolls(by_kind.get(kind, ()))
        for outcome in outcomes:
            stage = Stage(column, kind, outcome)
            test = frequency(thrown, outcome, good=outcome in _GOOD)
            yield Node(stage, counts[stage], test)

    without_dice = (Stage(2, "armour", "crowd"), Stage(2, "armour", "no_roll"))
    nodes = [
        Node(Stage(0, "block"), len(blocks)),
        *tested(1, "block", "knockdown", "both_down", "push", "turnover"),
        *tested(2, "armour", "broken", "held"),
        *(Node(stage, counts[stage]) for stage in without_dice if counts[stage]),
        *tested(3, "injury", "casualty", "ko", "stunned"),
    ]
    good = frozenset(stage for stage in counts if stage.outcome in _GOOD)
    return Flow(nodes, links, dict(reached), good)


def _block_path(block: FollowedBlock) -> list[Stage]:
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
    links: Counter[Link] = Counter()
    open_ends: dict[int | None, Stage] = {}
    reached: defaultdict[tuple[Stage, str], list[Roll]] = defaultdict(list)
    by_column: defaultdict[tuple[int, str], list[Roll]] = defaultdict(list)
    for roll in rolls:
        if roll.odds is None or roll.side != side:
            continue
        source = open_ends.pop(roll.source, None) or Stage(0, roll.kind)
        stage = Stage(source.column + 1, roll.kind, roll.outcome)
        links[source, stage] += 1
        reached[source, roll.kind].append(roll)
        by_column[stage.column, roll.kind].append(roll)
        if stage.column == 1:
            open_ends[roll.index] = stage

    nodes = []
    for (column, kind), group in sorted(by_column.items(), key=lambda entry: -len(entry[1])):
        if column == 1:
            nodes += [Node(Stage(0, kind), len(group)), *_outcome_nodes(1, group)]
    # Follow-ups come in the order of what led to them, so that bands seldom cross.
    follow_ups = (to.kind for node in nodes for at, to in links if at == node.stage and at.column)
    for kind in dict.fromkeys(follow_ups):
        nodes += _outcome_nodes(2, by_column[2, kind])
    good = frozenset(
        to for _, to in links if _is_good(by_column[to.column, to.kind][0], to.outcome)
    )
    return Flow(nodes, links, dict(reached), good)


def _outcome_nodes(column: int, rolls: list[Roll]) -> list[Node]:
    odds, seen = rolls[0].odds, Counter(roll.outcome for roll in rolls)
    assert odds is not None
    thrown = count_rolls(rolls)
    return [
        Node(
            Stage(column, rolls[0].kind, outcome.name),
            seen[outcome.name],
            frequency(thrown, outcome.name, good=_is_good(rolls[0], outcome.name)),
        )
        for outcome in reversed(odds.outcomes)
    ]


def _is_good(roll: Roll, outcome: str) -> bool:
    assert roll.odds is not None
    return roll.odds.success(outcome) > roll.odds.expected_success
