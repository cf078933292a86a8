"""Each of FUMBBL's reports with dice: whose they are, and what they needed."""

import pytest

from tests.support.fumbbl_scenes import HITTER, VICTIM, acts, played, report

HOME, AWAY = 0, 1
FACES = range(1, 7)

WRITES_ITS_TARGET = {
    "dodgeRoll": "dodge", "goForItRoll": "rush", "catchRoll": "catch", "leapRoll": "leap",
    "jumpUpRoll": "jump_up", "interceptionRoll": "interception", "pickUpRoll": "pickup",
    "passRoll": "pass", "throwTeamMateRoll": "throw_team_mate", "bloodLustRoll": "blood_lust",
    "foulAppearanceRoll": "foul_appearance", "dauntlessRoll": "dauntless",
    "hypnoticGazeRoll": "hypnotic_gaze", "regenerationRoll": "regeneration",
    "chainsawRoll": "chainsaw", "rightStuffRoll": "landing", "alwaysHungryRoll": "always_hungry",
    "escapeRoll": "escape_being_eaten", "animosityRoll": "animosity", "safeThrowRoll": "safe_throw",
    "weepingDaggerRoll": "weeping_dagger", "projectileVomit": "projectile_vomit",
    "balefulHex": "baleful_hex", "lookIntoMyEyesRoll": "look_into_my_eyes",
    "allYouCanEat": "all_you_can_eat", "catchOfTheDay": "catch_of_the_day",
    "steadyFootingRoll": "steady_footing", "gettingEvenRoll": "getting_even", "chompRoll": "chomp",
    "saboteurRoll": "saboteur",
}  # fmt: skip
OURS = {"playerId": HITTER}
THREE = {"minimumRoll": 3}
JUDGED = [
    # The report and its other fields; then the kind, the target and whose die it is.
    *((name, OURS | THREE, kind, 3, HOME) for name, kind in WRITES_ITS_TARGET.items()),
    ("confusionRoll", OURS | THREE | {"confusionSkill": "Bone-Head"}, "bone_head", 3, HOME),
    ("tentaclesShadowingRoll", THREE | {"defenderId": VICTIM}, "shadowing", 3, AWAY),
    ("mascotUsed", THREE | {"teamId": "Away"}, "mascot", 3, AWAY),
    ("teamCaptainRoll", THREE | {"teamId": "Away"}, "team_captain", 3, AWAY),
    ("reRoll", OURS | {"reRollSource": "Loner"}, "loner", 4, HOME),
    ("reRoll", OURS | {"reRollSource": "Pro"}, "pro", 3, HOME),
    ("standUpRoll", OURS | {"modifier": 1}, "stand_up", 3, HOME),
    ("bribesRoll", OURS, "bribe", 2, HOME),
    ("argueTheCall", OURS, "argue_the_call", 6, HOME),
    ("pickMeUp", OURS, "pick_me_up", 5, HOME),
    ("dodgySnackRoll", OURS, "dodgy_snack", 2, HOME),
    ("trapDoor", OURS, "trapdoor", 2, HOME),
    ("thrownKeg", OURS, "throw_keg", 3, HOME),
    ("thenIStartedBlastin", OURS, "blastin", 3, HOME),
    ("spellEffectRoll", OURS | {"specialEffect": "fireball"}, "fireball", 4, AWAY),
    ("throwAtPlayer", OURS, "throw_a_rock", 4, AWAY),
    ("bombExplodesAfterCatch", {"catcherId": HITTER}, "bomb_explodes", 4, AWAY),
    ("biasedRef", {}, "biased_referee", 5, AWAY),
]
RESULT_FIELDS = {
    "trapDoor": "escaped",
    "bombExplodesAfterCatch": "explodes",
    "biasedRef": "foulingPlayerBanned",
}


@pytest.mark.parametrize(("name", "fields", "kind", "target", "side"), JUDGED)
def test_a_d6_with_a_target_is_judged_on_every_face(name, fields, kind, target, side):
    result = RESULT_FIELDS.get(name, "successful")
    reports = [report(name, roll=die, **fields, **{result: die >= target}) for die in FACES]
    match = played(acts(), *reports)
    assert [(r.side, r.kind, r.dice, r.target, r.outcome == "passed") for r in match.rolls] == [
        (side, kind, (die,), target, die >= target) for die in FACES
    ]
    assert all(roll.result == roll.outcome for roll in match.rolls)
    assert (match.not_counted, match.disagreements) == ((), ())


THEIRS = {"playerId": VICTIM}
ROLL_OFF = {"rollHome": 2, "rollAway": 5}, [(HOME, (2,)), (AWAY, (5,))]
POOLED = {
    "extraReRoll": ROLL_OFF,
    "cheeringFans": ROLL_OFF,
    "kickoffThrowARock": ROLL_OFF,
    "kickoffOfficiousRef": ROLL_OFF,
    "kickoffPitchInvasion": ROLL_OFF,
    "kickoffDodgySnack": ROLL_OFF,
    "penaltyShootout": ROLL_OFF,
    "officiousRefRoll": (THEIRS | {"roll": 2}, [(AWAY, (2,))]),
    "oldPro": (THEIRS | {"roll": 2, "oldRoll": 6}, [(AWAY, (2,))]),
    "masterChefRoll": ({"teamId": "Away", "masterChefRoll": [1, 2, 6]}, [(AWAY, (1, 2, 6))]),
    "passDeviate": ({"rollScatterDirection": 8, "rollScatterDistance": 4}, [(HOME, (4,))]),
    "apothecaryRoll": (THEIRS | {"casualtyRoll": [16, 3]}, [(HOME, (3,))]),
    "puntDirectionRoll": (OURS | {"directionRoll": 3}, [(HOME, (3,))]),
    "puntDistanceRoll": ({"roll": 4}, [(HOME, (4,))]),
    "swoopDirectionRoll": (OURS | {"directionRoll": 3}, [(HOME, (3,))]),
    "kickTeamMateRoll": ({"kickingPlayerId": HITTER, "rolls": [2, 3]}, [(HOME, (2, 3))]),
    "cardEffectRoll": ({"roll": 4}, [(HOME, (4,))]),
    "weatherMageRoll": ({"weatherRoll": [3, 4]}, [(HOME, (3, 4))]),
}


@pytest.mark.parametrize("name", POOLED)
def test_a_d6_with_no_target_is_pooled(name):
    fields, thrown = POOLED[name]
    match = played(acts(), report(name, **fields))
    assert [(roll.side, roll.dice) for roll in match.rolls if not roll.odds] == thrown
    assert match.not_counted == ()


@pytest.mark.parametrize(
    "item",
    [
        report("weather", weatherRoll=[3, 4]),
        report("dedicatedFans", rollHome=2, rollAway=5),
        report("scatterBall", rolls=[8]),
        report("scatterPlayer", rolls=[8, 1, 2]),
        report("solidDefenceRoll", roll=3),
        report("prayerRoll", roll=12),
        report("turnEnd", heatRoll=2),
        report("reRoll", playerId=HITTER, reRollSource="Blind Rage", roll=3),
    ],
)
def test_nobodys_dice_and_other_shapes_are_left_out(item):
    match = played(acts(), item)
    assert (match.rolls, match.not_counted) == ((), ())


def test_a_total_without_its_faces_is_listed():
    match = played(report("secretWeaponBan", rolls=[0, 9]))
    assert (match.rolls, [entry.count for entry in match.not_counted]) == ((), [2])
