"""The two figures behind a headline: how unusual the dice were, and what they were worth."""

from luckstats.luck.analysis import Analysis
from luckstats.luck.figure import Figure
from luckstats.luck.match.sides import SideLuck
from luckstats.luck.match.story import NEXT_TO_NOTHING, Story
from luckstats.model import HOME, Die, Match
from luckstats.report import fairness, sentences
from luckstats.report.sentences import coach_name, per_cent
from luckstats.wording import plural

FITTED_ON = "246 FUMBBL matches under the 2016 rules"

_A_WHOLE_WIN = 0.95, 1.05


def unusual_figure(analysis: Analysis) -> Figure | None:
    """The verdict, or a solo side's own luck. None with too few rolls for a "1 in X"."""
    figure = analysis.sides[HOME].luck if len(analysis.sides) == 1 else analysis.verdict
    return figure if figure and not figure.too_few else None


def quotes_finding(analysis: Analysis) -> bool:
    """Whether the headline has `Analysis.finding`, in place of `unusual_figure`."""
    if analysis.led_by_finding:
        return True
    # A few judged rolls must not hide what many other dice show.
    unjudged = analysis.match.is_log and unusual_figure(analysis) is None
    return unjudged and fairness.is_rare(analysis.finding)


def notes(analysis: Analysis) -> list[str]:
    """What goes with a finding: next steps, the luckiest and unluckiest, and undetected bias."""
    if not quotes_finding(analysis):
        return []
    said = fairness.next_steps(analysis)
    if len(analysis.sides) > 1:
        said += fairness.luckiest(analysis)
    most_thrown = max(analysis.fairness.values(), key=lambda each: each.rolls, default=None)
    if most_thrown and not fairness.is_rare(analysis.finding):
        said.append(fairness.could_miss(most_thrown))
    return said


def luck_title(match: Match, die: Die) -> str:
    # Beside "not fair", a bare "even" would seem to say the opposite.
    return f"{die.title}, high or low" if sentences.is_plain(match) else die.title


def figures(luck: SideLuck) -> dict[str, Figure | None]:
    """A side's main figures, by their titles."""
    pools = luck.overall.pools.values()
    found = {luck_title(luck.match, pool.die): pool.luck for pool in pools if pool.die.mean}
    found[actions_title(luck.match)] = luck.actions.luck
    if luck.blocking:
        found["Blocking"] = luck.blocking.luck
    return found


def actions_title(match: Match) -> str:
    return "Against targets" if sentences.is_plain(match) else "Actions"


def points(worth: float, match: Match) -> str:
    """Such as "about 7 points"."""
    size = abs(worth)
    rounded = round(size) if size >= 0.95 else round(size, 1)
    return f"about {plural(rounded, match.system.words.point)}"


def worth(story: Story) -> str:
    """Such as "about 24% of a win to Ann"."""
    if story.gainer is None:
        return f"{wins(story.stakes.swing)} to either side"
    return f"{wins(story.stakes.swing)} to {coach_name(story.match, story.gainer)}"


def wins(swing: float) -> str:
    """A swing's size in words. It can exceed a win, when play keeps undoing what the dice did."""
    nearly, more = _A_WHOLE_WIN
    if abs(swing) < NEXT_TO_NOTHING:
        return "next to nothing"
    if abs(swing) < nearly:
        return f"about {per_cent(abs(swing))} of a win"
    return "more than a whole win" if abs(swing) > more else "about a whole win"


def total_wins(total: float) -> str:
    """Several matches' total swing in words. Up to a whole win, it reads as one match's does."""
    return f"about {abs(total):.1f} wins" if abs(total) > _A_WHOLE_WIN[1] else wins(total)


def share_of_a_win(swing: float | None, *, signed: bool = False) -> str:
    """A swing in a table's cell, such as "24%". What is next to nothing has no figure or sign."""
    if swing is None:
        return ""
    if abs(swing) < NEXT_TO_NOTHING:
        return f"under {per_cent(NEXT_TO_NOTHING)}"
    sign = "+" if swing > 0 else "\u2212"
    return f"{sign if signed else ''}{per_cent(abs(swing))}"


def worth_measure(story: Story) -> str:
    luck = story.stakes.luck
    if luck is None or luck.too_few:
        return ""
    return f"With fair dice, a swing this big comes {sentences.how_often(luck)}."


def why_no_worth(match: Match) -> str:
    if sentences.is_plain(match):
        return ""
    if match.is_log:
        return "A log doesn't record how the game stood, so it can't say what hung on each roll."
    return (
        "We have no record of where the players stood, so we can't say what hung on each roll. "
        "A match that an earlier release stored gains one when its replay is given again."
    )
