"""`python -m luckstats.fit`."""

import tomllib

import pytest
from click.testing import CliRunner

from luckstats import fit
from luckstats.luck.stakes import fitted_weights, fitting, weigh
from tests.support.helpers import sample_match, slow_but
from tests.support.simulator import fumbbl
from tests.support.simulator.play import play


@pytest.mark.parametrize("matches", slow_but([1, 3], 1))
def test_fitting_writes_weights_that_scoring_can_use(matches, tmp_path, monkeypatch):
    monkeypatch.setattr(fitting, "_ROUNDS", 1)
    for seed in range(matches):
        (tmp_path / f"{seed}.gz").write_bytes(fumbbl.replay(play(seed)))
    output = tmp_path / "weights.toml"
    assert CliRunner().invoke(fit.main, [str(tmp_path), "-o", str(output)]).exit_code == 0
    weights = tomllib.loads(output.read_text("utf-8"))
    assert weights.keys() == fitted_weights().keys()
    assert weights != fitted_weights()
    assert weigh(sample_match(), weights).swing > 0  # the sample's dice favour home


def test_fitting_on_nothing_says_so(tmp_path):
    result = CliRunner().invoke(fit.main, [str(tmp_path), "-o", str(tmp_path / "weights.toml")])
    assert (result.exit_code, list(tmp_path.iterdir())) == (1, [])
    assert "no whole match" in result.output
