"""A roll log's columns, and the everyday words for what goes in them."""

from luckstats.games.blood_bowl import words
from luckstats.model import MOST_SIDES, SIDE_NAMES, Cause, Kind
from luckstats.wording import key

VERSION = 1
BLOCK_DIE = "block_die"
"""The kind for part of a block thrown again, as with Brawler."""
NO_ROLL = "none"
"""The kind of a row that only names a side, for a side that threw nothing."""
FOUL = words.FOUL
TOUCHDOWN_WORDS = frozenset({"touchdown", "td"})
"""Kinds of row that have no dice, and say that the row's coach scored."""
LASTING_INJURY = "lastinginjury"
"""The d6 that can follow a casualty's d16."""

DAMAGE_FROM = (Cause.BLOCK, Cause.CROWD, Cause.FOUL)
"""The causes that `damage_from` can hold. Any other goes in `damage_cause`."""

COLUMNS = {
    "coach": ("coach name", "who"),
    "kind": ("type", "roll type", "kind of roll", "action", "chart"),
    "dice": ("die", "roll", "face", "rolls", "rolled", "dice rolled"),
    "target": ("needed", "needs", "need", "target number"),
    "side": (),
    "half": ("period", "quarter"),
    "turn": (),
    "player": ("attacker",),
    "opponent": ("defender", "victim"),
    "reroll": ("rerolled", "rerolls", "rr"),
    "modifier": ("mod", "mods", "modifiers"),
    "skills": ("skill", "attacker skills", "att skills", "player skills"),
    "opponent_skills": (
        "opponent skill",
        "opp skills",
        "defender skills",
        "def skills",
        "victim skills",
    ),
    "chooser": ("picks", "who picks", "picker", "chooses", "choice"),
    "parameters": (),
    # The rest carry what a replay knows. Their names are unlikely for a column of the user's own.
    "game_result": (),
    "damage_from": (),
    "ended_turn": (),
    "touchdown_after": (),
    "team": ("team name",),
    "race": (),
    "final_score": (),
    "computer": (),
    "log_version": (),
    "game_system": (),
    "rules": (),
    "match_date": (),
    "competition": (),
    "test_game": (),
    "not_counted": (),
    "damage_cause": (),
    "if_failed": (),
    "turnover_after": (),
    "game_notices": (),
}
"""Each standard column, with the other headings that it may have."""

SOURCE_COLUMN = "notes: source column"
"""In a table that was set out again as a roll log: where the row's dice were written."""

UPHILL_COLUMNS = ("uphill", "reddice", "defenderpicks", "defenderchooses")
"""Yes-or-no columns that can stand for `chooser`."""

_COUNT_WORDS = """count, counts, frequency, freq, times, how many, how many times, how often,
    number of times, no of times, times rolled, times thrown, number of rolls, no of rolls,
    number of throws, roll count, occurrences, quantity, qty, repeat, repeats,
    tally"""
COUNT_HEADINGS = tuple(map(key, _COUNT_WORDS.split(",")))
"""Headings for a column that says how often its row was thrown. The first that a log has wins."""
AMBIGUOUS_COUNT_HEADINGS = frozenset("# n no num number x total amount rolls throws".split())
"""These could also head a row's number, a player's, or the sum of the dice."""
SUM_WORDS = ("total", "totals", "sum")

DATE_HEADINGS = ("date", "dateplayed", "gamedate", "playedon", "datetime", "timestamp")

TITLE_SETTINGS = {
    "game": "game_system",
    "pack": "game_system",
    "version": "log_version",
    "rules": "rules",
}
"""Lines such as "game: gridiron" above the header, and the column that each stands for."""

_KIND_WORDS = words.KIND_WORDS | {BLOCK_DIE: "brawler"}
KINDS = {key(kind): kind for kind in (*sorted(Kind), BLOCK_DIE, FOUL)} | {
    key(word): kind for kind, listed in _KIND_WORDS.items() for word in listed.split(",")
}

FACES = {
    word.strip(): face for face, listed in words.FACE_WORDS.items() for word in listed.split(",")
}
FACE_KEYS = {key(word): face for word, face in FACES.items()}

ONE_DIE_REROLLS = frozenset({"brawler", "pro", "hatred"})
"""Skills that reroll only one of a block's dice."""
_REROLL_WORDS = """dodge, sure feet, sure hands, pass, catch, leader, team rr, skill rr,
    team captain, team reroll, skill reroll, monstrous mouth, swoop, lone fouler, blind rage,
    mascot"""
REROLLS = ONE_DIE_REROLLS | frozenset(map(key, _REROLL_WORDS.split(",")))
"""What a coach may write for "yes" under `reroll`."""

YES = frozenset({"yes", "y", "true", "1", "x", "rr", "trr", "reroll", "team", "skill", *"✓✔✅☑+*"})
NO = frozenset({"", "no", "n", "false", "0", *"✗✘❌☐"})
DEFENDER_PICKS = frozenset({"defender", "d", "def", "opponent", "uphill", "against", "red"})
ATTACKER_PICKS = frozenset({"", "attacker", "a", "att", "me"})
SIDES = {"home": 0, "h": 0, "away": 1, "a": 1}
SEATS = (*SIDE_NAMES, *map(str, range(3, MOST_SIDES + 1)))
"""What `side` holds where more than two can play."""


def is_face(word: str) -> bool:
    return key(word) in FACE_KEYS
