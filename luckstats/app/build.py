"""`luckstats app`: the page, the runtime and this package, as files for any static host."""

import gzip
import hashlib
import json
from collections.abc import Callable
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import luckstats
from luckstats import outputs
from luckstats.app import licences, page, sample
from luckstats.app.runtime import parts
from luckstats.errors import LuckstatsError, ReadError
from luckstats.files import cause, delete_file, read_file
from luckstats.in_use import FilesInUse
from luckstats.outputs import FileKind
from luckstats.report.card.painter import png
from luckstats.report.card.picture import GROUND, INK, Picture

_ICON_SIZES = (192, 512)
_PARTS = "parts"

_PART = FileKind("a part of the app", lambda head: head.startswith(b"\x1f\x8b"))
_ICON = FileKind(
    "the app's icon", lambda head: outputs.png_size(head) in [(size, size) for size in _ICON_SIZES]
)
_FILE_KINDS = {
    "index.html": FileKind("the app's page", lambda head: outputs.is_page(head, page.MARK)),
    "sw.js": FileKind("the app's script", lambda head: head.startswith(b'const RELEASE = {"id": ')),
    "manifest.json": FileKind("the app's manifest", lambda head: b'"name": "luckstats"' in head),
    "licences.txt": FileKind(
        "the app's licences", lambda head: licences.OPENING.encode() in head[:50]
    ),
    page.SAMPLE_ADDRESS: FileKind("the app's sample", lambda head: _is_sample(head)),
    **{f"icon-{size}.png": _ICON for size in _ICON_SIZES},
}


def build(folder: Path, cache: Path, notify: Callable[[str], None]) -> int:
    """Write the app, and return its size in bytes."""
    for name, kind in _FILE_KINDS.items():
        outputs.check(folder / name, kind)
    files = _files(cache, notify)
    for name in files.keys() - _FILE_KINDS.keys():
        outputs.check(folder / name, _PART)
    in_use = FilesInUse()
    for name, data in files.items():
        # A browser caches the files when sw.js changes, so write that only if all the rest were.
        if name != "sw.js" or not in_use.paths:
            with in_use.skip():
                outputs.write(folder / name, data, _FILE_KINDS.get(name, _PART))
    in_use.raise_if_any()  # an old page still needs its old parts
    for file in (folder / _PARTS).glob("*-????????????.bin"):
        if f"{_PARTS}/{file.name}" not in files and _is_old_part(file):
            with in_use.skip():
                delete_file(file)
    in_use.raise_if_any()
    return sum(map(len, files.values()))


def _is_old_part(file: Path) -> bool:
    """Whether a build wrote this file: it is empty, or its name ends in its content's hash."""
    try:
        data = read_file(file)
    except ReadError:
        return False
    return not data or file.stem.endswith(_digest(data))


def _is_sample(head: bytes) -> bool:
    """Whether a file is the sample, judged by its coaches, since its bytes vary by release."""
    try:
        found, ours = luckstats.read(head), luckstats.read(page.SAMPLE)
    except ReadError:
        return False
    return [side.coach for side in found.sides] == [side.coach for side in ours.sides]


def _files(cache: Path, notify: Callable[[str], None]) -> dict[str, bytes]:
    """The app's files by name, in writing order: each comes after the files that it refers to."""
    files, listed = {}, {}
    unpacked = parts(cache, notify)
    unpacked["sample"] = sample.answer(unpacked["plotly"])
    for name, data in unpacked.items():
        # Gzipped here, and not named .gz, so that no host needs to compress or tries to unpack.
        packed = gzip.compress(data, compresslevel=7, mtime=0)
        address = f"{_PARTS}/{name}-{_digest(packed)}.bin"
        files[address] = packed
        listed[name] = {"address": address, "size": len(packed)}
    files[page.SAMPLE_ADDRESS] = page.SAMPLE.read_bytes()
    files |= {f"icon-{size}.png": _icon(size) for size in _ICON_SIZES}
    files["manifest.json"] = _manifest()
    files["licences.txt"] = licences.document(cache, notify)
    files["index.html"] = page.for_browser(listed).encode()
    release = {
        "id": _digest(b"".join(files.values())),
        "files": list(files),
        "parts": [part["address"] for part in listed.values()],
    }
    files["sw.js"] = f"const RELEASE = {json.dumps(release)};\n{page.static('sw.js')}".encode()
    return files


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:12]


def _icon(size: int) -> bytes:
    """A die that shows five, with a margin because phones crop an icon's corners."""
    picture = Picture(size, size)
    picture.rect(size * 0.22, size * 0.22, size * 0.56, size * 0.56, INK, radius=size * 0.1)
    for x, y in ((0.36, 0.36), (0.64, 0.36), (0.5, 0.5), (0.36, 0.64), (0.64, 0.64)):
        picture.circle(x * size, y * size, size * 0.052, GROUND)
    return png(picture)


def _manifest() -> bytes:
    icons = [
        {
            "src": f"icon-{size}.png",
            "sizes": f"{size}x{size}",
            "type": "image/png",
            "purpose": "any maskable",
        }
        for size in _ICON_SIZES
    ]
    manifest = {
        "name": "luckstats",
        "description": "How lucky were your dice?",
        "start_url": "./",
        "display": "standalone",
        "background_color": GROUND,
        "theme_color": GROUND,
        "icons": icons,
    }
    return json.dumps(manifest, indent=2).encode()


class _Handler(SimpleHTTPRequestHandler):
    # Windows may have another type registered, and a service worker must have this one.
    extensions_map = {".js": "text/javascript"}  # noqa: RUF012

    def log_message(self, format: str, *args: object) -> None:
        """Requests are not logged."""


def static_server(folder: Path, port: int) -> ThreadingHTTPServer:
    """Serves the app on loopback, for `--open`: browsers will not run it from a file."""
    try:
        return ThreadingHTTPServer(("127.0.0.1", port), partial(_Handler, directory=folder))
    except OSError as error:
        raise LuckstatsError(f"cannot listen on port {port}: {cause(error)}") from None
