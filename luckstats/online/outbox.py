"""Posts that wait on disk until Discord has them, so that an outage or a restart loses none."""

import base64
import json
import time
from pathlib import Path

from luckstats.errors import ReadError
from luckstats.files import read_file, write_file
from luckstats.online.discord import Post

VERSION = 1


class Outbox:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def put(self, post: Post) -> None:
        fields = post._asdict() | {"version": VERSION, "png": base64.b64encode(post.png).decode()}
        write_file(self._folder / f"{time.time_ns()}.json", json.dumps(fields).encode())

    def files(self) -> list[Path]:
        """Oldest first. Delete one once it is posted."""
        return sorted(self._folder.glob("*.json"))


def read_post(file: Path) -> Post:
    try:
        fields = json.loads(read_file(file))
        png = base64.b64decode(fields["png"])
        return Post(fields["key"], fields["text"], png, fields["description"])
    except (ReadError, LookupError, TypeError, ValueError):
        raise ReadError(f"{file}: this waiting post cannot be read; delete the file") from None
