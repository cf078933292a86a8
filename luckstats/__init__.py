"""How lucky were the dice? The names in `__all__` are the public API; every module is private."""

from importlib import import_module
from typing import TYPE_CHECKING

from luckstats.api import (
    luck_of,
    read,
    render_card,
    render_report,
    score,
    to_json,
    to_records,
    write_card,
    write_report,
)
from luckstats.errors import DieNotNamedError, LuckstatsError, ReadError, TooLargeError, WriteError

if TYPE_CHECKING:
    from luckstats.league.archive.database import read_archive
    from luckstats.luck.analysis import Verdict
    from luckstats.luck.figure import Figure
    from luckstats.model import Match, Player, Roll, Side
    from luckstats.notebook import Analysis

__version__ = "0.3.0"
__all__ = [
    "Analysis",
    "DieNotNamedError",
    "Figure",
    "LuckstatsError",
    "Match",
    "Player",
    "ReadError",
    "Roll",
    "Side",
    "TooLargeError",
    "Verdict",
    "WriteError",
    "luck_of",
    "read",
    "read_archive",
    "render_card",
    "render_report",
    "score",
    "to_json",
    "to_records",
    "write_card",
    "write_report",
]

# Loaded on first use, so that `--help` doesn't wait for numpy.
_LAZY_MODULES = {
    "Analysis": "luckstats.notebook",
    "Verdict": "luckstats.luck.analysis",
    "Figure": "luckstats.luck.figure",
    "read_archive": "luckstats.league.archive.database",
}


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'luckstats' has no attribute {name!r}")
    return getattr(import_module(_LAZY_MODULES.get(name, "luckstats.model")), name)
