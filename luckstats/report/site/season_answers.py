"""The two answers for a coach's season: how unusual the dice were, and what they were worth."""

from collections.abc import Sequence

from luckstats.luck.figure import Degree
from luckstats.luck.match.story import NEXT_TO_NOTHING
from luckstats.luck.season.pooled import SeasonLuck
from luckstats.report import answers, sentences
from luckstats.wording import isolated, plural


def lead(coach: SeasonLuck) -> str:
    net, name = coach.net, isolated(coach.coach)
    if net is None or net.too_few:
        return f"{name} has thrown too few dice to tell."
    if net.degree == Degree.EVEN:
        return f"The dice have been even for {name}."
    kind = net.direction == "lucky"
    how = {
        Degree.ORDINARY: f"been ordinary, and a little {'kind' if kind else 'unkind'} to",
        Degree.LEANED: f"leaned {'towards' if kind else 'against'}",
        Degree.FAVOURED: "favoured" if kind else "gone against",
    }[net.degree]
    often = sentences.how_often(net, "coach")
    return f"The dice have {how} {name}: fair dice put {often} this far out, either way."


def worth(name: str, swings: Sequence[float], played: int, overruled: int = 0) -> str:
    """`overruled` counts the replays that a ruling left out of the `swings`."""
    if not swings:
        return ""
    total = sum(swings)
    which = "with positions and no ruled score" if overruled else "with positions"
    over = "" if len(swings) == played else f", over the {plural(len(swings), 'replay')} {which}"
    if abs(total) < NEXT_TO_NOTHING:
        return f"Weighed by what hung on each roll, they came to next to nothing{over}."
    gave = f"{'gave' if total > 0 else 'cost'} {isolated(name)} {answers.total_wins(total)}"
    return f"Weighed by what hung on each roll, they {gave}{over}. That is an estimate."
