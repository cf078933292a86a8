"""The words for whether a die is fair, and for who was luckiest at a table.

No number of throws shows that a die is fair. So the words say that nothing shows otherwise, and
how large a bias could have been missed.
"""

from luckstats.games.plain import USUAL_SIDES
from luckstats.luck.analysis import Analysis
from luckstats.luck.figure import FEW_ROLLS, Degree, Rarity
from luckstats.luck.match.fairness import Fairness
from luckstats.luck.match.finding import Finding, Standout
from luckstats.luck.match.sides import SideLuck
from luckstats.model import Die, Match
from luckstats.report import sentences, tooltips
from luckstats.report.sentences import how_often, listed
from luckstats.wording import plural

_BEYOND_DOUBT = -4
"""The log10 of the p at which we say "is not fair". One fair die in 20 reaches a mere 1 in 20."""
_MOST_FACES_NAMED = 4
_MOST_THROWERS_NAMED = 3
_FEWEST_MISSING = 4
"""How many throws must be expected above the highest face seen, to suspect a smaller die."""
_THROW_AGAIN = (
    "Throw a fresh set and judge it alone, since about one fair die in 20 gets this verdict."
)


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
    """Such as "too many 1s and too few 6s". Only the faces furthest off are named."""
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


def in_question(analysis: Analysis, found: Finding) -> Fairness:
    """The throws that a finding is about: one thrower's throws of the die, or everyone's."""
    if found.side is None:
        return analysis.fairness[str(found.die)]
    return Fairness(analysis.sides[found.side].overall.pools[str(found.die)])


def smaller_die(fairness: Fairness) -> int | None:
    """The sides of a smaller die, if the throws stop at its highest face."""
    pool = fairness.pool
    if pool.die.is_total:
        return None
    top = max(face for face, count in zip(pool.die.numbers, pool.counts, strict=True) if count)
    missing = sum(fairness.expected[top:])
    return top if top in USUAL_SIDES and missing >= _FEWEST_MISSING else None


def next_steps(analysis: Analysis) -> list[str]:
    """What to check or do next, where the headline doubts a die."""
    found = analysis.finding
    if found is None or found.die is None or not is_rare(found):
        return []
    sides = smaller_die(in_question(analysis, found))
    if sides and sentences.is_plain(analysis.match):
        return [f"Is it a d{sides}? Then log those throws as a d{sides}, and not a {found.die}."]
    about_luck = found.about == "high_or_low" and found.side is not None and len(analysis.sides) > 1
    return [] if about_luck or is_beyond_doubt(found) else [_THROW_AGAIN]


def luckiest_in_headline(analysis: Analysis) -> Standout | None:
    """The luckiest thrower, if the headline names them, as it does when nothing is unusual."""
    found = analysis.finding
    if found is None or found.too_few or is_rare(found) or found.about == "verdict":
        return None
    return analysis.luckiest if _leans(analysis.luckiest) else None


def luckiest(analysis: Analysis) -> list[str]:
    """Sentences on the luckiest thrower and the unluckiest, to follow the headline."""
    in_headline = luckiest_in_headline(analysis)
    return [
        _evidence(analysis, one) if one is in_headline else _standing_and_evidence(analysis, one)
        for one in filter(None, (analysis.luckiest, analysis.unluckiest))
        if _leans(one)
    ]


def _leans(one: Standout | None) -> bool:
    """Whether this thrower can be called lucky or unlucky. Even dice are neither."""
    return one is not None and one.own.degree != Degree.EVEN


def standing(analysis: Analysis, match: Match, one: Standout) -> str:
    """Such as "Ann was the luckiest". `match` has the names, which may have been shortened."""
    word = "luckiest" if one.own.direction == "lucky" else "unluckiest"
    verb = "was the" if len(_tied_with(analysis, one)) == 1 else "tied for"
    return f"{_names(analysis, match, one)} {verb} {word}"


def _standing_and_evidence(analysis: Analysis, one: Standout) -> str:
    start = standing(analysis, analysis.match, one)
    if one.own.too_few:
        return f"{start}, on too few throws to mean much."
    how = f": {_successes(analysis, one)}" if one.by_targets else "."
    return f"{start}{how} {_among_fair_throwers(one)}"


def _evidence(analysis: Analysis, one: Standout) -> str:
    names = _names(analysis, analysis.match, one)
    if one.own.too_few:
        return f"{names} had too few throws for that to mean much."
    if not one.by_targets:
        return _among_fair_throwers(one, f"as far from average as {names}")
    each = "each of " if len(_tied_with(analysis, one)) > 1 else ""
    return f"For {each}{names}: {_successes(analysis, one)} {_among_fair_throwers(one)}"


def _successes(analysis: Analysis, one: Standout) -> str:
    tally = analysis.sides[one.side].actions.total
    return tooltips.what_happened(tally, analysis.match.system.words)


def _among_fair_throwers(one: Standout, how_far: str = "this far from average") -> str:
    return f"Among {one.throwers} throwers with fair dice, someone is {how_far} {how_often(one)}."


def _tied_with(analysis: Analysis, one: Standout) -> list[int]:
    """This thrower, and any who tied with them."""

    def record(luck: SideLuck) -> object:
        return luck.luck if one.by_targets else [pool.luck for pool in luck.overall.pools.values()]

    best = record(analysis.sides[one.side])
    return [luck.side for luck in analysis.sides if record(luck) == best]


def _names(analysis: Analysis, match: Match, one: Standout) -> str:
    names = [sentences.coach_name(match, side) for side in _tied_with(analysis, one)]
    return listed(names) if len(names) <= _MOST_THROWERS_NAMED else f"{len(names)} throwers"


def _throws(fairness: Fairness) -> str:
    return plural(fairness.rolls, "throw")


def _per_cents(share: float, fair: float) -> tuple[str, str]:
    """Both shares as percentages, with enough decimals to tell them apart."""
    decimals = 0 if share - fair >= 0.05 and fair >= 0.01 else 1 if share - fair >= 0.005 else 2
    return f"{share:.{decimals}%}", f"{fair:.{decimals}%}"
