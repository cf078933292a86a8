"""Every field that the FUMBBL reader looks at, given every sort of wrong value."""

import json

import pytest

import luckstats
from luckstats.readers.fumbbl import specification as spec
from luckstats.readers.fumbbl.checks import Checks
from tests.support.fumbbl_scenes import (
    HITTER,
    VICTIM,
    acts,
    block,
    change,
    check,
    command,
    document,
    hit,
    report,
    uses,
)

WRONG = (None, True, -1, 10**8, 10**30, 2.5, "x", "\ud800", [[1]], [7, -7], {"a": []})

TEAM = {"teamId": "Home"}
RECOVERY = {"playerId": HITTER, "roll": 4, "recovering": True, "bloodweiserBabes": 1}
MULTIPLE = {"blockRolls": [{"playerId": VICTIM, "blockRoll": [1, 6], "nrOfDice": 2}]}
HIRED = {"playerId": "star", "movement": 6, "skillArray": ["Loner"]}
CHANGES = """
    actingPlayerSetPlayerId fieldModelAddCard fieldModelAddEnhancements
    fieldModelAddIntensiveTraining fieldModelAddPrayer fieldModelAddSkillEnhancements
    fieldModelAddWisdom fieldModelRemoveCard fieldModelRemovePrayer
    fieldModelRemoveSkillEnhancements fieldModelSetBallCoordinate fieldModelSetBallMoving
    fieldModelSetPlayerCoordinate fieldModelSetPlayerState gameSetHalf gameSetHomePlaying
    gameSetTurnMode playerResultSetTouchdowns teamResultSetConceded teamResultSetScore
    turnDataSetApothecaries turnDataSetReRollUsed turnDataSetReRolls turnDataSetTurnNr
""".split()
SCENES = {
    "checks": [
        acts(action="blitzMove"),
        check("dodgeRoll", 2, 3, rollModifiers=["Break Tackle"]),
        report("reRoll", playerId=HITTER, reRollSource="Loner", roll=4),
        report("mascotUsed", roll=4, minimumRoll=4, **TEAM),
        uses("Diving Tackle", "stopOpponent"),
        check("passRoll", 1, 3, passResult="FUMBLE"),
        check("confusionRoll", 2, 2, confusionSkill="Bone Head"),
        check("standUpRoll", 4, 4, modifier=1),
        check("argueTheCall", 6, 6, biasedRefs=1),
        check("spellEffectRoll", 4, 4, specialEffect="zap"),
        check("breatheFire", 4, 2, status="PRONE"),
        report("throwAtStallingPlayer", playerId=HITTER, roll=5),
        report("bombExplodesAfterCatch", catcherId=HITTER, roll=5),
        report("tentaclesShadowingRoll", skill="Tentacles", tentacleRoll=[1, 2]),
        report("turnEnd", knockoutRecoveryArray=[RECOVERY], heatExhaustionArray=[RECOVERY]),
    ],
    "blocks": [
        acts(),
        *block(2, 3)[:2],
        report("blockReRoll", blockRoll=[6]),
        block(6, 3)[2],
        hit((6, 6), (6, 6), state=8, armorModifiers=["Claws"], casualtyRoll=[9, 2]),
        report("apothecaryRoll", playerId=VICTIM, casualtyRoll=[9, 2]),
        report("apothecaryChoice", playerId=VICTIM, playerState=9),
        acts(action="multipleBlock"),
        change(spec.DIALOG, None, MULTIPLE),
        *block(6, 3),
    ],
    "pools": [
        report("kickoffScatter", rollScatterDistance=3),
        report("kickoffResult", kickoffRoll=[3, 4]),
        report("cheeringFans", rollHome=2, rollsAway=[3], **{spec.REROLLED_A_ONE: ["Home"]}),
        report("masterChefRoll", masterChefRoll=[1, 2, 3], **TEAM),
        command(report("throwIn", distanceRoll=[1, 2]), animation={"startCoordinate": [0, 0]}),
        report("scatterPlayer", rolls=[3]),
        report("secretWeaponBan", rolls=[7]),
        report("somethingNew", roll=3),
        report("startHalf", half=2),
    ],
    "changes": [
        command(player=HIRED, playerState=9, **TEAM),
        *(change(name, HITTER, None) for name in CHANGES),
        check("goForItRoll", 2, 2),
    ],
}


def with_a_full_roster():
    replay = document(acts(), *block(6), hit((4, 4)), options={"clawDoesNotStack": "true"})
    position = {"positionId": "1", "cost": 50_000, "skillCategoriesNormal": ["General"]}
    position |= {"skillArray": ["Loner"], "skillValues": ["4"]}
    game = replay["game"]
    game["teamHome"]["roster"] = {"positionArray": [position]}
    game["teamHome"]["playerArray"][0] |= {
        "positionId": "1",
        "playerNr": 1,
        "skillArray": ["Mighty Blow", "+MA"],
        "skillValuesMap": {"Mighty Blow": "2"},
        "temporarySkillsMap": {"Bad Habits": ["Loner_2"]},
    }
    game |= {"started": "2026-01-01T12:00:00", "gameResult": {"teamResultHome": {"score": 1}}}
    return replay


def places(node):
    for key in list(node) if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from places(node[key])


def refusals(replay, part, wrong_values=WRONG):
    """Any error but the reader's own comes out of here."""
    refused = 0
    for node, key in places(part):
        right = node[key]
        for wrong in wrong_values:
            node[key] = wrong
            try:
                luckstats.read(json.dumps(replay).encode())
            except luckstats.ReadError:
                refused += 1
        node[key] = right
    return refused


@pytest.mark.parametrize("scene", SCENES)
@pytest.mark.parametrize(
    "wrong_values", [(None, "x"), pytest.param(WRONG, marks=pytest.mark.slow)], ids=["two", "all"]
)
def test_a_wrong_value_in_play_is_read_or_refused(scene, wrong_values):
    replay = document(*SCENES[scene])
    assert luckstats.read(json.dumps(replay).encode()).rolls
    assert refusals(replay, replay["gameLog"]["commandArray"][3:], wrong_values)


def test_a_wrong_value_in_the_roster_is_read_or_refused():
    replay = with_a_full_roster()
    assert refusals(replay, replay["game"])


def test_a_bug_of_ours_is_not_called_a_damaged_file(monkeypatch):
    monkeypatch.setattr(Checks, "_dodge", lambda checks, roll: roll.no_such_field)
    with pytest.raises(AttributeError):
        luckstats.read(json.dumps(document(*SCENES["checks"])).encode())
