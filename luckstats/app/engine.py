"""What the page asks of Python. The server's workers and the browser's run this same code.

An answer is one line of JSON. For a single match, its report page follows that line.
"""

import io
import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from typing import Any, NamedTuple

import luckstats
from luckstats import limits, links
from luckstats.app.page import GAME_NAMES, describe_game
from luckstats.app.season import Seasons
from luckstats.errors import DieNotNamedError, ReadError
from luckstats.games import packs
from luckstats.games.blood_bowl import notation
from luckstats.games.choice import with_die
from luckstats.games.packs import Pack
from luckstats.model import Match
from luckstats.readers import read_bytes
from luckstats.readers.containers import open_bundle
from luckstats.readers.logs.roll_log.plain_cells import reword_die_advice
from luckstats.report import odds, sentences
from luckstats.report.card.layout import card_layout
from luckstats.report.headline import headline
from luckstats.text import decode_text
from luckstats.wording import isolated, printable, printable_error

Json = dict[str, Any]
Progress = Callable[[int], object]
"""Called with the number of matches that are done."""

PACK_SUFFIX = ".toml"
_NAME_THE_DIE = 'a line such as "die: d20" at the top names it'


class _LinkError(ReadError):
    """A FUMBBL link was given in place of a file."""

    def __init__(self, name: str, advice: links.Advice) -> None:
        super().__init__(f"{name}: {advice.text}")
        self.advice = advice


class DroppedFile(NamedTuple):
    name: str
    size: int
    load: Callable[[], bytes]

    def read(self, limit: int = limits.FILE_BYTES) -> bytes:
        limits.enforce_size(self.size, limit, "a file")
        return self.load()


class _Source(NamedTuple):
    name: str
    upload: int
    member: int | None
    """The file's index in a zip of several files, or None if it is in no such zip."""
    load: Callable[[], bytes]


def answer(
    uploads: Sequence[DroppedFile],
    game: str = "",
    die: str = "",
    member: int | None = None,
    progress: Progress = lambda done: None,
) -> bytes:
    """The report of one match, or the verdicts of several.

    Uploads named like a pack are the coach's own, and `game` may name one of them or a bundled
    one. `die` is for the logs whose die can't be known. `member` picks one match out of a zip.
    """
    try:
        pack_files = [upload for upload in uploads if _is_pack(upload)]
        parsed = [_parse_pack(upload) for upload in pack_files]
        own_packs = {pack.name: pack for pack in parsed}
        chosen = _chosen_game(game, own_packs)
        dice_game = die and with_die(None, die)
        read = partial(_read, game=chosen, dice_game=dice_game, own_packs=own_packs)
        with ExitStack() as stack:
            sources = _sources([upload for upload in uploads if not _is_pack(upload)], stack)
            found = [source for source in sources if member in (None, source.member)]
            if not found:
                return encode_reply({"games": list(map(_own_game, parsed, pack_files))})
            if len(found) == 1:
                return _single_match_reply(found[0], read)
            return encode_reply(_verdicts(found, read, progress))
    except ReadError as error:
        return encode_reply(_failure(error))


def play_odds(text: str, rerolls: int, edition: str) -> Json:
    """The play's odds, or a typing error with the text split around it, for the page to mark."""
    try:
        play = notation.read(text)
    except notation.PlayError as error:
        pieces = (text[: error.start], text[error.start : error.end], text[error.end :])
        marked = [printable(piece) for piece in pieces] if error.end else []
        return {"slip": printable(str(error)), "marked": marked}
    return odds.describe(play, rerolls, edition)._asdict()


def _failure(error: ReadError) -> Json:
    return {"error": error_text(error), "needs_die": isinstance(error, DieNotNamedError)}


def encode_reply(head: Json, page: bytes = b"") -> bytes:
    return b"\n".join((json.dumps(head, allow_nan=False).encode(), page))


def error_text(error: ReadError) -> str:
    return printable_error(reword_die_advice(str(error), _NAME_THE_DIE))


def _single_match_reply(source: _Source, read: Callable[[_Source], Match]) -> bytes:
    try:
        return _report(source.name, read(source))
    except _LinkError as error:
        text, address = error.advice  # without the file's name, as no file is at fault
        return encode_reply({"error": text, "is_link": True, "address": address})


def _report(name: str, match: Match) -> bytes:
    analysis = luckstats.score(match)
    figures = luckstats.to_json(analysis)
    report = {
        "name": printable(name),
        "title": sentences.title(match),
        "summary": str(headline(analysis)),
        "is_roll_log": match.format == "roll-log",
        "json": json.dumps(figures, allow_nan=False),
        "card": card_layout(analysis).json(),
    }
    return encode_reply({"report": report}, luckstats.render_report(analysis))


def _verdicts(
    sources: Sequence[_Source], read: Callable[[_Source], Match], progress: Progress
) -> Json:
    rows, seasons = [], Seasons()
    for done, source in enumerate(sources):
        progress(done)
        row: Json = {"name": printable(source.name), "upload": source.upload}
        try:
            match = read(source)
        except ReadError as error:
            row |= _failure(error)
        else:
            analysis = luckstats.score(match)
            row["member"] = source.member
            row["is_roll_log"] = match.format == "roll-log"
            row["coaches"] = _coaches(match)
            row["title"] = sentences.title(match)
            row["summary"] = str(headline(analysis))
            row["note"] = seasons.add(analysis, row=done)
        rows.append(row)
    return {"matches": rows, "seasons": seasons.cards()}


def _coaches(match: Match) -> str:
    if sentences.is_plain(match):
        return ", ".join(isolated(side.coach) for side in match.sides if side.coach)
    return " v ".join(sentences.coach_name(match, side) for side in range(len(match.sides)))


def _is_pack(upload: DroppedFile) -> bool:
    return upload.name.lower().endswith(PACK_SUFFIX)


def _parse_pack(upload: DroppedFile) -> Pack:
    try:
        return packs.parse(upload.read(limits.PACK_BYTES))
    except ReadError as error:
        raise ReadError(f"pack {upload.name}: {error}") from None


def _own_game(pack: Pack, upload: DroppedFile) -> dict[str, str]:
    """An uploaded pack as the page lists it, plus its text, which the logger keeps in each game."""
    text = decode_text(upload.read(limits.PACK_BYTES))
    return describe_game(pack) | {"text": text}


def _chosen_game(game: str, own_packs: dict[str, Pack]) -> Pack | str | None:
    if game and game not in own_packs and game not in GAME_NAMES:  # never a path
        raise ReadError(f'there is no game "{game[:60]}"; drop its pack here first')
    return own_packs.get(game, game or None)


def _sources(uploads: Sequence[DroppedFile], stack: ExitStack) -> Iterator[_Source]:
    """Each file, with a zip of several files replaced by its members."""
    for place, upload in enumerate(uploads):
        members = []
        with suppress(ReadError):  # it is reported when the file is read as one match
            members = _members(upload, stack)
        for number, (name, load) in enumerate(members):
            yield _Source(f"{upload.name}/{name}", place, number, load)
        if not members:
            yield _Source(upload.name, place, None, upload.read)


def _members(upload: DroppedFile, stack: ExitStack) -> list[tuple[str, Callable[[], bytes]]]:
    """The files in a zip of several. Any other upload is closed at once, to save memory."""
    with ExitStack() as opened:
        members = opened.enter_context(open_bundle(io.BytesIO(upload.read()), upload.name))
        if len(members) < 2:
            return []
        stack.push(opened.pop_all())
        return members


def _read(
    source: _Source, game: Pack | str | None, dice_game: str, own_packs: dict[str, Pack]
) -> Match:
    """`dice_game` is plain dice with the chosen die, for a log that names no die."""
    try:
        data = source.load()
        if advice := links.how_to_save_from_file(data):
            raise _LinkError(source.name, advice)
        try:
            return _read_with_packs(data, game, own_packs)
        except DieNotNamedError:
            if not dice_game:
                raise
            return read_bytes(data, game=dice_game)
    except _LinkError:
        raise
    except ReadError as error:
        raise type(error)(f"{source.name}: {error}") from None
    except MemoryError:
        raise ReadError(f"{source.name}: too large: there is not enough memory for it") from None


def _read_with_packs(data: bytes, game: Pack | str | None, own_packs: dict[str, Pack]) -> Match:
    """Read the match. If that fails and no game was chosen, try the coach's pack that it names."""
    try:
        return read_bytes(data, game=game)
    except ReadError:
        named = [pack for pack in own_packs.values() if pack.name_in_file.encode() in data]
        if game or not named:
            raise
        return read_bytes(data, game=max(named, key=lambda pack: len(pack.name)))
