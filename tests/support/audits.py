"""Audits made in memory, and what they say."""

import html
import random
import re

import luckstats
from luckstats.luck.audit import audit
from luckstats.luck.audit.evidence import count_evidence
from luckstats.luck.audit.ledger import Ledger
from luckstats.report.audit import audit_text
from tests.support.helpers import log


def audited(matches, unread=()):
    ledger = Ledger()
    ledger.add(matches)
    return audit(ledger, unread)


def typed(*rows, game=None, **how):
    """The evidence of a log with these rows."""
    return count_evidence(luckstats.read(log(*rows, **how).encode(), game=game))


def said(result):
    """The terminal's text, without its line breaks."""
    return " ".join(audit_text(result).split())


def text_of(page):
    body = re.sub(r"(?s)<(script|style)\b.*?</\1>", "", page.decode())
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", body)).split())


def fair_log(rng, number):
    """Rows of a coach, a die, and whether it is a reroll. A die under 4 fails."""
    rows = []
    for _ in range(40):
        for coach in (f"Home {number % 3}", f"Away {number % 4}"):
            rows.append([coach, rng.randint(1, 6), ""])
            if rows[-1][1] < 4:
                rows.append([coach, rng.randint(1, 6), "yes"])
    return rows


def roll_sixes(rng, number, rows):
    if number == 7:
        rows[:] = [*[["Home 1", 6, ""]] * 25, *(row for row in rows if "Away" in row[0])]


def write_season(folder, doctor=None, matches=12):
    folder.mkdir()
    rng = random.Random(1)
    for number in range(matches):
        rows = fair_log(rng, number)
        if doctor:
            doctor(rng, number, rows)
        lines = (f"{coach},dodge,{die},4+,{reroll}" for coach, die, reroll in rows)
        text = log(*lines, header="coach,kind,dice,target,reroll")
        (folder / f"{number:02}.csv").write_text(text, "utf-8")
    return folder
