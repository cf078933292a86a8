"""Every die from a kick to the first turn, and the toss before overtime."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import comb

from luckstats.games.blood_bowl import after, kickoff, rerolls
from luckstats.games.blood_bowl.ball import DIRECTIONS, shifted
from luckstats.games.blood_bowl.targets import TWO_DICE_WAYS
from luckstats.luck.stakes.outcomes import landing
from luckstats.luck.stakes.outcomes.complete_positions import PositionCompleter
from luckstats.luck.stakes.outcomes.kickoff_table import INJURED, MOST_INVADED, KickoffResults
from luckstats.luck.stakes.outcomes.landing import ByOutcome, KickLanding
from luckstats.luck.stakes.tree import Branch, Chance, Decision, Leaf, Node, Throw
from luckstats.model import (
    OVERTIME,
    SIDE_NAMES,
    Action,
    BallMove,
    Cause,
    CheckOutcome,
    CoinToss,
    Drift,
    Event,
    Fans,
    Flight,
    InjuryOutcome,
    Kickoff,
    KickoffEvent,
    Kind,
    Match,
    PlayerState,
    Position,
    Roll,
    RollOff,
    Square,
    Touchdown,
    Turn,
)

_SHORT, _DEEP = 4, 9
"""A kick is short up to the first depth, and deep from the second."""


def throws(match: Match, completer: PositionCompleter) -> list[Throw]:
    found: list[Throw] = []
    fans, turns = [0, 0], 0
    for at, event in enumerate(match.events):
        if isinstance(event, Turn):
            turns += 1
        elif isinstance(event, Fans):
            fans[event.side] = event.bonus
        elif isinstance(event, Kickoff):
            found += _Kickoff(match, at, max(turns - 1, 0), completer).throws(fans)
        elif isinstance(event, CoinToss) and turns:
            found += _toss(match, at, turns - 1, completer)
    return found


class _Kickoff:
    """One kickoff's dice in order. All are valued on the set-up as it stood before the first."""

    def __init__(self, match: Match, at: int, turn: int, completer: PositionCompleter) -> None:
        self._match, self._turn, self._completer = match, turn, completer
        self._kicking, self._after = match.events[at].side, match.events[at].after
        self._events: list[Event] = []
        self._first_turn: Position | None = None
        end = len(match.rolls)
        for event in map(match.events.__getitem__, range(at + 1, len(match.events))):
            if isinstance(event, Turn | Kickoff):
                self._first_turn = event.position if isinstance(event, Turn) else None
                end = event.after
                break
            self._events.append(event)
        self._rolls = match.rolls[self._after : end]
        self._moves = [event for event in self._events if isinstance(event, BallMove)]
        self._table = next(iter(self._rolls_of(Kind.KICKOFF)), None)

    def throws(self, fans: Sequence[int]) -> list[Throw]:
        table = self._table
        kicks = [move for move in self._moves if move.how == Flight.KICK]
        gusts = [move for move in kicks if table and move.after > table.index]
        kicks = kicks[: len(kicks) - len(gusts)]
        found = list(self._kick(kicks[0])) if kicks else []
        if table and table.position:
            set_up = self._completed(kicks[0].position if kicks else table.position)
            ball = kicks[-1].to if kicks else landing.middle_of_the_half(1 - self._kicking)
            cheered = tuple(fans[side] + kickoff.fan_favourites(set_up, side) for side in (0, 1))
            found += self._on_the_table(table, KickoffResults(set_up, ball, cheered))
        for move in gusts:
            found += self._gust(move)
        for move in self._moves:
            if move.how == Flight.BOUNCE and move.start:
                place = KickLanding(self._completed(move.position), move.how)
                if not place.is_out(move.start):
                    outcomes = place.bounce(move.start)
                    found += self._throw("bounce", outcomes, place.outcome(move.to), move.after)
        for roll in self._rolls_of(Kind.CATCH):
            found += self._catch(roll)
        return sorted(found, key=lambda throw: (throw.after, throw.roll is not None))

    # The ball

    def _kick(self, move: BallMove) -> Iterator[Throw]:
        aim = move.start
        if aim is None or move.drift is None:
            return
        place = KickLanding(self._completed(move.position))
        faces = 3 if move.drift == Drift.SHORT_DEVIATION else 6
        outcomes = _by_region(place, landing.deviation_ways(aim, faces))
        came_up = _region(place, move.to)
        pieces = place.position.pieces
        if faces == 6 and any(kickoff.can_shorten_the_kick(p, self._kicking) for p in pieces):
            outcomes = self._with_kick_skill(place, aim, outcomes)
        yield from self._throw("kick", outcomes, came_up, move.after)

    def _with_kick_skill(self, place: KickLanding, aim: Square, outcomes: ByOutcome) -> ByOutcome:
        """The kicker may halve the distance, having seen the dice."""
        halved: dict[str, Counter[Square | None]] = {name: Counter() for name in outcomes}
        for direction in DIRECTIONS:
            for distance in range(1, 7):
                region = _region(place, shifted(aim, direction, distance))
                halved[region][shifted(aim, direction, distance // 2)] += 1
        return {
            name: (ways, Decision(self._kicking, (node, _typical(place, halved[name]))))
            for name, (ways, node) in outcomes.items()
        }

    def _gust(self, move: BallMove) -> Iterator[Throw]:
        place = KickLanding(self._completed(move.position))
        if not place.is_out(move.start):
            ways = landing.scatter_ways(move.start, 1 if self._match.edition == "2016" else 3)
            outcomes = _by_region(place, ways)
            yield from self._throw("gust", outcomes, _region(place, move.to), move.after)

    def _catch(self, roll: Roll) -> Iterator[Throw]:
        if not (roll.odds and roll.position) or roll.position.action == Action.THROW_BOMB:
            return
        place = KickLanding(self._completed(roll.position))
        piece = place.position.piece(roll.player)
        if piece is None or piece.square is None:
            return
        ways = {outcome.name: outcome.ways for outcome in roll.odds.outcomes}
        held, dropped = place.held(piece), place.bounces_on(piece.square)
        if not roll.reroll and rerolls.skill_for(Kind.CATCH, piece.skills):
            chance = ways[CheckOutcome.PASSED] / sum(ways.values())
            dropped = Chance(((chance, held), (1 - chance, dropped)))
        outcomes = {
            name: (count, held if name == CheckOutcome.PASSED else dropped)
            for name, count in ways.items()
        }
        yield from self._throw("catch", outcomes, roll.outcome, roll.index, roll)

    # The table

    def _on_the_table(self, roll: Roll, results: KickoffResults) -> Iterator[Throw]:
        table = kickoff.TABLES[results.edition]
        if len(roll.dice) != 2:
            return
        result, place = table[sum(roll.dice)], roll.index + 1
        outcomes: ByOutcome = {
            each: (TWO_DICE_WAYS[total], results.of(each)) for total, each in table.items()
        }
        yield from self._throw("table", outcomes, result, roll.index, roll)
        for event in self._events:
            if isinstance(event, RollOff):
                yield from self._roll_off(event, result, results)
        if result == KickoffEvent.RIOT:
            yield from self._riot(results, place)
        elif result == KickoffEvent.CHANGING_WEATHER:
            yield from self._weather(results, place)
        elif result == KickoffEvent.PITCH_INVASION and results.edition == "2016":
            yield from self._invasion_of_each_player(results)
        elif result == KickoffEvent.PITCH_INVASION:
            yield from self._invasion_of_a_few(results, place)
        else:
            yield from self._picked_on(result, results)

    def _roll_off(
        self, event: RollOff, result: KickoffEvent, results: KickoffResults
    ) -> Iterator[Throw]:
        def name(winner: int | None) -> str:
            return "tie" if winner is None else SIDE_NAMES[winner]

        bonuses = results.bonuses(result, event.staff)
        ways = kickoff.roll_off_ways(result, results.edition, bonuses)
        outcomes = {name(side): (n, results.won(result, side)) for side, n in ways.items()}
        came_up = name(kickoff.roll_off_winner(event.dice, bonuses))
        yield from self._throw(result, outcomes, came_up, event.after)

    def _riot(self, results: KickoffResults, place: int) -> Iterator[Throw]:
        """The riot's die is not recorded, but the first turn's number shows what it did."""
        set_up, first = results.set_up, self._first_turn
        if first and len(kickoff.clock_moves(set_up, KickoffEvent.RIOT, self._kicking)) > 1:
            outcomes = {"on": (3, results.clock_moved(1)), "back": (3, results.clock_moved(-1))}
            gone_on = first.turns[results.receiving] > set_up.turns[results.receiving] + 1
            yield from self._throw(KickoffEvent.RIOT, outcomes, "on" if gone_on else "back", place)

    def _weather(self, results: KickoffResults, place: int) -> Iterator[Throw]:
        """The weather dice are not recorded, but the next position has the new weather."""
        later = (move.position for move in self._moves if move.after >= place)
        then = next(later, self._first_turn)
        if then and self._moves:  # a match stored without its moves has no weather
            outcomes: ByOutcome = {
                weather: (ways, results.in_weather(weather))
                for weather, ways in kickoff.WEATHER_WAYS.items()
            }
            yield from self._throw(KickoffEvent.CHANGING_WEATHER, outcomes, then.weather, place)

    def _invasion_of_each_player(self, results: KickoffResults) -> Iterator[Throw]:
        """A throw for each side's players, whose outcome is how many are stunned."""
        stunned = [results.usually_invaded(side) for side in (0, 1)]
        rolls = self._rolls_of(Kind.PITCH_INVASION)
        for thrower in dict.fromkeys(roll.side for roll in rolls):
            own = [roll for roll in rolls if roll.side == thrower]
            dice = [die for roll in own for die in roll.dice]
            if len(dice) > len(results.players(1 - thrower)):
                continue  # the replay is damaged
            target = kickoff.invasion_target(results.fans[thrower])
            outcomes = {}
            for count in range(len(dice) + 1):
                stunned[1 - thrower] = count
                ways = (7 - target) ** count * (target - 1) ** (len(dice) - count)
                outcomes[str(count)] = comb(len(dice), count) * ways, results.invaded(*stunned)
            stunned[1 - thrower] = sum(die >= target for die in dice)
            came_up = str(stunned[1 - thrower])
            yield from self._throw(
                KickoffEvent.PITCH_INVASION, outcomes, came_up, own[0].index, own[0]
            )

    def _invasion_of_a_few(self, results: KickoffResults, place: int) -> Iterator[Throw]:
        """The invasion's d3 is not recorded, but the first turn shows how many are down."""
        if self._first_turn is None:
            return
        standing = {p.player for p in self._first_turn.pieces if p.state == PlayerState.STANDING}
        down = [sum(p.player not in standing for p in results.players(side)) for side in (0, 1)]
        hit = [side for side in (0, 1) if down[side]]
        if hit and len(results.players(hit[0])) >= MOST_INVADED:
            outcomes = {
                str(count): (1, results.invaded(*(count * (side in hit) for side in (0, 1))))
                for count in range(1, MOST_INVADED + 1)
            }
            place += len(self._rolls_of(Kind.ROLL_OFF))
            yield from self._throw(KickoffEvent.PITCH_INVASION, outcomes, str(down[hit[0]]), place)

    def _picked_on(self, result: KickoffEvent, results: KickoffResults) -> Iterator[Throw]:
        """For a rock, the referee or a snack: who is picked, and what becomes of them."""
        for roll in self._rolls:
            rock = roll.kind == Kind.INJURY and roll.cause == Cause.FANS
            if not rock and roll.kind not in (Kind.REFEREE, Kind.DODGY_SNACK):
                continue
            victim = results.set_up.piece(roll.opponent if rock else roll.player)
            if victim is None or result == KickoffEvent.BLITZ:
                continue
            picks = {
                piece.player: (1, results.plain._replace(harms=(results.harm(result, piece),)))
                for piece in results.players(victim.side)
            }
            yield from self._throw("victim", picks, victim.player, roll.index)
            fates, came_up = _victim_outcomes(roll)
            outcomes = {
                name: (ways, results.leaf(after.put(results.set_up, victim.player, state)))
                if state
                else (ways, results.plain)
                for name, (ways, state) in fates.items()
            }
            yield from self._throw(result, outcomes, came_up, roll.index, roll)

    def _throw(
        self, what: str, outcomes: ByOutcome, came_up: str, place: int, roll: Roll | None = None
    ) -> Iterator[Throw]:
        """Yields one throw, or none if a damaged or house-ruled replay has an impossible result."""
        branches = tuple(Branch(str(name), *rest) for name, rest in outcomes.items() if rest[0])
        if any(branch.outcome == came_up for branch in branches):
            side = roll.side if roll else self._kicking
            yield Throw("kickoff", side, branches, str(came_up), self._turn, place, roll, str(what))

    def _completed(self, position: Position) -> Position:
        return self._completer.complete(position, self._after)._replace(
            active=None, receiving=1 - self._kicking
        )

    def _rolls_of(self, kind: Kind) -> list[Roll]:
        return [roll for roll in self._rolls if roll.kind == kind]


def _victim_outcomes(roll: Roll) -> tuple[dict[str, tuple[int, PlayerState | None]], str]:
    """The ways of each outcome with the state that it leaves a victim in, and which came up."""
    if roll.kind == Kind.REFEREE:
        came_up = "sent_off" if roll.dice == (1,) else "stunned"
        return {"sent_off": (1, PlayerState.SENT_OFF), "stunned": (5, PlayerState.STUNNED)}, came_up
    fates: dict[str, tuple[int, PlayerState | None]] = {}
    for outcome in roll.odds.outcomes if roll.odds else ():
        if roll.kind == Kind.INJURY:
            fates[outcome.name] = outcome.ways, INJURED[InjuryOutcome(outcome.name)]
        else:
            failed = outcome.name == CheckOutcome.FAILED
            fates[outcome.name] = outcome.ways, PlayerState.RESERVES if failed else None
    return fates, roll.outcome


def _region(place: KickLanding, square: Square | None) -> str:
    if square is None or place.is_out(square):
        return "touchback"
    depth = kickoff.depth(square, place.receiving)
    length = "short" if depth <= _SHORT else "deep" if depth >= _DEEP else "middling"
    return f"{length}, wide" if kickoff.is_wide(square) else length


def _by_region(place: KickLanding, ways: landing.WaysBySquare) -> ByOutcome:
    groups = landing.grouped(ways, lambda square: _region(place, square))
    return {name: (sum(own.values()), _typical(place, own)) for name, own in groups.items()}


def _typical(place: KickLanding, ways: landing.WaysBySquare) -> Node:
    square = landing.middle(ways)
    if square is None or place.is_out(square):
        return place.out()
    return place.rests(place.free_square(square))


def _toss(match: Match, at: int, turn: int, completer: PositionCompleter) -> Iterator[Throw]:
    """The toss before overtime, whose winner chooses whether to receive."""
    toss, last = match.events[at], match.turns[turn]
    if last.half != OVERTIME - 1:
        return
    rolls = match.rolls[last.after : toss.after]
    position = next((roll.position for roll in reversed(rolls) if roll.position), last.position)
    goals = Counter(event.side for event in match.events[:at] if isinstance(event, Touchdown))
    start = completer.complete(position, toss.after)._replace(
        half=OVERTIME, turns=(0, 0), score=(goals[0], goals[1]), receives_next_half=None
    )
    options = tuple(Leaf(after.drive_ended(start, receiving)) for receiving in (0, 1))
    branches = tuple(Branch(SIDE_NAMES[side], 1, Decision(side, options)) for side in (0, 1))
    yield Throw("coin_toss", 0, branches, SIDE_NAMES[toss.side], turn, toss.after, what="toss")
