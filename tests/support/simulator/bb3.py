"""A simulated match as Blood Bowl 3 writes it, with its echoes and its hindsight."""

import zlib
from base64 import b64encode
from functools import cache
from itertools import groupby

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

ADDRESS = "203.0.113.77"

SKILLS = {
    "dodge": 7, "mighty_blow": 13, "break_tackle": 22, "dirty_player": 27, "block": 30, "loner": 44,
    "really_stupid": 51, "tackle": 57, "stunty": 59, "thick_skull": 63, "wrestle": 68, "claws": 75,
    "juggernaut": 40,
}  # fmt: skip
_ROLLS = {"rush": 1, "dodge": 2, "pickup": 4, "pass": 5, "catch": 7, "really_stupid": 34}
STATUSES = {"prone": 1, "stunned": 2, "ko": 3, "casualty": 4}
SITUATIONS = {"reserves": 1, "ko": 2, "casualty": 4}
SETTING_UP, IN_PLAY = 2, 5
_STEP_TYPES = {"rush": 1, "dodge": 1, "pickup": 1, "catch": 4, "pass": 11}
_ACTIONS = {"move": 1, "block": 2, "blitz": 3, "pass": 4, "foul": 6}
_UNFINISHED, _FINISHED = 1, 3
_FACES = (0, 1, 2, 2, 3, 4)
_OUTCOMES = {"turnover": 0, "both_down": 1, "push": 4, "knockdown": 6}
_SOURCES = {"fall": 0, "block": 1, "crowd": 2, "foul": 7}
_INJURIES = {"stunned": 0, "ko": 2, "casualty": 4}
EDITIONS = ("2020",)


def replay(game):
    return pack(xml(game))


def document(game, edition):
    return xml(game)


def pack(document):
    return b64encode(zlib.compress(document))


def xml(game, *, extra_steps=""):
    gamers = [
        tag(
            "GamerInfos",
            tag("Roster", tag("Team", IdRace=race), Name=_base64(team)),
            Slot=side,
            Name=_base64(coach),
        )
        for side, (coach, team, race) in enumerate(
            zip(game.coaches, game.teams, (4, 7), strict=True)
        )
    ]
    competition = tag("Competition", tag("CompetitionInfos", Name=_base64(game.competition)))
    # Each side's last player is hired, so is on the first board and not in the rosters.
    sides = [[player for player in game.players if player.side == side] for side in (0, 1)]
    rosters = [
        tag("TeamRoster", tag("Players", *(_player("PlayerData", p) for p in side[:-1])))
        for side in sides
    ]
    results = [
        tag("GamerResult", tag("TeamResult", Score=score or None), IpAddress=_base64(ADDRESS))
        for score in game.score
    ]
    return tag(
        "Replay",
        tag("NotificationGameJoined", tag("GameInfos", competition, tag("GamersInfos", *gamers))),
        tag("Rosters", *rosters),
        *_Steps(sides).of(scenes(game)),
        extra_steps,
        tag(
            "EndGame",
            tag("RulesEventGameFinished", tag("MatchResult", tag("GamerResults", *results))),
        ),
        ReplayVersion="1-4-0-0",
        Date=f"{game.date:%Y-%m-%d_%H-%M}",
    ).encode()


def sequence(step, *messages):
    results = tag("Results", *(_message("StringMessage", message) for message in messages))
    return tag(
        "EventExecuteSequence", tag("Sequence", tag("StepResult", _message("Step", step), results))
    )


def roll(
    name, roll_type, dice, target=0, passed=None, *, status=1, new=True, modifiers=(), outcome=None
):
    listed = (tag("Modifier", Skill=skill, Value=value) for skill, value in modifiers)
    return tag(
        name,
        tag("Modifiers", *listed),
        _dice(dice),
        Status=status,
        Requirement=target,
        Difficulty=target - sum(value for _, value in modifiers),
        RollType=roll_type,
        Outcome=outcome if outcome is not None else 2 if passed is None else passed,
        NewRoll=new,
    )


class _Steps:
    """Each step ends with the board as the step left it."""

    def __init__(self, sides):
        self.sides, self.active, self.period, self.turns = sides, 0, 0, [0, 0]
        self.board, self.phase, self.drive_ended = None, SETTING_UP, False
        self.scene = None

    def of(self, scenes):
        yield self.step(tag("EventWeatherRoll", _dice((3, 4))), hired=True)
        writers = {Check: self.check, Block: self.block, Damage: self.damage}
        for scene in scenes:
            self.scene, event = scene, scene.event
            for free, group in groupby(scene.approach, lambda move: move.how == "free"):
                moves = list(group)
                self.board = moves[-1].board
                yield self.step("" if free else _walk(moves))
            if scene.before != self.board or scene.approach:  # with no message to say so
                self.board = scene.before
                setting_up = isinstance(event, Kickoff)
                yield self.step(tag("EventNewGamePhase", Phase=self.phase) if setting_up else "")
            if type(event) in writers:
                *first, last = writers[type(event)](event)
                for index, part in enumerate(first):
                    if scene.thrown:  # a reroll is spent in the second step
                        self.board = scene.thrown[-1 if index else 0]
                    yield self.step(part)
            else:
                last = self.without_dice(event)
            self.board = scene.after
            yield self.step(last)
            if scene.before and _changed_in_silence(scene):
                yield self.step()

    def without_dice(self, event):
        """Or with only the kickoff's, which move nobody."""
        if isinstance(event, Turn):
            self.active, self.turns[event.side], self.phase = event.side, event.number, IN_PLAY
            return tag("EventNewGamePhase", Phase=self.phase)
        if isinstance(event, DriveEnd):
            self.drive_ended = True
            return self.end_turn(event.end)
        if isinstance(event, TurnEnd):
            self.period = self.period or event.ends_half
            ended, self.drive_ended = self.drive_ended, False
            return tag("EventNewGamePhase", Phase=self.phase) if ended else self.end_turn(event)
        if isinstance(event, Activation):
            square = self.board and self.board.square(event.player)
            declared = tag("ResultUseAction", Action=_ACTIONS[event.action])
            return sequence(_step(event.player, 0, start=square), declared) + _walk(
                self.scene.moves
            )
        kick = tag("ResultRoll", _dice([(1, 5), event.distance]), RollType=26, NewRoll=0)
        return sequence(_step(event.kicker, 10), kick) + tag(
            "EventKickOffTable", _dice(event.table), Event=sum(event.table) - 2
        )

    def end_turn(self, end):
        self.phase = SETTING_UP
        if not end.scorer:
            return tag("EventEndTurn", Reason=2 if end.turnover else 1)
        scorer = self.board.carrier if self.board else end.scorer
        return tag("EventTouchdown", PlayerId=scorer.id) + tag("EventEndTurn", Reason=4)

    def step(self, *events, hired=False):
        board = self.board
        fields = {"ActiveTeam": self.active or None, "Period": self.period or None}
        parts = [
            tag("ListTeams", self.team(0, hired), self.team(1, hired)),
            tag("LastWeatherRoll", _dice((3, 4))),  # an echo
        ]
        if board:
            fields |= {
                "CurrentPhase": self.phase,
                "ActivePlayer": board.acting.id if board.acting else -1,
            }
            parts.append(tag("Ball", _cell("Cell", board.ball), IsHeld=board.carrier and 1))
        return tag("ReplayStep", *events, tag("BoardState", *parts, **fields))

    def team(self, side, hired):
        board, players, turn = self.board, self.sides[side], self.turns[side] or None
        if board is None:
            data = _player("Data", players[-1]) if hired else ""
            listed = tag("ListPitchPlayers", tag("PlayerState", data, Id=players[-1].id))
            return tag("TeamState", listed, GameTurn=turn)
        return tag(
            "TeamState",
            tag("ListPitchPlayers", *(_player_state(p.id, board.spots[p]) for p in players)),
            tag("SidelineStaff", tag("Staff", StaffType=2, Number=board.apothecaries[side])),
            GameTurn=turn,
            RerollNumber=board.rerolls[side] or None,
        )

    def check(self, check):
        def written(name, die, **how):
            helped = [(SKILLS["break_tackle"], check.break_tackle)] if check.rescued(die) else []
            return roll(
                name,
                _ROLLS[check.kind],
                [die],
                check.target,
                check.passes(die),
                modifiers=helped,
                **how,
            )

        player, scene = check.player, self.scene
        squares = {}
        if scene.thrown:
            squares = {"start": scene.before.square(player), "to": scene.thrown[0].square(player)}
        step = _step(player, _STEP_TYPES.get(check.kind, 0), **squares)
        if check.kind == "ko_recovery":
            fields = {"PlayerId": check.player.id, "RollType": 13, "Outcome": check.passed or None}
            yield tag("EventRoll", _dice([check.die]), Requirement=4, **fields)
            return
        again = [written("ResultRoll", check.second, status=2)] if check.second else []
        moved = [tag("ResultDoMove")] if scene.thrown else []
        first = moved if check.kind == "pickup" else []
        last = moved if check.kind in ("dodge", "rush") else []
        if check.asked:
            question = tag("QuestionTeamRerollUsage", written("RollInfos", check.die))
            waiting = _step(player, _STEP_TYPES.get(check.kind, 0), state=_UNFINISHED, **squares)
            yield sequence(waiting, *first, question)
            yield sequence(
                step,
                *_team_reroll(check),
                *(again or [written("ResultRoll", check.die, new=False)]),
                *last,
            )
        else:
            skill = tag("ResultSkillUsage", PlayerId=player.id, Skill=SKILLS["dodge"], Used=1)
            again = again and [skill, *again]
            yield sequence(step, *first, written("ResultRoll", check.die), *again, *last)

    def block(self, block):
        def question(dice, status, new=True):
            indexes = (
                f"<RolledDiceIndexesItem>{at}</RolledDiceIndexesItem>"
                for at in range(len(dice) if new else 0)
            )
            shown = _dice([(2, _FACES[die - 1]) for die in dice])
            fields = {"AttackerChoice": not block.uphill, "RollType": 3, "RollStatus": status}
            return tag("QuestionBlockDice", tag("RolledDiceIndexes", *indexes), shown, **fields)

        before, squares = self.scene.before, {}
        if before:
            squares = {"start": before.square(block.attacker), "to": before.square(block.defender)}
        step = _step(block.attacker, 6, block.defender, state=_UNFINISHED, **squares)
        yield sequence(step, question(block.dice, 1))
        if block.second or block.loner:
            yield sequence(
                step,
                *_team_reroll(block),
                question(block.second or block.dice, 2, bool(block.second)),
            )
        if block.uphill:
            yield sequence(step, question(block.second or block.dice, 1, new=False))
        players = {"AttackerId": block.attacker.id, "DefenderId": block.defender.id}
        pushes = (
            tag(
                "ResultPushBack",
                _cell("CellFrom", move.start),
                _cell("CellTo", move.to),
                PushedPlayerId=move.player.id,
            )
            for move in self.scene.moves
            if move.how == "push"
        )
        followed = any(move.how == "follow_up" for move in self.scene.moves)
        yield sequence(
            _step(block.attacker, 6, block.defender, **squares),
            tag(
                "ResultBlockRoll", tag("Die", DieType=2, Value=_FACES[block.chosen - 1]), NewRoll=1
            ),
            tag(
                "ResultBlockOutcome",
                tag("Pushbacks", *pushes),
                **players,
                Outcome=_OUTCOMES[block.result],
                Follow=followed,
            ),
        )

    def damage(self, hit):
        bonus = [(SKILLS[hit.bonus_skill], 1)] if hit.bonus_skill else []
        messages = []
        if hit.source == "foul":
            yield sequence(_step(hit.hitter, 8, hit.victim), tag("ResultNoRollSuccess"))
        if hit.armour_dice:
            modifiers = [(-1, 1)] * hit.assists + (bonus if hit.needed_help else [])
            needed = 8 if hit.claws and hit.needed_help else hit.victim.armour
            messages.append(
                roll("ResultRoll", 10, hit.armour_dice, needed, hit.broken, modifiers=modifiers)
            )
        if hit.broken:
            how = {
                "modifiers": bonus if hit.bonus_changed_injury else [],
                "outcome": _INJURIES[hit.injury],
                "new": None,
            }
            if hit.injury == "ko" and hit.apothecary:
                messages.append(
                    tag("QuestionKORecovery", roll("RollInfos", 11, hit.injury_dice, **how))
                )
            else:
                messages.append(roll("ResultInjuryRoll", 11, hit.injury_dice, **how))
        if hit.injury == "casualty":
            messages.append(roll("ResultCasualtyRoll", 12, [(4, 13), hit.casualty_die], new=None))
        victim = hit.victim.id
        yield sequence(
            tag(
                "DamageStep",
                Source=_SOURCES[hit.source],
                PlayerId=victim,
                TargetId=victim,
                StepType=2,
            ),
            *messages,
        )


def _team_reroll(event):
    yield tag("ResultTeamRerollUsage", Used=bool(event.second or event.loner) or None)
    if event.loner:
        yield roll("ResultRoll", 71, [event.loner], 4, event.loner >= 4)


def _changed_in_silence(scene):
    """Whether the stage has bounced the ball or put a player in place, which no message tells."""
    before, after = scene.before, scene.after
    return (
        (after.carrier is None and after.ball != before.ball)
        or any(move.how == "free" for move in scene.moves)
        or (isinstance(scene.event, Activation) and not before.square(scene.event.player))
    )


def _walk(moves):
    results = {"step": (1, "ResultDoMove"), "stand_up": (7, "ResultNoRollSuccess")}
    return "".join(
        sequence(
            _step(move.player, results[move.how][0], start=move.start, to=move.to),
            tag(results[move.how][1]),
        )
        for move in moves
    )


def _step(player, step_type, target=None, start=None, to=None, state=_FINISHED):
    return tag(
        "PlayerStep",
        _cell("CellFrom", start),
        _cell("CellTo", to),
        PlayerId=player.id,
        TargetId=target.id if target else -1,
        StepType=step_type,
        State=state,
    )


def _cell(name, square):
    x, y = square or (-1, -1)
    return tag(name, X=x or None, Y=y or None)


@cache
def _player_state(id, spot):
    return tag(
        "PlayerState",
        _cell("Cell", spot.square),
        Id=id,
        Status=STATUSES.get(spot.state),
        Situation=SITUATIONS.get(spot.state),
        CanAct=spot.can_act or None,
        TackleZone=spot.state == "standing" or None,
    )


def _dice(dice):
    """A bare number is a d6; a pair is a die type and a value."""
    pairs = (die if isinstance(die, tuple) else (0, die) for die in dice)
    return tag("Dice", *(tag("Die", DieType=kind, Value=value) for kind, value in pairs))


def _player(name, player):
    skills = (
        f"<InnateSkillsItem>{SKILLS[skill]}</InnateSkillsItem>" for skill in sorted(player.skills)
    )
    figures = (
        tag("PlayerCharacteristic", Characteristic=c, Value=v)
        for c, v in enumerate(
            (player.movement, player.strength, player.agility, player.passing, player.armour)
        )
    )
    fields = {"Name": _base64(player.name), "Number": player.id % 36, "Id": player.id}
    fields["Value"] = 1000 * player.value
    return tag(name, tag("InnateSkills", *skills), tag("Characteristics", *figures), **fields)


def _message(name, content):
    return tag(
        name, Name=_base64(content[1 : content.index(">")]), MessageData=_base64(_base64(content))
    )


def _base64(text):
    return b64encode(text.encode()).decode()
