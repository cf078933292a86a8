"""Which rounds a channel has yet to be told of, so that none is lost and none is told twice.

A post is noted under its own key, each division's round in it, and each match that it covers.
A round's posts are numbered from its first ruling on, since withdrawing a ruling brings back
results that the channel has had before.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count, groupby, zip_longest

from luckstats.league.digest.rounds import DivisionRound, Round
from luckstats.luck.season.standings import Result
from luckstats.report.digest.picture import MOST_DIVISIONS

WasSent = Callable[[str], bool]


def key(parts: Iterable[DivisionRound], was_sent: WasSent) -> str:
    """A post's key. A new match, score or ruling changes it; wording or lateness does not."""
    keys = (each for part in parts for each in _numbered_keys(part, _post_number(part, was_sent)))
    return " ".join(sorted(keys))


def part_keys(round: Round, was_sent: WasSent) -> list[str]:
    """The unsent keys of what a post holds. A division's first post covers earlier rounds too."""
    keys = []
    for part in round.divisions:
        own = next(own for own in round.history if part in own)
        earlier = [r for r in part.so_far if r.round or not part.round]
        covered = part.results if _has_been_posted(own, was_sent) else earlier
        keys.append(key([part], was_sent))
        if number := _post_number(part, was_sent):
            keys.append(_number_key(part, number))
        keys += [each for r in covered for each in (_match_key(r), _score_key(r))]
    return [each for each in keys if not was_sent(each)]


def keys_of(part: DivisionRound, round: Round, was_sent: WasSent) -> list[str]:
    """Every key that this round may have been posted under. Earlier releases used match ids."""
    if not part.results or _post_number(part, was_sent):
        return [key([part], was_sent)]  # those releases told of no ruling
    every = (each for own in round.history for each in own)
    whole = [each for each in every if (each.season, each.round) == (part.season, part.round)]
    ids = (
        sorted(r.id for each in parts for r in each.results if r.has_file)
        for parts in ([part], whole)
    )
    return [key([part], was_sent), *(f"digest {' '.join(own)}" for own in ids)]


def unposted(round: Round, was_sent: WasSent) -> list[DivisionRound]:
    parts = round.divisions
    return [part for part in parts if not any(map(was_sent, keys_of(part, round, was_sent)))]


def missed(round: Round, was_sent: WasSent) -> Iterator[list[DivisionRound]]:
    """Earlier rounds with a result that is new since their division was posted, oldest first."""

    def is_told(part: DivisionRound) -> bool:
        if was_sent(_number_key(part, 1)):
            return was_sent(key([part], was_sent))
        return all(map(was_sent, map(_score_key, part.results)))

    def of_division(own: Sequence[DivisionRound]) -> list[DivisionRound]:
        if not _has_been_posted(own, was_sent):
            return []
        earlier = (part for part in own if part.begun and part not in round.divisions)
        return [part for part in earlier if not is_told(part)]

    for _, season in groupby(round.history, lambda own: own[0].season):
        for together in zip_longest(*map(of_division, season)):
            yield [part for part in together if part]


def in_posts(round: Round, parts: Sequence[DivisionRound]) -> Iterator[Round]:
    """The parts, split into posts of no more divisions than a picture shows."""
    for start in range(0, len(parts), MOST_DIVISIONS):
        yield round._replace(divisions=parts[start : start + MOST_DIVISIONS])


def _has_been_posted(division: Sequence[DivisionRound], was_sent: WasSent) -> bool:
    return any(was_sent(_match_key(result)) for result in division[-1].so_far)


def _post_number(part: DivisionRound, was_sent: WasSent) -> int:
    """The last post's number if the results are the same, or else the next. 0 before a ruling."""
    last = next(number for number in count() if not was_sent(_number_key(part, number + 1)))
    if not last:
        return int(any(result.ruling for result in part.results))
    return last if was_sent(" ".join(_numbered_keys(part, last))) else last + 1


def _number_key(part: DivisionRound, number: int) -> str:
    return f"post {number} of {part.season} / {part.division} / {part.round}"


def _numbered_keys(part: DivisionRound, number: int) -> list[str]:
    ending = f" post {number}" if number else ""
    return sorted(f"digest {each}{ending}" for each in _result_keys(part))


def _match_key(result: Result) -> str:
    return f"in a digest {result.id}"


def _score_key(result: Result) -> str:
    scored = f"{result.id} {[side.score for side in result.sides]}"
    if not (ruling := result.ruling):
        return scored
    return f"{scored} ruled {ruling.forfeit} {ruling.winner} {list(ruling.casualties)}"


def _result_keys(part: DivisionRound) -> list[str]:
    return [*map(_score_key, part.results)] or [
        f"unplayed {part.season} {part.division} {part.round}"
    ]
