"""Audits made in memory, and what they say."""

import luckstats
from luckstats.luck.audit import audit
from luckstats.luck.audit.evidence import count_evidence
from luckstats.luck.audit.ledger import Ledger
from luckstats.report.audit import audit_text
from tests.support.helpers import log


def audited(matches, unread=()):
    ledger = Ledger()
    ledger.add(matches)
    return audit(ledger, unread)


def typed(*rows, game=None, **how):
    """The evidence of a log with these rows."""
    return count_evidence(luckstats.read(log(*rows, **how).encode(), game=game))


def said(result):
    """The terminal's text, without its line breaks."""
    return " ".join(audit_text(result).split())
