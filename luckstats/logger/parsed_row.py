"""One row of a saved game, parsed on its own by the roll log's reader."""

from functools import lru_cache
from typing import NamedTuple

from luckstats.games.blood_bowl.editions import EDITIONS
from luckstats.games.packs import Pack
from luckstats.logger.saved_game import COMMENT, Cells
from luckstats.model import Die, Handful, Kind, Roll
from luckstats.readers.logs.roll_log import specification as spec
from luckstats.readers.logs.roll_log.blood_bowl import BloodBowlRows
from luckstats.readers.logs.roll_log.cells import CellError, Row
from luckstats.readers.logs.roll_log.chart_rows import ChartRows
from luckstats.readers.logs.roll_log.people import People
from luckstats.readers.logs.roll_log.plain_rows import PlainRows
from luckstats.readers.logs.roll_log.specification import SEATS

TOUCHDOWN = "touchdown"


class ParsedRow(NamedTuple):
    cells: Cells
    side: int
    kind: str
    """The kind of roll, by its standard name."""
    roll: Roll | None = None
    reroll: bool = False
    faces: tuple[str, ...] = ()
    """The new faces, if only some of a block's dice were rerolled. Such a row has no `roll`."""
    problem: str = ""
    lacks_block: bool = False
    """Whether the row rerolls some of a block's dice, but has no block above it."""
    edition: str = ""
    """The edition of Blood Bowl. Empty in any other game."""

    @property
    def dice_count(self) -> int:
        roll = self.roll
        if roll and isinstance(roll.detail, Handful) and not roll.dice:
            return 1  # its count of successes
        if roll:
            return 2 if roll.total else len(roll.dice + roll.opposing_dice + roll.faces)
        if self.kind == Kind.KICKOFF:  # a total, which makes no roll
            return 2
        return len(self.faces or self.cells.get("dice", "").split())

    @property
    def outcome(self) -> str:
        """The roll's result. For a block, what this row's dice gave, however the block ended."""
        if self.roll is None:
            return ""
        return self.roll.outcome if self.roll.faces else self.roll.result or self.roll.outcome


def parse_row(cells: Cells, game: Pack | Die | str) -> ParsedRow:
    """`game` is a pack, the usual die of plain dice, or the name of an edition of Blood Bowl."""
    return _parse_row(tuple(cells.items()), game)


@lru_cache(maxsize=8192)
def _parse_row(items: tuple[tuple[str, str], ...], game: Pack | Die | str) -> ParsedRow:
    cells = dict(items)
    if COMMENT in cells:
        return ParsedRow(cells, 0, spec.NO_ROLL)
    row, side = reader_row(cells), SEATS.index(cells["side"])
    parsed = ParsedRow(cells, side, _kind(row, game), edition=game if isinstance(game, str) else "")
    if parsed.kind == spec.NO_ROLL and not row["dice"]:
        return parsed
    if parsed.kind == Kind.CASUALTY and isinstance(game, str):
        return parsed  # only the whole log tells a casualty's d16 from a d6
    try:
        if parsed.kind == spec.BLOCK_DIE and isinstance(game, str):
            return parsed._replace(faces=row.faces(), reroll=True)
        # The reader would refuse a reroll that has no first roll above it.
        roll = _roll(reader_row(cells | {"reroll": ""}), side, game)
        kind = roll.kind if roll and isinstance(game, Die) else parsed.kind
        return parsed._replace(roll=roll, kind=kind, reroll=row.reroll())
    except CellError as error:
        return parsed._replace(problem=str(error))


def reader_row(cells: Cells) -> Row:
    with_skills = {"opponent_skills": ""} | cells
    return Row(
        {column: index for index, column in enumerate(with_skills)}, list(with_skills.values())
    )


def _kind(row: Row, game: Pack | Die | str) -> str:
    word = row.kind()
    if isinstance(game, Pack) and word in game.by_key:
        return game.by_key[word].name
    if isinstance(game, Die):
        return word
    if word in spec.TOUCHDOWN_WORDS:
        return TOUCHDOWN
    return word if isinstance(game, Pack) else spec.KINDS.get(word, word)


def _roll(row: Row, side: int, game: Pack | Die | str) -> Roll | None:
    reader: BloodBowlRows | ChartRows | PlainRows
    if isinstance(game, Die):
        reader = PlainRows(People([]), game.name)
    elif isinstance(game, Pack):
        reader = ChartRows(People([]), game, lambda: [row])
    else:
        reader = BloodBowlRows(People([]), EDITIONS[game], lambda: [row])
    reader.add(row, side)
    return reader.rolls[0] if reader.rolls else None
