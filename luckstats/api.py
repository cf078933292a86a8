"""The functions that `luckstats` exports. Each imports its heavy parts only when called."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from luckstats import outputs
from luckstats.errors import ReadError
from luckstats.files import read_file

if TYPE_CHECKING:
    from luckstats.luck.figure import Figure
    from luckstats.model import Match, Roll
    from luckstats.notebook import Analysis

StrPath = str | os.PathLike[str]


def read(source: StrPath | bytes, *, game: StrPath | None = None, die: str | None = None) -> Match:
    """Read a replay or a log, from a path or from its bytes.

    `game` names the chart pack of a roll log, or gives the path of a pack of your own.
    `die` names the die of a log of plain dice, such as "d20", or "2d6" for totals.
    Raises `ReadError`.
    """
    from luckstats.readers import read_bytes

    pack = game if game is None or isinstance(game, str) else Path(game)
    if die is not None:
        from luckstats.games.choice import with_die

        pack = with_die(pack, die)
    if isinstance(source, bytes):
        return read_bytes(source, game=pack)
    try:
        return read_bytes(read_file(Path(source)), game=pack)
    except ReadError as error:
        raise type(error)(f"{os.fspath(source)}: {error}") from error.__cause__


def score(match: Match) -> Analysis:
    """The verdict, the stakes, and each side's Overall, Actions and Blocking."""
    from luckstats import notebook

    return notebook.Analysis(match)


def to_json(analysis: Analysis) -> dict[str, Any]:
    """What `luckstats score --json` prints, ready for `json.dumps`."""
    from luckstats.report.data import analysis_json

    return analysis_json(analysis)


def to_records(analysis: Analysis) -> list[dict[str, Any]]:
    """A flat dictionary for each roll, in order of play, ready for `pandas.DataFrame`."""
    from luckstats.report.data import roll_records

    return roll_records(analysis)


def luck_of(rolls: Iterable[Roll]) -> Figure | None:
    """The luck of any rolls, from one match or many, for whoever threw them.

    Each roll is judged at its own odds. Returns None if no roll has odds.
    """
    from luckstats.luck.figure import luck

    return luck(rolls)


def render_report(analysis: Analysis) -> bytes:
    """The report, as one self-contained HTML page in UTF-8."""
    from luckstats.report.match.page import match_page

    return match_page(analysis)


def render_card(analysis: Analysis) -> bytes:
    """The share card, as a 1200 by 630 PNG."""
    from luckstats.report.card.layout import card

    return card(analysis)


def write_report(analysis: Analysis, path: StrPath) -> None:
    """Write the report whole or not at all, and over no file but a report. Raises `WriteError`."""
    outputs.write(Path(path), render_report(analysis), outputs.REPORT)


def write_card(analysis: Analysis, path: StrPath) -> None:
    """Write the card whole or not at all, and over no file but a card. Raises `WriteError`."""
    outputs.write(Path(path), render_card(analysis), outputs.CARD)
