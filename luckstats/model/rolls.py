"""One throw of the dice: a core that every roll has, and a detail for each sort of roll.

Rolls point to each other by their `index` in the match.
"""

from dataclasses import dataclass, field

from luckstats.model.names import Cause, Face, IfFailed
from luckstats.model.odds import Odds
from luckstats.model.position import Position


@dataclass(frozen=True, slots=True)
class Check:
    """One die against a target."""

    target: int
    """What the bare die had to reach, with every modifier taken into account."""
    overturned: bool = False
    """Whether a success was undone after the throw, as by Diving Tackle. It still counts as one."""


@dataclass(frozen=True, slots=True, kw_only=True)
class BlockDice:
    faces: tuple[Face, ...]
    skills: frozenset[str] = frozenset()
    """The attacker's skills that shaped the odds."""
    defender_skills: frozenset[str] = frozenset()
    defender_chooses: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Damage:
    """An armour or an injury roll."""

    cause: Cause = Cause.UNKNOWN
    source: int | None = None
    """The block or the failed roll that it followed from."""
    armour: int | None = None
    """For an injury, the armour roll that broke."""
    target: int | None = None
    """For armour, what the bare dice had to reach."""
    modifier: int = 0
    """For an injury, what is added to the dice."""
    victim_skills: frozenset[str] = frozenset()
    """The victim's skills that decide which injury table is used."""
    sneaky_git: bool = False
    """For a foul's armour roll: whether the fouler has that skill, which can hide a double."""
    total: int | None = None
    """Set in place of the roll's dice where a log gives only their sum."""


@dataclass(frozen=True, slots=True, kw_only=True)
class ChartThrow:
    """A throw on one of a pack's charts."""

    opposing_dice: tuple[int, ...] = ()
    """In a contest, the other side's dice."""
    modifier: int = 0
    parameters: tuple[tuple[str, str], ...] = ()
    """Named values that the chart took from the row."""
    source: int | None = None
    """For a follow-up, the scored roll whose outcome called for it."""
    total: int | None = None
    """Set in place of the roll's dice where a log gives only their sum."""
    worth: float | None = None
    """The points that came up less their fair average, for the thrower. None with no scoreboard."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Handful:
    """Dice thrown together, each against the same target. The roll has their faces, if known.

    The roll's odds are those of the number of successes. A tally counts each die as one roll.
    """

    count: int
    target: int
    successes: int


Detail = Check | BlockDice | Damage | ChartThrow | Handful


@dataclass(frozen=True, slots=True, kw_only=True)
class Roll:
    """One throw. Each physical die of a match is in exactly one of these."""

    index: int
    """Its place among the match's rolls."""
    side: int
    """Whose dice they are, as an index into `Match.sides`. For damage, the victim's opponent."""
    kind: str
    """A `Kind`, or the name of a chart."""
    dice: tuple[int, ...] = ()
    """The numbers thrown, unmodified."""
    die: str = "d6"
    """The pool that `dice` go into, such as "d20". In the pool "2d6" each number is a total."""
    detail: Detail | None = None
    odds: Odds | None = field(default=None, repr=False)
    """None when the dice only go into the pool."""
    outcome: str = ""
    """Which of the odds' outcomes came up."""
    result: str = ""
    """What the game said, if anything. For a block's first roll: how the block ended."""
    reroll: bool = False
    replaces: int | None = None
    """For a reroll, the throw that it replaced, if that is on record."""
    if_failed: IfFailed = IfFailed.PLAY_ON
    turnover: bool = False
    """Whether this roll ended its side's turn."""
    half: int = 0
    """3 is overtime; 0 is unknown. In a chart game, the period."""
    turn: int = 0
    """Counted through the match, so the second half starts at 9; 0 outside any turn."""
    player: str | None = None
    """The id of the player who rolled, blocked or hit."""
    opponent: str | None = None
    """The id of the player blocked or hurt."""
    position: Position | None = field(default=None, repr=False)
    """How the match stood before the throw. A log has none."""

    @property
    def faces(self) -> tuple[Face, ...]:
        """The block dice."""
        return self.detail.faces if isinstance(self.detail, BlockDice) else ()

    @property
    def target(self) -> int | None:
        """What the bare dice had to reach, for a check, a handful or an armour roll."""
        return self.detail.target if isinstance(self.detail, Check | Damage | Handful) else None

    @property
    def total(self) -> int | None:
        """The sum of the dice, where a log gives that alone. `dice` is then empty."""
        return self.detail.total if isinstance(self.detail, Damage | ChartThrow) else None

    @property
    def opposing_dice(self) -> tuple[int, ...]:
        return self.detail.opposing_dice if isinstance(self.detail, ChartThrow) else ()

    @property
    def cause(self) -> Cause:
        return self.detail.cause if isinstance(self.detail, Damage) else Cause.UNKNOWN

    @property
    def source(self) -> int | None:
        """The roll that this damage or follow-up resulted from."""
        return self.detail.source if isinstance(self.detail, Damage | ChartThrow) else None
