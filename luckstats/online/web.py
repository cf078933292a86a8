"""What asking FUMBBL and posting to Discord have in common."""

import math
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from pathlib import Path

import httpx
from filelock import FileLock

from luckstats.errors import LuckstatsError, WriteError
from luckstats.files import cause, write_file

NOT_CONNECTED = (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError)
"""The failures after which the service has certainly seen nothing."""

SILENCE_SECONDS = 30


def web_address(text: str) -> httpx.URL | None:
    """None if the text is not an http or https address."""
    try:
        address = httpx.URL(text.strip())
        has_host = bool(re.fullmatch(r"[\w.:-]+", address.host))
    except (httpx.InvalidURL, UnicodeError):
        return None
    possible_port = address.port is None or 0 < address.port < 2**16
    return address if address.scheme in ("http", "https") and has_host and possible_port else None


def is_loopback(address: httpx.URL) -> bool:
    return bool(re.fullmatch(r"localhost|::1|127(\.\d+){3}", address.host))


def client(address: httpx.URL, user_agent: str) -> httpx.Client:
    """A client that follows no redirect, and uses the user's proxy for all but this machine."""
    try:
        return httpx.Client(
            headers={"User-Agent": user_agent, "Accept-Encoding": "identity"},
            timeout=SILENCE_SECONDS,
            follow_redirects=False,
            trust_env=not is_loopback(address),
        )
    except (ImportError, OSError, ValueError, httpx.InvalidURL):
        raise LuckstatsError(
            "the proxy or the certificates that the environment names cannot be used"
        ) from None


def wait_seconds(value: object) -> float | None:
    """A wait as a service states it: in seconds, or as a date. None if it is neither."""
    try:
        wait = float(str(value))
    except ValueError:
        try:
            until = parsedate_to_datetime(str(value))
        except (ValueError, OverflowError):
            return None
        wait = (until.replace(tzinfo=until.tzinfo or UTC) - datetime.now(UTC)).total_seconds()
    return max(wait, 0) if math.isfinite(wait) else None


class Throttle:
    """Lets every luckstats process of one user take turns at a service, and wait as it asks."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lock = FileLock(folder / "lock")
        self._not_before = folder / "not-before"

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Hold the service's lock, which all processes share. Calls may be nested."""
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            self._lock.acquire()
        except OSError as error:
            raise WriteError(
                f"{self._folder}: cannot be written: {cause(error)}; "
                "name another folder in LUCKSTATS_CACHE"
            ) from None
        try:
            yield
        finally:
            self._lock.release()

    def delay_next(self, wait: float) -> None:
        write_file(self._not_before, str(time.time() + wait).encode())

    def seconds_left(self) -> float:
        try:
            return max(float(self._not_before.read_bytes()) - time.time(), 0)
        except (OSError, ValueError):
            return 0
