"""One test of an audit in words: a neutral question, and what was found."""

import math
from typing import NamedTuple

from luckstats.games import plain
from luckstats.luck.audit import OVERWHELMING, Audit
from luckstats.luck.audit.coach_faces import DiceGroup
from luckstats.luck.audit.questions import Question, Topic
from luckstats.luck.audit.single_look import LEVEL, Test
from luckstats.luck.figure import Degree
from luckstats.model import Kind
from luckstats.report.sentences import how_often, listed
from luckstats.wording import isolated, label, plural


class Phrases(NamedTuple):
    """Templates, whose fields `_fields` and `_furthest_faces` fill in."""

    name: str
    """The test's name in the JSON. Programs rely on it, so it never changes."""
    question: str
    measured: str
    """{often} stands for "19.5% of the time"."""
    too_high: str
    too_low: str = ""
    """`too_high` or `too_low` opens a flagged test's finding. A set of faces has no `too_low`."""


PHRASES = {
    Topic.D6_FACES: Phrases(
        "d6 faces",
        "How evenly does the d6 fall?",
        "{faces} were furthest out, and came up {often}",
        "The faces of the d6 are uneven",
    ),
    Topic.ONE_FACE: Phrases(
        "{die} shows {number}",
        "How often do {faces} come up{on}?",
        "{faces} came up{on} {often}",
        "There are too many {faces}",
        "There are too few {faces}",
    ),
    Topic.BLOCK_FACES: Phrases(
        "Block faces",
        "How evenly do the block dice fall?",
        "{faces} were furthest out, and came up {often}",
        "The faces of the block dice are uneven",
    ),
    Topic.TOTALS: Phrases(
        "2d6 totals",
        "Do two dice add up as they should?",
        "{faces} were furthest out, and came up {often}",
        "The totals of two dice are off",
    ),
    Topic.DIE_FACES: Phrases(
        "{die} faces",
        "Does each result of {a_die} get its share?",
        "{faces} were furthest out, and came up {often}",
        "The results of {a_die} are off",
    ),
    Topic.DIE_AVERAGE: Phrases(
        "{die} average",
        "How high does {a_die} fall?",
        "{a_die} averaged {average}",
        "Throws of {a_die} are too high",
        "Throws of {a_die} are too low",
    ),
    Topic.THROWER_FACES: Phrases(
        "{die} faces dealt to {subject}",
        "Does each result of {subject}'s {die} get its share?",
        "on {subject}'s {die}, {faces} were furthest out, and came up {often}",
        "One thrower's results are off",
    ),
    Topic.THROWER_AVERAGE: Phrases(
        "{die} average of {subject}",
        "How high does {subject}'s {die} fall?",
        "the {die} of {subject} averaged {average}",
        "One thrower's throws are too high",
        "One thrower's throws are too low",
    ),
    Topic.ACTIONS: Phrases(
        "All actions",
        "How often do actions succeed?",
        "actions succeeded {often}",
        "Actions succeed too often",
        "Actions fail too often",
    ),
    Topic.KIND: Phrases(
        "{kind}{pack}",
        "How often do {kind} rolls{pack} succeed?",
        "{kind} rolls{pack} succeeded {often}{partly}",
        "One kind of roll succeeds too often",
        "One kind of roll fails too often",
    ),
    Topic.ARMOUR_TARGET: Phrases(
        "Armour needing {number}+",
        "How often does armour break on {number}+?",
        "armour that needed {number}+ broke {often}",
        "Armour breaks too often",
        "Armour holds too often",
    ),
    Topic.CHECK_TARGET: Phrases(
        "One die needing {number}+",
        "How often does one die make {number}+?",
        "a die that needed {number}+ made it {often}",
        "Rolls of {number}+ succeed too often",
        "Rolls of {number}+ fail too often",
    ),
    Topic.REPEATS: Phrases(
        "Streaks{on}: a die repeats the one before",
        "How often does a die repeat the one before{on}?",
        "a die showed the same face as the one before{on} {often}",
        "Dice repeat too often",
        "Dice repeat too rarely",
    ),
    Topic.RUNS: Phrases(
        "Streaks{on}: high follows high, low follows low",
        "How often do dice stay high, or stay low{on}?",
        "high followed high, or low followed low{on}, {often}",
        "Dice run hot and cold too much",
        "Dice swing between high and low too much",
    ),
    Topic.REROLL_COPIES: Phrases(
        "A reroll repeats the failed die",
        "How often does a reroll repeat the die?",
        "a reroll showed the same face again {often}",
        "Rerolls repeat the failed die too often",
        "Rerolls repeat the failed die too rarely",
    ),
    Topic.BLOCK_REROLL_COPIES: Phrases(
        "A rerolled block repeats its faces",
        "How often does a block's reroll repeat it?",
        "a rerolled block showed the same faces again {often}",
        "Rerolled blocks repeat too often",
        "Rerolled blocks repeat too rarely",
    ),
    Topic.REROLL_SUCCESS: Phrases(
        "Rerolls",
        "How often do rerolls succeed?",
        "rerolls succeeded {often}",
        "Rerolls succeed too often",
        "Rerolls fail too often",
    ),
    Topic.HOME: Phrases(
        "The home side is favoured",
        "How often do rolls go the home side's way?",
        "rolls went {side}'s way {often}",
        "The home side was favoured",
        "The away side was favoured",
    ),
    Topic.LEADER: Phrases(
        "The side that leads is favoured",
        "How often do rolls go the leader's way?",
        "rolls went {side}'s way {often}",
        "The side that led was favoured",
        "The side that trailed was favoured",
    ),
    Topic.COMPUTER: Phrases(
        "The computer is favoured",
        "How often do rolls go the computer's way?",
        "rolls went {side}'s way {often}",
        "The computer was favoured",
        "The computer's opponent was favoured",
    ),
    Topic.HIGH_STAKES: Phrases(
        "Rolls with high stakes",
        "How often do rolls succeed when it matters?",
        "rolls with a tenth of a win or more at stake succeeded {often}",
        "The dice succeed too often when it matters",
        "The dice fail too often when it matters",
    ),
    Topic.CARRIER: Phrases(
        "Rolls by the ball carrier",
        "How often do the ball carrier's rolls succeed?",
        "the ball carrier's rolls succeeded {often}",
        "The ball carrier succeeds too often",
        "The ball carrier fails too often",
    ),
    Topic.COACH: Phrases(
        "Dice dealt to {subject}",
        "How often do {subject}'s rolls succeed?",
        "the rolls of {subject} succeeded {often}",
        "One {coach}'s rolls succeed too often",
        "One {coach}'s rolls fail too often",
    ),
    Topic.COACH_FACES: Phrases(
        "Faces dealt to {subject}",
        "How evenly do {subject}'s dice fall?",
        "on {dice}, {faces} came up {often}",
        "One {coach}'s dice show too many {faces}",
        "One {coach}'s dice show too few {faces}",
    ),
}


_SIDES = {
    Topic.HOME: ("the home side", "the away side"),
    Topic.LEADER: ("the leading side", "the trailing side"),
    Topic.COMPUTER: ("the computer", "the human coach"),
}
_D6 = ("ones", "twos", "threes", "fours", "fives", "sixes")
_BLOCK = ("skulls", "both downs", "pushes", "stumbles", "pows")
_GROUPS = {
    DiceGroup.EVERY_D6: ("six-sided die", "six-sided dice"),
    DiceGroup.SINGLE_D6: ("single die", "single dice"),
    DiceGroup.BLOCK: ("block die", "block dice"),
}
_PARTLY: dict[str, str] = {
    Kind.BLOCK: " (a push counts as half)",
    Kind.INJURY: " (a casualty counts as one, and a KO as half)",
}
_TOO_FEW_TO_EXPLAIN = 0.1
"""Disagreements can't explain an effect if they are under this share of its changed rolls."""


class Nouns(NamedTuple):
    coach: str
    coaches: str
    match: str
    matches: str


def nouns(audit: Audit) -> Nouns:
    if audit.is_plain:
        return Nouns("thrower", "throwers", "session", "sessions")
    return Nouns("coach", "coaches", "match", "matches")


def name(question: Question) -> str:
    return PHRASES[question.topic].name.format_map(_fields(question))


def asked(question: Question) -> str:
    return PHRASES[question.topic].question.format_map(_fields(question))


def finding(audit: Audit, test: Test) -> str:
    """A test's result in words: its direction, size and significance, and a flag's caveats."""
    said = [what_happened(audit, test), _significance(test), *caveats(audit, test)]
    if test.match:
        said.append(f"The {nouns(audit).match} is {test.match.description}.")
    return " ".join(said)


def what_happened(audit: Audit, test: Test) -> str:
    topic, words = test.question.topic, PHRASES[test.question.topic]
    fields = _fields(test.question) | _furthest_faces(test, nouns(audit)) | nouns(audit)._asdict()
    observed, fair = test.observed, test.fair
    if topic in _SIDES:
        fields["side"] = _SIDES[topic][0]
        if test.effect < 0:
            fields["side"], observed, fair = _SIDES[topic][1], 1 - observed, 1 - fair
    if topic in (Topic.DIE_AVERAGE, Topic.THROWER_AVERAGE):
        lowest, *_, highest = plain.die(test.question.die).numbers
        thrown, usual = (lowest + share * (highest - lowest) for share in (observed, fair))
        fields["average"] = f"{thrown:.2f}, against {usual:.2f}"
    seen, due = _percentages(observed, fair)
    text = words.measured.format_map(fields | {"often": f"{seen} of the time, against {due}"})
    if not test.flagged:
        return f"{text[0].upper()}{text[1:]}."
    opening = words.too_high if test.effect > 0 else words.too_low or words.too_high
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
    """A detectable shift in percentage points, rounded up. None if none is sure to be caught."""
    tenths = math.ceil(1000 * detectable)
    return f"{tenths / 10:.1f}" if tenths < 1000 else None


def _significance(test: Test) -> str:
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
        matches = audit.matches / test.rolls_changed
        return f"it changes about one roll in {matches:,.0f} {nouns(audit).matches}"
    return f"it changes about one of these rolls in {1 / abs(test.effect):,.0f}"


def _fields(question: Question) -> dict[str, str]:
    fields = {"subject": isolated(question.subject), "number": str(question.number)}
    fields |= {"die": question.die or "d6", "on": ""}
    if die := question.die:
        fields["a_die"] = die if plain.die(die).is_total else f"the {die}"
        fields["on"] = f" on {fields['a_die']}"
    if question.topic == Topic.ONE_FACE:
        fields["faces"] = _results(die, question.number) if die else _D6[question.number - 1]
    if question.topic == Topic.KIND:
        fields["kind"] = label(question.subject)
        fields["pack"] = f" ({question.pack})" if question.pack else ""
        fields["partly"] = "" if question.pack else _PARTLY.get(question.subject, "")
    return fields


def _results(die: str, number: int) -> str:
    return f"totals of {number}" if plain.die(die).is_total else f"{number}s"


def _furthest_faces(test: Test, words: Nouns) -> dict[str, str]:
    """The template fields that name the faces furthest from fair. Empty if the test has none."""
    if counted := test.counted:
        names = _BLOCK if counted.group == DiceGroup.BLOCK else _D6
        faces = [names[face] for face in counted.faces]
        dice = f"{isolated(test.question.subject)}'s {plural(test.rolls, *_GROUPS[counted.group])}"
        if counted.one_match:
            dice += (
                f" in one {words.match} with {isolated(test.opponent)}"
                if test.opponent
                else f" in one {words.match}"
            )
        return {"faces": listed(faces), "dice": dice}
    match test.question.topic:
        case Topic.D6_FACES:
            return {"faces": _D6[test.face]}
        case Topic.BLOCK_FACES:
            return {"faces": _BLOCK[test.face]}
        case Topic.TOTALS:
            return {"faces": f"totals of {test.face + 2}"}
        case Topic.DIE_FACES | Topic.THROWER_FACES:
            die = test.question.die
            return {"faces": _results(die, plain.die(die).numbers[test.face])}
    return {}


def _percentages(observed: float, fair: float) -> tuple[str, str]:
    """Both shares, with enough decimals to show a difference of a few hundredths of a point."""
    decimals = 2 if 0 < abs(observed - fair) < 0.002 else 1
    return _percent(observed, decimals), _percent(fair, decimals)


def _percent(share: float, decimals: int) -> str:
    return f"{share:.0%}" if share in (0, 1) else f"{share:.{decimals}%}"
