"""What the API answers with, as openapi.json describes it: a score, or an error.

`report/data.py` writes a score's JSON, and a test compares that with the shape here.
"""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field
from starlette.responses import JSONResponse

from luckstats.luck.match.finding import About
from luckstats.luck.review import PointKind
from luckstats.readers.formats import FORMAT_NAMES


class _Described(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True)


class _Probability(_Described):
    p: float
    """0 below the range of a float."""
    log10_p: float
    one_in: float | None
    """Null below the range of a float."""
    rolls: int


class _Rarity(_Probability):
    words: str | None
    """To show in place of the "1 in X", where there are too few rolls for one."""


class Figure(_Rarity):
    """How often fair dice land at least this far from average, up or down."""

    direction: Literal["lucky", "unlucky", "even"]
    observed: float
    expected: float


# Clients that were generated from openapi.json know it by this name.
class Unevenness(_Rarity):
    """How often fair dice show so uneven a mix of faces."""

    chi_square: float
    rough: bool


class Count(_Described):
    count: int
    expected: float


class Pool(_Described):
    counts: list[int]
    """By face: from the lowest result, or skull, both down, push, stumble and pow."""
    luck: Figure | None
    odds: Unevenness | None


class Overall(_Described):
    """Any other die or total that was thrown has a pool too, such as `d20` or `2d6`."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, Pool]

    d6: Pool
    block: Pool | None


class Kind(_Described):
    rolls: int
    successes: float
    expected: float
    luck: Figure | None
    outcomes: dict[str, Count] = Field(default_factory=dict)
    """Only in a chart game."""


class Actions(_Described):
    luck: Figure | None
    kinds: dict[str, Kind]


class BlockResult(Count):
    """`count` is after rerolls; `expected` is for `first_rolls`."""

    first_rolls: int


class Blocking(_Described):
    blocks: int
    luck: Figure | None
    results: dict[str, BlockResult]


class Box(_Described):
    armour_breaks: Count
    removals: Count
    casualties: Count
    turnovers: Count


class BlockMix(_Described):
    one_die: int
    two_dice: int
    three_dice: int
    uphill: int


class Risk(_Described):
    blocks: BlockMix
    risks: int
    without_reroll: int | None


class Side(_Described):
    coach: str
    team: str
    race: str
    score: int | None
    overall: Overall
    actions: Actions
    blocking: Blocking | None
    box: Box | None
    risk: Risk | None


class Remark(_Described):
    what: str
    count: int


class ReviewPoint(_Described):
    """A choice that is worth a second look, judged by its odds and not by how it came out."""

    side: int
    turn: int
    kind: PointKind
    rolls: list[int]
    text: str
    """Its wording may change."""


class Play(_Described):
    """Rolls that belong together, and the chance that all its steps would work."""

    side: int
    turn: int
    rolls: list[int]
    made: bool
    steps: str
    """As `luckstats odds` takes them. A failed play has only those that were thrown."""
    rerolls: int
    chance: float
    bare: float
    """With no skill and no reroll."""
    swing: float | None
    """Home's. Null without positions."""


class StakesMoment(_Described):
    rolls: list[int]
    swing: float


class Stakes(_Described):
    """What the dice did to home's chance of winning. An estimate."""

    start: float
    swing: float
    luck: Figure | None
    by_kind: dict[str, float]
    """The swing of each kind of dice. They add up to `swing`."""
    moments: list[StakesMoment]


class Outlook(_Described):
    """Home's chance of each result."""

    win: float
    draw: float
    loss: float


class Turn(_Described):
    """A team turn as it starts, and how it ended."""

    half: int
    turn: int
    side: int
    score: list[int]
    on_pitch: list[int]
    ball: int | None
    win_chance: float
    """Home's. A draw counts half."""
    outlook: Outlook
    swing: float
    """Home's, of all dice until the next turn starts. The first has the opening kickoff too."""
    scoring_run: float | None
    """The carrier's best chance of running it in. Null unless this side holds the ball."""
    turnover: str | None
    players_left: int | None


class Moment(_Described):
    side: int
    rolls: list[int]
    lucky: bool
    chance: float


class Player(_Described):
    side: int
    name: str | None
    number: int | None
    rolls: int
    blocks: int
    luck: Figure | None


class FlowNode(_Described):
    column: int
    kind: str
    outcome: str | None
    count: int
    luck: Figure | None


class FlowLink(_Described):
    source: int = Field(alias="from")
    to: int
    count: int


class Flow(_Described):
    nodes: list[FlowNode]
    links: list[FlowLink]


class Finding(_Probability):
    """How often a fair log shows anything as rare as `own`, among so many `looks`."""

    about: About
    own: Figure | Unevenness
    side: int | None
    die: str | None
    looks: int


class Standout(_Probability):
    """How often anyone among so many fair `throwers` is as far from average."""

    side: int
    own: Figure
    throwers: int
    by_targets: bool


class OffFace(_Probability):
    """Its p allows for the number of faces."""

    face: int
    count: int
    expected: float


class Detectable(_Described):
    """A face that came up `share` of the time, not `fair`, would be called off 9 times in 10."""

    face: int
    fair: float
    share: float


class Fairness(Pool):
    """One die or total, over all its throwers."""

    lowest: int
    expected: list[float]
    off: list[OffFace]
    detectable: Detectable | None


class Score(_Described):
    """What `luckstats score --json` prints. Later releases may add fields."""

    version: Literal[1] = Field(alias="schema")
    format: Literal[FORMAT_NAMES]  # type: ignore[valid-type]
    game: str
    competition: str
    date: str | None
    """ISO 8601, with no time zone."""
    test_game: bool
    conceded: int | None
    """The side that gave the match up."""
    headline: str
    """One sentence: whom the dice helped, about how much, and how rare such dice are."""
    summary: str
    """The verdict alone, as a sentence."""
    verdict: Figure | None
    """Home against away; the direction is home's. Null unless there are two sides."""
    not_counted: list[Remark]
    disagreements: list[Remark]
    notices: list[str]
    stakes: Stakes | None
    turns: list[Turn]
    plays: list[Play]
    review: list[ReviewPoint]
    """At most three a side, with the most at stake first. Empty for a log."""
    moments: list[Moment]
    players: list[Player]
    flows: list[Flow]
    sides: list[Side]
    """Home, then away, or each thrower. Elsewhere a `side` is a place in this list."""
    points_worth: float | None = None
    """Only in a chart game: what the dice were worth to home. Null if the pack keeps no score."""
    finding: Finding | None = None
    """This and the next three are only for plain dice, a table, or a log with nothing judged."""
    luckiest: Standout | None = None
    unluckiest: Standout | None = None
    fairness: dict[str, Fairness] = Field(default_factory=dict)


class Problem(BaseModel):
    error: str
    message: str


class ErrorCode(NamedTuple):
    code: str
    when: str


ERRORS = {
    400: ErrorCode(
        "bad_request", "The request is malformed, has no file, or names an unknown game or die."
    ),
    404: ErrorCode("not_found", "There is no such route."),
    405: ErrorCode("method_not_allowed", "The route takes another method."),
    408: ErrorCode("upload_too_slow", "The upload was too slow."),
    413: ErrorCode("too_large", "The upload, or what it unpacks to, is too large."),
    422: ErrorCode("unreadable", "The file is not a replay or a log, is damaged, or needs `die`."),
    500: ErrorCode("failed", "Scoring failed on the server. Try again."),
    503: ErrorCode("busy", "The queue is full. Try again after Retry-After seconds."),
    504: ErrorCode("timed_out", "Scoring took too long."),
}


def error_response(
    status: int, message: str, headers: Mapping[str, str] | None = None
) -> JSONResponse:
    code = ERRORS.get(status, ERRORS[500]).code
    return JSONResponse({"error": code, "message": message}, status, headers)
