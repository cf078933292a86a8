"""What a BoardState says: the clock, the ball, and each team's players."""

from collections.abc import Iterator
from typing import NamedTuple
from weakref import WeakKeyDictionary
from xml.etree.ElementTree import Element

from luckstats.readers.bb3 import specification as spec
from luckstats.readers.bb3.messages import cell
from luckstats.readers.bb3.shortcuts import LazyBoard
from luckstats.readers.xml import listed, number


class Clock(NamedTuple):
    period: int
    phase: int
    active_team: int
    turns: list[int]


class PlayerOnBoard(NamedTuple):
    id: str
    cell: tuple[int, int] | None
    """None if the board does not say."""
    status: int
    situation: int
    can_act: bool
    tackle_zone: bool


class TeamOnBoard(NamedTuple):
    rerolls: int
    apothecaries: int
    players: list[PlayerOnBoard]


class BoardState(NamedTuple):
    active_player: str
    ball: tuple[int, int] | None
    ball_is_held: bool
    ball_is_airborne: bool
    weather: int
    teams: list[TeamOnBoard]


_players_read: WeakKeyDictionary[Element, PlayerOnBoard] = WeakKeyDictionary()
_squads_read: WeakKeyDictionary[Element, list[PlayerOnBoard]] = WeakKeyDictionary()
"""Boards share the element of a player or squad that has not changed, so it is read once."""


def read_clock(board: Element) -> Clock:
    return Clock(
        period=number(board, "Period"),
        phase=number(board, "CurrentPhase"),
        active_team=int(number(board, "ActiveTeam") == 1),
        turns=[number(team, "GameTurn") for team in _teams(board)],
    )


def read_state(board: Element) -> BoardState:
    return BoardState(
        active_player=str(number(board, "ActivePlayer")),
        ball=cell(board, "Ball/Cell"),
        ball_is_held=bool(number(board, "Ball/IsHeld")),
        ball_is_airborne=bool(number(board, "Ball/IsAirborne")),
        weather=number(board, "Weather"),
        teams=list(map(_team, _teams(board))),
    )


def described_players(board: LazyBoard) -> Iterator[tuple[int, Element]]:
    """The side and Data of each player whom the board describes in full, as it does a hire."""
    if board.may_hold("Characteristics"):
        for side, team in enumerate(_teams(board.fields)):
            for data in team.iter("Data"):
                if data.find("Characteristics") is not None:
                    yield side, data


def _teams(board: Element) -> list[Element]:
    return list(listed(board, "ListTeams", "TeamState"))[:2]


def _team(team: Element) -> TeamOnBoard:
    staff = listed(team, "SidelineStaff")
    squad = team.find("ListPitchPlayers")
    return TeamOnBoard(
        number(team, "RerollNumber"),
        sum(number(s, "Number") for s in staff if number(s, "StaffType") == spec.APOTHECARY),
        [] if squad is None else _squads_read.get(squad) or _squad(squad),
    )


def _squad(element: Element) -> list[PlayerOnBoard]:
    players = element.findall("PlayerState")
    squad = _squads_read[element] = [_players_read.get(one) or _player(one) for one in players]
    return squad


def _player(element: Element) -> PlayerOnBoard:
    player = _players_read[element] = PlayerOnBoard(
        str(number(element, "Id")),
        cell(element, "Cell"),
        number(element, "Status"),
        number(element, "Situation"),
        bool(number(element, "CanAct")),
        bool(number(element, "TackleZone")),
    )
    return player
