"""What can happen in a simulated match, and the rolls that a reader should find in it."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

FACES = ("skull", "both_down", "push", "push", "stumble", "pow")


@dataclass(frozen=True)
class Player:
    id: int
    side: int
    name: str = ""
    skills: frozenset = frozenset()
    armour: int = 9
    """The total that breaks it."""
    strength: int = 3
    movement: int = 6
    value: int = 50
    """In thousands."""
    agility: int = 3
    passing: int = 4
    """The 2016 rules have none."""

    def __hash__(self):
        return self.id


class Throw(NamedTuple):
    side: int
    kind: str
    dice: tuple
    target: int | None = None
    outcome: str = ""
    reroll: bool = False


class Choice(NamedTuple):
    side: int
    what: str
    """block_die, team_reroll or skill."""
    name: str = ""
    used: bool = True


@dataclass
class Turn:
    half: int
    side: int
    number: int


@dataclass
class TurnEnd:
    turnover: bool = False
    scorer: Player | None = None
    ends_half: bool = False


@dataclass
class DriveEnd:
    """Comes before the KO rolls, which come before the turn's own `end`."""

    end: TurnEnd


@dataclass
class Activation:
    player: Player
    action: str = "move"
    """move, block, blitz, pass or foul."""


@dataclass
class Kickoff:
    kicker: Player
    distance: int
    table: tuple

    def throws(self):
        side = self.kicker.side
        return [Throw(side, "deviation", (self.distance,)), Throw(side, "kickoff", self.table)]


@dataclass
class Check:
    """One d6 against a target, and whatever came of a failure."""

    kind: str
    player: Player
    target: int
    die: int
    asked: bool = False
    """Whether the coach was offered a team reroll."""
    loner: int | None = None
    second: int | None = None
    break_tackle: int = 0
    """A bonus that is written down only if it saves the die."""

    def passes(self, die):
        return die >= min(max(self.target - self.break_tackle, 2), 6)

    def rescued(self, die):
        return self.passes(die) and die < min(self.target, 6)

    @property
    def passed(self):
        return self.passes(self.second or self.die)

    def choices(self):
        side = self.player.side
        if self.asked:
            return [Choice(side, "team_reroll", used=bool(self.second or self.loner))]
        return [Choice(side, "skill", "dodge")] if self.second else []

    def throws(self):
        target = min(max(self.target - self.break_tackle, 2), 6)

        def throw(die, reroll):
            outcome = "passed" if self.passes(die) else "failed"
            return Throw(self.player.side, self.kind, (die,), target, outcome, reroll)

        again = [throw(self.second, True)] if self.second else []
        return [throw(self.die, False), *_loner(self.player, self.loner), *again]


@dataclass
class Block:
    attacker: Player
    defender: Player
    dice: tuple
    """As on a d6: 1 skull, 2 both down, 3 and 4 push, 5 stumble, 6 pow."""
    uphill: bool = False
    loner: int | None = None
    second: tuple | None = None

    def result_of(self, die):
        ours, theirs, face = self.attacker.skills, self.defender.skills, FACES[die - 1]
        if face == "both_down":
            if "wrestle" in ours or "wrestle" in theirs:
                return "push"
            stays_up = ("block" in ours, "block" in theirs)
            return [["both_down", "turnover"], ["knockdown", "push"]][stays_up[0]][stays_up[1]]
        if face == "stumble" and "dodge" in theirs and "tackle" not in ours:
            return "push"
        return {"skull": "turnover", "push": "push"}.get(face, "knockdown")

    def pick(self, dice):
        order = ["turnover", "both_down", "push", "knockdown"]
        ranked = sorted(dice, key=lambda die: order.index(self.result_of(die)))
        return ranked[0 if self.uphill else -1]

    @property
    def chosen(self):
        return self.pick(self.second or self.dice)

    @property
    def result(self):
        return self.result_of(self.chosen)

    def choices(self):
        side, picker = self.attacker.side, self.defender if self.uphill else self.attacker
        reroll = [Choice(side, "team_reroll")] if self.second or self.loner else []
        return [*reroll, Choice(picker.side, "block_die", FACES[self.chosen - 1])]

    def throws(self):
        def throw(dice, reroll):
            faces = tuple(FACES[die - 1] for die in dice)
            return Throw(
                self.attacker.side, "block", faces, None, self.result_of(self.pick(dice)), reroll
            )

        again = [throw(self.second, True)] if self.second else []
        return [throw(self.dice, False), *_loner(self.attacker, self.loner), *again]


@dataclass
class Damage:
    source: str
    """block, foul, fall or crowd."""
    victim: Player
    armour_dice: tuple | None
    injury_dice: tuple
    """Used only if the armour breaks."""
    hitter: Player | None = None
    assists: int = 0
    apothecary: bool = False
    casualty_die: int = 1

    @property
    def bonus_skill(self):
        skill = {"block": "mighty_blow", "foul": "dirty_player"}.get(self.source)
        return skill if self.hitter and skill in self.hitter.skills else None

    @property
    def claws(self):
        return self.source == "block" and bool(self.hitter) and "claws" in self.hitter.skills

    @property
    def bare_target(self):
        return self.victim.armour - self.assists

    @property
    def target(self):
        target = self.bare_target - bool(self.bonus_skill)
        return min(target, 8) if self.claws else target

    @property
    def broken(self):
        return self.armour_dice is None or sum(self.armour_dice) >= self.target

    @property
    def needed_help(self):
        """Whether the armour broke only thanks to a skill."""
        return bool(self.armour_dice) and self.target <= sum(self.armour_dice) < self.bare_target

    @property
    def injury_bonus(self):
        return int(bool(self.bonus_skill) and not self.needed_help)

    def injury_for(self, total):
        if "stunty" in self.victim.skills:
            return "casualty" if total >= 9 else "ko" if total >= 7 else "stunned"
        knocked_out = 9 if "thick_skull" in self.victim.skills else 8
        return "casualty" if total >= 10 else "ko" if total >= knocked_out else "stunned"

    @property
    def injury(self):
        return self.injury_for(sum(self.injury_dice) + self.injury_bonus) if self.broken else None

    @property
    def bonus_changed_injury(self):
        return self.injury != self.injury_for(sum(self.injury_dice))

    def throws(self):
        side, throws = 1 - self.victim.side, []
        if self.armour_dice:
            outcome = "broken" if self.broken else "held"
            throws.append(Throw(side, "armour", self.armour_dice, self.target, outcome))
        if self.broken:
            throws.append(Throw(side, "injury", self.injury_dice, None, self.injury))
        if self.injury == "casualty":
            throws.append(Throw(side, "casualty", (self.casualty_die,)))
        return throws


@dataclass
class Game:
    players: list
    events: list
    coaches: tuple = ("Home Coach", "Away Coach")
    teams: tuple = ("Simulated Orcs", "Simulated Elves")
    date: datetime = field(default_factory=lambda: datetime(2026, 1, 1, 20))
    competition: str = "Simulated match"
    pitch_seed: int | None = None
    """With none, the files hold no positions, and the events need not make sense as a match."""

    @property
    def score(self):
        scorers = [e.scorer.side for e in self.events if isinstance(e, TurnEnd) and e.scorer]
        return scorers.count(0), scorers.count(1)

    @property
    def casualties(self):
        """Those that each side caused in blocks."""
        hits = (e for e in self.events if isinstance(e, Damage) and e.source == "block")
        victims = [hit.victim.side for hit in hits if hit.injury == "casualty"]
        return victims.count(1), victims.count(0)

    def throws(self):
        return [
            throw for event in self.events if hasattr(event, "throws") for throw in event.throws()
        ]


def _loner(player, die):
    return (
        [Throw(player.side, "loner", (die,), 4, "passed" if die >= 4 else "failed")] if die else []
    )
