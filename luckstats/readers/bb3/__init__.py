"""Blood Bowl 3 replays: who played, the clock, and the events in order."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from xml.etree.ElementTree import Element

from luckstats import limits
from luckstats.errors import ReadError
from luckstats.games.blood_bowl.editions import EDITIONS
from luckstats.model import Match, Side
from luckstats.readers import xml
from luckstats.readers.bb3 import shortcuts
from luckstats.readers.bb3 import specification as spec
from luckstats.readers.bb3.boards import BoardReader, BoardState, LazyBoard
from luckstats.readers.bb3.events import EventReader
from luckstats.readers.bb3.messages import Decoder, Sequences, text
from luckstats.readers.fields import version_notices
from luckstats.readers.recorder import Recorder
from luckstats.readers.timeline import Timeline
from luckstats.readers.xml import listed, number


def claims(data: bytes) -> bool:
    """Blood Bowl 2 has the same root element, but no ReplayVersion or NotificationGameJoined."""
    marks = re.compile(rb"<(?:ReplayVersion|NotificationGameJoined)\b")
    return xml.root_name(data) == b"Replay" and bool(marks.search(data, 0, limits.MIB))


def read(data: bytes) -> Match:
    recorder = Recorder(EDITIONS["2020"])
    events = EventReader(recorder)
    steps = _StepReader(events, recorder.timeline)
    sides: list[Side] = []
    scores: list[int] = []
    competition, date = "", None
    for part, sequences, board in _parts(data):
        if part.tag == "ReplayStep":
            steps.read(part, sequences, board)
        elif part.tag == "ReplayVersion":
            version = part.text or ""
            recorder.notices += version_notices(
                "Blood Bowl 3", version, spec.NEWEST_VERSION, "2020"
            )
        elif part.tag == "Rosters":
            for side, roster in enumerate(part.findall("TeamRoster")[:2]):
                for player in roster.iterfind("Players/PlayerData"):
                    events.players.add(player, side)
        elif part.tag == "NotificationGameJoined":
            gamers = part.findall("GameInfos/GamersInfos/GamerInfos")
            sides = [_side(gamer) for gamer in sorted(gamers, key=lambda g: number(g, "Slot"))]
            competition = text(part, "GameInfos/Competition/CompetitionInfos/Name")
        elif part.tag == "GameOptions":
            options = [(option.text or "").strip() for option in listed(part, "RulesOptions")]
            events.pitch.pieces.board.overtime_if_drawn = spec.OVERTIME in options
        elif part.tag == "Date":
            date = _date(part.text or "")
        elif part.tag == "EndGame":
            results = part.iterfind("RulesEventGameFinished/MatchResult/GamerResults/GamerResult")
            scores = [number(result, "TeamResult/Score") for result in results]
    if len(sides) != 2:
        raise ReadError("the replay is damaged: it does not name two coaches")
    if len(scores) != 2:  # unfinished
        scores = list(recorder.timeline.score)
    sides = [replace(side, score=score) for side, score in zip(sides, scores, strict=True)]
    return recorder.match("bb3", sides, competition=competition, date=date)


def _parts(data: bytes) -> Iterator[tuple[Element, Sequences, LazyBoard | None]]:
    """The root's children, with their messages and boards. Decoding in batches is quicker."""
    decoder, boards = Decoder(), BoardReader()
    for batch in shortcuts.batches(data):
        yield from [
            (part, decoder.sequences(part), None if board is None else LazyBoard(board, boards))
            for part, board in batch
        ]


class _StepReader:
    """A board shows the position after its step, so it sets the clock for the next."""

    def __init__(self, events: EventReader, timeline: Timeline) -> None:
        self._events, self._timeline = events, timeline
        self._in_turn = False

    def read(self, step: Element, sequences: Sequences, board: LazyBoard | None) -> None:
        events = self._events
        for hire in step.findall(spec.HIRE):  # first, since a board says more of a player
            events.players.hire(hire)
        # Searching a board is slow, and plain play brings on nobody new.
        in_play = self._timeline.board is not None and bool(sequences)
        if not in_play:
            self._add_players(board)
        needs_board = len(step) == 1  # a board alone, so nothing explains it
        moves_the_clock = False
        for event in step:
            tag = event.tag
            if event in sequences:
                for result in sequences[event]:
                    events.step_result(result)
            elif tag not in spec.IDLE_EVENTS:
                events.event(event)
                needs_board = True
                moves_the_clock |= tag in spec.CLOCK_EVENTS
                if tag == "EventEndTurn" and not number(event, "FinishingTurnType"):
                    self._in_turn = False
        events.pitch.needs_board |= needs_board
        if in_play and events.pitch.needs_board:
            self._add_players(board)
        if board:
            events.pitch.show(board)
            if moves_the_clock:
                self._set_clock(board.state)

    def _add_players(self, board: LazyBoard | None) -> None:
        for side, data in board.described_players() if board else ():
            self._events.players.add(data, side)

    def _set_clock(self, board: BoardState) -> None:
        if len(board.teams) != 2 or self._in_turn:
            return
        timeline, half, turn = self._timeline, board.period + 1, board.teams[board.active_team].turn
        if board.phase == spec.IN_PLAY:
            self._in_turn = True
            self._events.pitch.catch_up()
            timeline.start_turn(half, turn, board.active_team)
        else:  # both sides act at a kickoff, and one's counter may be a turn behind
            timeline.end_drive()
            timeline.set_clock(half, max(turn, timeline.turn), board.active_team)


def _side(gamer: Element) -> Side:
    return Side(
        coach=text(gamer, "Name"),
        team=text(gamer, "Roster/Name"),
        race=spec.RACES.get(number(gamer, "Roster/Team/IdRace"), ""),
        computer=bool(number(gamer, "IsAI")),
    )


def _date(written: str) -> datetime | None:
    try:
        day, time = written.strip().split("_")
        return datetime.fromisoformat(f"{day}T{time.replace('-', ':')}")
    except ValueError:
        return None
