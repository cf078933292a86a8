"""Many game trees as flat arrays, so that numpy can work out all their nodes a level at a time."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from luckstats.games.blood_bowl.boards import Numbers
from luckstats.luck.stakes.tree import Chance, Leaf, Node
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


class Forest:
    def __init__(self, roots: Sequence[Node]) -> None:
        self.leaves: list[Leaf] = []
        self._leaf_places: list[int] = []
        self._places: dict[int, int] = {}
        self._heights: list[int] = []
        self._rows: defaultdict[tuple[int, bool], list[tuple[int, int, float]]] = defaultdict(list)
        self._roots = np.array([self._place(root) for root in roots], dtype=np.intp)
        self._levels = [_level(key[1], self._rows[key]) for key in sorted(self._rows)]
        del self._places, self._rows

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
        if id(node) in self._places:
            return self._places[id(node)]
        if isinstance(node, Leaf):
            place, height = len(self._heights), 0
            self.leaves.append(node)
            self._leaf_places.append(place)
        else:
            if isinstance(node, Chance):
                children = [(self._place(child), weight) for weight, child in node.branches]
            else:
                sign = 1 if node.side == HOME else -1
                children = [(self._place(child), sign) for child in node.options]
            place = len(self._heights)
            height = 1 + max([self._heights[child] for child, _ in children])
            rows = self._rows[height, not isinstance(node, Chance)]
            rows += [(place, child, weight) for child, weight in children]
        self._heights.append(height)
        self._places[id(node)] = place
        return place


def _level(are_decisions: bool, rows: list[tuple[int, int, float]]) -> _Level:
    parents, children, weights = map(np.array, zip(*rows, strict=True))
    nodes, starts = np.unique(parents, return_index=True)
    return _Level(are_decisions, nodes, starts, children, weights)
