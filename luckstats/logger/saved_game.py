"""A game as the browser stores it. The fields' names are the stored keys, so never rename one."""

from dataclasses import dataclass, field
from typing import Any

from luckstats.errors import ReadError
from luckstats.games import packs, plain
from luckstats.model import SIDE_NAMES
from luckstats.model.identity import PACK_NAMED_DICE
from luckstats.readers.logs.roll_log.specification import SEATS
from luckstats.wording import isolated, label

VERSION = 2
MOST_ROWS = 5000
"""A browser gives a site about 5 MB."""

Cells = dict[str, str]
"""One row of a roll log, by column. It names its side, and can be read without the others.

In a solo game, the only rows of the away side are damage to the coach's own players.
"""

COMMENT = "_comment"
"""The key that holds the text of a row that is only a comment."""
TAPPED = "_tapped"
"""Marks a row that was entered here, and not opened from a log."""
VICTIM_UNKNOWN = "_victim_unknown"
"""Marks an opened log's damage after a Both Down, until the coach says who was hit."""


@dataclass(kw_only=True)
class Draft:
    """The roll that is being tapped in."""

    chosen: dict[str, str] = field(default_factory=dict)
    """The values that were tapped. The rest are remembered from the side's last such roll."""
    dice: list[str] = field(default_factory=list)
    side_was_tapped: bool = False
    at: int | None = None
    """The index that the new row will have, or None to add it at the end."""
    replaces: bool = False


@dataclass(kw_only=True)
class SavedGame:
    version: int = VERSION
    game: str
    title: str
    pack: str = ""
    """The text of the coach's own pack, so that the game needs no other file."""
    rules: str = ""
    die: str = ""
    """In a game of plain dice, the die of any row that names no die."""
    sides: list[Cells]
    """Each side's `coach`, and whatever else a log says of that side. A solo game has one side."""
    unlogged_scores: list[int | None] = field(default_factory=lambda: [None, None])
    """Where an opened log gave a final score, the part of it that no row accounts for."""
    unlogged_allows_for_points: bool = False
    """Whether `unlogged_scores` excludes the points of a pack's rows. False in older games."""
    titles: list[list[str]] = field(default_factory=list)
    """An opened log's lines above its header."""
    columns: list[tuple[str, str]] = field(default_factory=list)
    """An opened log's columns in order, each as its name here and its heading."""
    facts: Cells = field(default_factory=dict)
    """What a log says of the whole match, on its first row."""
    rows: list[Cells] = field(default_factory=list)
    marks_turnovers: bool = True
    """A log must mark all of its turnovers or none, or the report would count too few."""
    period: str = ""
    draft: Draft = field(default_factory=Draft)
    undo: list[dict[str, Any]] = field(default_factory=list)

    @property
    def solo(self) -> bool:
        return len(self.sides) == 1

    @property
    def unlogged(self) -> dict[int, int]:
        """`unlogged_scores` by side, for the sides that have one."""
        return {side: n for side, n in enumerate(self.unlogged_scores) if n is not None}

    def name(self, side: int) -> str:
        """The side's name, as the screen shows it."""
        if side == len(self.sides):
            return "Opponent"
        return isolated(self.sides[side]["coach"]) or self.unnamed(side)

    def unnamed(self, side: int) -> str:
        """What to call a side that has no name."""
        if self.die or len(self.sides) > len(SIDE_NAMES):
            return f"Player {side + 1}"
        return label(SIDE_NAMES[side])

    @property
    def seats(self) -> tuple[str, ...]:
        """The sides as a log names them. A solo game has "away" too, for damage to its players."""
        return SEATS[: max(len(self.sides), len(SIDE_NAMES))]

    def find_pack(self) -> packs.Pack | None:
        if self.game == plain.NAME and not self.pack:
            return None
        if self.pack:
            return packs.parse(self.pack.encode())
        if self.game not in packs.game_names():  # never a path
            raise ReadError(f'there is no game "{self.game[:60]}"; add its pack first')
        return packs.find(self.game)


def load(stored: dict[str, Any]) -> SavedGame:
    if stored.get("version") not in range(1, VERSION + 1):
        raise ReadError(
            f"this game is saved in version {stored.get('version')}, and this release reads "
            f"up to version {VERSION}; reload the page while you are online"
        )
    try:
        saved = SavedGame(**stored)
        saved.draft = Draft(**stored["draft"])
    except (KeyError, TypeError):
        raise ReadError("this saved game is damaged") from None
    if saved.pack and saved.game == plain.NAME:
        saved.game = PACK_NAMED_DICE
    return saved


def dump(saved: SavedGame) -> dict[str, Any]:
    return vars(saved) | {"draft": vars(saved.draft)}
