"""Plays a match with no board. As in real play, failures prompt rerolls and end turns.

`staging` then puts it on a pitch.
"""

import random

from tests.support.simulator.events import (
    Activation,
    Block,
    Check,
    Damage,
    DriveEnd,
    Game,
    Kickoff,
    Player,
    Turn,
    TurnEnd,
)

# How many, the name, skills, the total that breaks their armour, movement and value.
_ROSTERS = (
    (
        (1, "Troll", "mighty_blow loner really_stupid thick_skull", 10, 4, 135),
        (3, "Blitzer", "block", 10, 6, 100),
        (1, "Slayer", "block tackle mighty_blow", 10, 6, 150),
        (4, "Lineman", "", 10, 5, 60),
        (2, "Goblin", "dodge stunty dirty_player", 8, 6, 70),
    ),
    (
        (1, "Beast", "claws loner", 9, 5, 120),
        (2, "Dancer", "block dodge", 8, 8, 125),
        (3, "Catcher", "dodge", 8, 8, 90),
        (1, "Wrestler", "wrestle", 9, 7, 90),
        (4, "Lineman", "", 9, 7, 65),
    ),
)
_PLANS = {"block": 42, "dodge": 15, "rush": 9, "pickup": 4, "pass": 2, "foul": 2, "move": 26}
# Everyone moves before they hit, so a side has as many blitzes as it likes.
_ACTIONS = {"block": "blitz", "pass": "pass", "foul": "foul"}


def play(seed, *, defenders_hit_back=False, **facts):
    """`defenders_hit_back`: Mighty Blow and Claws work for whoever's opponent falls, as in 2016."""
    match = _Match(random.Random(seed), defenders_hit_back)
    for half in (1, 2):
        match.half(half)
    return Game(match.players, match.events, **{"pitch_seed": seed} | facts)


def _team(side):
    profiles = (profile for count, *profile in _ROSTERS[side] for _ in range(count))
    for number, (name, skills, armour, movement, value) in enumerate(profiles, 1):
        yield Player(
            36 * side + number,
            side,
            f"{name} {number}",
            frozenset(skills.split()),
            armour,
            movement=movement,
            value=value,
        )


class _Match:
    def __init__(self, rng, defenders_hit_back):
        self.rng, self.hits_back = rng, defenders_hit_back
        self.players = [*_team(0), *_team(1)]
        self.events, self.out = [], {}
        self.receiver = rng.randrange(2)
        self.rerolls = [0, 0]

    def d6(self, count=None):
        return self.rng.randint(1, 6) if count is None else tuple(self.d6() for _ in range(count))

    def on_pitch(self, side):
        return [p for p in self.players if p.side == side and p not in self.out] or [
            next(p for p in self.players if p.side == side)
        ]

    def half(self, half):
        self.rerolls = [4, 4]
        first = self.receiver if half == 1 else 1 - self.receiver
        self.kickoff(1 - first)
        for number in range(8 * half - 7, 8 * half + 1):
            for side in (first, 1 - first):
                self.events.append(Turn(half, side, number))
                end = self.turn(side)
                end.ends_half = number == 8 * half and side != first
                if end.scorer or end.ends_half:
                    self.events.append(DriveEnd(end))
                    self.recover()
                self.events.append(end)
                if end.scorer and not end.ends_half:
                    self.kickoff(side)

    def kickoff(self, side):
        self.events.append(Kickoff(self.on_pitch(side)[-1], self.d6(), self.d6(2)))

    def recover(self):
        for player in [player for player, injury in self.out.items() if injury == "ko"]:
            self.events.append(check := Check("ko_recovery", player, 4, self.d6()))
            if check.passed:
                del self.out[player]

    def turn(self, side):
        players = self.on_pitch(side)
        for player in self.rng.sample(players, len(players)):
            self.events.append(activation := Activation(player))
            if "really_stupid" in player.skills and not self.check(
                "really_stupid", player, 2, 0.05
            ):
                continue
            plan = self.rng.choices(list(_PLANS), list(_PLANS.values()))[0]
            activation.action = _ACTIONS.get(plan, "move")
            if not self.act(player, plan):
                return TurnEnd(turnover=True)
        return TurnEnd(scorer=players[-1] if self.rng.random() < 0.12 else None)

    def act(self, player, plan):
        """Whether the turn goes on."""
        opponent = self.rng.choice(self.on_pitch(1 - player.side))
        if plan == "block":
            return self.block(player, opponent)
        if plan == "foul":
            self.hurt("foul", opponent, player, self.rng.randrange(4))
        elif plan == "pass":
            catcher = self.rng.choice(self.on_pitch(player.side))
            return self.check("pass", player, self.rng.randint(2, 5)) and self.check(
                "catch", catcher, 3
            )
        elif plan != "move":
            target = 2 if plan == "rush" else self.rng.choice((2, 2, 3, 3, 3, 4, 5))
            if not self.check(plan, player, target):
                if plan != "pickup":
                    self.hurt("fall", player)
                return False
        return True

    def check(self, kind, player, target, eagerness=0.7):
        self.events.append(check := Check(kind, player, target, self.d6()))
        if not check.passed and kind == "dodge" and "dodge" in player.skills:
            check.second = self.d6()
        elif not check.passed:
            check.asked = self.rerolls[player.side] > 0
            check.second = self.d6() if self.team_reroll(check, player, eagerness) else None
        return check.passed

    def team_reroll(self, event, player, eagerness):
        if not self.rerolls[player.side] or self.rng.random() > eagerness:
            return False
        self.rerolls[player.side] -= 1
        event.loner = self.d6() if "loner" in player.skills else None
        return event.loner is None or event.loner >= 4

    def block(self, attacker, defender):
        count = self.rng.choices((1, 2, 3, -2), (14, 76, 8, 2))[0]
        self.events.append(
            block := Block(attacker, defender, self.d6(abs(count)), uphill=count < 0)
        )
        if block.result in ("turnover", "both_down") and self.team_reroll(block, attacker, 0.8):
            block.second = self.d6(abs(count))
        result = block.result
        if result in ("knockdown", "both_down"):
            self.hurt(
                "block", defender, attacker if result == "knockdown" or self.hits_back else None
            )
        elif result == "push" and block.chosen in (3, 4) and self.rng.random() < 0.03:
            self.hurt("crowd", defender)
        if result in ("turnover", "both_down"):
            self.hurt("block", attacker, defender if self.hits_back else None)
        return result in ("push", "knockdown")

    def hurt(self, source, victim, hitter=None, assists=0):
        armour = None if source == "crowd" else self.d6(2)
        damage = Damage(
            source, victim, armour, self.d6(2), hitter, assists, self.rng.random() < 0.3, self.d6()
        )
        self.events.append(damage)
        if damage.injury in ("ko", "casualty"):
            self.out[victim] = damage.injury
