"""Calling off work whose client has left."""

import asyncio
from collections.abc import Awaitable

from fastapi import Request


async def while_wanted(work: Awaitable[bytes], request: Request) -> bytes:
    """The work's result. It is called off if the client leaves first."""

    async def expire_on_leaving(wanted: asyncio.Timeout) -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass
        wanted.reschedule(0)

    async with asyncio.timeout(None) as wanted:
        watch = asyncio.create_task(expire_on_leaving(wanted))
        try:
            return await work
        finally:
            watch.cancel()
