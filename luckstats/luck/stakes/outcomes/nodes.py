"""What every kind of roll builds its tree from."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from luckstats.games.blood_bowl import after, turnovers
from luckstats.luck.stakes.tree import Branch, Chance, Decision, Favour, Harm, Leaf, Node
from luckstats.model import CheckOutcome, Kind, Position, Roll


class Scene(NamedTuple):
    """What is known as a roll is about to be thrown."""

    position: Position
    earlier: Sequence[Roll] = ()
    """The rolls so far in this activation."""
    can_argue: bool = False
    """Whether the active side's coach may argue a sending-off."""
    about_to_block: bool = False
    """Whether the movement that a blitzer has just spent is for their block."""

    def at(self, position: Position) -> "Scene":
        return Scene(position, self.earlier, self.can_argue, self.about_to_block)

    @property
    def rules(self) -> turnovers.TurnoverRules:
        return turnovers.RULES[self.position.edition]

    def has_thrown(self, kind: Kind) -> bool:
        return any(roll.kind == kind for roll in self.earlier)

    def turn_is_over(self, *also: Roll) -> bool:
        """Whether these dice are only what is left to throw after a turnover."""
        active = self.position.active
        if active is None:
            return self.position.ball is not None
        rolls = (*self.earlier, *also)
        if not rolls:
            return False
        fumbled = [roll.dice for roll in rolls if roll.kind == Kind.PASS][-1:] == [(1,)]
        return bool(turnovers.judge(rolls, active, self.rules, lost_ball=False, fumbled=fumbled))


class Outcomes(NamedTuple):
    """A throw's branches as they would be if it could not be thrown again, from worst to best."""

    branches: tuple[Branch, ...]
    best: Position
    """The position after the best outcome, on which a reroll's cost is measured."""
    one_die_again: Callable[[str, bool], Node] | None = None
    """For a block: a branch with one die thrown again, by Brawler if True and else by Pro."""

    def of_face(self, die: int) -> str:
        """The outcome that this face of one d6 gives. The branches are in the faces' order."""
        return [name for name, ways, _ in self.branches for _ in range(ways)][die - 1]


def leaf(position: Position, *harms: Harm, turnover: bool = False) -> Leaf:
    if turnover or after.has_scored(position):
        position = after.turn_ended(position)
    return Leaf(position, harms)


def minor(position: Position, side: int) -> Leaf:
    """A leaf with a small gain for this side that the position can't show."""
    return Leaf(position, favour=Favour("minor", side))


def average(branches: Sequence[Branch]) -> Node:
    throws = sum(branch.ways for branch in branches)
    return Chance(tuple([(ways / throws, node) for _, ways, node in branches if ways]))


def at_least(side: int, node: Node, worse: Node) -> Node:
    """A coach can make as little of a better outcome as of a worse one.

    So good dice are never counted as bad luck, whatever the value makes of the two positions.
    """
    return Decision(side, (node, worse))


def check(side: int, target: int, failed: Node, passed: Node, best: Position) -> Outcomes:
    """The outcomes of one d6 that must reach `target`."""
    return Outcomes(
        (
            Branch(CheckOutcome.FAILED, target - 1, failed),
            Branch(CheckOutcome.PASSED, 7 - target, at_least(side, passed, failed)),
        ),
        best,
    )
