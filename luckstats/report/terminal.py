"""The summary for a terminal: one screen of plain text."""

from collections.abc import Iterable, Sequence

from luckstats.luck.analysis import Analysis
from luckstats.luck.figure import Figure
from luckstats.luck.match.sides import SideLuck
from luckstats.model import SIDE_NAMES, Match, Section
from luckstats.report import answers, fairness, headline, sentences, tooltips
from luckstats.report.sentences import figure_text
from luckstats.wording import plural, printable

_MOST_NOT_COUNTED = 4
_KEY = '"Odds" asks only how unevenly the faces fell, so it is neither good nor bad.'


def summary(analysis: Analysis) -> str:
    match = analysis.match
    lines = [sentences.teams_and_score(match), ", ".join(sentences.context(match))]
    lines += [*sentences.warnings(match), "", *headline.lines(analysis)]
    unweighed = analysis.story is None and Section.STORY in match.system.sections
    if unweighed and not answers.quotes_finding(analysis):
        lines.append(answers.why_no_worth(match))
    lines.append("")
    lines += [*_by_column(analysis), _KEY] if _has_columns(match) else _by_row(analysis)
    if answers.quotes_finding(analysis):
        lines += [
            "",
            *(f"{name}: {fairness.mix(each)}" for name, each in analysis.fairness.items()),
        ]
    lines += ["", sentences.caution(match)]
    if missed := sentences.not_counted_lines(match):
        lines += ["Not counted:", *(f"  {line}" for line in missed[:_MOST_NOT_COUNTED])]
        if more := len(missed[_MOST_NOT_COUNTED:]):
            lines.append(f"  and {more} more, listed on the page and in the JSON")
    if disagreeing := sum(entry.count for entry in match.disagreements):
        lines.append(
            f"Our rules don't give the game's own result on {plural(disagreeing, 'roll')}: "
            "see the page or the JSON."
        )
    return "\n".join(map(printable, lines))


def _has_columns(match: Match) -> bool:
    return len(match.sides) <= 2 and not sentences.is_plain(match)


def _by_column(analysis: Analysis) -> list[str]:
    match = analysis.match
    columns = [_cells(luck) for luck in analysis.sides]
    names = [
        f"{SIDE_NAMES[side].title()}: {printable(sentences.coach_name(match, side))}"
        for side in range(len(columns))
    ]
    return table([["", *names], *([name, *(c[name] for c in columns)] for name in columns[0])])


def _by_row(analysis: Analysis) -> list[str]:
    """A line for each figure of each thrower, so that any number of them fit."""
    rows = []
    for luck in analysis.sides:
        name = printable(sentences.coach_name(luck.match, luck.side))
        dice = [pool.die for pool in luck.overall.pools.values()]
        nouns = {answers.luck_title(luck.match, die): tooltips.nouns(die) for die in dice}
        for title, figure in answers.figures(luck).items():
            if figure:
                rows.append([name, title, _counted(figure, *nouns.get(title, ("roll",)))])
                name = ""
    return table(rows)


def table(rows: Iterable[Sequence[str]]) -> list[str]:
    """Aligned columns. One long name doesn't push the other rows out."""
    cells = list(rows)
    widths = [min(max(map(len, column)), 46) for column in zip(*cells, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]


def _cells(luck: SideLuck) -> dict[str, str]:
    cells = {}
    for name, pool in luck.overall.pools.items():
        dice = pool.die.title.lower() if pool.die.mean is None else name
        cells[f"Overall, {dice} luck"] = _counted(pool.luck, "die", "dice")
        cells[f"Overall, {dice} odds"] = figure_text(pool.odds)
    cells["Actions"] = _counted(luck.actions.luck, "roll")
    if luck.blocking:
        cells["Blocking"] = _counted(luck.blocking.luck, "block")
    return cells


def _counted(figure: Figure | None, noun: str, several: str = "") -> str:
    count = f" ({plural(figure.rolls, noun, several)})" if figure else ""
    return figure_text(figure) + count
