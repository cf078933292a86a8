"""A simulated match as Blood Bowl 2 writes it."""

import io
import zipfile
from functools import cache
from xml.sax.saxutils import escape

from tests.support.simulator.bb3 import ADDRESS, IN_PLAY, SETTING_UP, SITUATIONS, SKILLS, STATUSES
from tests.support.simulator.events import (
    Activation,
    Block,
    Check,
    Damage,
    DriveEnd,
    Kickoff,
    Turn,
    TurnEnd,
)
from tests.support.simulator.markup import tag
from tests.support.simulator.staging import scenes

_ROLLS = {
    "rush": 1,
    "dodge": 2,
    "pickup": 7,
    "catch": 9,
    "pass": 12,
    "ko_recovery": 17,
    "really_stupid": 21,
}
_ACTIONS = {"pass": 3, "catch": 9, "ko_recovery": 12, "pickup": 14, "really_stupid": 15}
_ONCE_A_TURN = {"blitz": 2, "pass": 3, "foul": 5}
_FACES = (0, 1, 2, 2, 3, 4)
_OUTCOMES = {"turnover": 0, "both_down": 1, "push": 4, "knockdown": 6}
EDITIONS = ("2016",)


def replay(game):
    return pack(xml(game))


def document(game, edition):
    return xml(game)


def pack(document):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(zipfile.ZipInfo("match"), document, zipfile.ZIP_DEFLATED)
    return file.getvalue()


def xml(game, *, extra_events=()):
    coaches = [
        tag("CoachInfos", Slot=side or None, Login=escape(name))
        for side, name in enumerate(game.coaches)
    ]
    writer = _Steps(game)
    steps = [writer.step(tag("GameInfos", tag("CoachesInfos", *coaches))), *writer.of(scenes(game))]
    home, away = game.score
    row = tag(
        "Row",
        HomeScore=home or None,
        AwayScore=away or None,
        HomeInflictedCasualties=game.casualties[0] or None,
        AwayInflictedCasualties=game.casualties[1] or None,
        Finished=game.date,
        HomeIp=ADDRESS,
    )
    end = tag("ReplayStep", tag("RulesEventGameFinished", tag("MatchResult", row)))
    steps += map(writer.step, extra_events)
    return tag("Replay", *steps, end, ClientVersion="3.0.219.2").encode()


class _Steps:
    """Each step ends with the board as the step left it."""

    def __init__(self, game):
        self.game, self.turns, self.active = game, [0, 0], 0
        self.board, self.phase = None, SETTING_UP

    def of(self, scenes):
        for scene in scenes:
            event = scene.event
            if walk := _walk(scene.approach):
                self.board = scene.approach[-1].board
                yield self.step(*walk)
            if scene.before != self.board:  # players have been put in place, with no order
                self.board = scene.before
                yield self.step()
            if isinstance(event, Turn):
                self.active, self.turns[event.side], self.phase = event.side, event.number, IN_PLAY
            elif isinstance(event, TurnEnd | DriveEnd):
                self.phase = SETTING_UP
            # The defender is pushed in a later step, and is found by where they stand in this one.
            self.board = scene.thrown[-1] if scene.thrown and type(event) is Block else scene.after
            yield self.step(*_events(scene))
            if push := _push(scene):
                self.board = scene.after
                yield self.step(*push)

    def step(self, *events):
        board = self.board
        parts = [tag("ListTeams", self.team(0), self.team(1))]
        if board:
            parts.append(tag("Ball", _cell(board.ball), IsHeld=board.carrier and 1))
        fields = {"ActiveTeam": self.active or None, "CurrentPhase": board and self.phase}
        return tag("ReplayStep", *events, tag("BoardState", *parts, **fields))

    def team(self, side):
        board = self.board
        players = (
            _player(p, board and board.spots[p]) for p in self.game.players if p.side == side
        )
        return tag(
            "TeamState",
            tag("Data", Name=escape(self.game.teams[side])),
            tag("ListPitchPlayers", *players),
            GameTurn=self.turns[side],
            RerollNumber=board and board.rerolls[side],
            TeamRerollAvailable=board and not (board.rerolled_this_turn and side == board.active),
            ApothecaryNumber=board and board.apothecaries[side],
        )


def action(player, action_type, *results, at=None, board=None):
    """It is aimed `at` a player. With no board, each stands on a square named after their id."""
    at = at or player
    return _order(player, action_type, board.square(at) if board else (at.id, 1), *results)


def _order(player, action_type, square, *results):
    cell = tag("Order", tag("CellTo", _cell(square)))
    listed = tag("Results", *(results or [result(0, ())]))
    return tag(
        "RulesEventBoardAction", cell, listed, PlayerId=player.id, ActionType=action_type or None
    )


def result(roll_type, dice, modifiers=(), **fields):
    listed = tag(
        "ListModifiers",
        *(tag("DiceModifier", Skill=skill, Value=value) for skill, value in modifiers),
    )
    choices = tag("CoachChoices", ListDices=_list(dice) if dice else None)
    fields = {"RollType": roll_type, "IsOrderCompleted": 1} | fields
    return tag(
        "BoardActionResult",
        listed,
        choices,
        **{name: value or None for name, value in fields.items()},
    )


def _walk(moves):
    """Standing up is a step that goes nowhere."""
    return [_order(move.player, 0, move.to) for move in moves if move.how in ("step", "stand_up")]


def _push(scene):
    """Both orders are the blocker's, and are aimed at the square that the defender leaves."""
    codes = {"push": 13, "follow_up": 14}
    moves = [move for move in scene.moves if move.how in codes]
    return [
        _order(scene.event.attacker, 1, moves[0].start, _square_picked(codes[move.how], move.to))
        for move in moves
    ]


def _square_picked(roll_type, square):
    choices = tag("CoachChoices", tag("ListCells", _cell(square)))
    return tag("BoardActionResult", choices, RollType=roll_type, IsOrderCompleted=1)


def _events(scene):
    event, board = scene.event, scene.thrown[0] if scene.thrown else None
    if isinstance(event, DriveEnd):
        if event.end.scorer and scene.before:
            yield action(scene.before.carrier, 10, board=scene.before)
    elif isinstance(event, TurnEnd):
        scorer = event.scorer.id if event.scorer else -1
        yield tag(
            "RulesEventEndTurn",
            TouchdownScorer=scorer,
            Turnover=event.turnover,
            NextTurnType=event.ends_half,
        )
    elif isinstance(event, Activation):
        yield action(event.player, 42)
        if code := _ONCE_A_TURN.get(event.action):  # early, as many of these have no dice
            yield tag("RulesEventSpecialAction", PlayerId=event.player.id, ActionType=code)
        yield from _walk(scene.moves)
    elif isinstance(event, Kickoff):
        yield action(event.kicker, 7) + action(event.kicker, 8, result(10, (8, event.distance)))
        yield tag("RulesEventKickOffTable", ListDice=_list(event.table))
    elif isinstance(event, Check):
        if event.kind == "pickup":  # a dodge or a rush is a result of the step itself
            yield from _walk(scene.moves)
        yield action(event.player, _ACTIONS.get(event.kind, 0), *_check(event), board=board)
    elif isinstance(event, Block):
        yield action(event.attacker, 1, *_block(event), at=event.defender, board=board)
    elif isinstance(event, Damage):
        yield action(event.victim, 5 if event.source == "foul" else 6, *_damage(event), board=board)
        if event.source == "foul":
            yield action(event.hitter, 34, result(15, event.armour_dice))


def _check(check):
    def written(die, **fields):
        # Agility 3 needs a 4 before modifiers. Strength takes its place once that has helped.
        needed = 4 - check.break_tackle if check.rescued(die) else 4
        failed = not check.passes(die)
        return result(
            _ROLLS[check.kind],
            [die],
            [(-1, 4 - check.target)],
            Requirement=needed,
            ResultType=failed,
            **fields,
        )

    yield written(check.die, IsOrderCompleted=not check.asked, RequestType=check.asked)
    yield from _loner(check)
    if check.second:
        yield written(check.second, RollStatus=1 if check.asked else 3)
    elif check.asked:
        yield written(check.die, RollStatus=2)


def _block(block):
    def prompt(dice, status):
        shown = [_FACES[die - 1] for die in dice] + [
            _OUTCOMES[block.result_of(die)] for die in dice
        ]
        asked = {"IsOrderCompleted": 0, "RequestType": 0 if status else 1}
        return result(5, shown, Requirement=-1 if block.uphill else 1, RollStatus=status, **asked)

    yield prompt(block.dice, 0)
    yield from _loner(block)
    if block.second or block.loner:
        yield prompt(block.second or block.dice, 1 if block.second else 2)
    yield result(
        5, (_FACES[block.chosen - 1], _OUTCOMES[block.result]), RollStatus=bool(block.second)
    )


def _damage(hit):
    bonus = [(SKILLS[hit.bonus_skill], 1)] if hit.bonus_skill else []
    if hit.armour_dice:
        modifiers = [(-1, 1)] * hit.assists + (bonus if hit.needed_help else [])
        needed = min(hit.victim.armour, 8) if hit.claws else hit.victim.armour
        yield result(3, hit.armour_dice, modifiers, Requirement=needed, ResultType=not hit.broken)
    if hit.broken:
        written = (4, hit.injury_dice, bonus if hit.bonus_changed_injury else [])
        offered = hit.injury == "ko" and hit.apothecary
        if offered:
            yield result(*written, ResultType=2, IsOrderCompleted=0)
        yield result(*written, ResultType=hit.injury == "stunned", RollStatus=2 if offered else 0)
    if hit.injury == "casualty":
        yield result(8, (10 * hit.casualty_die + 7, 1))


def _loner(event):
    return (
        [result(23, [event.loner], Requirement=4, ResultType=event.loner < 4)]
        if event.loner
        else []
    )


@cache
def _player(player, spot):
    skills = _list(sorted(SKILLS[skill] for skill in player.skills))
    data = tag(
        "Data",
        Name=escape(player.name),
        Number=player.id % 36,
        Ma=player.movement,
        Value=player.value,
        St=player.strength,
        Ag=player.agility,
        Av=player.armour - 1,
        ListSkills=skills,
    )
    if spot is None:
        return tag("PlayerState", _cell((player.id, 1)), data, Id=player.id)
    return tag(
        "PlayerState",
        _cell(spot.square),
        data,
        Id=player.id,
        Status=STATUSES.get(spot.state),
        Situation=SITUATIONS.get(spot.state),
        CanAct=spot.can_act or None,
    )


def _cell(square):
    x, y = square or (-1, -1)
    return tag("Cell", x=x or None, y=y or None)


def _list(numbers):
    return f"({','.join(map(str, numbers))})"
