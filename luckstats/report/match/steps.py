"""The step-through: a match cut into steps, and the addresses that open it at a place."""

from luckstats.model import Match


def address(
    match: Match, *, roll: int | None = None, turn: int | None = None, activation: int | None = None
) -> str | None:
    """Opens it at a roll's index, or a place in `match.activations` or `match.turns`.

    The finest of those given is used. None for a match without positions.
    """
    if not match.turns:
        return None
    places = {"roll": roll, "activation": activation, "turn": turn}
    kind, number = next(((k, n) for k, n in places.items() if n is not None), ("turn", 0))
    return f"#review?at={kind}-{number}"
