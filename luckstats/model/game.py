"""All that differs from one game to another, as one value. `games/catalogue.py` has the values."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from enum import auto
from typing import NamedTuple, cast

from luckstats.model.names import Name


class Die(NamedTuple):
    """A sort of die, and how good each of its faces is for whoever throws it."""

    name: str
    """The key of this die's pool in the JSON."""
    title: str
    faces: tuple[Hashable, ...]
    scores: tuple[int, ...]
    ways: tuple[int, ...]
    unit: int
    """The method's scores are multiplied by this, to make them whole."""

    @property
    def numbers(self) -> tuple[int, ...]:
        """Its faces, from the lowest. Only for a die that has numbers on it."""
        return cast(tuple[int, ...], self.faces)

    @property
    def is_total(self) -> bool:
        """Whether its faces are the sums of several dice, as for 2d6."""
        return self.name[0].isdigit()

    @property
    def mean(self) -> float | None:
        """What it averages if it is fair. None if its faces are pictures."""
        return self.mean_of(self.ways)

    def mean_of(self, counts: tuple[int, ...]) -> float | None:
        """The average face, given a count of each. None without dice, or for picture faces."""
        faces = zip(self.faces, counts, strict=True)
        total = sum(face * count for face, count in faces if isinstance(face, int))
        return total / sum(counts) if total else None


D6 = Die("d6", "Six-sided dice", (1, 2, 3, 4, 5, 6), (-4, -2, -1, 1, 2, 4), (1,) * 6, unit=4)


class Section(Name):
    """A part of the analysis, and the tab of the page that shows it."""

    STORY = auto()
    REVIEW = auto()
    OVERALL = auto()
    ACTIONS = auto()
    BLOCKING = auto()
    CHARTS = auto()
    MOMENTS = auto()
    PLAYERS = auto()
    ROLLS = auto()


@dataclass(frozen=True, kw_only=True)
class Words:
    """What the game calls things."""

    periods: tuple[str, ...]
    """The first periods' names. Any later one is "Period 4" and so on."""
    intervals: tuple[str, ...]
    """What comes before the second period, and before the third."""
    turn_tells_the_period: bool
    """Whether turns are counted through the match."""
    best: str
    middling: str
    worst: str
    """These three say what a full, a half-full and an empty dot stand for."""
    success: str
    """A sentence on what one success is."""
    successes: Mapping[str, str] = field(hash=False)
    """The words after "3 of 4" for a roll with two outcomes, keyed by the better outcome."""
    counted: Mapping[str, tuple[str, str]] = field(hash=False)
    """Each outcome's singular and plural. An outcome that is not here goes by its own name."""
    players: str
    """The note that explains the table of players."""
    point: str = "point"
    """What the scoreboard counts, in the singular."""

    def period(self, number: int) -> str:
        return self.periods[number - 1] if 0 < number <= len(self.periods) else f"Period {number}"

    def interval(self, before: int) -> str:
        named = 1 < before <= len(self.intervals) + 1
        return self.intervals[before - 2] if named else self.period(before)


@dataclass(frozen=True, kw_only=True)
class Game:
    name: str
    """As typed after `--game`."""
    title: str
    dice: tuple[Die, ...]
    """The game's dice. Each has a pool in the Overall section."""
    sections: tuple[Section, ...]
    words: Words
    has_opponents: bool = True
    """False for plain dice, which have throwers but no opponents, score or standings."""
    has_replays: bool = False
    has_plays: bool = False
    """Whether its rolls group into plays, such as a dodge and the rush that follows it."""
    has_casualties: bool = False
    """Whether standings count touchdowns and casualties, and not just a score."""
    awards_for_failing: tuple[str, ...] = ()
    """The kinds of roll at which a season names the coach who failed most."""
    fair_matches_with_a_1_in_20: int | None = None
    """Per cent of fair matches with a main figure of 1 in 20, by benchmarks/calibration.py."""
