"""--discord, against a stand-in on loopback."""

import re
import shutil
from pathlib import Path

import pytest

from luckstats.errors import LuckstatsError
from luckstats.online import discord as posting
from luckstats.online import web
from luckstats.report import chat
from tests.support import stand_ins
from tests.support.helpers import SAMPLE, cli, figures, log, unanswered
from tests.support.stand_ins import HANG_UP, TOKEN, Discord, Reply, StandIn, replay, serving

services, unpainted_cards = stand_ins.services, stand_ins.unpainted_cards

GAME = "game.csv"


@pytest.fixture
def discord(services, unpainted_cards):
    Path(GAME).write_text(log("A,dodge,6,4", "B,dodge,1,4"), "utf-8")
    return services.discord


def report(file=GAME, *options):
    """Whatever happens, the page is written and the secret is nowhere."""
    shutil.rmtree("reports", ignore_errors=True)
    result = cli("report", file, "--discord", *options)
    assert list(Path("reports").glob("*.html"))
    assert TOKEN not in result.output
    for path in Path().rglob("*"):
        assert TOKEN not in str(path)
        assert path.is_dir() or TOKEN.encode() not in path.read_bytes()
    return result


def test_a_match_is_posted_once_with_its_card_and_sentences(services):
    discord = services.discord
    Path("game.gz").write_bytes(replay(2, positions=True))
    assert report("game.gz", "--card", "card.png").exit_code == 0
    (message,) = discord.messages
    assert figures(Path("game.gz"))["headline"] in message["content"]
    assert message["file"] == Path("card.png").read_bytes()
    assert message["allowed_mentions"] == {"parse": []}

    rerun = report(shutil.copy("game.gz", "another name.gz"))
    assert (rerun.exit_code, "posted before" in rerun.stderr, len(discord.requests)) == (0, True, 1)
    report("game.gz", "--again")
    report("fumbbl:match/1")
    assert len(discord.messages) == 3
    assert discord.messages[2]["content"].endswith("\n<https://fumbbl.com/p/match?id=1>")


def test_a_thread_is_kept_and_is_a_place_of_its_own(discord, monkeypatch):
    report()
    monkeypatch.setenv(posting.VARIABLE, f"{discord.url}{discord.PATH}?thread_id=7&wait=false")
    report()
    assert discord.requests[1].query == {"thread_id": "7", "wait": "true"}


@pytest.mark.parametrize(
    ("name", "sent"),
    [
        ("Plain Name-2 (home): won 1.5", "Plain Name-2 (home): won 1.5"),
        ("<@123> @everyone", "\\<\\@\u200b123\\> \\@\u200beveryone"),
        ("[a](https://b.example)", "\\[a\\](https\\:\\/\\/b.example)"),
        ("\\*a* _b_ ~~c~~ ||d|| `e`", "\\\\\\*a\\* \\_b\\_ \\~\\~c\\~\\~ \\|\\|d\\|\\| \\`e\\`"),
        (" # a\n# b", "\\# a\\\\u000a# b"),
        ("-# a :skull:", "\\-# a \\:skull:"),
        ("1. a", "1\\. a"),
    ],
)
def test_markup_is_escaped(name, sent):
    assert chat.plain(name) == sent


def test_the_worst_names_stay_text_and_fit(discord):
    home, away = "<@1>*" * 90, "\N{GAME DIE}_" * 200
    Path("a.csv").write_text(log(*[f"{home},dodge,6,4", f"{away},dodge,1,4"] * 9), "utf-8")
    assert report("a.csv").exit_code == 0
    content = discord.messages[0]["content"]
    assert len(content.encode("utf-16-le")) <= 4000
    assert re.findall(r"[<@*_]+", re.sub(r"\\.", "", content)) == ["**", "**"]


def test_it_waits_as_long_as_it_is_told(discord, monkeypatch):
    waits = []
    monkeypatch.setattr(web.time, "time", lambda: 1000.0)
    monkeypatch.setattr(posting.time, "sleep", waits.append)
    used_up = [("X-RateLimit-Remaining", "0"), ("X-RateLimit-Reset-After", "2.5")]
    discord.faults[Discord.PATH] = [
        Reply({"retry_after": 0.5}, 429, [("Retry-After", "1")]),
        Reply(b"<html>", 429, [("Retry-After", "1")]),
        Reply({"id": "1"}, headers=used_up),
    ]
    assert report().exit_code == report(GAME, "--again").exit_code == 0
    assert (waits, len(discord.requests)) == ([0, 0.5, 1, 2.5], 4)


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        (Reply({"retry_after": 1337.0}, 429), "try again in 22 min"),
        (Reply({"code": 10015}, 404), "no longer has this webhook"),
    ],
)
def test_a_long_wait_or_a_dead_webhook_is_not_asked_again(reply, said, discord):
    discord.faults[Discord.PATH] = [reply]
    for _ in range(2):
        result = report()
        assert (result.exit_code, said in result.stderr, len(discord.requests)) == (1, True, 1)


@pytest.mark.parametrize(
    ("replies", "said"),
    [
        ([Reply({"code": 50027, "message": TOKEN}, 401)], "the token is wrong"),
        ([Reply({"code": 220001}, 400)], "thread_id"),
        ([Reply(TOKEN.encode(), 400)], "status 400"),
        ([Reply({"code": 10003}, 404)], "check the thread_id"),
        ([Reply(b"<html>", 404)], "any proxy"),
        ([Reply({"code": 0}, 404)], "status 404"),
        ([Reply({"code": 160005}, 403)], "thread is locked"),
        ([Reply({"code": 200000}, 400)], "AutoMod"),
        ([Reply({"code": 240000}, 400)], "harmful links"),
        ([Reply({"code": 40333}, 403)], "Cloudflare"),
        ([Reply({"retry_after": 0}, 429)] * 4, "slow down"),
    ],
)
def test_a_refused_post_is_sent_by_the_next_run(replies, said, discord):
    discord.faults[Discord.PATH] = list(replies)
    result = report()
    assert (result.exit_code, said in result.stderr) == (1, True)
    assert (report().exit_code, len(discord.messages)) == (0, 1)


@pytest.mark.parametrize("reply", [HANG_UP, *(Reply(status=n) for n in (204, 500, 502, 503, 504))])
def test_a_post_that_may_have_arrived_is_not_sent_again(reply, discord):
    discord.faults[Discord.PATH] = [reply]
    result = report()
    assert (result.exit_code, "did not confirm" in result.stderr) == (1, True)
    assert ("--again" in report().stderr, len(discord.requests)) == (True, 1)


def test_a_refusal_does_not_clear_an_earlier_unconfirmed_post(discord):
    discord.faults[Discord.PATH] = [Reply(status=502), Reply(status=403)]
    assert report().exit_code == report(GAME, "--again").exit_code == 1
    assert ("never confirmed" in report().stderr, len(discord.requests)) == (True, 2)


def test_a_webhook_that_an_earlier_release_gave_up_on_is_tried_again(discord):
    report()
    (notes,) = Path("cache/discord").iterdir()
    (notes / "gone").touch()
    assert (report(GAME, "--again").exit_code, len(discord.messages)) == (0, 2)


def test_no_network_and_no_redirect(discord, monkeypatch):
    with serving(StandIn()) as elsewhere:
        discord.faults[Discord.PATH] = [Reply(status=307, headers=[("Location", elsewhere.url)])]
        assert (report().exit_code, elsewhere.requests) == (1, [])
    with unanswered() as nowhere, monkeypatch.context() as changed:
        changed.setenv(posting.VARIABLE, nowhere + discord.PATH)
        assert "cannot be reached" in report().stderr
    assert (report().exit_code, len(discord.messages)) == (0, 1)


def test_a_missing_address_is_wrong_usage():
    result = cli("report", SAMPLE, "--discord")
    assert (result.exit_code, posting.VARIABLE in result.stderr) == (2, True)


@pytest.mark.parametrize("secret", [TOKEN, f"ftp://127.0.0.1/{TOKEN}"])
def test_a_malformed_address_is_refused_without_quoting_it(secret):
    with pytest.raises(LuckstatsError, match=posting.VARIABLE) as refused:
        posting.Webhook(secret)
    assert TOKEN not in str(refused.value)


@pytest.mark.parametrize("text", ["https://[a", "https://a b/", "https:///a", "https://a:99999/"])
def test_what_is_no_web_address(text):
    assert web.web_address(text) is None
