"""The command that builds the browser app."""

from pathlib import Path

import click

from luckstats.cli.shared import PATH, complain
from luckstats.wording import printable


@click.command(context_settings={"show_default": True})
@click.option("-o", "--output", type=PATH, required=True, metavar="DIR", help="Where to write it.")
@click.option("--open", "show", is_flag=True, help="Serve it on this machine, and open it.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8020,
    metavar="N",
    help="For --open. A browser keeps logged games by address, so keep to one.",
)
def app(output: Path, show: bool, port: int) -> None:
    """Write the browser app as static files, to publish on any web host.

    The first build fetches Pyodide and a few libraries, with npm and pip.

    \b
    Example:
      luckstats app -o coach-app --open
    """
    from luckstats.app.build import build
    from luckstats.folders import cache_folder

    size = build(output, cache_folder() / "app", lambda line: click.echo(line, err=True))
    click.echo(printable(f"App: {output / 'index.html'} ({size / 1e6:.1f} MB in all)"), err=True)
    if show:
        _show(output, port)


def _show(folder: Path, port: int) -> None:
    import threading
    import webbrowser

    from luckstats.app.preview import static_server

    def open_browser() -> None:
        if not webbrowser.open(address):
            complain(f"no browser was found; open {address} yourself")

    with static_server(folder, port) as server:
        address = f"http://127.0.0.1:{server.server_port}/"
        click.echo(f"Serving at {address} (Ctrl-C stops it)", err=True)
        threading.Thread(target=open_browser, daemon=True).start()
        server.serve_forever()
