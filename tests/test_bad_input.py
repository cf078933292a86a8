import gzip
import io
import json
import subprocess
import sys
import zipfile
import zlib
from base64 import b64encode

import pytest

import luckstats
from luckstats import limits
from tests import fuzzing
from tests.helpers import COMMAND, SAMPLE, cli, log
from tests.simulator import bb2, bb3, fumbbl
from tests.simulator.play import play

ENTITIES = (
    b'<?xml version="1.0"?><!DOCTYPE r [<!ENTITY a "aaaa">]><Replay><Date>&a;</Date></Replay>'
)


def zipped(**members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def bomb(window):
    stream = zlib.compressobj(1, wbits=window)
    return b"".join(stream.compress(bytes(limits.MIB)) for _ in range(1200)) + stream.flush()


BAD = {
    "empty": (lambda: b"", "empty"),
    "cut-off bbr": (lambda: SAMPLE.read_bytes()[:4000], "cut off"),
    "cut-off xml": (lambda: bb3.xml(play(1))[:9000], "cut off"),
    "cut-off gzip": (lambda: fumbbl.replay(play(1))[:900], "cut off"),
    "cut-off json": (lambda: json.dumps(fumbbl.document(play(1))).encode()[:900], "cut off"),
    "cut-off zip": (lambda: bb2.replay(play(1))[:900], "cut off"),
    "picture": (lambda: b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not a Blood Bowl replay"),
    "prose": (lambda: b"Dear league, my dice are cursed.", "not a Blood Bowl replay"),
    "web page": (lambda: b"<!DOCTYPE html><html></html>", "not a Blood Bowl replay"),
    "other json": (lambda: b'{"game": null}', "not a FUMBBL replay"),
    "hollow replay": (lambda: b"<Replay><ReplayVersion/></Replay>", "two coaches"),
    "empty zip": (zipped, "no replay"),
    "zip of two": (lambda: zipped(a=SAMPLE.read_bytes(), b=SAMPLE.read_bytes()), "2 files"),
    "entities": (lambda: ENTITIES, "entities are not expanded"),
    "deep json": (lambda: b"[" * 200_000, "too deep"),
    "deep xml": (lambda: b"<Replay>" + b"<a>" * 5000 + b"</a>" * 5000 + b"</Replay>", "nesting"),
}
TOO_LARGE = {
    "zlib bomb": (lambda: b64encode(bomb(15)), "inflated"),
    "gzip bomb": (lambda: bomb(31), "inflated"),
    "zip bomb": (lambda: zipped(a=bytes(limits.INFLATED_BYTES + 1)), "inflated"),
    "zip members": (
        lambda: zipped(**{f"f{n}": b"" for n in range(limits.ZIP_MEMBERS + 1)}),
        "members",
    ),
    "many tags": (lambda: gzip.compress(b"<Replay>" + b"<a/>" * 40_000_000, 1), "XML tags"),
    "one huge step": (
        lambda: gzip.compress(b"<Replay><ReplayStep>" + b"<a/>" * 12_000_000, 1),
        "one step",
    ),
    "many values": (lambda: gzip.compress(b"[" + b"[]," * 20_000_000, 1), "JSON values"),
    "many rolls": (lambda: log(*["A,rush,2,2"] * (limits.ROLLS + 1)).encode(), "rolls in a match"),
    "many lines": (lambda: gzip.compress(b"a\n" * 30_000_000, 1), "lines"),
    "long name": (lambda: log("A" * 501 + ",rush,2,2").encode(), "characters in a name"),
}


@pytest.mark.parametrize("case", BAD)
def test_one_line_names_the_file_and_the_cause(case, tmp_path):
    make, cause = BAD[case]
    (path := tmp_path / "upload.bin").write_bytes(make())
    result = cli("score", path, SAMPLE, "--json")
    (line,) = result.stderr.splitlines()
    assert (result.exit_code, "upload.bin" in line, cause in line) == (1, True, True), line
    assert json.loads(result.stdout)["format"] == "bb3"


@pytest.mark.parametrize("case", TOO_LARGE)
def test_past_a_limit_the_refusal_fits_in_a_gibibyte(case, tmp_path):
    resource = pytest.importorskip("resource", reason="capping memory needs a POSIX system")
    make, cause = TOO_LARGE[case]
    (path := tmp_path / "upload.bin").write_bytes(make())

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))

    capped = cap if sys.platform == "linux" else None
    result = subprocess.run(
        [*COMMAND, "score", path], capture_output=True, preexec_fn=capped, timeout=300
    )
    (line,) = result.stderr.decode().splitlines()
    assert (result.returncode, "too large" in line, cause in line) == (1, True, True), line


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
def test_mutated_files_are_read_or_refused(target):
    outcomes = fuzzing.run(target, range(120))
    assert outcomes["refused"] > 0
    assert outcomes["read"] > 0
