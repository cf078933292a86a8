"""A play's chance in words, for the terminal and for the page."""

from collections.abc import Iterator
from typing import NamedTuple

from luckstats.games.blood_bowl import play_notes, plays
from luckstats.games.blood_bowl.blocks import FACES
from luckstats.games.blood_bowl.plays import Part, Play, Step
from luckstats.games.blood_bowl.rerolls import one_team_reroll_a_turn
from luckstats.model import Kind
from luckstats.wording import label, plural

USUAL_EDITION = "2025"
HEADINGS = ("Step", "One throw", "This far")


class TableLine(NamedTuple):
    step: str
    one_throw: str = ""
    this_far: str = ""
    """The chance if the play ended here. A row that names a player has neither figure."""


class PlayOdds(NamedTuple):
    chance: str
    given: str
    """What follows the chance in a sentence."""
    rows: list[TableLine]
    comparisons: list[str]
    notes: list[str]


def describe(play: Play, rerolls: int, edition: str) -> PlayOdds:
    chance, bare = plays.chance(play, rerolls, edition), plays.bare_chance(play)
    usable = min(rerolls, 1) if one_team_reroll_a_turn(edition) else rerolls
    comparisons = []
    for other in (usable + 1, usable - 1):
        if other >= 0 and (found := plays.chance(play, other, edition)) not in (chance, bare):
            comparisons.append(f"With {_rerolls(other)}: {percent(found)}")
    if bare != chance:
        comparisons.append(f"With no skill or reroll: {percent(bare)}")
    return PlayOdds(
        percent(chance),
        f"to make it, with {_rerolls(usable)} ({edition} rules)",
        list(_rows(play, rerolls, edition)),
        comparisons,
        play_notes.notes(play, rerolls, edition),
    )


def as_text(odds: PlayOdds) -> str:
    """The odds as text for a terminal, without the notes, which are shown as warnings."""
    rows = [TableLine(*HEADINGS), *odds.rows]
    width = max(len(row.step) for row in rows if row.one_throw)
    table = [f"{row.step:<{width}}  {row.one_throw:>9}  {row.this_far:>9}".rstrip() for row in rows]
    return "\n".join([f"{odds.chance} {odds.given}.", "", *table, "", *odds.comparisons]).rstrip()


def percent(chance: float) -> str:
    """A chance as a percentage. Rounding never makes a play look certain or impossible."""
    if chance in (0, 1):
        return f"{chance:.0%}"
    if chance < 0.00001:
        return "<0.001%"
    if chance < 0.001:
        return f"{chance:.3%}"
    return ">99.9%" if chance > 0.999 else f"{chance:.1%}"


def _rerolls(count: int) -> str:
    return plural(count, "team reroll") if count else "no team reroll"


def _rows(play: Play, rerolls: int, edition: str) -> Iterator[TableLine]:
    for index, part in enumerate(play):
        if len(play) > 1 or part.skills:
            yield TableLine(_player(part, f"Player {index + 1}" if len(play) > 1 else "A player"))
        for count, step in enumerate(part.steps, 1):
            this_far = (*play[:index], part._replace(steps=part.steps[:count]))
            chances = (plays.step_chance(step), plays.chance(this_far, rerolls, edition))
            yield TableLine(_step(step), *map(percent, chances))


def _player(part: Part, name: str) -> str:
    skills = [
        label(skill).title() + (f" {part.loner}+" if skill == "loner" else "")
        for skill in sorted(part.skills)
    ]
    return f"{name} with {', '.join(skills)}:" if skills else f"{name}:"


def _step(step: Step) -> str:
    """The step in full, so that the coach sees how their shorthand was read."""
    if step.kind == Kind.BLOCK:
        *others, last = (face.replace("_", " ") for face in reversed(FACES) if face in step.faces)
        faces = f"{', '.join(others)} or {last}" if others else last
        dice = plural(abs(step.dice), "die", "dice") + (" uphill" if step.dice < -1 else "")
        return f"{'Blitz' if step.blitz else 'Block'}, {dice}: {faces}"
    name = "Roll" if step.kind == Kind.OTHER else label(step.kind)
    return f"{name} {step.target}+{', away from Tackle' if step.tackled else ''}"
