"""A throw of the dice, and what each of its outcomes leads to, as a small game tree."""

from typing import NamedTuple

from luckstats.model import Position, Roll


class Harm(NamedTuple):
    """The chances that dice still to be thrown leave a player in each state.

    What is left of 1 is that they stay as the position has them.
    """

    player: str
    stunned: float = 0.0
    reserves: float = 0.0
    knocked_out: float = 0.0
    gone: float = 0.0


class Favour(NamedTuple):
    """A gain that a position can't show, such as a Quick Snap. Each name has a fitted weight."""

    name: str
    side: int


class Leaf(NamedTuple):
    position: Position
    harms: tuple[Harm, ...] = ()
    favour: Favour | None = None


class Chance(NamedTuple):
    """Worth the weighted sum of its branches. The weights add up to 1."""

    branches: tuple[tuple[float, "Node"], ...]


class Decision(NamedTuple):
    """Worth whichever option is best for this side."""

    side: int
    options: tuple["Node", ...]


Node = Leaf | Chance | Decision


class Branch(NamedTuple):
    outcome: str
    ways: int
    leads_to: Node


class Throw(NamedTuple):
    """Any dice that have stakes. Only `came_up` may depend on them, or on anything after them."""

    kind: str
    """The throw's key in `Stakes.by_kind`."""
    side: int
    """Whose dice they are."""
    branches: tuple[Branch, ...]
    came_up: str
    turn: int
    """The place in `match.turns` of the last turn to have started, or 0 before the first."""
    after: int
    """How many of the match's rolls came before it."""
    roll: Roll | None = None
    """None for dice that are not among the match's rolls, such as a bounce's."""
    what: str = ""
    """Where `kind` does not say it, what was thrown for, such as "table" or "toss"."""
