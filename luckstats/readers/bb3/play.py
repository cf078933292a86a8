"""Which of a replay's events and messages hold new dice."""

from xml.etree.ElementTree import Element

from luckstats.readers.bb3 import specification as spec
from luckstats.readers.bb3.messages import Step, decode, dice, items, player_id
from luckstats.readers.bb3.players import Players
from luckstats.readers.bb3.rolls import Rolls
from luckstats.readers.recorder import Recorder
from luckstats.readers.xml import number
from luckstats.rules.blocks import FACES


class Play:
    def __init__(self, recorder: Recorder) -> None:
        self.players = Players(recorder)
        self._recorder = recorder
        self._rolls = Rolls(recorder, self.players)
        self._kicking_side: int | None = None
        self._kicked_off = False
        self._step = self._previous_step = Step(None)
        self._sent_off: str | None = None
        self._asked: tuple[int, int] | None = None
        """The type and status of a roll that a question showed, and that may come again."""
        self._offered_to_star: list[int] = []
        """The types of the rolls that a question about a star's rule showed; each comes again."""
        self._star_rule_used = False
        self._last_type: int | None = None

    def event(self, event: Element) -> None:
        recorder, tag = self._recorder, event.tag
        if tag == "EventExecuteSequence":
            for sequence in event.findall("Sequence"):
                for result in sequence.findall("StepResult"):
                    self._step_result(result)
        elif tag == "EventEndTurn":
            if number(event, "Reason") == spec.TURNOVER:
                recorder.turnover()
        elif tag == "EventTouchdown":
            recorder.touchdown(player_id(event, "PlayerId"))
        elif tag == "EventKickOffTable":
            self._kicked_off = True
            kicking = recorder.timeline.active if self._kicking_side is None else self._kicking_side
            recorder.pool("kickoff", dice(event), kicking)
            self._kicking_side = None
        elif tag in spec.ROLL_OFFS:
            for side, roll in enumerate(event.findall("RollOff/Rolls/*")):
                recorder.pool("roll_off", dice(roll), side % 2)
            for chosen in event.iterfind("PlayerResults/*"):
                player = player_id(chosen, "PlayerId")
                recorder.pool("referee", dice(chosen), recorder.side_of(player), player)
        elif tag == "QuestionBribeUsage":
            self._sent_off = player_id(event, "PlayerId")
        elif tag == "ResultRoll":
            self._rolls.add(event, self._sent_off)
        elif tag == "EventRoll" and self._kicked_off:
            self._rolls.add(event, player_id(event, "PlayerId"))
        elif tag not in spec.NOBODYS_DICE:
            self._other(event)

    def _step_result(self, result: Element) -> None:
        self._previous_step, self._step = self._step, Step(result.find("Step"))
        for results in result.findall("Results"):
            for packed in results:
                message = decode(packed)
                if message.tag == spec.ACTIVATION:
                    self._recorder.activation()
                    self._offered_to_star = []
                elif message.tag not in spec.NO_NEW_DICE:
                    self._message(message)

    def _message(self, message: Element) -> None:
        tag, player = message.tag, self._step.player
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
                self._recorder.casualty(player, dice(roll))
        elif tag == "QuestionStarSpecialRuleUsage":
            self._offer_to_star(message.findall("RollsInfos//RollType/.."))
        elif tag == "ResultStarSpecialRuleUsage":
            self._star_rule_used = bool(number(message, "Used"))
        else:
            self._other(message)

    def _roll(self, roll: Element, *, asked: bool, flagged: bool = True) -> None:
        """`asked`: it sits in a question. `flagged`: such records have a NewRoll field."""
        roll_type, status = number(roll, "RollType"), number(roll, "Status")
        if not roll_type and not dice(roll):  # a question about a skill that needs no die
            return
        marked_new = not flagged or number(roll, "NewRoll") == 1
        if roll_type in self._offered_to_star:
            self._offered_to_star.remove(roll_type)
            new = self._star_rule_used
        elif self._asked is not None and self._asked[0] == roll_type:
            if asked or roll_type in spec.NEVER_MARKED_NEW:
                new = status != self._asked[1]
            else:
                new = marked_new
            self._asked = None
        else:
            new = marked_new or roll_type in spec.NEVER_MARKED_NEW
            if not new and roll_type != self._last_type:
                if asked:
                    new = True
                else:
                    what = f"Roll type {roll_type}, not marked as new"
                    self._recorder.not_counted(what, len(dice(roll)))
        if asked:
            self._asked, self._offered_to_star = (roll_type, status), []
        self._last_type = roll_type
        if new:
            self._note_kicker(roll_type)
            self._rolls.add(roll, self._step.player, self._step, self._previous_step)

    def _offer_to_star(self, rolls: list[Element]) -> None:
        for roll in rolls:
            self._roll(roll, asked=True)
            self._asked = self._last_type = None
        self._offered_to_star = [number(roll, "RollType") for roll in rolls]
        self._star_rule_used = False

    def _note_kicker(self, roll_type: int) -> None:
        if (
            roll_type == spec.DEVIATION
            and number(self._step.fields, "StepType") == spec.KICKOFF_STEP
        ):
            self._kicking_side = self._recorder.side_of(self._step.player)

    def _block_dice(self, question: Element) -> None:
        values = [number(die, "Value") for die in question.findall("Dice/Die")]
        rolled = items(question, "RolledDiceIndexes")
        if not all(0 <= value < len(FACES) for value in values):
            self._recorder.not_counted("Block dice with an unknown face", len(rolled))
        elif len(rolled) == len(values) > 0:
            self._recorder.block(
                self._step.player,
                player_id(self._step.fields, "TargetId"),
                (FACES[value] for value in values),
                defender_chooses=not number(question, "AttackerChoice"),
                reroll=number(question, "RollStatus") >= spec.SECOND_TRY,
            )
        elif rolled:
            self._recorder.reroll_block_dice(FACES[values[index]] for index in rolled)

    def _other(self, element: Element) -> None:
        if element.tag in ("EventAddPlayerEffect", "ResultAddPlayerEffect"):
            self.players.apply_effect(element, starts=True)
        elif element.tag in ("EventEndPlayerEffect", "ResultEndPlayerEffect"):
            self.players.apply_effect(element, starts=False)
        elif self._kicked_off and next(element.iter("Die"), None) is not None:
            count = len(dice(element)) + len(dice(element, spec.BLOCK_DIE))
            self._recorder.not_counted(f"Dice in an unknown record, {element.tag}", count)
