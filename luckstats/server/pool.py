"""A fixed number of worker processes, each replaced if it dies or overruns.

The standard pool can't stop one task, and one dead worker breaks all of it. Pebble's can stop a
task, but its workers share one pipe, and it breaks for good if a task arrives as an idle one dies.
"""

import asyncio
import queue
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from luckstats.errors import LuckstatsError
from luckstats.workers import SPAWN, follow_parent

_START_SECONDS = 60
_CHECK_SECONDS = 1  # work that nobody wants may run this long: most ends sooner than a restart


class WorkerError(Exception):
    """A worker died, or its task raised something unforeseen."""


class Pool:
    def __init__(self, size: int, seconds: float, warm_up: Callable[[], None]) -> None:
        self._seconds = seconds
        self._workers = [_Worker(warm_up) for _ in range(size)]
        self._idle: queue.SimpleQueue[_Worker] = queue.SimpleQueue()
        for worker in self._workers:
            self._idle.put(worker)
        self._threads = ThreadPoolExecutor(size)

    async def run(self, work: Callable[..., bytes], *arguments: object) -> bytes:
        """Raises what `work` raised if that is ours, else `TimeoutError` or `WorkerError`.

        If this is cancelled, work that is waiting never starts, and work under way is stopped.
        """
        unwanted = threading.Event()
        try:
            return await asyncio.wrap_future(
                self._threads.submit(self._run, work, arguments, unwanted)
            )
        finally:
            unwanted.set()

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)
        for worker in self._workers:
            worker.stop()

    def _run(
        self, work: Callable[..., bytes], arguments: tuple[object, ...], unwanted: threading.Event
    ) -> bytes:
        worker = self._idle.get()
        try:
            return worker.call(work, arguments, self._seconds, unwanted)
        finally:
            self._idle.put(worker)


class _Worker:
    _ready: bool

    def __init__(self, warm_up: Callable[[], None]) -> None:
        self._warm_up = warm_up
        self._start()

    def call(
        self,
        work: Callable[..., bytes],
        arguments: tuple[object, ...],
        seconds: float,
        unwanted: threading.Event,
    ) -> bytes:
        if not self._process.is_alive():
            self._restart()
        try:
            if not self._ready:  # start-up is not held against the first upload
                self._ready = self._receive(_START_SECONDS, threading.Event())
            if unwanted.is_set():
                return b""
            self._pipe.send((work, arguments))
            answer: bytes | Exception = self._receive(seconds, unwanted)
        except (EOFError, OSError) as error:
            self._restart()
            if isinstance(error, TimeoutError):
                raise
            raise WorkerError("a worker process died") from None
        if isinstance(answer, Exception):
            raise type(answer)(*answer.args)  # a copy, so that no cycle keeps the upload alive
        return answer

    def stop(self) -> None:
        self._process.kill()
        self._process.join()
        self._pipe.close()

    def _receive(self, seconds: float, unwanted: threading.Event) -> Any:
        deadline = time.monotonic() + seconds
        while not self._pipe.poll(min(_CHECK_SECONDS, max(deadline - time.monotonic(), 0))):
            if unwanted.is_set() or time.monotonic() >= deadline:
                raise TimeoutError
        return self._pipe.recv()

    def _restart(self) -> None:
        self.stop()
        self._start()

    def _start(self) -> None:
        self._pipe, theirs = SPAWN.Pipe()
        self._process = SPAWN.Process(target=_work, args=(theirs, self._warm_up), daemon=True)
        self._process.start()
        theirs.close()
        self._ready = False


def _work(pipe: Any, warm_up: Callable[[], None]) -> None:
    follow_parent()
    warm_up()
    with suppress(EOFError, OSError):
        pipe.send(True)
        while True:
            pipe.send(_answer(*pipe.recv()))


def _answer(work: Callable[..., bytes], arguments: tuple[object, ...]) -> bytes | Exception:
    try:
        return work(*arguments)
    except LuckstatsError as error:
        return type(error)(str(error))
    except Exception as error:  # its message could quote the upload, so only its type is kept
        return WorkerError(type(error).__name__)
