"""The commands for single matches."""

import json
import os
import sys
from pathlib import Path

import click

import luckstats
from luckstats.cli.shared import PATH, complain, expand, game_option, refuse_to_overwrite
from luckstats.errors import ReadError
from luckstats.wording import printable

_REPLAY_SUFFIXES = (".bbr", ".bbrz", ".gz", ".xml", ".json")


@click.command()
@click.argument("file", type=PATH, required=False)
@click.option(
    "-o", "--output", type=PATH, help="Where to write the page.  [default: reports/NAME.html]"
)
@click.option("--card", type=PATH, metavar="OUT.png", help="Also write a picture to share.")
@click.option("--open", "show", is_flag=True, help="Show the page in your browser.")
@click.option(
    "--latest",
    is_flag=True,
    help="Take the newest replay in the folder FILE, or else in Blood Bowl 3's own folder.",
)
@game_option
def report(
    file: Path | None,
    output: Path | None,
    card: Path | None,
    show: bool,
    latest: bool,
    game: str | None,
) -> None:
    """Print a match's luck and write its report page.

    \b
    Examples:
      luckstats report final.bbr --card final.png
      luckstats report --latest --open
    """
    from luckstats.report.terminal import summary

    if latest:
        file = _newest_replay([file] if file else _game_folders())
        click.echo(printable(f"Newest replay: {file}"), err=True)
    elif file is None:
        raise click.UsageError("Give a replay, or --latest.")
    file = _only_one(file)
    output = output or Path("reports", f"{file.stem}.html")
    refuse_to_overwrite(output, [file, game])
    if card:
        refuse_to_overwrite(card, [file, game, output])

    analysis = luckstats.score(luckstats.read(file, game=game))
    click.echo(summary(analysis))
    luckstats.write_report(analysis, output)
    click.echo(printable(f"Report: {output}"), err=True)
    if card:
        luckstats.write_card(analysis, card)
        click.echo(printable(f"Card: {card}"), err=True)
    if show:
        import webbrowser

        if not webbrowser.open(output.resolve().as_uri()):
            complain(f"no browser was found; open {output} yourself")


@click.command()
@click.argument("files", metavar="FILE...", type=PATH, nargs=-1, required=True)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
@game_option
def score(files: tuple[Path, ...], as_json: bool, game: str | None) -> None:
    """Print the luck of one or more matches.

    \b
    Example:
      luckstats score *.bbr --json
    """
    from luckstats.report.terminal import summary

    paths, failed = expand(files), False
    for path in paths:
        try:
            analysis = luckstats.score(luckstats.read(path, game=game))
        except ReadError as error:
            complain(error)
            failed = True
            continue
        if as_json:
            click.echo(json.dumps(luckstats.to_json(analysis), allow_nan=False))
        elif len(paths) > 1:
            click.echo(f"== {printable(str(path))}\n{summary(analysis)}\n")
        else:
            click.echo(summary(analysis))
    sys.exit(int(failed))


@click.command()
@click.argument("file", type=PATH)
@game_option
def rolls(file: Path, game: str | None) -> None:
    """Print every roll as a CSV roll log, which reads back to the same figures.

    \b
    Example:
      luckstats rolls final.bbr > final.csv
    """
    from luckstats.readers.roll_log.writer import write

    # As bytes, so that it is UTF-8 whatever the console's encoding.
    click.echo(write(luckstats.read(_only_one(file), game=game)).encode(), nl=False)


@click.command()
@click.argument("name", metavar="[NAME|FILE.toml]", required=False)
@game_option
def games(name: str | None, game: str | None) -> None:
    """List the chart packs, with each chart's exact odds.

    \b
    Examples:
      luckstats games gridiron
      luckstats games my-game.toml
    """
    from luckstats.report.games import pack_text
    from luckstats.rules import packs

    chosen = name or game
    found = map(packs.find, [chosen] if chosen else packs.bundled_names())
    texts = (
        pack_text(pack) if pack else "Blood Bowl is built in and needs no pack." for pack in found
    )
    click.echo("\n\n\n".join(texts))


def _only_one(file: Path) -> Path:
    found = expand([file])
    if len(found) > 1:
        raise click.UsageError(printable(f"{file} matches {len(found)} files; give one."))
    return found[0]


def _game_folders() -> list[Path]:
    """Blood Bowl 3's replay folder: on Windows, or under Steam's Proton."""
    local = Path(os.environ.get("LOCALAPPDATA") or Path.home() / "AppData" / "Local")
    proton = ".steam/steam/steamapps/compatdata/*/pfx/drive_c/users/steamuser/AppData/Local/BB3"
    return [root / "Saved" / "Replays" for root in (local / "BB3", *Path.home().glob(proton))]


def _newest_replay(folders: list[Path]) -> Path:
    replays = [
        path
        for folder in folders
        for path in folder.rglob("*")
        if path.suffix.lower() in _REPLAY_SUFFIXES and path.is_file()
    ]
    if not replays:
        raise ReadError(f"no replay was found in {' or '.join(map(str, folders))}")
    return max(replays, key=lambda path: path.stat().st_mtime)
