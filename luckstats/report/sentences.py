"""The words for figures, rolls and verdicts, shared by every kind of output."""

import math
from collections.abc import Sequence

from luckstats.games.blood_bowl import kinds
from luckstats.games.catalogue import BLOOD_BOWL
from luckstats.luck.analysis import Verdict
from luckstats.luck.figure import ChiSquare, Degree, Figure, Rarity, one_in_text
from luckstats.model import (
    AWAY,
    D6,
    SIDE_NAMES,
    BlockOutcome,
    Cause,
    Damage,
    Event,
    Game,
    Handful,
    Kind,
    Match,
    Odds,
    Player,
    Roll,
)
from luckstats.readers.formats import REPLAY_FORMATS
from luckstats.wording import isolated, label, name_key, plural

TEST_GAME = "This is a test game: its dice could be set by hand."

PLAIN = "Plain"
"""The label of a chart's odds when nothing modifies them."""

_MOST_IN_A_TITLE = 6
_NEARLY_OVER = 15  # a full match can end with a turn or two without dice
_LOGS = {"roll-log": "roll log", "drive-log": "drive log"}
_EVERYDAY_KINDS = kinds.ENDS_THE_TURN | kinds.DAMAGE | {Kind.INTERCEPTION, Kind.KO_RECOVERY}
_VERDICTS = {
    Degree.ORDINARY: "The dice were ordinary, and a little kinder to {}",
    Degree.LEANED: "The dice leaned towards {}",
    Degree.FAVOURED: "The dice favoured {}",
}


def is_plain(match: Match) -> bool:
    """Whether these are dice of no game, which have no home side, turns or players."""
    if not match.system.has_opponents:
        return True
    # A log of bare d6 that names no game is read as Blood Bowl's, but has nothing of it.
    bare = (roll.kind == Kind.OTHER and roll.dice and not roll.odds for roll in match.rolls)
    return match.game == BLOOD_BOWL.name and match.is_log and bool(match.rolls) and all(bare)


def role(side: int) -> str:
    """The name of a side's colour in a page's styles."""
    return SIDE_NAMES[side] if side <= AWAY else f"seat{side + 1}"


def seat(match: Match, side: int) -> str:
    """What a side is called apart from its name: "home", or at a table "thrower 3"."""
    return f"thrower {side + 1}" if is_plain(match) or len(match.sides) > 2 else SIDE_NAMES[side]


def coach_name(match: Match, side: int) -> str:
    """A name that tells the side from the other. Like every name here, it is `isolated`."""
    coach = match.sides[side].coach
    if not coach:
        return isolated(match.sides[side].team) or seat(match, side).capitalize()
    shared = sum(name_key(other.coach) == name_key(coach) for other in match.sides) > 1
    return f"{isolated(coach)} ({seat(match, side)})" if shared else isolated(coach)


def team_name(match: Match, side: int) -> str:
    return isolated(match.sides[side].team) or coach_name(match, side)


def score_line(match: Match) -> str:
    scores = [side.score for side in match.sides]
    return "v" if None in scores or len(scores) < 2 else f"{scores[0]}-{scores[1]}"


def title(match: Match) -> str:
    """The result, for wherever it stands without its `context`."""
    return with_concession(teams_and_score(match), concession(match))


def concession(match: Match) -> str:
    """Such as "Ann conceded". Empty if nobody did."""
    return "" if match.conceded is None else f"{coach_name(match, match.conceded)} conceded"


def with_concession(result: str, conceded: str) -> str:
    return f"{result} ({conceded})" if conceded else result


def teams_and_score(match: Match) -> str:
    names = [team_name(match, side) for side in range(len(match.sides))]
    if is_duel(match):
        return f" {score_line(match)} ".join(names)
    if len(names) > _MOST_IN_A_TITLE:
        return f"A table of {len(names)}"
    scores = ("" if side.score is None or len(names) == 1 else side.score for side in match.sides)
    return listed([f"{name} {score}".rstrip() for name, score in zip(names, scores, strict=True)])


def is_duel(match: Match) -> bool:
    """Whether two sides played against each other."""
    return len(match.sides) == 2 and not is_plain(match)


def context(match: Match) -> list[str]:
    """Who conceded, the game, the competition, the date, and whether a replay stops early."""
    if is_plain(match):
        parts = [f"A log of {listed([die.name for die in match.system.dice if die.mean])} throws"]
    elif match.is_log:
        parts = [f"{match.system.title}, {_LOGS[match.format]}"]
    else:
        parts = [REPLAY_FORMATS[match.format].title]
    if match.competition:
        parts.append(isolated(match.competition))
    if match.date:
        parts.append(f"{match.date.day} {match.date:%B} {match.date.year}")
    if conceded := concession(match):
        return [f"{conceded} on turn {match.turns[-1].turn}" if match.turns else conceded, *parts]
    last_turn = max((roll.turn for roll in match.rolls), default=0)
    if not match.is_log and 0 < last_turn < _NEARLY_OVER:
        parts.append(f"last roll on turn {last_turn}")
    return parts


def warnings(match: Match) -> list[str]:
    """What a reader must know before trusting any figure."""
    return [TEST_GAME, *match.notices] if match.test_game else list(match.notices)


def player_name(player: Player | None) -> str:
    if player is None:
        return "No named player"
    number = f"#{player.number}" if player.number else ""
    return f"{number} {isolated(player.name)}".strip() or "Unnamed"


def named_side(verdict: Verdict | None) -> int | None:
    """The side that the verdict's words name. Even dice, and very few, name none."""
    if verdict is None or verdict.too_few or verdict.degree == Degree.EVEN:
        return None
    return verdict.favoured


def verdict_lead(match: Match, verdict: Verdict | None) -> str:
    """The verdict's first half."""
    if len(match.sides) == 1:
        return "A solo game has no verdict"
    if len(match.sides) > 2:
        return "A table of more than two has no verdict"
    if verdict is None or verdict.too_few:
        return "Too few dice were thrown for a verdict"
    side = named_side(verdict)
    if side is None:
        return "The dice were even"
    return _VERDICTS[verdict.degree].format(coach_name(match, side))


def verdict_measure(verdict: Verdict | None) -> str:
    """The verdict's second half, if it has one."""
    if verdict is None or named_side(verdict) is None:
        return ""
    return f"fair dice favour one side or the other this much {how_often(verdict)}"


def how_often(rarity: Rarity, noun: str = "time") -> str:
    """A "1 in X" to say aloud: "1 time in 183", "about 1 season in 6" or "more often than not"."""
    if rarity.degree == Degree.EVEN:
        return "more often than not"
    one_in = rarity.one_in or math.inf
    if one_in >= Degree.FAVOURED:
        return f"1 {noun} in {one_in_text(rarity.log10_p)}"
    whole = round(one_in)
    if math.isclose(one_in, whole):
        return f"1 {noun} in {whole}"
    if whole > one_in and whole in tuple(Degree):  # the next step of the scale has another word
        return f"about 1 {noun} in {one_in_text(rarity.log10_p)}"
    return f"about 1 {noun} in {whole}"


def verdict_sentence(match: Match, verdict: Verdict | None) -> str:
    return ": ".join(filter(None, (verdict_lead(match, verdict), verdict_measure(verdict)))) + "."


def caution(match: Match) -> str:
    share = match.system.fair_matches_with_a_1_in_20
    if share and len(match.sides) == 2:
        return (
            f'The rest is detail: {share}% of fair matches show a "1 in 20" '
            "somewhere among their Luck and Odds figures."
        )
    return 'The more figures you look at, the likelier it is that fair dice show a "1 in 20".'


def figure_text(figure: Figure | ChiSquare | None) -> str:
    if figure is None:
        return "no dice"
    if isinstance(figure, ChiSquare):
        return f"{figure} (rough)" if figure.rough else str(figure)
    return figure.words or f"{figure}, {figure.direction_text}"


def amount(value: float) -> str:
    """The value to one decimal, without a needless ".0". Float error doesn't tip the rounding."""
    return f"{round(round(value, 9), 1) + 0.0:,.1f}".removesuffix(".0")


def per_cent(chance: float) -> str:
    return f"{round(100 * chance)}%"


def listed(items: Sequence[str], joint: str = "and") -> str:
    """Such as "a, b and c"."""
    return f" {joint} ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))


def when(happening: Roll | Event, game: Game) -> str:
    parts = []
    if happening.half and not (happening.turn and game.words.turn_tells_the_period):
        parts.append(game.words.period(happening.half))
    if happening.turn:
        parts.append(f"Turn {happening.turn}")
    return ", ".join(parts)


def kind_name(kind: str) -> str:
    """A kind of roll as it reads mid-sentence: "dodge", "KO recovery" or "Bone Head"."""
    if kind in _EVERYDAY_KINDS:
        return label(kind) if kind == Kind.KO_RECOVERY else kind
    return kind.replace("_", " ").title()


def odds_name(odds: Odds) -> str:
    """The odds' label, with spaces for the underscores in a chart's parameters."""
    return odds.label.replace("_", " ")


def roll_name(roll: Roll) -> str:
    """Such as "Dodge 3+" or "Block (2 dice)"."""
    odds = odds_name(roll.odds) if roll.odds and roll.odds.label != PLAIN else ""
    odds = odds.removeprefix("Normal").strip()
    if not odds and roll.die != D6.name:
        odds = roll.die
    return label(roll.kind) + (odds and (f" {odds}" if roll.target else f" ({odds})"))


def dice_text(roll: Roll) -> str:
    if roll.faces:
        return ", ".join(map(label, roll.faces))
    if roll.total:
        return f"total {roll.total}"
    if isinstance(roll.detail, Handful) and not roll.dice:
        return plural(roll.detail.count, "die", "dice")
    own, opposing = (" ".join(map(str, dice)) for dice in (roll.dice, roll.opposing_dice))
    return f"{own} v {opposing}" if opposing else own


def outcome_text(roll: Roll) -> str:
    """The roll's outcome as we judged it, and the game's own result if that differs."""
    name = block_result if roll.faces else label
    if roll.outcome and roll.result not in ("", roll.outcome):
        return f"{name(roll.outcome)} ({'ended' if roll.faces else 'in play'}: {name(roll.result)})"
    return name(roll.outcome or roll.result)


def block_result(outcome: str) -> str:
    """A block result's name. "Turnover" is "Attacker down", since Both Down can end a turn too."""
    return "Attacker down" if outcome == BlockOutcome.TURNOVER else label(outcome)


def not_counted_lines(match: Match) -> list[str]:
    return [f"{entry.what}: {entry.count:,}" for entry in match.not_counted]


_CAUSES = {
    Cause.UNKNOWN: "cause not recorded",
    Cause.BLOCK: "after a block",
    Cause.CROWD: "after a push into the crowd",
    Cause.FOUL: "from a foul",
    Cause.FAILED_BLOCK: "after their own block went wrong",
    Cause.FALL: "after a fall",
    Cause.OFF_THE_PITCH: "after going into the crowd",
    Cause.WEAPON: "from a weapon",
    Cause.SPELL: "from a spell",
    Cause.THROWN_PLAYER: "after a thrown player landed",
    Cause.TEAM_MATE: "at the hands of a team-mate",
    Cause.FANS: "after a missile from the stands",
}


class Narrator:
    """Puts a match's rolls into words, with their players' names."""

    def __init__(self, match: Match) -> None:
        self.match = match
        self._names: dict[str | None, str] = {
            player.id: player_name(player) for player in match.players
        }

    def name(self, player: str | None, otherwise: str = "") -> str:
        return self._names.get(player, otherwise)

    def coach(self, side: int) -> str:
        return coach_name(self.match, side)

    def when(self, roll: Roll) -> str:
        return when(roll, self.match.system)

    def cause(self, roll: Roll) -> str:
        """What led to an armour or injury roll, such as "after a failed dodge"."""
        if not isinstance(roll.detail, Damage):
            return ""
        if roll.cause == Cause.FALL and roll.source is not None:
            return f"after a failed {kind_name(self.match.rolls[roll.source].kind)}"
        return _CAUSES[roll.cause]

    def who(self, roll: Roll) -> str:
        """The players concerned, and for damage its cause."""
        player, opponent = self.name(roll.player), self.name(roll.opponent)
        if roll.cause in (Cause.FALL, Cause.FAILED_BLOCK) or not player:
            players = opponent and f"on {opponent}"
        else:
            players = f"{player} against {opponent}" if opponent else player
        return ", ".join(filter(None, (players, self.cause(roll))))

    def describe(self, roll: Roll) -> str:
        place = ", ".join(filter(None, (self.when(roll), self.who(roll))))
        thrown = f"{'rerolled' if roll.reroll else 'rolled'} {dice_text(roll)}"
        throw = f"{roll_name(roll)}, {thrown}, {outcome_text(roll)}"
        return f"{place}: {throw}" if place else throw
