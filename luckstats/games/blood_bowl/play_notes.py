"""What to tell a coach whose play may not mean what they think, or has a skill to no effect."""

from collections.abc import Iterator
from itertools import pairwise

from luckstats.games.blood_bowl import rerolls as rules
from luckstats.games.blood_bowl.blocks import ATTACKER_SKILLS
from luckstats.games.blood_bowl.kinds import MOVES
from luckstats.games.blood_bowl.plays import Part, Play, chance, skills_that_count
from luckstats.games.blood_bowl.targets import TWO_DICE_WAYS
from luckstats.model import Face, Kind
from luckstats.wording import label

_REROLLED_BY = {skill: kind for kind, skills in rules.SKILLS.items() for skill in skills}
_OPPONENTS_ROLLS = (Kind.INTERCEPTION, Kind.TENTACLES, Kind.SHADOWING)


def notes(play: Play, rerolls: int, edition: str) -> list[str]:
    found = []
    for number, part in enumerate(play, 1):
        whose = f"Player {number}: " if len(play) > 1 else ""
        for skill in sorted(part.skills):
            if why := _why_no_effect(skill, part, rerolls):
                found.append(f"{whose}{label(skill).title()} does nothing in this play: {why}.")
        found += [whose + note for note in _warnings(part, edition)]
    if rerolls > 1 and rules.one_team_reroll_a_turn(edition):
        found.append(f"The {edition} rules allow one team reroll a turn, so only one counts.")
    elif rerolls and 0 < chance(play, 0, edition) == chance(play, rerolls, edition):
        found.append("Team rerolls add nothing to this play.")
    return list(dict.fromkeys(found))


def _why_no_effect(skill: str, part: Part, rerolls: int) -> str:
    kinds = {step.kind for step in part.steps}
    if skill in skills_that_count(part):
        if skill == "loner" and not rerolls:
            return "there is no team reroll"
        if skill == "brawler" and all(
            step.blitz or Face.BOTH_DOWN in step.faces for step in part.steps if step.dice
        ):
            return "it rerolls a Both Down, and that face will do"
        return ""
    if skill == "dodge" and Kind.DODGE in kinds:
        return "Tackle stops it"
    if kind := _REROLLED_BY.get(skill):
        return f'it rerolls only a step written as a {kind}, such as "{kind} 3+"'
    if skill in ("loner", "pro"):
        return "none of this player's rolls can be rerolled"
    if skill == "brawler":
        return "it doesn't work on a blitz" if Kind.BLOCK in kinds else "there is no block"
    if skill == "tackle" and Kind.BLOCK not in kinds:
        return 'for a dodge away from an opponent who has it, write "dodge 3+ tackle"'
    if skill in ATTACKER_SKILLS | {"juggernaut"} and Kind.BLOCK in kinds:
        return "only the faces that you list count, so list any that it makes good"
    return "only the dice and targets that you give count, so allow for it in those"


def _warnings(part: Part, edition: str) -> Iterator[str]:
    for block, step in pairwise(part.steps):
        if step.kind == Kind.ARMOUR and Face.PUSH in block.faces:
            yield "The armour roll is counted after a push too, although a push brings none."
    before: set[str] = set()
    for step in part.steps:
        name = label(step.kind)
        if step.kind in (Kind.LONER, Kind.PRO):
            yield f'{name} counts as a roll that must pass. The skill is written "[{step.kind}]".'
        if step.kind in _OPPONENTS_ROLLS:
            yield f"{name} counts as your own roll, which must pass, and not as the opponent's."
        if step.kind == Kind.CATCH and Kind.PASS in before and part.skills:
            yield 'The catch has the thrower\'s skills. Put ";" before it for another player.'
        if step.tackled and "dodge" not in part.skills:
            yield "Tackle changes nothing, since this player has no Dodge."
        if step.target > max(TWO_DICE_WAYS):
            yield f"Two dice never reach {step.target}."
        if step.kind == Kind.ARMOUR and edition == "2016":
            yield 'Armour is the total that the dice need: in 2016, AV 8 is "armour 9+".'
        if step.dice and rules.brawler_works(part.skills, blitz=step.blitz):
            if before & MOVES:
                yield 'Brawler is counted. It doesn\'t work on a blitz: for one, write "blitz".'
            if edition == "2016":
                yield "Brawler is counted, although the 2016 rules don't have it."
        before.add(step.kind)
