"""What a digest says of a round. Each match is scored again, to find the round's moment."""

from dataclasses import replace

from luckstats.league.digest.rounds import DivisionRound, Round
from luckstats.luck.analysis import Analysis
from luckstats.luck.season.standings import standings
from luckstats.report.digest import text
from luckstats.report.digest.text import Digest, DivisionSummary
from luckstats.report.site.shared import clipped

_LONGEST_TITLE = 70


def digest_of(round: Round) -> Digest:
    played, moments = {}, []
    for result, match in round.matches():
        sides = (replace(s, coach=clipped(s.coach), team=clipped(s.team)) for s in match.sides)
        analysis = Analysis(replace(match, sides=tuple(sides)))
        played[result.id] = text.match_summary(analysis)
        moments.append(text.moment(analysis))
    divisions = [
        DivisionSummary(
            _heading(each, round),
            [played[result.id] for result in each.results],
            [
                replace(row, coach=clipped(row.coach))
                for row in standings(each.so_far, round.settings.points, round.names)
            ],
        )
        for each in round.divisions
    ]
    return Digest(
        league=_joined(round.settings.title, round.season),
        round=_joined(round_title(round)),
        divisions=divisions,
        moment=max(filter(None, moments), default=None),
        address=round.settings.address,
    )


def round_title(round: Round) -> str:
    names = set(map(_round_name, round.divisions))
    return names.pop() if len(names) == 1 else "Latest rounds"


def _round_name(part: DivisionRound) -> str:
    return f"Round {part.round}" if part.round.isdigit() else part.round or "Latest matches"


def _heading(part: DivisionRound, round: Round) -> str:
    """The division, with its round where the divisions are in different ones."""
    name = part.division or ("Other matches" if round.has_divisions else "")
    if len({each.round for each in round.divisions}) == 1 or not (part.round or part.division):
        return _joined(name)
    return _joined(name, _round_name(part) if part.round else "latest matches")


def _joined(*names: str) -> str:
    """Each is cut on its own, so that a long one can't push out the next."""
    return ", ".join(clipped(name, _LONGEST_TITLE) for name in names if name)
