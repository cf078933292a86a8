"""Reading and writing whole files, with errors that name the file and the cause."""

import errno
import os
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from luckstats import in_use, limits
from luckstats.errors import ReadError, TooLargeError, WriteError

PARTIAL_SUFFIX = ".luckstats-partial"
_KEY_PART = r"""\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""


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
        raise read_error(path, error) from None
    limits.enforce_size(len(data), limit, "a file")
    return data


def parse_toml(text: str) -> dict[str, Any]:
    import tomllib

    limits.enforce_size(len(text), limits.PACK_BYTES, "a TOML file")
    # tomllib's memory grows with the square of the parts in a key such as a.b.c.
    if re.search(f"(?:{_KEY_PART}){{{limits.KEY_PARTS}}}", text):
        raise limits.past(limits.KEY_PARTS, "parts in a dotted key")
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise TooLargeError("too large: its TOML is nested too deep to parse") from None
    except ValueError as error:
        raise ReadError(f"it is not valid TOML: {error}{_toml_hint(text, str(error))}") from None


def _toml_hint(text: str, error: str) -> str:
    """tomllib says where it stopped, but not what to type instead."""
    number = re.search(r"at line (\d+)", error)
    line = text.split("\n")[int(number[1]) - 1 if number else -1]
    name, _, value = (part.strip() for part in line.partition("="))
    if error.startswith("Cannot overwrite"):
        return "; this name is given twice under one heading"
    if re.match(r"\[?\s*[\u2018-\u201e]", value) or re.match(r"[\u2018-\u201e]", name):
        return '; use straight quotes ("), not curly ones'
    if re.match(r"(True|TRUE|False|FALSE|(?i:yes|no))\s*(#|$)", value):
        return "; write true or false, in small letters"
    if value and re.fullmatch(r"\w+( \w+)+", name):
        return "; a name with a space needs quotes"
    if re.fullmatch(r"\d+([-/.]\d+[-/.]| [^\W\d]+ )\d+\s*(#.*)?", value):
        return "; write a day as year-month-day, such as 2026-01-31"
    if re.fullmatch(r"[^\W\d][\w ]*|\d+ ?[-:] ?\d+", value):
        return "; text, such as a name or a score, needs quotes"
    return ""


def write_file(
    path: Path,
    content: bytes | Iterable[bytes],
    *,
    should_replace: Callable[[Path], bool] = lambda new: True,
) -> None:
    """Write the file atomically (whole or not at all), creating its folder.

    `should_replace` is given the finished temporary file. If it returns False or raises,
    `path` is left as it was.
    """
    chunks = [content] if isinstance(content, bytes) else content
    try:
        if path.exists() and not path.is_file():  # a device or a pipe must not be replaced
            _write(path, chunks)
        else:
            _replace(Path(os.path.realpath(path)), chunks, should_replace)
    except OSError as error:
        raise write_error(path, error) from None


def delete_file(path: Path) -> None:
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        raise write_error(path, error, "deleted") from None


def read_error(path: Path, error: OSError) -> ReadError:
    if in_use.explains(error, path):
        return ReadError(f"it is {in_use.open_in([path])}, and cannot be read until it is closed")
    if error.errno == errno.EINVAL and not os.path.exists(path):  # Windows, for a * in a name
        return ReadError("no such file or directory")
    return ReadError("it is a folder, not a file" if os.path.isdir(path) else cause(error))


def write_error(path: Path, error: OSError, action: str = "written") -> WriteError:
    if in_use.explains(error, path):
        return in_use.FileInUseError([path])
    return WriteError(f"{path}: cannot be {action}: {cause(error)}")


def cause(error: OSError) -> str:
    return (error.strerror or str(error)).lower()


def _replace(path: Path, chunks: Iterable[bytes], should_replace: Callable[[Path], bool]) -> None:
    with suppress(FileExistsError):  # opening the file below gives the clearer error
        path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{os.urandom(6).hex()}{PARTIAL_SUFFIX}")
    try:
        _write(partial, chunks)
        if should_replace(partial):
            partial.replace(path)
    finally:
        with suppress(OSError):
            partial.unlink()


def _write(path: Path, chunks: Iterable[bytes]) -> None:
    with path.open("wb") as file:
        file.writelines(chunks)
