"""The routes."""

import base64
import hashlib
import logging
import re
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import FastAPI, File, Query, Request, Response, UploadFile
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import HTMLResponse
from pydantic import BaseModel
from starlette.exceptions import HTTPException

import luckstats
from luckstats.report import html
from luckstats.rules import packs
from luckstats.server import tasks
from luckstats.server.guard import Guard, error_response
from luckstats.server.pool import Pool, WorkerError
from luckstats.wording import printable

SAMPLE = Path(__file__).with_name("simulated-sample.bbr")

_GAMES = packs.game_names()

Upload = Annotated[UploadFile, File(description="A replay, a roll log or a drive log.")]
Game = Annotated[
    str | None,
    Query(
        description="The chart pack, for a roll log that names none.",
        json_schema_extra={"examples": _GAMES},
    ),
]


@dataclass(frozen=True, kw_only=True)
class Options:
    workers: int
    queue: int
    upload_mib: int
    seconds: float
    origins: tuple[str, ...] = ()
    prefix: str = ""


class Problem(BaseModel):
    error: str
    message: str


_PROBLEMS: dict[int | str, dict[str, Any]] = {
    status: {"model": Problem, "description": description}
    for status, description in {
        400: "The request is malformed, or has no `file`.",
        408: "The upload was too slow.",
        413: "The upload, or what it unpacks to, is too large.",
        422: "The file is unreadable.",
        503: "The queue is full. Try again after `Retry-After` seconds.",
        504: "Scoring took too long.",
    }.items()
}


def create_app(options: Options) -> FastAPI:
    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        app.state.pool = Pool(options.workers, options.seconds, tasks.warm_up)
        yield
        app.state.pool.close()

    app = FastAPI(
        title="luckstats",
        version=luckstats.__version__,
        description=f"Files of up to {options.upload_mib} MiB. Nothing is kept. No login.",
        root_path=options.prefix,
        docs_url=None,  # the stock pages load their scripts from elsewhere
        redoc_url=None,
        redirect_slashes=False,
        lifespan=lifespan,
    )
    _add_api(app)
    _add_pages(app, options)
    _add_error_handlers(app)
    places = options.workers + options.queue
    app.add_middleware(Guard, places=places, upload_mib=options.upload_mib, policy=_policy())
    if options.origins:
        exposed = ["Retry-After", "Content-Disposition"]
        app.add_middleware(
            CORSMiddleware,
            allow_origins=options.origins,
            allow_methods=["GET", "POST"],
            expose_headers=exposed,
        )
    return app


def _add_api(app: FastAPI) -> None:
    def add(
        name: str, task: Callable[..., bytes], media_type: str, suffix: str, summary: str
    ) -> None:
        @app.post(
            f"/v1/{name}",
            name=name,
            summary=summary,
            response_class=Response,
            responses={200: {"description": summary, "content": {media_type: {}}}, **_PROBLEMS},
        )
        async def route(file: Upload, game: Game = None) -> Response:
            if game and game not in _GAMES:  # never a path: a client must not make us open files
                raise HTTPException(400, f"`game` must be one of {', '.join(_GAMES)}.")
            called = printable(re.split(r"[\\/]", file.filename or "")[-1][:100]) or "upload"
            try:
                body = await app.state.pool.run(task, await file.read(), game or None)
            except luckstats.ReadError as error:
                status = 413 if isinstance(error, luckstats.TooLargeError) else 422
                return error_response(status, f"{called}: {error}")
            disposition = _disposition(f"{called.rpartition('.')[0] or called}.{suffix}")
            return Response(
                body, media_type=media_type, headers={"Content-Disposition": disposition}
            )

    add(
        "score",
        tasks.score,
        "application/json",
        "json",
        "The figures, as `score --json` prints them",
    )
    add("report", tasks.report, "text/html", "html", "The report page")
    add("card", tasks.card, "image/png", "png", "The share card")

    @app.get("/health", summary="Whether the server is up")
    async def health() -> dict[str, str]:
        return {"status": "ok", "version": luckstats.__version__}


def _add_pages(app: FastAPI, options: Options) -> None:
    values = {"site_root": None, "options": options, "games": _GAMES[1:], "problems": _PROBLEMS}
    upload = html.render("upload.html", title="How lucky were your dice?", **values)
    docs = html.render("api.html", title="The HTTP API", **values)

    @app.get("/", include_in_schema=False)
    async def upload_page() -> HTMLResponse:
        return HTMLResponse(upload)

    @app.get("/docs", include_in_schema=False)
    async def docs_page() -> HTMLResponse:
        return HTMLResponse(docs)

    @app.get("/sample.bbr", include_in_schema=False)
    async def sample() -> Response:
        return Response(SAMPLE.read_bytes(), media_type="application/octet-stream")


def _add_error_handlers(app: FastAPI) -> None:
    @app.exception_handler(HTTPException)
    async def refused(_: Request, error: HTTPException) -> Response:
        return error_response(error.status_code, error.detail, error.headers)

    @app.exception_handler(RequestValidationError)
    async def malformed(_: Request, __: Exception) -> Response:
        return error_response(400, "Send the replay as a file in the multipart field `file`.")

    @app.exception_handler(TimeoutError)
    async def too_slow(_: Request, __: Exception) -> Response:
        return error_response(504, "This file took too long to score.")

    @app.exception_handler(WorkerError)
    async def failed(_: Request, error: Exception) -> Response:
        logging.getLogger("uvicorn.error").error("Scoring failed: %s", error)
        return error_response(500, "Scoring failed on the server. Try again.")


def _disposition(name: str) -> str:
    plain = re.sub(r"[^A-Za-z0-9._-]", "_", name)
    return f"inline; filename=\"{plain}\"; filename*=UTF-8''{quote(name, safe='')}"


def _policy() -> str:
    """Only our own three scripts may run, and nothing may load from anywhere."""
    scripts = (html.plotly_js(), html.static("page.js").encode(), html.static("upload.js").encode())
    hashes = (base64.b64encode(hashlib.sha256(script).digest()).decode() for script in scripts)
    allowed = " ".join(f"'sha256-{digest}'" for digest in hashes)
    return (
        f"default-src 'none'; script-src {allowed}; style-src 'unsafe-inline'; "
        "img-src data: blob:; connect-src 'self'; frame-src blob:; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'self'"
    )
