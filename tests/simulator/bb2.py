"""A simulated match as Blood Bowl 2 writes it."""

import io
import zipfile
from xml.sax.saxutils import escape

from tests.simulator.bb3 import ADDRESS, SKILLS
from tests.simulator.events import Activation, Block, Check, Damage, Kickoff, Turn, TurnEnd
from tests.simulator.markup import tag

_ROLLS = {
    "rush": 1,
    "dodge": 2,
    "pickup": 7,
    "catch": 9,
    "pass": 12,
    "ko_recovery": 17,
    "really_stupid": 21,
}
_FACES = (0, 1, 2, 2, 3, 4)
_OUTCOMES = {"turnover": 0, "both_down": 1, "push": 4, "knockdown": 6}


def replay(game):
    return pack(xml(game))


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
    players = ["".join(_player(p) for p in game.players if p.side == side) for side in (0, 1)]
    turns, active = [0, 0], 0

    def step(*events):
        teams = [
            tag(
                "TeamState",
                tag("Data", Name=escape(team)),
                tag("ListPitchPlayers", players[side]),
                GameTurn=turns[side],
            )
            for side, team in enumerate(game.teams)
        ]
        return tag(
            "ReplayStep",
            *events,
            tag("BoardState", tag("ListTeams", *teams), ActiveTeam=active or None),
        )

    steps = [step(tag("GameInfos", tag("CoachesInfos", *coaches)))]
    for event in game.events:
        if isinstance(event, Turn):
            active, turns[event.side] = event.side, event.number
        steps.append(step(*_events(event)))
    home, away = game.score
    row = tag(
        "Row", HomeScore=home or None, AwayScore=away or None, Finished=game.date, HomeIp=ADDRESS
    )
    end = tag("ReplayStep", tag("RulesEventGameFinished", tag("MatchResult", row)))
    return tag("Replay", *steps, *map(step, extra_events), end, ClientVersion="3.0.219.2").encode()


def action(player, action_type, *results, at=None):
    cell = tag("Order", tag("CellTo", tag("Cell", x=(at or player).id, y=1)))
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


def _events(event):
    if isinstance(event, TurnEnd):
        scorer = event.scorer.id if event.scorer else -1
        yield tag(
            "RulesEventEndTurn",
            TouchdownScorer=scorer,
            Turnover=event.turnover,
            NextTurnType=event.ends_half,
        )
    elif isinstance(event, Activation):
        yield action(event.player, 42)
    elif isinstance(event, Kickoff):
        yield action(event.kicker, 7) + action(event.kicker, 8, result(10, (8, event.distance)))
        yield tag("RulesEventKickOffTable", ListDice=_list(event.table))
    elif isinstance(event, Check):
        yield action(event.player, 0, *_check(event))
    elif isinstance(event, Block):
        yield action(event.attacker, 1, *_block(event), at=event.defender)
    elif isinstance(event, Damage):
        yield action(event.victim, 5 if event.source == "foul" else 6, *_damage(event))
        if event.source == "foul":
            yield action(event.hitter, 34, result(15, event.armour_dice))


def _check(check):
    def written(die, **fields):
        # Agility 3 needs a 4 before modifiers. Strength takes its place once that has helped.
        needed = 4 - check.break_tackle * check.rescued(die)
        failed = not check.passes(die)
        return result(
            _ROLLS[check.kind],
            [die],
            [(-1, 4 - check.target)],
            Requirement=needed,
            ResultType=failed,
            **fields,
        )

    yield written(check.die, IsOrderCompleted=not check.asked)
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
        return result(
            5, shown, Requirement=-1 if block.uphill else 1, RollStatus=status, IsOrderCompleted=0
        )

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
        modifiers = [(-1, 1)] * hit.assists + bonus * hit.needed_help
        needed = min(hit.victim.armour, 8) if hit.claws else hit.victim.armour
        yield result(3, hit.armour_dice, modifiers, Requirement=needed, ResultType=not hit.broken)
    if hit.broken:
        written = (4, hit.injury_dice, bonus * hit.bonus_changed_injury)
        offered = hit.injury == "ko" and hit.apothecary
        yield from [result(*written, ResultType=2, IsOrderCompleted=0)] * offered
        yield result(*written, ResultType=hit.injury == "stunned", RollStatus=2 * offered)
    if hit.injury == "casualty":
        yield result(8, (10 * hit.casualty_die + 7, 1))


def _loner(event):
    return (
        [result(23, [event.loner], Requirement=4, ResultType=event.loner < 4)]
        if event.loner
        else []
    )


def _player(player):
    skills = _list(sorted(SKILLS[skill] for skill in player.skills))
    data = tag(
        "Data",
        Name=escape(player.name),
        Number=player.id % 36,
        St=player.strength,
        Ag=3,
        ListSkills=skills,
    )
    return tag("PlayerState", tag("Cell", x=player.id, y=1), data, Id=player.id)


def _list(numbers):
    return f"({','.join(map(str, numbers))})"
