"""Drive logs: an NFL dice game written in prose. docs/roll-logs.md describes the notation."""

import re
from collections import Counter
from collections.abc import Iterator

from luckstats import limits
from luckstats.errors import ReadError
from luckstats.model import AWAY, HOME, Match, NotCounted, Side
from luckstats.readers.fields import clean_name
from luckstats.readers.logs.drive_log.drives import Drives
from luckstats.readers.logs.drive_log.prose import doubtful_dice, throws
from luckstats.wording import key

_FIXTURE = re.compile(r"^([^@\r\n|]{1,100}) @ ([^@\r\n|]{1,100})\r?$", re.MULTILINE)
_DRIVE = re.compile(r"([^\W\d_][\w.&' -]{0,40}?|\d+ers)[\s:]*\(")
_DRIVE_FIRST = re.compile(r"\w+[\s:]*\(")
_TOSS = re.compile(r"\b(?:coin|the toss)\b|\b(?:odds|evens)\b.{,80}\btoss", re.IGNORECASE)
_QUARTER_ENDS = re.compile(
    r"(?:end of )?(?:(1st|q1|first)|(half|2nd|q2|second)|(3rd|q3|third)|(4th|q4|fourth)|(final|ft))"
    r"(?:[ -]?(?:time|quarter|score))?\s*:(.*)",
    re.IGNORECASE,
)


def claims(text: str) -> bool:
    start = text[: limits.DRIVE_LOG_BYTES].replace("\r", "\n")
    return "(" in text and _FIXTURE.search(start) is not None


def read(text: str) -> Match:
    limits.enforce_size(len(text), limits.DRIVE_LOG_BYTES, "a drive log")
    lines = [line.strip() for line in text.splitlines()]
    limits.enforce(max(map(len, lines)), limits.DRIVE_LINE_LENGTH, "characters in a line")
    fixtures = [(at, found) for at, line in enumerate(lines) if (found := _FIXTURE.match(line))]
    if len(fixtures) != 1:
        raise ReadError(f'a drive log holds one game, but {len(fixtures)} lines read "A @ B"')
    start, fixture = fixtures[0]
    teams = clean_name(fixture[2]), clean_name(fixture[1])
    body = list(_play_by_play(lines, start + 1))
    limits.enforce(len(body), limits.ROLLS, "rolls in a match")
    codes = _team_codes([line for _, line in body], teams)

    drives = Drives()
    scores: dict[int, int] = {}
    not_counted: Counter[str] = Counter()
    dice_line = 0
    for number, line in body:
        side = next((side for code, side in codes.items() if _starts_with(line, code)), None)
        end = _QUARTER_ENDS.match(line)
        if side is not None and not end and (doubtful := doubtful_dice(line)):
            not_counted["Numbers outside a drive's brackets that may be dice"] += doubtful
        if end:
            drives.quarter = 1 + next(index for index in range(1, 6) if end[index])
            scores = _scores(end[6], codes) or scores
        elif thrown := throws(line):
            if impossible := [die for throw in thrown for die in throw.dice if not 1 <= die <= 6]:
                raise ReadError(f"line {number}: a six-sided die cannot show {impossible[0]}")
            if side is None:
                not_counted["Dice on a line that names no team"] += sum(len(t.dice) for t in thrown)
            else:
                drives.line(side, thrown)
                dice_line = number
        elif side is not None and not (number - dice_line <= 2 and _credits_a_return(line, drives)):
            not_counted[f"Plays written without their dice, in quarter {drives.quarter}"] += 1
    if drives.unclear:
        not_counted["Dice whose purpose is unclear: in the pool, but not judged"] = drives.unclear
    return Match(
        format="drive-log",
        system=drives.pack.system,
        sides=tuple(Side(coach=t, team=t, score=scores.get(side)) for side, t in enumerate(teams)),
        rolls=tuple(drives.recorder.rolls),
        not_counted=tuple(NotCounted(*item) for item in not_counted.items()),
    )


def _play_by_play(lines: list[str], start: int) -> Iterator[tuple[int, str]]:
    """Numbered lines, without table rows and coin tosses. A drive may mention the toss."""
    under_way = False
    for number, line in enumerate(lines[start:], start + 1):
        has_play = not line.startswith("|") and any(len(t.dice) > 1 for t in throws(line))
        is_drive = has_play and (under_way or "target" in line.lower() or _DRIVE_FIRST.match(line))
        if line and not line.startswith("|") and (is_drive or not _TOSS.search(line)):
            under_way = under_way or has_play
            yield number, line


def _credits_a_return(line: str, drives: Drives) -> bool:
    """A defensive touchdown gets a line for its scorer, whose dice are on the line above."""
    plays = [r.result for r in drives.recorder.rolls[-6:] if r.kind in ("play", "defensive_return")]
    return " TD " in line and plays[-1:] == ["touchdown_against"]


def _team_codes(lines: list[str], teams: tuple[str, str]) -> dict[str, int]:
    """What starts each side's lines, the longer first."""
    starts = Counter(
        found[1].upper() for line in lines if (found := _DRIVE.match(line)) and throws(line)
    )
    codes = [code for code, _ in starts.most_common(2)]
    if not codes:
        raise ReadError('the drive log has no drive, such as "AWY (target WR Smith, rolls 4-3)"')
    first, second = codes[0], codes[-1] if len(codes) > 1 else ""
    straight = _likeness(first, teams[HOME]) + _likeness(second, teams[AWAY])
    crossed = _likeness(first, teams[AWAY]) + _likeness(second, teams[HOME])
    if straight == crossed:
        raise ReadError(f'it is unclear which team "{first}" stands for; use the start of its name')
    sides = {first: HOME, second: AWAY} if straight > crossed else {first: AWAY, second: HOME}
    return {code: sides[code] for code in sorted(codes, key=len, reverse=True)}


def _likeness(code: str, team: str) -> int:
    """How well a code such as NE, PIT or JAX abbreviates a team's name."""
    letters, words = key(code), [key(word) for word in team.split() if not word.isdigit()]
    if not letters:
        return 0
    tails = ["".join(words[index:]) for index in range(len(words))]
    if any(tail.startswith(letters) for tail in tails) and len(letters) > 2:
        return 30
    if letters in "".join(word[:1] for word in words):
        return 30
    best = 0
    for tail in (tail for tail in tails if tail[:1] == letters[0]):
        rest = iter(tail)
        best = max(best, 10 + sum(letter in rest for letter in letters))
    return best


def _starts_with(line: str, code: str) -> bool:
    return line.upper().startswith(code) and not line[len(code) : len(code) + 1].isalnum()


def _scores(text: str, codes: dict[str, int]) -> dict[int, int]:
    found = {
        side: re.search(rf"\b{re.escape(code)}\s+(\d{{1,3}})\b", text.upper())
        for code, side in codes.items()
    }
    return {side: int(score[1]) for side, score in found.items() if score}
