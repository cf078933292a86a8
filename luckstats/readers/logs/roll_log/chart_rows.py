"""Rows of a game that has a chart pack."""

from luckstats.games.charts import Chart, ChartError, Parameters, table
from luckstats.games.packs import Pack
from luckstats.model import Match, Side, Touchdown
from luckstats.readers.logs.chart_recorder import ChartRecorder
from luckstats.readers.logs.roll_log import dice
from luckstats.readers.logs.roll_log import specification as spec
from luckstats.readers.logs.roll_log.cells import CellError, Row, Rows, refuse_date
from luckstats.readers.logs.roll_log.people import People
from luckstats.readers.logs.scoreboard import forgotten_bonuses
from luckstats.wording import key, plural, suggestion

_MOST_LISTED = 10


class ChartRows:
    def __init__(self, people: People, pack: Pack, rows: Rows) -> None:
        self._recorder, self._people, self._pack = ChartRecorder(pack), people, pack
        self.rolls = self._recorder.rolls
        self._touchdowns: list[Touchdown] = []
        self._sums = dice.SummedDice(rows, self._adds_two_dice)

    def match(self, sides: tuple[Side, ...]) -> Match:
        return Match(
            format="roll-log",
            system=self._pack.system,
            sides=sides,
            rolls=tuple(self.rolls),
            events=tuple(self._touchdowns),
            players=tuple(self._people.players.values()),
            notices=tuple(forgotten_bonuses(self._pack, self.rolls)),
        )

    def add_events(self, row: Row) -> None:
        for side in row.sides("touchdown_after"):
            self._touchdowns.append(Touchdown(side=side, after=len(self.rolls)))

    def add(self, row: Row, side: int, count: int = 1) -> None:
        for _ in range(count):
            self._add(row, side)

    def _add(self, row: Row, side: int) -> None:
        pack = self._pack
        chart = pack.by_key.get(row.kind())
        if chart is None and row.kind() in spec.TOUCHDOWN_WORDS and not row.value("dice"):
            self._touchdowns.append(Touchdown(side=side, after=len(self.rolls)))
            return
        if chart is None and not row.has("kind"):
            raise CellError("kind", f"a log of {pack.name} needs this column, to name the chart")
        if chart is None:
            hint = suggestion(row["kind"], pack.charts) or _listing(pack)
            raise row.error("kind", f"is not a chart of {pack.name}{hint}")
        if not chart.takes_modifier:
            row.refuse("modifier", f"is given, but the {chart.name} chart takes none")
        chart = _chart_for_dice_count(chart, row)
        thrown = self._thrown(row, chart)
        modifier, parameters = row.modifier(), _parameters(row, chart)
        period, turn = row.half_and_turn()
        try:
            if chart.at_least and parameters and chart.read != "successes":
                _refuse_certain_outcome(chart, modifier, parameters)
            self._recorder.throw(
                chart,
                side,
                thrown.dice,
                total=thrown.total,
                modifier=modifier,
                parameters=parameters,
                reroll=row.reroll(),
                period=period,
                turn=turn,
                player=self._people.player(row.name("player"), side),
            )
        except ChartError as error:
            raise CellError(" or ".join(chart.parameters) or "modifier", str(error)) from None

    def _thrown(self, row: Row, chart: Chart) -> dice.DiceOrTotal:
        adds = chart.read == "sum" and not chart.names_doubles
        if chart.sides == 6 and adds:
            return self._sums.read(row, chart.dice)
        if chart.sides == 6:
            return dice.DiceOrTotal(dice.each_die(row, chart.dice))
        return _other_dice(row, chart, adds)

    def _adds_two_dice(self, row: Row) -> bool:
        chart = self._pack.by_key.get(row.kind())
        return chart is not None and (chart.read, chart.dice, chart.sides) == ("sum", 2, 6)


def _other_dice(row: Row, chart: Chart, adds: bool) -> dice.DiceOrTotal:
    """Dice that are not d6. A lone number for several is their total, or else their digits."""
    numbers = dice.numbers(row)
    if len(numbers) == 1 < chart.dice and adds:
        if not chart.dice <= numbers[0] <= chart.dice * chart.sides:
            raise row.error("dice", f"is no total of {chart.dice}{chart.die}")
        return dice.DiceOrTotal((), numbers[0])
    if dice.says_total(row):
        raise row.error("dice", "is a total, but this roll needs each die")
    if len(numbers) == 1 and chart.read == "digits":
        numbers = tuple(map(int, str(numbers[0])))
    if len(numbers) != chart.dice:
        raise row.error("dice", f"is not the {plural(chart.dice, 'die', 'dice')} of this roll")
    for number in numbers:
        if not 1 <= number <= chart.sides:
            raise CellError("dice", f"a {chart.die} cannot show {number}")
    return dice.DiceOrTotal(numbers)


def _listing(pack: Pack) -> str:
    names = list(pack.charts)
    more = f" and {len(names) - _MOST_LISTED} more" if len(names) > _MOST_LISTED else ""
    return f"; its charts are {', '.join(names[:_MOST_LISTED])}{more}"


def _chart_for_dice_count(chart: Chart, row: Row) -> Chart:
    """Where a chart can be thrown with more dice, the row's own dice tell how many."""
    if not chart.with_more_dice:
        return chart
    numbers = dice.numbers(row)
    if dice.says_total(row):
        if chart.dice == 1 and len(chart.with_more_dice) == 1:
            return chart.with_more_dice[0]
        raise row.error("dice", "does not say how many dice were thrown; write each one")
    run_together = len(numbers) == 1 and numbers[0] > 18 and chart.sides == 6
    count = len(str(numbers[0])) if run_together else len(numbers)
    if count == 1 and numbers[0] > chart.sides:
        or_total = f', or "total {numbers[0]}"' if chart.read == "sum" else ""
        raise row.error("dice", f"is no single die; write each die{or_total}")
    sized = chart.with_dice(count)
    if chart.read == "successes" and sized.dice != count:
        sizes = ", ".join(str(size.dice) for size in (chart, *chart.with_more_dice))
        raise row.error("dice", f"is {plural(count, 'die', 'dice')}; this chart takes {sizes}")
    return sized


def _refuse_certain_outcome(chart: Chart, modifier: int, parameters: Parameters) -> None:
    """A target that one die cannot reach most likely means that the "die" is a total of two."""
    if len(table(chart, modifier, parameters).ways) == 1:
        targets = " and ".join(value for _, value in parameters)
        thrown = plural(chart.dice, "die", "dice")
        raise ChartError(f'with {thrown}, "{targets}" gives the same outcome on every throw')


def _parameters(row: Row, chart: Chart) -> Parameters:
    """The parameters, from the `parameters` column, their own columns or, if only one, `target`."""
    pairs = (pair.partition("=") for pair in row["parameters"].split(";") if pair.strip())
    listed = {key(name): value.strip() for name, _, value in pairs}
    if listed.keys() - set(map(key, chart.parameters)):
        raise row.error("parameters", f"names a parameter that the {chart.name} chart lacks")
    if len(chart.parameters) != 1:
        row.refuse("target", f"is given, but the {chart.name} chart takes no target")
    values = {}
    for name in chart.parameters:
        value = listed.get(key(name)) or row.value("target") or row.value(key(name))
        if not value and name in ("quarter", "period", "half"):
            value = row.value("half")
        refuse_date(name, value)
        values[name] = value[:200].lower().lstrip("q'")
        if chart.at_least and values[name].isdecimal():
            values[name] += "+"
    missing = [name for name, value in values.items() if not value]
    if missing and not (chart.pools_without_parameters and len(missing) == len(values)):
        raise CellError(missing[0], f"the {chart.name} chart needs its {missing[0]}")
    return () if missing else tuple(values.items())
