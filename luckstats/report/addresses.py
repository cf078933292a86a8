"""Where a league site keeps each page."""

from __future__ import annotations

import hashlib
import re
import unicodedata
from typing import TYPE_CHECKING

from luckstats.wording import name_key

if TYPE_CHECKING:
    from luckstats.luck.season import Entrant

PAGE_NAME = re.compile(r"(?:.*-)?[0-9a-f]{12}\.html")
"""Fits the file name of any match's or coach's page."""


def match_path(match_id: str) -> str:
    return f"matches/{match_id}.html"


def coach_path(entrant: Entrant) -> str:
    """Plain ASCII, and a hash so that no two names share a page or spell a Windows device."""
    letters = unicodedata.normalize("NFKD", entrant.coach).encode("ascii", "ignore").decode()
    slug = "-".join(re.findall(r"[a-z0-9]+", letters.lower()))[:40] or "coach"
    digest = hashlib.sha256(f"{entrant.game}\n{name_key(entrant.coach)}".encode()).hexdigest()
    return f"coaches/{slug}-{digest[:12]}.html"
