"""How the server was asked to run."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Options:
    workers: int
    queue: int
    upload_mib: int
    seconds: float
    origins: tuple[str, ...] = ()
    prefix: str = ""
