"""Posting to a Discord webhook, at most once.

The webhook's address is a secret. So no error quotes it, nor anything from httpx or from Discord,
which might; and the notes of what was posted are filed under a hash of it.
"""

import hashlib
import json
import time
from enum import Enum, auto
from pathlib import Path
from typing import Any, NamedTuple

import httpx

import luckstats
from luckstats.errors import LuckstatsError, WriteError
from luckstats.files import write_file
from luckstats.folders import notes_folder
from luckstats.online import web

VARIABLE = "LUCKSTATS_DISCORD_WEBHOOK"
LONGEST_WAIT_SECONDS = 30.0

_TRIES = 4
_UNSTATED_WAIT_SECONDS = 5.0
_LONGEST_DESCRIPTION = 1000
_SUPPRESS_EMBEDS = 1 << 2
_GATEWAY_TIMEOUTS = (504, 524)
_GONE = f"Discord no longer has this webhook; make a new one, and put it in {VARIABLE}"
_FORUM = "a forum channel needs ?thread_id=NUMBER at the end of the webhook's address"
_CAUSES = {
    50027: f"the token is wrong; copy the webhook's address into {VARIABLE} again",
    40005: "the picture is too large",
    50045: "the picture is too large",
    220001: _FORUM,
    220002: _FORUM,
    220003: _FORUM,
}


class Post(NamedTuple):
    key: str
    """The same for two posts that tell of the same thing."""
    text: str
    """As `report.chat` writes it."""
    png: bytes
    description: str
    """The picture in words, for those who can't see it."""


class Outcome(Enum):
    POSTED = auto()
    POSTED_BEFORE = auto()
    PERHAPS_POSTED_BEFORE = auto()


class _NotPostedError(WriteError):
    """Discord certainly doesn't have the message, so it is safe to send again."""

    def __init__(self, why: str) -> None:
        super().__init__(f"not posted to Discord: {why}")


class Webhook:
    def __init__(self, secret: str) -> None:
        address = web.web_address(secret.strip().strip("\"'"))
        if address is None or not (address.scheme == "https" or web.is_loopback(address)):
            raise LuckstatsError(f"{VARIABLE} is not a webhook's address, which starts https://")
        self._address = address.copy_set_param("wait", "true")  # or a lost message looks sent
        self._folder = notes_folder() / "discord" / _hash(address.path.rstrip("/"))
        self._turns = web.Turns(self._folder)

    def post(self, post: Post, *, again: bool = False) -> Outcome:
        """Raises `WriteError` unless Discord confirms it, now or in an earlier run."""
        note = self._folder / _hash(f"{self._address.params.get('thread_id')} {post.key}")
        unsure = note.with_suffix(".unsure")
        with self._turns.take():
            if note.exists() and not again:
                return Outcome.POSTED_BEFORE
            if unsure.exists() and not again:
                return Outcome.PERHAPS_POSTED_BEFORE
            for _ in range(_TRIES):
                self._wait_our_turn()
                if self._accepted(post, unsure):
                    write_file(note, b"")
                    unsure.unlink()
                    return Outcome.POSTED
        raise _NotPostedError("it keeps asking us to slow down; try again later")

    def _wait_our_turn(self) -> None:
        if (self._folder / "gone").exists():  # asking again would get the user's address banned
            raise _NotPostedError(_GONE)
        wait = self._turns.seconds_left()
        if wait > LONGEST_WAIT_SECONDS:
            raise _NotPostedError(f"it asks for a wait; try again in {wait / 60:,.0f} min")
        time.sleep(wait)

    def _accepted(self, post: Post, unsure: Path) -> bool:
        """False if we are to slow down. `unsure` is left behind whenever Discord may have it."""
        write_file(unsure, b"")
        try:
            accepted = self._judge(self._send(post))
        except _NotPostedError:
            unsure.unlink()
            raise
        if not accepted:
            unsure.unlink()
        return accepted

    def _send(self, post: Post) -> httpx.Response:
        picture = {
            "id": 0,
            "filename": "luckstats.png",
            "description": post.description[:_LONGEST_DESCRIPTION],
        }
        payload = {
            "content": post.text,
            "allowed_mentions": {"parse": []},
            "flags": _SUPPRESS_EMBEDS,
            "attachments": [picture],
        }
        parts: dict[str, tuple[str | None, bytes, str]] = {
            "payload_json": (None, json.dumps(payload).encode(), "application/json"),
            "files[0]": ("luckstats.png", post.png, "image/png"),
        }
        agent = f"DiscordBot (luckstats, {luckstats.__version__})"
        try:
            with web.client(self._address, agent) as client:
                return client.post(self._address, files=parts)
        except LuckstatsError as error:
            raise _NotPostedError(str(error)) from None
        except web.NOT_CONNECTED:
            raise _NotPostedError("it cannot be reached; is this computer online?") from None
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError):
            raise _unconfirmed() from None

    def _judge(self, response: httpx.Response) -> bool:
        status, said = response.status_code, _json(response)
        if status == httpx.codes.TOO_MANY_REQUESTS:
            stated = map(
                web.seconds, (said.get("retry_after"), response.headers.get("retry-after"))
            )
            waits = (wait for wait in stated if wait is not None)
            self._turns.hold_back(next(waits, _UNSTATED_WAIT_SECONDS))
            return False
        if response.headers.get("x-ratelimit-remaining") == "0":
            self._turns.hold_back(web.seconds(response.headers.get("x-ratelimit-reset-after")) or 0)
        if response.is_success and "id" in said:
            return True
        if response.is_success or status in _GATEWAY_TIMEOUTS:
            raise _unconfirmed()
        if status == httpx.codes.NOT_FOUND:
            write_file(self._folder / "gone", b"")
            raise _NotPostedError(_GONE)
        code = said.get("code")
        known = _CAUSES.get(code) if isinstance(code, int) else None
        raise _NotPostedError(known or f"it answered with status {status}")


def _unconfirmed() -> WriteError:
    return WriteError("Discord did not confirm the post; look in the channel to see if it arrived")


def _json(response: httpx.Response) -> dict[str, Any]:
    try:
        said = response.json()
    except (ValueError, RecursionError):
        return {}
    return said if isinstance(said, dict) else {}


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:32]
