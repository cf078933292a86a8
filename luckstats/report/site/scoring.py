"""How a table gives points and breaks ties, in words."""

from collections.abc import Iterator

from luckstats.luck.season.scoring import BonusRules, Tiebreak
from luckstats.model import Game
from luckstats.report.sentences import listed
from luckstats.report.site.shared import Site, points_text
from luckstats.wording import plural

_TIEBREAKS = {
    Tiebreak.HEAD_TO_HEAD: "head to head (points in the matches among those level)",
    Tiebreak.TOUCHDOWN_DIFFERENCE: "touchdown difference",
    Tiebreak.CASUALTY_DIFFERENCE: "casualty difference",
    Tiebreak.TOUCHDOWNS: "touchdowns scored",
    Tiebreak.CASUALTIES: "casualties caused",
    Tiebreak.WINS: "matches won",
}
_CHART_TIEBREAKS = {
    Tiebreak.HEAD_TO_HEAD: _TIEBREAKS[Tiebreak.HEAD_TO_HEAD],
    Tiebreak.TOUCHDOWN_DIFFERENCE: "score difference",
    Tiebreak.TOUCHDOWNS: "the total scored",
    Tiebreak.WINS: _TIEBREAKS[Tiebreak.WINS],
}
"""A chart game has a score, and no casualties."""


def rules(site: Site, game: Game) -> str:
    names = _TIEBREAKS if game.has_casualties else _CHART_TIEBREAKS
    win, draw, loss = map(points_text, site.points)
    said = [f"Points: {win} for a win, {draw} for a draw and {loss} for a loss."]
    if bonuses := listed(list(_bonuses(site.bonus))):
        said.append(f"Bonus points: {bonuses}. A forfeit earns none.")
    if order := ", then ".join(names[each] for each in site.tiebreaks if each in names):
        said.append(f"Ties are broken by {order}.")
    else:
        said.append("Coaches who are level on points share a place.")
    return " ".join(said)


def _bonuses(bonus: BonusRules) -> Iterator[str]:
    counted = (
        (bonus.touchdowns, "touchdown", "touchdowns"),
        (bonus.casualties, "casualty", "casualties"),
    )
    for (points, at_least), one, many in counted:
        if points and at_least is None:
            yield f"{points_text(points)} for each {one}"
        elif points and at_least is not None:
            yield f"{points_text(points)} for at least {plural(at_least, one, many)} in a match"
    if bonus.clean_sheet.points:
        yield f"{points_text(bonus.clean_sheet.points)} for a clean sheet"
