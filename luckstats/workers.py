"""Running work in other processes. They are spawned on every system, as Windows requires."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from luckstats.errors import LuckstatsError
from luckstats.wording import printable

Task = TypeVar("Task")
Result = TypeVar("Result")

SPAWN = multiprocessing.get_context("spawn")

_TASKS_PER_WORKER = 4
_MOST_ON_WINDOWS = 61


@dataclass(frozen=True)
class Failure:
    """Why one task gave no result, in words for the user."""

    cause: str

    @classmethod
    def of(cls, error: Exception) -> "Failure":
        if isinstance(error, LuckstatsError):
            return cls(str(error))
        if isinstance(error, MemoryError):
            return cls("there was not enough memory for it")
        what = printable(f"{type(error).__name__}: {error}"[:200])
        return cls(f"it met a bug in luckstats, which we would like to hear of ({what})")


_KILLED = Failure("the process that worked on it was killed, perhaps for lack of memory")


class Workers:
    def __init__(
        self, start: Callable[[], Executor], count: int, death: type[Exception] = BrokenExecutor
    ) -> None:
        """`death` is what a task's future raises when its worker was killed."""
        self._start, self.count, self._death = start, count, death
        self._executor = start()

    def map(
        self, work: Callable[[Task], Result], tasks: Iterable[Task]
    ) -> Iterator[Result | Failure]:
        """In order, with only a few tasks in memory at once. No task's failure stops the rest."""
        waiting: deque[tuple[Task, Future[Result | Failure]]] = deque()
        try:
            for task in tasks:
                waiting.append((task, self._submit(work, task)))
                if len(waiting) > _TASKS_PER_WORKER * self.count:
                    yield from self._next_results(work, waiting)
            while waiting:
                yield from self._next_results(work, waiting)
        finally:
            for _, future in waiting:
                future.cancel()

    def close(self) -> None:
        self._executor.shutdown()

    def _submit(self, work: Callable[[Task], Result], task: Task) -> Future[Result | Failure]:
        try:
            return self._executor.submit(_attempt, work, task)
        except BrokenExecutor as error:  # an earlier task has just killed its worker
            failed: Future[Result | Failure] = Future()
            failed.set_exception(error)
            return failed

    def _next_results(
        self, work: Callable[[Task], Result], waiting: deque[tuple[Task, Future[Result | Failure]]]
    ) -> Iterator[Result | Failure]:
        if not isinstance(waiting[0][1].exception(), self._death):
            yield waiting.popleft()[1].result()
            return
        # A death breaks the whole pool, so the tasks it caught are run alone to find the cause.
        self._restart()
        while waiting:
            task, future = waiting.popleft()
            if future.cancelled() or future.exception():
                future = self._submit(work, task)
            if isinstance(future.exception(), self._death):
                self._restart()
                yield _KILLED
            else:
                yield future.result()

    def _restart(self) -> None:
        self.close()
        self._executor = self._start()


def _attempt(work: Callable[[Task], Result], task: Task) -> Result | Failure:
    try:
        return work(task)
    except Exception as error:
        return Failure.of(error)  # without the traceback, which holds the task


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
        yield Workers(_Inline, 1)
    else:
        start = partial(ProcessPoolExecutor, count, SPAWN, initializer=follow_parent)
        with closing(Workers(start, count)) as local:
            yield local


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
        if not client.nthreads():
            notice = f"the scheduler at {address} has no worker yet; waiting up to a minute for one"
            print(f"luckstats: {printable(notice)}", file=sys.stderr, flush=True)
        try:
            client.wait_for_workers(1, timeout=60)
        except TimeoutError:
            raise LuckstatsError(f"the scheduler at {address} has no workers") from None
        start = partial(client.get_executor, pure=False)
        yield Workers(start, sum(client.nthreads().values()), dask.KilledWorker)


def missing_extra(feature: str, extra: str) -> str:
    return (
        f"{feature} needs luckstats[{extra}]. "
        f'In the luckstats folder, run: pip install ".[{extra}]"'
    )
