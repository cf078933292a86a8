"""What a bell curve shows for whatever the reader points at, worked out in advance."""

from typing import NamedTuple

from luckstats.luck.actions import Tally
from luckstats.luck.figure import Figure, bell_position
from luckstats.report.sentences import amount, direction_text
from luckstats.wording import plural

CURVE_EDGE = 3.5
"""The curve is drawn this many standard deviations either side."""
_MARKER_EDGE = 3.3


class Probe(NamedTuple):
    title: str
    headline: str
    direction: str
    detail: str
    at: float | None
    """The marker's place, in per cent from the left."""


def probe(title: str, figure: Figure | None, detail: str) -> Probe:
    if figure is None:
        return Probe(title, "No dice", "", detail, None)
    direction = "" if figure.words else direction_text(figure)
    return Probe(title, str(figure), direction, detail, marker(figure))


def marker(figure: Figure) -> float:
    position = min(max(bell_position(figure), -_MARKER_EDGE), _MARKER_EDGE)
    return round(50 + 50 * position / CURVE_EDGE, 2)


def rank(figure: Figure | None) -> float:
    """What a table sorts by: from the unluckiest to the luckiest."""
    if figure is None:
        return 0
    return round(figure.log10_p * (1 if figure.direction == "unlucky" else -1), 6) + 0.0


def of_tally(title: str, tally: Tally) -> Probe:
    successes = f"{amount(tally.successes)} of {plural(tally.rolls, 'roll')} succeeded"
    return probe(title, tally.luck, f"{successes}; fair dice average {amount(tally.expected)}.")


def of_count(title: str, figure: Figure | None, noun: str, several: str = "") -> Probe:
    if figure is None:
        return probe(title, None, "None were thrown.")
    seen = f"{amount(figure.observed)} of {plural(figure.rolls, noun, several)}"
    return probe(title, figure, f"{seen}; fair dice average {amount(figure.expected)}.")


def of_score(title: str, figure: Figure | None, noun: str, several: str = "") -> Probe:
    if figure is None:
        return probe(title, None, "None were thrown.")
    scored = f"{plural(figure.rolls, noun, several)} scored {amount(figure.observed)}"
    return probe(title, figure, f"{scored}; fair dice average {amount(figure.expected)}.")
