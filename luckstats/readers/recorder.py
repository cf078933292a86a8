"""Turns what a Blood Bowl reader finds into rolls, so that every format gets the same rules.

A reader decides which dice are new and what they needed. Whose they are, their odds and how
they are judged is settled here.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from typing import Any

from luckstats import limits
from luckstats.errors import ReadError
from luckstats.model import Match, NotCounted, Player, Roll, Side, Touchdown
from luckstats.rules import blocks, damage, kinds, targets
from luckstats.rules.editions import Edition

_TURNS = 8
MOST_D6 = 32
_LARGEST_MODIFIER = 20


class Recorder:
    def __init__(self, edition: Edition) -> None:
        self.edition = edition
        self.players: dict[str, Player] = {}
        self.half = self.turn = self.active = 0
        self.rolls: list[Roll] = []
        self._touchdowns: list[Touchdown] = []
        self._not_counted: Counter[str] = Counter()
        self._block: int | None = None
        self._activation = 0

    def set_clock(self, half: int, turn: int, active: int) -> None:
        """`turn` runs through the match. Games let it lag at half time and overrun at the end."""
        self.half, self.active = min(max(half, 0), 9), active
        self.turn = min(turn, _TURNS * self.half) if turn > _TURNS * (self.half - 1) else 0

    def check(
        self,
        kind: str,
        die: int,
        target: int,
        *,
        player: str | None = None,
        side: int | None = None,
        reroll: bool = False,
        passed: bool | None = None,
    ) -> None:
        """One d6 against a target, for a player or else for a side."""
        side = self.side_of(player) if side is None else side
        face = targets.face_needed(target)
        victim = None
        if kind in kinds.HURTS_ITS_SUBJECT and side is not None and player is not None:
            side, player, victim = 1 - side, None, player
        self._add(
            side,
            kind,
            dice=_d6([die]),
            odds=targets.check_odds(face),
            outcome=targets.check_outcome(die, face),
            result="" if passed is None else "passed" if passed else "failed",
            target=face,
            player=player,
            opponent=victim,
            reroll=reroll,
        )

    def pool(
        self,
        kind: str,
        dice: Iterable[int],
        side: int | None,
        player: str | None = None,
        opponent: str | None = None,
    ) -> None:
        if thrown := _d6(dice):
            self._add(side, kind, dice=thrown, player=player, opponent=opponent)

    def casualty(self, victim: str | None, dice: Iterable[int]) -> None:
        self.pool("casualty", dice, self.opposing(victim), opponent=victim)

    def armour(
        self,
        victim: str | None,
        dice: Iterable[int],
        target: int,
        *,
        broken: bool | None = None,
        side: int | None = None,
        **details: Any,
    ) -> None:
        """The game's result stands. `broken` is None where the bare dice are to be judged."""
        thrown, target = _d6(dice, exactly=2), targets.total_needed(target)
        result = "" if broken is None else "broken" if broken else "held"
        self._add(
            self.opposing(victim) if side is None else side,
            "armour",
            dice=thrown,
            odds=targets.armour_odds(target),
            outcome=result or targets.armour_outcome(sum(thrown), target),
            result=result,
            target=target,
            opponent=victim,
            **details,
        )

    def injury(
        self,
        victim: str | None,
        dice: Iterable[int],
        modifier: int,
        *,
        result: str = "",
        skills: frozenset[str] | None = None,
        side: int | None = None,
        **details: Any,
    ) -> None:
        """The game's result stands. `skills` replaces the victim's own."""
        thrown = _d6(dice, exactly=2)
        modifier = min(max(modifier, -_LARGEST_MODIFIER), _LARGEST_MODIFIER)
        table = (self.skills_of(victim) if skills is None else skills) & damage.INJURY_SKILLS
        if "ball_and_chain" in table and result == "stunned":
            result = "ko"
        self._add(
            self.opposing(victim) if side is None else side,
            "injury",
            dice=thrown,
            odds=damage.injury_odds(modifier, table, self.edition),
            outcome=result or damage.injury_outcome(sum(thrown) + modifier, table, self.edition),
            result=result,
            modifier=modifier,
            opponent=victim,
            opponent_skills=table,
            **details,
        )

    def block(
        self,
        attacker: str | None,
        defender: str | None,
        faces: Iterable[str],
        *,
        defender_chooses: bool = False,
        reroll: bool = False,
        skills: tuple[frozenset[str], frozenset[str]] | None = None,
        side: int | None = None,
    ) -> None:
        """A full throw of block dice. `skills` replaces the two players' own."""
        thrown = tuple(faces)
        if not 1 <= len(thrown) <= blocks.MOST_DICE:
            raise ReadError(f"the replay is damaged: a block has {len(thrown)} dice")
        ours, theirs = skills or (self.skills_of(attacker), self.skills_of(defender))
        ours, theirs = ours & blocks.ATTACKER_SKILLS, theirs & blocks.DEFENDER_SKILLS
        uphill = defender_chooses and len(thrown) > 1
        outcome = blocks.chosen_result(thrown, ours, theirs, uphill)
        index = self._add(
            self.side_of(attacker) if side is None else side,
            "block",
            faces=thrown,
            odds=blocks.block_odds(len(thrown), ours, theirs, uphill),
            outcome=outcome,
            reroll=reroll,
            player=attacker,
            opponent=defender,
            skills=ours,
            opponent_skills=theirs,
            defender_chooses=uphill,
        )
        if not reroll:
            self._block = index
        self.block_result(outcome)  # until the game says otherwise

    def reroll_block_dice(self, faces: Iterable[str]) -> None:
        """Some of the last block's dice, thrown again. They go into the pool alone."""
        if self._block is None:
            self.not_counted("Block dice rerolled outside a block", len(tuple(faces)))
        elif thrown := tuple(faces):
            first = self.rolls[self._block]
            players = {"player": first.player, "opponent": first.opponent}
            self._add(first.side, "block", faces=thrown, reroll=True, **players)

    def block_result(self, result: str) -> None:
        if self._block is not None and self.rolls[self._block].result != result:
            self.rolls[self._block] = replace(self.rolls[self._block], result=result)

    def activation(self) -> None:
        """A player starts to act, so no earlier roll can be the one that ends this turn."""
        self._activation = len(self.rolls)

    def turnover(self) -> None:
        """Mark the roll that ended the active side's turn, if a roll did."""
        last = {
            roll.kind: index
            for index, roll in enumerate(self.rolls[self._activation :], self._activation)
            if roll.side == self.active and roll.kind in kinds.ENDS_THE_TURN
        }
        if "block" in last:  # a ball knocked loose can be dropped without a turnover
            last.pop("catch", None)
        if "catch" in last and not self._failed(last["catch"]):  # a bad pass can still be caught
            last.pop("pass", None)
        if failures := [index for index in last.values() if self._failed(index)]:
            self.ended_turn(min(failures))
        self.activation()

    def ended_turn(self, index: int = -1) -> None:
        self.rolls[index] = replace(self.rolls[index], turnover=True)

    def touchdown(self, side: int | None) -> None:
        if side is not None:
            self._touchdowns.append(Touchdown(side, len(self.rolls)))
            limits.enforce(len(self._touchdowns), limits.ROLLS, "rolls in a match")

    def not_counted(self, what: str, count: int) -> None:
        if count:
            self._not_counted[clean_name(what)] += count

    def left_out(self) -> tuple[NotCounted, ...]:
        return tuple(NotCounted(*item) for item in self._not_counted.items())

    def no_target(self, kind: str) -> None:
        self.not_counted(f"A die with no target ({kind.replace('_', ' ')})", 1)

    def add_player(self, player: Player) -> None:
        self.players[player.id] = replace(
            player, name=clean_name(player.name), skills=player.skills - {""}
        )

    def side_of(self, player: str | None) -> int | None:
        return self.players[player].side if player in self.players else None

    def opposing(self, player: str | None) -> int | None:
        side = self.side_of(player)
        return None if side is None else 1 - side

    def skills_of(self, player: str | None) -> frozenset[str]:
        return self.players[player].skills if player in self.players else frozenset()

    def match(
        self,
        format: str,
        sides: Iterable[Side],
        *,
        competition: str = "",
        date: datetime | None = None,
        test_game: bool = False,
    ) -> Match:
        return Match(
            format=format,
            edition=self.edition.name,
            sides=tuple(
                replace(
                    side,
                    coach=clean_name(side.coach),
                    team=clean_name(side.team),
                    race=clean_name(side.race),
                )
                for side in sides
            ),
            rolls=tuple(self.rolls),
            players=tuple(self.players.values()),
            touchdowns=tuple(self._touchdowns),
            not_counted=self.left_out(),
            competition=clean_name(competition),
            date=date and date.replace(tzinfo=None, microsecond=0),
            test_game=test_game,
        )

    def _failed(self, index: int) -> bool:
        roll = self.rolls[index]
        if roll.kind == "block":
            return self._block is not None and self.rolls[self._block].result in (
                "turnover",
                "both_down",
            )
        return (roll.result or roll.outcome) == "failed"

    def _add(self, side: int | None, kind: str, **fields: Any) -> int | None:
        if side not in (0, 1):
            count = len(fields.get("dice") or fields["faces"])
            self.not_counted(f"Dice of an unknown player ({kind.replace('_', ' ')})", count)
            return None
        if (odds := fields.get("odds")) and not odds[fields["outcome"]].ways:
            # The odds must be wrong, and scoring the roll would give "1 in infinity".
            self.not_counted(f"A result that the odds rule out ({kind})", len(fields["dice"]))
            return None
        limits.enforce(len(self.rolls) + 1, limits.ROLLS, "rolls in a match")
        for role in ("player", "opponent"):
            if fields.get(role) not in self.players:
                fields[role] = None
        self.rolls.append(Roll(side=side, kind=kind, half=self.half, turn=self.turn, **fields))
        return len(self.rolls) - 1


def clean_name(name: str) -> str:
    """Text that any output can encode: JSON can hold half of a surrogate pair, UTF-8 cannot."""
    limits.enforce(len(name), limits.NAME_LENGTH, "characters in a name")
    return name.encode("utf-8", "replace").decode("utf-8").replace("\0", "").strip()


def iso_date(written: str) -> datetime | None:
    try:
        return datetime.fromisoformat(written)
    except ValueError:
        return None


def _d6(dice: Iterable[int], exactly: int | None = None) -> tuple[int, ...]:
    thrown = tuple(dice)
    if any(type(die) is not int or not 1 <= die <= 6 for die in thrown):
        raise ReadError("the replay is damaged: a six-sided die shows a face outside 1 to 6")
    if len(thrown) > MOST_D6 or exactly not in (None, len(thrown)):
        raise ReadError(f"the replay is damaged: a roll has {len(thrown)} dice")
    return thrown
