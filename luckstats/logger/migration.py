"""Bringing a saved game up to this release's version."""

from luckstats.logger.pad import guide_of
from luckstats.logger.saved_game import TAPPED, VERSION, Book
from luckstats.logger.sequence import damage_side
from luckstats.model import AWAY, Kind


def upgrade(book: Book) -> Book:
    if book.version == 1 and book.rules:
        _say_which_kickoffs_are_totals(book)
        if book.solo:
            _say_who_was_hit(book)
    book.version = VERSION
    return book


def _say_which_kickoffs_are_totals(book: Book) -> None:
    """Version 1 spelled out an opened log's 11 or 12 only where it was two dice."""
    guide = guide_of(book)
    for cells in book.rows:
        if cells.get("dice") in ("11", "12") and guide.read(cells).kind == Kind.KICKOFF:
            cells["dice"] = f"total {cells['dice']}"


def _say_who_was_hit(book: Book) -> None:
    """Version 1 never asked a solo coach, and took all damage to be the opponent's players'."""
    guide = guide_of(book)
    throws = [guide.read(cells) for cells in book.rows]
    for index, cells in enumerate(book.rows):
        if TAPPED not in cells:
            continue
        kind = throws[index].kind
        if not guide.hurts(kind):
            cells["side"] = "home"
        elif "damage_cause" not in cells and damage_side(throws[:index], kind) == AWAY:
            cells["side"] = "away"
        throws[index] = guide.read(cells)
    if book.draft.replaces and book.draft.at is not None:
        book.draft.chosen["side"] = book.rows[book.draft.at].get("side", "home")
