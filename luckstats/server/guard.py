"""What every request passes first: the queue's length, the upload's size and time, and headers."""

import asyncio
from collections.abc import Mapping

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from luckstats.limits import MIB

UPLOAD_SECONDS = 60
RETRY_SECONDS = 1

_FORM_OVERHEAD = 16 * 1024
_ERRORS = {
    400: "bad_request",
    404: "not_found",
    405: "method_not_allowed",
    408: "upload_too_slow",
    413: "too_large",
    422: "unreadable",
    503: "busy",
    504: "timed_out",
}


def error_response(
    status: int, message: str, headers: Mapping[str, str] | None = None
) -> JSONResponse:
    return JSONResponse(
        {"error": _ERRORS.get(status, "failed"), "message": message}, status, headers
    )


class Guard:
    def __init__(self, app: ASGIApp, *, places: int, upload_mib: int, policy: str) -> None:
        self._app, self._places, self._policy = app, places, policy
        self._most_bytes = upload_mib * MIB + _FORM_OVERHEAD
        self._too_large = f"The upload is over the limit of {upload_mib} MiB."

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers["Content-Security-Policy"] = self._policy
                headers["X-Content-Type-Options"] = "nosniff"
                headers["Referrer-Policy"] = "no-referrer"
                headers["Cache-Control"] = "no-store"
            await send(message)

        if scope["type"] != "http" or scope["method"] != "POST":
            await self._app(scope, receive, send_with_headers)
        elif int(Headers(scope=scope).get("content-length", 0)) > self._most_bytes:
            await error_response(413, self._too_large)(scope, receive, send_with_headers)
        elif not self._places:
            retry = {"Retry-After": str(RETRY_SECONDS)}
            busy = error_response(503, "The server is busy. Try again in a moment.", retry)
            await busy(scope, receive, send_with_headers)
        else:
            self._places -= 1
            try:
                await self._app(scope, self._metered(receive), send_with_headers)
            finally:
                self._places += 1

    def _metered(self, receive: Receive) -> Receive:
        """A body need not state its length, so it is counted as it arrives."""
        deadline = asyncio.get_running_loop().time() + UPLOAD_SECONDS
        received = 0

        async def metered() -> Message:
            nonlocal received
            try:
                async with asyncio.timeout_at(deadline):
                    message = await receive()
            except TimeoutError:
                raise HTTPException(
                    408, f"The upload took over {UPLOAD_SECONDS} seconds."
                ) from None
            received += len(message.get("body", b""))
            if received > self._most_bytes:
                raise HTTPException(413, self._too_large)
            return message

        return metered
