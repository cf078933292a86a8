"""Turns throws on a pack's charts into rolls, for roll logs and drive logs alike."""

from luckstats import limits
from luckstats.games.charts import Chart, ChartEntry, Parameters, table
from luckstats.games.packs import Pack
from luckstats.model import ChartThrow, Roll

_FOLLOW_UP_REACH = 3


class ChartRecorder:
    def __init__(self, pack: Pack) -> None:
        self._expected = pack.expected_points
        self.rolls: list[Roll] = []
        self._called_for: dict[str, tuple[int, int | None]] = {}
        """For each chart: the last roll that called for it, and the scored roll behind that."""

    def throw(
        self,
        chart: Chart,
        side: int,
        dice: tuple[int, ...],
        *,
        total: int | None = None,
        modifier: int = 0,
        parameters: Parameters = (),
        reroll: bool = False,
        period: int = 0,
        turn: int = 0,
        player: str | None = None,
    ) -> ChartEntry | None:
        """Record a throw, and give the chart's line for it. A `total` stands in for the dice."""
        limits.enforce(len(self.rolls) + 1, limits.ROLLS, "rolls in a match")
        line = chart.line(dice, modifier, parameters, total)
        odds = table(chart, modifier, parameters).odds if line else None
        worth = None
        if self._expected:
            worth = self._expected.worth(line, chart, modifier, parameters) if line else 0.0
        index = len(self.rolls)
        called_at, source = self._called_for.pop(chart.name, (0, None))
        if index - called_at > _FOLLOW_UP_REACH:
            source = None
        own = chart.dice // 2 if chart.read == "contest" else chart.dice
        self.rolls.append(
            Roll(
                index=index,
                side=side,
                kind=chart.name,
                dice=dice[:own],
                die=chart.die,
                detail=ChartThrow(
                    opposing_dice=dice[own:],
                    modifier=modifier,
                    parameters=parameters,
                    source=source,
                    total=total,
                    worth=worth,
                ),
                odds=odds,
                outcome=line.name if line and odds else "",
                result=line.name if line else "",
                reroll=reroll,
                replaces=self._replaced(chart, side) if reroll else None,
                half=period,
                turn=turn,
                player=player,
            )
        )
        if line and line.then:
            # A chart with no score is left out of the flow, so it hands on what led to it.
            self._called_for[line.then] = index, index if odds else source
        return line

    def _replaced(self, chart: Chart, side: int) -> int | None:
        """The index of the roll that a reroll replaces: the side's latest on this chart."""
        for roll in reversed(self.rolls[-_FOLLOW_UP_REACH:]):
            if roll.side == side and roll.kind == chart.name:
                return roll.index
        return None
