"""An audit as plain words, a table, JSON or a page."""

import textwrap
from typing import Any

from luckstats.luck.audit import ALARM, Audit, Test
from luckstats.luck.figure import one_in_text
from luckstats.report import audit_plots, html
from luckstats.report.data import SCHEMA
from luckstats.report.page import with_plotly
from luckstats.report.terminal import table
from luckstats.rules.games import BLOCK_DIE, D6
from luckstats.rules.targets import TWO_DICE_WAYS
from luckstats.wording import label, plural, printable

_GROUPS = {
    "faces": "Faces",
    "patterns": "Streaks and rerolls",
    "sides": "One side favoured",
    "kinds": "By kind of roll",
    "targets": "By target",
    "coaches": "Any one coach",
}
_HEADINGS = ("Test", "Rolls", "Effect, in points", "95% interval", "Would catch", "p", "Adjusted p")
_SENSITIVITIES = {
    "d6 shows 1": "in how often one d6 face comes up",
    "All actions": "in how often actions succeed",
    "A reroll repeats the failed die": "in how often a reroll repeats the failed die",
}


def audit_json(audit: Audit) -> dict[str, Any]:
    return {
        "schema": SCHEMA,
        "matches": audit.matches,
        "test_games": audit.test_games,
        "suspicious": audit.suspicious,
        "summary": " ".join(findings(audit)),
        "tests": [
            {
                "name": test.name,
                "group": test.group,
                "n": test.rolls,
                "p": test.p,
                "log10_p": test.log10_p,
                "p_adjusted": test.p_adjusted,
                "flagged": test.flagged,
                "effect": test.effect,
                "interval": list(test.interval),
                "detectable": test.detectable,
            }
            for test in audit.tests
        ],
        "anytime": {
            "log10_e": audit.log10_e,
            "log10_peak": audit.log10_peak,
            "flagged": audit.anytime_flagged,
        },
    }


def audit_text(audit: Audit) -> str:
    paragraphs = [textwrap.fill(printable(text), 100) for text in findings(audit)]
    coaches = [test for test in audit.tests if test.group == "coaches"]
    furthest = min(coaches, key=lambda test: test.log10_p, default=None)
    shown = [t for t in audit.tests if t.group != "coaches" or t.flagged or t is furthest]
    rows = [[*map(printable, _cells(test)), "FLAGGED" * test.flagged] for test in shown]
    lines = table([[*_HEADINGS, ""], *rows]) if rows else []
    if hidden := len(audit.tests) - len(shown):
        lines.append(
            f"(and {plural(hidden, 'coach', 'coaches')} nearer to average; --json lists all)"
        )
    return "\n\n".join([*paragraphs, "\n".join(lines)]).rstrip()


def audit_page(audit: Audit, *, site_root: str | None = None) -> bytes:
    faces = {
        "d6 faces": audit_plots.counts([str(face) for face in D6.faces], audit.d6, D6.ways),
        "Block faces": audit_plots.counts(
            [label(str(f)) for f in BLOCK_DIE.faces], audit.block, BLOCK_DIE.ways
        ),
        "2d6 totals": audit_plots.counts(
            list(map(str, TWO_DICE_WAYS)), audit.totals, list(TWO_DICE_WAYS.values())
        ),
    }
    page = html.render(
        "audit.html",
        title="Dice audit",
        site_root=site_root,
        audit=audit,
        findings=findings(audit),
        headings=_HEADINGS,
        groups={
            title: [(test, _cells(test)) for test in audit.tests if test.group == group]
            for group, title in _GROUPS.items()
        },
        faces={name: plot for name, plot in faces.items() if any(plot["data"][0]["y"])},
        running=audit_plots.evidence(audit.running, ALARM),
    )
    return with_plotly(page)


def findings(audit: Audit) -> list[str]:
    """The answer in plain words: the verdict first."""
    left_out = [
        f"{plural(audit.test_games, 'test game')} left out, since such dice can be set by hand."
    ]
    if not audit.tests:
        return ["There are no dice to test.", *left_out * bool(audit.test_games)]
    scope = (
        f"{plural(audit.matches, 'match', 'matches')}, "
        f"{plural(sum(audit.d6) + sum(audit.block), 'die', 'dice')}, "
        f"{plural(len(audit.tests), 'test')}"
    )
    ranked = sorted(audit.tests, key=lambda test: test.log10_p)
    if flagged := [test.name for test in ranked if test.flagged]:
        named = "; ".join(flagged[:5]) + (f"; and {len(flagged) - 5} more" if flagged[5:] else "")
        opening = [
            f"These dice look suspicious ({scope}).",
            f"Flagged: {named}. Fair dice set off any flag at most 1 audit in 20. "
            "A mistyped log, a misread file, or matches picked for their dice can too. "
            "This judges dice and accuses nobody.",
        ]
    else:
        caught = [
            f"{100 * test.detectable:.1f} points {_SENSITIVITIES[test.name]}"
            for test in audit.tests
            if test.name in _SENSITIVITIES
        ]
        opening = [
            f"Nothing suspicious was found ({scope}).",
            "That does not rule out a small bias. This much data would have caught, 9 times in 10, "
            f"a shift of {', or '.join(caught)}.",
        ]
    return [*opening, _anytime(audit), *left_out * bool(audit.test_games)]


def standing_finding(audit: Audit) -> str:
    """One line for a site that is rebuilt every round, where a single look would cry wolf."""
    if audit.anytime_flagged:
        return "The running test of this league's dice has raised its alarm."
    if audit.suspicious:
        return (
            "The running test of this league's dice has raised no alarm. A one-off test is "
            "flagged, which repeated looks at fair dice can also bring about."
        )
    return findings(audit)[0]


def _anytime(audit: Audit) -> str:
    now = f"{10**audit.log10_e:.2g}" if audit.log10_e < 1 else one_in_text(-audit.log10_e)
    state = "has raised its alarm" if audit.anytime_flagged else "has never raised its alarm"
    return (
        f"If you audit a growing archive again and again, trust the anytime test instead, because "
        f"repeated looks raise false alarms in the answer above. The anytime test {state}: its "
        f"evidence of bias stands at {now} and peaked at {one_in_text(-audit.log10_peak)}, "
        f"and the alarm is at {ALARM:.0f}."
    )


def _cells(test: Test) -> list[str]:
    low, high = test.interval
    return [
        test.name,
        f"{test.rolls:,}",
        f"{100 * test.effect:+.1f}",
        f"{100 * low:+.1f} to {100 * high:+.1f}",
        f"{100 * test.detectable:.1f}" if test.detectable < 1 else "-",
        f"{test.p:.2g}" if test.p else f"1e{test.log10_p:.0f}",
        f"{test.p_adjusted:.2g}",
    ]
