"""How long work tells its caller of problems and progress, and words a command to paste."""

import os
import shlex
import subprocess
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass

from luckstats.wording import printable, program

Step = Callable[[], None]


@dataclass(frozen=True)
class Listener:
    warn: Callable[[str], None] = lambda message: None
    progress: Callable[[str, int], AbstractContextManager[Step]] = lambda title, total: nullcontext(
        lambda: None
    )


def command(*words: object) -> str:
    """A luckstats command that can be pasted into this system's shell."""
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    return printable(f"{program()} {join(list(map(str, words)))}")
