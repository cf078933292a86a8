"""Asking FUMBBL for one thing at a time, politely, and telling data from the ways it says no."""

import json
import os
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import httpx

import luckstats
from luckstats import limits, links
from luckstats.errors import LuckstatsError, ReadError
from luckstats.online import web
from luckstats.readers import containers
from luckstats.wording import printable

SECONDS_APART = 1.0
FIRST_WAIT_SECONDS = 2.0
LONGEST_WAIT_SECONDS = 30.0

_TRIES = 4
_MOST_REDIRECTS = 3
_MOST_FAILURES_ALIKE = 3
_DOWNLOAD_SECONDS = 300
_LIST_BYTES = 16 * limits.MIB
_LONGEST_NAME = 100
_GZIP = b"\x1f\x8b"


class NotAskedError(ReadError):
    """FUMBBL has failed so often in this run that it is being left alone."""


class _SiteError(ReadError):
    """A failure that may well be the whole site's, and not this request's."""


class _BusyError(_SiteError):
    def __init__(self, response: httpx.Response) -> None:
        super().__init__(f"FUMBBL is busy or down (status {response.status_code}); try again later")
        self.seconds = web.wait_seconds(response.headers.get("retry-after"))


class Api:
    """Errors are `ReadError`s that give the cause alone."""

    def __init__(self, folder: Path, say: Callable[[str], None]) -> None:
        base = web.web_address(os.environ.get("LUCKSTATS_FUMBBL_URL") or links.FUMBBL)
        if base is None:
            raise LuckstatsError("LUCKSTATS_FUMBBL_URL is not a web address")
        self._base, self._say = base, say
        self.throttle = web.Throttle(folder)
        self._client = web.client(base, f"luckstats/{luckstats.__version__} (dice-luck reports)")
        self._failures: list[str] = []
        self._long_waits = 0

    def close(self) -> None:
        self._client.close()

    def json(self, path: str, expected: type) -> Any:
        text = _content(self._get(path, _LIST_BYTES))
        limits.enforce_size(len(text), _LIST_BYTES, "a list from FUMBBL")
        if not isinstance(value := _parsed(text), expected):
            raise ReadError("FUMBBL's answer is cut off, or not of the kind expected")
        return value

    def replay(self, replay_id: int) -> bytes:
        """The replay, as a whole gzip file."""
        data = self._get(f"replay/get/{replay_id}/gz", limits.FILE_BYTES)
        _content(data)
        if not data.startswith(_GZIP):
            raise ReadError("what FUMBBL sent is not a replay")
        return data

    def _get(self, path: str, limit: int) -> bytes:
        latest = self._failures[-_MOST_FAILURES_ALIKE:]
        if self._long_waits > 1 or (len(latest) == _MOST_FAILURES_ALIKE and len(set(latest)) == 1):
            raise NotAskedError("not asked for, since FUMBBL keeps failing; try again later")
        address = httpx.URL(f"{str(self._base).rstrip('/')}/api/{path}")
        try:
            data = self._with_retries(address, limit)
        except _SiteError as error:
            self._failures.append(str(error))
            raise
        self._failures.clear()
        return data

    def _with_retries(self, address: httpx.URL, limit: int) -> bytes:
        for attempt in range(_TRIES - 1):
            try:
                return self._download(address, limit)
            except _BusyError as busy:
                wait = FIRST_WAIT_SECONDS * 2**attempt if busy.seconds is None else busy.seconds
                if wait > LONGEST_WAIT_SECONDS:
                    self._long_waits += 1
                    if self._long_waits > 1:
                        raise
                    wait = LONGEST_WAIT_SECONDS
                    self._say(f"FUMBBL is busy; waiting {wait:g} seconds")
                time.sleep(wait)
        return self._download(address, limit)

    def _download(self, address: httpx.URL, limit: int) -> bytes:
        for _ in range(_MOST_REDIRECTS + 1):
            with self._request(address) as response:
                if response.next_request is None:
                    return _body(response, limit)
                address = response.next_request.url
            if (address.scheme, address.netloc) != (self._base.scheme, self._base.netloc):
                raise _SiteError("FUMBBL redirects to another address, which was not asked")
        raise _SiteError("FUMBBL redirects in circles")

    @contextmanager
    def _request(self, address: httpx.URL) -> Iterator[httpx.Response]:
        with self.throttle.lock():
            time.sleep(min(self.throttle.seconds_left(), SECONDS_APART))
            try:
                with self._client.stream("GET", address) as response:
                    yield response
            except web.NOT_CONNECTED:
                raise _SiteError("FUMBBL cannot be reached; is this computer online?") from None
            except httpx.TimeoutException:
                raise _SiteError("FUMBBL stopped answering") from None
            except (httpx.HTTPError, httpx.InvalidURL, UnicodeError):
                raise _SiteError("the download was cut off") from None
            finally:
                self.throttle.delay_next(SECONDS_APART)


def _body(response: httpx.Response, limit: int) -> bytes:
    status = response.status_code
    if status == httpx.codes.TOO_MANY_REQUESTS or response.is_server_error:
        raise _BusyError(response)
    if status == httpx.codes.NOT_FOUND:
        raise ReadError("FUMBBL has nothing under that id (status 404)")
    if not response.is_success:
        raise _SiteError(f"FUMBBL refused the request (status {status})")
    limits.enforce_size(int(response.headers.get("content-length", 0)), limit, "a download")
    deadline = time.monotonic() + _DOWNLOAD_SECONDS
    data = bytearray()
    for chunk in response.iter_raw():  # raw, since httpx would inflate without a bound
        data += chunk
        limits.enforce_size(len(data), limit, "a download")
        if time.monotonic() > deadline:
            raise _SiteError(f"the download took over {_DOWNLOAD_SECONDS} seconds")
    _refuse_html(data[:1000])
    return bytes(data)


def _content(data: bytes) -> bytes:
    """What the body holds, once inflated. FUMBBL's errors come with status 200."""
    content = containers.unwrap(data) if data.startswith(_GZIP) else data
    if not content.strip():
        raise ReadError("FUMBBL sent nothing, so it probably doesn't know that id")
    _refuse_html(content[:1000])
    if len(content) < limits.MIB // 100:
        match _parsed(content) or content.decode(errors="replace"):
            case str(said) if said.startswith("Error"):
                raise ReadError(f"FUMBBL says: {_brief(said.removeprefix('Error:'))}")
            case {"error": said, **others} if not others:
                raise ReadError(f"FUMBBL says: {_brief(str(said))}")
    return content


def _refuse_html(start: bytes | bytearray) -> None:
    if start.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<"):
        raise _SiteError("FUMBBL sent a web page in place of data, so it is refusing programs")


def _parsed(text: bytes) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def _brief(said: str) -> str:
    return " ".join(said.split())[:200]


# The types in FUMBBL's answers are loose, so values are read through these.


def rows_of(value: object) -> list[dict[str, Any]]:
    return [row for row in value if isinstance(row, dict)] if isinstance(value, list) else []


def number_of(value: object) -> int | None:
    """The value as a whole number, even if it came as a string. None if it is not one."""
    return int(str(value)) if re.fullmatch("[0-9]{1,12}", str(value)) else None


def name_of(row: object) -> str:
    name = row.get("name") if isinstance(row, dict) else None
    return printable(" ".join(name.split())[:_LONGEST_NAME]) if isinstance(name, str) else ""
