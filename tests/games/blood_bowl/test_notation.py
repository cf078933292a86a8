"""Plays as coaches type them."""

import random

import pytest

from luckstats.games.blood_bowl import notation, play_notes, plays
from luckstats.games.blood_bowl.kinds import CHECKS
from luckstats.games.blood_bowl.plays import Part, Step

SPELLINGS = {
    "3+, 2+, 2+": ["3, 2, 2", "3+ 2+ 2+", "3+,2+x2,", "3+ then 2+ -> 2+", "'3+, 2+ and 2+'"],
    "dodge 3+, rush 2+": ["DODGE 3, GFI", "3+ dodge, Go For It 2+", "dodge3+ go-for-it"],
    "block 2 pow stumble": [
        "2d pow stumble",
        "2DB POW!, defender stumbles",
        "2 dice block stumble or defender down",
        "block 2d pow/ds",
    ],
    "block -2 pow both down": ["-2d pow bd", "2d uphill pow both-down", "\u22122 both down pow"],
    "armour 9+, injury 8+": ["av 9+, inj 8", "Armor 9, injury roll 8+", "foul 9+ injury 8+"],
    "[dodge, loner 3+] dodge 3+ tackle, dodge 2+": [
        "[Loner (3+) Dodge]: dodge 3 vs Tackle, dodge 2",
        "[dodge,loner 3,mighty blow (+1)] dodge 3+ (tackle), dodge 2+",
    ],
    "[sure hands] pickup 3+, pass 4+; [catch] catch 3+": [
        "[sure_hands] pick up 3+, throw 4+ ; [Catch] catch 3;"
    ],
    "[brawler] block 1 pow, blitz 2 pow": [],
}


@pytest.mark.parametrize("clean", SPELLINGS)
def test_each_spelling_reads_as_the_clean_one(clean):
    for typed in (clean, *SPELLINGS[clean]):
        assert notation.write(notation.read(typed)) == clean, typed


def test_every_check_is_read_back():
    for kind in CHECKS:
        play = (Part((Step(kind, 4), Step(kind, 2))),)
        assert notation.read(notation.write(play)) == play


def test_a_target_beyond_the_die_is_written_as_the_face_that_it_needs():
    play = (Part((Step("dodge", 9), Step("rush", 0), Step("armour", 15))),)
    assert notation.write(play) == "dodge 6+, rush 2+, armour 13+"


@pytest.mark.parametrize(
    ("text", "wrong", "says"),
    [
        ("dodge 3+, rsh 2+", "rsh", 'did you mean "rush"'),
        ("[sure feat] gfi", "sure feat", 'did you mean "sure feet"'),
        ("sure feet gfi", "sure feet", "square brackets"),
        ("(dodge) 3+", "(", "square brackets"),
        ("[dodge dodge 3+", "[", 'no "]"'),
        ("[pro 4+] 3+", "4+", "among the skills"),
        ("pass 3+, [catch] catch 3+", "[", "another player"),
        ("2 gfi", "2 gfi", "two things"),
        ("dodge 3+ 3+", "dodge 3+ 3+", "more than one number"),
        ("3+ dodge 2+ rush", "3+ dodge 2+ rush", "commas"),
        ("2d pow av 9+", "2d pow av 9+", "commas"),
        ("dodge 3+ -1", "-1", "only the roll needed"),
        ("dodge", "dodge", "needs the roll"),
        ("2+, 8+", "8+", "too high"),
        ("dodge 1+", "1+", "too low"),
        ("av 19", "19", "2 to 12"),
        ("rush 2+ tackle", "tackle", "only with a dodge"),
        ("block 2", "block 2", "faces"),
        ("block pow", "block pow", "number of dice"),
        ("block 4 pow", "4", "1, 2 or 3"),
        ("2D2", "2", "does not belong"),
        ("cas 10+", "cas", "injury 10+"),
        ("3+,,2+", ",", "no step"),
        ("3+ rr", "rr", "--rerolls"),
        ("322", "322", '"3+, 2+, 2+"'),
        ("av 9+, ko", "ko", "injury 8+"),
        ("2+ x0", "2+ x0", "repeat"),
        ("2+ x30; 3+ x11", "3+ x11", "limit of 40"),
        (" ", "", "no play"),
        ("2" * 2001, "", "2,000"),
    ],
    ids=lambda value: value[:20],
)
def test_a_slip_is_pointed_at(text, wrong, says):
    with pytest.raises(notation.PlayError) as caught:
        notation.read(text)
    assert text[caught.value.start : caught.value.end] == wrong
    assert says in str(caught.value)


@pytest.mark.parametrize("text", ["argue the call 6+", "bribe 6+"])
def test_no_team_reroll_sways_the_referee(text):
    assert plays.chance(notation.read(text), 1, "2025") == pytest.approx(1 / 6)


def test_any_jumble_is_a_play_or_a_slip():
    bits = "dodge block pow both down 2 3+ -2 d x 99 [ ] , , ; loner tackle gfi av ( é ² \0".split()
    rng, read = random.Random(1), 0
    for _ in range(3000):
        text = rng.choice(["", " "]).join(rng.choices(bits, k=rng.randint(1, 5)))
        try:
            play = notation.read(text)
        except notation.PlayError:
            continue
        read += 1
        assert 0 <= plays.bare_chance(play) <= plays.chance(play, 1, "2025") <= 1
    assert read > 50


@pytest.mark.parametrize(
    ("text", "rerolls", "edition", "says"),
    [
        ("[dodge] 3+", 0, "2025", "Dodge does nothing in this play: it rerolls only"),
        ("[dodge] dodge 3+ tackle", 0, "2025", "Tackle stops it"),
        ("[tackle] dodge 3+", 0, "2025", '"dodge 3+ tackle"'),
        ("3+; [loner] 3+", 0, "2025", "Player 2: Loner does nothing"),
        ("[block] 2d pow", 0, "2025", "only the faces that you list"),
        ("[mighty blow] av 8+", 0, "2025", "Mighty Blow does nothing"),
        ("[brawler] blitz 2 pow", 0, "2025", "on a blitz"),
        ("[brawler] 2d pow both down", 0, "2025", "that face will do"),
        ("[brawler] gfi, 2d pow", 0, "2025", 'write "blitz"'),
        ("loner 4+ dodge 3+", 0, "2025", '"[loner]"'),
        ("[pass] pass 3+, catch 3+", 0, "2025", "thrower's skills"),
        ("2d pow push, av 8+", 0, "2025", "a push brings none"),
        ("av 8", 0, "2016", "AV 8"),
        ("av 8+", 1, "2025", "Team rerolls add nothing"),
        ("3+, 3+", 2, "2016", "only one counts"),
    ],
)
def test_what_is_idle_or_doubtful_gets_a_note(text, rerolls, edition, says):
    (note,) = play_notes.notes(notation.read(text), rerolls, edition)
    assert says in note


def test_a_plain_play_gets_no_note():
    play = notation.read("[dodge, loner, pro] dodge 3+, gfi, 2d pow, av 9+; [catch] catch 3+")
    assert play_notes.notes(play, 2, "2025") == []
