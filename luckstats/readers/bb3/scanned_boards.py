"""Reading a board from its bytes. Most players are as they were, and are not read again.

No element that is nested deeper has the name of a field read here, bar a player's Data and their
other squares. So a field is found by its opening tag alone.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from xml.etree.ElementTree import Element

from luckstats.readers import xml
from luckstats.readers.bb3 import boards
from luckstats.readers.bb3.boards import Clock, Contents, ParsedBoard, PlayerState, TeamState
from luckstats.readers.bb3.plain_text import (
    as_cell,
    as_number,
    cut,
    inside,
    is_plain,
    number_in,
    without,
)

_PLAYER_DATA = b"Characteristics"
_REMEMBERED = 1024
_FIELDS = re.compile(
    rb"""<(Id|Cell|Status|Situation|CanAct|TackleZone|IsHeld|IsAirborne)/?>
    ((?:<[XY]/?>[^<]*+(?:</[XY]>)?+)++|[^<]*+)  # only a square holds other fields""",
    re.VERBOSE,
)


class BoardScanner:
    def __init__(self) -> None:
        self._player = lru_cache(_REMEMBERED)(_player)
        self._apothecaries = lru_cache(_REMEMBERED)(_apothecaries)
        self._squads: list[tuple[bytes, list[PlayerState]]] = [(b"", []), (b"", [])]
        """Each side's players on the last board that was read, as written and as read."""

    def forget_players(self) -> None:
        self._player.cache_clear()
        self._squads = [(b"", []), (b"", [])]

    def contents(self, board: bytes) -> Contents:
        teams, rest = _teams(board)
        ball = dict(_FIELDS.findall(inside(rest, b"<Ball>", b"</Ball>")))
        return Contents(
            number_in(rest, b"<ActivePlayer>"),
            as_cell(ball.get(b"Cell")),
            bool(as_number(ball.get(b"IsHeld"))),
            bool(as_number(ball.get(b"IsAirborne"))),
            [self._team(side, team) for side, team in enumerate(teams)],
        )

    def _team(self, side: int, team: bytes) -> TeamState:
        squad, rest = cut(team, b"<ListPitchPlayers>", b"</ListPitchPlayers>")
        if squad != self._squads[side][0]:
            self._squads[side] = squad, list(map(self._player, squad.split(b"<PlayerState>")[1:]))
        return TeamState(
            number_in(rest, b"<RerollNumber>"),
            self._apothecaries(inside(rest, b"<SidelineStaff>", b"</SidelineStaff>")),
            self._squads[side][1],
        )


class ScannedBoard:
    __slots__ = ("_data", "_end", "_has_data", "_scanner", "_start")

    def __init__(self, data: bytes, start: int, end: int, scanner: BoardScanner) -> None:
        self._data, self._start, self._end, self._scanner = data, start, end, scanner
        self._has_data = data.rfind(_PLAYER_DATA, start, end) >= 0  # twice as quick as find

    def clock(self) -> Clock:
        if not (board := self._plain()):
            return self._parsed().clock()
        teams, rest = _teams(board)
        return Clock(
            period=number_in(rest, b"<Period>"),
            phase=number_in(rest, b"<CurrentPhase>"),
            active_team=int(number_in(rest, b"<ActiveTeam>") == 1),
            turns=[number_in(team, b"<GameTurn>") for team in teams],
        )

    def contents(self) -> Contents:
        board = self._plain()
        return self._scanner.contents(board) if board else self._parsed().contents()

    def newcomers(self) -> Iterable[tuple[int, Element]]:
        if not self._has_data:
            return ()
        self._scanner.forget_players()  # an id may now be another player's
        return self._parsed().newcomers()

    def _plain(self) -> bytes | None:
        board = self._data[self._start : self._end]
        return board if is_plain(board) and not self._has_data else None

    def _parsed(self) -> ParsedBoard:
        board = self._data[self._start : self._end]
        return ParsedBoard(xml.parse(without(board, b"Customization", b"Statistics")))


def _teams(board: bytes) -> tuple[list[bytes], bytes]:
    """Home, away, and the rest of the board."""
    teams, rest = cut(board, b"<ListTeams>", b"</ListTeams>")
    return teams.split(b"<TeamState>", 2)[1:], rest


def _player(player: bytes) -> PlayerState:
    if b"<Data>" in player:
        player = without(player, b"Data")
    field = dict(_FIELDS.findall(player)).get
    return PlayerState(
        as_number(field(b"Id")),
        as_cell(field(b"Cell")),
        as_number(field(b"Status")),
        as_number(field(b"Situation")),
        bool(as_number(field(b"CanAct"))),
        bool(as_number(field(b"TackleZone"))),
    )


def _apothecaries(staff: bytes) -> int:
    return boards.apothecaries(xml.parse(b"<SidelineStaff>%b</SidelineStaff>" % staff))
