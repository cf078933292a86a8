"""What is said beside a score that the league gave. `result` is None outside a league."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from luckstats.model import AWAY, HOME, Match
from luckstats.report import sentences
from luckstats.wording import isolated

if TYPE_CHECKING:  # a report outside a league starts sooner without it
    from luckstats.luck.season.standings import Result


def mark(result: Result | None) -> str:
    """One word, "forfeit" or "ruled", for where there is no room for the `note`."""
    if not (result and result.ruling):
        return ""
    return "forfeit" if result.ruling.forfeit else "ruled"


def note(result: Result | None) -> str:
    """Such as "Ruled 2-0: an illegal player. It was played as 1-1." Empty with no ruling."""
    if not (result and (ruling := result.ruling)):
        return ""
    winner = result.winner
    if not ruling.forfeit:
        said = f"Ruled {_pair(ruling.score)}"
    elif winner is None:
        said = f"Forfeited by both, and counted as {_pair(ruling.score)}"
    else:
        loser = isolated(result.sides[1 - winner].coach)
        said = f"Forfeited by {loser}, and counted as {_pair(ruling.score)}"
    unchanged = result.stands_as_played
    if winner is not None and not result.margin(HOME):
        said = f"Level at {_pair(ruling.score)}" if unchanged else said
        said += f", with {isolated(result.sides[winner].coach)} ruled the winner"
    elif unchanged:
        said = f"Ruled to stand at {_pair(ruling.score)}"
    reason = isolated(ruling.reason.strip().rstrip("."))
    said = f"{said}: {reason}" if reason else said
    said = said if said.endswith(("!", "?", "\u3002")) else f"{said}."
    if not result.has_file:
        return said
    if not unchanged and None not in ruling.played_score:
        said += f" It was played as {_pair(ruling.played_score)}."
    if tuple(ruling.casualties) != tuple(ruling.played_casualties):
        counted, played = _pair(ruling.casualties), _pair(ruling.played_casualties)
        said += f" Casualties count as {counted}, not {played}."
    return said


def score_line(match: Match, result: Result | None) -> str:
    """The score that counts: the ruling's if there is one, and otherwise the match's own."""
    if result and result.ruling:
        return "-".join(map(str, result.ruling.score))
    return sentences.score_line(match)


def title(match: Match, result: Result | None) -> str:
    if not mark(result):
        return sentences.title(match)
    home, away = (sentences.team_name(match, side) for side in (HOME, AWAY))
    return f"{home} {score_line(match, result)} {away} ({mark(result)})"


def _pair(counts: Sequence[int | None]) -> str:
    return "\u2013".join(map(str, counts))
