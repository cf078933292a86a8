"""Noticing that a stored value is not the one that was written."""

import zlib


class DamagedError(Exception):
    """`open_archive` turns this into a `ReadError`."""


def checksum_of(value: object) -> int:
    return zlib.crc32(ascii(value).encode())
