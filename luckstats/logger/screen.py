"""What the page draws: words and buttons. Each button holds the tap that it stands for."""

from typing import Any

from luckstats.logger import uncounted
from luckstats.logger.export import touchdowns
from luckstats.logger.forms import Choices, Field, Form
from luckstats.logger.pad import Pad
from luckstats.logger.saved_game import COMMENT, MOST_ROWS, VICTIM_UNKNOWN
from luckstats.logger.throws import Throw
from luckstats.model import SIDE_NAMES
from luckstats.readers.logs.roll_log import specification as spec
from luckstats.wording import label, plural

Json = dict[str, Any]
_RECENT_ROWS = 6


def screen(pad: Pad) -> Json:
    book, values, at = pad.book, pad.values, pad.book.draft.at
    end = len(book.rows) if at is None else at + book.draft.replaces
    shortcuts = pad.guide.shortcuts(pad.throws)
    kind, period = values.get("kind"), pad.period()
    return {
        "heading": _heading(pad),
        "recent": [row(pad, index) for index in range(max(end - _RECENT_ROWS, 0), end)],
        "editing": at is not None,
        "offers": _offers(pad),
        "sides": _sides(pad),
        "shortcuts": [_buttons("kind", group, kind) for group in shortcuts],
        "kinds": _buttons("kind", pad.guide.kinds(), kind),
        "periods": _buttons("period", {"": "Not noted"} | pad.guide.periods, period),
        "coaches": [side["coach"] for side in book.sides],
        "can_undo": bool(book.undo),
    } | (_form(pad, pad.form) if pad.form else _no_form(pad))


def row(pad: Pad, index: int) -> Json:
    throw = pad.throws[index]
    shown = {"number": index + 1, "tap": ["correct", str(index)], "side": "", "dice": ""}
    shown["current"] = pad.book.draft.replaces and pad.book.draft.at == index
    if COMMENT in throw.cells:
        return shown | {"who": "", "what": throw.cells[COMMENT], "result": ""}
    what = pad.guide.details(throw)
    if throw.kind == spec.NO_ROLL:
        what = "Touchdown" if "touchdown_after" in throw.cells else "No roll"
    elif VICTIM_UNKNOWN in throw.cells:
        what += " against either player"
    elif pad.guide.hurts(pad.guide.values(throw)["kind"]):
        what += f" against {pad.book.name(1 - throw.side)}"
    if uncounted.reason(pad.book, throw):
        what += ", not counted"
    return shown | {
        "side": SIDE_NAMES[throw.side],
        "who": pad.book.name(throw.side),
        "what": f"{what}, reroll" if throw.reroll else what,
        "dice": _dice(throw),
        "result": throw.problem or pad.guide.result(throw),
    }


def _dice(throw: Throw) -> str:
    faces = throw.faces or (throw.roll.faces if throw.roll else ())
    return ", ".join(label(face).lower() for face in faces) or throw.cells.get("dice", "")


def _heading(pad: Pad) -> str:
    book = pad.book
    if book.solo:
        return f"{book.name(0)} · {book.title}"
    logged = touchdowns(pad.throws)
    home, away = (n + (more or 0) for n, more in zip(logged, book.unlogged_scores, strict=True))
    between = f"{home}\u2013{away}" if home or away else "v"
    period = pad.guide.periods.get(book.period, book.title)
    return f"{book.name(0)} {between} {book.name(1)} · {period}"


def _buttons(name: str, choices: Choices, chosen: str | None) -> list[Json]:
    return [
        {"label": text, "tap": [name, value], "pressed": value == chosen}
        for value, text in choices.items()
    ]


def _offers(pad: Pad) -> list[Json]:
    draft, cancel = pad.book.draft, {"label": "Cancel", "tap": ["cancel", ""]}
    if not draft.replaces:
        offers = [
            {
                "label": offer.label,
                "tap": ["offer", offer.label],
                "pressed": offer.values.items() <= pad.values.items(),
            }
            for offer in pad.ahead.offers
        ]
        return offers if draft.at is None else [*offers, cancel]
    is_reroll = bool(pad.values.get("reroll"))
    can_save = pad.form and not pad.needs_dice and not _problem(pad, pad.kept_dice())
    return [
        {"label": "Save", "tap": ["save", ""], "disabled": not can_save},
        {
            "label": "Is a reroll",
            "tap": ["reroll", "" if is_reroll else "yes"],
            "pressed": is_reroll,
            "disabled": not (pad.form and pad.may_reroll) or pad.values["kind"] == spec.BLOCK_DIE,
        },
        {"label": "Add above", "tap": ["insert", ""]},
        {"label": "Delete", "tap": ["delete", ""]},
        cancel,
    ]


def _sides(pad: Pad) -> list[Json]:
    """For damage a coach says who is hurt, and the dice go to the other side."""
    if not pad.shows_sides:
        return []
    buttons = []
    for shown, colour in enumerate(SIDE_NAMES):
        owner = SIDE_NAMES[1 - shown] if pad.hurts else colour
        buttons.append(
            {
                "label": pad.book.name(shown),
                "hint": "is hit" if pad.hurts else "rolls",
                "side": colour,
                "tap": ["side", owner],
                "pressed": owner == pad.values["side"],
            }
        )
    return buttons


def _no_form(pad: Pad) -> Json:
    prompt = "What is the roll for?"
    if pad.ahead.note:
        prompt = f"{pad.ahead.note}. {prompt}"
    keys = [{"label": str(face), "tap": ["die", ""], "disabled": True} for face in range(1, 7)]
    return {"prompt": _placed(pad, prompt), "fields": [], "keys": keys, "problem": ""}


def _form(pad: Pad, form: Form) -> Json:
    dice = pad.book.draft.dice
    # Any faces will do to find out whether the reader would take the row.
    filler = [next(iter(form.faces))] * (form.dice - len(dice))
    problem = _problem(pad, [*dice, *filler])
    keys = []
    for face, text in form.faces.items():
        key = {"label": text, "tap": ["die", face], "disabled": bool(problem) or not form.dice}
        if len(filler) == 1 and not problem:
            key["hint"] = pad.guide.result(pad.guide.read(pad.row_with([*dice, face])))
        keys.append(key)
    fields = [_field(field, pad.values[field.name]) for field in form.fields]
    prompt = _placed(pad, _prompt(pad, form))
    if pad.book.draft.replaces and not problem and not dice:
        problem = _why_not_saved(pad, form)
    return {"prompt": prompt, "fields": fields, "keys": keys, "problem": problem}


def _why_not_saved(pad: Pad, form: Form) -> str:
    if pad.needs_dice:
        return f"Tap the {plural(form.dice, 'die', 'dice').removeprefix('1 ')} to save this."
    return _problem(pad, pad.kept_dice())


def _problem(pad: Pad, dice: list[str]) -> str:
    if pad.full and not pad.book.draft.replaces:
        return f"A game holds at most {plural(MOST_ROWS, 'row')}. Export it, and start another."
    if pad.values["kind"] == spec.BLOCK_DIE and not pad.may_reroll:
        return "This side has no block just above to throw again."
    problem = pad.guide.read(pad.row_with(dice)).problem.replace("_", " ")
    return problem and f"{problem[0].upper()}{problem[1:]}."


def _prompt(pad: Pad, form: Form) -> str:
    dice, side = pad.book.draft.dice, spec.SIDES[pad.values["side"]]
    title = f"{form.title}, reroll" if pad.values["reroll"] else form.title
    if pad.hurts:
        title += f", against {pad.book.name(1 - side)}"
    if form.opposed:
        thrower = side if len(dice) < form.dice // 2 else 1 - side
        title += f", {pad.book.name(thrower)}'s die"
    slots = [form.faces[face] for face in dice] + ["_"] * (form.dice - len(dice))
    return f"{title}: {' '.join(slots)}" if form.dice > 1 else title


def _placed(pad: Pad, prompt: str) -> str:
    draft = pad.book.draft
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
