"""The clock, the score, and what each side has in hand."""

from typing import Any

from luckstats.model import TURNS_A_HALF, Concession
from luckstats.readers.fumbbl import specification as spec
from luckstats.readers.fumbbl.commands import Handlers, Report, number, text
from luckstats.readers.fumbbl.pitch import Pitch
from luckstats.readers.fumbbl.turnovers import Turnovers
from luckstats.readers.recorder import Recorder


class Turns:
    """A command can move the clock in several steps, so `update_clock` is called after its last."""

    def __init__(self, recorder: Recorder, pitch: Pitch, turnovers: Turnovers) -> None:
        self._recorder, self._pitch, self._turnovers = recorder, pitch, turnovers
        self.half, self.playing, self.mode = 1, 0, ""
        self.clock_changed = False
        self._conceded = False
        self._scorer: str | None = None
        self.counters = [0, 0]
        """Each side's turn in this half."""
        self._advanced: set[int] = set()
        """The sides whose counters the current command has set."""
        self._kick_is_in_the_air = False
        self.handlers: Handlers = {
            "gameSetHomePlaying": self._set_playing,
            "gameSetHalf": self._set_half,
            "gameSetTurnMode": self._set_mode,
            "turnDataSetTurnNr": self._set_counter,
            "turnDataSetReRolls": self._set_rerolls,
            "turnDataSetReRollUsed": self._set_reroll_used,
            "turnDataSetApothecaries": self._set_apothecaries,
            "playerResultSetTouchdowns": self._set_scorer,
            "teamResultSetScore": self._set_score,
            "teamResultSetConceded": self._set_conceded,
        }
        recorder.timeline.set_clock(1, 0, 0)

    def update_clock(self) -> None:
        timeline, counter = self._recorder.timeline, self.counters[self.playing]
        turn = TURNS_A_HALF * (self.half - 1) + counter if counter else 0
        riot = self.mode == "kickoff" and len(self._advanced) == 2
        playable = not riot and self.mode not in spec.BETWEEN_DRIVES
        if playable and counter and self.playing in self._advanced:
            self._pitch.board.reroll_spent = self._kick_is_in_the_air = False
            self._pitch.in_play = True
            self._pitch.update_board()
            timeline.start_turn(self.half, turn, self.playing)
        timeline.set_clock(self.half, turn, self.playing)
        self._advanced.clear()
        self.clock_changed = False

    def start_half(self, report: Report) -> None:
        self._set_half("", report.number("half"))

    def kick(self, report: Report) -> None:
        self._apply_now(report, "gameSetHomePlaying", "gameSetHalf")
        self._recorder.timeline.end_drive()
        self._pitch.in_play = False
        self.update_clock()
        if not self._kick_is_in_the_air:
            self._recorder.timeline.kickoff(self.playing)
        self._kick_is_in_the_air = True

    def spend_reroll(self, report: Report) -> None:
        """Take the reroll off before the new dice. The game writes that with their result."""
        self._apply_now(report, "turnDataSetReRolls", "turnDataSetReRollUsed")

    def spend_apothecary(self, report: Report) -> None:
        self._apply_now(report, "turnDataSetApothecaries")

    def end_drive_if_due(self, report: Report) -> None:
        """A drive's end is written along with the rolls that come after it."""
        self._scorer = report.id("playerIdTouchdown")
        self._apply_now(
            report,
            "teamResultSetConceded",
            "playerResultSetTouchdowns",
            "teamResultSetScore",
            "gameSetTurnMode",
        )

    def _apply_now(self, report: Report, *names: str) -> None:
        for change in report.take_changes(names):
            key = text(change.get("modelChangeKey"), "modelChangeKey")
            self.handlers[change["modelChangeId"]](key, change.get("modelChangeValue"))

    def _set_playing(self, _: str, home: Any) -> None:
        self.playing, self.clock_changed = 0 if home else 1, True

    def _set_half(self, _: str, value: Any) -> None:
        self.half, self.clock_changed = number(value, "half"), True

    def _set_mode(self, _: str, value: Any) -> None:
        before, self.mode, self.clock_changed = self.mode, text(value, "gameSetTurnMode"), True
        if self.mode == "blitz":
            self._pitch.in_play = True
        elif self.mode == "kickoff":  # its free turn ends here, before the ball lands
            self._turnovers.end_turn()
            self._pitch.in_play = False
        elif self.mode in spec.BETWEEN_DRIVES and before not in spec.BETWEEN_DRIVES:
            self._turnovers.end_turn()
            self._end_drive()

    def _set_scorer(self, player: str, _: Any) -> None:
        self._scorer = player

    def _set_conceded(self, key: str, conceded: Any) -> None:
        if conceded and not self._conceded:
            self._conceded = True
            self._recorder.timeline.note(Concession, _side(key))

    def _set_score(self, key: str, value: Any) -> None:
        """A concession or a shoot-out can raise the score without a touchdown."""
        side, score = _side(key), number(value, "teamResultSetScore")
        in_play = not self._conceded and self.mode not in spec.BETWEEN_DRIVES
        if in_play and score == self._recorder.timeline.score[side] + 1:
            self._pitch.update_board()
            self._recorder.touchdown(self._scorer or self._pitch.board.carrier, side)
            self._scorer = None
            self._end_drive()

    def _end_drive(self) -> None:
        self._recorder.timeline.end_drive()
        self._pitch.board.reroll_spent = False
        self._pitch.clear()

    def _set_counter(self, key: str, value: Any) -> None:
        self.counters[_side(key)] = number(value, "turnDataSetTurnNr")
        self._advanced.add(_side(key))
        self.clock_changed = True

    def _set_rerolls(self, key: str, value: Any) -> None:
        self._pitch.board.rerolls[_side(key)] = max(number(value, "turnDataSetReRolls"), 0)

    def _set_reroll_used(self, key: str, used: Any) -> None:
        if _side(key) == self._recorder.timeline.active:
            self._pitch.board.reroll_spent = bool(used)

    def _set_apothecaries(self, key: str, value: Any) -> None:
        count = number(value, "turnDataSetApothecaries")
        self._pitch.board.apothecaries[_side(key)] = max(count, 0)


def _side(key: str) -> int:
    return 1 if key == "away" else 0
