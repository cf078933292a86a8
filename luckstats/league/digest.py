"""What a digest says of a round. Each match is scored again, to find the round's moment."""

from dataclasses import replace

from luckstats.league.rounds import Round
from luckstats.luck.analysis import Analysis
from luckstats.report import digest
from luckstats.report.digest import Digest, Division
from luckstats.report.site.shared import clipped

_LONGEST_TITLE = 70


def digest_of(round: Round) -> Digest:
    played, moments = {}, []
    for result, match in round.matches():
        sides = (replace(s, coach=clipped(s.coach), team=clipped(s.team)) for s in match.sides)
        analysis = Analysis(replace(match, sides=tuple(sides)))
        played[result.id] = digest.played(analysis)
        moments.append(digest.moment(analysis))
    divisions = [
        Division(
            clipped(each.name, _LONGEST_TITLE),
            [played[result.id] for result in each.results],
            [replace(row, coach=clipped(row.coach)) for row in each.table],
        )
        for each in round.divisions
    ]
    name = f"Round {round.name}" if round.name.isdigit() else round.name or "Latest matches"
    return Digest(
        league=clipped(
            ", ".join(filter(None, (round.settings.title, round.season))), _LONGEST_TITLE
        ),
        round=clipped(name, _LONGEST_TITLE),
        divisions=divisions,
        moment=max(filter(None, moments), default=None),
        address=round.settings.address,
    )
