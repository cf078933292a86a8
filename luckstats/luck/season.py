"""Luck over many matches. It pools the rolls: adding up match figures would drift unlucky."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

from luckstats.luck.actions import surplus
from luckstats.luck.analysis import Verdict, verdict
from luckstats.luck.blocking import in_verdict
from luckstats.luck.figure import Figure, Rarity, luck
from luckstats.luck.sides import Headlines, d6_of, headlines
from luckstats.model import BlockDice, Face, Match, Odds, Roll
from luckstats.rules.games import stored_game
from luckstats.stats.corrections import log10_any_of
from luckstats.wording import name_key

Rename = Callable[[str], str]


@dataclass(frozen=True)
class Fixture:
    id: str
    match: Match
    """Without its rolls, so that a long season stays small."""
    verdict: Verdict | None
    surplus: tuple[float, ...]
    """Each side's successes less expectation, in Actions and Blocking."""


@dataclass
class Entrant:
    """A coach, or one of a coach's teams."""

    game: str
    coach: str
    team: str | None = None
    played: list[tuple[Fixture, int]] = field(default_factory=list)
    """Each match, and the side played in it."""
    rolls: list[Roll] = field(default_factory=list)
    d6: Counter[int] = field(default_factory=Counter)

    @cached_property
    def luck(self) -> Headlines:
        return headlines(self.rolls, self.d6.elements(), stored_game(self.game, self.game))

    @cached_property
    def figures(self) -> dict[str, Figure | None]:
        """The season table's columns."""
        own = self.luck
        if own.blocking is None or own.overall.block is None:
            return {"actions": own.actions.luck, "overall_d6": own.overall.d6.luck}
        return {
            "actions_and_blocking": luck(filter(in_verdict, self.rolls)),
            "overall_d6": own.overall.d6.luck,
            "overall_block": own.overall.block.luck,
            "actions": own.actions.luck,
            "blocking": own.blocking.luck,
        }


class Season:
    """The matches of one game. Test games are listed, but their dice are not pooled."""

    def __init__(self, game: str, rename: Rename) -> None:
        self.game, self._rename = game, rename
        self.fixtures: list[Fixture] = []
        self.coaches: dict[str, Entrant] = {}
        self.teams: dict[tuple[str, str], Entrant] = {}

    def add(self, match_id: str, match: Match) -> None:
        sides = range(len(match.sides))
        own = [[_slim(roll) for roll in match.rolls if roll.side == side] for side in sides]
        leads = tuple(sum(map(surplus, filter(in_verdict, rolls))) for rolls in own)
        named = tuple(replace(side, coach=self._rename(side.coach)) for side in match.sides)
        facts = replace(match, sides=named, rolls=(), players=(), events=())
        fixture = Fixture(match_id, facts, verdict(*own) if len(own) == 2 else None, leads)
        self.fixtures.append(fixture)
        for index, side in enumerate(() if match.test_game else match.sides):
            name = self._rename(side.coach or side.team or "Unnamed")
            coach = self.coaches.setdefault(name_key(name), Entrant(self.game, name))
            entrants = [coach]
            if side.team:
                team = Entrant(self.game, coach.coach, side.team)
                entrants.append(self.teams.setdefault((name_key(name), name_key(side.team)), team))
            d6 = Counter(d6_of(match, index))
            for entrant in entrants:
                entrant.played.append((fixture, index))
                entrant.rolls += own[index]
                entrant.d6 += d6


def in_a_league_of(size: int, figure: Figure) -> Rarity:
    """How often fair dice put somebody in a league of this size at least this far out."""
    return Rarity(log10_p=log10_any_of(figure.log10_p, size), rolls=figure.rolls)


def extremes(entrants: Sequence[Entrant], column: str) -> list[tuple[Entrant, Figure]]:
    """The unluckiest and the luckiest, among those with enough rolls for a figure."""
    rated = [(e, figure) for e in entrants if (figure := e.figures[column]) and not figure.words]
    ends = ([pair for pair in rated if pair[1].direction == end] for end in ("unlucky", "lucky"))
    return [min(end, key=lambda pair: pair[1].log10_p) for end in ends if end]


def _slim(roll: Roll) -> Roll:
    return _shared(roll.kind, roll.faces, roll.odds, roll.outcome, roll.result, roll.reroll)


@lru_cache(maxsize=65_536)
def _shared(
    kind: str, faces: tuple[Face, ...], odds: Odds | None, outcome: str, result: str, reroll: bool
) -> Roll:
    """One object for all the rolls that a season's figures can't tell apart."""
    return Roll(
        index=0,
        side=0,
        kind=kind,
        detail=BlockDice(faces=faces),
        odds=odds,
        outcome=outcome,
        result=result,
        reroll=reroll,
    )
