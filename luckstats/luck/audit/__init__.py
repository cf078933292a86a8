"""Whether many matches' dice look fair. docs/audit.md explains each test.

match ──evidence_of──▶ Evidence ──Ledger.add──▶ Ledger ──audit──▶ Audit
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from luckstats.games.blood_bowl.kinds import CHECKS
from luckstats.luck.audit.ledger import Ledger
from luckstats.luck.audit.questions import FACE_SETS, FAMILY_OF, Family, Question, Topic
from luckstats.luck.audit.single_look import LEVEL, NameMatch, Test, tests_of
from luckstats.model import Kind
from luckstats.stats import anytime
from luckstats.stats.arrays import Floats

ALARM = 1 / LEVEL
OVERWHELMING = 1e-6
"""An adjusted p that fair dice don't reach however often anybody cares to look."""

_SLIGHT_EFFECT = 0.01
_SLIGHT_SHARE = 0.06
_SLIGHT_ROLLS_A_MATCH = 0.1


@dataclass(frozen=True, kw_only=True)
class Anytime:
    """The test that may be checked after every match. Evidence is given as log10."""

    families: Mapping[Family, Floats]
    """Each family's evidence after every match."""
    path: Floats
    """The mean of the families' evidence, which is what counts."""
    peaks: Mapping[Question, float]
    """The most that each question alone has added to the mean."""

    @property
    def log10_e(self) -> float:
        return float(self.path[-1]) if len(self.path) else 0.0

    @property
    def log10_peak(self) -> float:
        return float(self.path.max(initial=0))

    @property
    def peak_at(self) -> int:
        """After how many matches the evidence was highest."""
        return int(np.argmax(self.path)) + 1

    @property
    def flagged(self) -> bool:
        return self.log10_peak >= math.log10(ALARM)

    @property
    def alarm_at(self) -> int | None:
        """After how many matches the alarm was raised."""
        return int(np.argmax(self.path >= math.log10(ALARM))) + 1 if self.flagged else None

    @property
    def cause(self) -> Question | None:
        """The question that did most to raise the alarm."""
        return max(self.peaks, key=self.peaks.__getitem__) if self.flagged else None


@dataclass(frozen=True, kw_only=True)
class Audit:
    matches: int
    test_games: int
    faces: Mapping[Topic, Sequence[int]]
    """The counts of each of `FACE_SETS`."""
    disagreements: Mapping[str, int]
    """How many results the game and our odds disagree on, by kind of roll, the commonest first."""
    tests: Sequence[Test]
    anytime: Anytime
    unread: Sequence[str] = ()
    """For each file that could not be read, its name and why."""
    other_dice: Mapping[str, Sequence[int]] = field(default_factory=dict)
    """The counts of any other die's faces, by its name."""
    is_plain: bool = False
    """Whether every match is a log of plain dice, which has throwers and no coaches."""

    @property
    def dice(self) -> int:
        pools = self.faces[Topic.D6_FACES], self.faces[Topic.BLOCK_FACES], *self.other_dice.values()
        return sum(map(sum, pools))

    @cached_property
    def flagged(self) -> list[Test]:
        """The flagged tests, the surest first."""
        return sorted((test for test in self.tests if test.flagged), key=lambda t: t.log10_p)

    @property
    def suspicious(self) -> bool:
        return bool(self.flagged)

    def test_of(self, question: Question | None) -> Test | None:
        return next((test for test in self.tests if test.question == question), None)

    def is_slight(self, test: Test) -> bool:
        """Whether the effect is too small to matter in play, even at its interval's far end."""
        if test.question.die and not test.largest_effect < _SLIGHT_SHARE * test.fair:
            return False  # one point more is twice as many of a d100's face
        return test.largest_effect < _SLIGHT_EFFECT or self.is_rare(test)

    def is_rare(self, test: Test) -> bool:
        """Whether the test is of a sort of roll so rare that most matches would never feel it."""
        sort_of_roll = test.family in (Family.KINDS, Family.TARGETS)
        rolls_a_match = test.largest_effect * test.rolls / self.matches
        return sort_of_roll and rolls_a_match < _SLIGHT_ROLLS_A_MATCH

    def disagreements_in(self, test: Test) -> int:
        """How many disagreements fall on the kinds of roll whose odds this test relies on."""
        question = test.question
        kinds: set[str] = set()
        if question.topic == Topic.KIND and not question.pack:
            kinds = {question.subject}
        elif question.topic == Topic.ARMOUR_TARGET:
            kinds = {Kind.ARMOUR}
        elif question.topic == Topic.CHECK_TARGET:
            kinds = set(CHECKS)
        elif question.topic == Topic.ACTIONS:
            kinds = self.disagreements.keys() - {Kind.BLOCK}
        return sum(self.disagreements.get(kind, 0) for kind in kinds)


def audit(ledger: Ledger, unread: Sequence[str] = (), named: NameMatch | None = None) -> Audit:
    to_log10 = 1 / math.log(10)
    return Audit(
        matches=ledger.matches,
        test_games=ledger.test_games,
        faces={
            topic: counts[: len(ways)]
            for (topic, ways), counts in zip(FACE_SETS.items(), ledger.faces.tolist(), strict=True)
        },
        disagreements=dict(ledger.disagreements.most_common()),
        tests=tests_of(ledger, named),
        anytime=Anytime(
            families=dict(zip(Family, ledger.path.T * to_log10, strict=True)),
            path=anytime.log_mean(ledger.path) * to_log10,
            peaks={
                question: (peak + math.log(ledger.weight(question))) * to_log10
                for question, peak in zip(ledger.questions, ledger.peaks.tolist(), strict=False)
                if question.topic in FAMILY_OF
            },
        ),
        unread=tuple(unread),
        other_dice={q.die: counts for q, counts in ledger.other_dice.items() if not q.subject},
        is_plain=0 < ledger.matches == ledger.plain_logs,
    )
