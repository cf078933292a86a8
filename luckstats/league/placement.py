"""What a file that was just read is to the matches already stored: new, a copy, or better."""

from collections.abc import Container, Sequence
from typing import Literal, NamedTuple

from luckstats.league.identity import Identity

Status = Literal["new", "updated", "unchanged", "duplicate", "removed", "failed"]

_NEARLY_AS_LONG = 0.95  # a corrected reader may find a few throws fewer in the same file


class Reader(NamedTuple):
    version: int
    pack: str = ""
    """"name@hash" of the pack given with --game, if the file used it."""

    def reads_as(self, earlier: "Reader") -> bool:
        same_name = self.pack.partition("@")[0] == earlier.pack.partition("@")[0]
        return self.version == earlier.version and (self.pack == earlier.pack or not same_name)


class Upload(NamedTuple):
    sha256: str
    name: str
    reader: Reader
    typed: bool = False
    """Whether it is a log, which people correct by hand."""


class Stored(NamedTuple):
    id: str
    identity: Identity
    source: Upload
    """The file that its rolls came from."""
    removed: bool
    had_these_bytes: bool
    had_this_name: bool


class Placement(NamedTuple):
    status: Status
    match_id: str = ""
    """For a new match: one that it resembles, if any."""
    twins: Sequence[str] = ()
    """Stored matches that turn out to be copies of that one."""


def place(
    upload: Upload, identity: Identity, candidates: Sequence[Stored], present: Container[str]
) -> Placement:
    """`present` has the hashes of this run's files. A log that is still there was not corrected."""
    replaced, kept, similar = [], [], []
    for stored in candidates:
        theirs, both_typed = stored.identity, upload.typed and stored.source.typed
        outdated = not upload.reader.reads_as(stored.source.reader)
        same = stored.had_these_bytes or identity.same_match(theirs)
        alike = same or ((both_typed or outdated) and identity.resembles(theirs))
        edited = both_typed and stored.had_this_name and stored.source.sha256 not in present
        if not (same or (alike and (edited or outdated))):
            similar += [stored.id] * (alike and not stored.removed)
        elif stored.removed:
            return Placement("removed", stored.id)
        elif (
            edited
            or identity.throws > theirs.throws
            or (outdated and stored.source.sha256 == upload.sha256)
            or (outdated and identity.throws >= _NEARLY_AS_LONG * theirs.throws)
        ):
            replaced.append(stored.id)
        else:
            kept.append(stored.id)
    if kept:
        return Placement("duplicate", kept[0], replaced)
    if replaced:
        return Placement("updated", replaced[0], replaced[1:])
    return Placement("new", similar[0] if similar else "")
