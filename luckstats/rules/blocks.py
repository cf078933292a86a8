"""What block dice come to, given Block, Dodge, Tackle and Wrestle."""

from collections.abc import Iterable
from functools import cache

from luckstats.model import BlockOutcome, Face, Odds, Outcome

FACE_WAYS = {Face.SKULL: 1, Face.BOTH_DOWN: 1, Face.PUSH: 2, Face.STUMBLE: 1, Face.POW: 1}
FACES = tuple(FACE_WAYS)
RESULT_SCORES = {
    BlockOutcome.TURNOVER: 0,
    BlockOutcome.BOTH_DOWN: 0,
    BlockOutcome.PUSH: 1,
    BlockOutcome.KNOCKDOWN: 2,
}
RESULTS = tuple(RESULT_SCORES)
"""From the attacker's worst to best."""
ATTACKER_SKILLS = frozenset({"block", "tackle", "wrestle"})
DEFENDER_SKILLS = frozenset({"block", "dodge", "wrestle"})
MOST_DICE = 3


def face_result(face: str, attacker: frozenset[str], defender: frozenset[str]) -> BlockOutcome:
    if face == Face.SKULL:
        return BlockOutcome.TURNOVER
    if face == Face.BOTH_DOWN:
        return _both_down(attacker, defender)
    dodged = face == Face.STUMBLE and "dodge" in defender and "tackle" not in attacker
    return BlockOutcome.PUSH if face == Face.PUSH or dodged else BlockOutcome.KNOCKDOWN


def _both_down(attacker: frozenset[str], defender: frozenset[str]) -> BlockOutcome:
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
