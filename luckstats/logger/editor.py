"""Applying taps to a saved game: entering, correcting and deleting rows, and undo."""

from collections.abc import Sequence
from dataclasses import asdict

from luckstats.logger import sequence
from luckstats.logger.blood_bowl import BloodBowlForms
from luckstats.logger.charts import PARAMETER, ChartForms
from luckstats.logger.forms import Form, GameForms, Suggestions, Values
from luckstats.logger.parsed_row import TOUCHDOWN, ParsedRow
from luckstats.logger.plain import PlainForms
from luckstats.logger.saved_game import (
    COMMENT,
    MOST_ROWS,
    TAPPED,
    VICTIM_UNKNOWN,
    Cells,
    Draft,
    SavedGame,
)
from luckstats.model import AWAY, Cause, Kind
from luckstats.readers.fields import clean_name
from luckstats.readers.logs.roll_log import specification as spec
from luckstats.readers.logs.roll_log.specification import SEATS
from luckstats.wording import key

_UNDO_LIMIT = 100
_LONGEST_TYPED = 100
_SIDE_SPECIFIC_CAUSES = (Cause.BLOCK, Cause.FAILED_BLOCK, Cause.FALL)
"""Causes of damage that are dropped when the victim changes. The reader infers the new one."""
_EVENT_COLUMNS = ("touchdown_after", "turnover_after")
_PERIOD_NAMES = [PARAMETER + name for name in ("half", *spec.COLUMNS["half"])]
_ROLL_COLUMNS = (
    *("target", "modifier", "skills", "opponent_skills", "chooser", "parameters", "die"),
    *("damage_from", "damage_cause", "game_result", *spec.UPHILL_COLUMNS),
)


def forms_for(saved: SavedGame) -> GameForms:
    if saved.die:
        return PlainForms(saved)
    pack = saved.find_pack()
    return ChartForms(pack, len(saved.sides)) if pack else BloodBowlForms(saved.rules, saved.solo)


class Editor:
    def __init__(self, saved: SavedGame) -> None:
        self.saved, self.game = saved, forms_for(saved)
        self._refresh()

    def _refresh(self) -> None:
        saved = self.saved
        self.parsed_rows = self.game.read_all(saved.rows)
        self._above = self.parsed_rows[: saved.draft.at]
        self.suggestions = self._own_dice_if_solo(self.game.suggest(self._above))
        self.values: Values = {"side": SEATS[self.suggestions.side]} | self._chosen()
        self.form: Form | None = None
        if self.values.get("kind") in self.game.kinds():
            if not self.shows_sides:
                self.values["side"] = "home"
            self.values = self._with_remembered(self.values)
            if not self.may_reroll:
                self.values["reroll"] = ""
            self.form = self.game.form(self.values)

    def _own_dice_if_solo(self, suggestions: Suggestions) -> Suggestions:
        """A solo game asks only for the coach's own dice."""
        if not self.saved.solo:
            return suggestions
        if self._above and self._above[-1].side == AWAY:  # damage to the coach's own player
            return Suggestions(0, suggestions.next_roll, suggestions.offers)
        offers = [offer for offer in suggestions.offers if offer.values.get("side") != "away"]
        theirs = suggestions.next_roll and suggestions.next_roll.get("side") == "away"
        return Suggestions(0, None if theirs else suggestions.next_roll, offers)

    def _chosen(self) -> Values:
        chosen = self.saved.draft.chosen
        return dict(chosen or self.suggestions.next_roll or {})

    def _with_remembered(self, chosen: Values) -> Values:
        """The chosen values, with the rest filled in from the side's last such roll."""
        last = self._last_similar(chosen)
        values = {"reroll": ""} | last | chosen | {"reroll": chosen.get("reroll", "")}
        values["damage_cause"] = chosen.get("damage_cause", "")
        for field in self.game.form(values).fields:
            if field.name in chosen:
                continue
            if field.name in _PERIOD_NAMES:
                values[field.name] = self.period()
            elif not field.remembered or field.name not in last:
                values[field.name] = field.default
        if self.saved.draft.replaces:
            return values
        return values | self.game.presets(self._above, values) | chosen

    def _last_similar(self, chosen: Values) -> Values:
        kind_group = self.game.kind_group(chosen["kind"])
        for row in reversed(self._above):
            if row.roll and SEATS[row.side] == chosen["side"]:
                values = self.game.values(row)
                if self.game.kind_group(values["kind"]) == kind_group:
                    return values
        return {}

    @property
    def is_against_player(self) -> bool:
        return self.game.is_against_player(self.values.get("kind", ""))

    @property
    def shows_sides(self) -> bool:
        """Whether the side buttons show. In a solo game they only ask who is hit."""
        return self.is_against_player or not self.saved.solo

    @property
    def may_reroll(self) -> bool:
        return self.game.may_reroll(self._above, self.values)

    def is_double_tap(self, kind: str) -> bool:
        """Whether this is a second touchdown in a row with no side tapped, so likely a slip."""
        draft, last = self.saved.draft, self.parsed_rows[-1:]
        follows_one = kind == TOUCHDOWN and any(r.kind == kind and not r.roll for r in last)
        return follows_one and draft.at is None and not draft.side_was_tapped

    def period(self) -> str:
        draft = self.saved.draft
        if draft.at is None:
            return self.saved.period
        return draft.chosen.get("half", self.saved.rows[draft.at].get("half", ""))

    def row_with(self, dice: Sequence[str]) -> Cells:
        """The row that the draft would make."""
        draft = self.saved.draft
        cells = self.game.cells(self.values) | {"dice": " ".join(dice), TAPPED: "yes"}
        if draft.replaces and draft.at is not None:
            cells = self._corrected(self.parsed_rows[draft.at], cells)
        cells["half"] = self.period()
        return {column: str(cell) for column, cell in cells.items() if cell}

    def _corrected(self, old: ParsedRow, new: Cells) -> Cells:
        """The edited row. Cells that have no button, or did not change, stay as they were typed."""
        was = self.game.values(old)
        cells = old.cells | {column: new[column] for column in ("side", "dice", TAPPED)}
        cells |= {"game_result": "", "ended_turn": "", COMMENT: "", VICTIM_UNKNOWN: ""}
        if cells["dice"] != old.cells.get("dice"):
            cells["kind"] = new["kind"]  # the old word may have said which dice they were
        if was["reroll"] != self.values["reroll"]:
            cells["reroll"] = new["reroll"]
        if was["kind"] != self.values["kind"]:
            cells |= {"kind": new["kind"], "if_failed": "", "reroll": new["reroll"]}
        if was["side"] != self.values["side"]:
            cells |= {"player": "", "opponent": ""}  # they played for the other side
        named = (name for name in self.values if name not in ("side", "reroll", "half"))
        if any(was.get(name, "") != self.values[name] for name in named):
            parameters = [key(n.removeprefix(PARAMETER)) for n in was if n.startswith(PARAMETER)]
            stale = {*_ROLL_COLUMNS, *parameters} - {"half"}
            cells |= {column: new.get(column, "") for column in sorted(stale)}
            cells["kind"] = new["kind"]
        return cells

    def kept_dice(self) -> list[str]:
        """In a correction, the row's own dice, unless the roll now takes other dice."""
        draft, form = self.saved.draft, self.form
        if not draft.replaces or draft.at is None or form is None:
            return []
        old = self.parsed_rows[draft.at]
        if not old.dice_count:
            return []
        was = self.game.form(self.game.values(old))
        same_roll = (was.title, was.dice) == (form.title, form.dice)
        fits = same_roll or (was.faces, old.dice_count) == (form.faces, form.dice)
        return old.cells["dice"].split() if fits else []

    @property
    def needs_dice(self) -> bool:
        """Whether the draft can only be entered by tapping its dice."""
        return bool(
            self.saved.draft.dice or (self.form and self.form.dice and not self.kept_dice())
        )

    def tap(self, name: str, value: str = "") -> None:
        """Apply one tap. A tap that does not fit, as from an out-of-date screen, does nothing."""
        saved = self.saved
        if name == "undo":
            self._undo()
        elif name == "coach":
            self._rename(value)
        else:
            rows, before = list(saved.rows), _draft_and_period(saved)
            self._apply(name, value)
            if rows != saved.rows or before != _draft_and_period(saved):
                step = before | _undo_splice(saved.rows, rows)
                saved.undo = [*saved.undo[1 - _UNDO_LIMIT :], step]
        self._refresh()

    def _apply(self, name: str, value: str) -> None:
        draft = self.saved.draft
        if name == "die":
            self._tap_die(value)
        elif name == "kind" and value in self.game.kinds():
            if not self.is_double_tap(value):
                self._tap_kind(value)
        elif name == "side" and value in self.saved.seats and self.shows_sides:
            self._tap_side(value)
        elif name == "offer":
            for offer in self.suggestions.offers:
                if offer.label == value and not draft.replaces:
                    sideless = {"side": self.values["side"]}
                    self.saved.draft = Draft(chosen=sideless | offer.values, at=draft.at)
        elif name == "reroll" and self.form:
            draft.chosen = self._chosen() | {"reroll": "yes" if value else ""}
        elif name == "period" and value in ("", *self.game.periods):
            if draft.at is None:
                self.saved.period = value
            else:
                draft.chosen = self._chosen() | {"half": value}
        elif name in ("correct", "insert", "delete", "save", "cancel"):
            self._tap_edit(name, value)
        else:
            self._tap_field(name, value)

    def _drop_reroll(self) -> None:
        """A reroll is of one roll, so choosing another side or kind starts afresh."""
        draft, kind = self.saved.draft, self.values.get("kind", "")
        if not draft.replaces and (self.values.get("reroll") or kind == spec.BLOCK_DIE):
            draft.chosen, draft.dice = {"side": SEATS[self.suggestions.side]}, []
            self._refresh()

    def _tap_side(self, side: str) -> None:
        if side != self.values["side"]:
            self._drop_reroll()
        draft = self.saved.draft
        draft.chosen = self._chosen() | {"side": side}
        draft.side_was_tapped = not self.is_against_player
        if (
            side != self.values["side"]
            and draft.chosen.get("damage_cause") in _SIDE_SPECIFIC_CAUSES
        ):
            del draft.chosen["damage_cause"]

    def _tap_kind(self, kind: str) -> None:
        if kind != self.values.get("kind") or self.saved.draft.chosen:
            self._drop_reroll()
        draft, was = self.saved.draft, self.values
        keeps_side = draft.side_was_tapped or draft.replaces
        side = was["side"] if keeps_side else SEATS[self.suggestions.side]
        damage_side = (
            sequence.damage_side(self._above, kind) if self.game.is_against_player(kind) else None
        )
        if damage_side is not None and not (keeps_side and self.shows_sides):
            side = SEATS[damage_side]
        chosen = {"kind": kind, "side": side}
        if "half" in draft.chosen:
            chosen["half"] = draft.chosen["half"]
        relabels = draft.replaces and self.saved.die  # plain dice's kinds are only labels
        if self.form and (
            relabels or self.game.kind_group(kind) == self.game.kind_group(was["kind"])
        ):
            chosen = self._chosen() | {"kind": kind, "side": was["side"] if draft.chosen else side}
        draft.chosen, draft.dice = chosen, []
        self._refresh()
        if self.form and not self.form.dice:
            self._enter([])

    def _tap_field(self, name: str, value: str) -> None:
        fields = self.form.fields if self.form else ()
        for field in (field for field in fields if field.name == name):
            if field.example:
                value = clean_name(value[:_LONGEST_TYPED]).replace(";", ",")
            elif value not in (field.default, *field.choices):
                return
            draft = self.saved.draft
            draft.chosen = {"side": self.values["side"]} | self._chosen() | {name: value}
            if self.form and _dice_and_faces(
                self.game.form(self.values | {name: value})
            ) != _dice_and_faces(self.form):
                draft.dice = []

    def _tap_die(self, face: str) -> None:
        if self.form is None or self.form.problem or face not in self.form.faces:
            return
        draft = self.saved.draft
        if len(draft.dice) + 1 >= self.form.dice:
            self._enter([*draft.dice, face])
        else:
            draft.chosen = {"side": self.values["side"]} | self._chosen()
            draft.dice = [*draft.dice, face]

    def _enter(self, dice: Sequence[str]) -> None:
        saved, cells = self.saved, self.row_with(dice)
        if self.game.read(cells).problem or (self.full and not saved.draft.replaces):
            return
        at = len(saved.rows) if saved.draft.at is None else saved.draft.at
        if saved.draft.replaces:
            self._clear_block_result(at)
            if self.game.read(cells).kind != self.parsed_rows[at].kind:
                self._unmark_reroll(at)
        saved.rows[at : at + saved.draft.replaces] = [cells]
        saved.draft = Draft()

    def _unmark_reroll(self, at: int) -> None:
        """Make this row's reroll a first throw, or it would pass for a reroll of the row above."""
        again = sequence.reroll_of(self.parsed_rows, at)
        if again is not None and not self.parsed_rows[at].reroll:
            self._clear(again, "reroll")

    def _clear_block_result(self, at: int) -> None:
        """A replay notes a block's result on its first row, so editing a reroll must clear that."""
        row = self.parsed_rows[at]
        while row.reroll and row.kind in (Kind.BLOCK, spec.BLOCK_DIE):
            if (above := sequence.last_block(self.parsed_rows[:at], row.side)) is None:
                return
            at, row = above, self.parsed_rows[above]
            self._clear(at, "game_result")

    def _clear(self, at: int, column: str) -> None:
        rows = self.saved.rows
        rows[at] = {name: cell for name, cell in rows[at].items() if name != column}

    @property
    def full(self) -> bool:
        return len(self.saved.rows) >= MOST_ROWS

    def _tap_edit(self, name: str, value: str) -> None:
        saved, at = self.saved, self.saved.draft.at
        if name == "correct" and value.isdecimal() and int(value) < len(saved.rows):
            at = int(value)
            saved.draft = Draft(chosen=self.game.values(self.parsed_rows[at]), at=at, replaces=True)
        elif name == "cancel":
            saved.draft = Draft()
        elif at is None or not saved.draft.replaces:
            return
        elif name == "insert":
            saved.draft = Draft(at=at)
        elif name == "delete":
            self._clear_block_result(at)
            self._unmark_reroll(at)
            saved.rows[at : at + 1] = _event_rows(saved.rows[at])
            saved.draft = Draft()
        elif name == "save" and self.form and not self.needs_dice:
            unchanged = saved.draft.chosen == self.game.values(self.parsed_rows[at])
            if unchanged and VICTIM_UNKNOWN not in saved.rows[at]:
                saved.draft = Draft()
            else:
                self._enter(self.kept_dice())

    def _undo(self) -> None:
        if self.saved.undo:
            saved, step = self.saved, self.saved.undo.pop()
            saved.rows[step["at"] : step["at"] + step["remove"]] = step["restore"]
            saved.draft, saved.period = Draft(**step["draft"]), step["period"]

    def _rename(self, value: str) -> None:
        """`value` is like "away Bea". Naming the away side of a solo game makes it a match."""
        side, _, name = value.partition(" ")
        if side in self.saved.seats and (name := coach_name(name)):
            if self.saved.solo and side == "away":
                self.saved.sides.append({})
                self.game = forms_for(self.saved)
            self.saved.sides[SEATS.index(side)]["coach"] = name


def _dice_and_faces(form: Form) -> tuple[int, list[str]]:
    return form.dice, list(form.faces)


def coach_name(typed: str) -> str:
    """The name, cleaned. A leading "# " would make its rows read as comments."""
    name = " ".join(clean_name(typed[:_LONGEST_TYPED]).split())
    return f"#{name[2:]}" if name.startswith("# ") else name


def _draft_and_period(saved: SavedGame) -> dict[str, object]:
    return {"draft": asdict(saved.draft), "period": saved.period}


def _undo_splice(rows: list[Cells], earlier: list[Cells]) -> dict[str, object]:
    """The smallest splice that turns `rows` back into `earlier`, for the undo list."""
    pairs = enumerate(zip(rows, earlier, strict=False))
    at = next((at for at, (now, then) in pairs if now is not then), min(len(rows), len(earlier)))
    new, old = rows[at:], earlier[at:]
    while new and old and new[-1] is old[-1]:
        del new[-1], old[-1]
    return {"at": at, "remove": len(new), "restore": old}


def _event_rows(deleted: Cells) -> list[Cells]:
    """A row with no roll, to keep any touchdown or turnover that the deleted row noted."""
    events = {column: deleted[column] for column in _EVENT_COLUMNS if column in deleted}
    if not events or key(deleted["kind"]) == spec.NO_ROLL:
        return []
    return [{"side": deleted["side"], "kind": spec.NO_ROLL} | events]
