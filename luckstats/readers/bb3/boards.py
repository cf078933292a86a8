"""What a board state says. Few of a replay's boards are needed, so each is read on demand."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple, Protocol
from xml.etree.ElementTree import Element

from luckstats.readers.bb3 import specification as spec
from luckstats.readers.xml import number, whole

Fields = Mapping[str, str]
"""An element's simple children, by tag. A square's X and Y are among them."""


class PlayerState(NamedTuple):
    id: int
    cell: tuple[int, int] | None
    """None if the board does not say."""
    status: int
    situation: int
    can_act: bool
    tackle_zone: bool


class TeamState(NamedTuple):
    turn: int
    rerolls: int
    apothecaries: int
    players: list[PlayerState]


class Contents(NamedTuple):
    period: int
    phase: int
    active_team: int
    active_player: int
    ball: tuple[int, int] | None
    ball_is_held: bool
    ball_is_airborne: bool
    teams: list[TeamState]


class BoardState(Protocol):
    def contents(self) -> Contents: ...

    def newcomers(self) -> Iterator[tuple[int, Element]]:
        """The side and Data of each player whom the board describes in full, as it does a hire."""


class ParsedBoard:
    def __init__(self, board: Element) -> None:
        self._board = board
        self._teams = board.findall("ListTeams/TeamState")[:2]

    def contents(self) -> Contents:
        teams = [
            team_state(
                _fields(team),
                apothecaries(team.find("SidelineStaff")),
                [player_state(_fields(p)) for p in team.iterfind("ListPitchPlayers/PlayerState")],
            )
            for team in self._teams
        ]
        return board_contents(_fields(self._board), _fields(self._board.find("Ball")), teams)

    def newcomers(self) -> Iterator[tuple[int, Element]]:
        for side, team in enumerate(self._teams):
            for data in team.iter("Data"):
                if data.find("Characteristics") is not None:
                    yield side, data


def board_contents(board: Fields, ball: Fields, teams: list[TeamState]) -> Contents:
    return Contents(
        period=_number(board, "Period"),
        phase=_number(board, "CurrentPhase"),
        active_team=int(_number(board, "ActiveTeam") == 1),
        active_player=_number(board, "ActivePlayer"),
        ball=_cell(ball),
        ball_is_held=bool(_number(ball, "IsHeld")),
        ball_is_airborne=bool(_number(ball, "IsAirborne")),
        teams=teams,
    )


def team_state(team: Fields, apothecaries: int, players: list[PlayerState]) -> TeamState:
    return TeamState(
        _number(team, "GameTurn"), _number(team, "RerollNumber"), apothecaries, players
    )


def player_state(player: Fields) -> PlayerState:
    return PlayerState(
        _number(player, "Id"),
        _cell(player),
        _number(player, "Status"),
        _number(player, "Situation"),
        bool(_number(player, "CanAct")),
        bool(_number(player, "TackleZone")),
    )


def apothecaries(staff: Element | None) -> int:
    if staff is None:
        return 0
    return sum(number(s, "Number") for s in staff if number(s, "StaffType") == spec.APOTHECARY)


def _fields(element: Element | None) -> Fields:
    if element is None:
        return {}
    return {child.tag: child.text or "" for child in (*element, *element.iterfind("Cell/*"))}


def _cell(fields: Fields) -> tuple[int, int] | None:
    return (_number(fields, "X"), _number(fields, "Y")) if "Cell" in fields else None


def _number(fields: Fields, name: str) -> int:
    return whole(fields[name], name) if name in fields else 0
