"""What asking FUMBBL and posting to Discord have in common."""

import math
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

import httpx

_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_SILENCE_SECONDS = 30


def web_address(text: str) -> httpx.URL | None:
    """None if the text is not an http or https address."""
    try:
        address = httpx.URL(text.strip())
        has_host = bool(address.host)
    except (httpx.InvalidURL, UnicodeError):
        return None
    possible_port = address.port is None or 0 < address.port < 2**16
    return address if address.scheme in ("http", "https") and has_host and possible_port else None


def client(address: httpx.URL, user_agent: str) -> httpx.Client:
    """It follows no redirect, and uses the user's proxy for all but this machine."""
    return httpx.Client(
        headers={"User-Agent": user_agent, "Accept-Encoding": "identity"},
        timeout=_SILENCE_SECONDS,
        follow_redirects=False,
        trust_env=address.host not in _LOOPBACK,
    )


def seconds(value: object) -> float | None:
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
