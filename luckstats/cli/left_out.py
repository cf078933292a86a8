"""What `audit` and `export` say of the files that gave no match of their own."""

from __future__ import annotations

from typing import TYPE_CHECKING

from luckstats.cli.console import say

if TYPE_CHECKING:
    from collections import Counter

    from luckstats.league.intake.placement import Status


def say_what_was_left_out(counts: Counter[Status]) -> None:
    if copies := counts["duplicate"] + counts["unchanged"] + counts["updated"]:
        say(f"Copies of a match already read, counted once: {copies}")
    if counts["removed"]:
        say(f"Left out, as removed from the archive: {counts['removed']}")
