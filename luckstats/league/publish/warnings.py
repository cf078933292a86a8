"""What `batch` points out to the admin: names and filings that look like slips."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

from luckstats.league.archive.store import Archive
from luckstats.league.filing import near_twins, round_key, spelling_key
from luckstats.league.settings import Settings
from luckstats.luck.season.standings import Result
from luckstats.wording import plural

_MOST_NAMED = 10


def find(archive: Archive, settings: Settings, played: Sequence[Result]) -> Iterator[str]:
    yield from settings.doubts([[side.written for side in result.sides] for result in played])
    sides = (side for result in played for side in result.sides)
    yield from settings.unknown_members({name for s in sides for name in (s.coach, s.team)})
    yield from islice(_twins(played), _MOST_NAMED)
    roundless = _in_no_round(played)
    has_divisions = any(result.division for result in played)
    for result in roundless[-_MOST_NAMED:]:
        if not result.counts:
            effect = ", so no round's digest lists it"
        elif has_divisions and not result.division:
            effect = " or division, so it stands in a table apart"
        else:
            effect = ", so it counts in the standings, but no round's digest lists it"
        yield f"match {archive.describe(result.id)} is in no round{effect}"
    if (left := len(roundless) - _MOST_NAMED) > 0:
        yield f"also in no round: {plural(left, 'more match', 'more matches')}"


def _twins(played: Sequence[Result]) -> Iterator[str]:
    divisions, rounds = defaultdict(set), defaultdict(set)
    for result in played:
        divisions[result.season].add(result.division)
        rounds[result.season].add(result.round)
    for what, groups, key_of in (
        ("seasons", [set(divisions)], spelling_key),
        ("divisions", list(divisions.values()), spelling_key),
        ("rounds", list(rounds.values()), round_key),
    ):
        for first, second in sorted({pair for own in groups for pair in near_twins(own, key_of)}):
            yield (
                f'"{first}" and "{second}" count as two {what}; '
                "if they are one, spell them alike in the folders or the league settings"
            )


def _in_no_round(played: Sequence[Result]) -> list[Result]:
    """A whole season without rounds is no slip, unless it is the matches in no season."""
    with_rounds = {(r.game, season) for r in played if r.round for season in (r.season, "")}
    return [r for r in played if not (r.round or r.test_game) and (r.game, r.season) in with_rounds]
