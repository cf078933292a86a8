"""All that an audit needs of one match, as counts that add up over matches."""

import json
import zlib
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from luckstats.luck.audit.questions import Question, Topic
from luckstats.stats.arrays import Ways

CELL = np.dtype("<i4")

Counts = Sequence[int]


class Evidence(NamedTuple):
    test_game: bool
    coaches: Sequence[str]
    """As the match writes them."""
    faces: Sequence[Counts]
    """In the order of `FACE_SETS`."""
    order: Counts
    """How many throws of two dice were written high die first, and how many low die first."""
    own_faces: Sequence[Sequence[Counts]]
    """For each side: all its d6, its single d6, and its block dice."""
    disagreements: dict[str, int]
    """By kind of roll."""
    questions: Sequence[Question]
    """As they first came up, which is an order that their own dice did not decide."""
    events: Sequence[Ways]
    cells: NDArray[np.int32]
    """Rows of a question's place, an event's place, how often it was thrown and its total score."""

    def to_bytes(self) -> bytes:
        head = json.dumps(self[:-1], separators=(",", ":")).encode()
        return zlib.compress(head + b"\n" + self.cells.tobytes())

    @staticmethod
    def from_bytes(data: bytes) -> "Evidence":
        """Raises `zlib.error` if the bytes were damaged."""
        head, _, cells = zlib.decompress(data).partition(b"\n")
        test_game, coaches, faces, order, own, disagreements, questions, events = json.loads(head)
        return Evidence(
            test_game,
            coaches,
            faces,
            order,
            own,
            disagreements,
            [stored_question(*fields) for fields in questions],
            list(map(tuple, events)),
            np.frombuffer(cells, CELL).reshape(-1, 4),
        )


@lru_cache(maxsize=4096)
def stored_question(topic: str, subject: str, number: int, pack: str) -> Question:
    return Question(Topic(topic), subject, number, pack)
