"""Columns headed `date` and `score`, which people add for their own use.

They could hold anything, so each is read only where its meaning is plain, and never refused.
"""

import re
from dataclasses import replace
from itertools import pairwise

from luckstats.model import Match
from luckstats.readers.roll_log import dice
from luckstats.readers.roll_log.cells import Row, Rows
from luckstats.readers.roll_log.facts import date_readings
from luckstats.readers.roll_log.people import People

_BOTH_SCORES = re.compile(r"'?(\d{1,3}) ?(?:[-\u2013:]|to) ?(\d{1,3})", re.ASCII)
_ONE_SCORE = re.compile(r"\d{1,3}", re.ASCII)
_MOST_SPELLINGS = 5000


def with_date(match: Match, rows: Rows) -> Match:
    """The date is plain if every cell that is filled in can only be the same day."""
    cells = list(dict.fromkeys(row.whole("date")[:100] for row in rows() if row.whole("date")))
    if match.date or not cells:
        return match
    readings = [date for cell in cells[:_MOST_SPELLINGS] for date in date_readings(cell) or [None]]
    if len({date and date.date() for date in readings}) == 1 and readings[0]:
        return replace(match, date=readings[0])
    return _passed_over(match, "date", "does not plainly give one day, as 2026-03-31 does")


def with_score(match: Match, rows: Rows, people: People) -> Match:
    """The score is plain if it is written "2-1", home first, or as each coach's own number."""
    filled = [row for row in rows() if row.whole("score")]
    if any(side.score is not None for side in match.sides) or not filled:
        return match
    if len(match.sides) == 2 and (scores := _both(filled) or _each(filled, people)):
        sides = (replace(side, score=n) for side, n in zip(match.sides, scores, strict=True))
        return replace(match, sides=tuple(sides))
    return _passed_over(match, "score", "does not plainly give the match's score, as 2-1 does")


def _both(rows: list[Row]) -> list[int] | None:
    found = [_BOTH_SCORES.fullmatch(row.whole("score")) for row in rows]
    pairs = [(int(score[1]), int(score[2])) for score in found if score]
    if len(pairs) < len(rows):
        return None
    home, away = (list(scores) for scores in zip(*pairs, strict=True))
    return [home[-1], away[-1]] if _never_falls(home) and _never_falls(away) else None


def _each(rows: list[Row], people: People) -> list[int] | None:
    if not all(_ONE_SCORE.fullmatch(row.whole("score")) for row in rows):
        return None
    if all(int(row["score"]) == sum(dice.numbers_if_any(row)) != 0 for row in rows):
        return None  # it is what the dice scored
    by_side: tuple[list[int], list[int]] = [], []
    for row in rows:
        by_side[people.side_of(row)].append(int(row["score"]))
    for scores in by_side:
        final = len(set(scores)) == 1
        running = scores[:1] == [0] and _never_falls(scores)
        if not final and not running:
            return None
    return [scores[-1] for scores in by_side]


def _never_falls(scores: list[int]) -> bool:
    return all(before <= after for before, after in pairwise(scores))


def _passed_over(match: Match, column: str, why: str) -> Match:
    return replace(match, notices=(*match.notices, f"The {column} column is not used: it {why}."))
