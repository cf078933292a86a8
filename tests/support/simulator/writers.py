"""A writer for each replay format, under each set of rules that it can hold.

A format's writer is the module of its name. It has `document(game, edition)`, `pack(document)`
and `EDITIONS`.
"""

from functools import cache
from importlib import import_module
from types import ModuleType
from typing import NamedTuple

import pytest

import luckstats
from luckstats.readers.formats import REPLAY_FORMATS
from tests.support.simulator.play import play


class Writer(NamedTuple):
    module: ModuleType
    edition: str

    def write(self, game):
        return self.module.pack(self.module.document(game, self.edition))

    def play(self, seed):
        """A match under these rules. In 2020 a defender's Mighty Blow does nothing."""
        return play(seed, defenders_hit_back=self.edition != "2020")


MODULES = {name: import_module(f"tests.support.simulator.{name}") for name in REPLAY_FORMATS}
WRITERS = {
    f"{name} {edition}": Writer(module, edition)
    for name, module in MODULES.items()
    for edition in module.EDITIONS
}
every_format = pytest.mark.parametrize("format", WRITERS)
QUICK_SEED = 63
"""The readers' quick tests share this match, so that each format is written and read once."""


@cache
def read_back(format, seed):
    """A game, which must not be changed, and the match that its file gives."""
    game = WRITERS[format].play(seed)
    return game, luckstats.read(WRITERS[format].write(game))


@cache
def simulated_analysis(seed):
    return luckstats.score(read_back("bb3 2020", seed)[1])
