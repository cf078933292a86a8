"""Blood Bowl 2 replays, from clients 2.x and 3.x."""

from dataclasses import replace
from xml.etree.ElementTree import Element

from luckstats.errors import ReadError
from luckstats.games.blood_bowl.blocks import FACES
from luckstats.games.blood_bowl.editions import EDITIONS
from luckstats.games.blood_bowl.kinds import HURTS_ITS_SUBJECT
from luckstats.model import Action, CoinToss, Concession, Fans, KickoffEvent, Match, Side
from luckstats.readers import xml
from luckstats.readers.bb2 import specification as spec
from luckstats.readers.bb2.choices import ChoiceReader
from luckstats.readers.bb2.damage import DamageReader
from luckstats.readers.bb2.kickoff import read_kickoff
from luckstats.readers.bb2.moves import MoveReader
from luckstats.readers.bb2.pitch import Pitch
from luckstats.readers.bb2.steps import (
    ACTION_SPENT,
    ANSWER,
    COIN_TOSS,
    END_OF_TURN,
    KICKOFF_TABLE,
    BoardState,
    Record,
    Steps,
    competition_name,
    plain_name,
)
from luckstats.readers.fields import iso_date, version_notices
from luckstats.readers.modifiers import DIVING_TACKLE, was_overturned
from luckstats.readers.pieces import square_at
from luckstats.readers.recorder import Recorder
from luckstats.readers.xml import number

_LOOK_AHEAD = 12


def claims(data: bytes) -> bool:
    """Ask Blood Bowl 3 first: it has the same root element."""
    return xml.root_name(data) == b"Replay"


def read(data: bytes) -> Match:
    steps = Steps()
    infos = row = None
    version = ""
    for step in xml.children(data):
        if step.tag == "ReplayStep":
            infos = step.find("GameInfos") if infos is None else infos
            row = step.find("RulesEventGameFinished/MatchResult/Row") if row is None else row
            steps.add(step)
        elif step.tag == "ClientVersion":
            version = step.text or ""
    if infos is None or len(steps.teams) != 2:
        raise ReadError("the replay is damaged: it does not name two teams")

    coaches = {number(coach, "Slot"): coach for coach in infos.iterfind("CoachesInfos/CoachInfos")}
    sides = [_side(team, coaches.get(slot)) for slot, team in enumerate(steps.teams)]
    if row is not None:
        sides = [_with_result(sides[0], row, "Home"), _with_result(sides[1], row, "Away")]
    recorder = Recorder(EDITIONS["2016"])
    recorder.notices += version_notices("Blood Bowl 2", version, spec.NEWEST_VERSION, "2016")
    for player in steps.players.values():
        recorder.add_player(player)
    for side, team in enumerate(steps.teams):
        recorder.timeline.note(Fans, side, bonus=number(team, "Fame"))
    overtime = number(infos, "RowCompetition/IdCompetitionTypes") == spec.KNOCKOUT
    _RollReader(recorder, steps, overtime=overtime).read()
    if row is not None and (conceded := _who_conceded(row)) is not None:
        recorder.timeline.note(Concession, conceded)
    date = None if row is None else iso_date(row.findtext("Finished", "").strip())
    return recorder.match("bb2", sides, competition=competition_name(infos), date=date)


def _with_result(side: Side, row: Element, which: str) -> Side:
    """The casualties inflicted include the dead."""
    casualties = number(row, f"{which}InflictedCasualties")
    return replace(side, score=number(row, f"{which}Score"), casualties=casualties)


def _who_conceded(row: Element) -> int | None:
    """A side that concedes gives its Most Valuable Player award to the other."""
    return {(0, 2): 0, (2, 0): 1}.get((number(row, "HomeMVP"), number(row, "AwayMVP")))


def _side(team: Element, coach: Element | None) -> Side:
    login = "" if coach is None else plain_name(coach, "Login")
    race = number(team, "Data/IdRace")
    return Side(
        coach=login,
        team=plain_name(team, "Data/Name"),
        race=spec.RACES.get(race, "Mixed" if race >= spec.FIRST_MIXED_RACE else ""),
        score=number(team, "Touchdown"),
        computer=login == "AI",
    )


class _RollReader:
    """Decides which records hold new dice, and what single dice and block dice needed."""

    def __init__(self, recorder: Recorder, steps: Steps, *, overtime: bool) -> None:
        self._recorder, self._records, self._teams = recorder, steps.records, steps.teams
        self._damage = DamageReader(recorder)
        self._half = 1
        self._kicking_side: int | None = None
        self._defender: str | None = None
        self._pitch = Pitch(recorder)
        self._pitch.pieces.board.overtime_if_drawn = overtime
        self._moves = MoveReader(recorder, self._pitch.pieces)
        self._choices = ChoiceReader(recorder, self._pitch.pieces)
        self._broke_tackle = self._scored = self._reroll_refused = self._block_counts = False
        self._last_turn: tuple[int, int] | None = None
        """The side and number of the drive's latest turn."""

    def read(self) -> None:
        timeline = self._recorder.timeline
        look_ahead_records, read = list(filter(_seen_by_look_ahead, self._records)), 0
        for record in self._records:
            # Both sides act at a kickoff, and one's counter may be a turn behind.
            timeline.set_clock(self._half, max(record.turn, timeline.turn), record.active)
            if record.board_before:
                self._moves.before_board(record.board_before)
                self._pitch.set_up(record.board_before)
            if record.action != spec.STEP_ACTION:
                self._read_event(record)
            read += _seen_by_look_ahead(record)
            if record.action >= 0:
                self._moves.before(record)
                if record.dice:
                    self._read_roll(record, look_ahead_records[read : read + _LOOK_AHEAD])
                self._moves.after(record)
                if record.roll_type:
                    self._choices.after(record)
            if record.board_after:
                self._new_phase(record.board_after)

    def _read_roll(self, record: Record, ahead: list[Record]) -> None:
        asks_for_a_reroll = record.roll_type in (spec.LONER, spec.PRO)
        if self._reroll_refused and not asks_for_a_reroll and record.status != spec.FIRST_TRY:
            record.status = spec.OLD_DICE
        self._reroll_refused = asks_for_a_reroll and record["ResultType"] != spec.PASSED
        self._choices.before_roll(record)
        if record.roll_type not in spec.LEFT_OUT:
            self._pitch.before_roll(record)
            self._read_dice(record, ahead)
            self._pitch.after_roll(record, self._defender)

    def _read_event(self, record: Record) -> None:
        """What a record says apart from its dice."""
        recorder = self._recorder
        if record.action == spec.ACTIVATION:
            self._activation(record.player)
        elif record.action == spec.KICK_ACTION:
            self._kick(record.player)
        elif record.action == spec.TOUCHDOWN_ACTION:
            self._scored = True
            recorder.touchdown(record.player)
        elif record.action == spec.REFEREE_ACTION:
            if record.completed and record["ResultType"] == spec.TURNOVER:
                self._pitch.send_off(record.player)
        elif record.roll_type in (spec.KO_RECOVERY, spec.MASTER_CHEF):
            recorder.timeline.end_drive()  # they come before the event that ends the turn
        elif record.element.tag == END_OF_TURN:
            self._end_turn(record)
        elif record.element.tag == KICKOFF_TABLE:
            result = read_kickoff(recorder, record.element, self._kicking_side, self._teams)
            self._damage.kickoff_event()
            self._moves.moves_shown_on_the_board = result == KickoffEvent.PERFECT_DEFENCE
        elif record.element.tag == ANSWER:
            self._choices.answer(record)
        elif record.element.tag == ACTION_SPENT:
            self._moves.declare(str(record["PlayerId"]), spec.ACTIONS.get(record["ActionType"]))
        elif record.element.tag == COIN_TOSS:
            recorder.timeline.note(CoinToss, int(record["ChosingTeam"] == 1))

    def _activation(self, player: str | None) -> None:
        self._moves.activation(player)
        self._recorder.activation(player)
        self._damage.activation(player)
        self._pitch.activation(player)
        self._broke_tackle = False

    def _kick(self, kicker: str | None) -> None:
        self._kicking_side, self._last_turn = self._recorder.side_of(kicker), None
        if self._kicking_side is not None:
            self._recorder.timeline.kickoff(self._kicking_side)

    def _new_phase(self, board: BoardState) -> None:
        timeline = self._recorder.timeline
        self._pitch.set_up(board)
        if board.phase != spec.IN_PLAY:
            timeline.end_drive()
        elif self._last_turn != (board.active, board.turn):
            self._last_turn = board.active, board.turn
            timeline.start_turn(self._half, board.turn, board.active)

    def _read_dice(self, record: Record, ahead: list[Record]) -> None:
        recorder, roll_type = self._recorder, record.roll_type
        self._damage.note(record)
        if roll_type == spec.BLOCK:
            self._block(record)
        elif roll_type in spec.DAMAGE:
            self._damage.add(record, ahead, self._pitch.pieces.player_on(square_at(record.cell)))
        elif record.status == spec.OLD_DICE:
            return
        elif roll_type in spec.CHECKS and len(record.dice) == 1:
            self._check(record, ahead)
        elif roll_type in spec.ESCAPES:
            acting = recorder.timeline.acting
            recorder.pool(spec.ESCAPES[roll_type], record.dice, recorder.side_of(acting), acting)
        elif roll_type == spec.BALL_AND_CHAIN and len(record.dice) == 1 and 0 < record.dice[0] < 7:
            side = recorder.side_of(record.player)
            recorder.pool("ball_and_chain", record.dice, side, record.player)
        elif roll_type == spec.SCATTER:
            if len(record.dice) == 2:  # a kick's d8 and d6; any other scatter is d8s
                recorder.pool("deviation", record.dice[1:], self._kicking_side)
        elif roll_type == spec.THROW_IN:
            recorder.pool("throw_in", record.dice, record.active)
        elif roll_type == spec.MASTER_CHEF:
            if self._kicking_side is not None:
                recorder.pool("master_chef", record.dice, record["CoachChoices/ConcernedTeam"])
        else:
            what = spec.UNVERIFIED.get(roll_type, f"Unknown roll type {roll_type}")
            recorder.not_counted(what, len(record.dice))

    def _check(self, record: Record, ahead: list[Record]) -> None:
        recorder, kind, player = self._recorder, spec.CHECKS[record.roll_type], record.player
        written = record
        if kind == "dodge":
            same = (r for r in ahead if r.roll_type == spec.DODGE and r.player == player)
            following = next(same, None)
            asks_break_tackle = record["SubResultType"] == spec.BREAK_TACKLE
            if asks_break_tackle and following and following.status == record.status:
                return  # the same die comes again
            if not record["Requirement"] and following:  # a prompt has a die but no target
                written = following
        if not written["Requirement"]:
            recorder.no_target(kind)
            return
        side, passed = None, record["ResultType"] == spec.PASSED
        if kind in HURTS_ITS_SUBJECT and player not in recorder.players:
            player = record.player_on_cell()
        if kind == "interception":  # the record names the thrower, and always says "passed"
            side, player = recorder.opposing(player), None
        settled, afterwards = written.modifiers()
        die, target = record.dice[0], self._requirement(written) - settled
        tackled = spec.DIVING_TACKLE in afterwards and was_overturned(die, target, passed=passed)
        recorder.check(
            kind,
            die,
            target,
            player=player,
            side=side,
            reroll=record.status != spec.FIRST_TRY,
            passed=None if kind == "interception" else passed,
            why=DIVING_TACKLE if tackled else "",
        )
        if tackled:
            recorder.overturn(kind, player)
        if kind == "dodge" and passed and self._used_break_tackle(record):
            self._broke_tackle = True
            self._choices.skill(player, "break_tackle")
        elif kind == "leap":
            self._choices.skill(player, "leap")

    def _requirement(self, record: Record) -> int:
        """The roll's target before modifiers. The file includes Break Tackle only once needed."""
        state = record.players.get(record.player or "")
        if record.roll_type != spec.DODGE or not state or "break_tackle" not in state.player.skills:
            return record["Requirement"]
        bonus = self._recorder.edition.break_tackle_bonus(state.piece.strength, state.piece.agility)
        return 7 - min(state.piece.agility, 6) - (0 if self._broke_tackle else bonus)

    def _used_break_tackle(self, record: Record) -> bool:
        """Whether the die passed only thanks to strength."""
        state = record.players.get(record.player or "")
        if not state or "break_tackle" not in state.player.skills:
            return False
        return record.dice[0] < min(7 - min(state.piece.agility, 6) - record.modifiers()[0], 6)

    def _block(self, record: Record) -> None:
        """Faces are followed by as many outcomes; the completed record names the chosen pair."""
        if record.completed:
            if self._block_counts and (result := spec.BLOCK_OUTCOMES.get(record.dice[-1])):
                self._recorder.block_result(result)
                self._damage.block_ended(record.player, self._defender, result)
            return
        asks_about_a_skill = (
            record["SubResultType"] in spec.BLOCK_PROMPTS
            or record["RequestType"] == spec.SKILL_PROMPT
        )
        if record.status == spec.OLD_DICE or asks_about_a_skill:
            return
        values = record.dice[: len(record.dice) // 2]
        if not values or not all(0 <= value < len(FACES) for value in values):
            self._recorder.not_counted("Block dice with an unknown face", len(values))
            return
        self._defender = record.player_on_cell()
        side_of = self._recorder.side_of
        own_side = self._defender and side_of(self._defender) == side_of(record.player)
        swings = "ball_and_chain" in record.skills_of(record.player)
        self._block_counts = not own_side or (swings and self._defender != record.player)
        if not self._block_counts:
            self._recorder.not_counted("Block dice against the blocker's own side", len(values))
            return
        self._recorder.block(
            record.player,
            self._defender,
            (FACES[value] for value in values),
            defender_chooses=record["Requirement"] < 0,
            reroll=record.status != spec.FIRST_TRY,
            skills=(record.skills_of(record.player), record.skills_of(self._defender)),
            blitz=self._moves.action == Action.BLITZ or record.action == spec.BLITZ_ACTION,
        )

    def _end_turn(self, record: Record) -> None:
        recorder = self._recorder
        if record["Turnover"]:
            recorder.turnover()
        if not self._scored:
            recorder.touchdown(str(record["TouchdownScorer"]))
        self._scored = False
        self._activation(None)
        if record["NextTurnType"] in (1, 2):
            self._half += 1


def _seen_by_look_ahead(record: Record) -> bool:
    """Whether a roll that looks ahead for its sequel should see this record."""
    ends_a_roll = record.action in (spec.ACTIVATION, spec.REFEREE_ACTION)
    return bool(record.dice) or ends_a_roll or record.roll_type in spec.PILING_ON
