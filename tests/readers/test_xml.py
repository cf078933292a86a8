from xml.etree.ElementTree import tostring

import pytest

from luckstats import ReadError
from luckstats.readers import xml

WHOLE = b"<Roll><Die>4</Die><Name>\xc3\xa9 &amp;</Name></Roll>"


def outcome(parse, data):
    try:
        return tostring(parse(data))
    except ReadError as error:
        return str(error)


@pytest.mark.parametrize(
    "data",
    [
        WHOLE,
        b"",
        b"<a>",
        b"</a>",
        b"<a/><b/>",
        b"<a/>text",
        b"text<a/>",
        b" <a/>\n",
        b"<a>\xff</a>",
        b"<a/><!--",
        b"<a><b/><?open",
        b"<a/></document><document><b/>",
        b"<a/></document></documents>",
        b"<?xml version='1.0'?><a/>",
        b"<!DOCTYPE a><a/>",
    ],
)
def test_a_shared_parser_gives_what_a_new_one_would_and_carries_on(data):
    shared = xml.SharedParser()
    for document in (WHOLE, data, WHOLE):
        assert outcome(shared.parse, document) == outcome(xml.parse, document)
