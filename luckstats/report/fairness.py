"""The words for whether a die is fair, and for who was luckiest at a table.

No number of throws shows that a die is fair. So the words say that nothing shows otherwise, and
how large a bias could have been missed.
"""

from luckstats.luck.analysis import Analysis
from luckstats.luck.figure import FEW_ROLLS, Degree, Rarity
from luckstats.luck.match.fairness import Fairness
from luckstats.luck.match.finding import Standout
from luckstats.luck.match.sides import SideLuck
from luckstats.model import Die, Match
from luckstats.report import sentences, tooltips
from luckstats.report.sentences import how_often, listed
from luckstats.wording import plural

_BEYOND_DOUBT = -4
"""The log10 of a chance. One fair die in 20 reaches 1 in 20, so that is no ground to condemn it."""
_MOST_FACES_NAMED = 4


def is_rare(rarity: Rarity | None) -> bool:
    return rarity is not None and rarity.degree == Degree.FAVOURED


def is_beyond_doubt(rarity: Rarity) -> bool:
    return rarity.log10_p <= _BEYOND_DOUBT


def question(die: Die) -> str:
    return (
        f"Do the {die.name} totals fit fair dice?" if die.is_total else f"Is the {die.name} fair?"
    )


def judgement(die: Die, rarity: Rarity, owner: str = "the") -> str:
    """Such as "the d20 may not be fair". `owner` may be "this" or "Ann's"."""
    if die.is_total:
        totals = f"{'these' if owner == 'this' else owner} {die.name} totals"
        if not is_rare(rarity):
            return f"nothing in {totals} shows unfair dice"
        return f"{totals} {'do' if is_beyond_doubt(rarity) else 'may'} not come from fair dice"
    name = f"{owner} {die.name}"
    if not is_rare(rarity):
        return f"nothing shows that {name} is unfair"
    return f"{name} {'is not' if is_beyond_doubt(rarity) else 'may not be'} fair"


def faces_off(fairness: Fairness) -> str:
    """Such as "too many 1s and too few 6s". Of a great many, those that are furthest off."""
    worst = fairness.off[:_MOST_FACES_NAMED]
    parts = []
    for often, words in ((True, "too many"), (False, "too few")):
        named = {off.face for off in worst if off.often == often}
        if faces := [f"{face}s" for face in fairness.pool.die.faces if face in named]:
            parts.append(f"{words} {listed(faces)}")
    said = (", and " if len(worst) > len(parts) else " and ").join(parts)
    more = len(fairness.off) - len(worst)
    return f"{said} ({more} more {'is' if more == 1 else 'are'} off too)" if more else said


def mix(fairness: Fairness) -> str:
    """How uneven all the throws of one die were, and which faces are off."""
    die = fairness.pool.die
    noun = "total" if die.is_total else "face"
    if fairness.odds is None or fairness.rolls <= FEW_ROLLS:
        return f"With only {_throws(fairness)}, the mix of {noun}s tells nothing."
    often = how_often(fairness.odds)
    said = f"In {_throws(fairness)}, fair dice give a mix of {noun}s this uneven {often}."
    if fairness.off:
        furthest = fairness.off[0]
        which = f". The {furthest.face} is furthest off" if len(fairness.off) > 1 else ""
        return (
            f"{said} There are {faces_off(fairness)}{which}: with fair dice, some {noun} is that "
            f"far off {how_often(furthest)}."
        )
    return f"{said} No single {noun} is off by more than chance explains."


def could_miss(fairness: Fairness) -> str:
    """How large a bias so many throws could have shown."""
    bias, die = fairness.detectable, fairness.pool.die
    throws = f"{_throws(fairness)} of {die.name if die.is_total else f'a {die.name}'}"
    if bias is None:
        return f"With only {throws}, even a very large bias could be missed."
    what = f"a total of {bias.face}" if die.is_total else "one face"
    share, fair = _per_cents(bias.share, bias.fair)
    return (
        f"With {throws}, we would usually catch {what} coming up {share} of the time "
        f"instead of {fair}. A smaller bias could be missed."
    )


def luckiest(analysis: Analysis) -> list[str]:
    """A sentence for each end of the table."""
    said = []
    for one in filter(None, (analysis.luckiest, analysis.unluckiest)):
        start = standing(analysis, analysis.match, one)
        if one.own.too_few:
            said.append(f"{start}, on too few throws to mean much.")
        else:
            tally, words = analysis.sides[one.side].actions.total, analysis.match.system.words
            how = f": {tooltips.what_happened(tally, words)}" if one.by_targets else "."
            said.append(
                f"{start}{how} Among {one.throwers} throwers with fair dice, someone is this far "
                f"from average {how_often(one)}."
            )
    return said


def standing(analysis: Analysis, match: Match, one: Standout) -> str:
    """Such as "Ann was the luckiest". `match` has the names, which may have been shortened."""

    def record(luck: SideLuck) -> object:
        return luck.luck if one.by_targets else [pool.luck for pool in luck.overall.pools.values()]

    best = record(analysis.sides[one.side])
    names = [sentences.coach_name(match, s.side) for s in analysis.sides if record(s) == best]
    word = "luckiest" if one.own.direction == "lucky" else "unluckiest"
    if len(names) == 1:
        return f"{names[0]} was the {word}"
    return f"{listed(names) if len(names) <= 3 else f'{len(names)} throwers'} tied for {word}"


def _throws(fairness: Fairness) -> str:
    return plural(fairness.rolls, "throw")


def _per_cents(share: float, fair: float) -> tuple[str, str]:
    """With enough decimals to tell the two apart."""
    decimals = 0 if share - fair >= 0.05 and fair >= 0.01 else 1 if share - fair >= 0.005 else 2
    return f"{share:.{decimals}%}", f"{fair:.{decimals}%}"
