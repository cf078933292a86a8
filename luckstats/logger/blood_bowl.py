"""The logger's forms for Blood Bowl: its kinds of roll, and the fields of each."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import combinations

from luckstats.games.blood_bowl import blocks, kinds
from luckstats.games.blood_bowl.editions import EDITIONS
from luckstats.games.catalogue import BLOOD_BOWL
from luckstats.logger import sequence
from luckstats.logger.forms import (
    Choices,
    Field,
    Form,
    GameForms,
    Suggestions,
    Values,
    modifiers,
    targets,
)
from luckstats.logger.parsed_row import TOUCHDOWN, ParsedRow, parse_row
from luckstats.logger.saved_game import TAPPED, Cells
from luckstats.logger.sequence import BLOCKS, block_kind
from luckstats.model import SIDE_NAMES, BlockDice, BlockOutcome, Cause, Damage, Kind
from luckstats.readers.logs.roll_log import specification as spec
from luckstats.wording import key, label

_FACES: Choices = {face: label(face) for face in blocks.FACES}
_EVERYDAY = (Kind.DODGE, Kind.RUSH, Kind.PICKUP, Kind.PASS, Kind.CATCH, Kind.ARMOUR, spec.FOUL)
_USUAL_TARGETS: dict[str, int] = {
    Kind.RUSH: 2,
    Kind.BONE_HEAD: 2,
    Kind.BRIBE: 2,
    Kind.KO_RECOVERY: 4,
    Kind.LONER: 4,
    Kind.REGENERATION: 4,
    Kind.ARGUE_THE_CALL: 6,
}
_VICTIMS = ("", "stunty", "thick_skull", "stunty thick_skull", "ball_and_chain")
_AGAINST_A_PLAYER = kinds.DAMAGE | kinds.HURTS_ITS_SUBJECT | {Kind.CASUALTY}


class BloodBowlForms(GameForms):
    def __init__(self, rules: str, solo: bool) -> None:
        self._edition, self._solo = EDITIONS[rules], solo
        self.periods = {str(n): name for n, name in enumerate(BLOOD_BOWL.words.periods, 1)}

    def read(self, cells: Cells) -> ParsedRow:
        return parse_row(cells, self._edition.name)

    def read_all(self, rows: Sequence[Cells]) -> list[ParsedRow]:
        """A block's reroll whose first throw is gone is itself a first throw."""
        found: list[ParsedRow] = []
        for row in map(self.read, rows):
            if row.reroll and row.kind in (Kind.BLOCK, spec.BLOCK_DIE):
                row = self._block_reroll(row, found)
            found.append(row)
        return found

    def _block_reroll(self, row: ParsedRow, above: Sequence[ParsedRow]) -> ParsedRow:
        first = sequence.last_block(above, row.side, directly=TAPPED in row.cells)
        if row.kind == spec.BLOCK_DIE:
            return row._replace(lacks_block=first is None)
        if first is None:
            return self.read(row.cells | {"reroll": ""})
        if key(row.cells["reroll"]) in spec.ONE_DIE_REROLLS and above[first].dice_count > 1:
            return self.read(row.cells | {"reroll": "yes"})  # the word would mean one die
        return row

    def may_reroll(self, above: Sequence[ParsedRow], values: Values) -> bool:
        if values["kind"] in (*BLOCKS, spec.BLOCK_DIE):
            return sequence.last_block(above, spec.SIDES[values["side"]]) is not None
        return values["kind"] not in (TOUCHDOWN, Kind.CASUALTY)

    def kinds(self) -> Choices:
        return _kinds()

    def shortcuts(self, rows: Sequence[ParsedRow]) -> list[Choices]:
        """Blocks, everyday rolls, and the other check that this game uses most, like Bone Head."""
        rarer = kinds.CHECKS - {*_EVERYDAY, *sequence.INTERVENING_KINDS}
        used = Counter(row.kind for row in rows if row.kind in rarer)
        favourite = max(used, key=used.__getitem__, default=Kind.KO_RECOVERY)
        return [
            {kind: _block_label(kind) for kind in BLOCKS},
            {kind: label(kind) for kind in (*_EVERYDAY, favourite, TOUCHDOWN)},
        ]

    def form(self, values: Values) -> Form:
        kind = values["kind"]
        title = self.kinds()[kind]
        if kind in BLOCKS:
            return Form(title, _block_fields(), BLOCKS[kind][0], _FACES)
        if kind == spec.BLOCK_DIE:
            return Form(title, faces=_FACES)
        if kind == TOUCHDOWN:
            return Form(title, dice=0)
        if kind in (Kind.ARMOUR, spec.FOUL):
            target = Field("target", "The bare dice break it on", targets(2, 13), "9+")
            return Form(title, [target], 2)
        if kind == Kind.INJURY:
            victims = {skills: _skills_label(skills) for skills in _VICTIMS}
            # Few players have Mighty Blow, so the last injury's bonus is a poor guess.
            bonus = Field("modifier", "Added to the dice", modifiers(-1, 3), remembered=False)
            fields = [bonus, Field("opponent_skills", "The victim has", victims)]
            return Form(title, fields, 2)
        if kind in kinds.CHECKS:
            usual = self._edition.pro_target if kind == Kind.PRO else _USUAL_TARGETS.get(kind, 3)
            target = Field("target", "The bare die needs", targets(2, 6), f"{usual}+")
            return Form(title, [target])
        if kind in (Kind.KICKOFF, Kind.CASUALTY):
            return Form(title, dice=2 if kind == Kind.KICKOFF else 1)
        count = Field("count", "Six-sided dice", {count: count for count in "123"}, "1")
        return Form(title, [count], int(values.get("count", count.default)))

    def values(self, row: ParsedRow) -> Values:
        values = {"kind": row.kind, "side": SIDE_NAMES[row.side]}
        values["reroll"] = "yes" if row.reroll and row.kind != spec.BLOCK_DIE else ""
        if (roll := row.roll) is None:
            return values
        if isinstance(roll.detail, BlockDice):
            return values | sequence.block_values(roll.detail)
        if roll.target:
            values["target"] = f"{roll.target}+"
        if isinstance(roll.detail, Damage):
            values["damage_cause"] = str(roll.cause)
            if roll.kind == Kind.INJURY:
                values["modifier"] = str(roll.detail.modifier or "")
                values["opponent_skills"] = " ".join(sorted(roll.detail.victim_skills))
            elif roll.cause == Cause.FOUL:
                values |= {"kind": spec.FOUL, "damage_cause": ""}
        elif roll.odds is None and roll.dice:
            values["count"] = str(len(roll.dice))
        return values

    def cells(self, values: Values) -> Cells:
        kind = values["kind"]
        names = {field.name for field in self.form(values).fields} - {"count", "juggernaut"}
        cells = {name: values[name] for name in ("kind", "side", "reroll", *sorted(names))}
        if kind in BLOCKS:
            cells["kind"], cells["chooser"] = Kind.BLOCK, "defender" if BLOCKS[kind][1] else ""
            cells["skills"] = f"{values['skills']} {values['juggernaut']}".strip()
        elif kind in kinds.DAMAGE:
            cells["damage_cause"] = values.get("damage_cause", "")
        elif kind == Kind.CASUALTY and self._edition.name != "2016":
            cells["kind"] = "lasting_injury"  # "casualty" could be read as the table's d16
        return cells

    def is_against_player(self, kind: str) -> bool:
        return kind in _AGAINST_A_PLAYER

    def kind_group(self, kind: str) -> str:
        return Kind.BLOCK if kind in BLOCKS else kind

    def suggest(self, rows: Sequence[ParsedRow]) -> Suggestions:
        return sequence.suggest(rows, self.values, self._solo)

    def turnovers(self, rows: Sequence[ParsedRow]) -> list[int]:
        return sequence.turnovers(rows, self._solo)

    def result(self, row: ParsedRow) -> str:
        if row.outcome == BlockOutcome.TURNOVER:
            return "Attacker down"
        return label(row.outcome)

    def details(self, row: ParsedRow) -> str:
        values = self.values(row)
        if values["kind"] in BLOCKS:
            ours = f"{values['skills']} {values['juggernaut']}".strip()
            title = "Uphill block" if BLOCKS[values["kind"]][1] else "Block"
            if not ours and not values["opponent_skills"]:
                return title
            return f"{title} ({_skills_label(ours)} v {_skills_label(values['opponent_skills'])})"
        parts = [label(values["kind"]), values.get("target", "")]
        if row.roll and row.kind == Kind.INJURY:
            parts.append(values["modifier"] and f"{int(values['modifier']):+}")
            parts.append(
                values["opponent_skills"] and f"({_skills_label(values['opponent_skills'])})"
            )
        return " ".join(filter(None, parts))


@cache
def _kinds() -> Choices:
    others = sorted({*Kind, spec.FOUL, spec.BLOCK_DIE, TOUCHDOWN} - {Kind.BLOCK})
    named = {kind: f"Block, {_block_label(kind).removeprefix('Block ')}" for kind in BLOCKS}
    named |= {str(kind): label(kind) for kind in others}
    named |= {spec.BLOCK_DIE: "Block die, thrown again", Kind.CASUALTY: "Casualty's d6"}
    return dict(sorted(named.items(), key=lambda item: item[1]))


def _block_label(kind: str) -> str:
    dice, uphill = BLOCKS[kind]
    if uphill:
        return f"Block {dice}\u00a0uphill"
    return "Block 1\u00a0die" if kind == block_kind(1, False) else f"Block {dice}\u00a0dice"


def _skills_label(skills: str) -> str:
    names = (label(skill).title().replace("And", "&") for skill in skills.split())
    return " ".join(names) or "None"


@cache
def _block_fields() -> list[Field]:
    ours = _skill_sets(blocks.ATTACKER_SKILLS - {blocks.JUGGERNAUT_BLITZ})
    theirs = _skill_sets(blocks.DEFENDER_SKILLS)
    juggernaut: Choices = {blocks.JUGGERNAUT_BLITZ: "Juggernaut blitz"}
    return [
        Field("juggernaut", "", juggernaut, remembered=False),
        Field("skills", "The attacker has", ours),
        Field("opponent_skills", "The defender has", theirs),
    ]


def _skill_sets(skills: frozenset[str]) -> Choices:
    """A button for each set of up to two skills, except the redundant Block with Wrestle."""
    sets = (chosen for size in range(3) for chosen in combinations(sorted(skills), size))
    named = (" ".join(chosen) for chosen in sets if not {"block", "wrestle"} <= set(chosen))
    return {name: _skills_label(name) for name in named}
