"""The logger's form for plain dice: a face or a total in one tap, a handful by its successes."""

from collections import Counter
from collections.abc import Sequence

from luckstats.games import plain
from luckstats.logger.forms import (
    Choices,
    Field,
    Form,
    GameForms,
    Suggestions,
    Values,
    numbers,
    targets,
)
from luckstats.logger.parsed_row import ParsedRow, parse_row
from luckstats.logger.saved_game import Cells, SavedGame
from luckstats.model import Die, Handful
from luckstats.readers.logs.roll_log.specification import SEATS
from luckstats.wording import label

_USUAL_KINDS = ("roll", "attack", "check", "hit", "wound", "save", "damage")
_USUAL_DICE = ("d4", "d6", "d8", "d10", "d12", "d20", "2d6")
_USUAL_COUNTS = ("1", "2", "3", "5", "10", "20")
_MOST_TARGET_BUTTONS = 5


class PlainForms(GameForms):
    def __init__(self, saved: SavedGame) -> None:
        self._die, self._seats = plain.die(saved.die), len(saved.sides)
        self.periods = {}
        logged = (row.kind for row in self.read_all(saved.rows) if row.roll)
        self._kinds = {kind: label(kind) for kind in (*_USUAL_KINDS, *logged)}

    def read(self, cells: Cells) -> ParsedRow:
        return parse_row(cells, self._die)

    def kinds(self) -> Choices:
        return self._kinds

    def shortcuts(self, rows: Sequence[ParsedRow]) -> list[Choices]:
        used = Counter(row.kind for row in rows)
        likeliest = sorted(self._kinds, key=lambda kind: -used[kind])[: len(_USUAL_KINDS)]
        return [{kind: text for kind, text in self._kinds.items() if kind in likeliest}]

    def form(self, values: Values) -> Form:
        die, problem = self._die, ""
        try:
            die = plain.die(values.get("pool") or die.name)
        except ValueError as error:
            problem = f'"{values["pool"]}" {error}.'
        typed = values.get("count") or "1"
        count = int(typed) if typed.isdecimal() else 0
        if not 1 <= count <= plain.MOST_IN_A_HANDFUL:
            count, problem = 1, f"Throw 1 to {plain.MOST_IN_A_HANDFUL} dice at a time."
        title = die.name if count == 1 else f"{count} \u00d7 {die.name}"
        fields = self._fields(die)
        if count > 1 and values.get("target"):
            successes = {f"{hits} of {count}": str(hits) for hits in range(count + 1)}
            return Form(f"{title}: how many succeeded?", fields, 1, successes, problem=problem)
        return Form(title, fields, count, numbers(die.numbers), problem=problem)

    def _fields(self, die: Die) -> list[Field]:
        others = [name for name in _USUAL_DICE if name != self._die.name]
        shown = plain.dice_named([self._die.name, *others[1 - len(_USUAL_DICE) :]])
        dice = {each.name: each.name for each in shown}
        needs = targets(die.numbers[1], die.numbers[-1])
        if len(needs) > _MOST_TARGET_BUTTONS:
            needs = {}
        return [
            Field("pool", "Die", dice, self._die.name, example="d100"),
            Field("target", "Each die needs", {"": "None"} | needs, example="12+"),
            Field("count", "How many dice", {n: n for n in _USUAL_COUNTS}, "1", example="12"),
        ]

    def values(self, row: ParsedRow) -> Values:
        values = {"kind": row.kind, "side": SEATS[row.side], "reroll": ""}
        if (roll := row.roll) is None:
            return values
        count = roll.detail.count if isinstance(roll.detail, Handful) else len(roll.dice)
        target = "" if roll.target is None else f"{roll.target}+"
        return values | {"pool": roll.die, "target": target, "count": str(count)}

    def cells(self, values: Values) -> Cells:
        cells = {name: values[name] for name in ("kind", "side", "reroll", "target")}
        return cells | {"die": "" if values["pool"] == self._die.name else values["pool"]}

    def may_reroll(self, above: Sequence[ParsedRow], values: Values) -> bool:
        return False  # with no rules, a die thrown again is one more throw

    def suggest(self, rows: Sequence[ParsedRow]) -> Suggestions:
        """The same kind of roll, for the next thrower round the table."""
        last = next((row for row in reversed(rows) if row.roll), None)
        if last is None:
            return Suggestions(0, {"kind": _USUAL_KINDS[0]})
        return Suggestions((last.side + 1) % self._seats, {"kind": last.kind})

    def details(self, row: ParsedRow) -> str:
        if row.roll is None:
            return label(row.kind)
        return f"{label(row.kind)}, {row.roll.die} {self.values(row)['target']}".strip()

    def result(self, row: ParsedRow) -> str:
        """A bare count of successes is already shown as the row's dice."""
        return label(row.outcome) if row.roll and row.roll.dice else ""
