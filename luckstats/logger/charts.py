"""The logger's forms for a chart game: one for each chart of its pack."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from luckstats.games.bonuses import Bonuses
from luckstats.games.charts import Chart, ChartEntry
from luckstats.games.packs import Pack
from luckstats.logger.forms import (
    Choices,
    Field,
    Form,
    GameForms,
    Offer,
    Suggestions,
    Values,
    modifiers,
    numbers,
    targets,
)
from luckstats.logger.parsed_row import ParsedRow, parse_row
from luckstats.logger.saved_game import Cells
from luckstats.model import ChartThrow, Roll
from luckstats.readers.logs.roll_log.specification import SEATS
from luckstats.readers.logs.scoreboard import Scoreboard
from luckstats.wording import label

PARAMETER = "parameter "
"""The prefix of a parameter's key in `Values`, so that a pack's names can't clash with ours."""
_MOST_SHORTCUTS = 7
_MOST_PERIODS = 5
_MOST_CHOICES = 11
_MOST_TARGETS = 20


class ChartForms(GameForms):
    def __init__(self, pack: Pack, seats: int) -> None:
        self._pack, self._seats = pack, max(seats, 2)
        self.periods = {str(n): pack.system.words.period(n) for n in range(1, _MOST_PERIODS + 1)}
        charts = pack.charts.values()
        follow_ups = {line.then for chart in charts for line in chart.lines}
        given = (line.bonus for chart in charts for line in chart.lines if line.bonus)
        self._given_bonuses = {name for bonus in given for name in bonus.charts}
        self._opening_charts = [name for name in pack.charts if name not in follow_ups]

    def read(self, cells: Cells) -> ParsedRow:
        return parse_row(cells, self._pack)

    def kinds(self) -> Choices:
        return {name: label(name) for name in sorted(self._pack.charts)}

    def shortcuts(self, rows: Sequence[ParsedRow]) -> list[Choices]:
        """The likeliest charts, in the pack's own order so that their buttons seldom move."""
        likeliest = self._by_likelihood(rows)[:_MOST_SHORTCUTS]
        return [{name: label(name) for name in self._pack.charts if name in likeliest}]

    def form(self, values: Values) -> Form:
        chart = self._pack.charts[values["kind"]]
        fields, problem = [], ""
        if chart.with_more_dice:
            fields.append(_count_field(chart))
            count = values.get("count") or str(chart.dice)
            chart = chart.with_dice(int(count) if count.isdecimal() else 0)
            if str(chart.dice) != count:
                problem = f'This chart is not thrown with "{count}" dice.'
        fields += [_parameter_field(chart, name) for name in chart.parameters]
        if chart.takes_modifier:
            bonus = values.get("bonus")
            heading = f"Modifier, with the bonus of {bonus}" if bonus else "Modifier"
            fields.append(Field("modifier", heading, modifiers(-3, 3), example="+4"))
        faces, opposed = numbers(range(1, chart.sides + 1)), chart.read == "contest"
        return Form(label(chart.name), fields, chart.dice, faces, opposed, problem)

    def presets(self, above: Sequence[ParsedRow], values: Values) -> Values:
        """A bonus goes on top of the side's last modifier that had no bonus in it."""
        kind, side = values["kind"], SEATS.index(values["side"])
        if kind not in self._given_bonuses:
            return {}
        bonuses, usual = Bonuses(self._pack), 0
        for roll in _rolls(above):
            had_bonus = bonuses.pending(roll.kind, roll.side, reroll=roll.reroll)
            if (roll.kind, roll.side) == (kind, side) and not had_bonus:
                assert isinstance(roll.detail, ChartThrow)
                usual = roll.detail.modifier
            bonuses.add(roll)
        bonus = bonuses.pending(kind, side, reroll=bool(values["reroll"]))
        return {"modifier": str(usual + bonus or ""), "bonus": f"{bonus:+}" if bonus else ""}

    def scores(self, rows: Sequence[ParsedRow]) -> Counter[int]:
        """The touchdowns that the rows state, or else the pack's points, as in the log's reader."""
        stated = super().scores(rows)
        if stated or not self._pack.keeps_score:
            return stated
        return Scoreboard(self._pack, _rolls(rows)).points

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
            if line := self._pack.line_of(row.roll) if row.roll else None:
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
        """The charts' names: first the charts that follow no other, and the most used first."""
        used = Counter(row.kind for row in rows)
        return sorted(
            self._pack.charts, key=lambda name: (name not in self._opening_charts, -used[name])
        )

    def _chart(self, row: ParsedRow) -> Chart:
        assert row.roll is not None
        return self._pack.chart_of(row.roll)


def _rolls(rows: Sequence[ParsedRow]) -> list[Roll]:
    """The rows' rolls, with rerolls marked: a row is parsed alone, as if it were a first roll."""
    return [replace(row.roll, reroll=row.reroll) for row in rows if row.roll]


def _ends_turn(lines: Sequence[ChartEntry], so_far: bool) -> bool:
    """Whether the turn ends: `so_far`, unless all the chart lines that may apply say the same."""
    said = {line.ends_turn for line in lines}
    return so_far if len(said) > 1 or None in said else True in said


def _count_field(chart: Chart) -> Field:
    counts = [size.dice for size in (chart, *chart.with_more_dice)]
    example = str(counts[-1]) if len(counts) > _MOST_CHOICES else ""
    return Field("count", "Dice", numbers(counts[:_MOST_CHOICES]), str(counts[0]), example=example)


def _parameter_field(chart: Chart, name: str) -> Field:
    """A target or a single die's face is a button. Any list of results can be typed."""
    choices, example = {}, "11..26, 31" if chart.read == "digits" else "2, 9..12"
    if name == chart.success:
        choices, example = targets(2, chart.sides), ""
    elif chart.read == "sum" and chart.at_least:
        choices, example = targets(chart.dice + 1, chart.sides * chart.dice), ""
    elif chart.dice == 1:
        choices, example = numbers(range(1, chart.sides + 1)), "5..6"
    if len(choices) > _MOST_TARGETS:
        choices, example = {}, example or "12+"
    if choices and chart.pools_without_parameters:
        choices = {"": "None"} | choices
    return Field(PARAMETER + name, label(name), choices, example=example)
