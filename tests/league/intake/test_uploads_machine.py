"""A seeded admin who uploads, edits, renames and removes at random.

Every log is undated and between "A" and "B", so only its dice tell which game it is of.
"""

import os
import shutil
import tempfile
from functools import cache
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    precondition,
    rule,
    run_state_machine_as_test,
)

import luckstats
from luckstats.league import site
from luckstats.league.listener import Listener
from luckstats.league.publish.publisher import Published
from luckstats.workers import workers
from tests.support.helpers import cli, log
from tests.support.leagues import contents, sql, typed_rows, write

PATHS = st.sampled_from([f"uploads/r{n}/{name}.csv" for n in (1, 2) for name in ("final", "cup")])
GAMES = st.integers(1, 3)
EDITS = {
    "whole": lambda rows: rows,
    "cut off": lambda rows: rows[:30],
    "three rows": lambda rows: rows[:3],
    "without its first row": lambda rows: rows[1:],
    "without a middle row": lambda rows: rows[:20] + rows[21:],
    "a slip": lambda rows: [*rows[:5], "B,dodge,6,3", *rows[6:]],
    "a misspelt name": lambda rows: [row.replace("B,", "Bee,") for row in rows],
}


@cache
def dice_of(text):
    return " ".join(str(roll.dice[0]) for roll in luckstats.read(text.encode()).rolls)


class Admin(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.start, self.scratch = Path.cwd(), tempfile.mkdtemp()
        os.chdir(self.scratch)
        self.games, self.barred, self.rolls_removed = {}, {}, {}
        self.given, self.overruled = set(), set()

    def teardown(self):
        try:
            if Path("site/luckstats.db").exists():
                self.the_site_equals_one_made_afresh()
        finally:
            os.chdir(self.start)
            shutil.rmtree(self.scratch)

    def the_site_equals_one_made_afresh(self):
        write("afresh/luckstats.db", Path("site/luckstats.db").read_bytes())
        with workers(1) as pool:
            site.batch([], Path("site"), pool, Listener())
        cli("batch", "-o", "afresh", "--jobs", 1)
        assert contents("site") == contents("afresh")

    def files(self):
        return sorted(Path("uploads").rglob("*.csv"))

    def game_of(self, path):
        return self.games[dice_of(path.read_text("utf-8"))]

    def stored(self):
        """Each game's id and number of rolls. None may be there twice."""
        if not Path("site/luckstats.db").exists():
            return {}
        rows = sql("SELECT match_id, group_concat(dice, ' '), count(*) FROM rolls GROUP BY 1")
        games = {self.games[dice]: (match_id, rolls) for match_id, dice, rolls in rows}
        assert len(games) == len(rows), "a game counts twice"
        return games

    def run(self, paths, **how):
        said = []
        with workers(1) as pool, patch.object(site, "publish", return_value=Published(0, [])):
            summary = site.batch(paths, Path("site"), pool, Listener(said.append), **how)
        assert summary.counts["failed"] == 0
        return summary.counts, "\n".join(said)

    @initialize(path=PATHS, game=GAMES, edit=st.sampled_from(list(EDITS)))
    def start_a_site(self, path, game, edit):
        write("site/league.toml", "match_pages = false")
        write("afresh/league.toml", "match_pages = false")
        self.upload(path, game, edit, then_batch=True)

    @rule(path=PATHS, game=GAMES, edit=st.sampled_from(list(EDITS)), then_batch=st.booleans())
    def upload(self, path, game, edit, then_batch):
        # Three rolls tell of a game only by its start and its names, so game 3 keeps those.
        if edit == "three rows":
            game = 3
        elif edit in ("without its first row", "a misspelt name"):
            game = min(game, 2)
        write(path, text := log(*EDITS[edit](typed_rows(60, game=game))))
        assert self.games.setdefault(dice_of(text), game) == game
        if then_batch:
            self.batch(Path(path))

    @precondition(files)
    @rule(data=st.data(), to=PATHS)
    def rename(self, data, to):
        Path(to).parent.mkdir(exist_ok=True)
        data.draw(st.sampled_from(self.files())).replace(to)

    @rule(path=st.just(Path("uploads")))
    def batch(self, path):
        before = self.stored()
        _, said = self.run([path])
        after = self.stored()
        for game, (_, rolls) in before.items():
            assert after[game][1] >= rolls, "rolls were lost"
        for game in after.keys() & self.barred.keys():
            # Only hashes are left, and those can't match three rolls with a longer log.
            assert [self.rolls_removed[game], after[game][1]].count(3) == 1, (
                "a removed game came back"
            )
            del self.barred[game]
        for file in self.files() if path.is_dir() else [path]:
            game, rolls = self.game_of(file), len(file.read_text("utf-8").splitlines()) - 1
            self.given.add(content := (game, file.read_bytes()))
            if game not in self.barred and str(file) not in said and content not in self.overruled:
                assert after[game][1] >= rolls, "a file was passed over in silence"
        again, _ = self.run([path])
        assert (again["new"], self.stored()) == (0, after)

    @precondition(files)
    @rule(data=st.data())
    def replace(self, data):
        file = data.draw(st.sampled_from(self.files()))
        game, before = self.game_of(file), self.stored()
        self.run([file], override="replace")
        self.barred.pop(game, None)
        self.given.add((game, file.read_bytes()))
        self.overruled |= {content for content in self.given if content[0] == game}
        after = self.stored()
        assert after.pop(game)[1] == len(file.read_text("utf-8").splitlines()) - 1
        assert after == {other: each for other, each in before.items() if other != game}

    @precondition(files)
    @rule(data=st.data())
    def remove(self, data):
        file = data.draw(st.sampled_from(self.files()))
        game, before = self.game_of(file), self.stored()
        try:
            self.take_out(file)
        except luckstats.ReadError:
            assert self.stored() == before
            return
        if game in before:
            self.barred[game], self.rolls_removed[game] = before.pop(game)
        assert self.stored() == before

    @precondition(lambda self: self.barred)
    @rule()
    def undo(self):
        self.take_out(Path(self.barred.popitem()[1]), undo=True)

    def take_out(self, name, **how):
        with workers(1) as pool, patch.object(site, "publish"):
            site.remove([name], Path("site"), pool, Listener(), **how)


@pytest.mark.parametrize(("admins", "steps"), [(1, 8), pytest.param(8, 25, marks=pytest.mark.slow)])
def test_no_game_is_lost_or_counted_twice(admins, steps):
    run_state_machine_as_test(
        Admin,
        settings=settings(phases=["generate"], max_examples=admins, stateful_step_count=steps),
    )
