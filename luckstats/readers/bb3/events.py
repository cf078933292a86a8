"""Which of a replay's events and messages hold new dice."""

from xml.etree.ElementTree import Element

from luckstats.errors import ReadError
from luckstats.games.blood_bowl.blocks import FACES
from luckstats.readers.bb3 import specification as spec
from luckstats.readers.bb3.messages import StepResult, Subject, dice, items, player_id
from luckstats.readers.bb3.pitch import CHANGE_THE_BOARD, Pitch
from luckstats.readers.bb3.players import Players
from luckstats.readers.bb3.rolls import Rolls, modifiers
from luckstats.readers.bb3.shortcuts import CachingParser
from luckstats.readers.pieces import DUGOUT
from luckstats.readers.recorder import Recorder
from luckstats.readers.xml import listed, number


class EventReader:
    def __init__(self, recorder: Recorder) -> None:
        self.players = Players(recorder)
        self.pitch = Pitch(recorder, self.players)
        self._recorder = recorder
        self._rolls = Rolls(recorder, self.players)
        self._kicking_side: int | None = None
        self._kicked_off = False
        self._parser = CachingParser()
        self._result = self._previous_result = StepResult(Element("StepResult"), self._parser)
        self._sent_off: str | None = None
        self._asked: dict[int, int] = {}
        """By type, the status of each roll that a question showed, and that may come again."""
        self._offered_to_star: list[int] = []
        """The types of the rolls that a question about a star's rule showed; each comes again."""
        self._star_rule_used = False
        self._last_type: int | None = None

    def event(self, event: Element) -> None:
        recorder, tag = self._recorder, event.tag
        if tag == "EventEndTurn":
            self._end_turn(event)
        elif tag == "EventTouchdown":
            self._touchdown(event)
        elif tag == "EventKickOffTable":
            self._kicked_off = True
            self.pitch.catch_up()
            self._kick(recorder.timeline.active)
            recorder.pool("kickoff", dice(event), self._kicking_side)
            self._kicking_side = None
        elif tag in spec.ROLL_OFFS:
            self.pitch.catch_up()
            for side, roll in enumerate(event.findall("RollOff/Rolls/*")):
                recorder.pool("roll_off", dice(roll), side % 2)
            for chosen in event.iterfind("PlayerResults/*"):
                player = player_id(chosen, "PlayerId")
                recorder.pool("referee", dice(chosen), recorder.side_of(player), player)
        elif tag == "QuestionBribeUsage":
            self._sent_off = player_id(event, "PlayerId")
        elif tag == "ResultRoll":
            self._add(event, Subject(player=self._sent_off))
        elif tag == "EventRoll" and self._kicked_off:
            self._add(event, Subject(player=player_id(event, "PlayerId")))
        elif tag == "ResultPlayerRemoval":
            self.pitch.catch_up()
            self.pitch.remove(event)
            self._removal(event)
        elif tag not in spec.NOBODYS_DICE:
            self._other(event)

    def step_result(self, element: Element) -> None:
        result = StepResult(element, self._parser)
        self._previous_result, self._result = self._result, result
        for message in result.messages:
            if message.name in CHANGE_THE_BOARD:
                self.pitch.note(result, message)
            if message.name == spec.ACTIVATION:
                self._activation()
            elif message.name not in spec.NO_NEW_DICE:
                self._message(message.fields)

    def _activation(self) -> None:
        self._recorder.activation()
        self._rolls.activation()
        self._offered_to_star = []

    def _end_turn(self, event: Element) -> None:
        if number(event, "Reason") == spec.TURNOVER:
            self._recorder.turnover()
        if number(event, "FollowingTurnType"):  # the half is over
            self._recorder.timeline.end_drive()
        self._activation()
        self.pitch.end_turn()

    def _touchdown(self, event: Element) -> None:
        self.pitch.catch_up()
        self._recorder.touchdown(player_id(event, "PlayerId"))
        self.pitch.pieces.loose_ball(None)

    def _kick(self, side: int | None) -> None:
        """The first of the kick's rolls starts the drive."""
        if self._kicking_side is None and side is not None:
            self._kicking_side = side
            self._recorder.timeline.kickoff(side)

    def _removal(self, removal: Element) -> None:
        player, situation = player_id(removal, "PlayerId"), number(removal, "Situation")
        if situation == spec.SENT_OFF:
            self._recorder.sent_off(player)
        elif situation in DUGOUT and player not in self._rolls.injured:  # eaten, say
            self._recorder.left_the_pitch(player, DUGOUT[situation])

    def _apothecary(self, message: Element) -> None:
        for_a_ko, player = message.tag == "ResultStaffUsage", self._result.subject().player
        if for_a_ko:
            used = bool(number(message, "Used")) and number(message, "Staff") == spec.APOTHECARY
        else:
            used = bool(number(message, "ApothecaryUsed"))
        if used:
            self.pitch.use_apothecary(player, stays_on=for_a_ko)
            if not number(message, "PlayerStatus"):
                self._recorder.patched_up(player)

    def _message(self, message: Element) -> None:
        tag = message.tag
        if tag == "ResultRoll":
            self._roll(message, asked=False)
        elif tag == "QuestionBlockDice":
            self._block_dice(message)
        elif tag == "ResultBlockOutcome":
            self._rolls.block_outcome(message)
        elif tag in ("ResultInjuryRoll", "ResultCasualtyRoll"):
            self._roll(message, asked=False, flagged=False)
        elif tag in spec.QUESTIONS_WITH_A_ROLL:
            for roll in message.findall("RollInfos"):
                self._roll(roll, asked=True)
        elif tag in spec.QUESTIONS_WITH_DAMAGE:
            for roll in message.findall("RollInfos"):
                self._roll(roll, asked=False, flagged=False)
        elif tag == "QuestionApothecaryCasualtyChoice":
            for roll in message.findall("NewRoll"):
                self._add(roll, self._result.subject())
        elif tag == "ResultPlayerRemoval":
            self._removal(message)
        elif tag in ("ResultStaffUsage", "ResultApothecary"):
            self._apothecary(message)
        elif tag == "QuestionStarSpecialRuleUsage":
            self._offer_to_star(message.findall("RollsInfos//RollType/.."))
        elif tag == "ResultStarSpecialRuleUsage":
            self._star_rule_used = bool(number(message, "Used"))
        else:
            self._other(message)

    def _roll(self, roll: Element, *, asked: bool, flagged: bool = True) -> None:
        """Record the roll unless it repeats one that a question has already shown.

        `asked`: it is inside a question. `flagged`: such records have a NewRoll field.
        """
        roll_type, status = number(roll, "RollType"), number(roll, "Status")
        if not roll_type and not dice(roll):  # a question about a skill that needs no die
            return
        marked_new = not flagged or number(roll, "NewRoll") == 1
        if roll_type in self._offered_to_star:
            self._offered_to_star.remove(roll_type)
            # A rule that adds to the dice does not throw them again.
            new = self._star_rule_used and spec.STAR_RULE not in modifiers(roll).types
        elif roll_type in self._asked:
            shown = self._asked.pop(roll_type)
            new = status != shown if asked or roll_type in spec.NEVER_MARKED_NEW else marked_new
        else:
            new = marked_new or roll_type in spec.NEVER_MARKED_NEW
            if not new and roll_type != self._last_type:
                if asked:
                    new = True
                else:
                    what = spec.UNVERIFIED.get(
                        roll_type, f"Roll type {roll_type}, not marked as new"
                    )
                    self._recorder.not_counted(what, len(dice(roll)))
        if asked:
            if roll_type != spec.PRO:  # the roll that Pro would throw again is still to come
                self._asked.clear()
            self._asked[roll_type], self._offered_to_star = status, []
        self._last_type = roll_type
        if new:
            self._add(roll, self._result.subject())

    def _add(self, roll: Element, subject: Subject) -> None:
        roll_type = number(roll, "RollType")
        self.pitch.before_roll(roll_type, subject)
        if roll_type == spec.DEVIATION and subject.step_type == spec.KICKOFF_STEP:
            self._kick(self._recorder.side_of(subject.player))
        self._rolls.add(roll, subject, self._previous_result)
        self.pitch.after_roll(roll_type, number(roll, "Outcome"), subject)

    def _offer_to_star(self, rolls: list[Element]) -> None:
        for roll in rolls:
            self._roll(roll, asked=True)
            self._asked, self._last_type = {}, None
        self._offered_to_star = [number(roll, "RollType") for roll in rolls]
        self._star_rule_used = False

    def _block_dice(self, question: Element) -> None:
        values = [number(die, "Value") for die in listed(question, "Dice")]
        rolled = items(question, "RolledDiceIndexes")
        if not all(0 <= value < len(FACES) for value in values):
            self._recorder.not_counted("Block dice with an unknown face", len(rolled))
        elif not all(0 <= index < len(values) for index in rolled):
            raise ReadError("the replay is damaged: a block rerolls a die that it does not have")
        elif len(rolled) == len(values) > 0:
            subject = self._result.subject()
            self.pitch.catch_up()
            self._recorder.block(
                subject.player,
                subject.target,
                (FACES[value] for value in values),
                defender_chooses=not number(question, "AttackerChoice"),
                reroll=number(question, "RollStatus") >= spec.SECOND_TRY,
                blitz=self.pitch.action == spec.BLITZ,
                distracted=self.pitch.is_distracted(subject.target),
            )
        elif rolled:
            self.pitch.catch_up()
            self._recorder.reroll_block_dice(FACES[values[index]] for index in rolled)

    def _other(self, element: Element) -> None:
        if element.tag in ("EventAddPlayerEffect", "ResultAddPlayerEffect"):
            self.players.apply_effect(element, starts=True)
        elif element.tag in ("EventEndPlayerEffect", "ResultEndPlayerEffect"):
            self.players.apply_effect(element, starts=False)
        elif self._kicked_off and next(element.iter("Die"), None) is not None:
            count = len(dice(element)) + len(dice(element, spec.BLOCK_DIE))
            self._recorder.not_counted(f"Dice in an unknown record, {element.tag}", count)
