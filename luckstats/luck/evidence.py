"""A ledger that is given whole matches, one at a time."""

from luckstats.luck.analysis import Analysis
from luckstats.luck.audit.counting import evidence_of
from luckstats.luck.audit.ledger import Ledger
from luckstats.model import Match


class Evidence(Ledger):
    def add(self, match: Match) -> None:  # type: ignore[override]
        super().add([evidence_of(Analysis(match))])
