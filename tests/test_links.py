"""FUMBBL's links as text. Nothing here is fetched."""

import pytest

from luckstats import ReadError, links


@pytest.mark.parametrize(
    ("pasted", "meant"),
    [
        ("https://fumbbl.com/p/match?id=4407782", "match/4407782"),
        (" <HTTP://www.FUMBBL.com/p/match?op=view&amp;id=0042#top>\n", "match/42"),
        ("fumbbl.com/FUMBBL.php?page=match&id=7", "match/7"),
        ("https://fumbbl.com/api/match/get/7?verbose=1", "match/7"),
        ("https://fumbbl.com/ffblive.jnlp?replay=1559380", "replay/1559380"),
        ("https://fumbbl.com/api/replay/get/7/gz", "replay/7"),
        ("https://fumbbl.com/p/group?op=view&group=9&p=tournaments&show=7", "tournament/7"),
        ("https://fumbbl.com/p/group?op=view&group=9&p=tournaments", "group/9"),
        ("https://fumbbl.com/p/team?op=view&team_id=7", "team/7"),
        ("https://fumbbl.com/p/group&group=9&op=view", "group/9"),
        ("https://fumbbl.com/p/group&amp;group=9&amp;p=tournaments&amp;show=7", "tournament/7"),
        ("https://fumbbl.com/p/yearbook?team_id=7", "team/7"),
        ("https://fumbbl.com/p/teamoptions?id=7", "team/7"),
        ("https://fumbbl.com/~Home&Away", "coach/Home&Away"),
        ("https://fumbbl.com/t/7/", "team/7"),
        ("https://fumbbl.com/~Home%20Coach", "coach/Home Coach"),
        ("FUMBBL:Match/7", "match/7"),
        ("fumbbl:coach/Home Coach", "coach/Home Coach"),
    ],
)
def test_what_a_link_is_to(pasted, meant):
    assert links.is_link(pasted)
    assert str(links.parse(pasted)) == f"fumbbl:{meant}"


@pytest.mark.parametrize(
    "text",
    ["4407782", "fumbbl/7.gz", "fumbbl.com.example/p/match?id=7", "https://fumbbl.com@example/"],
)
def test_what_is_no_link(text):
    assert (links.is_link(text), links.how_to_save(text)) == (False, None)


@pytest.mark.parametrize(
    "text",
    ["fumbbl:7", "fumbbl:match/", "fumbbl:match/0", "fumbbl:team/../7", "fumbbl:coach/..",
     "fumbbl:match/\u0667", "https://fumbbl.com/p/blog", "https://fumbbl.com/p/match?id=x"],
)  # fmt: skip
def test_a_malformed_link(text):
    assert links.is_link(text)
    with pytest.raises(ReadError):
        links.parse(text)


def test_a_team_by_its_name_says_which_link_to_use():
    with pytest.raises(ReadError, match=r"team_id=.*fumbbl:team/ID"):
        links.parse("https://fumbbl.com/~Home+Coach/The+Team")


def test_a_match_id_is_never_offered_as_a_replay_id():
    of_replay, of_match = links.how_to_save("fumbbl:replay/7"), links.how_to_save("fumbbl:match/7")
    assert of_replay.address == "https://fumbbl.com/api/replay/get/7/gz"
    assert of_replay.address in of_replay.text
    assert of_match.address is None
    assert "7" not in of_match.text
