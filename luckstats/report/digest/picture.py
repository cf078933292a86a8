"""A round of a league as one picture: as wide as a match's card, and as tall as it needs."""

import textwrap

from luckstats.luck.season.standings import Standing
from luckstats.model import AWAY, HOME
from luckstats.report.card.layout import HEIGHT, WIDTH
from luckstats.report.card.picture import GROUND, INK, MUTED, SIDE_COLOURS, WASH, Align, Picture
from luckstats.report.digest import text as words
from luckstats.report.digest.text import Digest, DivisionSummary, MatchSummary, Names, RoundMoment
from luckstats.report.site.shared import points_text

MOST_DIVISIONS = 8

_MARGIN = 56
_RIGHT = WIDTH - _MARGIN
_RESULTS_WIDTH = 590
_MIDDLE = _MARGIN + _RESULTS_WIDTH / 2
_TABLE = _MARGIN + _RESULTS_WIDTH + 48
_MATCH_HEIGHT, _ROW_HEIGHT = 96, 42
_FULL_BAR = 200  # for a whole win
_LINE_LENGTH, _NOTE_LENGTH = 88, 60
_MOST_MATCHES = 32
_COLUMNS = {"W-D-L": _RIGHT - 140, "Points": _RIGHT - 68, "Dice": _RIGHT}


def digest_picture(digest: Digest) -> bytes:
    from luckstats.report.card.painter import png

    return png(digest_layout(digest))


def digest_layout(digest: Digest) -> Picture:
    picture = Picture(WIDTH, 0)
    picture.text(_MARGIN, 44, digest.league, size=24, width=930, colour=MUTED)
    picture.text(
        _RIGHT, 44, "luckstats", size=20, width=140, colour=MUTED, align="right", bold=True
    )
    picture.text(_MARGIN, 92, digest.round, size=44, width=_RIGHT - _MARGIN, bold=True)
    y = _moment(picture, digest.moment, 138) if digest.moment else 124
    shown = digest.divisions[:MOST_DIVISIONS]
    for division in shown:
        y = _division(picture, division, y + 36, _MOST_MATCHES // len(shown))
    if left := len(digest.divisions) - len(shown):
        y = _note(picture, _MARGIN, y, words.more(left, "division"))
    if digest.moment:
        legend = "The Dice column adds it up for each coach, in wins."
        has_table = any(division.table for division in shown)
        y = _note(picture, _MARGIN, y, f"{words.ESTIMATES} {legend if has_table else ''}")
    picture.height = round(y) + 20
    if picture.height == HEIGHT:  # its size is what tells the file from a card
        picture.height += 1
    return picture


def _moment(picture: Picture, moment: RoundMoment, top: float) -> float:
    """Draws the moment of the round. Like the other parts, it returns the y at which it ends."""
    lines = textwrap.wrap(moment.told, _LINE_LENGTH, max_lines=6, placeholder=" \u2026")
    left, width, height = _MARGIN + 22, _RIGHT - _MARGIN - 44, 66 + 30 * len(lines)
    picture.rect(_MARGIN, top, _RIGHT - _MARGIN, height, WASH, radius=14)
    picture.text(left, top + 30, f"{words.MOMENT}: {moment.match}", size=23, width=width, bold=True)
    for at, line in enumerate(lines):
        picture.text(left, top + 66 + 30 * at, line, size=21, width=width)
    return top + height


def _division(picture: Picture, division: DivisionSummary, y: float, most: int) -> float:
    if division.name:
        picture.text(_MARGIN, y, division.name, size=28, width=_RIGHT - _MARGIN, bold=True)
        y += 42
    left = _results(picture, division, y, most)
    for each in division.to_play:
        left = _names(picture, each, (_MARGIN, _MARGIN + _RESULTS_WIDTH), left + 32, most)
    right = _table(picture, division, y, 2 * most)
    for each in division.ties:
        right = _names(picture, each, (_TABLE, _RIGHT), right, most, size=26, bold=True) + 32
    return max(left, right)


def _names(
    picture: Picture,
    listed: Names,
    edges: tuple[float, float],
    y: float,
    most: int,
    *,
    size: int = 21,
    bold: bool = False,
) -> float:
    left, right = edges
    picture.text(left, y, listed.title, size=19, width=right - left, colour=MUTED)
    y += 20
    picture.line([(left, y), (right, y)], WASH, width=2)
    for name in words.first_of(listed.names, most):
        picture.text(left, y + 27, name, size=size, width=right - left, bold=bold)
        y += _ROW_HEIGHT
    return y


def _results(picture: Picture, division: DivisionSummary, y: float, most: int) -> float:
    picture.text(_MARGIN, y, division.results_title, size=19, width=_RESULTS_WIDTH, colour=MUTED)
    y += 20
    picture.line([(_MARGIN, y), (_MARGIN + _RESULTS_WIDTH, y)], WASH, width=2)
    for match in division.biggest(most):
        y = _match(picture, match, y)
        picture.line([(_MARGIN, y), (_MARGIN + _RESULTS_WIDTH, y)], WASH, width=1)
    left = len(division.matches) - most
    return _note(picture, _MARGIN, y, division.more_matches(left)) if left > 0 else y


def _match(picture: Picture, match: MatchSummary, top: float) -> float:
    y, half = top + 30, _RESULTS_WIDTH / 2
    places: dict[int, tuple[float, Align]] = {
        HOME: (_MIDDLE - 50, "right"),
        AWAY: (_MIDDLE + 50, "left"),
    }
    for side, coach in enumerate(match.coaches):
        (x, align), colour = places[side], SIDE_COLOURS[side]
        picture.text(x, y, coach, size=23, width=half - 50, colour=colour, align=align, bold=True)
    if len(match.coaches) > 1:
        score = match.score.replace("-", "\u2013")
        picture.rect(_MIDDLE - 38, y - 16, 76, 32, INK, radius=8)
        picture.text(_MIDDLE, y, score, size=23, width=68, colour=GROUND, align="center", bold=True)
    if match.swing is not None:
        length = _FULL_BAR * min(abs(match.swing), 1)
        start = _MIDDLE - length if match.swing > 0 else _MIDDLE
        colour = MUTED if match.gainer is None else SIDE_COLOURS[match.gainer]
        picture.rect(_MIDDLE - _FULL_BAR, y + 22, 2 * _FULL_BAR, 8, WASH)
        picture.rect(start, y + 22, length, 8, colour)
    dice = ". ".join(filter(None, (match.concession, match.dice[:1].upper() + match.dice[1:])))
    lines = [*filter(None, [dice]), *textwrap.wrap(match.note, _NOTE_LENGTH)]
    for at, line in enumerate(lines):
        picture.text(_MIDDLE, y + 46 + 24 * at, line, size=18, width=_RESULTS_WIDTH, align="center")
    return top + _MATCH_HEIGHT + 24 * (len(lines) - 1)


def _table(picture: Picture, division: DivisionSummary, y: float, most: int) -> float:
    if not division.table:
        return y
    picture.text(_TABLE, y, "Standings", size=19, width=200, colour=MUTED)
    for title, x in _COLUMNS.items():
        picture.text(x, y, title, size=17, width=70, colour=MUTED, align="right")
    y += 20
    picture.line([(_TABLE, y), (_RIGHT, y)], WASH, width=2)
    for row in division.table[:most]:
        _standing(picture, row, y + 27)
        y += _ROW_HEIGHT
    for row in division.table[:most]:
        if row.docked > 0:
            y = _note(
                picture, _TABLE, y - 8, f"Points docked from {row.coach}: {points_text(row.docked)}"
            )
    left = len(division.table) - most
    return _note(picture, _TABLE, y, words.more(left, "coach", "coaches")) if left > 0 else y


def _standing(picture: Picture, row: Standing, y: float) -> None:
    picture.text(_TABLE + 26, y, str(row.place), size=19, width=30, colour=MUTED, align="right")
    picture.text(_TABLE + 38, y, row.coach, size=21, width=190)
    record, points, dice = _COLUMNS.values()
    played = f"{row.won}-{row.drawn}-{row.lost}"
    picture.text(record, y, played, size=19, width=76, colour=MUTED, align="right")
    picture.text(points, y, points_text(row.points), size=21, width=62, align="right", bold=True)
    picture.text(dice, y, words.dice_wins(row), size=19, width=60, align="right")


def _note(picture: Picture, x: float, top: float, text: str) -> float:
    picture.text(x, top + 32, text, size=17, width=_RIGHT - x, colour=MUTED)
    return top + 48
