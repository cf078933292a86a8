"""Against real servers on loopback."""

import asyncio
import json
import os
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import httpx
import psutil
import pytest
from luckstats.server.pool import Pool, WorkerError

from tests.support.helpers import ROOT, SAMPLE, cli, log, server

FRIEND = "https://league.example"


@pytest.fixture(scope="module")
def url():
    with server("--max-upload", 1, "--allow-origin", FRIEND) as running:
        yield running.url


def post(url, route, data, name="game.bbr", **how):
    return httpx.post(
        f"{url}/v1/{route}", files={"file": (name, data)}, timeout=120, trust_env=False, **how
    )


def get(address, **how):
    return httpx.get(address, timeout=120, trust_env=False, **how)


def start_upload(url, headers):
    connection = socket.create_connection(("127.0.0.1", urlsplit(url).port), timeout=60)
    form = "Content-Type: multipart/form-data; boundary=b"
    head = f"POST /v1/score HTTP/1.1\r\nHost: x\r\n{form}\r\n{headers}\r\n\r\n"
    connection.sendall(head.encode())
    return connection


def test_it_gives_what_the_command_line_gives(url, tmp_path):
    data = SAMPLE.read_bytes()
    assert post(url, "score", data).json() == json.loads(cli("score", SAMPLE, "--json").stdout)
    cli("report", SAMPLE, "-o", tmp_path / "r", "--card", tmp_path / "c")
    assert post(url, "report", data).content == (tmp_path / "r").read_bytes()
    assert post(url, "card", data).content == (tmp_path / "c").read_bytes()


def test_a_chart_log_names_a_bundled_pack_and_never_a_file(url):
    data = log("A,hail_mary,5 5,").encode()
    assert post(url, "score", data, params={"game": "gridiron"}).json()["game"] == "gridiron"
    path = ROOT / "luckstats" / "rules" / "packs" / "gridiron.toml"
    assert post(url, "score", data, params={"game": str(path)}).status_code == 400


@pytest.mark.parametrize(
    ("data", "status", "error"),
    [(b"oops", 422, "unreadable"), (b"x" * 2**21, 413, "too_large")],
    ids=["bad", "big"],
)
def test_errors_are_json(url, data, status, error):
    answer = post(url, "score", data)
    assert (answer.status_code, answer.json()["error"]) == (status, error)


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
    answer = post(url, "score", SAMPLE.read_bytes(), name="../a;b <龍>.bbr")
    assert answer.headers["content-disposition"] == (
        "inline; filename=\"a_b____.json\"; filename*=UTF-8''a%3Bb%20%3C%E9%BE%8D%3E.json"
    )


def test_only_listed_origins_are_allowed(url):
    for origin, allowed in ((FRIEND, FRIEND), ("https://other.example", None)):
        answer = post(url, "score", b"", headers={"Origin": origin})
        assert answer.headers.get("access-control-allow-origin") == allowed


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


def test_the_pool_survives_slow_and_dying_work():
    async def scenario(pool):
        slow = asyncio.ensure_future(pool.run(time.sleep, 600))
        await asyncio.sleep(0)
        assert await pool.run(bytes, 2) == b"\0\0"
        with pytest.raises(TimeoutError):
            await slow
        with pytest.raises(WorkerError):
            await pool.run(os._exit, 1)
        assert [await pool.run(bytes, 1) for _ in range(3)] == [b"\0"] * 3

    pool = Pool(2, 2, time.time)
    try:
        # In a thread, since Playwright may hold this one's event loop.
        with ThreadPoolExecutor(1) as thread:
            thread.submit(asyncio.run, scenario(pool)).result()
    finally:
        pool.close()


def test_work_that_nobody_wants_is_stopped_or_never_started(tmp_path):
    async def scenario(pool):
        await pool.run(bytes, 1)
        running = asyncio.ensure_future(pool.run(time.sleep, 600))
        waiting = asyncio.ensure_future(pool.run(os.mkdir, tmp_path / "started"))
        await asyncio.sleep(0.2)
        waiting.cancel()
        running.cancel()
        assert await asyncio.wait_for(pool.run(bytes, 1), 60) == b"\0"

    pool = Pool(1, 90, time.time)
    try:
        with ThreadPoolExecutor(1) as thread:
            thread.submit(asyncio.run, scenario(pool)).result()
    finally:
        pool.close()
    assert list(tmp_path.iterdir()) == []


def test_without_the_web_extra_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "python_multipart", None)
    result = cli("serve")
    assert (result.exit_code, 'pip install ".[web]"' in result.stderr) == (1, True)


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
