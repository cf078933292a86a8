"""The division of each FUMBBL tournament: never unnamed, and never another tournament's."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from luckstats import links
from luckstats.league.filing import Filing, spelling_key

if TYPE_CHECKING:
    from luckstats.online.fumbbl import Played


def division_names(listed: Sequence[Played], stored: Iterable[Filing]) -> dict[int, str]:
    """By the tournament's id. Where two have one name, the newcomers get their ids after it."""
    tournament_of = {link: played.tournament_id for played in listed for link in played.links}
    used_by: defaultdict[int | None, Counter[str]] = defaultdict(Counter)
    owners: defaultdict[str, set[int | None]] = defaultdict(set)
    for filing in stored:
        if filing.division and (ids := links.of_ids(filing.fumbbl_match, filing.fumbbl_replay)):
            # Earlier releases stored no tournament. None is one that this run doesn't list.
            tournament = next(filter(None, map(tournament_of.get, ids)), filing.fumbbl_tournament)
            used_by[tournament][filing.division] += 1
            owners[spelling_key(filing.division)].add(tournament)

    names = {}
    for played in listed:
        if number := played.tournament_id:
            earlier = used_by[number]
            fallback = max(earlier, key=earlier.__getitem__, default=f"Tournament {number}")
            names[number] = played.tournament or fallback
    uses = Counter(map(spelling_key, names.values()))
    for number, name in names.items():
        is_new_twin = uses[spelling_key(name)] > 1 and name not in used_by[number]
        if is_new_twin or f"{name} ({number})" in used_by[number]:
            name += f" ({number})"
        while owners[spelling_key(name)] - {number}:
            name += f" ({number})"
        owners[spelling_key(name)].add(number)
        names[number] = name
    return names
