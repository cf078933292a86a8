"""When to try again what has failed: ever more rarely."""

import time

_FIRST_WAIT_SECONDS = 15.0
_LONGEST_WAIT_SECONDS = 1800.0


class Retry:
    def __init__(self) -> None:
        self._wait, self._due = _FIRST_WAIT_SECONDS, 0.0

    def is_due(self) -> bool:
        return time.monotonic() >= self._due

    def put_off(self) -> None:
        self._due = time.monotonic() + self._wait
        self._wait = min(2 * self._wait, _LONGEST_WAIT_SECONDS)
