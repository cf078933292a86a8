"""The files of a site, and which of them are up to date.

Files that are made together have one owner, and a stamp of all that they were made from. Each is
replaced whole, and the archive notes the stamp only afterwards. So a run that stops anywhere
leaves nothing half written, and the next one finishes the job.
"""

import filecmp
import hashlib
import os
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from luckstats.errors import WriteError
from luckstats.files import PARTIAL_SUFFIX, cause
from luckstats.league.archive import Archive
from luckstats.report.addresses import FOLDERS, PAGE_NAME

Content = bytes | Iterable[bytes]


def stamp_of(*parts: object) -> str:
    return hashlib.blake2b(ascii(parts).encode(), digest_size=8).hexdigest()


class Folder:
    def __init__(self, root: Path, archive: Archive) -> None:
        self._root, self._archive = root, archive
        self._on_disk = {f"{part}{name}" for part in FOLDERS for name in _names(root / part)}
        self._noted: defaultdict[str, dict[str, str]] = defaultdict(dict)
        for path, owner, stamp in archive.cache.pages():
            self._noted[owner][path] = stamp
        self._wanted: set[str] = set()

    def outdated(self, stamps: Mapping[str, str]) -> list[str]:
        """The owners whose files must be written. The others' files are kept as they are."""
        stale = []
        for owner, stamp in stamps.items():
            noted = self._noted.get(owner)
            if noted and set(noted.values()) == {stamp} and self._on_disk.issuperset(noted):
                self._wanted.update(noted)
            else:
                stale.append(owner)
        with self._archive.transaction():  # were the run to stop, no old stamp may vouch for them
            for owner in stale:
                self._archive.cache.note_pages(self._noted.get(owner, ()), owner, "")
        return stale

    def owners(self) -> list[str]:
        return list(self._noted)

    def write(self, path: str, content: Content) -> None:
        """An unchanged file keeps its date, so that it isn't uploaded again."""
        file = self._root / path
        partial = file.with_name(f".{os.urandom(6).hex()}{PARTIAL_SUFFIX}")
        try:
            file.parent.mkdir(exist_ok=True)
            with partial.open("wb") as opened:
                opened.writelines([content] if isinstance(content, bytes) else content)
            if not (file.is_file() and filecmp.cmp(partial, file, shallow=False)):
                partial.replace(file)
        except OSError as error:
            raise WriteError(f"{file}: cannot be written: {cause(error)}") from None
        finally:
            with suppress(OSError):
                partial.unlink()
        self._wanted.add(path)

    def keep(self, owner: str) -> None:
        """Leave an owner's old files, when new ones could not be made."""
        self._wanted.update(self._noted.get(owner, ()))

    def sweep(self) -> list[str]:
        """Delete our files that nothing links to, and what a killed run left.

        A match's page that this archive knows nothing of may be its last copy. Those are left,
        and returned.
        """
        noted = {path for paths in self._noted.values() for path in paths}
        strangers = []
        for path in sorted(self._on_disk - self._wanted):
            part, _, name = path.rpartition("/")
            ours = path in noted or name.endswith(PARTIAL_SUFFIX)
            if not ours and part and PAGE_NAME.fullmatch(name):
                ours = part != "matches" or self._archive.register.knows(Path(name).stem)
                if not ours:
                    strangers.append(path)
            if ours:
                with suppress(OSError):
                    (self._root / path).unlink()
        with self._archive.transaction():
            self._archive.cache.forget_pages(noted - self._wanted)
        return strangers


def _names(folder: Path) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []
