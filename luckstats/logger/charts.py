"""The logger's forms for a chart game: one for each chart of its pack."""

from collections import Counter
from collections.abc import Sequence

from luckstats.games.charts import Chart, ChartEntry, table
from luckstats.games.packs import Pack
from luckstats.logger.forms import (
    D6,
    Choices,
    Field,
    Form,
    GameForms,
    Offer,
    Suggestions,
    Values,
    modifiers,
    targets,
)
from luckstats.logger.parsed_row import ParsedRow, parse_row
from luckstats.logger.saved_game import SEATS, Cells
from luckstats.model import ChartThrow
from luckstats.wording import label

PARAMETER = "parameter "
"""Goes before a parameter's name among the values, since a pack may call one anything."""
_MOST_SHORTCUTS = 7
_MOST_PERIODS = 5


class ChartForms(GameForms):
    def __init__(self, pack: Pack, seats: int) -> None:
        self._pack, self._seats = pack, max(seats, 2)
        self.periods = {str(n): pack.system.words.period(n) for n in range(1, _MOST_PERIODS + 1)}
        charts = pack.charts.values()
        follow_ups = {line.then for chart in charts for line in chart.lines}
        self._opening_charts = [name for name in pack.charts if name not in follow_ups]

    def read(self, cells: Cells) -> ParsedRow:
        return parse_row(cells, self._pack)

    def kinds(self) -> Choices:
        return {name: label(name) for name in sorted(self._pack.charts)}

    def shortcuts(self, rows: Sequence[ParsedRow]) -> list[Choices]:
        """In the pack's own order, so that they move as little as they can."""
        likeliest = self._by_likelihood(rows)[:_MOST_SHORTCUTS]
        return [{name: label(name) for name in self._pack.charts if name in likeliest}]

    def form(self, values: Values) -> Form:
        chart = self._pack.charts[values["kind"]]
        fields = []
        if chart.with_more_dice:
            counts = [str(size.dice) for size in (chart, *chart.with_more_dice)]
            fields.append(Field("count", "Dice", dict(zip(counts, counts, strict=True)), counts[0]))
            chart = _with_dice_count(chart, values.get("count", ""))
        fields += [_parameter_field(chart, name) for name in chart.parameters]
        if chart.takes_modifier:
            fields.append(Field("modifier", "Modifier", modifiers(-3, 3), example="+4"))
        return Form(label(chart.name), fields, chart.dice, opposed=chart.read == "contest")

    def values(self, row: ParsedRow) -> Values:
        values = {"kind": row.kind, "side": SEATS[row.side]}
        values["reroll"] = "yes" if row.reroll else ""
        if row.roll is None or not isinstance(detail := row.roll.detail, ChartThrow):
            return values
        chart = self._chart(row)
        given = dict(detail.parameters)
        values |= {PARAMETER + name: given.get(name, "") for name in chart.parameters}
        return values | {"count": str(chart.dice), "modifier": str(detail.modifier or "")}

    def cells(self, values: Values) -> Cells:
        chart = self._pack.charts[values["kind"]]
        given = ((name, values[PARAMETER + name]) for name in chart.parameters)
        return {name: values[name] for name in ("kind", "side", "reroll")} | {
            "modifier": values["modifier"] if chart.takes_modifier else "",
            "parameters": "; ".join(f"{name}={value}" for name, value in given if value),
        }

    def suggest(self, rows: Sequence[ParsedRow]) -> Suggestions:
        owner = follower = 0
        due: str | None = None
        ends_turn = False
        before: tuple[int, str | None, bool] = owner, due, ends_turn
        thrown = [row for row in rows if row.roll]
        for row in thrown:
            if row.reroll:
                owner, due, ends_turn = before
            before = owner, due, ends_turn
            if row.kind != due:
                owner, ends_turn = row.side, False
            if line := self._result_line(row):
                follower = self._next(row.side) if line.then_by_opponent else row.side
            if lines := [line] if line else self._chart(row).lines:
                ends_turn = _ends_turn(lines, ends_turn)
            due = line.then if line else None
        side = self._next(owner) if ends_turn else owner
        offers = [Offer("Reroll", self.values(t) | {"reroll": "yes"}) for t in thrown[-1:]]
        if due:
            return Suggestions(side, {"kind": due, "side": SEATS[follower]}, offers)
        return Suggestions(side, {"kind": self._by_likelihood(rows)[0]}, offers)

    def details(self, row: ParsedRow) -> str:
        detail = row.roll and row.roll.detail
        if not isinstance(detail, ChartThrow):
            return label(row.kind)
        given = ", ".join(value for _, value in detail.parameters)
        modifier = f"{detail.modifier:+}" if detail.modifier else ""
        return " ".join(filter(None, [label(row.kind), modifier, given and f"({given})"]))

    def _next(self, side: int) -> int:
        return (side + 1) % self._seats

    def _by_likelihood(self, rows: Sequence[ParsedRow]) -> list[str]:
        """Charts that follow no other come first, and among them those most used."""
        used = Counter(row.kind for row in rows)
        return sorted(
            self._pack.charts, key=lambda name: (name not in self._opening_charts, -used[name])
        )

    def _chart(self, row: ParsedRow) -> Chart:
        assert row.roll is not None
        count = 2 if row.roll.total else len(row.roll.dice + row.roll.opposing_dice)
        return _with_dice_count(self._pack.charts[row.kind], str(count))

    def _result_line(self, row: ParsedRow) -> ChartEntry | None:
        roll, chart = row.roll, self._chart(row)
        if roll is None or not roll.result or not isinstance(roll.detail, ChartThrow):
            return None
        lines = table(chart, roll.detail.modifier, roll.detail.parameters).lines
        return lines[roll.total or chart.total(roll.dice + roll.opposing_dice)]


def _ends_turn(lines: Sequence[ChartEntry], so_far: bool) -> bool:
    """Where the outcome is unknown, as with no parameters, all of the lines must agree."""
    said = {line.ends_turn for line in lines}
    return so_far if len(said) > 1 or None in said else True in said


def _with_dice_count(chart: Chart, count: str) -> Chart:
    return next((size for size in chart.with_more_dice if str(size.dice) == count), chart)


def _parameter_field(chart: Chart, name: str) -> Field:
    """A target or a single die's face is a button. Any list of results can be typed."""
    choices, example = {}, "11..26, 31" if chart.read == "digits" else "2, 9..12"
    if chart.read == "sum" and chart.at_least:
        choices, example = targets(chart.dice + 1, 6 * chart.dice), ""
    elif chart.dice == 1:
        choices, example = D6, "5..6"
    if choices and chart.pools_without_parameters:
        choices = {"": "None"} | choices
    return Field(PARAMETER + name, label(name), choices, example=example)
