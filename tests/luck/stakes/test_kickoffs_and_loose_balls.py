"""The dice that are not among a match's judged rolls: their odds, and what they lead to."""

from collections import Counter, defaultdict
from dataclasses import replace
from itertools import product
from zipfile import ZipFile

import pytest
from scipy.stats import binom, norm

import luckstats
from luckstats.luck.stakes.outcomes import kickoffs, landing, loose_ball
from luckstats.luck.stakes.outcomes.complete_positions import PositionCompleter
from luckstats.luck.stakes.tree import Decision
from luckstats.model import BallMove, Flight, Kickoff, KickoffResult, Square
from tests.support.fumbbl_scenes import acts, change, check, command, played, report
from tests.support.helpers import REAL, needs_shared, real, real_names, slow_but

ONE_OF_EACH = ["bb3/bb3-3.bbr", "bb2/bb2-2.bbrz", "fumbbl/2016-3-conceded.gz"]
THE_OTHERS = [
    pytest.param(name, marks=pytest.mark.slow)
    for name in real_names("bb3", "bb2", "fumbbl")
    if name not in ONE_OF_EACH
]


def thrown(match):
    return kickoffs.throws(match, PositionCompleter(match)) + loose_ball.throws(
        match, PositionCompleter(match)
    )


def of(match, what):
    return [throw for throw in thrown(match) if (throw.what or throw.kind) == what]


def ways(throw):
    return {branch.outcome: branch.ways for branch in throw.branches}


def leads_to(throw, outcome=None):
    return next(b.leads_to for b in throw.branches if b.outcome == (outcome or throw.came_up))


def standing(position):
    sides = Counter(piece.side for piece in position.pieces if piece.state == "standing")
    return sides[0], sides[1]


def ball_at(x, y):
    return change("fieldModelSetBallCoordinate", None, [x, y])


def kicked(*then, aim=(19, 7), dice=(4, 5), **setting):
    """Home kicks, and the ball goes one square north."""
    end = [aim[0], aim[1] - 1]
    return played(
        report(
            "kickoffScatter", ballCoordinateEnd=end, scatterDirection="North", rollScatterDistance=1
        ),
        report("kickoffResult", kickoffRoll=list(dice), kickoffResult="Quick Snap"),
        *then,
        **setting,
    )


@pytest.mark.parametrize("start", [(12, 7), (0, 0), (24, 1)])
def test_a_scatter_has_the_odds_of_every_path(start):
    steps = [step for step in product((-1, 0, 1), repeat=2) if step != (0, 0)]
    ends = Counter()
    for path in product(steps, repeat=3):
        (x, y), out = start, False
        for across, up in path:
            x, y = x + across, y + up
            out |= not (0 <= x < 26 and 0 <= y < 15)
        ends[None if out else (x, y)] += 1
    assert landing.scatter_ways(Square(*start), 3) == ends


@pytest.mark.parametrize(
    ("aim", "touchbacks"),
    [((19, 7), 0), ((13, 7), 3 * 6), ((25, 14), 5 * 6), ((16, 7), 3 * 3)],
)
def test_a_kicks_chance_of_a_touchback(aim, touchbacks):
    [kick] = of(kicked(aim=aim), "kick")
    assert sum(ways(kick).values()) == 48
    assert ways(kick).get("touchback", 0) == touchbacks


def test_a_kicker_with_kick_chooses_after_the_dice():
    [kick] = of(kicked(skills={"mate": ["Kick"]}, rules="2016"), "kick")
    assert all(isinstance(branch.leads_to, Decision) for branch in kick.branches)


@pytest.mark.parametrize(
    ("rules", "seven", "eleven"),
    [
        ("2016", "changing_weather", "throw_a_rock"),
        ("2020", "brilliant_coaching", "officious_ref"),
        ("2025", "brilliant_coaching", "dodgy_snack"),
    ],
)
def test_each_edition_has_its_own_table(rules, seven, eleven):
    [table] = of(kicked(rules=rules, dice=(5, 6)), "table")
    assert (table.came_up, ways(table)[eleven], ways(table)[seven]) == (eleven, 2, 6)
    blitz, snap = leads_to(table, "blitz"), leads_to(table, "quick_snap")
    assert (blitz.position.active, blitz.position.turns, blitz.favour) == (0, (3, 2), ("blitz", 0))
    assert (snap.position.active, snap.position.turns) == (1, (3, 3))


def test_fame_shifts_a_roll_off():
    match = played(
        report("spectators", fameHome=1, fameAway=0),
        report("kickoffResult", kickoffRoll=[3, 3], kickoffResult="Cheering Fans"),
        report("extraReRoll", rollHome=1, rollAway=2),
        rules="2016",
    )
    [contest] = of(match, "cheering_fans")
    assert (ways(contest), contest.came_up) == ({"home": 6, "tie": 2, "away": 1}, "tie")


def test_a_failed_pickups_bounce_leads_to_the_next_turn():
    match = played(
        ball_at(12, 7),
        acts(action="move"),
        check("pickUpRoll", 1, 3),
        command(report("scatterBall", directionArray=["North"]), ball_at(12, 6)),
    )
    [bounce] = of(match, "bounce")
    assert list(ways(bounce).values()) == [1] * 8
    rests = leads_to(bounce).position
    assert (rests.ball, rests.carrier, rests.active) == ((12, 6), None, 1)
    # Agility 3+, with 1 for a bounce and 1 for the one marker.
    (chance, caught), _ = leads_to(bounce, "13,7").branches
    assert (chance, caught.position.possession) == (pytest.approx(2 / 6), 1)


@needs_shared
@pytest.mark.parametrize(
    "name", ["season/010.gz", "season/087.gz", "season/039.gz", *ONE_OF_EACH, *THE_OTHERS]
)
def test_a_kickoffs_last_leaf_has_the_first_turns_clock_and_players(name):
    """The three of the season have a Riot each way, and a touchdown in the other side's turn."""
    match = real(name)
    tables = of(match, "table")
    assert [table.came_up for table in tables] == [e.result for e in match.events_of(KickoffResult)]
    for table, drive in zip(tables, match.drives, strict=True):
        if not drive.turns or table.came_up == "blitz":
            continue
        first = drive.turns[0]
        later = [t for t in of(match, table.came_up) if table.after <= t.after <= first.after]
        leaf = leads_to([table, *later][-1])
        assert (leaf.position.active, leaf.position.turns) == (first.side, first.position.turns)
        if table.came_up == "pitch_invasion":
            assert standing(leaf.position) == standing(first.position)


@needs_shared
def test_an_invasion_that_stuns_seven_of_nine():
    home, away = of(real("training/013.gz"), "pitch_invasion")
    assert (home.came_up, away.came_up) == ("7", "2")
    for throw, players, chance in ((home, 9, 3 / 6), (away, 11, 1 / 6)):  # away has 2 FAME
        odds = [count / 6**players for count in ways(throw).values()]
        assert odds == pytest.approx(binom.pmf(range(players + 1), players, chance))


@needs_shared
def test_only_the_toss_before_overtime_has_a_stake():
    [toss] = of(real("fumbbl/2016-4-overtime.gz"), "toss")
    assert (toss.kind, ways(toss)) == ("coin_toss", {"home": 1, "away": 1})
    choice = leads_to(toss, "away")
    starts = [(o.position.half, o.position.score, o.position.receiving) for o in choice.options]
    assert (choice.side, starts) == (1, [(3, (1, 1), 0), (3, (1, 1), 1)])


@needs_shared
@pytest.mark.parametrize("name", ONE_OF_EACH)
def test_no_branch_depends_on_where_the_ball_went_or_on_what_followed(name):
    match = real(name)
    whole = {(t.after, t.kind, t.what, t.branches) for t in thrown(match)}
    checked = 0
    for at, event in enumerate(match.events):
        if isinstance(event, BallMove) and event.how not in (Flight.PASS, Flight.HAND_OFF):
            elsewhere = replace(event, to=event.start and landing.shifted(event.start, (0, 1), 1))
            rolls = match.rolls[: event.after + (event.how == Flight.THROW_IN)]
            cut = replace(match, events=(*match.events[:at], elsewhere), rolls=rolls)
            for throw in thrown(cut):
                assert (throw.after, throw.kind, throw.what, throw.branches) in whole
                checked += throw.after == event.after
    assert checked > len(match.events_of(Kickoff))


def surprises(throws):
    """For each sort of throw and each place among its branches, how far the count is off, in z."""
    gaps, variances = defaultdict(float), defaultdict(float)
    for throw in throws:
        total = sum(ways(throw).values())
        for at, branch in enumerate(throw.branches):
            named = branch.outcome.replace(",", "").replace(" ", "").replace("_", "").isalpha()
            key = throw.kind, throw.what, branch.outcome if named else at
            chance = branch.ways / total
            gaps[key] += (branch.outcome == throw.came_up) - chance
            variances[key] += chance * (1 - chance)
    return {key: gap / variances[key] ** 0.5 for key, gap in gaps.items() if variances[key] > 3}


@needs_shared
@pytest.mark.slow
@pytest.mark.parametrize("folders", [("bb3", "bb2"), ("fumbbl",), ("season", "training")])
def test_outcomes_come_up_at_their_odds(folders):
    throws = [throw for name in real_names(*folders) for throw in thrown(real(name))]
    found = surprises(throws)
    limit = norm.isf(0.005 / len(found))
    assert {key: z for key, z in found.items() if abs(z) > limit} == {}
    # A reader that left out the bounces in one direction would be caught.
    if len(throws) > 1000:
        kept = [throw for throw in throws if throw.came_up != throw.branches[0].outcome]
        assert min(surprises(kept).values()) < -limit


@needs_shared
@pytest.mark.parametrize("competition", slow_but([1, 2, 3], 2))
def test_a_blood_bowl_2_knockout_has_overtime(competition):
    with ZipFile(REAL / "bb2" / "bb2-1.bbrz") as archive:
        text = archive.read(archive.namelist()[0])
    field = b"<IdCompetitionTypes>%d"
    match = luckstats.read(text.replace(field % 1, field % competition))
    assert match.turns[0].position.overtime_if_drawn is (competition == 2)
