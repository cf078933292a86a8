"""Whether many matches' dice look fair. docs/audit.md explains each test."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import NormalDist

from luckstats.luck.evidence import Evidence
from luckstats.luck.figure import Judged, Rarity, events_and_total, yes_or_no
from luckstats.rules.games import BLOCK_DIE, BLOOD_BOWL, D6
from luckstats.rules.targets import TWO_DICE_WAYS
from luckstats.stats import anytime, chi_square, exact
from luckstats.stats.corrections import holm
from luckstats.wording import label

LEVEL = 0.05
ALARM = 1 / LEVEL
POWER = 0.9

_NORMAL = NormalDist()
_SORTED_Z = 3


@dataclass(frozen=True, kw_only=True)
class Test(Rarity):
    """Effects are shares: 0.01 is one percentage point more than fair dice give."""

    name: str
    group: str
    effect: float
    error: float
    """The effect's standard error under fair dice."""
    compared: int = 1
    """The effect is the largest of this many."""
    p_adjusted: float = 1.0
    detectable: float = 0.0
    """The smallest effect that this much data would have flagged 9 times in 10."""

    @property
    def flagged(self) -> bool:
        return self.p_adjusted <= LEVEL

    @property
    def interval(self) -> tuple[float, float]:
        """95%, by the normal approximation."""
        margin = _NORMAL.inv_cdf(1 - LEVEL / 2 / self.compared) * self.error
        return max(self.effect - margin, -1), min(self.effect + margin, 1)


@dataclass(frozen=True, kw_only=True)
class Audit:
    matches: int
    test_games: int
    d6: tuple[int, ...]
    block: tuple[int, ...]
    totals: tuple[int, ...]
    tests: list[Test]
    running: dict[str, list[float]]
    """log10 of each e-process after every match, and of their "mean"."""

    @property
    def suspicious(self) -> bool:
        return any(test.flagged for test in self.tests)

    @property
    def log10_e(self) -> float:
        return self.running["mean"][-1] if self.matches else 0.0

    @property
    def log10_peak(self) -> float:
        return max([0.0, *self.running["mean"]])

    @property
    def anytime_flagged(self) -> bool:
        return self.log10_peak >= math.log10(ALARM)


def audit(evidence: Evidence) -> Audit:
    d6 = tuple(sum(counts[face] for counts in evidence.d6_by_match) for face in range(6))
    block = tuple(sum(counts[face] for counts in evidence.block_by_match) for face in range(5))
    totals = tuple(
        sum(count for pair, count in evidence.pairs.items() if sum(pair) == total)
        for total in TWO_DICE_WAYS
    )
    every = (*_face_tests(d6, block, totals), *_result_tests(evidence), *_suspicions(evidence))
    tests = [test for test in every if test]
    reach = _NORMAL.inv_cdf(1 - LEVEL / 2 / max(len(tests), 1)) + _NORMAL.inv_cdf(POWER)
    processes = {
        "d6 faces": anytime.log_e_of_faces(evidence.d6_by_match, D6.ways),
        "block faces": anytime.log_e_of_faces(evidence.block_by_match, BLOCK_DIE.ways),
        "action success": anytime.log_e_of_scores(evidence.successes_by_match),
    }
    processes["mean"] = anytime.log_mean(list(processes.values()))
    return Audit(
        matches=evidence.matches,
        test_games=evidence.test_games,
        d6=d6,
        block=block,
        totals=totals,
        tests=[
            replace(test, p_adjusted=adjusted, detectable=min(reach * test.error, 1))
            for test, adjusted in zip(tests, holm([test.p for test in tests]), strict=True)
        ],
        running={name: (logs / math.log(10)).tolist() for name, logs in processes.items()},
    )


def _face_tests(
    d6: Sequence[int], block: Sequence[int], totals: Sequence[int]
) -> Iterator[Test | None]:
    yield _evenness("d6 faces", d6, D6.ways)
    for face, count in enumerate(d6, 1):
        yield _rate(f"d6 shows {face}", "faces", count, sum(d6), 1, 6)
    yield _evenness("Block faces", block, BLOCK_DIE.ways)
    yield _evenness("2d6 totals", totals, list(TWO_DICE_WAYS.values()))


def _result_tests(evidence: Evidence) -> Iterator[Test | None]:
    everything: Judged = Counter()
    by_target: defaultdict[tuple[str, int], Judged] = defaultdict(Counter)
    kinds = sorted(evidence.by_kind.items(), key=lambda entry: (-entry[1].total(), entry[0]))
    for (game, kind), judged in kinds:
        if (game, kind) != (BLOOD_BOWL.name, "block"):
            everything += judged
        for roll, count in judged.items():
            if game == BLOOD_BOWL.name and kind not in ("block", "injury"):
                dice = "Armour" if kind == "armour" else "One die"
                by_target[dice, int(roll[0].label.rstrip("+"))][roll] += count
    yield _score("All actions", "kinds", everything)
    for (game, kind), judged in kinds:
        yield _score(
            label(kind) + ("" if game == BLOOD_BOWL.name else f" ({game})"), "kinds", judged
        )
    for dice, target in sorted(by_target):
        yield _score(f"{dice} needing {target}+", "targets", by_target[dice, target])


def _suspicions(evidence: Evidence) -> Iterator[Test | None]:
    pairs, rerolls = _neighbours(evidence), evidence.rerolls
    repeats = sum(count for (before, die), count in pairs.items() if before == die)
    runs = sum(count for (before, die), count in pairs.items() if (before > 3) == (die > 3))
    yield _rate("Streaks: a die repeats the one before", "patterns", repeats, pairs.total(), 1, 6)
    yield _rate(
        "Streaks: high follows high, low follows low", "patterns", runs, pairs.total(), 1, 2
    )
    yield _rate("A reroll repeats the failed die", "patterns", rerolls[True], rerolls.total(), 1, 6)
    yield _score("The home side is favoured", "sides", evidence.home)
    yield _score("The side that leads is favoured", "sides", evidence.leader)
    yield _score("The computer is favoured", "sides", evidence.computer)
    for coach in sorted(evidence.by_coach):
        yield _score(f"Dice dealt to {coach}", "coaches", evidence.by_coach[coach])


def _neighbours(evidence: Evidence) -> Counter[tuple[int, ...]]:
    """People often write the higher die first, which would pass for a streak between throws."""
    falling = sum(count for (first, second), count in evidence.pairs.items() if first > second)
    rising = sum(count for (first, second), count in evidence.pairs.items() if first < second)
    if abs(falling - rising) > _SORTED_Z * math.sqrt(falling + rising):
        return evidence.pairs + evidence.single_neighbours
    return evidence.neighbours


def _evenness(name: str, counts: Sequence[int], ways: Sequence[int]) -> Test | None:
    """None with so few dice that the chi-square test could raise false alarms."""
    total = sum(counts)
    if not total or (fit := chi_square.goodness_of_fit(counts, ways)).rough:
        return None
    shares = [share / sum(ways) for share in ways]
    effect, error = max(
        (
            (n / total - p, math.sqrt(p * (1 - p) / total))
            for n, p in zip(counts, shares, strict=True)
        ),
        key=lambda pair: abs(pair[0] / pair[1]),
    )
    return Test(
        name=name,
        group="faces",
        rolls=total,
        log10_p=fit.log10_p,
        effect=effect,
        error=error,
        compared=len(ways),
    )


def _rate(name: str, group: str, hits: int, tries: int, ways: int, throws: int) -> Test | None:
    return _exact(name, group, {yes_or_no(ways, throws): tries}, hits, span=tries)


def _score(name: str, group: str, judged: Judged) -> Test | None:
    span = sum(
        count * (odds.outcomes[-1].score - odds.outcomes[0].score)
        for (odds, _, _), count in judged.items()
    )
    return _exact(name, group, *events_and_total(judged), span)


def _exact(name: str, group: str, events: exact.Events, total: int, span: int) -> Test | None:
    """`span` is the distance from the worst possible total to the best."""
    if not (variance := exact.variance(events)):
        return None
    log10_p, expected = exact.two_sided(events, total)
    return Test(
        name=name,
        group=group,
        rolls=sum(events.values()),
        log10_p=log10_p,
        effect=float(total - expected) / span,
        error=math.sqrt(variance) / span,
    )
