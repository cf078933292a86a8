"""Columns headed `date` and `score`, which people add for their own use.

They could hold anything, so each is read only where its meaning is plain, and never refused.
"""

import re
from collections.abc import Collection
from dataclasses import replace
from datetime import date
from itertools import pairwise

from luckstats.model import DATE_NOT_USED, Match
from luckstats.readers.logs.roll_log import dice
from luckstats.readers.logs.roll_log import specification as spec
from luckstats.readers.logs.roll_log.cells import Row, Rows
from luckstats.readers.logs.roll_log.facts import date_readings
from luckstats.readers.logs.roll_log.people import People
from luckstats.readers.logs.roll_log.sheets import Sheet
from luckstats.wording import printable

_BOTH_SCORES = re.compile(r"'?(\d{1,3}) ?(?:[-\u2013:]|to) ?(\d{1,3})", re.ASCII)
_ONE_SCORE = re.compile(r"\d{1,3}", re.ASCII)
_DATE_TITLE = re.compile(r"#? ?date ?[:=,][ ,]*+(.+)", re.IGNORECASE)
_MOST_SPELLINGS = 5000


def with_date(match: Match, sheet: Sheet, rows: Rows, taken: Collection[str]) -> Match:
    """The date is plain if only one day fits every cell. `taken` headings mean something else."""
    if match.date or not (cells := _date_cells(sheet, rows, taken)):
        return match
    days: set[date] = set()
    for cell in cells:
        possible = {reading.date() for reading in date_readings(cell)}
        if not possible:
            return _undated(match, f"{_quoted(cell)} is not a date that luckstats can read")
        if days and not days & possible:
            return _undated(match, f"{_quoted(cells[0])} and {_quoted(cell)} are different days")
        days = days & possible or possible
    if len(days) > 1:
        either = " or ".join(f"{day.day} {day:%B %Y}" for day in sorted(days))
        return _undated(match, f"{_quoted(cells[0])} could be {either}")
    return replace(match, date=next(at for at in date_readings(cells[0]) if at.date() in days))


def _date_cells(sheet: Sheet, rows: Rows, taken: Collection[str]) -> list[str]:
    """From a line such as "date: 2026-03-31" above the header, and from the columns."""
    titles = (_DATE_TITLE.fullmatch(", ".join(filter(None, cells))) for cells in sheet.titles)
    cells = [found[1] for found in titles if found]
    for column in ("match_date", *spec.DATE_HEADINGS):
        if column in sheet.columns and column not in taken:
            cells += filter(None, (row.whole(column) for row in rows()))
            if formula := sheet.unworked.get(sheet.columns[column]):
                cells.append(formula[1])
    return list(dict.fromkeys(cell[:100] for cell in cells))[:_MOST_SPELLINGS]


def _quoted(cell: str) -> str:
    return f'"{printable(cell[:40])}"'


def _undated(match: Match, why: str) -> Match:
    notice = f"{DATE_NOT_USED}: {why}. Write the match's day like 2026-03-31."
    return replace(match, notices=(*match.notices, notice))


def with_score(match: Match, rows: Rows, people: People) -> Match:
    """The score is plain if it is written "2-1", home first, or as each coach's own number."""
    filled = [row for row in rows() if row.whole("score")]
    if any(side.score is not None for side in match.sides) or not filled:
        return match
    if len(match.sides) == 2 and (scores := _both(filled) or _each(filled, people)):
        sides = (replace(side, score=n) for side, n in zip(match.sides, scores, strict=True))
        return replace(match, sides=tuple(sides))
    why = "it does not plainly give the match's score, as 2-1 does"
    return replace(match, notices=(*match.notices, f"The score column is not used: {why}."))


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
