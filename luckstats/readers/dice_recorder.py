"""Turns the dice that a Blood Bowl reader finds into rolls.

A reader decides which dice are new and what they needed. Whose the dice are, their odds, how they
are judged and what they follow from is settled here, so that every format gets the same rules.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from luckstats import limits
from luckstats.errors import ReadError
from luckstats.games.blood_bowl import blocks, damage, kinds, targets, turnovers
from luckstats.games.blood_bowl.editions import Edition
from luckstats.model import (
    ArmourOutcome,
    BlockDice,
    BlockOutcome,
    Cause,
    Check,
    CheckOutcome,
    Damage,
    Departure,
    Face,
    IfFailed,
    InjuryOutcome,
    Kind,
    Player,
    PlayerState,
    Recovery,
    Remedy,
    Roll,
)
from luckstats.readers import failures
from luckstats.readers.activation import ActivationRolls
from luckstats.readers.fields import checked_d6, clean_name
from luckstats.readers.read_issues import ReadIssues
from luckstats.readers.timeline import Timeline

_LARGEST_MODIFIER = 20
_REMEDIES: dict[str, Remedy] = {
    Kind.REGENERATION: Remedy.REGENERATION,
    Kind.KO_RECOVERY: Remedy.KO_ROLL,
}
_DUGOUT_BOXES: dict[str, PlayerState] = {
    InjuryOutcome.KO: PlayerState.KO,
    InjuryOutcome.CASUALTY: PlayerState.CASUALTY,
}


class DiceRecorder:
    """The part of `Recorder` that records dice. Readers use it through `Recorder`."""

    def __init__(self, edition: Edition) -> None:
        self.edition = edition
        self.house_rules = turnovers.RULES[edition.name]
        self.players: dict[str, Player] = {}
        self.rolls: list[Roll] = []
        self.timeline = Timeline(self.rolls, edition.name)
        self.notices: list[str] = []
        self._action = ActivationRolls(self.rolls)
        self._issues = ReadIssues(self.rolls)

    # Dice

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
        why: str = "",
    ) -> None:
        """One d6 against a target, for a player or else for a side.

        `passed` is the game's own result. Here and below, `why` names anything that we know could
        make the game's result differ from ours.
        """
        side = self.side_of(player) if side is None else side
        face = targets.face_needed(target)
        victim = None
        if kind in kinds.HURTS_ITS_SUBJECT and side is not None and player is not None:
            side, player, victim = 1 - side, None, player
        dice = checked_d6([die])
        outcome = targets.check_outcome(die, face)
        result = "" if passed is None else CheckOutcome.PASSED if passed else CheckOutcome.FAILED
        roll = self._add(
            side,
            Kind(kind),
            dice=dice,
            detail=Check(face),
            odds=targets.check_odds(face),
            outcome=outcome,
            result=result,
            player=player,
            opponent=victim,
            reroll=reroll,
        )
        if roll is None:
            return
        self._issues.compare(kind, result, outcome, why)
        if (result or outcome) == CheckOutcome.PASSED and kind in _REMEDIES:
            self.timeline.note(
                Recovery, roll.side, player=roll.player, by=_REMEDIES[kind], roll=roll.index
            )

    def latest(self, kind: str, player: str | None) -> int | None:
        """The index of the player's last roll of this kind in this activation."""
        side = self.side_of(player)
        return None if side is None else self._action.latest(kind, side, player)

    def overturn(self, kind: str, player: str | None) -> None:
        """Mark the player's last roll of this kind as passed but undone, as by Diving Tackle."""
        index = self.latest(kind, player)
        if index is not None and isinstance(check := self.rolls[index].detail, Check):
            self.amend(index, detail=replace(check, overturned=True))

    def excuse(self, index: int | None) -> None:
        """This roll's failure costs nothing, as with Safe Pass. Its die still counts as failed."""
        if index is not None:
            self._action.excused.add(index)

    def pool(
        self,
        kind: str,
        dice: Iterable[int],
        side: int | None,
        player: str | None = None,
        opponent: str | None = None,
    ) -> None:
        if thrown := checked_d6(dice):
            self._add(side, Kind(kind), dice=thrown, player=player, opponent=opponent)

    def casualty(self, victim: str | None, dice: Iterable[int]) -> None:
        self.pool(Kind.CASUALTY, dice, self.opposing(victim), opponent=victim)

    def armour(
        self,
        victim: str | None,
        dice: Iterable[int],
        target: int,
        *,
        total: int | None = None,
        broken: bool | None = None,
        side: int | None = None,
        player: str | None = None,
        cause: Cause = Cause.UNKNOWN,
        reroll: bool = False,
        why: str = "",
        left_out: str = "",
        skills: frozenset[str] | None = None,
    ) -> None:
        """Record an armour roll. The game's result stands, if it gives one.

        `left_out` names a bonus that the game added and the odds can't foresee, such as Arm Bar's.
        The bare dice are then judged, as on the rolls where the game did not write it.
        A `total` stands in for the dice where a log gives only their sum. `skills` replaces the
        hitter's own.
        """
        thrown = () if total else checked_d6(dice, exactly=2)
        target = targets.total_needed(target)
        side = self.opposing(victim) if side is None else side
        ours = targets.armour_outcome(total or sum(thrown), target)
        result = "" if broken is None else ArmourOutcome.BROKEN if broken else ArmourOutcome.HELD
        result = self._result_to_keep(Kind.ARMOUR, result, ours, left_out)
        origin = self._action.damage(Kind.ARMOUR, side, victim, cause, reroll)
        skills = self.skills_of(player) if skills is None else skills
        roll = self._add(
            side,
            Kind.ARMOUR,
            dice=thrown,
            detail=Damage(
                cause=origin.cause,
                source=origin.source,
                target=target,
                total=total,
                sneaky_git=origin.cause == Cause.FOUL and "sneaky_git" in skills,
            ),
            odds=targets.armour_odds(target),
            outcome=result or ours,
            result=result,
            player=player,
            opponent=victim,
            reroll=reroll,
        )
        if roll:
            self._issues.compare(roll.kind, result, ours, why)

    def injury(
        self,
        victim: str | None,
        dice: Iterable[int],
        modifier: int,
        *,
        total: int | None = None,
        result: str = "",
        skills: frozenset[str] | None = None,
        side: int | None = None,
        player: str | None = None,
        cause: Cause = Cause.UNKNOWN,
        reroll: bool = False,
        why: str = "",
        left_out: str = "",
    ) -> None:
        """Record an injury roll, with arguments as for `armour`. `skills` replaces the victim's."""
        thrown = () if total else checked_d6(dice, exactly=2)
        side = self.opposing(victim) if side is None else side
        modifier = min(max(modifier, -_LARGEST_MODIFIER), _LARGEST_MODIFIER)
        table = (self.skills_of(victim) if skills is None else skills) & damage.INJURY_SKILLS
        if table & damage.NEVER_STUNNED and result == InjuryOutcome.STUNNED:
            result = InjuryOutcome.KO
        ours = damage.injury_outcome((total or sum(thrown)) + modifier, table, self.edition)
        suffered = result or ours
        result = self._result_to_keep(Kind.INJURY, result, ours, left_out)
        origin = self._action.damage(Kind.INJURY, side, victim, cause, reroll)
        roll = self._add(
            side,
            Kind.INJURY,
            dice=thrown,
            detail=replace(origin, modifier=modifier, victim_skills=table, total=total),
            odds=damage.injury_odds(modifier, table, self.edition),
            outcome=InjuryOutcome(result or ours),
            result=result and InjuryOutcome(result),
            player=player,
            opponent=victim,
            reroll=reroll,
        )
        if roll:
            self._issues.compare(roll.kind, result, ours, why)
            self._note_departure(roll, suffered)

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
        blitz: bool = False,
        distracted: bool = False,
    ) -> None:
        """A full throw of block dice. `skills` replaces the two players' own.

        `blitz`: the block is part of a blitz. `distracted`: the defender has no tackle zone,
        under rules where that costs them their skills.
        """
        thrown = tuple(map(Face, faces))
        if not 1 <= len(thrown) <= blocks.MOST_DICE:
            raise ReadError(f"the replay is damaged: a block has {len(thrown)} dice")
        ours, theirs = skills or (self.skills_of(attacker), self.skills_of(defender))
        ours, theirs = blocks.skills_in_play(ours, theirs, blitz=blitz, distracted=distracted)
        uphill = defender_chooses and len(thrown) > 1
        outcome = blocks.chosen_result(thrown, ours, theirs, uphill)
        roll = self._add(
            self.side_of(attacker) if side is None else side,
            Kind.BLOCK,
            detail=BlockDice(
                faces=thrown, skills=ours, defender_skills=theirs, defender_chooses=uphill
            ),
            odds=blocks.block_odds(len(thrown), ours, theirs, uphill),
            outcome=outcome,
            result="" if reroll else outcome,
            reroll=reroll,
            player=attacker,
            opponent=defender,
        )
        if roll is None:
            self._action.block = None
        elif self._action.block is not None:
            self._issues.faces_to_pick[self._action.block] = thrown
        self.block_result(outcome)  # until the game says otherwise

    def reroll_block_dice(self, faces: Iterable[str]) -> None:
        """Some of the last block's dice, thrown again. They go into the pool alone."""
        thrown = tuple(map(Face, faces))
        if self._action.block is None:
            self.not_counted("Block dice rerolled outside a block", len(thrown))
        elif thrown:
            first = self.rolls[self._action.block]
            faces_to_pick = self._issues.faces_to_pick
            faces_to_pick[first.index] = tuple({*faces_to_pick.get(first.index, ()), *thrown})
            self._add(
                first.side,
                Kind.BLOCK,
                detail=BlockDice(faces=thrown),
                reroll=True,
                player=first.player,
                opponent=first.opponent,
            )

    def return_to_block(self, attacker: str | None, defender: str | None) -> None:
        """In a Multiple Block: link the attacker's fall to this earlier block."""
        side = self.side_of(attacker)
        if side is not None and (block := self._action.block_on(side, defender)) is not None:
            self._action.block = block

    def block_result(self, result: str, why: str = "") -> None:
        """How the game ended the block that is being settled."""
        block = self._action.block
        if block is not None and why:
            self._issues.why_blocks_ended[block] = why
        if block is not None and self.rolls[block].result != result:
            self.amend(block, result=BlockOutcome(result))

    def block_overruled(self, result: str) -> None:
        """A skill has ended the block in a way that no die gives, as Saboteur does.

        An attacker who falls by that alone does not lose the turn for it.
        """
        if (block := self._action.block) is not None:
            self._issues.faces_to_pick.pop(block, None)
            if not turnovers.has_failed(self.rolls[block]):
                self._action.excused.update(roll.index for roll in self.rolls[block:] if roll.faces)
            self.block_result(result)

    def amend(self, index: int, **changes: Any) -> None:
        """Add to a roll what became known only after it."""
        self.rolls[index] = replace(self.rolls[index], **changes)

    # What we could not read

    def not_counted(self, what: str, count: int) -> None:
        self._issues.leave_out(what, count)

    def no_target(self, kind: str) -> None:
        self.not_counted(f"A die with no target ({kind.replace('_', ' ')})", 1)

    # Players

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

    def _result_to_keep(self, kind: Kind, result: str, ours: str, left_out: str) -> str:
        """The game's result is dropped where it includes a bonus that the odds leave out."""
        if not left_out:
            return result
        self._issues.compare(kind, result, ours, f"{left_out} was added after the throw")
        return ""

    def _note_departure(self, injury: Roll, suffered: str) -> None:
        if injury.replaces is not None:
            self.timeline.forget_departure(injury.replaces)
        to = _DUGOUT_BOXES.get(suffered)
        if to is None and injury.cause in (Cause.CROWD, Cause.OFF_THE_PITCH):
            to = PlayerState.RESERVES
        if to:
            self.timeline.note(
                Departure, 1 - injury.side, player=injury.opponent, to=to, roll=injury.index
            )

    def _add(self, side: int | None, kind: Kind, **fields: Any) -> Roll | None:
        if side is None or side not in (0, 1):
            count = len(fields.get("dice") or fields["detail"].faces)
            self.not_counted(f"Dice of an unknown player ({kind.replace('_', ' ')})", count)
            return None
        odds = fields.get("odds")
        if odds and not odds[fields["outcome"]].ways:
            # The odds must be wrong, and scoring the roll would give "1 in infinity".
            self.not_counted(f"A result that the odds rule out ({kind})", len(fields["dice"]))
            self._issues.disagree(kind, "the odds rule the result out")
            return None
        limits.enforce(len(self.rolls) + 1, limits.ROLLS, "rolls in a match")
        for role in ("player", "opponent"):
            if fields.get(role) not in self.players:
                fields[role] = None
        timeline, reroll = self.timeline, fields.get("reroll", False)
        position, first = timeline.position(), None
        if reroll:
            subject = fields["opponent" if kind in kinds.DAMAGE else "player"]
            fields["replaces"] = index = self._action.latest(kind, side, subject)
            first = None if index is None else self.rolls[index]
        if first and first.player and position:
            skill = failures.skill_spent_on(first, position)
            if skill and not position.has_used(first.player, skill):
                timeline.use_skill(first.player, skill)
                position = timeline.position()
        if odds and kind in turnovers.CAN_END_THE_TURN:
            # A log is all one activation, which would be slow to search for each catch.
            loose = bool(position) and kind == Kind.CATCH and self._action.ball_is_loose(side)
            fields["if_failed"] = failures.if_failed(
                kind, side, fields["player"], position, self.house_rules, first, ball_is_loose=loose
            )
            if reroll and fields["if_failed"] != IfFailed.PLAY_ON:
                fields["if_failed"] = IfFailed.TURNOVER
        roll = Roll(
            index=len(self.rolls),
            side=side,
            kind=kind,
            half=timeline.half,
            turn=timeline.turn,
            position=position,
            **fields,
        )
        self.rolls.append(roll)
        self._action.add(roll)
        return roll
