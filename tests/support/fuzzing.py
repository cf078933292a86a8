"""Seeded mutation of simulated files, inside their compression as well as outside it.

Only luckstats' own errors may come out, and whatever is read must go through every output.
"""

import io
import json
import random
import re
import zipfile
from base64 import b64decode, b64encode
from collections import Counter, defaultdict
from functools import cache

import openpyxl

import luckstats
from luckstats.cli.games_listing import pack_text
from luckstats.games import packs
from luckstats.league.archive.rows import from_rows, to_rows
from luckstats.luck.audit import audit
from luckstats.luck.audit.evidence import Evidence, evidence_of
from luckstats.luck.audit.ledger import Ledger
from luckstats.model.identity import identify
from luckstats.readers.formats import REPLAY_FORMATS
from luckstats.readers.logs.roll_log.writer import write
from luckstats.report.audit import audit_json
from luckstats.report.match.page import match_page
from luckstats.report.terminal import summary
from tests.support.helpers import ROOT
from tests.support.simulator import bb3, charts
from tests.support.simulator.play import play
from tests.support.simulator.writers import MODULES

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
_TYPED_LOG = b"""coach,kind,dice,target,player,reroll,date,score,ended_turn
Anna,kickoff,7,,,,2026-03-31,0-0
Bert,2d block,1 6,,Blitzer
Bert,block,2,,Blitzer,brawler
Bert,AV,9,9+
Bert,injury,total 12
Bert,casualty,14 3
Bert,GFI,1,,Thrower
Bert,GFI,1,,Thrower,sure feet
Bert,armour,65,9+,Thrower
Bert,injury,10,,,,,,yes
Anna,foul,4 4,7+
Anna,injury,2 3
Anna,block,skull
Anna,armour,6 6,8
Anna,touchdown,,,,,,1-0
"""
_SOCCER_LOG = b"""game: soccer-dice
coach,kind,dice,target,modifier,score
Anna,possession,61,,1,0
Bert,defence,2,,,0
Anna,shot,5,4,,1
Anna,shot,total 9,8+,1
Bert,foul_check,3 4,7
Bert,booking,4
Bert,booking,11
"""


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
    """Each name is as likely as any other, or the boards' many squares would take every turn."""
    for _ in range(rng.choice((1, 1, 3))):
        if not (names := sorted(set(re.findall(rb"<(\w+)>", data)))):
            break
        name = rng.choice(names)
        if not (found := list(re.finditer(rb"<%b>(.*?)</%b>" % (name, name), data))):
            continue
        element = rng.choice(found)
        if rng.random() < 0.3:
            data = (
                data[: element.start()] + rng.choice((b"", element[0] * 2)) + data[element.end() :]
            )
        else:
            content = rng.choice((*_ODD_TEXT, *[rng.choice(found)[1]] * 4))
            data = data[: element.start(1)] + content + data[element.end(1) :]
    return data


def mutate_message(data, rng):
    found = rng.choice(list(re.finditer(rb"(?<=<MessageData>)[^<]+", data)))
    inner = b64decode(b64decode(found[0]))
    inner = (
        mutate_xml(inner, rng) if b"><" in inner.replace(b"></", b"") else mutate_bytes(inner, rng)
    )
    return data[: found.start()] + b64encode(b64encode(inner)) + data[found.end() :]


def mutate_json(document, rng):
    """Each key is as likely as any other. A change's value goes by the name of the change."""
    document = json.loads(json.dumps(document))
    places, pending = defaultdict(list), [("", document)]
    while pending:
        name, node = pending.pop()
        for key in list(node) if isinstance(node, dict) else range(len(node)):
            inner = f"{node.get('modelChangeId')} {key}" if isinstance(node, dict) else f"{name}[]"
            places[inner].append((node, key))
            if isinstance(node[key], dict | list):
                pending.append((inner, node[key]))
    for name in rng.sample(sorted(places), rng.choice((1, 1, 3))):
        node, key = rng.choice(places[name])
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
def seed_files():
    game = play(2)
    game.events[60:] = []
    roll_log = write(luckstats.read(bb3.xml(game)))
    book, workbook = openpyxl.Workbook(), io.BytesIO()
    for line in roll_log.splitlines()[:20]:
        book.active.append(line.split(","))
    book.save(workbook)
    return {
        **{name: module.document(game, module.EDITIONS[-1]) for name, module in MODULES.items()},
        "roll log": roll_log.encode(),
        "typed log": _TYPED_LOG,
        "soccer log": _SOCCER_LOG,
        "workbook": workbook.getvalue(),
        "chart log": charts.log("nfl-dice", 2).encode(),
        "drive log": (ROOT / "replays" / "made-up-drive-log.txt").read_bytes(),
        "pack": (ROOT / "luckstats" / "games" / "packs" / "gridiron.toml").read_bytes(),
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


def _replay(name):
    if not REPLAY_FORMATS[name].is_xml:
        return _packed(MODULES[name].pack, mutate_json)
    inner = mutate_message if name == "bb3" else mutate_xml
    return _packed(MODULES[name].pack, mutate_bytes, mutate_xml, inner, inner)


TARGETS = {
    **{name: _replay(name) for name in REPLAY_FORMATS},
    "roll log": _text,
    "typed log": _text,
    "soccer log": _text,
    "workbook": _packed(bytes, mutate_member),
    "chart log": _text,
    "drive log": _text,
    "pack": _text,
}


def run(target, seeds):
    outcomes = Counter()
    for seed in seeds:
        data = TARGETS[target](seed_files()[target], random.Random(seed))
        try:
            if target == "pack":
                pack_text(packs.parse(data))
            else:
                _use(luckstats.read(data))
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
