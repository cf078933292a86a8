"""The page's answer to a typed or tapped play."""

from typing import Any

from luckstats.games.blood_bowl import notation
from luckstats.report.odds import describe
from luckstats.wording import printable


def answer(text: str, rerolls: int, edition: str) -> dict[str, Any]:
    """A slip comes with the text before it, its own and what follows, for the page to mark."""
    try:
        play = notation.read(text)
    except notation.PlayError as slip:
        pieces = (text[: slip.start], text[slip.start : slip.end], text[slip.end :])
        marked = [printable(piece) for piece in pieces] if slip.end else []
        return {"slip": printable(str(slip)), "marked": marked}
    return describe(play, rerolls, edition)._asdict()
