"""A match's report page."""

import math

from luckstats.luck.actions import is_action
from luckstats.luck.analysis import Analysis
from luckstats.luck.figure import one_in_text
from luckstats.luck.runs import Moment
from luckstats.model import SIDE_NAMES, Match, Player, Roll
from luckstats.report import answers, html, panels, plots, probes, sentences
from luckstats.report.panels import View
from luckstats.rules.games import BLOOD_BOWL
from luckstats.wording import label

_MOST_LISTED_ROLLS = 5000
_PLOTLY_SLOT = b"<script id=plotly></script>"


def match_page(
    analysis: Analysis,
    *,
    site_root: str | None = None,
    league: str | None = None,
    page_url: str | None = None,
    card_url: str | None = None,
    source_link: str | None = None,
) -> bytes:
    """With `site_root`, the page links back there and loads plotly.js from it."""
    match = analysis.match
    narrator = _Narrator(match)
    sides = [_side(analysis, side, narrator) for side in range(len(match.sides))]
    judged = any(map(is_action, match.rolls))
    verdict = analysis.verdict
    page = html.render(
        "match.html",
        match=match,
        site_root=site_root,
        league=league,
        page_url=page_url,
        card_url=card_url,
        source_link=source_link,
        blood_bowl=match.game == BLOOD_BOWL.name,
        title=sentences.title(match),
        score=sentences.score_line(match).replace("-", "\u2013"),
        context=sentences.context(match),
        test_game=sentences.TEST_GAME,
        lead=sentences.verdict_lead(match, analysis.verdict),
        measure=sentences.verdict_measure(analysis.verdict),
        sentence=sentences.verdict_sentence(match, analysis.verdict),
        description=" ".join(answers.headline(analysis)),
        caution=sentences.caution(match),
        # Home is on the left of the page, so its luck moves the marker left.
        verdict_at=100 - probes.marker(verdict) if verdict and not verdict.words else None,
        sides=sides,
        running_line=plots.running_line(match, narrator.describe) if judged else None,
        rolls=[narrator.cells(roll) for roll in match.rolls[:_MOST_LISTED_ROLLS]],
        action_kinds=list(dict.fromkeys(k for luck in analysis.sides for k in luck.actions.kinds)),
        all_kinds=sorted({roll.kind for roll in match.rolls}),
    )
    return with_plotly(page)


def with_plotly(page: str) -> bytes:
    """Put the script in as bytes: as text, its 5 MB would be copied several times over."""
    before, slot, after = page.encode().partition(_PLOTLY_SLOT)
    return (
        b"".join((before, b"<script>", html.plotly_js(), b"</script>", after)) if slot else before
    )


class _Narrator:
    """Puts rolls into words, with their players' names."""

    def __init__(self, match: Match) -> None:
        self._match = match
        self._names = {player.id: player_name(player) for player in match.players}

    def who(self, roll: Roll) -> str:
        player, opponent = (self._names.get(id or "") for id in (roll.player, roll.opponent))
        return " ".join(filter(None, (player, opponent and f"against {opponent}")))

    def describe(self, roll: Roll) -> str:
        place = ", ".join(filter(None, (sentences.when(roll, self._match.system), self.who(roll))))
        throw = (
            f"{sentences.roll_name(roll)}, {'re' * roll.reroll}rolled {sentences.dice_text(roll)}"
        )
        return ": ".join(filter(None, (place, f"{throw}, {label(roll.outcome)}")))

    def cells(self, roll: Roll) -> View:
        notes = ["reroll"] * roll.reroll + ["ended the turn"] * roll.turnover
        return {
            "side": roll.side,
            "kind": roll.kind,
            "when": sentences.when(roll, self._match.system),
            "who": self.who(roll),
            "name": sentences.roll_name(roll),
            "dice": sentences.dice_text(roll),
            "outcome": sentences.outcome_text(roll) or "Pool only",
            "notes": ", ".join(notes),
            "chance": f"{roll.odds.chance(roll.outcome):.1%}" if roll.odds else "",
            "expected": f"{roll.odds.expected_success:.3f}" if roll.odds else "",
        }

    def moment(self, moment: Moment) -> View:
        first = moment.rolls[0]
        return {
            "moment": moment,
            "when": sentences.when(first, self._match.system),
            "who": self.who(first),
            "one_in": one_in_text(math.log10(moment.chance)).removesuffix(".0"),
            "names": [sentences.roll_name(roll) for roll in moment.rolls],
        }


def player_name(player: Player | None) -> str:
    if player is None:
        return "No named player"
    return (
        " ".join(filter(None, (f"#{player.number}" if player.number else "", player.name)))
        or "Unnamed"
    )


def _side(analysis: Analysis, side: int, narrator: _Narrator) -> View:
    match, luck = analysis.match, analysis.sides[side]
    rolls = luck.rolls
    flow = panels.flow_panel(luck)
    names = [node["name"] for node in flow["nodes"]]
    return {
        "role": SIDE_NAMES[side],
        "coach": sentences.coach_name(match, side),
        "team": sentences.team_name(match, side),
        "race": match.sides[side].race,
        "luck": luck,
        "pools": panels.pool_panels(luck.overall),
        "actions": panels.actions_panel(rolls, luck),
        "flow": flow,
        "sankey": plots.sankey(flow["flow"], names, side) if flow["flow"].links else None,
        "moments": [narrator.moment(moment) for moment in luck.moments],
        "rerolls": panels.rerolls_panel(luck),
        "partial_rerolls": sum(roll.reroll and roll.odds is None for roll in rolls),
        "players": [(player_name(row.player), row) for row in luck.players],
    }
