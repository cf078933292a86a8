"""What `batch` points out to the admin: names and filings that look like mistakes."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations, islice

from luckstats.league.archive.store import Archive
from luckstats.league.grouping import round_key, spelling_key
from luckstats.league.settings import Settings
from luckstats.luck.season.standings import Result
from luckstats.wording import is_slip, key, name_key, plural, suggestion

_MOST_NAMED = 10
_SHORTEST_MISTYPED = 4  # "Group A" and "Group B" are a letter apart, but no typo


def find(archive: Archive, settings: Settings, played: Sequence[Result]) -> Iterator[str]:
    yield from _wrong_merges(settings, played)
    yield from islice(_similar_coaches(played), _MOST_NAMED)
    yield from _unknown_members(settings, played)
    yield from _unknown_divisions(settings, played)
    yield from islice(_unused_merges(settings, played), _MOST_NAMED)
    yield from islice(_similar_filings(played), _MOST_NAMED)
    roundless = _in_no_round(played)
    has_seasons = any(result.season for result in played)
    with_divisions = {result.season for result in played if result.division}
    for result in roundless[-_MOST_NAMED:]:
        if not result.counts:
            effect = ", so no round's digest lists it"
        elif has_seasons and not result.season:
            effect = " or season, so it stands in a table apart"
        elif result.season in with_divisions and not result.division:
            effect = " or division, so it stands in a table apart"
        else:
            effect = ", so it counts in the standings, but no round's digest lists it"
        coaches = " v ".join(side.coach for side in result.sides)
        name = archive.describe(result.id) if result.has_file else f"{coaches}, with no file,"
        yield f"match {name} is in no round{effect}"
    if (left := len(roundless) - _MOST_NAMED) > 0:
        yield f"also in no round: {plural(left, 'more match', 'more matches')}"


def of_entries(problems: Sequence[str]) -> Iterator[str]:
    """The warnings about entries. Every run gives them, since each can mean a wrong table."""
    yield from problems[: 2 * _MOST_NAMED]
    if (left := len(problems) - 2 * _MOST_NAMED) > 0:
        yield f"league settings: {plural(left, 'more entry', 'more entries')} to look at"


def _unknown_divisions(settings: Settings, played: Sequence[Result]) -> Iterator[str]:
    """Playoffs are listed before they begin, so only a likely slip is pointed out."""
    names = {result.division for result in played}
    if not any(map(settings.is_knockout, names)):
        for name in settings.knockout:
            if hint := suggestion(name, names):
                yield f'league settings: `knockout` lists "{name}", which has no match{hint}'


def _unused_merges(settings: Settings, played: Sequence[Result]) -> Iterator[str]:
    """A warning for each old name in a merge that no match and no entry uses."""
    teams = {side.written_team for r in played for side in r.sides} if settings.team_names else ()
    filed: set[tuple[str, ...]] = set()
    if settings.division_names or settings.round_names:
        filed |= {result.filed_as for result in played}
        filed |= {entry.pairing[:3] for entry in settings.results}
        filed |= {entry.pairing[:3] for entry in settings.fixtures}
    for what, merged, key_of, written in (
        ("team", settings.team_names, name_key, set(teams)),
        ("division", settings.division_names, spelling_key, {each[1] for each in filed}),
        ("round", settings.round_names, round_key, {each[2] for each in filed}),
    ):
        known = set(map(key_of, written))
        for old, new in merged.items():
            if played and old not in known and old != key_of(new):
                hint = suggestion(
                    old, sorted(name for name in written if key_of(name) not in merged)
                )
                yield f'league settings: no match has a {what} called "{old}"{hint}'


def _wrong_merges(settings: Settings, played: Sequence[Result]) -> Iterator[str]:
    written = set(map(name_key, {side.written for result in played for side in result.sides}))
    for name, coach in settings.names.items():
        if name not in written and name != name_key(coach):
            yield f'league settings: no match has a coach called "{name}"'
    pairs = ((result.sides[0], result.sides[-1]) for result in played)
    for home, away in sorted({(a.written, b.written) for a, b in pairs if a.coach == b.coach}):
        if name_key(home) != name_key(away):
            yield f'league settings: "{home}" and "{away}" are merged, but have met'


def _similar_coaches(played: Sequence[Result]) -> Iterator[str]:
    """Names that differ only in spaces and punctuation. Two who have met are two people."""
    met = {frozenset(side.coach for side in result.sides) for result in played}
    alike: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for coach in sorted(set().union(*met)):
        alike[key(coach) or coach].setdefault(name_key(coach), coach)
    for first, second, *_ in (own.values() for own in alike.values() if len(own) > 1):
        if frozenset((first, second)) not in met:
            yield (
                f'"{first}" and "{second}" count as two coaches; if they are one, add '
                f'"{first}" = ["{second}"] under [coaches] in the league settings'
            )


def _unknown_members(settings: Settings, played: Sequence[Result]) -> Iterator[str]:
    names = {name for result in played for s in result.sides for name in (s.coach, s.team)}
    known = set(map(name_key, names))
    for division, members in settings.divisions.items():
        unknown = [name for name in members if name and settings.member_key(name) not in known]
        for name in unknown[:_MOST_NAMED]:
            yield (
                f'league settings: division "{division}" lists "{name}", but no match has '
                f"a coach or team of that name{suggestion(name, names)}"
            )


def _similar_filings(played: Sequence[Result]) -> Iterator[str]:
    divisions, rounds = defaultdict(set), defaultdict(set)
    for result in played:
        divisions[result.season].add(result.division)
        rounds[result.season].add(result.round)
    for what, groups, key_of in (
        ("seasons", [set(divisions)], spelling_key),
        ("divisions", list(divisions.values()), spelling_key),
        ("rounds", list(rounds.values()), round_key),
    ):
        for first, second in sorted(
            {pair for own in groups for pair in similar_names(own, key_of)}
        ):
            yield (
                f'"{first}" and "{second}" count as two {what}; '
                "if they are one, spell them alike in the folders or the league settings"
                + (f", or join them under [merge.{what}]" if what != "seasons" else "")
            )


def similar_names(names: Iterable[str], key_of: Callable[[str], str]) -> Iterator[tuple[str, str]]:
    """Pairs with the same numbers, that differ only by punctuation, a typo or a short form."""
    by_numbers = defaultdict(list)
    for name in sorted(set(names) - {""}):
        spelled = key_of(name)
        words = re.findall(r"[^\W\d_]+", spelled)
        by_numbers[tuple(re.findall(r"\d+", spelled))].append((name, key(spelled), words))
    for numbers, group in by_numbers.items():
        for (first, letters, words), (second, other_letters, other_words) in combinations(group, 2):
            if letters == other_letters or _one_word_apart(words, other_words, bool(numbers)):
                yield first, second


def _one_word_apart(words: list[str], others: list[str], numbered: bool) -> bool:
    if len(words) != len(others):
        return False
    unlike = [pair for pair in zip(words, others, strict=True) if pair[0] != pair[1]]
    if len(unlike) != 1:
        return False
    short, long = sorted(unlike[0], key=len)
    letters = iter(long)
    if numbered and short[0] == long[0] and all(letter in letters for letter in short):
        return True  # "Rnd 2" for "Round 2"
    return len(short) >= _SHORTEST_MISTYPED and is_slip(short, long)


def _in_no_round(played: Sequence[Result]) -> list[Result]:
    """A whole season without rounds is no mistake, unless it is the matches in no season."""
    with_rounds = {(r.game, season) for r in played if r.round for season in (r.season, "")}
    return [r for r in played if not (r.round or r.test_game) and (r.game, r.season) in with_rounds]
