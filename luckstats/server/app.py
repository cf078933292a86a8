"""The routes."""

import asyncio
import logging
import re
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import FastAPI, File, Query, Request, Response, UploadFile
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import RedirectResponse
from starlette.datastructures import FormData
from starlette.exceptions import HTTPException

import luckstats
from luckstats import links
from luckstats.app.page import GAME_NAMES, USUAL_DICE, server_policy
from luckstats.games import plain
from luckstats.readers.logs.roll_log.plain_cells import reword_die_advice
from luckstats.server import pages, tasks
from luckstats.server.guard import Guard, ServerOptions
from luckstats.server.schema import ERRORS, Problem, Score, error_response
from luckstats.wording import printable
from luckstats.workers import WorkerError, WorkerPool

Upload = Annotated[UploadFile, File(description="A replay, a roll log or a drive log.")]
Game = Annotated[
    str | None,
    Query(
        description="The game, for a roll log that names none.",
        json_schema_extra={"examples": GAME_NAMES},
    ),
]
Die = Annotated[
    str | None,
    Query(
        description="The die of a log of plain dice: d2 to d100, or 2d6 and the like for totals. "
        "It implies the game `dice`.",
        json_schema_extra={"examples": USUAL_DICE},
    ),
]

_PROBLEMS: dict[int | str, dict[str, Any]] = {
    status: {"model": Problem, "description": f"`{cause.code}`: {cause.when}"}
    for status, cause in ERRORS.items()
}
_NAME_THE_DIE = "add ?die=d20 or the like, or ?die=2d6 for totals"


def create_app(options: ServerOptions) -> FastAPI:
    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        with WorkerPool(options.workers, options.seconds, tasks.warm_up) as app.state.pool:
            yield

    app = FastAPI(
        title="luckstats",
        version=luckstats.__version__,
        description=f"Files of up to {options.upload_mib} MiB. Nothing is kept. No login.",
        docs_url=None,  # the stock pages load their scripts from elsewhere
        redoc_url=None,
        redirect_slashes=False,
        lifespan=lifespan,
    )
    _add_api(app)
    pages.add_pages(app, options)
    _add_error_handlers(app, options)
    app.add_middleware(Guard, options=options, policy=server_policy())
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
        name: str,
        task: Callable[..., bytes],
        media_type: str,
        suffix: str,
        summary: str,
        **described: Any,
    ) -> None:
        success = {"description": summary, "content": {media_type: {}}, **described}

        @app.post(
            f"/v1/{name}",
            name=name,
            summary=summary,
            response_class=Response,
            responses={200: success, **_PROBLEMS},
        )
        async def route(file: Upload, game: Game = None, die: Die = None) -> Response:
            _check_choice(game, die)
            filename = printable(pages.file_name(file))
            data = await file.read()
            if advice := links.how_to_save_from_file(data):
                return error_response(422, advice.text)
            try:
                job = app.state.pool.submit(task, data, game or None, die or None)
                body = await asyncio.wrap_future(job)
            except luckstats.ReadError as error:
                status = 413 if isinstance(error, luckstats.TooLargeError) else 422
                cause = reword_die_advice(str(error), _NAME_THE_DIE)
                return error_response(status, f"{filename}: {cause}")
            disposition = _disposition(f"{filename.rpartition('.')[0] or filename}.{suffix}")
            return Response(
                body, media_type=media_type, headers={"Content-Disposition": disposition}
            )

    figures = "The figures, as `score --json` prints them"
    add("score", tasks.score, "application/json", "json", figures, model=Score)
    add("report", tasks.report, "text/html", "html", "The report page")
    add("card", tasks.card, "image/png", "png", "The share card")

    @app.head("/health", include_in_schema=False)
    @app.get("/health", summary="Whether the server is up")
    async def health() -> dict[str, str]:
        return {"status": "ok", "version": luckstats.__version__}


def _check_choice(game: str | None, die: str | None) -> None:
    if game and game not in GAME_NAMES:  # never a path: a client must not make us open files
        raise HTTPException(400, f"`game` must be one of {', '.join(GAME_NAMES)}.")
    if not die:
        return
    if game and game != plain.NAME:
        raise HTTPException(400, f"`die` is only for the game {plain.NAME}.")
    try:
        plain.die(die)
    except ValueError as error:
        raise HTTPException(400, f"`die` {error}.") from None


def _add_error_handlers(app: FastAPI, options: ServerOptions) -> None:
    @app.exception_handler(HTTPException)
    async def refused(request: Request, error: HTTPException) -> Response:
        if request.scope["path"] == options.prefix:  # the page's addresses need the slash
            return RedirectResponse(f"{options.prefix}/")
        return error_response(error.status_code, error.detail, error.headers)

    @app.exception_handler(RequestValidationError)
    async def malformed(request: Request, error: RequestValidationError) -> Response:
        fields = error.body.values() if isinstance(error.body, FormData) else [error.body]
        for field in (*fields, *request.query_params.values()):
            if isinstance(field, str) and (advice := links.how_to_save(field)):
                return error_response(400, advice.text)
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
