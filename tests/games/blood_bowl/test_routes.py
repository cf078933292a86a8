"""Routes against brute force: every path and every face of every die, on small boards."""

import random
from functools import cache

import pytest

from luckstats.games.blood_bowl import plays, routes
from luckstats.games.blood_bowl.board import Board
from luckstats.games.blood_bowl.plays import Part, Step
from luckstats.model import Action, PlayerState, Square
from tests.support import exact_routes
from tests.support.boards import SCENES, around, carrying, piece, position


def brute_force(at, runner, prize):
    """`prize(square, moved)` gives the rolls that end the run there, or None."""
    asked, skills = Board(at), runner.skills
    limit = runner.movement + 2 + ("sprint" in skills)
    pro = (7 - asked.edition.pro_target) / 6
    loner = 0.5 if "loner" in skills else 1

    @cache
    def die(target, bonus, skill, team, has, then, may_reroll=True):
        reroll = [0]
        for open_, chance, left in (
            (skill in has, 1, (team, has - {skill})),
            (team, loner, (team - 1, has)),
            ("pro" in has, pro, (team, has - {"pro"})),
        ):
            if may_reroll and open_:
                reroll.append(chance * die(target, bonus, skill, *left, then, may_reroll=False))
        total = 0
        for face in range(1, 7):
            options = list(reroll)
            if face == 6 or (face > 1 and face >= target):
                options.append(then(team, has))
            elif face > 1 and face + bonus >= target and "break_tackle" in has:
                options.append(then(team, has - {"break_tackle"}))
            total += max(options) / 6
        return total

    @cache
    def best(square, moved, team, has):
        rolls = prize(square, moved)
        options = [0 if rolls is None else plays.chance((Part(rolls, has),), team, at.edition)]
        if moved < limit and (square != at.ball or square == runner.square):
            free = (to for to in around(square) if asked.at(to) in (None, runner))
            options += [step(square, to, moved + 1)(team, has) for to in free]
        return max(options)

    @cache
    def step(square, to, moved):
        markers = asked.markers(square, 0)

        def arrive(team, has):
            return best(to, moved, team, has)

        @cache
        def dodge(team, has):
            if not markers:
                return arrive(team, has)
            skill = "" if any("tackle" in each.skills for each in markers) else "dodge"
            target = asked.dodge(runner, square, to).total
            return die(target, asked.break_tackle(runner), skill, team, has, arrive)

        def rush(team, has):
            return die(asked.rush(runner).total, 0, "sure_feet", team, has, dodge)

        return rush if moved > runner.movement else dodge

    team = min(at.rerolls[0], 1) if at.edition == "2016" else at.rerolls[0]
    if runner.state == PlayerState.PRONE:
        return die(
            4, 0, "", team, skills, lambda *left: best(runner.square, runner.movement, *left)
        )
    return best(runner.square, 0, team, skills)


@pytest.mark.parametrize("number", range(len(SCENES)))
def test_a_route_is_the_best_of_all_paths(number):
    runner, opponents, goal, fields = SCENES[number]
    if number % 4 == 0:
        runner = runner._replace(state=PlayerState.PRONE)
    at = position(runner, *opponents, **fields)
    found = routes.route(at, runner, goal)
    best = brute_force(at, runner, lambda square, _: () if square == goal else None)
    assert found.chance == pytest.approx(best, abs=1e-12)
    assert found.path[-1:] == ((goal,) if best else ())


@pytest.mark.parametrize("number", range(len(SCENES)))
def test_the_path_has_the_chance_where_there_are_no_rerolls(number):
    runner, opponents, goal, _ = SCENES[number]
    runner = runner._replace(skills=frozenset(), movement=4)
    at = position(runner, *opponents)
    found, asked, chance, here = routes.route(at, runner, goal), Board(at), 1, runner.square
    for moved, to in enumerate(found.path, 1):
        assert here.steps_to(to) == 1
        assert not asked.at(to)
        chance *= 5 / 6 if moved > 4 else 1
        chance *= (7 - asked.dodge(runner, here, to).target) / 6 if asked.markers(here, 0) else 1
        here = to
    assert (here, found.chance) == (goal, pytest.approx(chance))


def test_many_runs_to_score_at_once():
    scenes = [carrying(runner, *others, **fields) for runner, others, _, fields in SCENES]
    best = [
        brute_force(at, at.pieces[0], lambda square, _: () if square.x == 25 else None)
        for at in scenes
    ]
    assert routes.scoring_runs(scenes * 2) == pytest.approx(best * 2, abs=1e-12)


@pytest.mark.slow
def test_many_pickups_at_once():
    scenes = [position(one, *others, ball=ball, **fields) for one, others, ball, fields in SCENES]
    for at, found in zip(scenes, exact_routes.best_pickups(scenes), strict=True):
        rolls = {at.ball: (Step("pickup", Board(at).pickup(at.pieces[0], at.ball).target),)}
        best = brute_force(at, at.pieces[0], lambda square, _, rolls=rolls: rolls.get(square))
        assert found.chance == pytest.approx(best, abs=1e-12)


@pytest.mark.slow
def test_many_blitzes_at_once():
    scenes = [
        position(one, *others, ball=others[0].square, carrier=others[0].player, **fields)
        for one, others, _, fields in SCENES
    ]
    for at, found in zip(scenes, exact_routes.best_blitzes(scenes), strict=True):

        def prize(square, moved, at=at):
            runner, carrier = at.pieces[:2]
            if square.steps_to(at.ball) != 1:
                return None
            if moved >= runner.movement + 2 + ("sprint" in runner.skills):
                return None
            asked = Board(at).after_move(runner, square)
            block = asked.block(asked.at(square), carrier, blitz=True)
            dice = -block.dice if block.defender_chooses else block.dice
            rush = (Step("rush", asked.rush(runner).target),) * (moved >= runner.movement)
            return (*rush, Step("block", dice=dice, faces=frozenset({"pow", "stumble"})))

        assert found.chance == pytest.approx(brute_force(at, at.pieces[0], prize), abs=1e-12)


def test_range_counts_sprint_standing_up_and_the_movement_used():
    def chance(x, skills="", moved=0, **fields):
        runner = piece(0, x, 7, skills, **fields)
        return routes.scoring_runs([carrying(runner, moved=((runner.player, moved),))])[0]

    assert (chance(19), chance(17), chance(16)) == (1, pytest.approx(25 / 36), 0)
    assert chance(16, "sprint") == pytest.approx(125 / 216)
    assert (chance(24, moved=7), chance(24, moved=8)) == (pytest.approx(5 / 6), 0)
    assert chance(21, state=PlayerState.PRONE) == pytest.approx(5 / 6)
    assert chance(21, "jump_up", state=PlayerState.PRONE) == 1
    assert chance(24, rooted=True) == chance(24, can_act=False) == 0
    assert chance(24, strength=0) is None


def test_spent_skills_and_rerolls_are_not_counted():
    runner = piece(0, 18, 7, "sure_feet")
    used = frozenset({(runner.player, "sure_feet")})
    spent = carrying(runner, skills_used=used, rerolls=(2, 0), reroll_spent=True)
    runs = routes.scoring_runs([carrying(runner), spent, carrying(runner, active=1)])
    assert runs == [pytest.approx(35 / 36), pytest.approx(5 / 6), None]


def test_the_best_player_is_chosen_and_there_is_one_blitz_a_turn():
    near, strong, carrier = piece(0, 9, 7), piece(0, 5, 5, strength=4), piece(1, 11, 7)
    at = position(near, strong, carrier, ball=carrier.square, carrier=carrier.player)
    best, spent = exact_routes.best_blitzes(
        [at, at._replace(actions_used=frozenset({Action.BLITZ}))]
    )
    assert (best.player, best.chance) == (strong.player, pytest.approx(5 / 9))
    assert spent == routes.Route()


def test_the_best_of_a_team_is_the_best_of_its_players():
    rng = random.Random(0)
    for _ in range(20):
        ball, *squares = rng.sample([(x, y) for x in range(9) for y in range(6)], 12)
        team = [piece(0, *at, movement=4, agility=rng.choice([2, 3, 4])) for at in squares[:4]]
        others = [piece(1, *at) for at in squares[4:]]
        alone = [
            position(*(p._replace(can_act=p is one) for p in team), *others, ball=Square(*ball))
            for one in team
        ]
        whole, *each = exact_routes.best_pickups(
            [position(*team, *others, ball=Square(*ball)), *alone]
        )
        assert whole.chance == pytest.approx(max(one.chance for one in each))
