"""A match in one sentence: whom the dice helped, about how much, and how rare such dice are.

The swing says who was helped. The verdict's "1 in X" follows, tied to the coach whose luck it
measures and to what came of that luck, so that neither half can be quoted against the other.
"""

import math
from dataclasses import replace
from typing import NamedTuple

from luckstats.games.blood_bowl import kinds
from luckstats.luck.analysis import Analysis, Verdict
from luckstats.luck.figure import Degree, Figure, one_in_text
from luckstats.luck.match.story import NEXT_TO_NOTHING, MainCause, main_cause, side_of
from luckstats.luck.match.tallies import success
from luckstats.model import HOME, Kind, Match
from luckstats.report import answers, fairness, sentences
from luckstats.report.sentences import coach_name

HOW_SURE = (
    'What the dice were worth is an estimate. The "1 in X" is exact, and counts each roll alike.'
)

_LARGE = 0.25
_FEWEST_POINTS = 0.1
_LONGEST_NAME = 40
_TOO_FEW = "there were too few rolls to say how rare that is"
_SOLO = {
    Degree.EVEN: "{name}'s dice were even",
    Degree.ORDINARY: "{name}'s dice were ordinary, if a little {direction}",
    Degree.LEANED: "{name}'s dice leaned {direction}",
    Degree.FAVOURED: "{name}'s dice were {direction}",
}
_CAUSE_NAMES: dict[str, tuple[str, str]] = {
    Kind.BLOCK: ("block", "the block dice"),
    Kind.DODGE: ("dodge", "the dodges"),
    Kind.RUSH: ("rush", "the rushes"),
    Kind.PICKUP: ("pickup", "the pickups"),
    Kind.PASS: ("pass", "the passes"),
    Kind.CATCH: ("catch", "the catches"),
    Kind.INTERCEPTION: ("try at an interception", "the tries at an interception"),
    "kickoff": ("kickoff", "the kickoffs"),
    "bounce": ("bounce of the ball", "the way the ball bounced"),
    "throw_in": ("throw-in", "the throw-ins"),
    "coin_toss": ("coin toss", "the coin toss"),
}


class Headline(NamedTuple):
    lead: str
    rarity: str = ""
    cause: str = ""
    """Such as "mostly from the block dice"."""
    side: int | None = None
    """The side that the lead says was helped."""

    def __str__(self) -> str:
        return f"{self.lead}{self.rest}"

    @property
    def rest(self) -> str:
        """All that follows the lead, from its punctuation on."""
        return f"{self.cause and ', '}{self.cause}{self.rarity and ': '}{self.rarity}."


def headline(analysis: Analysis, longest_name: int = _LONGEST_NAME) -> Headline:
    match, story = _with_short_names(analysis.match, longest_name), analysis.story
    if answers.quotes_finding(analysis):
        return _of_finding(match, analysis)
    if (points := points_worth(analysis)) is not None:
        return _of_points(match, analysis, points)
    if len(match.sides) == 1:
        return _solo(match, answers.unusual_figure(analysis))
    if story is None:
        return of_figures(match, analysis.verdict, None)
    stakes = story.stakes
    return of_figures(match, analysis.verdict, stakes.swing, story.result, main_cause(stakes))


def lines(analysis: Analysis) -> list[str]:
    """For plain text: the headline, and which of its figures is an estimate."""
    both = (analysis.story or points_worth(analysis)) and answers.unusual_figure(analysis)
    return [str(headline(analysis)), *([HOW_SURE] if both else []), *answers.notes(analysis)]


def points_worth(analysis: Analysis) -> float | None:
    """What the dice were worth to home, in points. None if the headline doesn't say it."""
    points = analysis.points_worth
    if points is None or abs(points) < _FEWEST_POINTS or answers.quotes_finding(analysis):
        return None
    return points


def of_figures(
    match: Match,
    verdict: Verdict | None,
    swing: float | None,
    result: float | None = None,
    cause: MainCause | None = None,
) -> Headline:
    """A two-sided match's headline. `swing` and `result` (1, a half or 0) are home's."""
    if swing is None or abs(swing) < NEXT_TO_NOTHING:
        if verdict is None or verdict.too_few:
            return Headline(sentences.verdict_lead(match, verdict))
        return _verdict_alone(match, verdict) if swing is None else _no_gain(match, verdict)
    side = side_of(swing)
    name, worth = coach_name(match, side), answers.wins(swing)
    lost = abs(swing) >= _LARGE and result == (0 if side == HOME else 1)
    lead = (
        f"{name} lost despite dice worth {worth}"
        if lost
        else f"The dice were worth {worth} to {name}"
    )
    rarity = _rarity(match, verdict, swing)
    if cause:
        return Headline(lead, rarity, f"mostly from {_cause(match, cause, side)}", side)
    return Headline(lead, rarity, side=side)


def _of_points(match: Match, analysis: Analysis, points: float) -> Headline:
    """The headline for a pack that keeps the score. `points` are home's."""
    worth = answers.points(points, match)
    if len(match.sides) == 1:
        name = coach_name(match, HOME)
        lead = f"were worth {worth} to {name}" if points > 0 else f"cost {name} {worth}"
        return Headline(f"The dice {lead}", _solo_rarity(answers.unusual_figure(analysis)))
    side = side_of(points)
    rarity = _rarity(match, analysis.verdict, math.copysign(NEXT_TO_NOTHING, points))
    return Headline(f"The dice were worth {worth} to {coach_name(match, side)}", rarity, side=side)


def _solo_rarity(luck: Figure | None) -> str:
    if luck is None:
        return _TOO_FEW
    return f"with each roll counted alike, the luck was {luck.direction_text} ({_one_in(luck)})"


def _of_finding(match: Match, analysis: Analysis) -> Headline:
    """The most unusual thing about the dice. Its "1 in X" allows for all that was looked at."""
    found, alone = analysis.finding, len(match.sides) == 1
    if found is None or (found.too_few and not fairness.is_rare(found)):
        return Headline("Too few throws were logged to tell")
    rarity = f"fair dice do something this unusual {sentences.how_often(found)}"
    own = found.own
    direction = own.direction if isinstance(own, Figure) else "even"
    lucky = direction == "lucky"
    if found.about == "verdict" and analysis.verdict:
        verdict = replace(analysis.verdict, log10_p=found.log10_p)
        lead = sentences.verdict_lead(match, verdict)
        return Headline(lead, rarity, side=sentences.named_side(verdict))
    if alone and found.about == "targets":
        name = coach_name(match, HOME)
        return Headline(_SOLO[found.degree].format(name=name, direction=direction), rarity)
    if best := fairness.luckiest_in_headline(analysis):
        lead = fairness.standing(analysis, match, best)
        return Headline(lead, rarity, "but nobody's dice stand out", best.side)
    if not alone and not fairness.is_rare(found):
        return Headline("Nobody's dice stand out", rarity)
    side = None if alone else found.side
    if found.about == "targets" and side is not None:
        lead = f"{coach_name(match, side)} was {direction}"
        return Headline(lead, rarity, f"even for a table of {len(match.sides)}", side)
    if not fairness.is_rare(found) and len(analysis.fairness) > 1:
        return Headline("Nothing shows that these dice are unfair", rarity)
    of_die = fairness.in_question(analysis, found)
    die = of_die.pool.die
    owner = "this" if alone else "the" if side is None else f"{coach_name(match, side)}'s"
    way = "high" if lucky else "low"
    top = fairness.smaller_die(of_die) if fairness.is_rare(found) else None
    if found.about == "high_or_low" and side is not None and not top:
        lead = (
            f"{coach_name(match, side)} rolled {way} on {'' if die.is_total else 'the '}{die.name}"
        )
        return Headline(lead, rarity, f"even for a table of {len(match.sides)}", side)
    lead = fairness.judgement(die, found, owner)
    cause = ""
    if top:
        cause = f"with nothing above {top}"
    elif of_die.off:
        cause = f"with {fairness.faces_off(of_die)}"
        if not fairness.is_rare(found):
            lead = f"the throws of this {die.name} are ordinary on the whole"
            cause = f"though {cause}"
    elif fairness.is_rare(found) and found.about == "high_or_low":
        cause = f"as {'they run' if die.is_total else 'it rolls'} {way}"
    return Headline(lead if side is not None else lead[0].upper() + lead[1:], rarity, cause, side)


def _rarity(match: Match, verdict: Verdict | None, swing: float) -> str:
    if verdict is None or verdict.too_few:
        return _TOO_FEW
    helped, luckier = side_of(swing), sentences.named_side(verdict)
    but = f"overall ({_one_in(verdict)}), but the big ones went {coach_name(match, helped)}'s way"
    if luckier is None:
        return f"the rolls were even {but}"
    if luckier != helped:
        return f"{coach_name(match, luckier)} had {_better(verdict)} rolls {but}"
    if verdict.degree == Degree.ORDINARY:
        return f"the rolls were ordinary {but if abs(swing) >= _LARGE else f'({_one_in(verdict)})'}"
    only = "only " if verdict.degree == Degree.FAVOURED else ""
    return f"rolls this one-sided come {only}{sentences.how_often(verdict, 'match')}"


def _no_gain(match: Match, verdict: Verdict) -> Headline:
    lead, luckier = "On balance the dice helped neither side", sentences.named_side(verdict)
    if luckier is None:
        return Headline(lead, f"the luck was even ({_one_in(verdict)})")
    rolls = f"{coach_name(match, luckier)}'s {_better(verdict)} rolls ({_one_in(verdict)})"
    return Headline(lead, f"{rolls} made next to no difference")


def _verdict_alone(match: Match, verdict: Verdict) -> Headline:
    lead, side = sentences.verdict_lead(match, verdict), sentences.named_side(verdict)
    if side is None:
        return Headline(f"{lead} ({_one_in(verdict)})")
    return Headline(lead, sentences.verdict_measure(verdict), side=side)


def _solo(match: Match, luck: Figure | None) -> Headline:
    if luck is None:
        return Headline("Too few rolls were judged to tell")
    lead = _SOLO[luck.degree].format(name=coach_name(match, HOME), direction=luck.direction)
    if luck.degree == Degree.EVEN:
        return Headline(f"{lead} ({_one_in(luck)})")
    return Headline(lead, f"fair dice land this far from average {sentences.how_often(luck)}")


def _better(verdict: Verdict) -> str:
    return "slightly better" if verdict.degree == Degree.ORDINARY else "better"


def _one_in(figure: Figure) -> str:
    return f"1 in {one_in_text(figure.log10_p)}"


def _cause(match: Match, cause: MainCause, helped: int) -> str:
    name = sentences.kind_name(cause.kind)
    one, every = _CAUSE_NAMES.get(cause.kind, (f"{name} roll", f"the {name} rolls"))
    throw = cause.throw
    if throw is None or cause.kind == "coin_toss":
        return every
    if throw.roll is None or cause.kind == "kickoff":
        return f"one {one}"
    turn = f" on turn {throw.roll.turn}" if throw.roll.turn else ""
    can_fail = cause.kind in kinds.ENDS_THE_TURN and cause.kind != Kind.BLOCK
    if can_fail and throw.side != helped and not success(throw.roll):
        return f"{coach_name(match, throw.side)}'s failed {one}{turn}"
    return f"one {one}{turn}"


def _with_short_names(match: Match, most: int) -> Match:
    """The match with its names cut short, so that the headline fits a card or a chat message."""

    def short(name: str) -> str:
        return name if len(name) <= most else name[: most - 1].rstrip() + "\u2026"

    sides = (replace(side, coach=short(side.coach), team=short(side.team)) for side in match.sides)
    return replace(match, sides=tuple(sides))
