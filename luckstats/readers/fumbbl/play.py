"""Every report with dice, sent to the rule that counts it."""

import re
from collections.abc import Callable

from luckstats.readers.fumbbl import specification as spec
from luckstats.readers.fumbbl.blocks import Blocks
from luckstats.readers.fumbbl.checks import Checks
from luckstats.readers.fumbbl.damage import Damage
from luckstats.readers.fumbbl.roster import Roster
from luckstats.readers.fumbbl.stream import SCORED, TRAINED, Json, Report, dice, following
from luckstats.readers.recorder import Recorder

_ROLL_FIELD = re.compile(r"(?!minimum|.*[rR]e[rR]oll)(?:.*Roll|roll)")


class Play:
    def __init__(self, recorder: Recorder, roster: Roster, *, claws_stack: bool) -> None:
        self._recorder, self._roster = recorder, roster
        self._acting: str | None = None
        self._kicked_off = False
        self._checks = Checks(recorder, roster)
        self._blocks = Blocks(recorder)
        self._damage = Damage(recorder, roster, self._blocks, claws_stack=claws_stack)
        self._handlers: dict[str, Callable[[Json], None]] = {
            **self._checks.handlers,
            **dict.fromkeys(spec.ROLL_OFFS, self._roll_off),
            SCORED: lambda fields: recorder.touchdown(None, fields["side"]),
            TRAINED: lambda fields: roster.train(fields["playerId"], fields["skill"]),
            "playerAction": self._player_action,
            "turnEnd": self._turn_end,
            "injury": self._damage.injury,
            "apothecaryRoll": self._damage.apothecary,
            "block": self._blocks.announce,
            "blockReRoll": self._blocks.reroll_some,
            "blockChoice": self._blocks.choice,
            "skillUse": self._skill_use,
            "tentaclesShadowingRoll": self._tentacles_or_shadowing,
            "scatterPlayer": self._scatter_player,
            "secretWeaponBan": self._secret_weapons,
        }

    def read(self, reports: list[Report]) -> None:
        self._damage.survey(reports)
        clock = None
        for index, (name, fields, now) in enumerate(reports):
            if now is not clock:
                self._recorder.timeline.set_clock(*(clock := now))
            if name in self._handlers:
                self._handlers[name](fields)
            elif name == "blockRoll":
                self._blocks.roll(self._acting, reports, index)
            elif name == "kickoffScatter":
                self._kick(reports, index)
            elif name not in spec.LEFT_OUT and (self._kicked_off or name == "kickoffResult"):
                self._kicked_off = True
                self._pool(name, fields)

    def _pool(self, name: str, fields: Json) -> None:
        recorder, player = self._recorder, fields.get("playerId")
        side = recorder.side_of(player)
        if name == "kickoffResult":
            recorder.pool("kickoff", dice(fields.get("kickoffRoll")), recorder.timeline.active)
        elif name == "throwIn":
            thrown = dice(fields.get("directionRoll")) + dice(fields.get("distanceRoll"))
            recorder.pool("throw_in", thrown, recorder.timeline.active)
        elif name == "passDeviate" and "rollScatterDistance" in fields:
            recorder.pool(
                "deviation", dice(fields["rollScatterDistance"]), recorder.timeline.active
            )
        elif name == "officiousRefRoll":
            recorder.pool("referee", dice(fields.get("roll")), side, player)
        elif name == "oldPro":
            recorder.pool("old_pro", dice(fields.get("roll")), side, player)
        elif name == "throwAtStallingPlayer":
            recorder.pool("stalling", dice(fields.get("roll")), recorder.opposing(player))
        elif name == "masterChefRoll":
            side = self._roster.side_of_team(fields.get("teamId"))
            recorder.pool("master_chef", dice(fields.get("masterChefRoll")), side)
        else:
            count = sum(
                type(die) is int
                for key, value in fields.items()
                if _ROLL_FIELD.match(key)
                for die in dice(value)
            )
            recorder.not_counted(f"Dice in a report that we cannot judge, {name}", count)

    def _player_action(self, fields: Json) -> None:
        if fields.get("actingPlayerId") != self._acting:
            self._checks.new_activation()
        self._acting = fields.get("actingPlayerId")
        self._blocks.close()
        self._recorder.activation(self._acting)

    def _turn_end(self, fields: Json) -> None:
        if not fields.get("playerIdTouchdown"):
            self._recorder.turnover(stated=False)
        self._player_action({})
        self._checks.end_of_drive(fields)

    def _skill_use(self, fields: Json) -> None:
        use = fields.get("skillUse") if fields.get("used") else None
        if use in spec.REPEATS_THE_DIE:
            self._checks.expect_repeat()
        elif use == "reRollInjury":
            self._damage.expect_new_injury_dice()

    def _kick(self, reports: list[Report], index: int) -> None:
        recorder = self._recorder
        rest = list(following(reports, index, spec.ENDS_A_BLOCK))
        kicking = next(
            (r.clock.active for r in rest if r.name == "kickoffResult"), recorder.timeline.active
        )
        nearby = reports[max(index - 1, 0) : index + 2]
        used_kick = any(r.fields.get("skill") == "Kick" and r.fields.get("used") for r in nearby)
        if not (used_kick and recorder.edition.name == "2025"):  # then it is a d3
            distance = reports[index].fields.get("rollScatterDistance")
            recorder.pool("deviation", dice(distance), kicking)

    def _roll_off(self, fields: Json) -> None:
        recorder = self._recorder
        if fields["reportId"] == "extraReRoll" and recorder.edition.name == "2016":  # d3s
            return
        for side, which in enumerate(("Home", "Away")):
            recorder.pool("roll_off", dice(fields.get(f"roll{which}")), side)
            # One die for each of a side's players, where high stuns them.
            recorder.pool("pitch_invasion", dice(fields.get(f"rolls{which}")), 1 - side)

    def _tentacles_or_shadowing(self, fields: Json) -> None:
        kind = "tentacles" if fields.get("skill") == "Tentacles" else "shadowing"
        if thrown := dice(fields.get("tentacleRoll")):
            side = self._recorder.side_of(self._acting)
            self._recorder.pool(f"{kind}_escape", thrown, side, self._acting)
        else:
            self._checks.record(kind, {**fields, "playerId": fields.get("defenderId")})

    def _scatter_player(self, fields: Json) -> None:
        recorder, thrown = self._recorder, dice(fields.get("rolls"))
        if len(thrown) == 1 and "ball_and_chain" in recorder.skills_of(self._acting):
            recorder.pool("ball_and_chain", thrown, recorder.side_of(self._acting), self._acting)

    def _secret_weapons(self, fields: Json) -> None:
        count = 2 * len(dice(fields.get("rolls")))
        self._recorder.not_counted("Secret Weapon dice, recorded only as a total", count)
