"""What block dice come to, given Block, Dodge, Tackle, Wrestle and Juggernaut."""

from collections import Counter
from collections.abc import Iterable
from functools import cache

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
JUGGERNAUT_BLITZ = "juggernaut_blitz"
"""Juggernaut does nothing on a plain block, so a roll lists it by this name when it is in play."""
ATTACKER_SKILLS = frozenset({"block", "tackle", "wrestle", JUGGERNAUT_BLITZ})
DEFENDER_SKILLS = frozenset({"block", "dodge", "wrestle"})
MOST_DICE = 3

_OPTIONAL_SKILLS = {"wrestle": "Wrestle", "dodge": "Dodge", JUGGERNAUT_BLITZ: "Juggernaut"}
"""The games ask a coach whether to use these. The odds take it that they are used."""


def skills_in_play(
    attacker: frozenset[str], defender: frozenset[str], *, blitz: bool, distracted: bool
) -> tuple[frozenset[str], frozenset[str]]:
    """Those of each player's skills that shape a block's odds.

    From the 2020 rules on, a `distracted` defender, one with no tackle zone, can use none.
    """
    if blitz and "juggernaut" in attacker:
        attacker |= {JUGGERNAUT_BLITZ}
    return attacker & ATTACKER_SKILLS, frozenset() if distracted else defender & DEFENDER_SKILLS


def face_result(face: str, attacker: frozenset[str], defender: frozenset[str]) -> BlockOutcome:
    if face == Face.SKULL:
        return BlockOutcome.TURNOVER
    if face == Face.BOTH_DOWN:
        return _both_down(attacker, defender)
    dodged = face == Face.STUMBLE and "dodge" in defender and "tackle" not in attacker
    return BlockOutcome.PUSH if face == Face.PUSH or dodged else BlockOutcome.KNOCKDOWN


def _both_down(attacker: frozenset[str], defender: frozenset[str]) -> BlockOutcome:
    if JUGGERNAUT_BLITZ in attacker:  # it shuts out Wrestle, and may turn the face into a push
        wins = "block" in attacker and "block" not in defender
        return BlockOutcome.KNOCKDOWN if wins else BlockOutcome.PUSH
    if "wrestle" in attacker | defender:
        return BlockOutcome.PUSH
    if "block" in attacker:
        return BlockOutcome.PUSH if "block" in defender else BlockOutcome.KNOCKDOWN
    return BlockOutcome.TURNOVER if "block" in defender else BlockOutcome.BOTH_DOWN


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
