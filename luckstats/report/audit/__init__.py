"""An audit as JSON, as text for a terminal, or as a page."""

import textwrap
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from luckstats.games import plain
from luckstats.games.blood_bowl.targets import TWO_DICE_WAYS
from luckstats.games.catalogue import BLOCK_DIE, D6
from luckstats.luck.audit import Audit
from luckstats.luck.audit.questions import FACE_SETS, Family, Question, Topic
from luckstats.luck.audit.single_look import Test
from luckstats.report import html
from luckstats.report.audit import plots, summary
from luckstats.report.audit.findings import asked, finding, name, nouns, points
from luckstats.report.data import SCHEMA
from luckstats.report.terminal import table
from luckstats.wording import label, plural, printable, without_isolation

_TITLES = {
    Family.FACES: "Faces",
    Family.STREAKS: "Streaks",
    Family.REROLLS: "Rerolls",
    Family.SIDES: "Sides",
    Family.STAKES: "When it matters",
    Family.KINDS: "By kind of roll",
    Family.TARGETS: "By target",
    Family.COACHES: "Each {coach}",
}
_HEADINGS = ("Rolls", "Effect, in points", "95% interval", "Would catch", "p", "Adjusted p", "")
_FACE_NAMES = {
    Topic.D6_FACES: [str(face) for face in D6.faces],
    Topic.BLOCK_FACES: [label(str(face)) for face in BLOCK_DIE.faces],
    Topic.TOTALS: [str(total) for total in TWO_DICE_WAYS],
}
_WIDEST_QUESTION = 60
_MOST_FLAGS = 5
_MOST_ON_A_PAGE = 100
_LEAST_COACHES_ON_A_PAGE = 10
_MOST_UNREAD_IN_TEXT = 10


class _Figures(NamedTuple):
    """A test's numbers as text, in the order of the headings."""

    rolls: str
    effect: str
    interval: str
    detectable: str
    p: str
    p_adjusted: str


class _Row(NamedTuple):
    question: str
    finding: str
    flagged: bool
    gauge: plots.Gauge
    figures: _Figures
    match_path: str


def audit_json(audit: Audit) -> dict[str, Any]:
    said = [summary.verdict(audit), *_flags(audit), *summary.remarks(audit)]
    if audit.unread:
        said.append(summary.unread(audit))
    return {
        "schema": SCHEMA,
        "matches": audit.matches,
        "test_games": audit.test_games,
        "unread": len(audit.unread),
        "unread_files": list(audit.unread),
        "disagreements": {
            "total": sum(audit.disagreements.values()),
            "kinds": dict(audit.disagreements),
        },
        "suspicious": audit.suspicious,
        "summary": without_isolation(" ".join(said)),
        "tests": [
            {
                "name": without_isolation(name(test.question)),
                "group": _group(test),
                "question": without_isolation(asked(test.question)),
                "finding": without_isolation(finding(audit, test)),
                "match": test.match.id if test.match else None,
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
            "log10_e": audit.anytime.log10_e,
            "log10_peak": audit.anytime.log10_peak,
            "flagged": audit.anytime.flagged,
        },
    }


def audit_text(audit: Audit) -> str:
    paragraphs = [_wrapped(summary.verdict(audit)), _bullets(_flags(audit))]
    if audit.unread:
        files = _first_few(audit.unread, _MOST_UNREAD_IN_TEXT)
        paragraphs.append(f"{summary.unread(audit)}\n{_bullets(files)}")
    paragraphs += map(_wrapped, summary.remarks(audit))

    if audit.tests:
        paragraphs.append("\n".join(_table(audit)))
    return "\n\n".join(filter(None, paragraphs))


def audit_page(audit: Audit, *, site_root: str | None = None, league: str | None = None) -> bytes:
    families = {family: [t for t in audit.tests if t.family == family] for family in Family}
    coaches = _furthest_coaches(audit, _LEAST_COACHES_ON_A_PAGE)
    flags = summary.leading_flags(audit, _MOST_FLAGS)
    page = html.render(
        "audit.html",
        title="Dice audit",
        site_root=site_root,
        league=league,
        words=nouns(audit),
        is_plain=audit.is_plain,
        tests=len(audit.tests),
        verdict=summary.verdict(audit),
        flags=[_row(audit, test) for test in flags],
        more_flags=len(audit.flagged) - len(flags),
        remarks=summary.remarks(audit),
        unread=summary.unread(audit),
        unread_files=_first_few(audit.unread, _MOST_ON_A_PAGE),
        sections={
            _TITLES[family].format(coach=nouns(audit).coach): [_row(audit, test) for test in tests]
            for family, tests in (families | {Family.COACHES: coaches}).items()
            if tests
        },
        more_coaches=len(families[Family.COACHES]) - len(coaches),
        faces={
            name(Question(topic)): plots.counts(_FACE_NAMES[topic], counts, FACE_SETS[topic])
            for topic, counts in audit.faces.items()
            if any(counts)
        }
        | {
            die.title: plots.counts(list(map(str, die.faces)), audit.other_dice[die.name], die.ways)
            for die in plain.dice_named(audit.other_dice)
            if die.name in audit.other_dice
        },
        running=plots.evidence(audit.anytime, nouns(audit)) if audit.tests else None,
    )
    return html.with_plotly(page)


def _table(audit: Audit) -> list[str]:
    shown = [test for test in audit.tests if test.family != Family.COACHES]
    shown += _furthest_coaches(audit, 2)
    questions = ["Question", *(printable(asked(test.question)) for test in shown)]
    width = min(max(map(len, questions)), _WIDEST_QUESTION)
    rows = [[*_figures(test), "FLAGGED" if test.flagged else ""] for test in shown]
    lines = [
        f"{question:{width}}  {figures}"
        for question, figures in zip(questions, table([_HEADINGS, *rows]), strict=True)
    ]
    if hidden := len(audit.tests) - len(shown):
        tests = f"{plural(hidden, 'test')} of {nouns(audit).coaches}"
        lines.append(f"(and {tests} nearer to fair; --json lists all)")
    return lines


def _group(test: Test) -> str:
    """The test's "group" in the JSON."""
    if test.question.topic in (Topic.COACH_FACES, Topic.THROWER_FACES):
        return "coach_faces"
    return "patterns" if test.family in (Family.STREAKS, Family.REROLLS) else str(test.family)


def _flags(audit: Audit) -> list[str]:
    found = [finding(audit, test) for test in summary.leading_flags(audit, _MOST_FLAGS)]
    if more := len(audit.flagged) - len(found):
        found.append(f"And {plural(more, 'more flag')}.")
    return found


def _furthest_coaches(audit: Audit, least: int) -> list[Test]:
    """The coach tests furthest from fair: at least `least`, and all flagged ones that fit."""
    tests = sorted((t for t in audit.tests if t.family == Family.COACHES), key=lambda t: t.log10_p)
    flagged = sum(test.flagged for test in tests)
    return tests[: min(max(flagged, least), _MOST_ON_A_PAGE)]


def _first_few(files: Sequence[str], most: int) -> list[str]:
    shown = [file if len(file) <= 400 else f"{file[:400]}..." for file in files[:most]]
    if more := len(files) - len(shown):
        shown.append(f"And {more:,} more, which the JSON lists.")
    return shown


def _row(audit: Audit, test: Test) -> _Row:
    path = test.match.path if test.match else ""
    words = finding(audit, replace(test, match=None) if path else test)  # the link says which
    return _Row(asked(test.question), words, test.flagged, plots.gauge(test), _figures(test), path)


def _figures(test: Test) -> _Figures:
    low, high = test.interval
    style = "+z.2f" if high - low < 0.005 else "+z.1f"
    return _Figures(
        rolls=f"{test.rolls:,}",
        effect=f"{100 * test.effect:{style}}",
        interval=f"{100 * low:{style}} to {100 * high:{style}}",
        detectable=points(test.detectable) or "-",
        p=f"{test.p:.2g}" if test.p else f"1e{test.log10_p:.0f}",
        p_adjusted=f"{test.p_adjusted:.2g}" if test.p_adjusted else "<1e-300",
    )


def _wrapped(text: str) -> str:
    return textwrap.fill(printable(text), 100, break_on_hyphens=False)


def _bullets(texts: Sequence[str]) -> str:
    wrapper = textwrap.TextWrapper(100, "- ", "  ", break_long_words=False, break_on_hyphens=False)
    return "\n".join(wrapper.fill(printable(text)) for text in texts)
