"""What each result on the kickoff table leads to, from the real set-up."""

from collections import Counter
from functools import cached_property

from luckstats.games.blood_bowl import after, kickoff
from luckstats.games.blood_bowl.pushes import from_halfway
from luckstats.luck.stakes.outcomes.harms import from_an_injury
from luckstats.luck.stakes.outcomes.landing import KickLanding, evenly, first_turn
from luckstats.luck.stakes.tree import Chance, Favour, Harm, Leaf, Node
from luckstats.model import (
    TURNS_A_HALF,
    InjuryOutcome,
    KickoffEvent,
    Piece,
    PlayerState,
    Position,
    Square,
    Weather,
)

MOST_INVADED = 3
"""From the 2020 rules on, a pitch invasion stuns a d3 of players."""
INJURED = {
    InjuryOutcome.STUNNED: PlayerState.STUNNED,
    InjuryOutcome.KO: PlayerState.KO,
    InjuryOutcome.CASUALTY: PlayerState.CASUALTY,
}


class KickoffResults:
    """One set-up, with the kick in the air. Each leaf is the start of the first turn."""

    def __init__(self, set_up: Position, ball: Square | None, fans: tuple[int, ...]) -> None:
        self.set_up, self.ball, self.fans = set_up, ball, fans
        self.edition, self.receiving = set_up.edition, set_up.receiving or 0
        self.kicking = 1 - self.receiving

    def leaf(self, position: Position) -> Leaf:
        return Leaf(first_turn(KickLanding(position).with_ball(self.ball)))

    @cached_property
    def plain(self) -> Leaf:
        return self.leaf(self.set_up)

    def of(self, result: KickoffEvent) -> Node:
        match result:
            case KickoffEvent.GET_THE_REF:
                return self._bribes()
            case KickoffEvent.RIOT | KickoffEvent.TIME_OUT:
                moves = kickoff.clock_moves(self.set_up, result, self.kicking)
                return evenly(map(self.clock_moved, moves))
            case KickoffEvent.PERFECT_DEFENCE | KickoffEvent.SOLID_DEFENCE:
                return self._favour("perfect_defence", self.kicking)
            case KickoffEvent.HIGH_KICK:
                touchback = kickoff.is_touchback(self.ball, self.receiving)
                return self.plain if touchback else self._favour("high_kick", self.receiving)
            case KickoffEvent.CHANGING_WEATHER:
                return self.in_weather(Weather.NICE)  # five times in six
            case KickoffEvent.QUICK_SNAP:
                return self._favour("quick_snap", self.receiving)
            case KickoffEvent.BLITZ:
                return self._blitz()
            case KickoffEvent.PITCH_INVASION if self.edition == "2016":
                return self.invaded(self.usually_invaded(0), self.usually_invaded(1))
        ways = kickoff.roll_off_ways(result, self.edition, self.bonuses(result))
        total = ways.total()
        return Chance(tuple((n / total, self.won(result, side)) for side, n in ways.items()))

    def bonuses(self, result: KickoffEvent, staff: tuple[int, int] = (0, 0)) -> tuple[int, ...]:
        count = kickoff.fans_count(result, self.edition)
        return tuple(own + fans * count for own, fans in zip(staff, self.fans, strict=True))

    def won(self, result: KickoffEvent, winner: int | None) -> Node:
        """What follows a roll-off. A `winner` of None is a tie."""
        losers = (0, 1) if winner is None else (1 - winner,)
        if result == KickoffEvent.PITCH_INVASION:
            return self.invaded(*(2 * (side in losers) for side in (0, 1)))
        if result not in kickoff.FOR_THE_WINNER:
            hit = [self.players(side) for side in losers]
            harms = (self.harm(result, piece, 1 / len(own)) for own in hit for piece in own)
            return self.plain._replace(harms=tuple(harms))
        if result == KickoffEvent.CHEERING_FANS and self.edition != "2016":
            return self.plain if winner is None else self._favour("minor", winner)
        if winner is None and self.edition == "2020":
            return self.plain
        return self._with_a_reroll[winner]

    def harm(self, result: KickoffEvent, piece: Piece, chance: float = 1.0) -> Harm:
        """The harm to expect for a player who has this chance of being picked on."""
        if result == KickoffEvent.OFFICIOUS_REF:
            return Harm(piece.player, stunned=chance * 5 / 6, gone=chance / 6)
        if result == KickoffEvent.DODGY_SNACK:
            return Harm(piece.player, reserves=chance / 6)
        hit = from_an_injury(self.set_up, piece)
        return Harm(piece.player, *(chance * share for share in hit[1:]))

    def clock_moved(self, by: int) -> Leaf:
        home, away = (min(max(taken + by, 0), TURNS_A_HALF) for taken in self.set_up.turns)
        return self.leaf(self.set_up._replace(turns=(home, away)))

    def in_weather(self, weather: Weather) -> Leaf:
        same = weather == self.set_up.weather
        return self.plain if same else Leaf(self.plain.position._replace(weather=weather))

    def players(self, side: int) -> list[Piece]:
        return [piece for piece in self.set_up.pieces if piece.square and piece.side == side]

    def usually_invaded(self, side: int) -> int:
        ways = 7 - kickoff.invasion_target(self.fans[1 - side])
        return round(len(self.players(side)) * ways / 6)

    def invaded(self, *stunned: int) -> Leaf:
        """The first turn with so many of each side stunned, spread evenly from front to back."""
        position = self.set_up
        for side, count in enumerate(stunned):
            places = {
                (from_halfway(p.square), p.square.y): p for p in self.players(side) if p.square
            }
            players = [places[place] for place in sorted(places)]
            count = min(count, len(players))
            for at in range(count):
                victim = players[(2 * at + 1) * len(players) // (2 * count)]
                position = after.put(position, victim.player, PlayerState.STUNNED)
        return self.leaf(position)

    @cached_property
    def _with_a_reroll(self) -> dict[int | None, Leaf]:
        start = self.plain.position
        home, away = start.rerolls
        rerolls = {0: (home + 1, away), 1: (home, away + 1), None: (home + 1, away + 1)}
        return {winner: Leaf(start._replace(rerolls=own)) for winner, own in rerolls.items()}

    def _favour(self, name: str, side: int) -> Leaf:
        return self.plain._replace(favour=Favour(name, side))

    def _bribes(self) -> Leaf:
        """Each side gets a bribe, which is a gain for the side with more Secret Weapons."""
        weapons = Counter(
            piece.side for piece in self.set_up.pieces if "secret_weapon" in piece.skills
        )
        if weapons[0] == weapons[1]:
            return self.plain
        return self._favour("bribe", int(weapons[1] > weapons[0]))

    def _blitz(self) -> Leaf:
        """The kicking side has a turn that is not counted."""
        position = KickLanding(self.set_up).with_ball(self.ball)
        started = after.turn_started(position._replace(turns=(0, 0)), self.kicking)
        return Leaf(started._replace(turns=position.turns), favour=Favour("blitz", self.kicking))
