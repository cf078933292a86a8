"""Rows whose dice a log must keep but not score.

Each is exported as a row of kind `none`, with its own kind and dice in a column that the reader
passes over. Opening the export puts them back.
"""

import json
from collections import Counter
from collections.abc import Sequence

from luckstats.app.logger.book import TAPPED, Book, Cells
from luckstats.app.logger.throws import Throw
from luckstats.model import AWAY, Kind
from luckstats.readers.roll_log import specification as spec
from luckstats.rules import kinds
from luckstats.wording import key

COLUMN = "uncounted"
_OWN_DAMAGE = "Damage to the coach's own players, in a solo log"
_NO_BLOCK = "Block dice rerolled outside a block"
_RESTORED = (*kinds.DAMAGE, *kinds.HURTS_ITS_SUBJECT, Kind.CASUALTY, spec.BLOCK_DIE)


def reason(book: Book, throw: Throw) -> str:
    """Why the row's dice are not counted, if they are not."""
    if book.solo and throw.side == AWAY and throw.dice_count:
        return _OWN_DAMAGE
    return _NO_BLOCK if throw.lacks_block else ""


def hidden(cells: Cells) -> Cells:
    return cells | {"kind": spec.NO_ROLL, "dice": "", COLUMN: f"{cells['kind']}: {cells['dice']}"}


def restored(cells: Cells, solo: bool) -> Cells:
    """The row as it was before it was hidden. Any other row stays as it is."""
    word, _, dice = cells.get(COLUMN, "").partition(": ")
    kind = spec.KINDS.get(key(word))
    if cells["kind"] != spec.NO_ROLL or kind not in _RESTORED or not dice:
        return cells
    side = "away" if solo and kind != spec.BLOCK_DIE else cells["side"]
    return cells | {"kind": word, "dice": dice, "side": side, COLUMN: "", TAPPED: "yes"}


def counts(book: Book, throws: Sequence[Throw]) -> Counter[str]:
    """How many dice are left out, for each reason."""
    found: Counter[str] = Counter()
    for throw in throws:
        if why := reason(book, throw):
            found[why] += throw.dice_count
    return found


def listed(book: Book) -> Counter[str]:
    """The dice that an opened log lists as not counted, and has no rows for."""
    return Counter(json.loads(book.facts.get("not_counted") or "{}"))


def as_cell(counted: Counter[str]) -> str:
    return json.dumps(counted) if counted else ""
