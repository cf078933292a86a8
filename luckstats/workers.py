"""Running work in other processes: the one process pool, and a `map` over it or a Dask cluster."""

import multiprocessing
import os
import queue
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from multiprocessing.process import BaseProcess
from typing import Any, TypeVar

from luckstats.errors import LuckstatsError
from luckstats.wording import printable

Task = TypeVar("Task")
Result = TypeVar("Result")

_SPAWN = multiprocessing.get_context("spawn")  # on every system, as Windows requires
_START_SECONDS = 60
_TASKS_PER_WORKER = 4


class WorkerError(Exception):
    """A worker died, or its task raised something unforeseen."""


class WorkerPool(Executor):
    """Worker processes, each with its own pipe. One that dies or overruns costs only its task.

    The standard pool can't stop one task, and one dead worker breaks all of it. Pebble's workers
    share one pipe, and it breaks for good if a task arrives as an idle one dies.

    A future raises the task's own `LuckstatsError`, `TimeoutError` after `seconds`, or
    `WorkerError`. Workers start when first needed, or at once if there is a `warm_up` to run.
    """

    def __init__(
        self, size: int, seconds: float | None = None, warm_up: Callable[[], object] | None = None
    ) -> None:
        self._workers = [_Worker(seconds, warm_up) for _ in range(size)]
        self._idle: queue.LifoQueue[_Worker] = queue.LifoQueue()
        self._threads = ThreadPoolExecutor(size)  # each waits on one worker's pipe
        for worker in self._workers:
            self._idle.put(worker)
            if warm_up:
                worker.start()

    def submit(self, fn: Callable[..., Result], /, *args: Any, **kwargs: Any) -> Future[Result]:
        return self._threads.submit(self._run, partial(fn, *args, **kwargs))

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._threads.shutdown(cancel_futures=cancel_futures)
        for worker in self._workers:
            worker.stop()

    def _run(self, task: Callable[[], Any]) -> Any:
        worker = self._idle.get()
        try:
            return worker.run(task)
        finally:
            self._idle.put(worker)


class _Worker:
    def __init__(self, seconds: float | None, warm_up: Callable[[], object] | None) -> None:
        self._seconds, self._warm_up = seconds, warm_up
        self._process: BaseProcess | None = None

    def start(self) -> None:
        self.stop()
        self._pipe, theirs = _SPAWN.Pipe()
        process = _SPAWN.Process(target=_run_tasks, args=(theirs, self._warm_up), daemon=True)
        with theirs:
            process.start()
        self._process, self._is_ready = process, False

    def stop(self) -> None:
        if self._process:
            self._process.kill()
            self._process.join()
            self._pipe.close()
            self._process = None

    def run(self, task: Callable[[], Any]) -> Any:
        try:
            if not (self._process and self._process.is_alive()):
                self.start()
            if not self._is_ready:  # starting up doesn't count towards a task's time
                self._is_ready = self._receive(self._seconds and _START_SECONDS)
            self._pipe.send(task)
            result, error = self._receive(self._seconds)
        except TimeoutError:
            self.stop()
            raise
        except (EOFError, OSError):
            self.stop()
            raise WorkerError("a worker process died") from None
        if error:
            raise type(error)(*error.args)  # a copy, so that no cycle keeps the task alive
        return result

    def _receive(self, seconds: float | None) -> Any:
        if not self._pipe.poll(seconds):
            raise TimeoutError
        return self._pipe.recv()


def _run_tasks(pipe: Any, warm_up: Callable[[], object] | None) -> None:
    """The whole life of a worker process."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    if warm_up:
        warm_up()
    with suppress(EOFError, OSError):
        pipe.send(True)
        while True:
            pipe.send(_result_and_error(pipe.recv()))


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _result_and_error(task: Callable[[], object]) -> tuple[object, Exception | None]:
    try:
        return task(), None
    except LuckstatsError as error:
        return None, type(error)(str(error))
    except Exception as error:  # its message could quote an upload, so only its type is kept
        return None, WorkerError(type(error).__name__)


@dataclass(frozen=True)
class TaskFailure:
    """Why one task gave no result, in words for the user."""

    cause: str

    @classmethod
    def of(cls, error: Exception) -> "TaskFailure":
        if isinstance(error, LuckstatsError):
            return cls(str(error))
        if isinstance(error, MemoryError):
            return cls("there was not enough memory for it")
        what = printable(f"{type(error).__name__}: {error}"[:200])
        return cls(f"it met a bug in luckstats, which we would like to hear of ({what})")


_KILLED = TaskFailure("the process that worked on it was killed, perhaps for lack of memory")


class Workers:
    def __init__(self, executor: Executor, count: int, killed_error: type[Exception] = WorkerError):
        """`killed_error` is what a task's future raises when its worker was killed."""
        self._executor, self.count, self._killed_error = executor, count, killed_error

    def map(
        self, work: Callable[[Task], Result], tasks: Iterable[Task]
    ) -> Iterator[Result | TaskFailure]:
        """The results in order, with few tasks in memory at once. A failure stops no other task."""
        waiting: deque[tuple[Task, Future[Result | TaskFailure]]] = deque()

        def next_result() -> Result | TaskFailure:
            task, future = waiting.popleft()
            if isinstance(future.exception(), self._killed_error):
                # Another task may have taken the memory, so this one gets a second try alone.
                wait([other for _, other in waiting])
                future = self._executor.submit(_attempt, work, task)
            was_killed = isinstance(future.exception(), self._killed_error)
            return _KILLED if was_killed else future.result()

        try:
            for task in tasks:
                waiting.append((task, self._executor.submit(_attempt, work, task)))
                if len(waiting) > _TASKS_PER_WORKER * self.count:
                    yield next_result()
            while waiting:
                yield next_result()
        finally:
            for _, future in waiting:
                future.cancel()


def _attempt(work: Callable[[Task], Result], task: Task) -> Result | TaskFailure:
    try:
        return work(task)
    except Exception as error:
        return TaskFailure.of(error)  # without the traceback, which holds the task


class _InThisProcess(Executor):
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
    else:
        count = jobs or cores()
        executor = WorkerPool(count) if count > 1 else _InThisProcess()
        try:
            yield Workers(executor, count)
        finally:
            executor.shutdown(cancel_futures=True)  # Ctrl-C must not wait for the queue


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
        executor = client.get_executor(pure=False)
        yield Workers(executor, sum(client.nthreads().values()), dask.KilledWorker)


def missing_extra(feature: str, extra: str) -> str:
    return (
        f"{feature} needs luckstats[{extra}]. "
        f'In the luckstats folder, run: pip install ".[{extra}]"'
    )
