"""A replay's steps, boiled down to a list of records that can be read with a look ahead."""

import html
import re
from dataclasses import dataclass, field
from functools import lru_cache
from xml.etree.ElementTree import Element

from luckstats import limits
from luckstats.model import Player
from luckstats.readers.bb2 import specification as spec
from luckstats.readers.hindsight import split_modifiers
from luckstats.readers.xml import number

_EVENTS = ("RulesEventKickOffTable", "RulesEventEndTurn")


@dataclass(frozen=True, slots=True)
class Piece:
    """A player as the board showed them in one step."""

    player: Player
    cell: tuple[int, int] | None
    strength: int
    agility: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Record:
    """One result of an action, or an event."""

    element: Element
    turn: int
    active: int
    pieces: dict[str, Piece]
    action: int = -1
    player: str | None = None
    cell: tuple[int, int] | None = None
    roll_type: int = 0
    dice: list[int] = field(default_factory=list)

    def __getitem__(self, path: str) -> int:
        return number(self.element, path)

    def player_on_cell(self) -> str | None:
        return next((id for id, piece in self.pieces.items() if piece.cell == self.cell), None)

    def skills_of(self, player: str | None) -> frozenset[str]:
        return self.pieces[player].player.skills if player in self.pieces else frozenset()

    def modifiers(self) -> tuple[int, set[int]]:
        listed = self.element.iterfind("ListModifiers/DiceModifier")
        return split_modifiers(listed, spec.WRITTEN_AFTERWARDS)


class Steps:
    def __init__(self) -> None:
        self.records: list[Record] = []
        self.players: dict[str, Player] = {}
        self.teams: list[Element] = []
        """Home's and away's state on the latest board."""
        self._turn = self._active = 0

    def add(self, step: Element) -> None:
        board = step.find("BoardState")
        teams = [] if board is None else board.findall("ListTeams/TeamState")
        if len(teams) == 2:
            self.teams = teams
        pieces: dict[str, Piece] = {}
        count = len(self.records)
        for event in step:
            if event.tag == "RulesEventBoardAction":
                self._add_action(event, pieces)
            elif event.tag in _EVENTS:
                self.records.append(
                    Record(element=event, turn=self._turn, active=self._active, pieces=pieces)
                )
        limits.enforce(len(self.records), limits.ROLLS, "rolls in a match")
        if not self.players or any(record.dice for record in self.records[count:]):
            pieces.update(self._pieces())
        # A board shows the position after its step, so it sets the clock for the next.
        if board is not None and len(teams) == 2:
            self._active = int(number(board, "ActiveTeam") == 1)
            self._turn = number(teams[self._active], "GameTurn")

    def _add_action(self, event: Element, pieces: dict[str, Piece]) -> None:
        action = number(event, "ActionType")
        for result in event.findall("Results/BoardActionResult"):
            dice, roll_type = numbers(result, "CoachChoices/ListDices"), number(result, "RollType")
            marker = action in (spec.ACTIVATION, spec.KICK_ACTION, spec.REFEREE_ACTION)
            if dice or marker or roll_type in spec.PILING_ON:
                self.records.append(
                    Record(
                        element=result,
                        turn=self._turn,
                        active=self._active,
                        pieces=pieces,
                        action=action,
                        player=str(number(event, "PlayerId")),
                        cell=_cell(event.find("Order/CellTo/Cell")),
                        roll_type=roll_type,
                        dice=dice,
                    )
                )

    def _pieces(self) -> dict[str, Piece]:
        pieces = {}
        for side, team in enumerate(self.teams):
            for state in team.findall("ListPitchPlayers/PlayerState"):
                if (data := state.find("Data")) is None:
                    continue
                player = _player(
                    number(state, "Id"),
                    side,
                    data.findtext("Name", ""),
                    number(data, "Number"),
                    data.findtext("ListSkills", ""),
                )
                on_pitch = number(state, "Situation") == spec.ON_THE_PITCH
                cell = _cell(state.find("Cell")) if on_pitch else None
                pieces[player.id] = Piece(player, cell, number(data, "St"), number(data, "Ag"))
                self.players[player.id] = player
        return pieces


def numbers(element: Element, path: str) -> list[int]:
    """A list written as "(3,5)"."""
    return _numbers(element.findtext(path, ""))


def plain_name(element: Element, path: str) -> str:
    return _plain(element.findtext(path, ""))


def _numbers(written: str) -> list[int]:
    return [int(found) for found in re.findall(r"-?\d+", written[:1000])]


def _plain(name: str) -> str:
    name = re.sub(r"&#?\w{1,8};", lambda entity: html.unescape(entity[0]), name)
    name = re.sub(r"\[colour='[^']{0,20}'\]", "", name).strip()
    star = re.fullmatch(r"PLAYER_NAMES_CHAMPION_(\w+?)(?:_FALLBACK)?", name)
    return star[1].replace("_", " ").title() if star else name


def _cell(cell: Element | None) -> tuple[int, int]:
    return (0, 0) if cell is None else (number(cell, "x"), number(cell, "y"))


@lru_cache(maxsize=128)
def _player(id: int, side: int, name: str, shirt: int, skills: str) -> Player:
    names = frozenset(spec.SKILLS.get(code, f"skill_{code}") for code in _numbers(skills))
    return Player(id=str(id), side=side, name=_plain(name), number=shirt or None, skills=names)
