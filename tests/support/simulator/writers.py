"""A writer for each replay format, under each set of rules that it can hold.

A format's writer is the module of its name. It has `document(game, edition)`, `pack(document)`
and `EDITIONS`.
"""

from importlib import import_module
from types import ModuleType
from typing import NamedTuple

import pytest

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
