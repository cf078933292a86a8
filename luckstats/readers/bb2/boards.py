"""What a board state says. Nearly every player is as they were on the board before."""

import html
import re
from functools import lru_cache
from typing import NamedTuple
from xml.etree.ElementTree import Element

from luckstats import limits
from luckstats.model import Piece, Player, Square
from luckstats.readers.bb2 import specification as spec
from luckstats.readers.pieces import square_at, whereabouts
from luckstats.readers.stars import star_name
from luckstats.readers.xml import number, whole

_PROFILE_FIELDS = ("Name", "ListSkills", "Number", "Ma", "St", "Ag", "Av", "Value")
_STATE_FIELDS = ("Id", "Status", "Situation", "CanAct")


class PlayerState(NamedTuple):
    player: Player
    piece: Piece
    cell: tuple[int, int] | None
    """None in the dugout. A player in the crowd has a cell and no square."""
    strength: int
    agility: int


class BoardState(NamedTuple):
    players: dict[str, PlayerState]
    active: int
    turn: int
    phase: int
    ball: Square | None
    ball_is_held: bool
    rerolls: list[int]
    reroll_spent: bool
    apothecaries: list[int]


def clock(board: Element, teams: list[Element]) -> tuple[int, int]:
    """Whose turn it is, and its number."""
    active = int(number(board, "ActiveTeam") == 1)
    return active, number(teams[active], "GameTurn")


def board_state(board: Element, teams: list[Element]) -> BoardState:
    players = {}
    for side, team in enumerate(teams):
        for element in team.iterfind("ListPitchPlayers/PlayerState"):
            if (data := element.find("Data")) is not None:
                cell = element.find("Cell")
                state = _player_state(
                    side,
                    tuple(map(data.findtext, _PROFILE_FIELDS)),
                    tuple(map(element.findtext, _STATE_FIELDS)),
                    None if cell is None else (cell.findtext("x", ""), cell.findtext("y", "")),
                )
                players[state.player.id] = state
    limits.enforce(len(players), limits.PLAYERS, "players on a board")
    active, turn = clock(board, teams)
    ball = board.find("Ball")
    return BoardState(
        players=players,
        active=active,
        turn=turn,
        phase=number(board, "CurrentPhase"),
        ball=None if ball is None else square_at(cell_of(ball.find("Cell"))),
        ball_is_held=ball is not None and bool(number(ball, "IsHeld")),
        rerolls=[max(number(team, "RerollNumber"), 0) for team in teams],
        reroll_spent=not number(teams[active], "TeamRerollAvailable"),
        apothecaries=[max(number(team, "ApothecaryNumber"), 0) for team in teams],
    )


def cell_of(cell: Element | None) -> tuple[int, int]:
    return (0, 0) if cell is None else (number(cell, "x"), number(cell, "y"))


def listed_numbers(written: str) -> list[int]:
    """A list written as "(3,5)"."""
    return [int(found) for found in re.findall(r"-?\d+", written[:1000])]


def plain(name: str) -> str:
    name = re.sub(r"&#?\w{1,8};", lambda entity: html.unescape(entity[0]), name)
    return re.sub(r"\[colour='[^']{0,20}'\]", "", name).strip()


def estimated_value(
    movement: int, strength: int, agility: int, armour: int, skills: list[int]
) -> int:
    """In thousands, for the many files that give no player's value.

    A human lineman is 6, 3, 3, 8 and costs 50. The rest is roughly what the rosters charge.
    """
    profile = 10 * (movement - 6) + 30 * (strength - 3) + 20 * (agility - 3) + 10 * (armour - 8)
    return max(50 + profile + 20 * len(set(skills) - spec.TRAITS_OF_NO_VALUE), 20)


@lru_cache(maxsize=256)
def _player_state(
    side: int,
    profile: tuple[str | None, ...],
    state: tuple[str | None, ...],
    written_cell: tuple[str, str] | None,
) -> PlayerState:
    id, status, situation, can_act = _wholes(state, _STATE_FIELDS)
    player, movement, strength, agility, value = _profile(id, side, profile)
    x, y = _wholes(written_cell or ("", ""), ("x", "y"))
    posture, square = whereabouts((x, y), status, situation)
    piece = Piece(player.id, side, posture, square, bool(can_act and square), value, movement)
    return PlayerState(player, piece, None if situation else (x, y), strength, agility)


@lru_cache(maxsize=128)
def _profile(
    id: int, side: int, profile: tuple[str | None, ...]
) -> tuple[Player, int, int, int, int]:
    name, codes = profile[0] or "", listed_numbers(profile[1] or "")
    limits.enforce(len(name), limits.NAME_LENGTH, "characters in a name")
    shirt, movement, strength, agility, armour, value = _wholes(profile[2:], _PROFILE_FIELDS[2:])
    player = Player(
        id=str(id),
        side=side,
        name=star_name(plain(name)),
        number=shirt or None,
        skills=frozenset(spec.SKILLS.get(code, f"skill_{code}") for code in codes),
    )
    value = value or estimated_value(movement, strength, agility, armour, codes)
    return player, movement, strength, agility, value


def _wholes(texts: tuple[str | None, ...], fields: tuple[str, ...]) -> list[int]:
    return [whole(text or "", field) for text, field in zip(texts, fields, strict=True)]
