"""Following the charts to tell what each throw was for."""

import re

from luckstats.games import packs
from luckstats.games.charts import Chart
from luckstats.readers.logs.chart_recorder import ChartRecorder
from luckstats.readers.logs.drive_log.prose import Throw

GAME = "nfl-dice"

_AGAIN = re.compile(r"re-?roll|challenge|overturn|replay")
_NEW_PLAY = re.compile(r"\btar?g[ae]t|\bhands? off|\bqb (?:rush|run|keep)")
_OTHER_CHART = re.compile(r"(?<!play )chart[^,.]*(?:,[^,.]*)?$")
_DECLINED = re.compile(
    r"continu|go(?:es)? on|play(?:s)? on|rather than|declin|not to kick|pass(?:es)? up|\(fg\)"
)
_CONVERSION = re.compile(
    r"(?P<two_point>\b(?:2|two)[- ]?(?:pts?|points?|p)\b|\bfor (?:2|two)\b)"
    r"|(?P<extra_point>extra[- ]?point|\b(?:ep|xp|pat)\b)"
)


class Drives:
    def __init__(self) -> None:
        pack = packs.find(GAME)
        assert pack is not None
        self.pack, self._charts = pack, pack.charts
        self.recorder = ChartRecorder()
        self.unclear = 0
        """Dice that went into the pool because nothing says what they were for."""
        self.quarter = 1
        self._due: str | None = None
        self._scorer: int | None = None
        """The side that may still try for extra points."""
        self._last = ""

    def line(self, side: int, throws: list[Throw]) -> None:
        self._due, self._last = None, ""
        for throw in throws:
            name, reroll = self._purpose(throw)
            dice = throw.dice
            if name is None:
                self.unclear += len(dice)
            while name and len(dice) >= self._charts[name].dice:
                chart = self._charts[name]
                self._record(chart, side, dice[: chart.dice], reroll)
                dice, reroll = dice[chart.dice :], False
                if str(self._due).startswith("field_goal") and _DECLINED.search(throw.after):
                    self._due = None
                name = self._due
            for die in dice:
                self.recorder.throw(self._charts["spare"], side, (die,), period=self.quarter)

    def _purpose(self, throw: Throw) -> tuple[str | None, bool]:
        """The chart that a throw starts on, and whether it replaces an earlier throw."""
        new_play, several = _NEW_PLAY.search(throw.before), len(throw.dice) > 1
        if self._last and _AGAIN.search(throw.before) and self._last != "event":
            if several and (new_play or self._last not in ("extra_point", "two_point")):
                return "play", True
            if self._charts[self._last].dice <= len(throw.dice):
                return self._last, True
        if several and "onside" in throw.before and self._last != "onside_kick":
            return "onside_kick", False
        if several and self._scorer is not None and (conversion := self._conversion(throw)):
            return conversion, False
        if several and new_play:
            return "play", not self._last and bool(_AGAIN.search(throw.before))
        if self._due:
            needed = self._charts[self._due].dice
            return (self._due if (needed > 1) == several else None), False
        if several and self._last and self._last != "extra_point" and self._scorer is not None:
            return "extra_point", False
        if not several or (self._last and _OTHER_CHART.search(throw.before[-100:])):
            return None, False
        return "play", False

    def _conversion(self, throw: Throw) -> str | None:
        """The try that the words around a throw name. While a chart is due, only the nearest do."""
        before = [found.lastgroup for found in _CONVERSION.finditer(throw.before)]
        if before and not (before[-1] == "extra_point" == self._last):
            return before[-1]
        if _NEW_PLAY.search(throw.before):
            return None
        found = _CONVERSION.search(
            re.split(r"[,.;)]", throw.after)[0] if self._due else throw.after
        )
        return found.lastgroup if found else None

    def _record(self, chart: Chart, side: int, dice: tuple[int, ...], reroll: bool) -> None:
        converting = chart.name in ("extra_point", "two_point")
        owner = self._scorer if converting and self._scorer is not None else side
        quarter = (("quarter", str(min(self.quarter, 6))),) if "quarter" in chart.parameters else ()
        line = self.recorder.throw(
            chart, owner, dice, parameters=quarter, reroll=reroll, period=self.quarter
        )
        self._due, self._last = line.then if line else None, chart.name
        if line and line.name in ("touchdown", "touchdown_against"):
            self._scorer = side if line.name == "touchdown" else 1 - side
        elif chart.name in ("play", "defensive_return", "return"):
            self._scorer = None
