"""Rows whose dice a log must keep but not score.

Each is exported as a row of kind `none`, with its own kind and dice in a column that the reader
passes over. Opening the export puts them back.
"""

import json
from collections import Counter
from collections.abc import Sequence

from luckstats.games.blood_bowl import kinds
from luckstats.logger.saved_game import TAPPED, VICTIM_UNKNOWN, Book, Cells
from luckstats.logger.throws import Throw, as_row
from luckstats.model import AWAY, Kind
from luckstats.readers.logs.roll_log import dice
from luckstats.readers.logs.roll_log import specification as spec
from luckstats.wording import key

COLUMN = "uncounted"
_OWN_DAMAGE = "Damage to the coach's own players, in a solo log"
_BOTH_DOWN = "Damage after a Both Down, to either player"
_UNREADABLE = "Dice that could be read in two ways"
_NO_BLOCK = "Block dice rerolled outside a block"
_RESTORED = (*kinds.DAMAGE, *kinds.HURTS_ITS_SUBJECT, Kind.CASUALTY, spec.BLOCK_DIE)


def reason(book: Book, throw: Throw) -> str:
    """Why the row's dice are not counted, if they are not."""
    if not throw.dice_count:
        return ""
    if VICTIM_UNKNOWN in throw.cells:
        return _BOTH_DOWN
    if book.solo and throw.side == AWAY:
        return _OWN_DAMAGE
    if throw.problem:
        return _UNREADABLE
    return _NO_BLOCK if throw.lacks_block else ""


def hidden(cells: Cells) -> Cells:
    """The column holds "armour: 5 4", or "armour?: 5 4" if the victim is unknown."""
    kind = cells["kind"] + ("?" if VICTIM_UNKNOWN in cells else "")
    return cells | {"kind": spec.NO_ROLL, "dice": "", COLUMN: f"{kind}: {cells.get('dice', '')}"}


def restored(cells: Cells, solo: bool) -> Cells:
    """The row as it was before it was hidden. Any other row stays as it is."""
    word, _, thrown = cells.get(COLUMN, "").partition(": ")
    kind = spec.KINDS.get(key(word))
    if cells["kind"] != spec.NO_ROLL or kind not in _RESTORED or not thrown:
        return cells
    cells = cells | {"kind": word.removesuffix("?"), "dice": thrown, COLUMN: "", TAPPED: "yes"}
    if word.endswith("?"):
        return cells | {VICTIM_UNKNOWN: "yes"}
    return cells | {"side": "away"} if solo and kind != spec.BLOCK_DIE else cells


def counts(book: Book, throws: Sequence[Throw]) -> Counter[str]:
    """How many dice are left out, for each reason."""
    found: Counter[str] = Counter()
    for throw in throws:
        if why := reason(book, throw):
            found[why] += _six_sided_dice(throw, book.rules)
    return +found


def _six_sided_dice(throw: Throw, rules: str) -> int:
    """A casualty's row may also hold the table's d16, or in 2016 its d8."""
    numbers = dice.numbers_if_any(as_row(throw.cells)) if throw.kind == Kind.CASUALTY else ()
    if max(numbers, default=0) > 6:
        return 1 if rules == "2016" else len(numbers) - 1
    return throw.dice_count


def listed(book: Book) -> Counter[str]:
    """The dice that an opened log lists as not counted, and has no rows for."""
    return Counter(json.loads(book.facts.get("not_counted") or "{}"))


def as_cell(counted: Counter[str]) -> str:
    return json.dumps(counted) if counted else ""
