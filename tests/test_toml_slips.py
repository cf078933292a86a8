"""A slip in a typed TOML file gets its line and its cure."""

import pytest

from luckstats.errors import ReadError
from luckstats.files import parse_toml


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("line", "cure"),
    [
        ("score = \u201c2-0\u201d", "not curly ones"),
        ("knockout = [\u201cCup\u201d]", "not curly ones"),
        ("score = 2-0", "a score, needs quotes"),
        ("away = Away Coach", "a score, needs quotes"),
        ("forfeit = True", "in small letters"),
        ('New Name = ["Old Name"]', "a space needs quotes"),
        ('home = "Again"', "twice under one heading"),
        ("due = 2026-13-01", "such as 2026-01-31"),
        ("due = 14/01/2026", "such as 2026-01-31"),
        ("Spring = 14.1.26  # first day", "such as 2026-01-31"),
        ("due = 14 January 2026", "such as 2026-01-31"),
        ("due = 2026-01-14 x", r"column \d+\)"),
    ],
)
def test_the_message_says_what_to_type(line, cure, end):
    with pytest.raises(ReadError, match=f"at line 2.*{cure}$"):
        parse_toml(f'home = "Home"{end}{line}{end}')
