"""The server as a league site meets it: through its manual, curl, nginx and poor connections."""

import html
import json
import os
import re
import shlex
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from urllib.parse import urlsplit

import httpx
import psutil
import pytest

from luckstats.games import packs
from tests.support.helpers import ROOT, SAMPLE, figures, server
from tests.support.http_requests import get, post, start_upload

MANUAL = (ROOT / "docs" / "server.md").read_text("utf-8")
DOCUMENTED_ADDRESS = "http://127.0.0.1:8000"
NGINX = shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")

pytestmark = pytest.mark.slow
needs_curl = pytest.mark.skipif(not shutil.which("curl"), reason="curl is not installed")
needs_nginx = pytest.mark.skipif(not NGINX, reason="nginx is not installed")


@pytest.fixture(scope="module")
def running():
    with server("--jobs", 1, "--queue", 0, "--max-upload", 12, "--prefix", "/luck") as started:
        yield started
    assert started.log == ""


@pytest.fixture
def url(running):
    wait_for(lambda: post(running.url, "score", b"").status_code != 503)
    return running.url


@pytest.fixture(scope="module")
def proxy(running, tmp_path_factory):
    """nginx, with the manual's own blocks."""
    folder = tmp_path_factory.mktemp("nginx")
    blocks = re.search(r"```nginx\n(.*?)```", MANUAL, re.S)[1]
    blocks = blocks.replace(DOCUMENTED_ADDRESS, running.url)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    uses = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    (folder / "nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; error_log error.log; events {}\n"
        f"http {{ access_log off; {' '.join(f'{use}_temp_path {use};' for use in uses)}\n"
        f"server {{ listen 127.0.0.1:{port}; {blocks} }}}}",
        "utf-8",
    )
    with subprocess.Popen([NGINX, "-p", folder, "-c", "nginx.conf", "-e", "error.log"]) as nginx:
        try:
            wait_for((folder / "nginx.pid").exists)
            yield f"http://127.0.0.1:{port}/luck"
        finally:
            nginx.terminate()


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@contextmanager
def busy(url):
    """Holds the server's only place."""
    with start_upload(url, "Content-Length: 999\r\nExpect: 100-continue") as connection:
        assert connection.recv(100).startswith(b"HTTP/1.1 100")
        yield


def send_whole(url, route, data):
    """An upload whose answer is left for the caller to read, or not."""
    body = b'--b\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\n%b\r\n--b--'
    body %= data
    head = (
        f"POST /v1/{route} HTTP/1.1\r\nHost: x\r\nContent-Length: {len(body)}\r\n"
        "Content-Type: multipart/form-data; boundary=b\r\n\r\n"
    )
    connection = socket.socket()
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    connection.settimeout(60)
    connection.connect(("127.0.0.1", urlsplit(url).port))
    connection.sendall(head.encode() + body)
    return connection


@needs_curl
@pytest.mark.parametrize("through", ["url", pytest.param("proxy", marks=needs_nginx)])
def test_the_manuals_curl_line_outlasts_a_busy_server(through, url, request, tmp_path):
    line = re.search(r"^curl .*", MANUAL, re.M)[0]
    command = shlex.split(line.replace(DOCUMENTED_ADDRESS, request.getfixturevalue(through)))
    shutil.copy(SAMPLE, tmp_path / "final.bbr")
    with busy(url):
        curl = subprocess.Popen([*command, "--noproxy", "*"], cwd=tmp_path, stderr=subprocess.PIPE)
        assert any(b"503" in said for said in curl.stderr)
    curl.communicate(timeout=60)
    assert curl.returncode == 0
    assert json.loads((tmp_path / "score.json").read_bytes()) == figures(SAMPLE)


@needs_nginx
def test_refusals_stay_json_behind_nginx(url, proxy):
    def refusals(mib, times, route="score"):
        answers = [post(proxy, route, bytes(mib * 2**20)) for _ in range(times)]
        return {(answer.status_code, answer.json()["error"]) for answer in answers}

    with busy(url):
        assert refusals(10, times=10) == {(503, "busy")}
    assert refusals(13, times=10) == refusals(34, times=1) == {(413, "too_large")}
    assert refusals(10, times=3, route="misspelt") == {(404, "not_found")}


@pytest.mark.parametrize("through", ["url", pytest.param("proxy", marks=needs_nginx)])
def test_the_prefix_without_its_slash_and_head(through, request):
    base = request.getfixturevalue(through).removesuffix("/luck") + "/luck"
    answer = get(base, follow_redirects=True)
    assert (answer.status_code, answer.url) == (200, f"{base}/")
    assert httpx.head(f"{base}/health", trust_env=False).status_code == 200
    assert f"{base}/v1/score" in get(f"{base}/docs").text


def test_a_client_that_leaves_holds_no_place_for_good(url):
    send_whole(url, "score", SAMPLE.read_bytes()).close()
    wait_for(lambda: post(url, "score", SAMPLE.read_bytes()).status_code == 200)


def impatient_server(**seconds):
    script = (
        "from luckstats.server import run; from luckstats.cli import main\n"
        f"vars(run).update({seconds}); main()"
    )
    return server("--jobs", 1, command=[sys.executable, "-c", script])


def stalled_download(url):
    """A report too large for the system's buffers, of which only the status is read."""
    connection = send_whole(url, "report", b"coach,kind,dice,target\n" + b"A,dodge,4,3\n" * 5000)
    assert connection.recv(12) == b"HTTP/1.1 200"
    return connection


def test_silent_and_stalled_connections_are_closed():
    with impatient_server(SILENT_SECONDS=2, STALLED_SECONDS=2) as started:
        address = ("127.0.0.1", urlsplit(started.url).port)
        with (
            stalled_download(started.url),
            socket.create_connection(address, 30) as silent,
            socket.create_connection(address, 30) as half_a_request,
        ):
            half_a_request.sendall(b"GET /health HT")
            assert (silent.recv(1), half_a_request.recv(1)) == (b"", b"")
            wait_for(lambda: len(psutil.Process(started.pid).net_connections()) == 1)
    assert started.log == ""


def test_it_stops_despite_a_stalled_download_and_upload():
    with (
        impatient_server(STOPPING_SECONDS=1, STALLED_SECONDS=600) as started,
        stalled_download(started.url),
        busy(started.url),
    ):
        started.send_signal(signal.SIGTERM)
        started.wait(30)
    assert started.log == ""


def test_ctrl_c_stops_it_quietly_with_status_0():
    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    try:
        with server("--jobs", 1) as started:
            assert get(f"{started.url}/health").status_code == 200
            started.send_signal(signal.SIGINT)
            assert started.wait(30) == 0
    finally:
        signal.signal(signal.SIGINT, before)
    assert started.log == ""


def cut_down(whole, like):
    if isinstance(like, dict):
        return {name: cut_down(whole[name], part) for name, part in like.items()}
    if isinstance(like, list):
        return [cut_down(*pair) for pair in zip(whole, like, strict=True)]
    return pytest.approx(whole)


@needs_curl
def test_the_example_at_docs_is_true(url, tmp_path):
    page = get(f"{url}/docs").text
    shown = {
        name: html.unescape(text) for name, text in re.findall(r'<pre id="(\w+)">([^<]*)', page)
    }
    (tmp_path / "game.csv").write_text(shown["log"], "utf-8")
    subprocess.run([*shlex.split(shown["request"]), "--noproxy", "*"], cwd=tmp_path, check=True)
    reply = json.loads(shown["reply"])
    assert reply == cut_down(json.loads((tmp_path / "score.json").read_bytes()), reply)
    codes = re.findall(r"^\| \d{3} \| `(\w+)`", MANUAL, re.M)
    assert len(codes) == 7
    assert [name for name in (*codes, *packs.game_names()) if f">{name}<" not in page] == []
