"""The upload page, and the policy that says what it may run."""

import base64
import hashlib
from pathlib import Path

from fastapi import FastAPI, Response
from fastapi.responses import HTMLResponse

from luckstats.report import html
from luckstats.rules import packs
from luckstats.server.options import Options

SAMPLE = Path(__file__).with_name("simulated-sample.bbr")


def add_pages(app: FastAPI, options: Options) -> None:
    upload = html.render(
        "upload.html",
        title="How lucky were your dice?",
        site_root=None,
        options=options,
        games=packs.game_names()[1:],
    )

    @app.api_route("/", methods=["GET", "HEAD"], include_in_schema=False)
    async def upload_page() -> HTMLResponse:
        return HTMLResponse(upload)

    @app.get("/sample.bbr", include_in_schema=False)
    async def sample() -> Response:
        return Response(SAMPLE.read_bytes(), media_type="application/octet-stream")


def policy() -> str:
    """Only our own three scripts may run, and nothing may load from anywhere."""
    scripts = (html.plotly_js(), html.static("page.js").encode(), html.static("upload.js").encode())
    hashes = (base64.b64encode(hashlib.sha256(script).digest()).decode() for script in scripts)
    allowed = " ".join(f"'sha256-{digest}'" for digest in hashes)
    return (
        f"default-src 'none'; script-src {allowed}; style-src 'unsafe-inline'; "
        "img-src data: blob:; connect-src 'self'; frame-src blob:; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'self'"
    )
