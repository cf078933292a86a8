"""The pages for people: the upload page, which the browser app shares, and the manual at /docs."""

import asyncio
import re
from typing import Annotated

from fastapi import FastAPI, Form, HTTPException, Request, Response, UploadFile
from fastapi.responses import HTMLResponse

from luckstats.app import page
from luckstats.games.blood_bowl.editions import EDITIONS
from luckstats.report import html
from luckstats.server import tasks
from luckstats.server.guard import ServerOptions
from luckstats.server.schema import ERRORS

EXAMPLE_LOG = """\
coach,kind,dice,target
Home,dodge,5,4+
Home,pickup,6,4+
Away,dodge,1,4+
Away,catch,3,4+
"""
EXAMPLE_REQUEST = "curl --fail-with-body --retry 30 -F file=@game.csv -o score.json {base}v1/score"
EXAMPLE_REPLY = """\
{
  "schema": 1,
  "format": "roll-log",
  "verdict": {"p": 0.125, "one_in": 8.0, "direction": "lucky", "rolls": 4},
  "sides": [
    {"coach": "Home", "actions": {"kinds": {"dodge": {"successes": 1, "expected": 0.5}}}},
    {"coach": "Away", "actions": {"kinds": {"dodge": {"successes": 0, "expected": 0.5}}}}
  ]
}"""


def add_pages(app: FastAPI, options: ServerOptions) -> None:
    upload = page.for_server(options.upload_mib)

    @app.api_route("/", methods=["GET", "HEAD"], include_in_schema=False)
    async def upload_page() -> HTMLResponse:
        return HTMLResponse(upload)

    @app.get(f"/{page.SAMPLE_ADDRESS}", include_in_schema=False)
    async def sample() -> Response:
        return Response(page.SAMPLE.read_bytes(), media_type="application/octet-stream")

    # Only for the upload page: this route is no part of the API, and may change with any release.
    @app.post("/page", include_in_schema=False)
    async def answer(
        file: list[UploadFile],
        game: Annotated[str, Form()] = "",
        die: Annotated[str, Form()] = "",
        member: Annotated[int | None, Form()] = None,
    ) -> Response:
        files = [(file_name(each), await each.read()) for each in file]
        task = app.state.pool.submit(tasks.page, files, game, die, member)
        return Response(await asyncio.wrap_future(task), media_type="application/octet-stream")

    # Only for the upload page, like /page.
    @app.post("/odds", include_in_schema=False)
    async def play_odds(
        play: Annotated[str, Form()],
        rerolls: Annotated[int, Form(ge=0)],
        edition: Annotated[str, Form()],
    ) -> Response:
        if edition not in EDITIONS:
            raise HTTPException(400, f"`edition` must be one of {', '.join(EDITIONS)}.")
        task = app.state.pool.submit(tasks.odds, play, rerolls, edition)
        return Response(await asyncio.wrap_future(task), media_type="application/json")

    @app.api_route("/docs", methods=["GET", "HEAD"], include_in_schema=False)
    async def manual(request: Request) -> HTMLResponse:
        return HTMLResponse(_manual_page(options, str(request.base_url)))


def _manual_page(options: ServerOptions, base: str) -> str:
    """`base` is the address at which the reader reached the server."""
    return html.render(
        "api.html",
        title="The HTTP API",
        site_root=None,
        options=options,
        games=page.GAME_NAMES,
        causes=ERRORS,
        log=EXAMPLE_LOG,
        request=EXAMPLE_REQUEST.format(base=base),
        reply=EXAMPLE_REPLY,
    )


def file_name(upload: UploadFile) -> str:
    """The upload's name, without the client's folders, and short enough for a message."""
    return re.split(r"[\\/]", upload.filename or "")[-1][-100:] or "upload"
