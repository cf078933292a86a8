"""The public `Analysis`: the figures, and a summary for a notebook to show."""

import html

from luckstats.luck import analysis


class Analysis(analysis.Analysis):
    """Every figure of a match. Each is worked out when it is first asked for, and then kept."""

    def _repr_html_(self) -> str:
        from luckstats.report.terminal import summary

        return f"<pre>{html.escape(summary(self))}</pre>"
