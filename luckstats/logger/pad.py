"""A game with the roll that is being tapped in, and what each tap does to the two."""

from collections.abc import Sequence
from dataclasses import asdict

from luckstats.logger import sequence
from luckstats.logger.blood_bowl import BloodBowlGuide
from luckstats.logger.charts import PARAMETER, ChartGuide
from luckstats.logger.forms import Ahead, Form, Guide, Values
from luckstats.logger.saved_game import (
    COMMENT,
    MOST_ROWS,
    TAPPED,
    VICTIM_UNKNOWN,
    Book,
    Cells,
    Draft,
)
from luckstats.logger.throws import Throw
from luckstats.model import AWAY, SIDE_NAMES, Cause, Kind
from luckstats.readers.fields import clean_name
from luckstats.readers.logs.roll_log import specification as spec
from luckstats.wording import key

_MOST_UNDONE = 100
_LONGEST_TYPED = 100
_CAUSES_OF_ONE_SIDE = (Cause.BLOCK, Cause.FAILED_BLOCK, Cause.FALL)
"""With another victim they no longer hold, and the reader works the cause out."""
_EVENTS = ("touchdown_after", "turnover_after")
_PERIOD_NAMES = [PARAMETER + name for name in ("half", *spec.COLUMNS["half"])]
_SAID_OF_THE_ROLL = (
    *("target", "modifier", "skills", "opponent_skills", "chooser", "parameters"),
    *("damage_from", "damage_cause", "game_result", *spec.UPHILL_COLUMNS),
)


def guide_of(book: Book) -> Guide:
    pack = book.find_pack()
    return ChartGuide(pack) if pack else BloodBowlGuide(book.rules, book.solo)


class Pad:
    def __init__(self, book: Book) -> None:
        self.book, self.guide = book, guide_of(book)
        self._refresh()

    def _refresh(self) -> None:
        book = self.book
        self.throws = self.guide.read_all(book.rows)
        self._above = self.throws[: book.draft.at]
        self.ahead = self._for_these_sides(self.guide.ahead(self._above))
        self.values: Values = {"side": SIDE_NAMES[self.ahead.side]} | self._chosen()
        self.form: Form | None = None
        if self.values.get("kind") in self.guide.kinds():
            if not self.shows_sides:
                self.values["side"] = "home"
            self.values = self._remembered(self.values)
            if not self.may_reroll:
                self.values["reroll"] = ""
            self.form = self.guide.form(self.values)

    def _for_these_sides(self, ahead: Ahead) -> Ahead:
        """A solo game asks only for the coach's own dice."""
        if not self.book.solo:
            return ahead
        if self._above and self._above[-1].side == AWAY:  # they are logging their own damage
            return Ahead(0, ahead.opened, ahead.offers)
        offers = [offer for offer in ahead.offers if offer.values.get("side") != "away"]
        theirs = ahead.opened and ahead.opened.get("side") == "away"
        return Ahead(0, None if theirs else ahead.opened, offers)

    def _chosen(self) -> Values:
        chosen = self.book.draft.chosen
        return dict(chosen or self.ahead.opened or {})

    def _remembered(self, chosen: Values) -> Values:
        """The chosen values, and for the rest those of the side's last such roll."""
        last = self._last_like(chosen)
        values = {"reroll": ""} | last | chosen | {"reroll": chosen.get("reroll", "")}
        values["damage_cause"] = chosen.get("damage_cause", "")
        for field in self.guide.form(values).fields:
            if field.name in chosen:
                continue
            if field.name in _PERIOD_NAMES:
                values[field.name] = self.period()
            elif not field.remembered or field.name not in last:
                values[field.name] = field.default
        return values

    def _last_like(self, chosen: Values) -> Values:
        family = self.guide.family(chosen["kind"])
        for throw in reversed(self._above):
            if throw.roll and SIDE_NAMES[throw.side] == chosen["side"]:
                values = self.guide.values(throw)
                if self.guide.family(values["kind"]) == family:
                    return values
        return {}

    @property
    def hurts(self) -> bool:
        return self.guide.hurts(self.values.get("kind", ""))

    @property
    def shows_sides(self) -> bool:
        """A solo coach is only asked who is hit."""
        return self.hurts or not self.book.solo

    @property
    def may_reroll(self) -> bool:
        return self.guide.may_reroll(self._above, self.values)

    def period(self) -> str:
        draft = self.book.draft
        if draft.at is None:
            return self.book.period
        return draft.chosen.get("half", self.book.rows[draft.at].get("half", ""))

    def row_with(self, dice: Sequence[str]) -> Cells:
        """The row that the draft would make."""
        draft = self.book.draft
        cells = self.guide.cells(self.values) | {"dice": " ".join(dice), TAPPED: "yes"}
        if draft.replaces and draft.at is not None:
            cells = self._corrected(self.throws[draft.at], cells)
        cells["half"] = self.period()
        return {column: str(cell) for column, cell in cells.items() if cell}

    def _corrected(self, old: Throw, new: Cells) -> Cells:
        """What the logger has no buttons for is kept, and so is the wording of what is the same."""
        was = self.guide.values(old)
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
            stale = {*_SAID_OF_THE_ROLL, *parameters} - {"half"}
            cells |= {column: new.get(column, "") for column in sorted(stale)}
            cells["kind"] = new["kind"]
        return cells

    def kept_dice(self) -> list[str]:
        """In a correction, the row's own dice, unless the roll now takes other dice."""
        draft, form = self.book.draft, self.form
        if not draft.replaces or draft.at is None or form is None:
            return []
        old = self.throws[draft.at]
        if not old.dice_count:
            return []
        was = self.guide.form(self.guide.values(old))
        same_roll = (was.title, was.dice) == (form.title, form.dice)
        fits = same_roll or (was.faces, old.dice_count) == (form.faces, form.dice)
        return old.cells["dice"].split() if fits else []

    @property
    def needs_dice(self) -> bool:
        """Whether the draft can only be entered by tapping its dice."""
        return bool(self.book.draft.dice or (self.form and self.form.dice and not self.kept_dice()))

    def tap(self, name: str, value: str = "") -> None:
        """A tap that does not fit, as from a screen that is out of date, does nothing."""
        book = self.book
        if name == "undo":
            self._undo()
        elif name == "coach":
            self._rename(value)
        else:
            rows, before = list(book.rows), {"draft": asdict(book.draft), "period": book.period}
            self._apply(name, value)
            if rows != book.rows or before != {"draft": asdict(book.draft), "period": book.period}:
                book.undo = [*book.undo[1 - _MOST_UNDONE :], before | _splice(book.rows, rows)]
        self._refresh()

    def _apply(self, name: str, value: str) -> None:
        draft = self.book.draft
        if name == "die":
            self._die(value)
        elif name == "kind" and value in self.guide.kinds():
            self._kind(value)
        elif name == "side" and value in SIDE_NAMES and self.shows_sides:
            self._side(value)
        elif name == "offer":
            for offer in self.ahead.offers:
                if offer.label == value and not draft.replaces:
                    sideless = {"side": self.values["side"]}
                    self.book.draft = Draft(chosen=sideless | offer.values, at=draft.at)
        elif name == "reroll" and self.form:
            draft.chosen = self._chosen() | {"reroll": "yes" if value else ""}
        elif name == "period" and value in ("", *self.guide.periods):
            if draft.at is None:
                self.book.period = value
            else:
                draft.chosen = self._chosen() | {"half": value}
        elif name in ("correct", "insert", "delete", "save", "cancel"):
            self._edit(name, value)
        else:
            self._field(name, value)

    def _side(self, side: str) -> None:
        draft = self.book.draft
        draft.chosen = self._chosen() | {"side": side}
        draft.side_was_tapped = not self.hurts
        if side != self.values["side"] and draft.chosen.get("damage_cause") in _CAUSES_OF_ONE_SIDE:
            del draft.chosen["damage_cause"]

    def _kind(self, kind: str) -> None:
        draft, was = self.book.draft, self.values
        keeps_side = draft.side_was_tapped or draft.replaces
        side = was["side"] if keeps_side else SIDE_NAMES[self.ahead.side]
        damage_side = sequence.damage_side(self._above, kind) if self.guide.hurts(kind) else None
        if damage_side is not None and not (keeps_side and self.shows_sides):
            side = SIDE_NAMES[damage_side]
        chosen = {"kind": kind, "side": side}
        if "half" in draft.chosen:
            chosen["half"] = draft.chosen["half"]
        if self.form and self.guide.family(kind) == self.guide.family(was["kind"]):
            chosen = self._chosen() | {"kind": kind, "side": was["side"] if draft.chosen else side}
        draft.chosen, draft.dice = chosen, []
        self._refresh()
        if self.form and not self.form.dice:
            self._enter([])

    def _field(self, name: str, value: str) -> None:
        fields = self.form.fields if self.form else ()
        for field in (field for field in fields if field.name == name):
            if field.example:
                value = clean_name(value[:_LONGEST_TYPED]).replace(";", ",")
            elif value not in (field.default, *field.choices):
                return
            draft = self.book.draft
            draft.chosen = {"side": self.values["side"]} | self._chosen() | {name: value}
            if name == "count":
                draft.dice = []

    def _die(self, face: str) -> None:
        if self.form is None or face not in self.form.faces:
            return
        draft = self.book.draft
        if len(draft.dice) + 1 >= self.form.dice:
            self._enter([*draft.dice, face])
        else:
            draft.chosen = {"side": self.values["side"]} | self._chosen()
            draft.dice = [*draft.dice, face]

    def _enter(self, dice: Sequence[str]) -> None:
        book, cells = self.book, self.row_with(dice)
        if self.guide.read(cells).problem or (self.full and not book.draft.replaces):
            return
        at = len(book.rows) if book.draft.at is None else book.draft.at
        if book.draft.replaces:
            self._forget_block_result(at)
            if self.guide.read(cells).kind != self.throws[at].kind:
                self._forget_first_throw(at)
        book.rows[at : at + book.draft.replaces] = [cells]
        book.draft = Draft()

    def _forget_first_throw(self, at: int) -> None:
        """Its reroll becomes a first throw, or it would pass for a reroll of the row above."""
        again = sequence.reroll_of(self.throws, at)
        if again is not None and not self.throws[at].reroll:
            self._clear(again, "reroll")

    def _forget_block_result(self, at: int) -> None:
        """A replay writes how a block ended on its first throw, which would outlast a change."""
        throw = self.throws[at]
        while throw.reroll and throw.kind in (Kind.BLOCK, spec.BLOCK_DIE):
            if (above := sequence.last_block(self.throws[:at], throw.side)) is None:
                return
            at, throw = above, self.throws[above]
            self._clear(at, "game_result")

    def _clear(self, at: int, column: str) -> None:
        rows = self.book.rows
        rows[at] = {name: cell for name, cell in rows[at].items() if name != column}

    @property
    def full(self) -> bool:
        return len(self.book.rows) >= MOST_ROWS

    def _edit(self, name: str, value: str) -> None:
        book, at = self.book, self.book.draft.at
        if name == "correct" and value.isdecimal() and int(value) < len(book.rows):
            at = int(value)
            book.draft = Draft(chosen=self.guide.values(self.throws[at]), at=at, replaces=True)
        elif name == "cancel":
            book.draft = Draft()
        elif at is None or not book.draft.replaces:
            return
        elif name == "insert":
            book.draft = Draft(at=at)
        elif name == "delete":
            self._forget_block_result(at)
            self._forget_first_throw(at)
            book.rows[at : at + 1] = _left_of(book.rows[at])
            book.draft = Draft()
        elif name == "save" and self.form and not self.needs_dice:
            unchanged = book.draft.chosen == self.guide.values(self.throws[at])
            if unchanged and VICTIM_UNKNOWN not in book.rows[at]:
                book.draft = Draft()
            else:
                self._enter(self.kept_dice())

    def _undo(self) -> None:
        if self.book.undo:
            book, step = self.book, self.book.undo.pop()
            book.rows[step["at"] : step["at"] + step["remove"]] = step["restore"]
            book.draft, book.period = Draft(**step["draft"]), step["period"]

    def _rename(self, value: str) -> None:
        """`value` is as "away Bea". Naming the away side of a solo game makes it a match."""
        side, _, name = value.partition(" ")
        if side in SIDE_NAMES and (name := coach_name(name)):
            if self.book.solo and side == "away":
                self.book.sides.append({})
                self.guide = guide_of(self.book)
            self.book.sides[SIDE_NAMES.index(side)]["coach"] = name


def coach_name(typed: str) -> str:
    """A row that starts with "# " can pass for a comment."""
    name = " ".join(clean_name(typed[:_LONGEST_TYPED]).split())
    return f"#{name[2:]}" if name.startswith("# ") else name


def _splice(rows: list[Cells], earlier: list[Cells]) -> dict[str, object]:
    """How to turn the rows back into the earlier ones."""
    pairs = enumerate(zip(rows, earlier, strict=False))
    at = next((at for at, (now, then) in pairs if now is not then), min(len(rows), len(earlier)))
    new, old = rows[at:], earlier[at:]
    while new and old and new[-1] is old[-1]:
        del new[-1], old[-1]
    return {"at": at, "remove": len(new), "restore": old}


def _left_of(deleted: Cells) -> list[Cells]:
    """A touchdown that is noted on a roll's row did not go with the roll."""
    events = {column: deleted[column] for column in _EVENTS if column in deleted}
    if not events or key(deleted["kind"]) == spec.NO_ROLL:
        return []
    return [{"side": deleted["side"], "kind": spec.NO_ROLL} | events]
