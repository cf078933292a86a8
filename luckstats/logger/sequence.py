"""What follows a roll in Blood Bowl: its reroll, the damage, and whose turn it then is.

A log has no positions, so these are offers. The coach can always tap something else.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from luckstats.games.blood_bowl import blocks, falls, kinds, rerolls
from luckstats.games.blood_bowl import turnovers as rules
from luckstats.games.blood_bowl.falls import Fall
from luckstats.logger.forms import Offer, Suggestions, Values
from luckstats.logger.parsed_row import TOUCHDOWN, ParsedRow
from luckstats.model import (
    SIDE_NAMES,
    ArmourOutcome,
    BlockDice,
    BlockOutcome,
    Cause,
    CheckOutcome,
    Face,
    InjuryOutcome,
    Kind,
)
from luckstats.readers.logs.roll_log import specification as spec
from luckstats.wording import label


def block_kind(dice: int, uphill: bool) -> str:
    return f"block {dice} uphill" if uphill else f"block {dice}"


BLOCKS = {
    block_kind(dice, uphill): (dice, uphill)
    for uphill in (False, True)
    for dice in range(1 + uphill, blocks.MOST_DICE + 1)
}
_REROLL_CHECKS = (Kind.LONER, Kind.PRO)
INTERVENING_KINDS = (*_REROLL_CHECKS, Kind.STEADY_FOOTING)
"""Kinds of roll that can come between a roll and its reroll or damage."""
_AFTERMATH = (
    *kinds.DAMAGE,
    *(Kind.CASUALTY, Kind.REGENERATION, Kind.ARGUE_THE_CALL, Kind.BRIBE, spec.NO_ROLL),
)
_IN_OWN_TURN = (kinds.ENDS_THE_TURN - {Kind.CATCH}) | {
    *(Kind.BONE_HEAD, Kind.REALLY_STUPID, Kind.WILD_ANIMAL, Kind.UNCHANNELLED_FURY),
    *(Kind.ANIMAL_SAVAGERY, Kind.TAKE_ROOT, Kind.BLOOD_LUST, Kind.ANIMOSITY, Kind.DAUNTLESS),
    *(Kind.JUMP_UP, Kind.STAND_UP, Kind.HYPNOTIC_GAZE, Kind.THROW_TEAM_MATE, Kind.CHAINSAW),
}
_KNOCKDOWN_CAUSES: dict[str, Cause] = {Kind.BOMB_HIT: Cause.WEAPON, Kind.STALLING: Cause.FANS}
_KICKOFF_ROLLS = (Kind.DEVIATION, Kind.KICKOFF)


@dataclass
class _Attempt:
    """The latest action roll, with its reroll and the rolls that followed from it."""

    row: ParsedRow
    outcome: str
    rerolled: bool
    follow_ups: list[ParsedRow] = field(default_factory=list)

    @property
    def stayed_up(self) -> bool:
        return any(t.kind == Kind.STEADY_FOOTING and _passed(t) for t in self.follow_ups)

    @property
    def failed(self) -> bool:
        return self.outcome in (CheckOutcome.FAILED, *blocks.ATTACKER_FALLS) and not self.stayed_up


@dataclass
class _TurnTracker:
    """Works out whose turn it is, as the rows are added one by one."""

    solo: bool
    """In a solo game the opponent's turns have no rows."""
    active: int = 0
    attempt: _Attempt | None = None
    turnover_row: int | None = None
    """The row that has cost the active side its turn, unless a later one saves it."""
    fell: bool = False
    """Whether an armour roll has followed `turnover_row`, which makes the turnover certain."""
    turnover_rows: list[int] = field(default_factory=list)

    def add(self, index: int, row: ParsedRow) -> None:
        attempt, kind = self.attempt, row.kind
        if _is_foul(row) and kind != Kind.INJURY:
            self._start_attempt(row)
            self._take_turn(row)
        elif attempt and kind == spec.BLOCK_DIE:
            attempt.outcome, attempt.rerolled = _result_after_die_reroll(attempt, row), True
            if not attempt.failed:
                self.turnover_row = None
            elif self.turnover_row is None:
                self.turnover_row = index
        elif kind in (*INTERVENING_KINDS, *_AFTERMATH):
            if attempt:
                attempt.follow_ups.append(row)
            if (attempt and attempt.stayed_up) or (row.roll and rules.is_bribed(row.roll)):
                self.turnover_row = None
            self.fell = self.fell or (kind == Kind.ARMOUR and self.turnover_row is not None)
        else:
            self._start_attempt(row)
            self._update_turn(index, row, attempt)
        if _is_spotted(row) and self.turnover_row is None:
            self.turnover_row = index

    def _start_attempt(self, row: ParsedRow) -> None:
        self.attempt = _Attempt(row, row.outcome, row.reroll)

    def _update_turn(self, index: int, row: ParsedRow, before: _Attempt | None) -> None:
        kind, earlier = row.kind, before.row.kind if before else ""
        failed = self.attempt is not None and self.attempt.failed
        if kind == TOUCHDOWN or (kind in _KICKOFF_ROLLS and earlier != Kind.PASS):
            self._end_turn()
            self.active = 1 - row.side
        elif kind in _IN_OWN_TURN:
            self._take_turn(row)
            if failed and rules.failure_ends_turn(kind, rules.RULES[row.edition], has_ball=False):
                self.turnover_row = index
        elif kind == Kind.INTERCEPTION and _passed(row):
            self.turnover_row = index
        elif kind == Kind.CATCH:
            self._catch(index, row, earlier)

    def _catch(self, index: int, row: ParsedRow, earlier: str) -> None:
        rerolled = row.reroll and self.turnover_row is not None and earlier == Kind.CATCH
        of_a_pass = earlier in (Kind.PASS, Kind.INTERCEPTION) or (
            earlier == Kind.DEVIATION and self.turnover_row is not None
        )
        if row.side == self.active and (rerolled or of_a_pass):
            self.turnover_row = None if _passed(row) else index
        elif self.turnover_row is None and earlier not in (
            Kind.BLOCK,
            Kind.CATCH,
            Kind.PASS,
            *_KICKOFF_ROLLS,
        ):
            self.active = row.side  # it is a hand-off, and no bouncing ball
            self.turnover_row = None if _passed(row) else index

    def _take_turn(self, row: ParsedRow) -> None:
        if row.side != self.active or self.fell or (self.solo and not row.reroll):
            self._end_turn()
        self.active, self.turnover_row = row.side, None

    def _end_turn(self) -> None:
        if self.turnover_row is not None:
            self.turnover_rows.append(self.turnover_row)
        self.turnover_row, self.fell = None, False


def turnovers(rows: Sequence[ParsedRow], solo: bool) -> list[int]:
    """The indexes of the rows that cost their own side a turn, so never an interception's."""
    turns = _track_turns(rows, solo)
    turnover_rows = (
        turns.turnover_rows
        if turns.turnover_row is None
        else [*turns.turnover_rows, turns.turnover_row]
    )
    return [index for index in turnover_rows if rows[index].kind != Kind.INTERCEPTION]


def suggest(
    rows: Sequence[ParsedRow], values_of: Callable[[ParsedRow], Values], solo: bool
) -> Suggestions:
    turns = _track_turns(rows, solo)
    side = turns.active if turns.turnover_row is None else 1 - turns.active
    if (attempt := turns.attempt) is None:
        kick = [] if rows else [Offer("Kickoff", {"kind": Kind.KICKOFF})]
        return Suggestions(side, offers=kick)
    again, last = values_of(attempt.row) | {"reroll": "yes"}, rows[-1]
    if last.kind in _REROLL_CHECKS and _passed(last) and not attempt.rerolled:
        if last.kind == Kind.PRO and _block_dice(attempt) > 1:
            again = _roll_values(spec.BLOCK_DIE, attempt.row.side)
        return Suggestions(turns.active, again)
    due = _damage_due(attempt, last)
    offers = [*_rerolls(attempt, again), *_optional_rolls(attempt, last)]
    return Suggestions(side, due, offers, "" if turns.turnover_row is None else "Turnover")


def damage_side(rows: Sequence[ParsedRow], kind: str) -> int | None:
    """Whose dice a roll of this kind would be, if it is damage that follows from the rows."""
    if rows and kind == Kind.CASUALTY and rows[-1].kind in kinds.DAMAGE:
        return rows[-1].side
    attempt = _track_turns(rows, solo=False).attempt
    if (
        attempt
        and kind in (*kinds.DAMAGE, Kind.CASUALTY)
        and (due := _damage_due(attempt, rows[-1]))
    ):
        return spec.SIDES[due["side"]]
    return None


def last_block(above: Sequence[ParsedRow], side: int, *, directly: bool = True) -> int | None:
    """The index of the block that `side` would reroll. With `directly`, None if play moved on."""
    for at in reversed(range(len(above))):
        row = above[at]
        if row.kind == Kind.BLOCK:
            return at if row.side == side else None
        if directly and row.kind in (*_IN_OWN_TURN, *kinds.DAMAGE, spec.FOUL, TOUCHDOWN):
            break
    return None


def reroll_of(rows: Sequence[ParsedRow], index: int) -> int | None:
    """The index of the row that rerolls all the dice of the row at `index`, if any."""
    first = rows[index]
    for at, row in enumerate(rows[index + 1 :], index + 1):
        if row.reroll and (row.kind, row.side) == (first.kind, first.side):
            return at
        if row.kind not in (*INTERVENING_KINDS, spec.BLOCK_DIE, spec.NO_ROLL, Kind.OTHER):
            break
    return None


def block_values(dice: BlockDice) -> Values:
    return {
        "kind": block_kind(len(dice.faces), dice.defender_chooses),
        "skills": " ".join(sorted(dice.skills - {blocks.JUGGERNAUT_BLITZ})),
        "juggernaut": " ".join(dice.skills & {blocks.JUGGERNAUT_BLITZ}),
        "opponent_skills": " ".join(sorted(dice.defender_skills)),
    }


def _track_turns(rows: Sequence[ParsedRow], solo: bool) -> _TurnTracker:
    turns = _TurnTracker(solo)
    for index, row in enumerate(rows):
        turns.add(index, row)
    return turns


def _rerolls(attempt: _Attempt, again: Values) -> list[Offer]:
    row = attempt.row
    may_want_one = _block_dice(attempt) or (
        attempt.failed and row.kind not in rerolls.NEVER_REROLLED
    )
    if attempt.rerolled or attempt.follow_ups or not may_want_one:
        return []
    offers = [Offer("Reroll", again)]
    if _block_dice(attempt) > 1:
        offers.append(Offer("Reroll one die", _roll_values(spec.BLOCK_DIE, row.side)))
    return offers + [Offer(label(kind), _roll_values(kind, row.side)) for kind in _REROLL_CHECKS]


def _damage_due(attempt: _Attempt, last: ParsedRow) -> Values | None:
    if last.roll and last.outcome == ArmourOutcome.BROKEN:
        return _roll_values(Kind.INJURY, last.side, last.roll.cause)
    thrown = {row.side for row in attempt.follow_ups if row.kind in kinds.DAMAGE}
    for side, cause in _knockdowns(attempt):
        if side not in thrown:
            return _roll_values(Kind.ARMOUR, side, cause)
    return None


def _knockdowns(attempt: _Attempt) -> list[tuple[int, Cause]]:
    """For each player who went down, the opposing side, whose dice the damage is."""
    side, hits = attempt.row.side, []
    if _block_dice(attempt):
        if attempt.outcome in (BlockOutcome.KNOCKDOWN, BlockOutcome.BOTH_DOWN):
            hits.append((side, Cause.BLOCK))
        if attempt.failed:
            hits.append((1 - side, Cause.FAILED_BLOCK))
    elif falls.after_roll(attempt.row.kind, passed=not attempt.failed) == Fall.KNOCKED_DOWN:
        if attempt.failed:
            hits.append((1 - side, Cause.FALL))
        else:
            hits.append((side, _KNOCKDOWN_CAUSES.get(attempt.row.kind, Cause.SPELL)))
    return hits


def _optional_rolls(attempt: _Attempt, last: ParsedRow) -> list[Offer]:
    """Rolls that may well come next, but as often do not."""
    kind, side = attempt.row.kind, attempt.row.side
    offers = []
    if last.outcome == InjuryOutcome.CASUALTY:
        offers.append(Offer("Casualty's d6", _roll_values(Kind.CASUALTY, last.side)))
    if last.outcome == InjuryOutcome.CASUALTY or last.kind == Kind.CASUALTY:
        offers.append(Offer("Regeneration", _roll_values(Kind.REGENERATION, 1 - last.side)))
    if _is_foul(attempt.row) and any(map(_is_spotted, (attempt.row, *attempt.follow_ups))):
        offers += [
            Offer(label(k), _roll_values(k, side)) for k in (Kind.ARGUE_THE_CALL, Kind.BRIBE)
        ]
    if attempt.follow_ups:
        return offers
    if _block_dice(attempt) and not attempt.failed:
        offers.append(Offer("Into the crowd", _roll_values(Kind.INJURY, side, Cause.CROWD)))
    elif kind == Kind.PASS:
        offers.append(Offer("Catch", _roll_values(Kind.CATCH, side)))
    elif kind == TOUCHDOWN:
        offers += [
            Offer(label(k), _roll_values(k, side)) for k in (Kind.KO_RECOVERY, *_KICKOFF_ROLLS)
        ]
    elif kind == Kind.KO_RECOVERY:
        offers += [Offer(label(k), _roll_values(k, side)) for k in (kind, *_KICKOFF_ROLLS)]
    elif kind == Kind.DEVIATION:
        offers.append(Offer("Kickoff", _roll_values(Kind.KICKOFF, side)))
    return offers


def _result_after_die_reroll(attempt: _Attempt, row: ParsedRow) -> str:
    """The block's result. The die rerolled is taken to be a Both Down (Brawler), else the worst."""
    dice = attempt.row.roll and attempt.row.roll.detail
    if not isinstance(dice, BlockDice) or not row.faces:
        return attempt.outcome
    skills = dice.skills, dice.defender_skills
    kept = sorted(
        dice.faces,
        key=lambda face: (
            face != Face.BOTH_DOWN,
            blocks.RESULTS.index(blocks.face_result(face, *skills)),
        ),
    )[len(row.faces) :]
    return blocks.chosen_result([*kept, *row.faces], *skills, dice.defender_chooses)


def _roll_values(kind: str, side: int, cause: Cause = Cause.UNKNOWN) -> Values:
    return {"kind": kind, "side": SIDE_NAMES[side], "damage_cause": cause}


def _block_dice(attempt: _Attempt) -> int:
    return len(attempt.row.roll.faces) if attempt.row.roll else 0


def _passed(row: ParsedRow) -> bool:
    return row.outcome == CheckOutcome.PASSED


def _is_foul(row: ParsedRow) -> bool:
    return row.roll is not None and row.roll.cause == Cause.FOUL


def _is_spotted(row: ParsedRow) -> bool:
    return row.roll is not None and rules.is_spotted(row.roll)
