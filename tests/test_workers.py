"""No single file ends a batch, whatever it does to the process that reads it."""

import multiprocessing
import operator
import os
import shutil
import sys
import time
import types
from contextlib import suppress
from functools import partial
from unittest.mock import MagicMock

import pytest

from luckstats import links, readers
from luckstats.errors import LuckstatsError, ReadError
from luckstats.workers import TaskFailure, WorkerError, WorkerPool, workers
from tests.support.helpers import SHARED, needs_shared
from tests.support.leagues import run_batch, typed_log, write


def test_a_task_that_kills_its_worker_fails_alone():
    tasks = [partial(os._exit, 1) if n == 3 else partial(pow, n, 2) for n in range(12)]
    with workers(2) as pool:
        results = list(pool.map(operator.call, tasks))
    assert isinstance(results.pop(3), TaskFailure)
    assert results == [n**2 for n in range(12) if n != 3]


def test_ctrl_c_drops_the_tasks_that_have_not_started():
    with suppress(KeyboardInterrupt), workers(2) as pool:
        futures = [pool._executor.submit(time.sleep, 0.1) for _ in range(50)]
        raise KeyboardInterrupt
    assert futures[-1].cancelled()


def test_a_task_that_overruns_or_dies_costs_no_other():
    with WorkerPool(2, seconds=1) as pool:
        slow, dying = pool.submit(time.sleep, 600), pool.submit(os._exit, 1)
        others = [pool.submit(abs, -number) for number in range(4)]
        assert isinstance(slow.exception(), TimeoutError)
        assert isinstance(dying.exception(), WorkerError)
        assert [each.result() for each in others] == [0, 1, 2, 3]


def test_a_worker_that_died_while_idle_is_replaced():
    with WorkerPool(1) as pool:
        first = pool.submit(os.getpid).result()
        (worker,) = (child for child in multiprocessing.active_children() if child.pid == first)
        worker.kill()
        worker.join()
        assert pool.submit(os.getpid).result() != first


def test_only_our_own_errors_keep_their_message():
    with WorkerPool(1) as pool:
        ours, other = pool.submit(links.parse, "fumbbl:match/x"), pool.submit(int, "a secret")
        with pytest.raises(ReadError, match="whole number"):
            ours.result()
        with pytest.raises(WorkerError, match=r"^ValueError$"):
            other.result()


@pytest.mark.parametrize(
    ("error", "words"), [(MemoryError, "not enough memory"), (KeyError, "a bug in luckstats")]
)
def test_a_file_that_exhausts_memory_or_meets_a_bug(error, words, tmp_path, monkeypatch):
    def read(data, **how):
        if data == b"fatal":
            raise error
        return real(data, **how)

    real = readers.read_bytes
    monkeypatch.setattr(readers, "read_bytes", read)
    monkeypatch.chdir(tmp_path)
    write("uploads/a-bad-one", "fatal")
    typed_log("uploads/game.csv")
    result = run_batch("uploads")
    assert (result.exit_code, result.stdout) == (1, "1 new, 0 unchanged, 0 duplicate, 1 failed\n")
    (line,) = (line for line in result.stderr.splitlines() if "a-bad-one" in line)
    assert words in line


@pytest.mark.slow
@needs_shared
def test_the_oversize_files_leave_the_rest_done(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(SHARED / "cases" / "oversize", "uploads")
    typed_log("uploads/the-last.csv")
    result = run_batch("uploads")
    assert result.stdout == "1 new, 0 unchanged, 0 duplicate, 4 failed\n"
    assert "a bug" not in result.stderr


def test_a_cluster_without_workers_says_that_it_is_waiting(monkeypatch, capsys):
    def wait(*_, **__):
        assert "has no worker yet; waiting" in capsys.readouterr().err
        raise TimeoutError

    client = MagicMock(nthreads=dict, wait_for_workers=wait)
    stand_in = types.SimpleNamespace(Client=lambda *_, **__: client)
    monkeypatch.setitem(sys.modules, "distributed", stand_in)
    with pytest.raises(LuckstatsError, match="has no workers"), workers(scheduler="stand-in"):
        pass
