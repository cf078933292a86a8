import gzip
import json
import subprocess
import sys
import zipfile
import zlib
from base64 import b64encode
from itertools import count

import pytest

import luckstats
from luckstats import limits
from luckstats.readers import containers
from luckstats.readers.formats import REPLAY_FORMATS
from luckstats.readers.recorder import Recorder
from tests.support import fuzzing, oversize
from tests.support.helpers import COMMAND, SAMPLE, SHARED, cli, log, needs_shared
from tests.support.leagues import short_game
from tests.support.oversize import zipped
from tests.support.simulator import bb2, bb3, fumbbl

ENTITIES = (
    b'<?xml version="1.0"?><!DOCTYPE r [<!ENTITY a "aaaa">]><Replay><Date>&a;</Date></Replay>'
)


BAD = {
    "empty": (lambda: b"", "empty"),
    "cut-off bbr": (lambda: SAMPLE.read_bytes()[:4000], "cut off"),
    "cut-off xml": (lambda: bb3.xml(short_game(1))[:9000], "cut off"),
    "cut-off gzip": (lambda: fumbbl.replay(short_game(1))[:900], "cut off"),
    "cut-off json": (lambda: json.dumps(fumbbl.document(short_game(1))).encode()[:900], "cut off"),
    "cut-off zip": (lambda: bb2.replay(short_game(1))[:900], "cut off"),
    "picture": (lambda: b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not a Blood Bowl replay"),
    "prose": (lambda: b"Dear league, my dice are cursed.", "not a Blood Bowl replay"),
    "web page": (lambda: b"<!DOCTYPE html><html></html>", "not a Blood Bowl replay"),
    "other json": (lambda: b'{"game": null}', "not a FUMBBL replay"),
    "hollow replay": (lambda: b"<Replay><ReplayVersion/></Replay>", "two coaches"),
    "empty zip": (zipped, "no replay"),
    "zip of two": (lambda: zipped(dict.fromkeys("ab", SAMPLE.read_bytes())), "2 files"),
    "entities": (lambda: ENTITIES, "entities are not expanded"),
    "deep json": (lambda: b"[" * 200_000, "too deep"),
    "deep xml": (lambda: b"<Replay>" + b"<a>" * 5000 + b"</a>" * 5000 + b"</Replay>", "nesting"),
}
SHARED_OVERSIZE = {
    "carriage-returns.gz": "lines in a log",
    "one-attribute.gz": "one XML tag",
    "far-cells.xlsx": "lines in a log",
    "one-row.xlsx": "cells in a workbook",
    "dotted-key.toml": "dotted key",
}


@pytest.mark.parametrize("case", BAD)
def test_one_line_names_the_file_and_the_cause(case, tmp_path):
    make, cause = BAD[case]
    (path := tmp_path / "upload.bin").write_bytes(make())
    (good := tmp_path / "good.csv").write_text(log("A,rush,2,2"), "utf-8")
    result = cli("score", path, good, "--json")
    (line,) = result.stderr.splitlines()
    assert (result.exit_code, "upload.bin" in line, cause in line) == (1, True, True), line
    assert json.loads(result.stdout)["format"] == "roll-log"


def refusal_within_a_gibibyte(path):
    resource = pytest.importorskip("resource", reason="capping memory needs a POSIX system")

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))

    result = subprocess.run(
        [*COMMAND, "games" if path.suffix == ".toml" else "score", path],
        capture_output=True,
        preexec_fn=cap if sys.platform == "linux" else None,
        timeout=300,
    )
    (line,) = result.stderr.decode().splitlines()
    assert result.returncode == 1
    return line.partition(f"{path.name}: too large: ")[2]


@pytest.mark.parametrize("case", ["long cell", "long name"])
def test_past_a_limit_the_refusal_names_it(case):
    make, limit = oversize.FILES[case]
    with pytest.raises(luckstats.TooLargeError, match=limit):
        luckstats.read(make())


@pytest.mark.parametrize(
    ("limit", "words"), [("XML_STEPS", "steps in a replay"), ("XML_TOKEN_BYTES", "one XML tag")]
)
def test_a_limit_holds_for_boards_that_are_never_read(limit, words, monkeypatch):
    monkeypatch.setattr(limits, limit, 3)
    step = b"<ReplayStep><BoardState>%b</BoardState></ReplayStep>" % (b" " * 600_000)
    with pytest.raises(luckstats.TooLargeError, match=words):
        luckstats.read(b"<Replay><ReplayVersion/>%b</Replay>" % (step * 5))


@pytest.mark.slow
@pytest.mark.parametrize("case", oversize.FILES | oversize.PACKS)
def test_past_a_limit_the_refusal_fits_in_a_gibibyte(case, tmp_path):
    make, limit = (oversize.FILES | oversize.PACKS)[case]
    path = tmp_path / ("pack.toml" if case in oversize.PACKS else "upload.bin")
    path.write_bytes(make())
    assert limit in refusal_within_a_gibibyte(path)


@needs_shared
@pytest.mark.slow
@pytest.mark.parametrize("name", SHARED_OVERSIZE)
def test_the_shared_oversize_files_name_their_limit(name):
    assert SHARED_OVERSIZE[name] in refusal_within_a_gibibyte(SHARED / "cases" / "oversize" / name)


@pytest.mark.slow
def test_the_members_of_inner_zips_are_not_counted(tmp_path):
    inner = zipped({"a": b""})
    outer = zipped(((f"{n}.zip", inner) for n in range(25_001)), zipfile.ZIP_STORED)
    (path := tmp_path / "season.zip").write_bytes(outer)
    with path.open("rb") as file, containers.open_zip(file) as archive:
        assert len(containers.members(archive)) == 25_001
        assert containers.read_member(archive, archive.infolist()[-1]) == inner


def test_a_huge_file_is_refused_unread(tmp_path):
    with (path := tmp_path / "huge").open("wb") as file:
        file.truncate(limits.FILE_BYTES + 1)
    with pytest.raises(luckstats.TooLargeError, match="200 MiB"):
        luckstats.read(path)


@pytest.mark.parametrize(("name", "cause"), [("absent", "no such file"), (".", "folder")])
def test_a_path_that_is_no_file(name, cause, tmp_path):
    result = cli("score", tmp_path / name)
    assert (result.exit_code, cause in result.stderr) == (1, True)


@pytest.mark.parametrize("target", fuzzing.TARGETS)
def test_a_few_mutated_files_are_read_or_refused(target):
    assert fuzzing.run(target, range(4)).total() == 4


@pytest.mark.slow
@pytest.mark.parametrize("target", fuzzing.TARGETS)
def test_mutated_files_are_read_or_refused(target):
    outcomes = fuzzing.run(target, range(120))
    assert outcomes["refused"] > 0
    assert outcomes["read"] > 0


@pytest.mark.slow
@pytest.mark.parametrize("target", [*REPLAY_FORMATS, "roll log"])
@pytest.mark.parametrize("bug", [AttributeError, KeyError, TypeError, ValueError])
def test_the_fuzzing_fails_on_a_bug_planted_in_the_recorder(target, bug, monkeypatch):
    """It strikes only some files, so a reader that called it damage would pass the test above."""
    fuzzing.seed_files()
    match, calls = Recorder.match, count()

    def sometimes_broken(*arguments, **named):
        if next(calls) == 1:
            raise bug("planted")
        return match(*arguments, **named)

    monkeypatch.setattr(Recorder, "match", sometimes_broken)
    with pytest.raises(bug, match="planted"):
        fuzzing.run(target, range(120))


@needs_shared
def test_json_lines_are_foreign_and_not_damaged():
    with pytest.raises(luckstats.ReadError, match="not a Blood Bowl replay, a roll log or"):
        luckstats.read(SHARED / "cases" / "readers" / "json-lines.db")


@pytest.mark.parametrize(
    ("written", "read"), [(b"Jos\xe9", "Jos\ufffd"), (b'Ann", "rating": NaN, "x": "', "Ann")]
)
def test_json_that_is_not_quite_valid_is_forgiven(written, read):
    replay = gzip.decompress(fumbbl.replay(short_game(1, coaches=("NAME", "Bob"))))
    assert luckstats.read(replay.replace(b"NAME", written)).sides[0].coach == read


@pytest.mark.parametrize("spaces", range(4))  # so that some end with padding, and some without
@pytest.mark.parametrize("between", [b"", b"\r\n", b"\xef\xbb\xbf"])
def test_two_replays_joined_together_are_refused_not_read_as_the_first(spaces, between):
    packed = zlib.compress(b"<Replay>%b</Replay>" % (b" " * spaces), level=0)
    assert containers.unwrap(b64encode(packed) + between).startswith(b"<Replay>")
    for joined in (b64encode(packed) + between + b64encode(packed), packed + packed):
        with pytest.raises(luckstats.ReadError, match="several files joined"):
            containers.unwrap(joined)


def test_two_zips_joined_together_are_refused_not_read_as_the_last():
    first, second = zipped({"a": b"<Replay/>"}), zipped({"b": b"<Replay></Replay>"})
    assert containers.unwrap(second) == b"<Replay></Replay>"
    with pytest.raises(luckstats.ReadError, match="several files joined"):
        containers.unwrap(first + second)
