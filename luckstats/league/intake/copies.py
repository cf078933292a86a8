"""Telling a copy of a stored match's file from an edit or a move, by what is on the disk."""

from contextlib import suppress

from luckstats.league.archive.checksums import DamagedError
from luckstats.league.archive.store import Archive
from luckstats.league.grouping import Filing
from luckstats.league.intake.sources import Source
from luckstats.league.intake.uploads import UploadsOnDisk

_NO_PATH = ("", "-")  # an earlier release kept none, or another file has taken it


def has_original(archive: Archive, uploads: UploadsOnDisk, match_id: str, source: Source) -> bool:
    """Whether the match came from some other file that is still there, so this one is no edit."""
    sha256 = archive.register.source(match_id).sha256
    originals = [file for file in archive.register.files_of(match_id) if file.sha256 == sha256]
    here, filing = uploads.locate(source), _filing(archive, match_id)
    is_stray = here.filing and filing.where and not here.is_in(filing)
    # It is at the original's own path.
    if not is_stray and any(file.path_hash == source.path_hash for file in originals):
        return False
    # An original is at another path.
    if any(not each.is_same_file(here) for each in uploads.still_there(originals)):
        return True
    # An original that can't be looked for is taken to be there.
    elsewhere = (f for f in originals if f.path_hash not in (*_NO_PATH, source.path_hash))
    return not all(map(uploads.was_looked_for, elsewhere))


def is_another_match(
    archive: Archive, uploads: UploadsOnDisk, match_id: str, source: Source, sha256: str
) -> bool:
    """Whether a log with no dice is a different match. Only rounds tell two such logs apart."""
    here, filing = uploads.locate(source), _filing(archive, match_id)
    # It is in no round, or in the match's own.
    if not here.filing or (filing.where and here.is_in(filing)):
        return False
    files = archive.register.files_of(match_id)
    is_own_path = any(file.path_hash == source.path_hash for file in files)
    is_removed = not archive.holds(match_id)
    # It is where the file of a removed match was.
    if is_own_path and is_removed:
        return False
    # The match has other files, so this one belongs to it only if it is beside one of them.
    others = [f for f in uploads.still_there(files) if f.filing and not f.is_same_file(here)]
    if others:
        return not any(each.is_in(here.filing) for each in others)
    # These very bytes are gone from where they were.
    has_moved = any(
        file.sha256 == sha256 and (uploads.was_looked_for(file) or not file.root_hash)
        for file in files
    )
    return bool(filing.where or is_removed) and not is_own_path and not has_moved


def _filing(archive: Archive, match_id: str) -> Filing:
    with suppress(DamagedError):  # a removed match has none, and a damaged one is being mended
        return archive.filing(match_id)
    return Filing()
