"""Which reports of block dice are new, and how each block ended."""

from luckstats.readers.fumbbl import specification as spec
from luckstats.readers.fumbbl.stream import Json, Report, dice, following, whole
from luckstats.readers.recorder import Recorder
from luckstats.rules.blocks import face_result

_UNCLEAR = "Block dice whose first roll is not recorded, as in a Multiple Block"
_FALLS = ("block", "blockProne", "blockStunned", "ballAndChain")


class Blocks:
    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self.attacker: str | None = None
        self.defender: str | None = None
        self.attacker_fell = False
        self._announced = False
        """Whether a `block` report promises new dice."""
        self._awaiting_choice = False

    def close(self) -> None:
        self.attacker = self.defender = None
        self._announced = self._awaiting_choice = self.attacker_fell = False

    def announce(self, fields: Json) -> None:
        self.defender, self._announced = fields.get("defenderId"), True

    def reroll_some(self, fields: Json) -> None:
        self._announced = False
        if self._awaiting_choice:
            self._recorder.reroll_block_dice(_faces(fields))
        else:
            self._recorder.not_counted(_UNCLEAR, len(_faces(fields)))

    def choice(self, fields: Json) -> None:
        if not self._awaiting_choice:
            self._recorder.not_counted(_UNCLEAR, len(_faces(fields)))
        self._announced = self._awaiting_choice = False

    def roll(self, attacker: str | None, reports: list[Report], index: int) -> None:
        fields = reports[index].fields
        announced, self._announced = self._announced, False
        if not self._awaiting_choice and (not announced or fields.get("defenderId")):
            self._recorder.not_counted(_UNCLEAR, len(_faces(fields)))
        elif announced:
            self._throw(attacker, reports, index)

    def _throw(self, attacker: str | None, reports: list[Report], index: int) -> None:
        rest = following(reports, index, spec.ENDS_A_BLOCK - {"block"})
        chosen_at = next((at for at, r in enumerate(rest, index + 1) if r.name == "blockChoice"), 0)
        choice = reports[chosen_at].fields if chosen_at else {}
        self._recorder.block(
            attacker,
            self.defender,
            _faces(reports[index].fields),
            defender_chooses=whole(choice.get("nrOfDice")) < 0,
            reroll=self._awaiting_choice,
        )
        self.attacker, self._awaiting_choice = attacker, True
        if chosen_at:
            aftermath = [r.fields for r in following(reports, chosen_at, spec.ENDS_A_BLOCK)]
            self._recorder.block_result(self._result(choice, aftermath))

    def _result(self, choice: Json, aftermath: list[Json]) -> str:
        """The game names only the face; who fell shows in the injuries that follow."""
        hurt = {(fields.get("defenderId"), fields.get("injuryType")) for fields in aftermath}
        face = spec.CHOSEN_FACES.get(choice.get("blockResult", ""), "push")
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


def _faces(fields: Json) -> list[str]:
    return [spec.BLOCK_FACES[die] for die in dice(fields.get("blockRoll"))]
