"""Every report with dice, sent to the rule that counts it."""

import re
from collections.abc import Callable
from typing import Any

from luckstats.readers.fumbbl import specification as spec
from luckstats.readers.fumbbl.blocks import Blocks
from luckstats.readers.fumbbl.checks import Checks
from luckstats.readers.fumbbl.damage import Damage
from luckstats.readers.fumbbl.fields import Fields, text
from luckstats.readers.fumbbl.pitch import Handlers, Pitch
from luckstats.readers.fumbbl.roster import Roster
from luckstats.readers.fumbbl.stream import Report, Stream
from luckstats.readers.fumbbl.turns import Turns
from luckstats.readers.recorder import Recorder

_ROLL_FIELD = re.compile(r"(?!minimum|.*[rR]e[rR]oll)(?:.*Roll|roll)")


class Play:
    def __init__(
        self, recorder: Recorder, game: Fields, log: list[Any], *, claws_stack: bool
    ) -> None:
        self._recorder = recorder
        self._stream = stream = Stream(log, spec.CHANGES)
        hired: list[Fields] = [
            report for report in stream.reports if report.name == "<player added>"
        ]
        self._roster = roster = Roster(recorder, game, hired)
        self._pitch = pitch = Pitch(recorder, roster)
        self._turns = Turns(recorder, pitch)
        self._acting: str | None = None
        self._kicked_off = False
        self._checks = Checks(recorder, roster, pitch)
        self._blocks = Blocks(recorder, stream)
        self._damage = Damage(recorder, roster, pitch, self._blocks, claws_stack=claws_stack)
        self._changes: Handlers = {
            **pitch.handlers,
            **self._turns.handlers,
            "fieldModelAddIntensiveTraining": roster.train,
        }
        self._handlers: dict[str, Callable[[Report], None]] = {
            **self._checks.handlers,
            **dict.fromkeys(spec.ROLL_OFFS, self._roll_off),
            "<player added>": self._player_added,
            "playerAction": self._player_action,
            "startHalf": self._turns.start_half,
            "turnEnd": self._turn_end,
            "injury": self._damage.injury,
            "apothecaryRoll": self._damage.apothecary,
            "apothecaryChoice": self._damage.apothecary_choice,
            "block": self._blocks.announce,
            "blockRoll": lambda report: self._blocks.roll(self._acting, report),
            "blockReRoll": self._blocks.reroll_some,
            "blockChoice": self._blocks.choice,
            "kickoffScatter": self._kick,
            "skillUse": self._skill_use,
            "tentaclesShadowingRoll": self._tentacles_or_shadowing,
            "scatterPlayer": self._scatter_player,
            "secretWeaponBan": self._secret_weapons,
        }

    def read(self) -> None:
        self._damage.survey(self._stream.reports)
        turns, apply = self._turns, self._changes
        for reports, changes in self._stream.commands:
            for report in reports:
                self._report(report)
            # A command's changes are the result of its dice, so they come after them.
            for change in changes:
                key = text(change.get("modelChangeKey"), "modelChangeKey")
                apply[change["modelChangeId"]](key, change.get("modelChangeValue"))
            if turns.unsettled:
                turns.settle()

    def _report(self, report: Report) -> None:
        name = report.name
        if name not in spec.BEFORE_STANDING_UP:
            self._pitch.stand_up()
        if name in spec.AFTER_A_DRIVE:
            self._turns.end_drive_if_due(report)
        elif name == "reRoll":
            self._turns.spend_reroll(report)
        elif name == "kickoffResult":
            self._turns.kick(report)
        self._pitch.show()
        if name in self._handlers:
            self._handlers[name](report)
        elif name not in spec.LEFT_OUT and (self._kicked_off or name == "kickoffResult"):
            self._kicked_off = True
            self._pool(name, report)

    def _player_added(self, report: Report) -> None:
        player = report.part("player").text("playerId")
        if player in self._recorder.players and report.number("playerState") != spec.MISSING:
            self._pitch.enter(player)

    def _pool(self, name: str, report: Report) -> None:
        recorder, player = self._recorder, report.id("playerId")
        side = recorder.side_of(player)
        if name == "kickoffResult":
            recorder.pool("kickoff", report.dice("kickoffRoll"), recorder.timeline.active)
        elif name == "throwIn":
            thrown = report.dice("directionRoll") + report.dice("distanceRoll")
            recorder.pool("throw_in", thrown, recorder.timeline.active)
        elif name == "passDeviate" and report.has("rollScatterDistance"):
            recorder.pool("deviation", report.dice("rollScatterDistance"), recorder.timeline.active)
        elif name == "officiousRefRoll":
            recorder.pool("referee", report.dice("roll"), side, player)
        elif name == "oldPro":
            recorder.pool("old_pro", report.dice("roll"), side, player)
        elif name == "throwAtStallingPlayer":
            recorder.pool("stalling", report.dice("roll"), recorder.opposing(player))
        elif name == "masterChefRoll":
            side = self._roster.side_of_team(report.id("teamId"))
            recorder.pool("master_chef", report.dice("masterChefRoll"), side)
        else:
            count = sum(
                type(die) is int
                for key, value in report.raw.items()
                if _ROLL_FIELD.match(key)
                for die in (value if type(value) is list else [value])
                if die
            )
            recorder.not_counted(f"Dice in a report that we cannot judge, {name}", count)

    def _player_action(self, report: Report) -> None:
        if report.id("actingPlayerId") != self._acting:
            self._checks.new_activation()
        self._acting = report.id("actingPlayerId")
        self._blocks.close()
        self._recorder.activation(self._acting)

    def _turn_end(self, report: Report) -> None:
        self._recorder.turnover(stated=False)
        self._player_action(report)
        self._checks.end_of_drive(report)

    def _skill_use(self, report: Report) -> None:
        use = report.text("skillUse") if report.flag("used") else None
        if use in spec.REPEATS_THE_DIE:
            self._checks.expect_repeat()
        elif use == "reRollInjury":
            self._damage.expect_new_injury_dice()

    def _kick(self, report: Report) -> None:
        recorder = self._recorder
        self._turns.kick(report)
        nearby = self._stream.beside(report)
        used_kick = any(r.text("skill") == "Kick" and r.flag("used") for r in nearby)
        if not (used_kick and recorder.edition.name == "2025"):  # then it is a d3
            recorder.pool("deviation", report.dice("rollScatterDistance"), recorder.timeline.active)

    def _roll_off(self, report: Report) -> None:
        recorder = self._recorder
        if report.name == "extraReRoll" and recorder.edition.name == "2016":  # d3s
            return
        for side, which in enumerate(("Home", "Away")):
            recorder.pool("roll_off", report.dice(f"roll{which}"), side)
            # One die for each of a side's players, where high stuns them.
            recorder.pool("pitch_invasion", report.dice(f"rolls{which}"), 1 - side)

    def _tentacles_or_shadowing(self, report: Report) -> None:
        kind = "tentacles" if report.text("skill") == "Tentacles" else "shadowing"
        if thrown := report.dice("tentacleRoll"):
            side = self._recorder.side_of(self._acting)
            self._recorder.pool(f"{kind}_escape", thrown, side, self._acting)
        else:
            self._checks.record(
                kind, Fields({**report.raw, "playerId": report.id("defenderId")}, "")
            )

    def _scatter_player(self, report: Report) -> None:
        recorder, thrown = self._recorder, report.dice("rolls")
        if len(thrown) == 1 and "ball_and_chain" in recorder.skills_of(self._acting):
            recorder.pool("ball_and_chain", thrown, recorder.side_of(self._acting), self._acting)

    def _secret_weapons(self, report: Report) -> None:
        count = 2 * len(report.dice("rolls"))
        self._recorder.not_counted("Secret Weapon dice, recorded only as a total", count)
