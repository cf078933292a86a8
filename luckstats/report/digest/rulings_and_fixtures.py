"""The digest's words for what no dice decided: rulings, a knockout's ties, and fixtures."""

from collections.abc import Sequence

from luckstats.luck.season.bracket import Bracket
from luckstats.luck.season.fixtures import Fixture
from luckstats.luck.season.standings import Result, Ruling
from luckstats.report import rulings
from luckstats.report.digest.text import MatchSummary, Names
from luckstats.report.site.shared import clipped

_LONGEST_REASON = 120


def ruled_summary(result: Result, ruling: Ruling, played: MatchSummary | None) -> MatchSummary:
    """`played` is None where the ruling, and not the dice, gave the score."""
    sides = tuple(side._replace(coach=clipped(side.coach)) for side in result.sides)
    ruling = ruling._replace(reason=clipped(" ".join(ruling.reason.split()), _LONGEST_REASON))
    coaches, score = tuple(side.coach for side in sides), "-".join(map(str, ruling.score))
    summary = played or MatchSummary(coaches, score, None, None, "")
    return summary._replace(note=rulings.note(result._replace(sides=sides, ruling=ruling)))


def ties(bracket: Bracket, results: Sequence[Result]) -> list[Names]:
    """The ties of this knockout round, grouped by outcome, such as "Champion" or "Not settled"."""
    ids = {result.id for result in results}
    last = next(reversed(bracket.rounds), None)
    found: dict[str, list[str]] = {}
    for name, own in bracket.rounds.items():
        for tie in (tie for tie in own if any(match.id in ids for match in tie.matches)):
            if not tie.winner or tie.matches[-1].id not in ids:
                title, said = "Not settled", " v ".join(clipped(side.coach) for side in tie.sides)
            elif name == last and bracket.champion:
                title, said = "Champion", clipped(bracket.champion.coach)
            elif name == last and bracket.may_be_over:
                title, said = "Winner", clipped(tie.winner.coach)
            else:
                title, said = "Through to the next round", clipped(tie.winner.coach)
            found.setdefault(title, []).append(said)
    return [Names(title, names) for title, names in found.items()]


def to_play(waiting: Sequence[Fixture], late: Sequence[Fixture], round: str) -> list[Names]:
    on_time = [fixture for fixture in waiting if fixture not in late]
    lists = (
        Names("Late", [_fixture(each, round, "was due") for each in late]),
        Names("Still to be played", [_fixture(each, round, "due by") for each in on_time]),
    )
    return [each for each in lists if each.names]


def round_name(name: str) -> str:
    return f"Round {name}" if name.isdigit() else name


def _fixture(fixture: Fixture, round: str, due: str) -> str:
    about = [clipped(round_name(fixture.round))] if fixture.round not in (round, "") else []
    if day := fixture.due:
        about.append(f"{due} {day.day} {day:%B} {day.year}")
    pair = f"{clipped(fixture.home)} v {clipped(fixture.away)}"
    return f"{pair} ({', '.join(about)})" if about else pair
