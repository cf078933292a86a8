"""Seeded mutation of simulated files, inside their compression as well as outside it.

Only luckstats' own errors may come out, and whatever is read must go through every output.
"""

import copy
import io
import json
import random
import re
import zipfile
from base64 import b64decode, b64encode
from collections import Counter
from functools import cache

import openpyxl

import luckstats
from luckstats.league.identity import identify
from luckstats.league.rows import from_rows, to_rows
from luckstats.luck.audit import audit
from luckstats.luck.audit.counting import evidence_of
from luckstats.luck.audit.evidence import Evidence
from luckstats.luck.audit.ledger import Ledger
from luckstats.readers.roll_log.writer import write
from luckstats.report.audit import audit_json
from luckstats.report.games import pack_text
from luckstats.report.page import match_page
from luckstats.report.terminal import summary
from luckstats.rules import packs
from tests.helpers import ROOT
from tests.simulator import bb2, bb3, charts, fumbbl
from tests.simulator.play import play

_ODD_TEXT = [
    b"",
    b"0",
    b"-1",
    b"7",
    b"2",
    b"37",
    b"99999999999999999999",
    b"1e9",
    b"x",
    b"\xff",
    b'"',
    b",",
    b"(",
    b"<",
    b"\n",
    b"\\ud800",
]
_ODD_VALUES = [
    None,
    True,
    0,
    -1,
    7,
    2.5,
    10**30,
    float("nan"),
    "",
    "37",
    "x",
    "\ud800",
    [],
    [0],
    [[1]],
    [1, 2, 3, 4],
    {},
    {"a": 1},
]


def mutate_bytes(data, rng):
    for _ in range(rng.choice((1, 1, 2, 5))):
        at, size = rng.randrange(len(data) + 1), rng.choice((1, 2, 8, 200))
        choices = (b"", rng.randbytes(size), data[at : at + size] * 2, rng.choice(_ODD_TEXT))
        data = data[:at] + rng.choice(choices) + data[at + size :]
    return data


def mutate_words(data, rng, pattern=rb"[\w+-]+"):
    """Swap a value for an odd one, or for another of the file's own, keeping the syntax whole."""
    for _ in range(rng.choice((1, 1, 3))):
        if found := list(re.finditer(pattern, data)):
            word = rng.choice(found)
            data = (
                data[: word.start()]
                + rng.choice((*_ODD_TEXT, *[rng.choice(found)[0]] * 8))
                + data[word.end() :]
            )
    return data


def mutate_xml(data, rng):
    if rng.random() < 0.3:
        element = rng.choice(list(re.finditer(rb"<(\w+)>[^<]*</\1>", data)))
        return data[: element.start()] + data[element.end() :]
    return mutate_words(data, rng, rb"(?<=>)[^<]+(?=<)")


def mutate_message(data, rng):
    found = rng.choice(list(re.finditer(rb"(?<=<MessageData>)[^<]+", data)))
    inner = b64decode(b64decode(found[0]))
    inner = (
        mutate_xml(inner, rng) if b"><" in inner.replace(b"></", b"") else mutate_bytes(inner, rng)
    )
    return data[: found.start()] + b64encode(b64encode(inner)) + data[found.end() :]


def mutate_json(document, rng):
    document = copy.deepcopy(document)
    places, pending = [], [document]
    while pending:
        node = pending.pop()
        for key in list(node) if isinstance(node, dict) else range(len(node)):
            places.append((node, key))
            pending += [node[key]] * isinstance(node[key], dict | list)
    for node, key in rng.sample(places, rng.choice((1, 1, 3))):
        node[key] = rng.choice(_ODD_VALUES)
    return document


def mutate_member(data, rng):
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(file, "w") as target:
        chosen = rng.choice([name for name in source.namelist() if "theme" not in name])
        for name in source.namelist():
            content = source.read(name)
            target.writestr(name, mutate_words(content, rng) if name == chosen else content)
    return file.getvalue()


@cache
def _seed_files():
    game = play(2)
    game.events[110:] = []
    roll_log = write(luckstats.read(bb3.xml(game)))
    book, workbook = openpyxl.Workbook(), io.BytesIO()
    for line in roll_log.splitlines()[:20]:
        book.active.append(line.split(","))
    book.save(workbook)
    return {
        "bb3": bb3.xml(game),
        "bb2": bb2.xml(game),
        "fumbbl": fumbbl.document(game, "2025"),
        "roll log": roll_log.encode(),
        "workbook": workbook.getvalue(),
        "chart log": charts.log("nfl-dice", 2).encode(),
        "drive log": (ROOT / "replays" / "made-up-drive-log.txt").read_bytes(),
        "pack": (ROOT / "luckstats" / "rules" / "packs" / "gridiron.toml").read_bytes(),
    }


def _text(data, rng):
    return rng.choice((mutate_bytes, mutate_words, mutate_words))(data, rng)


def _packed(pack, *mutators):
    def mutate(data, rng):
        return (
            mutate_bytes(pack(data), rng)
            if rng.random() < 0.15
            else pack(rng.choice(mutators)(data, rng))
        )

    return mutate


TARGETS = {
    "bb3": _packed(bb3.pack, mutate_bytes, mutate_xml, mutate_message, mutate_message),
    "bb2": _packed(bb2.pack, mutate_bytes, mutate_xml, mutate_xml),
    "fumbbl": _packed(fumbbl.pack, mutate_json),
    "roll log": _text,
    "workbook": _packed(bytes, mutate_member),
    "chart log": _text,
    "drive log": _text,
    "pack": _text,
}


def run(target, seeds):
    outcomes = Counter()
    for seed in seeds:
        data = TARGETS[target](_seed_files()[target], random.Random(seed))
        try:
            pack_text(packs.parse(data)) if target == "pack" else _use(luckstats.read(data))
            outcomes["read"] += 1
        except luckstats.ReadError:
            outcomes["refused"] += 1
        except Exception as error:
            error.add_note(f"fuzzing {target} with seed {seed}")
            raise
    return outcomes


def _use(match):
    analysis = luckstats.score(match)
    json.dumps(luckstats.to_json(analysis), allow_nan=False)
    (summary(analysis) + write(match) + next(identify(match).ids())).encode()
    match_page(analysis, site_root="")
    assert from_rows(to_rows(match)) == match
    ledger = Ledger()
    ledger.add([Evidence.from_bytes(evidence_of(luckstats.score(match)).to_bytes())])
    json.dumps(audit_json(audit(ledger)), allow_nan=False)
