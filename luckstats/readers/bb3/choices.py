"""The block dice that were picked, and the rerolls and skills that were used or declined."""

from xml.etree.ElementTree import Element

from luckstats.games.blood_bowl.blocks import FACES
from luckstats.model import ChoiceType
from luckstats.readers.bb3 import specification as spec
from luckstats.readers.bb3.messages import Subject, player_id
from luckstats.readers.bb3.players import skill_name
from luckstats.readers.recorder import Recorder
from luckstats.readers.xml import number


class Choices:
    def __init__(self, recorder: Recorder) -> None:
        self._recorder, self._timeline = recorder, recorder.timeline
        self.picks_the_die: str | None = None
        self._held_back: list[Element] = []

    def block_die(self, message: Element) -> None:
        side, die = self._recorder.side_of(self.picks_the_die), message.find("Die")
        value = 0 if die is None else number(die, "Value")
        if side is not None and 0 <= value < len(FACES):
            self._timeline.choose(side, ChoiceType.BLOCK_DIE, FACES[value], self.picks_the_die)

    def team_reroll(self, subject: Subject, *, used: bool) -> None:
        player = subject.player if subject.player in self._recorder.players else None
        self._timeline.choose(self._timeline.active, ChoiceType.TEAM_REROLL, "", player, used=used)

    def skill(self, message: Element, subject: Subject) -> None:
        """Note a skill's use. One written ahead of its roll waits, lest it give the roll away."""
        if subject.step_type == spec.DAMAGE_STEP or number(message, "Skill") in spec.USED_IF_NEEDED:
            self._held_back.append(message)
        else:
            self._note_skill(message)

    def release(self) -> None:
        """Note the skills that were held back. Call this after each roll, and at a step's end."""
        while self._held_back:
            self._note_skill(self._held_back.pop(0))

    def _note_skill(self, message: Element) -> None:
        player = player_id(message, "PlayerId")
        if (side := self._recorder.side_of(player)) is not None:
            name, used = skill_name(number(message, "Skill")), bool(number(message, "Used"))
            self._timeline.choose(side, ChoiceType.SKILL, name, player, used=used)
