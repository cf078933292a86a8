"""Posting for a command that keeps running: what fails is kept, and tried again later."""

from pathlib import Path

from luckstats.cli.posting import send
from luckstats.cli.shared import complain
from luckstats.errors import LuckstatsError
from luckstats.online.discord import Post, UnconfirmedError, Webhook
from luckstats.online.outbox import Outbox, read_post
from luckstats.watch.retry import Retry


class Courier:
    def __init__(self, webhook: Webhook, folder: Path) -> None:
        self._webhook, self._outbox, self._retry = webhook, Outbox(folder), Retry()
        self.has_failed = False

    def take(self, post: Post) -> None:
        self._outbox.put(post)
        self._retry = Retry()

    def deliver(self) -> None:
        if not self._retry.is_due():
            return
        problems = []
        for file in self._outbox.files():
            try:
                post = read_post(file)
                send(self._webhook, post)
                file.unlink(missing_ok=True)
            except UnconfirmedError as error:
                problems.append(f"{error}. It was: {post.description}")
                break  # in an outage, each post that is tried would be given up in the same way
            except LuckstatsError as error:
                problems.append(str(error))
        for problem in dict.fromkeys(problems):
            complain(problem)
        self.has_failed = bool(problems)
        if problems:
            self._retry.put_off()
