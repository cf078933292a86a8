"""Reading a board from its bytes. Most players are as they were, and are not read again."""

import re
from collections.abc import Iterator
from functools import lru_cache
from xml.etree.ElementTree import Element

from luckstats.readers import xml
from luckstats.readers.bb3 import boards
from luckstats.readers.bb3.boards import Contents, Fields, ParsedBoard, PlayerState, TeamState

# No element that is nested deeper has any of these names, bar a player's Data and other squares.
_BOARD_FIELDS = re.compile(r"<(Period|CurrentPhase|ActiveTeam|ActivePlayer)>([^<]*)")
_TEAM_FIELDS = re.compile(r"<(GameTurn|RerollNumber)>([^<]*)")
_FIELDS = re.compile(r"<(Id|Status|Situation|CanAct|TackleZone|IsHeld|IsAirborne)>([^<]*)")
_CELL = re.compile(r"<Cell(?:/>|>(.*?)</Cell>)")
_COORDINATES = re.compile(r"<([XY])>([^<]*)")
_PLAYER_DATA = b"Characteristics"
_NEVER_IN_A_SAVED_BOARD = (b" ", b"\t", b"\n", b"\r", b"&")
_REMEMBERED = 1024


class BoardScanner:
    def __init__(self) -> None:
        self._player = lru_cache(_REMEMBERED)(_player)
        self._apothecaries = lru_cache(_REMEMBERED)(_apothecaries)

    def contents(self, board: str) -> Contents:
        before, teams, after = _cut(board, "<ListTeams>", "</ListTeams>")
        rest = before + after
        return boards.board_contents(
            dict(_BOARD_FIELDS.findall(rest)),
            _fields(_cut(rest, "<Ball>", "</Ball>")[1]),
            [self._team(team) for team in teams.split("<TeamState>")[1:3]],
        )

    def _team(self, team: str) -> TeamState:
        before, players, after = _cut(team, "<ListPitchPlayers>", "</ListPitchPlayers>")
        rest = before + after
        return boards.team_state(
            dict(_TEAM_FIELDS.findall(rest)),
            self._apothecaries(_cut(rest, "<SidelineStaff>", "</SidelineStaff>")[1]),
            list(map(self._player, players.split("<PlayerState>")[1:])),
        )


class ScannedBoard:
    def __init__(self, data: bytes, start: int, end: int, scanner: BoardScanner) -> None:
        self._data, self._start, self._end, self._scanner = data, start, end, scanner
        self._has_data = data.find(_PLAYER_DATA, start, end) >= 0
        self._contents: Contents | None = None

    def contents(self) -> Contents:
        if self._contents is None:
            board = self._data[self._start : self._end]
            if self._has_data or any(mark in board for mark in _NEVER_IN_A_SAVED_BOARD):
                self._contents = self._parsed().contents()
            else:
                self._contents = self._scanner.contents(board.decode("latin-1"))
        return self._contents

    def newcomers(self) -> Iterator[tuple[int, Element]]:
        return self._parsed().newcomers() if self._has_data else iter(())

    def _parsed(self) -> ParsedBoard:
        board = self._data[self._start : self._end]
        return ParsedBoard(xml.parse(without(board, b"Customization")))


def without(part: bytes, *tags: bytes) -> bytes:
    """With every element of these names cut out."""
    for tag in tags:
        first, *rest = part.split(b"<%b>" % tag)
        part = first + b"".join(piece.partition(b"</%b>" % tag)[2] for piece in rest)
    return part


def _cut(text: str, opening: str, closing: str) -> tuple[str, str, str]:
    """What is before an element, inside it and after it."""
    before, _, rest = text.partition(opening)
    inside, _, after = rest.rpartition(closing)
    return before, inside, after


def _fields(element: str) -> Fields:
    fields = dict(_FIELDS.findall(element))
    if cell := _CELL.search(element):
        fields.update(_COORDINATES.findall(cell[1] or ""), Cell="")
    return fields


def _player(element: str) -> PlayerState:
    if "<Data>" in element:
        before, _, after = _cut(element, "<Data>", "</Data>")
        element = before + after
    return boards.player_state(_fields(element))


def _apothecaries(staff: str) -> int:
    return boards.apothecaries(xml.parse(f"<Staff>{staff}</Staff>".encode()))
