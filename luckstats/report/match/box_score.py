"""The Story tab's two tables: the box score, and "Dice or play?"."""

from collections.abc import Sequence
from dataclasses import asdict, astuple
from typing import NamedTuple

from luckstats.luck.match.box import risks_without_reroll
from luckstats.luck.match.sides import SideLuck
from luckstats.luck.match.tallies import Count
from luckstats.model import Roll
from luckstats.report.match.roll_list import address_of
from luckstats.report.sentences import Narrator, amount, coach_name
from luckstats.wording import plural

_BOX = {
    "armour_breaks": ("Armour breaks", "given the armour rolls made"),
    "removals": ("Removals caused", "given the injury rolls made"),
    "casualties": ("Casualties of any cause", "given the injury rolls made"),
    "turnovers": ("Own turnovers", "given the rolls and rerolls chosen"),
}
_BLOCKS = {
    "three_dice": "Three-dice blocks",
    "two_dice": "Two-dice blocks",
    "one_die": "One-die blocks",
    "uphill": "Uphill blocks",
}


class Cell(NamedTuple):
    text: str
    note: str = ""
    bar: float | None = None
    """The bar's length, in per cent of the cell's width. `mark` is the fair count, likewise."""
    mark: float | None = None
    address: str | None = None
    """A link to the rolls that the cell counts."""


class TableRow(NamedTuple):
    name: str
    note: str
    cells: list[Cell]


def box_rows(sides: Sequence[SideLuck]) -> list[TableRow]:
    rows = []
    for field, (name, given) in _BOX.items():
        counts: list[Count] = [getattr(luck.box, field) for luck in sides]
        unit = 100 / max(1, *(max(count.count, count.expected) for count in counts))
        cells = [
            Cell(str(n.count), f"fair: {amount(n.expected)}", unit * n.count, unit * n.expected)
            for n in counts
        ]
        rows.append(TableRow(name, given, cells))
    return rows


def risk_rows(sides: Sequence[SideLuck]) -> list[TableRow]:
    risks = [luck.risk for luck in sides if luck.risk]
    mixes = [asdict(risk.blocks) for risk in risks]
    unit = 100 / max(1, *(count for mix in mixes for count in mix.values()))
    rows = [
        TableRow(name, "", [Cell(str(mix[field]), bar=unit * mix[field]) for mix in mixes])
        for field, name in _BLOCKS.items()
    ]
    rows.append(TableRow("Rolls that risked the turn", "", [Cell(str(r.risks)) for r in risks]))
    if all(risk.without_reroll is not None for risk in risks):
        cells = [_linked(luck, risks_without_reroll(luck.match, luck.side)) for luck in sides]
        rows.append(TableRow("Of those, with no reroll in hand", "", cells))
    left = [luck.players_left for luck in sides]
    if any(players is not None for players in left):
        cells = [Cell("\u2013" if players is None else amount(players)) for players in left]
        rows.append(TableRow("Players yet to act", "at a turnover, on average", cells))
    return rows


def _linked(luck: SideLuck, rolls: Sequence[Roll]) -> Cell:
    address = address_of(rolls, Narrator(luck.match)) if rolls else None
    return Cell(str(len(rolls)), address=address and f"{address}&only=marked")


def risk_sentence(sides: Sequence[SideLuck]) -> str:
    """What the chosen rolls would cost with fair dice, apart from what they did cost."""
    clauses: list[str] = []
    for luck in sides:
        assert luck.box is not None
        name, turnovers = coach_name(luck.match, luck.side), luck.box.turnovers
        due = round(turnovers.expected)
        if clauses:
            would = f"bring about {due}" if due else "probably bring none"
            clauses.append(f"{name}'s would {would}, and brought {turnovers.count}")
        else:
            would = (
                f"bring about {plural(due, 'turnover')}" if due else "probably bring no turnover"
            )
            clauses.append(
                f"With fair dice, {name}'s risks would {would}, "
                f"and these dice brought {turnovers.count}"
            )
    return "; ".join(clauses) + "."


def poor_blocks(sides: Sequence[SideLuck]) -> str:
    """How many blocks were thrown without the choice of two dice. Empty if none were."""
    mixes = [(luck, luck.risk.blocks) for luck in sides if luck.risk]
    if not any(mix.one_die + mix.uphill for _, mix in mixes):
        return ""
    shares = [
        f"{mix.one_die + mix.uphill} of {sum(astuple(mix))} for {coach_name(luck.match, luck.side)}"
        for luck, mix in mixes
    ]
    return f"Blocks on one die or uphill: {', and '.join(shares)}."
