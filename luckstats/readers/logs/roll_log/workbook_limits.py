"""What a workbook would cost to open, counted from its bytes before openpyxl sees them."""

import io
import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from luckstats import limits
from luckstats.errors import ReadError
from luckstats.readers import containers

_LIMITS = {
    "XML tags": limits.WORKBOOK_TAGS,
    "XML attributes": limits.WORKBOOK_ATTRIBUTES,
    "rows": limits.ROLLS,
    "cells": limits.WORKBOOK_CELLS,
    "different texts": limits.WORKBOOK_TEXTS,
    "XML tags outside the cells": limits.WORKBOOK_OTHER_TAGS,
}
_XML_START = re.compile(rb"[\xef\xbb\xbf\xfe\xff\s]*+<")
_TAG_NAME = re.compile(rb"<(?:[^\s<>/:]++:)?+([^\s<>/]++)")
_IN_A_CELL = (b"v", b"f", b"is", b"t")
_TOKEN = re.compile(
    rb"""<(?:
        !--.*?(?:-->|\Z) | \?.*?(?:\?>|\Z) | !\[CDATA\[.*?(?:\]\]>|\Z)  # these can hold a "<"
        | [^<]{%d}
    )"""
    % limits.WORKBOOK_TOKEN_LENGTH,
    re.VERBOSE | re.DOTALL,
)


class Part(NamedTuple):
    """One of the files in a workbook's zip."""

    counts: Counter[str]
    has_formulas: bool


def survey(data: bytes) -> dict[str, Part]:
    """The workbook's parts by name, provided that together they are within the limits."""
    parts = {}
    total: Counter[str] = Counter()
    with containers.open_zip(io.BytesIO(data)) as archive:
        members = archive.infolist()
        limits.enforce(len(members), limits.WORKBOOK_PARTS, "parts in a workbook")
        size = sum(member.file_size for member in members)
        limits.enforce_size(size, limits.TEXT_BYTES, "an inflated workbook")
        for member in members:
            # Without its zero bytes, UTF-16 has the same tags as UTF-8.
            part = _part(containers.read_member(archive, member).replace(b"\0", b""))
            parts[member.filename] = part
            total += part.counts
            _enforce(total)
    return parts


def limit_sheets(sheets: Iterable[Part]) -> None:
    """Several sheets can name the same part, which is then parsed once for each."""
    total: Counter[str] = Counter()
    for sheet in sheets:
        total += sheet.counts
        _enforce(total)
    limits.enforce_size(total["bytes"], limits.TEXT_BYTES, "an inflated workbook")


def _part(content: bytes) -> Part:
    if not _XML_START.match(content):
        return Part(Counter(), has_formulas=False)
    if b"<!DOCTYPE" in content:
        raise ReadError("the workbook has a DOCTYPE; entities are not expanded")
    counts = Counter({"XML tags": content.count(b"<"), "XML attributes": content.count(b"=")})
    _enforce(counts)
    for token in _TOKEN.finditer(content):
        length = token.end() - token.start()
        limits.enforce(length, limits.WORKBOOK_TOKEN_LENGTH, "characters in one XML tag or text")
    tags = Counter(_TAG_NAME.findall(content))
    counts["bytes"] = len(content)
    counts["rows"], counts["cells"] = tags.pop(b"row", 0), tags.pop(b"c", 0)
    counts["different texts"] = tags.pop(b"si", 0)
    has_formulas = b"f" in tags
    for name in _IN_A_CELL:  # each at most once a cell or text
        tags[name] = max(tags[name] - counts["cells"] - counts["different texts"], 0)
    counts["XML tags outside the cells"] = tags.total()
    return Part(counts, has_formulas)


def _enforce(counts: Counter[str]) -> None:
    for unit, limit in _LIMITS.items():
        limits.enforce(counts[unit], limit, f"{unit} in a workbook")
