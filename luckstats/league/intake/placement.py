"""What a file that was just read is to the matches already stored: new, a copy, or better.

`place` finds the stored match that the file is most like, and the first of `_RULES` that has an
answer decides. When unsure, a rule keeps what is stored and sets the file aside for the admin.
"""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from luckstats.league.archive.register import Candidate, FileRead
from luckstats.model.identity import Identity, Likeness
from luckstats.wording import plural

Status = Literal["new", "updated", "unchanged", "duplicate", "removed", "aside", "failed"]
Override = Literal["replace", "separate"]
"""`--replace` or `--separate`: the file takes the stored match's place, or it is another match."""


class Placement(NamedTuple):
    status: Status
    match_id: str = ""
    """The stored match that the file is, or may be."""
    reason: str = ""
    """Why the admin should look, with {} where that match is named."""
    twins: Sequence[str] = ()
    """The ids of stored matches that turn out to be copies of `match_id`."""


class _Pair(NamedTuple):
    """The new reading beside one stored match."""

    new: FileRead
    stored: Candidate
    likeness: Likeness
    edited: bool
    """Whether the file is a log that took the place of the stored one, under its name."""
    original_is_there: bool
    """Whether the file that the stored match came from still exists, and is not this one."""

    @property
    def old(self) -> FileRead:
        return self.stored.reading

    @property
    def gain(self) -> int:
        return self.new.identity.throws - self.old.identity.throws

    @property
    def from_its_source(self) -> bool:
        return self.new.file.sha256 == self.old.file.sha256

    @property
    def is_known_by_its_bytes(self) -> bool:
        """Two matches can have equal logs, if those have no dice."""
        return self.stored.had_this_path or not self.new.identity.has_no_dice_to_tell

    @property
    def is_its_own_file(self) -> bool:
        return self.from_its_source and self.is_known_by_its_bytes

    @property
    def is_read_better(self) -> bool:
        """Whether another reader or pack has read it, and found something else."""
        new, old = self.new, self.old
        same = (new.checksum, new.identity[:3]) == (old.checksum, old.identity[:3])
        return not same and not new.file.reader.reads_as(old.file.reader)

    def answer(self, status: Status, reason: str = "") -> Placement:
        return Placement(status, self.stored.id, reason)


def place(
    new: FileRead,
    candidates: Sequence[Candidate],
    has_original: Callable[[Candidate], bool],
    override: Override | None = None,
) -> Placement:
    """`has_original` says whether a match's own file is still there, and so wasn't edited."""
    pairs = [_pair(new, stored, has_original) for stored in candidates]
    related = [pair for pair in pairs if pair.likeness != Likeness.NONE]
    related.sort(key=_closeness, reverse=True)
    if not related or (override == "separate" and not related[0].is_its_own_file):
        return Placement("new")
    closest, *others = related
    if override == "replace":
        return _with_twins(closest, others)
    placement = next(answer for rule in _RULES if (answer := rule(closest)))
    if placement.status != "updated":
        return placement
    return _the_admins_choice_stands(closest) or _with_twins(closest, others)


def _pair(new: FileRead, stored: Candidate, has_original: Callable[[Candidate], bool]) -> _Pair:
    old = stored.reading
    is_namesake = new.file.typed and old.file.typed and stored.had_this_name
    is_there = (is_namesake or stored.had_these_bytes) and has_original(stored)
    edited = is_namesake and not is_there
    alike = likeness(new.identity, stored, edited=edited)
    if new.file.sha256 == old.file.sha256:
        alike = Likeness.SAME
    elif stored.had_these_bytes:
        alike = max(alike, Likeness.ALIKE)
    return _Pair(new, stored, alike, edited, is_there)


def likeness(new: Identity, stored: Candidate, *, edited: bool = False) -> Likeness:
    old = stored.reading.identity
    if not stored.removed:
        return new.likeness(old, same_path=edited and stored.had_this_path)
    # Only hashes are left of a removed match.
    same_fixture = old.fixture in (new.fixture, new.mirrored)
    if new.opening == old.opening:
        return Likeness.SAME
    if stored.shares_a_fingerprint or (stored.had_this_path and same_fixture):
        return Likeness.ALIKE
    return Likeness.NONE


def _closeness(pair: _Pair) -> tuple[int, ...]:
    """A file's own match comes first, and a stored match before a removed one."""
    same_path, same_name = pair.stored.had_this_path, pair.new.file.name == pair.old.file.name
    return (
        pair.from_its_source and same_path,
        pair.from_its_source and same_name,
        pair.edited and same_path,
        pair.edited,
        pair.likeness,
        not pair.stored.removed,
    )


def _with_twins(replaced: _Pair, others: Sequence[_Pair]) -> Placement:
    """A correction can show that two stored matches are one. The longest copy then stays."""
    twins = [
        pair
        for pair in others
        if pair.likeness == Likeness.SAME
        and not pair.stored.removed
        and pair.old.identity.played != replaced.old.identity.played  # the admin kept them apart
    ]
    kept = min(twins, key=lambda pair: pair.gain, default=replaced)
    if kept.gain > 0 or kept is replaced:
        return Placement("updated", replaced.stored.id, twins=[pair.stored.id for pair in twins])
    copies = [pair.stored.id for pair in (replaced, *twins) if pair is not kept]
    return Placement("duplicate", kept.stored.id, twins=copies)


def _the_admins_choice_stands(pair: _Pair) -> Placement | None:
    """After --replace, only the chosen file itself updates its match."""
    if not pair.stored.chosen or pair.from_its_source or pair.stored.came_from_this_path:
        return None
    return pair.answer("aside", "it differs from {}, which was chosen with --replace")


def _a_removed_match_stays_out(pair: _Pair) -> Placement | None:
    if not pair.stored.removed:
        return None
    if pair.stored.had_these_bytes and pair.is_known_by_its_bytes:
        return pair.answer("removed")
    return pair.answer("removed", "it looks like {}, which was removed")


def _a_match_follows_its_own_file(pair: _Pair) -> Placement | None:
    """A newer reader or pack knows better, even where it finds fewer throws."""
    if not pair.from_its_source:
        return None
    return pair.answer("updated" if pair.is_read_better else "duplicate")


def _a_replaced_file_stays_replaced(pair: _Pair) -> Placement | None:
    """Reading a replaced file again changes nothing, unless a replay stands in for a lost one."""
    stored = pair.stored
    if not stored.had_these_bytes or stored.came_from_this_path:
        return None
    if stored.chosen or pair.original_is_there or pair.new.file.typed or pair.old.file.typed:
        return pair.answer("duplicate")
    return None


def _an_overlap_proves_nothing(pair: _Pair) -> Placement | None:
    if pair.likeness != Likeness.OVERLAPPING:
        return None
    return pair.answer("aside", "it shares a long run of throws with {}, but the rest differs")


def _an_edit_may_not_lose_rolls(pair: _Pair) -> Placement | None:
    if not pair.edited:
        return None
    if pair.gain >= 0:
        return pair.answer("updated")
    new, old = pair.new.identity.throws, pair.old.identity.throws
    return pair.answer("aside", f"it has {plural(new, 'roll')}, but {{}} has {old:,}")


def _a_replay_outranks_a_log(pair: _Pair) -> Placement | None:
    """A log with more throws than the replay is left to the later rules."""
    new, old = pair.new.file, pair.old.file
    if new.typed and not old.typed and pair.gain <= 0:
        return pair.answer("duplicate")
    if old.typed and not new.typed and pair.gain >= 0:
        return pair.answer("updated")
    return None


def _logs_that_differ_need_the_admin(pair: _Pair) -> Placement | None:
    new, old = pair.new, pair.old
    if not (new.file.typed or old.file.typed):
        return None
    if pair.stored.had_these_bytes and pair.gain <= 0:  # it was weighed when it first came
        return pair.answer("duplicate")
    if pair.likeness != Likeness.SAME:
        return pair.answer("aside", "most of its throws are those of {}, but not all")
    if pair.gain == 0 and new.checksum != old.checksum:
        return pair.answer("aside", "it has the throws of {}, but a name or another cell differs")
    return None


def _the_longer_copy_wins(pair: _Pair) -> Placement:
    better = pair.gain > 0 or (pair.gain == 0 and pair.is_read_better)
    return pair.answer("updated" if better else "duplicate")


_RULES: tuple[Callable[[_Pair], Placement | None], ...] = (
    _a_removed_match_stays_out,
    _a_match_follows_its_own_file,
    _a_replaced_file_stays_replaced,
    _an_overlap_proves_nothing,
    _an_edit_may_not_lose_rolls,
    _a_replay_outranks_a_log,
    _logs_that_differ_need_the_admin,
    _the_longer_copy_wins,
)
