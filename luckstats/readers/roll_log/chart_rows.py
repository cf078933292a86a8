"""Rows of a game that has a chart pack."""

from luckstats.model import Match, Side, Touchdown
from luckstats.readers.chart_recorder import ChartRecorder
from luckstats.readers.roll_log.cells import CellError, Row, refuse_date
from luckstats.readers.roll_log.people import People
from luckstats.rules.charts import Chart, ChartError, Parameters
from luckstats.rules.packs import Pack
from luckstats.wording import key, suggestion


class ChartRows:
    def __init__(self, people: People, pack: Pack) -> None:
        self._recorder, self._people, self._pack = ChartRecorder(), people, pack
        self._touchdowns: list[Touchdown] = []

    def match(self, sides: tuple[Side, ...]) -> Match:
        return Match(
            format="roll-log",
            system=self._pack.system,
            sides=sides,
            rolls=tuple(self._recorder.rolls),
            events=tuple(self._touchdowns),
            players=tuple(self._people.players.values()),
        )

    def add_events(self, row: Row) -> None:
        for side in row.sides("touchdown_after"):
            self._touchdowns.append(Touchdown(side=side, after=len(self._recorder.rolls)))

    def add(self, row: Row, side: int) -> None:
        pack = self._pack
        chart = pack.by_key.get(key(row["kind"]))
        if chart is None:
            hint = (
                suggestion(row["kind"], pack.charts)
                or f"; `luckstats games {pack.name}` lists them"
            )
            raise row.error("kind", f"is not a chart of {pack.name}{hint}")
        if not chart.takes_modifier:
            row.refuse("modifier", f"is given, but the {chart.name} chart takes none")
        try:
            self._recorder.throw(
                chart,
                side,
                row.dice(chart.dice, digits=chart.read == "digits"),
                modifier=row.number("modifier", -20, 20) or 0,
                parameters=_parameters(row, chart),
                reroll=row.flag("reroll"),
                period=row.number("half", 0, 99) or 0,
                turn=row.number("turn", 0, 9999) or 0,
                player=self._people.player(row.name("player"), side),
            )
        except ChartError as error:
            raise CellError(" or ".join(chart.parameters) or "modifier", str(error)) from None


def _parameters(row: Row, chart: Chart) -> Parameters:
    """From a column of its own name, from the parameters column, or for an only one, the target."""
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
    missing = [name for name, value in values.items() if not value]
    if missing and not (chart.pools_without_parameters and len(missing) == len(values)):
        raise CellError(missing[0], f"the {chart.name} chart needs its {missing[0]}")
    return () if missing else tuple(values.items())
