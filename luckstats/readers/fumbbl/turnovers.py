"""The game never says that a turn ended in a turnover, so the rules judge the turn's last action.

This gathers what they need to know and the rolls don't show.
"""

from collections.abc import Mapping

from luckstats.games.blood_bowl import turnovers
from luckstats.games.blood_bowl.turnovers import Kickback, TurnoverRules
from luckstats.model import Kind
from luckstats.readers.fumbbl.commands import Report
from luckstats.readers.fumbbl.pitch import Pitch
from luckstats.readers.recorder import Recorder

_KICKBACKS = {"kickback": Kickback.ALWAYS, "never": Kickback.NEVER}
"""By the value of `chainsawTurnover`. Its other values need broken armour for a turnover."""
_EXCUSES = {
    "passDodgeWithoutModifiers": Kind.DODGE,
    "passJumpWithoutModifiers": Kind.LEAP,
    "passRushWithoutModifiers": Kind.RUSH,
}
"""Uses of a skill that make good a failed roll, with its kind. No second report follows them."""
_PUNTS = ("puntDirectionRoll", "puntDistanceRoll")


def house_rules(settings: Mapping[str, str], edition: str) -> TurnoverRules:
    """The turnover rules under a match's options, given in lower case. 2016 has no options."""
    rules = turnovers.RULES[edition]
    if edition == "2016":
        return rules
    kickback = settings.get("chainsawTurnover", "kickback")
    return rules._replace(
        kickback=_KICKBACKS.get(kickback, Kickback.IF_ARMOUR_BREAKS),
        bomber=settings.get("bomberPlacedProneIgnoresTurnover") != "true",
        thrown_at_opponent=settings.get("endTurnWhenHittingAnyPlayerWithTtm") == "true",
    )


class Turnovers:
    def __init__(self, recorder: Recorder, pitch: Pitch) -> None:
        self._recorder, self._pitch = recorder, pitch
        self.new_action()

    def new_action(self) -> None:
        self._had_the_ball = self._gave_it_up = self._went_out = self._fumbled = False
        self._foul_called = self._stated = self._judged = False

    def watch(self, report: Report) -> None:
        """Call this before the report's dice are recorded."""
        name = report.name
        self._had_the_ball = self._had_the_ball or self._is_active(self._pitch.board.carrier)
        if name == "passRoll":
            self._pass(report)
        elif name == "skillUse" and report.flag("used"):
            self._skill_used(report)
        elif name in _PUNTS:
            self._gave_it_up = True
            self._went_out |= report.flag("outOfBounds")
        elif name == "throwIn":
            self._went_out = True
        elif name == "fumblerooskie":
            self._gave_it_up = report.flag("used")
        elif name == "wizardUse":  # a spell is cast before a turn's first action or after its last
            self.end_turn()
            self._judged = True
        elif name == "biteSpectator":
            self._stated = True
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
        if not self._judged:
            recorder.turnover(
                stated=self._stated, lost_ball=self._lost_ball(), fumbled=self._fumbled
            )
        self.new_action()

    def _lost_ball(self) -> bool | None:
        board = self._pitch.board
        if not self._had_the_ball:
            return None if board.ball is None else False
        return turnovers.ball_ends_turn(
            self._recorder.timeline.active,
            self._recorder.side_of(board.carrier),
            given_up=self._gave_it_up,
            went_out=self._went_out,
        )

    def _pass(self, report: Report) -> None:
        """Each throw replaces the last. A bomb that merely goes astray is no turnover."""
        if self._is_active(report.id("playerId")):
            result = report.text("passResult")
            kept = report.flag("safeThrowHold") or result == "SAVED_FUMBLE"
            self._fumbled = (report.flag("fumble") or result == "FUMBLE") and not kept
            if report.flag("bomb"):  # a fumbled one hits its thrower
                self._fumbled &= self._recorder.house_rules.bomber
            if kept or (report.flag("bomb") and not self._fumbled):
                self._recorder.excuse(len(self._recorder.rolls))

    def _skill_used(self, report: Report) -> None:
        recorder, use = self._recorder, report.text("skillUse")
        if use in _EXCUSES:
            recorder.excuse(recorder.latest(_EXCUSES[use], report.id("playerId")))
        elif use == "placeBall" and recorder.edition.name == "2025":  # Safe Pair of Hands
            self._gave_it_up = True

    def _is_active(self, player: str | None) -> bool:
        return self._recorder.side_of(player) == self._recorder.timeline.active
