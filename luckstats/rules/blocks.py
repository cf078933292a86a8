"""What block dice come to, given Block, Dodge, Tackle and Wrestle."""

from collections.abc import Iterable
from functools import cache

from luckstats.model import Odds, Outcome

FACE_WAYS = {"skull": 1, "both_down": 1, "push": 2, "stumble": 1, "pow": 1}
FACES = tuple(FACE_WAYS)
RESULT_SCORES = {"turnover": 0, "both_down": 0, "push": 1, "knockdown": 2}
RESULTS = tuple(RESULT_SCORES)
"""From the attacker's worst to best."""
ATTACKER_SKILLS = frozenset({"block", "tackle", "wrestle"})
DEFENDER_SKILLS = frozenset({"block", "dodge", "wrestle"})
MOST_DICE = 3


def face_result(face: str, attacker: frozenset[str], defender: frozenset[str]) -> str:
    if face == "stumble":
        return "push" if "dodge" in defender and "tackle" not in attacker else "knockdown"
    if face != "both_down":
        return {"skull": "turnover", "push": "push", "pow": "knockdown"}[face]
    if "wrestle" in attacker | defender:
        return "push"
    if "block" in attacker:
        return "push" if "block" in defender else "knockdown"
    return "turnover" if "block" in defender else "both_down"


def chosen_result(
    faces: Iterable[str], attacker: frozenset[str], defender: frozenset[str], defender_chooses: bool
) -> str:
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
    label = "1 die" if dice == 1 else f"{dice} dice" + ", uphill" * defender_chooses
    return Odds(label, tuple(outcomes))
