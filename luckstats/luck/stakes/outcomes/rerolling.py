"""Rerolls: each poor first throw is a choice between keeping it and throwing again."""

from luckstats.games.blood_bowl import after, rerolls
from luckstats.games.blood_bowl.targets import pass_chance
from luckstats.luck.stakes.outcomes.nodes import Outcomes, average, check
from luckstats.luck.stakes.tree import Branch, Chance, Decision, Leaf, Node
from luckstats.model import Kind, Piece, Position

GRANT_A_REROLL = frozenset({Kind.LONER, Kind.PRO, Kind.MASCOT, Kind.TEAM_CAPTAIN})
"""The kinds of roll that come between a throw and its reroll."""

Cost = tuple[tuple[float, Node], ...]
"""Branches whose weights add up to 0."""


def with_rerolls(
    outcomes: Outcomes, position: Position, piece: Piece, kind: str
) -> tuple[Branch, ...]:
    """A first throw's branches, with whichever rerolls the player has in hand."""
    in_hand = rerolls.open_rerolls(position, piece, kind)
    if not any(in_hand):
        return outcomes.branches
    side, best = piece.side, outcomes.best
    again = average(outcomes.branches)
    cost: Cost = ()
    if in_hand.skill in rerolls.ONCE_A_TURN and best.active == side:
        cost = _cost(side, best, after.skill_spent(best, piece.player, in_hand.skill))
    elif in_hand.team and not in_hand.skill:
        cost = _cost(side, best, after.reroll_spent(best, side))
    paid_for = Chance(((1, again), *cost))

    branches = []
    for name, ways, kept in outcomes.branches[:-1]:
        options = [kept]
        if in_hand.skill or (in_hand.team and not in_hand.loner):
            options.append(paid_for)
        elif in_hand.team:
            options.append(_if_granted(in_hand.loner, again, kept, cost))
        if in_hand.pro:
            options.append(_if_granted(in_hand.pro, _by_pro(outcomes, name, position), kept, ()))
        if in_hand.brawler and outcomes.one_die_again:
            options.append(outcomes.one_die_again(name, True))
        branches.append(Branch(name, ways, Decision(side, tuple(options))))
    return (*branches, outcomes.branches[-1])


def expected(outcomes: Outcomes, position: Position, piece: Piece, kind: str) -> Node:
    """A roll that is still to be thrown."""
    return average(with_rerolls(outcomes, position, piece, kind))


def granting(
    kind: str, side: int, target: int, waiting: Outcomes, came_up: str, position: Position
) -> Outcomes:
    """Loner's die or the like, which decides whether the throw that is `waiting` stands."""
    kept = next(branch.leads_to for branch in waiting.branches if branch.outcome == came_up)
    again = _by_pro(waiting, came_up, position) if kind == Kind.PRO else average(waiting.branches)
    cost = _cost(side, waiting.best, after.reroll_spent(waiting.best, side))
    if kind == Kind.LONER:
        kept, again = Chance(((1, kept), *cost)), Chance(((1, again), *cost))
    elif kind == Kind.TEAM_CAPTAIN:  # the reroll is thrown either way, and a pass makes it free
        kept = Chance(((1, again), *cost))
    return check(side, target, kept, again, waiting.best)


def _cost(side: int, unspent: Position, spent: Position) -> Cost:
    """What using a reroll up takes off the best outcome.

    Charging that once spares a second copy of every leaf, with the reroll gone.
    """
    with_it = Leaf(unspent)
    return (1, Decision(1 - side, (Leaf(spent), with_it))), (-1, with_it)


def _if_granted(target: int, again: Node, kept: Node, cost: Cost) -> Node:
    granted = pass_chance(target)
    return Chance(((granted, again), (1 - granted, kept), *cost))


def _by_pro(outcomes: Outcomes, came_up: str, position: Position) -> Node:
    if outcomes.one_die_again and rerolls.pro_throws_one_die(position.edition):
        return outcomes.one_die_again(came_up, False)
    return average(outcomes.branches)
