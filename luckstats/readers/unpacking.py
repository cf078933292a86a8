"""Inflating, and decoding base64 and JSON, by libraries that are much faster than Python's own.

A browser has none of them, and there Python's own do the work.
"""

import json
from binascii import a2b_base64
from contextlib import suppress
from typing import Any

try:
    from pybase64 import b64decode
    from zlib_ng import zlib_ng as zlib
except ImportError:
    import zlib  # type: ignore[no-redef]
    from base64 import b64decode  # type: ignore[assignment]

__all__ = ["from_base64", "from_json", "zlib"]


def from_base64(data: bytes) -> bytes:
    """Raises `ValueError`. Line breaks and missing padding do no harm."""
    try:
        return b64decode(data, validate=True)
    except ValueError:
        return a2b_base64(data + b"==")


def from_json(data: bytes) -> Any:
    """Python's own parser has the last word: it forgives more, and its errors are raised."""
    with suppress(ImportError):
        import msgspec

        with suppress(msgspec.DecodeError, UnicodeDecodeError):
            return msgspec.json.decode(data)
    return json.loads(data.decode("utf-8", "replace"))
