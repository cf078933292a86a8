"""FUMBBL's rules, on inputs of our own. Each rebuilt modifier goes through every throw."""

import json
from itertools import product

import pytest

import luckstats
from luckstats.luck.match.box import turn_endings
from luckstats.model import Departure, Turnover
from luckstats.readers.logs.roll_log.writer import write
from tests.support.fumbbl_scenes import (
    HITTER,
    MATE,
    OTHER,
    VICTIM,
    acts,
    block,
    change,
    check,
    choice,
    command,
    document,
    hit,
    of_kind,
    played,
    report,
    uses,
)
from tests.support.helpers import log, throws

PAIRS = list(product(range(1, 7), repeat=2))
END = report("turnEnd")


def prayer(name, player):
    return change("fieldModelAddPrayer", player, name)


def state(player, bits):
    return change("fieldModelSetPlayerState", player, bits)


def as_the_game_writes(dice, bare, bonuses, **how):
    """Bonuses are added one by one until the armour breaks. One left over goes to the injury."""
    total, listed = sum(dice), []
    for name, value in bonuses.items():
        if total < bare:
            total += value
            listed.append(name)
    if total < bare:
        return hit(dice, armorModifiers=listed, **how)
    spare = [name for name, value in bonuses.items() if name not in listed and value == 1]
    return hit(dice, (1, 1), state=4, armorModifiers=listed, injuryModifiers=spare, **how)


MIGHTY = {"Mighty Blow": 1}
HAS_IT = {HITTER: ["Mighty Blow"]}
SAWN = HAS_IT | {VICTIM: ["Chainsaw"]}
SNACK = change("fieldModelAddEnhancements", VICTIM, "Dodgy Snack")
ARMOUR = {
    # What comes first, the armour to reach, the bonuses, the hit, and the match's setting.
    "snack": ([SNACK], 8, {}, {}, {}),
    "snack worn off": (
        [SNACK, change("fieldModelRemoveSkillEnhancements", VICTIM, "Dodgy Snack")], 9, {}, {}, {},
    ),
    "iron man": ([prayer("IRON_MAN", VICTIM)], 10, {}, {}, {}),
    "iron man ended": (
        [prayer("IRON_MAN", VICTIM), change("fieldModelRemovePrayer", VICTIM, "IRON_MAN")],
        9, {}, {}, {"rules": "2020"},
    ),
    "iron man with a snack": ([prayer("IRON_MAN", VICTIM), SNACK], 9, {}, {}, {}),
    "knuckle dusters": ([prayer("KNUCKLE_DUSTERS", HITTER)], 9, MIGHTY, {}, {}),
    "wisdom": ([change("fieldModelAddWisdom", HITTER, "Mighty Blow")], 9, MIGHTY, {}, {}),
    "savagery": ([], 9, MIGHTY, {"victim": MATE}, {"skills": HAS_IT, "rules": "2020"}),
    "savagery from the ground": ([state(HITTER, 259)], 9, {}, {"victim": MATE}, {"skills": HAS_IT}),
    "ball and chain on a team-mate": (
        [], 9, {}, {"victim": MATE}, {"skills": {HITTER: ["Mighty Blow", "Ball & Chain"]}},
    ),
    "lethal flight": ([], 9, {"Lethal Flight": 1}, {"how": "ttmHitPlayerForSpp"}, {}),
    "sneaky pair": ([], 9, {"A Sneaky Pair": 1}, {"how": "stab"}, {}),
    "sneaky dirty pair": (
        [], 9, {"Dirty Player": 1, "A Sneaky Pair": 1}, {"how": "foulForSpp"},
        {"skills": {HITTER: ["Dirty Player"]}},
    ),
    "chainsaw, stacking": (
        [], 9, {"Chainsaw": 3} | MIGHTY, {},
        {"skills": SAWN, "options": {"mbStacksAgainstChainsaw": "true"}},
    ),
}  # fmt: skip


def assert_judged_alike(match, target):
    rolls = of_kind(match, "armour")
    assert [roll.target for roll in rolls] == [target] * 36
    assert sum(roll.outcome == "broken" for roll in rolls) == rolls[0].odds["broken"].ways
    assert (match.disagreements, match.not_counted, match.notices) == ((), (), ())


@pytest.mark.parametrize("name", ARMOUR)
def test_armour_odds_are_the_same_whatever_the_dice(name):
    first, bare, bonuses, how, setting = ARMOUR[name]
    hits = [as_the_game_writes(dice, bare, bonuses, **how) for dice in PAIRS]
    assert_judged_alike(played(*first, acts(), *hits, **setting), bare - sum(bonuses.values()))


@pytest.mark.parametrize(("rules", "bonuses"), [("2016", MIGHTY), ("2020", {}), ("2025", {})])
def test_a_chainsaw_that_is_always_listed(rules, bonuses):
    hits = [as_the_game_writes(dice, 6, bonuses) for dice in PAIRS]
    for each in hits:
        each["armorModifiers"].append("Chainsaw")
        each["injuryModifiers"] = (
            ["Mighty Blow"] if "Mighty Blow" not in each["armorModifiers"] else []
        )
    assert_judged_alike(played(acts(), *hits, rules=rules, skills=SAWN), 6 - len(bonuses))


def test_a_sneaky_pair_of_2020_adds_to_the_injury_alone():
    hits = [as_the_game_writes(dice, 9, {}, how="stab") for dice in PAIRS]
    for each in hits:
        each["injuryModifiers"] = ["A Sneaky Pair"] if each["armorBroken"] else []
    match = played(*hits, rules="2020")
    assert_judged_alike(match, 9)
    assert {roll.detail.modifier for roll in of_kind(match, "injury")} == {1}


@pytest.mark.parametrize(("bits", "bonuses"), [(0x101, MIGHTY), (0x301, {}), (0x901, {})])
def test_a_defenders_mighty_blow_is_off_while_distracted(bits, bonuses):
    items = []
    for dice in PAIRS:
        fall = as_the_game_writes(dice, 9, bonuses, victim=HITTER, by=VICTIM)
        items += [state(VICTIM, bits), acts(), *block(1), state(VICTIM, 0x101), fall]
    assert_judged_alike(played(*items, skills={VICTIM: ["Mighty Blow"]}), 9 - len(bonuses))


@pytest.mark.parametrize(
    ("how", "skill", "rules", "ko_from", "casualty_from"),
    [
        ("bitten", "Stunty", "2025", 8, 10),
        ("sabotaged", "Stunty", "2025", 8, 10),
        ("bitten", "Stunty", "2016", 7, 9),  # as in real games of 2017
        ("stab", "Stunty", "2016", 8, 10),
        ("ktmFumbleInjury", "Right Stuff", "2020", 2, 10),
        ("ktmFumbleApoKoInjury", "Stunty", "2025", 2, 9),
    ],
)
def test_injury_odds_are_the_same_whatever_the_dice(how, skill, rules, ko_from, casualty_from):
    def result(total):
        return 6 if total >= casualty_from else 5 if total >= ko_from else 4

    hits = [hit(None, dice, how=how, state=result(sum(dice))) for dice in PAIRS]
    match = played(*hits, rules=rules, skills={VICTIM: [skill]})
    assert len(match.rolls) == 36
    assert len({roll.odds for roll in match.rolls}) == 1
    for outcome in match.rolls[0].odds.outcomes:
        assert sum(roll.outcome == outcome.name for roll in match.rolls) == outcome.ways
    assert match.disagreements == ()
    assert [r.odds for r in luckstats.read(write(match).encode()).rolls] == [
        r.odds for r in match.rolls
    ]


@pytest.mark.parametrize(
    ("setting", "bits", "action", "faces"),
    [
        # What each face from 1 to 6 ends in: the attacker falls, both do, a push, a knockdown.
        ({"skills": {VICTIM: ["Block", "Dodge"]}}, 0x101, "block", "aapppk"),
        ({"skills": {VICTIM: ["Block", "Dodge"]}}, 0x301, "block", "abppkk"),
        ({"skills": {VICTIM: ["Wrestle"]}, "rules": "2020"}, 0x901, "block", "abppkk"),
        ({"skills": {VICTIM: ["Block", "Dodge"]}, "rules": "2016"}, 0x301, "block", "aapppk"),
        ({"skills": {HITTER: ["Juggernaut"]}}, 0x101, "blitzMove", "apppkk"),
        ({"skills": {HITTER: ["Juggernaut"]}}, 0x101, "block", "abppkk"),
        (
            {
                "skills": {HITTER: ["Tackle"], VICTIM: ["Dodge", "Right Stuff"]},
                "options": {"rightStuffCancelsTackle": "true"},
            },
            0x101,
            "block",
            "abpppk",
        ),
    ],
)
def test_block_odds_are_the_same_whatever_the_die(setting, bits, action, faces):
    items = []
    for die, ending in enumerate(faces, 1):
        items += [state(VICTIM, bits), acts(action=action), *block(die)]
        if ending in "ab":
            items.append(hit((1, 1), victim=HITTER, by=VICTIM))
        if ending in "bk":
            items.append(hit((1, 1)))
    match = played(*items, **setting)
    rolls = of_kind(match, "block")
    names = {"a": "turnover", "b": "both_down", "p": "push", "k": "knockdown"}
    assert [(roll.outcome, roll.result) for roll in rolls] == [(names[e], names[e]) for e in faces]
    assert {tuple(o.ways for o in roll.odds.outcomes) for roll in rolls} == {
        tuple(map(faces.count, "abpk"))
    }


@pytest.mark.parametrize("how", ["blockProneForSpp", "blockStunnedForSpp"])
def test_a_fall_with_a_suffix_is_a_knockdown(how):
    thrown, armour = played(acts(), *block(6), hit((1, 1), how=how)).rolls
    assert (thrown.result, armour.cause, armour.source) == ("knockdown", "block", thrown.index)


def test_loner_from_bad_habits_lasts_as_long_as_the_prayer():
    loner = report("reRoll", playerId=HITTER, reRollSource="Loner", roll=3, successful=True)
    ended = change("fieldModelRemovePrayer", HITTER, "BAD_HABITS")
    match = played(prayer("BAD_HABITS", HITTER), loner, ended, loner, rules="2020")
    assert [roll.target for roll in match.rolls] == [2, 4]


def test_a_snack_and_greasy_cleats_slow_a_player():
    rush = check("goForItRoll", 2, 2, VICTIM)
    match = played(rush, SNACK, rush, prayer("GREASY_CLEATS", VICTIM), rush)
    assert [roll.position.piece(VICTIM).movement for roll in match.rolls] == [6, 5, 4]


@pytest.mark.parametrize(("minimum", "target"), [(2, 4), (3, 5)])
def test_breath_is_judged_by_whether_the_target_goes_down(minimum, target):
    def breath(die):
        status = "PRONE" if die >= target else "NO_EFFECT" if die >= minimum else "FAILURE"
        return check("breatheFire", die, minimum, status=status) | {"successful": die == 6}

    match = played(*map(breath, range(1, 7)))
    assert [roll.outcome == "passed" for roll in match.rolls] == [d >= target for d in range(1, 7)]
    assert match.disagreements == ()


@pytest.mark.parametrize(
    ("rules", "turn", "target"), [("2020", 3, 5), ("2025", 3, 3), ("2025", 6, 6), ("2025", 1, None)]
)
def test_the_target_for_a_rock_at_a_staller(rules, turn, target):
    match = played(report("throwAtStallingPlayer", playerId=HITTER, roll=6), rules=rules, turn=turn)
    assert [(roll.side, roll.target) for roll in match.rolls] == [(1, target)]
    assert throws(luckstats.read(write(match).encode())) == throws(match)


def test_an_older_log_has_stalling_with_no_target():
    (roll,) = luckstats.read(log("Home,stalling,5,").encode()).rolls
    assert (roll.dice, roll.odds) == ((5,), None)


@pytest.mark.parametrize(
    ("rules", "corner", "dice"),
    [("2025", [25, 14], (3, 4)), ("2025", [25, 13], (2, 3, 4)), ("2020", [25, 14], (2, 3, 4))],
)
def test_a_throw_in_is_on_a_d3_only_from_a_corner_in_2025(rules, corner, dice):
    thrown = report("throwIn", directionRoll=2, distanceRoll=[3, 4])
    match = played(command(thrown, animation={"startCoordinate": corner}), rules=rules)
    assert [roll.dice for roll in match.rolls] == [dice]


@pytest.mark.parametrize(
    ("rules", "fields", "dice"),
    [
        ("2016", {"rolls": [5]}, [(5,)]),
        ("2020", {"distance": 2}, []),
        ("2025", {"distance": 5}, [(5,)]),
    ],
)
def test_a_swoop_by_edition(rules, fields, dice):
    match = played(report("swoopPlayer", **fields), rules=rules)
    assert ([roll.dice for roll in match.rolls], match.not_counted) == (dice, ())


# Links


def test_a_blocks_reroll_is_not_taken_for_the_next_rushs():
    again = report("reRoll", playerId=HITTER, reRollSource="Team ReRoll", successful=True)
    rush = check("goForItRoll", 2, 2)
    match = played(acts(), rush, *block(1)[:2], again, *block(3), rush)
    assert [roll.reroll for roll in match.rolls] == [False, False, True, False]


@pytest.mark.parametrize(
    ("then", "overturned"),
    [
        (hit((1, 1), how="dropDodge", victim=HITTER, by=None), True),
        (check("dodgeRoll", 6, 5, reRolled=True), True),
        (check("dodgeRoll", 6, 3), False),
    ],
)
def test_diving_tackle_shows_only_in_what_follows_in_2025(then, overturned):
    tackle = uses("Diving Tackle", "stopOpponent", VICTIM)
    dodge, _ = played(acts(), check("dodgeRoll", 3, 3), tackle, then).rolls
    assert (dodge.outcome, dodge.detail.overturned) == ("passed", overturned)


def multiple_block(*items, first=(1, 1), second=(6, 3), own_choice=True):
    entries = [
        {"playerId": VICTIM, "blockRoll": list(first), "nrOfDice": 2, "isOwnChoice": True},
        {"playerId": OTHER, "blockRoll": list(second), "nrOfDice": 2, "isOwnChoice": own_choice},
    ]
    dialog = change("gameSetDialogParameter", None, {"blockRolls": entries})
    return played(acts(action="multipleBlock"), dialog, dialog, *items, END)


@pytest.mark.parametrize(("loner", "rerolls"), [(5, [("stumble", "push")]), (1, [])])
def test_a_multiple_blocks_first_dice_come_from_its_dialog(loner, rerolls):
    standing = [5, 3] if rerolls else [1, 1]
    match = multiple_block(
        report("block", defenderId=VICTIM),
        report("reRoll", playerId=HITTER, reRollSource="Team ReRoll"),
        report("reRoll", playerId=HITTER, reRollSource="Loner", roll=loner, successful=loner > 3),
        report("blockRoll", blockRoll=standing, defenderId=VICTIM),
        choice([6, 3], 1, OTHER),
        choice(standing),
        own_choice=False,
    )
    rolls = of_kind(match, "block")
    assert [roll.faces for roll in rolls] == [("skull", "skull"), *rerolls, ("pow", "push")]
    assert [roll.replaces for roll in rolls if roll.reroll] == [rolls[0].index] * len(rerolls)
    assert (rolls[-1].detail.defender_chooses, match.not_counted) == (True, ())


def test_each_fall_in_a_multiple_block_follows_its_own_block():
    falls = hit((1, 1), victim=HITTER, by=VICTIM), hit((1, 1), victim=OTHER)
    match = multiple_block(choice([1, 1]), choice([6, 3], defender=OTHER), *falls)
    skulls, pow, own_armour, their_armour = match.rolls
    assert (skulls.result, skulls.turnover, own_armour.source) == ("turnover", True, skulls.index)
    assert (pow.result, pow.turnover, their_armour.source) == ("knockdown", False, pow.index)


# Turnovers

CARRYING = (
    change("fieldModelSetBallCoordinate", None, [12, 7]),
    change("fieldModelSetBallMoving", None, False),
)
FOUL = hit((2, 2), how="foul"), report("referee", foulingPlayerBanned=True)


@pytest.mark.parametrize(
    ("items", "expected"),
    [
        ((*FOUL, state(HITTER, 13)), [("sending_off", 0)]),
        ((*FOUL, check("argueTheCall", 6, 6)), [("sending_off", 0)]),
        ((*FOUL, check("bribesRoll", 6, 2)), []),
        (
            (hit((1, 2), how="foul"), report("biasedRef", roll=5, foulingPlayerBanned=True)),
            [("sending_off", None)],
        ),
        ((check("passRoll", 2, 4, bomb=True),), []),
        ((hit((1, 2), how="bomb", victim=MATE),), [("other", None)]),
        (
            (check("passRoll", 1, 4, fumble=True), check("catchRoll", 6, 3, MATE)),
            [("failed_roll", 0)],
        ),
        (
            (
                *CARRYING,
                check("interceptionRoll", 6, 6, VICTIM),
                change("fieldModelSetBallCoordinate", None, [13, 7]),
            ),
            [("other", None)],
        ),
    ],
)
def test_turnovers_and_their_causes(items, expected):
    match = played(acts(), *items, END)
    assert [(event.cause, event.roll) for event in match.events_of(Turnover)] == expected


@pytest.mark.parametrize(("rush", "turnovers"), [(1, [True, False]), (2, [False, False])])
def test_a_kickoffs_free_moves_end_on_a_fall_and_not_on_the_kick_landing(rush, turnovers):
    def mode(name):
        return change("gameSetTurnMode", None, name)

    kick = mode("setup"), mode("kickoff"), report("kickoffResult")
    free_moves = mode("blitz"), acts(action="move"), check("goForItRoll", rush, 2), mode("kickoff")
    match = played(*kick, *free_moves, check("catchRoll", 1, 3, MATE), END)
    assert [roll.turnover for roll in match.rolls] == turnovers
    assert [ending.turnover for ending in turn_endings(match)] == [None]


def test_a_casualty_is_not_sent_off_as_well():
    match = played(hit((6, 6), (6, 6), state=8), state(VICTIM, 8), state(VICTIM, 13))
    assert [event.to for event in match.events_of(Departure)] == ["casualty"]


def test_a_shoot_out_is_no_touchdown():
    shoot_out = report("penaltyShootout", rollHome=5, rollAway=2)
    over = change("gameSetTurnMode", None, "endGame")
    match = played(over, command(shoot_out, change("teamResultSetScore", "home", 1)), rules="2016")
    assert ([roll.dice for roll in match.rolls], match.touchdowns) == ([(5,), (2,)], ())


# The reader checks itself


def disagreements(match):
    return [(entry.kind, entry.why, entry.count) for entry in match.disagreements]


def test_an_unknown_modifier_is_named_and_the_games_result_stands():
    decided = hit((4, 4), (3, 4), state=5, armorModifiers=["Zeal"], injuryModifiers=["Spite"])
    match = played(decided, hit((1, 1), armorModifiers=["Awe"]))
    assert [roll.outcome for roll in match.rolls] == ["broken", "ko", "held"]
    assert disagreements(match) == [
        ("armour", "an unknown modifier, Zeal", 1),
        ("injury", "an unknown modifier, Spite", 1),
    ]
    assert [notice.split('"')[1] for notice in match.notices] == ["Zeal", "Spite", "Awe"]


@pytest.mark.parametrize("name", ["Ram", "Toxin Connoisseur", "DwarvenScourge"])
def test_a_stars_bonus_after_the_throw_leaves_the_bare_dice_judged(name):
    hits = [as_the_game_writes(dice, 9, {name: 1}) for dice in PAIRS]
    match = played(*hits)
    rolls = of_kind(match, "armour")
    assert [roll.outcome == "broken" for roll in rolls] == [sum(dice) >= 9 for dice in PAIRS]
    assert disagreements(match) == [("armour", f"{name} was added after the throw", 5)]
    assert match.notices == ()


def test_a_card_is_named_as_the_cause():
    charm = change("fieldModelAddCard", VICTIM, "Lucky Charm")
    match = played(charm, hit((6, 6)), rules="2016")
    assert disagreements(match) == [("armour", "the card Lucky Charm", 1)]


def test_a_block_that_ends_as_no_die_allows_is_a_disagreement():
    saved = check("steadyFootingRoll", 6, 6, VICTIM)
    match = played(acts(), *block(6), saved, acts(), *block(6))
    assert disagreements(match) == [
        ("block", "Steady Footing kept a player up", 1),
        ("block", "", 1),
    ]


def test_newer_rules_are_read_as_the_newest_and_say_so():
    match = played(check("dodgeRoll", 3, 3), rules="2031")
    assert (match.edition, len(match.rolls)) == ("2025", 1)
    assert "(2031)" in match.notices[0]
    assert b"does not know yet" in luckstats.render_report(luckstats.score(match))


@pytest.mark.parametrize(
    ("item", "cause"),
    [
        (check("dodgeRoll", 3, 3) | {"roll": "3"}, "`roll` should hold a whole number"),
        (check("dodgeRoll", 3, 3) | {"playerId": [1]}, "`playerId` should hold text"),
        (hit((1, 1), armorModifiers="Claws"), "`armorModifiers` should hold a list"),
        (report("blockRoll", blockRoll=[7]), "`blockRoll` should hold dice from 1 to 6"),
        (change("fieldModelSetBallCoordinate", None, [1]), "should hold two whole numbers"),
        ({"reportList": {"reports": [7]}}, "`reports` should hold an object"),
        ({"reportList": 7}, "a command does not hold lists"),
    ],
)
def test_a_damaged_field_is_named(item, cause):
    with pytest.raises(luckstats.ReadError, match=cause):
        luckstats.read(json.dumps(document(item)).encode())


def test_too_many_players_are_refused():
    replay = document()
    replay["game"]["teamAway"]["playerArray"] = [{"playerId": str(n)} for n in range(200)]
    with pytest.raises(luckstats.ReadError, match="limit of 100 players"):
        luckstats.read(json.dumps(replay).encode())
