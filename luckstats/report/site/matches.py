"""A match's lines in the site's lists."""

from collections.abc import Iterator

from luckstats.luck.figure import one_in_text
from luckstats.luck.season.pooled import MatchTally
from luckstats.luck.season.standings import Result
from luckstats.model import Match
from luckstats.report import answers, headline, rulings, sentences
from luckstats.report.addresses import coach_paths, division_of, match_path
from luckstats.report.site import tables, throwers
from luckstats.report.site.paging import search_line
from luckstats.report.site.shared import ListLine, ListName, Site, clipped, rendered
from luckstats.wording import isolated


def lines(
    site: Site, result: Result, tally: MatchTally, link: str, order: tuple[float, str]
) -> Iterator[ListLine]:
    """A match's lines for the lists, tables and search. `tally` has the league's merged names."""
    match, verdict = tally.match, tally.verdict
    path = match_path(result.id) if site.match_pages else ""
    if not match.system.has_opponents:
        yield ListLine(
            ListName.MATCHES.of(match.game), *order, throwers.session_row(site, result, tally)
        )
        yield from tables.match_lines(result, tally, link, order, has_page=site.match_pages)
        detail = _detail(result, [], throwers.what_was_thrown(tally))
        yield search_line(ListName.MATCHES, order, throwers.session_title(result), detail, path)
        return
    coaches = [sentences.coach_name(match, side) for side in range(len(match.sides))]
    lead = dice_line(tally, result)
    title = rulings.title(match, result)
    named = verdict and sentences.named_side(verdict) is not None
    row = _row(
        result,
        title,
        coaches,
        lead,
        path=path,
        link=link if link.startswith(("https://", "http://")) else "",
        one_in=f"1 in {one_in_text(result.verdict_log10_p)}" if named else "",
        rarity=round(-result.verdict_log10_p, 3) if named else 0,
    )
    yield ListLine(ListName.MATCHES.of(match.game), *order, row)
    yield from tables.match_lines(result, tally, link, order, has_page=site.match_pages)
    detail = _detail(result, coaches, "" if path else lead)
    yield search_line(ListName.MATCHES, order, title, detail, path)


def lines_without_file(result: Result, order: tuple[float, str]) -> Iterator[ListLine]:
    yield ListLine(ListName.MATCHES.of(result.game), *order, row_without_file(result))
    detail = _detail(result, _coaches(result), "")
    yield search_line(ListName.MATCHES, order, _title_without_file(result), detail, "")


def row_without_file(result: Result) -> bytes:
    return _row(result, _title_without_file(result), _coaches(result), "No dice were recorded.")


def _title_without_file(result: Result) -> str:
    home, away = result.sides
    names = [isolated(side.team or side.coach) for side in result.sides]
    return f"{f' {home.score}-{away.score} '.join(names)} ({rulings.mark(result)})"


def _coaches(result: Result) -> list[str]:
    return [isolated(side.coach) for side in result.sides]


def _row(
    result: Result,
    title: str,
    coaches: list[str],
    lead: str,
    *,
    path: str = "",
    link: str = "",
    one_in: str = "",
    rarity: float = 0,
) -> bytes:
    return rendered(
        "match_row",
        path=path,
        link=link,
        title=title,
        coaches=list(zip(coaches, coach_paths(result), strict=True)),
        division=division_of(result),
        round=isolated(result.round),
        ruling=rulings.note(result),
        day=result.date[:10],
        test_game=result.test_game,
        lead=lead,
        one_in=one_in,
        rarity=rarity,
        swing=abs(result.swing or 0),
        worth=answers.share_of_a_win(result.swing),
    )


def _detail(result: Result, coaches: list[str], lead: str) -> str:
    """What a search shows under the title."""
    where = map(isolated, (result.season, result.division, result.round))
    parts = (" v ".join(coaches), *where, result.date[:10], rulings.note(result), lead)
    return " \u00b7 ".join(filter(None, parts))


def dice_line(tally: MatchTally, result: Result) -> str:
    """The headline, without the parts that would need the match's rolls."""
    if len(result.sides) > 2:
        return f"The rarest thing about the dice: {tally.finding or 'too few to tell'}."
    if result.swing is None:
        return sentences.verdict_lead(tally.match, tally.verdict)
    return str(headline.of_figures(tally.match, tally.verdict, result.swing))


def own_score(result: Result, side: int) -> str:
    """The score with this side's first, and whether it was ruled or conceded."""
    score = f"{result.sides[side].score}\u2013{result.sides[1 - side].score}"
    if result.ruling:
        return f"{score} ({rulings.mark(result)})"
    if result.conceded is None:
        return score
    return f"{score} ({clipped(result.sides[result.conceded].coach)} conceded)"


def day(match: Match) -> str:
    return match.date.date().isoformat() if match.date else ""
