"""What block dice come to, given Block, Dodge, Tackle, Wrestle and Juggernaut."""

from collections import Counter
from collections.abc import Iterable
from functools import cache

from luckstats.games.blood_bowl import falls
from luckstats.games.blood_bowl.falls import JUGGERNAUT_BLITZ as JUGGERNAUT_BLITZ
from luckstats.games.blood_bowl.falls import Fall
from luckstats.model import BlockOutcome, Face, Odds, Outcome

FACE_WAYS = {Face.SKULL: 1, Face.BOTH_DOWN: 1, Face.PUSH: 2, Face.STUMBLE: 1, Face.POW: 1}
FACES = tuple(FACE_WAYS)
FACES_BY_NUMBER = dict(enumerate(Counter(FACE_WAYS).elements(), 1))
"""For an ordinary die that stands in for a block die: 1 is a skull, and 6 a pow."""
RESULT_SCORES = {
    BlockOutcome.TURNOVER: 0,
    BlockOutcome.BOTH_DOWN: 0,
    BlockOutcome.PUSH: 1,
    BlockOutcome.KNOCKDOWN: 2,
}
RESULTS = tuple(RESULT_SCORES)
"""From the attacker's worst to best."""
ATTACKER_FALLS = (BlockOutcome.TURNOVER, BlockOutcome.BOTH_DOWN)
ATTACKER_SKILLS = frozenset({"block", "tackle", "wrestle", JUGGERNAUT_BLITZ})
DEFENDER_SKILLS = frozenset({"block", "dodge", "wrestle"})
MOST_DICE = 3

_OPTIONAL_SKILLS = {"wrestle": "Wrestle", "dodge": "Dodge", JUGGERNAUT_BLITZ: "Juggernaut"}
"""The skills that the games ask a coach whether to use. The odds assume that they are used."""


def skills_in_play(
    attacker: frozenset[str], defender: frozenset[str], *, blitz: bool, distracted: bool
) -> tuple[frozenset[str], frozenset[str]]:
    """The attacker's and the defender's skills that shape a block's odds."""
    ours, theirs = falls.usable_skills(attacker, defender, blitz=blitz, distracted=distracted)
    return ours & ATTACKER_SKILLS, theirs & DEFENDER_SKILLS


def face_result(face: str, attacker: frozenset[str], defender: frozenset[str]) -> BlockOutcome:
    """How a face is scored. Only a knockdown counts, so Wrestle is as good as a push."""
    effect = falls.after_face(face, attacker, defender)
    felled = effect.defender == Fall.KNOCKED_DOWN
    if effect.attacker == Fall.KNOCKED_DOWN:
        return BlockOutcome.BOTH_DOWN if felled else BlockOutcome.TURNOVER
    return BlockOutcome.KNOCKDOWN if felled else BlockOutcome.PUSH


def chosen_result(
    faces: Iterable[str], attacker: frozenset[str], defender: frozenset[str], defender_chooses: bool
) -> BlockOutcome:
    """The result of the die that is best for whoever chooses."""
    choose = min if defender_chooses else max
    return choose((face_result(face, attacker, defender) for face in faces), key=RESULTS.index)


def can_end_in(
    result: str, faces: Iterable[str], attacker: frozenset[str], defender: frozenset[str]
) -> bool:
    """Whether any of these dice gives the result. A coach need not pick the best."""
    return any(face_result(face, attacker, defender) == result for face in faces)


def why_it_ended_in(
    result: str, faces: tuple[str, ...], attacker: frozenset[str], defender: frozenset[str]
) -> str:
    """The cause of a result that none of the dice gives, if one unused skill explains it."""
    for skill, name in _OPTIONAL_SKILLS.items():
        if can_end_in(result, faces, attacker - {skill}, defender - {skill}):
            return f"{name} was not used"
    return ""


@cache
def block_odds(
    dice: int, attacker: frozenset[str], defender: frozenset[str], defender_chooses: bool
) -> Odds:
    outcomes = []
    faces_so_far = throws_so_far = 0
    for result, score in RESULT_SCORES.items():
        faces_so_far += sum(
            ways
            for face, ways in FACE_WAYS.items()
            if face_result(face, attacker, defender) == result
        )
        at_most = 6**dice - (6 - faces_so_far) ** dice if defender_chooses else faces_so_far**dice
        outcomes.append(Outcome(result, score, at_most - throws_so_far))
        throws_so_far = at_most
    label = "1 die" if dice == 1 else f"{dice} dice"
    if defender_chooses and dice > 1:
        label += ", uphill"
    return Odds(label, tuple(outcomes))
