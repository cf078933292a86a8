"""The sample's report, made when the app is built so that it shows without Python."""

from luckstats.app import engine, page
from luckstats.report import html


def answer(plotly_part: bytes) -> bytes:
    """The engine's answer less plotly.js, which the page downloads as a part anyway.

    A first line, for static/sample.js, says where the script is in that part and where it goes.
    """
    file = engine.DroppedFile(page.SAMPLE.name, page.SAMPLE.stat().st_size, page.SAMPLE.read_bytes)
    script = html.plotly_js()
    before, after = engine.answer([file]).split(script)
    start = plotly_part.index(script)  # the part is a zip without compression
    places = {"start": start, "end": start + len(script), "gap": len(before)}
    return engine.encode_reply(places, before + after)
