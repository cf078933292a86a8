"""Plain dice as people keep them: a list, a tally, or a column for each die, player or game.

Each layout is set out again as a roll log, which is then read like any other.
"""

from collections.abc import Iterable

from luckstats import limits
from luckstats.errors import DieNotNamedError
from luckstats.games import choice, packs, plain
from luckstats.games.packs import GameChoice
from luckstats.readers.logs.roll_log import facts
from luckstats.readers.logs.roll_log.plain_cells import NAME_THE_DIE, die_name
from luckstats.readers.logs.roll_log.sheets import NumberedRow, Sheet
from luckstats.readers.logs.roll_log.specification import SOURCE_COLUMN
from luckstats.readers.logs.tables import grid, headings
from luckstats.readers.logs.tables.layouts import DiceTable, TableThrow

_UNNAMED = "Thrower"
_LONGEST_TITLE = 60
_HEADER = ["coach", "kind", "dice", "target", "die", "modifier", "reroll", SOURCE_COLUMN, "count"]


def as_roll_log(rows: Iterable[NumberedRow], game: GameChoice | None) -> Sheet | None:
    """The rows set out as a roll log, or None if they are not a table of plain dice."""
    if game is not None and not choice.is_dice(game):
        return None
    if (found := grid.find(rows)) is None:
        return None
    settings = facts.title_settings(found.titles)
    if settings.get("game_system") in packs.game_names():
        return None
    titles = found.titles
    if not choice.is_dice(settings.get("game_system")):  # its game and version are not ours
        titles = [cells for cells in titles if facts.title_settings([cells]).keys() <= {"die"}]
    die = settings.get("die") or choice.die_of(game)
    table = DiceTable(found, die)
    throws = table.throws()
    if not throws:
        return None
    if not die:
        _require_dice(throws, choice.is_dice(game or settings.get("game_system")))
    limits.enforce(len(throws), limits.ROLLS, "rolls in a match")
    header = ["team", *(_HEADER if any(throw.times for throw in throws) else _HEADER[:-1])]
    title = _title(found, throws, die)
    lines = [
        (
            each.row,
            [
                title,
                *(each.coach or _UNNAMED, each.kind, each.dice, each.target, each.die),
                *(each.modifier, each.reroll, each.source_column, each.times),
            ],
        )
        for each in throws
    ]
    return Sheet(
        titles=[*titles, [f"game: {plain.NAME}"]],
        header=header,
        header_number=0,
        columns={name: index for index, name in enumerate(header)},
        source=lines.copy,
        notices=tuple(table.notices),
    )


def _title(found: grid.Grid, throws: list[TableThrow], die: str) -> str:
    """A title for a log of one die and no throwers: a line such as "My blue d20", or "The d20"."""
    dice = {die_name(throw.die or die) for throw in throws}
    if len(dice) > 1 or any(throw.coach for throw in throws) or not (name := dice.pop()):
        return ""
    for cells in (*found.titles, found.header):
        line = " ".join(filter(None, cells)).lstrip("# ")
        names_it = len(line) <= _LONGEST_TITLE and name in headings.dice_in(line)
        is_a_title = cells is not found.header or len(found.columns) == 1
        if names_it and is_a_title and not facts.title_settings([cells]) and not die_name(line):
            return line
    return f"The {name}"


def _require_dice(throws: list[TableThrow], game_is_named: bool) -> None:
    """In the game `dice`, a throw against a target is a d6 unless it says otherwise."""
    unnamed = [throw for throw in throws if not throw.die and not (game_is_named and throw.target)]
    if not unnamed:
        return
    cause = "it holds numbers, but doesn't say which die was thrown"
    if not game_is_named and (unnamed[0].target or unnamed[0].kind):
        cause = "a roll log needs the headings coach, kind and dice, and plain dice need their die"
    raise DieNotNamedError(f"{cause}; {NAME_THE_DIE}")
