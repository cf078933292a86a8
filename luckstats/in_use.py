"""Files that another program has open, which Windows lets nobody replace or delete.

Sometimes they cannot even be read. A command does all else that it can, and then names them.
"""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from luckstats.errors import WriteError

EXCEL_LOCK = "~$"
"""While a file is open, Excel keeps a hidden one beside it, whose name starts with this."""

_SHARING_VIOLATION = 32
_SPREADSHEETS = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods")


class FileInUseError(WriteError):
    """These files stay as they were until the programs that have them open let go."""

    def __init__(self, paths: Sequence[Path]) -> None:
        super().__init__(paths)
        self.paths = paths

    def __str__(self) -> str:
        return message(self.paths)


class FilesInUse:
    """Collects the files that had to be skipped, so that the others are still written."""

    def __init__(self) -> None:
        self.paths: list[Path] = []

    @contextmanager
    def skip(self) -> Iterator[None]:
        """Leave the block at a file that is in use, and carry on after it."""
        try:
            yield
        except FileInUseError as error:
            self.paths += error.paths

    def raise_if_any(self) -> None:
        if self.paths:
            raise FileInUseError(self.paths)


def message(paths: Sequence[Path], then: str = "run the command again") -> str:
    where = open_in(paths)
    if len(paths) == 1:
        return f"{paths[0]}: left as it was, because it is {where}. Close it, and {then}"
    heading = f"{len(paths)} files were left as they were, because they are {where}"
    return "\n  ".join([f"{heading}. Close them, and {then}:", *map(str, sorted(paths))])


def open_in(paths: Sequence[Path]) -> str:
    has_a_table = any(path.suffix.lower() in _SPREADSHEETS for path in paths)
    return f"open in another program{', such as Excel' if has_a_table else ''}"


def explains(error: OSError, path: Path) -> bool:
    """Whether the error is due to the file's being open. It reads like any lack of permission."""
    return isinstance(error, PermissionError) and is_open_elsewhere(path)


def is_open_elsewhere(path: Path) -> bool:
    """Whether another program has the file open. Only Windows minds, so elsewhere it is False."""
    if sys.platform == "win32":
        import ctypes
        from ctypes.wintypes import DWORD, HANDLE

        kernel = ctypes.WinDLL("kernel32", use_last_error=True)
        kernel.CreateFileW.restype = HANDLE
        read, share_nothing, open_existing = DWORD(0x80000000), 0, 3
        handle = kernel.CreateFileW(str(path), read, share_nothing, None, open_existing, 0, None)
        if handle == HANDLE(-1).value:
            return ctypes.get_last_error() == _SHARING_VIOLATION
        kernel.CloseHandle(HANDLE(handle))
    return False
