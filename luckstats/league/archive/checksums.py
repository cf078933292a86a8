"""Noticing that a stored value is not the one that was written."""

import hashlib
import json


class DamagedError(Exception):
    """`open_archive` turns this into a `ReadError`."""


def checksum(value: object, blob: bytes = b"") -> str:
    """A short hash, equal for a value before it is stored and after it is read back."""
    return hashlib.sha256(json.dumps(value, default=repr).encode() + blob).hexdigest()[:16]
