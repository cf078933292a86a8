"""One drawing of a position with paths on it, as values for `pitch.html`. A unit is a square."""

import math
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from luckstats.games.blood_bowl import kinds
from luckstats.model import (
    LENGTH,
    SIDE_NAMES,
    WIDTH,
    BallMove,
    Event,
    Flight,
    Kind,
    Match,
    Move,
    MoveType,
    PlayerState,
    Position,
    Roll,
    Square,
)
from luckstats.report.match.panels import View

_WHOLE = (LENGTH + 1, WIDTH + 1)
"""The whole drawing's size: the pitch, with half a square of border all round."""
_NARROWEST = 14
_MARGIN = 1.7
_ARROW = 0.5
_CLEAR_OF_A_PLAYER = 0.45
_LABEL_ASIDE = 0.8
_AIMED = (Flight.PASS, Flight.STRAY_PASS, Flight.HAND_OFF)
_LABELLED = kinds.ENDS_THE_TURN - {Kind.BLOCK}


class Path(NamedTuple):
    style: str
    """"home" or "away" for a player's path; else "pass", "bounce" or "better"."""
    squares: Sequence[Square]


class Mark(NamedTuple):
    style: str
    """One of "target", "block", "failed", and "waiting" for a player who could have moved."""
    x: float
    y: float
    text: str = ""


def drawing(
    match: Match,
    position: Position,
    concerned: Collection[str | None],
    paths: Iterable[Path] = (),
    marks: Iterable[Mark] = (),
) -> View | None:
    """The pitch, cropped to the paths, ball and players concerned. None if nobody is on it."""
    if not any(position.on_pitch):
        return None
    paths = [path for path in paths if len(path.squares) > 1]
    numbers = {player.id: player.number for player in match.players}
    pieces, in_view = [], [square for path in paths for square in path.squares]
    for piece in sorted(position.pieces, key=lambda piece: piece.player in concerned):
        if piece.square:
            classes, radius, number = [SIDE_NAMES[piece.side]], 0.36, None
            if piece.state != PlayerState.STANDING:
                classes.append("down")
            if piece.player in concerned:
                classes, radius, number = [*classes, "concerned"], 0.48, numbers.get(piece.player)
                in_view.append(piece.square)
            shown = {"classes": " ".join(classes), "radius": radius, "number": number}
            pieces.append(shown | piece.square._asdict())
    numbered = {piece.square for piece in position.pieces if piece.player in concerned}
    # A carried ball is drawn at its carrier's shoulder, so that both can be seen.
    aside = 0.5 if position.carrier or position.ball in numbered else 0
    ball = position.ball and {"x": position.ball.x + aside, "y": position.ball.y - aside}
    return {
        "view_box": _view_box([*in_view, position.ball] if in_view and position.ball else in_view),
        "pieces": pieces,
        "ball": ball,
        "paths": [_arrow(path, path.squares[-1] in numbered) for path in paths],
        "marks": [_off_the_number(mark) if mark[1:3] in numbered else mark for mark in marks],
    }


def paths_of(events: Iterable[Event]) -> list[Path]:
    """Each player's path, with pushes and follow-ups, and each flight of the ball."""
    ways: dict[str, list[Square]] = {}
    paths = []
    for event in events:
        if isinstance(event, Move) and event.how not in (MoveType.STAND_UP, MoveType.BLITZ_BLOCK):
            if event.player not in ways or ways[event.player][-1] != event.start:
                ways[event.player] = [event.start]
                paths.append(Path(SIDE_NAMES[event.side], ways[event.player]))
            if event.to != event.start:
                ways[event.player].append(event.to or _in_the_crowd(event.start))
        elif isinstance(event, BallMove) and event.start and event.to != event.start:
            style = "pass" if event.how in _AIMED else "bounce"
            paths.append(Path(style, [event.start, event.to or _in_the_crowd(event.start)]))
    return paths


def marks_of(rolls: Iterable[Roll], failed: Collection[Roll] = ()) -> Iterator[Mark]:
    """Each roll's target over its square, a burst between blocker and blocked, and failures."""
    targets: dict[Square, list[str]] = {}
    for roll in rolls:
        square, other = (
            square_of(roll.position, player) for player in (roll.player, roll.opponent)
        )
        if square is None or roll.reroll:
            continue
        if roll.faces and other:
            yield Mark("block", (square.x + other.x) / 2, (square.y + other.y) / 2)
        elif roll.kind in _LABELLED and roll.target:
            targets.setdefault(square, []).append(f"{roll.target}+")
        if roll in failed:
            yield Mark("failed", *((other or square) if roll.cause else square))
    for square, needed in targets.items():
        # Under the square at the top edge, or where the one above has a label of its own.
        below = square.y == 0 or (square.x, square.y - 1) in targets
        y = square.y + (_LABEL_ASIDE if below else -_LABEL_ASIDE)
        yield Mark("target", square.x, round(y, 2), " ".join(needed))


def square_of(position: Position | None, player: str | None) -> Square | None:
    piece = position.piece(player) if position and player else None
    return piece.square if piece else None


def _in_the_crowd(square: Square) -> Square:
    """The square one step over the nearest edge."""
    x, y = square
    beyond = (Square(x, -1), Square(x, WIDTH), Square(-1, y), Square(LENGTH, y))
    return min(beyond, key=square.steps_to)


def _off_the_number(mark: Mark) -> Mark:
    if mark.style != "failed":
        return mark
    return mark._replace(x=mark.x + _CLEAR_OF_A_PLAYER, y=mark.y + _CLEAR_OF_A_PLAYER)


def _arrow(path: Path, ends_on_a_player: bool) -> View:
    start, end = path.squares[-2:]
    angle = math.atan2(end.y - start.y, end.x - start.x)
    short = _CLEAR_OF_A_PLAYER if ends_on_a_player else -0.1
    x, y = end.x - short * math.cos(angle), end.y - short * math.sin(angle)
    barbs = [
        (x - _ARROW * math.cos(angle + turn), y - _ARROW * math.sin(angle + turn))
        for turn in (-0.5, 0.5)
    ]
    return {"style": path.style, "points": _points(path.squares), "head": _points([(x, y), *barbs])}


def _points(points: Iterable[tuple[float, float]]) -> str:
    return " ".join(f"{round(x, 2):g},{round(y, 2):g}" for x, y in points)


def _view_box(squares: Sequence[Square]) -> str:
    """The smallest window on these squares that has the whole pitch's shape, so cards line up."""
    if not squares:
        return "-1 -1 {} {}".format(*_WHOLE)
    spans = [(min(along), max(along)) for along in zip(*squares, strict=True)]
    shares = [
        (high - low + 2 * _MARGIN) / size for (low, high), size in zip(spans, _WHOLE, strict=True)
    ]
    share = min(max(*shares, _NARROWEST / _WHOLE[0]), 1)
    corner = [
        min(max((low + high - share * size) / 2, -1), size - 1 - share * size)
        for (low, high), size in zip(spans, _WHOLE, strict=True)
    ]
    return " ".join(f"{round(each, 2):g}" for each in (*corner, *(share * s for s in _WHOLE)))
