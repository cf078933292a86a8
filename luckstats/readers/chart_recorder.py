"""Turns throws on a pack's charts into rolls, for roll logs and drive logs alike."""

from luckstats import limits
from luckstats.model import Roll
from luckstats.rules.charts import Chart, Line, Parameters, table

_FOLLOW_UP_REACH = 3


class ChartRecorder:
    def __init__(self) -> None:
        self.rolls: list[Roll] = []
        self._called_for: dict[str, tuple[int, str]] = {}
        """For each chart: the last roll that led to it, by index and as "chart:outcome"."""

    def throw(
        self,
        chart: Chart,
        side: int,
        dice: tuple[int, ...],
        *,
        modifier: int = 0,
        parameters: Parameters = (),
        reroll: bool = False,
        period: int = 0,
        turn: int = 0,
        player: str | None = None,
    ) -> Line | None:
        """Record a throw, and give the chart's line for it."""
        limits.enforce(len(self.rolls) + 1, limits.ROLLS, "rolls in a match")
        line = odds = None
        if parameters or not chart.parameters:
            lines, odds = table(chart, modifier, parameters)
            line = lines.get(chart.total(dice))
        index, cause = self._called_for.pop(chart.name, (0, ""))
        own = chart.dice // 2 if chart.read == "contest" else chart.dice
        self.rolls.append(
            Roll(
                side=side,
                kind=chart.name,
                dice=dice[:own],
                opposing_dice=dice[own:],
                odds=odds,
                outcome=line.name if line and odds else "",
                result=line.name if line else "",
                cause=cause if len(self.rolls) - index <= _FOLLOW_UP_REACH else "",
                modifier=modifier,
                parameters=parameters,
                reroll=reroll,
                half=period,
                turn=turn,
                player=player,
            )
        )
        if line and line.then:
            # A chart with no score is left out of the flow, so it hands on what led to it.
            through = f"{chart.name}:{line.name}" if odds else self.rolls[-1].cause
            self._called_for[line.then] = len(self.rolls) - 1, through
        return line
