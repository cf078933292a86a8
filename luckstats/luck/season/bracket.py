"""A knockout's ties, round by round, and its champion."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from luckstats.luck.season.fixtures import Fixture, Rounds, pair_of, round_order, unplayed
from luckstats.luck.season.standings import Result
from luckstats.wording import name_key

_FINAL = re.compile(r"(\d+ )?((the|grand|cup|play ?offs?) )*(finale?|championship)( game| match)?")
_THIRD_PLACE = re.compile(r"\b(third|3rd|3|3 4|3rd 4th) place|\b(bronze|consolation)\b|^3rd$")
_LAST_SO_MANY = re.compile(r"\b(?:round of|last|top) (\d{1,4})\b")
_NUMBERED = re.compile(r" (?:game |match |g)?(?:\d|one|two|three|four|five)$")
_REPLAY = re.compile(rf" (replay|rematch|(leg )?\d+|\w+ leg)$|{_NUMBERED.pattern}")
_BEST_OF = re.compile(r" (?:best of |bo ?|\d of )(\d|three|five|seven)\b")
_IN_WORDS = {"three": 3, "five": 5, "seven": 7}


class Entrant(NamedTuple):
    key: str
    coach: str


@dataclass
class Tie:
    """Two coaches' meeting. It has several matches if replayed, and none if it is to come."""

    sides: tuple[Entrant, Entrant]
    matches: list[Result] = field(default_factory=list)
    to_play: list[Fixture] = field(default_factory=list)
    played_on: Entrant | None = None
    """The only one of the two who is in a later round."""
    best_of: int = 1
    """How many matches its round's name says that it may take."""

    @property
    def pair(self) -> frozenset[str]:
        return frozenset(side.key for side in self.sides)

    @property
    def awarded_to(self) -> Entrant | None:
        """The coach whom a ruling names as the `winner`, if any."""
        for match in self.matches:
            if match.ruling and match.ruling.winner is not None:
                return self.sides[match.ruling.winner ^ self.first_side_in(match)]
        return None

    @property
    def lead(self) -> int:
        """The first side's wins less its losses."""
        decided = [match for match in self.matches if match.winner is not None]
        return sum(1 if match.winner == self.first_side_in(match) else -1 for match in decided)

    @property
    def matches_left(self) -> int:
        return max(len(self.to_play), self.best_of - len(self.matches))

    @property
    def winner(self) -> Entrant | None:
        if abs(self.lead) > self.matches_left:
            return self.sides[self.lead < 0]
        if self.matches_left:
            return self.played_on
        return self.awarded_to or self.played_on

    @property
    def loser(self) -> Entrant | None:
        return self.winner and self.sides[self.winner == self.sides[0]]

    @property
    def swing(self) -> float | None:
        """What the dice were worth to the first side, in wins. None if no match was weighed."""
        weighed = [match for match in self.matches if match.swing is not None]
        return sum(m.swing_for(self.first_side_in(m)) for m in weighed) if weighed else None

    def first_side_in(self, match: Result) -> int:
        """The side that the tie's first coach played: a replay may have the other at home."""
        return int(match.sides[0].key != self.sides[0].key)


class Bracket(NamedTuple):
    rounds: dict[str, list[Tie]]
    """The rounds in order. Two ties whose winners meet are next to each other."""
    placings: list[Tie]
    """Ties between coaches who are out, such as for third place."""
    still_in: list[Entrant]
    champion: Entrant | None
    may_be_over: bool
    """One coach is left, but nothing says that the last tie was the final."""

    @property
    def entrants(self) -> int:
        return len({side for ties in self.rounds.values() for tie in ties for side in tie.sides})

    @property
    def final_is_next(self) -> bool:
        """Whether both semi-finals are decided, and the final has no tie yet."""
        name, ties = next(reversed(self.rounds.items()), ("", []))
        return _coaches_left(name) == 4 and len(ties) == len(self.still_in) == 2


def bracket(rounds: Rounds, fixtures: Sequence[Fixture] = ()) -> Bracket:
    main: dict[str, list[Tie]] = {}
    placings: list[Tie] = []
    for name, ties in _ties_by_round(rounds, fixtures).items():
        earlier = [tie for own in main.values() for tie in own]
        out = {tie.loser for tie in earlier}
        through = {tie.winner for tie in next(reversed(main.values()), [])} - out
        level = {tie.pair: tie for tie in earlier if not tie.winner}
        for tie in ties:
            if tie.pair in level:
                level[tie.pair].matches += tie.matches
                level[tie.pair].to_play += tie.to_play
            elif _is_third_place(name) or (out & {*tie.sides} and not through & {*tie.sides}):
                placings.append(tie)
            else:
                main.setdefault(name, []).append(tie)
        _note_who_plays_on(level.values(), main.get(name, []))
    _pair_up(list(main.values()))
    every = [tie for own in main.values() for tie in own]
    latest = {side: tie for tie in every for side in tie.sides}
    still_in = [side for side, tie in latest.items() if tie.loser != side]
    champion = _champion(main, still_in, fixtures)
    may_be_over = not champion and len(main) > 1 and len(still_in) == 1
    may_be_over = may_be_over and _coaches_left([*main][-1]) is None
    return Bracket(main, placings, still_in, champion, may_be_over)


def _champion(
    main: dict[str, list[Tie]], still_in: Sequence[Entrant], fixtures: Sequence[Fixture]
) -> Entrant | None:
    """One unbeaten coach is not enough: the other half of the draw may not have begun."""
    if not main:
        return None
    *earlier, (name, ties) = main.items()
    if len(ties) > 1:
        return None
    if _coaches_left(name) == 2 or (earlier and _words(name) == "finals"):
        return ties[0].winner
    seen = {side for _, own in earlier for tie in own for side in tie.sides}
    drawn = {key for fixture in fixtures for key in fixture.pair}
    is_whole_draw = all(side.key in drawn for side in seen) and seen >= {*ties[0].sides}
    is_final = is_whole_draw and len(still_in) == 1 and _coaches_left(name) is None
    return ties[0].winner if is_final else None


def _ties_by_round(rounds: Rounds, fixtures: Sequence[Fixture]) -> dict[str, list[Tie]]:
    """Rounds such as "Final" and "Final replay" are one."""
    names = _in_order_of_play(round_order(fixtures, rounds), rounds)
    stages: dict[int | None, str] = {}
    for name in sorted(names, key=len):
        is_part_of_a_final = _coaches_left(name) == 2 and _REPLAY.search(_words(name))
        stages.setdefault(_coaches_left(name), "Final" if is_part_of_a_final else name)
    found: dict[str, dict[frozenset[str], Tie]] = {}
    entrants: dict[str, Entrant] = {}

    def tie_of(name: str, *coaches: str) -> Tie:
        home, away = (entrants.setdefault(name_key(c), Entrant(name_key(c), c)) for c in coaches)
        tie, left = Tie((home, away)), _coaches_left(name)
        tie = found.setdefault(stages[left] if left else name, {}).setdefault(tie.pair, tie)
        tie.best_of = max(tie.best_of, _best_of(name))
        return tie

    to_play = unplayed(fixtures, rounds)
    for name in ("", *names):
        for result in rounds.get(name, ()):
            if result.counts and len(pair_of(result)) == 2:
                tie_of(name, *(side.coach for side in result.sides)).matches.append(result)
        for fixture in to_play:
            if fixture.round == name:
                tie_of(name, fixture.home, fixture.away).to_play.append(fixture)
    ties = {name: list(own.values()) for name, own in found.items()}
    unfiled = ties.pop("", [])
    if not ties:
        return _in_rounds(unfiled)
    # Beside named rounds, they come last if one of their coaches has won a tie and lost none.
    filed = [tie for own in ties.values() for tie in own]
    through = {tie.winner for tie in filed} - {tie.loser for tie in filed}
    is_later = any(tie.loser in through for tie in unfiled)
    other = {"Other ties": unfiled} if unfiled else {}
    return ties | other if is_later else other | ties


def _in_order_of_play(by_date: Sequence[str], rounds: Rounds) -> list[str]:
    """A round that names no stage follows an earlier stage whose winner it knocked out."""
    place = {}
    stage_won: dict[str, str] = {}
    for name in by_date:
        decided = [(r.sides, r.winner) for r in rounds.get(name, ()) if r.winner is not None]
        if _coaches_left(name) or _is_third_place(name):
            stage_won |= {sides[winner].key: name for sides, winner in decided}
            place[name] = stage_order(name)
        else:
            losers = {sides[1 - winner].key for sides, winner in decided}
            earlier = (stage_won[loser] for loser in losers & stage_won.keys())
            place[name] = max(map(stage_order, (name, *earlier)))
    return sorted(by_date, key=place.__getitem__)


def _in_rounds(ties: list[Tie]) -> dict[str, list[Tie]]:
    """For matches that are filed in no round: each tie follows its coaches' earlier ones."""
    if not all(match.date for tie in ties for match in tie.matches):
        wins = Counter(tie.winner for tie in ties)
        ties = sorted(ties, key=lambda tie: min(wins[s] - (s == tie.winner) for s in tie.sides))
    reached: Counter[Entrant] = Counter()
    found: dict[str, list[Tie]] = {}
    for tie in ties:
        home, away = tie.sides
        reached[home] = reached[away] = max(reached[home], reached[away]) + 1
        found.setdefault(f"Round {reached[home]}", []).append(tie)
    return found


def _note_who_plays_on(level: Iterable[Tie], later: Sequence[Tie]) -> None:
    playing = {side for tie in later for side in tie.sides}
    for tie in level:
        if len(on := playing & {*tie.sides}) == 1:
            tie.played_on = on.pop()


def _pair_up(rounds: list[list[Tie]]) -> None:
    """Sorts each round by where its coaches are in the next."""
    for at in reversed(range(len(rounds) - 1)):
        following = [side for tie in rounds[at + 1] for side in tie.sides]
        place = {side: number for number, side in enumerate(following)}
        rounds[at].sort(key=lambda tie: min(place.get(side, len(place)) for side in tie.sides))


def stage_order(name: str) -> tuple[bool, bool, int]:
    """Names outrank dates. Rounds that name no stage come first, as they were."""
    left = 2 if _words(name) == "finals" else _coaches_left(name)
    return _is_third_place(name), left is not None, -(left or 0)


def _coaches_left(name: str) -> int | None:
    """How many coaches a round of this name starts with: 2 for "Final". None if it doesn't say."""
    words = _words(name)
    if _is_third_place(name):
        return None
    if counted := _LAST_SO_MANY.search(words):
        return int(counted[1])
    if re.search(r"\b(quarter|qf)", words):
        return 8
    if re.search(r"\b(semi|sf)", words):
        return 4
    stage = _REPLAY.sub("", _BEST_OF.sub("", words))
    # "Finals" and "Finals 1" may be any part of the playoffs, but "Finals, best of 3" is one tie.
    is_a_series = stage.startswith("finals") and not re.fullmatch(r"finals( \d+)?", words)
    return (
        2 if _FINAL.fullmatch(stage.replace("finals", "final") if is_a_series else stage) else None
    )


def _best_of(name: str) -> int:
    """3 for "Final, best of 3" and for "Final game 1", and 2 for "Final, first leg"."""
    words = _words(name)
    if stated := _BEST_OF.search(words):
        return _IN_WORDS.get(stated[1]) or int(stated[1])
    if re.search(r"\bleg\b", words):
        return 2
    # In an earlier round, "game 1" and "game 2" may be two different ties.
    return 3 if _coaches_left(name) == 2 and _NUMBERED.search(words) else 1


def _is_third_place(name: str) -> bool:
    return bool(_THIRD_PLACE.search(_words(name)))


def _words(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", name.casefold()))
