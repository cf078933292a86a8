"""Where a match belongs: its season, division and round, and where it came from."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from luckstats.errors import ReadError
from luckstats.wording import name_key, printable


def spelling_key(name: str) -> str:
    """Equal for names that differ only in capitals, spacing, or zeros before a number."""
    words = re.findall(r"\d+|[^\d\s]+", name_key(name))
    return " ".join(re.sub(r"^0+(?=\d)", "", word) for word in words)


def round_key(name: str) -> str:
    """Like `spelling_key`, but a bare "3" also equals "Round 3"."""
    spelled = spelling_key(name)
    return f"round {spelled}" if spelled.isdigit() else spelled


def usual_spellings(names: Iterable[str], key_of: Callable[[str], str]) -> dict[str, str]:
    """For each name, the commonest spelling of it. In a tie, capitals win, and then no zeros."""
    counts = Counter(names)
    usual: dict[str, str] = {}
    for name in sorted(counts, key=lambda name: (-counts[name], name.replace("0", "~"))):
        usual.setdefault(key_of(name), " ".join(name.split()))
    return {name: usual[key_of(name)] for name in counts}


PARTS = ("season", "division", "round")

_PLACEHOLDER = re.compile(r"(\{[^{}]*\}|\*)")
_LONGEST = 255  # no folder's name is longer, and it bounds the search for a fit


class Filing(NamedTuple):
    season: str = ""
    division: str = ""
    round: str = ""
    link: str = ""
    """The match's page on the site where it was played."""
    fumbbl_match: int | None = None
    fumbbl_replay: int | None = None
    fumbbl_tournament: int | None = None

    @property
    def group(self) -> tuple[str, ...]:
        """Equal for two filings in one round of one division."""
        return spelling_key(self.season), spelling_key(self.division), round_key(self.round)

    @property
    def where(self) -> str:
        """Such as "North, Round 3"."""
        return ", ".join(filter(None, (self.season, self.division, self.round)))

    def filled_from(self, other: "Filing") -> "Filing":
        """This filing, with its empty fields taken from the other."""
        return Filing._make(ours or theirs for ours, theirs in zip(self, other, strict=True))

    def moved_to(self, other: "Filing") -> "Filing":
        """The other filing, with this one's link and FUMBBL ids wherever it has none."""
        return other.filled_from(self._replace(season="", division="", round=""))


def with_usual_spellings(filings: Mapping[str, Filing]) -> dict[str, Filing]:
    """The filings, with one spelling for each season, division and round."""
    seasons = usual_spellings((each.season for each in filings.values()), spelling_key)
    divisions = usual_spellings((each.division for each in filings.values()), spelling_key)
    rounds = usual_spellings((each.round for each in filings.values()), round_key)
    return {
        match_id: each._replace(
            season=seasons[each.season], division=divisions[each.division], round=rounds[each.round]
        )
        for match_id, each in filings.items()
    }


class FolderPattern:
    """Such as "{division}/Round {round}". A `*` matches any text, which is ignored."""

    def __init__(self, text: str) -> None:
        self.text = text
        named = [piece for piece in _PLACEHOLDER.findall(text) if piece != "*"]
        for piece in named:
            if piece[1:-1] not in PARTS:
                raise ReadError(f"{piece} is none of {{season}}, {{division}} and {{round}}")
            if named.count(piece) > 1:
                raise ReadError(f"{piece} is there twice")
        if not _PLACEHOLDER.search(text) or re.search("[{}]", _PLACEHOLDER.sub("", text)):
            raise ReadError('it must look like "{division}/{round}"')
        self._levels = [_compiled(level) for level in re.split(r"[/\\]", text.strip("/\\"))]

    @property
    def depth(self) -> int:
        """How many folders deep a file must lie."""
        return len(self._levels)

    def of_folders(self, folders: Sequence[str]) -> Filing | None:
        """The filing that the folders name, or None if they don't fit. Deeper ones are ignored."""
        if len(folders) < self.depth:
            return None
        return _fit(self._levels, folders)

    def of_outer_folders(self, folders: Sequence[str]) -> Filing | None:
        """Like `of_folders`, but there may be fewer folders than the pattern has levels."""
        return _fit(self._levels, folders)

    def of_text(self, text: str) -> Filing | None:
        return _fit([_compiled(self.text)], [text])


def natural_order(name: str) -> tuple[list[str], str]:
    """A sort key that puts "Round 2" before "Round 10"."""
    parts = re.split(r"(\d+)", name.casefold())
    return [part.zfill(12) if part.isdigit() else part for part in parts], name


def _compiled(pattern: str) -> re.Pattern[str]:
    def translated(piece: str) -> str:
        if piece == "*":
            return ".*?"
        if piece.startswith("{"):
            return f"(?P<{piece[1:-1]}>.+?)"
        if piece.endswith(" ") and piece[-2:-1].isalpha():  # "Round {round}" fits "Round3"
            return re.escape(piece[:-1]) + r"(?: |(?=\d))"
        return re.escape(piece)

    pieces = "".join(map(translated, _PLACEHOLDER.split(pattern)))
    return re.compile(f"{pieces} *", re.IGNORECASE)


def _fit(patterns: Sequence[re.Pattern[str]], texts: Sequence[str]) -> Filing | None:
    parts: dict[str, str] = {}
    for pattern, text in zip(patterns, texts, strict=False):
        if not (found := pattern.fullmatch(text[:_LONGEST])):
            return None
        parts |= found.groupdict()
    season, division, round = (printable(parts.get(part, "").strip()) for part in PARTS)
    return Filing(season, division, round)
