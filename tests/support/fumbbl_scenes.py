"""Tiny FUMBBL replays, written report by report, for what no real or simulated match shows."""

import json

import luckstats

HITTER, MATE, VICTIM, OTHER = "hitter", "mate", "victim", "other"
"""The first two are home's. Everyone's armour breaks on 9."""


def report(name, **fields):
    return {"reportId": name, **fields}


def change(name, key, value):
    return {"modelChangeId": name, "modelChangeKey": key, "modelChangeValue": value}


def command(*items, **more):
    return {
        "modelChangeList": {"modelChangeArray": [i for i in items if "modelChangeId" in i]},
        "reportList": {"reports": [i for i in items if "reportId" in i]},
        **more,
    }


def acts(player=HITTER, action="block"):
    return report("playerAction", actingPlayerId=player, playerAction=action)


def check(name, die, target, player=HITTER, **fields):
    passed = die >= target
    return report(name, playerId=player, roll=die, minimumRoll=target, successful=passed, **fields)


def uses(skill, use, player=HITTER):
    return report("skillUse", playerId=player, skill=skill, skillUse=use, used=True)


def choice(dice, index=0, defender=VICTIM):
    face = ("SKULL", "BOTH DOWN", "PUSHBACK", "PUSHBACK", "POW/PUSH", "POW")[dice[index] - 1]
    return report(
        "blockChoice", blockRoll=dice, nrOfDice=len(dice), blockResult=face, defenderId=defender
    )


def block(*dice, defender=VICTIM):
    """The first die is chosen."""
    thrown = list(dice)
    announced = report("block", defenderId=defender)
    return announced, report("blockRoll", blockRoll=thrown), choice(thrown, defender=defender)


def hit(armour=None, injury=None, *, how="block", victim=VICTIM, by=HITTER, state=3, **fields):
    return report(
        "injury",
        defenderId=victim,
        attackerId=by,
        injuryType=how,
        armorRoll=armour and list(armour),
        injuryRoll=injury and list(injury),
        injury=state,
        **{"armorBroken": injury is not None} | fields,
    )


def document(*items, rules="2025", skills=(), options=(), turn=3):
    """Each item is a report, a change or a whole command, in home's turn."""

    def player(name):
        return {
            "playerId": name,
            "playerName": name,
            "movement": 6,
            "strength": 3,
            "agility": 3,
            "armour": 8 if rules == "2016" else 9,
            "skillArray": dict(skills).get(name, []),
        }

    settings = dict(options) | ({} if rules == "2016" else {"rulesVersion": f"BB{rules}"})
    listed = [{"gameOptionId": name, "gameOptionValue": value} for name, value in settings.items()]
    game = {"gameOptions": {"gameOptionArray": listed}}
    for which, names in (("Home", (HITTER, MATE)), ("Away", (VICTIM, OTHER))):
        team = {"teamId": which, "coach": which, "playerArray": list(map(player, names))}
        game[f"team{which}"] = team
    squares = {HITTER: [12, 7], MATE: [11, 7], VICTIM: [13, 7], OTHER: [13, 8]}
    opening = [
        command(
            *(change("fieldModelSetPlayerState", name, 257) for name in squares),
            *(change("fieldModelSetPlayerCoordinate", *placed) for placed in squares.items()),
            change("gameSetHomePlaying", None, False),
            change("gameSetTurnMode", None, "kickoff"),
        ),
        command(report("kickoffResult")),
        command(
            change("gameSetHomePlaying", None, True),
            change("turnDataSetTurnNr", "home", turn),
            change("gameSetTurnMode", None, "regular"),
        ),
    ]
    rest = [item if "reportList" in item else command(item) for item in items]
    return {"game": game, "gameLog": {"commandArray": opening + rest}}


def played(*items, **setting):
    return luckstats.read(json.dumps(document(*items, **setting)).encode())


def of_kind(match, kind):
    return [roll for roll in match.rolls if roll.kind == kind]
