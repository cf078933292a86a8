"""What every layout of a table is turned into."""

from typing import NamedTuple

UNNAMED = "Thrower"
"""Who threw, where the table doesn't say."""


class Throw(NamedTuple):
    """A row of a roll log. But for `row`, the fields are named after its columns."""

    row: int
    dice: str
    source_column: str
    """Where the dice were written, for a message."""
    coach: str = ""
    die: str = ""
    times: str = ""
    kind: str = ""
    target: str = ""
    modifier: str = ""
    reroll: str = ""
