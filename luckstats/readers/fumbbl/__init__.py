"""FUMBBL replays, under the 2016, 2020 and 2025 rules."""

import json
import re
import sys
from collections.abc import Callable
from dataclasses import replace
from itertools import accumulate
from typing import Any

from luckstats import limits
from luckstats.errors import ReadError, TooLargeError
from luckstats.games.blood_bowl import casualties
from luckstats.games.blood_bowl.board import CHEERED_ON
from luckstats.model import CoinToss, Kind, Match, Side
from luckstats.readers.fumbbl import capture
from luckstats.readers.fumbbl import specification as spec
from luckstats.readers.fumbbl.ball import Ball
from luckstats.readers.fumbbl.blocks import Blocks, injury_type
from luckstats.readers.fumbbl.checks import Checks
from luckstats.readers.fumbbl.choices import Choices
from luckstats.readers.fumbbl.commands import (
    PLAYER_ADDED,
    UNZAPPED,
    ZAPPED,
    CommandLog,
    Fields,
    Handlers,
    Report,
    added_players,
    text,
)
from luckstats.readers.fumbbl.context import Context, Options
from luckstats.readers.fumbbl.damage import DamageReader
from luckstats.readers.fumbbl.moves import Moves
from luckstats.readers.fumbbl.pitch import Pitch
from luckstats.readers.fumbbl.pools import Pools
from luckstats.readers.fumbbl.roster import Roster
from luckstats.readers.fumbbl.turnovers import Turnovers, house_rules
from luckstats.readers.fumbbl.turns import Turns
from luckstats.readers.recorder import Recorder

_LATER_CHANGES = (spec.DIALOG, "gameSetPassCoordinate", "actingPlayerMarkSkillUsed")
"""Changes whose handlers are made after the `CommandLog`, which needs their names first."""
_BRACKETS = {ord("["): 1, ord("{"): 1, ord("]"): -1, ord("}"): -1}


def claims(data: bytes) -> bool:
    """Whether this is JSON, which no other format is."""
    return bool(re.match(rb'\s*(?:\{|\[\s*[\[\]{"\d])', data))


def read(data: bytes) -> Match:
    game, log, live = _game_and_commands(_parse(data))
    options = Options(game)
    recorder = Recorder(options.edition)
    if options.unknown_rules:
        recorder.notices.append(
            f"This match was played under rules that luckstats does not know yet "
            f"({options.unknown_rules}). It was read under the {options.edition.name} rules, "
            "so some odds may be wrong."
        )
    dispatcher = _Dispatcher(recorder, options, game, log)
    if live:
        dispatcher.join(game)
    dispatcher.read()
    home, away = _side(game, "Home"), _side(game, "Away")
    if live:
        home, away = _with_live_result(home, 0, recorder), _with_live_result(away, 1, recorder)
    return recorder.match(
        "fumbbl",
        (home, away),
        date=options.date,
        test_game=game.flag("testing"),
    )


def _game_and_commands(parsed: Any) -> tuple[Fields, list[Any], bool]:
    """The game, its commands, and whether the game is as it stood before them, and not after."""
    if isinstance(parsed, dict):
        if parsed.get("game") and "gameLog" in parsed:
            log = Fields(parsed["gameLog"], "gameLog").items("commandArray")
            return Fields(parsed["game"], "game"), log, False
        if captured := capture.as_replay(Fields(parsed, "capture")):
            return captured
    raise ReadError("it is JSON, but not a FUMBBL replay: it lacks `game` or `gameLog`")


class _Dispatcher:
    """One pass over a replay, which sends each report and change to the part that reads it."""

    def __init__(self, recorder: Recorder, options: Options, game: Fields, log: list[Any]) -> None:
        recorder.house_rules = house_rules(options.settings, options.edition.name)
        roster = Roster(recorder, game, added_players(log))
        pitch = Pitch(recorder, roster)
        self._turnovers = Turnovers(recorder, pitch)
        turns = Turns(recorder, pitch, self._turnovers)
        pitch.board.overtime_if_drawn = options.overtime
        self._changes: Handlers = pitch.handlers | turns.handlers | roster.handlers
        commands = CommandLog(log, {*self._changes, *Moves.CHANGES, *_LATER_CHANGES})
        self._context = context = Context(recorder, options, commands, roster, pitch, turns)
        self._checks, self._blocks, self._ball = Checks(context), Blocks(context), Ball(context)
        self._pools, self._choices = Pools(context, self._ball, game), Choices(context)
        self._damage = DamageReader(context, self._blocks)
        self._moves = Moves(context)
        self._changes |= self._moves.handlers
        self._changes |= {
            spec.DIALOG: self._dialog,
            "gameSetPassCoordinate": self._aim,
            "actingPlayerMarkSkillUsed": self._mark_skill_used,
        }
        self._reports: dict[str, Callable[[Report], None]] = {
            **self._checks.handlers,
            **self._pools.handlers,
            PLAYER_ADDED: self._player_added,
            ZAPPED: roster.zap,
            UNZAPPED: roster.unzap,
            "receiveChoice": self._coin_toss,
            "scatterBall": lambda _: None,  # its dice are d8s
            "playerAction": self._player_action,
            "weather": lambda report: pitch.set_weather(report.text("weather")),
            "startHalf": turns.start_half,
            "turnEnd": self._turn_end,
            "injury": self._injury,
            "apothecaryRoll": self._damage.apothecary,
            "apothecaryChoice": self._damage.apothecary_choice,
            "block": self._announce_block,
            "blockRoll": self._blocks.roll,
            "blockReRoll": self._blocks.reroll_some,
            "blockChoice": self._block_choice,
            "skillUse": self._skill_use,
            "scatterPlayer": self._scatter_player,
        }

    def join(self, game: Fields) -> None:
        """Take the score and the half from a game that may be under way already."""
        self._context.recorder.timeline.score = capture.scores(game)
        self._pools.kicked_off = game.number("half") > 0

    def read(self) -> None:
        turns, moves, apply = self._context.turns, self._moves, self._changes
        for reports, changes in self._context.log.commands:
            for report in reports:
                self._report(report)
            # A command's changes are the result of its dice, so they come after them.
            for change in changes:
                key = change.get("modelChangeKey")
                if type(key) is not str:
                    key = text(key, "modelChangeKey")
                apply[change["modelChangeId"]](key, change.get("modelChangeValue"))
            if moves.count_rose:
                moves.pay_for_block()
            if turns.clock_changed:
                turns.update_clock()
        self._context.roster.close()
        self._context.log.close()

    def _report(self, report: Report) -> None:
        context, name = self._context, report.name
        context.log.latest = report
        if name in spec.LEFT_OUT:
            return
        if name not in spec.NO_SIGN_OF_ACTING:
            self._moves.watch(report)
        self._choices.watch(report)
        if name in spec.AFTER_A_DRIVE:
            context.turns.end_drive_if_due(report)
        if name != "playerAction":
            context.pitch.update_board()
            self._turnovers.watch(report)
        if watcher := self._ball.watchers.get(name):
            watcher(report)
        self._reports.get(name, self._pools.unknown)(report)
        if name == "interceptionRoll":
            self._ball.intercepted(report)

    def _dialog(self, key: str, value: Any) -> None:
        if type(value) is dict and "blockRolls" in value:
            self._moves.start_acting()
            self._blocks.dialog(key, value)
        self._choices.dialog(value)

    def _aim(self, key: str, value: Any) -> None:
        if value:
            self._moves.start_acting()
        self._ball.aim(key, value)

    def _mark_skill_used(self, key: str, value: Any) -> None:
        self._moves.start_acting()
        self._choices.mark_used(key, value)

    def _coin_toss(self, report: Report) -> None:
        """Note the winner of the coin toss, who chooses which side receives."""
        if (side := self._context.roster.side_of_team(report.id("teamId"))) is not None:
            self._context.recorder.timeline.note(CoinToss, side)

    def _block_choice(self, report: Report) -> None:
        context = self._context
        self._blocks.choice(report)
        context.roster.mark_side(context.recorder.side_of(context.acting), CHEERED_ON, on=False)

    def _player_added(self, report: Report) -> None:
        player = report.part("player").text("playerId")
        if (
            player in self._context.recorder.players
            and report.number("playerState") != spec.MISSING
        ):
            self._context.pitch.enter(player)

    def _player_action(self, report: Report) -> None:
        context, player = self._context, report.id("actingPlayerId")
        if player != context.acting:
            self._checks.new_activation()
            context.began_prone = context.pitch.is_down(player)
        context.acting = player
        self._blocks.close()
        self._moves.select(report)
        self._choices.new_action()
        self._ball.new_action()
        context.recorder.activation(player)
        self._turnovers.new_action()

    def _turn_end(self, report: Report) -> None:
        self._turnovers.end_turn()
        self._moves.end_turn()
        if position := self._context.recorder.timeline.position():  # nobody is active in a kickoff
            self._context.roster.mark_side(position.active, CHEERED_ON, on=False)
        self._player_action(report)
        self._checks.end_of_drive(report)

    def _announce_block(self, report: Report) -> None:
        self._checks.block_thrown()
        self._blocks.announce(report)

    def _injury(self, report: Report) -> None:
        if injury_type(report).startswith("drop"):
            self._checks.move_failed()
        self._damage.injury(report)

    def _skill_use(self, report: Report) -> None:
        if report.flag("used") and (use := report.text("skillUse")):
            self._checks.skill_used(use, report)
            self._damage.skill_used(use)

    def _scatter_player(self, report: Report) -> None:
        """A Ball & Chain's step is a d6. A thrown player's scatter is on d8s."""
        recorder, player, thrown = (
            self._context.recorder,
            self._context.acting,
            report.dice("rolls"),
        )
        if len(thrown) == 1 and "ball_and_chain" in recorder.skills_of(player):
            self._blocks.close()  # whoever they run over next is not hurt by their last block
            recorder.pool(Kind.BALL_AND_CHAIN, thrown, recorder.side_of(player), player)


def _parse(data: bytes) -> Any:
    limits.enforce_size(len(data), limits.TEXT_BYTES, "JSON")
    if len(data) > limits.JSON_VALUES:
        limits.enforce(sum(map(data.count, (b",", b"[", b"{"))), limits.JSON_VALUES, "JSON values")
    try:
        # A browser's own stack overflows before Python sees the danger, and that is fatal.
        if sys.platform == "emscripten" and _nesting(data) > limits.JSON_NESTING_IN_A_BROWSER:
            raise RecursionError
        return json.loads(data.decode("utf-8", "replace"))
    except RecursionError:
        raise TooLargeError("too large: its JSON is nested too deep to parse") from None
    except json.JSONDecodeError as error:
        if error.msg == "Extra data" and b'"gameLog"' not in data:  # such as JSON lines
            raise ReadError("it is not a Blood Bowl replay, a roll log or a drive log") from None
        raise ReadError(f"its JSON is cut off or damaged, at character {error.pos:,}") from None
    except ValueError:
        raise ReadError("the replay is damaged: a number has thousands of digits") from None


def _nesting(data: bytes) -> int:
    """How deep the JSON is nested, roughly: brackets within strings count too."""
    brackets = data.translate(None, bytes(byte for byte in range(256) if byte not in _BRACKETS))
    return max(accumulate(map(_BRACKETS.__getitem__, brackets)), default=0)


def _side(game: Fields, which: str) -> Side:
    team = Fields(game.raw.get(f"team{which}"), f"team{which}")
    result = game.part("gameResult").part(f"teamResult{which}")
    score = result.raw.get("score")
    credited = [
        p.number("casualties") for p in result.parts("playerResults") if p.has("casualties")
    ]
    return Side(
        coach=team.text("coach"),
        team=team.text("teamName"),
        race=team.text("race"),
        score=score if type(score) is int and 0 <= score < 1000 else None,
        casualties=sum(credited) if credited and min(credited) >= 0 else None,
    )


def _with_live_result(side: Side, index: int, recorder: Recorder) -> Side:
    """A game that was watched live gives its result only as it stood when the watcher joined."""
    caused = (side.casualties or 0) + casualties.from_rolls(recorder.rolls, index)
    return replace(side, score=recorder.timeline.score[index], casualties=caused)
