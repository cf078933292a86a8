"""The share card's layout: 1200 by 630, to be read as a chat preview."""

import math
from itertools import pairwise

from luckstats.luck.analysis import Analysis
from luckstats.luck.match.overall import Pool
from luckstats.luck.match.sides import SideLuck
from luckstats.luck.match.story import Story
from luckstats.luck.season.standings import Result
from luckstats.model import AWAY, D6, HOME, Match, Touchdown
from luckstats.report import answers, fairness, rulings, sentences, tooltips
from luckstats.report.card.picture import (
    GROUND,
    INK,
    MUTED,
    SIDE_COLOURS,
    WASH,
    Align,
    Picture,
    side_colour,
)
from luckstats.report.headline import HOW_SURE, headline
from luckstats.wording import plural

WIDTH, HEIGHT = 1200, 630

_MARGIN = 56
_RIGHT = WIDTH - _MARGIN
_GAP, _PADDING = 20, 22
_BOX_TOP, _BOX_HEIGHT = 164, 148
_BOX_WIDTH = (_RIGHT - _MARGIN - _GAP) / 2
_LONGEST_NAME = 22
_MOST_FIGURES, _MOST_THROWERS = 3, 6
_NARROWEST_LABEL = 28
_PANEL = "#1a2330"
_TINT = "40"
"""The opacity of a side's colour where it fills an area."""


def card(analysis: Analysis, result: Result | None = None) -> bytes:
    """The card as a PNG. `result` is the match's league result, with any ruling."""
    from luckstats.report.card.painter import png

    return png(card_layout(analysis, result))


def card_layout(analysis: Analysis, result: Result | None = None) -> Picture:
    picture = Picture(WIDTH, HEIGHT)
    _header(picture, analysis.match, result)
    if analysis.story:
        _headline(picture, analysis)
        _win_chance(picture, analysis.story)
    elif answers.quotes_finding(analysis):
        _finding(picture, analysis)
    else:
        _unusual(picture, analysis)
        _bell(picture, analysis)
        for luck in analysis.sides:
            _figures(picture, luck)
    return picture


def _header(picture: Picture, match: Match, result: Result | None) -> None:
    parts = sentences.context(match)
    if warnings := sentences.warnings(match):
        parts = [sentences.concession(match), warnings[0]]
    if ruling := rulings.note(result):
        parts = [ruling, *warnings[:1]]
    context = " \u00b7 ".join(filter(None, parts))
    picture.text(_MARGIN, 36, context, size=20, width=930, colour=MUTED)
    picture.text(
        _RIGHT, 36, "luckstats", size=20, width=140, colour=MUTED, align="right", bold=True
    )
    solo = len(match.sides) == 1
    if not solo and not sentences.is_duel(match):
        title = sentences.teams_and_score(match)
        picture.text(_MARGIN, 104, title, size=36, width=_RIGHT - _MARGIN, bold=True)
        return
    if not solo:
        score = rulings.score_line(match, result).replace("-", "\u2013")
        picture.rect(WIDTH / 2 - 76, 68, 152, 72, INK, radius=14)
        picture.text(
            WIDTH / 2, 104, score, size=48, width=132, colour=GROUND, align="center", bold=True
        )
    places: tuple[tuple[int, Align], ...] = ((_MARGIN, "left"), (_RIGHT, "right"))
    for side, (x, align) in enumerate(places[: len(match.sides)]):
        team, coach = sentences.team_name(match, side), sentences.coach_name(match, side)
        below = " \u00b7 ".join(
            filter(None, ("" if coach == team else coach, match.sides[side].race))
        )
        colour, width = SIDE_COLOURS[side], _RIGHT - _MARGIN if solo else 450
        y = 90 if below else 104
        picture.text(x, y, team, size=36, width=width, colour=colour, align=align, bold=True)
        picture.text(x, 128, below, size=22, width=width, align=align)


def _headline(picture: Picture, analysis: Analysis) -> None:
    """Draws the headline across the card: the lead in large type, and the rest under it."""
    said = headline(analysis, _LONGEST_NAME)
    left, width = _MARGIN + _PADDING, _RIGHT - _MARGIN - 2 * _PADDING
    colour = side_colour(said.side)
    lead, rest = said.lead + said.rest[0], said.rest[1:]
    lines = [f"{said.cause}:", f"{said.rarity}."] if said.cause else [rest]
    top, size, places = (30, 23, (66, 96)) if said.cause else (40, 25, (84,))
    picture.rect(_MARGIN, _BOX_TOP, _RIGHT - _MARGIN, _BOX_HEIGHT, _PANEL, radius=14)
    picture.text(left, _BOX_TOP + top, lead, size=33, width=width, colour=colour, bold=True)
    for line, y in zip(lines, places, strict=True):
        picture.text(left, _BOX_TOP + y, line, size=size, width=width)
    picture.text(left, _BOX_TOP + 128, HOW_SURE, size=17, width=width, colour=MUTED)


def _in_lines(sentence: str) -> list[str]:
    """The sentence as one line if short, or as two, broken at an early comma or mid-way."""
    spaces = [at for at, char in enumerate(sentence) if char == " "]
    if len(sentence) <= 30 or not spaces:
        return [sentence]
    middle = min(spaces, key=lambda at: abs(at - len(sentence) / 2))
    comma = sentence.find(", ") + 1
    at = comma if 0 < comma <= 32 else middle
    return [sentence[:at], sentence[at + 1 :]]


def _unusual(picture: Picture, analysis: Analysis) -> None:
    """The headline of a match that has no swing, in half the card's width."""
    said, figure = headline(analysis, _LONGEST_NAME), answers.unusual_figure(analysis)
    left, width = _MARGIN + _PADDING, _BOX_WIDTH - 2 * _PADDING
    colour = side_colour(said.side)
    picture.rect(_MARGIN, _BOX_TOP, _BOX_WIDTH, _BOX_HEIGHT, _PANEL, radius=14)
    lines = _in_lines(said.lead)
    size, places = (32, (58,)) if len(lines) == 1 else (28, (40, 76))
    for line, y in zip(lines, places, strict=True):
        picture.text(left, _BOX_TOP + y, line, size=size, width=width, colour=colour, bold=True)
    if figure:
        how = "differ this much" if len(analysis.sides) == 2 else "are this far out"
        small = f"Fair dice {how} {sentences.how_often(figure)}."
        picture.text(left, _BOX_TOP + 118, small, size=19, width=width)


def _finding(picture: Picture, analysis: Analysis) -> None:
    """The headline across the card, above the faces and, for a table, the throwers."""
    said, found = headline(analysis, _LONGEST_NAME), analysis.finding
    left: float
    width: float
    left, width = _MARGIN + _PADDING, _RIGHT - _MARGIN - 2 * _PADDING
    picture.rect(_MARGIN, _BOX_TOP, _RIGHT - _MARGIN, _BOX_HEIGHT, _PANEL, radius=14)
    lead, colour = said.lead + said.rest[0], side_colour(said.side)
    picture.text(left, _BOX_TOP + 36, lead, size=36, width=width, colour=colour, bold=True)
    lines = [f"{said.cause}:", f"{said.rarity}."] if said.cause else [said.rest[1:]]
    for at, line in enumerate(lines):
        picture.text(left, _BOX_TOP + 80 + 36 * at, line, size=25, width=width)
    most_thrown = max(analysis.fairness.values(), key=lambda each: each.rolls, default=None)
    shown = analysis.fairness.get(str(found and found.die), most_thrown)
    if len(analysis.sides) > 1:
        _throwers(picture, analysis)
        left, width = _RIGHT - _BOX_WIDTH, _BOX_WIDTH
    if shown is None:
        return
    if len(analysis.sides) == 1 and not said.cause and not fairness.is_rare(found):
        missed = fairness.could_miss(shown)
        picture.text(left, _BOX_TOP + 120, missed, size=18, width=width, colour=MUTED)
    caption = f"{shown.pool.die.title}: {plural(shown.rolls, 'throw')}. The line is fair dice."
    picture.text(left, 342, caption, size=18, width=width, colour=MUTED)
    _bars(picture, shown.pool, left, width, SIDE_COLOURS[HOME], against_fair=True)


def _throwers(picture: Picture, analysis: Analysis) -> None:
    """Lists the throwers from the luckiest down. A large table shows only its top and bottom."""
    rows = [(luck.side, answers.figures(luck)) for luck in analysis.sides]
    title = answers.actions_title(analysis.match)
    if not any(figures[title] for _, figures in rows):
        title = max(rows[0][1], key=lambda name: sum(bool(each[name]) for _, each in rows))
    rows.sort(key=lambda row: -tooltips.rank(row[1][title]))
    caption = f"{title}, each thrower alone"
    if len(rows) > _MOST_THROWERS:
        half = _MOST_THROWERS // 2
        rows, caption = (
            rows[:half] + rows[-half:],
            f"{title}: the top and bottom {half}, each alone",
        )
    left = _MARGIN + _PADDING
    picture.text(left, 342, caption, size=18, width=480, colour=MUTED)
    for at, (side, figures) in enumerate(rows):
        y, name = 386 + 40 * at, sentences.coach_name(analysis.match, side)
        picture.text(left, y, name, size=22, width=170, colour=side_colour(side), bold=True)
        picture.text(left + 180, y, sentences.figure_text(figures[title]), size=22, width=320)


def _win_chance(picture: Picture, story: Story) -> None:
    left, top, bottom = _MARGIN + 62, 372, 580
    turns, even = story.turns, (top + bottom) / 2
    step = (_RIGHT - 14 - left) / len(turns)
    chances = [turns[0].chance, *(turn.chance_after for turn in turns)]
    points = [(left + at * step, bottom - c * (bottom - top)) for at, c in enumerate(chances)]
    right = points[-1][0]

    picture.text(
        (left + right) / 2, 342, "Win chance", size=20, width=200, align="center", bold=True
    )
    for y, share, colour in ((top, "100%", HOME), (even, "50%", None), (bottom, "100%", AWAY)):
        ink = MUTED if colour is None else SIDE_COLOURS[colour]
        picture.line([(left, y), (right, y)], WASH, width=2)
        picture.text(left - 10, y, share, size=17, width=52, colour=ink, align="right")
    for side, keep, y in ((HOME, min, 342), (AWAY, max, 604)):
        area = [(x, keep(at, even)) for x, at in _with_crossings(points, even)]
        picture.polygon([(left, even), *area, (right, even)], SIDE_COLOURS[side] + _TINT)
        name = sentences.coach_name(story.match, side)
        picture.text(left, y, name, size=19, width=300, colour=SIDE_COLOURS[side], bold=True)
    for at, (before, turn) in enumerate(pairwise(turns), 1):
        if turn.turn.half > before.turn.half:
            x, name = points[at][0], story.match.system.words.interval(turn.turn.half)
            picture.line([(x, top), (x, bottom)], MUTED, width=1.5, dash=5)
            picture.text(x, 604, name, size=17, width=140, colour=MUTED, align="center")
    picture.line(points, INK, width=4)
    for (x, y), turn in zip(points[1:], turns, strict=True):
        for event in turn.events:
            if isinstance(event, Touchdown):
                picture.circle(x, y, 15, SIDE_COLOURS[event.side])
                picture.text(
                    x, y, "TD", size=14, width=26, colour=GROUND, align="center", bold=True
                )
    ending = "Replay ends" if story.result is None else "Full time"
    ending = sentences.concession(story.match) or ending
    # Above the chart, since below it an interval's name can be at the very end.
    picture.text(right, 342, ending, size=17, width=300, colour=MUTED, align="right")


def _with_crossings(points: list[tuple[float, float]], level: float) -> list[tuple[float, float]]:
    """The same line, with a point wherever it passes through this height."""
    line = points[:1]
    for x, y in points[1:]:
        last_x, last_y = line[-1]
        if (last_y - level) * (y - level) < 0:
            line.append((last_x + (x - last_x) * (level - last_y) / (y - last_y), level))
        line.append((x, y))
    return line


def _bell(picture: Picture, analysis: Analysis) -> None:
    x, match = _RIGHT - _BOX_WIDTH, analysis.match
    left, span, base, peak = x + _PADDING, _BOX_WIDTH - 2 * _PADDING, _BOX_TOP + 108, 78
    picture.rect(x, _BOX_TOP, _BOX_WIDTH, _BOX_HEIGHT, _PANEL, radius=14)
    curve = [
        (
            left + span * step / 80,
            base - peak * math.exp(-((tooltips.CURVE_EDGE * (step / 40 - 1)) ** 2) / 2),
        )
        for step in range(81)
    ]
    picture.polygon([(left, base), *curve, (left + span, base)], WASH)
    picture.line(curve, MUTED, width=2)
    solo = len(match.sides) == 1
    ends = ("unlucky", "lucky") if solo else [sentences.coach_name(match, s) for s in (HOME, AWAY)]
    colours = (MUTED, MUTED) if solo else SIDE_COLOURS
    y, width = base + 20, span / 2 - 10
    picture.text(left, y, ends[0], size=18, width=width, colour=colours[0])
    picture.text(left + span, y, ends[1], size=18, width=width, colour=colours[1], align="right")
    if figure := answers.unusual_figure(analysis):
        share = tooltips.marker(figure) / 100
        at = left + span * (share if solo else 1 - share)  # home is on the left
        picture.line([(at, base - peak - 10), (at, base)], INK, width=4)
        picture.circle(at, base - peak - 10, 8, INK)


def _figures(picture: Picture, luck: SideLuck) -> None:
    """A side's figures and its most thrown die: across the card if it plays alone."""
    colour, solo = SIDE_COLOURS[luck.side], len(luck.match.sides) == 1
    left = (_MARGIN, _RIGHT - _BOX_WIDTH)[luck.side] + _PADDING
    width = _BOX_WIDTH - 2 * _PADDING if solo else 300
    name = sentences.coach_name(luck.match, luck.side)
    picture.text(left, 352, name, size=26, width=width, colour=colour, bold=True)
    figures = dict(list(answers.figures(luck).items())[-_MOST_FIGURES:])
    most_thrown = max(
        (pool for pool in luck.overall.pools.values() if pool.die.mean),
        key=lambda pool: sum(pool.counts),
    )
    step = 222 / len(figures)
    for row, (title, figure) in enumerate(figures.items()):
        y = 362 + step * (row + 0.5)
        picture.text(left, y, title, size=18, width=width, colour=MUTED)
        picture.text(left, y + 27, sentences.figure_text(figure), size=26, width=width)
    if solo:
        _bars(picture, most_thrown, _RIGHT - _BOX_WIDTH + _PADDING, width, colour)
    else:
        _bars(picture, most_thrown, left + width + 16, 174, colour)


def _bars(
    picture: Picture,
    pool: Pool,
    left: float,
    width: float,
    colour: str,
    *,
    against_fair: bool = False,
) -> None:
    if not pool.luck:
        return
    base, height, step = 566, 180, width / len(pool.counts)
    thrown, ways = sum(pool.counts), sum(pool.die.ways)
    due = [thrown * (each / ways) for each in pool.die.ways] if against_fair else []
    tallest, every = max(*pool.counts, *due), math.ceil(_NARROWEST_LABEL / step)
    for at, (face, count) in enumerate(zip(pool.die.faces, pool.counts, strict=True)):
        x, tall = left + step * (at + 0.5), height * count / tallest
        picture.rect(x - 0.36 * step, base - tall, 0.72 * step, tall, colour)
        if every == 1:
            picture.text(x, base - tall - 13, str(count), size=16, width=step, align="center")
        if (at + 1) % every == 0:
            name, room = f"{face}s" if pool.die == D6 else str(face), step * every
            picture.text(x, base + 18, name, size=16, width=room, colour=MUTED, align="center")
    if due:
        curve = [
            (left + step * (at + 0.5), base - height * n / tallest) for at, n in enumerate(due)
        ]
        picture.line(curve, SIDE_COLOURS[AWAY], width=2.5)
    picture.line([(left, base), (left + width, base)], MUTED, width=1.5)
