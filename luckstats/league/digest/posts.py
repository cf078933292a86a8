"""Which rounds a channel has yet to be told of, so that none is lost and none is told twice.

A post is noted under its own key, each division's round in it, and each match that it covers.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby, zip_longest

from luckstats.league.digest.rounds import DivisionRound, Round
from luckstats.luck.season.standings import Result
from luckstats.report.digest.picture import MOST_DIVISIONS

WasSent = Callable[[str], bool]


def key(parts: Iterable[DivisionRound]) -> str:
    """By its matches: a round that has gained one is news, and one worded anew is not."""
    ids = sorted(result.id for part in parts for result in part.results)
    return f"digest {' '.join(ids)}"


def part_keys(round: Round, was_sent: WasSent) -> list[str]:
    """Earlier rounds are covered by the standings, so a first post brings no backlog after it."""
    covered = (r for part in round.divisions for r in part.so_far if r.round or not part.round)
    matches = [each for each in map(_match_key, covered) if not was_sent(each)]
    return [key([part]) for part in round.divisions] + matches


def keys_of(part: DivisionRound, round: Round) -> list[str]:
    """A division's round may have been posted alone, or with that round of all the others."""
    every = (each for own in round.history for each in own)
    whole = (each for each in every if (each.season, each.round) == (part.season, part.round))
    return [key([part]), key(whole)]


def unposted(round: Round, was_sent: WasSent) -> list[DivisionRound]:
    return [part for part in round.divisions if not any(map(was_sent, keys_of(part, round)))]


def missed(round: Round, was_sent: WasSent) -> Iterator[list[DivisionRound]]:
    """Earlier rounds that have gained a match since their division was posted, oldest first."""
    shown = {key([part]) for part in round.divisions}

    def of_division(own: Sequence[DivisionRound]) -> list[DivisionRound]:
        sent = {r.id for r in own[-1].so_far if was_sent(_match_key(r))}
        gained = (part for part in own if any(r.id not in sent for r in part.results))
        return [part for part in gained if sent and key([part]) not in shown]

    for _, season in groupby(round.history, lambda own: own[0].season):
        for together in zip_longest(*map(of_division, season)):
            yield [part for part in together if part]


def in_posts(round: Round, parts: Sequence[DivisionRound]) -> Iterator[Round]:
    """No more divisions at a time than a picture shows."""
    for start in range(0, len(parts), MOST_DIVISIONS):
        yield round._replace(divisions=parts[start : start + MOST_DIVISIONS])


def _match_key(result: Result) -> str:
    return f"in a digest {result.id}"
