"""Blood Bowl 2 replays, from clients 2.x and 3.x."""

from dataclasses import replace
from xml.etree.ElementTree import Element

from luckstats.errors import ReadError
from luckstats.games.blood_bowl.editions import EDITIONS
from luckstats.model import Match, Side
from luckstats.readers import xml
from luckstats.readers.bb2 import specification as spec
from luckstats.readers.bb2.play import Play
from luckstats.readers.bb2.steps import Steps, plain_name
from luckstats.readers.fields import iso_date, version_notices
from luckstats.readers.recorder import Recorder
from luckstats.readers.xml import number


def claims(data: bytes) -> bool:
    """Ask Blood Bowl 3 first: it has the same root element."""
    return xml.root_name(data) == b"Replay"


def read(data: bytes) -> Match:
    steps = Steps()
    infos = row = None
    version = ""
    for step in xml.children(data):
        if step.tag == "ReplayStep":
            infos = step.find("GameInfos") if infos is None else infos
            row = step.find("RulesEventGameFinished/MatchResult/Row") if row is None else row
            steps.add(step)
        elif step.tag == "ClientVersion":
            version = step.text or ""
    if infos is None or len(steps.teams) != 2:
        raise ReadError("the replay is damaged: it does not name two teams")

    coaches = {number(coach, "Slot"): coach for coach in infos.iterfind("CoachesInfos/CoachInfos")}
    sides = [_side(team, coaches.get(slot)) for slot, team in enumerate(steps.teams)]
    if row is not None:
        scores = number(row, "HomeScore"), number(row, "AwayScore")
        sides = [replace(side, score=score) for side, score in zip(sides, scores, strict=True)]
    recorder = Recorder(EDITIONS["2016"])
    recorder.notices += version_notices("Blood Bowl 2", version, spec.NEWEST_VERSION, "2016")
    for player in steps.players.values():
        recorder.add_player(player)
    Play(recorder, steps.records).read()
    names = (plain_name(infos, f"{row_name}/Name") for row_name in ("RowLeague", "RowCompetition"))
    date = None if row is None else iso_date(row.findtext("Finished", "").strip())
    return recorder.match("bb2", sides, competition=", ".join(filter(None, names)), date=date)


def _side(team: Element, coach: Element | None) -> Side:
    login = "" if coach is None else plain_name(coach, "Login")
    race = number(team, "Data/IdRace")
    return Side(
        coach=login,
        team=plain_name(team, "Data/Name"),
        race=spec.RACES.get(race, "Mixed" if race >= spec.FIRST_MIXED_RACE else ""),
        score=number(team, "Touchdown"),
        computer=login == "AI",
    )
