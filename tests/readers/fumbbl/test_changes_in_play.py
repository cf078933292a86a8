"""Cards that change a player, and actions that a coach changes after declaring them."""

import pytest

from tests.support.fumbbl_scenes import HITTER, VICTIM, acts, block, change, of_kind, played

BEAR = "Gikta's Strength of da Bear"


def hitter_after(*changes):
    match = played(*changes, acts(), *block(3), rules="2016")
    return of_kind(match, "block")[0].position.piece(HITTER)


@pytest.mark.parametrize(("spent_by", "strength"), [(None, 4), ("away", 4), ("home", 2)])
def test_the_bear_lends_strength_and_then_takes_it(spent_by, strength):
    spent = [change("inducementSetDeactivateCard", spent_by, BEAR)] if spent_by else []
    cards = [change("fieldModelAddCard", player, BEAR) for player in (HITTER, VICTIM)]
    assert hitter_after(*cards, *spent).strength == strength


def test_a_card_lends_skills_until_it_is_taken_away():
    added = change("fieldModelAddCard", HITTER, "Force Shield")
    assert hitter_after(added).skills == {"sure_hands", "fend"}
    assert not hitter_after(added, change("fieldModelRemoveCard", HITTER, "Force Shield")).skills


@pytest.mark.parametrize(
    ("declared", "then", "counts"), [("move", "blitzMove", True), ("blitzMove", "block", False)]
)
def test_juggernaut_follows_the_action_played(declared, then, counts):
    match = played(
        acts(action=declared),
        change("actingPlayerSetPlayerId", None, HITTER),
        change("actingPlayerSetPlayerAction", None, then),
        *block(3),
        skills={HITTER: ["Juggernaut"]},
    )
    assert ("juggernaut_blitz" in of_kind(match, "block")[0].detail.skills) == counts
