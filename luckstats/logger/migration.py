"""Bringing a game that an earlier release stored up to this release's version."""

from typing import Any

from luckstats.logger import saved_game
from luckstats.logger.editor import forms_for
from luckstats.logger.forms import GameForms
from luckstats.logger.saved_game import TAPPED, VERSION, SavedGame
from luckstats.logger.sequence import damage_side
from luckstats.model import AWAY, Kind


def from_storage(stored: dict[str, Any]) -> SavedGame:
    """A game that the browser stored, migrated to this release's version."""
    saved = saved_game.load(stored)
    if saved.version == 1 and saved.rules:
        _migrate_kickoff_totals(saved)
        if saved.solo:
            _migrate_solo_damage(saved)
    if saved.unlogged and not saved.unlogged_allows_for_points:
        _migrate_unlogged_scores(saved)
    saved.version = VERSION
    return saved


def _migrate_unlogged_scores(saved: SavedGame) -> None:
    """Keep the final score the same, now that a pack's rows score points towards it."""
    forms = forms_for(saved)
    rows = forms.read_all(saved.rows)
    points, touchdowns = forms.scores(rows), GameForms.scores(forms, rows)
    for side, score in saved.unlogged.items():
        saved.unlogged_scores[side] = score + touchdowns[side] - points[side]
    saved.unlogged_allows_for_points = True


def _migrate_kickoff_totals(saved: SavedGame) -> None:
    """Mark a kickoff's bare 11 or 12 as a total. Version 1 had already split any pair of dice."""
    forms = forms_for(saved)
    for cells in saved.rows:
        if cells.get("dice") in ("11", "12") and forms.read(cells).kind == Kind.KICKOFF:
            cells["dice"] = f"total {cells['dice']}"


def _migrate_solo_damage(saved: SavedGame) -> None:
    """Work out who was hurt. Version 1 took all damage in a solo game to be to the opponent."""
    forms = forms_for(saved)
    rows = [forms.read(cells) for cells in saved.rows]
    for index, cells in enumerate(saved.rows):
        if TAPPED not in cells:
            continue
        kind = rows[index].kind
        if not forms.is_against_player(kind):
            cells["side"] = "home"
        elif "damage_cause" not in cells and damage_side(rows[:index], kind) == AWAY:
            cells["side"] = "away"
        rows[index] = forms.read(cells)
    if saved.draft.replaces and saved.draft.at is not None:
        saved.draft.chosen["side"] = saved.rows[saved.draft.at].get("side", "home")
