"""Reading and writing whole files, with errors that name the file and the cause."""

import os
from contextlib import suppress
from pathlib import Path

from luckstats import limits
from luckstats.errors import ReadError, WriteError

PARTIAL_SUFFIX = ".luckstats-partial"


def read_file(path: Path, limit: int = limits.FILE_BYTES) -> bytes:
    """The file's bytes. Errors give the cause alone; the caller knows what to call the file."""
    try:
        with path.open("rb") as file:
            size = os.fstat(file.fileno()).st_size
            limits.enforce_size(size, limit, "a file")
            data = file.read(size + 1)
            if len(data) > size:  # a pipe, whose size is unknown
                data += file.read(limit)
    except OSError as error:
        raise ReadError("it is a folder, not a file" if path.is_dir() else cause(error)) from None
    limits.enforce_size(len(data), limit, "a file")
    return data


def decode_text(data: bytes) -> str:
    """Text as an editor saved it: UTF-8 or UTF-16, or else Windows-1252."""
    try:
        return data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except UnicodeError:
        return data.decode("cp1252", "replace")


def write_file(path: Path, data: bytes) -> None:
    """Write the file whole or not at all, creating its folder."""
    try:
        if path.exists() and not path.is_file():  # a device or a pipe must not be replaced
            path.write_bytes(data)
        else:
            _replace(Path(os.path.realpath(path)), data)
    except OSError as error:
        raise WriteError(f"{path}: cannot be written: {cause(error)}") from None


def cause(error: OSError) -> str:
    return (error.strerror or str(error)).lower()


def _replace(path: Path, data: bytes) -> None:
    with suppress(FileExistsError):  # opening the file below gives the clearer error
        path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{os.urandom(6).hex()}{PARTIAL_SUFFIX}")
    try:
        partial.write_bytes(data)
        partial.replace(path)
    finally:
        with suppress(OSError):
            partial.unlink()
