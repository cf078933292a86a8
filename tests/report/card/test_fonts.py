"""Names in any script, on the card and in the digest's picture."""

import io
import warnings

import pytest
from matplotlib import font_manager

from luckstats.report.card import fonts, painter
from luckstats.report.card.picture import Picture


@pytest.fixture(autouse=True)
def _fonts_are_found_afresh():
    fonts._installed.cache_clear()
    yield
    fonts._installed.cache_clear()


def painted(name, bold):
    """What is written. It fails on a character that is drawn as a box."""
    picture = Picture(400, 60)
    picture.text(10, 30, name, size=20, width=380, bold=bold)
    with warnings.catch_warnings():
        warnings.filterwarnings("error", "Glyph .* missing")
        figure = painter.painted(picture)
        figure.savefig(io.BytesIO(), format="png")
    return figure.axes[0].texts[0].get_text()


@pytest.mark.parametrize("bold", [False, True])
@pytest.mark.parametrize("name", ["教练一", "コーチ", "코치"])
def test_a_name_is_drawn_in_a_font_that_matplotlib_has_not_listed(name, bold, monkeypatch):
    if not any("wqy" in path for path in font_manager.findSystemFonts()):
        pytest.skip("needs fonts-wqy-microhei")
    listed = [font for font in font_manager.fontManager.ttflist if "wqy" not in font.fname]
    monkeypatch.setattr(font_manager.fontManager, "ttflist", listed)
    assert painted(name, bold) == name


@pytest.mark.parametrize("bold", [False, True])
@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("北京 2", "BeiJing 2"),
        ("さくら", "sakura"),
        ("서울", "SeoUl"),
        ("Zoë Тренер", "Zoë Тренер"),
        ("A\u200b\ue000\N{GAME DIE}", "A?:game_die:"),
    ],
)
def test_what_no_font_has_is_written_in_latin_letters(name, written, bold, monkeypatch, tmp_path):
    (damaged := tmp_path / "damaged.ttf").write_bytes(b"no font")
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: [str(damaged)])
    assert painted(name, bold) == written
