"""The counts that an audit's tests are made from, gathered a match at a time."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

from luckstats.luck.blocking import in_verdict
from luckstats.luck.figure import Judged, scores_of
from luckstats.luck.overall import face_counts
from luckstats.luck.runs import rerolls
from luckstats.luck.season import Rename
from luckstats.model import HOME, Match, Roll
from luckstats.rules.games import BLOCK_DIE, BLOOD_BOWL, D6
from luckstats.stats import anytime
from luckstats.wording import name_key


class Evidence:
    def __init__(self, rename: Rename = str) -> None:
        self._rename = rename
        self.matches = self.test_games = 0
        self.d6_by_match: list[tuple[int, ...]] = []
        self.block_by_match: list[tuple[int, ...]] = []
        self.successes_by_match: list[anytime.Floats] = []
        self.neighbours: Counter[tuple[int, ...]] = Counter()
        """Each d6 with the one before it, in order of play."""
        self.pairs: Counter[tuple[int, ...]] = Counter()
        """The two dice of a throw, as written."""
        self.single_neighbours: Counter[tuple[int, ...]] = Counter()
        """Each single die with a single die just before it."""
        self.rerolls: Counter[bool] = Counter()
        """Whether a rerolled die showed the same face again."""
        self.by_kind: defaultdict[tuple[str, str], Judged] = defaultdict(Counter)
        self.by_coach: defaultdict[str, Judged] = defaultdict(Counter)
        self.home: Judged = Counter()
        self.leader: Judged = Counter()
        self.computer: Judged = Counter()
        self._spellings: dict[str, str] = {}

    def add(self, match: Match) -> None:
        """Matches must come in order of date, for the anytime test."""
        if match.test_game:
            self.test_games += 1
            return
        self.matches += 1
        self._add_dice(match.rolls)
        self._add_results(match)

    def _add_dice(self, rolls: Sequence[Roll]) -> None:
        throws = [roll.dice + roll.opposing_dice for roll in rolls]
        d6 = [die for throw in throws for die in throw]
        self.d6_by_match.append(face_counts(D6, d6))
        self.block_by_match.append(
            face_counts(BLOCK_DIE, (f for roll in rolls for f in roll.faces))
        )
        self.pairs.update(throw for throw in throws if len(throw) == 2)
        self.single_neighbours.update(
            before + die
            for before, die in pairwise(filter(None, throws))
            if len(before) == len(die) == 1
        )
        self.neighbours.update(pairwise(d6))
        self.rerolls.update(
            first.dice == second.dice
            for first, second in rerolls(rolls)
            if first and len(first.dice) == len(second.dice) == 1
        )

    def _add_results(self, match: Match) -> None:
        names = [self._rename(side.coach) for side in match.sides]
        coaches = [self._spellings.setdefault(name_key(name), name) for name in names]
        computers = [side.computer for side in match.sides]
        successes = anytime.no_evidence()
        for leader, rolls in _spells(match):
            counts = Counter(
                (roll.side, roll.kind, roll.odds, roll.outcome)
                for roll in rolls
                if roll.odds and in_verdict(roll)
            )
            for (side, kind, odds, outcome), count in counts.items():
                self.by_kind[match.game, kind][odds, outcome, 1] += count
                if coaches[side]:
                    self.by_coach[coaches[side]][odds, outcome, 1] += count
                if len(match.sides) == 2:
                    self.home[odds, outcome, 1 if side == HOME else -1] += count
                if leader is not None:
                    self.leader[odds, outcome, 1 if side == leader else -1] += count
                if sum(computers) == 1:
                    self.computer[odds, outcome, 1 if computers[side] else -1] += count
                if (match.game, kind) != (BLOOD_BOWL.name, "block"):
                    successes += count * anytime.log_ratios(scores_of(odds), odds[outcome].score)
        self.successes_by_match.append(successes)


def _spells(match: Match) -> list[tuple[int | None, Sequence[Roll]]]:
    """The rolls between touchdowns, each lot with the side that led meanwhile."""
    spells: list[tuple[int | None, Sequence[Roll]]] = []
    lead = start = 0
    for side, end in [*((t.side, t.after) for t in match.touchdowns), (HOME, len(match.rolls))]:
        spells.append((int(lead < 0) if lead else None, match.rolls[start:end]))
        lead, start = lead + (1 if side == HOME else -1), end
    return spells
