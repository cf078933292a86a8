"""Trees worked out all at once are worth what each is worth by recursion."""

import random

import numpy as np
import pytest

from luckstats.luck.stakes.forest import Forest
from luckstats.luck.stakes.tree import Chance, Decision, Leaf


def by_recursion(node, values):
    if isinstance(node, Leaf):
        return values[node.position]
    if isinstance(node, Chance):
        return sum(weight * by_recursion(each, values) for weight, each in node.branches)
    options = [by_recursion(each, values) for each in node.options]
    return (min if node.side else max)(options, key=lambda each: each[0])


@pytest.mark.parametrize("seed", range(10))
def test_random_trees_that_share_nodes(seed):
    chance = random.Random(seed)
    # A leaf's position is only a label here. Few win chances, so that decisions have ties.
    values = np.array([(chance.choice((0, 0.5, 1)), chance.random()) for _ in range(8)])
    nodes = [Leaf(label) for label in range(len(values))]
    for _ in range(25):
        children = chance.choices(nodes, k=chance.randint(1, 3))
        if chance.random() < 0.5:
            nodes.append(Decision(chance.randrange(2), tuple(children)))
        else:
            weights = ((1,), (0.25, 0.75), (0.5, 0.125, 0.375))[len(children) - 1]
            nodes.append(Chance(tuple(zip(weights, children, strict=True))))
    roots = chance.choices(nodes, k=40)

    forest = Forest(roots)
    labels = [leaf.position for leaf in forest.leaves]
    assert len(labels) == len(set(labels))
    expected = np.array([by_recursion(root, values) for root in roots])
    assert pytest.approx(expected) == forest.values(values[labels].T).T
