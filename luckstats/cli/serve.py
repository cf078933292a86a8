"""The command that starts the server."""

from __future__ import annotations

import click

from luckstats.cli.shared import jobs_option
from luckstats.errors import LuckstatsError


@click.command(context_settings={"show_default": True})
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8000, metavar="N", help="0 picks a free one."
)
@click.option(
    "--host", default="127.0.0.1", help="Anyone who can reach it can use it: there is no login."
)
@click.option("--open", "show", is_flag=True, help="Show the upload page in your browser.")
@jobs_option
@click.option(
    "--queue", type=click.IntRange(min=0), default=8, metavar="N", help="Uploads that may wait."
)
@click.option(
    "--max-upload",
    type=click.IntRange(1, 200),
    default=32,
    metavar="MIB",
    help="The largest upload.",
)
@click.option(
    "--timeout",
    type=click.FloatRange(0, 3600, min_open=True),
    default=30,
    metavar="SECONDS",
    help="For scoring one file.",
)
@click.option(
    "--allow-origin",
    multiple=True,
    metavar="URL",
    help="A site whose pages may call the API. Repeatable.",
)
@click.option(
    "--prefix", default="", metavar="/PATH", help="The path that a proxy serves it under."
)
def serve(
    port: int,
    host: str,
    show: bool,
    jobs: int | None,
    queue: int,
    max_upload: int,
    timeout: float,
    allow_origin: tuple[str, ...],
    prefix: str,
) -> None:
    """Serve an upload page, and an HTTP API for league sites.

    \b
    Example:
      luckstats serve --open
    """
    from importlib import import_module

    from luckstats.workers import cores, missing_extra

    try:
        import_module("python_multipart")
        from luckstats import server
    except ImportError:
        raise LuckstatsError(missing_extra("serve", "web")) from None
    options = server.Options(
        workers=jobs or cores(),
        queue=queue,
        upload_mib=max_upload,
        seconds=timeout,
        origins=tuple(origin.rstrip("/") for origin in allow_origin),
        prefix=f"/{prefix.strip('/')}".rstrip("/"),
    )
    listener = server.listen(host, port)
    click.echo(f"Serving at {server.address(listener)} (Ctrl-C stops it)", err=True)
    server.serve(listener, options, show=show)
