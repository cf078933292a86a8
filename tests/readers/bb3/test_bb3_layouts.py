"""Blood Bowl 3's shortcuts against a plain parse, however the XML is laid out or added to."""

import re
from base64 import b64decode, b64encode
from functools import cache
from xml.etree import ElementTree

import pytest

import luckstats
from luckstats.readers import containers, xml
from luckstats.readers.bb3 import shortcuts
from tests.support.helpers import REAL, needs_shared, real_names, throws
from tests.support.simulator import bb3
from tests.support.simulator.play import play

LISTS = {"Replay", "ReplayStep"}
DECOYS = b"<New><Id>9</Id><Status>2</Status><Cell><X>1</X></Cell><GameTurn>7</GameTurn></New>"


def plain_parse(document):
    """The match from one tree of the whole file, with nothing cut, skipped or shared."""

    def one_batch(data):
        yield [(child, child.find("BoardState")) for child in ElementTree.fromstring(data)]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(shortcuts, "batches", one_batch)
        return luckstats.read(document)


def indented(document):
    tree = ElementTree.fromstring(document)
    ElementTree.indent(tree)
    return ElementTree.tostring(tree, encoding="utf-8")


def reordered(document):
    """Fields backwards. The items of a list keep their order."""
    tree = ElementTree.fromstring(document)
    for parent in tree.iter():
        if parent.tag not in LISTS and len({child.tag for child in parent}) == len(parent):
            parent[:] = parent[::-1]
    return ElementTree.tostring(tree)


def replacing(pattern, new):
    return lambda document: re.sub(pattern, new, document)


def in_messages_too(change):
    def message(found):
        return found[1] + b64encode(b64encode(change(b64decode(b64decode(found[2])))))

    return lambda document: change(re.sub(rb"(<MessageData>)([^<]+)", message, document))


LAYOUTS = {
    "a third coordinate": in_messages_too(replacing(rb"<Cell(To)?>", rb"\g<0><Z>0</Z>")),
    "reordered": in_messages_too(reordered),
    "indented": in_messages_too(indented),
    "nested names first": in_messages_too(
        replacing(rb"<(Player(State|Step)|TeamState|BoardState|Ball)>", rb"\g<0>" + DECOYS)
    ),
    "nested names last": in_messages_too(
        replacing(rb"</(Player(State|Step)|TeamState|BoardState|Ball)>", DECOYS + rb"\g<0>")
    ),
    "a player in a player": replacing(
        rb"</PlayerState>", rb"<Was><PlayerState><Id>9</Id></PlayerState></Was>\g<0>"
    ),
    "a player outside the list": replacing(
        rb"<ListPitchPlayers>", rb"<Was><PlayerState><Id>1</Id></PlayerState></Was>\g<0>"
    ),
    "a field between players": replacing(rb"</PlayerState>", rb"\g<0><New><Id>9</Id></New>"),
    "an attribute on a squad's first player": replacing(
        rb"(<ListPitchPlayers>\s*<PlayerState)>", rb'\1 a="1">'
    ),
    "a space in a squad's last closing tag": replacing(
        rb"(</PlayerState)(>\s*</ListPitchPlayers>)", rb"\1 \2"
    ),
    "a player after the list": replacing(
        rb"</ListPitchPlayers>", rb"\g<0><Was><PlayerState><Id>1</Id></PlayerState></Was>"
    ),
    "a squad outside a team": replacing(
        rb"<ListTeams>", rb"<ListPitchPlayers><PlayerState></PlayerState></ListPitchPlayers>\g<0>"
    ),
    "a board in an event": replacing(
        rb"</EventEndTurn>", rb"<BoardState><Period>1</Period></BoardState>\g<0>"
    ),
    "longer names": replacing(rb"<(BoardState|TeamState|PlayerState)>", rb"<\1s>1</\1s>\g<0>"),
    "attributes on fields": in_messages_too(replacing(rb"<(Id|Cell|X|PlayerId)>", rb'<\1 a=">">')),
    "attributes on boards": replacing(rb"<(\w+State|Step|EventEndTurn)>", rb'<\1 a="1">'),
    "a namespace": lambda document: document.replace(
        b"<Replay>", b'<Replay xmlns:n="urn:n">'
    ).replace(b"<Cell>", b'<Cell n:a="1">'),
    "spaces in closing tags": replacing(rb"(</(?:\w+State|GameTurn|MessageData))>", rb"\1 >"),
    "character references": in_messages_too(replacing(rb"<(X|Id|PlayerId)>1", rb"<\1>&#49;")),
    "comments": in_messages_too(
        replacing(rb"<(BoardState|Cell|CellTo)>", rb"<!--<BoardState><X>1</X></BoardState>-->\g<0>")
    ),
    "instructions": replacing(rb"<BoardState>", rb"<?a <BoardState></BoardState>?>\g<0>"),
    "wrapped messages": replacing(rb"(<MessageData>)([^<]{30})", rb"\1\n \2\n"),
    "saved on Windows": lambda document: (
        b'\xef\xbb\xbf<?xml version="1.0"?>' + indented(document).replace(b"\n", b"\r\n")
    ),
    "utf-16": lambda document: document.decode().encode("utf-16"),
}


@cache
def simulated():
    game = play(3)
    game.events[90:] = []
    document = bb3.xml(game)
    match = plain_parse(document)
    assert throws(match) == game.throws()
    assert len({roll.position for roll in match.rolls}) > 20
    return document, match


@cache
def real_document(name):
    document = containers.unwrap((REAL / name).read_bytes())
    return document, plain_parse(document)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_layout_changes_nothing(layout):
    document, expected = simulated()
    changed = LAYOUTS[layout](document)
    assert changed != document
    assert luckstats.read(changed) == expected


def test_damage_is_reported_at_its_line_in_the_whole_file():
    document = indented(simulated()[0])
    line = document.count(b"\n") + 1
    with pytest.raises(luckstats.ReadError, match=f"at line {line}$"):
        luckstats.read(document.replace(b"</Replay>", b"</Wrong>"))


@needs_shared
@pytest.mark.slow
@pytest.mark.parametrize("name", real_names("bb3"))
def test_a_real_replay_reads_as_a_plain_parse_does(name):
    document, expected = real_document(name)
    assert luckstats.read(document) == expected


@needs_shared
@pytest.mark.slow
@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_layout_of_a_real_replay_changes_nothing(layout):
    document, expected = real_document("bb3/bb3-2.bbr")
    assert luckstats.read(LAYOUTS[layout](document)) == expected


@pytest.mark.parametrize(
    "damaged",
    [b"<a>", b"<a/><b/>", b"<a/>text", b"text<a/>", b"<a/><!--", b"<a/></root>", b"<a>\xff</a>"],
)
def test_a_shared_parser_refuses_damage_and_carries_on(damaged):
    parser = xml.SharedParser()
    with pytest.raises(luckstats.ReadError):
        parser.parse(damaged)
    assert parser.parse(b"<b>1</b>").text == "1"
    assert parser.parse(b'<?xml version="1.0"?><b>2</b>\n').text == "2"
