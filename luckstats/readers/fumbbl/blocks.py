"""Which reports of block dice are new, and how each block ended."""

from luckstats.readers.fumbbl import specification as spec
from luckstats.readers.fumbbl.stream import Report, Stream
from luckstats.readers.recorder import Recorder
from luckstats.rules.blocks import face_result

_UNCLEAR = "Block dice whose first roll is not recorded, as in a Multiple Block"
_FALLS = ("block", "blockProne", "blockStunned", "ballAndChain")


class Blocks:
    def __init__(self, recorder: Recorder, stream: Stream) -> None:
        self._recorder, self._stream = recorder, stream
        self.attacker: str | None = None
        self.defender: str | None = None
        self.attacker_fell = False
        self._announced = False
        """Whether a `block` report promises new dice."""
        self._awaiting_choice = False

    def close(self) -> None:
        self.attacker = self.defender = None
        self._announced = self._awaiting_choice = self.attacker_fell = False

    def announce(self, report: Report) -> None:
        self.defender, self._announced = report.id("defenderId"), True

    def reroll_some(self, report: Report) -> None:
        self._announced = False
        if self._awaiting_choice:
            self._recorder.reroll_block_dice(_faces(report))
        else:
            self._recorder.not_counted(_UNCLEAR, len(_faces(report)))

    def choice(self, report: Report) -> None:
        if not self._awaiting_choice:
            self._recorder.not_counted(_UNCLEAR, len(_faces(report)))
        self._announced = self._awaiting_choice = False

    def roll(self, attacker: str | None, report: Report) -> None:
        announced, self._announced = self._announced, False
        if not self._awaiting_choice and (not announced or report.id("defenderId")):
            self._recorder.not_counted(_UNCLEAR, len(_faces(report)))
        elif announced:
            self._throw(attacker, report)

    def _throw(self, attacker: str | None, report: Report) -> None:
        rest = self._stream.after(report, spec.ENDS_A_BLOCK - {"block"})
        choice = next((later for later in rest if later.name == "blockChoice"), None)
        self._recorder.block(
            attacker,
            self.defender,
            _faces(report),
            defender_chooses=choice is not None and choice.number("nrOfDice") < 0,
            reroll=self._awaiting_choice,
        )
        self.attacker, self._awaiting_choice = attacker, True
        if choice:
            aftermath = list(self._stream.after(choice, spec.ENDS_A_BLOCK))
            self._recorder.block_result(self._result(choice, aftermath))

    def _result(self, choice: Report, aftermath: list[Report]) -> str:
        """The game names only the face; who fell shows in the injuries that follow."""
        hurt = {(report.id("defenderId"), report.text("injuryType")) for report in aftermath}
        face = spec.CHOSEN_FACES.get(choice.text("blockResult"), "push")
        self.attacker_fell = face in ("skull", "both_down") and any(
            (self.attacker, fall) in hurt for fall in _FALLS
        )
        defender_fell = any((self.defender, fall) in hurt for fall in _FALLS)
        if (self.defender, "crowdpush") in hurt and face in ("stumble", "pow"):
            skills_of = self._recorder.skills_of
            return face_result(face, skills_of(self.attacker), skills_of(self.defender))
        if self.attacker_fell:
            return "both_down" if defender_fell else "turnover"
        return "knockdown" if defender_fell else "push"


def _faces(report: Report) -> list[str]:
    return [spec.BLOCK_FACES[die] for die in report.dice("blockRoll")]
