"""A connection that doesn't wait for ever on its client, as uvicorn's own would."""

import asyncio

from uvicorn.protocols.http.h11_impl import H11Protocol

SILENT_SECONDS = 10
"""To send a request's headers."""
STALLED_SECONDS = 30
"""To take some more of an answer."""
STOPPING_SECONDS = 5
"""To finish, once the server has been told to stop."""


class Connection(H11Protocol):
    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._watch = self.loop.create_task(self._drop_when_stuck())

    def connection_lost(self, exc: Exception | None) -> None:
        self._watch.cancel()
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
            our_move = self.cycle and not self.cycle.response_complete and not unsent
            now = (self.cycle, unsent)
            stuck_seconds = 1 if our_move or now != before else stuck_seconds + 1
            before = now
            if stuck_seconds >= (STALLED_SECONDS if unsent else SILENT_SECONDS):
                self._drop()

    def _drop(self) -> None:
        if not self._watch.done():
            self.transport.abort()
