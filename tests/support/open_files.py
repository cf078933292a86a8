"""Files that another program has open, with the errors that Windows gives for them."""

import builtins
import errno
import io
import os
from contextlib import contextmanager

import pytest

from luckstats import in_use


@contextmanager
def held_open(*paths, readable=True):
    with denied(*paths, readable=readable) as is_among, pytest.MonkeyPatch.context() as patch:
        patch.setattr(in_use, "is_open_elsewhere", is_among)
        yield


@contextmanager
def denied(*paths, readable=True):
    """The same errors, from a real lack of permission."""
    real = set(map(os.path.realpath, paths))

    def is_among(path):
        return isinstance(path, str | os.PathLike) and os.path.realpath(path) in real

    def guarded(function, position):
        def call(*arguments, **how):
            if is_among(arguments[position]):
                raise PermissionError(errno.EACCES, "Access is denied", str(arguments[0]))
            return function(*arguments, **how)

        return call

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "replace", guarded(os.replace, 1))
        patch.setattr(os, "unlink", guarded(os.unlink, 0))
        for module in () if readable else (io, builtins):
            patch.setattr(module, "open", guarded(module.open, 0))
        yield is_among
