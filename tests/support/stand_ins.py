"""FUMBBL and Discord on loopback, behaving as their clients and manuals say that they do."""

import email
import json
import re
import struct
import threading
import time
from collections import defaultdict
from contextlib import contextmanager
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urlsplit

import pytest

from luckstats.online import fumbbl_api
from tests.support.simulator import fumbbl as fumbbl_writer
from tests.support.simulator.play import play

TOKEN = "s3cr3t-t0ken"


class Reply(NamedTuple):
    body: object = b""
    """Bytes, or anything else as JSON."""
    status: int = 200
    headers: tuple = ()
    """A Content-Length among them may lie."""


HANG_UP = Reply(status=0)


class Request(NamedTuple):
    path: str
    query: dict
    headers: object
    body: bytes
    time: float


class StandIn:
    def __init__(self):
        self.requests = []
        self.faults = defaultdict(list)
        """For a path, the replies to give before the proper one."""

    @property
    def paths(self):
        return [request.path for request in self.requests]

    def reply(self, request):
        return Reply(status=404)


class Fumbbl(StandIn):
    """Match N has the replay N + 1000, which is `replay(N)`."""

    def __init__(self):
        super().__init__()
        self.tournaments, self.groups, self.teams, self.coaches = {}, {}, {}, {}
        self.types = {}

    @property
    def replays_asked(self):
        return [int(path.split("/")[4]) for path in self.paths if "/replay/" in path]

    def reply(self, request):
        match unquote(request.path).split("/")[2:]:
            case ["match", "get", number] if int(number) < 1000:
                return Reply({"id": int(number), "replayId": int(number) + 1000})
            case ["replay", "get", number, "gz"]:
                return Reply(replay(int(number) - 1000) if int(number) > 1000 else b"")
            case ["tournament", "schedule", number] if int(number) in self.tournaments:
                return Reply(self.tournaments[int(number)])
            case ["tournament", "get", number]:
                kind = self.types.get(int(number), "RoundRobin")
                return Reply({"id": int(number), "name": f"Cup {number}", "type": kind})
            case ["team", "get", number]:
                return Reply({"id": int(number), "coach": {"id": 1, "name": f"Coach {number}"}})
            case ["group", "tournaments", number]:
                return Reply([{"id": str(each)} for each in self.groups[int(number)]])
            case ["coach", "teams", name]:
                return Reply({"teams": [{"id": each} for each in self.coaches[name]]})
            case ["team", "matches", number, *start]:
                newest_first = sorted(self.teams[int(number)], reverse=True)
                page = [each for each in newest_first if not start or each <= int(start[0])][:25]
                return Reply([{"id": each, "replayId": each + 1000} for each in page])
        return Reply("Error: No such thing")


class Discord(StandIn):
    PATH = f"/api/webhooks/42/{TOKEN}"

    def __init__(self):
        super().__init__()
        self.messages = []
        """Each as its JSON, with the picture under "file"."""

    def reply(self, request):
        head = f"Content-Type: {request.headers['Content-Type']}\r\n\r\n".encode()
        parts = {
            part.get_param("name", header="Content-Disposition"): part
            for part in email.message_from_bytes(head + request.body).get_payload()
        }
        message = json.loads(parts["payload_json"].get_payload(decode=True))
        (attachment,) = message["attachments"]
        file = parts[f"files[{attachment['id']}]"]
        if not re.fullmatch(r"DiscordBot \(.+, .+\)", request.headers["User-Agent"]):
            return Reply(b"<html>", 403)
        if len(message["content"]) > 2000 or attachment["filename"] != file.get_filename():
            return Reply({"code": 50035}, 400)
        self.messages.append(message | {"file": file.get_payload(decode=True)})
        return Reply({"id": "1"}) if request.query.get("wait") == "true" else Reply(status=204)


@cache
def replay(seed, share=0.1, *, positions=False):
    """The start of a simulated match, which is quick to read, with a home coach of its own."""
    game = play(
        seed,
        coaches=(home_coach(seed), "Away Coach"),
        teams=(f"Team of {home_coach(seed)}", "Away Team"),  # a headline may name neither coach
        pitch_seed=seed if positions else None,
    )
    whole = fumbbl_writer.document(game)
    commands = whole["gameLog"]["commandArray"]
    del commands[int(len(commands) * share) :]
    return fumbbl_writer.pack(whole)


def home_coach(seed):
    return f"Home Coach {seed}"


def fixture(round_number, match_id=None, **result):
    """A tournament's fixture, played if it has a match."""
    listed = {"round": round_number, "teams": [{"id": 1, "name": "A"}, {"id": 2, "name": "B"}]}
    if match_id:
        listed["result"] = {"id": match_id, "replayId": match_id + 1000, "winner": 1} | result
    return listed


@contextmanager
def serving(stand_in):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            address = urlsplit(self.path)
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            query = dict(parse_qsl(address.query))
            request = Request(address.path, query, self.headers, body, time.monotonic())
            stand_in.requests.append(request)
            faults = stand_in.faults[request.path]
            reply = faults.pop(0) if faults else stand_in.reply(request)
            if reply is not HANG_UP:
                self.send_response(reply.status)
                for header in reply.headers:
                    self.send_header(*header)
                self.end_headers()
                is_raw = isinstance(reply.body, bytes)
                self.wfile.write(reply.body if is_raw else json.dumps(reply.body).encode())

        do_POST = do_GET

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        stand_in.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.002], daemon=True).start()
        try:
            yield stand_in
        finally:
            server.shutdown()


class Services(NamedTuple):
    fumbbl: Fumbbl
    discord: Discord


@pytest.fixture
def services(tmp_path, monkeypatch):
    """Both stand-ins, a cache and a working folder of the test's own, and no polite waits."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(fumbbl_api, "SECONDS_APART", 0)
    monkeypatch.setattr(fumbbl_api, "FIRST_WAIT_SECONDS", 0)
    with serving(Fumbbl()) as fumbbl, serving(Discord()) as discord:
        monkeypatch.setenv("LUCKSTATS_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("LUCKSTATS_FUMBBL_URL", fumbbl.url)
        monkeypatch.setenv("LUCKSTATS_DISCORD_WEBHOOK", discord.url + discord.PATH)
        yield Services(fumbbl, discord)


@pytest.fixture
def unpainted_cards(monkeypatch):
    """Painting is slow, so a card is only a PNG's heading, and then what would be painted."""

    def png(picture):
        size = struct.pack(">II", picture.width, picture.height)
        heading = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR%btEXtSoftware\0luckstats" % size
        return heading + repr(picture.json()).encode()

    monkeypatch.setattr("luckstats.report.card.painter.png", png)
