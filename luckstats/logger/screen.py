"""What the page draws: words and buttons. Each button holds the tap that it stands for."""

from typing import Any

from luckstats.logger import export
from luckstats.logger.editor import Editor
from luckstats.logger.forms import Choices, Field, Form
from luckstats.logger.parsed_row import ParsedRow
from luckstats.logger.saved_game import COMMENT, MOST_ROWS, VICTIM_UNKNOWN, SavedGame
from luckstats.readers.logs.roll_log import specification as spec
from luckstats.readers.logs.roll_log.specification import SEATS
from luckstats.wording import label, plural

Json = dict[str, Any]
_RECENT_ROWS = 6
_MOST_HINTS = 12
"""A die with more faces than this leaves no room on each key for its result."""


def screen(editor: Editor) -> Json:
    saved, at = editor.saved, editor.saved.draft.at
    end = len(saved.rows) if at is None else at + saved.draft.replaces
    shortcuts = editor.game.shortcuts(editor.parsed_rows)
    form = _form(editor, editor.form) if editor.form else _empty_form(editor)
    periods = _buttons("period", {"": "Not noted"} | editor.game.periods, editor.period())
    if saved.draft.replaces and editor.game.periods:
        form["fields"].append({"label": "This row's period", "buttons": periods})
    return {
        "heading": _heading(editor),
        "recent": [row_button(editor, index) for index in range(max(end - _RECENT_ROWS, 0), end)],
        "editing": at is not None,
        "offers": _offers(editor),
        "sides": _sides(editor),
        "shortcuts": [_kind_buttons(editor, group) for group in shortcuts],
        "kinds": _kind_buttons(editor, editor.game.kinds()),
        "periods": periods,
        "coaches": _coaches(saved),
        "can_undo": bool(saved.undo),
    } | form


def row_button(editor: Editor, index: int) -> Json:
    row = editor.parsed_rows[index]
    shown = {"number": index + 1, "tap": ["correct", str(index)], "side": "", "dice": ""}
    shown["current"] = editor.saved.draft.replaces and editor.saved.draft.at == index
    if COMMENT in row.cells:
        return shown | {"who": "", "what": row.cells[COMMENT], "result": ""}
    what = editor.game.details(row)
    if row.kind == spec.NO_ROLL:
        what = "Touchdown" if "touchdown_after" in row.cells else "No roll"
    elif VICTIM_UNKNOWN in row.cells:
        what += " against either player"
    elif editor.game.is_against_player(editor.game.values(row)["kind"]):
        what += f" against {editor.saved.name(1 - row.side)}"
    if export.why_uncounted(editor.saved, row):
        what += ", not counted"
    return shown | {
        "side": SEATS[row.side],
        "who": editor.saved.name(row.side),
        "what": f"{what}, reroll" if row.reroll else what,
        "dice": _dice(row),
        "result": row.problem or editor.game.result(row),
    }


def _dice(row: ParsedRow) -> str:
    faces = row.faces or (row.roll.faces if row.roll else ())
    return ", ".join(label(face).lower() for face in faces) or row.cells.get("dice", "")


def _coaches(saved: SavedGame) -> list[Json]:
    """A box for each name. A solo game has an empty one, for an opponent who joins."""
    names = [*(side["coach"] for side in saved.sides), ""]
    return [
        {"label": saved.unnamed(index), "side": seat, "name": names[index]}
        for index, seat in enumerate(saved.seats)
    ]


def _heading(editor: Editor) -> str:
    saved = editor.saved
    if saved.solo:
        return f"{saved.name(0)} · {saved.title}"
    if len(saved.sides) > 2:
        return f"{saved.title} · {len(saved.sides)} players"
    home, away = export.scores(editor)
    between = f"{home}\u2013{away}" if home or away else "v"
    period = editor.game.periods.get(saved.period, saved.title)
    return f"{saved.name(0)} {between} {saved.name(1)} · {period}"


def _buttons(name: str, choices: Choices, chosen: str | None) -> list[Json]:
    return [
        {"label": text, "tap": [name, value], "pressed": value == chosen}
        for value, text in choices.items()
    ]


def _kind_buttons(editor: Editor, kinds: Choices) -> list[Json]:
    buttons = _buttons("kind", kinds, editor.values.get("kind"))
    return [button | {"disabled": editor.is_double_tap(button["tap"][1])} for button in buttons]


def _offers(editor: Editor) -> list[Json]:
    draft, cancel = editor.saved.draft, {"label": "Cancel", "tap": ["cancel", ""]}
    if not draft.replaces:
        offers = [
            {
                "label": offer.label,
                "tap": ["offer", offer.label],
                "pressed": offer.values.items() <= editor.values.items(),
            }
            for offer in editor.suggestions.offers
        ]
        return offers if draft.at is None else [*offers, cancel]
    is_reroll = bool(editor.values.get("reroll"))
    can_save = editor.form and not editor.needs_dice and not _problem(editor, editor.kept_dice())
    return [
        {"label": "Save", "tap": ["save", ""], "disabled": not can_save},
        {
            "label": "Is a reroll",
            "tap": ["reroll", "" if is_reroll else "yes"],
            "pressed": is_reroll,
            "disabled": not (editor.form and editor.may_reroll)
            or editor.values["kind"] == spec.BLOCK_DIE,
        },
        {"label": "Add above", "tap": ["insert", ""]},
        {"label": "Delete", "tap": ["delete", ""]},
        cancel,
    ]


def _sides(editor: Editor) -> list[Json]:
    """A button for each side. For damage it names who is hurt, and the dice go to the other."""
    if not editor.shows_sides:
        return []
    buttons = []
    for shown, colour in enumerate(editor.saved.seats):
        owner = SEATS[1 - shown] if editor.is_against_player else colour
        buttons.append(
            {
                "label": editor.saved.name(shown),
                "hint": "is hit" if editor.is_against_player else "rolls",
                "side": colour,
                "tap": ["side", owner],
                "pressed": owner == editor.values["side"],
            }
        )
    return buttons


def _empty_form(editor: Editor) -> Json:
    prompt = "What is the roll for?"
    if editor.suggestions.note:
        prompt = f"{editor.suggestions.note}. {prompt}"
    keys = [{"label": str(face), "tap": ["die", ""], "disabled": True} for face in range(1, 7)]
    return {"prompt": _with_row_number(editor, prompt), "fields": [], "keys": keys, "problem": ""}


def _form(editor: Editor, form: Form) -> Json:
    dice = editor.saved.draft.dice
    # Any faces will do to find out whether the reader would take the row.
    filler = [next(iter(form.faces))] * (form.dice - len(dice))
    problem = _problem(editor, [*dice, *filler])
    if problem and len(filler) == 1:  # a handful whose dice cannot fail has no "0 of 7"
        problem = _problem(editor, [*dice, next(reversed(form.faces))]) and problem
    keys = []
    for face, text in form.faces.items():
        key = {"label": text, "tap": ["die", face], "disabled": bool(problem) or not form.dice}
        if len(filler) == 1 and not problem:
            row = editor.game.read(editor.row_with([*dice, face]))
            key["disabled"] = bool(row.problem)
            key["hint"] = editor.game.result(row) if len(form.faces) <= _MOST_HINTS else ""
        keys.append(key)
    fields = [_field(field, editor.values[field.name]) for field in form.fields]
    prompt = _with_row_number(editor, _prompt(editor, form))
    if editor.saved.draft.replaces and not problem and not dice:
        problem = _why_not_saved(editor, form)
    return {"prompt": prompt, "fields": fields, "keys": keys, "problem": problem}


def _why_not_saved(editor: Editor, form: Form) -> str:
    if editor.needs_dice:
        return f"Tap the {plural(form.dice, 'die', 'dice').removeprefix('1 ')} to save this."
    return _problem(editor, editor.kept_dice())


def _problem(editor: Editor, dice: list[str]) -> str:
    if editor.full and not editor.saved.draft.replaces:
        return f"A game holds at most {plural(MOST_ROWS, 'row')}. Export it, and start another."
    if editor.form and editor.form.problem:
        return editor.form.problem
    if editor.values["kind"] == spec.BLOCK_DIE and not editor.may_reroll:
        return "This side has no block just above to throw again."
    problem = editor.game.read(editor.row_with(dice)).problem.replace("_", " ")
    return problem and f"{problem[0].upper()}{problem[1:]}."


def _prompt(editor: Editor, form: Form) -> str:
    dice, side = editor.saved.draft.dice, SEATS.index(editor.values["side"])
    title = f"{form.title}, reroll" if editor.values["reroll"] else form.title
    if editor.is_against_player:
        title += f", against {editor.saved.name(1 - side)}"
    elif editor.saved.die and not editor.saved.solo:
        title = f"{editor.saved.name(side)} · {title}"
    if form.opposed:
        thrower = side if len(dice) < form.dice // 2 else (side + 1) % len(editor.saved.seats)
        title += f", {editor.saved.name(thrower)}'s die"
    slots = [form.faces[face] for face in dice] + ["_"] * (form.dice - len(dice))
    return f"{title}: {' '.join(slots)}" if form.dice > 1 else title


def _with_row_number(editor: Editor, prompt: str) -> str:
    draft = editor.saved.draft
    if draft.at is None:
        return prompt
    return f"{'Row' if draft.replaces else 'Above row'} {draft.at + 1} · {prompt}"


def _field(field: Field, value: str) -> Json:
    buttons = _buttons(field.name, field.choices, value)
    if not field.label and value:  # a lone switch, which a second tap turns off
        buttons[0]["tap"] = [field.name, ""]
    shown = {"label": field.label, "buttons": buttons}
    if not field.example:
        return shown
    typed = "" if value in field.choices else value
    return shown | {"typed": {"name": field.name, "value": typed, "example": field.example}}
