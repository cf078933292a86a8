"""Made-up positions and rolls, and a way to see where a tree leads."""

from luckstats.games.blood_bowl import blocks, damage, targets
from luckstats.games.blood_bowl.editions import EDITIONS
from luckstats.games.catalogue import BLOOD_BOWL
from luckstats.luck.stakes import outcomes
from luckstats.luck.stakes.tree import Chance, Leaf
from luckstats.model import (
    Action,
    Activation,
    BlockDice,
    Check,
    Damage,
    Face,
    Match,
    Piece,
    PlayerState,
    Position,
    Roll,
    Side,
    Square,
    Turn,
)


def piece(name, side, x, y, skills="", state=PlayerState.STANDING):
    return Piece(
        name, side, state, Square(x, y), True, 50, 6, 3, 3, 4, 9, frozenset(skills.split())
    )


def position(*pieces, carrier=None, **fields):
    """In home's third turn, with the first of these pieces acting."""
    ball = next((each.square for each in pieces if each.player == carrier), Square(20, 2))
    start = Position(
        1, (3, 2), 0, (0, 0), 0, 1, ball, carrier, pieces[0].player, pieces, (0, 0), False, (0, 0)
    )
    return start._replace(**{"edition": "2020", "action": Action.MOVE} | fields)


def check(kind, at, die, target, player=None, **fields):
    player = player or at.acting
    return dict(
        side=at.piece(player).side,
        kind=kind,
        dice=(die,),
        detail=Check(target),
        odds=targets.check_odds(target),
        outcome=targets.check_outcome(die, target),
        player=player,
        position=at,
        **fields,
    )


def block(at, faces, uphill=False, **fields):
    """By the first piece, on the second."""
    ours, theirs = at.pieces[:2]
    faces = tuple(map(Face, faces.split()))
    outcome = blocks.chosen_result(faces, ours.skills, theirs.skills, uphill)
    return {
        "side": 0,
        "kind": "block",
        "detail": BlockDice(faces=faces, defender_chooses=uphill),
        "odds": blocks.block_odds(len(faces), ours.skills, theirs.skills, uphill),
        "outcome": outcome,
        "result": outcome,
        "player": ours.player,
        "opponent": theirs.player,
        "position": at,
    } | fields


def armour(at, victim, dice, cause, target=9, player=None, **detail):
    return {
        "side": 1 - at.piece(victim).side,
        "kind": "armour",
        "dice": dice,
        "detail": Damage(cause=cause, target=target, **detail),
        "odds": targets.armour_odds(target),
        "outcome": targets.armour_outcome(sum(dice), target),
        "player": player,
        "opponent": victim,
        "position": at,
    }


def injury(at, victim, dice, cause, player=None, **detail):
    edition = EDITIONS[at.edition]
    return {
        "side": 1 - at.piece(victim).side,
        "kind": "injury",
        "dice": dice,
        "detail": Damage(cause=cause, **detail),
        "odds": damage.injury_odds(0, frozenset(), edition),
        "outcome": damage.injury_outcome(sum(dice), frozenset(), edition),
        "player": player,
        "opponent": victim,
        "position": at,
    }


def match(*rolls, start=None, moves=True, **fields):
    start = start or rolls[0]["position"]
    events = [Turn(side=0, after=0, position=start)]
    if moves:
        events.append(
            Activation(side=0, after=0, player=start.acting, action=start.action, position=start)
        )
    return Match(
        format="fumbbl",
        system=BLOOD_BOWL,
        sides=(Side(coach="Home"), Side(coach="Away")),
        rolls=tuple(Roll(index=index, **roll) for index, roll in enumerate(rolls)),
        events=tuple(events),
        **fields,
    )


def last_throw(*rolls, **fields):
    return outcomes.throws(match(*rolls, **fields))[-1]


def ways(throw):
    return {name: count for name, count, _ in throw.branches}


def branch(throw, name=None):
    return next(node for each, _, node in throw.branches if each == (name or throw.came_up))


def worth(node, value):
    """To home, where `value` gives a leaf's."""
    if isinstance(node, Leaf):
        return value(node)
    if isinstance(node, Chance):
        return sum(weight * worth(each, value) for weight, each in node.branches)
    return (min if node.side else max)(worth(each, value) for each in node.options)


def leaf(throw, name=None):
    """Where a branch leads if nothing is thrown again and the likeliest thing follows."""
    node = branch(throw, name)
    while not isinstance(node, Leaf):
        likeliest = isinstance(node, Chance) and max(node.branches, key=lambda each: each[0])
        node = likeliest[1] if likeliest else node.options[0]
    return node
