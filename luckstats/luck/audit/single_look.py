"""The tests for one look at a fixed set of matches."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from luckstats.games import plain
from luckstats.luck.audit import coach_faces
from luckstats.luck.audit.ledger import Ledger
from luckstats.luck.audit.questions import FACE_SETS, FAMILY_OF, Family, Question, Topic
from luckstats.luck.figure import Rarity, yes_or_no
from luckstats.stats import binomial, bulk_tails, exact, significance
from luckstats.stats.arrays import face_chances
from luckstats.stats.significance import holm

LEVEL = 0.05
SHARE = 0.5
"""The dice's tests get this share of the level, as do the coaches', so neither blunts the other."""

_SORTED_Z = 3
_AS_WRITTEN = {Topic.REPEATS: Topic.REPEATS_AS_WRITTEN, Topic.RUNS: Topic.RUNS_AS_WRITTEN}


class NamedMatch(NamedTuple):
    id: str
    description: str
    """Starts with the id."""
    path: str = ""
    """Its page, on a site."""


NameMatch = Callable[[int], NamedMatch]
"""Gives the match that was added to the ledger in this place."""


@dataclass(frozen=True, kw_only=True)
class Test(Rarity):
    """How often something came up, against fair dice. Shares run from 0 to 1."""

    question: Question
    observed: float
    fair: float
    tries: float
    """How many tries at the fair share would be as precise as these rolls."""
    detectable: float
    """The smallest effect that this much data flags at least 9 times in 10; 1 if there is none."""
    p_adjusted: float = 1.0
    compared: int = 1
    """The effect is the largest of this many."""
    face: int = 0
    """In a set of faces, the place of the one furthest out."""
    counted: coach_faces.FaceCount | None = None
    """For a coach's faces, which of them were furthest out."""
    opponent: str = ""
    """The other coach, where that was in one match."""
    match: NamedMatch | None = None

    @property
    def family(self) -> Family:
        return FAMILY_OF[self.question.topic]

    @property
    def flagged(self) -> bool:
        return self.p_adjusted <= LEVEL

    @property
    def effect(self) -> float:
        return self.observed - self.fair

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% interval of the effect."""
        low, high = binomial.interval(self.observed, self.tries, LEVEL / self.compared)
        return low - self.fair, high - self.fair

    @property
    def largest_effect(self) -> float:
        """The size of the effect at the far end of its interval."""
        return max(map(abs, self.interval))

    @property
    def rolls_changed(self) -> float:
        """How many rolls the effect comes to."""
        return abs(self.effect) * self.rolls


def tests_of(ledger: Ledger, named: NameMatch | None) -> list[Test]:
    if not ledger.matches:
        return []
    rows = _rows_that_vary(ledger)
    of_coaches = {question: row for question, row in rows.items() if _is_personal(question)}
    of_dice = {question: row for question, row in rows.items() if question not in of_coaches}
    face_sets = _face_sets(ledger)

    throwers = {q: counts for q, counts in ledger.other_dice.items() if _is_personal(q)}
    other_dice = {q: counts for q, counts in ledger.other_dice.items() if q not in throwers}

    level = _strictest_level(len(of_dice) + len(face_sets) + len(other_dice))
    dice = [*_scores(ledger, of_dice, level)]
    for topic, counts in face_sets.items():
        dice.append(_chi_square_test(Question(topic), FACE_SETS[topic], counts, level))
    dice += [_other_die(question, counts, level) for question, counts in other_dice.items()]
    level = _strictest_level(len(of_coaches) + len(ledger.coaches) + len(throwers))
    coaches = [*_scores(ledger, of_coaches, level), *_coach_faces(ledger, level, named)]
    coaches += [_other_die(question, counts, level) for question, counts in throwers.items()]
    return sorted([*_adjusted(dice), *_adjusted(coaches)], key=_place)


def _is_personal(question: Question) -> bool:
    return FAMILY_OF[question.topic] == Family.COACHES


def _strictest_level(tests: int) -> float:
    """Holm's method flags at least every p under this."""
    return LEVEL * SHARE / max(tests, 1)


def _adjusted(tests: list[Test]) -> Iterator[Test]:
    for test, p in zip(tests, holm([test.p for test in tests]), strict=True):
        yield replace(test, p_adjusted=p / SHARE) if p < SHARE else test


_ORDER = {topic: place for place, topic in enumerate(Topic)}


def _place(test: Test) -> tuple[int, int, str, Question]:
    question = test.question
    rolls = test.rolls if question.topic == Topic.KIND else 0
    return _ORDER[question.topic], -rolls, question.die, question


def _rows_that_vary(ledger: Ledger) -> dict[Question, int]:
    """The row of the ledger that answers each question about a score."""
    rows = {
        question: row for question, row in ledger.questions.items() if question.topic in FAMILY_OF
    }
    high_first, low_first = ledger.order.tolist()
    if abs(high_first - low_first) <= _SORTED_Z * math.sqrt(high_first + low_first):
        for topic, as_written in _AS_WRITTEN.items():
            if Question(as_written) in ledger.questions:
                rows[Question(topic)] = ledger.questions[Question(as_written)]
    varies = (bulk_tails.moments(list(ledger.events), ledger.rolls).variance > 0).tolist()
    return {question: row for question, row in rows.items() if varies[row]}


def _scores(ledger: Ledger, rows: dict[Question, int], level: float) -> Iterator[Test]:
    events, places = list(ledger.events), list(rows.values())
    rolls, scores = ledger.rolls[places], ledger.scores[places]
    mean, variance, span, even_events = bulk_tails.moments(events, rolls)
    log10_p, low, high = bulk_tails.two_sided(events, rolls, scores, level)
    fair = mean / span
    columns = {
        "rolls": rolls.sum(axis=1),
        "log10_p": log10_p,
        "observed": scores / span,
        "fair": fair,
        "tries": fair * (1 - fair) * span**2 / variance,
        "detectable": binomial.detectable(fair, low / span, high / span, even_events),
    }
    for question, *values in zip(rows, *(c.tolist() for c in columns.values()), strict=True):
        yield Test(question=question, **dict(zip(columns, values, strict=True)))


def _face_sets(ledger: Ledger) -> dict[Topic, list[int]]:
    """The counts of each set of faces that has enough dice for the chi-square test to hold."""
    found = {}
    for (topic, ways), row in zip(FACE_SETS.items(), ledger.faces.tolist(), strict=True):
        counts = row[: len(ways)]
        if sum(counts) and not significance.goodness_of_fit(counts, ways).rough:
            found[topic] = counts
    return found


def _other_die(question: Question, counts: list[int], level: float) -> Test:
    """With too few throws for the chi-square test, the face furthest out, by Bonferroni's bound."""
    ways, dice = plain.die(question.die).ways, sum(counts)
    if not significance.goodness_of_fit(counts, ways).rough:
        return _chi_square_test(question, ways, counts, level)
    fair, tries = face_chances(ways), np.full(len(ways), dice)
    tails = binomial.smaller_tail(np.array(counts), tries, fair)
    face, allowance = int(tails.argmin()), 2 * len(ways)
    if tails[face] > 0:
        log10_tail = math.log10(tails[face])
    else:  # beyond the range of a float, where the far side's tail adds nothing
        log10_tail = exact.two_sided({yes_or_no(ways[face], sum(ways)): dice}, counts[face]).log10_p
    low, high = binomial.critical_shares(tries, fair, np.full(len(ways), level / allowance))
    return Test(
        question=question,
        rolls=dice,
        log10_p=min(log10_tail + math.log10(allowance), 0.0),
        observed=counts[face] / dice,
        fair=float(fair[face]),
        tries=dice,
        detectable=float(binomial.detectable(fair, low, high, tries.astype(float)).max()),
        compared=len(ways),
        face=face,
    )


def _chi_square_test(
    question: Question, ways: tuple[int, ...], counts: list[int], level: float
) -> Test:
    dice, fair = sum(counts), face_chances(ways)
    errors = np.sqrt(fair * (1 - fair) / dice)
    face = int(np.argmax(np.abs(np.array(counts) / dice - fair) / errors))

    # The statistic is at least the square of any one face's distance, in standard errors.
    margins = math.sqrt(significance.critical_value(len(ways) - 1, level)) * errors
    low, high = np.floor((fair - margins) * dice) / dice, np.ceil((fair + margins) * dice) / dice
    low[low < 0], high[high > 1] = np.nan, np.nan
    return Test(
        question=question,
        rolls=dice,
        log10_p=significance.goodness_of_fit(counts, ways).log10_p,
        observed=counts[face] / dice,
        fair=float(fair[face]),
        tries=dice,
        detectable=float(binomial.detectable(fair, low, high, np.full(len(ways), dice)).max()),
        compared=len(ways),
        face=face,
    )


def _coach_faces(ledger: Ledger, level: float, named: NameMatch | None) -> Iterator[Test]:
    everyone = zip(ledger.coaches, ledger.coach_faces.furthest(), strict=True)
    furthest = {coach: found for coach, found in everyone if found.dice}
    shifts = coach_faces.detectable(list(furthest.values()), level).tolist()
    for (coach, found), detectable in zip(furthest.items(), shifts, strict=True):
        yield Test(
            question=Question(Topic.COACH_FACES, coach),
            rolls=found.dice,
            log10_p=found.log10_p,
            observed=found.hits / found.dice,
            fair=found.counted.chance,
            tries=found.dice,
            detectable=detectable,
            compared=found.compared,
            counted=found.counted,
            opponent=ledger.coaches[found.opponent] if found.opponent >= 0 else "",
            match=named(found.match) if named and found.match >= 0 else None,
        )
