"""`python -m luckstats.fit FOLDER...` fits the win chance again, for those who work on it."""

from collections.abc import Iterable
from pathlib import Path

import click

import luckstats
from luckstats import outputs
from luckstats.errors import LuckstatsError
from luckstats.luck.stakes import WEIGHTS_FILE, fitting
from luckstats.model import Match

_WEIGHTS = outputs.FileKind(
    "a file of fitted weights",
    lambda head: b"by `python -m luckstats.fit`" in head.partition(b"\n")[0],
)


def whole_matches(folders: Iterable[Path]) -> list[Match]:
    """The matches in these folders that have positions and ran both halves, in order of path."""
    paths = sorted(
        path.resolve() for folder in folders for path in folder.rglob("*") if path.is_file()
    )
    return [match for match in map(luckstats.read, paths) if fitting.result(match) is not None]


@click.command()
@click.argument(
    "folders",
    nargs=-1,
    required=True,
    type=click.Path(exists=True, file_okay=False, path_type=Path),
)
@click.option(
    "-o", "--output", type=Path, default=WEIGHTS_FILE, help="[default: the package's own]"
)
def main(folders: tuple[Path, ...], output: Path) -> None:
    """Fit the win chance on the replays in FOLDERS that ran their two halves."""
    try:
        outputs.check(output, _WEIGHTS)
        matches = whole_matches(folders)
        weights = fitting.as_toml(fitting.fit(matches), len(matches))
        outputs.write(output, weights.encode(), _WEIGHTS)
    except LuckstatsError as error:
        raise click.ClickException(str(error)) from None
    click.echo(f"Fitted on {len(matches)} matches: {output}", err=True)


if __name__ == "__main__":
    main()
