"""What a coach picks: a block die, and whether to use a team reroll or a skill."""

from luckstats.games.blood_bowl import rerolls
from luckstats.games.blood_bowl.blocks import FACES
from luckstats.model import ChoiceType
from luckstats.readers.bb2 import specification as spec
from luckstats.readers.bb2.steps import Record, listed_squares
from luckstats.readers.pieces import Pieces
from luckstats.readers.recorder import Recorder
from luckstats.readers.xml import number


class ChoiceReader:
    def __init__(self, recorder: Recorder, pieces: Pieces) -> None:
        self._recorder, self._timeline, self._pieces = recorder, recorder.timeline, pieces
        self._reroll_on_offer = self._reroll_was_granted = False
        self._skill_on_offer: tuple[str | None, str] | None = None
        self._picks_the_die: int | None = None
        self._noted: set[tuple[str | None, str]] = set()
        """The skills used since the last first throw. Several records may name the same use."""

    def answer(self, record: Record) -> None:
        """The coach's reply to a prompt."""
        if self._skill_on_offer:
            self.skill(*self._skill_on_offer, used=record["IndexChosen"] != spec.DECLINED)
            self._skill_on_offer = None

    def before_roll(self, record: Record) -> None:
        roll_type, status = record.roll_type, record.status
        new_block = roll_type == spec.BLOCK and not record.completed
        if status == spec.FIRST_TRY and (new_block or roll_type in spec.CHECKS):
            self._noted.clear()
        is_a_reroll = status not in (spec.FIRST_TRY, spec.OLD_DICE)
        offered, self._reroll_on_offer = self._reroll_on_offer, False
        # Clients 2.x mark a skill's reroll as a team's, but ask nobody about it first.
        taken = offered and (status == spec.TEAM_REROLL or roll_type == spec.LONER)
        if taken or (offered and roll_type != spec.PRO):
            self._team_reroll(record, taken=taken)
        if roll_type == spec.PRO:
            self.skill(record.player, "pro")
        elif is_a_reroll and not (taken or self._reroll_was_granted):
            self._skill_reroll(record)
        self._reroll_was_granted = roll_type in (spec.LONER, spec.PRO)
        if new_block:
            self._picks_the_die = self._recorder.side_of(record.player)
            if record["Requirement"] < 0:
                self._picks_the_die = self._recorder.opposing(record.player)
        elif roll_type == spec.BLOCK or roll_type in spec.SKILL_PROMPTS:
            self._block_die(record)

    def after(self, record: Record) -> None:
        """Note the skills that a result uses or offers, and whether it offers a reroll."""
        if record.completed or record.roll_type == spec.PUSH:  # only its prompt names Side Step
            choices = record.element.find("CoachChoices")
            for info in () if choices is None else choices.iter("SkillInfo"):
                if (skill := spec.SKILLS.get(number(info, "SkillId"), "")) in spec.OPTIONAL_SKILLS:
                    self.skill(str(number(info, "PlayerId")), skill)
        else:
            self._skill_on_offer = self._skill_asked_about(record)
        if record.dice:
            self._reroll_on_offer = (
                not record.completed
                and record["RequestType"] in spec.REROLL_PROMPTS
                and record.roll_type not in spec.NO_TEAM_REROLL
            )

    def skill(self, player: str | None, skill: str, *, used: bool = True) -> None:
        side = self._recorder.side_of(player)
        if side is not None and (player, skill) not in self._noted:
            self._timeline.choose(side, ChoiceType.SKILL, skill, player, used=used)
            self._noted.add((player, skill))

    def _team_reroll(self, record: Record, *, taken: bool) -> None:
        side, board = self._timeline.active, self._pieces.board
        if taken or (board.rerolls[side] and not board.reroll_spent):
            self._timeline.choose(side, ChoiceType.TEAM_REROLL, player=record.player, used=taken)
        if taken:
            self._pieces.spend_reroll(side)
            board.reroll_spent = True

    def _skill_reroll(self, record: Record) -> None:
        for skill in rerolls.SKILLS.get(spec.CHECKS.get(record.roll_type, ""), ()):
            if skill in record.skills_of(record.player):
                self.skill(record.player, skill)

    def _block_die(self, record: Record) -> None:
        side, self._picks_the_die = self._picks_the_die, None
        if side is not None and 0 <= record.dice[0] < len(FACES):
            self._timeline.choose(side, ChoiceType.BLOCK_DIE, FACES[record.dice[0]], record.player)

    def _skill_asked_about(self, record: Record) -> tuple[str | None, str] | None:
        """The player and the skill that a prompt asks about. It lists that player's square."""
        skill = spec.SKILL_PROMPTS.get(record.roll_type)
        if record.roll_type in spec.PILING_ON:
            return self._timeline.acting, "piling_on"
        if skill is None and record["RequestType"] == spec.SKILL_PROMPT:
            skill = spec.SKILLS.get(record["SubResultType"])
        if skill is None:
            return None
        if skill in ("dodge", "break_tackle") and record.roll_type == spec.DODGE:
            return record.player, skill  # the dodger is by now on the next square
        return self._pieces.player_on(next(listed_squares(record.element), None)), skill
