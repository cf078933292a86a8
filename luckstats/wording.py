"""Small helpers for names that people type and read."""

import difflib
import os
import re
from collections.abc import Iterable
from functools import lru_cache
from unicodedata import bidirectional, normalize

_CAPITALS = {"ko": "KO", "qb": "QB"}
_FORMULA_OR_NUMBER = re.compile(r"'*(?:[=+\-@]|\d[\d\s./:,eE%-]*$)")
# Where a spreadsheet splits on semicolons, what follows one starts a cell of its own.
_SEMICOLON_BEFORE_A_FORMULA = re.compile(r""";(?=[\s"]*[=+\-@])""")
_CONTROL = r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
_DIRECTION_CONTROL = re.compile(r"[\u202a-\u202e\u2066-\u2069]")

ISOLATE, END_ISOLATE = "\u2068", "\u2069"
"""Unicode's invisible brackets: what stands between them can't reorder the text around it."""
_ISOLATED = re.compile(f"{ISOLATE}([^{ISOLATE}{END_ISOLATE}]*){END_ISOLATE}")


def program() -> str:
    """What the user types to run us. run.py names itself, as its user has no `luckstats`."""
    return os.environ.get("LUCKSTATS_PROGRAM", "luckstats")


@lru_cache(maxsize=4096)
def key(text: str) -> str:
    """What is left of a typed word without case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", normalize("NFKC", text).casefold())


def name_key(name: str) -> str:
    """Equal for two spellings of a name that differ only in case and spacing."""
    return " ".join(normalize("NFC", name).casefold().split())


def label(name: str) -> str:
    """ "ko_recovery" as "KO recovery"."""
    text = " ".join(_CAPITALS.get(word, word) for word in name.split("_"))
    return text[:1].upper() + text[1:]


def ordinal(place: int) -> str:
    endings = {} if place % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}
    return f"{place}{endings.get(place % 10, 'th')}"


def plural(count: float, noun: str, several: str = "") -> str:
    return f"{count:,} {noun if count == 1 else several or noun + 's'}"


def suggestion(typed: str, known: Iterable[str], cutoff: float = 0.75) -> str:
    """The end of an error message. It is empty unless a known name is close to the typed one."""
    by_key, word = {key(name): name for name in known}, key(typed[:60])
    near = difflib.get_close_matches(word, by_key, n=1, cutoff=cutoff)
    return f'; did you mean "{by_key[near[0]]}"?' if near else ""


def is_slip(typed: str, meant: str) -> bool:
    """Whether one letter was added, dropped or changed, or two neighbours were swapped."""
    while typed and meant and typed[0] == meant[0]:
        typed, meant = typed[1:], meant[1:]
    swapped = typed[:2] == meant[1::-1] and typed[2:] == meant[2:]
    return typed != meant and (swapped or typed[1:] in (meant, meant[1:]) or typed == meant[1:])


def printable(text: str) -> str:
    """The text with its control characters escaped. Names from `isolated` keep their marks."""

    def safe(found: re.Match[str]) -> str:
        if found[1] and _is_right_to_left(found[1]):
            return ISOLATE + _spelled_out(found[1]) + END_ISOLATE
        return _spelled_out(found[0])

    return re.sub(f"{_ISOLATED.pattern}|{_CONTROL}", safe, text)


def printable_error(message: str) -> str:
    """As `printable`, but a log's list of bad rows, which is indented, keeps its lines."""
    return "\n  ".join(map(printable, message.split("\n  ")))


def isolated(name: str) -> str:
    """A name to show among other words. Beside a bare Arabic or Hebrew one, 3-0 reads as 0-3.

    Other names are left as they are, and isolating twice is the same as once.
    """
    if name.isascii():
        return name
    name = _DIRECTION_CONTROL.sub(_spell_out, without_isolation(name))
    return ISOLATE + name + END_ISOLATE if _is_right_to_left(name) else name


def without_isolation(text: str) -> str:
    """The text without the marks that `isolated` added, for data that a program will compare."""
    return _ISOLATED.sub(lambda found: found[1 if _is_right_to_left(found[1]) else 0], text)


def to_cell(text: str) -> str:
    """The text, escaped so that no spreadsheet or terminal acts on it. `from_cell` undoes it."""
    text = _spelled_out(re.sub(r"\\(?=u[0-9a-f]{4})", _spell_out, text))
    text = _SEMICOLON_BEFORE_A_FORMULA.sub(_spell_out, text)
    return f"'{text}" if _FORMULA_OR_NUMBER.match(text) else text


def from_cell(cell: str) -> str:
    if cell.startswith("'") and _FORMULA_OR_NUMBER.match(cell):
        cell = cell[1:]
    return re.sub(r"\\u([0-9a-f]{4})", lambda found: chr(int(found[1], 16)), cell)


def _is_right_to_left(text: str) -> bool:
    return any(bidirectional(char) in ("R", "AL", "AN") for char in text)


def _spelled_out(text: str) -> str:
    return re.sub(_CONTROL, _spell_out, text)


def _spell_out(found: re.Match[str]) -> str:
    return f"\\u{ord(found[0]):04x}"
