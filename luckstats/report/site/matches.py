"""A match's lines in the site's lists."""

from collections.abc import Iterator

from luckstats.luck.figure import one_in_text
from luckstats.luck.match.story import NEXT_TO_NOTHING
from luckstats.luck.season.pooled import MatchTally
from luckstats.luck.season.standings import Result
from luckstats.model import Match
from luckstats.report import headline, sentences
from luckstats.report.addresses import match_path
from luckstats.report.site import tables
from luckstats.report.site.paging import search_line
from luckstats.report.site.shared import ListLine, ListName, Site, clipped, rendered
from luckstats.wording import isolated


def lines(
    site: Site, result: Result, tally: MatchTally, link: str, order: tuple[float, str]
) -> Iterator[ListLine]:
    """The tally's match has its names merged."""
    match, verdict = tally.match, tally.verdict
    path = match_path(result.id) if site.match_pages else ""
    coaches = [sentences.coach_name(match, side) for side in range(len(match.sides))]
    lead = dice_line(tally, result)
    about = [" v ".join(coaches), *map(isolated, (result.season, result.division, result.round))]
    named = verdict and sentences.named_side(verdict) is not None
    row = rendered(
        "match_row",
        path=path,
        link=link if link.startswith(("https://", "http://")) else "",
        title=sentences.title(match),
        about=" \u00b7 ".join(filter(None, about)),
        day=day(match),
        test_game=match.test_game,
        lead=lead,
        one_in=f"1 in {one_in_text(result.verdict_log10_p)}" if named else "",
        rarity=round(-result.verdict_log10_p, 3) if named else 0,
        swing=abs(result.swing or 0),
        worth=worth(result.swing),
    )
    yield ListLine(ListName.MATCHES.of(match.game), *order, row)
    yield from tables.match_lines(result, tally, link, order, has_page=site.match_pages)
    detail = " \u00b7 ".join(filter(None, (*about, day(match), "" if path else lead)))
    yield search_line(ListName.MATCHES, order, sentences.title(match), detail, path)


def dice_line(tally: MatchTally, result: Result) -> str:
    """The headline, less what takes the match's rolls to say."""
    if result.swing is None:
        return sentences.verdict_lead(tally.match, tally.verdict)
    return str(headline.of_figures(tally.match, tally.verdict, result.swing))


def own_score(result: Result, side: int) -> str:
    """With this side's touchdowns first, and who conceded."""
    score = f"{result.sides[side].score}\u2013{result.sides[1 - side].score}"
    if result.conceded is None:
        return score
    return f"{score} ({clipped(result.sides[result.conceded].coach)} conceded)"


def day(match: Match) -> str:
    return match.date.date().isoformat() if match.date else ""


def worth(swing: float | None) -> str:
    """The swing's size, to sort by. The headline beside it says whose it was."""
    if swing is None:
        return ""
    if abs(swing) < NEXT_TO_NOTHING:
        return f"under {sentences.per_cent(NEXT_TO_NOTHING)}"
    return sentences.per_cent(abs(swing))
