"""Dice that have no target, and count in the d6 pool alone."""

import re
from collections.abc import Callable
from functools import partial

from luckstats.games.blood_bowl.board import CHEERED_ON
from luckstats.model import (
    LENGTH,
    OVERTIME,
    WIDTH,
    Drift,
    Fans,
    KickoffEvent,
    KickoffResult,
    Kind,
    RollOff,
)
from luckstats.readers.fumbbl import specification as spec
from luckstats.readers.fumbbl.ball import Ball, thrown_in_from
from luckstats.readers.fumbbl.commands import Fields, Report
from luckstats.readers.fumbbl.context import Context
from luckstats.readers.fumbbl.roster import skill_name

_ROLL_FIELD = re.compile(r"(?!minimum|.*[rR]e[rR]oll)(?:.*Roll|roll)")
_CORNERS = frozenset((x, y) for x in (0, LENGTH - 1) for y in (0, WIDTH - 1))


class Pools:
    def __init__(self, context: Context, ball: Ball, game: Fields) -> None:
        self._teams = game.part("teamHome"), game.part("teamAway")
        self._result = KickoffEvent.OTHER
        self._context, self._recorder, self._ball = context, context.recorder, ball
        self.kicked_off = False
        """Dice before the first kickoff are nobody's."""
        self.handlers: dict[str, Callable[[Report], None]] = {
            **{name: partial(self._pool, *how) for name, how in spec.POOLED.items()},
            **dict.fromkeys(spec.ROLL_OFFS, self._roll_off),
            "spectators": self._fame,
            "fanFactor": self._fan_factor,
            "kickoffScatter": self._kick,
            "kickoffResult": self._kickoff_table,
            "throwIn": self._throw_in,
            "swoopPlayer": self._swoop,
            "secretWeaponBan": self._secret_weapons,
        }

    def unknown(self, report: Report) -> None:
        if not self.kicked_off:
            return
        count = 0
        for name, value in report.raw.items():
            if _ROLL_FIELD.match(name):
                values = value if isinstance(value, list) else [value]
                count += len([die for die in values if type(die) is int and die])
        self._recorder.not_counted(f"Dice in a report that we cannot judge, {report.name}", count)

    def _pool(self, kind: Kind, field: str, report: Report) -> None:
        """Pool the dice for the player or team named, or else for the side that is playing."""
        recorder, player = self._recorder, report.id("playerId") or report.id("kickingPlayerId")
        side: int | None = recorder.timeline.active
        if player:
            side = recorder.side_of(player)
        elif report.has("teamId"):
            side = self._context.roster.side_of_team(report.id("teamId"))
        elif self._context.acting:
            side = recorder.side_of(self._context.acting)
        if self.kicked_off:
            recorder.pool(kind, report.dice(field), side, player)

    def _fame(self, report: Report) -> None:
        for side, which in enumerate(("Home", "Away")):
            self._recorder.timeline.note(Fans, side, bonus=report.number(f"fame{which}"))

    def _fan_factor(self, report: Report) -> None:
        if (side := self._context.roster.side_of_team(report.id("teamId"))) is not None:
            self._recorder.timeline.note(Fans, side, bonus=report.number("dedicatedFansResult"))

    def _kick(self, report: Report) -> None:
        context = self._context
        context.turns.kick(report)
        nearby = context.log.neighbours(report)
        used_kick = next((r for r in nearby if r.text("skill") == "Kick" and r.flag("used")), None)
        is_a_d3 = used_kick and context.options.kick_is_a_d3
        self._ball.kick(report, used_kick, Drift.SHORT_DEVIATION if is_a_d3 else Drift.DEVIATION)
        if not is_a_d3:
            distance = report.dice("rollScatterDistance")
            self._recorder.pool(Kind.DEVIATION, distance, context.turns.playing)

    def _kickoff_table(self, report: Report) -> None:
        context = self._context
        context.turns.kick(report)
        self.kicked_off = True
        if context.turns.half < OVERTIME or context.options.overtime_kickoff_is_rolled:
            self._recorder.pool(Kind.KICKOFF, report.dice("kickoffRoll"), context.turns.playing)
        if written := report.text("kickoffResult"):
            self._result = spec.KICKOFF_RESULTS.get(skill_name(written), KickoffEvent.OTHER)
            self._recorder.timeline.note(KickoffResult, context.turns.playing, result=self._result)

    def _roll_off(self, report: Report) -> None:
        recorder = self._recorder
        dice = (*report.dice("rollHome"), *report.dice("rollAway"))
        if len(dice) == 2 and report.name != "penaltyShootout":
            field = spec.STAFF.get(self._result)
            staff = tuple(team.number(field) if field else 0 for team in self._teams)
            recorder.timeline.note(RollOff, self._context.turns.playing, dice=dice, staff=staff)
        if report.name == "extraReRoll" and recorder.edition.name == "2016":  # d3s
            return
        with_mascots = map(self._context.roster.side_of_team, report.texts(spec.REROLLED_A_ONE))
        rerolled = set(with_mascots)
        for side, which in enumerate(("Home", "Away")):
            if side in rerolled:
                recorder.pool(Kind.ROLL_OFF, [1], side)
            recorder.pool(Kind.ROLL_OFF, report.dice(f"roll{which}"), side)
            # One die for each of a side's players, where high stuns them.
            recorder.pool(Kind.PITCH_INVASION, report.dice(f"rolls{which}"), 1 - side)
        roster = self._context.roster
        for team in report.texts("teamIdsAdditionalAssist"):
            roster.mark_side(roster.side_of_team(team), CHEERED_ON, on=True)

    def _throw_in(self, report: Report) -> None:
        thrown = report.dice("distanceRoll")
        is_a_d3 = self._recorder.edition.name == "2025" and thrown_in_from(report) in _CORNERS
        if not is_a_d3:
            thrown = report.dice("directionRoll") + thrown
        self._recorder.pool(Kind.THROW_IN, thrown, self._recorder.timeline.active)

    def _swoop(self, report: Report) -> None:
        """A d6 for each square's direction in 2016, a d3 in 2020, and a d6 of squares in 2025."""
        self._pool(
            Kind.SWOOP, "distance" if self._context.options.swoop_is_a_d6 else "rolls", report
        )

    def _secret_weapons(self, report: Report) -> None:
        count = 2 * len(report.dice("rolls"))
        self._recorder.not_counted("Secret Weapon dice, recorded only as a total", count)
