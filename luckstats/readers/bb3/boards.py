"""What a board state says. Few of a replay's boards are needed, so each is read on demand."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, Protocol
from xml.etree.ElementTree import Element

from luckstats.model import Piece
from luckstats.readers.bb3 import specification as spec
from luckstats.readers.bb3.messages import cell
from luckstats.readers.xml import number


@dataclass(slots=True, eq=False)
class PlayerState:
    """The fast scan gives the same object for as long as the player is unchanged."""

    id: int
    cell: tuple[int, int] | None
    """None if the board does not say."""
    status: int
    situation: int
    can_act: bool
    tackle_zone: bool
    piece: Piece | None = None
    """Kept here once it has been made."""


class TeamState(NamedTuple):
    rerolls: int
    apothecaries: int
    players: list[PlayerState]


class Clock(NamedTuple):
    period: int
    phase: int
    active_team: int
    turns: list[int]


class Contents(NamedTuple):
    active_player: int
    ball: tuple[int, int] | None
    ball_is_held: bool
    ball_is_airborne: bool
    teams: list[TeamState]


class BoardState(Protocol):
    def clock(self) -> Clock: ...

    def contents(self) -> Contents: ...

    def newcomers(self) -> Iterable[tuple[int, Element]]:
        """The side and Data of each player whom the board describes in full, as it does a hire."""


class ParsedBoard:
    def __init__(self, board: Element) -> None:
        self._board = board
        self._teams = board.findall("ListTeams/TeamState")[:2]

    def clock(self) -> Clock:
        board = self._board
        return Clock(
            period=number(board, "Period"),
            phase=number(board, "CurrentPhase"),
            active_team=int(number(board, "ActiveTeam") == 1),
            turns=[number(team, "GameTurn") for team in self._teams],
        )

    def contents(self) -> Contents:
        board = self._board
        return Contents(
            active_player=number(board, "ActivePlayer"),
            ball=cell(board, "Ball/Cell"),
            ball_is_held=bool(number(board, "Ball/IsHeld")),
            ball_is_airborne=bool(number(board, "Ball/IsAirborne")),
            teams=list(map(_team, self._teams)),
        )

    def newcomers(self) -> Iterable[tuple[int, Element]]:
        for side, team in enumerate(self._teams):
            for data in team.iter("Data"):
                if data.find("Characteristics") is not None:
                    yield side, data


def apothecaries(staff: Element | None) -> int:
    if staff is None:
        return 0
    return sum(number(s, "Number") for s in staff if number(s, "StaffType") == spec.APOTHECARY)


def _team(team: Element) -> TeamState:
    return TeamState(
        number(team, "RerollNumber"),
        apothecaries(team.find("SidelineStaff")),
        list(map(_player, team.iterfind("ListPitchPlayers/PlayerState"))),
    )


def _player(player: Element) -> PlayerState:
    return PlayerState(
        number(player, "Id"),
        cell(player, "Cell"),
        number(player, "Status"),
        number(player, "Situation"),
        bool(number(player, "CanAct")),
        bool(number(player, "TackleZone")),
    )
