"""A pack's charts as kinds of roll. All that is offered comes from the pack."""

from collections import Counter
from collections.abc import Sequence

from luckstats.games.charts import Chart, Line, table
from luckstats.games.packs import Pack
from luckstats.logger import throws
from luckstats.logger.forms import (
    D6,
    Ahead,
    Choices,
    Field,
    Form,
    Offer,
    Values,
    modifiers,
    targets,
)
from luckstats.logger.saved_game import Cells
from luckstats.logger.throws import Throw
from luckstats.model import SIDE_NAMES, ChartThrow
from luckstats.wording import label

PARAMETER = "parameter "
"""Goes before a parameter's name among the values, since a pack may call one anything."""
_MOST_SHORTCUTS = 7
_MOST_PERIODS = 5


class ChartGuide:
    def __init__(self, pack: Pack) -> None:
        self._pack = pack
        self.periods = {str(n): pack.system.words.period(n) for n in range(1, _MOST_PERIODS + 1)}
        charts = pack.charts.values()
        follow_ups = {line.then for chart in charts for line in chart.lines}
        self._openings = [name for name in pack.charts if name not in follow_ups]

    def read(self, cells: Cells) -> Throw:
        return throws.read(cells, self._pack)

    def read_all(self, rows: Sequence[Cells]) -> list[Throw]:
        return list(map(self.read, rows))

    def may_reroll(self, above: Sequence[Throw], values: Values) -> bool:
        return True

    def kinds(self) -> Choices:
        return {name: label(name) for name in sorted(self._pack.charts)}

    def shortcuts(self, throws: Sequence[Throw]) -> list[Choices]:
        """In the pack's own order, so that they move as little as they can."""
        likeliest = self._by_likelihood(throws)[:_MOST_SHORTCUTS]
        return [{name: label(name) for name in self._pack.charts if name in likeliest}]

    def form(self, values: Values) -> Form:
        chart = self._pack.charts[values["kind"]]
        fields = []
        if chart.with_more_dice:
            counts = [str(size.dice) for size in (chart, *chart.with_more_dice)]
            fields.append(Field("count", "Dice", dict(zip(counts, counts, strict=True)), counts[0]))
            chart = _sized(chart, values.get("count", ""))
        fields += [_parameter_field(chart, name) for name in chart.parameters]
        if chart.takes_modifier:
            fields.append(Field("modifier", "Modifier", modifiers(-3, 3), example="+4"))
        return Form(label(chart.name), fields, chart.dice, opposed=chart.read == "contest")

    def values(self, throw: Throw) -> Values:
        values = {"kind": throw.kind, "side": SIDE_NAMES[throw.side]}
        values["reroll"] = "yes" if throw.reroll else ""
        if throw.roll is None or not isinstance(detail := throw.roll.detail, ChartThrow):
            return values
        chart = self._chart(throw)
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

    def hurts(self, kind: str) -> bool:
        return False

    def family(self, kind: str) -> str:
        return kind

    def ahead(self, throws: Sequence[Throw]) -> Ahead:
        owner = follower = 0
        due: str | None = None
        ends_turn = False
        before: tuple[int, str | None, bool] = owner, due, ends_turn
        thrown = [throw for throw in throws if throw.roll]
        for throw in thrown:
            if throw.reroll:
                owner, due, ends_turn = before
            before = owner, due, ends_turn
            if throw.kind != due:
                owner, ends_turn = throw.side, False
            if line := self._line(throw):
                follower = 1 - throw.side if line.then_by_opponent else throw.side
            if lines := [line] if line else self._chart(throw).lines:
                ends_turn = _ends_turn(lines, ends_turn)
            due = line.then if line else None
        side = 1 - owner if ends_turn else owner
        offers = [Offer("Reroll", self.values(t) | {"reroll": "yes"}) for t in thrown[-1:]]
        if due:
            return Ahead(side, {"kind": due, "side": SIDE_NAMES[follower]}, offers)
        return Ahead(side, {"kind": self._by_likelihood(throws)[0]}, offers)

    def turnovers(self, throws: Sequence[Throw]) -> list[int]:
        return []

    def result(self, throw: Throw) -> str:
        return label(throw.outcome)

    def details(self, throw: Throw) -> str:
        detail = throw.roll and throw.roll.detail
        if not isinstance(detail, ChartThrow):
            return label(throw.kind)
        given = ", ".join(value for _, value in detail.parameters)
        modifier = f"{detail.modifier:+}" if detail.modifier else ""
        return " ".join(filter(None, [label(throw.kind), modifier, given and f"({given})"]))

    def _by_likelihood(self, throws: Sequence[Throw]) -> list[str]:
        """Charts that follow no other come first, and among them those most used."""
        used = Counter(throw.kind for throw in throws)
        return sorted(self._pack.charts, key=lambda name: (name not in self._openings, -used[name]))

    def _chart(self, throw: Throw) -> Chart:
        assert throw.roll is not None
        count = 2 if throw.roll.total else len(throw.roll.dice + throw.roll.opposing_dice)
        return _sized(self._pack.charts[throw.kind], str(count))

    def _line(self, throw: Throw) -> Line | None:
        roll, chart = throw.roll, self._chart(throw)
        if roll is None or not roll.result or not isinstance(roll.detail, ChartThrow):
            return None
        lines = table(chart, roll.detail.modifier, roll.detail.parameters).lines
        return lines[roll.total or chart.total(roll.dice + roll.opposing_dice)]


def _ends_turn(lines: Sequence[Line], so_far: bool) -> bool:
    """Where the outcome is unknown, as with no parameters, all of the lines must agree."""
    said = {line.ends_turn for line in lines}
    return so_far if len(said) > 1 or None in said else True in said


def _sized(chart: Chart, count: str) -> Chart:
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
