"""Several logs of plain dice, pooled by thrower."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from luckstats.luck.figure import FEW_ROLLS, ChiSquare, Degree, Figure
from luckstats.luck.season.pooled import MatchTally, SeasonLuck, in_a_league_of
from luckstats.luck.season.throwers import pooled_throwers
from luckstats.report import sentences
from luckstats.wording import isolated, plural


class _ThrowerRow(NamedTuple):
    name: str
    luck: Figure
    mix: ChiSquare | None


def thrower_cards(logs: Sequence[MatchTally]) -> list[dict[str, Any]]:
    """One card, with the fields of a season's card. No card for a single log."""
    named = [(log, [side.coach or "Thrower" for side in log.match.sides]) for log in logs]
    throwers = pooled_throwers(named).each
    rows = [row for thrower in throwers for row in _rows(thrower)]
    if len(logs) < 2 or not rows:
        return []
    card = {
        "heading": "Pooled by thrower",
        "title": f"{plural(len(throwers), 'thrower')}, over {len(logs)} logs",
        "unusual": _standout_sentence(rows),
        "worth": "",
        "headings": ["Thrower", "Throws", "Luck", "Mix of faces"],
        "figures": [
            [name, f"{luck.rolls:,}", sentences.figure_text(luck), str(mix or "")]
            for name, luck, mix in rows
        ],
        "caution": "Each figure in the table is judged alone. High throws count as lucky. "
        "This is fair only if these are all of the logs, and not the ones that stood out.",
    }
    return [card]


def _rows(thrower: SeasonLuck) -> Iterator[_ThrowerRow]:
    name = isolated(thrower.coach)
    if thrower.own_dice:
        yield _ThrowerRow(f"{name}, against targets", thrower.own_dice, None)
    for die, pool in thrower.luck.overall.pools.items():
        if pool.luck:
            # A coin's mix is the same test as its luck.
            has_mix = len(pool.counts) > 2 and not pool.luck.too_few
            yield _ThrowerRow(f"{name}, {die}", pool.luck, pool.mix if has_mix else None)


def _standout_sentence(rows: Sequence[_ThrowerRow]) -> str:
    """A sentence on the rarest figure, allowing for how many figures there are."""
    figures = [
        (row.name, figure)
        for row in rows
        for figure in (row.luck, row.mix)
        if figure and figure.rolls > FEW_ROLLS
    ]
    if not figures:
        return "Too few dice were thrown to tell."
    name, rarest = min(figures, key=lambda pair: pair[1].log10_p)
    allowed = in_a_league_of(len(figures), rarest)
    odds = (
        f"Among {plural(len(figures), 'figure')}, fair dice give one as rare as the rarest here "
        f"{sentences.how_often(allowed)}."
    )
    if allowed.degree < Degree.FAVOURED:
        return f"Nobody's dice stand out. {odds}"
    how = rarest.direction if isinstance(rarest, Figure) else "an uneven mix of faces"
    return f"What stands out most is {name}: {how}. {odds}"
