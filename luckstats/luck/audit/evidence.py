"""All that an audit needs of one match, as counts that add up over matches."""

import json
import zlib
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise, permutations
from math import prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from luckstats.games import plain
from luckstats.games.blood_bowl.blocks import FACE_WAYS
from luckstats.games.blood_bowl.targets import TWO_DICE_WAYS, face_needed, total_needed
from luckstats.games.catalogue import BLOCK_DIE, D6
from luckstats.luck.analysis import Analysis
from luckstats.luck.audit.questions import Question, Topic
from luckstats.luck.figure import count_rolls
from luckstats.luck.match.overall import face_counts
from luckstats.luck.match.runs import rerolls
from luckstats.luck.match.tallies import in_verdict
from luckstats.model import (
    HOME,
    BlockDice,
    ChartThrow,
    Check,
    Damage,
    Die,
    Face,
    Handful,
    Match,
    Odds,
    Roll,
)
from luckstats.stats.arrays import Ways

CELL = np.dtype("<i4")

Counts = Sequence[int]


class Evidence(NamedTuple):
    test_game: bool
    coaches: Sequence[str]
    """The coaches' names, as the match writes them."""
    faces: Sequence[Counts]
    """The counts of each set of faces, in the order of `FACE_SETS`."""
    order: Counts
    """How many throws of two dice were written high die first, and how many low die first."""
    own_faces: Sequence[Sequence[Counts]]
    """For each side: all its d6, its single d6, and its block dice."""
    other_dice: Sequence[tuple[str, str, Counts]]
    """For any die but the d6: a thrower, or "" for all together, the die, and its faces' counts."""
    is_plain: bool
    """Whether it is a log of the game `dice`."""
    disagreements: dict[str, int]
    """How many results the game and our odds disagree on, by kind of roll."""
    questions: Sequence[Question]
    """The questions as they first came up, an order that their own dice did not decide."""
    events: Sequence[Ways]
    cells: NDArray[np.int32]
    """Rows of a question's place, an event's place, how often it was thrown and its total score."""

    def to_bytes(self) -> bytes:
        head = json.dumps(self[:-1], separators=(",", ":")).encode()
        return zlib.compress(head + b"\n" + self.cells.tobytes())

    @staticmethod
    def from_bytes(data: bytes) -> "Evidence":
        """Raises `zlib.error` if the bytes were damaged."""
        head, _, cells = zlib.decompress(data).partition(b"\n")
        test_game, coaches, faces, order, own, *rest = json.loads(head)
        other_dice, is_plain, disagreements, questions, events = rest
        return Evidence(
            test_game,
            coaches,
            faces,
            order,
            own,
            list(map(tuple, other_dice)),
            is_plain,
            disagreements,
            [stored_question(*fields) for fields in questions],
            list(map(tuple, events)),
            np.frombuffer(cells, CELL).reshape(-1, 4),
        )


@lru_cache(maxsize=4096)
def stored_question(topic: str, subject: str, number: int, pack: str, die: str) -> Question:
    return Question(Topic(topic), subject, number, pack, die)


HIGH_STAKES = 0.1
"""The least win chance between a roll's best and worst outcome for it to be one that matters."""

_ONE_IN_SIX, _ONE_IN_TWO = (5, 1), (1, 1)

Scored = tuple[Ways, int]
"""A roll as an event whose worst outcome scores 0, and what it did score."""


def evidence_of(analysis: Analysis) -> Evidence:
    stakes = analysis.stakes.rolls if analysis.stakes else {}
    high_stakes = {
        index
        for index, stake in stakes.items()
        if round(max(stake.chances.values()) - min(stake.chances.values()), 9) >= HIGH_STAKES
    }
    return count_evidence(analysis.match, high_stakes)


def count_evidence(match: Match, high_stakes: Collection[int] = ()) -> Evidence:
    """`high_stakes` are rolls' indexes. They must have been picked before the throw."""
    of_d6 = [roll for roll in match.rolls if roll.die == D6.name]
    throws = [throw for roll in of_d6 if (throw := roll.dice + roll.opposing_dice)]
    d6 = face_counts(D6, (die for throw in throws for die in throw))
    pairs = [throw for throw in throws if len(throw) == 2]
    totals = Counter(map(sum, pairs))
    own_faces = [_own_faces(of_d6, side) for side in range(len(match.sides))]
    block = [sum(counts) for counts in zip(*(own[-1] for own in own_faces), strict=True)]

    table = _ScoreTable()
    for face, count in enumerate(d6, 1):
        table.add(Question(Topic.ONE_FACE, number=face), _ONE_IN_SIX, sum(d6), count)
    if match.order_is_known:
        # A handful has no order, and is often written sorted.
        in_order = (roll for roll in of_d6 if not _is_a_handful(roll, match))
        _add_streaks(table, [throw for r in in_order if (throw := r.dice + r.opposing_dice)])
        _add_rerolls(table, match.rolls)
    other_dice = [
        entry
        for die in match.system.dice
        if die not in (D6, BLOCK_DIE)
        for entry in _add_other_die(table, match, die)
    ]
    _add_results(table, match, high_stakes)

    disagreements: Counter[str] = Counter()
    for entry in match.disagreements:
        disagreements[entry.kind] += entry.count
    return Evidence(
        match.test_game,
        [side.coach for side in match.sides],
        [d6, block, [totals[total] for total in TWO_DICE_WAYS]],
        [sum(a > b for a, b in pairs), sum(a < b for a, b in pairs)],
        own_faces,
        other_dice,
        not match.system.has_opponents,
        disagreements,
        *table.tables(),
    )


class _ScoreTable:
    """Scores by question and event."""

    def __init__(self) -> None:
        self._cells: dict[tuple[Question, Ways], list[int]] = {}

    def add(self, question: Question, event: Ways, rolls: int, score: int) -> None:
        if rolls:
            cell = self._cells.setdefault((question, event), [0, 0])
            cell[0] += rolls
            cell[1] += score

    def add_rolls(
        self, question: Question, rolls: Mapping[Scored, int], *, against: bool = False
    ) -> None:
        """Rolls that count `against` score by failing."""
        for (event, score), count in rolls.items():
            if against:
                event, score = event[::-1], len(event) - 1 - score
            self.add(question, event, count, count * score)

    def tables(self) -> tuple[list[Question], list[Ways], NDArray[np.int32]]:
        questions: dict[Question, int] = {}
        events: dict[Ways, int] = {}
        cells = [
            (
                questions.setdefault(question, len(questions)),
                events.setdefault(event, len(events)),
                *sums,
            )
            for (question, event), sums in self._cells.items()
        ]
        return list(questions), list(events), np.array(cells, CELL).reshape(-1, 4)


def _own_faces(rolls: Sequence[Roll], side: int) -> list[Counts]:
    own = [roll for roll in rolls if roll.side == side]
    return [
        face_counts(D6, (die for roll in own for die in roll.dice)),
        face_counts(D6, (roll.dice[0] for roll in own if len(roll.dice) == 1)),
        face_counts(BLOCK_DIE, (face for roll in own if not roll.dice for face in roll.faces)),
    ]


def _add_streaks(table: _ScoreTable, throws: Sequence[tuple[int, ...]]) -> None:
    """People often write the higher die first, which would pass for a streak between throws."""
    safe = [throw for throw in throws if len(throw) == 2]
    safe += [a + b for a, b in pairwise(throws) if len(a) == len(b) == 1]
    as_written = list(pairwise(die for throw in throws for die in throw))
    for pairs, repeats, runs in (
        (safe, Topic.REPEATS, Topic.RUNS),
        (as_written, Topic.REPEATS_AS_WRITTEN, Topic.RUNS_AS_WRITTEN),
    ):
        table.add(Question(repeats), _ONE_IN_SIX, len(pairs), sum(a == b for a, b in pairs))
        table.add(
            Question(runs), _ONE_IN_TWO, len(pairs), sum((a > 3) == (b > 3) for a, b in pairs)
        )


def _is_a_handful(roll: Roll, match: Match) -> bool:
    most_in_order = 4 if match.system.has_opponents else 2
    is_counted = not match.system.has_opponents or isinstance(roll.detail, ChartThrow)
    return is_counted and len(roll.dice) > most_in_order


def _add_other_die(table: _ScoreTable, match: Match, die: Die) -> Iterator[tuple[str, str, Counts]]:
    """Scores a die's average, two end faces and streaks. Yields its part of `other_dice`."""
    rolls = [roll for roll in match.rolls if roll.die == die.name]
    everyone = face_counts(die, (n for roll in rolls for n in roll.dice + roll.opposing_dice))
    if not any(everyone):
        return
    yield "", die.name, everyone
    _add_average(table, Question(Topic.DIE_AVERAGE, die=die.name), die, everyone)
    for at in (0, -1):
        question = Question(Topic.ONE_FACE, number=die.numbers[at], die=die.name)
        table.add(question, _chance(die.ways[at], die), sum(everyone), everyone[at])
    if match.order_is_known:
        _add_streaks_of(table, die, [roll.dice[0] for roll in rolls if len(roll.dice) == 1])
    for number, side in enumerate(match.sides):
        own = face_counts(die, (n for roll in rolls if roll.side == number for n in roll.dice))
        if side.coach and any(own):
            yield side.coach, die.name, own
            _add_average(table, Question(Topic.THROWER_AVERAGE, side.coach, die=die.name), die, own)


def _add_average(table: _ScoreTable, question: Question, die: Die, counts: Counts) -> None:
    table.add(question, die.ways, sum(counts), sum(at * n for at, n in enumerate(counts)))


def _add_streaks_of(table: _ScoreTable, die: Die, thrown: Sequence[int]) -> None:
    """Each throw is judged at the odds that the one before left it: a 7 repeats more than a 2."""
    ways = dict(zip(die.numbers, die.ways, strict=True))
    middle = (die.numbers[0] + die.numbers[-1]) / 2
    high = sum(count for face, count in ways.items() if face > middle)
    repeats, runs = (Question(topic, die=die.name) for topic in (Topic.REPEATS, Topic.RUNS))
    total = sum(die.ways)
    for (before, after), count in Counter(pairwise(thrown)).items():
        table.add(repeats, _chance(ways[before], die), count, count * (before == after))
        stays = _chance(high if before > middle else total - high, die)
        table.add(runs, stays, count, count * ((before > middle) == (after > middle)))


def _chance(ways: int, die: Die) -> Ways:
    return sum(die.ways) - ways, ways


def _add_rerolls(table: _ScoreTable, rolls: Sequence[Roll]) -> None:
    for first, second in rerolls(rolls):
        assert second.odds is not None
        table.add_rolls(Question(Topic.REROLL_SUCCESS), {_scored(second.odds, second.outcome): 1})
        if first is None:
            continue
        if len(first.dice) == len(second.dice) == 1 and first.die == second.die == D6.name:
            table.add(Question(Topic.REROLL_COPIES), _ONE_IN_SIX, 1, int(first.dice == second.dice))
        elif first.faces and len(first.faces) == len(second.faces):
            same = sorted(first.faces) == sorted(second.faces)
            table.add(Question(Topic.BLOCK_REROLL_COPIES), _same_faces(first.faces), 1, int(same))


def _same_faces(faces: Sequence[Face]) -> Ways:
    """The ways for block dice not to show these same faces in any order, and to show them."""
    ways = len(set(permutations(faces))) * prod(FACE_WAYS[face] for face in faces)
    return 6 ** len(faces) - ways, ways


def _add_results(table: _ScoreTable, match: Match, high_stakes: Collection[int]) -> None:
    by_sort: defaultdict[tuple[str, type, int | None], list[Scored]] = defaultdict(list)
    by_side: defaultdict[tuple[int, int | None], list[Scored]] = defaultdict(list)
    for leader, rolls in _rolls_by_leader(match):
        for roll in rolls:
            if roll.odds is None or not in_verdict(roll):
                continue
            scored = _scored(roll.odds, roll.outcome)
            each, sort = [scored], type(roll.detail)
            if sort is Handful:
                each, sort = [_scored(*one) for one in count_rolls([roll]).elements()], Check
            # In plain dice no face passes or fails by itself, so 1+ and 7+ are not 2+ and 6+.
            is_usual = match.system.has_opponents or (
                roll.die == D6.name and roll.target in range(2, 7)
            )
            by_sort[roll.kind, sort, roll.target if is_usual else None] += each
            by_side[roll.side, leader] += each
            if roll.index in high_stakes:
                table.add_rolls(Question(Topic.HIGH_STAKES), {scored: 1})
            if _by_the_carrier(roll):
                table.add_rolls(Question(Topic.CARRIER), {scored: 1})

    for (kind, sort, target), results in by_sort.items():
        counts = Counter(results)
        for question in _questions(kind, sort, target, match.game):
            table.add_rolls(question, counts)
    for (side, leader), results in by_side.items():
        counts = Counter(results)
        if coach := match.sides[side].coach:
            table.add_rolls(Question(Topic.COACH, coach), counts)
        for topic, favourite in _favourites(match, leader):
            table.add_rolls(Question(topic), counts, against=side != favourite)


def _questions(kind: str, sort: type, target: int | None, game: str) -> tuple[Question, ...]:
    """The questions that a roll answers, whoever threw it."""
    if sort is BlockDice:
        return (Question(Topic.KIND, kind),)
    pack = game if sort is ChartThrow or game == plain.NAME else ""
    questions = Question(Topic.ACTIONS), Question(Topic.KIND, kind, pack=pack)
    if target is None:
        return questions
    if sort is Check:
        return *questions, Question(Topic.CHECK_TARGET, number=face_needed(target))
    return *questions, Question(Topic.ARMOUR_TARGET, number=total_needed(target))


def _favourites(match: Match, leader: int | None) -> Iterator[tuple[Topic, int]]:
    """The sides that the dice might be suspected of favouring."""
    if len(match.sides) == 2 and match.system.has_opponents:
        yield Topic.HOME, HOME
    if leader is not None:
        yield Topic.LEADER, leader
    computers = [number for number, side in enumerate(match.sides) if side.computer]
    if len(computers) == 1:
        yield Topic.COMPUTER, computers[0]


def _by_the_carrier(roll: Roll) -> bool:
    """Whether the carrier threw it. A victim's damage is left out, as it can't cost the ball."""
    if roll.position is None or roll.player is None or isinstance(roll.detail, Damage):
        return False
    return roll.player == roll.position.carrier


@lru_cache(maxsize=4096)
def _scored(odds: Odds, outcome: str) -> Scored:
    worst = odds.outcomes[0].score
    ways = [0] * (odds.outcomes[-1].score - worst + 1)
    for possible in odds.outcomes:
        ways[possible.score - worst] += possible.ways
    return tuple(ways), odds[outcome].score - worst


def _rolls_by_leader(match: Match) -> Iterator[tuple[int | None, Sequence[Roll]]]:
    """The rolls between touchdowns, each lot with the side that led meanwhile."""
    score, start = [0, 0], 0
    for touchdown in match.touchdowns if len(match.sides) <= 2 else ():
        yield _leader(score), match.rolls[start : touchdown.after]
        score[touchdown.side] += 1
        start = touchdown.after
    yield _leader(score), match.rolls[start:]


def _leader(score: list[int]) -> int | None:
    return None if min(score) == max(score) else score.index(max(score))
