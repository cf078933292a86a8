"""Unwrapping gzip, zip, zlib and base64, each told from content and capped in size."""

import binascii
import codecs
import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import BinaryIO

from luckstats import limits
from luckstats.errors import ReadError
from luckstats.in_use import EXCEL_LOCK
from luckstats.text import decode_text

UNFINISHED_DOWNLOADS = (".crdownload", ".download", ".filepart", ".opdownload", ".part", ".partial")
REPLAY_INDEX = "replayindex.xml"
"""Blood Bowl 2's list of its replays."""

_SYSTEM_FILES = ("__macosx", "thumbs.db", "desktop.ini", REPLAY_INDEX)
_JOINED = "it holds several files joined together; give each by itself"
_MOST_WRAPPINGS = 6
_CHUNK = 8192
"""Bytes to inflate at a time. Deflate packs at best about 1,000 to 1, so they give under 9 MB."""
_BASE64_START = re.compile(rb"\s*(?:[A-Za-z0-9+/]\s*){16}")
_ZIP_ENTRY = b"PK\x01\x02"
_ZIP_END, _ZIP_END_BYTES = b"PK\x05\x06", 22
_UTF_16_START = re.compile(rb"\xff\xfe|\xfe\xff|\0\0\xfe\xff|\0?(?:[\t-~]\0){4}")


def unwrap(data: bytes) -> bytes:
    """The content without its wrappings: text with no byte-order mark, or a workbook."""
    for _ in range(_MOST_WRAPPINGS):
        data = _as_utf_8(data)
        if _is_gzip(data):
            data = _inflate(data, zlib.MAX_WBITS | 16, _is_gzip)
        elif _is_zlib(data):
            data = _inflate(data, zlib.MAX_WBITS, _is_zlib)
        elif is_zip(data):
            with open_zip(io.BytesIO(data)) as archive:
                if is_workbook(archive):
                    return data
                data = read_member(archive, _only_replay(archive))
        elif _is_base64_of_zlib(data):
            data = _decode_base64(data)
        else:
            return data
    raise ReadError(f"it is wrapped more than {_MOST_WRAPPINGS - 1} times over")


def is_zip(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", _ZIP_END))


def is_workbook(archive: zipfile.ZipFile) -> bool:
    return "xl/workbook.xml" in archive.namelist()


@contextmanager
def open_zip(file: BinaryIO) -> Iterator[zipfile.ZipFile]:
    guarded = _IndexGuard(file)
    with _zip_errors():
        archive = zipfile.ZipFile(guarded)
    guarded.opening = False
    with archive:
        if _follows_another_zip(archive, file):
            raise ReadError(_JOINED)
        yield archive


def _follows_another_zip(archive: zipfile.ZipFile, file: BinaryIO) -> bool:
    """zipfile reads a file from its end, and passes over whatever comes before the last zip."""
    start = min((member.header_offset for member in archive.infolist()), default=0)
    if start < _ZIP_END_BYTES:
        return False
    with _zip_errors():
        file.seek(start - _ZIP_END_BYTES)
        return file.read(len(_ZIP_END)) == _ZIP_END


class _IndexGuard:
    """A zip's file, which refuses to hand over too large an index.

    On opening, zipfile reads the whole index at once and makes an object of each entry, whatever
    number of them the zip declares. Counting in that read leaves out the entries of inner zips.
    """

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self.opening = True

    def read(self, size: int = -1) -> bytes:
        if not self.opening:
            return self._file.read(size)
        data = self._file.read(min(size, limits.ZIP_INDEX_BYTES + 1))
        limits.enforce(data.count(_ZIP_ENTRY), limits.ZIP_MEMBERS, "members in a zip")
        limits.enforce_size(len(data), limits.ZIP_INDEX_BYTES, "a zip's list of members")
        return data

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        return self._file.seek(offset, whence)

    def tell(self) -> int:
        return self._file.tell()

    def seekable(self) -> bool:
        return True


def members(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    """The zip's files, without folders, hidden files and system files."""
    return [
        member
        for member in archive.infolist()
        if not member.filename.endswith("/") and not is_clutter(member.filename)
    ]


def is_clutter(name: str) -> bool:
    """Whether a file or folder on this path is hidden, temporary or a system file."""
    return any(
        part.lower() in _SYSTEM_FILES
        or part.lower().endswith((*UNFINISHED_DOWNLOADS, ".tmp"))
        or (part.startswith((".", EXCEL_LOCK)) and part not in (".", ".."))
        for part in name.split("/")
    )


def read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    if member.flag_bits & 1:
        raise ReadError("the zip is protected by a password")
    # The other methods unpack without a bound, and no game uses them.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ReadError("the zip uses an unusual compression; pack it again as a plain zip")
    limits.enforce_size(member.file_size, limits.INFLATED_BYTES, "an inflated file")
    with _zip_errors(), archive.open(member) as file:
        return file.read(member.file_size + 1)


@contextmanager
def _zip_errors() -> Iterator[None]:
    try:
        yield
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        ValueError,
        OSError,
        RuntimeError,
        OverflowError,
    ):
        raise ReadError("the zip is cut off or damaged") from None


def _only_replay(archive: zipfile.ZipFile) -> zipfile.ZipInfo:
    found = members(archive)
    if not found:
        raise ReadError("the zip holds no replay")
    if len(found) > 1:
        raise ReadError(f"the zip holds {len(found)} files, not one replay; unpack it first")
    return found[0]


def _as_utf_8(data: bytes) -> bytes:
    """Windows editors and spreadsheets save UTF-16, in which no format could be recognised."""
    if not _UTF_16_START.match(data):
        return data.removeprefix(codecs.BOM_UTF8)
    limits.enforce_size(len(data), limits.TEXT_BYTES, "UTF-16 text")
    text = decode_text(data)
    if len(text) == len(data):  # it was read a byte at a time
        raise ReadError("its UTF-16 text is cut off or damaged")
    return text.encode()


def _is_gzip(data: bytes) -> bool:
    return data.startswith(b"\x1f\x8b")


def _is_zlib(data: bytes) -> bool:
    return data[:2] in (b"x\x01", b"x^", b"x\x9c", b"x\xda")


def _is_base64_of_zlib(data: bytes) -> bool:
    """Whether the data is zlib in base64, which may have been applied more than once."""
    head = data[:1024]
    while _BASE64_START.match(head):
        letters = re.sub(rb"[^A-Za-z0-9+/]", b"", head)
        head = binascii.a2b_base64(letters[: len(letters) // 4 * 4])
        if _is_zlib(head):
            return True
    return False


def _decode_base64(data: bytes) -> bytes:
    _, _, after_padding = data.partition(b"=")  # where decoding stops
    if _is_base64_of_zlib(after_padding.lstrip(b"=\r\n" + codecs.BOM_UTF8)):
        raise ReadError(_JOINED)
    try:
        return binascii.a2b_base64(data + b"==")  # line breaks and missing padding do no harm
    except binascii.Error:
        raise ReadError("the file is cut off: its base64 ends early") from None


def _inflate(data: bytes, window: int, starts_a_stream: Callable[[bytes], bool]) -> bytes:
    """What the data's one stream holds. Chunks let the size limit stop it early."""
    stream, inflated = zlib.decompressobj(window), io.BytesIO()
    for start in range(0, len(data), _CHUNK):
        try:
            inflated.write(stream.decompress(data[start : start + _CHUNK]))
        except zlib.error:
            raise ReadError("the file is damaged: its compressed data does not unpack") from None
        limits.enforce_size(inflated.tell(), limits.INFLATED_BYTES, "an inflated file")
        if stream.eof:
            if starts_a_stream(stream.unused_data + data[start + _CHUNK :]):
                raise ReadError(_JOINED)
            return inflated.getvalue()
    raise ReadError("the file is cut off: its compressed data ends early")


@contextmanager
def open_bundle(file: BinaryIO, name: str) -> Iterator[list[tuple[str, Callable[[], bytes]]]]:
    """Each member's path and what loads it, or none if the file is not a zip of matches.

    A replay or a workbook may be a zip too, and has none. Raises `ReadError` for a damaged zip.
    """
    if not is_zip(file.read(4)):
        yield []
        return
    with open_zip(file) as archive:
        found = members(archive)
        is_a_replay = len(found) < 2 and not name.lower().endswith(".zip")  # as in Blood Bowl 2
        if is_a_replay or is_workbook(archive):
            found = []
        yield [(each.filename, partial(read_member, archive, each)) for each in found]
