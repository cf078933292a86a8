"""Plays as text, such as "[dodge] dodge 3+, rush 2+, block 2 pow; [catch] catch 3+"."""

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from luckstats.errors import ReadError
from luckstats.games.blood_bowl import words
from luckstats.games.blood_bowl.blocks import FACES, MOST_DICE
from luckstats.games.blood_bowl.kinds import CHECKS, DAMAGE
from luckstats.games.blood_bowl.plays import Part, Play, Step, skills_that_count
from luckstats.games.blood_bowl.rerolls import USUAL_LONER
from luckstats.games.blood_bowl.targets import face_needed, total_needed
from luckstats.model import Kind
from luckstats.wording import key, suggestion

MOST_CHARACTERS = 2000
MOST_STEPS = 40
USUAL_RUSH = 2


class PlayError(ReadError):
    """A mistake in a typed play, which lies from `start` up to `end` in its text."""

    def __init__(self, message: str, start: int = 0, end: int = 0) -> None:
        super().__init__(message)
        self.start, self.end = start, end


def write(play: Play) -> str:
    """The play as text for `read`. Skills that can't change its chance are left out."""
    return "; ".join(_write_part(part) for part in play if part.steps)


def _write_part(part: Part) -> str:
    skills = skills_that_count(part)
    names = [
        f"loner {face_needed(part.loner)}+"
        if skill == "loner" and part.loner != USUAL_LONER
        else _spaced(skill)
        for skill in sorted(skills)
    ]
    steps = (
        step._replace(
            tackled=step.tackled and "dodge" in skills, blitz=step.blitz and "brawler" in skills
        )
        for step in part.steps
    )
    return (f"[{', '.join(names)}] " if names else "") + ", ".join(map(_write_step, steps))


def _write_step(step: Step) -> str:
    if step.kind == Kind.BLOCK:
        faces = (_spaced(face) for face in reversed(FACES) if face in step.faces)
        return f"{'blitz' if step.blitz else 'block'} {step.dice} {' '.join(faces)}"
    target = (total_needed if step.kind in DAMAGE else face_needed)(step.target)
    name = "" if step.kind == Kind.OTHER else f"{_spaced(step.kind)} "
    return f"{name}{target}+{' tackle' if step.tackled else ''}"


def _spaced(name: str) -> str:
    return name.replace("_", " ")


class _Token(NamedTuple):
    type: str
    value: str
    """For a word that is known, what it means."""
    text: str
    start: int
    end: int


_Vocabulary = Mapping[str, tuple[str, str]]
"""The token's type and value for each phrase."""


def _vocabulary(type: str, phrases: Mapping[str, str]) -> dict[str, tuple[str, str]]:
    return {
        phrase.strip(): (type, value)
        for value, others in phrases.items()
        for phrase in (_spaced(value), *others.split(","))
        if phrase
    }


_STEP_PHRASES = {
    **_vocabulary("kind", dict.fromkeys(Kind, "") | words.KIND_WORDS),
    **_vocabulary("kind", {"blitz": ""}),
    **_vocabulary("face", words.FACE_WORDS),
    **_vocabulary("dice", {"dice": "d, db, die"}),
    **_vocabulary("uphill", {"uphill": "against, red, reds, defender picks, defender chooses"}),
    **_vocabulary("tackle", {"tackle": "vs tackle, v tackle, against tackle, from tackle"}),
    **_vocabulary("or", {"or": ""}),
    **_vocabulary("comma", {"and": ""}),
}
_SKILL_PHRASES = _vocabulary("skill", dict.fromkeys(words.SKILLS, "") | words.SKILL_WORDS)
_STEP_WORDS = {key(phrase): meaning for phrase, meaning in _STEP_PHRASES.items()}
_SKILL_WORDS = {key(phrase): meaning for phrase, meaning in _SKILL_PHRASES.items()}
_LONGEST_PHRASE = 5

_TOKEN = re.compile(
    r"""(?P<semicolon>;)
    | (?P<comma>(?:,\s*)?(?:\b(?:and\ )?then\b|->|\u2192)|,)
    | (?P<open>\[) | (?P<close>\][,:]?) | (?P<or>/)
    | (?P<times>[x\u00d7*]\s*[0-9]+(?![0-9+d])|[0-9]+[x\u00d7](?![a-z]))
    | (?P<target>[0-9]+\ ?\+(?![0-9])|[0-9]+\+)
    | (?P<negative>[-\u2212\u2013][0-9]+) | (?P<number>[0-9]+) | (?P<bonus>\+[0-9]+)
    | (?P<word>[^\W\d_]+)
    | \s | ["'\u2018\u2019\u201c\u201d_!] | (?<=\w)-(?=[a-z]) | \.\s*$
    | (?P<stray>.)""",
    re.VERBOSE | re.IGNORECASE,
)
_IN_ROUND_BRACKETS = re.compile(r"\((\+?[0-9]\+?|tackle)\)", re.IGNORECASE)
_BLOCK_EXAMPLE = 'as in "block 2 pow stumble"'
_SKILLS_GO_FIRST = 'a player\'s skills go first, in square brackets, as in "[dodge] dodge 3+"'


def read(text: str) -> Play:
    """Raises `PlayError` at the first mistake. No word is ignored."""
    if len(text) > MOST_CHARACTERS:
        raise PlayError(f"a play can be at most {MOST_CHARACTERS:,} characters long")
    tokens = [
        _Token(found.lastgroup, "", found[0], *found.span())
        for found in _TOKEN.finditer(_IN_ROUND_BRACKETS.sub(r" \1 ", text))
        if found.lastgroup
    ]
    parts: list[Part] = []
    for player in _split(tokens, "semicolon"):
        parts.append(_part(player, room=MOST_STEPS - sum(len(part.steps) for part in parts)))
    if not parts:
        raise PlayError('there is no play; give its steps, as in "dodge 3+, rush 2+"')
    return tuple(parts)


def _error_at(message: str, *tokens: _Token) -> PlayError:
    """An error that quotes the tokens, and then gives the message."""
    quoted = tokens[0].text
    for before, token in pairwise(tokens):
        quoted += (" " if token.start > before.end else "") + token.text
    quoted = quoted if len(quoted) <= 40 else f"{quoted[:40]}…"
    return PlayError(f'"{quoted}" {message}', tokens[0].start, tokens[-1].end)


def _split(tokens: list[_Token], separator: str) -> Iterator[list[_Token]]:
    """The runs of tokens between separators. A separator at the very end is harmless."""
    piece: list[_Token] = []
    for token in tokens:
        if token.type != separator:
            piece.append(token)
        elif piece:
            yield piece
            piece = []
        else:
            raise _error_at("has no step before it", token)
    if piece:
        yield piece


def _phrases(tokens: list[_Token], known: _Vocabulary) -> Iterator[_Token]:
    """The tokens, with the longest run of words that is known made into one."""
    place = 0
    while place < len(tokens):
        token, length = tokens[place], 1
        for count in range(1, _LONGEST_PHRASE + 1):
            run = tokens[place : place + count]
            if len(run) < count or run[-1].type != "word":
                break
            text = " ".join(word.text for word in run)
            if key(text) in known:
                token, length = _Token(*known[key(text)], text, run[0].start, run[-1].end), count
        yield token
        place += length


def _unknown_words(tokens: list[_Token]) -> list[_Token]:
    """The first run of words that are not in the vocabulary."""
    run: list[_Token] = []
    for token in tokens:
        if token.type == "word":
            run.append(token)
        elif run:
            break
    return run


def _number(token: _Token) -> int:
    return int(re.sub("[^0-9]", "", token.text))


def _part(tokens: list[_Token], room: int) -> Part:
    part, rest = Part(()), tokens
    if tokens[0].type == "open":
        close = next((n for n, token in enumerate(tokens) if token.type == "close"), None)
        if close is None:
            raise _error_at('has no "]" to end the skills', tokens[0])
        part, rest = _skills(tokens[1:close]), tokens[close + 1 :]
        if not rest:
            raise _error_at('needs steps after it, as in "dodge 3+"', *tokens)
    steps: list[Step] = []
    for piece in _pieces(rest):
        times = [token for token in piece if token.type == "times"]
        if times and (len(times) > 1 or len(piece) == 1 or _number(times[0]) < 1):
            raise _error_at('should repeat one step, as in "rush 2+ x2"', *piece)
        step = _step([token for token in piece if token.type != "times"])
        count = _number(times[0]) if times else 1
        if len(steps) + count > room:
            raise _error_at(f"is past the limit of {MOST_STEPS} steps in a play", *piece)
        steps += [step] * count
    return part._replace(steps=tuple(steps))


def _skills(tokens: list[_Token]) -> Part:
    tokens = list(_phrases(tokens, _SKILL_WORDS))
    if unknown := _unknown_words(tokens):
        hint = suggestion(" ".join(token.text for token in unknown), _SKILL_PHRASES)
        raise _error_at(f"is not a skill that luckstats knows{hint}", *unknown)
    skills: list[str] = []
    loner, last = USUAL_LONER, ""
    for token in tokens:
        if token.type == "skill":
            if token.value in skills:
                raise _error_at("is among the skills twice", token)
            skills.append(token.value)
        elif last == "loner" and token.type in ("target", "number"):
            loner = _die_target(token)
        elif token.type != "comma" and (last, token.type) != ("mighty_blow", "bonus"):
            raise _error_at('does not belong among the skills, as in "[dodge, loner 3+]"', token)
        last = token.value
    return Part((), frozenset(skills), loner)


def _pieces(tokens: list[_Token]) -> list[list[_Token]]:
    """Each step's tokens. Commas are put in or left out only where there is one way to read it."""
    pieces: list[list[_Token]] = []
    for piece in _split(list(_phrases(tokens, _STEP_WORDS)), "comma"):
        _check_words(piece, tokens)
        types = {token.type for token in piece}
        if pieces and types <= {"face", "or"} and pieces[-1][-1].type == "face":
            pieces[-1] += piece
        elif types == {"target"}:
            pieces += [[token] for token in piece]
        elif piece[0].type == "kind":
            for token in piece:
                if token.type == "kind":
                    pieces.append([])
                pieces[-1].append(token)
        else:
            pieces.append(piece)
    return pieces


def _check_words(piece: list[_Token], as_typed: list[_Token]) -> None:
    for token in piece:
        if token.type == "open":
            raise _error_at('is in mid-play: skills go first, and ";" starts another player', token)
        if token.type in ("stray", "close", "bonus"):
            hint = f"; {_SKILLS_GO_FIRST}" if token.text[0] in "(){}]" else ""
            raise _error_at(f"has no meaning here{hint}", token)
    if unknown := _unknown_words(piece):
        for token in _phrases(as_typed, _SKILL_WORDS):
            if token.type == "skill" and token.start <= unknown[0].start < token.end:
                raise _error_at(f"is a skill; {_SKILLS_GO_FIRST}", token)
        typed = " ".join(token.text for token in unknown)
        if key(typed) in ("rr", "trr", "reroll", "rerolls", "teamreroll", "withreroll"):
            where = "give the number of team rerolls apart from it (--rerolls in a terminal)"
            raise _error_at(f"is not a step; {where}", *unknown)
        hint = suggestion(typed, _STEP_PHRASES) or '; a step is like "dodge 3+" or "block 2 pow"'
        raise _error_at(f"is not a word that luckstats knows{hint}", *unknown)


def _step(tokens: list[_Token]) -> Step:
    kinds = [token for token in tokens if token.type == "kind"]
    kind = kinds[0].value if kinds else ""
    has_faces = any(token.type == "face" for token in tokens)
    if len(kinds) > 1 or (has_faces and kind not in ("", Kind.BLOCK, "blitz")):
        raise _error_at("is more than one step; put commas between them", *tokens)
    has_block_words = any(token.type in ("face", "dice", "negative") for token in tokens)
    if kind in (Kind.BLOCK, "blitz") or (not kind and has_block_words):
        return _block(tokens, blitz=kind == "blitz")
    kind = Kind.ARMOUR if kind == words.FOUL else Kind(kind or Kind.OTHER)
    if kind not in {*CHECKS, *DAMAGE, Kind.OTHER}:
        hint = '; a casualty is "injury 10+"' if kind == Kind.CASUALTY else ""
        raise _error_at(f"has no target to pass or fail, so it can't be a step{hint}", kinds[0])
    for token in tokens:
        if token.type == "tackle" and kind != Kind.DODGE:
            raise _error_at('goes only with a dodge, as in "dodge 3+ tackle"', token)
        if token.type not in ("kind", "target", "number", "tackle"):
            raise _error_at('does not belong here; give only the roll needed, as in "3+"', token)
    tackled = any(token.type == "tackle" for token in tokens)
    return Step(kind, _target(kind, tokens), tackled=tackled)


def _target(kind: str, tokens: list[_Token]) -> int:
    numbers = [token for token in tokens if token.type in ("target", "number")]
    if len(numbers) > 1:
        raise _error_at("has more than one number; put a comma between steps", *tokens)
    if not numbers:
        if kind == Kind.RUSH:
            return USUAL_RUSH
        example = f"{tokens[0].text} {8 if kind in DAMAGE else 3}+"
        knocks_out = '; to knock a player out is "injury 8+"' if kind == Kind.KO_RECOVERY else ""
        raise _error_at(f'needs the roll to make, as in "{example}"{knocks_out}', *tokens)
    (number,) = numbers
    if number.type == "number" and any(t.type == "kind" and t.start > number.start for t in tokens):
        either = f'"{number.text}+" for the roll needed, or "{number.text}x" to repeat it'
        raise _error_at(f"could mean two things; write {either}", *tokens)
    if kind not in DAMAGE:
        return _die_target(number)
    if _number(number) != total_needed(_number(number)):
        raise _error_at("is not a total of two dice, which is 2 to 12", number)
    return _number(number)


def _die_target(token: _Token) -> int:
    target = _number(token)
    if target < 2:
        raise _error_at('is too low: a 1 always fails, so the easiest roll is "2+"', token)
    if re.fullmatch("[2-6]{2,9}", token.text):
        steps = ", ".join(f"{digit}+" for digit in token.text)
        raise _error_at(f'is too high for one die; for several rolls, write "{steps}"', token)
    if target > 6:
        two_dice = 'for two dice, write "armour 8+" or "injury 8+"'
        raise _error_at(
            f'is too high: a 6 always passes, so the hardest is "6+"; {two_dice}', token
        )
    return target


def _block(tokens: list[_Token], *, blitz: bool) -> Step:
    faces: set[str] = set()
    counts: list[_Token] = []
    for token in tokens:
        if token.type == "face":
            if token.value in faces:
                raise _error_at("is among the faces twice; name each face that will do once", token)
            faces.add(token.value)
        elif token.type in ("number", "negative") and not counts:
            counts.append(token)
        elif token.type not in ("kind", "dice", "uphill", "or"):
            what = f"its number of dice and the faces that will do, {_BLOCK_EXAMPLE}"
            raise _error_at(f"does not belong in a block, which takes {what}", token)
    if not counts:
        raise _error_at(f"needs the number of dice, {_BLOCK_EXAMPLE}", *tokens)
    dice = _number(counts[0])
    if not 1 <= dice <= MOST_DICE:
        raise _error_at(
            "is not a block's dice: 1, 2 or 3, or -2 or -3 if the defender picks", *counts
        )
    if not faces:
        raise _error_at(f"needs the faces that will do, {_BLOCK_EXAMPLE}", *tokens)
    uphill = any(token.type in ("negative", "uphill") for token in tokens)
    return Step(Kind.BLOCK, dice=-dice if uphill else dice, faces=frozenset(faces), blitz=blitz)
