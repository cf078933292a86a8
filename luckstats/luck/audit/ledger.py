"""The running sums of many matches' evidence, which can be saved and carried on."""

import io
import json
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import Any

import numpy as np

from luckstats.games import plain
from luckstats.luck.audit.coach_faces import CoachFaces
from luckstats.luck.audit.evidence import Evidence, stored_question
from luckstats.luck.audit.questions import (
    FACE_SETS,
    Family,
    Question,
    Topic,
    betting_family,
    weight,
)
from luckstats.stats import anytime
from luckstats.stats.arrays import Floats, Ints, Ways, accumulate, grown
from luckstats.wording import name_key

BATCH = 256
"""Matches are added this many at a time. Stopping only at multiples changes no last digit."""

Rename = Callable[[str], str]
Changes = tuple[Ints, Ints, Floats]
"""Matches of a batch, the questions that came up in them, and the pots that they left."""


class Ledger:
    """Questions and events are numbered as they first come. The tables have a row a question."""

    def __init__(self, rename: Rename = str) -> None:
        self._rename = rename
        self.test_games = 0
        self.plain_logs = 0
        self.other_dice: dict[Question, list[int]] = {}
        """The counts of the faces of any die but the d6: everyone's, and each thrower's."""
        self.disagreements: Counter[str] = Counter()
        self.questions: dict[Question, int] = {}
        self.events: dict[Ways, int] = {}
        self.coaches: list[str] = []
        """Each coach's name as first spelt. Its index is their number in `coach_faces`."""
        self.coach_faces = CoachFaces()

        self.faces: Ints = np.zeros((len(FACE_SETS), max(map(len, FACE_SETS.values()))), np.int64)
        self.order: Ints = np.zeros(2, np.int64)
        self.rolls: Ints = np.zeros((0, 0), np.int64)
        """How many rolls each question has had, with a column for each event."""
        self.scores: Ints = np.zeros(0, np.int64)
        self.winnings: Floats = np.zeros((0, len(anytime.TILTS)))
        self.pots: Floats = np.zeros(0)
        self.peaks: Floats = np.zeros(0)
        self.path: Floats = np.zeros((0, len(Family)))
        """Each family's pot after each match."""

        self._coach_numbers: dict[str, int] = {}
        self._members: dict[Family, list[int]] = {family: [] for family in Family}
        self._weights: list[float] = []
        for topic in (*FACE_SETS, Topic.ACTIONS):
            self._row(Question(topic))

    @property
    def matches(self) -> int:
        return len(self.path)

    @property
    def added(self) -> int:
        return self.matches + self.test_games

    def weight(self, question: Question) -> float:
        """The share of the whole anytime test that this question's bettor has."""
        return self._weights[self.questions[question]] / len(Family)

    def add(self, matches: Iterable[Evidence]) -> None:
        """Matches must come in order of date, for the anytime test."""
        remaining = iter(matches)
        while batch := list(islice(remaining, BATCH)):
            counted = {at: m for at, m in enumerate(batch, self.added) if not m.test_game}
            self.test_games += len(batch) - len(counted)
            if counted:
                self._add_batch(list(counted.values()), np.array(list(counted)))

    def to_bytes(self) -> bytes:
        keys = [self.test_games, self.disagreements, list(self.questions), list(self.events)]
        keys += [self.plain_logs, list(self.other_dice.items())]
        tables = {name: getattr(owner, name) for owner, name in self._tables()}
        saved = io.BytesIO()
        np.savez(saved, keys=np.array(json.dumps(keys).encode()), **tables)
        return zlib.compress(saved.getvalue(), level=1)

    @staticmethod
    def from_bytes(data: bytes, rename: Rename = str) -> "Ledger":
        """Raises `zlib.error` if the bytes were damaged."""
        ledger = Ledger(rename)
        with np.load(io.BytesIO(zlib.decompress(data))) as saved:
            keys = json.loads(saved["keys"].item())
            ledger.test_games, disagreements, questions, events, ledger.plain_logs, others = keys
            for owner, name in ledger._tables():
                setattr(owner, name, saved[name])
        ledger.other_dice = {stored_question(*fields): counts for fields, counts in others}
        ledger.disagreements.update(disagreements)
        ledger.events = {tuple(event): column for column, event in enumerate(events)}
        for fields in questions:
            question = stored_question(*fields)
            if question.topic == Topic.COACH:
                ledger._coach_number(question.subject)
            ledger._row(question)
        return ledger

    def _tables(self) -> list[tuple[Any, str]]:
        return [
            (owner, name)
            for owner in (self, self.coach_faces)
            for name, value in vars(owner).items()
            if isinstance(value, np.ndarray)
        ]

    def _add_batch(self, batch: Sequence[Evidence], places: Ints) -> None:
        """`places` are the matches' indexes among all that were added, test games too."""
        for match in batch:
            if match.disagreements:
                self.disagreements.update(match.disagreements)
        self.plain_logs += sum(match.is_plain for match in batch)
        self.order += np.sum([match.order for match in batch], axis=0)
        parts = [
            self._add_faces(batch),
            *self._add_coach_faces(batch, places),
            *self._add_other_dice(batch),
            self._add_scores(batch),
        ]
        matches, rows, pots = (np.concatenate(column) for column in zip(*parts, strict=True))

        self.pots, self.peaks = (grown(t, len(self.questions)) for t in (self.pots, self.peaks))
        path = []
        for members in self._members.values():
            weights = np.zeros(len(self.questions))
            weights[members] = [self._weights[row] for row in members]
            own = weights[rows] > 0
            changes = matches[own], rows[own], pots[own]
            path.append(anytime.mixture(self.pots, weights, len(batch), changes))
        self.path = np.vstack([self.path, np.column_stack(path)])
        np.maximum.at(self.peaks, rows, pots)
        moved, last = np.unique(rows[::-1], return_index=True)
        self.pots[moved] = pots[::-1][last]

    def _add_faces(self, batch: Sequence[Evidence]) -> Changes:
        pots = []
        for row, ways in enumerate(FACE_SETS.values()):
            counts = self.faces[row, : len(ways)]
            running = counts + np.cumsum([match.faces[row] for match in batch], axis=0)
            counts[:] = running[-1]
            pots.append(anytime.pot_of_faces(running, ways))
        rows, matches = np.indices((len(FACE_SETS), len(batch)))
        return matches.ravel(), rows.ravel(), np.concatenate(pots)

    def _add_coach_faces(self, batch: Sequence[Evidence], places: Ints) -> list[Changes]:
        entries, thrown = [], []
        for number, match in enumerate(batch):
            coaches = [
                self._coach_number(self._rename(name)) if name else -1 for name in match.coaches
            ]
            for side, coach in enumerate(coaches):
                if coach >= 0:
                    row = self._row(Question(Topic.COACH_FACES, self.coaches[coach]))
                    opponent = coaches[1 - side] if len(coaches) == 2 else -1
                    entries.append((number, row, coach, opponent))
                    thrown.append(match.own_faces[side])
        if not entries:
            return []
        matches, rows, numbers, opponents = np.array(entries).T
        return [(matches, rows, self.coach_faces.add(numbers, opponents, places[matches], thrown))]

    def _add_other_dice(self, batch: Sequence[Evidence]) -> list[Changes]:
        changes = []
        for number, match in enumerate(batch):
            for thrower, die, counts in match.other_dice:
                topic = Topic.THROWER_FACES if thrower else Topic.DIE_FACES
                question = self._with_merged_name(Question(topic, thrower, die=die))
                before = self.other_dice.get(question, [0] * len(counts))
                running = np.add(before, counts)
                self.other_dice[question] = running.tolist()
                pot = anytime.pot_of_faces(running[None], plain.die(die).ways)
                changes.append((np.array([number]), np.array([self._row(question)]), pot))
        return changes

    def _add_scores(self, batch: Sequence[Evidence]) -> Changes:
        """An entry is one question in one match, and has a cell for each of its events."""
        rows: list[int] = []
        columns: list[int] = []
        starts = []
        for match in batch:
            starts.append((len(rows), len(columns), 0, 0))
            rows += map(self._row_as_written, match.questions)
            columns += [self.events.setdefault(event, len(self.events)) for event in match.events]
        cells = np.concatenate([match.cells for match in batch])
        entry, place, rolls, scores = (
            cells + np.repeat(starts, [len(match.cells) for match in batch], axis=0)
        ).T
        row_of, column = np.array(rows, np.int64), np.array(columns, np.int64)[place]

        self.rolls = grown(self.rolls, len(self.questions), len(self.events))
        self.scores = grown(self.scores, len(self.questions))
        self.winnings = grown(self.winnings, len(self.questions))
        np.add.at(self.rolls, (row_of[entry], column), rolls)
        np.add.at(self.scores, row_of[entry], scores)

        spans = np.array([len(event) - 1 for event in self.events])
        prices = np.reshape(
            [anytime.price(event) for event in self.events], (-1, len(anytime.TILTS))
        )
        won = np.outer(np.bincount(entry, scores / spans[column], len(rows)), anytime.TILTS)
        paid = np.column_stack(
            [np.bincount(entry, rolls * price[column], len(rows)) for price in prices.T]
        )
        pots = anytime.log_mean(accumulate(self.winnings, row_of, won - paid))
        matches = np.repeat(np.arange(len(batch)), [len(match.questions) for match in batch])
        return matches, row_of, pots

    def _row_as_written(self, question: Question) -> int:
        return self._row(self._with_merged_name(question))

    def _with_merged_name(self, question: Question) -> Question:
        if question.topic not in (Topic.COACH, Topic.THROWER_FACES, Topic.THROWER_AVERAGE):
            return question
        coach = self._coach_number(self._rename(question.subject))
        return question._replace(subject=self.coaches[coach])

    def _row(self, question: Question) -> int:
        row = self.questions.get(question)
        if row is None:
            row = self.questions[question] = len(self.questions)
            self._weights.append(0.0)
            if family := betting_family(question):
                self._weights[row] = weight(family, len(self._members[family]))
                self._members[family].append(row)
        return row

    def _coach_number(self, name: str) -> int:
        """A coach's number. Both their bettors join before their first match's dice are seen."""
        number = self._coach_numbers.setdefault(name_key(name), len(self.coaches))
        if number == len(self.coaches):
            self.coaches.append(name)
            self._row(Question(Topic.COACH, name))
            self._row(Question(Topic.COACH_FACES, name))
        return number
