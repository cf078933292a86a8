"""The commands for a browser: the server, and the app that needs none."""

from contextlib import suppress
from pathlib import Path

import click

from luckstats.cli.console import open_in_browser, say
from luckstats.cli.options import PATH, jobs_option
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
        from luckstats.server import guard, run
    except ImportError:
        raise LuckstatsError(missing_extra("serve", "web")) from None
    options = guard.ServerOptions(
        workers=jobs or cores(),
        queue=queue,
        upload_mib=max_upload,
        seconds=timeout,
        origins=tuple(origin.rstrip("/") for origin in allow_origin),
        prefix=f"/{prefix.strip('/')}".rstrip("/"),
    )
    listener = run.listen(host, port)
    with suppress(KeyboardInterrupt):  # Ctrl-C is how a server is meant to end
        _announce(run.address(listener), show=show)
        run.serve(listener, options)


@click.command(context_settings={"show_default": True})
@click.option("-o", "--output", type=PATH, metavar="DIR", help="Write it there, to publish.")
@click.option("--open", "show", is_flag=True, help="With -o, open it as well.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8020,
    metavar="N",
    help="Where it opens. A browser keeps logged games by address, so keep to one.",
)
def app(output: Path | None, show: bool, port: int) -> None:
    """Open the browser app, or write it out to publish.

    With no -o, it is built in build/app, served on this machine, and opened.
    With -o, it is written as static files for any web host.
    The first build fetches Pyodide and a few libraries, with npm and pip.

    \b
    Examples:
      luckstats app
      luckstats app -o coach-app
    """
    from luckstats.app.build import build, static_server
    from luckstats.folders import cache_folder

    if output is None:
        output, show = Path("build", "app"), True
    size = build(output, cache_folder() / "app", lambda line: click.echo(line, err=True))
    say(f"App: {output / 'index.html'} ({size / 1e6:.1f} MB in all)")
    if show:
        with static_server(output, port) as server, suppress(KeyboardInterrupt):
            _announce(f"http://127.0.0.1:{server.server_port}/", show=True)
            server.serve_forever()


def _announce(address: str, *, show: bool) -> None:
    import threading

    say(f"Serving at {address} (Ctrl-C stops it)")
    if show:  # in a thread, since a text browser would wait for a server that has not started
        threading.Thread(target=open_in_browser, args=[address], daemon=True).start()
