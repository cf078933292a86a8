"""Inflating and decoding base64, by libraries several times as fast as Python's own.

A browser has neither of them, and there Python's own do the work.
"""

from binascii import a2b_base64

try:
    from pybase64 import b64decode
    from zlib_ng import zlib_ng as zlib
except ImportError:
    import zlib  # type: ignore[no-redef]
    from base64 import b64decode  # type: ignore[assignment]

__all__ = ["from_base64", "zlib"]


def from_base64(data: bytes) -> bytes:
    """Raises `ValueError`. Line breaks and missing padding do no harm."""
    try:
        return b64decode(data, validate=True)
    except ValueError:
        return a2b_base64(data + b"==")
