"""Many game trees as flat arrays, so that numpy can work out all their nodes a level at a time."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from luckstats.games.blood_bowl.board_arrays import Numbers
from luckstats.luck.stakes.tree import Decision, Leaf, Node
from luckstats.model import HOME

Places = NDArray[np.intp]


class _Level(NamedTuple):
    """Nodes of one type whose children are all worked out before them."""

    are_decisions: bool
    nodes: Places
    starts: Places
    """Where each node's entries begin in the two arrays below."""
    children: Places
    weights: Numbers
    """A branch's chance; or for an option, 1 if home decides and -1 if away does."""


@dataclass
class _GrowingLevel:
    nodes: list[int] = field(default_factory=list)
    starts: list[int] = field(default_factory=list)
    children: list[int] = field(default_factory=list)
    weights: list[float] = field(default_factory=list)

    def finished(self, are_decisions: bool) -> _Level:
        nodes, starts, children = map(np.array, (self.nodes, self.starts, self.children))
        return _Level(are_decisions, nodes, starts, children, np.array(self.weights))


class Forest:
    def __init__(self, roots: Sequence[Node]) -> None:
        self.leaves: list[Leaf] = []
        self._leaf_places: list[int] = []
        self._places: dict[int, int] = {}
        self._heights: list[int] = []
        self._growing: defaultdict[tuple[int, bool], _GrowingLevel] = defaultdict(_GrowingLevel)
        self._roots = np.array([self._place(root) for root in roots], dtype=np.intp)
        self._levels = [self._growing[key].finished(key[1]) for key in sorted(self._growing)]
        del self._places, self._growing

    def values(self, of_leaves: Numbers) -> Numbers:
        """A column for each root. The first row is home's win chance, which decisions go by."""
        values = np.empty((len(of_leaves), len(self._heights)))
        values[:, self._leaf_places] = of_leaves
        for are_decisions, nodes, starts, children, weights in self._levels:
            weighed = values[:, children] * weights
            if are_decisions:
                best = np.maximum.reduceat(weighed[0], starts)
                ties = np.flatnonzero(
                    weighed[0] == best.repeat(np.diff(starts, append=len(weights)))
                )
                values[:, nodes] = values[:, children[ties[np.searchsorted(ties, starts)]]]
            else:
                values[:, nodes] = np.add.reduceat(weighed, starts, axis=1)
        return values[:, self._roots]

    def _place(self, node: Node) -> int:
        if (place := self._places.get(id(node))) is not None:
            return place
        heights, height = self._heights, 0
        if isinstance(node, Leaf):
            self.leaves.append(node)
            self._leaf_places.append(len(heights))
        else:
            if isinstance(node, Decision):
                below = node.options
                weights = (1.0 if node.side == HOME else -1.0,) * len(below)
            else:
                weights, below = zip(*node.branches, strict=True)
            children = []
            for child in below:
                children.append(place := self._place(child))
                if heights[place] >= height:
                    height = heights[place] + 1
            level = self._growing[height, isinstance(node, Decision)]
            level.nodes.append(len(heights))
            level.starts.append(len(level.children))
            level.children += children
            level.weights += weights
        place = self._places[id(node)] = len(heights)
        heights.append(height)
        return place
