"""Saying so when a replay is from a later version of its game than any that we have read."""

import re


def version_notices(game: str, written: str, newest: tuple[int, ...], edition: str) -> list[str]:
    """Only as many of the version's numbers count as `newest` has."""
    numbers = re.findall(r"[0-9]{1,6}", written.strip()[:40])
    if tuple(map(int, numbers[: len(newest)])) <= newest:
        return []
    return [
        f"This replay is from a newer version of {game} ({'.'.join(numbers)}) than luckstats "
        f"knows. It was read under the {edition} rules. If those have changed, some odds may be "
        "wrong."
    ]
