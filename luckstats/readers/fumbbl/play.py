"""One pass over a replay, which sends each report and each change to the part that reads it."""

from collections.abc import Callable
from typing import Any

from luckstats.model import Kind
from luckstats.readers.fumbbl import specification as spec
from luckstats.readers.fumbbl.blocks import Blocks, injury_type
from luckstats.readers.fumbbl.checks import Checks
from luckstats.readers.fumbbl.damage import Damage
from luckstats.readers.fumbbl.fields import Fields, text
from luckstats.readers.fumbbl.options import Options
from luckstats.readers.fumbbl.pitch import Pitch
from luckstats.readers.fumbbl.pools import Pools
from luckstats.readers.fumbbl.roster import Roster
from luckstats.readers.fumbbl.scene import Scene
from luckstats.readers.fumbbl.stream import PLAYER_ADDED, Handlers, Report, Stream
from luckstats.readers.fumbbl.turnovers import Turnovers
from luckstats.readers.fumbbl.turns import Turns
from luckstats.readers.recorder import Recorder


class Play:
    def __init__(self, recorder: Recorder, options: Options, game: Fields, log: list[Any]) -> None:
        has_dialog_dice = options.edition.name != "2016"
        stream = Stream(log, spec.CHANGES | {spec.DIALOG} if has_dialog_dice else spec.CHANGES)
        roster = Roster(recorder, game, [r for r in stream.reports if r.name == PLAYER_ADDED])
        pitch = Pitch(recorder, roster)
        self._turnovers = Turnovers(recorder, pitch)
        turns = Turns(recorder, pitch, self._turnovers)
        self._scene = scene = Scene(recorder, options, stream, roster, pitch, turns)
        self._checks, self._blocks, self._pools = Checks(scene), Blocks(scene), Pools(scene)
        self._damage = Damage(scene, self._blocks)
        self._changes: Handlers = {
            **pitch.handlers,
            **turns.handlers,
            **roster.handlers,
            spec.DIALOG: self._blocks.dialog,
        }
        self._reports: dict[str, Callable[[Report], None]] = {
            **self._checks.handlers,
            **self._pools.handlers,
            PLAYER_ADDED: self._player_added,
            "playerAction": self._player_action,
            "startHalf": turns.start_half,
            "turnEnd": self._turn_end,
            "injury": self._injury,
            "apothecaryRoll": self._damage.apothecary,
            "apothecaryChoice": self._damage.apothecary_choice,
            "block": self._announce_block,
            "blockRoll": self._blocks.roll,
            "blockReRoll": self._blocks.reroll_some,
            "blockChoice": self._blocks.choice,
            "skillUse": self._skill_use,
            "scatterPlayer": self._scatter_player,
        }

    def read(self) -> None:
        turns, apply = self._scene.turns, self._changes
        for reports, changes in self._scene.stream.commands:
            for report in reports:
                self._report(report)
            # A command's changes are the result of its dice, so they come after them.
            for change in changes:
                key = change.get("modelChangeKey")
                if type(key) is not str:
                    key = text(key, "modelChangeKey")
                apply[change["modelChangeId"]](key, change.get("modelChangeValue"))
            if turns.unsettled:
                turns.settle()
        self._scene.stream.close()

    def _report(self, report: Report) -> None:
        scene, name = self._scene, report.name
        scene.stream.latest = report
        if name in spec.LEFT_OUT:
            return
        if name not in spec.BEFORE_STANDING_UP:
            scene.pitch.stand_up()
        if name in spec.AFTER_A_DRIVE:
            scene.turns.end_drive_if_due(report)
        if name != "playerAction":
            scene.pitch.show()
            self._turnovers.watch(report)
        self._reports.get(name, self._pools.unknown)(report)

    def _player_added(self, report: Report) -> None:
        player = report.part("player").text("playerId")
        if player in self._scene.recorder.players and report.number("playerState") != spec.MISSING:
            self._scene.pitch.enter(player)

    def _player_action(self, report: Report) -> None:
        scene, player = self._scene, report.id("actingPlayerId")
        if player != scene.acting:
            self._checks.new_activation()
            scene.began_prone = scene.pitch.is_down(player)
        scene.acting, scene.blitzing = player, "blitz" in report.text("playerAction").lower()
        self._blocks.close()
        scene.recorder.activation(player)
        self._turnovers.new_action()

    def _turn_end(self, report: Report) -> None:
        self._turnovers.end_turn()
        self._player_action(report)
        self._checks.end_of_drive(report)

    def _announce_block(self, report: Report) -> None:
        self._checks.block_thrown()
        self._blocks.announce(report)

    def _injury(self, report: Report) -> None:
        if injury_type(report) == "dropDodge":
            self._checks.dodge_failed()
        self._damage.injury(report)

    def _skill_use(self, report: Report) -> None:
        use = report.text("skillUse") if report.flag("used") else ""
        if use in spec.REPEATS_THE_DIE:
            self._checks.expect_repeat()
        elif use == "reRollArmour":
            self._damage.expect_new_armour_dice()
        elif use == "reRollInjury":
            self._damage.expect_new_injury_dice()
        elif use and report.text("skill") == "Diving Tackle":
            self._checks.diving_tackle()

    def _scatter_player(self, report: Report) -> None:
        """A Ball & Chain's step is a d6. A thrown player's scatter is on d8s."""
        recorder, player, thrown = self._scene.recorder, self._scene.acting, report.dice("rolls")
        if len(thrown) == 1 and "ball_and_chain" in recorder.skills_of(player):
            self._blocks.close()  # whoever they run over next is not hurt by their last block
            recorder.pool(Kind.BALL_AND_CHAIN, thrown, recorder.side_of(player), player)
