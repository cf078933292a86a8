"""Keeps compiled templates between runs: compiling them takes longer than filling them in."""

from contextlib import suppress

import jinja2
from jinja2.bccache import Bucket


class _Spare(jinja2.FileSystemBytecodeCache):
    """A cache that is damaged or can't be written costs time, and never the page."""

    def load_bytecode(self, bucket: Bucket) -> None:
        try:
            super().load_bytecode(bucket)
        except Exception:  # unpickling a damaged file can raise anything
            bucket.reset()

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            super().dump_bytecode(bucket)


def template_cache(release: str) -> jinja2.BytecodeCache | None:
    """In a temporary folder that Jinja keeps private to the user. It notices a changed template."""
    try:
        return _Spare(pattern=f"luckstats-{release}-{jinja2.__version__}-%s.cache")
    except (OSError, RuntimeError):
        return None
