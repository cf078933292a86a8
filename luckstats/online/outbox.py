"""Posts that wait on disk until Discord has them, so that an outage or a restart loses none."""

import base64
import json
import time
from collections.abc import Callable
from pathlib import Path

from luckstats.errors import LuckstatsError, ReadError
from luckstats.files import read_file, write_file
from luckstats.online.discord import Post, UnconfirmedError

VERSION = 1


class Outbox:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def put(self, post: Post) -> None:
        fields = post._asdict() | {"version": VERSION, "png": base64.b64encode(post.png).decode()}
        write_file(self._folder / f"{time.time_ns()}.json", json.dumps(fields).encode())

    def send_all(self, send: Callable[[Post], None]) -> list[str]:
        """Oldest first. A post that fails stays for next time. Returns what went wrong."""
        problems = []
        for file in sorted(self._folder.glob("*.json")):
            try:
                post = _read_post(file)
                send(post)
                file.unlink(missing_ok=True)
            except UnconfirmedError as error:
                problems.append(f"{error}. It was: {post.description}")
                break  # in an outage, each post that is tried would be given up in the same way
            except LuckstatsError as error:
                problems.append(str(error))
        return list(dict.fromkeys(problems))


def _read_post(file: Path) -> Post:
    try:
        fields = json.loads(read_file(file))
        png = base64.b64decode(fields["png"])
        return Post(fields["key"], fields["text"], png, fields["description"])
    except (ReadError, LookupError, TypeError, ValueError):
        raise ReadError(f"{file}: this waiting post cannot be read; delete the file") from None
