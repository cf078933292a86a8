"""A coach who taps a simulated match into the logger, going only by what the screen shows."""

import csv
import json
from collections import Counter

import luckstats
from luckstats import logger
from tests.support.simulator.events import FACES, Block, Check, Damage, Kickoff, Turn, TurnEnd

SIDES = ("home", "away")
TYPED = """\
Club night
rules: 2016
Who;Type;Roll;Needs;Skills;Picks;Mod;Reroll;Notes;;Notes
Ann;GFI;1;;;;;;ouch;a;b
Ann;AV;54;9+;;;;;"my own; sadly";;
Ann;injury;12;;;;;;;;
# half time
Bob;2d block;both down skull;;;Ann;;;=1+1;;
Bob;block;pow;;;;;brawler;;;
Bob;armour;6 6;9;;;1;;;;
Bob;injury;3 4;;stunty;;;;;;
Bob;casualty;38;;;;;;;;
Bob;td;;;;;;;;;
"""


def read(table, **how):
    return luckstats.read(table.log.encode(), **how)


def judged(match):
    return [(r.side, r.kind, r.dice, r.faces, r.odds, r.outcome, r.cause) for r in match.rolls]


def not_counted(match):
    return {entry.what: entry.count for entry in match.not_counted}


def rows_of(table):
    lines = table.log.removeprefix("\ufeff").splitlines(keepends=True)
    header = next(at for at, line in enumerate(lines) if "dice" in line.lower() and "," in line)
    return list(csv.DictReader(lines[header:]))


def ask(request, file=b""):
    """Through JSON both ways, as in the browser."""
    return json.loads(json.dumps(logger.answer(json.loads(json.dumps(request)), lambda: file)))


class Table:
    """The logger without a browser. Like a finger, it can only tap a button that is there."""

    def __init__(self, saved):
        self.saved = saved
        self.send()

    @classmethod
    def new(cls, game="blood-bowl", coaches=("Ann", "Bob"), rules="2020", own_pack=""):
        chosen = {"game": game, "rules": rules, "coaches": coaches, "own_pack": own_pack}
        return cls(ask({"new": chosen | {"day": "2026-03-31"}})["book"])

    @classmethod
    def opened(cls, log, game="blood-bowl", own_packs=()):
        data = log.encode() if isinstance(log, str) else log
        return cls(ask({"open": {"game": game, "own_packs": own_packs}}, data)["book"])

    def send(self, *taps, **wanted):
        reply = ask({"book": self.saved, "taps": taps} | wanted)
        self.saved, self.screen = reply["book"], reply["screen"]
        return reply

    def buttons(self):
        screen = self.screen
        groups = [screen[name] for name in ("offers", "sides", "keys", "kinds", "periods")]
        groups += [*screen["shortcuts"], *(field["buttons"] for field in screen["fields"])]
        return [button for group in groups for button in group if not button.get("disabled")]

    def pressed(self):
        return [tuple(button["tap"]) for button in self.buttons() if button.get("pressed")]

    def tap(self, name, value=""):
        """Gives how many taps it took."""
        assert [name, value] in [button["tap"] for button in self.buttons()], (name, value)
        at_hand = [button["tap"] for group in self.screen["shortcuts"] for button in group]
        self.send((name, value))
        return 2 if name == "kind" and [name, value] not in at_hand else 1

    def roll(self, kind, dice, **fields):
        if kind:
            self.tap("kind", kind)
        for name, value in fields.items():
            self.tap(name, value)
        for die in dice.split():
            self.tap("die", die)

    @property
    def log(self):
        return self.send(log=True)["log"]


class Coach:
    """`table` has `tap` and `pressed`. `taps` lists what each kind of action cost."""

    def __init__(self, table):
        self.table, self.count = table, 0
        self.taps = {"dodge": [], "two-dice block and armour": []}
        self.sides_tapped = Counter()

    def tap(self, name, value=""):
        self.count += self.table.tap(name, value)

    def choose(self, name, value):
        if (name, value) not in self.table.pressed():
            self.tap(name, value)
            return True
        return False

    def throw(self, dice):
        for die in dice:
            self.tap("die", str(die))

    def play(self, events):
        after_turnover, turn_of, block = False, None, None
        for event in events:
            if isinstance(event, Turn):
                turn_of = event.side
            elif isinstance(event, TurnEnd):
                after_turnover = event.turnover and not event.ends_half
                if event.scorer:
                    self.start("touchdown", event.scorer.side, always=True)
            elif isinstance(event, Kickoff):
                self.start("deviation", event.kicker.side)
                self.throw([event.distance])
                self.tap("offer", "Kickoff")
                self.throw(event.table)
            elif hasattr(event, "throws"):
                side = event.throws()[0].side
                if turn_of == side and self.choose("side", SIDES[side]):
                    self.sides_tapped["after a turnover" if after_turnover else "end of turn"] += 1
                if turn_of is not None:
                    turn_of, after_turnover = None, False
                if isinstance(event, Check):
                    self.check(event)
                elif isinstance(event, Block):
                    block = self.block(event)
                else:
                    self.damage(event, block)
                if not isinstance(event, Block):
                    block = None

    def start(self, kind, side, always=False):
        if always:
            self.choose("side", SIDES[side])
            self.tap("kind", kind)
        else:
            self.choose("kind", kind)
            self.choose("side", SIDES[side])

    def check(self, check):
        first, before = check.throws()[0], self.count
        self.start(check.kind, first.side)
        self.choose("target", f"{first.target}+")
        self.throw([check.die])
        if check.kind == "dodge":
            self.taps["dodge"].append(self.count - before)
        self.again(check, [check.second] if check.second else [])

    def block(self, block):
        """For a two-dice block, gives the taps that its first throw took."""
        before, count = self.count, len(block.dice)
        self.start(f"block {count}" + " uphill" * block.uphill, block.attacker.side)
        for name, player, known in (
            ("skills", block.attacker, {"block", "tackle", "wrestle"}),
            ("opponent_skills", block.defender, {"block", "dodge", "wrestle"}),
        ):
            self.choose(name, " ".join(sorted(player.skills & known)))
        self.throw(FACES[die - 1] for die in block.dice)
        taps = self.count - before
        self.again(block, [FACES[die - 1] for die in block.second or ()])
        return taps if count == 2 else None

    def again(self, event, dice):
        if event.loner:
            self.tap("offer", "Loner")
            self.throw([event.loner])
        elif dice:
            self.tap("offer", "Reroll")
        self.throw(dice)

    def damage(self, damage: Damage, block_taps):
        """It taps neither the side nor, unless it is a foul or the crowd, the kind."""
        before = self.count
        if damage.source == "crowd":
            self.tap("offer", "Into the crowd")
        else:
            if damage.source == "foul":
                self.tap("kind", "foul")
            self.choose("target", f"{damage.target}+")
            self.throw(damage.armour_dice)
            if block_taps and damage.source == "block":
                self.taps["two-dice block and armour"].append(block_taps + self.count - before)
        if damage.broken:
            table = " ".join(sorted(damage.victim.skills & {"stunty", "thick_skull"}))
            self.choose("modifier", str(damage.injury_bonus or ""))
            self.choose("opponent_skills", table)
            self.throw(damage.injury_dice)
        if damage.injury == "casualty":
            self.tap("offer", "Casualty's d6")
            self.throw([damage.casualty_die])
