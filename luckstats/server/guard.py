"""What every request passes first: the queue's length, the upload's size and time, and headers."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from luckstats.limits import MIB
from luckstats.server.schema import error_response

UPLOAD_SECONDS = 60
RETRY_SECONDS = 1

_FORM_OVERHEAD = 16 * 1024
_PAUSE_SECONDS = 5  # the longest wait for more of a body that is being discarded


@dataclass(frozen=True, kw_only=True)
class ServerOptions:
    """How the server was asked to run."""

    workers: int
    queue: int
    upload_mib: int
    seconds: float
    origins: tuple[str, ...] = ()
    prefix: str = ""


class Guard:
    def __init__(self, app: ASGIApp, *, options: ServerOptions, policy: str) -> None:
        self._app, self._options = app, options
        self._free_slots = options.workers + options.queue
        self._headers = {
            "Content-Security-Policy": policy,
            "X-Content-Type-Options": "nosniff",
            "Referrer-Policy": "no-referrer",
            "Cache-Control": "no-store",
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        scope["root_path"] = self._options.prefix
        body = _Body(scope, receive, self._options.upload_mib)

        async def answer(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(self._headers)
                if body.unread:
                    headers["Connection"] = "close"
            elif body.unread:
                message = {**message, "more_body": True}
            await send(message)

        await self._admit(scope, body, answer)
        if body.unread:
            # Closing on unread bytes resets the connection, and a proxy then loses our answer.
            await body.discard()
            await send({"type": "http.response.body"})

    async def _admit(self, scope: Scope, body: "_Body", send: Send) -> None:
        if scope["method"] != "POST":
            await self._app(scope, body.receive, send)
        elif body.stated_size > body.most_bytes:
            await error_response(413, body.too_large)(scope, body.receive, send)
        elif not self._free_slots:
            retry = {"Retry-After": str(RETRY_SECONDS)}
            busy = error_response(503, "The server is busy. Try again in a moment.", retry)
            await busy(scope, body.receive, send)
        else:
            self._free_slots -= 1
            try:
                await self._app(scope, body.receive, send)
            finally:
                self._free_slots += 1


class _Body:
    """A request's body. A client need not state its length, so bytes are counted as they arrive."""

    def __init__(self, scope: Scope, receive: Receive, upload_mib: int) -> None:
        headers = Headers(scope=scope)
        self.stated_size = int(headers.get("content-length", 0))
        self.unread = self.stated_size > 0 or "transfer-encoding" in headers
        self.most_bytes = upload_mib * MIB + _FORM_OVERHEAD
        self.too_large = f"The upload is over the limit of {upload_mib} MiB."
        self._receive = receive
        self._received = 0
        self._deadline = asyncio.get_running_loop().time() + UPLOAD_SECONDS

    async def receive(self) -> Message:
        if not self.unread:
            return await self._receive()
        try:
            async with asyncio.timeout_at(self._deadline):
                message = await self._receive()
        except TimeoutError:
            raise HTTPException(408, f"The upload took over {UPLOAD_SECONDS} seconds.") from None
        self.unread = message.get("more_body", False)
        self._received += len(message.get("body", b""))
        if self._received > self.most_bytes:
            raise HTTPException(413, self.too_large)
        return message

    async def discard(self) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout_at(self._deadline):
                while self.unread:
                    message = await asyncio.wait_for(self._receive(), _PAUSE_SECONDS)
                    self.unread = message.get("more_body", False)
