"""Posting to a Discord webhook, at most once.

The webhook's address is a secret. So no error quotes it, nor anything from httpx or from Discord,
which might; and the notes of what was posted are filed under a hash of it.
"""

import hashlib
import json
import time
from collections.abc import Sequence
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
_UNCONFIRMED = ".unsure"
_UNSTATED_WAIT_SECONDS = 5.0
_LONGEST_DESCRIPTION = 1000
_SUPPRESS_EMBEDS = 1 << 2
_UNKNOWN_WEBHOOK = 10015
_GONE = f"Discord no longer has this webhook; make a new one, and put it in {VARIABLE}"
_WRONG_TOKEN = f"the token is wrong; copy the webhook's address into {VARIABLE} again"
_FORUM = "a forum channel needs ?thread_id=NUMBER at the end of the webhook's address"
_CAUSES = {
    10003: "it knows no such channel or thread; check the thread_id in the webhook's address",
    160005: "the thread is locked; unlock it, or give another thread_id",
    200000: "the server's AutoMod blocked the message; ask a moderator which rule it broke",
    240000: "its filter of harmful links blocked the message; check the links and names in it",
    40333: "Cloudflare, which guards Discord, blocked it; try later, or from another network",
    50027: _WRONG_TOKEN,
    50006: "it found the message empty, which is a fault in luckstats",
    50035: "it found the request malformed; check that any thread_id is a number",
    30015: "it found too many pictures in the message, which is a fault in luckstats",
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
    """The message, as `report.chat` writes it."""
    png: bytes
    description: str
    """The picture in words, for those who can't see it."""
    parts: Sequence[str] = ()
    """The keys of the post's parts. They are noted with `key`, for `Webhook.earlier`."""


class Delivery(Enum):
    POSTED = auto()
    POSTED_BEFORE = auto()
    PERHAPS_POSTED_BEFORE = auto()


class _NotPostedError(WriteError):
    """Discord certainly doesn't have the message, so it is safe to send again."""

    def __init__(self, why: str) -> None:
        super().__init__(f"not posted to Discord: {why}")


class UnconfirmedError(WriteError):
    """Discord may have the message, so it is not safe to send again."""

    def __init__(self) -> None:
        super().__init__(
            "Discord did not confirm the post. If it is not in the channel, "
            "post it with `report` or `digest` and --again"
        )


class Webhook:
    def __init__(self, secret: str) -> None:
        address = web.web_address(secret.strip().strip("\"'"))
        if address is None or not (address.scheme == "https" or web.is_loopback(address)):
            raise LuckstatsError(f"{VARIABLE} is not a webhook's address, which starts https://")
        self._address = address.copy_set_param("wait", "true")  # or a lost message looks sent
        self._folder = notes_folder() / "discord" / _hash(address.path.rstrip("/"))
        self._throttle = web.Throttle(self._folder)
        # Not "gone": earlier releases wrote that after any 404, even for a mistyped thread.
        self._deleted = self._folder / "deleted"
        self._is_unauthorised = False

    def post(self, post: Post, *, again: bool = False) -> Delivery:
        """Raises `WriteError` unless Discord confirms it, now or in an earlier run."""
        notes = [self._note(key) for key in dict.fromkeys((post.key, *post.parts))]
        with self._throttle.lock():
            if not again and (outcome := self.earlier(post.key)):
                return outcome
            for _ in range(_TRIES):
                self._wait_our_turn()
                if self._accepted(post, notes):
                    for note in notes:
                        write_file(note, b"")
                        note.with_suffix(_UNCONFIRMED).unlink()
                    return Delivery.POSTED
        raise _NotPostedError("it keeps asking us to slow down; try again later")

    def earlier(self, key: str) -> Delivery | None:
        """Whether this key was posted before, certainly or perhaps. None if it was never sent."""
        note = self._note(key)
        if note.exists():
            return Delivery.POSTED_BEFORE
        return Delivery.PERHAPS_POSTED_BEFORE if note.with_suffix(_UNCONFIRMED).exists() else None

    def _note(self, key: str) -> Path:
        return self._folder / _hash(f"{self._address.params.get('thread_id')} {key}")

    def _wait_our_turn(self) -> None:
        # In both cases, asking again and again would get the user's IP address banned.
        if self._deleted.exists():
            raise _NotPostedError(_GONE)
        if self._is_unauthorised:
            raise _NotPostedError(_WRONG_TOKEN)
        wait = self._throttle.seconds_left()
        if wait > LONGEST_WAIT_SECONDS:
            raise _NotPostedError(f"it asks for a wait; try again in {wait / 60:,.0f} min")
        time.sleep(wait)

    def _accepted(self, post: Post, notes: Sequence[Path]) -> bool:
        """False if we are to slow down. The notes stay unconfirmed if Discord may have it."""
        unconfirmed = (note.with_suffix(_UNCONFIRMED) for note in notes)
        added = [file for file in unconfirmed if not file.exists()]  # earlier tries' must stay
        for file in added:
            write_file(file, b"")
        try:
            accepted = self._check_response(self._send(post))
        except _NotPostedError:
            _delete(added)
            raise
        if not accepted:
            _delete(added)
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
            raise UnconfirmedError() from None

    def _check_response(self, response: httpx.Response) -> bool:
        status, said = response.status_code, _json(response)
        if status == httpx.codes.TOO_MANY_REQUESTS:
            stated = map(
                web.wait_seconds, (said.get("retry_after"), response.headers.get("retry-after"))
            )
            waits = (wait for wait in stated if wait is not None)
            self._throttle.delay_next(next(waits, _UNSTATED_WAIT_SECONDS))
            return False
        if response.headers.get("x-ratelimit-remaining") == "0":
            self._throttle.delay_next(
                web.wait_seconds(response.headers.get("x-ratelimit-reset-after")) or 0
            )
        if response.is_success and "id" in said:
            return True
        if response.is_success or response.is_server_error:  # it may have saved it, and then failed
            raise UnconfirmedError()
        raise _NotPostedError(self._note_refusal(status, said.get("code")))

    def _note_refusal(self, status: int, code: object) -> str:
        """Remember a deleted webhook or a wrong token, and return the cause in words."""
        if code == _UNKNOWN_WEBHOOK:
            write_file(self._deleted, b"")
            return _GONE
        if status == httpx.codes.UNAUTHORIZED:
            self._is_unauthorised = True
            return _WRONG_TOKEN
        if isinstance(code, int) and code in _CAUSES:
            return _CAUSES[code]
        if status == httpx.codes.NOT_FOUND:
            return f"nothing is at that address (status 404); check {VARIABLE}, and any proxy"
        return f"it answered with status {status}"


def _delete(files: Sequence[Path]) -> None:
    for file in files:
        file.unlink()


def _json(response: httpx.Response) -> dict[str, Any]:
    try:
        said = response.json()
    except (ValueError, RecursionError):
        return {}
    return said if isinstance(said, dict) else {}


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:32]
