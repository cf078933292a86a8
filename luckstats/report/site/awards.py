"""A season's awards, in words."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import NamedTuple

from luckstats.luck.figure import Figure, Rarity
from luckstats.luck.season.awards import Award, Claim, MatchAward, match_awards
from luckstats.luck.season.pooled import in_a_league_of
from luckstats.luck.season.standings import Result
from luckstats.report import answers
from luckstats.report.addresses import coach_path, match_path
from luckstats.report.sentences import amount, how_often
from luckstats.report.site.matches import own_score
from luckstats.report.site.shared import ListLine, ListName, ReadLines, Site, clipped
from luckstats.wording import plural

_TITLES = {
    Award.UNLUCKIEST: "Unluckiest",
    Award.LUCKIEST: "Luckiest",
    Award.DOUBLE_SKULLS: "Most double skulls",
    Award.WORST_RUSHER: "Worst rusher",
    Award.WORST_DODGER: "Worst dodger",
    Award.ROBBED: "Robbed",
    Award.WON_DESPITE_THE_DICE: "Won despite the dice",
}


class AwardCard(NamedTuple):
    title: str
    coach: str
    path: str
    """The coach's or the match's page. Empty for a match on a site without match pages."""
    why: str
    perspective: str
    """How unusual the winner's dice are, given how many coaches or matches there were."""


def line(game: str, season: str, coach: str, claim: Claim) -> ListLine:
    text = json.dumps([coach, asdict(claim.figure)]).encode()
    return ListLine(ListName.CLAIMS.of(game, season, claim.award), claim.rank, coach, text)


def award_cards(site: Site, results: Sequence[Result], lines: ReadLines) -> Iterator[AwardCard]:
    """A card for each award that was won. `results` are one season's."""
    with_dice = [result for result in results if result.has_file and not result.test_game]
    if not with_dice:
        return
    game, season = with_dice[0].game, with_dice[0].season
    size = len({side.key for result in with_dice for side in result.sides})
    for award in Award:
        if best := next(iter(lines(ListName.CLAIMS.of(game, season, award))), None):
            coach, fields = json.loads(best)
            figure = Figure(**fields)
            perspective = _perspective(figure, size, "coach", "coaches")
            why = _why(award, figure)
            yield AwardCard(
                _TITLES[award], clipped(coach), coach_path(game, coach), why, perspective
            )
    for won in match_awards(results):
        yield AwardCard(
            _TITLES[won.award],
            clipped(won.result.sides[won.side].coach),
            match_path(won.result.id) if site.match_pages else "",
            _story(won),
            _perspective(won.rarity, won.among, "match", "matches"),
        )


def _why(award: Award, figure: Figure) -> str:
    count, fair = round(figure.observed), f"fair dice would average {amount(figure.expected)}"
    if award == Award.DOUBLE_SKULLS:
        throws = plural(figure.rolls, "throw")
        return f"Nothing but skulls on {count:,} of {throws} of two or three block dice; {fair}."
    if award in (Award.WORST_RUSHER, Award.WORST_DODGER):
        rolls = "rush" if award == Award.WORST_RUSHER else "dodge"
        return f"Failed {count:,} of {figure.rolls:,} {rolls} rolls; {fair}."
    often = how_often(figure, "coach")
    return f"Both sides' dice count. With fair dice, {often} is this lucky or this unlucky."


def _story(won: MatchAward) -> str:
    result, side = won.result, won.side
    margin, opponent = result.margin(side), clipped(result.sides[1 - side].coach)
    score = own_score(result, side)
    if margin > 0:
        ending = f"Won {score} against {opponent}, although"
    else:
        ending = (
            f"{'Lost' if margin else 'Drew'} {score} {'to' if margin else 'with'} {opponent}, and"
        )
    if result.swing is None:
        return f"{ending} fair dice are this one-sided {how_often(won.rarity)}."
    return f"{ending} the dice cost {answers.wins(result.swing)}."


def _perspective(rarity: Rarity, size: int, noun: str, several: str) -> str:
    if size == 1:
        return ""
    chance = in_a_league_of(size, rarity)
    among = f"With {plural(size, noun, several)} and fair dice,"
    if chance.p > 0.9:
        return f"{among} nearly every season has a {noun} this far from average."
    if chance.p > 0.5:
        return f"{among} most seasons have a {noun} this far from average."
    return f"{among} {how_often(chance, 'season')} has a {noun} this far from average."
