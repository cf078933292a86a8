"""The range ruler: how far a pass is."""

from enum import IntEnum

from luckstats.games.blood_bowl.editions import Edition
from luckstats.model import Square


class Range(IntEnum):
    """Each is one harder than the one before."""

    QUICK_PASS = 0
    SHORT_PASS = 1
    LONG_PASS = 2
    LONG_BOMB = 3

    @property
    def words(self) -> str:
        return self.name.lower().replace("_", " ")


def pass_range(edition: Edition, start: Square, to: Square) -> Range | None:
    """None beyond the ruler's end."""
    near, far = sorted((abs(start.x - to.x), abs(start.y - to.y)))
    if (near, far) == (2, 13) and not edition.ruler_reaches_13_by_2:
        return None
    for band, reach in _REACH.items():
        if near < len(reach) and far <= reach[near]:
            return band
    return None


_REACH = {
    Range.QUICK_PASS: (3, 3, 2),
    Range.SHORT_PASS: (6, 6, 6, 6, 5),
    Range.LONG_PASS: (10, 10, 10, 9, 9, 8, 8, 7),
    Range.LONG_BOMB: (13, 13, 13, 12, 12, 11, 11, 10, 10, 9),
}
"""How many squares each band reaches one way, when the pass goes 0, 1, 2... the other way."""
