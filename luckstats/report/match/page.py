"""A match's report page."""

from __future__ import annotations

from typing import TYPE_CHECKING

from luckstats.luck.analysis import Analysis
from luckstats.luck.match.fairness import Fairness
from luckstats.luck.match.sides import SideLuck
from luckstats.model import AWAY, D6, HOME, SIDE_NAMES, Match, Section
from luckstats.report import (
    addresses,
    answers,
    chat,
    fairness,
    html,
    plots,
    rulings,
    sentences,
    tooltips,
)
from luckstats.report.headline import HOW_SURE, headline, points_worth
from luckstats.report.match import box_score, moments, panels, review, story
from luckstats.report.match.method import method_html
from luckstats.report.match.panels import View
from luckstats.report.match.roll_list import roll_list
from luckstats.report.match.steps_data import step_through
from luckstats.report.sentences import Narrator
from luckstats.wording import isolated, label

if TYPE_CHECKING:  # a report outside a league starts sooner without it
    from luckstats.luck.season.standings import Result

_TAB_NAMES = {Section.MOMENTS: "Key moments", Section.ROLLS: "All rolls"}
_PLAIN_TABS = {
    Section.OVERALL: "Faces",
    Section.ACTIONS: "Targets",
    Section.MOMENTS: "Extremes",
    Section.ROLLS: "All rolls",
}
_MOST_BARS = 600
"""The most bars for all throwers together. Past that, only the whole table's bars are drawn."""
_FLOWS = {Section.BLOCKING: panels.blocking_panel, Section.CHARTS: panels.charts_panel}


def match_page(
    analysis: Analysis,
    *,
    site_root: str | None = None,
    league: str | None = None,
    page_url: str | None = None,
    card_url: str | None = None,
    source_link: str | None = None,
    result: Result | None = None,
) -> bytes:
    """With `site_root`, the page links back there under the `league`'s name, and loads plotly.js
    from it. The two URLs are for link previews, and `source_link` is the match on FUMBBL.
    `result` is the match in its league, which has any ruling, and says which pages to link to.
    """
    match = analysis.match
    narrator, tabs = Narrator(match), _tabs(analysis)
    judged = any(luck.running_lead for luck in analysis.sides)
    title, said = rulings.title(match, result), headline(analysis)
    ruling = rulings.note(result)
    summary = f"{ruling} {said}".lstrip()
    plain, by_finding = sentences.is_plain(match), answers.quotes_finding(analysis)
    other_dice = any(die.mean and die != D6 for die in match.system.dice)
    page = html.render(
        "match.html",
        site_root=site_root,
        league=league,
        page_url=page_url,
        card_url=card_url,
        source_link=source_link,
        title=title,
        description=summary,
        ruling=ruling,
        ruled=rulings.mark(result),
        links=_site_links(result) if result else [],
        headline=said,
        helped="" if said.side is None else sentences.role(said.side),
        for_chat=chat.without_pings(" ".join((f"{title}. {summary}", *answers.notes(analysis)))),
        match=match,
        game=match.system,
        plain=plain,
        duel=sentences.is_duel(match),
        any_dice=by_finding or other_dice,
        fairness=list(map(_fairness, analysis.fairness.values())) if by_finding else [],
        throwers=_throwers(analysis),
        score=rulings.score_line(match, result).replace("-", "\u2013"),
        context=sentences.context(match),
        warnings=sentences.warnings(match),
        caution=sentences.caution(match),
        answers=_answers(analysis, narrator),
        tabs=tabs,
        sides=[_side(luck, narrator) for luck in analysis.sides],
        story=_story(analysis, narrator) if Section.STORY in tabs else None,
        plays=moments.decisive(analysis.story, narrator) if analysis.story else [],
        steps=analysis.story and step_through(analysis.story, narrator),
        second_look=review.sides(analysis.review, narrator) if analysis.story else [],
        running_line=plots.running_line(analysis, narrator.describe) if judged else None,
        action_kinds=list(dict.fromkeys(k for luck in analysis.sides for k in luck.actions.kinds)),
        rolls=roll_list(narrator),
        method=method_html(
            tuple(tabs) if plain else match.system.sections, plain=plain, finding=by_finding
        ),
    )
    return html.with_plotly(page)


def _site_links(result: Result) -> list[tuple[str, str]]:
    """The text and path of each link: to the match's division, and to its coaches."""
    title, path = addresses.division_of(result)
    where = " \u00b7 ".join(filter(None, (title or "Standings", isolated(result.round))))
    coaches = zip(result.sides, addresses.coach_paths(result), strict=True)
    return [(where, path), *((isolated(side.coach), page) for side, page in coaches if page)]


def _tabs(analysis: Analysis) -> dict[Section, str]:
    tabs = {
        section: _TAB_NAMES.get(section, label(section))
        for section in analysis.match.system.sections
    }
    if sentences.is_plain(analysis.match):
        tabs = dict(_PLAIN_TABS)
        if not any(luck.actions.kinds for luck in analysis.sides):
            del tabs[Section.ACTIONS], tabs[Section.MOMENTS]
    elif not any(row.player for luck in analysis.sides for row in luck.players):
        del tabs[Section.PLAYERS]
    if analysis.story is None:
        tabs.pop(Section.REVIEW, None)
    return tabs


def _fairness(of_die: Fairness) -> View:
    return {
        "question": fairness.question(of_die.pool.die),
        "answer": f"{fairness.mix(of_die)} {fairness.could_miss(of_die)}",
        "tooltip": tooltips.of_pool(of_die.pool)._replace(title="High or low?"),
        "bars": panels.bars(of_die.pool),
        "off": [off.face for off in of_die.off],
    }


def _throwers(analysis: Analysis) -> View | None:
    """A table with a row for each thrower, where columns would not fit or would imply a contest."""
    if len(analysis.sides) == 1 or sentences.is_duel(analysis.match):
        return None
    rows = [answers.figures(luck) for luck in analysis.sides]
    titles = [title for title in rows[0] if any(row[title] for row in rows)]
    return {"titles": titles, "rows": [[row[title] for title in titles] for row in rows]}


def _answers(analysis: Analysis, narrator: Narrator) -> View:
    by_finding, points = answers.quotes_finding(analysis), points_worth(analysis)
    figure = None if by_finding else answers.unusual_figure(analysis)
    side = sentences.named_side(analysis.verdict)
    view: View = {
        "how_often": figure and sentences.how_often(figure),
        "figure": figure,
        "role": "" if side is None else SIDE_NAMES[side],
        "marker": figure and tooltips.marker(figure),
        "ends": ("unlucky", "lucky"),
        "worth": None,
        "no_worth": "" if by_finding or points else answers.why_no_worth(analysis.match),
        "notes": [HOW_SURE] if points and figure else answers.notes(analysis),
    }
    if figure and len(analysis.sides) == 2:
        # Home is on the left of the page, so its luck moves the marker left.
        view |= {
            "marker": 100 - tooltips.marker(figure),
            "ends": (narrator.coach(HOME), narrator.coach(AWAY)),
        }
    if told := analysis.story:
        view["worth"] = {
            "measure": answers.worth_measure(told),
            "role": "" if told.gainer is None else SIDE_NAMES[told.gainer],
            "size": sentences.per_cent(abs(told.stakes.swing)),
            "at": round(50 - 50 * min(max(told.stakes.swing, -1), 1), 1),
            "fitted_on": answers.FITTED_ON,
        }
    return view


def _story(analysis: Analysis, narrator: Narrator) -> View:
    return {
        "timeline": analysis.story and story.timeline(analysis.story, narrator),
        "drives": story.drive_lines(analysis.story, narrator) if analysis.story else [],
        "box": box_score.box_rows(analysis.sides),
        "risk": box_score.risk_rows(analysis.sides),
        "risk_sentence": box_score.risk_sentence(analysis.sides),
        "poor_blocks": box_score.poor_blocks(analysis.sides),
    }


def _side(luck: SideLuck, narrator: Narrator) -> View:
    match, side = luck.match, luck.side
    pools = panels.pool_panels(luck.overall, plain=sentences.is_plain(match))
    if len(match.sides) * sum(len(die.faces) for die in match.system.dice) > _MOST_BARS:
        pools = [pool | {"bars": []} for pool in pools]
    return {
        "role": sentences.role(side),
        "score": match.sides[side].score,
        "coach": narrator.coach(side),
        "team": sentences.team_name(match, side),
        "race": match.sides[side].race,
        "scorers": _scorers(match, side, narrator),
        "luck": luck,
        "pools": pools,
        "actions": panels.actions_panel(luck),
        "flows": {
            name: panel(luck) for name, panel in _FLOWS.items() if name in match.system.sections
        },
        "runs": [moments.unlikely(moment, narrator) for moment in luck.moments],
        "partial_rerolls": sum(1 for roll in luck.rolls if roll.reroll and roll.odds is None),
        "players": [(sentences.player_name(row.player), row) for row in luck.players],
    }


def _scorers(match: Match, side: int, narrator: Narrator) -> list[str]:
    """Such as "#5 Ann (turns 4 and 16)"."""
    turns: dict[str, list[str]] = {}
    for touchdown in match.touchdowns:
        if touchdown.side == side and touchdown.turn:
            scorer = narrator.name(touchdown.player, "Touchdown")
            turns.setdefault(scorer, []).append(str(touchdown.turn))
    return [
        f"{scorer} ({'turns' if len(numbers) > 1 else 'turn'} {sentences.listed(numbers)})"
        for scorer, numbers in turns.items()
    ]
