"""The errors that the API answers with."""

from collections.abc import Mapping
from typing import NamedTuple

from pydantic import BaseModel
from starlette.responses import JSONResponse


class Problem(BaseModel):
    error: str
    message: str


class Cause(NamedTuple):
    code: str
    when: str


CAUSES = {
    400: Cause(
        "bad_request", "The request is malformed, has no file, or names an unknown game or die."
    ),
    404: Cause("not_found", "There is no such route."),
    405: Cause("method_not_allowed", "The route takes another method."),
    408: Cause("upload_too_slow", "The upload was too slow."),
    413: Cause("too_large", "The upload, or what it unpacks to, is too large."),
    422: Cause("unreadable", "The file is not a replay or a log, is damaged, or needs `die`."),
    500: Cause("failed", "Scoring failed on the server. Try again."),
    503: Cause("busy", "The queue is full. Try again after Retry-After seconds."),
    504: Cause("timed_out", "Scoring took too long."),
}


def error_response(
    status: int, message: str, headers: Mapping[str, str] | None = None
) -> JSONResponse:
    code = CAUSES.get(status, CAUSES[500]).code
    return JSONResponse({"error": code, "message": message}, status, headers)
