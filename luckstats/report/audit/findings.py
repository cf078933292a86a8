"""One test in words: a neutral question, and what was found."""

import math

from luckstats.luck.audit import OVERWHELMING, Audit
from luckstats.luck.audit.coach_faces import Handful
from luckstats.luck.audit.questions import Question, Topic
from luckstats.luck.audit.single_look import LEVEL, Test
from luckstats.luck.figure import Degree
from luckstats.model import Kind
from luckstats.report.audit.phrases import PHRASES
from luckstats.report.sentences import how_often, listed
from luckstats.wording import isolated, label, plural

_SIDES = {
    Topic.HOME: ("the home side", "the away side"),
    Topic.LEADER: ("the leading side", "the trailing side"),
    Topic.COMPUTER: ("the computer", "the human coach"),
}
_D6 = ("ones", "twos", "threes", "fours", "fives", "sixes")
_BLOCK = ("skulls", "both downs", "pushes", "stumbles", "pows")
_HANDFULS = {
    Handful.EVERY_D6: ("six-sided die", "six-sided dice"),
    Handful.SINGLE_D6: ("single die", "single dice"),
    Handful.BLOCK: ("block die", "block dice"),
}
_PARTLY: dict[str, str] = {
    Kind.BLOCK: " (a push counts as half)",
    Kind.INJURY: " (a casualty counts as one, and a KO as half)",
}
_TOO_FEW_TO_EXPLAIN = 0.1
"""Disagreements, as a share of the rolls that an effect comes to."""


def name(question: Question) -> str:
    return PHRASES[question.topic].name.format_map(_fields(question))


def asked(question: Question) -> str:
    return PHRASES[question.topic].question.format_map(_fields(question))


def finding(audit: Audit, test: Test) -> str:
    """Which way, how much and how sure; and for a flag, what might lessen it."""
    return " ".join([what_happened(test), _how_sure(test), *caveats(audit, test)])


def what_happened(test: Test) -> str:
    topic, words = test.question.topic, PHRASES[test.question.topic]
    fields = _fields(test.question) | _looked_at(test)
    observed, fair = test.observed, test.fair
    if topic in _SIDES:
        fields["side"] = _SIDES[topic][0]
        if test.effect < 0:
            fields["side"], observed, fair = _SIDES[topic][1], 1 - observed, 1 - fair
    seen, due = _percentages(observed, fair)
    text = words.measured.format_map(fields | {"often": f"{seen} of the time, against {due}"})
    if not test.flagged:
        return f"{text[0].upper()}{text[1:]}."
    opening = words.too_high if test.effect > 0 else words.too_low
    return f"{opening.format_map(fields)}: {text}."


def caveats(audit: Audit, test: Test) -> list[str]:
    if not test.flagged:
        return []
    found = []
    if audit.is_slight(test):
        found.append(f"That is too small to matter in play: {_how_rare(audit, test)}.")
    if count := audit.disagreements_in(test):
        misread = "so we may be misreading them"
        if count < _TOO_FEW_TO_EXPLAIN * test.rolls_changed:
            misread = f"but the effect comes to about {test.rolls_changed:,.0f} rolls"
        found.append(
            f"Rolls of this kind have {plural(count, 'disagreement')} with the game's own result, "
            f"{misread}."
        )
    return found


def points(detectable: float) -> str | None:
    """Rounded up, so that the claim stays true. None if no shift is sure to be caught."""
    tenths = math.ceil(1000 * detectable)
    return f"{tenths / 10:.1f}" if tenths < 1000 else None


def _how_sure(test: Test) -> str:
    if test.degree == Degree.EVEN:
        return "Fair dice usually stray this far."
    strays = f"dice stray this far {how_often(test, 'time')}"
    if test.p_adjusted <= OVERWHELMING:
        return f"The evidence is overwhelming: fair {strays}."
    if test.flagged:
        return f"Fair {strays}, which is rare even among this many tests."
    if test.p <= LEVEL:
        return f"Fair {strays}, which is not enough for a flag among this many tests."
    return f"Fair {strays}."


def _how_rare(audit: Audit, test: Test) -> str:
    if audit.is_rare(test):
        return f"it changes about one roll in {audit.matches / test.rolls_changed:,.0f} matches"
    return f"it changes about one of these rolls in {1 / abs(test.effect):,.0f}"


def _fields(question: Question) -> dict[str, str]:
    fields = {"subject": isolated(question.subject), "number": str(question.number)}
    if question.topic == Topic.ONE_FACE:
        fields["faces"] = _D6[question.number - 1]
    if question.topic == Topic.KIND:
        fields["kind"] = label(question.subject)
        fields["pack"] = f" ({question.pack})" if question.pack else ""
        fields["partly"] = "" if question.pack else _PARTLY.get(question.subject, "")
    return fields


def _looked_at(test: Test) -> dict[str, str]:
    """For a set of faces, those that were furthest out."""
    if look := test.look:
        names = _BLOCK if look.handful == Handful.BLOCK else _D6
        faces = [names[face] for face in look.faces]
        dice = f"{isolated(test.question.subject)}'s {plural(test.rolls, *_HANDFULS[look.handful])}"
        if look.one_match:
            dice += (
                f" in one match with {isolated(test.opponent)}"
                if test.opponent
                else " in one match"
            )
        return {"faces": listed(faces), "dice": dice}
    match test.question.topic:
        case Topic.D6_FACES:
            return {"faces": _D6[test.face]}
        case Topic.BLOCK_FACES:
            return {"faces": _BLOCK[test.face]}
        case Topic.TOTALS:
            return {"faces": f"totals of {test.face + 2}"}
    return {}


def _percentages(observed: float, fair: float) -> tuple[str, str]:
    """With enough decimals to show a difference of a few hundredths of a point."""
    decimals = 2 if 0 < abs(observed - fair) < 0.002 else 1
    return _percent(observed, decimals), _percent(fair, decimals)


def _percent(share: float, decimals: int) -> str:
    return f"{share:.0%}" if share in (0, 1) else f"{share:.{decimals}%}"
