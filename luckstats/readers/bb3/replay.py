"""A replay's outer structure: who played, the clock, and events in order."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from xml.etree.ElementTree import Element

from luckstats.errors import ReadError
from luckstats.games.blood_bowl.editions import EDITIONS
from luckstats.model import Match, Side
from luckstats.readers.bb3 import specification as spec
from luckstats.readers.bb3.boards import Clock
from luckstats.readers.bb3.messages import text
from luckstats.readers.bb3.play import Play
from luckstats.readers.bb3.steps import ReplayStep, StepResult, parsed_step
from luckstats.readers.fields import version_notices
from luckstats.readers.recorder import Recorder
from luckstats.readers.timeline import Timeline
from luckstats.readers.xml import number


def read_replay(parts: Iterable[Element | ReplayStep]) -> Match:
    recorder = Recorder(EDITIONS["2020"])
    play = Play(recorder)
    steps = _Steps(play, recorder.timeline)
    sides: list[Side] = []
    scores: list[int] = []
    competition, date = "", None
    for part in parts:
        if isinstance(part, ReplayStep):
            steps.read(part)
        elif part.tag == "ReplayStep":
            steps.read(parsed_step(part))
        elif part.tag == "ReplayVersion":
            version = part.text or ""
            recorder.notices += version_notices(
                "Blood Bowl 3", version, spec.NEWEST_VERSION, "2020"
            )
        elif part.tag == "Rosters":
            for side, roster in enumerate(part.findall("TeamRoster")[:2]):
                for data in roster.iterfind("Players/PlayerData"):
                    play.players.add(data, side)
        elif part.tag == "NotificationGameJoined":
            gamers = part.findall("GameInfos/GamersInfos/GamerInfos")
            sides = [_side(gamer) for gamer in sorted(gamers, key=lambda g: number(g, "Slot"))]
            competition = text(part, "GameInfos/Competition/CompetitionInfos/Name")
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


class _Steps:
    """A board shows the position after its step, so it sets the clock for the next."""

    def __init__(self, play: Play, timeline: Timeline) -> None:
        self._play, self._timeline = play, timeline
        self._in_turn = False

    def read(self, step: ReplayStep) -> None:
        play, board = self._play, step.board
        for event in step.events:  # before the board, which says more of a player if it says any
            if not isinstance(event, StepResult) and event.tag == spec.HIRE:
                play.players.hire(event)
        for side, data in board.newcomers() if board else ():
            play.players.add(data, side)
        clock_may_move = False
        for event in step.events:
            if isinstance(event, StepResult):
                play.step_result(event)
                continue
            play.event(event)
            clock_may_move |= event.tag in spec.CLOCK_EVENTS
            if event.tag == "EventEndTurn" and not number(event, "FinishingTurnType"):
                self._in_turn = False
        if board:
            play.pitch.show(board)
            if clock_may_move:
                self._set_clock(board.clock())

    def _set_clock(self, board: Clock) -> None:
        if len(board.turns) != 2 or self._in_turn:
            return
        timeline, half, turn = self._timeline, board.period + 1, board.turns[board.active_team]
        if board.phase == spec.IN_PLAY:
            self._in_turn = True
            self._play.pitch.catch_up()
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
