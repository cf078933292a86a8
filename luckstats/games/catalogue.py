"""Blood Bowl, and the game that each chart pack describes."""

from collections.abc import Iterable

from luckstats.games import plain
from luckstats.games.blood_bowl.blocks import FACE_WAYS, FACES
from luckstats.model import (
    D6,
    ArmourOutcome,
    BlockOutcome,
    CheckOutcome,
    Die,
    Game,
    InjuryOutcome,
    Kind,
    Section,
    Words,
)

__all__ = ["BLOCK_DIE", "BLOOD_BOWL", "D6", "chart_game", "stored_game"]

BLOCK_DIE = Die("block", "Block dice", FACES, (-2, -1, 0, 1, 2), tuple(FACE_WAYS.values()), unit=1)

BLOOD_BOWL = Game(
    name="blood-bowl",
    title="Blood Bowl",
    dice=(D6, BLOCK_DIE),
    has_replays=True,
    has_plays=True,
    has_casualties=True,
    awards_for_failing=(Kind.RUSH, Kind.DODGE),
    fair_matches_with_a_1_in_20=38,
    sections=(
        Section.STORY,
        Section.REVIEW,
        Section.OVERALL,
        Section.ACTIONS,
        Section.BLOCKING,
        Section.MOMENTS,
        Section.PLAYERS,
        Section.ROLLS,
    ),
    words=Words(
        periods=("First half", "Second half", "Overtime"),
        intervals=("Half-time", "Overtime"),
        turn_tells_the_period=True,
        best="passed, broke armour or a casualty",
        middling="a KO",
        worst="failed, held or only stunned",
        success=(
            "A success runs from 0 for a roll's worst result to 1 for its best, "
            "so a push or a KO counts as half. A block is its first roll."
        ),
        successes={CheckOutcome.PASSED: "passed", ArmourOutcome.BROKEN: "broke armour"},
        counted={
            InjuryOutcome.CASUALTY: ("casualty", "casualties"),
            InjuryOutcome.KO: ("KO", "KOs"),
            InjuryOutcome.STUNNED: ("stunned", "stunned"),
            BlockOutcome.KNOCKDOWN: ("knockdown", "knockdowns"),
            BlockOutcome.PUSH: ("push", "pushes"),
            BlockOutcome.BOTH_DOWN: ("both down", "both down"),
            BlockOutcome.TURNOVER: ("attacker down", "attacker down"),
        },
        players=(
            "Armour and injury rolls go to the player who hit, and knockdowns are those of first "
            'rolls. "No named player" has the dice that count for a side although no player of '
            "theirs threw them, such as the armour roll of an opponent who fell over."
        ),
    ),
)


def chart_game(name: str, title: str, dice: Iterable[str] = (), point: str = Words.point) -> Game:
    """A pack's game. `dice` names the dice of its charts, and `point` what its score counts."""
    return Game(
        name=name,
        title=title,
        dice=plain.dice_named(dice),
        sections=(
            Section.OVERALL,
            Section.ACTIONS,
            Section.CHARTS,
            Section.MOMENTS,
            Section.PLAYERS,
            Section.ROLLS,
        ),
        words=Words(
            periods=(),
            intervals=(),
            turn_tells_the_period=False,
            best="a chart's best result",
            middling="in between",
            worst="its worst",
            success="A success runs from 0 for a chart's worst result to 1 for its best.",
            successes={},
            counted={},
            players='"No named player" has the rows of the log that name nobody.',
            point=point,
        ),
    )


def stored_game(name: str, title: str, dice: Iterable[str] = (), point: str = Words.point) -> Game:
    """The game of a stored match, whose pack may no longer be to hand. `dice` are names."""
    if name == plain.NAME:
        return plain.game(dice)
    return BLOOD_BOWL if name == BLOOD_BOWL.name else chart_game(name, title, dice, point)
