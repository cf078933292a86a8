"""Drive logs: an NFL dice game written in prose. docs/roll-logs.md describes the notation."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from luckstats import limits
from luckstats.errors import ReadError
from luckstats.games import packs
from luckstats.games.charts import Chart
from luckstats.model import AWAY, HOME, Match, NotCounted, Side
from luckstats.readers.fields import clean_name
from luckstats.readers.logs.chart_recorder import ChartRecorder
from luckstats.readers.logs.scoreboard import Scoreboard
from luckstats.wording import key

# Which numbers in a line are dice
_NUMBERS = re.compile(r"(?<![\w:./-])\d(?:[-\u2013]\d)*(?![\w/:]|[-\u2013.]\d)")
_VERB = (
    r"\b(?:(?:re-?)?roll(?:s|ed|ing)?|throws?|threw|dice|die|then|gets)"
    r"[\s:,]+(?:(?:an?|another|of|is)\s+)?"
)
_COUNTED = r"\s*(?:sacks?|yds?|yards?|points?|pts?|dice|die|more|times?)\b"
_THROWN = re.compile(rf"{_VERB}$")
_SPELLED_OUT = re.compile(
    rf"({_VERB})(\d(?:(?: ?[,+&] ?|,? and (?:an? )?| - | )\d(?![\w/:=-]| =|{_COUNTED})){{1,3}})"
)
"""Dice written as "4 3", "4, 3" or "a 4 and a 3"."""
_BEFORE_A_CONVERSION = re.compile(r"\b(?:ep|xp|pat|extra[- ]?point|2p|2pts?)[\s:]+$")
_HYPOTHETICAL = re.compile(
    r"\b(?:(?:needs?|needed|needing|has|have|had) to|would(?: have)?|must|if \w+(?: had)?)"
    r"\s+(?!re-?roll)\w+\s+(?:an?\s+)?$"
)
_EXPLAINED_BEFORE = re.compile(
    r"\b(?:an?|the|than|like|as|of|on|to|from|under|over|below|above|least|needs?|needed|needing"
    r"|consults?|consulting|checks?|see|leads?|trails?|score|up|down|ahead|behind|not|now|still)\s+$"
)
_EXPLAINED_AFTER = re.compile(
    r"\s*(?:would|could|event chart|events? table|chart|upwards|or (?:more|better|higher|less)"
    r"|(?:is |was )?needed|lead|record|in the (?:series|season))\b"
)
_COUNTS_SOMETHING = re.compile(_COUNTED)

# What a throw was for
_REROLL = re.compile(r"re-?roll|challenge|overturn|replay")
_NEW_PLAY = re.compile(r"\btar?g[ae]t|\bhands? off|\bqb (?:rush|run|keep)")
_OTHER_CHART = re.compile(r"(?<!play )chart[^,.]*(?:,[^,.]*)?$")
_DECLINED = re.compile(
    r"continu|go(?:es)? on|play(?:s)? on|rather than|declin|not to kick|pass(?:es)? up|\(fg\)"
)
_CONVERSION = re.compile(
    r"(?P<two_point>\b(?:2|two)[- ]?(?:pts?|points?|p)\b|\bfor (?:2|two)\b)"
    r"|(?P<extra_point>extra[- ]?point|\b(?:ep|xp|pat)\b)"
)

_KICK_MISSED = re.compile(
    r"^[^.;)]*\b(?:miss|no good|not good|fail|blocked|wide\b|unsuccessful)|\b(?:ep|xp|pat) missed"
)
_KICK_MADE = re.compile(r"^[^.;)]*\b(?:good|successful|made)\b")

# The sorts of line
_SCORING = re.compile(r"\b(?:td|touchdown|fg ?\d+|field goal|saf|safety|ep|xp|2p)\b", re.IGNORECASE)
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

    drives = _Drives()
    score = _RunningScore()
    not_counted: Counter[str] = Counter()
    dice_line = 0
    for number, line in body:
        side = next((side for code, side in codes.items() if _starts_with(line, code)), None)
        end = _QUARTER_ENDS.match(line)
        if side is not None and not end and (ambiguous := _ambiguous_dice(line)):
            not_counted["Numbers outside a drive's brackets that may be dice"] += ambiguous
        if end:
            drives.quarter = 1 + next(index for index in range(1, 6) if end[index])
            score.state(_scores(end[6], codes), len(drives.recorder.rolls), drives.quarter > 5)
        elif thrown := _throws(line):
            if impossible := [die for throw in thrown for die in throw.dice if not 1 <= die <= 6]:
                raise ReadError(f"line {number}: a six-sided die cannot show {impossible[0]}")
            if side is None:
                not_counted["Dice on a line that names no team"] += sum(len(t.dice) for t in thrown)
                score.has_gap = score.has_gap or bool(_SCORING.search(line))
            else:
                drives.line(side, thrown)
                dice_line = number
        elif side is not None and not (number - dice_line <= 2 and _credits_a_return(line, drives)):
            not_counted[f"Plays written without their dice, in quarter {drives.quarter}"] += 1
            score.has_gap = score.has_gap or bool(_SCORING.search(line))
    if drives.unclear:
        not_counted["Dice whose purpose is unclear: in the pool, but not judged"] = drives.unclear
    scores, notices = score.final(drives)
    return Match(
        format="drive-log",
        system=drives.pack.system,
        sides=tuple(Side(coach=t, team=t, score=scores.get(side)) for side, t in enumerate(teams)),
        rolls=tuple(drives.recorder.rolls),
        not_counted=tuple(NotCounted(*item) for item in not_counted.items()),
        notices=tuple(notices),
    )


class _RunningScore:
    """The last score that the log states, and what the dice have added since."""

    def __init__(self) -> None:
        self._stated: dict[int, int] = {}
        self._rolls_before = 0
        self._is_final = False
        self.has_gap = False
        """Whether a play since the stated score seems to have scored without dice that count."""

    def state(self, scores: dict[int, int], rolls_before: int, is_final: bool) -> None:
        if scores:
            self._stated, self._rolls_before, self._is_final = scores, rolls_before, is_final
            self.has_gap = False

    def final(self, drives: "_Drives") -> tuple[dict[int, int], list[str]]:
        """The score by side, and notices about it."""
        if self._is_final or len(self._stated) == 1:
            return self._stated, []
        if self.has_gap:
            notice = (
                "A play that seems to have scored has no dice that count, so the score is not "
                'worked out from the dice. End the log with a line such as "Final: AWY 7 HOM 3".'
            )
            return self._stated, [notice]
        rolls = drives.recorder.rolls[self._rolls_before :]
        board = Scoreboard(drives.pack, rolls, drives.extra_points)
        scores = {side: self._stated.get(side, 0) + board.points[side] for side in (HOME, AWAY)}
        return scores, board.notices


class WrittenThrow(NamedTuple):
    dice: tuple[int, ...]
    before: str
    """The text since the throw before, in small letters."""
    after: str
    """The text up to the next throw."""


class _Drives:
    """Follows the charts, to tell what each throw was for."""

    def __init__(self) -> None:
        pack = packs.find("nfl-dice")
        assert pack is not None
        self.pack, self._charts = pack, pack.charts
        self.recorder = ChartRecorder(pack)
        self.unclear = 0
        """Dice that went into the pool because nothing says what they were for."""
        self.extra_points: dict[int, int] = {}
        """By roll, what a kick scored, where the words tell. The game gives no odds for it."""
        self.quarter = 1
        self._next_chart: str | None = None
        self._scorer: int | None = None
        """The side that may still try for extra points."""
        self._last = ""

    def line(self, side: int, throws: list[WrittenThrow]) -> None:
        self._next_chart, self._last = None, ""
        for throw in throws:
            name, reroll = self._purpose(throw)
            dice = throw.dice
            if name is None:
                self.unclear += len(dice)
            while name and len(dice) >= self._charts[name].dice:
                chart = self._charts[name]
                self._record(chart, side, dice[: chart.dice], reroll)
                self._note_extra_point(throw)
                dice, reroll = dice[chart.dice :], False
                if str(self._next_chart).startswith("field_goal") and _DECLINED.search(throw.after):
                    self._next_chart = None
                name = self._next_chart
            for die in dice:
                self.recorder.throw(self._charts["spare"], side, (die,), period=self.quarter)

    def _note_extra_point(self, throw: WrittenThrow) -> None:
        *earlier, roll = self.recorder.rolls[-3:]
        if roll.kind == "extra_point" and _KICK_MISSED.search(throw.after):
            self.extra_points[roll.index] = 0
        elif roll.kind == "extra_point" and _KICK_MADE.search(throw.after):
            self.extra_points[roll.index] = 1
        elif roll.kind == "two_point":  # the side has gone for two instead of the kick
            tries = [each for each in earlier if each.kind != "spare"][-1:]
            self.extra_points |= {each.index: 0 for each in tries if each.kind == "extra_point"}

    def _purpose(self, throw: WrittenThrow) -> tuple[str | None, bool]:
        """The chart that a throw starts on, and whether it replaces an earlier throw."""
        new_play, several = _NEW_PLAY.search(throw.before), len(throw.dice) > 1
        if self._last and _REROLL.search(throw.before) and self._last != "event":
            if several and (new_play or self._last not in ("extra_point", "two_point")):
                return "play", True
            if self._charts[self._last].dice <= len(throw.dice):
                return self._last, True
        if several and "onside" in throw.before and self._last != "onside_kick":
            return "onside_kick", False
        if several and self._scorer is not None and (conversion := self._conversion(throw)):
            return conversion, False
        if several and new_play:
            return "play", not self._last and bool(_REROLL.search(throw.before))
        if self._next_chart:
            needed = self._charts[self._next_chart].dice
            return (self._next_chart if (needed > 1) == several else None), False
        if several and self._last and self._last != "extra_point" and self._scorer is not None:
            return "extra_point", False
        if not several or (self._last and _OTHER_CHART.search(throw.before[-100:])):
            return None, False
        return "play", False

    def _conversion(self, throw: WrittenThrow) -> str | None:
        """The conversion named around a throw. While a chart is due, only nearby words count."""
        before = [found.lastgroup for found in _CONVERSION.finditer(throw.before)]
        if before and not (before[-1] == "extra_point" == self._last):
            return before[-1]
        if _NEW_PLAY.search(throw.before):
            return None
        found = _CONVERSION.search(
            re.split(r"[,.;)]", throw.after)[0] if self._next_chart else throw.after
        )
        return found.lastgroup if found else None

    def _record(self, chart: Chart, side: int, dice: tuple[int, ...], reroll: bool) -> None:
        converting = chart.name in ("extra_point", "two_point")
        owner = self._scorer if converting and self._scorer is not None else side
        quarter = (("quarter", str(min(self.quarter, 6))),) if "quarter" in chart.parameters else ()
        line = self.recorder.throw(
            chart, owner, dice, parameters=quarter, reroll=reroll, period=self.quarter
        )
        self._next_chart, self._last = line.then if line else None, chart.name
        if line and line.name in ("touchdown", "touchdown_against"):
            self._scorer = side if line.name == "touchdown" else 1 - side
        elif chart.name in ("play", "defensive_return", "return"):
            self._scorer = None


def _throws(line: str) -> list[WrittenThrow]:
    """The dice in a line of prose, without the numbers that only explain."""
    text = _normalised(line)
    found = [number for number in _NUMBERS.finditer(text) if _is_throw(number, text)]
    edges = [0, *(edge for number in found for edge in number.span()), len(text)]
    return [
        WrittenThrow(
            tuple(int(digit) for digit in number[0][::2]),
            text[edges[2 * index] : number.start()],
            text[number.end() : edges[2 * index + 3]],
        )
        for index, number in enumerate(found)
    ]


def _ambiguous_dice(line: str) -> int:
    text = _normalised(line)
    ambiguous = (number for number in _NUMBERS.finditer(text) if _is_throw(number, text) is None)
    return sum(len(number[0][::2]) for number in ambiguous)


def _normalised(line: str) -> str:
    return _SPELLED_OUT.sub(
        lambda found: found[1] + "-".join(re.findall(r"\d", found[2])), line.lower()
    )


def _is_throw(number: re.Match[str], text: str) -> bool | None:
    """Whether a number in the text is a throw. None if the words around it leave it open."""
    before = text[max(number.start() - 40, 0) : number.start()]
    after = text[number.end() : number.end() + 40]
    single = len(number[0]) == 1
    if _HYPOTHETICAL.search(before) or (single and _COUNTS_SOMETHING.match(after)):
        return False
    if _THROWN.search(before):
        return not after.lstrip().startswith("would") and not (
            "then" in before[-8:] and _EXPLAINED_AFTER.match(after)
        )
    # With no verb, only several dice inside the brackets count, as in "(target WR Smith 5-1)".
    if single or _EXPLAINED_BEFORE.search(before) or _EXPLAINED_AFTER.match(after):
        return False
    bracketed = text.count("(", 0, number.start()) > text.count(")", 0, number.start())
    possible = set(number[0][::2]) <= set("123456")
    if bracketed or (possible and _BEFORE_A_CONVERSION.search(before)):
        return True
    return None if possible else False


def _play_by_play(lines: list[str], start: int) -> Iterator[tuple[int, str]]:
    """Numbered lines, without table rows and coin tosses. A drive may mention the toss."""
    under_way = False
    for number, line in enumerate(lines[start:], start + 1):
        has_play = not line.startswith("|") and any(len(t.dice) > 1 for t in _throws(line))
        is_drive = has_play and (under_way or "target" in line.lower() or _DRIVE_FIRST.match(line))
        if line and not line.startswith("|") and (is_drive or not _TOSS.search(line)):
            under_way = under_way or has_play
            yield number, line


def _credits_a_return(line: str, drives: _Drives) -> bool:
    """Whether the line only names who scored the defensive touchdown just thrown."""
    plays = [r.result for r in drives.recorder.rolls[-6:] if r.kind in ("play", "defensive_return")]
    return " TD " in line and plays[-1:] == ["touchdown_against"]


def _team_codes(lines: list[str], teams: tuple[str, str]) -> dict[str, int]:
    """The side for each team code that starts a drive's line, the longer code first."""
    starts = Counter(
        found[1].upper() for line in lines if (found := _DRIVE.match(line)) and _throws(line)
    )
    codes = [code for code, _ in starts.most_common(2)]
    if not codes:
        raise ReadError('the drive log has no drive, such as "AWY (target WR Smith, rolls 4-3)"')
    first, second = codes[0], codes[-1] if len(codes) > 1 else ""
    straight = _abbreviation_score(first, teams[HOME]) + _abbreviation_score(second, teams[AWAY])
    crossed = _abbreviation_score(first, teams[AWAY]) + _abbreviation_score(second, teams[HOME])
    if straight == crossed:
        raise ReadError(f'it is unclear which team "{first}" stands for; use the start of its name')
    sides = {first: HOME, second: AWAY} if straight > crossed else {first: AWAY, second: HOME}
    return {code: sides[code] for code in sorted(codes, key=len, reverse=True)}


def _abbreviation_score(code: str, team: str) -> int:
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
