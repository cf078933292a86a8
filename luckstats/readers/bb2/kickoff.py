"""The roll on the kickoff table, its result, and the dice that the result calls for."""

import html
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from luckstats.games.blood_bowl.kickoff import TABLES
from luckstats.model import KickoffEvent, KickoffResult, RollOff, Weather
from luckstats.readers import xml
from luckstats.readers.bb2 import specification as spec
from luckstats.readers.bb2.steps import numbers
from luckstats.readers.recorder import Recorder
from luckstats.readers.xml import number


def read_kickoff(
    recorder: Recorder, event: Element, kicking: int | None, teams: list[Element]
) -> KickoffEvent:
    dice, timeline = numbers(event, "ListDice"), recorder.timeline
    recorder.pool("kickoff", dice, kicking)
    result = TABLES["2016"].get(sum(dice), KickoffEvent.OTHER)
    if kicking is not None:
        timeline.note(KickoffResult, kicking, result=result)
    if result == KickoffEvent.RIOT:  # its die moves both sides' turns, so it is nobody's
        return result
    for message in _messages(event):
        if message.tag == "RulesEventKickOffClash":
            thrown = (*numbers(message, "HostTeamResult"), *numbers(message, "GuestTeamResult"))
            if len(thrown) == 2 and kicking is not None:
                field = spec.STAFF.get(result)
                staff = tuple(number(team, field) if field else 0 for team in teams)
                timeline.note(RollOff, kicking, dice=thrown, staff=staff)
            if number(message, "Event") == spec.THROW_A_ROCK:  # the others use a d3
                recorder.pool("roll_off", numbers(message, "HostTeamResult"), 0)
                recorder.pool("roll_off", numbers(message, "GuestTeamResult"), 1)
        elif message.tag == "RulesEventPlayerInvaded":
            side = recorder.opposing(str(number(message, "PlayerId")))
            recorder.pool("pitch_invasion", numbers(message, "Die"), side)
        elif message.tag == "RulesEventMeteo":
            if timeline.board:
                timeline.board.weather = spec.WEATHER.get(number(message, "Meteo"), Weather.OTHER)
        else:
            fields = ("Die", "Dice", "ListDice", "ListDices")
            count = sum(die > 0 for name in fields for die in numbers(message, name))
            recorder.not_counted(f"Dice in an unknown record, {message.tag}", count)
    return result


def _messages(event: Element) -> Iterator[Element]:
    for data in event.iterfind("EventResults/StringMessage/MessageData"):
        if text := (data.text or "").strip():
            yield xml.parse((text if text.startswith("<") else html.unescape(text)).encode())
