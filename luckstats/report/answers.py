"""The answers at the top of a report: how unusual the dice were, and what they were worth."""

from luckstats.luck.analysis import Analysis
from luckstats.luck.figure import Degree, Figure
from luckstats.luck.match.story import Mismatch, Story
from luckstats.model import HOME, Kind, Match
from luckstats.report import sentences
from luckstats.report.sentences import coach_name, per_cent

FITTED_ON = "246 FUMBBL matches under the 2016 rules"

_A_WHOLE_WIN = 0.95, 1.05
_SOLO = {
    Degree.EVEN: "{name}'s dice were even",
    Degree.ORDINARY: "{name}'s dice were ordinary, if a little {direction}",
    Degree.LEANED: "{name}'s dice leaned {direction}",
    Degree.FAVOURED: "{name}'s dice were {direction}",
}
_MISMATCHES = {
    Mismatch.CAME_LATE: "most of {}'s luck came when the match was all but decided",
    Mismatch.BLOCK_REROLLS: "rerolled blocks, which the verdict leaves out, went against {}",
    Mismatch.SMALL_STAKES: "{}'s luck came on rolls with less riding on them",
}


def headline(analysis: Analysis) -> list[str]:
    """Two sentences, and a third where they point different ways. A log has only the first."""
    lead, measure = unusual(analysis)
    said = [f"{lead}: {measure}." if measure else f"{lead}."]
    if analysis.story:
        said.append(worth_sentence(analysis.story))
    if why := why_they_differ(analysis):
        said.append(why)
    return said


def unusual(analysis: Analysis) -> tuple[str, str]:
    """The first answer in two halves, of which the second may be empty."""
    match = analysis.match
    if len(match.sides) == 2:
        verdict = analysis.verdict
        return sentences.verdict_lead(match, verdict), sentences.verdict_measure(verdict)
    luck = unusual_figure(analysis)
    if luck is None:
        return "Too few rolls were judged to tell", ""
    lead = _SOLO[luck.degree].format(name=coach_name(match, HOME), direction=luck.direction)
    if luck.degree == Degree.EVEN:
        return lead, ""
    return lead, f"fair dice land this far from average {sentences.how_often(luck)}"


def unusual_figure(analysis: Analysis) -> Figure | None:
    """The verdict, or a solo side's own luck. None with too few rolls for a "1 in X"."""
    figure = analysis.verdict if len(analysis.sides) == 2 else analysis.sides[HOME].luck
    return figure if figure and not figure.too_few else None


def worth(story: Story) -> tuple[str, str]:
    """The second answer in two halves, such as "about 24% of a win" and "to Ann"."""
    if story.gainer is None:
        return "next to nothing", "to either side"
    return wins(story.stakes.swing), f"to {coach_name(story.match, story.gainer)}"


def wins(swing: float) -> str:
    """Swings can add up to more than a win, when play keeps undoing what the dice did."""
    nearly, more = _A_WHOLE_WIN
    if abs(swing) < nearly:
        return f"about {per_cent(abs(swing))} of a win"
    return "more than a whole win" if abs(swing) > more else "about a whole win"


def worth_sentence(story: Story) -> str:
    return f"By our estimate they were worth {' '.join(worth(story))}."


def worth_measure(story: Story) -> str:
    luck = story.stakes.luck
    if luck is None or luck.too_few:
        return ""
    return f"With fair dice, a swing this big comes {sentences.how_often(luck)}."


def why_they_differ(analysis: Analysis) -> str:
    story, verdict = analysis.story, analysis.verdict
    luckier = sentences.named_side(verdict)
    if story is None or verdict is None or verdict.too_few or luckier == story.gainer:
        return ""
    if story.gainer is None and verdict.degree == Degree.ORDINARY:
        return ""  # a little luck and next to no gain agree well enough
    if luckier is None:
        reason = "some rolls matter far more than others"
    else:
        reason = _MISMATCHES[story.mismatch(luckier)].format(coach_name(story.match, luckier))
    if story.gainer is not None:
        joint = ":" if luckier is None else ", while"
        reason += f"{joint} {_largest_gain(story, story.gainer)}"
    return f"The two answers differ because {reason}."


def why_no_worth(match: Match) -> str:
    if sentences.is_log(match):
        return "A log doesn't record how the game stood, so it can't say what hung on each roll."
    return (
        "We have no record of where the players stood, so we can't say what hung on each roll. "
        "A match that an earlier release stored gains one when its replay is given again."
    )


def _largest_gain(story: Story, side: int) -> str:
    gain = story.best_gain(side)
    whose = "their own" if gain.thrower == side else f"{coach_name(story.match, gain.thrower)}'s"
    rolls = "blocks" if gain.kind == Kind.BLOCK else f"{sentences.kind_name(gain.kind)} rolls"
    return f"{coach_name(story.match, side)} gained most from {whose} {rolls}"
