"""What a bell curve shows for whatever the reader points at, worked out in advance."""

from typing import NamedTuple

from luckstats.luck.figure import Figure, bell_position
from luckstats.luck.match.overall import Pool
from luckstats.luck.match.tallies import Tally
from luckstats.model import Die, Words
from luckstats.report.sentences import amount
from luckstats.wording import label, plural

CURVE_EDGE = 3.5
"""The curve is drawn this many standard deviations either side."""
_MARKER_EDGE = 3.3
_MOST_OUTCOMES = 4
_NONE = "None were thrown."
_TIMES = {1: "once", 2: "twice"}


class Tooltip(NamedTuple):
    title: str
    headline: str
    direction: str
    detail: str
    at: float | None
    """The marker's place, in per cent from the left."""


def tooltip(title: str, figure: Figure | None, detail: str) -> Tooltip:
    if figure is None:
        return Tooltip(title, "No dice", "", detail, None)
    direction = "" if figure.too_few else figure.direction_text
    return Tooltip(title, str(figure), direction, detail, marker(figure))


def marker(figure: Figure) -> float:
    position = min(max(bell_position(figure), -_MARKER_EDGE), _MARKER_EDGE)
    return round(50 + 50 * position / CURVE_EDGE, 2)


def rank(figure: Figure | None) -> float:
    """What a table sorts by: from the unluckiest to the luckiest."""
    if figure is None:
        return 0
    return round(figure.log10_p * (1 if figure.direction == "unlucky" else -1), 6) + 0.0


def of_tally(title: str, tally: Tally, words: Words) -> Tooltip:
    return tooltip(title, tally.luck, what_happened(tally, words) if tally.rolls else _NONE)


def what_happened(tally: Tally, words: Words) -> str:
    """A tally's outcomes in words, such as "12 of 15 passed (fair: 11.7)"."""
    groups = tally.by_outcomes
    named = all(names[-1] in words.successes or names[-1] in words.counted for names in groups)
    if len(groups) > 1 and not named:
        better = tally.above_average
        return (
            f"{better.count} of {plural(tally.rolls, 'roll')} came out better than their chart's "
            f"average (fair: {amount(better.expected)})."
        )
    parts = []
    for names in sorted(groups, key=lambda names: (len(names), -groups[names].rolls)):
        group, best = groups[names], names[-1]
        if best in words.successes:
            count = group.outcomes[best]
            fair = amount(count.expected)
            parts.append(f"{count.count} of {group.rolls} {words.successes[best]} (fair: {fair})")
        else:
            parts.append(outcomes_text(group, words, with_fair=True))
    said = "; ".join(parts)
    return f"{said[0].upper()}{said[1:]}."


def outcomes_text(tally: Tally, words: Words, *, with_fair: bool) -> str:
    """The outcomes that came up, the best first. Only the most frequent few are named."""
    seen = [(name, n) for name, n in reversed(list(tally.outcomes.items())) if n.count]
    frequent = sorted(seen, key=lambda entry: -entry[1].count)[:_MOST_OUTCOMES]
    parts = []
    for name, n in (entry for entry in seen if entry in frequent):
        if name in words.counted:
            part = plural(n.count, *words.counted[name])
        else:
            part = f"{label(name)} {_TIMES.get(n.count, f'{n.count:,} times')}"
        parts.append(f"{part} (fair: {amount(n.expected)})" if with_fair else part)
    if others := tally.rolls - sum(n.count for _, n in frequent):
        parts.append(f"and {others:,} more")
    return ", ".join(parts)


def of_count(title: str, figure: Figure | None, noun: str, several: str = "") -> Tooltip:
    if figure is None:
        return tooltip(title, None, _NONE)
    seen = f"{amount(figure.observed)} of {plural(figure.rolls, noun, several)}"
    return tooltip(title, figure, f"{seen} (fair: {amount(figure.expected)}).")


def nouns(die: Die) -> tuple[str, str]:
    """The singular and plural for what a pool of this die holds."""
    return ("total", "totals") if die.is_total else ("die", "dice")


def of_pool(pool: Pool) -> Tooltip:
    die, thrown = pool.die, plural(sum(pool.counts), *nouns(pool.die))
    if pool.luck is None:
        return tooltip(die.title, None, _NONE)
    if pool.mean is not None:
        return tooltip(
            die.title, pool.luck, f"{thrown} averaged {pool.mean:.2f} (fair: {die.mean})."
        )
    good = [at for at, score in enumerate(die.scores) if score > 0]
    bad = [at for at, score in enumerate(die.scores) if score < 0]
    return tooltip(
        die.title, pool.luck, f"Of {thrown}, {_showed(pool, good)}, and {_showed(pool, bad)}."
    )


def _showed(pool: Pool, faces: list[int]) -> str:
    names = " or ".join(label(str(pool.die.faces[at])).lower() for at in faces)
    return f"{sum(pool.counts[at] for at in faces):,} showed {names}"
