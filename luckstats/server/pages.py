"""The page that the browser app also uses, with this server's workers as its engine."""

import re
from typing import Annotated

from fastapi import FastAPI, Form, Request, Response, UploadFile
from fastapi.responses import HTMLResponse

from luckstats.app import page
from luckstats.server import tasks
from luckstats.server.leaving import while_wanted
from luckstats.server.options import Options


def add_pages(app: FastAPI, options: Options) -> None:
    upload = page.for_server(options.upload_mib)

    @app.api_route("/", methods=["GET", "HEAD"], include_in_schema=False)
    async def upload_page() -> HTMLResponse:
        return HTMLResponse(upload)

    @app.get(f"/{page.SAMPLE_ADDRESS}", include_in_schema=False)
    async def sample() -> Response:
        return Response(page.SAMPLE.read_bytes(), media_type="application/octet-stream")

    # For the page alone: it is no part of the API, and may change with any release.
    @app.post("/page", include_in_schema=False)
    async def answer(
        request: Request,
        file: list[UploadFile],
        game: Annotated[str, Form()] = "",
        member: Annotated[int | None, Form()] = None,
    ) -> Response:
        files = [(file_name(each), await each.read()) for each in file]
        body = await while_wanted(app.state.pool.run(tasks.page, files, game, member), request)
        return Response(body, media_type="application/octet-stream")


def file_name(upload: UploadFile) -> str:
    """Without the client's folders, and short enough for a message."""
    return re.split(r"[\\/]", upload.filename or "")[-1][-100:] or "upload"
