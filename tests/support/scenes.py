"""A few made-up events, for the tests of the replay readers."""

from dataclasses import replace
from itertools import product

import luckstats
from tests.support.simulator import bb2, bb3
from tests.support.simulator.events import Game, Kickoff, Player, Turn
from tests.support.simulator.markup import tag

PAIRS = list(product(range(1, 7), repeat=2))
HITTER, VICTIM = Player(1, 0, "Hitter"), Player(37, 1, "Victim", armour=10)


def scene(*events, players=(HITTER, VICTIM)):
    return Game(list(players), [Kickoff(players[0], 3, (3, 4)), Turn(1, 0, 1), *events])


def skilled(player, *skills, **changes):
    return replace(player, skills=frozenset(skills), **changes)


def bb3_with(*messages):
    step = tag("PlayerStep", PlayerId=1, TargetId=37, StepType=1)
    events = (bb3.sequence(step, message) for message in messages)
    return luckstats.read(bb3.xml(scene(), extra_steps=tag("ReplayStep", *events)))


def bb2_with(*results, player=VICTIM, action=6):
    return luckstats.read(bb2.xml(scene(), extra_events=[bb2.action(player, action, *results)]))
