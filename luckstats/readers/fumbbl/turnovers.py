"""The game never says that a turn ended in a turnover, so it is told from the turn's last action.

The recorder knows the failed rolls. This watches for the other ways to lose a turn.
"""

from luckstats.readers.fumbbl import specification as spec
from luckstats.readers.fumbbl.pitch import Pitch
from luckstats.readers.fumbbl.stream import Report
from luckstats.readers.recorder import Recorder


class Turnovers:
    def __init__(self, recorder: Recorder, pitch: Pitch) -> None:
        self._recorder, self._pitch = recorder, pitch
        self.new_action()

    def new_action(self) -> None:
        self._had_the_ball = self._lost = self._threw_a_bomb = self._foul_called = False

    def watch(self, report: Report) -> None:
        name = report.name
        self._had_the_ball = self._had_the_ball or self._is_active(self._pitch.board.carrier)
        if name == "injury":
            if report.flag("injury") and self._is_active(report.id("defenderId")):
                self._lost |= report.text("injuryType").startswith(spec.LOSES_THE_TURN)
        elif name == "passRoll":
            self._threw_a_bomb = report.flag("bomb")
        elif name == "biteSpectator":
            self._lost = True
        elif name in ("referee", "biasedRef"):
            self._foul_called |= report.flag("foulingPlayerBanned")
        elif name == "bribesRoll" and report.flag("successful"):  # a won argument is not enough
            self._foul_called = False

    def end_turn(self) -> None:
        if not self._pitch.in_play:
            return
        self._pitch.show()
        lost_the_ball = self._had_the_ball and not self._is_active(self._pitch.board.carrier)
        if self._foul_called:
            self._recorder.foul_called()
        if self._lost or lost_the_ball:
            self._recorder.turnover()
        elif not self._threw_a_bomb:  # one that merely goes astray is no turnover
            self._recorder.turnover(stated=False)
        self.new_action()

    def _is_active(self, player: str | None) -> bool:
        return self._recorder.side_of(player) == self._recorder.timeline.active
