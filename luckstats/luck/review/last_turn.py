"""Runs to score that were on in a side's last turn of a half, and were not tried."""

from collections.abc import Iterator
from typing import NamedTuple

from luckstats.games.blood_bowl import routes
from luckstats.games.blood_bowl.board import Board
from luckstats.luck.review.activations import MUST_ROLL_TO_ACT, is_hindered
from luckstats.luck.review.point import Point, PointKind
from luckstats.luck.stakes import Stakes
from luckstats.model import (
    TURNS_A_HALF,
    Action,
    Activation,
    BallMove,
    CheckOutcome,
    Concession,
    Event,
    Kickoff,
    Kind,
    Match,
    Position,
    Roll,
    Touchdown,
    Turn,
    Turnover,
)

REAL_CHANCE = 1 / 6

_MOVES_THE_BALL = (
    *(Action.PASS, Action.HAND_OFF, Action.PUNT),
    *(Action.THROW_TEAM_MATE, Action.KICK_TEAM_MATE),
)


class _Start(NamedTuple):
    """A moment at which the carrier could have set out."""

    after: int
    position: Position
    activation: Activation | None


class _LastTurn(NamedTuple):
    place: int
    """The index in `match.turns`."""
    turn: Turn
    events: list[Event]
    rolls: tuple[Roll, ...]
    starts: list[_Start]


class _ScoringRun(NamedTuple):
    route: routes.Route
    start: _Start


def chances(match: Match) -> tuple[int, int]:
    """Each side's last turns in which a run that mattered was on."""
    turns = list(_last_turns(match))
    # The latest start is mostly the run that was made, which spares searching the others.
    latest = _best([last.starts[-1:] for last in turns])
    earlier = _best(
        [[] if run else last.starts[:-1] for last, run in zip(turns, latest, strict=True)]
    )
    sides = [
        last.turn.side for last, *runs in zip(turns, latest, earlier, strict=True) if any(runs)
    ]
    return sides.count(0), sides.count(1)


def find(match: Match, stakes: Stakes) -> list[Point]:
    held = map(_since_the_ball_changed_hands, _last_turns(match))
    turns = [last for last in held if _made_no_try(match, last)]
    return [
        _point(match, last, run, stakes)
        for last, run in zip(turns, _best([last.starts for last in turns]), strict=True)
        if run
    ]


def _last_turns(match: Match) -> Iterator[_LastTurn]:
    """The last turns of a half in which a touchdown would matter."""
    turns = match.turns
    wanted = {id(turn): place for place, turn in enumerate(turns) if _is_last_and_matters(turn)}
    for start in [at for at, event in enumerate(match.events) if id(event) in wanted]:
        place, end = wanted[id(match.events[start])], len(match.rolls)
        events = []
        for event in match.events[start + 1 :]:
            if isinstance(event, (Turn, Kickoff)):
                end = event.after
                break
            events.append(event)
        turn = turns[place]
        rolls = match.rolls[turn.after : end]
        yield _LastTurn(place, turn, events, rolls, _starts(turn, events, rolls))


def _gains_the_ball(roll: Roll) -> bool:
    if roll.kind not in (Kind.PICKUP, Kind.CATCH) or roll.outcome == CheckOutcome.FAILED:
        return False
    return roll.position is not None and roll.position.active == roll.side


def _since_the_ball_changed_hands(last: _LastTurn) -> _LastTurn:
    """A pickup or a pass is no try for whoever then holds the ball and stops short."""
    gained = max((roll.index for roll in last.rolls if _gains_the_ball(roll)), default=-1)
    return last._replace(
        events=[event for event in last.events if event.after > gained],
        rolls=tuple(roll for roll in last.rolls if roll.index > gained),
        starts=[start for start in last.starts if start.after > gained],
    )


def _is_last_and_matters(turn: Turn) -> bool:
    """After the first half, one who leads may rather keep the ball, and two behind has lost."""
    position, side = turn.position, turn.side
    behind_by = position.score[1 - side] - position.score[side]
    return position.turns[side] == TURNS_A_HALF and (position.half == 1 or behind_by in (0, 1))


def _made_no_try(match: Match, last: _LastTurn) -> bool:
    """Whether the coach let the run go. Any die that the carrier threw may have been a try."""
    position = last.turn.position
    more_to_come = position.half == 1 or position.turns[1 - last.turn.side] < TURNS_A_HALF
    if last.place == len(match.turns) - 1 and more_to_come:  # the replay stops short
        return False
    let_go = False
    for event in last.events:
        if isinstance(event, (Touchdown, Concession)):
            return False
        if isinstance(event, Turnover):
            return let_go and not _carrier_threw(last)
        if isinstance(event, BallMove) and event.position.active is None:  # the next kick
            break
        if isinstance(event, Activation):
            carrier = routes.carrier_of(event.position)
            ours = carrier is not None and carrier.side == event.side
            if event.action in _MOVES_THE_BALL:
                return False
            let_go = bool(ours and carrier and not carrier.can_act)
    return not _carrier_threw(last)


def _carrier_threw(last: _LastTurn) -> bool:
    return any(
        roll.position.acting == roll.position.carrier
        for roll in last.rolls
        if roll.position and roll.position.active == last.turn.side and roll.position.acting
    )


def _starts(turn: Turn, events: list[Event], rolls: tuple[Roll, ...]) -> list[_Start]:
    """The turn's own start, its activations and its pickups, where the carrier could set out."""
    activations = [event for event in events if isinstance(event, Activation)]
    starts = [_Start(turn.after, turn.position, None)]
    starts += [_Start(each.after, each.position, each) for each in activations]
    for roll in filter(_gains_the_ball, rolls):
        at = roll.position
        # Securing the ball ends the player's move.
        if at and roll.kind == Kind.PICKUP and at.action != Action.SECURE_THE_BALL:
            own = next((each for each in activations if each.player == roll.player), None)
            starts.append(_Start(roll.index + 1, at._replace(carrier=roll.player), own))
    return [start for start in starts if _is_sure_to_set_out(start.position, turn.side)]


def _best(turns: list[list[_Start]]) -> list[_ScoringRun | None]:
    """For each turn, the best run from any of these starts."""
    starts = [(number, event) for number, events in enumerate(turns) for event in events]
    best: list[_ScoringRun | None] = [None] * len(turns)
    found = routes.best_runs([event.position for _, event in starts])
    for (number, event), route in zip(starts, found, strict=True):
        so_far, carrier = best[number], routes.carrier_of(event.position)
        if route.chance < REAL_CHANCE or (so_far and route.chance <= so_far.route.chance):
            continue
        assert carrier is not None
        assert carrier.square is not None
        path = (carrier.square, *route.path)
        if route.path and not is_hindered(Board(event.position), carrier, path):
            best[number] = _ScoringRun(route, event)
    return best


def _is_sure_to_set_out(position: Position, side: int) -> bool:
    carrier = routes.carrier_of(position)
    if not carrier or not carrier.side == position.active == side:
        return False
    return routes.may_move(position, carrier) and not carrier.skills & MUST_ROLL_TO_ACT


def _point(match: Match, last: _LastTurn, run: _ScoringRun, stakes: Stakes) -> Point:
    position, side = run.start.position, last.turn.side
    carrier = routes.carrier_of(position)
    assert carrier is not None
    assert carrier.square is not None
    # At the end a touchdown is worth half a win. At half time, the closer the match the more.
    win_chance = stakes.turns[last.place]
    worth = win_chance * (1 - win_chance) if position.half == 1 else 0.5
    places = (at for at, each in enumerate(match.activations) if each is run.start.activation)
    return Point(
        side=side,
        turn=last.turn.turn,
        kind=PointKind.RUN_NOT_TRIED,
        position=position,
        at_stake=run.route.chance * worth,
        activation=next(places, None),
        player=carrier.player,
        better_path=(carrier.square, *run.route.path),
        better_chance=run.route.chance,
        rerolls=max(position.rerolls[side], 0),
    )
