"""A knockout's bracket, as its page shows it."""

from collections.abc import Iterator, Mapping
from typing import Any

from luckstats.luck.match.story import NEXT_TO_NOTHING, side_of
from luckstats.luck.season.bracket import Bracket, Entrant, Tie
from luckstats.report import answers, rulings, sentences
from luckstats.report.addresses import match_path
from luckstats.report.site.shared import Site, clipped

View = dict[str, Any]

_MOST_NAMED = 8


def status(bracket: Bracket) -> str:
    """Who has won, or else who still can."""
    names = _names(bracket.still_in)
    if bracket.champion:
        return f"Champion: {clipped(bracket.champion.coach)}."
    if bracket.may_be_over:
        return f"Only {names} is still in, and is the champion unless more ties are to come."
    return f"No champion yet. Still in: {names}." if names else "No tie has been played yet."


def columns(site: Site, bracket: Bracket, coach_paths: Mapping[str, str]) -> list[View]:
    """The bracket's columns, one for each round. `coach_paths` are keyed by `name_key`."""
    views = []
    seen: set[Entrant] = set()
    for name, ties in bracket.rounds.items():
        playing = [side for tie in ties for side in tie.sides]
        # A bye and a match that was never sent in look alike.
        joining = [side for side in playing if seen and side not in seen]
        seen.update(playing)
        shown = [_tie(site, tie, coach_paths) for tie in ties]
        views.append({"name": clipped(name), "ties": shown, "joining": _names(joining)})
    if views and not bracket.champion and bracket.final_is_next:
        to_come = _tie(site, Tie((bracket.still_in[0], bracket.still_in[1])), coach_paths)
        views.append({"name": "Final", "ties": [to_come], "joining": ""})
    return views


def placings(site: Site, bracket: Bracket, coach_paths: Mapping[str, str]) -> list[View]:
    return [_tie(site, tie, coach_paths) for tie in bracket.placings]


def _tie(site: Site, tie: Tie, coach_paths: Mapping[str, str]) -> View:
    sides = [
        {
            "coach": clipped(side.coach),
            "path": coach_paths.get(side.key, ""),
            "won": side == tie.winner,
            "scores": [m.sides[at ^ tie.first_side_in(m)].score for m in tie.matches],
        }
        for at, side in enumerate(tie.sides)
    ]
    reports = [match_path(m.id) for m in tie.matches if m.has_file and site.match_pages]
    return {"sides": sides, "notes": list(_notes(tie)), "dice": _dice(tie), "reports": reports}


def _notes(tie: Tie) -> Iterator[str]:
    for match in tie.matches:
        if match.ruling:
            yield rulings.note(match)
        elif match.conceded is not None:
            yield f"{clipped(match.sides[match.conceded].coach)} conceded."
    if not tie.matches:
        yield "Still to be played."
    elif not tie.winner:
        yield "More to be played." if tie.matches_left else "Level, and not yet decided."
    elif tie.winner == tie.played_on and not tie.lead and not tie.awarded_to:
        yield f"Level, and {clipped(tie.winner.coach)} played on."
    elif len(tie.matches) > 1:
        yield f"Decided over {len(tie.matches)} matches."


def _dice(tie: Tie) -> str:
    if (swing := tie.swing) is None:
        return ""
    as_played = all(match.stands_as_played for match in tie.matches)
    dice = "The dice" if as_played else "As played, the dice"
    if abs(swing) < NEXT_TO_NOTHING:
        return f"{dice} were worth {answers.wins(swing)} to either side."
    coach = clipped(tie.sides[side_of(swing)].coach)
    worth = answers.total_wins(swing) if len(tie.matches) > 1 else answers.wins(swing)
    return f"{dice} were worth {worth} to {coach}."


def _names(entrants: list[Entrant]) -> str:
    if len(entrants) > _MOST_NAMED:
        return f"{len(entrants):,} coaches"
    return sentences.listed([clipped(each.coach) for each in entrants])
