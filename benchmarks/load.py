"""A bounded load on a server of its own, on loopback: 16 clients and 500 uploads."""

import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import psutil

from benchmarks.shared import Report, seconds
from luckstats.league.archive.database import open_archive
from luckstats.league.intake.reading import Intake
from luckstats.league.listener import Listener
from luckstats.workers import workers
from tests.support.helpers import REAL, figures, server

CLIENTS, UPLOADS, MOST_TRIES = 16, 500, 300
BAD = {422: b"not a replay", 413: bytes(3 * 2**20)}


def reading_rate(paths):
    """Files a second for `batch`'s reading alone, once its workers have started."""
    with workers() as pool, tempfile.TemporaryDirectory() as scratch:

        def read(name):
            with open_archive(Path(scratch, name), write=True) as archive:
                Intake(archive, pool, Listener()).run(paths)

        read("warm-up.db")
        return len(paths) / seconds(lambda: read("timed.db"))


def main(report):
    paths = sorted((REAL / "season").iterdir())[:90]  # each is sent five times
    good = [(path.read_bytes(), figures(path)) for path in paths]
    outcomes, memory, finished = Counter(), {}, threading.Event()

    with (
        server("--max-upload", 2) as running,
        httpx.Client(base_url=running.url, timeout=120, trust_env=False) as client,
    ):

        def resident():
            parent = psutil.Process(running.pid)
            return sum(process.memory_info().rss for process in (parent, *parent.children()))

        def upload(number):
            refusal = list(BAD)[number // 10 % 2] if number % 10 == 9 else None
            data, expected = (
                (BAD[refusal], None) if refusal else good[(number - number // 10) % len(good)]
            )
            for _ in range(MOST_TRIES):
                answer = client.post("/v1/score", files={"file": data})
                if answer.status_code != 503:
                    break
                outcomes["busy"] += 1
                time.sleep(int(answer.headers["retry-after"]))
            if refusal:
                return (
                    "refused"
                    if answer.status_code == refusal and answer.json()["error"]
                    else "wrong"
                )
            return "right" if answer.json() == expected else "wrong"

        def watch_health():
            while not finished.wait(0.2):
                outcomes["unhealthy"] += client.get("/health", timeout=2).status_code != 200

        upload(0)
        with ThreadPoolExecutor(1) as watcher, ThreadPoolExecutor(CLIENTS) as clients:
            health = watcher.submit(watch_health)
            start = time.perf_counter()
            try:
                for done, outcome in enumerate(clients.map(upload, range(UPLOADS)), 1):
                    outcomes[outcome] += 1
                    if done in (100, UPLOADS):
                        memory[done] = resident()
            finally:
                finished.set()
            rate = outcomes["right"] / (time.perf_counter() - start)
            health.result()

    report.row("Good files scored rightly", outcomes["right"], least=450)
    report.row("Bad files refused cleanly", outcomes["refused"], least=50)
    report.row("Busy answers, each retried", outcomes["busy"])
    report.row("Failed health checks", outcomes["unhealthy"], most=0)
    report.row(
        "Scoring rate, divided by `batch`'s reading rate", rate / reading_rate(paths), least=0.7
    )
    report.row(
        "Memory at the end, divided by that after 100 uploads",
        memory[UPLOADS] / memory[100],
        most=1.1,
    )


if __name__ == "__main__":
    with Report() as table:
        main(table)
