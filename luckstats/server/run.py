"""Listening on a port, and running the app under uvicorn."""

import asyncio
import logging
import socket

import uvicorn
from uvicorn.protocols.http.h11_impl import H11Protocol

from luckstats.errors import LuckstatsError
from luckstats.files import cause
from luckstats.server.app import create_app
from luckstats.server.guard import ServerOptions

SILENT_SECONDS = 10
"""How long a client may take to send a request's headers."""
STALLED_SECONDS = 30
"""How long a client may go without reading any more of a response."""
STOPPING_SECONDS = 5
"""How long a request has to finish, once the server has been told to stop."""


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family)
    except OSError as error:
        raise LuckstatsError(f"cannot listen on {host} port {port}: {cause(error)}") from None


def address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def serve(listener: socket.socket, options: ServerOptions) -> None:
    logging.getLogger("python_multipart").setLevel(logging.CRITICAL)  # it quotes bad uploads
    config = uvicorn.Config(
        create_app(options),
        http=_TimedConnection,
        ws="none",
        access_log=False,
        log_level="warning",
        server_header=False,
    )
    uvicorn.Server(config).run([listener])


class _TimedConnection(H11Protocol):
    """Drops a silent client. Uvicorn would wait for ever, leaking sockets and blocking Ctrl-C."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._timer = self.loop.create_task(self._drop_when_stuck())

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        super().connection_lost(exc)

    def shutdown(self) -> None:
        self.loop.call_later(STOPPING_SECONDS, self._drop)
        if not self.transport.is_closing():
            super().shutdown()

    async def _drop_when_stuck(self) -> None:
        before, stuck_seconds = None, 0
        while True:
            await asyncio.sleep(1)
            unsent = self.transport.get_write_buffer_size()
            is_working = self.cycle and not self.cycle.response_complete and not unsent
            now = (self.cycle, unsent)
            stuck_seconds = 1 if is_working or now != before else stuck_seconds + 1
            before = now
            if stuck_seconds >= (STALLED_SECONDS if unsent else SILENT_SECONDS):
                self._drop()

    def _drop(self) -> None:
        if not self._timer.done():
            self.transport.abort()
