"""Values in FUMBBL's answers, whose types are loose."""

import re
from typing import Any

from luckstats.wording import printable

_LONGEST_NAME = 100


def rows_of(value: object) -> list[dict[str, Any]]:
    return [row for row in value if isinstance(row, dict)] if isinstance(value, list) else []


def number_of(value: object) -> int | None:
    """A number may come as a string."""
    return int(str(value)) if re.fullmatch("[0-9]{1,12}", str(value)) else None


def name_of(row: object) -> str:
    name = row.get("name") if isinstance(row, dict) else None
    return printable(" ".join(name.split())[:_LONGEST_NAME]) if isinstance(name, str) else ""
