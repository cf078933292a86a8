"""`--game` and `--die` as one value, so that whatever carries the game carries the die too."""

from luckstats.errors import ReadError
from luckstats.games import packs, plain
from luckstats.games.packs import GameChoice


def with_die(game: GameChoice | None, die: str) -> str:
    """A die alone means the game `dice`. The two together are "dice:d20"."""
    if game is not None and not is_dice(game):
        raise ReadError(
            f"a die is named only for the game {plain.NAME}; other games have their own"
        )
    try:
        return f"{plain.NAME}:{plain.die(die).name}"
    except ValueError as error:
        raise ReadError(f'"{die[:40]}" {error}') from None


def is_dice(game: GameChoice | None) -> bool:
    return isinstance(game, str) and game.partition(":")[0].lower() == plain.NAME


def die_of(game: GameChoice | None) -> str:
    return str(game).partition(":")[2] if is_dice(game) else ""


def pack_of(game: GameChoice | None) -> packs.Pack | None:
    """None for Blood Bowl, for plain dice, and where no game is chosen."""
    return None if game is None or is_dice(game) else packs.find(game)


def as_options(game: str | None) -> tuple[str, ...]:
    """The command-line options that choose this game or die."""
    if die := die_of(game):
        return "--die", die
    return ("--game", game) if game else ()
