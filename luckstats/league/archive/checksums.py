"""Noticing that a stored value is not the one that was written."""

import hashlib
import json


class DamagedError(Exception):
    """`open_archive` turns this into a `ReadError`."""


def checksum(value: object, blob: bytes = b"") -> str:
    """The same for a value as it goes into the archive and as it comes out."""
    return hashlib.sha256(json.dumps(value, default=repr).encode() + blob).hexdigest()[:16]
