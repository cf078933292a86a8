"""`luckstats odds`."""

import json
import subprocess
import sys

import pytest

from luckstats.report.odds import percent
from tests.support.helpers import ROOT, cli


@pytest.mark.parametrize(
    ("arguments", "chance", "bare"),
    [
        (["2+, 2+"], 25 / 36, 25 / 36),
        (["2+,", "--rerolls", 2, "2+"], (35 / 36) ** 2, 25 / 36),
        (["2+, 2+", "--rerolls", 2, "--edition", 2016], 25 / 27, 25 / 36),
        (["[sure", "hands]", "pickup", "4"], 3 / 4, 1 / 2),
        (["block", "-2", "pow", "both", "down"], 1 / 9, 1 / 9),
        (["-2d push"], 1 / 9, 1 / 9),  # its "h" is no -h
        (["[block] 1d pow"], 1 / 6, 1 / 6),  # its note stays out of the JSON
    ],
)
def test_json(arguments, chance, bare):
    printed = json.loads(cli("odds", *arguments, "--json").stdout)
    assert printed == pytest.approx({"schema": 1, "chance": chance, "bare": bare})


def test_each_step_is_shown_as_it_was_read():
    result = cli("odds", "[block] gfi, 3db pow", "--rerolls", 1)
    assert [" ".join(line.split()) for line in result.stdout.splitlines() if line] == [
        "61.3% to make it, with 1 team reroll (2025 rules).",
        "Step One throw This far",
        "A player with Block:",
        "Rush 2+ 83.3% 97.2%",
        "Block, 3 dice: pow 42.1% 61.3%",
        "With 2 team rerolls: 64.7%",
        "With no skill or reroll: 35.1%",
    ]
    assert "Block does nothing" in result.stderr


@pytest.mark.parametrize("before", ["", "dodge 3+, ", "dodge 3+,\n" * 30])
def test_the_pointer_stands_under_the_slip(before):
    result = cli("odds", f"{before}rsh 2+, \x1b[2J", "--json")
    *_, line, pointer = result.stderr.splitlines()
    assert (result.exit_code, result.stdout) == (2, "")
    assert pointer == " " * line.index("rsh") + "^^^"
    assert len(line) <= 80
    assert "\x1b" not in result.stderr


@pytest.mark.parametrize("options", [["--reroll", 1], ["--rerolls", -1], ["--edition", 2021]])
def test_a_wrong_option_is_refused(options):
    result = cli("odds", "3+", *options)
    assert result.exit_code == 2
    assert options[0] in result.stderr


def test_rounding_makes_nothing_certain_or_impossible():
    shown = [percent(chance) for chance in (0, 1e-9, 0.0004, 0.9999, 1)]
    assert shown == ["0%", "<0.001%", "0.040%", ">99.9%", "100%"]


def test_it_loads_no_heavy_library():
    code = "import sys, luckstats.cli.odds; print({'numpy', 'jinja2', 'lxml'} & set(sys.modules))"
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, cwd=ROOT)
    assert run.stdout.strip() == "set()"
