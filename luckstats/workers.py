"""Running work in other processes. They are spawned on every system, as Windows requires."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

from luckstats.errors import LuckstatsError

Task = TypeVar("Task")
Result = TypeVar("Result")

SPAWN = multiprocessing.get_context("spawn")

_TASKS_PER_WORKER = 4
_MOST_ON_WINDOWS = 61


@dataclass(frozen=True)
class Workers:
    executor: Executor
    count: int

    def map(self, work: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[Result]:
        """In order, with only a few tasks in memory at once."""
        waiting: deque[Future[Result]] = deque()
        try:
            for task in tasks:
                waiting.append(self.executor.submit(work, task))
                if len(waiting) > _TASKS_PER_WORKER * self.count:
                    yield waiting.popleft().result()
            while waiting:
                yield waiting.popleft().result()
        except BrokenExecutor:
            raise LuckstatsError("a worker process was killed; run the command again") from None
        finally:
            for future in waiting:
                future.cancel()


class _Inline(Executor):
    def submit(self, fn: Callable[..., Result], /, *args: Any, **kwargs: Any) -> Future[Result]:
        future: Future[Result] = Future()
        future.set_result(fn(*args, **kwargs))
        return future


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def workers(jobs: int | None = None, scheduler: str | None = None) -> Iterator[Workers]:
    if scheduler:
        with _cluster(scheduler) as remote:
            yield remote
    elif (count := min(jobs or cores(), _MOST_ON_WINDOWS)) == 1:
        yield Workers(_Inline(), 1)
    else:
        with ProcessPoolExecutor(count, SPAWN, initializer=follow_parent) as executor:
            yield Workers(executor, count)


def follow_parent() -> None:
    """In a worker: leave Ctrl-C to the parent, and stop if the parent is killed."""

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()


@contextmanager
def _cluster(address: str) -> Iterator[Workers]:
    try:
        import distributed
    except ImportError:
        raise LuckstatsError(missing_extra("--scheduler", "cluster")) from None
    dask: Any = distributed
    try:
        client = dask.Client(address, timeout=15)
    except (OSError, ValueError) as error:
        raise LuckstatsError(f"no Dask scheduler answers at {address}: {error}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=60)
        except TimeoutError:
            raise LuckstatsError(f"the scheduler at {address} has no workers") from None
        try:
            yield Workers(client.get_executor(pure=False), sum(client.nthreads().values()))
        except dask.KilledWorker:
            raise LuckstatsError("a Dask worker was killed; run the command again") from None


def missing_extra(feature: str, extra: str) -> str:
    return (
        f"{feature} needs luckstats[{extra}]. "
        f'In the luckstats folder, run: pip install ".[{extra}]"'
    )
