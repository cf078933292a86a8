"""What the tests of a league site share. They run in a scratch folder, and build `site` there."""

import csv
import json
import random
import re
import sqlite3
from contextlib import closing
from pathlib import Path
from urllib.parse import unquote

from luckstats.league import tallies
from tests.support.helpers import cli, log
from tests.support.simulator.play import play


def run_batch(*arguments, site="site"):
    return cli("batch", *arguments, "-o", site, "--jobs", 1)


def batch(*arguments, site="site"):
    return run_batch(*arguments, site=site).stdout.strip()


def upgrade(monkeypatch):
    """From now on, luckstats is another release."""
    monkeypatch.setattr(tallies, "source_hash", lambda: "a later release")


def table(name, site="site"):
    return json.loads(Path(site, "tables", f"{name}.json").read_bytes())[name]


def spreadsheet(name, site="site"):
    with Path(site, "tables", f"{name}.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def contents(site="site"):
    files = (
        file for file in Path(site).rglob("*") if file.is_file() and "luckstats." not in file.name
    )
    return {file.relative_to(site).as_posix(): file.read_bytes() for file in files}


def everything(site="site"):
    return contents(site), Path(site, "luckstats.db").read_bytes()


def sql(statement, site="site"):
    with closing(sqlite3.connect(Path(site, "luckstats.db"))) as db, db:
        return db.execute(statement).fetchall()


def dead_links(site):
    pages = list(Path(site).rglob("*.html"))
    links = [
        (page, link)
        for page in pages
        for link in re.findall(r'(?:href|src)="([^"#]+)["#]', page.read_text("utf-8"))
    ]
    assert len(links) > len(pages)
    inside = {file.resolve() for file in Path(site).rglob("*")}
    return [
        (page, link)
        for page, link in links
        if link != "data:," and (page.parent / unquote(link)).resolve() not in inside
    ]


def write(path, content):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(content.encode() if isinstance(content, str) else content)


def short_game(seed, events=60, **how):
    """A whole one takes several times as long to read and to publish."""
    game = play(seed, **how)
    game.events[events:] = []
    return game


def dice_only(seed, events=50, **how):
    """A short game with no positions, which take most of the time to read and to weigh.

    Like a whole match, it has enough throws to be known by them alone.
    """
    return short_game(seed, events, pitch_seed=None, **how)


def typed_rows(rolls=30, slip=None, *, game=1, coaches="AB"):
    """A game's dice are the same every time, and never a 6, but for one mistyped row."""
    dice = random.Random(game).choices("12345", k=rolls)
    return [f"{coaches[n % 2]},dodge,{6 if n == slip else die},3" for n, die in enumerate(dice)]


def typed_log(path, *arguments, **how):
    write(path, log(*typed_rows(*arguments, **how)))
