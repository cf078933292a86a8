"""Luck over many matches. It pools the rolls: adding up match figures would drift unlucky.

Each match is first reduced to a tally. Tallies add up, so a season never reads a roll.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, TypeVar

from luckstats.games.blood_bowl import casualties
from luckstats.games.catalogue import stored_game
from luckstats.luck.analysis import Analysis, Verdict
from luckstats.luck.figure import Figure, Rarity, RollCounts, count_rolls, luck_of_counts
from luckstats.luck.match.overall import Overall, pool_of_counts
from luckstats.luck.match.sides import MainFigures, SideLuck
from luckstats.luck.match.tallies import (
    Actions,
    Tally,
    blocking_of_counts,
    grouped,
    in_verdict,
    is_first_roll,
)
from luckstats.luck.review import Habit, PointKind
from luckstats.model import Concession, Face, Game, Kind, Match, Odds, Section
from luckstats.stats.significance import log10_any_of

Group = TypeVar("Group")


class RollKey(NamedTuple):
    """All that a season tells judged rolls apart by."""

    kind: str
    player: str
    """The player's name, since ids last only for a match."""
    odds: Odds
    outcome: str


class SideTally(NamedTuple):
    judged: Counter[RollKey]
    """The rolls of Actions and Blocking."""
    blocks_ended: Counter[str]
    """How many blocks ended in each result, after rerolls."""
    pools: Mapping[str, tuple[int, ...]]
    """The count of each face, by the die's name."""
    two_dice: int
    three_dice: int
    """Throws of so many block dice, rerolls included."""
    all_skulls: int
    """The throws of two or three block dice that showed only skulls."""
    casualties: int
    """The casualties that the game credits to the side. The box score's are of any cause."""
    without_target: int
    """The numbers thrown that were judged against nothing."""

    @property
    def surplus(self) -> float:
        """Successes less what fair dice would average."""
        total = tally_of(self.judged.items())
        return total.successes - total.expected


class SwingSummary(NamedTuple):
    """What a match's dice were worth to home, in wins."""

    swing: float
    spread: float
    log10_p: float


class SideHabits(NamedTuple):
    """One side's habits in one match. Empty for a match without moves."""

    counts: Mapping[PointKind, Habit]
    shown: tuple[PointKind, ...]
    """The kinds of the points that the match's review shows."""


class MatchTally(NamedTuple):
    match: Match
    """The match without its rolls and players, and with no event but a concession."""
    sides: tuple[SideTally, ...]
    verdict: Verdict | None
    worth: SwingSummary | None
    habits: tuple[SideHabits, ...]
    finding: Rarity | None = None
    """The headline's figure, for plain dice and for a table of more than two."""


def match_tally(analysis: Analysis) -> MatchTally:
    worth = None
    if stakes := analysis.stakes:
        worth = SwingSummary(
            stakes.swing, stakes.spread, stakes.luck.log10_p if stakes.luck else 0.0
        )
    review = analysis.review
    found = analysis.finding if analysis.led_by_finding else None
    return MatchTally(
        replace(analysis.match, rolls=(), events=analysis.match.events_of(Concession), players=()),
        tuple(map(_side_tally, analysis.sides)),
        analysis.verdict,
        worth,
        tuple(
            SideHabits(review.habits[side], tuple(point.kind for point in review.of(side)))
            if side < len(review.habits)
            else SideHabits({}, ())
            for side in range(len(analysis.sides))
        ),
        Rarity(log10_p=found.log10_p, rolls=found.rolls) if found and not found.too_few else None,
    )


@dataclass
class SeasonLuck:
    """A coach, or one of a coach's teams. Ask for figures only once every match is added."""

    game: Game
    coach: str
    team: str | None = None
    played: list[tuple[MatchTally, int]] = field(default_factory=list)
    """Each match, and the side played in it."""

    @cached_property
    def own(self) -> SideTally:
        return _sum([tally.sides[side] for tally, side in self.played])

    @cached_property
    def game_with_own_dice(self) -> Game:
        """The game with the dice of all its matches, since each log may have different dice."""
        return stored_game(self.game.name, self.game.title, self.own.pools)

    @cached_property
    def kinds(self) -> dict[str, Tally]:
        """A tally for each kind of roll, the most frequent first. Blocks are first rolls."""
        return _by_size(((t.kind, t, n) for t, n in self.own.judged.items()))

    @cached_property
    def luck(self) -> MainFigures:
        own, game = self.own, self.game_with_own_dice
        kinds = dict(self.kinds)
        blocks = kinds.pop(Kind.BLOCK, tally_of([])) if Section.BLOCKING in game.sections else None
        counts = own.pools
        return MainFigures(
            overall=Overall({die.name: pool_of_counts(die, counts[die.name]) for die in game.dice}),
            actions=Actions(total=sum(kinds.values(), tally_of([])), kinds=kinds),
            blocking=blocking_of_counts(blocks, own.blocks_ended) if blocks else None,
        )

    @cached_property
    def own_dice(self) -> Figure | None:
        return luck_of_counts(self._for)

    @cached_property
    def against(self) -> Figure | None:
        """The opponents' dice, as they were for this coach: good ones are unlucky."""
        return luck_of_counts(Counter(), self._against)

    @cached_property
    def net(self) -> Figure | None:
        """Own dice less the opponents', as in a match's verdict."""
        return luck_of_counts(self._for, self._against)

    def players(self, kind: str) -> dict[tuple[str, str], Tally]:
        """Each player's tally of this kind, by team and name, the busiest first."""
        return _by_size(self._by_player[kind])

    @cached_property
    def _by_player(self) -> dict[str, list[tuple[tuple[str, str], RollKey, int]]]:
        kinds = defaultdict(list)
        for tally, side in self.played:
            team = tally.match.sides[side].team
            for throw, count in tally.sides[side].judged.items():
                kinds[throw.kind].append(((team, throw.player), throw, count))
        return kinds

    @cached_property
    def _for(self) -> RollCounts:
        return tally_of(self.own.judged.items()).counts

    @cached_property
    def _against(self) -> RollCounts:
        opponents = (t.sides[1 - side] for t, side in self.played if len(t.sides) == 2)
        return tally_of(entry for side in opponents for entry in side.judged.items()).counts


def in_a_league_of(size: int, rarity: Rarity) -> Rarity:
    """How often fair dice put at least one of so many coaches, or matches, this far out."""
    return Rarity(log10_p=log10_any_of(rarity.log10_p, size), rolls=rarity.rolls)


def tally_of(throws: Iterable[tuple[RollKey, int]]) -> Tally:
    counts: RollCounts = Counter()
    for throw, count in throws:
        counts[throw.odds, throw.outcome] += count
    return Tally(counts)


def summed_pools(pools: Iterable[Mapping[str, tuple[int, ...]]]) -> dict[str, tuple[int, ...]]:
    by_die = defaultdict(list)
    for own in pools:
        for die, counts in own.items():
            by_die[die].append(counts)
    return {die: tuple(map(sum, zip(*rows, strict=True))) for die, rows in by_die.items()}


def _side_tally(luck: SideLuck) -> SideTally:
    names = {player.id: player.name for player in luck.match.players}
    several = [roll.faces for roll in luck.rolls if len(roll.faces) > 1]
    judged: Counter[RollKey] = Counter()
    groups = grouped(filter(in_verdict, luck.rolls), lambda roll: (roll.kind, roll.player))
    for (kind, player), rolls in groups.items():
        for (odds, outcome), count in count_rolls(rolls).items():
            judged[RollKey(str(kind), names.get(player or "", ""), odds, str(outcome))] += count
    return SideTally(
        judged=judged,
        blocks_ended=Counter(str(roll.result) for roll in luck.rolls if is_first_roll(roll)),
        pools={name: pool.counts for name, pool in luck.overall.pools.items()},
        two_dice=sum(len(faces) == 2 for faces in several),
        three_dice=sum(len(faces) == 3 for faces in several),
        all_skulls=sum(set(faces) == {Face.SKULL} for faces in several),
        casualties=casualties.credited(luck.match, luck.side) if luck.box else 0,
        without_target=sum(len(roll.dice) for roll in luck.rolls if roll.odds is None),
    )


def _sum(sides: list[SideTally]) -> SideTally:
    judged: Counter[RollKey] = Counter()
    ended: Counter[str] = Counter()
    for side in sides:
        judged.update(side.judged)
        ended.update(side.blocks_ended)
    return SideTally(
        judged=judged,
        blocks_ended=ended,
        pools=summed_pools(side.pools for side in sides),
        two_dice=sum(side.two_dice for side in sides),
        three_dice=sum(side.three_dice for side in sides),
        all_skulls=sum(side.all_skulls for side in sides),
        casualties=sum(side.casualties for side in sides),
        without_target=sum(side.without_target for side in sides),
    )


def _by_size(throws: Iterable[tuple[Group, RollKey, int]]) -> dict[Group, Tally]:
    groups = defaultdict(list)
    for group, throw, count in throws:
        groups[group].append((throw, count))
    tallies = [(group, tally_of(own)) for group, own in groups.items()]
    return dict(sorted(tallies, key=lambda pair: (-pair[1].rolls, pair[0])))
