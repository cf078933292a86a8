"""A skill has one name in every format, since the rules look for it by name."""

import pytest

from luckstats.games.blood_bowl import notation
from luckstats.readers.bb2 import specification as bb2
from luckstats.readers.bb3 import specification as bb3
from tests.support.fumbbl_scenes import HITTER, acts, block, of_kind, played


def fumbbl_skills(*written):
    match = played(acts(), *block(3), skills={HITTER: list(written)})
    return of_kind(match, "block")[0].position.piece(HITTER).skills


def test_blood_bowl_2_and_3_spell_a_skill_alike():
    names = {*bb2.SKILLS.values(), *bb3.SKILLS.values()}
    assert len({name.replace("_", "") for name in names}) == len(names)
    assert bb2.OPTIONAL_SKILLS.issubset(bb2.SKILLS.values())


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("Side Step", bb2.SKILLS[56]),
        ("Sidestep", bb3.SKILLS[56]),
        ("Blood Lust", bb2.SKILLS[84]),
        ("Bloodlust", bb3.SKILLS[103]),
        ("Nurgle's Rot", bb2.SKILLS[82]),
        ("Bone-Head", bb2.SKILLS[31]),
        ("Pogo", bb3.SKILLS[89]),
        ("+AG", bb2.SKILLS[3]),
        ("-AG", "reduced_agility"),
    ],
)
def test_fumbbl_spells_it_so_too(written, name):
    assert fumbbl_skills(written) == {name}


@pytest.mark.parametrize(("typed", "code"), [("side step", 56), ("sidestep", 56), ("pogo", 89)])
def test_a_typed_play_spells_it_so_too(typed, code):
    (part,) = notation.read(f"[{typed}] dodge 3+")
    assert part.skills == {bb3.SKILLS[code]}
