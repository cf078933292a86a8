"""Small files that would cost far too much to read, each with the limit that refuses it."""

import gzip
import io
import zipfile
import zlib
from base64 import b64encode

from luckstats import limits
from luckstats.limits import MIB
from tests.support.helpers import log

_SPREADSHEET = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
_LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
_HEADER = b"coach,kind,dice,target\n"


def zipped(members=(), method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method, compresslevel=1) as archive:
        for name, content in dict(members).items():
            archive.writestr(name, content)
    return file.getvalue()


def text_row(*cells):
    return "<row>" + "".join(f'<c t="str"><v>{cell}</v></c>' for cell in cells) + "</row>"


def workbook(*sheets, uses=1, texts="", styles="", encoding="utf-8"):
    """From each sheet's rows, as XML. Each sheet is listed `uses` times."""
    numbers = range(len(sheets))
    listed = "".join(
        f'<sheet name="s{n}" sheetId="{n + 1}" r:id="r{n % len(sheets)}"/>'
        for n in range(len(sheets) * uses)
    )
    links = "".join(
        f'<Relationship Id="r{n}" Type="{_LINKS}/worksheet" Target="s{n}.xml"/>' for n in numbers
    )
    members = {
        "[Content_Types].xml": f'<Types><Override PartName="/xl/workbook.xml" ContentType="{_TYPE}'
        f'.sheet.main+xml"/><Override PartName="/xl/texts.xml" ContentType="{_TYPE}'
        '.sharedStrings+xml"/></Types>',
        "xl/workbook.xml": f'<workbook xmlns:r="{_LINKS}"><sheets>{listed}</sheets></workbook>',
        "xl/_rels/workbook.xml.rels": f"<Relationships>{links}</Relationships>",
        "xl/texts.xml": f'<sst xmlns="{_SPREADSHEET}">{texts}</sst>',
        "xl/styles.xml": f"<styleSheet><cellXfs>{styles}</cellXfs></styleSheet>",
    }
    for n, rows in enumerate(sheets):
        sheet = f'<worksheet xmlns="{_SPREADSHEET}"><sheetData>{rows}</sheetData></worksheet>'
        members[f"xl/s{n}.xml"] = sheet.encode(encoding)
    return zipped(members)


def _gzip(*pieces):
    return gzip.compress(b"".join(pieces), 1)


def _bomb(window):
    stream = zlib.compressobj(1, wbits=window)
    return b"".join(stream.compress(bytes(MIB)) for _ in range(1200)) + stream.flush()


def _numbered(pattern, count):
    return b"".join(pattern % number for number in range(count))


def _steps(content, count, header=b""):
    return _gzip(b"<Replay>", header, (b"<ReplayStep>" + content + b"</ReplayStep>") * count)


def _messages(content, count):
    message = b"<M><MessageData>%b</MessageData></M>" % b64encode(b64encode(content))
    result = b"<StepResult><Results>%b</Results></StepResult>" % (message * count)
    sequence = b"<EventExecuteSequence><Sequence>%b</Sequence></EventExecuteSequence>" % result
    return _steps(sequence, 1, _BB3)


_HEADINGS = text_row("coach", "kind", "dice")
_BB3 = b"<ReplayVersion/>"
_LONG = 40 * MIB

FILES = {
    "zlib bomb": (lambda: b64encode(_bomb(15)), "inflated"),
    "gzip bomb": (lambda: _bomb(31), "inflated"),
    "zip bomb": (lambda: zipped({"a": bytes(limits.INFLATED_BYTES + 1)}), "inflated"),
    "zip members": (lambda: zipped((f"f{n}", b"") for n in range(50_001)), "members"),
    "zip index": (lambda: zipped((f"{n:060000}", b"") for n in range(300)), "list of members"),
    # XML
    "many tags": (lambda: _gzip(b"<Replay>", b"<a/>" * 40_000_000), "XML tags"),
    "one huge step": (lambda: _steps(b"<a/>" * 4_000_000, 1), "one step"),
    "many boards": (lambda: _steps(b"<BoardState></BoardState>", 500_000, _BB3), "steps in a"),
    "one huge board": (
        lambda: _steps(b"<BoardState>%b</BoardState>" % (b"<a/>" * 4_000_000), 1, _BB3),
        "one step",
    ),
    "many tags in boards": (
        lambda: _steps(b"<BoardState>%b</BoardState>" % (b"<a/>" * 200_000), 240, _BB3),
        "XML tags",
    ),
    "many tags in messages": (
        lambda: _messages(b"<a>%b</a>" % (b"<a/>" * 100_000), 250),
        "MiB for one step",
    ),
    "many steps": (lambda: _steps(b"", 500_000), "steps in a replay"),
    "long attribute": (lambda: _gzip(b'<Replay><a b="', b"x" * _LONG), "one XML tag"),
    "long tag name": (lambda: _gzip(b"<Replay><a", b"x" * _LONG), "one XML tag"),
    "long comment": (lambda: _gzip(b"<Replay><!--", b"<a>".ljust(9000) * 5000), "one XML tag"),
    "long text": (lambda: _gzip(b"<Replay><a>", b"x" * _LONG), "one XML tag or text"),
    "many attributes": (lambda: _steps(b"<a%b/>" % _numbered(b' a%d=""', 9000), 500), "attributes"),
    "many tag names": (lambda: _steps(_numbered(b"<a%d/>", 200_000), 12), "different XML tags"),
    # JSON
    "many values": (lambda: _gzip(b"[", b"[]," * 20_000_000), "JSON values"),
    # Logs
    "many rolls": (lambda: log(*["A,rush,2,2"] * (limits.ROLLS + 1)).encode(), "rolls in a match"),
    "many lines": (lambda: _gzip(b"a\n" * 30_000_000), "lines"),
    "mixed line ends": (lambda: _gzip(b"A @ B\n(", b"ab\r" * 20_000_000), "lines"),
    "form feeds": (lambda: _gzip(b"A @ B\n(\n", b"ab\f" * 20_000_000), "in a line"),
    "long drive log": (lambda: _gzip(b"A @ B\n", (b"A (rolls 1-1)" * 300 + b"\n") * 9000), "drive"),
    "long line": (lambda: _gzip(_HEADER, b"," * _LONG), "in a line"),
    "many cells": (lambda: _gzip(_HEADER, (b"A,rush,2,2" + b"," * 99 + b"\n") * 200_000), "cells"),
    "long cell": (lambda: _gzip(_HEADER, b"A,other," + b"1 " * 9000), "characters in a cell"),
    "long name": (lambda: log("A" * 501 + ",rush,2,2").encode(), "characters in a name"),
    # Workbooks
    "far rows": (lambda: workbook(*['<row r="1000000"><c/></row>'] * 300), "lines"),
    "far columns": (lambda: workbook('<row><c r="XFD1"/></row>' * 9000), "cells"),
    "one row": (lambda: workbook(f"<row>{'<c/>' * 3_900_000}</row>"), "cells"),
    "one row in UTF-16": (lambda: workbook("<c/>" * 2_000_000, encoding="utf-16"), "cells"),
    "many rows": (lambda: workbook("<row/>" * 1_000_000), "rows"),
    "many full sheets": (lambda: workbook(*[f"<row>{'<c/>' * 16_000}</row>"] * 300), "cells"),
    "one part for many sheets": (lambda: workbook("<row/>" * 200_000, uses=300), "rows"),
    "many texts": (lambda: workbook(_HEADINGS, texts="<si/>" * 2_000_000), "different texts"),
    "many styles": (lambda: workbook(_HEADINGS, styles="<xf/>" * 2_000_000), "outside the cells"),
    "long attribute in a sheet": (lambda: workbook(f'<row a="{"x" * _LONG}"/>'), "one XML tag"),
    "long comment in a sheet": (lambda: workbook("<!--" + "<".ljust(9000) * 5000), "one XML tag"),
    "one text in many cells": (
        lambda: workbook(
            _HEADINGS + '<row><c t="s"><v>0</v></c></row>' * 20_000,
            texts=f"<si><t> {'x' * 100_000} </t></si>",
        ),
        "64 MiB for a log",
    ),
}

_PACK = b'version = 1\nname = "p"\n'
PACKS = {
    "dotted key": (lambda: _PACK + b"a." * 30_000 + b"a = 1", "dotted key"),
    "quoted dotted key": (lambda: _PACK + b"\"a\" . 'b' . " * 15_000 + b"a = 1", "dotted key"),
    "dotted heading": (lambda: _PACK + b"[" + b"a." * 300_000 + b"a]", "dotted key"),
    "deep lists": (lambda: _PACK + b"a = " + b"[" * 100_000, "too deep"),
    "many results": (
        lambda: (
            _PACK
            + b'[charts.a]\ndice = 4\nread = "digits"\noutcomes = [{ name = "b", on = "%b1111" }]'
            % (b"6666," * 200_000)
        ),
        "results listed",
    ),
}
