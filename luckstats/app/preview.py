"""A plain static server on loopback, to look at the app: browsers won't run it from a file."""

from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from luckstats.errors import LuckstatsError
from luckstats.files import cause


class _Handler(SimpleHTTPRequestHandler):
    # Windows may have another type registered, and a service worker must have this one.
    extensions_map = {".js": "text/javascript"}  # noqa: RUF012

    def log_message(self, format: str, *args: object) -> None:
        """Requests are not logged."""


def static_server(folder: Path, port: int) -> ThreadingHTTPServer:
    try:
        return ThreadingHTTPServer(("127.0.0.1", port), partial(_Handler, directory=folder))
    except OSError as error:
        raise LuckstatsError(f"cannot listen on port {port}: {cause(error)}") from None
