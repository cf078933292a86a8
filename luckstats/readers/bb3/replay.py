"""A replay's outer structure: who played, the clock, and events in order."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from xml.etree.ElementTree import Element

from luckstats.errors import ReadError
from luckstats.model import Match, Side
from luckstats.readers.bb3 import specification as spec
from luckstats.readers.bb3.messages import text
from luckstats.readers.bb3.play import Play
from luckstats.readers.recorder import Recorder
from luckstats.readers.xml import number
from luckstats.rules.editions import EDITIONS

_CLOCK_EVENTS = frozenset(tag[1:].decode() for tag in spec.CLOCK_EVENTS)


def read_replay(parts: Iterable[Element]) -> Match:
    recorder = Recorder(EDITIONS["2020"])
    play = Play(recorder)
    sides: list[Side] = []
    scores: list[int] = []
    competition, date = "", None
    for part in parts:
        if part.tag == "ReplayStep":
            _read_step(part, play, recorder)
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


def _read_step(step: Element, play: Play, recorder: Recorder) -> None:
    board = step.find("BoardState")
    teams = [] if board is None else board.findall("ListTeams/TeamState")[:2]
    for side, team in enumerate(teams):
        for data in team.iter("Data"):
            if data.find("Characteristics") is not None:
                play.players.add(data, side)
    for event in step:
        if event is not board:
            play.event(event)
    # A board shows the position after its step, so it sets the clock for the next.
    if board is not None and len(teams) == 2 and any(event.tag in _CLOCK_EVENTS for event in step):
        active = int(number(board, "ActiveTeam") == 1)
        recorder.timeline.set_clock(
            number(board, "Period") + 1, number(teams[active], "GameTurn"), active
        )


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
