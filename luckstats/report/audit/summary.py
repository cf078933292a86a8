"""The whole audit in a few sentences."""

import math
from collections import Counter

from luckstats.luck.audit import ALARM, OVERWHELMING, Audit
from luckstats.luck.audit.questions import Family, Question, Topic
from luckstats.luck.audit.single_look import Test
from luckstats.luck.figure import one_in_text
from luckstats.report.audit.findings import asked, caveats, nouns, points, what_happened
from luckstats.report.sentences import listed
from luckstats.wording import label, plural

_SENSITIVITIES = {
    Question(Topic.ONE_FACE, number=1): "in how often one d6 face comes up",
    Question(Topic.ACTIONS): "in how often actions succeed",
    Question(Topic.REROLL_COPIES): "in how often a reroll repeats the failed die",
}
_MOST_KINDS = 8


def verdict(audit: Audit) -> str:
    if not audit.tests:
        return "There are no dice to test."
    words = nouns(audit)
    scope = (
        f"{plural(audit.matches, words.match, words.matches)}, "
        f"{plural(audit.dice, 'die', 'dice')}, "
        f"{plural(len(audit.tests), 'test')}"
    )
    if _overwhelming(audit):
        return f"These dice look suspicious, and the evidence is overwhelming ({scope})."
    if audit.suspicious and all(map(audit.is_slight, audit.flagged)):
        return f"A bias is flagged, but it is too small to matter in play ({scope})."
    if audit.suspicious:
        return f"These dice look suspicious ({scope})."
    if audit.anytime.flagged:
        return f"No test is flagged now, but the anytime test has raised its alarm ({scope})."
    return f"Nothing suspicious was found ({scope})."


def leading_flags(audit: Audit, most: int) -> list[Test]:
    """The flags to show. One fault sets off many, so each family's surest is chosen first."""
    earlier: Counter[Family] = Counter()
    places = []
    for place, test in enumerate(audit.flagged):
        places.append((audit.is_slight(test), earlier[test.family], place))
        earlier[test.family] += 1
    chosen = sorted((slight, place) for slight, _, place in sorted(places)[:most])
    return [audit.flagged[place] for _, place in chosen]


def remarks(audit: Audit) -> list[str]:
    """What follows the verdict and the flags, a paragraph each."""
    found = []
    if audit.suspicious:
        found.append(_other_causes(audit))
    elif audit.tests:
        found.append(_sensitivity(audit))
    if audit.tests:
        found.append(_anytime(audit))
    if audit.disagreements:
        found.append(_disagreements(audit))
    if audit.test_games:
        games = plural(audit.test_games, "test game")
        found.append(f"{games} left out, since such dice can be set by hand.")
    return found


def unread(audit: Audit) -> str:
    verb = "is" if len(audit.unread) == 1 else "are"
    return f"{plural(len(audit.unread), 'file')} could not be read, and {verb} not in the audit."


def standing_finding(audit: Audit) -> str:
    """The audit in brief, for a site. Each rebuild is another look, so the anytime test counts."""
    said, whose = [], "these" if audit.is_plain else "this league's"
    if _overwhelming(audit):
        said.append(f"The evidence that {whose} recorded dice are biased is overwhelming.")
    elif audit.anytime.flagged:
        said.append(f"The running test of {whose} dice has raised its alarm.")
    elif audit.suspicious:
        said.append("The audit has a flag that is worth watching, though it is not yet an alarm.")
    else:
        said.append(verdict(audit))
    for test in leading_flags(audit, 1):
        said += [what_happened(audit, test), *caveats(audit, test)]
    if not audit.suspicious:
        said += _cause(audit)
    if audit.unread:
        said.append(unread(audit))
    return " ".join(said)


def match_of_finding(audit: Audit) -> str:
    """The page of the match that the `standing_finding` speaks of. Empty if there is none."""
    return next((test.match.path for test in leading_flags(audit, 1) if test.match), "")


def _overwhelming(audit: Audit) -> bool:
    return any(
        test.p_adjusted <= OVERWHELMING and not audit.is_slight(test) for test in audit.flagged
    )


def _other_causes(audit: Audit) -> str:
    chance = "Fair dice set off a flag in at most 1 audit in 20."
    if _overwhelming(audit):
        chance = "Chance does not explain this."
    return (
        f"{chance} A mistyped log, a misread file, or {nouns(audit).matches} picked for their "
        "dice can look like a bias. The audit judges dice and accuses nobody."
    )


def _sensitivity(audit: Audit) -> str:
    of_other_dice = {
        Question(Topic.DIE_FACES, die=die): f"in how often one {die} result comes up"
        for die in audit.other_dice
    }
    shifts = [
        f"{shift} points {what}"
        for question, what in (_SENSITIVITIES | of_other_dice).items()
        if (test := audit.test_of(question)) and (shift := points(test.detectable))
    ]
    if not shifts:
        return "These are too few dice to be sure of catching even a large bias."
    return (
        "A small bias is not ruled out. This much data would have caught, 9 times in 10, "
        f"a shift of {', or '.join(shifts)}."
    )


def _anytime(audit: Audit) -> str:
    anytime, match = audit.anytime, nouns(audit).match
    said = [f"The anytime test asks the same questions, and is safe to check after every {match}."]
    if anytime.flagged:
        said += [f"It raised its alarm at {match} {anytime.alarm_at:,}.", *_cause(audit)]
    elif _overwhelming(audit):
        said.append("It has not raised its alarm, but repeated looks can't explain such a flag.")
    elif audit.suspicious:
        said.append(
            "It needs more evidence than one look does, and has not raised its alarm. That does "
            "not clear these dice, but if you audit them often, wait for it before you act."
        )
    else:
        said.append("It has never raised its alarm.")
    return " ".join([*said, _evidence(audit)])


def _evidence(audit: Audit) -> str:
    """The anytime test's peak score in words. Its latest score could read as no evidence."""
    anytime, peak = audit.anytime, _amount(audit.anytime.log10_peak)
    scale = f"Its score starts at 1, and the alarm is at {ALARM:.0f}."
    if peak == "1":
        if audit.suspicious:
            return (
                "Its score has not risen, since it spreads its bets over every question and "
                f"{nouns(audit).match} in advance. The evidence here is the flag."
            )
        return f"{scale} It has not risen."
    said = f"{scale} It reached {peak} at {nouns(audit).match} {anytime.peak_at:,}."
    if anytime.flagged:
        said += f" Fair dice ever reach {ALARM:.0f} at most 1 time in {ALARM:.0f}"
        fell = anytime.log10_e < math.log10(ALARM)
        said += ", so the alarm stands, though the score has fallen since." if fell else "."
    return said


def _cause(audit: Audit) -> list[str]:
    """A sentence naming the question that raised the alarm, unless a flag has named it."""
    cause = audit.anytime.cause
    if cause is None or any(test.question == cause for test in audit.flagged):
        return []
    return [f'The evidence came mostly from the question "{asked(cause)}"']


def _amount(log10: float) -> str:
    return f"{10**log10:.2g}" if log10 < 1 else one_in_text(-log10)


def _disagreements(audit: Audit) -> str:
    counts = list(audit.disagreements.items())
    rolls = [plural(count, f"{label(kind)} roll") for kind, count in counts[:_MOST_KINDS]]
    if others := sum(count for _, count in counts[_MOST_KINDS:]):
        rolls.append(plural(others, "other roll"))
    return (
        f"Disagreements: our rules don't give the game's own result on {listed(rolls)}. "
        "Each is noted in its match's report. A coach may have declined a skill. "
        "If we misread a rule, that can look like a bias in that kind of roll."
    )
