"""`ownership` knows how the pages of every release start, so the template may not drift from it."""

import luckstats
from luckstats.league.publish.ownership import is_ours, with_address
from tests.support.helpers import log


def test_a_page_is_ours_wherever_its_first_lines_are_cut(tmp_path):
    report = luckstats.render_report(luckstats.score(luckstats.read(log("A,rush,2,2").encode())))
    page = with_address("index.html", report)
    assert page != report
    for length in range(page.index(b"<title>")):
        (tmp_path / "index.html").write_bytes(page[:length])
        assert is_ours(tmp_path, "index.html", or_a_stub=True), page[:length]
