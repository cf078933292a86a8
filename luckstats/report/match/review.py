"""A review's points in words and as cards. Each says what the rules make certain, and asks.

None says how the choice came out: a risk that came off reads the same as one that didn't.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from luckstats.games.blood_bowl.plays import Step
from luckstats.luck.review import Point, PointKind, Praise, PraiseKind, Review
from luckstats.model import (
    OVERTIME,
    SIDE_NAMES,
    TURNS_A_HALF,
    Kind,
    Match,
    PlayerState,
    Roll,
    Square,
)
from luckstats.report.match import endings, pitch, steps
from luckstats.report.match.attempts import step_name
from luckstats.report.match.chances import odds_text, with_article
from luckstats.report.match.panels import View
from luckstats.report.sentences import Narrator, listed
from luckstats.wording import plural

_MOST_NAMED = 3
_SAFE_MOVES = {PlayerState.PRONE: "stand up", PlayerState.STANDING: "move"}
_ON_THE_WAY: dict[str, tuple[str, str]] = {
    Kind.DODGE: ("dodge", "dodges"),
    Kind.RUSH: ("rush", "rushes"),
    Kind.STAND_UP: ("to stand up", "to stand up"),
}
_DECLINED = (PointKind.REROLL_KEPT, PointKind.REROLLS_UNUSED)
_REROLLS = (*_DECLINED, PointKind.REROLL_SPENT)


class _Words(NamedTuple):
    question: str
    facts: str
    odds: tuple[tuple[str, float | None], ...] = ()
    """Each bar's label and chance. The coach's own choice comes first."""
    key: str = ""
    """The drawing's legend."""


def text(point: Point, narrator: Narrator) -> str:
    words = _WORDS[point.kind](point, narrator)
    return f"{words.facts} {words.question}"


def sides(review: Review, narrator: Narrator) -> list[View]:
    """Each side's review, for `review_points.html`. Without moves, no game is called clean."""
    return [
        {
            "role": SIDE_NAMES[side],
            "coach": narrator.coach(side),
            "points": [_card(point, narrator) for point in review.of(side)],
            "well_done": praise and praise_text(praise),
        }
        for side, praise in enumerate(review.well_done)
        if narrator.match.activations or review.of(side)
    ]


def praise_text(praise: Praise) -> str:
    count, out_of = praise.count, praise.out_of
    return {
        PraiseKind.RISKS_LAST: f"Safe moves came first, in all {count} turns that had a real risk.",
        PraiseKind.NO_BARE_BLOCKS: (
            f"In {count} blocks, none was on one die or uphill without a team reroll in hand."
        ),
        PraiseKind.STRONG_BLOCKS: (
            f"{'All' if count == out_of else f'{count} of'} {out_of} blocks were set up with two "
            "or three dice in their favour."
        ),
        PraiseKind.REROLLS_ON_BIG_ROLLS: (
            f"All {count} team rerolls went on rolls that threatened a turnover."
        ),
    }[praise.kind]


def _card(point: Point, narrator: Narrator) -> View:
    words = _WORDS[point.kind](point, narrator)
    bars = [
        {"name": name, "size": odds_text(chance), "width": round(100 * chance)}
        for name, chance in words.odds
        if chance is not None
    ]
    return words._asdict() | {
        "when": f"Turn {point.turn}",
        "score": endings.score_for(point.side, point.position.score),
        "odds": bars,
        "pitch": _pitch(point, narrator.match),
        "watch": _watch(point, narrator.match),
    }


def _watch(point: Point, match: Match) -> str | None:
    if point.rolls and (point.kind in _REROLLS or point.activation is None):
        return steps.address(match, roll=_rolls(point, match)[-1].index)
    turns = (at for at, t in enumerate(match.turns) if (t.side, t.turn) == (point.side, point.turn))
    return steps.address(match, activation=point.activation, turn=next(turns, None))


def _pitch(point: Point, match: Match) -> View | None:
    rolls = _rolls(point, match)
    concerned = {point.player, *point.others, *(roll.opponent for roll in rolls)}
    paths = [
        pitch.Path(SIDE_NAMES[point.side], point.path),
        pitch.Path("better", point.better_path),
    ]
    # A failure is marked only where it came before the choice.
    marks = list(pitch.marks_of(rolls, rolls if point.kind in _DECLINED else ()))
    if point.kind == PointKind.EARLY_RISK:
        marks += [pitch.Mark("waiting", *square) for square in _squares_of_others(point)]
    elif len(point.better_path) == 1:
        marks.append(pitch.Mark("waiting", *point.better_path[0]))
    return pitch.drawing(match, point.position, concerned, paths, marks)


def _squares_of_others(point: Point) -> list[Square]:
    return [p.square for p in point.position.pieces if p.square and p.player in point.others]


def _rolls(point: Point, match: Match) -> list[Roll]:
    return [match.rolls[index] for index in point.rolls]


def _attempt(roll: Roll, narrator: Narrator) -> str:
    """Such as "#5 Ann's 3+ dodge" or "#5 Ann's one-die block on #2 Bob"."""
    player = narrator.name(roll.player, "a player")
    if roll.faces and roll.odds:
        dice = _block_name(len(roll.faces) * (-1 if "uphill" in roll.odds.label else 1))
        return f"{player}'s {dice} block on {narrator.name(roll.opponent, 'an opponent')}"
    if roll.cause:
        return f"{player}'s {step_name(roll)} on {narrator.name(roll.opponent, 'an opponent')}"
    name = step_name(roll)
    name = f"{name} roll" if name[0].isupper() else name
    return f"{player}'s {roll.target}+ {name}" if roll.target else f"{player}'s {name}"


def _a_chance(chance: float) -> str:
    return f"{with_article(odds_text(chance))} chance"


def _reroll_clause(chance: float, point: Point) -> str:
    piece = point.position.piece(point.player)
    loner = ", Loner counted," if piece and "loner" in piece.skills else ""
    return f"reroll{loner} had {_a_chance(chance)}"


def _block_name(dice: int) -> str:
    name = ("one-die", "two-dice", "three-dice")[abs(dice) - 1]
    return f"{name} uphill" if dice < -1 else name


def _early_risk(point: Point, narrator: Narrator) -> _Words:
    assert point.chance is not None
    attempt = _attempt(_rolls(point, narrator.match)[0], narrator)
    others = plural(len(point.others), "team-mate")
    if len(point.others) <= _MOST_NAMED:
        others = listed([narrator.name(player, "a team-mate") for player in point.others])
    states = {piece.state for piece in point.position.pieces if piece.player in point.others}
    safe_move = " or ".join(verb for state, verb in _SAFE_MOVES.items() if state in states)
    return _Words(
        "Could the safe moves have come first?",
        f"{attempt} had {_a_chance(1 - point.chance)} of a turnover, counting any reroll. "
        f"It came while {others} could still {safe_move} with no dice.",
        (("Risk of a turnover", 1 - point.chance),),
        "Green rings: those who still had a safe move.",
    )


def _needs(steps: Sequence[Step]) -> str:
    """Such as "two 3+ dodges and a 2+ rush"."""
    said = []
    for (kind, target), count in Counter((step.kind, step.target) for step in steps).items():
        number = {1: "a", 2: "two", 3: "three", 4: "four"}.get(count, count)
        said.append(f"{number} {target}+ {_ON_THE_WAY[kind][count > 1]}")
    return listed(said)


def _safer_route(point: Point, narrator: Narrator) -> _Words:
    assert point.chance is not None
    assert point.better_chance is not None
    better = "needed no dice"
    if point.better_needs:
        better = f"needed {_needs(point.better_needs)}: {odds_text(point.better_chance)}"
    return _Words(
        "Was there a reason to go this way?",
        f"{narrator.name(point.player, 'A player')}'s route needed {_needs(point.needs)}: "
        f"{odds_text(point.chance)}, counting any reroll. Another way to the same square {better}.",
        (("Route taken", point.chance), ("Safer route", point.better_chance)),
        "Solid: the route taken. Green dashes: the safer one.",
    )


def _free_assist(point: Point, narrator: Narrator) -> _Words:
    assert point.chance is not None
    assert point.better_chance is not None
    assert point.dice is not None
    assert point.knockdown is not None
    attempt = _attempt(_rolls(point, narrator.match)[0], narrator)
    moves = len(point.better_path) > 1
    was, would_be = map(odds_text, point.knockdown)
    return _Words(
        "Could the assist have come first?",
        f"{attempt} had {_a_chance(1 - point.chance)} of a turnover, before any reroll. "
        f"{narrator.name(point.others[0], 'A team-mate')} could have "
        f"{'moved in' if moves else 'stood up'} first with no dice, to make it a "
        f"{_block_name(point.dice[1])} block: {odds_text(1 - point.better_chance)} for a "
        f"turnover, and {would_be} for a knockdown instead of {was}.",
        (("Risk of a turnover", 1 - point.chance), ("With the assist", 1 - point.better_chance)),
        "Green dashes: the way to the assist." if moves else "Green ring: the assist.",
    )


def _reroll_kept(point: Point, narrator: Narrator) -> _Words:
    assert point.better_chance is not None
    attempt = _attempt(_rolls(point, narrator.match)[0], narrator)
    is_last_turn = point.position.turns[point.side] >= TURNS_A_HALF
    return _Words(
        "Was it worth a reroll, in the half's last turn?"
        if is_last_turn
        else "Was the reroll being saved for something bigger?",
        f"{attempt} failed with {plural(point.rerolls, 'team reroll')} in hand, and was not "
        f"rerolled. A {_reroll_clause(point.better_chance, point)} of saving the turn.",
        (("A reroll saves the turn", point.better_chance),),
    )


def _reroll_spent(point: Point, narrator: Narrator) -> _Words:
    assert point.chance is not None
    attempt = _attempt(_rolls(point, narrator.match)[0], narrator)
    which = "The last team reroll" if point.rerolls == 1 else f"One of {point.rerolls} team rerolls"
    return _Words(
        "Was this roll worth a reroll?",
        f"{which} went on {attempt}, though the turn would have gone on without it. "
        f"The {_reroll_clause(point.chance, point)} of doing better.",
        (("The reroll does better", point.chance),),
    )


def _rerolls_unused(point: Point, narrator: Narrator) -> _Words:
    assert point.better_chance is not None
    half, attempt = point.position.half, _attempt(_rolls(point, narrator.match)[0], narrator)
    period = "Overtime" if half >= OVERTIME else f"The {('first', 'second')[half - 1]} half"
    return _Words(
        "Could a leftover reroll have gone here?",
        f"{period} ended with {plural(point.rerolls, 'team reroll')} unused. On turn {point.turn}, "
        f"{attempt} failed and was not rerolled. A {_reroll_clause(point.better_chance, point)} of "
        "saving the turn.",
        (("A reroll saves the turn", point.better_chance),),
    )


def _run_not_tried(point: Point, narrator: Narrator) -> _Words:
    assert point.better_chance is not None
    odds = f"{odds_text(point.better_chance)} to score, counting any reroll"
    return _Words(
        "Was the run worth a try?",
        f"In the side's last turn of the half, {narrator.name(point.player, 'the carrier')} had "
        f"the ball {plural(len(point.better_path) - 1, 'step')} from a touchdown. The run "
        f"{'needed no dice' if point.better_chance == 1 else f'was {odds}'}, and was not tried.",
        (("The run scores", point.better_chance),),
        "Green dashes: the run that was on.",
    )


_WORDS: dict[PointKind, Callable[[Point, Narrator], _Words]] = {
    PointKind.EARLY_RISK: _early_risk,
    PointKind.SAFER_ROUTE: _safer_route,
    PointKind.FREE_ASSIST: _free_assist,
    PointKind.REROLL_KEPT: _reroll_kept,
    PointKind.REROLL_SPENT: _reroll_spent,
    PointKind.REROLLS_UNUSED: _rerolls_unused,
    PointKind.RUN_NOT_TRIED: _run_not_tried,
}
