"""When two names of a season, a division or a round are one, and which spelling is shown."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import combinations

from luckstats.wording import is_slip, key, name_key

_SHORTEST_MISTYPED = 4  # "Group A" and "Group B" are a letter apart, but no slip


def spelling_key(name: str) -> str:
    """Equal for names that differ only in capitals, spacing, or zeros before a number."""
    words = re.findall(r"\d+|[^\d\s]+", name_key(name))
    return " ".join(re.sub(r"^0+(?=\d)", "", word) for word in words)


def round_key(name: str) -> str:
    """A bare "3" is "Round 3" as well."""
    spelled = spelling_key(name)
    return f"round {spelled}" if spelled.isdigit() else spelled


def usual_spellings(names: Iterable[str], key_of: Callable[[str], str]) -> dict[str, str]:
    """For each name, the commonest spelling of it. In a tie, capitals win, and then no zeros."""
    counts = Counter(names)
    usual: dict[str, str] = {}
    for name in sorted(counts, key=lambda name: (-counts[name], name.replace("0", "~"))):
        usual.setdefault(key_of(name), " ".join(name.split()))
    return {name: usual[key_of(name)] for name in counts}


def near_twins(names: Iterable[str], key_of: Callable[[str], str]) -> Iterator[tuple[str, str]]:
    """Pairs with the same numbers, whose words differ only in punctuation or by one slip."""
    by_numbers = defaultdict(list)
    for name in sorted(set(names) - {""}):
        spelled = key_of(name)
        words = re.findall(r"[^\W\d_]+", spelled)
        by_numbers[tuple(re.findall(r"\d+", spelled))].append((name, key(spelled), words))
    for group in by_numbers.values():
        for (first, letters, words), (second, other_letters, other_words) in combinations(group, 2):
            if letters == other_letters or _one_slip_apart(words, other_words):
                yield first, second


def _one_slip_apart(words: list[str], others: list[str]) -> bool:
    if len(words) != len(others):
        return False
    unlike = [pair for pair in zip(words, others, strict=True) if pair[0] != pair[1]]
    if len(unlike) != 1:
        return False
    return min(map(len, unlike[0])) >= _SHORTEST_MISTYPED and is_slip(*unlike[0])
