"""Making a saved game: an empty one, or one that carries on from a log or a replay.

A log's cells stay as they were typed. Whatever the reader inferred from neighbouring rows is
written into the row itself, so that editing those rows cannot change its meaning.
"""

import json
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from luckstats import limits
from luckstats.errors import DieNotNamedError, ReadError
from luckstats.games import packs, plain
from luckstats.games.blood_bowl import kinds
from luckstats.games.blood_bowl.editions import EDITIONS
from luckstats.games.catalogue import BLOOD_BOWL
from luckstats.games.choice import die_of, pack_of, with_die
from luckstats.games.packs import GameChoice
from luckstats.logger import export
from luckstats.logger.editor import Editor, coach_name
from luckstats.logger.saved_game import (
    COMMENT,
    MOST_ROWS,
    VICTIM_UNKNOWN,
    Cells,
    SavedGame,
)
from luckstats.logger.sequence import INTERVENING_KINDS
from luckstats.model import (
    MOST_SIDES,
    ORDER_UNKNOWN,
    SIDE_NAMES,
    BlockDice,
    BlockOutcome,
    Damage,
    Kind,
    Match,
    Roll,
    Turnover,
)
from luckstats.readers import containers, read_bytes
from luckstats.readers.logs import roll_log
from luckstats.readers.logs.roll_log import dice, facts, sheets, workbooks, writer
from luckstats.readers.logs.roll_log import specification as spec
from luckstats.readers.logs.roll_log.cells import Row
from luckstats.readers.logs.roll_log.sheets import Sheet
from luckstats.readers.logs.roll_log.specification import SEATS
from luckstats.text import decode_text
from luckstats.wording import key, to_cell

_D16 = "d16"
_ROW_LIMIT = "rows in a game that the logger keeps"
_CHOOSE_THE_DIE = (
    "it does not say which die was thrown; choose Plain dice and the die under A new game, "
    "and open it again"
)
_SIDE_COLUMNS = ("team", "race", "computer")
_MATCH_COLUMNS = (
    *("log_version", "game_system", "rules", "match_date", "competition", "test_game"),
    *("not_counted", "game_notices"),
)


def new(
    game: str, own_pack: str, rules: str, coaches: Sequence[str], day: str, die: str = "d6"
) -> SavedGame:
    """One coach makes a solo game. `die` is for plain dice."""
    sides = [{"coach": coach_name(coach)} for coach in coaches]
    saved = SavedGame(game=game, title="", pack=own_pack, sides=sides, facts={"match_date": day})
    pack = saved.find_pack()
    if pack:
        system, seats = pack.system, pack.seats
    elif game == plain.NAME:
        system, seats, saved.die = plain.game(), MOST_SIDES, _die_name(die)
    elif rules in EDITIONS:
        system, seats, saved.rules = BLOOD_BOWL, len(SIDE_NAMES), rules
    else:
        raise ReadError(f"the rules must be one of {', '.join(EDITIONS)}")
    if not 1 <= len(sides) <= seats:
        raise ReadError(f"{system.title} seats 1 to {seats} players, not {len(sides)}")
    saved.game, saved.title = system.name, system.title
    for index, side in enumerate(sides):
        side["coach"] = side["coach"] or saved.unnamed(index)
    return saved


def _die_name(typed: str) -> str:
    return die_of(with_die(None, typed))


def from_file(data: bytes, game: str, own_packs: Sequence[str], die: str = "d6") -> SavedGame:
    """`game` and `die` are for a log that names none. Any other file is first made a roll log."""
    own = {packs.parse(text.encode()): text for text in own_packs}
    match, choice = _read_match(data, game, die, list(own))
    pack = choice if isinstance(choice, packs.Pack) else None
    limits.enforce(len(match.rolls), MOST_ROWS, _ROW_LIMIT)
    sheet = _as_roll_log(data, match, choice)
    is_own_pack = pack is not None and pack.name == match.game
    sheet = roll_log.expand_counts(sheet, pack if is_own_pack else pack_of(match.game))
    header = _padded_header(sheet)
    columns = _column_names(sheet, len(header))
    saved = SavedGame(
        game=match.game,
        title=match.system.title,
        pack=own.get(pack, "") if pack and is_own_pack else "",
        rules=match.edition if match.game == BLOOD_BOWL.name else "",
        die=_usual_die(sheet, match),
        sides=[{"coach": side.coach} for side in match.sides],
        titles=[cells for cells in sheet.titles if not facts.title_settings([cells])],
        columns=list(zip(columns, header, strict=True)),
        unlogged_allows_for_points=True,
        marks_turnovers=bool(match.events_of(Turnover)),
    )
    _copy_rows(saved, sheet, match, columns, choice if saved.die else saved.find_pack())
    limits.enforce(len(saved.rows), MOST_ROWS, _ROW_LIMIT)
    notices = json.loads(saved.facts.get("game_notices", "[]"))
    if not match.order_is_known and ORDER_UNKNOWN not in notices:  # the counts are written out
        saved.facts["game_notices"] = json.dumps([*notices, ORDER_UNKNOWN])
    editor = Editor(saved)
    rows = editor.parsed_rows
    if export.UNCOUNTED in columns:  # `not_counted` includes the rows now restored
        rest = export.listed_uncounted(saved) - export.uncounted_dice(saved, rows)
        saved.facts["not_counted"] = export.counts_cell(rest)
    logged = editor.game.scores(rows)
    unlogged = [None if s.score is None else s.score - logged[i] for i, s in enumerate(match.sides)]
    if "final_score" in columns or any(score != 0 for score in unlogged):
        saved.unlogged_scores[: len(unlogged)] = unlogged
    saved.period = str(match.rolls[-1].half or "") if match.rolls else ""
    return saved


def _read_match(
    data: bytes, game: str, die: str, own: list[packs.Pack]
) -> tuple[Match, GameChoice | None]:
    """The match, and the choice of game that read it."""
    named = [pack for pack in own if pack.name_in_file.encode() in data]
    chosen: list[GameChoice] = [pack for pack in own if pack.name == game]
    if not chosen and game in packs.bundled_names():
        chosen = list(filter(None, [packs.find(game)]))
    elif not chosen and game == plain.NAME:
        chosen = [with_die(None, die)]
    errors = []
    for choice in (*named, None, *chosen):
        try:
            match = read_bytes(data, game=choice)
        except ReadError as error:
            errors.append(error)
            continue
        if choice is None and game == plain.NAME and match.game == BLOOD_BOWL.name:
            with suppress(ReadError):  # a log that names no game may read as either
                return read_bytes(data, game=chosen[0]), chosen[0]
        return match, choice
    not_a_game_mismatch = (error for error in errors if "says that its game is" not in str(error))
    cause = list(not_a_game_mismatch)[0 if named else -1]
    if isinstance(cause, DieNotNamedError):
        raise ReadError(_CHOOSE_THE_DIE)
    raise cause


def _as_roll_log(data: bytes, match: Match, choice: GameChoice | None) -> Sheet:
    """The file's own sheet if its rows can be kept as they are, or else the match written out."""
    if not match.system.has_opponents:
        with suppress(ReadError):
            own = _sheet(data)
            is_whole = "kind" in own.columns and own.columns.get("die") != own.columns["dice"]
            if is_whole and not roll_log.has_another_layout(own, choice):
                return own
    elif match.format == "roll-log":
        return _sheet(data)
    return _sheet(writer.write(match).encode())


def _sheet(data: bytes) -> Sheet:
    data = containers.unwrap(data)
    if containers.is_zip(data):
        return workbooks.find_log(data)
    if (sheet := sheets.from_text(decode_text(data))) is None:
        raise ReadError("it is not a roll log")
    return sheet


def _usual_die(sheet: Sheet, match: Match) -> str:
    if match.system.has_opponents:
        return ""
    used = Counter(roll.die for roll in match.rolls)
    stated = facts.title_settings(sheet.titles).get("die")
    return _die_name(stated or max(used, key=used.__getitem__, default="d6"))


def _padded_header(sheet: Sheet) -> list[str]:
    """The header, padded with blanks: a workbook may have notes right of its last heading."""
    filled = (index for _, cells in sheet.rows() for index, cell in enumerate(cells) if cell)
    return sheet.header + [""] * (max(filled, default=0) + 1 - len(sheet.header))


def _column_names(sheet: Sheet, count: int) -> list[str]:
    """Each column's standard name, or else the reader's key for its heading."""
    names = {index: name for name, index in sheet.columns.items() if name}
    names |= {sheet.columns[name]: name for name in spec.COLUMNS if name in sheet.columns}
    return [names.get(index, f"_{index}") for index in range(count)]


def _copy_rows(
    saved: SavedGame, sheet: Sheet, match: Match, columns: list[str], choice: GameChoice | None
) -> None:
    read: dict[int, Cells] = {}
    both_down = False
    rows = [Row(sheet.columns, cells) for _, cells in sheet.rows()]
    sums = dice.SummedDice(lambda: rows, _is_summed)
    has_table_dice = any(max(_casualty_numbers(row), default=0) > 6 for row in rows)

    def keep(row: Row, side: int, roll: Roll | None) -> None:
        nonlocal both_down
        cells = dict(zip(columns, row.cells, strict=False))
        if not row.has("kind"):
            cells["kind"] = row.kind()
        if not read:
            saved.facts = {name: cell for name in _MATCH_COLUMNS if (cell := cells.pop(name, ""))}
        for name in _SIDE_COLUMNS:
            if cells.get(name) and name not in saved.sides[side]:
                saved.sides[side][name] = cells.pop(name)
        cells |= {"coach": "", "final_score": "", "side": SEATS[side]}
        if roll and saved.die:
            cells["kind"] = cells.get("kind") or roll.kind
            cells["die"] = "" if roll.die == saved.die else roll.die
        elif roll:
            cells |= _inferred_cells(row, side, roll, match)
            if roll.odds and roll.kind not in INTERVENING_KINDS:
                both_down = roll.outcome == BlockOutcome.BOTH_DOWN
        elif saved.rules and _is_uncounted_damage(
            row, next(reversed(read.values()), {}), saved.solo
        ):
            cells |= {"side": "away"} if saved.solo and not both_down else {VICTIM_UNKNOWN: "yes"}
        if saved.rules:
            cells |= _unambiguous_dice(row, sums)
            if has_table_dice:
                cells |= _unambiguous_casualty(row, saved.rules)
            cells = export.restore_uncounted(cells, saved.solo)
        read[row.line] = {column: cell for column, cell in cells.items() if cell}

    roll_log.read(sheet, choice, keep)
    if _D16 not in columns and any(_D16 in cells for cells in read.values()):
        saved.columns.append((_D16, _D16))
    for number, cells in sheet.rows():
        if number in read:
            if read[number].keys() - {"side", "kind"} or key(read[number]["kind"]) != spec.NO_ROLL:
                saved.rows.append(read[number])
        elif cells != sheet.header:
            saved.rows.append({COMMENT: ", ".join(filter(None, cells))})


def _inferred_cells(row: Row, side: int, roll: Roll, match: Match) -> Cells:
    """Cells that state what the reader inferred about this row."""
    cells = {"side": SEATS[roll.side]}
    if row["dice"].strip("'()[] ").startswith(("11", "12")) and (roll.total or len(roll.dice) == 2):
        cells["dice"] = f"total {roll.total}" if roll.total else " ".join(map(str, roll.dice))
    if isinstance(roll.detail, BlockDice):
        if roll.odds is None:
            cells["kind"] = spec.BLOCK_DIE
        if key(row["chooser"]) not in ("", "attacker", "defender"):
            cells["chooser"] = "defender" if roll.detail.defender_chooses else "attacker"
    if roll.side != side:
        victim = next((player.name for player in match.players if player.id == roll.opponent), "")
        cells |= {"player": "", "opponent": to_cell(victim)}
    if isinstance(roll.detail, Damage):
        stated = row["damage_from"] or row["damage_cause"] or spec.KINDS[row.kind()] == spec.FOUL
        if roll.side != side and not stated:
            cells["damage_cause"] = str(roll.cause)
        if roll.detail.victim_skills != row.skills("opponent_skills") and roll.detail.victim_skills:
            listed = sorted(roll.detail.victim_skills - row.skills("opponent_skills"))
            cells["opponent_skills"] = " ".join([row["opponent_skills"], *listed]).strip()
    return cells


def _is_summed(row: Row) -> bool:
    return spec.KINDS.get(row.kind()) in (*kinds.DAMAGE, Kind.KICKOFF, spec.FOUL)


def _unambiguous_dice(row: Row, sums: dice.SummedDice) -> Cells:
    """Spell out 11 or 12 as a total or as two dice, since only the log's other rows tell which."""
    if not _is_summed(row) or dice.numbers_if_any(row) not in ((11,), (12,)):
        return {}
    thrown = sums.read(row, 2)
    return {"dice": f"total {thrown.total}" if thrown.total else " ".join(map(str, thrown.dice))}


def _casualty_numbers(row: Row) -> tuple[int, ...]:
    return dice.numbers_if_any(row) if spec.KINDS.get(row.kind()) == Kind.CASUALTY else ()


def _unambiguous_casualty(row: Row, rules: str) -> Cells:
    """Rewrite a low roll of the casualty table's own dice, which alone would pass for a d6."""
    numbers = _casualty_numbers(row)
    if not numbers or max(numbers) > 6 or row.kind() == spec.LASTING_INJURY:
        return {}
    if rules == "2016":
        return {"dice": "".join(map(str, numbers))}
    d16, *d6 = map(str, numbers)
    return {"kind": "lasting_injury" if d6 else spec.NO_ROLL, "dice": "".join(d6), _D16: d16}


def _is_uncounted_damage(row: Row, above: Cells, solo: bool) -> bool:
    """Whether a row that gave no roll is damage that the reader does not count."""
    kind = spec.KINDS.get(row.kind())
    follows_uncounted = VICTIM_UNKNOWN in above or (solo and above.get("side") == "away")
    return kind in kinds.DAMAGE or (kind == Kind.CASUALTY and follows_uncounted)
