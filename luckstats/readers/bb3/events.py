"""A replay's events and messages in order: which hold new dice, and who reads the rest."""

from xml.etree.ElementTree import Element

from luckstats.errors import ReadError
from luckstats.games.blood_bowl.blocks import FACES
from luckstats.model import CoinToss, Concession, Fans, KickoffEvent, KickoffResult, RollOff
from luckstats.readers.bb3 import specification as spec
from luckstats.readers.bb3.choices import Choices
from luckstats.readers.bb3.flights import Flights
from luckstats.readers.bb3.messages import (
    StepResult,
    Subject,
    cell,
    dice,
    items,
    player_id,
)
from luckstats.readers.bb3.moves import Moves
from luckstats.readers.bb3.pitch import Pitch
from luckstats.readers.bb3.players import Players
from luckstats.readers.bb3.rolls import Rolls, modifiers
from luckstats.readers.pieces import DUGOUT, square_at
from luckstats.readers.recorder import Recorder
from luckstats.readers.xml import listed, number


class EventReader:
    def __init__(self, recorder: Recorder) -> None:
        self.players = Players(recorder)
        self.pitch = Pitch(recorder, self.players)
        self._recorder = recorder
        self._rolls = Rolls(recorder, self.players)
        self._moves = Moves(recorder, self.pitch.pieces)
        self._flights = Flights(recorder.timeline, self.pitch.pieces)
        self._choices = Choices(recorder)
        self._kicking_side: int | None = None
        self._kicked_off = False
        self._result = StepResult(Subject())
        self._previous = Subject()
        self._bitten: str | None = None
        self._diving: str | None = None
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
            self._kickoff_table(event)
        elif tag in spec.ROLL_OFFS:
            self._roll_off(event)
        elif tag in spec.FREE_MOVES:
            if self._flights.kicking_off:  # and not setting up
                who, where = spec.FREE_MOVES[tag]
                self.pitch.catch_up()
                self._moves.place(player_id(event, who), square_at(cell(event, where)))
        elif tag == "EventWeatherRoll":
            self.pitch.catch_up()
            self.pitch.set_weather(number(event, "Weather"))
        elif tag == "EventQuestionKickingChoice":
            # Not `number`: an anonymised file has text for the away side's GamerId.
            away = event.findtext("GamerId", "").strip() not in ("", "0")
            recorder.timeline.note(CoinToss, int(away))
        elif tag == "EventMatchEnd":
            self._match_end(event)
        elif tag == "QuestionBribeUsage":
            self._sent_off = player_id(event, "PlayerId")
        elif tag == "ResultRoll":
            self._add_outside_a_step(event, self._sent_off)
        elif tag == "EventRoll" and self._kicked_off:
            self._add_outside_a_step(event, player_id(event, "PlayerId"))
        elif tag == "ResultPlayerRemoval":
            self.pitch.catch_up()
            self._removal(event)
        elif tag == "EventFanFactor":
            self._fans(event)
        else:
            self._other(event)

    def step_result(self, result: StepResult) -> None:
        if result.subject.step_type == spec.BITE_STEP:
            result = StepResult(self._bite(result), result.messages)
        self._previous, self._result = self._result.subject, result
        self.pitch.start_step(result.subject)
        self._moves.start_step(result.subject)
        self._flights.start_step(result)
        for message in result.messages:
            self._follow(message, result.subject)
        self._choices.release()
        self._flights.end_step(result)

    def _follow(self, message: Element, subject: Subject) -> None:
        name = message.tag
        if name not in spec.PLAIN_MESSAGES:
            self.pitch.needs_board = True
        if name == "ResultDoMove":
            self._moves.enter(subject)
            if self._diving:
                self._moves.dive(self._diving, subject)
                self._diving, self.pitch.needs_board = None, True
        elif name == "ResultUseAction":
            self._moves.activate(subject.player, number(message, "Action"))
            self._forget_the_action()
        elif name == "ResultNoRollSuccess":
            if subject.step_type == spec.STAND_UP_STEP:
                self.pitch.pieces.stand_up(subject.player)
        elif name == "ResultPushBack":
            if subject.step_type != spec.BLOCK_STEP:  # a block's outcome repeats its pushes
                self._moves.push(message)
        elif name == "ResultBlockRoll":
            self._choices.block_die(message)
        elif name == "ResultSkillUsage":
            self._skill(message, subject)
        elif name == "ResultTeamRerollUsage":
            used = bool(number(message, "Used"))
            self._choices.team_reroll(subject, used=used)
            if used:
                self.pitch.pieces.spend_reroll(self._recorder.timeline.active)
        elif name != "QuestionBlockSkillUsage":  # it shows the chosen die again
            self._message(message)

    def _bite(self, result: StepResult) -> Subject:
        """The step names the Vampire, but its rolls are damage to the victim."""
        if (bite := result.first("ResultBite")) is not None:
            self._bitten = player_id(bite, "VictimId")
        victim = self._bitten or result.subject.target
        if victim is None:
            return result.subject
        return Subject(spec.DAMAGE_STEP, victim, victim, damage_source=spec.BITE)

    def _skill(self, message: Element, subject: Subject) -> None:
        self._choices.skill(message, subject)
        if number(message, "Used"):
            if number(message, "Skill") == spec.DIVING_TACKLE:
                self._diving = player_id(message, "PlayerId")
            elif number(message, "Skill") == spec.KICK:
                self._flights.shorten_kick()

    def _forget_the_action(self) -> None:
        self._rolls.activation()
        self._offered_to_star, self._bitten, self._diving = [], None, None

    def _end_turn(self, event: Element) -> None:
        if number(event, "Reason") == spec.TURNOVER:
            self._recorder.turnover()
        if number(event, "FollowingTurnType"):  # the half is over
            self._recorder.timeline.end_drive()
        self._recorder.activation()
        self._moves.end_activation()
        self._forget_the_action()
        if number(event, "FinishingTurnType") != spec.SETTING_UP:
            self._flights.kicking_off = False

    def _match_end(self, event: Element) -> None:
        if number(event, "MatchCompletionStatus") == spec.CONCEDED:
            coaches = listed(event, "GamersEndMatchStatus")[:2]
            left = [side for side, coach in enumerate(coaches) if number(coach, "EndStatus")]
            if len(left) == 1:
                self._recorder.timeline.note(Concession, left[0])

    def _fans(self, event: Element) -> None:
        for side, tag in enumerate(("HomeRoll", "AwayRoll")):
            if (roll := event.find(tag)) is not None:
                terms = (*listed(roll, "Dice", "Die"), *listed(roll, "Modifiers", "Modifier"))
                bonus = sum(number(term, "Value") for term in terms)
                self._recorder.timeline.note(Fans, side, bonus=bonus)

    def _kickoff_table(self, event: Element) -> None:
        self._kicked_off = self._flights.kicking_off = True
        self.pitch.catch_up()
        side, self._kicking_side = self._kick(self._recorder.timeline.active), None
        self._recorder.pool("kickoff", dice(event), side)
        result = spec.KICKOFF_EVENTS.get(number(event, "Event"), KickoffEvent.OTHER)
        self._recorder.timeline.note(KickoffResult, side, result=result)

    def _roll_off(self, event: Element) -> None:
        recorder = self._recorder
        self.pitch.catch_up()
        rolls = event.findall("RollOff/Rolls/*")
        for side, roll in enumerate(rolls):
            recorder.pool("roll_off", dice(roll), side % 2)
        last = rolls[-2:]
        thrown = tuple(die for roll in last for die in dice(roll))
        if len(last) == len(thrown) == 2:
            staff = tuple(map(_bonus_without_fans, last))
            recorder.timeline.note(RollOff, recorder.timeline.active, dice=thrown, staff=staff)
        for chosen in event.iterfind("PlayerResults/*"):
            player = player_id(chosen, "PlayerId")
            recorder.pool("referee", dice(chosen), recorder.side_of(player), player)
        for stunned in items(event, "StunnedPlayersIds"):
            self.pitch.pieces.stun(str(stunned))

    def _touchdown(self, event: Element) -> None:
        self.pitch.catch_up()
        self._recorder.touchdown(player_id(event, "PlayerId"))
        self.pitch.pieces.loose_ball(None)

    def _kick(self, side: int) -> int:
        """The first of the kick's rolls starts the drive. Returns the side that kicks."""
        if self._kicking_side is None:
            self._kicking_side = side
            self._recorder.timeline.kickoff(side)
        return self._kicking_side

    def _removal(self, removal: Element) -> None:
        self.pitch.remove(removal)
        player, situation = player_id(removal, "PlayerId"), number(removal, "Situation")
        if situation == spec.SENT_OFF:
            self._recorder.sent_off(player)
        elif situation in DUGOUT and player not in self._rolls.injured:  # eaten, say
            self._recorder.left_the_pitch(player, DUGOUT[situation])

    def _apothecary(self, message: Element) -> None:
        for_a_ko, player = message.tag == "ResultStaffUsage", self._result.subject.player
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
            self._moves.end_block(self._result.subject, message)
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
                self._add(roll, self._result)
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
            self._add(roll, self._result)

    def _add_outside_a_step(self, roll: Element, player: str | None) -> None:
        self.pitch.catch_up()
        self._add(roll, StepResult(Subject(player=player)))

    def _add(self, roll: Element, result: StepResult) -> None:
        subject = result.subject
        roll_type, outcome = number(roll, "RollType"), number(roll, "Outcome")
        kick = roll_type == spec.DEVIATION and subject.step_type == spec.KICKOFF_STEP
        if kick and (side := self._recorder.side_of(subject.player)) is not None:
            self._kick(side)
        self._moves.before_roll(roll_type, subject)
        self.pitch.before_roll(roll_type, subject)
        bomb = self._moves.action == spec.THROW_BOMB
        self._flights.before_roll(roll_type, roll, result, bomb=bomb)
        self._rolls.add(roll, subject, self._previous)
        self._choices.release()
        self.pitch.after_roll(roll_type, outcome, subject)
        if outcome == spec.PASSED:
            self._moves.after_passing(roll_type, subject)

    def _offer_to_star(self, rolls: list[Element]) -> None:
        for roll in rolls:
            self._roll(roll, asked=True)
            self._asked, self._last_type = {}, None
        self._offered_to_star = [number(roll, "RollType") for roll in rolls]
        self._star_rule_used = False

    def _block_dice(self, question: Element) -> None:
        values = [number(die, "Value") for die in listed(question, "Dice")]
        rolled, subject = items(question, "RolledDiceIndexes"), self._result.subject
        defender_chooses = not number(question, "AttackerChoice")
        uphill = defender_chooses and len(values) > 1
        self._choices.picks_the_die = subject.target if uphill else subject.player
        if not all(0 <= value < len(FACES) for value in values):
            self._recorder.not_counted("Block dice with an unknown face", len(rolled))
        elif not all(0 <= index < len(values) for index in rolled):
            raise ReadError("the replay is damaged: a block rerolls a die that it does not have")
        elif len(rolled) == len(values) > 0:
            self._recorder.block(
                subject.player,
                subject.target,
                (FACES[value] for value in values),
                defender_chooses=defender_chooses,
                reroll=number(question, "RollStatus") >= spec.SECOND_TRY,
                blitz=self._moves.action == spec.BLITZ,
                distracted=self.pitch.is_distracted(subject.target),
            )
        elif rolled:
            self._recorder.reroll_block_dice(FACES[values[index]] for index in rolled)

    def _other(self, element: Element) -> None:
        if element.tag in spec.EFFECTS:
            self.pitch.apply_effect(element, starts=spec.EFFECTS[element.tag])
        elif self._kicked_off and next(element.iter("Die"), None) is not None:
            count = len(dice(element)) + len(dice(element, spec.BLOCK_DIE))
            self._recorder.not_counted(f"Dice in an unknown record, {element.tag}", count)


def _bonus_without_fans(roll: Element) -> int:
    return sum(
        number(modifier, "Value")
        for modifier in listed(roll, "Modifiers", "Modifier")
        if number(modifier, "ModifierType") != spec.FAN_FACTOR_MODIFIER
    )
