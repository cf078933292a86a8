"""What each step of the step-through says: its title, its dice and how it ended."""

from typing import NamedTuple

from luckstats.games.blood_bowl.explanations import explain
from luckstats.model import (
    Action,
    Activation,
    BallMove,
    BlockOutcome,
    CheckOutcome,
    Choice,
    ChoiceType,
    Departure,
    Face,
    Flight,
    Kickoff,
    KickoffResult,
    Kind,
    Move,
    MoveType,
    Position,
    Recovery,
    Roll,
    Touchdown,
    Turnover,
)
from luckstats.report import sentences
from luckstats.report.match.between_turns import table_result
from luckstats.report.match.consequences import fate
from luckstats.report.match.steps import Happening, ReplayStep, StepKind
from luckstats.report.sentences import Narrator
from luckstats.wording import label, plural

_ACTIONS = {
    Action.HAND_OFF: "Hand-off",
    Action.THROW_TEAM_MATE: "Throw team-mate",
    Action.KICK_TEAM_MATE: "Kick team-mate",
    Action.OTHER: "Special action",
}
_FLIGHTS = {
    Flight.STRAY_PASS: "The pass goes astray.",
    Flight.BOUNCE: "The ball bounces.",
    Flight.THROW_IN: "The crowd throws the ball in.",
}


class RollLine(NamedTuple):
    """A roll's line. The script takes its fields in this order."""

    roll: int
    name: str
    faces: tuple[int | str, ...]
    picked: int
    """The index of the block die that was taken, or -1."""
    outcome: str
    failed: int
    detail: str


def title(step: ReplayStep, narrator: Narrator) -> str:
    opener = step.opener
    if isinstance(opener, Activation):
        action = _ACTIONS.get(opener.action) or label(opener.action)
        return f"{action}: {narrator.name(opener.player, 'a player')}"
    if step.kind == StepKind.ROLL and isinstance(opener, Roll):
        return f"{label(opener.kind)}: {narrator.name(opener.player, narrator.coach(opener.side))}"
    if isinstance(opener, Kickoff):
        return f"{narrator.coach(opener.side)} kicks off"
    if step.kind == StepKind.TURN:
        return f"{narrator.coach(opener.side)}'s turn"
    return "Between turns"


def summary(step: ReplayStep, board: Position, narrator: Narrator) -> str:
    """The line beneath the title."""
    opener = step.opener
    if isinstance(opener, Activation):
        own = [m for m in step.happenings if isinstance(m, Move) and m.player == opener.player]
        did = ["stands up"] if any(move.how == MoveType.STAND_UP for move in own) else []
        walked = [m for m in own if m.to and m.how in (MoveType.STEP, MoveType.LEAP)]
        if squares := sum(move.start.steps_to(move.to or move.start) for move in walked):
            did.append(f"moves {plural(squares, 'square')}")
        if did:
            return f"{sentences.listed(did).capitalize()}."
        return "" if step.happenings[1:] else "Stays put."
    if step.kind == StepKind.TURN:
        if board.carrier:
            return f"{narrator.name(board.carrier, 'A player')} has the ball."
        return "The ball is loose." if board.ball else ""
    return "The pitch is shown as the dice were thrown." if step.kind == StepKind.ROLL else ""


def ending(step: ReplayStep, narrator: Narrator) -> str:
    """Such as "Turnover" or "Touchdown for Ann". Empty where play simply goes on."""
    ended = ""
    for each in step.happenings:
        if isinstance(each, Touchdown):
            return f"Touchdown for {narrator.coach(each.side)}"
        if isinstance(each, Turnover):
            ended = "Turnover"
    return ended


def lines(step: ReplayStep, narrator: Narrator) -> list[RollLine | str]:
    told: list[RollLine | str] = []
    rolls = [each for each in step.happenings if isinstance(each, Roll)]
    actor = getattr(step.opener, "player", None)
    for at, each in enumerate(step.happenings):
        if isinstance(each, Roll):
            replaced = any(later.replaces == each.index for later in rolls)
            picked = _picked(each, step.happenings[at + 1 :]) if each.faces else None
            told.append(_throw(each, narrator, actor, picked, replaced=replaced))
        elif isinstance(each, Choice) and each.what == ChoiceType.SKILL:
            # A skill that has a roll of its own is told by that roll.
            if each.used and not any(roll.kind == each.name != Kind.DODGE for roll in rolls):
                user = narrator.name(each.player, "A player")
                said = f"{user} uses {label(each.name).title()}."
                told += [] if said in told else [said]
        elif isinstance(each, KickoffResult) and step.kind == StepKind.KICKOFF:
            result = table_result(narrator.match.drives[step.number])
            told += [f"The kickoff table gives {result}."] if result else []
        elif said := _sentence(each, narrator):
            told += [] if said in told[-1:] else [said]
    return told


def _picked(block: Roll, later: list[Happening]) -> str | None:
    for each in later:
        if isinstance(each, Roll) and each.faces:
            break
        if isinstance(each, Choice) and each.what == ChoiceType.BLOCK_DIE:
            return each.name
    return block.faces[0] if len(block.faces) == 1 else None


def _throw(
    roll: Roll, narrator: Narrator, actor: str | None, picked: str | None, *, replaced: bool
) -> RollLine:
    match = narrator.match
    ended = roll.result or roll.outcome
    outcome = label(ended)
    if roll.faces:
        first = roll if roll.replaces is None else match.rolls[roll.replaces]
        ended = first.result or roll.outcome
        outcome = sentences.block_result(ended)
        if replaced:
            outcome, ended, picked = "Thrown again", "", None
        elif ended == BlockOutcome.PUSH and picked == Face.BOTH_DOWN:
            outcome = "No knockdown"
    if roll.opponent and roll.kind != Kind.INJURY:
        who = f"on {narrator.name(roll.opponent, 'a player')}"
    else:
        who = "" if roll.opponent or roll.player == actor else narrator.name(roll.player)
    name, detail = sentences.roll_name(roll), ""
    if not roll.reroll:
        reason = explain(match, roll)
        detail = " \u00b7 ".join(filter(None, (who, "" if reason == name.lower() else reason)))
    return RollLine(
        roll.index,
        "Reroll" if roll.replaces is not None else name,
        roll.faces or roll.dice,
        next((at for at, face in enumerate(roll.faces) if face == picked), -1),
        outcome,
        int(roll.turnover or ended in (CheckOutcome.FAILED, BlockOutcome.TURNOVER)),
        detail,
    )


def _sentence(event: Happening, narrator: Narrator) -> str:
    """The event in a sentence. Empty for what the pitch shows well enough."""
    said = ""
    match event:
        case Move(to=None):
            said = "goes into the crowd"
        case Move(how=MoveType.THROWN):
            said = "is thrown"
        case Departure() | Recovery():
            return fate(narrator, event)
        case Touchdown():
            said = "scores"
        case BallMove(to=None):
            return "The ball goes out of play."
        case BallMove(how=flight):
            return _FLIGHTS.get(flight, "")
        case Choice(what=ChoiceType.TEAM_REROLL, used=True):
            return f"{narrator.coach(event.side)} spends a team reroll."
    return said and f"{narrator.name(getattr(event, 'player', None), 'A player')} {said}."
