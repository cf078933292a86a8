"""The rules for a turnover, against the games that say when there was one."""

import pytest

from tests.support.helpers import needs_shared, real, real_names
from tests.support.recorded import activations


@pytest.mark.slow
@needs_shared
@pytest.mark.parametrize("name", [*real_names("bb3"), *real_names("bb2")])
def test_the_rules_find_the_turnovers_that_the_game_states_and_no_others(name):
    judged = list(activations(real(name)))
    assert judged
    for activation, by_the_rules, recorded, _ in judged:
        assert by_the_rules == bool(recorded), activation
        assert recorded is None or recorded.roll is not None
