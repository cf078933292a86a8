"""Against real servers on loopback."""

import json
import os
import subprocess
import sys
import time

import httpx
import psutil
import pytest

import luckstats
from tests.support.helpers import ROOT, SAMPLE, cli, figures, log, server
from tests.support.http_requests import get, post, start_upload

FRIEND = "https://league.example"


@pytest.fixture(scope="module")
def url():
    with server("--jobs", 1, "--max-upload", 1, "--allow-origin", FRIEND) as running:
        yield running.url


@pytest.mark.slow
def test_it_gives_what_the_command_line_gives(url, tmp_path):
    data = SAMPLE.read_bytes()
    assert post(url, "score", data).json() == json.loads(cli("score", SAMPLE, "--json").stdout)
    cli("report", SAMPLE, "-o", tmp_path / "r", "--card", tmp_path / "c")
    assert post(url, "report", data).content == (tmp_path / "r").read_bytes()
    assert post(url, "card", data).content == (tmp_path / "c").read_bytes()


def test_it_gives_the_figures_and_the_page(url):
    data = log("A,dodge,6,4", "B,dodge,1,4").encode()
    assert post(url, "score", data).json() == figures(data)
    page = luckstats.render_report(luckstats.score(luckstats.read(data)))
    assert post(url, "report", data).content == page


def test_plain_dice_take_a_die_on_every_route(url):
    data = b"3\n20\n7\n"
    wanted = figures(data, die="d20")
    assert post(url, "score", data, params={"die": "d20"}).json() == wanted
    assert post(url, "score", data, params={"die": "d20", "game": "dice"}).json() == wanted
    assert post(url, "report", data, params={"die": "d20"}).status_code == 200
    unnamed = post(url, "score", data)
    assert unnamed.status_code == 422
    assert "?die=" in unnamed.json()["message"]
    for wrong in ({"die": "d1"}, {"die": "banana"}, {"die": "d20", "game": "gridiron"}):
        assert post(url, "score", data, params=wrong).status_code == 400
    paths = httpx.get(f"{url}/openapi.json", trust_env=False).json()["paths"]
    for route in ("score", "report", "card"):
        assert [p["name"] for p in paths[f"/v1/{route}"]["post"]["parameters"]] == ["game", "die"]


def test_a_chart_log_names_a_bundled_pack_and_never_a_file(url):
    data = log("A,hail_mary,5 5,").encode()
    assert post(url, "score", data, params={"game": "gridiron"}).json()["game"] == "gridiron"
    (path,) = (ROOT / "luckstats").rglob("gridiron.toml")
    assert post(url, "score", data, params={"game": str(path)}).status_code == 400


@pytest.mark.parametrize(
    ("data", "status", "error"),
    [(b"oops", 422, "unreadable"), (b"x" * 2**21, 413, "too_large")],
    ids=["bad", "big"],
)
def test_errors_are_json(url, data, status, error):
    answer = post(url, "score", data)
    assert (answer.status_code, answer.json()["error"]) == (status, error)


def test_a_link_is_answered_with_how_to_save_the_replay(url):
    link = "https://fumbbl.com/ffblive.jnlp?replay=7"
    answers = [
        post(url, "score", f"{link}\r\n".encode()),
        httpx.post(f"{url}/v1/score", data={"file": link}, trust_env=False),
        httpx.post(f"{url}/v1/score", params={"url": link}, trust_env=False),
    ]
    assert [answer.status_code for answer in answers] == [422, 400, 400]
    for answer in answers:
        assert "https://fumbbl.com/api/replay/get/7/gz" in answer.json()["message"]


def test_a_missing_field(url):
    assert httpx.post(f"{url}/v1/score", data={"file": "text"}, trust_env=False).status_code == 400


def test_the_limit_holds_while_the_body_streams_in(url):
    part = (
        b'--b\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\n'
        + b"x" * 1_200_000
    )
    with start_upload(url, "Transfer-Encoding: chunked") as connection:
        connection.sendall(b"%x\r\n%b\r\n" % (len(part), part))  # and it never ends
        assert connection.recv(100).startswith(b"HTTP/1.1 413")


def test_a_file_name_stays_text_in_headers(url):
    answer = post(url, "score", log("A,dodge,6,4").encode(), name="../a;b <龍>.bbr")
    assert answer.headers["content-disposition"] == (
        "inline; filename=\"a_b____.json\"; filename*=UTF-8''a%3Bb%20%3C%E9%BE%8D%3E.json"
    )


def test_only_listed_origins_are_allowed(url):
    for origin, allowed in ((FRIEND, FRIEND), ("https://other.example", None)):
        answer = post(url, "score", b"", headers={"Origin": origin})
        assert answer.headers.get("access-control-allow-origin") == allowed


@pytest.mark.slow
def test_a_full_queue_a_dead_worker_and_a_quiet_log(tmp_path):
    with server("--jobs", 1, "--queue", 0, env=os.environ | {"TMPDIR": str(tmp_path)}) as running:
        assert post(running.url, "score", SAMPLE.read_bytes()).status_code == 200
        with start_upload(running.url, "Content-Length: 999\r\nExpect: 100-continue") as connection:
            assert connection.recv(100).startswith(b"HTTP/1.1 100")
            busy = post(running.url, "score", b"")
            assert (busy.status_code, busy.headers["retry-after"], busy.json()["error"]) == (
                503,
                "1",
                "busy",
            )
            assert get(f"{running.url}/health").json()["status"] == "ok"
        (worker,) = (
            c for c in psutil.Process(running.pid).children() if "spawn_main" in str(c.cmdline())
        )
        worker.kill()
        while worker.status() != psutil.STATUS_ZOMBIE or worker.num_threads() > 1:
            time.sleep(0.01)
        secret = (log("Secret Coach,rush,9,2") + "\n" * 1_500_000).encode()
        assert post(running.url, "score", secret[:100]).status_code == 422
        assert post(running.url, "score", secret).status_code == 413
        assert list(tmp_path.iterdir()) == []
    assert running.log == ""


def test_without_the_web_extra_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "python_multipart", None)
    result = cli("serve")
    assert (result.exit_code, 'pip install ".[web]"' in result.stderr) == (1, True)


@pytest.mark.slow
def test_schemathesis_finds_no_server_error(url, tmp_path):
    checks = "not_a_server_error,status_code_conformance,response_schema_conformance"
    command = [
        sys.executable,
        "-m",
        "schemathesis.cli",
        "run",
        f"{url}/openapi.json",
        "--checks",
        checks,
    ]
    options = ["--seed", "1", "--max-examples", "25", "--phases", "coverage,fuzzing"]
    result = subprocess.run(command + options, capture_output=True, encoding="utf-8", cwd=tmp_path)
    assert (result.returncode, "Tested: 4" in result.stdout) == (0, True), (
        result.stdout + result.stderr
    )
