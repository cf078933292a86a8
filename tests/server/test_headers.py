"""The headers that tell a browser what it may do with a reply."""

import asyncio

import httpx
import pytest

from luckstats.server.app import create_app
from luckstats.server.guard import ServerOptions


@pytest.mark.parametrize(("path", "status"), [("/", 200), ("/absent", 404)])
def test_a_reply_is_not_sniffed_stored_or_named_as_a_referrer(path, status):
    async def get():
        app = create_app(ServerOptions(workers=1, queue=0, upload_mib=1, seconds=1))
        async with httpx.AsyncClient(transport=httpx.ASGITransport(app)) as client:
            return await client.get(f"http://127.0.0.1{path}")

    reply = asyncio.run(get())
    assert reply.status_code == status
    assert reply.headers["X-Content-Type-Options"] == "nosniff"
    assert reply.headers["Cache-Control"] == "no-store"
    assert reply.headers["Referrer-Policy"] == "no-referrer"
    assert "default-src 'none'" in reply.headers["Content-Security-Policy"]
