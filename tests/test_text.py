import pytest

import luckstats
from luckstats.text import decode_text

WESTERN = "Zo\xeb Jos\xe9 \xd1u Stra\xdfe O\u2019Neil \u201cAl\u201d \u20acuro \u0160ime \xbdling"
OTHERS = "\u0141ukasz \u0418\u0432\u0430\u043d \u674e\u96f7 \U0001f3b2"
TEXTS = ("coach,kind,dice\n{},rush,2", "# {}\n", "A;rush;2\r\n" * 90 + "{}", "# coding: latin-1 {}")


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_a_short_text_with_one_accent_reads_as_it_was_typed(encoding):
    names = WESTERN if encoding == "cp1252" else f"{WESTERN} {OTHERS}"
    texts = [text.format(name) for text in TEXTS for name in names.split()]
    if encoding not in ("utf-16-le", "utf-16-be"):  # with no mark, these must start in ASCII
        texts += [f"{name} @ B" for name in names.split()]
    assert [decode_text(text.encode(encoding)) for text in texts] == texts


def test_any_bytes_give_some_text():
    assert (decode_text(b""), decode_text(b"a\x81\xe9")) == ("", "a\x81\xe9")


def test_cut_off_utf_16_is_called_that():
    with pytest.raises(luckstats.ReadError, match="UTF-16 text is cut off"):
        luckstats.read("coach,kind,dice\nA,rush,2".encode("utf-16")[:-1])
