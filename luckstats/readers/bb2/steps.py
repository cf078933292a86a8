"""A replay's steps as a list of records, each with the board states that it needs."""

import html
import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple
from xml.etree.ElementTree import Element

from luckstats import limits
from luckstats.model import Piece, Player, Square
from luckstats.readers.bb2 import specification as spec
from luckstats.readers.modifiers import split_modifiers
from luckstats.readers.pieces import square_at, state_and_square
from luckstats.readers.stars import star_name
from luckstats.readers.xml import number, whole

_PROFILE_FIELDS = ("Name", "ListSkills", "Number", "Ma", "St", "Ag", "Av", "Value")
_STATE_FIELDS = ("Id", "Status", "Situation", "CanAct")
END_OF_TURN, KICKOFF_TABLE = "RulesEventEndTurn", "RulesEventKickOffTable"
_EVENTS = (END_OF_TURN, KICKOFF_TABLE)
_KEPT_WITHOUT_DICE = (spec.ACTIVATION, spec.KICK_ACTION, spec.REFEREE_ACTION, spec.TOUCHDOWN_ACTION)


class BoardPlayer(NamedTuple):
    player: Player
    piece: Piece
    cell: tuple[int, int] | None
    """None in the dugout. A player in the crowd has a cell and no square."""
    strength: int
    agility: int


class BoardState(NamedTuple):
    players: dict[str, BoardPlayer]
    active: int
    turn: int
    phase: int
    ball: Square | None
    ball_is_held: bool
    rerolls: list[int]
    reroll_spent: bool
    apothecaries: list[int]


@dataclass(slots=True, kw_only=True)
class Record:
    """One result of an action, or an event."""

    element: Element
    turn: int
    active: int
    action: int = -1
    player: str | None = None
    cell: tuple[int, int] | None = None
    """Where the action was aimed."""
    roll_type: int = 0
    dice: list[int] = field(default_factory=list)
    moves_before: list[Element] = field(default_factory=list)
    """The actions between the record before and this one, in the same step: moves and pushes."""
    board_before: BoardState | None = None
    """On the first record of a step that needs a position."""
    board_after: BoardState | None = None
    """On the last record of a step after which a turn may start."""
    players: dict[str, BoardPlayer] = field(default_factory=dict)
    """As the board showed them after this record's step."""

    def __getitem__(self, path: str) -> int:
        return number(self.element, path)

    def player_on_cell(self) -> str | None:
        return next((id for id, state in self.players.items() if state.cell == self.cell), None)

    def skills_of(self, player: str | None) -> frozenset[str]:
        return self.players[player].player.skills if player in self.players else frozenset()

    def modifiers(self) -> tuple[int, set[int]]:
        listed = self.element.iterfind("ListModifiers/DiceModifier")
        return split_modifiers(listed, spec.WRITTEN_AFTERWARDS)


class Steps:
    def __init__(self) -> None:
        self.records: list[Record] = []
        self.players: dict[str, Player] = {}
        self.teams: list[Element] = []
        """Home's and away's state on the latest board."""
        self._board: Element | None = None
        self._state: BoardState | None = None
        self._turn = self._active = self._phase = 0

    def add(self, step: Element) -> None:
        records = self._records(step)
        has_dice = any(record.dice for record in records)
        if has_dice or any(map(_needs_a_position, records)):
            records[0].board_before = self._latest_board()
        phase = self._phase
        self._take_board(step.find("BoardState"))
        if (has_dice or not self.players) and (state := self._latest_board()):
            for record in records:
                record.players = state.players
        if self._phase != phase or any(record.element.tag == END_OF_TURN for record in records):
            if not records:
                records.append(self._record(Element("NewPhase")))
            records[-1].board_after = self._latest_board()
        self.records += records
        limits.enforce(len(self.records), limits.ROLLS, "rolls in a match")

    def _records(self, step: Element) -> list[Record]:
        records: list[Record] = []
        moves_before: list[Element] = []
        for event in step:
            if event.tag == "RulesEventBoardAction":
                found = self._action(event)
            elif event.tag in _EVENTS:
                found = [self._record(event)]
            else:
                continue
            if found:
                found[0].moves_before, moves_before = moves_before, []
                records += found
            else:
                moves_before.append(event)
        return records

    def _action(self, event: Element) -> list[Record]:
        action, found = number(event, "ActionType"), []
        for result in event.iterfind("Results/BoardActionResult"):
            dice, roll_type = numbers(result, "CoachChoices/ListDices"), number(result, "RollType")
            if dice or action in _KEPT_WITHOUT_DICE or roll_type in spec.PILING_ON:
                record = self._record(result)
                record.action, record.roll_type, record.dice = action, roll_type, dice
                record.player, record.cell = str(number(event, "PlayerId")), target_cell(event)
                found.append(record)
        return found

    def _record(self, element: Element) -> Record:
        return Record(element=element, turn=self._turn, active=self._active)

    def _take_board(self, board: Element | None) -> None:
        """A board shows the position after its step, so it sets the clock for the next."""
        teams = [] if board is None else board.findall("ListTeams/TeamState")
        if board is not None and len(teams) == 2:
            self._board, self._state, self.teams = board, None, teams
            self._active, self._turn = _clock(board, teams)
            self._phase = number(board, "CurrentPhase")

    def _latest_board(self) -> BoardState | None:
        if self._state is None and self._board is not None:
            self._state = _board_state(self._board, self.teams)
            self.players.update((id, state.player) for id, state in self._state.players.items())
        return self._state


def _clock(board: Element, teams: list[Element]) -> tuple[int, int]:
    """Whose turn it is, and its number."""
    active = int(number(board, "ActiveTeam") == 1)
    return active, number(teams[active], "GameTurn")


def _board_state(board: Element, teams: list[Element]) -> BoardState:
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
    active, turn = _clock(board, teams)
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


def _number_list(written: str) -> list[int]:
    """A list written as "(3,5)"."""
    return [int(found) for found in re.findall(r"-?\d+", written[:1000])]


def _without_markup(name: str) -> str:
    name = re.sub(r"&#?\w{1,8};", lambda entity: html.unescape(entity[0]), name)
    return re.sub(r"\[colour='[^']{0,20}'\]", "", name).strip()


def _estimated_value(
    movement: int, strength: int, agility: int, armour: int, skills: list[int]
) -> int:
    """In thousands, for the many files that give no player's value.

    A human lineman is 6, 3, 3, 8 and costs 50. The rest is roughly what the rosters charge.
    """
    profile = 10 * (movement - 6) + 30 * (strength - 3) + 20 * (agility - 3) + 10 * (armour - 8)
    return max(50 + profile + 20 * len(set(skills) - spec.TRAITS_OF_NO_VALUE), 20)


@lru_cache(maxsize=256)  # nearly every player is as they were on the board before
def _player_state(
    side: int,
    profile: tuple[str | None, ...],
    state: tuple[str | None, ...],
    written_cell: tuple[str, str] | None,
) -> BoardPlayer:
    id, status, situation, can_act = _integers(state, _STATE_FIELDS)
    player, movement, strength, agility, value = _profile(id, side, profile)
    x, y = _integers(written_cell or ("", ""), ("x", "y"))
    posture, square = state_and_square((x, y), status, situation)
    piece = Piece(player.id, side, posture, square, bool(can_act and square), value, movement)
    return BoardPlayer(player, piece, None if situation else (x, y), strength, agility)


@lru_cache(maxsize=128)
def _profile(
    id: int, side: int, profile: tuple[str | None, ...]
) -> tuple[Player, int, int, int, int]:
    name, codes = profile[0] or "", _number_list(profile[1] or "")
    limits.enforce(len(name), limits.NAME_LENGTH, "characters in a name")
    shirt, movement, strength, agility, armour, value = _integers(profile[2:], _PROFILE_FIELDS[2:])
    player = Player(
        id=str(id),
        side=side,
        name=star_name(_without_markup(name)),
        number=shirt or None,
        skills=frozenset(spec.SKILLS.get(code, f"skill_{code}") for code in codes),
    )
    value = value or _estimated_value(movement, strength, agility, armour, codes)
    return player, movement, strength, agility, value


def _integers(texts: tuple[str | None, ...], fields: tuple[str, ...]) -> list[int]:
    return [whole(text or "", field) for text, field in zip(texts, fields, strict=True)]


def _needs_a_position(record: Record) -> bool:
    return record.action == spec.TOUCHDOWN_ACTION or record.element.tag in _EVENTS


def target_cell(action: Element) -> tuple[int, int]:
    return cell_of(action.find("Order/CellTo/Cell"))


def numbers(element: Element, path: str) -> list[int]:
    return _number_list(element.findtext(path, ""))


def plain_name(element: Element, path: str) -> str:
    return _without_markup(element.findtext(path, ""))
