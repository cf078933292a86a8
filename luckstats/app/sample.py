"""The sample's report, made when the app is built so that it shows without Python."""

from luckstats.app import engine, page
from luckstats.report import html


def answer(plotly_part: bytes) -> bytes:
    """The engine's answer for the sample, without plotly.js, which the page downloads anyway.

    A first line tells static/sample.js where plotly.js is in `plotly_part`, and where it goes.
    """
    file = engine.DroppedFile(page.SAMPLE.name, page.SAMPLE.stat().st_size, page.SAMPLE.read_bytes)
    script = html.plotly_js()
    before, after = engine.answer([file]).split(script)
    start = plotly_part.index(script)  # the part is a zip without compression
    places = {"start": start, "end": start + len(script), "gap": len(before)}
    return engine.encode_reply(places, before + after)
