"""What people head the columns of a dice log with, as keys."""

import re

from luckstats.readers.logs.roll_log import specification as spec
from luckstats.wording import key


def _keys(listed: str) -> tuple[str, ...]:
    return tuple(key(word) or word.strip() for word in listed.split(","))


def standard(column: str) -> tuple[str, ...]:
    return tuple(map(key, (column, *spec.COLUMNS[column])))


THROWER = standard("coach") + _keys(
    "thrower, roller, player, player name, player id, name, character, person, user, rolled by"
)
SET = _keys("set, dice set, die, dice, die name, die id, dice id, colour, color, brand, label")
"""Beside one column of throws, these say which of several dice was thrown."""
SIDES = _keys("sides, faces, die size, die type, dice type, number of sides, num sides")
THROW = _keys(
    """natural, nat, natural roll, natural value, raw, raw roll, dice, result, roll result, roll
    value, dice roll, die roll, dice value, die value, dice result, die result, value, outcome,
    face, roll, rolled, number rolled, dice rolled, results, values, rolls, throw, throws"""
)
"""Headings for a column of throws, in order of preference."""
SUM = _keys("total, totals, sum, dice total, dice sum, roll total, roll sum, total roll")
FACE = SUM + _keys(
    """face, faces, side, sides, pips, spots, value, result, outcome, score, die face, dice face,
    face value, die value, dice value, roll value, number rolled"""
)
COUNT = spec.COUNT_HEADINGS + _keys(
    "observed, observations, observed count, observed frequency, actual, occurences, hits"
)
NUMBERING = re.compile(
    r"#|n|i|no|nr|id|idx|index|unnamed0|obs|seq|order|year|month|day|week|date|time|timestamp"
    r"|(?:row|trial|turn|round|game|match|session|episode|attempt|test|run|sample|observation)"
    r"(?:no|nr|num|number|id|index)?|(?:roll|throw|toss)(?:no|nr|num|number|id|index)"
)
WORKED_OUT = re.compile(
    r"(?:grand)?totals?(?:rolls|throws)?|sum|mean|average|avg|median|mode|minimum|maximum|stdev|stddev"
    r"|variance|(?:expected|theoretical|percent|pct|probabilit|proportion|relative|cumulative"
    r"|chisq|deviation|difference|residual)\w*|diff|prob|exp|pvalue"
)
"""A row or a column that is worked out from the throws."""
ONE_OF_SEVERAL = re.compile(r"(?:die|dice|d|roll)(?:\d+|[a-f])|(?:red|yellow|white)(?:die|dice)?")

_DIE = re.compile(r"(?<![a-z0-9])\d?d(?:\d{1,3}|%)(?![a-z0-9])")
_FACE_WORDS = ("ones", "twos", "threes", "fours", "fives", "sixes")


def dice_in(heading: str) -> list[str]:
    """The names of dice in a heading such as "Blue d20"."""
    return _DIE.findall(heading[:100].lower())


def face_in(heading: str) -> int | None:
    """The face that a heading such as 6, 6s, "face 6" or "sixes" stands for."""
    text = heading[:100].lower()
    if text in _FACE_WORDS:
        return _FACE_WORDS.index(text) + 1
    found = re.fullmatch(r"(?:(?:face|side|count|rolled|n)[ _.]?)?([0-9]{1,3})(?:\.0|'?s)?", text)
    return int(found[1]) if found else None
