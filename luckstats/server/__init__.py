"""`luckstats serve`: an upload page and an HTTP API, as a thin layer over the public functions."""

import logging
import socket
import threading
import webbrowser

import uvicorn

from luckstats.errors import LuckstatsError
from luckstats.files import cause
from luckstats.server.app import create_app
from luckstats.server.connection import Connection
from luckstats.server.options import Options

__all__ = ["Options", "address", "listen", "serve"]


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family)
    except OSError as error:
        raise LuckstatsError(f"cannot listen on {host} port {port}: {cause(error)}") from None


def address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def serve(listener: socket.socket, options: Options, *, show: bool = False) -> None:
    logging.getLogger("python_multipart").setLevel(logging.CRITICAL)  # it quotes bad uploads
    if show:
        threading.Thread(target=webbrowser.open, args=[address(listener)], daemon=True).start()
    config = uvicorn.Config(
        create_app(options),
        http=Connection,
        ws="none",
        access_log=False,
        log_level="warning",
        server_header=False,
    )
    uvicorn.Server(config).run([listener])
