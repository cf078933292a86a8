"""`export`: the tidy tables, against what the simulator played and what a site says."""

import io
import shutil
import zipfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

import luckstats
from luckstats.league.archive.store import Archive
from luckstats.model import Concession
from luckstats.model.identity import Identity
from luckstats.report import export as tidy
from tests.support.helpers import ROOT, cli, log
from tests.support.leagues import batch, spreadsheet, typed_rows, upgrade, write
from tests.support.simulator import events, fumbbl
from tests.support.simulator.play import play
from tests.support.simulator.staging import activations, scenes

TABLES = ("matches", "sides", "drives", "turns", "activations", "plays", "rolls")


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def export(*paths, to="out"):
    return cli("export", *paths, "-o", to, "--jobs", 1)


def table(name, folder="out"):
    return pd.read_csv(Path(folder, f"{name}.csv"), dtype=str, keep_default_na=False)


def written(folder="out"):
    return {file.name: file.read_bytes() for file in Path(folder).iterdir()}


def save(path, home="Home", away="Away", dice="1234"):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    rows = (f"{coach},dodge,{die},3+" for die in dice for coach in (home, away))
    Path(path).write_text(log(*rows), "utf-8")
    return path


@pytest.fixture(scope="module")
def simulated():
    game = play(63)
    match = luckstats.read(fumbbl.replay(game))
    lines = tidy.tables(match, {"match_id": "abc", "round": "Final"})
    return game, match, {n: pd.read_csv(io.BytesIO(tidy.header(n) + lines[n])) for n in TABLES}


def test_every_row_says_which_match_and_whose_it_is(simulated):
    for name, rows in simulated[2].items():
        assert (set(rows.match_id), set(rows["round"])) == ({"abc"}, {"Final"})
        if name != "matches":
            assert set(zip(rows.side, rows.race, strict=True)) == {(0, "Orc"), (1, "Wood Elf")}


def test_the_rows_are_what_was_played(simulated):
    game, _, tables = simulated
    rolls, drives, turns = tables["rolls"], tables["drives"], tables["turns"]
    assert list(tables["activations"][["side", "player", "action", "squares"]].values.tolist()) == [
        [each.player.side, each.player.name, each.action, sum(move.squares for move in moves)]
        for each, moves in activations(scenes(game))
    ]
    assert rolls[["side", "kind"]].values.tolist() == [[t.side, t.kind] for t in game.throws()]
    assert turns[["half", "side", "turn"]].values.tolist() == [
        [e.half, e.side, e.number] for e in game.events if isinstance(e, events.Turn)
    ]
    kickoffs = [e for e in game.events if isinstance(e, events.Kickoff)]
    assert list(drives.side) == [1 - kickoff.kicker.side for kickoff in kickoffs]
    assert tuple((drives.scored_by == side).sum() for side in (0, 1)) == game.score
    assert Counter(turns.drive) == Counter(dict(zip(drives.drive, drives.turns, strict=True)))
    assert tuple(tables["sides"].score) == game.score


def test_a_roll_joins_its_activation_and_its_play(simulated):
    _, match, tables = simulated
    rolls, scored = tables["rolls"], luckstats.to_json(luckstats.score(match))
    own = rolls[rolls.kind.isin(["dodge", "rush", "block", "pickup"])]
    joined = own.merge(tables["activations"], on=["match_id", "activation"])
    assert list(joined.player_y) == list(own.player) != []
    assert rolls[rolls.kind.isin(["kickoff", "ko_recovery"])].activation.isna().all()
    by_play = [list(each.roll) for _, each in rolls.groupby("play")]
    assert by_play == [sorted(each["rolls"]) for each in scored["plays"]]
    assert list(tables["sides"].swing) == pytest.approx(
        [scored["stakes"]["swing"], -scored["stakes"]["swing"]]
    )


def test_a_turns_swing_is_that_of_its_dice(simulated):
    _, match, tables = simulated
    turns, throws = tables["turns"], luckstats.score(match).stakes.throws
    assert list(turns.swing) == pytest.approx(
        [sum(stake.swing for stake in throws if stake.turn == at) for at in range(len(turns))]
    )
    assert tables["drives"].swing.sum() == pytest.approx(tables["matches"].home_swing[0])
    assert turns.swing.sum() == pytest.approx(tables["matches"].home_swing[0])


def test_the_side_that_conceded_is_named(simulated):
    _, match, tables = simulated
    assert tables["matches"].conceded.isna().all()
    gave_up = Concession(side=0, half=2, turn=16, after=len(match.rolls))
    lines = tidy.tables(replace(match, events=(*match.events, gave_up)), {})
    assert list(pd.read_csv(io.BytesIO(tidy.header("matches") + lines["matches"])).conceded) == [0]


def test_a_numbered_round_or_season_is_a_number():
    save("up/2025/007/10/a.csv")
    save("up/2025/007/2/b.csv", "Third", dice="6655")
    Path("up/league.toml").write_text('layout = "{season}/{division}/{round}"', "utf-8")
    export("up")
    sides = pd.read_csv("out/sides.csv").sort_values("round")
    assert list(sides["round"]) == [2, 2, 10, 10]
    assert (set(sides.season), set(sides.division)) == ({2025}, {"'007"})


def test_no_field_of_a_record_is_left_out_and_no_column_goes_unexplained(simulated):
    record = luckstats.to_records(luckstats.score(simulated[1]))[0]
    assert set(record) | {"roll", "activation", "play", "die", "count", "successes"} == set(
        tidy.COLUMNS["rolls"]
    ) - {*("match_id", "game", "season", "division", "round", "team", "race")}
    manual = (ROOT / "docs" / "export.md").read_text("utf-8")
    for name in ("drives", "turns", "activations", "plays"):
        assert [column for column in tidy.COLUMNS[name] if f"`{column}`" not in manual] == []


def test_each_match_is_written_once_and_a_bad_file_is_named():
    shutil.copy(save("in/a.csv"), "in/copy.csv")
    with zipfile.ZipFile("round.zip", "w") as bundle:
        bundle.write("in/a.csv", "a.csv")
        bundle.write(save("b.csv", "Third", dice="6655"), "b.csv")
    Path("in/bad.bbr").write_text("nonsense", "utf-8")
    result = export("in", "round.zip")
    assert (result.exit_code, result.stdout) == (1, "2 matches exported\n")
    assert "bad.bbr" in result.stderr
    assert sorted(written()) == sorted(f"{name}.csv" for name in TABLES)
    assert list(table("rolls").dice) == list("1122334466665555")


def test_a_site_its_uploads_and_both_together_give_the_sites_own_ids_and_rounds():
    save("up/North/Round 1/a.csv", "Old Name")
    save("up/north/Round 2/b.csv", "Third", dice="6655")
    save("up/North/Round 2/c.csv", "Fourth", dice="1155")
    settings = 'layout = "{division}/{round}"\n[coaches]\n"New Name" = ["Old Name"]'
    Path("up/league.toml").write_text(settings, "utf-8")
    batch("up")
    columns = ["home_coach", "division", "round"]

    def same_as_the_site(*paths):
        assert export(*paths).exit_code == 0
        ours = table("matches").set_index("match_id")[columns].to_dict("index")
        site = {row["id"]: {name: row[name] for name in columns} for row in spreadsheet("matches")}
        assert {"home_coach": "New Name", "division": "North", "round": "Round 1"} in site.values()
        return site.items() <= ours.items()

    assert same_as_the_site("site")
    assert same_as_the_site("up")
    save(
        "up/North/Round 1/a.csv", "Old Name", dice="12345"
    )  # corrected, so its dice give another id
    batch("up")
    assert same_as_the_site("site/luckstats.db", save("friendly.csv", "Fifth", dice="2266"))


RULINGS = """
layout = "{round}"
results = [
  { round = 1, home = "B", away = "A", score = "2-0", reason = "Late" },
  { round = 2, home = "A", away = "Zed", score = "0-3", forfeit = true },
]
"""


def test_the_scores_are_the_sites_with_its_rulings(monkeypatch):
    rows = (f"{row},1-0" for row in typed_rows(24))
    write("up/Round 1/a.csv", log(*rows, header="coach,kind,dice,target,score"))
    write("up/league.toml", RULINGS)
    batch("up")
    columns = "home_coach away_coach round home_score away_score home_played_score".split()
    columns += ["away_played_score", "ruled", "forfeit", "reason", "has_file", "winner_side"]
    site = {row["id"]: {name: row[name] for name in columns} for row in spreadsheet("matches")}

    def check(*paths):
        assert export(*paths).exit_code == 0
        assert table("matches").set_index("match_id")[columns].to_dict("index") == site
        sides = table("sides")
        assert list(sides.coach + sides.score + sides.opponent_score) == [
            *("A02", "B20", "A03", "Zed30")
        ]
        assert set(sides.casualties[2:]) | set(sides.actions_p[2:]) == {""}

    for paths in (["site"], ["up"], ["site", "up"], ["site", "up/Round 1/a.csv"]):
        check(*paths)
    export("up/Round 1/a.csv", "--config", "up/league.toml")
    assert len(table("matches")) == 1
    upgrade(monkeypatch)
    check("site")


def test_each_match_is_loaded_once(monkeypatch):
    save("up/a.csv")
    loaded, rows = [], Archive.rows
    monkeypatch.setattr(Archive, "rows", lambda *given: loaded.append(given) or rows(*given))
    export("up")
    assert len(loaded) == 1


@pytest.mark.parametrize("match_id", ["012345678901", "12345e678901"])
def test_an_id_that_looks_like_a_number_is_written_as_it_is(match_id, monkeypatch):
    monkeypatch.setattr(Identity, "ids", lambda identity: iter([match_id]))
    batch(save("a.csv"))
    export("site")
    assert [row["id"] for row in spreadsheet("matches")] == [match_id]
    assert {*table("matches").match_id, *table("rolls").match_id} == {match_id}


def test_names_stay_text_and_numbers_stay_numbers():
    export(save("a.csv", "=1+1", "007"))
    assert list(table("sides").coach) == ["'=1+1", "'007"]
    assert table("rolls").loc[0, ["coach", "dice", "target"]].tolist() == ["'=1+1", "1", "3"]


def test_tables_among_the_replays_are_replaced_and_never_read_as_logs():
    save("in/a.csv")
    export("in", to="in")
    before = written("in")
    for paths in (["in"], ["in/*.csv"]):
        result = export(*paths, to="in")
        assert (result.exit_code, result.stdout) == (0, "1 match exported\n")
    assert written("in") == before


@pytest.mark.parametrize(
    "change", [lambda old: b"my,own\n1,2\n", lambda old: old.replace(b"\r\n", b",notes\r\n", 1)]
)
def test_a_file_of_the_users_stops_the_whole_export(change):
    export(save("a.csv"))
    Path("out/rolls.csv").write_bytes(change(Path("out/rolls.csv").read_bytes()))
    before = written()
    result = export(save("b.csv", "Third"))
    assert (result.exit_code, written()) == (1, before)
    assert "rolls.csv: not written" in result.stderr


def test_a_mistyped_path_leaves_the_last_export():
    export(save("a.csv"))
    before = written()
    assert (export("typo.csv").exit_code, written()) == (1, before)
    assert "give -o a folder" in export("a.csv", to="a.csv").stderr


def test_export_names_the_settings_that_it_found(tmp_path):
    write(tmp_path / "logs" / "game.csv", log(*typed_rows()))
    write(settings := tmp_path / "logs" / "league.toml", 'title = "League"')
    assert (
        f"Settings: {settings}" in cli("export", tmp_path / "logs", "-o", tmp_path / "out").stderr
    )
