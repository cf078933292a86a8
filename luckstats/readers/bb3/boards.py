"""What a BoardState says: the clock, the ball, and each team's players."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple
from xml.etree.ElementTree import Element

from luckstats.errors import ReadError
from luckstats.readers.bb3 import specification as spec
from luckstats.readers.bb3.messages import cell
from luckstats.readers.bb3.shortcuts import Part, PartParser, ReadCache
from luckstats.readers.xml import listed, number

_UNREAD_IN_A_BOARD = ("PitchZones", "ActiveTimer", "TimerSettings")
_UNREAD_IN_A_TEAM = ("Timers",)
"""The bulk of a board, which is not parsed. To read one of these, take it off its list."""


class PlayerOnBoard(NamedTuple):
    id: str
    cell: tuple[int, int] | None
    """None if the board does not say."""
    status: int
    situation: int
    can_act: bool
    tackle_zone: bool
    descriptions: tuple[Element, ...]


class TeamOnBoard(NamedTuple):
    turn: int
    rerolls: int
    apothecaries: int
    players: list[PlayerOnBoard]
    descriptions: tuple[Element, ...]


class BoardState(NamedTuple):
    period: int
    phase: int
    active_team: int
    active_player: str
    ball: tuple[int, int] | None
    ball_is_held: bool
    ball_is_airborne: bool
    weather: int
    teams: list[TeamOnBoard]


class BoardReader:
    """Most players are just as on an earlier board, and are not read again."""

    def __init__(self) -> None:
        parser = self._parser = PartParser()
        self._players: ReadCache[Part, PlayerOnBoard] = ReadCache(
            lambda part: _player(parser.parse(part)), longest=4096
        )

    def read(self, part: Part) -> BoardState:
        try:
            return self._board(part)
        except ReadError:  # perhaps only because it was cut in the wrong places
            return self._board(self._parser.parse(part))

    def _board(self, part: Part) -> BoardState:
        board, teams = self._parser.split(part, "ListTeams", "TeamState", _UNREAD_IN_A_BOARD)
        if (ball := board.find("Ball")) is None:
            ball = Element("Ball")
        return BoardState(
            period=number(board, "Period"),
            phase=number(board, "CurrentPhase"),
            active_team=int(number(board, "ActiveTeam") == 1),
            active_player=str(number(board, "ActivePlayer")),
            ball=cell(ball, "Cell"),
            ball_is_held=bool(number(ball, "IsHeld")),
            ball_is_airborne=bool(number(ball, "IsAirborne")),
            weather=number(board, "Weather"),
            teams=[self._team(team) for team in teams[:2]],
        )

    def _team(self, part: Part) -> TeamOnBoard:
        team, squad = self._parser.split(part, "ListPitchPlayers", "PlayerState", _UNREAD_IN_A_TEAM)
        staff = listed(team, "SidelineStaff")
        return TeamOnBoard(
            number(team, "GameTurn"),
            number(team, "RerollNumber"),
            sum(number(s, "Number") for s in staff if number(s, "StaffType") == spec.APOTHECARY),
            [self._players[player] for player in squad],
            _descriptions(team),
        )


class LazyBoard:
    """A board that is parsed when its state is first asked for."""

    def __init__(self, source: memoryview | Element, reader: BoardReader) -> None:
        self._source, self._reader = source, reader

    @property
    def _part(self) -> Part:
        return self._source if isinstance(self._source, Element) else bytes(self._source)

    @cached_property
    def state(self) -> BoardState:
        return self._reader.read(self._part)

    def described_players(self) -> Iterator[tuple[int, Element]]:
        """The side and Data of each player whom the board describes in full, as it does a hire."""
        part = self._part
        if isinstance(part, Element) or part.rfind(b"Characteristics") >= 0:
            for side, team in enumerate(self.state.teams):
                in_squad = [data for player in team.players for data in player.descriptions]
                for data in (*team.descriptions, *in_squad):
                    yield side, data


def _player(element: Element) -> PlayerOnBoard:
    return PlayerOnBoard(
        str(number(element, "Id")),
        cell(element, "Cell"),
        number(element, "Status"),
        number(element, "Situation"),
        bool(number(element, "CanAct")),
        bool(number(element, "TackleZone")),
        _descriptions(element),
    )


def _descriptions(element: Element) -> tuple[Element, ...]:
    """Each Data within it that describes a player in full."""
    return tuple([d for d in element.iter("Data") if d.find("Characteristics") is not None])
