"""What a reader could not count, and where our rules don't give the game's own result."""

from collections import Counter

from luckstats.games.blood_bowl import blocks
from luckstats.model import BlockDice, Disagreement, Face, Kind, NotCounted, Roll
from luckstats.readers.fields import clean_name


class ReadIssues:
    """In every method, `why` names anything we know of that could explain the difference."""

    def __init__(self, rolls: list[Roll]) -> None:
        self._rolls = rolls
        self._not_counted: Counter[str] = Counter()
        self._disagreements: Counter[tuple[str, str]] = Counter()
        self.faces_to_pick: dict[int, tuple[Face, ...]] = {}
        """By each block's first roll, the dice that its ending could have come from."""
        self.why_blocks_ended: dict[int, str] = {}

    def leave_out(self, what: str, dice: int) -> None:
        if dice:
            self._not_counted[clean_name(what)] += dice

    def disagree(self, kind: str, why: str = "") -> None:
        self._disagreements[kind, clean_name(why)] += 1

    def compare(self, kind: str, games_result: str, ours: str, why: str) -> None:
        """An empty result means that the game gave none."""
        if games_result not in ("", ours):
            self.disagree(kind, why)

    def not_counted(self) -> tuple[NotCounted, ...]:
        return tuple(NotCounted(*item) for item in self._not_counted.items())

    def disagreements(self) -> tuple[Disagreement, ...]:
        counts = self._disagreements + self._impossible_endings()
        return tuple(Disagreement(kind, why, count) for (kind, why), count in counts.items())

    def _impossible_endings(self) -> Counter[tuple[str, str]]:
        """Blocks that ended in a way that none of their dice gives under our rules."""
        found: Counter[tuple[str, str]] = Counter()
        for index, faces in self.faces_to_pick.items():
            ending, detail = self._rolls[index].result, self._rolls[index].detail
            if isinstance(detail, BlockDice):
                block = faces, detail.skills, detail.defender_skills
                if not blocks.can_end_in(ending, *block):
                    why = self.why_blocks_ended.get(index)
                    found[Kind.BLOCK, why or blocks.why_it_ended_in(ending, *block)] += 1
        return found
