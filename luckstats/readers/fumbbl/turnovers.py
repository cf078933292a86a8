"""The game never says that a turn ended in a turnover, so it is told from the turn's last action.

The recorder knows the failed rolls. This watches for the other ways to lose a turn.
"""

from luckstats.model import TurnoverCause
from luckstats.readers.fumbbl import specification as spec
from luckstats.readers.fumbbl.commands import Report
from luckstats.readers.fumbbl.pitch import Pitch
from luckstats.readers.recorder import Recorder


class Turnovers:
    def __init__(self, recorder: Recorder, pitch: Pitch) -> None:
        self._recorder, self._pitch = recorder, pitch
        self.new_action()

    def new_action(self) -> None:
        self._had_the_ball = self._lost = self._threw_a_bomb = self._foul_called = False
        self._fumble: int | None = None
        """Its roll. A fumble ends the turn even if a team-mate catches the bounce."""

    def watch(self, report: Report) -> None:
        """Call this before the report's dice are recorded."""
        name = report.name
        self._had_the_ball = self._had_the_ball or self._is_active(self._pitch.board.carrier)
        if name == "injury":
            if report.flag("injury") and self._is_active(report.id("defenderId")):
                self._lost |= report.text("injuryType").startswith(spec.LOSES_THE_TURN)
        elif name == "passRoll":
            self._threw_a_bomb = report.flag("bomb")
            fumbled = report.flag("fumble") or report.text("passResult") == "FUMBLE"
            counts = self._is_active(report.id("playerId")) and not report.flag("safeThrowHold")
            self._fumble = len(self._recorder.rolls) if fumbled and counts else None
        elif name == "biteSpectator":
            self._lost = True
        elif name in ("referee", "biasedRef"):
            self._foul_called |= report.flag("foulingPlayerBanned")
        elif name == "bribesRoll" and report.flag("successful"):  # a won argument is not enough
            self._foul_called = False

    def end_turn(self) -> None:
        recorder, pitch = self._recorder, self._pitch
        if not pitch.in_play:
            return
        pitch.update_board()
        if self._foul_called:
            recorder.foul_called()
        if self._fumble is not None and self._fumble < len(recorder.rolls):
            recorder.ended_turn(recorder.timeline.active, TurnoverCause.FAILED_ROLL, self._fumble)
        elif self._lost or (self._had_the_ball and not self._is_active(pitch.board.carrier)):
            recorder.turnover()
        elif not self._threw_a_bomb:  # one that merely goes astray is no turnover
            recorder.turnover(stated=False)
        self.new_action()

    def _is_active(self, player: str | None) -> bool:
        return self._recorder.side_of(player) == self._recorder.timeline.active
