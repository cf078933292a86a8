"""Writing where the user says. An output replaces only an empty file, or one of its own kind.

A file's kind (report, card and so on) is told by markers that every release has written in it,
never by its name.
"""

import re
import struct
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from luckstats.errors import WriteError
from luckstats.files import write_error, write_file
from luckstats.in_use import FileInUseError

_HEAD_BYTES = 2**20
_PNG_START = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"
_CARD_SIZE = (1200, 630)

EXPORT_COLUMNS = ("match_id", "game", "season", "division", "round")
"""Every table of an export starts with these."""


class FileKind(NamedTuple):
    name: str
    """What an error calls this kind of file, as in "the file is not ..."."""
    recognises: Callable[[bytes], bool]
    """Says whether a file is of this kind, given its first mebibyte."""


def check(path: Path, kind: FileKind) -> None:
    """Raises `WriteError` if `write` would lose something. Check every output, then write them."""
    with suppress(FileInUseError):  # it must not hold up the others, and `write` checks again
        _check(path, kind)


def _check(path: Path, kind: FileKind) -> None:
    try:
        if path.is_dir():
            raise WriteError(f"{path}: cannot be written: it is a folder")
        if not path.is_file():  # a device or a pipe holds nothing to lose
            return
        with path.open("rb") as file:
            head = file.read(_HEAD_BYTES)
    except OSError as error:
        raise write_error(path, error) from None
    if head and not kind.recognises(head):
        raise WriteError(
            f"{path}: not written, because the file that is there is not {kind.name}; "
            "give the output another name"
        )


def write(path: Path, data: bytes | Iterable[bytes], kind: FileKind) -> None:
    """Write the file whole or not at all. Raises `WriteError` rather than replace another kind."""
    _check(path, kind)
    write_file(path, data)


def png_size(head: bytes) -> tuple[int, ...] | None:
    """Width and height. None unless it is a picture that we painted."""
    if not head.startswith(_PNG_START) or b"tEXtSoftware\0luckstats" not in head[:200]:
        return None
    return struct.unpack_from(">II", head, len(_PNG_START))


def is_page(head: bytes, generator: str = "luckstats") -> bool:
    mark = f'<meta name="generator" content="{generator}">'.encode()
    return head.startswith(b"<!doctype html>") and mark in head[:1000]


def is_export(head: bytes) -> bool:
    """Whether it is any of the tables that `export` writes."""
    return head.startswith(f"\ufeff{','.join(EXPORT_COLUMNS)},".encode())


def _is_standalone_page(head: bytes, mark: bytes) -> bool:
    """Whether this is our page, with `mark`, and lacks a league site's search box and crumbs."""
    of_a_site = b'<nav class="crumbs"' in head or b'<div class="search"' in head
    return is_page(head) and not of_a_site and mark in head


def _is_digest_picture(head: bytes) -> bool:
    size = png_size(head)
    return size is not None and size[0] == _CARD_SIZE[0] and size != _CARD_SIZE


def _is_digest_text(head: bytes) -> bool:
    heading = (
        rb"(?m)^\*\*.*[Rr]esults, and what the dice were worth\*\*\r?$"
        rb"|\A\*\*.+: .+\*\*\r?\n\r?\n\*\*(.+: )?"
        rb"([Rr]esults|[Nn]o results yet|[Ss]essions)\*\*\r?\n"
    )
    return head.startswith(b"**") and bool(re.search(heading, head[:10_000]))


REPORT = FileKind(
    "a luckstats match report",
    lambda head: _is_standalone_page(head, b'role="tab" id="tab-overall"'),
)
AUDIT = FileKind(
    "a page that `luckstats audit` wrote",
    lambda head: _is_standalone_page(head, b">Dice audit</h1>"),
)
CARD = FileKind("a luckstats card", lambda head: png_size(head) == _CARD_SIZE)
DIGEST_PICTURE = FileKind("a digest's picture", _is_digest_picture)
DIGEST_TEXT = FileKind("a digest's text", _is_digest_text)
