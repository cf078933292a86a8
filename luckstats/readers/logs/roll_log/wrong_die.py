"""One likely cause for a log that is full of numbers that its die cannot show."""

from luckstats.games.plain import USUAL_SIDES
from luckstats.model import Die
from luckstats.readers.logs.roll_log.cells import CellError

_FEWEST_ERRORS = 4
_LEAST_SHARE = 0.1
"""The share of rows with an impossible number, below which they are taken for typos."""


class OffTheDieError(CellError):
    def __init__(self, die: Die, number: int) -> None:
        cause = f"{die.name} cannot total" if die.is_total else f"a {die.name} cannot show"
        is_tens = die.name == "d10" and number in range(20, 100, 10)
        advice = "; name the tens die d100" if is_tens else ""
        super().__init__("dice", f"{cause} {number}{advice}")
        self.die, self.number = die, number


def likely_cause(errors: list[CellError], rows: int) -> str:
    """A question or advice, or "" if the errors have nothing in common."""
    off = [error for error in errors if isinstance(error, OffTheDieError)]
    if len(off) < max(_FEWEST_ERRORS, _LEAST_SHARE * rows) or len({error.die for error in off}) > 1:
        return ""
    die, numbers = off[0].die, sorted(error.number for error in off)
    if rows == len(die.faces):
        return f'if these are counts, put its face before each, as in "{die.numbers[0]}: 14"'
    if die.is_total:
        return "are these single dice, and not totals?" if numbers[-1] < die.numbers[0] else ""
    if numbers[-1] < die.numbers[0]:
        return ""
    digits = {int(digit) for n in numbers for digit in str(abs(n))}
    if die.numbers[-1] < 10 < numbers[0] and digits <= set(die.numbers) and numbers[-1] > 20:
        return "if each digit is a throw, put spaces between them"
    high = numbers[-1 - len(numbers) // 20]  # but for a typo or two
    sides = next((sides for sides in USUAL_SIDES if high <= sides < 2 * high), None)
    added_up = "are these totals, or with a modifier?"
    return f"is it a d{sides}? Or {added_up}" if sides else added_up
