"""Reading a board from its bytes. Most players are as they were, and are not read again.

No element that is nested deeper has the name of a field read here, bar a player's Data and their
other squares. So a field is found by its opening tag alone.
"""

from collections.abc import Iterator
from functools import lru_cache
from xml.etree.ElementTree import Element

from luckstats.readers import xml
from luckstats.readers.bb3 import boards
from luckstats.readers.bb3.boards import Contents, ParsedBoard, PlayerState, TeamState
from luckstats.readers.bb3.plain_text import cell_in, cut, is_plain, number_in, without

_PLAYER_DATA = b"Characteristics"
_REMEMBERED = 1024


class BoardScanner:
    def __init__(self) -> None:
        self._player = lru_cache(_REMEMBERED)(_player)
        self._apothecaries = lru_cache(_REMEMBERED)(_apothecaries)
        self._squads: list[tuple[bytes, list[PlayerState]]] = [(b"", []), (b"", [])]
        """Each side's players on the last board that was read, as written and as read."""

    def contents(self, board: bytes) -> Contents:
        teams, rest = cut(board, b"<ListTeams>", b"</ListTeams>")
        ball, _ = cut(rest, b"<Ball>", b"</Ball>")
        return Contents(
            period=number_in(rest, b"<Period>"),
            phase=number_in(rest, b"<CurrentPhase>"),
            active_team=int(number_in(rest, b"<ActiveTeam>") == 1),
            active_player=number_in(rest, b"<ActivePlayer>"),
            ball=cell_in(ball, b"<Cell"),
            ball_is_held=bool(number_in(ball, b"<IsHeld>")),
            ball_is_airborne=bool(number_in(ball, b"<IsAirborne>")),
            teams=[self._team(*team) for team in enumerate(teams.split(b"<TeamState>")[1:3])],
        )

    def _team(self, side: int, team: bytes) -> TeamState:
        squad, rest = cut(team, b"<ListPitchPlayers>", b"</ListPitchPlayers>")
        if squad != self._squads[side][0]:
            self._squads[side] = squad, list(map(self._player, squad.split(b"<PlayerState>")[1:]))
        return TeamState(
            number_in(rest, b"<GameTurn>"),
            number_in(rest, b"<RerollNumber>"),
            self._apothecaries(cut(rest, b"<SidelineStaff>", b"</SidelineStaff>")[0]),
            self._squads[side][1],
        )


class ScannedBoard:
    __slots__ = ("_contents", "_data", "_end", "_has_data", "_scanner", "_start")

    def __init__(self, data: bytes, start: int, end: int, scanner: BoardScanner) -> None:
        self._data, self._start, self._end, self._scanner = data, start, end, scanner
        self._has_data = data.find(_PLAYER_DATA, start, end) >= 0
        self._contents: Contents | None = None

    def contents(self) -> Contents:
        if self._contents is None:
            board = self._data[self._start : self._end]
            if is_plain(board) and not self._has_data:
                self._contents = self._scanner.contents(board)
            else:
                self._contents = self._parsed().contents()
        return self._contents

    def newcomers(self) -> Iterator[tuple[int, Element]]:
        return self._parsed().newcomers() if self._has_data else iter(())

    def _parsed(self) -> ParsedBoard:
        board = self._data[self._start : self._end]
        return ParsedBoard(xml.parse(without(board, b"Customization", b"Statistics")))


def _player(player: bytes) -> PlayerState:
    _, player = cut(player, b"<Data>", b"</Data>")
    return PlayerState(
        number_in(player, b"<Id>"),
        cell_in(player, b"<Cell"),
        number_in(player, b"<Status>"),
        number_in(player, b"<Situation>"),
        bool(number_in(player, b"<CanAct>")),
        bool(number_in(player, b"<TackleZone>")),
    )


def _apothecaries(staff: bytes) -> int:
    return boards.apothecaries(xml.parse(b"<SidelineStaff>%b</SidelineStaff>" % staff))
