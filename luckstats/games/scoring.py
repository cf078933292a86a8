"""What a throw on a pack's chart is worth on the scoreboard, follow-ups included."""

from collections.abc import Mapping

from luckstats.games.charts import Chart, ChartEntry, ChartError, Parameters, table

_MOST_FOLLOW_UPS = 1000

FollowUp = tuple[str, int]
"""A chart's name, and the modifier that it is thrown with."""


class ExpectedPoints:
    """The average points of each line of a pack's charts: the thrower's less the opponent's."""

    def __init__(self, charts: Mapping[str, Chart]) -> None:
        self._charts = charts
        lines = (line for chart in charts.values() for line in chart.lines)
        follow_ups = list(dict.fromkeys(filter(None, map(self._follow_up, lines))))
        if len(follow_ups) > _MOST_FOLLOW_UPS:
            raise ChartError(f"it has over {_MOST_FOLLOW_UPS} follow-ups with different bonuses")
        chances = {follow_up: self._chances(follow_up) for follow_up in follow_ups}
        self._refuse_endless(chances)
        self._expected = self._solve(chances)

    def worth(self, line: ChartEntry, chart: Chart, modifier: int, parameters: Parameters) -> float:
        """The expected points of the line that came up, less the chart's average."""
        ways = table(chart, modifier, parameters).ways
        average = sum(count * self.of(each) for each, count in ways.items()) / ways.total()
        return self.of(line) - average

    def of(self, line: ChartEntry) -> float:
        """The line's own points, plus the average points of its follow-up."""
        follow_up = self._follow_up(line)
        later = self._expected[follow_up] if follow_up else 0.0
        return _own_points(line) + _sign(line.then_by_opponent) * later

    def _follow_up(self, line: ChartEntry) -> FollowUp | None:
        if not line.then:
            return None
        bonus = line.bonus
        if not bonus or line.then not in bonus.charts:
            return line.then, 0
        if bonus.for_opponent == line.then_by_opponent:
            return line.then, bonus.amount
        return line.then, -bonus.amount if self._charts[line.then].read == "contest" else 0

    def _chances(self, follow_up: FollowUp) -> dict[ChartEntry, float]:
        """Each line's chance. Empty for a chart that needs a row's parameters."""
        name, modifier = follow_up
        chart = self._charts[name]
        if chart.parameters and not chart.usual:
            return {}
        try:
            ways = table(chart, modifier, chart.usual).ways
        except ChartError as error:
            raise ChartError(f"chart {name}, with a bonus of {modifier:+}: {error}") from None
        return {line: count / ways.total() for line, count in ways.items() if count}

    def _refuse_endless(self, chances: dict[FollowUp, dict[ChartEntry, float]]) -> None:
        endless = {
            follow_up: set(map(self._follow_up, lines))
            for follow_up, lines in chances.items()
            if lines
        }
        while ending := [each for each, leads in endless.items() if not endless.keys() >= leads]:
            for follow_up in ending:
                del endless[follow_up]
        if endless:
            raise ChartError(
                f"chart {min(endless)[0]}: its follow-ups never end, so their points have no "
                "average; leave out the `then` that starts a new turn"
            )

    def _solve(self, chances: dict[FollowUp, dict[ChartEntry, float]]) -> dict[FollowUp, float]:
        """Charts may lead round to each other, so their averages are simultaneous equations."""
        import numpy as np  # slow to load, and only a pack that keeps the score needs it

        place = {follow_up: index for index, follow_up in enumerate(chances)}
        equations, points = np.identity(len(place)), np.zeros(len(place))
        for row, lines in enumerate(chances.values()):
            for line, chance in lines.items():
                points[row] += chance * _own_points(line)
                if follow_up := self._follow_up(line):
                    equations[row, place[follow_up]] -= chance * _sign(line.then_by_opponent)
        try:
            averages = np.linalg.solve(equations, points)
        except np.linalg.LinAlgError:
            raise ChartError("its follow-ups almost never end, so points have no average") from None
        # Rounded, since the last digits differ from one machine to another.
        return {follow_up: round(float(averages[at]), 12) for follow_up, at in place.items()}


def _own_points(line: ChartEntry) -> int:
    return _sign(line.points_for_opponent) * line.points


def _sign(for_opponent: bool) -> int:
    return -1 if for_opponent else 1
