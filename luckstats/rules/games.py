"""Blood Bowl, and the game that each chart pack describes."""

from luckstats.model import Die, Game, Section, Words
from luckstats.rules.blocks import FACE_WAYS, FACES

D6 = Die("Six-sided dice", (1, 2, 3, 4, 5, 6), (-4, -2, -1, 1, 2, 4), (1,) * 6, unit=4)
BLOCK_DIE = Die("Block dice", FACES, (-2, -1, 0, 1, 2), tuple(FACE_WAYS.values()), unit=1)

BLOOD_BOWL = Game(
    name="blood-bowl",
    title="Blood Bowl",
    d6=D6,
    block_die=BLOCK_DIE,
    sections=(
        Section.STORY,
        Section.OVERALL,
        Section.ACTIONS,
        Section.BLOCKING,
        Section.MOMENTS,
        Section.PLAYERS,
        Section.ROLLS,
    ),
    words=Words(
        periods=("First half", "Second half", "Overtime"),
        best="passed, broke armour or a casualty",
        middling="a KO",
        worst="failed, held or only stunned",
    ),
)


def chart_game(name: str, title: str) -> Game:
    return Game(
        name=name,
        title=title,
        d6=D6,
        block_die=None,
        sections=(
            Section.OVERALL,
            Section.ACTIONS,
            Section.CHARTS,
            Section.MOMENTS,
            Section.PLAYERS,
            Section.ROLLS,
        ),
        words=Words(
            periods=(), best="a chart's best result", middling="in between", worst="its worst"
        ),
    )


def stored_game(name: str, title: str) -> Game:
    """The game of a stored match, whose pack may no longer be to hand."""
    return BLOOD_BOWL if name == BLOOD_BOWL.name else chart_game(name, title)
