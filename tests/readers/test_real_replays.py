import json
import zipfile
from collections import Counter, defaultdict
from xml.etree import ElementTree

import pytest

import luckstats
from luckstats.games.blood_bowl import damage, targets
from luckstats.games.blood_bowl.editions import EDITIONS
from luckstats.games.catalogue import BLOCK_DIE, D6
from luckstats.luck.figure import luck
from luckstats.luck.match import overall
from luckstats.luck.match.flow import block_flow
from luckstats.readers.logs.roll_log.writer import write
from luckstats.report.match.page import match_page
from tests.support.helpers import REAL, needs_shared, real, real_names

pytestmark = [needs_shared, pytest.mark.slow]

EVERY = real_names("bb3", "bb2", "fumbbl", "season")

# expected.json leaves Dirty Player off the armour roll in Blood Bowl 2; the rules and the format's
# notes put it on. This side fouled with it four times, needing 5, 5, 3 and 8 without it.
CORRECTIONS = {("bb2/bb2-3.bbrz", 1, "armour_expected"): (3 + 3 + 1 + 6) / 36}
# It also leaves Mighty Blow off against a chainsaw's carrier. These needed 5 and 5; 6; and 6.
CORRECTIONS |= {
    ("fumbbl/2016-1-failed-loner.gz", 0, "armour_expected"): (3 + 3) / 36,
    ("season/026.gz", 1, "armour_expected"): 4 / 36,
    ("season/095.gz", 0, "armour_expected"): 4 / 36,
}
# And it gives four stabs the Stunty table, which FUMBBL's source does not: 10½ in 36, not 15½.
CORRECTIONS |= {("season/052.gz", 0, "injury_expected"): -4 * 5 / 36}
MAY_HAVE_NO_RESULT = {("bb2", "injury"), ("bb2", "interception"), ("fumbbl", "injury")}
"""The only rolls whose result a game sometimes leaves unsaid."""


def measured(side):
    found = {"block_faces": list(side.overall.block.counts), "blocks": side.blocking.blocks}
    found["d6_faces"] = list(side.overall.d6.counts)
    for kind, tally in side.actions.kinds.items():
        found |= {f"{kind}_{word}": tally.successes for word in ("passed", "broken", "successes")}
        found |= {kind: tally.rolls, f"{kind}_expected": tally.expected}
    for name, result in side.blocking.results.items():
        found |= {f"result_{name}": result.count, f"result_{name}_expected": result.expected}
    named = {"d6_pool": side.overall.d6.luck, "block_pool": side.overall.block.luck}
    named |= {"actions": side.actions.luck, "block_luck": side.blocking.luck}
    named |= {"d6_odds": side.overall.d6.odds, "block_odds": side.overall.block.odds}
    for name, figure in named.items():
        found |= {f"{name}_{field}": getattr(figure, field, None) for field in ("p", "direction")}
    return found | {"action_rolls": side.actions.luck and side.actions.luck.rolls}


@pytest.mark.parametrize("name", EVERY)
def test_it_agrees_with_expected_json(name):
    expected = json.loads((REAL / "expected.json").read_text("utf-8"))[name]
    analysis = luckstats.score(real(name))
    for side, wanted in enumerate(expected["sides"]):
        found = measured(analysis.sides[side])
        for field, value in wanted.items():
            if isinstance(value, float):
                value = pytest.approx(value + CORRECTIONS.get((name, side, field), 0), abs=1e-5)
            assert found.get(field, 0) == value, (side, field)
    if "verdict_p" in expected:
        assert analysis.verdict.p == pytest.approx(expected["verdict_p"])
        assert analysis.verdict.direction == expected["verdict_direction"]


@pytest.mark.parametrize("name", EVERY)
def test_our_rules_give_the_games_own_result(name):
    match = real(name)
    for roll in match.rolls:
        if roll.kind == "armour":
            ours = targets.armour_outcome(sum(roll.dice), roll.target)
        elif roll.kind == "injury":
            total = sum(roll.dice) + roll.detail.modifier
            ours = damage.injury_outcome(total, roll.detail.victim_skills, EDITIONS[match.edition])
        elif roll.target:
            ours = targets.check_outcome(roll.dice[0], roll.target)
        else:
            continue
        if roll.result or (match.format, roll.kind) not in MAY_HAVE_NO_RESULT:
            assert ours == roll.result, roll


@pytest.mark.parametrize("folders", ["bb2", "fumbbl season"])
def test_most_injuries_have_the_games_own_result(folders):
    matches = map(real, real_names(*folders.split()))
    given = [
        bool(roll.result) for match in matches for roll in match.rolls if roll.kind == "injury"
    ]
    assert sum(given) > 0.8 * len(given)


@pytest.mark.parametrize("name", EVERY)
def test_it_gives_a_page_whose_flows_add_up(name):
    match = real(name)
    assert b"Where they ended up" in match_page(luckstats.score(match), site_root="")
    for side in (0, 1):
        flow = block_flow(roll for roll in match.rolls if roll.side == side)
        for node in flow.nodes:
            entering = sum(count for (_, to), count in flow.links.items() if to == node.stage)
            leaving = sum(count for (start, _), count in flow.links.items() if start == node.stage)
            assert entering == node.count or node.stage.column == 0
            if node.stage.outcome in ("", "knockdown", "both_down", "broken", "crowd"):
                assert leaving == node.count, node


# A log has plays too, but without the swings, skills and rerolls in hand that positions give.
ONLY_IN_A_REPLAY = (
    "format", "headline", "stakes", "turns", "plays", "players", "disagreements", "notices",
    "review", "conceded",
)  # fmt: skip


@pytest.mark.parametrize("name", EVERY)
def test_its_roll_log_reads_back_to_the_same_figures(name):
    original = real(name)
    copy = luckstats.read(write(original).encode())
    as_json = [
        luckstats.to_json(luckstats.score(match)) | dict.fromkeys(ONLY_IN_A_REPLAY)
        for match in (original, copy)
    ]
    assert as_json[0] == as_json[1]
    assert write(copy) == write(original)


@pytest.mark.parametrize(("folders", "allowed"), [("bb3", 0), ("bb2", 0), ("fumbbl season", 0.001)])
def test_hardly_any_dice_go_uncounted(folders, allowed):
    matches = list(map(real, real_names(*folders.split())))
    dice = sum(len(roll.dice + roll.faces) for match in matches for roll in match.rolls)
    assert sum(entry.count for match in matches for entry in match.not_counted) <= allowed * dice


@pytest.mark.parametrize("folders", ["bb3", "bb2", "fumbbl season"])
def test_the_block_model_mostly_picks_what_the_coach_picked(folders):
    agreement = Counter()
    for match in map(real, real_names(*folders.split())):
        throws = [roll for roll in match.rolls if roll.faces]
        for roll, following in zip(throws, [*throws[1:], None], strict=False):
            if not roll.reroll and not (following and following.reroll):
                agreement[roll.outcome == roll.result] += 1
    print(f"{folders}: {agreement[True]} of {agreement.total()} unrerolled blocks")
    assert agreement[True] / agreement.total() > 0.97


def test_the_pooled_season_looks_fair_in_every_part():
    skills = ("mighty_blow", "claws", "dirty_player", "break_tackle", "stunty", "thick_skull")
    matches, parts = list(map(real, real_names("season"))), defaultdict(list)
    for match in matches:
        owned = {player.id: player.skills for player in match.players}
        for roll in (roll for roll in match.rolls if roll.odds):
            parts[roll.kind].append(roll)
            for role, player in (("by", roll.player), ("against", roll.opponent)):
                for skill in owned.get(player, set()) & set(skills):
                    parts[role, skill].append(roll)
                    parts[role, skill, roll.kind].append(roll)
    assert all(("by", skill) in parts and ("against", skill) in parts for skill in skills)
    assert {part: luck(rolls).p for part, rolls in parts.items() if luck(rolls).p < 0.001} == {}
    for die, field in ((D6, "dice"), (BLOCK_DIE, "faces")):
        pool = overall.pool(
            die, (face for m in matches for r in m.rolls for face in getattr(r, field))
        )
        assert min(pool.luck.p, pool.odds.p) >= 0.001


BB2_KINDS = {
    1: "rush", 2: "dodge", 6: "stand_up", 7: "pickup", 9: "catch", 12: "pass", 17: "ko_recovery",
    20: "bone_head", 21: "really_stupid", 22: "wild_animal", 23: "loner", 36: "leap",
    40: "take_root",
}  # fmt: skip


@pytest.mark.parametrize("name", real_names("bb2"))
def test_blood_bowl_2_agrees_with_its_own_totals(name):
    with zipfile.ZipFile(REAL / name) as archive:
        result = ElementTree.fromstring(archive.read(archive.namelist()[0])).find(".//MatchResult")
    match = real(name)

    def summed(coach, field):
        rows = [entry.text.strip("()").split(",") for entry in coach.iter(field) if entry.text]
        return [sum(map(int, column)) for column in zip(*rows, strict=True)]

    for side, (which, coach) in enumerate(
        zip(("Home", "Away"), result.iter("CoachResult"), strict=True)
    ):
        own = [roll for roll in match.rolls if roll.side == side]
        suffered = [roll for roll in match.rolls if roll.side != side]
        assert sum(bool(r.faces) and not r.reroll for r in own) == int(
            result.findtext(f"Row/{which}InflictedTackles")
        )
        assert sum(r.kind == "injury" for r in suffered) == int(
            result.findtext(f"Row/{which}SustainedInjuries", "0")
        )
        if coach.find(".//DicesStat") is None:  # clients 2.x
            continue
        theirs = Counter()
        for row in coach.iter("RowRollStatistics"):
            for field in ("Success", "Failure"):
                theirs[int(row.findtext("RollType")), field] += int(row.findtext(field, "0"))
        for code, kind in BB2_KINDS.items():
            ours = Counter(roll.outcome for roll in own if roll.kind == kind)
            assert (ours["passed"], ours["failed"]) == (
                theirs[code, "Success"],
                theirs[code, "Failure"],
            ), kind
        armour = Counter(roll.outcome for roll in suffered if roll.kind == "armour")
        assert (armour["held"], armour["broken"]) == (theirs[3, "Success"], theirs[3, "Failure"])
        faces = list(luckstats.score(match).sides[side].overall.block.counts)
        faces[1] += (name, side) == (
            "bb2/bb2-5.bbrz",
            1,
        )  # the game counts one twice, after a Loner
        assert faces == summed(coach, "BlockDistrib")
