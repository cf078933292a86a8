"""A simulated match as Blood Bowl 3 writes it, with its echoes and its hindsight."""

import zlib
from base64 import b64encode

from tests.simulator.events import Activation, Block, Check, Damage, Kickoff, Turn, TurnEnd
from tests.simulator.markup import tag

ADDRESS = "203.0.113.77"

SKILLS = {
    "dodge": 7, "mighty_blow": 13, "break_tackle": 22, "dirty_player": 27, "block": 30, "loner": 44,
    "really_stupid": 51, "tackle": 57, "stunty": 59, "thick_skull": 63, "wrestle": 68, "claws": 75,
}  # fmt: skip
_ROLLS = {"rush": 1, "dodge": 2, "pickup": 4, "pass": 5, "catch": 7, "really_stupid": 34}
_FACES = (0, 1, 2, 2, 3, 4)
_OUTCOMES = {"turnover": 0, "both_down": 1, "push": 4, "knockdown": 6}
_SOURCES = {"fall": 0, "block": 1, "crowd": 2, "foul": 7}
_INJURIES = {"stunned": 0, "ko": 2, "casualty": 4}


def replay(game):
    return pack(xml(game))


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
        *_Steps(sides).of(game.events),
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
    def __init__(self, sides):
        self.sides, self.active, self.period, self.turns = sides, 0, 0, [0, 0]

    def of(self, events):
        yield self.step(tag("EventWeatherRoll", _dice((3, 4))), hired=True)
        writers = {Check: self.check, Block: self.block, Damage: self.damage}
        for event in events:
            if isinstance(event, Turn):
                self.active, self.turns[event.side] = event.side, event.number
                yield self.step(tag("EventNewGamePhase", Phase=5))
            elif isinstance(event, TurnEnd):
                self.period = self.period or event.ends_half
                scored = tag("EventTouchdown", PlayerId=event.scorer.id) if event.scorer else ""
                yield self.step(
                    scored, tag("EventEndTurn", Reason=4 if scored else 1 + event.turnover)
                )
            elif isinstance(event, Activation):
                yield self.step(sequence(_step(event.player, 0), tag("ResultUseAction")))
            elif isinstance(event, Kickoff):
                kick = tag("ResultRoll", _dice([(1, 5), event.distance]), RollType=26, NewRoll=0)
                table = tag("EventKickOffTable", _dice(event.table))
                yield self.step(sequence(_step(event.kicker, 10), kick), table)
            else:
                yield from map(self.step, writers[type(event)](event))

    def step(self, *events, hired=False):
        teams = [
            tag(
                "TeamState",
                tag(
                    "ListPitchPlayers",
                    tag("PlayerState", _player("Data", side[-1]) * hired, Id=side[-1].id),
                ),
                GameTurn=turn or None,
            )
            for side, turn in zip(self.sides, self.turns, strict=True)
        ]
        echo = tag("LastWeatherRoll", _dice((3, 4)))
        board = tag(
            "BoardState",
            tag("ListTeams", *teams),
            echo,
            ActiveTeam=self.active or None,
            Period=self.period or None,
        )
        return tag("ReplayStep", *events, board)

    def check(self, check):
        def written(name, die, **how):
            helped = [(SKILLS["break_tackle"], check.break_tackle)] * check.rescued(die)
            return roll(
                name,
                _ROLLS[check.kind],
                [die],
                check.target,
                check.passes(die),
                modifiers=helped,
                **how,
            )

        step = _step(check.player, 1)
        if check.kind == "ko_recovery":
            fields = {"PlayerId": check.player.id, "RollType": 13, "Outcome": check.passed or None}
            yield tag("EventRoll", _dice([check.die]), Requirement=4, **fields)
            return
        again = [written("ResultRoll", check.second, status=2)] if check.second else []
        if check.asked:
            yield sequence(step, tag("QuestionTeamRerollUsage", written("RollInfos", check.die)))
            yield sequence(
                step, *_loner(check), *(again or [written("ResultRoll", check.die, new=False)])
            )
        else:
            yield sequence(step, written("ResultRoll", check.die), *again)

    def block(self, block):
        def question(dice, status, new=True):
            indexes = (
                f"<RolledDiceIndexesItem>{at}</RolledDiceIndexesItem>"
                for at in range(len(dice) * new)
            )
            shown = _dice([(2, _FACES[die - 1]) for die in dice])
            fields = {"AttackerChoice": not block.uphill, "RollType": 3, "RollStatus": status}
            return tag("QuestionBlockDice", tag("RolledDiceIndexes", *indexes), shown, **fields)

        step = _step(block.attacker, 6, block.defender)
        yield sequence(step, question(block.dice, 1))
        if block.second or block.loner:
            yield sequence(
                step, *_loner(block), question(block.second or block.dice, 2, bool(block.second))
            )
        if block.uphill:
            yield sequence(step, question(block.second or block.dice, 1, new=False))
        players = {"AttackerId": block.attacker.id, "DefenderId": block.defender.id}
        yield sequence(
            step,
            tag(
                "ResultBlockRoll", tag("Die", DieType=2, Value=_FACES[block.chosen - 1]), NewRoll=1
            ),
            tag("ResultBlockOutcome", **players, Outcome=_OUTCOMES[block.result]),
        )

    def damage(self, hit):
        bonus = [(SKILLS[hit.bonus_skill], 1)] if hit.bonus_skill else []
        messages = []
        if hit.source == "foul":
            yield sequence(_step(hit.hitter, 8, hit.victim), tag("ResultNoRollSuccess"))
        if hit.armour_dice:
            modifiers = [(-1, 1)] * hit.assists + bonus * hit.needed_help
            needed = 8 if hit.claws and hit.needed_help else hit.victim.armour
            messages.append(
                roll("ResultRoll", 10, hit.armour_dice, needed, hit.broken, modifiers=modifiers)
            )
        if hit.broken:
            how = {
                "modifiers": bonus * hit.bonus_changed_injury,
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


def _loner(event):
    return [roll("ResultRoll", 71, [event.loner], 4, event.loner >= 4)] if event.loner else []


def _step(player, step_type, target=None):
    return tag(
        "PlayerStep", PlayerId=player.id, TargetId=target.id if target else -1, StepType=step_type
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
        for c, v in ((1, player.strength), (4, player.armour))
    )
    fields = {"Name": _base64(player.name), "Number": player.id % 36, "Id": player.id}
    return tag(name, tag("InnateSkills", *skills), tag("Characteristics", *figures), **fields)


def _message(name, content):
    return tag(
        name, Name=_base64(content[1 : content.index(">")]), MessageData=_base64(_base64(content))
    )


def _base64(text):
    return b64encode(text.encode()).decode()
